//! Charts as SVG. Each is laid out from the top down on a [`Canvas`], with every label measured first.

mod axes;
mod bars;
mod canvas;
mod categories;
mod curves;
mod font;
mod geometry;
mod heat;
mod legend;
mod numbers;
mod png;
#[cfg(test)]
pub(super) mod samples;
mod scatter;
mod shades;
#[cfg(test)]
mod tests;
mod theme;
mod ticks;

pub(super) use numbers::{table_for_people, table_for_programs};
pub(super) use png::png;
pub(super) use theme::Size;

use crate::document::{Chart, Plot};
use canvas::Canvas;

pub(super) fn svg(chart: &Chart, size: Size) -> String {
    draw(chart, size).finish(&chart.title)
}

fn draw(chart: &Chart, size: Size) -> Canvas {
    let mut canvas = Canvas::new(size);
    canvas.paragraph(&chart.title, size.title_font());
    canvas.cursor += 6.0;
    match &chart.plot {
        plot if numbers::is_blank(plot) => canvas.paragraph("There is nothing to show.", size.muted_font()),
        Plot::Bars { categories, series } => bars::upright(&mut canvas, chart, categories, series),
        Plot::Ranking { categories, values } => bars::ranking(&mut canvas, chart, categories, values),
        Plot::Lines { x, series } => curves::lines(&mut canvas, chart, x, series),
        Plot::Histogram { first, width, values } => curves::histogram(&mut canvas, chart, *first, *width, values),
        Plot::Stack { x, series } => curves::stack(&mut canvas, chart, x, series),
        Plot::Scatter(points) => scatter::draw(&mut canvas, chart, points),
        Plot::HeatMap { columns, rows, cells, value, scale, outlined, symbols } => {
            let outlined = outlined.as_ref();
            heat::HeatMap { chart, columns, rows, cells, value, scale: *scale, outlined, symbols }.draw(&mut canvas);
        }
    }
    canvas
}
