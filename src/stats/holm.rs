//! Tells real differences from chance when many are looked at together.

use super::estimate::Estimate;
use super::textbook::{Z95, z_among};
use super::unit::Unit;

/// Says of each difference whether it is real, by Holm's method. That mistakes chance for a real
/// difference in at most 1 run out of 20.
pub(crate) fn holm(differences: &[Estimate]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..differences.len())
        .filter(|&index| !differences[index].value.is_nan())
        .collect();
    order.sort_by(|&a, &b| {
        standard_errors(&differences[b]).total_cmp(&standard_errors(&differences[a]))
    });
    let mut is_real = vec![false; differences.len()];
    for (rank, &index) in order.iter().enumerate() {
        if !is_significant(&differences[index], order.len() - rank) {
            break;
        }
        is_real[index] = true;
    }
    is_real
}

/// Whether `difference` is significant, given that it was picked as the largest of `among`.
pub(crate) fn is_significant(difference: &Estimate, among: usize) -> bool {
    standard_errors(difference) > z_among(among)
}

/// The highest of several figures. Luck helps to pick the one that seems highest, so the lower end
/// of its interval is corrected for the number of figures, by Bonferroni's method.
pub(crate) fn highest(figures: impl IntoIterator<Item = Estimate>) -> Estimate {
    let figures: Vec<Estimate> = figures
        .into_iter()
        .filter(|figure| !figure.value.is_nan())
        .collect();
    let widening = z_among(figures.len()) / Z95;
    // `max` passes over NaN, so the first figure replaces this.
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

/// How many standard errors the value is from 0. Returns 0 if that is unknown.
fn standard_errors(difference: &Estimate) -> f64 {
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

/// The size of a change, on one scale for all metrics. A rate's change is taken as it is, and any
/// other metric's as a share of the metric's size.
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

    fn errors_from_zero(errors: f64) -> Estimate {
        Estimate::new(errors, errors - Z95, errors + Z95)
    }

    #[test]
    fn a_difference_that_is_real_alone_may_be_chance_among_many() {
        assert_eq!(
            holm(&[errors_from_zero(-2.5), Estimate::UNDEFINED]),
            [true, false]
        );
        let mut many = vec![errors_from_zero(0.3); 30];
        many.extend([errors_from_zero(-2.5), errors_from_zero(4.0)]);
        assert_eq!(holm(&many).iter().position(|&is_real| is_real), Some(31));
    }

    #[test]
    fn an_interval_without_width_is_real_unless_it_is_at_zero() {
        assert_eq!(
            holm(&[Estimate::exact(0.0), Estimate::exact(1.0)]),
            [false, true]
        );
    }
}
