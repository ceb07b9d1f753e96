//! Rows, tallies, and the estimates with intervals that follow from them.

mod count;
mod estimate;
mod figure;
mod holm;
mod interval;
mod lanes;
mod names;
mod observations;
mod plan;
mod quantiles;
mod quarters;
mod rows;
mod signal;
mod tally;
#[cfg(test)]
mod tests;
mod unit;
mod window;

pub use estimate::Estimate;
pub use figure::Verdict;
pub(crate) use figure::{Figure, Figures, JudgedGoal, Leeway, Margin, Summary};
pub(crate) use holm::{holm, size_of_change, stands_out};
pub(crate) use interval::Moments;
pub(crate) use names::TallyNames;
pub(crate) use observations::{RateSums, RunningMean, jackknife, mean_of, share_of};
pub(crate) use plan::Plan;
pub(crate) use quantiles::Z95;
pub(crate) use quarters::{FOLDS, quarter_rates};
pub(crate) use rows::Rows;
pub(crate) use signal::{Crosstab, Example, Groups, Ratio, Signal, Statistic};
pub(crate) use tally::Tally;
pub(crate) use unit::Unit;
