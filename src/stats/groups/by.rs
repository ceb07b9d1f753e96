//! Says which group each player is in.

use std::ops::Range;
use std::sync::Arc;

use super::tally::GroupTally;
use crate::stats::rows::Rows;
use crate::stats::signal::Signal;

/// A way to sort the players of every deal into groups.
#[derive(Clone)]
pub(crate) enum GroupBy {
    Signals(SignalGroups),
    /// A function reads the keys and the measures from the rows, one player at a time.
    Function {
        name: String,
        /// Which games of a deal the function is given. It may read any of their columns.
        games: Range<usize>,
        count: Arc<CountBatch>,
    },
}

impl GroupBy {
    /// The name under which the groups are looked up, and under which a shard stores them.
    pub fn name(&self) -> &str {
        match self {
            Self::Signals(groups) => &groups.name,
            Self::Function { name, .. } => name,
        }
    }

    pub(in crate::stats) fn signals(&self) -> &[Signal] {
        match self {
            Self::Signals(groups) => &groups.players,
            Self::Function { .. } => &[],
        }
    }
}

/// Numbered groups whose players are only counted. This is quick enough for every game of a run,
/// since signals are worked out for many deals at once.
#[derive(Debug, Clone)]
pub(crate) struct SignalGroups {
    pub name: String,
    /// For each player, a signal that gives the number of its group. Group 0 is not counted, unless
    /// there is a cycle.
    pub players: Vec<Signal>,
    pub(in crate::stats) cycle: Option<Cycle>,
}

/// Counts deals apart by their position in a repeating cycle, such as the maps that take turns. A
/// group's key is then the deal's position times `groups`, plus the group's number.
#[derive(Debug, Clone, Copy)]
pub(in crate::stats) struct Cycle {
    /// How many deals the cycle lasts.
    pub deals: usize,
    /// Every group's number is below this.
    pub groups: usize,
}

impl SignalGroups {
    pub fn new(name: &str, players: impl IntoIterator<Item = Signal>) -> Self {
        Self {
            name: name.into(),
            players: Vec::from_iter(players),
            cycle: None,
        }
    }
}

/// Counts a batch of deals, given the number of its first deal and the rows of each of its games.
type CountBatch = dyn Fn(u64, &[Rows]) -> GroupTally + Send + Sync;
