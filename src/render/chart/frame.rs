//! A plot area with its axes. Its drawing methods take data coordinates, not pixels.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{Cartesian2d, ChartBuilder, ChartContext, Color, DrawingArea, Rectangle};
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, DRAWING_CANNOT_FAIL};
use super::geometry::{Position, Rect, SUBPIXELS_PER_PIXEL, at, subpixels};
use super::legend;
use super::marks::{bands, reference_lines, reference_mark_values};
use super::scale::Scale;
use super::svg::SvgBackend;
use super::theme::{AXIS_COLOUR, BAND_COLOUR, GRID_COLOUR, MARGIN, Pen, stroke};
use super::values::axis_title;
use crate::document::{Chart, Plot};

/// The distance in pixels from an axis to its tick labels. The tick marks are half as long as this
/// distance.
pub(super) const AXIS_LABEL_GAP: f64 = 7.0;
/// A plot ends this many pixels short of the right margin, so that the last label of its x axis has
/// room.
const PLOT_RIGHT_INSET: f64 = 6.0;

/// How a plot shows its measured values: along the x axis, along the y axis, or as colours.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ValueAxis {
    X,
    Y,
    Colour,
}

/// The position and the axes of a plot. The axes' labels are drawn outside `area`.
pub(super) struct PlotAxes {
    pub area: Rect,
    pub x: Scale,
    pub y: Scale,
    pub x_title: String,
    pub value_axis: ValueAxis,
}

/// A plot area whose axes have been drawn. Its methods take a point as two numbers: `value` is the
/// measured value, and `place` is the coordinate on the other axis, such as a category's position
/// or a round of the game.
pub(super) struct Frame {
    pub area: Rect,
    pub value_axis: ValueAxis,
    context: ChartContext<'static, SvgBackend, Cartesian2d<Scale, Scale>>,
}

impl Frame {
    /// Draws a plot's axes, shaded bands and grid. Then moves `canvas.cursor`, the top of the
    /// unused space, below the axes.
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
        let title_room = 2.0 * (centre - MARGIN).min(canvas.right_margin_x() - centre);
        let x_title = title_font.wrapped(&x_title, title_room, 4);
        let below = AXIS_LABEL_GAP + x.label_height() + 4.0 + title_font.height(&x_title);
        canvas.cursor = area.bottom + below;

        // The plotters library ends an axis one subpixel short of the area that it is given, so we
        // add one subpixel to the width and the height.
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
            .expect(DRAWING_CANNOT_FAIL);
        let mut frame = Self {
            area,
            value_axis,
            context,
        };
        if value_axis != ValueAxis::Colour {
            for (_, [low, high]) in bands(chart) {
                let corners = [frame.to_xy(f64::MIN, low), frame.to_xy(f64::MAX, high)];
                frame.draw(Rectangle::new(corners, BAND_COLOUR.filled()));
            }
        }

        let mut mesh = frame.context.configure_mesh();
        if value_axis != ValueAxis::X {
            mesh.disable_x_mesh();
        }
        if value_axis != ValueAxis::Y {
            mesh.disable_y_mesh();
        }
        mesh.bold_line_style(stroke(GRID_COLOUR, 1.0))
            .axis_style(stroke(AXIS_COLOUR, 1.0))
            .set_all_tick_mark_size(subpixels(AXIS_LABEL_GAP / 2.0))
            .x_label_style(x.font.style())
            .y_label_style(y.font.style())
            .axis_desc_style(title_font.style())
            .x_desc(x_title)
            .draw()
            .expect(DRAWING_CANNOT_FAIL);

        let values = if value_axis == ValueAxis::X { x } else { y };
        if values.start < 0.0 && values.end > 0.0 {
            frame.line(
                canvas,
                [(f64::MIN, 0.0), (f64::MAX, 0.0)],
                Pen::solid(AXIS_COLOUR, 1.0),
            );
        }
        frame
    }

    /// Draws the legend and the axes of a plot of the default size, whose measured values lie along
    /// the y axis.
    pub fn standard(canvas: &mut Canvas, chart: &Chart, x: Scale, y: Scale) -> Self {
        let size = canvas.size;
        let width = standard_plot_width(canvas, &y);
        let left = canvas.right_margin_x() - PLOT_RIGHT_INSET - width;

        // If the chart has exactly one vertical reference line, its label is written above the
        // line, provided that it fits. Otherwise the vertical lines are labelled in the legend.
        let mut verticals = reference_lines(chart);
        verticals.retain(|guide| !guide.is_level);
        let is_lone = verticals.len() == 1;
        let captioned =
            verticals.pop_if(|guide| is_lone && size.font().fits(guide.label, width, 1));
        legend::draw(canvas, chart, verticals);
        canvas.draw_paragraph(&axis_title(&chart.y), size.muted_font());
        if let Some(guide) = &captioned {
            let label = size.font().wrapped(guide.label, width, 1);
            let half = size.font().width(&label) / 2.0;
            let middle = left + width * x.fraction_along_axis(guide.value);
            let middle = middle.max(left + half).min(canvas.right_margin_x() - half);
            canvas.text(
                &label,
                at(middle, canvas.cursor + 10.0),
                HPos::Center,
                size.font(),
            );
        }

        // Leave a line of free space above the plot if text may go there: the label of a vertical
        // reference line, or the number above a tall bar.
        let needs_line = captioned.is_some() || matches!(chart.plot, Plot::Bars { .. });
        let top = canvas.cursor + if needs_line { 24.0 } else { 16.0 };
        let area = Rect::new(left, top, width, size.wide_or_narrow(270.0, 210.0));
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

    /// Draws a shape of the plotters library on the plot. Use [`Self::to_xy`] to get the shape's
    /// data coordinates.
    pub fn draw<E: Drawable<SvgBackend>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, (f64, f64)>,
    {
        self.context
            .plotting_area()
            .draw(&element)
            .expect(DRAWING_CANNOT_FAIL);
    }

    /// Draws a line through `points`. Each point is a pair: its coordinate on the axis of
    /// categories or rounds, and its measured value.
    pub fn line(&self, canvas: &Canvas, points: impl IntoIterator<Item = (f64, f64)>, pen: Pen) {
        let positions = points
            .into_iter()
            .map(|(place, value)| self.pixel_position(place, value));
        canvas.line(&Vec::from_iter(positions), pen);
    }

    /// Draws the chart's dashed reference lines. Call it after drawing any bars or areas, which
    /// would otherwise hide the lines.
    pub fn draw_reference_lines(&self, canvas: &Canvas, chart: &Chart) {
        for guide in reference_lines(chart) {
            let ends = match guide.is_level {
                true => [(f64::MIN, guide.value), (f64::MAX, guide.value)],
                false => [(guide.value, f64::MAX), (guide.value, f64::MIN)],
            };
            self.line(canvas, ends, guide.pen);
        }
    }

    /// Orders a point's data coordinates as `(x, y)`. The measured `value` is x in a horizontal
    /// plot and y otherwise. `place` is the coordinate on the other axis.
    pub fn to_xy(&self, place: f64, value: f64) -> (f64, f64) {
        if self.value_axis == ValueAxis::X {
            (value, place)
        } else {
            (place, value)
        }
    }

    /// The pixel position of a data point, where `value` is the measured value and `place` is the
    /// coordinate on the other axis. A point outside the plot is moved to the plot's edge.
    pub fn pixel_position(&self, place: f64, value: f64) -> Position {
        let (x, y) = self.context.backend_coord(&self.to_xy(place, value));
        at(
            f64::from(x) / SUBPIXELS_PER_PIXEL,
            f64::from(y) / SUBPIXELS_PER_PIXEL,
        )
    }
}

/// Builds the y axis for [`Frame::standard`]. The axis covers `values`, and also the chart's
/// reference lines and shaded bands.
pub(super) fn value_scale(
    canvas: &Canvas,
    chart: &Chart,
    values: impl Iterator<Item = f64>,
) -> Scale {
    let size = canvas.size;
    let values = values.chain(reference_mark_values(chart));
    Scale::fitted_to_values(
        values,
        chart.y.unit,
        size.wide_or_narrow(7.0, 6.0),
        size.muted_font(),
    )
    .ending_on_ticks()
}

/// The width in pixels that is left for the plot area of [`Frame::standard`], once the margins and
/// the labels of the vertical axis `y` have their room.
pub(super) fn standard_plot_width(canvas: &Canvas, y: &Scale) -> f64 {
    canvas.right_margin_x() - PLOT_RIGHT_INSET - (MARGIN + y.label_width().ceil() + AXIS_LABEL_GAP)
}

/// Blanks each tick label of the axis `x` that would overlap the label before it or run off the
/// picture. The plotters library does not check for either.
fn clear_crowded_labels(canvas: &Canvas, area: Rect, x: &mut Scale) {
    let mut free_from = 2.0;
    for index in 0..x.ticks.len() {
        let middle = area.left + area.width() * x.fraction_along_axis(x.ticks[index].value);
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
