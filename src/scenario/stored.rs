//! A scenario in the form that a stored job holds: the game or file that it was loaded from, each
//! change since, and the text of every file that was read.
//!
//! Unlike the `scenario` field of a JSON result, this form keeps the names and paths that the user
//! typed, so a reloaded job prints the same command lines as the original.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::definition::{Edit, Scenario};
use super::goal::Goal;
use super::loader::{Loader, portable_path};
use super::overrides::Override;
use crate::error::{Error, Result, Source};
use crate::model::Registry;
use crate::text::seed_text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredScenario {
    scenario: String,
    set: Vec<Edit>,
    games: Option<u64>,
    /// The random seed. A tool that reads JSON numbers as floats may have rounded a large one, so
    /// `seed_text` is used instead when it is present.
    seed: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    rotate: bool,
    goals: Vec<String>,
    /// The text of each file, by its path.
    files: BTreeMap<String, String>,
}

impl Scenario {
    /// Converts the scenario for storing in a job. The stored files include those that clones of
    /// the scenario have read, since clones share one file cache.
    pub fn to_stored(&self) -> Result<StoredScenario> {
        if let Some((name, _)) = self
            .strategies
            .iter()
            .find(|(_, strategy)| strategy.file().is_none())
        {
            return Err(Error::input(format!(
                "`{name}` is a strategy in Rust, which a stored job cannot hold"
            )));
        }
        Ok(StoredScenario {
            scenario: portable_path(&self.history.start),
            set: self.history.edits.clone(),
            games: self.games,
            seed: self.seed.into(),
            seed_text: seed_text(self.seed),
            rotate: self.rotate,
            goals: self.goal_texts(),
            files: self.loader.texts(),
        })
    }
}

impl StoredScenario {
    /// Makes a scenario stored by release 0.1.0 compare equal to one stored today. That release
    /// wrote no `seed_text`, and its Windows builds stored bundled strategies with CRLF.
    pub fn upgrade_legacy_form(&mut self) {
        self.seed_text = self
            .seed_text
            .take()
            .or_else(|| seed_text(self.seed.as_u64()?));
        for text in self.files.values_mut() {
            *text = text.replace("\r\n", "\n");
        }
    }

    /// Rebuilds the scenario from the stored file texts, without ever reading the disk. Set
    /// `is_format_1` if release 0.1.0 stored it, so that maps are parsed as they were then.
    pub fn load(&self, games: &Registry, is_format_1: bool) -> Result<Scenario> {
        let mut loader = Loader::in_memory(
            games,
            self.files
                .iter()
                .map(|(path, text)| Source::new(path, text)),
        );
        loader.is_format_1 = is_format_1;
        let mut scenario = Scenario::load(&self.scenario, loader)?;
        for edit in &self.set {
            scenario = match edit {
                Edit::Set(text) => scenario.with_typed(&[Override::parse("set", text)?])?,
                Edit::Players(players) => scenario.with_players(players)?,
            };
        }
        let goals = self
            .goals
            .iter()
            .map(|text| Goal::parse(text))
            .collect::<Result<_>>()?;
        let seed = self
            .seed_text
            .as_ref()
            .map_or(self.seed.as_u64(), |digits| digits.parse().ok());
        let seed = seed.ok_or_else(|| {
            Error::input("the stored seed is not a whole number from 0, below 2^64")
        })?;
        Ok(Scenario {
            games: self.games,
            seed,
            rotate: self.rotate,
            goals,
            ..scenario
        })
    }
}
