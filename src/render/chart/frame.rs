//! A plotters chart on the canvas: the data's coordinates, with the mesh, the ticks' labels and the marks.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::*;

use super::canvas::{Canvas, INFALLIBLE, TEXT_DROP};
use super::geometry::{Area, SUBPIXELS, Spot, subpixels};
use super::marks::{Guide, bands, guides};
use super::theme::{BAND, BASELINE, GRID, pen};
use super::ticks::Ticks;
use crate::document::Chart;

/// The way that values grow. Places, such as categories, lie along the other axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Up,
    Right,
}

pub(super) struct Frame<'a> {
    pub area: Area,
    direction: Direction,
    context: ChartContext<'a, SVGBackend<'a>, Cartesian2d<Ticks, Ticks>>,
}

impl<'a> Frame<'a> {
    /// Labels the ticks around `area`, and moves the cursor below them.
    pub fn new(canvas: &mut Canvas<'a>, area: Area, mut x: Ticks, y: Ticks, direction: Direction) -> Self {
        let font = canvas.size.muted_font();
        let mut taken = f64::MIN;
        for index in 0..x.labels.len() {
            let middle = area.left + area.width() * x.share(x.labels[index].0);
            canvas.draw(PathElement::new([(middle, area.bottom), (middle, area.bottom + 4.0)], pen(BASELINE, 1.0)));
            // Plotters would let labels run into each other, or off the picture.
            let width = font.width(&x.labels[index].1);
            if middle - width / 2.0 >= taken && canvas.holds(middle, width) {
                taken = middle + width / 2.0 + 2.0;
            } else {
                x.labels[index].1.clear();
            }
        }
        let below = if x.labels.is_empty() { 0.0 } else { font.line_height() };
        canvas.cursor = area.bottom + 7.0 + below;

        // Plotters ends an axis one subpixel short of its area.
        let [left, top, right, bottom] = [area.left, area.top, area.right, area.bottom + below].map(subpixels);
        let strip = canvas.area.strip_coord_spec().shrink((0, top), (right + 1, bottom - top + 1));
        let mut builder = ChartBuilder::on(&strip);
        builder.y_label_area_size(left).x_label_area_size(subpixels(below));
        let mut context = builder.build_cartesian_2d(x, y).expect(INFALLIBLE);
        // Its tick marks come with a line along the axis, so they are hidden. Labels stand twice their length away.
        let mut mesh = context.configure_mesh();
        mesh.disable_mesh().axis_style(TRANSPARENT).label_style(font.style());
        mesh.set_tick_mark_size(LabelAreaPosition::Left, subpixels(4.0));
        mesh.set_tick_mark_size(LabelAreaPosition::Bottom, subpixels(5.0));
        mesh.y_label_offset(subpixels(TEXT_DROP * font.size)).draw().expect(INFALLIBLE);
        Self { area, direction, context }
    }

    pub fn draw<E: Drawable<SVGBackend<'a>>>(&mut self, series: impl IntoIterator<Item = E>)
    where
        for<'e> &'e E: PointCollection<'e, (f64, f64)>,
    {
        self.context.draw_series::<_, E, E, _>(series).expect(INFALLIBLE);
    }

    /// The coordinates of `value` at `place`.
    pub fn point(&self, place: f64, value: f64) -> (f64, f64) {
        if self.direction == Direction::Up { (place, value) } else { (value, place) }
    }

    /// Where on the canvas `value` at `place` lies.
    pub fn spot(&self, place: f64, value: f64) -> Spot {
        let (x, y) = self.context.backend_coord(&self.point(place, value));
        (f64::from(x) / SUBPIXELS, f64::from(y) / SUBPIXELS)
    }

    /// What lies under the data: the bands, and a line for each tick of the values.
    pub fn draw_mesh(&mut self, chart: &Chart) {
        for (_, [low, high]) in bands(chart) {
            self.draw([Rectangle::new([self.point(f64::MIN, low), self.point(f64::MAX, high)], BAND.filled())]);
        }
        let is_up = self.direction == Direction::Up;
        let mut mesh = self.context.configure_mesh();
        let mesh = if is_up { mesh.disable_x_mesh() } else { mesh.disable_y_mesh() };
        mesh.disable_axes().bold_line_style(pen(GRID, 1.0)).draw().expect(INFALLIBLE);
        let values = if is_up { self.context.y_range() } else { self.context.x_range() };
        if (values.start..=values.end).contains(&0.0) {
            self.draw_level(0.0, pen(BASELINE, 1.0));
        }
    }

    /// A line across the whole frame.
    pub fn draw_level(&mut self, value: f64, pen: ShapeStyle) {
        self.draw([PathElement::new([self.point(f64::MIN, value), self.point(f64::MAX, value)], pen)]);
    }

    /// The marks' lines, which lie over the data.
    pub fn draw_guides(&mut self, chart: &Chart) {
        for Guide { value, is_level, pen, .. } in guides(chart) {
            if is_level {
                self.draw_level(value, pen);
            } else {
                self.draw([PathElement::new([(value, f64::MAX), (value, f64::MIN)], pen)]);
            }
        }
    }
}
