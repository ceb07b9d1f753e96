//! Labelled points, with a line through those on the frontier.

use plotters::prelude::{Circle, Color};
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::curves::place_scale;
use super::frame::{Frame, value_scale};
use super::geometry::{Position, Rect, at, subpixels};
use super::theme::{AXIS, MUTED, PAPER, Pen, series_pen};
use super::values::{extent, interval, is_drawable_point};
use crate::document::{Chart, Point, Tone};

const RADIUS: f64 = 4.5;
/// The gaps that are tried between a point and its label. Past the first, a thin line joins them.
const GAPS: [f64; 4] = [8.0, 18.0, 32.0, 50.0];
/// The directions in which a label is tried at each gap, best first.
const DIRECTIONS: [(i8, i8); 8] = [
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
    // The frontier comes first, so that its points get the best places for their labels.
    points.sort_by(|a, b| {
        b.on_frontier
            .cmp(&a.on_frontier)
            .then(a.x.value.total_cmp(&b.x.value))
    });
    let frontier_size = points.partition_point(|point| point.on_frontier);
    let places = Vec::from_iter(extent(points.iter().map(|point| &point.x)));
    let x = place_scale(canvas, chart, &places, false).padded(0.07);
    let y = value_scale(canvas, chart, extent(points.iter().map(|point| &point.y))).padded(0.04);
    let frame = Frame::standard(canvas, chart, x, y);
    frame.draw_guides(canvas, chart);

    let mut placer = LabelPlacer {
        plot: frame.area,
        shapes: Vec::new(),
        labels: Vec::new(),
    };
    let centres = points
        .iter()
        .map(|point| frame.position(point.x.value, point.y.value));
    let centres = Vec::from_iter(centres);
    for ends in centres[..frontier_size].windows(2) {
        canvas.line(ends, series_pen(0, None));
        placer.shapes.extend(squares_along(ends[0], ends[1]));
    }
    for (point, centre) in points.iter().zip(&centres) {
        let [left, right] = interval(&point.x).map(|x| frame.position(x, point.y.value));
        let [bottom, top] = interval(&point.y).map(|y| frame.position(point.x.value, y));
        for [from, to] in [[left, right], [top, bottom]] {
            canvas.line(&[from, to], Pen::solid(MUTED, 1.0));
            let whisker = Rect {
                left: from.x,
                top: from.y,
                right: to.x,
                bottom: to.y,
            };
            placer.shapes.push(whisker.grown(1.0, 1.0));
        }
        placer.shapes.push(dot_area(*centre));
    }
    for point in points.iter().rev() {
        let tone = (frontier_size > 0 && !point.on_frontier).then_some(Tone::Neutral);
        let centre = (point.x.value, point.y.value);
        frame.draw(Circle::new(centre, subpixels(RADIUS + 1.0), PAPER.filled()));
        frame.draw(Circle::new(
            centre,
            subpixels(RADIUS),
            series_pen(0, tone).colour.filled(),
        ));
    }

    let mut unplaced = 0;
    for (point, centre) in points.iter().zip(centres) {
        if !point.label.is_empty() && !placer.place(canvas, &point.label, centre) {
            unplaced += 1;
        }
    }
    if unplaced > 0 {
        let note = format!("No room to name {unplaced} of the points: see the table.");
        canvas.paragraph(&note, canvas.size.muted_font());
    }
}

/// Finds room for labels. A label keeps off the shapes and the other labels, and the line that
/// leads to it keeps off the other labels.
struct LabelPlacer {
    plot: Rect,
    shapes: Vec<Rect>,
    labels: Vec<Rect>,
}

impl LabelPlacer {
    /// Writes `text` at the first free place around `point`, and says whether there was one.
    fn place(&mut self, canvas: &Canvas, text: &str, point: Position) -> bool {
        let font = canvas.size.data_font();
        let text = font.shortened(text, self.plot.width() * 0.55);
        let Some((gap, area)) = self.find_room(point, font.width(&text), font.size + 2.0) else {
            return false;
        };
        if gap > GAPS[0] {
            let end = area.nearest_to(point);
            let start = dot_area(point).nearest_to(end);
            canvas.line(&[start, end], Pen::solid(AXIS, 0.8));
            self.shapes.extend(squares_along(start, end));
        }
        self.labels.push(area.grown(2.0, -1.0));
        // The label is aligned on the side of its point, so that it stays close in a narrower font.
        let centre = area.centre();
        match centre.x - point.x {
            1.0.. => canvas.text(&text, at(area.left, centre.y), HPos::Left, font),
            ..-1.0 => canvas.text(&text, at(area.right, centre.y), HPos::Right, font),
            _ => canvas.text(&text, centre, HPos::Center, font),
        }
        true
    }

    /// The first free area of this size around `point`, with its gap from the point.
    fn find_room(&self, point: Position, width: f64, height: f64) -> Option<(f64, Rect)> {
        for gap in GAPS {
            for (x_sign, y_sign) in DIRECTIONS {
                let offset = gap / f64::from(x_sign).hypot(f64::from(y_sign));
                let x = point.x + f64::from(x_sign) * (offset + width / 2.0);
                let y = point.y + f64::from(y_sign) * (offset + height / 2.0);
                let area = Rect::around(at(x, y), width, height);
                let mut with_line = squares_along(point, area.nearest_to(point)).chain([area]);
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
    Rect::around(centre, 2.0 * RADIUS, 2.0 * RADIUS)
}

/// Small squares along a line, for labels to keep off.
fn squares_along(from: Position, to: Position) -> impl Iterator<Item = Rect> {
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
