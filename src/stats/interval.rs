//! From a tally to estimates with 95% intervals.

use statrs::distribution::{ContinuousCDF, Normal};

use super::estimate::Estimate;
use super::groups::{GroupBy, GroupTally};
use super::plan::Plan;
use super::signal::{Ratio, Signal};
use super::tally::{Count, Tally};
use super::textbook::{Z95, student, wilson};

/// A tally with the plan that it was counted under. Asking for a signal that the plan did not track
/// panics.
#[derive(Clone, Copy)]
pub(crate) struct Moments<'a> {
    pub plan: &'a Plan,
    pub tally: &'a Tally,
}

impl<'a> Moments<'a> {
    pub fn rate(&self, ratio: &Ratio) -> Estimate {
        let (value, variance) = self.contrast(&[(1.0, ratio)]);
        wilson(value, variance, self.trials(ratio))
    }

    pub fn mean(&self, ratio: &Ratio) -> Estimate {
        let mean = self.student(&[(1.0, ratio)]);
        // Only a ratio with a debit can be negative.
        Estimate {
            low: if mean.low < 0.0 && ratio.debit.terms.is_empty() {
                0.0
            } else {
                mean.low
            },
            ..mean
        }
    }

    /// The mean `a` less the mean `b`. The interval allows for their being measured on the same
    /// deals.
    pub fn mean_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        self.student(&[(1.0, a), (-1.0, b)])
    }

    /// The rate `a` less the rate `b`. The interval allows for their being measured on the same
    /// deals.
    pub fn rate_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        let (value, margin) = self.rate_margin(a, b, Z95);
        Estimate::new(
            value,
            (value - margin).clamp(-1.0, 1.0),
            (value + margin).clamp(-1.0, 1.0),
        )
    }

    /// The largest of the rates less the smallest. The interval comes from Bonferroni intervals on
    /// every pair. An interval on the two extremes alone would miss a fair game's gap of 0 in one
    /// run out of five.
    pub fn gap(&self, rates: &[Ratio]) -> Estimate {
        let seen: Vec<&Ratio> = rates
            .iter()
            .filter(|rate| self.sum(&rate.per) != 0.0)
            .collect();
        let pairs = match seen.len() {
            0 => return Estimate::UNDEFINED,
            1 => {
                return Estimate {
                    exact: rates.len() == 1,
                    ..Estimate::exact(0.0)
                };
            }
            count => count * (count - 1) / 2,
        };
        let z = Normal::standard().inverse_cdf(1.0 - 0.025 / pairs as f64);
        let mut gap = Estimate::new(0.0, 0.0, 0.0);
        for (index, a) in seen.iter().enumerate() {
            for b in &seen[..index] {
                let (difference, margin) = self.rate_margin(a, b, z);
                if difference.is_nan() {
                    return Estimate::UNDEFINED;
                }
                let size = difference.abs();
                gap.value = gap.value.max(size);
                gap.low = gap.low.max(size - margin);
                gap.high = gap.high.max(size + margin).min(1.0);
            }
        }
        gap
    }

    /// The least value that `percent` of the games in the histogram `counts` do not exceed, with an
    /// interval from order statistics. The highest `censored` games were cut short, so an interval
    /// that reaches them has no upper end.
    pub fn percentile(&self, counts: &[u64], percent: u8, censored: u64) -> Estimate {
        let games: u64 = counts.iter().sum();
        if games == 0 {
            return Estimate::UNDEFINED;
        }
        let share = f64::from(percent) / 100.0;
        // The games of one deal are taken to move together, which errs on the wide side.
        let games_per_deal = games as f64 / self.deals();
        let margin = Z95 * games_per_deal * (self.deals() * share * (1.0 - share)).sqrt();
        let low = (games as f64 * share - margin).floor() as u64;
        let high = (games as f64 * share + margin).ceil() as u64 + 1;
        Estimate::new(
            value_of_rank(counts, (games * u64::from(percent)).div_ceil(100)),
            if low == 0 {
                1.0
            } else {
                value_of_rank(counts, low)
            },
            if high > games - censored {
                f64::INFINITY
            } else {
                value_of_rank(counts, high)
            },
        )
    }

    /// The share of all players who are in one of the numbered groups of this name.
    pub fn share_in_group(&self, name: &str, group: u32) -> Estimate {
        let Some((grouping, tally)) = self.grouping(name) else {
            return Estimate::UNDEFINED;
        };
        let sums = tally.numbered(group as usize);
        let members = sums.players as f64;
        let players = grouping.signals().len() as f64 * self.deals();
        let spread = sums.squared_players as f64 - members * members / self.deals();
        wilson(
            members / players,
            spread.max(0.0) / (players * players),
            self.deals(),
        )
    }

    /// The groups that were tracked under this name, and their sums. Returns `None` if none were,
    /// or if a stored tally lacked them.
    pub fn grouping(&self, name: &str) -> Option<(&'a GroupBy, &'a GroupTally)> {
        let index = self
            .plan
            .groupings
            .iter()
            .position(|grouping| grouping.name() == name)?;
        let is_counted = !self.tally.missing.contains(&Count::Grouping(index));
        is_counted.then(|| (&self.plan.groupings[index], &self.tally.groupings[index]))
    }

    /// The total of `signal` over all deals.
    pub fn sum(&self, signal: &Signal) -> f64 {
        match signal.as_constant() {
            Some(constant) => f64::from(constant) * self.deals(),
            None => self.tally.total(Count::Sum(self.plan.signals[signal])),
        }
    }

    fn deals(&self) -> f64 {
        self.tally.deals as f64
    }

    /// The number of independent trials behind a ratio: the deals, or its denominator if that is
    /// less.
    fn trials(&self, ratio: &Ratio) -> f64 {
        self.deals().min(self.sum(&ratio.per))
    }

    /// The difference of two rates, and how far its interval reaches. The added term keeps a
    /// difference that was never seen from looking impossible.
    fn rate_margin(&self, a: &Ratio, b: &Ratio, z: f64) -> (f64, f64) {
        let (value, variance) = self.contrast(&[(1.0, a), (-1.0, b)]);
        (
            value,
            z * (variance + (z / self.trials(a).min(self.trials(b))).powi(2)).sqrt(),
        )
    }

    fn student(&self, parts: &[(f64, &Ratio)]) -> Estimate {
        let (value, variance) = self.contrast(parts);
        let trials = parts
            .iter()
            .map(|(_, ratio)| self.trials(ratio))
            .fold(f64::INFINITY, f64::min);
        student(value, variance, trials)
    }

    /// A weighted sum of ratios, and its variance to first order.
    fn contrast(&self, parts: &[(f64, &Ratio)]) -> (f64, f64) {
        let mut value = 0.0;
        // Each slope says how fast the value changes with the total of one signal.
        let mut slopes = Vec::new();
        for (weight, ratio) in parts {
            let per = self.sum(&ratio.per);
            let quotient = (self.sum(&ratio.count) - self.sum(&ratio.debit)) / per;
            value += weight * quotient;
            slopes.push((weight / per, &ratio.count));
            slopes.push((-weight * quotient / per, &ratio.per));
            slopes.push((-weight / per, &ratio.debit));
        }
        slopes.retain(|(_, signal)| signal.as_constant().is_none());
        let terms = slopes
            .iter()
            .flat_map(|(a, x)| slopes.iter().map(move |(b, y)| a * b * self.spread(x, y)));
        match terms.sum::<f64>() {
            // A count is missing from a stored tally, or a denominator is 0.
            variance if variance.is_nan() => (f64::NAN, f64::NAN),
            variance => (value, variance.max(0.0)),
        }
    }

    /// The sum over deals of the product of two signals' distances from their means.
    fn spread(&self, x: &Signal, y: &Signal) -> f64 {
        let a = self.plan.signals[x];
        let b = self.plan.signals[y];
        let product = if a == b && x.is_indicator() {
            Count::Sum(a)
        } else {
            Count::Product(self.plan.products[&(a.min(b), a.max(b))])
        };
        self.tally.total(product) - self.sum(x) * (self.sum(y) / self.deals())
    }
}

/// The value of the game that has this rank, from 1, in a histogram. It is infinite beyond the
/// last.
fn value_of_rank(counts: &[u64], rank: u64) -> f64 {
    let mut games = 0;
    for (value, count) in counts.iter().enumerate() {
        games += count;
        if games >= rank {
            return value as f64;
        }
    }
    f64::INFINITY
}
