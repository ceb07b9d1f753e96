//! The range of an axis, and its labelled ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::font::Font;
use super::values::{format_number, is_drawable};
use crate::document::Unit;

/// The greatest length, in pixels, of a column's name when the name is written vertically below the
/// x axis.
const MAX_ROTATED_LABEL_LENGTH: f64 = 130.0;

/// An axis' range and labelled ticks, in a form that the plotters library can draw. We do not use
/// plotters' own `f64` axis, because it can hang on a degenerate range and lets values run off the
/// plot.
#[derive(Clone)]
pub(super) struct Scale {
    /// The data value at the left end of a horizontal axis, or at the bottom of a vertical axis.
    pub start: f64,
    pub end: f64,
    pub ticks: Vec<Tick>,
    /// The font of the ticks' labels.
    pub font: Font,
    /// On an axis of numbers, the distance between ticks and the unit of their labels.
    numbering: Option<(f64, Unit)>,
}

#[derive(Clone)]
pub(super) struct Tick {
    pub value: f64,
    /// The text that is drawn at this tick of the axis. The text may have several lines.
    pub label: String,
}

impl Scale {
    /// An axis without ticks.
    pub fn without_ticks(start: f64, end: f64, font: Font) -> Self {
        Self {
            start,
            end,
            ticks: Vec::new(),
            font,
            numbering: None,
        }
    }

    /// A numeric axis that runs exactly from the least to the greatest of `values`. Its ticks lie
    /// on round numbers, and divide the axis into at most about `steps` intervals.
    pub fn fitted_to_values(
        values: impl Iterator<Item = f64>,
        unit: Unit,
        steps: f64,
        font: Font,
    ) -> Self {
        let range = range_of(values);
        // The distance between ticks is the smallest number of the form 1, 2 or 5 times a power of
        // ten that divides the range into at most `steps` intervals.
        let least = (range.end - range.start) / steps;
        let power = 10_f64.powf(least.log10().floor());
        let digit = [1.0, 2.0, 5.0]
            .into_iter()
            .find(|digit| digit * power >= least * 0.999);
        let mut step = digit.unwrap_or(10.0) * power;
        if unit == Unit::Whole {
            step = step.max(1.0);
        }
        Self::with_tick_step(range, step, unit, font)
    }

    /// Extends an axis of numbers to the next tick at each end.
    pub fn ending_on_ticks(self) -> Self {
        let Some((step, unit)) = self.numbering else {
            return self;
        };
        // If the data pass a tick by less than 15% of the distance between ticks, the axis ends at
        // the data, and is not extended to the next tick.
        let start = ((self.start / step + 0.15).floor() * step).min(self.start);
        let end = ((self.end / step - 0.15).ceil() * step).max(self.end);
        Self::with_tick_step(start..end, step, unit, self.font)
    }

    /// An axis with a tick at each multiple of `step`.
    fn with_tick_step(range: Range<f64>, step: f64, unit: Unit, font: Font) -> Self {
        let mut scale = Self::without_ticks(range.start, range.end, font);
        scale.numbering = Some((step, unit));
        // Each 1e-6 below keeps a floating-point error from making `ceil` or `floor` miss a number
        // that should be an exact integer.
        let decimals = (-(step * unit.display_factor()).log10() - 1e-6).ceil() as usize;
        let first = (range.start / step - 1e-6).ceil() as i64;
        let last = (range.end / step + 1e-6).floor() as i64;
        for multiple in first..=last {
            let value = multiple as f64 * step;
            let label = match value * unit.display_factor() {
                0.0 => format_number(unit, 0.0, 0),
                shown if decimals > 6 && shown.abs() < 1e-3 => format!("{shown:.1e}"),
                _ => format_number(unit, value, decimals),
            };
            scale.ticks.push(Tick { value, label });
        }
        scale
    }

    /// A horizontal axis of categories, with a column for each name. A column is one axis unit, or
    /// `column_width` pixels, wide. The names are wrapped if they then fit their columns. Otherwise
    /// only every nth name is shown if all are numbers, and the names are written vertically if
    /// not.
    pub fn columns(names: &[String], column_width: f64, font: Font) -> Self {
        let room = column_width - 4.0;
        for font in [font, Font { size: 11.0, ..font }] {
            if names.iter().all(|name| font.fits(name, room, 3)) {
                return Self::of_categories(names, 1.0, room, 3, font);
            }
        }
        if names
            .iter()
            .all(|name| name.trim_end_matches(['%', '+']).parse::<f64>().is_ok())
        {
            let spacing = (font.max_text_width(names) + 10.0) / column_width;
            return Self::of_categories(names, spacing, f64::INFINITY, 1, font);
        }
        let spacing = (font.size + 1.0) / column_width;
        Self::of_categories(
            names,
            spacing,
            MAX_ROTATED_LABEL_LENGTH,
            1,
            Font {
                is_rotated: true,
                ..font
            },
        )
    }

    /// A vertical axis of categories, with a row for each name from the top down. A row is one axis
    /// unit, or `row_height` pixels, high. The names are wrapped to `room` pixels. If the rows are
    /// no taller than the font, only every nth row is labelled.
    pub fn rows(names: &[String], row_height: f64, room: f64, font: Font) -> Self {
        let is_low = row_height <= font.size;
        let spacing = if is_low {
            (font.line_height() + 4.0) / row_height
        } else {
            1.0
        };
        let max_lines = if row_height < 2.0 * font.line_height() {
            1
        } else {
            2
        };
        let scale = Self::of_categories(names, spacing, room, max_lines, font);
        Self {
            start: scale.end,
            end: 0.0,
            ..scale
        }
    }

    /// An axis of categories, on which each name takes one axis unit. Only every nth name is
    /// labelled where that is needed to keep the labels at least `spacing` units apart.
    fn of_categories(
        names: &[String],
        spacing: f64,
        room: f64,
        max_lines: usize,
        font: Font,
    ) -> Self {
        let least = spacing.ceil() as usize;
        let mut round_strides = [1, 2, 5, 10, 20, 25, 50, 100].into_iter();
        let stride = round_strides
            .find(|&stride| stride >= least)
            .unwrap_or(least);
        // If the names are consecutive integers, start labelling at a multiple of `stride`, so that
        // the labels read 5, 10, 15 and not 1, 6, 11.
        let mut numbers = names.iter().take(stride).map(|name| name.parse::<i64>());
        let first = numbers.position(|number| number.is_ok_and(|n| n % stride as i64 == 0));
        let mut scale = Self::without_ticks(0.0, names.len() as f64, font);
        for index in (first.unwrap_or(0)..names.len()).step_by(stride) {
            let label = font.wrapped(&names[index], room, max_lines);
            scale.ticks.push(Tick {
                value: index as f64 + 0.5,
                label,
            });
        }
        scale
    }

    /// Widens a numeric axis at each end by the fraction `share` of its range.
    pub fn padded(self, share: f64) -> Self {
        let Some((step, unit)) = self.numbering else {
            return self;
        };
        let padding = (self.end - self.start) * share;
        Self::with_tick_step(
            self.start - padding..self.end + padding,
            step,
            unit,
            self.font,
        )
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub fn fraction_along_axis(&self, value: f64) -> f64 {
        ((value - self.start) / (self.end - self.start)).clamp(0.0, 1.0)
    }

    pub fn label_width(&self) -> f64 {
        self.font
            .max_text_width(self.ticks.iter().map(|tick| &tick.label))
    }

    pub fn label_height(&self) -> f64 {
        if self.font.is_rotated {
            return self.label_width();
        }
        self.ticks
            .iter()
            .map(|tick| self.font.height(&tick.label))
            .fold(0.0, f64::max)
    }
}

/// The range from the least to the greatest of `values`, ignoring NaN and huge values. If the range
/// would have almost no length, it is widened so that an axis can be drawn for it.
fn range_of(values: impl Iterator<Item = f64>) -> Range<f64> {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for value in values.filter(|&value| is_drawable(value)) {
        low = low.min(value);
        high = high.max(value);
    }
    let magnitude = high.max(-low);
    if magnitude < 1e-100 {
        0.0..1.0
    } else if high - low < 1e-9 * magnitude {
        low - magnitude / 10.0..high + magnitude / 10.0
    } else {
        low..high
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limits: (i32, i32)) -> i32 {
        let (from, to) = limits;
        from + (f64::from(to - from) * self.fraction_along_axis(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        // The plotters library also calls this method for the minor grid lines. Our charts have no
        // minor grid, so that call gets no points.
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.start..self.end
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.value == *value);
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}
