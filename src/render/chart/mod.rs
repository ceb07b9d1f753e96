//! Charts as SVG. A chart is filled from the top down, and every label is measured before it is
//! placed. Plotters lays out the axes and maps data to the picture; `svg` writes what it draws.
//!
//! Lengths are in pixels. Unless a comment gives its source, a length or a limit in this folder is
//! a judgement, made by looking at the pictures.

mod bars;
mod canvas;
mod curves;
mod font;
mod frame;
mod geometry;
mod heat;
mod legend;
mod marks;
#[cfg(feature = "png")]
mod png;
#[cfg(all(test, feature = "cli"))]
pub(super) mod samples;
mod scale;
mod scatter;
mod svg;
mod table;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod theme;
mod values;

#[cfg(feature = "png")]
pub(super) use png::{missing_glyphs, png};
pub(super) use table::{table_for_people, table_for_programs};
pub(super) use theme::Size;

use crate::document::{Chart, Plot};
use canvas::Canvas;

pub(super) fn svg(chart: &Chart, size: Size) -> String {
    svg_with_ends(chart, size).0
}

/// The SVG and, for a line chart, where its lines begin and end, as shares of the picture's width.
/// The workbench moves a cursor between those ends.
pub(super) fn svg_with_ends(chart: &Chart, size: Size) -> (String, Option<[f64; 2]>) {
    let canvas = &mut Canvas::new(size);
    canvas.paragraph(&chart.title, size.title_font());
    canvas.cursor += 6.0;
    let mut line_ends = None;
    match &chart.plot {
        plot if values::is_blank(plot) => {
            canvas.paragraph("There is nothing to show.", size.muted_font());
        }
        Plot::Bars { categories, series } => bars::vertical(canvas, chart, categories, series),
        Plot::Ranking { categories, series } => bars::horizontal(canvas, chart, categories, series),
        Plot::Lines { x, series } => line_ends = curves::lines(canvas, chart, x, series),
        Plot::Histogram {
            first,
            width,
            values,
            tone,
        } => {
            curves::histogram(canvas, chart, *first, *width, values, *tone);
        }
        Plot::Stack { x, series } => curves::stack(canvas, chart, x, series),
        Plot::Scatter(points) => scatter::draw(canvas, chart, points),
        Plot::HeatMap(map) => heat::draw(canvas, chart, map),
    }
    (canvas.to_svg(&chart.title), line_ends)
}
