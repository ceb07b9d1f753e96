//! A chart's marks, as the bands and lines that can be drawn.

use plotters::style::ShapeStyle;

use super::root::DASHES;
use super::theme::{INK, pen};
use super::ticks::is_drawable;
use crate::document::{Chart, Mark, Plot};

/// A mark that is a line.
pub(super) struct Guide<'a> {
    pub label: &'a str,
    pub value: f64,
    /// Whether it lies across the axis of values. Otherwise it stands on the other axis.
    pub is_level: bool,
    pub pen: ShapeStyle,
}

/// Each has its own dashes.
pub(super) fn guides(chart: &Chart) -> impl Iterator<Item = Guide<'_>> {
    let has_numeric_x = !matches!(chart.plot, Plot::Bars { .. } | Plot::Ranking { .. } | Plot::HeatMap { .. });
    let lines = chart.marks.iter().filter_map(move |mark| match mark {
        Mark::Level { label, value } if is_drawable(*value) => Some((label, *value, true)),
        Mark::At { label, x } if is_drawable(*x) && has_numeric_x => Some((label, *x, false)),
        _ => None,
    });
    let pens = DASHES.into_iter().cycle().map(|dashes| pen(dashes.on(INK), 1.3));
    lines.zip(pens).map(|((label, value, is_level), pen)| Guide { label, value, is_level, pen })
}

/// Each band's label and ends. One that is undefined at an end is open there.
pub(super) fn bands(chart: &Chart) -> impl Iterator<Item = (&str, [f64; 2])> {
    chart.marks.iter().filter_map(|mark| match mark {
        Mark::Band { label, low, high } => Some((label.as_str(), [low.max(f64::MIN), high.min(f64::MAX)])),
        _ => None,
    })
}

/// The values that the axis of values must reach to show the marks.
pub(super) fn marked_values(chart: &Chart) -> impl Iterator<Item = f64> {
    let levels = guides(chart).filter(|guide| guide.is_level).map(|guide| guide.value);
    levels.chain(bands(chart).flat_map(|(_, ends)| ends))
}
