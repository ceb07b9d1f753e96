//! Loads a scenario from a game's name, a scenario file, or the JSON result of an earlier job.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::definition::{History, Scenario};
use super::input::read_scenario_or_result;
use super::loader::Loader;
use crate::error::Result;
use crate::model::AnyGame;

impl Scenario {
    pub fn load(name_or_path: impl AsRef<Path>, loader: Loader) -> Result<Self> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        let loader = Arc::new(loader);
        let mut scenario = match loader.games.find(&name) {
            Ok(game) => Self::as_written(game, loader.clone())?,
            Err(error) if !name.contains(['.', '/', '\\']) && !loader.exists(path) => {
                let file = path.with_extension("toml");
                let help = format!("did you mean the file `{}`?", file.display());
                return Err(if loader.has_file(&file) {
                    error.help(help)
                } else {
                    error
                });
            }
            Err(_) => {
                let source = loader.read(path, read_scenario_or_result)?;
                if source.text.trim_start().starts_with('{') {
                    Self::from_result(&source, path, loader)?
                } else {
                    Self::from_toml(&source, path.parent().unwrap_or(Path::new("")), loader)?
                }
            }
        };
        // The command lines that we print load this same scenario file, which loads its strategies,
        // so they can refer to each strategy by name and need no path.
        for named in scenario.strategies.values_mut() {
            named.name_or_path = named.name.clone();
        }
        scenario.history.loaded = Some(Arc::new(scenario.clone()));
        scenario.history.start = name.into();
        Ok(scenario)
    }

    /// A new scenario for this scenario's game, with the default rules and players.
    pub fn with_game_defaults(&self) -> Result<Self> {
        Self::load(
            &self.schema().name,
            Loader::in_memory(&self.loader.games, []),
        )
    }

    pub(super) fn as_written(game: &Arc<dyn AnyGame>, loader: Arc<Loader>) -> Result<Self> {
        let schema = game.schema();
        let mut scenario = Self {
            game: game.clone(),
            games: None,
            precision: None,
            seed: 1,
            rotate: false,
            goals: Vec::new(),
            adapt: None,
            across: Vec::new(),
            rules: schema.usual_rules(),
            params: BTreeMap::new(),
            seats: Vec::new(),
            strategies: BTreeMap::new(),
            history: History::default(),
            loader,
        };
        scenario.seat_by_name(&vec![&schema.default_strategy; schema.default_players])?;
        Ok(scenario)
    }
}
