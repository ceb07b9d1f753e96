//! The experiments behind the commands: numbers in, typed outcomes out. This layer knows no game.

mod across;
mod adapt;
#[cfg(feature = "breakdown")]
mod breakdown;
mod by_file;
mod compare;
mod diff;
mod effort;
#[cfg(feature = "cli")]
mod follow;
mod goals;
mod grid;
mod habit;
mod measure;
mod pick;
mod query;
mod run;
mod single;
mod sweep;
mod totals;
mod train;
mod tune;

pub(crate) use across::{AcrossPlan, AtEachTable, FoundAcross};
pub(crate) use adapt::{Adapted, TRAININGS, train_on};
#[cfg(feature = "breakdown")]
pub(crate) use breakdown::{Breakdown, BrokenDown, PlayerGroup};
pub(crate) use by_file::OnFile;
pub(crate) use compare::{Compare, Comparison, Newcomer, Standings};
pub(crate) use diff::{Change, Diff, Difference, Differences, Side};
pub(crate) use effort::{Effort, Wanted, games_to_play};
#[cfg(feature = "cli")]
pub(crate) use follow::{Chances, Followed};
pub(crate) use grid::overrides_text;
pub(crate) use habit::Habit;
pub(crate) use measure::Measure;
pub(crate) use pick::Pick;
pub(crate) use query::FINAL_PREFIX;
pub(crate) use run::{RuleUse, Run, RunOutcome, Sinks};
pub(crate) use single::{OneGame, Picked, Replay, Solved};
pub(crate) use sweep::{Heading, Skipped, Sweep, Swept, SweptPoint};
pub(crate) use totals::distinct;
pub(crate) use train::{Challenger, ChallengerKind, LEAST_BUDGET, Train, Trained};
pub(crate) use tune::{Candidate, Fragile, KeyEffect, OtherTable, Standing, Tune, Tuned};
