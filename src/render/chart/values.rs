//! Which of a chart's values can be drawn, and how they are written.

use crate::document::{Axis, Plot, Point, Series, Unit};
use crate::render::readable::shared_decimals;
use crate::stats::Estimate;

/// Whether `value` can be plotted: it is not NaN, and is small enough that arithmetic on an axis'
/// range cannot overflow.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

pub(super) fn is_drawable_point(point: &Point) -> bool {
    is_drawable(point.x.value) && is_drawable(point.y.value)
}

/// Whether there is nothing to draw.
pub(super) fn is_blank(plot: &Plot) -> bool {
    match plot {
        Plot::Bars { categories, series } | Plot::Ranking { categories, series } => {
            have_no_drawable_values(series, categories.len())
        }
        Plot::Lines { x, series } | Plot::Stack { x, series } => {
            have_no_drawable_values(series, x.len())
        }
        Plot::Histogram { values, .. } => values_with_interval_limits(values).next().is_none(),
        Plot::Scatter(points) => !points.iter().any(is_drawable_point),
        Plot::HeatMap(map) => {
            let mut cells = map.cells.iter().flatten();
            !cells.any(|cell| is_drawable(cell.value) || !map.symbols.is_empty())
        }
    }
}

/// Whether none of the `series` has a value that can be plotted among its first `count` values.
fn have_no_drawable_values(series: &[Series], count: usize) -> bool {
    series.iter().all(|one| {
        values_with_interval_limits(one.values.iter().take(count))
            .next()
            .is_none()
    })
}

/// The estimate at position `index` of `series`, or `Estimate::UNDEFINED` if the series has no such
/// position.
pub(super) fn estimate_at(series: &Series, index: usize) -> Estimate {
    series
        .values
        .get(index)
        .copied()
        .unwrap_or(Estimate::UNDEFINED)
}

pub(super) fn all_estimates(series: &[Series]) -> impl Iterator<Item = &Estimate> {
    series.iter().flat_map(|one| &one.values)
}

/// The numbers that an axis must cover to show these estimates with their intervals.
pub(super) fn values_with_interval_limits<'a>(
    estimates: impl IntoIterator<Item = &'a Estimate>,
) -> impl Iterator<Item = f64> {
    let drawn = estimates
        .into_iter()
        .filter(|estimate| is_drawable(estimate.value));
    drawn.flat_map(|estimate| [estimate.value, estimate.low, estimate.high])
}

/// The `[low, high]` limits of an estimate's confidence interval. A limit that is NaN is replaced
/// by the estimate's value.
pub(super) fn interval_limits(estimate: &Estimate) -> [f64; 2] {
    [
        estimate.low.min(estimate.value),
        estimate.high.max(estimate.value),
    ]
}

/// Formats a number for a chart's label. A rate gets its percent sign. Percentage points get no
/// suffix, since the title of the axis ([`axis_title`]) names that unit.
pub(super) fn format_number(unit: Unit, value: f64, decimals: usize) -> String {
    if unit == Unit::Rate {
        unit.format_rounded(value, decimals)
    } else {
        unit.format_without_suffix(value, decimals)
    }
}

/// The number of decimal places for a chart's labels: enough to show the estimate of largest
/// magnitude with `digits` significant digits, or fewer if the confidence intervals are too wide to
/// justify that many.
pub(super) fn label_decimal_places<'a>(
    estimates: impl Iterator<Item = &'a Estimate>,
    unit: Unit,
    digits: f64,
) -> usize {
    let mut drawn = Vec::new();
    let mut largest: f64 = 0.0;
    for estimate in estimates.filter(|estimate| is_drawable(estimate.value)) {
        drawn.push((*estimate, unit));
        largest = largest.max(estimate.value.abs() * unit.display_factor());
    }
    // Exactly 100% counts as two digits before the point, like 99%. So one value of 100% does not
    // cost all the other labels a decimal place.
    let wanted = digits - largest.log10().ceil();
    (wanted as usize).min(shared_decimals(&drawn).unwrap_or(0))
}

pub(super) fn axis_title(axis: &Axis) -> String {
    if matches!(axis.unit, Unit::Gap | Unit::RateChange) && !axis.label.contains("points)") {
        return format!("{} (percentage points)", axis.label);
    }
    axis.label.clone()
}
