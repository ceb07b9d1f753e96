//! A plot with its axes, which is drawn on in the coordinates of its data.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{Cartesian2d, ChartBuilder, ChartContext, Color, DrawingArea, Rectangle};
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, INFALLIBLE};
use super::geometry::{Position, Rect, SUBPIXELS, at, subpixels};
use super::legend;
use super::marks::{bands, guides, marked_values};
use super::scale::Scale;
use super::svg::SvgBackend;
use super::theme::{AXIS, BAND, GRID, MARGIN, Pen, stroke};
use super::values::axis_title;
use crate::document::{Chart, Plot};

/// The distance from an axis to its labels. Plotters makes the tick marks half as long.
pub(super) const LABEL_GAP: f64 = 7.0;
/// A plot ends this far short of the right margin, so that its last label has room.
const RIGHT_INSET: f64 = 6.0;

/// Where a plot shows the size of a value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueAxis {
    X,
    Y,
    Colour,
}

/// The layout of a plot. Its labels lie outside its `area`.
pub(super) struct PlotAxes {
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
    pub x_title: String,
    pub value_axis: ValueAxis,
}

/// A point is given by its `value` and its `place`, which is its coordinate on the other axis:
/// a category, or a round of the game.
pub(super) struct Frame {
    pub area: Rect,
    pub value_axis: ValueAxis,
    context: ChartContext<'static, SvgBackend, Cartesian2d<Scale, Scale>>,
}

impl Frame {
    /// Draws the axes, the bands and the grid, and moves the cursor below the axes.
    pub fn new(canvas: &mut Canvas, chart: &Chart, axes: PlotAxes) -> Self {
        let PlotAxes {
            area,
            mut x,
            y,
            x_title,
            value_axis,
        } = axes;
        clear_crowded_labels(canvas, area, &mut x);
        let title_font = canvas.size.muted_font();
        let centre = area.centre().x;
        let title_room = 2.0 * (centre - MARGIN).min(canvas.right() - centre);
        let x_title = title_font.wrapped(&x_title, title_room, 4);
        let below = LABEL_GAP + x.label_height() + 4.0 + title_font.height(&x_title);
        canvas.cursor = area.bottom + below;

        // Plotters ends an axis one subpixel short of its area.
        let size = (
            subpixels(area.right) + 1,
            subpixels(area.height() + below) + 1,
        );
        let strip = DrawingArea::from(&canvas.backend).shrink((0, subpixels(area.top)), size);
        let mut builder = ChartBuilder::on(&strip);
        builder.x_label_area_size(subpixels(below));
        if y.ticks.is_empty() {
            builder.margin_left(subpixels(area.left));
        } else {
            builder.y_label_area_size(subpixels(area.left));
        }
        let context = builder
            .build_cartesian_2d(x.clone(), y.clone())
            .expect(INFALLIBLE);
        let mut frame = Self {
            area,
            value_axis,
            context,
        };
        if value_axis != ValueAxis::Colour {
            for (_, [low, high]) in bands(chart) {
                let corners = [frame.point(f64::MIN, low), frame.point(f64::MAX, high)];
                frame.draw(Rectangle::new(corners, BAND.filled()));
            }
        }

        let mut mesh = frame.context.configure_mesh();
        if value_axis != ValueAxis::X {
            mesh.disable_x_mesh();
        }
        if value_axis != ValueAxis::Y {
            mesh.disable_y_mesh();
        }
        mesh.bold_line_style(stroke(GRID, 1.0))
            .axis_style(stroke(AXIS, 1.0))
            .set_all_tick_mark_size(subpixels(LABEL_GAP / 2.0))
            .x_label_style(x.font.style())
            .y_label_style(y.font.style())
            .axis_desc_style(title_font.style())
            .x_desc(x_title)
            .draw()
            .expect(INFALLIBLE);

        let values = if value_axis == ValueAxis::X { x } else { y };
        if values.start < 0.0 && values.end > 0.0 {
            frame.line(
                canvas,
                [(f64::MIN, 0.0), (f64::MAX, 0.0)],
                Pen::solid(AXIS, 1.0),
            );
        }
        frame
    }

    /// Draws the legend and the axes of a plot of the usual size, whose values grow upwards.
    pub fn standard(canvas: &mut Canvas, chart: &Chart, x: Scale, y: Scale) -> Self {
        let size = canvas.size;
        let width = standard_width(canvas, &y);
        let left = canvas.right() - RIGHT_INSET - width;

        // A lone vertical guide is named above its line if there is room. Others go in the legend.
        let mut verticals = guides(chart);
        verticals.retain(|guide| !guide.is_level);
        let is_lone = verticals.len() == 1;
        let captioned =
            verticals.pop_if(|guide| is_lone && size.font().fits(guide.label, width, 1));
        legend::draw(canvas, chart, verticals);
        canvas.paragraph(&axis_title(&chart.y), size.muted_font());
        if let Some(guide) = &captioned {
            let label = size.font().wrapped(guide.label, width, 1);
            let half = size.font().width(&label) / 2.0;
            let middle = left + width * x.share(guide.value);
            let middle = middle.max(left + half).min(canvas.right() - half);
            canvas.text(
                &label,
                at(middle, canvas.cursor + 10.0),
                HPos::Center,
                size.font(),
            );
        }

        // A guide's name, or the number above a tall bar, needs a line of its own.
        let needs_line = captioned.is_some() || matches!(chart.plot, Plot::Bars { .. });
        let top = canvas.cursor + if needs_line { 24.0 } else { 16.0 };
        let area = Rect::new(left, top, width, size.pick(270.0, 210.0));
        let x_title = axis_title(&chart.x);
        Self::new(
            canvas,
            chart,
            PlotAxes {
                area,
                x,
                y,
                x_title,
                value_axis: ValueAxis::Y,
            },
        )
    }

    /// Draws one of plotters' elements, whose coordinates come from [`Self::point`].
    pub fn draw<E: Drawable<SvgBackend>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (f64, f64)>,
    {
        self.context
            .plotting_area()
            .draw(&element)
            .expect(INFALLIBLE);
    }

    /// Draws a line through points, each given as `(place, value)`.
    pub fn line(&self, canvas: &Canvas, points: impl IntoIterator<Item = (f64, f64)>, pen: Pen) {
        let positions = points
            .into_iter()
            .map(|(place, value)| self.position(place, value));
        canvas.line(&Vec::from_iter(positions), pen);
    }

    /// Draws the chart's dashed lines, which belong on top of the data.
    pub fn draw_guides(&self, canvas: &Canvas, chart: &Chart) {
        for guide in guides(chart) {
            let ends = match guide.is_level {
                true => [(f64::MIN, guide.value), (f64::MAX, guide.value)],
                false => [(guide.value, f64::MAX), (guide.value, f64::MIN)],
            };
            self.line(canvas, ends, guide.pen);
        }
    }

    /// The `(x, y)` of `value` at `place`.
    pub fn point(&self, place: f64, value: f64) -> (f64, f64) {
        if self.value_axis == ValueAxis::X {
            (value, place)
        } else {
            (place, value)
        }
    }

    /// Where on the canvas `value` at `place` lies. A point beyond the plot lies on its edge.
    pub fn position(&self, place: f64, value: f64) -> Position {
        let (x, y) = self.context.backend_coord(&self.point(place, value));
        at(f64::from(x) / SUBPIXELS, f64::from(y) / SUBPIXELS)
    }
}

/// The vertical axis of a standard plot, which covers `values` and the chart's marks.
pub(super) fn value_scale(
    canvas: &Canvas,
    chart: &Chart,
    values: impl Iterator<Item = f64>,
) -> Scale {
    let size = canvas.size;
    let values = values.chain(marked_values(chart));
    Scale::tight(values, chart.y.unit, size.pick(7.0, 6.0), size.muted_font()).ending_on_ticks()
}

/// The width of a standard plot whose vertical axis is `y`.
pub(super) fn standard_width(canvas: &Canvas, y: &Scale) -> f64 {
    canvas.right() - RIGHT_INSET - (MARGIN + y.label_width().ceil() + LABEL_GAP)
}

/// Empties the labels of `x` that plotters would let run into each other or off the picture.
fn clear_crowded_labels(canvas: &Canvas, area: Rect, x: &mut Scale) {
    let mut free_from = 2.0;
    for index in 0..x.ticks.len() {
        let middle = area.left + area.width() * x.share(x.ticks[index].value);
        let label = &mut x.ticks[index].label;
        let half = if x.font.is_rotated {
            0.0
        } else {
            x.font.width(label) / 2.0
        };
        if middle - half >= free_from && middle + half <= canvas.size.width() - 2.0 {
            free_from = middle + half + 2.0;
        } else {
            label.clear();
        }
    }
}
