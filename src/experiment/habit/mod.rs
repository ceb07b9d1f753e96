//! Tells an effect of the game from an effect of the players' habits.
//!
//! A rule change can work only by tipping a strategy over one of its own thresholds. `nudges.rs`
//! finds that out by moving the players' parameters a little. `cliff.rs` catches a change that goes
//! so far past the threshold that a little is not enough.

mod cliff;
mod nudges;

pub(crate) use nudges::Habit;
pub(super) use nudges::{Depth, HabitTest, Shift, nudges_of};
