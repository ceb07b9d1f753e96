//! A scenario as the steps that made it, with every file that they read. Unlike a result's `scenario`
//! it keeps the names and paths that were typed, so a job made from it prints the same commands.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shelf::Shelf;
use super::{Goal, Override, Scenario};
use crate::error::Result;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    scenario: String,
    set: Vec<String>,
    games: Option<u64>,
    seed: u64,
    rotate: bool,
    pub goals: Vec<String>,
    /// Texts by path.
    files: BTreeMap<String, String>,
}

impl Scenario {
    /// For a scenario made by [`Self::load`] and [`Self::with`]. It holds what its clones have read too.
    pub fn recipe(&self) -> Recipe {
        Recipe {
            scenario: self.start.argument.clone(),
            set: self.steps.iter().map(ToString::to_string).collect(),
            games: self.games,
            seed: self.seed,
            rotate: self.rotate,
            goals: self.goals.iter().map(|goal| goal.text.clone()).collect(),
            files: self.shelf.texts(),
        }
    }

    /// Neither it nor its clones ever read the disk.
    pub fn from_recipe(recipe: &Recipe) -> Result<Self> {
        let mut scenario = Self::load_from(Path::new(&recipe.scenario), Arc::new(Shelf::sealed(&recipe.files)))?;
        for text in &recipe.set {
            scenario = scenario.with(&Override::parse("--set", text)?)?;
        }
        let goals = recipe.goals.iter().map(|text| Goal::parse(text)).collect::<Result<_>>()?;
        Ok(Self { games: recipe.games, seed: recipe.seed, rotate: recipe.rotate, goals, ..scenario })
    }
}
