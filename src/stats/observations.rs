//! Intervals for figures that no tally holds, from independent observations.

use super::estimate::Estimate;
use super::quantiles::{student_quantile, wilson};

/// The mean of independent values, with Student's interval.
pub(crate) fn mean_of(values: impl IntoIterator<Item = f64>) -> Estimate {
    let mut mean = RunningMean::default();
    values.into_iter().for_each(|value| mean.add(value));
    mean.estimate()
}

/// The same for values that come one at a time, by Welford's method.
#[derive(Default)]
struct RunningMean {
    count: f64,
    mean: f64,
    /// Of the distances from the mean.
    squares: f64,
}

impl RunningMean {
    fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.count += 1.0;
        self.mean += distance / self.count;
        self.squares += distance * (value - self.mean);
    }

    fn estimate(&self) -> Estimate {
        let Self { count, mean, squares } = *self;
        let margin = student_quantile(count - 1.0) * (squares / (count - 1.0) / count).sqrt();
        Estimate::new(mean, mean - margin, mean + margin)
    }
}

/// `count` of `among` players in `deals` deals. It takes a deal's players to move together, which errs on the wide side.
pub(crate) fn share_of(count: u64, among: u64, deals: u64) -> Estimate {
    let share = count as f64 / among as f64;
    wilson(share, share * (1.0 - share) / deals as f64, deals as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_few_values_has_student_s_interval() {
        // The standard error is 1, and the published quantile for one degree of freedom is 12.706.
        assert!((mean_of([1.0, 3.0]).margin() - 12.706).abs() < 0.001);
    }
}
