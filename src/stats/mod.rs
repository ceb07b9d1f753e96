//! Tallies and intervals.

mod count;
mod estimate;
mod interval;
mod plan;
mod rows;
mod signal;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use estimate::Estimate;
pub(crate) use interval::{Moments, Z95, wilson};
pub(crate) use plan::Plan;
pub(crate) use rows::Rows;
pub(crate) use signal::{Breakdown, Example, Ratio, Signal, Statistic};
pub(crate) use tally::Tally;
