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
pub(crate) struct RunningMean {
    count: f64,
    mean: f64,
    /// Of the distances from the mean.
    squares: f64,
}

impl RunningMean {
    pub fn add(&mut self, value: f64) {
        let distance = value - self.mean;
        self.count += 1.0;
        self.mean += distance / self.count;
        self.squares += distance * (value - self.mean);
    }

    pub fn estimate(&self) -> Estimate {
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

/// A rate among some of the players, with the deal as the unit: the players of one game are not independent.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct RateSums {
    pub hits: u64,
    pub players: u64,
    deals: u64,
    /// The sums over deals of hits², hits × players and players².
    products: [u64; 3],
}

impl RateSums {
    /// Adds one deal, in which `hits` of these `players` had the outcome.
    pub fn record(&mut self, hits: u64, players: u64) {
        (self.hits, self.players) = (self.hits + hits, self.players + players);
        self.deals += u64::from(players > 0);
        let [hh, hp, pp] = self.products;
        self.products = [hh + hits * hits, hp + hits * players, pp + players * players];
    }

    pub fn rate(&self) -> Estimate {
        let (players, [hh, hp, pp]) = (self.players as f64, self.products.map(|sum| sum as f64));
        let rate = self.hits as f64 / players;
        wilson(rate, (hh - 2.0 * rate * hp + rate * rate * pp).max(0.0) / (players * players), self.deals as f64)
    }
}

/// Joins the sums of different deals.
impl std::ops::Add for RateSums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let products = [0, 1, 2].map(|index| self.products[index] + other.products[index]);
        let (hits, players) = (self.hits + other.hits, self.players + other.players);
        Self { hits, players, deals: self.deals + other.deals, products }
    }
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

    #[test]
    fn players_who_share_their_fate_count_once() {
        let (mut alone, mut together) = (RateSums::default(), RateSums::default());
        for deal in 0..400 {
            alone.record(deal % 2, 1);
            together.record(deal % 2 * 4, 4);
        }
        assert_eq!([alone.rate(), together.rate()], [share_of(200, 400, 400); 2]);
    }
}
