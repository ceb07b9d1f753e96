//! Rows, tallies, and the estimates with intervals that follow from them.

mod count;
mod estimate;
mod figure;
mod groups;
mod holm;
mod interval;
mod lanes;
mod midgame;
mod names;
mod observations;
mod plan;
mod quantiles;
mod quarters;
#[cfg(feature = "report")]
mod ranks;
mod rows;
mod signal;
mod statistic;
mod tally;
#[cfg(test)]
mod tests;
mod unit;
mod window;

pub use estimate::Estimate;
pub(crate) use estimate::extremes;
pub use figure::Verdict;
pub(crate) use figure::{Figure, Figures, JudgedGoal, Leeway, Margin, Summary};
#[cfg(feature = "breakdown")]
pub(crate) use groups::{Bins, FEWEST_DEALS, FITTED_PLAYERS, FunctionGroups, Group, GroupList, KEYS, KeyBins};
pub(crate) use groups::{GroupBy, GroupTally, SignalGroups};
#[cfg(feature = "report")]
pub(crate) use holm::highest;
pub(crate) use holm::{holm, is_significant, size_of_change};
pub(crate) use interval::Moments;
pub(crate) use midgame::Midgame;
pub(crate) use names::TallyNames;
pub(crate) use observations::{mean_of, share_of};
pub(crate) use plan::Plan;
pub(crate) use quantiles::Z95;
pub(crate) use quarters::Quarters;
#[cfg(feature = "report")]
pub(crate) use ranks::{DealWins, chances_by_rank};
pub(crate) use rows::Rows;
pub(crate) use signal::{Example, Ratio, Signal};
pub(crate) use statistic::Statistic;
pub(crate) use tally::Tally;
pub(crate) use unit::Unit;
