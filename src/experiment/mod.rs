//! The experiments behind the commands: numbers in, typed outcomes out. This layer knows no game.

mod across;
#[cfg(feature = "breakdown")]
pub(crate) mod breakdown;
mod compare;
mod diff;
#[cfg(feature = "cli")]
mod follow;
pub(crate) mod habit;
mod pick;
mod query;
mod run;
mod single;
mod sweep;
pub(crate) mod train;
pub(crate) mod tune;

pub(crate) use across::{AcrossPlan, AtEachTable, FoundAcross};
#[cfg(feature = "breakdown")]
pub(crate) use breakdown::{Breakdown, BrokenDown};
pub(crate) use compare::{Compare, Comparison, Newcomer, Standings};
pub(crate) use diff::{Change, Diff, Difference, Differences, Side};
#[cfg(feature = "cli")]
pub(crate) use follow::{Chances, Followed};
pub(crate) use pick::Pick;
pub(crate) use query::FINAL_PREFIX;
pub(crate) use run::{RuleUse, Run, RunOutcome, Sinks};
pub(crate) use single::{OneGame, Picked, Replay, Solved};
pub(crate) use sweep::{Heading, Skipped, Sweep, Swept, SweptPoint};
pub(crate) use train::{LEAST_BUDGET, Train, Trained};
pub(crate) use tune::{Tune, Tuned};
