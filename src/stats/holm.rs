//! Significance tests that correct for multiple comparisons, by Holm's and Bonferroni's methods.

use super::estimate::Estimate;
use super::textbook::{Z95, bonferroni_z};
use super::unit::Unit;

/// Says of each difference whether it is statistically significant, by Holm's method for multiple
/// comparisons. The chance of any false positive in the whole list is at most 5%.
pub(crate) fn significant_by_holm(differences: &[Estimate]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..differences.len())
        .filter(|&index| !differences[index].value.is_nan())
        .collect();
    order.sort_by(|&a, &b| z_score(&differences[b]).total_cmp(&z_score(&differences[a])));
    let mut is_real = vec![false; differences.len()];
    for (rank, &index) in order.iter().enumerate() {
        if !is_significant(&differences[index], order.len() - rank) {
            break;
        }
        is_real[index] = true;
    }
    is_real
}

/// Whether `difference` differs significantly from 0 at the 5% level, after Bonferroni's correction
/// for its being one of `among` comparisons.
pub(crate) fn is_significant(difference: &Estimate, among: usize) -> bool {
    z_score(difference) > bonferroni_z(among)
}

/// The highest of several figures. Luck helps to pick the one that seems highest, so the lower end
/// of its interval is corrected for the number of figures, by Bonferroni's method.
pub(crate) fn estimate_of_highest(figures: impl IntoIterator<Item = Estimate>) -> Estimate {
    let figures: Vec<Estimate> = figures
        .into_iter()
        .filter(|figure| !figure.value.is_nan())
        .collect();
    let widening = bonferroni_z(figures.len()) / Z95;
    // `f64::max` ignores NaN, so the first figure replaces this undefined starting value.
    let mut highest = Estimate::UNDEFINED;
    for Estimate {
        value, low, high, ..
    } in figures
    {
        highest.value = highest.value.max(value);
        highest.low = highest.low.max(value - widening * (value - low));
        highest.high = highest.high.max(high);
    }
    highest
}

/// The z-score of `difference`: how many standard errors its value is from 0, going by its
/// interval. Returns 0 if the estimate is undefined.
fn z_score(difference: &Estimate) -> f64 {
    let Estimate {
        value, low, high, ..
    } = *difference;
    let towards_zero = if value > 0.0 {
        value - low
    } else {
        high - value
    };
    (Z95 * value.abs() / towards_zero).max(0.0)
}

/// The size of a metric's change from `before` to `after`, on a scale that lets different metrics
/// be compared. For a rate it is the absolute change. For any other metric the change is divided by
/// the larger magnitude of the two values, or by 1 if both are smaller.
pub(crate) fn size_of_change(unit: Unit, before: f64, after: f64) -> f64 {
    let scale = if unit.is_fraction() {
        1.0
    } else {
        before.abs().max(after.abs()).max(1.0)
    };
    ((after - before).abs() / scale).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn estimate_with_z_score(errors: f64) -> Estimate {
        Estimate::new(errors, errors - Z95, errors + Z95)
    }

    #[test]
    fn a_difference_that_is_real_alone_may_be_chance_among_many() {
        assert_eq!(
            significant_by_holm(&[estimate_with_z_score(-2.5), Estimate::UNDEFINED]),
            [true, false]
        );
        let mut many = vec![estimate_with_z_score(0.3); 30];
        many.extend([estimate_with_z_score(-2.5), estimate_with_z_score(4.0)]);
        assert_eq!(
            significant_by_holm(&many)
                .iter()
                .position(|&is_real| is_real),
            Some(31)
        );
    }

    #[test]
    fn an_interval_without_width_is_real_unless_it_is_at_zero() {
        assert_eq!(
            significant_by_holm(&[Estimate::exact(0.0), Estimate::exact(1.0)]),
            [false, true]
        );
    }
}
