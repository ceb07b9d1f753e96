//! The `train` command finds strong values for a strategy's parameters, and measures how much a
//! challenger can still gain against players who use those values.

mod outcome;
mod problem;
mod search;

pub(crate) use outcome::{ChallengerKind, TableCheck, Trained};
pub(crate) use problem::{LEAST_TRAINING_GAMES_PER_TABLE, Train, check_budget};
