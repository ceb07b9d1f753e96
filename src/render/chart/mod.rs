//! Charts as SVG. Each is one plotters drawing area, filled from the top down, with every label measured first.

mod axes;
mod bars;
mod canvas;
mod curves;
mod font;
mod frame;
mod geometry;
mod heat;
mod legend;
mod marks;
mod numbers;
mod patches;
#[cfg(feature = "png")]
mod png;
mod root;
#[cfg(all(test, feature = "cli"))]
pub(super) mod samples;
mod scatter;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod theme;
mod ticks;

pub(super) use numbers::{table_for_people, table_for_programs};
#[cfg(feature = "png")]
pub(super) use png::{missing_glyphs, png};
pub(super) use theme::Size;

use crate::document::{Chart, Plot, Series};
use canvas::Canvas;

pub(super) fn svg(chart: &Chart, size: Size) -> String {
    svg_with_ends(chart, size).0
}

/// For a chart of lines, also where they begin and end, as shares of its width. A page puts a cursor between those.
pub(super) fn svg_with_ends(chart: &Chart, size: Size) -> (String, Option<[f64; 2]>) {
    let mut drawn = String::new();
    let mut canvas = Canvas::new(&mut drawn, size);
    let (height, ends) = (draw(&mut canvas, chart), canvas.line_ends);
    drop(canvas);
    (root::with_root(&drawn, &chart.title, size.width(), height), ends.map(|ends| ends.map(|x| x / size.width())))
}

/// Returns the picture's height.
fn draw(canvas: &mut Canvas, chart: &Chart) -> f64 {
    let size = canvas.size;
    canvas.paragraph(&chart.title, size.title_font());
    canvas.cursor += 6.0;
    match &chart.plot {
        plot if numbers::is_blank(plot) => canvas.paragraph("There is nothing to show.", size.muted_font()),
        Plot::Bars { categories, series } => bars::upright(canvas, chart, categories, series),
        Plot::Ranking { categories, values } => {
            bars::lying(canvas, chart, categories, &[Series::new("", values.iter().copied())]);
        }
        Plot::Lines { x, series } => curves::lines(canvas, chart, x, series),
        Plot::Histogram { first, width, values, tone } => {
            curves::histogram(canvas, chart, *first, *width, values, *tone)
        }
        Plot::Stack { x, series } => curves::stack(canvas, chart, x, series),
        Plot::Scatter(points) => scatter::draw(canvas, chart, points),
        Plot::HeatMap(map) => map.draw(canvas, chart),
    }
    (canvas.cursor + theme::MARGIN).ceil()
}
