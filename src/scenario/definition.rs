//! What a scenario holds. The other files of this folder read it, change it and write it out.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::loader::Loader;
use super::node::Entry;
use super::overrides::Override;
use super::strategy::{FileParam, StrategyFile};
use super::vary::Vary;
use crate::error::Result;
use crate::model::{AnyGame, GameFile, GivenValue, RuleValues, Schema, Strategy, TableConfig};

/// The scenario key that sets either the number of players or the strategy in each seat.
pub(super) const PLAYERS: &str = "players";
/// The key that puts one strategy in every seat. It is valid only inside `across`.
pub(super) const STRATEGY: &str = "strategy";

/// A game with its rules and players, as files and overrides have set them so far.
///
/// Clones are cheap, and share the files that have been read, so no file is read twice.
#[derive(Clone)]
pub(crate) struct Scenario {
    pub game: Arc<dyn AnyGame>,
    pub games: Option<u64>,
    /// If the scenario was loaded from the result of a job that played until its intervals were
    /// narrow enough: that target precision, kept when no fixed number of games would repeat the
    /// job.
    pub precision: Option<f64>,
    pub seed: u64,
    pub rotate: bool,
    pub goals: Vec<Goal>,
    /// The keys and groups of keys that no search may change.
    pub keep: Vec<String>,
    pub adapt: Option<Adapt>,
    pub across: Vec<Across>,
    pub(super) rules: RuleValues,
    /// The parameters that are set, by keys such as `greedy.margin` or `seat1.margin`.
    pub(super) params: BTreeMap<String, ParamValue>,
    /// For each seat, the name of its strategy in `strategies`.
    pub(super) seats: Vec<String>,
    /// Every strategy that has been loaded into the scenario, by name, whether or not it has a seat
    /// now.
    pub(super) strategies: BTreeMap<String, NamedStrategy>,
    pub(super) history: History,
    pub(super) loader: Arc<Loader>,
}

/// How a scenario was loaded and changed. It is used to print command lines that repeat the
/// scenario and to store jobs, and has no effect on play.
#[derive(Clone, Default)]
pub(super) struct History {
    /// The name of the game, or the path of the file, that the scenario was loaded from.
    pub start: Arc<str>,
    /// If the scenario was loaded from a JSON result: the release of evenodds that played its
    /// games.
    pub played_with: Option<String>,
    /// The scenario as it was loaded, before any override. It is `None` during loading.
    pub loaded: Option<Arc<Scenario>>,
    /// The latest override of each rule or parameter that has been changed since loading.
    pub changes: Vec<Override>,
    /// Every change since loading, in order. Loading a stored job applies them again.
    pub edits: Vec<Edit>,
    /// Whether `across` was set after loading. If so, a printed command line must include it.
    pub is_across_typed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Edit {
    /// An override, as `KEY=VALUE`.
    Set(String),
    /// A new list of players, each a strategy's name or the path of its file.
    Players(Vec<String>),
}

#[derive(Clone)]
pub(super) struct ParamValue {
    pub entry: Entry,
    /// Whether the players were changed after this parameter was set. If so, and its strategy no
    /// longer has a seat, the parameter is ignored instead of being reported as an error.
    pub may_be_unused: bool,
}

#[derive(Clone)]
pub(super) struct NamedStrategy {
    pub name: String,
    pub source: StrategySource,
    /// What the user typed for the strategy: its name or its path.
    pub name_or_path: String,
    /// A guest is a strategy whose parameters can be set even while it has no seat.
    pub is_guest: bool,
}

#[derive(Clone)]
pub(super) enum StrategySource {
    File(Arc<StrategyFile>),
    Rust(Arc<dyn Strategy>),
}

/// A strategy whose players are trained again for each set of rules.
#[derive(Debug, Clone)]
pub(crate) struct Adapt {
    pub strategy: String,
    /// The one parameter that training may change, with its allowed values. If this is `None`, the
    /// `[train]` section of the strategy's file says which parameters may change.
    pub values: Option<Vary>,
}

/// One `KEY=VALUES` of `across`, with the strategies and files that it names already read.
#[derive(Clone)]
pub(crate) struct Across {
    pub values: Vary,
    /// For each of `values`, in order, the strategies or files that the value names, already
    /// loaded.
    pub(super) resolved: Vec<AcrossValue>,
}

/// The loaded strategies or files that one value of `across` names. Both are empty for a plain
/// value such as a number, which is applied as an ordinary override.
#[derive(Clone, Default)]
pub(super) struct AcrossValue {
    /// If the `across` key is `players`, the strategy of each seat. If it is `strategy`, the one
    /// strategy that fills all seats.
    pub strategies: Vec<NamedStrategy>,
    /// If the `across` key is a rule that takes files, such as maps: the loaded files. Otherwise
    /// unset.
    pub files: GivenValue,
}

/// A scenario that is ready to play.
pub(crate) struct CheckedScenario {
    pub table: TableConfig,
    pub warnings: Vec<String>,
}

impl Scenario {
    pub fn schema(&self) -> &Arc<Schema> {
        self.game.schema()
    }

    /// The files that the game was loaded from. It is `None` for a built-in game.
    pub fn game_file(&self) -> Option<&Arc<GameFile>> {
        self.loader.game_file()
    }

    /// What the game is called in sentences. A game file goes by its name with the extension, which
    /// tells it from a built-in game of the same name.
    pub fn game_name(&self) -> &str {
        self.game_file()
            .map_or(&self.schema().name, |file| file.name())
    }

    /// What stands for the game in a command such as `list`: a built-in game's name, or the path of
    /// the game file or of the result that holds it.
    pub fn game_argument(&self) -> &str {
        match self.game_file() {
            None => &self.schema().name,
            Some(_) if self.history.played_with.is_some() => &self.history.start,
            Some(file) => &file.source.name,
        }
    }

    /// The name of each seat's strategy.
    pub fn player_names(&self) -> &[String] {
        &self.seats
    }

    /// If the scenario was loaded from a JSON result: the path of that file, and the release of
    /// evenodds that played its games.
    pub fn earlier_result(&self) -> Option<(&str, &str)> {
        Some((&self.history.start, self.history.played_with.as_deref()?))
    }

    /// The scenario as it was loaded, before any override or change of players.
    pub(super) fn as_loaded(&self) -> &Self {
        self.history.loaded.as_deref().unwrap_or(self)
    }

    pub fn with_games(&self, games: u64) -> Self {
        Self {
            games: Some(games),
            precision: None,
            ..self.clone()
        }
    }

    /// How often each deal is played: once, or with rotation once for each seat.
    pub fn games_per_deal(&self) -> u64 {
        if self.rotate {
            self.seats.len() as u64
        } else {
            1
        }
    }

    /// Checks that the rules, the players and their parameters all fit together.
    pub fn resolve(&self) -> Result<CheckedScenario> {
        self.check_player_count()?;
        let mut table = TableConfig {
            game: self.game.clone(),
            rules: self.rules.clone(),
            players: self.players()?,
            origin: None,
        };
        if self.game_file().is_some() {
            table.origin = Some(Arc::new(self.clone()));
        }
        let mut warnings = self.game.check(&mut table.rules, table.players.len())?;
        warnings.extend(self.other_games_strategy_warnings());
        table.check_lists_by_seat()?;
        table.check_keys_read()?;
        Ok(CheckedScenario { table, warnings })
    }

    pub(super) fn goal_texts(&self) -> Vec<String> {
        self.goals.iter().map(|goal| goal.text.clone()).collect()
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.game_name(), self.summary())
    }
}

impl NamedStrategy {
    pub fn guest(name: &str, source: StrategySource) -> Self {
        Self {
            name: name.into(),
            source,
            name_or_path: name.into(),
            is_guest: true,
        }
    }

    /// The strategy's file. A strategy in Rust has none.
    pub fn file(&self) -> Option<&StrategyFile> {
        match &self.source {
            StrategySource::File(file) => Some(file),
            StrategySource::Rust(_) => None,
        }
    }

    pub fn params(&self) -> &[FileParam] {
        self.file().map_or(&[], |file| &file.params)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (StrategySource::File(a), StrategySource::File(b)) => a.is_same(b),
            (StrategySource::Rust(a), StrategySource::Rust(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}
