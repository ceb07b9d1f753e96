//! The games, and what every game provides.

mod bot;
pub(crate) mod irps;
mod layout;
pub(crate) mod raptor;
mod referee;
mod resolved;
mod schema;
mod simulator;
mod story;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use bot::{Decision, Strategy, View};
pub(crate) use layout::{COMMON_METRICS, Figures, Layout, LogColumn, Metric, ROUNDS, UNFINISHED, WINNER};
pub(crate) use referee::RuleCounts;
pub(crate) use resolved::{MAX_PLAYERS, Mind, Player, Resolved, Search, Setting, Settings, Value};
pub(crate) use schema::{Domain, Key, Origin, Preset, Schema};

use crate::document::{Document, Section};
use crate::error::{Error, Result};
use crate::random::GameId;
use crate::stats::Rows;
use crate::vector::Engine;

pub(crate) trait Game: Sync {
    fn schema(&self) -> &'static Schema;

    /// Checks that the keys fit together, fills in those that others set, and returns warnings.
    fn check(&self, table: &mut Resolved) -> Result<Vec<String>>;

    /// The key that makes `key` count for nothing under these rules, if any does.
    fn overrider(&self, rules: &Settings, key: &str) -> Option<&'static str>;

    /// Gets ready to play, with each player moved `rotation` seats on.
    fn prepare(&self, table: &Resolved, rotation: usize, engine: Engine) -> Result<Box<dyn Simulation>>;

    /// The exact odds, as a document's metrics and sections.
    fn solve(&self, table: &Resolved, rotation: usize, id: GameId) -> Result<Document>;
}

/// One seating at one table, ready to play on any thread.
pub(crate) trait Simulation: Send + Sync {
    fn layout(&self) -> &Layout;

    /// The engine that plays; never `Auto`.
    fn engine(&self) -> Engine;

    /// Writes one row for each game.
    fn play(&self, games: &Games, rows: &mut Rows, stop: &Stop) -> Result<()>;

    /// The play-outs that strategies have run since the last call.
    fn take_playouts(&self) -> u64;

    /// Counts which strategy rule made each decision.
    fn explain(&self, games: &Games, stop: &Stop) -> Result<RuleCounts>;

    /// One game's story, as a document's sections and extra fields.
    fn replay(&self, id: GameId, stop: &Stop) -> Result<Document>;

    /// The game's own tables and charts for `run`.
    fn sections(&self, figures: &dyn Figures) -> Vec<Section>;

    /// The game's own findings for `run`, as `(topic, sentence)`.
    fn remarks(&self, figures: &dyn Figures) -> Vec<(&'static str, String)>;
}

/// One game of each deal in a range.
#[derive(Debug, Clone)]
pub(crate) struct Games {
    pub seed: u64,
    pub deals: Range<u64>,
    /// How many games each deal is played for.
    pub per_deal: u64,
    /// Which of those this is.
    pub repeat: u64,
}

impl Games {
    pub fn len(&self) -> usize {
        (self.deals.end - self.deals.start) as usize
    }

    #[inline(always)]
    pub fn id(&self, row: usize) -> GameId {
        let deal = self.deals.start + row as u64;
        GameId { seed: self.seed, deal, game: deal * self.per_deal + self.repeat }
    }
}

/// Asks running games to stop. Clones share the request.
#[derive(Debug, Clone, Default)]
pub(crate) struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::interrupted()) } else { Ok(()) }
    }
}

/// The numbers of the set bits, lowest first: seats, options or slots.
#[inline(always)]
fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
