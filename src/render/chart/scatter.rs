//! Scatter plots with labelled points. A line joins the points on the Pareto frontier.

use plotters::prelude::{Circle, Color};
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::curves::numeric_x_scale;
use super::frame::{Frame, value_scale};
use super::geometry::{Position, Rect, at, subpixels};
use super::theme::{AXIS_COLOUR, BACKGROUND_COLOUR, MUTED_COLOUR, Pen, series_pen};
use super::values::{interval_limits, is_drawable_point, values_with_interval_limits};
use crate::document::{Chart, Point, Tone};

const DOT_RADIUS: f64 = 4.5;
/// The distances in pixels that are tried, in order, between a point and its label. At any but the
/// shortest distance, a thin line joins the label to the point.
const LABEL_DISTANCES_TO_TRY: [f64; 4] = [8.0, 18.0, 32.0, 50.0];
/// The directions from a point in which its label is tried, most preferred first. Each is the sign
/// of the x offset and of the y offset, where y grows downwards.
const LABEL_DIRECTIONS_TO_TRY: [(i8, i8); 8] = [
    (1, 0),
    (-1, 0),
    (0, -1),
    (0, 1),
    (1, 1),
    (-1, -1),
    (1, -1),
    (-1, 1),
];

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, points: &[Point]) {
    let mut points = Vec::from_iter(points);
    points.retain(|point| is_drawable_point(point));
    // Sort the points of the Pareto frontier first. Labels are placed in this order, so those
    // points get the best positions for theirs.
    points.sort_by(|a, b| {
        b.on_frontier
            .cmp(&a.on_frontier)
            .then(a.x.value.total_cmp(&b.x.value))
    });
    let frontier_size = points.partition_point(|point| point.on_frontier);
    let places = Vec::from_iter(values_with_interval_limits(
        points.iter().map(|point| &point.x),
    ));
    let x = numeric_x_scale(canvas, chart, &places, false).padded(0.07);
    let y = value_scale(
        canvas,
        chart,
        values_with_interval_limits(points.iter().map(|point| &point.y)),
    )
    .padded(0.04);
    let frame = Frame::standard(canvas, chart, x, y);
    frame.draw_reference_lines(canvas, chart);

    let mut placer = LabelPlacer {
        plot: frame.area,
        shapes: Vec::new(),
        labels: Vec::new(),
    };
    let centres = points
        .iter()
        .map(|point| frame.pixel_position(point.x.value, point.y.value));
    let centres = Vec::from_iter(centres);
    for ends in centres[..frontier_size].windows(2) {
        canvas.line(ends, series_pen(0, None));
        placer.shapes.extend(obstacles_along_line(ends[0], ends[1]));
    }
    for (point, centre) in points.iter().zip(&centres) {
        let [left, right] =
            interval_limits(&point.x).map(|x| frame.pixel_position(x, point.y.value));
        let [bottom, top] =
            interval_limits(&point.y).map(|y| frame.pixel_position(point.x.value, y));
        for [from, to] in [[left, right], [top, bottom]] {
            canvas.line(&[from, to], Pen::solid(MUTED_COLOUR, 1.0));
            let whisker = Rect {
                left: from.x,
                top: from.y,
                right: to.x,
                bottom: to.y,
            };
            placer.shapes.push(whisker.expanded_by(1.0, 1.0));
        }
        placer.shapes.push(dot_area(*centre));
    }
    for point in points.iter().rev() {
        let tone = (frontier_size > 0 && !point.on_frontier).then_some(Tone::Neutral);
        let centre = (point.x.value, point.y.value);
        frame.draw(Circle::new(
            centre,
            subpixels(DOT_RADIUS + 1.0),
            BACKGROUND_COLOUR.filled(),
        ));
        frame.draw(Circle::new(
            centre,
            subpixels(DOT_RADIUS),
            series_pen(0, tone).colour.filled(),
        ));
    }

    let mut unplaced = 0;
    for (point, centre) in points.iter().zip(centres) {
        if !point.label.is_empty() && !placer.try_draw_label(canvas, &point.label, centre) {
            unplaced += 1;
        }
    }
    if unplaced > 0 {
        let note = format!("No room to name {unplaced} of the points: see the table.");
        canvas.draw_paragraph(&note, canvas.size.muted_font());
    }
}

/// Finds free space for the labels of a scatter plot. A label may not overlap a dot, a line or
/// another label. The line that joins a label to its point may not cross another label.
struct LabelPlacer {
    plot: Rect,
    shapes: Vec<Rect>,
    labels: Vec<Rect>,
}

impl LabelPlacer {
    /// Draws the label `text` in the first free space found around `point`. Returns false, and
    /// draws nothing, if there is no free space.
    fn try_draw_label(&mut self, canvas: &Canvas, text: &str, point: Position) -> bool {
        let font = canvas.size.data_label_font();
        let text = font.shortened(text, self.plot.width() * 0.55);
        let Some((gap, area)) = self.find_room(point, font.width(&text), font.size + 2.0) else {
            return false;
        };
        if gap > LABEL_DISTANCES_TO_TRY[0] {
            let end = area.nearest_point_to(point);
            let start = dot_area(point).nearest_point_to(end);
            canvas.line(&[start, end], Pen::solid(AXIS_COLOUR, 0.8));
            self.shapes.extend(obstacles_along_line(start, end));
        }
        self.labels.push(area.expanded_by(2.0, -1.0));
        // Anchor the text at the edge that is nearest to its point. The label then stays close to
        // the point even if the viewer's font is narrower than the one that we measured.
        let centre = area.centre();
        match centre.x - point.x {
            1.0.. => canvas.text(&text, at(area.left, centre.y), HPos::Left, font),
            ..-1.0 => canvas.text(&text, at(area.right, centre.y), HPos::Right, font),
            _ => canvas.text(&text, centre, HPos::Center, font),
        }
        true
    }

    /// Searches around `point`, nearest first, for a free rectangle of `width` by `height` pixels.
    /// Returns the rectangle's distance from the point, and the rectangle.
    fn find_room(&self, point: Position, width: f64, height: f64) -> Option<(f64, Rect)> {
        for gap in LABEL_DISTANCES_TO_TRY {
            for (x_sign, y_sign) in LABEL_DIRECTIONS_TO_TRY {
                let offset = gap / f64::from(x_sign).hypot(f64::from(y_sign));
                let x = point.x + f64::from(x_sign) * (offset + width / 2.0);
                let y = point.y + f64::from(y_sign) * (offset + height / 2.0);
                let area = Rect::around(at(x, y), width, height);
                let mut with_line =
                    obstacles_along_line(point, area.nearest_point_to(point)).chain([area]);
                if self.plot.contains(area)
                    && !self.shapes.iter().any(|shape| shape.overlaps(area))
                    && !with_line.any(|part| self.labels.iter().any(|label| label.overlaps(part)))
                {
                    return Some((gap, area));
                }
            }
        }
        None
    }
}

fn dot_area(centre: Position) -> Rect {
    Rect::around(centre, 2.0 * DOT_RADIUS, 2.0 * DOT_RADIUS)
}

/// Approximates the line from `from` to `to` by a row of small squares, so that a label can be
/// tested for overlap with the line as with any rectangle.
fn obstacles_along_line(from: Position, to: Position) -> impl Iterator<Item = Rect> {
    let steps = ((to.x - from.x).hypot(to.y - from.y) / 3.0).ceil();
    (1..steps as usize).map(move |step| {
        let share = step as f64 / steps;
        let centre = at(
            from.x + (to.x - from.x) * share,
            from.y + (to.y - from.y) * share,
        );
        Rect::around(centre, 2.0, 2.0)
    })
}
