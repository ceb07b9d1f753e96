//! An axis of numbers: its range, its round steps, and how values on it read.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::document::{Axis, Unit};
use crate::render::readable::shared_decimals;
use crate::stats::Estimate;

/// Whether `value` can be given a place. Beyond this size, arithmetic on a range could overflow.
pub(super) fn is_drawable(value: f64) -> bool {
    value.abs() < 1e100
}

/// A coordinate for plotters. Its own for `f64` can hang on a degenerate range, and lets values run off the axis.
#[derive(Clone)]
pub(super) struct Ticks {
    pub low: f64,
    pub high: f64,
    /// Each tick's value and label.
    pub labels: Vec<(f64, String)>,
    step: f64,
    unit: Unit,
}

impl Ticks {
    fn new(low: f64, high: f64, step: f64, unit: Unit) -> Self {
        let decimals = (-(step * unit.scale()).log10() - 1e-6).ceil().max(0.0) as usize;
        let label = |value: f64| match value * unit.scale() {
            0.0 => number(unit, 0.0, 0),
            shown if decimals > 6 && shown.abs() < 1e-3 => format!("{shown:.1e}"),
            _ => number(unit, value, decimals),
        };
        let steps = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
        let labels = steps.map(|steps| steps as f64 * step).map(|value| (value, label(value))).collect();
        Self { low, high, labels, step, unit }
    }

    /// An axis without ticks, for rows and columns. It may run backwards.
    pub fn blank(from: f64, to: f64) -> Self {
        Self { low: from, high: to, labels: Vec::new(), step: 1.0, unit: Unit::Whole }
    }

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
        Self::new(low, high, if unit == Unit::Whole { step.max(1.0) } else { step }, unit)
    }

    /// An axis that ends at the ticks beyond its values.
    pub fn round(values: impl IntoIterator<Item = f64>, unit: Unit, steps: f64) -> Self {
        let Self { low, high, step, .. } = Self::tight(values, unit, steps);
        // A value barely past a tick does not earn another step.
        let outward = |end: f64| ((end / step - 0.15).ceil() * step).max(end);
        Self::new(-outward(-low), outward(high), step, unit)
    }

    /// Widens the range at each end by this share of it.
    pub fn padded(self, share: f64) -> Self {
        let room = (self.high - self.low) * share;
        Self::new(self.low - room, self.high + room, self.step, self.unit)
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.labels.iter().map(|(_, label)| label)
    }
}

impl Ranged for Ticks {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (f64::from(to - from) * self.share(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.labels.iter().map(|tick| tick.0).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Ticks {
    fn format_ext(&self, value: &f64) -> String {
        self.labels.iter().find(|tick| tick.0 == *value).map(|tick| tick.1.clone()).unwrap_or_default()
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
    let lacks_unit = matches!(axis.unit, Unit::Gap | Unit::RateChange) && !axis.label.contains("points)");
    if lacks_unit { format!("{} (percentage points)", axis.label) } else { axis.label.clone() }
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
