//! A rate or a mean among some of the players, with the deal as the unit: the players of one game are not independent.

use super::estimate::Estimate;
use super::quantiles::wilson;

/// A group from fewer deals is too small to judge: a rate's interval could reach further than 10 points each way.
pub(crate) const FEWEST_DEALS: f64 = 100.0;

/// Sums over the deals that have such a player. In each, `x` is the total of a measure and `n` counts the players.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct GroupSums {
    pub deals: f64,
    pub n: f64,
    pub(super) nn: f64,
    pub x: f64,
    pub(super) xx: f64,
    pub(super) xn: f64,
}

impl GroupSums {
    pub(super) fn of_deal(x: f64, n: f64) -> Self {
        Self { deals: 1.0, n, nn: n * n, x, xx: x * x, xn: x * n }
    }

    /// For a measure that is 0 or 1, out of all the `deals` that were played.
    pub fn rate(&self, deals: u64) -> Estimate {
        let (value, variance, trials) = self.ratio(deals as f64);
        wilson(value, variance, trials)
    }

    /// The ratio, its variance and its trials, in the very steps of `Moments`, so that a run gives the same digits.
    fn ratio(&self, units: f64) -> (f64, f64, f64) {
        let Self { deals, n, nn, x, xx, xn } = *self;
        let (value, spread) = (x / n, |product: f64, a: f64, b: f64| product - a * (b / units));
        let [a, b] = [1.0 / n, -value / n];
        let mut variance = a * a * spread(xx, x, x);
        if spread(nn, n, n) != 0.0 {
            variance = variance + a * b * spread(xn, x, n) + b * a * spread(xn, n, x) + b * b * spread(nn, n, n);
        }
        // Where the games say little of the variance, the players of one deal count as one trial.
        let trials = if deals < FEWEST_DEALS || variance <= 0.0 { deals } else { units.min(n) };
        (value, if variance < 0.0 { 0.0 } else { variance }, trials)
    }
}

/// Joins the sums of different deals.
impl std::ops::Add for GroupSums {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            deals: self.deals + other.deals,
            n: self.n + other.n,
            nn: self.nn + other.nn,
            x: self.x + other.x,
            xx: self.xx + other.xx,
            xn: self.xn + other.xn,
        }
    }
}
