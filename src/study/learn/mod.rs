//! Trains the strategy `learner` from nothing, for a game that nobody has written a bot for.
//!
//! A pilot run finds out what each decision can read, and how large those numbers are. The learner
//! then gives each option a score from weighted sums of them, and improves the weights by playing.

mod climb;
mod lesson;
mod pilot;
mod scores;
mod text;
mod training;

pub(crate) use training::{Course, Learned, with_trained_learner};
