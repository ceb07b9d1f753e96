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
    /// Groups that Rust code finds: `count` reads, for one player at a time, the values to group by
    /// and the values to average from the rows.
    Function {
        name: String,
        /// The games of a deal whose rows are passed to the `count` function, which may read any
        /// column of those rows.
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

/// A grouping in which a formula over the row gives each player's group number, and only the
/// players of each group are counted. It is quick enough for every game of a run, since the
/// formulas are evaluated for many deals at once with SIMD.
#[derive(Debug, Clone)]
pub(crate) struct SignalGroups {
    pub name: String,
    /// For each player, a formula over the row that gives the number of the player's group. Players
    /// in group 0 are not counted, unless `cycle` is set.
    pub players: Vec<Signal>,
    pub(in crate::stats) cycle: Option<Cycle>,
}

/// Makes a grouping keep separate counts for each position in a repeating cycle of deals, such as
/// maps that take turns. A group is then stored under the number `position * groups + group
/// number`.
#[derive(Debug, Clone, Copy)]
pub(in crate::stats) struct Cycle {
    /// How many deals the cycle lasts.
    pub deals: usize,
    /// The number of groups at each position of the cycle. Groups are numbered from 0.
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
