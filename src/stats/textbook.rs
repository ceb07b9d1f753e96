//! Wilson's interval for a rate and Student's for a mean. All other intervals are built on these.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::estimate::Estimate;

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// The normal quantile for one of `count` intervals that must all hold, by Bonferroni's correction.
pub(super) fn bonferroni_z(count: usize) -> f64 {
    -Normal::standard().inverse_cdf(0.025 / count.max(1) as f64)
}

/// Wilson's score interval for `rate`, using its measured `variance` in place of the binomial
/// variance. With one yes/no event per deal, this is the textbook interval. The interval has a
/// width even at a rate of 0 or 1.
pub(super) fn wilson_interval(rate: f64, variance: f64, trials: f64) -> Estimate {
    if rate.is_nan() {
        return Estimate::UNDEFINED;
    }
    // A deal of several games can be worth several trials. Counting it as one would pull the
    // interval of a rare event too far towards a half.
    let effective_trials = if variance > 0.0 {
        trials.max(rate * (1.0 - rate) / variance)
    } else {
        trials
    };
    let pull = Z95 * Z95 / effective_trials;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let margin = Z95 * (variance + (Z95 / (2.0 * trials)).powi(2)).sqrt() / (1.0 + pull);
    Estimate::new(
        rate,
        (centre - margin).clamp(0.0, rate),
        (centre + margin).clamp(rate, 1.0),
    )
}

/// Student's t interval for `mean`. `variance` is the measured variance of the mean, without
/// Bessel's correction, which is applied here.
pub(super) fn student_t_interval(mean: f64, variance: f64, trials: f64) -> Estimate {
    let margin = student_quantile(trials - 1.0) * (variance * trials / (trials - 1.0)).sqrt();
    Estimate::new(mean, mean - margin, mean + margin)
}

fn student_quantile(freedom: f64) -> f64 {
    if freedom > 1000.0 {
        // Above 1,000 degrees of freedom, the first correction to the normal quantile gives the t
        // quantile to six digits, and is far quicker to compute.
        return Z95 + (Z95.powi(3) + Z95) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |student| student.inverse_cdf(0.975))
}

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

/// Estimates the rate `count / among`, where `among` players played `deals` deals. The players of
/// one deal are treated as perfectly correlated, which can only widen the interval.
pub(crate) fn share_of(count: u64, among: u64, deals: u64) -> Estimate {
    let share = count as f64 / among as f64;
    wilson_interval(share, share * (1.0 - share) / deals as f64, deals as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_few_values_has_student_s_interval() {
        // The standard error is 1, and the published quantile for one degree of freedom is 12.706.
        assert!((mean_of([1.0, 3.0]).margin() - 12.706).abs() < 0.001);
    }

    /// The examples in Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    #[test]
    fn wilson_s_interval_has_its_published_values() {
        for (hits, trials, low, high) in [
            (81.0, 263.0, 0.2553, 0.3662),
            (15.0, 148.0, 0.0624, 0.1605),
            (0.0, 20.0, 0.0, 0.1611),
            (1.0, 29.0, 0.0061, 0.1718),
        ] {
            let rate = hits / trials;
            let found = wilson_interval(rate, rate * (1.0 - rate) / trials, trials);
            assert!(
                (found.low - low).abs() < 5e-5 && (found.high - high).abs() < 5e-5,
                "{hits} of {trials}: {found:?}"
            );
        }
    }

    /// With four independent games in each deal, the number of rare events has a Poisson
    /// distribution, so the chance that the interval covers the true rate can be summed exactly.
    #[test]
    fn a_rare_event_in_deals_of_several_games_is_covered() {
        let deals = 100_000.0;
        let games = 4.0 * deals;
        for expected in [2.0, 5.0, 10.0, 20.0, 50.0] {
            let mut chance = f64::exp(-expected);
            let mut coverage = 0.0;
            for events in (0..200).map(f64::from) {
                let rate = events / games;
                let found = wilson_interval(rate, rate * (1.0 - rate) / games, deals);
                if (found.low..=found.high).contains(&(expected / games)) {
                    coverage += chance;
                }
                chance *= expected / (events + 1.0);
            }
            assert!(coverage > 0.94, "{expected} events expected: {coverage}");
        }
    }
}
