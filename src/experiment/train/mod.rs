//! `train`: strong values for a strategy's parameters, and how much a challenger still gains against them.

mod budget;
mod evolution;
mod ladder;
mod learner;
mod learning;
mod listed;
mod outcome;
mod problem;
mod search;

pub(super) use learner::{Ending, Learner};
pub(super) use learning::{Learning, PARTS_PER_LEARNING};
pub(super) use listed::most_games_to_pick;
pub(crate) use outcome::{Challenger, ChallengerKind, Trained};
pub(crate) use problem::{LEAST_BUDGET, Train};
