//! Intervals for figures that no tally holds, from independent observations.

use super::estimate::Estimate;
use super::quantiles::{student_quantile, wilson};

/// The mean of independent values, by Welford's method, with Student's interval.
pub(crate) fn mean_of(values: impl IntoIterator<Item = f64>) -> Estimate {
    let mut count = 0.0;
    let mut mean = 0.0;
    let mut squares = 0.0;
    for value in values {
        let distance = value - mean;
        count += 1.0;
        mean += distance / count;
        squares += distance * (value - mean);
    }
    let margin = student_quantile(count - 1.0) * (squares / (count - 1.0) / count).sqrt();
    Estimate::new(mean, mean - margin, mean + margin)
}

/// The rate of `count` out of `among` players, who played `deals` deals. A deal's players are taken
/// to move together, which errs on the wide side.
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
