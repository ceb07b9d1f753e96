//! Charts as SVG. A chart is filled from the top down, and every label is measured before it is
//! placed. Plotters lays out the axes and maps data to the picture; `svg` writes what it draws.
//!
//! Lengths are in pixels. Unless a comment gives the source of a length or a limit in this folder,
//! we chose the value by looking at the charts, and did not measure it.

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
    svg_with_line_x_range(chart, size).0
}

/// Returns the chart's SVG and, for a line chart, the x positions of the first and last data
/// points, as fractions of the picture's width. The workbench (the web page) moves a cursor between
/// those two positions.
pub(super) fn svg_with_line_x_range(chart: &Chart, size: Size) -> (String, Option<[f64; 2]>) {
    let canvas = &mut Canvas::new(size);
    canvas.draw_paragraph(&chart.title, size.title_font());
    canvas.cursor += 6.0;
    let mut line_ends = None;
    match &chart.plot {
        plot if values::is_blank(plot) => {
            canvas.draw_paragraph("There is nothing to show.", size.muted_font());
        }
        Plot::Bars { categories, series } => bars::draw_vertical(canvas, chart, categories, series),
        Plot::Ranking { categories, series } => {
            bars::draw_horizontal(canvas, chart, categories, series)
        }
        Plot::Lines { x, series } => line_ends = curves::draw_lines(canvas, chart, x, series),
        Plot::Histogram {
            first,
            width,
            values,
            tone,
        } => {
            curves::draw_histogram(canvas, chart, *first, *width, values, *tone);
        }
        Plot::Stack { x, series } => curves::draw_stacked_areas(canvas, chart, x, series),
        Plot::Scatter(points) => scatter::draw(canvas, chart, points),
        Plot::HeatMap(map) => heat::draw(canvas, chart, map),
    }
    (canvas.to_svg(&chart.title), line_ends)
}
