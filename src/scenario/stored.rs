//! A scenario as the steps that made it, with every file that they read. Unlike a result's `scenario`
//! it keeps the names and paths that were typed, so a job made from it prints the same commands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::definition::{Scenario, Step};
use super::goal::Goal;
use super::loader::Loader;
use super::overrides::Override;
use crate::error::{Error, Result, Source};
use crate::model::Registry;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredScenario {
    scenario: String,
    set: Vec<Step>,
    games: Option<u64>,
    seed: u64,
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
            scenario: self.start.name_or_path.clone(),
            set: self.steps.clone(),
            games: self.games,
            seed: self.seed,
            rotate: self.rotate,
            goals: self.goals.iter().map(|goal| goal.text.clone()).collect(),
            files: self.loader.texts(),
        })
    }
}

impl StoredScenario {
    /// Neither the scenario nor its clones ever read the disk.
    pub fn load(&self, games: Registry) -> Result<Scenario> {
        let files = self.files.iter().map(|(path, text)| Source::new(path, text));
        let start = Scenario::load(&self.scenario, Loader::in_memory(games, files))?;
        let scenario = self.set.iter().try_fold(start, |scenario, step| match step {
            Step::Set(text) => scenario.with(&Override::parse("set", text)?),
            Step::Players(players) => scenario.with_players(players),
        })?;
        let goals = self.goals.iter().map(|text| Goal::parse(text)).collect::<Result<_>>()?;
        Ok(Scenario { games: self.games, seed: self.seed, rotate: self.rotate, goals, ..scenario })
    }
}
