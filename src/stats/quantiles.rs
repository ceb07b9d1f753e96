//! The two textbook intervals that all others are built from.

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::estimate::Estimate;

/// The normal quantile of a two-sided 95% interval.
pub(crate) const Z95: f64 = 1.959_963_984_540_054;

/// The normal quantile for one of `count` intervals that must all hold, by Bonferroni's correction.
pub(super) fn z_among(count: usize) -> f64 {
    -Normal::standard().inverse_cdf(0.025 / count.max(1) as f64)
}

/// Wilson's interval with the measured `variance` of `rate` in place of the binomial one. For one
/// event per deal the two are the same. The interval has a width even at a rate of 0 or 1.
pub(super) fn wilson(rate: f64, variance: f64, trials: f64) -> Estimate {
    if rate.is_nan() {
        return Estimate::UNDEFINED;
    }
    // A deal of several games can be worth several trials. Counting it as one would pull the
    // interval of a rare event too far towards a half.
    let effective_trials = if variance > 0.0 { trials.max(rate * (1.0 - rate) / variance) } else { trials };
    let pull = Z95 * Z95 / effective_trials;
    let centre = (rate + pull / 2.0) / (1.0 + pull);
    let margin = Z95 * (variance + (Z95 / (2.0 * trials)).powi(2)).sqrt() / (1.0 + pull);
    Estimate::new(rate, (centre - margin).clamp(0.0, rate), (centre + margin).clamp(rate, 1.0))
}

/// Student's interval, from the measured `variance` of `mean` before Bessel's correction.
pub(super) fn student(mean: f64, variance: f64, trials: f64) -> Estimate {
    let margin = student_quantile(trials - 1.0) * (variance * trials / (trials - 1.0)).sqrt();
    Estimate::new(mean, mean - margin, mean + margin)
}

pub(super) fn student_quantile(freedom: f64) -> f64 {
    if freedom > 1000.0 {
        // The first term of the quantile's expansion is exact to six digits here, and far quicker.
        return Z95 + (Z95.powi(3) + Z95) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |student| student.inverse_cdf(0.975))
}
