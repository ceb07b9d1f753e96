//! The experiments behind the commands: numbers in, typed outcomes out. This layer knows no game.

mod across;
#[cfg(feature = "breakdown")]
pub(crate) mod breakdown;
mod compare;
mod diff;
#[cfg(feature = "cli")]
mod follow;
mod former_compare;
mod former_run;
mod game_log;
pub(crate) mod habit;
mod pick;
mod query;
mod run;
mod single;
mod standings;
mod sweep;
pub(crate) mod train;
pub(crate) mod tune;

pub(crate) use crate::study::Change;
pub(crate) use across::{AcrossPlan, AtEachTable, FoundAcross};
#[cfg(feature = "breakdown")]
pub(crate) use breakdown::{Breakdown, BrokenDown};
pub(crate) use compare::{ComparePlan, CompareResult};
pub(crate) use diff::{Diff, Differences};
#[cfg(feature = "cli")]
pub(crate) use follow::{Chances, Followed};
pub(crate) use former_compare::Compare;
pub(crate) use former_run::{Run, RunOutcome};
pub(crate) use pick::Pick;
pub(crate) use query::FINAL_PREFIX;
pub(crate) use run::{RuleUse, RunPlan, RunResult, Sinks};
pub(crate) use single::{OneGame, Picked, Replay, Solved};
pub(crate) use standings::{Newcomer, Standings};
pub(crate) use sweep::{SweepPlan, SweepResult};
pub(crate) use train::{LEAST_BUDGET, Train, Trained};
pub(crate) use tune::{Tune, Tuned};
