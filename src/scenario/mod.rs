//! Files and overrides to a checked scenario. This layer names the games.

mod describe;
mod file;
mod goal;
mod input;
mod node;
mod overrides;
mod params;
mod players;
mod recipe;
mod shelf;
mod stored;
mod strategy;
mod syntax;
#[cfg(test)]
mod tests;
mod values;
mod variants;
mod vary;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub(crate) use goal::Goal;
pub(crate) use input::read_scenario_or_result;
pub(crate) use overrides::Override;
pub(crate) use recipe::Recipe;
pub(crate) use strategy::StrategyFile;
pub(crate) use syntax::{MAX_GAMES, parse_games, parse_number, shell_join};
pub(crate) use values::toml_text;
pub(crate) use vary::{MAX_POINTS, Vary};

use crate::error::{Error, Result};
use crate::games::{Game, Resolved, Schema, Setting, Settings, irps, raptor};
use node::Entry;
use params::ParamSetting;
use players::Known;
use shelf::Shelf;

pub(crate) const GAMES: &[&dyn Game] = &[&irps::Irps, &raptor::Raptor];

pub(crate) fn game(name: &str) -> Result<&'static dyn Game> {
    let unknown = || Error::input(format!("there is no game `{name}`")).suggest(name, game_names());
    GAMES.iter().copied().find(|game| game.schema().name == name).ok_or_else(unknown)
}

fn game_names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|game| game.schema().name)
}

/// A game with its rules and players, as files and flags have set them so far.
///
/// Clones are cheap and share what has been read: no file is read twice.
#[derive(Clone)]
pub(crate) struct Scenario {
    pub game: &'static dyn Game,
    pub games: Option<u64>,
    pub seed: u64,
    pub rotate: bool,
    pub goals: Vec<Goal>,
    rules: BTreeMap<&'static str, Setting>,
    /// By key, such as `greedy.margin` or `seat1.margin`.
    params: BTreeMap<String, ParamSetting>,
    /// The name of each seat's strategy, which is in `known`.
    seats: Vec<String>,
    known: BTreeMap<String, Known>,
    start: Arc<Start>,
    /// What has been set since the start, each key once, apart from the players.
    changes: Vec<Override>,
    /// Every change since the start, in order.
    steps: Vec<Override>,
    shelf: Arc<Shelf>,
}

/// How the scenario was named, and how its table stood then.
#[derive(Default)]
struct Start {
    argument: String,
    seats: Vec<String>,
    rotate: bool,
}

/// A scenario that is ready to play.
pub(crate) struct Checked {
    pub table: Resolved,
    pub warnings: Vec<String>,
}

impl Scenario {
    /// A game's name, a scenario file, or the JSON result of an earlier run.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        Self::load_from(name_or_path.as_ref(), Arc::default())
    }

    fn load_from(path: &Path, shelf: Arc<Shelf>) -> Result<Self> {
        let argument = path.to_string_lossy();
        let scenario = match game(&argument) {
            Ok(game) => Self::as_written(game, shelf)?,
            Err(error) if !argument.contains(['.', '/', '\\']) && !shelf.has(path) && !path.exists() => {
                let file = path.with_extension("toml");
                return Err(if file.is_file() {
                    error.help(format!("did you mean the file `{}`?", file.display()))
                } else {
                    error
                });
            }
            Err(_) => match shelf.read(path, read_scenario_or_result)? {
                source if source.text.trim_start().starts_with('{') => {
                    let (scenario, essentials) = Self::from_result(&source)?;
                    shelf.replace(path, essentials);
                    Self { shelf, ..scenario }
                }
                source => Self::from_toml(&source, path.parent().unwrap_or(Path::new("")), shelf)?,
            },
        };
        Ok(scenario.started_as(&argument))
    }

    pub fn schema(&self) -> &'static Schema {
        self.game.schema()
    }

    /// Checks a rule's value at once. Parameters, and how keys fit together, wait for [`Self::resolve`].
    pub fn with(&self, change: &Override) -> Result<Self> {
        let (mut next, entry) = (self.clone(), change.entry());
        next.steps.push(change.clone());
        if entry.key == "players" {
            next.set_players(&entry.node, Path::new(""))?;
            return Ok(next);
        }
        if self.is_param_key(&entry.key) {
            next.set_param(entry.clone());
        } else {
            next.set_rule(entry, Path::new(""))?;
        }
        next.changes.retain(|earlier| earlier.key() != entry.key);
        next.changes.push(change.clone());
        Ok(next)
    }

    /// `value` is as `--set` takes it.
    pub fn with_set(&self, key: &str, value: &str) -> Result<Self> {
        self.with(&Override::parse("--set", &format!("{}={value}", overrides::written_key(key)))?)
    }

    /// Today's value of anything that `--set` takes; null for a rule that is unset or follows from others.
    pub fn value_of(&self, key: &str) -> Result<serde_json::Value> {
        if key == "players" {
            Ok(self.seats.clone().into())
        } else if self.is_param_key(key) {
            self.param_value(key)
        } else {
            let key = self.schema().key(key).ok_or_else(|| self.unknown_key(key))?;
            Ok(self.settings().value(key.name).map_or_else(Default::default, |value| values::value_json(&value, false)))
        }
    }

    /// The key that makes `key` count for nothing here, if any does.
    pub fn overrider(&self, key: &str) -> Option<&'static str> {
        self.game.overrider(&self.settings(), key)
    }

    /// The flag that gives today's rotation, if one is needed.
    pub fn rotation_flag(&self) -> Option<&'static str> {
        if self.rotate { Some("--rotate") } else { self.start.rotate.then_some("--no-rotate") }
    }

    /// Checks everything together.
    pub fn resolve(&self) -> Result<Checked> {
        let mut table = Resolved { game: self.game, rules: self.settings(), players: self.players()? };
        let warnings = self.game.check(&mut table)?;
        Ok(Checked { table, warnings })
    }

    fn as_written(game: &'static dyn Game, shelf: Arc<Shelf>) -> Result<Self> {
        let mut scenario = Self {
            game,
            games: None,
            seed: 1,
            rotate: false,
            goals: Vec::new(),
            rules: BTreeMap::new(),
            params: BTreeMap::new(),
            seats: Vec::new(),
            known: BTreeMap::new(),
            start: Arc::default(),
            changes: Vec::new(),
            steps: Vec::new(),
            shelf,
        };
        scenario.seat(&[(game.schema().default_strategy, None); 4], Path::new(""))?;
        Ok(scenario)
    }

    /// From here on `argument` stands for all of this, and its strategies are found by name.
    fn started_as(mut self, argument: &str) -> Self {
        self.known.iter_mut().for_each(|(name, known)| known.argument.clone_from(name));
        self.start = Arc::new(Start { argument: argument.into(), seats: self.seats.clone(), rotate: self.rotate });
        self
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::new(self.schema());
        self.rules.iter().for_each(|(key, setting)| settings.set(key, setting.clone()));
        settings
    }

    /// Paths in the value are relative to `directory`.
    fn set_rule(&mut self, Entry { key, key_place, node }: &Entry, directory: &Path) -> Result<()> {
        let key = self.schema().key(key).ok_or_else(|| self.unknown_key(key).at(key_place))?;
        match values::setting(key, node, &|path| self.shelf.text(&directory.join(path)))? {
            Some(setting) => self.rules.insert(key.name, setting),
            None => self.rules.remove(key.name),
        };
        Ok(())
    }

    /// Whether `name` is what some rules' keys have before their dot, such as `difficulty`.
    fn is_rule_group(&self, name: &str) -> bool {
        self.schema().keys.iter().any(|key| key.name.split_once('.').is_some_and(|(group, _)| group == name))
    }

    fn unknown_key(&self, key: &str) -> Error {
        let schema = self.schema();
        let error = Error::input(format!("{} has no key `{key}`", schema.name));
        if let Some(other) = GAMES.iter().map(|game| game.schema()).find(|other| other.key(key).is_some()) {
            return error
                .help(format!("it is a key of {}; `evenodds list {}` shows this game's", other.name, schema.name));
        }
        match key {
            "games" | "seed" | "rotate" => {
                error.help(format!("use `--{key}`, or put it at the top of a scenario file"))
            }
            _ if let Some(rule) = key.strip_prefix("rules.").or(key.strip_prefix("params.")) => {
                error.help(format!("did you mean `{rule}`?"))
            }
            _ => {
                let rules = schema.keys.iter().map(|key| key.name.to_owned());
                error.suggest(key, rules.chain(self.param_keys()).chain(["players".into()]))
            }
        }
    }
}
