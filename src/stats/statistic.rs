//! The kinds of figure that a metric can be.

use super::quarters::Quarters;
use super::signal::Ratio;

/// How a metric follows from the rows.
#[derive(Debug, Clone)]
pub(crate) enum Statistic {
    /// A ratio between 0 and 1.
    Rate(Ratio),
    Mean(Ratio),
    /// The largest of these rates less the smallest. Rates that nobody was counted in are left out.
    Gap(Vec<Ratio>),
    /// The rate of the best quarter of the groups less that of the worst.
    QuarterGap(Quarters),
    /// The least length that at least this many per cent of the games do not exceed.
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
