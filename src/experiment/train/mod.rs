//! `train`: strong values for a strategy's parameters, and how much a challenger still gains
//! against them.

mod outcome;
mod problem;
mod search;

pub(crate) use outcome::{ChallengerKind, TableCheck, Trained};
pub(crate) use problem::{LEAST_BUDGET, Train, check_budget};
