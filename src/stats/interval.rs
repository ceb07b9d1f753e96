//! From a tally to estimates with 95% intervals.

use statrs::distribution::{ContinuousCDF, Normal};

use super::estimate::Estimate;
use super::plan::Plan;
use super::quantiles::{Z95, student, wilson};
use super::quarters::{Folds, Hits, quarter_rates};
use super::signal::{Groups, Ratio, Signal};
use super::tally::{Count, Tally};

/// A tally, read through the plan that it was counted under. Asking for what the plan did not track panics.
#[derive(Clone, Copy)]
pub(crate) struct Moments<'a> {
    pub plan: &'a Plan,
    pub tally: &'a Tally,
}

impl Moments<'_> {
    pub fn rate(&self, ratio: &Ratio) -> Estimate {
        let (value, variance) = self.contrast(&[(1.0, ratio)]);
        wilson(value, variance, self.trials(ratio))
    }

    pub fn mean(&self, ratio: &Ratio) -> Estimate {
        let mean = self.student(&[(1.0, ratio)]);
        Estimate { low: if mean.low < 0.0 && !ratio.can_be_negative() { 0.0 } else { mean.low }, ..mean }
    }

    /// `a` less `b`, with the error of their pairing on the same units.
    pub fn mean_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        self.student(&[(1.0, a), (-1.0, b)])
    }

    /// Likewise for two rates.
    pub fn rate_difference(&self, a: &Ratio, b: &Ratio) -> Estimate {
        let (value, margin) = self.rate_margin(a, b, Z95);
        Estimate::new(value, (value - margin).clamp(-1.0, 1.0), (value + margin).clamp(-1.0, 1.0))
    }

    /// The largest of the rates seen less the smallest. The interval comes from Bonferroni intervals on
    /// every pair: one on the observed extremes alone would miss a fair game's 0 in one run out of five.
    pub fn gap(&self, rates: &[Ratio]) -> Estimate {
        let seen: Vec<&Ratio> = rates.iter().filter(|rate| self.sum(&rate.per) != 0.0).collect();
        let pairs = match seen.len() {
            0 => return Estimate::UNDEFINED,
            1 => return Estimate { exact: rates.len() == 1, ..Estimate::exact(0.0) },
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

    /// The two quarters share games, so the interval joins the far ends of theirs.
    pub fn quarter_gap(&self, name: &str, repeats: u64) -> Estimate {
        let is_one_group = self.plan.groups.iter().any(|(known, groups)| known == name && groups.count == 1);
        match self.quarters(name, repeats) {
            Some([best, worst]) if !best.value.is_nan() => best.less_at_worst(&worst).map(|gap| gap.max(0.0)),
            _ if is_one_group => Estimate::exact(0.0),
            _ => Estimate::UNDEFINED,
        }
    }

    /// The rates of the best and the worst quarter of several groups that were tracked under this name, in units of
    /// `repeats` games.
    pub fn quarters(&self, name: &str, repeats: u64) -> Option<[Estimate; 2]> {
        let (groups, counts) = self.group_counts(name).filter(|(groups, _)| groups.count > 1)?;
        let boards: Vec<Folds> = (0..groups.boards).map(|board| groups.folds_of(board, &counts)).collect();
        Some(quarter_rates(&boards, repeats))
    }

    /// The rate of one of those groups, on one board.
    pub fn group(&self, name: &str, [board, group]: [usize; 2], repeats: u64) -> Estimate {
        let Some((groups, counts)) = self.group_counts(name) else { return Estimate::UNDEFINED };
        let remainders = (board..groups.period()).step_by(groups.boards);
        remainders.map(|remainder| counts(remainder, group)).sum::<Hits>().rate(repeats)
    }

    /// The groups of this name, and a look-up of their counts by a deal's number modulo their period, and by group.
    fn group_counts(&self, name: &str) -> Option<(&Groups, impl Fn(usize, usize) -> Hits)> {
        let index = self.plan.groups.iter().position(|(known, _)| known == name);
        let index = index.filter(|&index| !self.tally.missing.contains(&Count::Groups(index)))?;
        let (groups, totals) = (&self.plan.groups[index].1, &self.tally.groups[index]);
        let counts = move |remainder: usize, group: usize| {
            let key = (remainder * groups.count + group) as u32;
            let [hits, players] = totals.get(&key).copied().unwrap_or_default();
            Hits { hits, players }
        };
        Some((groups, counts))
    }

    /// The least value that `percent` of the games do not exceed, with an interval from order
    /// statistics. The highest `censored` games were cut short, so an interval that reaches them is open.
    pub fn percentile(&self, histogram: usize, percent: u8, censored: u64) -> Estimate {
        let counts = self.tally.histogram(histogram);
        let games: u64 = counts.iter().sum();
        if games == 0 {
            return Estimate::UNDEFINED;
        }
        let ranked = |rank: u64| {
            let mut below = 0;
            let value = counts.iter().position(|count| {
                below += count;
                below >= rank
            });
            value.map_or(f64::INFINITY, |value| value as f64)
        };
        // The games of one unit are taken to move together, which errs on the wide side.
        let (share, per_unit) = (f64::from(percent) / 100.0, games as f64 / self.units());
        let (centre, spread) = (games as f64 * share, Z95 * per_unit * (self.units() * share * (1.0 - share)).sqrt());
        let (low, high) = ((centre - spread).floor() as u64, (centre + spread).ceil() as u64 + 1);
        Estimate::new(
            ranked((games * u64::from(percent)).div_ceil(100)),
            if low == 0 { 1.0 } else { ranked(low) },
            if high > games - censored { f64::INFINITY } else { ranked(high) },
        )
    }

    /// The share of players in one cell of a crosstab.
    pub fn cell(&self, name: &str, cell: u32) -> Estimate {
        let index = self.plan.crosstabs.iter().position(|crosstab| crosstab.name == name);
        let Some(index) = index.filter(|&index| !self.tally.missing.contains(&Count::Crosstab(index))) else {
            return Estimate::UNDEFINED;
        };
        let [sum, squares] = self.tally.crosstabs[index].get(&cell).copied().unwrap_or_default().map(|sum| sum as f64);
        let players = self.plan.crosstabs[index].cells.len() as f64 * self.units();
        wilson(sum / players, (squares - sum * sum / self.units()).max(0.0) / (players * players), self.units())
    }

    /// The total of `signal` over all units.
    pub fn sum(&self, signal: &Signal) -> f64 {
        match signal.as_constant() {
            Some(constant) => f64::from(constant) * self.units(),
            None => self.tally.total(Count::Sum(self.plan.signals[signal])),
        }
    }

    fn units(&self) -> f64 {
        self.tally.units as f64
    }

    /// How many independent chances a rate had, at most.
    fn trials(&self, ratio: &Ratio) -> f64 {
        self.units().min(self.sum(&ratio.per))
    }

    /// The difference of two rates, and how far its interval reaches. The added term keeps a
    /// difference that was never seen from looking impossible.
    fn rate_margin(&self, a: &Ratio, b: &Ratio, z: f64) -> (f64, f64) {
        let (value, variance) = self.contrast(&[(1.0, a), (-1.0, b)]);
        (value, z * (variance + (z / self.trials(a).min(self.trials(b))).powi(2)).sqrt())
    }

    fn student(&self, parts: &[(f64, &Ratio)]) -> Estimate {
        let (value, variance) = self.contrast(parts);
        let trials = parts.iter().map(|(_, ratio)| self.trials(ratio)).fold(f64::INFINITY, f64::min);
        student(value, variance, trials)
    }

    /// A weighted sum of ratios, and its variance to first order.
    fn contrast(&self, parts: &[(f64, &Ratio)]) -> (f64, f64) {
        let (mut value, mut slopes) = (0.0, Vec::new());
        for (weight, ratio) in parts {
            let per = self.sum(&ratio.per);
            let quotient = (self.sum(&ratio.count) - self.sum(&ratio.debit)) / per;
            value += weight * quotient;
            slopes.extend([(weight / per, &ratio.count), (-weight * quotient / per, &ratio.per)]);
            slopes.push((-weight / per, &ratio.debit));
        }
        slopes.retain(|(_, signal)| signal.as_constant().is_none());
        let terms = slopes.iter().flat_map(|(a, x)| slopes.iter().map(move |(b, y)| a * b * self.spread(x, y)));
        match terms.sum::<f64>() {
            // A count is missing from a stored tally, or a denominator is 0.
            variance if variance.is_nan() => (f64::NAN, f64::NAN),
            variance => (value, variance.max(0.0)),
        }
    }

    /// The sum over units of the product of two signals' distances from their means.
    fn spread(&self, x: &Signal, y: &Signal) -> f64 {
        let (a, b) = (self.plan.signals[x], self.plan.signals[y]);
        let product = if a == b && x.is_indicator() {
            Count::Sum(a)
        } else {
            Count::Product(self.plan.products[&(a.min(b), a.max(b))])
        };
        self.tally.total(product) - self.sum(x) * (self.sum(y) / self.units())
    }
}
