//! The kinds of figure that a metric can be.

use super::quarters::BestAndWorstQuarters;
use super::signal::Ratio;

/// How a metric is computed from the rows of the games.
#[derive(Debug, Clone)]
pub(crate) enum Statistic {
    /// A ratio between 0 and 1.
    Rate(Ratio),
    Mean(Ratio),
    /// The largest of these rates minus the smallest. A rate whose denominator is 0 is left out.
    Gap(Vec<Ratio>),
    /// Groups of players, such as by start square, are ranked by a rate. The metric is the rate in
    /// the top quarter of the groups minus the rate in the bottom quarter.
    QuarterGap(BestAndWorstQuarters),
    /// A percentile of game length: the least number of rounds that this many per cent of the games
    /// do not exceed.
    Percentile(u8),
}

impl Statistic {
    pub fn ratios(&self) -> &[Ratio] {
        match self {
            Self::Rate(ratio) | Self::Mean(ratio) => std::slice::from_ref(ratio),
            Self::Gap(rates) => rates,
            Self::QuarterGap(_) | Self::Percentile(_) => &[],
        }
    }

    pub fn ratios_mut(&mut self) -> &mut [Ratio] {
        match self {
            Self::Rate(ratio) | Self::Mean(ratio) => std::slice::from_mut(ratio),
            Self::Gap(rates) => rates,
            Self::QuarterGap(_) | Self::Percentile(_) => &mut [],
        }
    }
}
