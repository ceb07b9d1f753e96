//! Intervals for figures that no tally holds, from independent observations.

use super::estimate::Estimate;
use super::quantiles::{student_quantile, wilson};

/// A jackknife leaves out each of this many groups in turn: enough for a steady interval, and few to recompute.
const GROUPS: usize = 20;
/// Student's quantile for that many, from the usual table.
const T95: f64 = 2.093;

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

/// Any figures of `count` independent observations. `figures` works them out from those that it is told to include.
pub(crate) fn jackknife<const N: usize>(
    count: usize,
    figures: impl Fn(&dyn Fn(usize) -> bool) -> [f64; N],
) -> [Estimate; N] {
    let whole = figures(&|_| true);
    let without: Vec<[f64; N]> = (0..GROUPS).map(|group| figures(&|index| index % GROUPS != group)).collect();
    std::array::from_fn(|figure| {
        let mut mean = RunningMean::default();
        without.iter().for_each(|figures| mean.add(figures[figure]));
        let error = (mean.squares * (GROUPS - 1) as f64 / GROUPS as f64).sqrt();
        let margin = if count < GROUPS { f64::INFINITY } else { T95 * error };
        Estimate::new(whole[figure], whole[figure] - margin, whole[figure] + margin)
    })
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

    #[test]
    fn the_jackknife_of_a_mean_is_its_usual_interval() {
        let values: Vec<f64> = (0..GROUPS).map(|index| (index * index) as f64).collect();
        let [mean] =
            jackknife(GROUPS, |includes| [mean_of((0..GROUPS).filter(|&at| includes(at)).map(|at| values[at])).value]);
        assert!((mean.margin() - mean_of(values).margin()).abs() < 1e-3);
    }
}
