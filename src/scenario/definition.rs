//! What a scenario holds. The other files of this folder read it, change it and write it out.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::loader::Loader;
use super::node::Entry;
use super::overrides::Override;
use super::strategy::StrategyFile;
use super::vary::Vary;
use crate::error::Result;
use crate::model::{AnyGame, GivenValue, RuleValues, Schema, Strategy, TableConfig};

/// Fills the table with one strategy. It is a key only in `across`.
pub(super) const STRATEGY: &str = "strategy";

/// A game with its rules and players, as files and overrides have set them so far.
///
/// Clones are cheap and share what has been read: no file is read twice.
#[derive(Clone)]
pub(crate) struct Scenario {
    pub game: Arc<dyn AnyGame>,
    pub games: Option<u64>,
    /// What a result was played to, if no one number of `games` gives it again. A number of `games` takes its place.
    pub precision: Option<f64>,
    pub seed: u64,
    pub rotate: bool,
    pub goals: Vec<Goal>,
    pub adapt: Option<Adapt>,
    pub across: Vec<Across>,
    /// `across` was set after loading, so a printed command has to give it.
    pub(super) is_across_typed: bool,
    pub(super) rules: RuleValues,
    /// By key, such as `greedy.margin` or `seat1.margin`.
    pub(super) params: BTreeMap<String, ParamValue>,
    /// The name of each seat's strategy, which is in `strategies`.
    pub(super) seats: Vec<String>,
    pub(super) strategies: BTreeMap<String, NamedStrategy>,
    pub(super) start: Arc<Start>,
    /// What has been set since the start, each key once, apart from the players.
    pub(super) changes: Vec<Override>,
    /// Every change since the start, in order.
    pub(super) steps: Vec<Step>,
    pub(super) loader: Arc<Loader>,
}

/// The game or file that the scenario was loaded from, as it was before any change.
#[derive(Default)]
pub(super) struct Start {
    pub name_or_path: String,
    /// If it is a result, the release that played its games.
    pub played_with: Option<String>,
    pub seats: Vec<String>,
    pub rotate: bool,
    pub has_across: bool,
    pub adapt: Option<Adapt>,
    pub rules: Option<RuleValues>,
    pub params: BTreeMap<String, ParamValue>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Step {
    /// `KEY=VALUE`.
    Set(String),
    Players(Vec<String>),
}

#[derive(Clone)]
pub(super) struct ParamValue {
    pub entry: Entry,
    /// The players have changed since it was set. If its strategy has left, it is ignored and not an error.
    pub may_idle: bool,
}

#[derive(Clone)]
pub(super) struct NamedStrategy {
    pub name: String,
    pub source: StrategySource,
    /// What the user called it: its name, or its path as typed.
    pub name_or_path: String,
    /// A guest has parameters that can be set even while it has no seat.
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
    /// One parameter, and the values that it is confined to. Without them, the strategy's file gives the ranges.
    pub values: Option<Vary>,
}

/// One `KEY=VALUES` of the tables that the game must work at, with every file that it names already read.
#[derive(Clone)]
pub(crate) struct Across {
    pub values: Vary,
    pub(super) resolved: Vec<AcrossValue>,
}

/// What one value of an `across` key stands for.
#[derive(Clone)]
pub(super) enum AcrossValue {
    /// It names no strategy or file, so its override is enough.
    Plain,
    Seats(Vec<NamedStrategy>),
    Everyone(NamedStrategy),
    Files(GivenValue),
}

/// A scenario that is ready to play.
pub(crate) struct Checked {
    pub table: TableConfig,
    pub warnings: Vec<String>,
}

impl Scenario {
    pub fn schema(&self) -> &Arc<Schema> {
        self.game.schema()
    }

    /// The strategy of each seat.
    pub fn player_names(&self) -> &[String] {
        &self.seats
    }

    /// The result that it was loaded from, and the release that played that result's games.
    pub fn earlier_result(&self) -> Option<(&str, &str)> {
        Some((&self.start.name_or_path, self.start.played_with.as_deref()?))
    }

    pub fn with_games(&self, games: u64) -> Self {
        Self { games: Some(games), precision: None, ..self.clone() }
    }

    /// The games of one deal: with rotation, one for each seat.
    pub fn games_per_deal(&self) -> u64 {
        if self.rotate { self.seats.len() as u64 } else { 1 }
    }

    /// Checks everything together.
    pub fn resolve(&self) -> Result<Checked> {
        let mut table = TableConfig { game: self.game.clone(), rules: self.rules.clone(), players: self.players()? };
        let warnings = self.game.check(&mut table.rules, table.players.len())?;
        table.check_keys_read()?;
        Ok(Checked { table, warnings })
    }
}

/// Scenarios are equal if they play the same games and have the same goals, however they were written or reached.
impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        // JSON cannot tell strategies in Rust apart.
        self.to_json() == other.to_json() && self.present().zip(other.present()).all(|(a, b)| a.is_same(b))
    }
}

impl Eq for Scenario {}

impl std::hash::Hash for Scenario {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.to_json().hash(state);
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.schema().name, self.summary())
    }
}

impl NamedStrategy {
    pub fn guest(name: &str, source: StrategySource) -> Self {
        Self { name: name.into(), source, name_or_path: name.into(), is_guest: true }
    }

    pub fn file(&self) -> Option<&Arc<StrategyFile>> {
        match &self.source {
            StrategySource::File(file) => Some(file),
            StrategySource::Rust(_) => None,
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (StrategySource::File(a), StrategySource::File(b)) => a.is_same(b),
            (StrategySource::Rust(a), StrategySource::Rust(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}
