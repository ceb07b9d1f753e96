//! The experiments behind the commands: numbers in, typed outcomes out. This layer knows no game.

#[cfg(feature = "breakdown")]
pub(crate) mod breakdown;
mod compare;
pub(crate) mod effects;
#[cfg(feature = "cli")]
mod follow;
mod game_log;
pub(crate) mod habit;
pub(crate) mod learn;
pub(crate) mod map;
mod pick;
mod query;
mod run;
mod seating;
mod single;
mod standings;
mod sweep;
pub(crate) mod train;
pub(crate) mod tune;

#[cfg(feature = "breakdown")]
pub(crate) use breakdown::Breakdown;
pub(crate) use compare::{ComparePlan, CompareResult};
pub(crate) use effects::EffectsPlan;
#[cfg(feature = "cli")]
pub(crate) use follow::{FollowedPlaythrough, WinChances};
pub(crate) use map::MapPlan;
pub(crate) use pick::ReplaySearch;
pub(crate) use query::FINAL_PREFIX;
pub(crate) use run::{LogCallbacks, RuleUse, RunPlan, RunResult};
pub(crate) use single::{OneGame, Picked, Replay, Solved};
pub(crate) use standings::Standings;
pub(crate) use sweep::{SweepPlan, SweepResult};
pub(crate) use train::{LEAST_TRAINING_GAMES_PER_TABLE, Train};
pub(crate) use tune::Tune;
