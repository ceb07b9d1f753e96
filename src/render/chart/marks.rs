//! A chart's marks, as the bands and the dashed lines that can be drawn.

use super::theme::{DASHES, INK, Pen};
use super::values::is_drawable;
use crate::document::{Chart, Mark, Plot};

/// A mark that is a dashed line.
pub(super) struct Guide<'a> {
    pub label: &'a str,
    pub value: f64,
    /// Whether it is a [`Mark::Level`], on the axis of values, and not a [`Mark::At`].
    pub is_level: bool,
    pub pen: Pen,
}

/// The chart's guides, each with dashes of its own.
pub(super) fn guides(chart: &Chart) -> Vec<Guide<'_>> {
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
            let dashes = Some(DASHES[guides.len() % DASHES.len()]);
            guides.push(Guide {
                label,
                value,
                is_level,
                pen: Pen {
                    colour: INK,
                    width: 1.3,
                    dashes,
                },
            });
        }
    }
    guides
}

/// The guides that lie across the axis of values.
pub(super) fn levels(chart: &Chart) -> impl Iterator<Item = Guide<'_>> {
    guides(chart).into_iter().filter(|guide| guide.is_level)
}

/// The label and the ends of each band. A band is open at an end that is undefined.
pub(super) fn bands(chart: &Chart) -> impl Iterator<Item = (&str, [f64; 2])> {
    chart.marks.iter().filter_map(|mark| match mark {
        Mark::Band { label, low, high } => {
            Some((label.as_str(), [low.max(f64::MIN), high.min(f64::MAX)]))
        }
        _ => None,
    })
}

/// The values that the axis of values must cover to show the marks.
pub(super) fn marked_values(chart: &Chart) -> impl Iterator<Item = f64> {
    levels(chart)
        .map(|guide| guide.value)
        .chain(bands(chart).flat_map(|(_, ends)| ends))
}
