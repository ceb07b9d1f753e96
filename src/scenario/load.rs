//! Where a scenario starts: a game as written, a scenario file, or an earlier result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::definition::{Scenario, Start};
use super::input::read_scenario_or_result;
use super::loader::Loader;
use crate::error::Result;
use crate::model::AnyGame;

impl Scenario {
    pub fn load(name_or_path: impl AsRef<Path>, loader: Loader) -> Result<Self> {
        let (path, loader) = (name_or_path.as_ref(), Arc::new(loader));
        let name = path.to_string_lossy();
        let mut scenario = match loader.games.find(&name) {
            Ok(game) => Self::as_written(game.clone(), loader)?,
            Err(error) if !name.contains(['.', '/', '\\']) && !loader.exists(path) => {
                let file = path.with_extension("toml");
                let help = format!("did you mean the file `{}`?", file.display());
                return Err(if loader.has(&file) { error.help(help) } else { error });
            }
            Err(_) => match loader.read(path, read_scenario_or_result)? {
                source if source.text.trim_start().starts_with('{') => Self::from_result(&source, path, loader)?,
                source => Self::from_toml(&source, path.parent().unwrap_or(Path::new("")), loader)?,
            },
        };
        // Printed commands start from this file, so they call its strategies by name and not by path.
        scenario.strategies.values_mut().for_each(|named| named.name_or_path = named.name.clone());
        let Self { seats, rotate, rules, params, .. } = scenario.clone();
        let start = Start {
            name_or_path: name.into(),
            played_with: scenario.start.played_with.clone(),
            seats,
            rotate,
            has_across: !scenario.across.is_empty(),
            adapt: scenario.adapt.clone(),
            rules: Some(rules),
            params,
        };
        Ok(Self { start: Arc::new(start), ..scenario })
    }

    /// The same game with nothing changed.
    pub fn unchanged(&self) -> Result<Self> {
        Self::as_written(self.game.clone(), Arc::new(Loader::in_memory(&self.loader.games, [])))
    }

    pub(super) fn as_written(game: Arc<dyn AnyGame>, loader: Arc<Loader>) -> Result<Self> {
        let schema = game.schema().clone();
        let mut scenario = Self {
            game,
            games: None,
            precision: None,
            seed: 1,
            rotate: false,
            goals: Vec::new(),
            adapt: None,
            across: Vec::new(),
            is_across_typed: false,
            rules: schema.usual_rules(),
            params: BTreeMap::new(),
            seats: Vec::new(),
            strategies: BTreeMap::new(),
            start: Arc::default(),
            changes: Vec::new(),
            steps: Vec::new(),
            loader,
        };
        scenario.seat(&vec![(schema.default_strategy.as_str(), None); schema.default_players], Path::new(""))?;
        Ok(scenario)
    }
}
