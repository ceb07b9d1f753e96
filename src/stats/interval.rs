//! Computes estimates with 95% intervals from the sums in a tally.

use statrs::distribution::{ContinuousCDF, Normal};

use super::estimate::Estimate;
use super::groups::{GroupBy, GroupTally};
use super::plan::Plan;
use super::signal::{Ratio, Signal};
use super::tally::{Tally, TallyEntry};
use super::textbook::{Z95, student_t_interval, wilson_interval};

/// A tally together with the `Plan` that lists which sums it holds, from which means, variances and
/// intervals are computed. Asking for a sum that the plan does not list panics.
#[derive(Clone, Copy)]
pub(crate) struct Moments<'a> {
    pub plan: &'a Plan,
    pub tally: &'a Tally,
}

impl<'a> Moments<'a> {
    pub fn rate(&self, ratio: &Ratio) -> Estimate {
        let (value, variance) = self.contrast(&[(1.0, ratio)]);
        wilson_interval(value, variance, self.trials(ratio))
    }

    pub fn mean(&self, ratio: &Ratio) -> Estimate {
        let mean = self.student(&[(1.0, ratio)]);
        // Only the mean of a wide number can be negative. Any other interval is cut off at 0.
        Estimate {
            low: if mean.low < 0.0 && !ratio.count.is_wide() {
                0.0
            } else {
                mean.low
            },
            ..mean
        }
    }

    /// Estimates the mean `a` minus the mean `b`. The interval is a paired one, since both means
    /// are measured on the same deals.
    pub fn mean_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        self.student(&[(1.0, a), (-1.0, b)])
    }

    /// Estimates the rate `a` minus the rate `b`. The interval is a paired one, since both rates
    /// are measured on the same deals.
    pub fn rate_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        let (value, margin) = self.rate_difference_and_margin(a, b, Z95);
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
                let (difference, margin) = self.rate_difference_and_margin(a, b, z);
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

    /// Estimates a percentile of game length from the histogram `counts`: the least length that
    /// `percent` per cent of the games do not exceed. The interval comes from order statistics. The
    /// longest `censored` games were cut short, so an interval that reaches them has no upper end.
    pub fn percentile(&self, counts: &[u64], percent: u8, censored: u64) -> Estimate {
        let games: u64 = counts.iter().sum();
        if games == 0 {
            return Estimate::UNDEFINED;
        }
        let share = f64::from(percent) / 100.0;
        // The games of one deal are treated as perfectly correlated, which can only widen the
        // interval.
        let games_per_deal = games as f64 / self.deals();
        let margin = Z95 * games_per_deal * (self.deals() * share * (1.0 - share)).sqrt();
        let low = (games as f64 * share - margin).floor() as u64;
        let high = (games as f64 * share + margin).ceil() as u64 + 1;
        Estimate::new(
            value_of_rank(counts, (games * u64::from(percent)).div_ceil(100)),
            if low == 0 {
                // Only a game file that counts no rounds has games shorter than one round.
                value_of_rank(counts, 1).min(1.0)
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

    /// Estimates the share of all players who are in group number `group` of the grouping called
    /// `name`.
    pub fn share_in_group(&self, name: &str, group: u32) -> Estimate {
        let Some((grouping, tally)) = self.grouping(name) else {
            return Estimate::UNDEFINED;
        };
        let sums = tally.numbered(group as usize);
        let members = sums.players as f64;
        let players = grouping.signals().len() as f64 * self.deals();
        let spread = sums.squared_players as f64 - members * members / self.deals();
        wilson_interval(
            members / players,
            spread.max(0.0) / (players * players),
            self.deals(),
        )
    }

    /// The grouping called `name`, and the sums of its groups. Returns `None` if the plan has no
    /// such grouping, or if the tally was read from a shard that did not count it.
    pub fn grouping(&self, name: &str) -> Option<(&'a GroupBy, &'a GroupTally)> {
        let index = self
            .plan
            .groupings
            .iter()
            .position(|grouping| grouping.name() == name)?;
        let is_counted = !self.tally.missing.contains(&TallyEntry::Grouping(index));
        is_counted.then(|| (&self.plan.groupings[index], &self.tally.groupings[index]))
    }

    /// The total of `signal` over all deals.
    pub fn sum(&self, signal: &Signal) -> f64 {
        match signal.as_constant() {
            Some(constant) => f64::from(constant) * self.deals(),
            None => self.tally.total(TallyEntry::Sum(self.plan.signals[signal])),
        }
    }

    fn deals(&self) -> f64 {
        self.tally.deals as f64
    }

    /// The number of independent trials behind `ratio`: the number of deals, or the total of the
    /// ratio's denominator if that total is smaller.
    fn trials(&self, ratio: &Ratio) -> f64 {
        self.deals().min(self.sum(&ratio.per))
    }

    /// The rate `a` minus the rate `b`, and its margin of error at the normal quantile `z`. A term
    /// of `(z / trials)^2` is added to the variance, so that the margin is above 0 even if the two
    /// rates agreed in every deal.
    fn rate_difference_and_margin(&self, a: &Ratio, b: &Ratio, z: f64) -> (f64, f64) {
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
        student_t_interval(value, variance, trials)
    }

    /// The weighted sum of the ratios in `parts`, and that sum's variance by the delta method.
    fn contrast(&self, parts: &[(f64, &Ratio)]) -> (f64, f64) {
        let mut value = 0.0;
        // Each slope is the partial derivative of `value` by one total: a ratio's numerator or its
        // denominator.
        let mut slopes = Vec::new();
        for (weight, ratio) in parts {
            let per = self.sum(&ratio.per);
            let quotient = self.sum(&ratio.count) / per;
            value += weight * quotient;
            slopes.push((weight / per, &ratio.count));
            slopes.push((-weight * quotient / per, &ratio.per));
        }
        slopes.retain(|(_, signal)| signal.as_constant().is_none());
        let terms = slopes.iter().flat_map(|(a, x)| {
            slopes
                .iter()
                .map(move |(b, y)| a * b * self.sum_of_deviation_products(x, y))
        });
        match terms.sum::<f64>() {
            // The variance is NaN if a denominator is 0, or if the tally was read from a shard that
            // lacks one of the sums. The estimate is then undefined.
            variance if variance.is_nan() => (f64::NAN, f64::NAN),
            variance => (value, variance.max(0.0)),
        }
    }

    /// The covariance of `x` and `y` times the number of deals: the sum over deals of `(x - mean of
    /// x) * (y - mean of y)`.
    fn sum_of_deviation_products(&self, x: &Signal, y: &Signal) -> f64 {
        let a = self.plan.signals[x];
        let b = self.plan.signals[y];
        let product = if a == b && x.is_indicator() {
            TallyEntry::Sum(a)
        } else {
            TallyEntry::Product(self.plan.products[&(a.min(b), a.max(b))])
        };
        self.tally.total(product) - self.sum(x) * (self.sum(y) / self.deals())
    }
}

/// The `rank`th smallest value in the histogram `counts`, where rank 1 is the smallest. Returns
/// infinity if the histogram has fewer than `rank` entries.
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
