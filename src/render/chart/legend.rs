//! The legend: rows of keys above the data. Plotters' own is a column that covers part of the data.

use plotters::prelude::{Color, PathElement, Rectangle, ShapeStyle};
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::marks::{bands, guides};
use super::theme::{BAND, MARGIN, PAPER, Paint};
use crate::document::{Chart, Series};

/// Colours and dashes repeat after this many series.
const MOST_KEYS: usize = 24;

pub(super) type Key = (String, Swatch);

#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Fill(ShapeStyle),
    Line(ShapeStyle),
    Outline(ShapeStyle),
}

/// A key for each series. A lone series does without.
pub(super) fn series_keys(series: &[Series], swatch: fn(Paint) -> Swatch) -> Vec<Key> {
    let shown = series.iter().take(if series.len() > 1 { MOST_KEYS } else { 0 });
    let mut keys: Vec<Key> =
        shown.enumerate().map(|(index, one)| (one.name.clone(), swatch((index, one.tone)))).collect();
    if series.len() > MOST_KEYS {
        keys.push((format!("and {} more", series.len() - MOST_KEYS), Swatch::Fill(PAPER.filled())));
    }
    keys
}

pub(super) fn mark_keys(chart: &Chart, with_uprights: bool) -> impl Iterator<Item = Key> {
    let lines = guides(chart).filter(move |guide| guide.is_level || with_uprights);
    let bands = bands(chart).map(|(label, _)| (label.into(), Swatch::Fill(BAND.filled())));
    lines.map(|guide| (guide.label.into(), Swatch::Line(guide.pen))).chain(bands)
}

pub(super) fn draw(canvas: &mut Canvas, keys: impl Iterator<Item = Key>) {
    let font = canvas.size.font();
    let row_height = font.line_height() + 3.0;
    let mut x = MARGIN;
    for (label, swatch) in keys {
        let indent = if matches!(swatch, Swatch::Line(_)) { 28.0 } else { 18.0 };
        let lines = font.wrapped(&label, canvas.right() - MARGIN - indent, 2);
        let width = if lines.len() > 1 { canvas.right() } else { indent + font.widest(&lines) };
        if x > MARGIN && x + width > canvas.right() {
            x = MARGIN;
            canvas.cursor += row_height;
        }
        let y = canvas.cursor + row_height / 2.0;
        match swatch {
            Swatch::Fill(fill) => canvas.draw(Rectangle::new([(x, y - 6.0), (x + 12.0, y + 6.0)], fill)),
            Swatch::Line(pen) => canvas.draw(PathElement::new([(x, y), (x + 22.0, y)], pen)),
            Swatch::Outline(pen) => {
                let corners = [(1.0, -5.0), (11.0, -5.0), (11.0, 5.0), (1.0, 5.0), (1.0, -5.0)];
                canvas.draw(PathElement::new(corners.map(|(across, down)| (x + across, y + down)), pen));
            }
        }
        canvas.lines(&lines, (x + indent, y - font.line_height() / 2.0), HPos::Left, font);
        canvas.cursor += (font.height(&lines) - font.line_height()).max(0.0);
        x += width + 14.0;
    }
    if x > MARGIN {
        canvas.cursor += row_height + 6.0;
    }
}
