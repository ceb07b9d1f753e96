//! A job plays its games in parts. Each part has one tally, which a shard or a checkpoint stores
//! under the part's key.

use serde::{Deserialize, Serialize};

use super::design::Design;
use crate::stats::{Figures, Tally};

/// One level of a part's key. The numbers count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    /// One of the tables of `across`.
    Table(usize),
    /// A point of a sweep, or a newcomer of a comparison. A run and a diff have only group 0.
    Group(usize),
    /// One of the cells that play the same deals together, such as a version in a diff.
    Cell(usize),
    /// The first stage of adapting, which starts from the strategy file's values.
    WarmUp,
    /// The stage of adapting that gives the values which are then measured.
    Adapt,
    /// One of several independent trainings of the same players.
    Training(usize),
    /// A generation of an evolution, or a round of a race.
    Round(usize),
    /// One of the candidates that play in a round.
    Candidate(usize),
    /// A trial of several values of one parameter.
    Ladder(usize),
}

/// Tells a part from the job's other parts. The outermost scope comes first.
pub(crate) type PartKey = Vec<Scope>;

/// The games of one design, and who hears of them as they are played.
#[derive(Clone, Copy)]
pub(crate) struct Part<'a> {
    pub design: &'a Design,
    /// The part's deals are counted from this one, since other parts play the deals before it.
    pub first_deal: u64,
    /// Makes the estimates that the job's observer gets of the tally so far.
    pub estimates: Option<&'a (dyn Fn(&Tally) -> Figures + Sync)>,
    /// Is called each time that the tally has grown.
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
