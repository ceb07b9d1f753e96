//! A job plays its games in parts. Each part has one tally, which a shard or a checkpoint stores
//! under the part's key.

use serde::{Deserialize, Serialize};

use super::design::Design;
use crate::stats::{Figures, Tally};

/// One segment of the path-like key under which a shard or checkpoint stores a part's tally. The
/// numbers in the variants count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    /// One of the tables of `across`.
    Table(usize),
    /// One group of cells: a combination of values in a sweep, or a strategy being tested in a
    /// comparison. A run and a diff have only group 0.
    Group(usize),
    /// One of the cells that play the same deals together, such as a version in a diff.
    Cell(usize),
    /// The first stage of training the players to suit the rules (`adapt`), which starts from the
    /// values in the strategy file.
    WarmUp,
    /// The final stage of training the players to suit the rules (`adapt`). The measured games use
    /// the parameters that it finds.
    Adapt,
    /// One of several independent trainings of the same players.
    Training(usize),
    /// One iteration of a search, such as a generation of an evolution strategy or an elimination
    /// round of a race among candidates.
    Round(usize),
    /// One of the candidates that a search evaluates in one iteration.
    Candidate(usize),
    /// A trial that plays several values of one strategy parameter, to compare them.
    Ladder(usize),
}

/// The key under which a shard or checkpoint stores one part's tally. It is a path of scopes, the
/// outermost first, and is unique within the job.
pub(crate) type PartKey = Vec<Scope>;

/// The games of one design, with the callbacks that are run as their tally grows.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub design: &'a Design,
    /// The number of the part's first deal. It is above 0 if other parts play the earlier deals.
    pub first_deal: u64,
    /// Turns the tally so far into the estimates that are sent to the job's progress callback.
    pub estimates: Option<&'a (dyn Fn(&Tally) -> Figures + Sync)>,
    /// A callback that receives the tally each time that it has grown, so that a shard or
    /// checkpoint can record it.
    pub keep: Option<&'a (dyn Fn(&Tally) + Sync)>,
}

impl<'a> Part<'a> {
    pub fn of(design: &'a Design) -> Self {
        Self {
            design,
            first_deal: 0,
            estimates: None,
            keep: None,
        }
    }
}
