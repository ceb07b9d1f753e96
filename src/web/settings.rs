//! A scenario as the page holds it: what was typed into each control, and every file.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::api::{Error, Result, Scenario, parse_games};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    /// A game's name in the page's menu, or one of `files`.
    pub game: String,
    #[serde(default)]
    players: Vec<String>,
    /// Each value as it would follow `KEY=`.
    #[serde(default)]
    set: BTreeMap<String, String>,
    #[serde(default)]
    goals: Vec<String>,
    #[serde(default)]
    across: Vec<String>,
    adapt: Option<String>,
    #[serde(default)]
    keep: Vec<String>,
    /// Empty for the usual one; so is `games`.
    #[serde(default)]
    seed: String,
    #[serde(default)]
    games: String,
    rotate: Option<bool>,
    /// Texts by name. They are the only files that the scenario can read.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

impl Settings {
    pub fn scenario(&self) -> Result<Scenario> {
        let mut scenario = Scenario::from_memory(&self.game, &self.files)?;
        if !self.players.is_empty() {
            scenario = scenario.players(&self.players)?;
        }
        scenario = scenario.with_values(&self.set)?;
        if !self.across.is_empty() {
            scenario = scenario.with_across(&self.across)?;
        }
        scenario = scenario.with_kept(&self.keep)?;
        if let Some(adapt) = &self.adapt {
            scenario = scenario.with_adapt(adapt)?;
        }
        scenario = self
            .goals
            .iter()
            .try_fold(scenario, |scenario, goal| scenario.goal(goal))?;
        if !self.games.trim().is_empty() {
            let games = parse_games(self.games.trim())
                .map_err(|error| error.in_argument("games", &self.games))?;
            scenario = scenario.games(games)?;
        }
        if !self.seed.trim().is_empty() {
            let error = |_| {
                Error::input("a seed is a whole number from 0, below 2^64")
                    .in_argument("seed", &self.seed)
            };
            scenario = scenario.seed(self.seed.trim().parse().map_err(error)?);
        }
        Ok(self.rotate.into_iter().fold(scenario, Scenario::rotate))
    }
}
