//! Tells an effect of the game from an effect of the players' habits.
//!
//! A rule change may have its effect only because it tips a strategy over one of the strategy's own
//! thresholds. `nudges.rs` detects this by moving the players' parameters a little. `cliff.rs`
//! detects it for a change that goes so far past the threshold that a little is not enough.

mod cliff;
mod nudges;

pub(crate) use nudges::Habit;
pub(super) use nudges::{HabitTest, HabitTestDepth, NumericRuleChange, nudges_of};
