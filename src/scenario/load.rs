//! Loads a scenario from a game's name, a game file, a scenario file, or the JSON result of an
//! earlier job.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::definition::{History, Scenario};
use super::game_file::is_game_file;
use super::input::read_scenario_or_result;
use super::loader::Loader;
use crate::error::Result;
use crate::model::AnyGame;

impl Scenario {
    pub fn load(name_or_path: impl AsRef<Path>, loader: Loader) -> Result<Self> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        if is_game_file(path) || loader.games.find(&name).is_ok() {
            return Self::load_game(path, loader);
        }
        if !name.contains(['.', '/', '\\']) && !loader.exists(path) {
            let file = path.with_extension("toml");
            let is_there = loader.has_file(&file);
            let help = format!("did you mean the file `{}`?", file.display());
            return Self::load_game(path, loader)
                .map_err(|error| if is_there { error.help(help) } else { error });
        }
        let loader = Arc::new(loader);
        let source = loader.read(path, read_scenario_or_result)?;
        let scenario = if source.text.trim_start().starts_with('{') {
            Self::from_result(&source, path, loader)?
        } else {
            Self::from_toml(&source, path.parent().unwrap_or(Path::new("")), loader)?
        };
        Ok(scenario.loaded_from(&name))
    }

    /// Loads a built-in game or a game file, with its default rules and players.
    pub fn load_game(name_or_path: &Path, loader: Loader) -> Result<Self> {
        let game = loader.game(name_or_path, Path::new(""))?;
        let scenario = Self::as_written(&game, Arc::new(loader))?;
        Ok(scenario.loaded_from(&name_or_path.to_string_lossy()))
    }

    /// A new scenario for this scenario's game, with the default rules and players.
    pub fn with_game_defaults(&self) -> Result<Self> {
        let loader = Loader::in_memory(&self.loader.games, []);
        if let Some(file) = self.game_file() {
            loader.set_game_file(file);
        }
        let scenario = Self::as_written(&self.game, Arc::new(loader))?;
        Ok(scenario.loaded_from(self.game_argument()))
    }

    /// Starts the scenario's history. `start` is the name or the path that it was loaded by.
    fn loaded_from(mut self, start: &str) -> Self {
        // The command lines that we print load this same scenario file, which loads its strategies,
        // so they can refer to each strategy by name and need no path.
        for named in self.strategies.values_mut() {
            named.name_or_path = named.name.clone();
        }
        self.history.loaded = Some(Arc::new(self.clone()));
        self.history.start = start.into();
        self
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
            keep: Vec::new(),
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
