//! Draws a chart's legend, in rows above the plot. We do not use the plotters library's legend,
//! because it is a column that covers some of the data.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::geometry::{Rect, at};
use super::marks::{ReferenceLine, bands, value_reference_lines};
use super::theme::{
    BACKGROUND_COLOUR, BAND_COLOUR, FOREGROUND_COLOUR, MARGIN, MAX_DISTINGUISHABLE_SERIES, Pen,
    series_fill, series_pen,
};
use super::values::is_drawable_point;
use crate::document::{Chart, HeatMap, Plot};

/// The sample of a colour or a line style that is drawn before a label in the legend.
enum Swatch {
    Fill(RGBColor),
    Line(Pen),
    Outline,
}

/// The legend entries for the plotted data, as opposed to reference lines and bands. A plot with
/// only one data series gets no entry for that series.
fn data_entries(plot: &Plot) -> Vec<(String, Swatch)> {
    let mut entries = Vec::new();
    match plot {
        Plot::Bars { series, .. }
        | Plot::Ranking { series, .. }
        | Plot::Lines { series, .. }
        | Plot::Stack { series, .. }
            if series.len() > 1 =>
        {
            for (index, one) in series.iter().enumerate().take(MAX_DISTINGUISHABLE_SERIES) {
                let swatch = match plot {
                    Plot::Lines { .. } => Swatch::Line(series_pen(index, one.tone)),
                    _ => Swatch::Fill(series_fill(index, one.tone)),
                };
                entries.push((one.name.clone(), swatch));
            }
            if series.len() > MAX_DISTINGUISHABLE_SERIES {
                let rest = series.len() - MAX_DISTINGUISHABLE_SERIES;
                entries.push((format!("and {rest} more"), Swatch::Fill(BACKGROUND_COLOUR)));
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

/// Draws the legend below everything drawn so far. The legend lists the data series, the vertical
/// reference lines in `verticals`, the reference lines that mark a value, and the shaded bands.
pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, verticals: Vec<ReferenceLine>) {
    let mut entries = data_entries(&chart.plot);
    for guide in verticals.into_iter().chain(value_reference_lines(chart)) {
        entries.push((guide.label.into(), Swatch::Line(guide.pen)));
    }
    for (label, _) in bands(chart) {
        entries.push((label.into(), Swatch::Fill(BAND_COLOUR)));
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
        let label = font.wrapped(label, canvas.right_margin_x() - MARGIN - indent, 2);
        // A label that wraps to two lines counts as full width, so that no other legend entry
        // shares its row.
        let width = if label.contains('\n') {
            canvas.right_margin_x()
        } else {
            indent + font.width(&label)
        };
        if x + width > canvas.right_margin_x() {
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
                canvas.fill(square, FOREGROUND_COLOUR);
                canvas.fill(square.expanded_by(-2.0, -2.0), BACKGROUND_COLOUR);
            }
        }
        canvas.text(&label, at(x + indent, y), HPos::Left, font);
        x += width + 14.0;
    }
    if !entries.is_empty() {
        canvas.cursor += row_height + 6.0;
    }
}
