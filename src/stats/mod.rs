//! Rows, tallies, and the estimates with intervals that follow from them.

#[cfg(feature = "breakdown")]
mod bins;
mod count;
mod estimate;
mod figure;
#[cfg(feature = "breakdown")]
mod group_sums;
#[cfg(feature = "breakdown")]
mod grouping;
mod holm;
mod interval;
mod lanes;
mod midgame;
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

#[cfg(feature = "breakdown")]
pub(crate) use self::{
    bins::Bins,
    group_sums::{FEWEST_DEALS, GroupSums},
    grouping::{Grouped, Grouping},
};
pub use estimate::Estimate;
pub(crate) use estimate::extremes;
pub use figure::Verdict;
pub(crate) use figure::{Figure, Figures, JudgedGoal, Leeway, Margin, Summary};
#[cfg(feature = "report")]
pub(crate) use holm::highest;
pub(crate) use holm::{holm, is_significant, size_of_change};
pub(crate) use interval::Moments;
pub(crate) use midgame::Midgame;
pub(crate) use names::TallyNames;
pub(crate) use observations::{mean_of, share_of};
pub(crate) use plan::Plan;
pub(crate) use quantiles::Z95;
pub(crate) use rows::Rows;
pub(crate) use signal::{Crosstab, Example, Groups, Ratio, Signal, Statistic};
pub(crate) use tally::Tally;
pub(crate) use unit::Unit;
