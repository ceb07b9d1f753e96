//! Turns a chart's reference marks, such as a fair share or a goal's range, into the shaded bands
//! and dashed lines that are drawn.

use super::theme::{DASH_PATTERNS, FOREGROUND_COLOUR, Pen};
use super::values::is_drawable;
use crate::document::{Chart, Mark, Plot};

/// A dashed reference line on a chart, such as one that shows a fair win rate.
pub(super) struct ReferenceLine<'a> {
    pub label: &'a str,
    pub value: f64,
    /// True if the line marks a value on the axis of measured values ([`Mark::Level`]). False if it
    /// marks a position on the x axis, such as a round ([`Mark::At`]).
    pub is_level: bool,
    pub pen: Pen,
}

/// The chart's dashed reference lines. Each line takes the next dash pattern, so that the legend
/// can tell the lines apart.
pub(super) fn reference_lines(chart: &Chart) -> Vec<ReferenceLine<'_>> {
    let x_is_named = matches!(
        chart.plot,
        Plot::Bars { .. } | Plot::Ranking { .. } | Plot::HeatMap(_)
    );
    let mut guides = Vec::new();
    for mark in &chart.marks {
        let (label, value, is_level) = match mark {
            Mark::Level { label, value } => (label, *value, true),
            Mark::At { label, x } if !x_is_named => (label, *x, false),
            _ => continue,
        };
        if is_drawable(value) {
            let dashes = Some(DASH_PATTERNS[guides.len() % DASH_PATTERNS.len()]);
            guides.push(ReferenceLine {
                label,
                value,
                is_level,
                pen: Pen {
                    colour: FOREGROUND_COLOUR,
                    width: 1.3,
                    dashes,
                },
            });
        }
    }
    guides
}

/// The dashed reference lines that mark a measured value, such as a fair win rate, and not a
/// position on the x axis.
pub(super) fn value_reference_lines(chart: &Chart) -> impl Iterator<Item = ReferenceLine<'_>> {
    reference_lines(chart)
        .into_iter()
        .filter(|guide| guide.is_level)
}

/// The label and the `[low, high]` limits of each shaded band of the chart. If a limit is NaN, the
/// band runs to the edge of the plot in that direction.
pub(super) fn bands(chart: &Chart) -> impl Iterator<Item = (&str, [f64; 2])> {
    chart.marks.iter().filter_map(|mark| match mark {
        Mark::Band { label, low, high } => {
            Some((label.as_str(), [low.max(f64::MIN), high.min(f64::MAX)]))
        }
        _ => None,
    })
}

/// The values of the chart's reference lines and the limits of its shaded bands. The axis of
/// measured values must cover these numbers for the marks to be visible.
pub(super) fn reference_mark_values(chart: &Chart) -> impl Iterator<Item = f64> {
    value_reference_lines(chart)
        .map(|guide| guide.value)
        .chain(bands(chart).flat_map(|(_, ends)| ends))
}
