//! Which of a chart's values can be drawn, and how they are written.

use crate::document::{Axis, Plot, Point, Series, Unit};
use crate::render::readable::shared_decimals;
use crate::stats::Estimate;

/// Whether `value` is defined, and so small that arithmetic on an axis' range cannot overflow.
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
            are_blank(series, categories.len())
        }
        Plot::Lines { x, series } | Plot::Stack { x, series } => are_blank(series, x.len()),
        Plot::Histogram { values, .. } => extent(values).next().is_none(),
        Plot::Scatter(points) => !points.iter().any(is_drawable_point),
        Plot::HeatMap(map) => {
            let mut cells = map.cells.iter().flatten();
            !cells.any(|cell| is_drawable(cell.value) || !map.symbols.is_empty())
        }
    }
}

/// Whether no series has an estimate that can be drawn among its first `count`.
fn are_blank(series: &[Series], count: usize) -> bool {
    series
        .iter()
        .all(|one| extent(one.values.iter().take(count)).next().is_none())
}

/// The estimate of `series` at `index`, which is undefined if the series is too short.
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
pub(super) fn extent<'a>(
    estimates: impl IntoIterator<Item = &'a Estimate>,
) -> impl Iterator<Item = f64> {
    let drawn = estimates
        .into_iter()
        .filter(|estimate| is_drawable(estimate.value));
    drawn.flat_map(|estimate| [estimate.value, estimate.low, estimate.high])
}

/// The ends of an estimate's interval. An end that is undefined is put at the value.
pub(super) fn interval(estimate: &Estimate) -> [f64; 2] {
    [
        estimate.low.min(estimate.value),
        estimate.high.max(estimate.value),
    ]
}

/// A number as a chart writes it. Percentage points get no unit, since [`axis_title`] names it.
pub(super) fn number(unit: Unit, value: f64, decimals: usize) -> String {
    if unit == Unit::Rate {
        unit.rounded(value, decimals)
    } else {
        unit.bare(value, decimals)
    }
}

/// The decimals that give the largest estimate this many digits, or fewer if the intervals are
/// too wide to support them.
pub(super) fn decimals<'a>(
    estimates: impl Iterator<Item = &'a Estimate>,
    unit: Unit,
    digits: f64,
) -> usize {
    let mut drawn = Vec::new();
    let mut largest: f64 = 0.0;
    for estimate in estimates.filter(|estimate| is_drawable(estimate.value)) {
        drawn.push((*estimate, unit));
        largest = largest.max(estimate.value.abs() * unit.scale());
    }
    // 100% counts as two digits, so that a value which reaches it does not coarsen the others.
    let wanted = digits - largest.log10().ceil();
    (wanted as usize).min(shared_decimals(&drawn).unwrap_or(0))
}

pub(super) fn axis_title(axis: &Axis) -> String {
    if matches!(axis.unit, Unit::Gap | Unit::RateChange) && !axis.label.contains("points)") {
        return format!("{} (percentage points)", axis.label);
    }
    axis.label.clone()
}
