//! An axis of numbers: its range, its round steps, and how values on it read.

use crate::document::{Axis, Unit};
use crate::render::readable::shared_decimals;
use crate::stats::Estimate;

/// Whether `value` can be given a place. Beyond this size, arithmetic on a range could overflow.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

#[derive(Clone)]
pub(super) struct Ticks {
    pub low: f64,
    pub high: f64,
    step: f64,
    unit: Unit,
}

impl Ticks {
    /// An axis that ends at its values, with at most about `steps` steps.
    pub fn tight(values: impl IntoIterator<Item = f64>, unit: Unit, steps: f64) -> Self {
        let drawable = values.into_iter().filter(|&value| is_drawable(value));
        let (low, high) =
            drawable.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let size = low.abs().max(high.abs());
        let (low, high) = match size {
            ..1e-100 => (0.0, 1.0),
            _ if high - low < 1e-9 * size => (low - size / 10.0, high + size / 10.0),
            _ => (low, high),
        };
        let least = (high - low) / steps;
        let power = 10_f64.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= least * 0.999).unwrap_or(10.0) * power;
        let ticks = Self { low, high, step, unit };
        if unit == Unit::Whole { ticks.whole() } else { ticks }
    }

    /// An axis that ends at the ticks beyond its values.
    pub fn round(values: impl IntoIterator<Item = f64>, unit: Unit, steps: f64) -> Self {
        let Self { low, high, step, unit } = Self::tight(values, unit, steps);
        // A value barely past a tick does not earn another step.
        let outward = |end: f64| ((end / step - 0.15).ceil() * step).max(end);
        Self { low: -outward(-low), high: outward(high), step, unit }
    }

    /// Keeps the ticks on whole numbers.
    pub fn whole(self) -> Self {
        Self { step: self.step.max(1.0), ..self }
    }

    /// Widens the range at each end by this share of it.
    pub fn padded(self, share: f64) -> Self {
        let room = (self.high - self.low) * share;
        Self { low: self.low - room, high: self.high + room, ..self }
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn labelled(&self) -> Vec<(f64, String)> {
        let decimals = (-(self.step * self.unit.scale()).log10() - 1e-6).ceil().max(0.0) as usize;
        let label = |value: f64| match value * self.unit.scale() {
            0.0 => number(self.unit, 0.0, 0),
            shown if decimals > 6 && shown.abs() < 1e-3 => format!("{shown:.1e}"),
            _ => number(self.unit, value, decimals),
        };
        let steps = (self.low / self.step - 1e-6).ceil() as i64..=(self.high / self.step + 1e-6).floor() as i64;
        steps.map(|steps| steps as f64 * self.step).map(|value| (value, label(value))).collect()
    }
}

/// A number on a chart. Percentage points are named once, in the axis's title.
pub(super) fn number(unit: Unit, value: f64, decimals: usize) -> String {
    if unit == Unit::Rate { unit.rounded(value, decimals) } else { unit.bare(value, decimals) }
}

/// Decimals that give the largest value this many digits, or fewer if the intervals support fewer.
pub(super) fn decimals<'a>(values: impl IntoIterator<Item = &'a Estimate>, unit: Unit, digits: f64) -> usize {
    let drawn = values.into_iter().filter(|estimate| is_drawable(estimate.value));
    let measures: Vec<(Estimate, Unit)> = drawn.map(|estimate| (*estimate, unit)).collect();
    let largest = measures.iter().map(|(estimate, _)| estimate.value.abs() * unit.scale()).fold(0.0, f64::max);
    // 100% counts as two digits, so that reaching it does not coarsen the rest.
    let wanted = digits - largest.log10().ceil();
    (wanted as usize).min(shared_decimals(&measures).unwrap_or(0))
}

pub(super) fn title(axis: &Axis) -> String {
    match axis.unit {
        Unit::Gap | Unit::RateChange if !axis.label.contains("points)") => {
            format!("{} (percentage points)", axis.label)
        }
        _ => axis.label.clone(),
    }
}

/// The numbers that an axis must reach to show these estimates with their intervals.
pub(super) fn reach<'a>(estimates: impl IntoIterator<Item = &'a Estimate>) -> impl Iterator<Item = f64> {
    let drawn = estimates.into_iter().filter(|estimate| is_drawable(estimate.value));
    drawn.flat_map(|estimate| [estimate.value, estimate.low, estimate.high])
}

/// An estimate's interval, which shrinks to the value on a side where it is undefined.
pub(super) fn bounds(estimate: &Estimate) -> [f64; 2] {
    [estimate.low.min(estimate.value), estimate.high.max(estimate.value)]
}
