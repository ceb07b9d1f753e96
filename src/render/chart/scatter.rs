//! Labelled points, with the frontier joined.

use plotters::prelude::{Circle, Color, LineSeries, PathElement};
use plotters::style::text_anchor::HPos;

use super::axes;
use super::canvas::Canvas;
use super::geometry::{Area, Spot, subpixels};
use super::legend::Swatch;
use super::marks::marked_values;
use super::theme::{BASELINE, MUTED, PAPER, pen, series_colour, series_pen};
use super::ticks::{Ticks, bounds, is_drawable, reach};
use crate::document::{Chart, Point, Tone};

const RADIUS: f64 = 4.5;
/// The gaps tried between a point and its label. Past the first, a thin line joins them.
const GAPS: [f64; 4] = [8.0, 18.0, 32.0, 50.0];
const DIRECTIONS: [Spot; 8] =
    [(1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)];

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, points: &[Point]) {
    let mut points: Vec<&Point> =
        points.iter().filter(|point| is_drawable(point.x.value) && is_drawable(point.y.value)).collect();
    points.sort_by(|a, b| b.on_frontier.cmp(&a.on_frontier).then(a.x.value.total_cmp(&b.x.value)));
    let frontier: Vec<&Point> = points.iter().copied().filter(|point| point.on_frontier).collect();
    let key = frontier.first().map(|_| ("frontier".into(), Swatch::Line(series_pen((0, None)))));
    let x = axes::rightward(canvas, chart, reach(points.iter().map(|point| &point.x)), false).padded(0.07);
    let heights = reach(points.iter().map(|point| &point.y)).chain(marked_values(chart));
    let y = Ticks::round(heights, chart.y.unit, 7.0).padded(0.04);
    let mut frame = axes::open(canvas, chart, x, y, key.into_iter().collect());
    frame.draw_guides(chart);

    frame.draw(LineSeries::new(frontier.iter().map(|point| (point.x.value, point.y.value)), series_pen((0, None))));
    let cross = |Point { x, y, .. }: &Point| [bounds(x).map(|end| (end, y.value)), bounds(y).map(|end| (x.value, end))];
    let whiskers: Vec<_> = points.iter().flat_map(|point| cross(point)).collect();
    frame.draw(whiskers.iter().map(|&ends| PathElement::new(ends, pen(MUTED, 1.0))));
    for point in points.iter().rev() {
        let colour = series_colour((0, (!frontier.is_empty() && !point.on_frontier).then_some(Tone::Neutral)));
        let dot = |(radius, fill)| Circle::new((point.x.value, point.y.value), subpixels(radius), fill);
        frame.draw([(RADIUS + 1.0, PAPER.filled()), (RADIUS, colour.filled())].map(dot));
    }

    let spot = |point: &Point| frame.spot(point.x.value, point.y.value);
    let mut shapes: Vec<Area> =
        points.iter().map(|point| Area::around(spot(point), 2.0 * RADIUS, 2.0 * RADIUS)).collect();
    shapes.extend(frontier.windows(2).flat_map(|ends| trail(spot(ends[0]), spot(ends[1]))));
    let whiskers = whiskers.iter().map(|ends| ends.map(|(x, y)| frame.spot(x, y)));
    shapes.extend(whiskers.map(|[from, to]| Area::between(from, to).grown(1.0, 1.0)));
    let mut obstacles = Obstacles { shapes, labels: Vec::new() };
    let named = points.iter().filter(|point| !point.label.is_empty());
    let unplaced = named.filter(|point| !label(canvas, &point.label, spot(point), frame.area, &mut obstacles)).count();
    if unplaced > 0 {
        canvas.caption(&format!("No room to name {unplaced} of the points: see the table."), frame.area);
    }
}

/// A label keeps off both, and the line to it keeps off other labels.
struct Obstacles {
    shapes: Vec<Area>,
    labels: Vec<Area>,
}

/// Writes `text` at the first free place around `point`, and says whether there was one.
fn label(canvas: &Canvas, text: &str, point: Spot, plot: Area, obstacles: &mut Obstacles) -> bool {
    let font = canvas.size.data_font();
    let text = font.shortened(text, plot.width() * 0.55);
    let (width, height) = (font.width(&text), font.size + 2.0);
    let places = GAPS.into_iter().flat_map(|gap| DIRECTIONS.map(|direction| (gap, direction)));
    let mut places = places.map(|(gap, (across, down))| {
        let reach = gap / across.hypot(down);
        let centre = (point.0 + across * (reach + width / 2.0), point.1 + down * (reach + height / 2.0));
        (gap, Area::around(centre, width, height))
    });
    let is_free = |&(_, area): &(f64, Area)| {
        let hits = |others: &[Area], area| others.iter().any(|other| other.overlaps(area));
        plot.grown(4.0, 6.0).holds(area)
            && !hits(&obstacles.shapes, area)
            && !trail(point, area.nearest_to(point)).chain([area]).any(|part| hits(&obstacles.labels, part))
    };
    let Some((gap, area)) = places.find(is_free) else { return false };
    let (end, (middle_x, middle_y)) = (area.nearest_to(point), area.centre());
    if gap > GAPS[0] {
        let start = Area::around(point, 2.0 * RADIUS, 2.0 * RADIUS).nearest_to(end);
        canvas.draw(PathElement::new([start, end], pen(BASELINE, 0.8)));
        obstacles.shapes.extend(trail(start, end));
    }
    obstacles.labels.push(area.grown(2.0, -1.0));
    // A narrower font must leave its slack on the far side.
    match middle_x - point.0 {
        1.0.. => canvas.text(&text, (area.left, middle_y), HPos::Left, font),
        ..-1.0 => canvas.text(&text, (area.right, middle_y), HPos::Right, font),
        _ => canvas.text(&text, (middle_x, middle_y), HPos::Center, font),
    }
    true
}

/// Small squares along a line, for labels to keep off.
fn trail(from: Spot, to: Spot) -> impl Iterator<Item = Area> {
    let steps = ((to.0 - from.0).hypot(to.1 - from.1) / 3.0).ceil();
    (1..steps as usize).map(move |step| {
        let share = step as f64 / steps;
        Area::around((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share), 2.0, 2.0)
    })
}
