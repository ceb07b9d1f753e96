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
mod plan;
mod quarters;
mod ranks;
mod rows;
mod signal;
mod statistic;
mod tally;
mod textbook;
mod unit;
mod wide;
mod window;

pub use estimate::Estimate;
pub(crate) use estimate::highest_and_lowest;
pub use figure::Verdict;
pub(crate) use figure::{Figure, Figures, JudgedGoal, Leeway, Margin, Summary};
pub(crate) use groups::{
    Bins, FITTED_PLAYERS, GroupBy, GroupTally, KeyBins, MAX_GROUP_KEYS, SignalGroups,
};
#[cfg(feature = "breakdown")]
pub(crate) use groups::{Group, GroupList, MIN_DEALS_TO_JUDGE_GROUP};
pub(crate) use holm::{estimate_of_highest, is_significant, significant_by_holm, size_of_change};
pub(crate) use interval::Moments;
pub(crate) use midgame::Midgame;
pub(crate) use names::TallyNames;
pub(crate) use plan::Plan;
pub(crate) use quarters::BestAndWorstQuarters;
pub(crate) use ranks::{DealWins, chances_by_rank};
pub(crate) use rows::{Rows, Wide};
pub(crate) use signal::{ExampleGameQuery, Ratio, Signal};
pub(crate) use statistic::Statistic;
pub(crate) use tally::Tally;
pub(crate) use textbook::{Z95, mean_of, share_of};
pub(crate) use unit::Unit;
