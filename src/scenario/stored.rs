//! A scenario as the steps that made it, with every file that they read. Unlike a result's `scenario`
//! it keeps the names and paths that were typed, so a job made from it prints the same commands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::definition::{Scenario, Step};
use super::goal::Goal;
use super::loader::{Loader, portable};
use super::overrides::Override;
use crate::error::{Error, Result, Source};
use crate::model::Registry;
use crate::text::seed_text;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredScenario {
    scenario: String,
    set: Vec<Step>,
    games: Option<u64>,
    /// A program that reads numbers as floats may have rounded it.
    seed: Number,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    rotate: bool,
    goals: Vec<String>,
    /// Texts by path.
    files: BTreeMap<String, String>,
}

impl Scenario {
    /// The files include those that its clones have read, since they share a loader.
    pub fn stored(&self) -> Result<StoredScenario> {
        if let Some((name, _)) = self.strategies.iter().find(|(_, strategy)| strategy.file().is_none()) {
            return Err(Error::input(format!("`{name}` is a strategy in Rust, which a stored job cannot hold")));
        }
        Ok(StoredScenario {
            scenario: portable(&self.start.name_or_path),
            set: self.steps.clone(),
            games: self.games,
            seed: self.seed.into(),
            seed_text: seed_text(self.seed),
            rotate: self.rotate,
            goals: self.goals.iter().map(|goal| goal.text.clone()).collect(),
            files: self.loader.texts(),
        })
    }
}

impl StoredScenario {
    /// Release 0.1.0 wrote no `seed_text`, and from a Windows checkout it stored its bundled strategies with CRLF.
    pub fn normalise(&mut self) {
        self.seed_text = self.seed_text.take().or_else(|| seed_text(self.seed.as_u64()?));
        self.files.values_mut().for_each(|text| *text = text.replace("\r\n", "\n"));
    }

    /// Neither the scenario nor its clones ever read the disk.
    pub fn load(&self, games: &Registry, is_format_1: bool) -> Result<Scenario> {
        let mut loader = Loader::in_memory(games, self.files.iter().map(|(path, text)| Source::new(path, text)));
        loader.is_format_1 = is_format_1;
        let start = Scenario::load(&self.scenario, loader)?;
        let scenario = self.set.iter().try_fold(start, |scenario, step| match step {
            Step::Set(text) => scenario.with_typed(&[Override::parse("set", text)?]),
            Step::Players(players) => scenario.with_players(players),
        })?;
        let goals = self.goals.iter().map(|text| Goal::parse(text)).collect::<Result<_>>()?;
        let seed = self.seed_text.as_ref().map_or(self.seed.as_u64(), |digits| digits.parse().ok());
        let seed = seed.ok_or_else(|| Error::input("the stored seed is not a whole number from 0, below 2^64"))?;
        Ok(Scenario { games: self.games, seed, rotate: self.rotate, goals, ..scenario })
    }
}
