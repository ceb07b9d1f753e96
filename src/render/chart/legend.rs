//! The legend, in rows above the data. Plotters' own legend is a column that covers some data.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::geometry::{Rect, at};
use super::marks::{Guide, bands, levels};
use super::theme::{BAND, DISTINCT_SERIES, INK, MARGIN, PAPER, Pen, series_fill, series_pen};
use super::values::is_drawable_point;
use crate::document::{Chart, HeatMap, Plot};

/// The small picture before an entry's label.
enum Swatch {
    Fill(RGBColor),
    Line(Pen),
    Outline,
}

/// The entries that explain the plot's own data. A lone series needs none.
fn data_entries(plot: &Plot) -> Vec<(String, Swatch)> {
    let mut entries = Vec::new();
    match plot {
        Plot::Bars { series, .. }
        | Plot::Ranking { series, .. }
        | Plot::Lines { series, .. }
        | Plot::Stack { series, .. }
            if series.len() > 1 =>
        {
            for (index, one) in series.iter().enumerate().take(DISTINCT_SERIES) {
                let swatch = match plot {
                    Plot::Lines { .. } => Swatch::Line(series_pen(index, one.tone)),
                    _ => Swatch::Fill(series_fill(index, one.tone)),
                };
                entries.push((one.name.clone(), swatch));
            }
            if series.len() > DISTINCT_SERIES {
                let rest = series.len() - DISTINCT_SERIES;
                entries.push((format!("and {rest} more"), Swatch::Fill(PAPER)));
            }
        }
        Plot::Scatter(points)
            if points
                .iter()
                .any(|point| point.on_frontier && is_drawable_point(point)) =>
        {
            entries.push(("frontier".into(), Swatch::Line(series_pen(0, None))));
        }
        Plot::HeatMap(HeatMap {
            outlined: Some((meaning, cells)),
            ..
        }) if !cells.is_empty() => {
            entries.push((meaning.clone(), Swatch::Outline));
        }
        _ => {}
    }
    entries
}

/// Draws the legend at the cursor: the data, these vertical guides, the levels and the bands.
pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, verticals: Vec<Guide>) {
    let mut entries = data_entries(&chart.plot);
    for guide in verticals.into_iter().chain(levels(chart)) {
        entries.push((guide.label.into(), Swatch::Line(guide.pen)));
    }
    for (label, _) in bands(chart) {
        entries.push((label.into(), Swatch::Fill(BAND)));
    }
    let font = canvas.size.font();
    let mut x = MARGIN;
    let mut row_height = 0.0;
    for (label, swatch) in &entries {
        let indent = if let Swatch::Line(_) = swatch {
            28.0
        } else {
            18.0
        };
        let label = font.wrapped(label, canvas.right() - MARGIN - indent, 2);
        // A label of two lines has its row to itself.
        let width = if label.contains('\n') {
            canvas.right()
        } else {
            indent + font.width(&label)
        };
        if x + width > canvas.right() {
            x = MARGIN;
            canvas.cursor += row_height;
        }
        row_height = font.height(&label).max(font.line_height()) + 3.0;
        let y = canvas.cursor + row_height / 2.0;
        let square = Rect::new(x, y - 6.0, 12.0, 12.0);
        match swatch {
            Swatch::Fill(colour) => canvas.fill(square, *colour),
            Swatch::Line(pen) => canvas.line(&[at(x, y), at(x + 22.0, y)], *pen),
            Swatch::Outline => {
                canvas.fill(square, INK);
                canvas.fill(square.grown(-2.0, -2.0), PAPER);
            }
        }
        canvas.text(&label, at(x + indent, y), HPos::Left, font);
        x += width + 14.0;
    }
    if !entries.is_empty() {
        canvas.cursor += row_height + 6.0;
    }
}
