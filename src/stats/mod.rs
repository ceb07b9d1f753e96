//! Tallies and intervals.

mod estimate;
mod rows;
mod signal;

pub(crate) use estimate::Estimate;
pub(crate) use rows::Rows;
pub(crate) use signal::{Breakdown, Example, Ratio, Signal, Statistic};
