//! Labelled points, with the frontier joined.

use super::axes::{Across, Axes, marked_values};
use super::canvas::Canvas;
use super::geometry::{Align, Area, Spot};
use super::legend::{Key, Swatch};
use super::theme::{BASELINE, MUTED, PAPER, Pen};
use super::ticks::{Ticks, bounds, is_drawable, reach};
use crate::document::{Chart, Point};

const RADIUS: f64 = 4.5;
/// The gaps tried between a point and its label. Past the first, a thin line joins them.
const GAPS: [f64; 4] = [8.0, 18.0, 32.0, 50.0];
const DIRECTIONS: [Spot; 8] =
    [(1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0), (1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0)];

pub(super) fn draw(canvas: &mut Canvas, chart: &Chart, points: &[Point]) {
    let mut points: Vec<&Point> =
        points.iter().filter(|point| is_drawable(point.x.value) && is_drawable(point.y.value)).collect();
    points.sort_by(|a, b| b.on_frontier.cmp(&a.on_frontier).then(a.x.value.total_cmp(&b.x.value)));
    let frontier_pen = Pen::series(0);
    let has_frontier = points.iter().any(|point| point.on_frontier);
    let keys = has_frontier.then(|| Key { label: "frontier".into(), swatch: Swatch::Line(frontier_pen) });
    let x = Axes::rightward(canvas, chart, reach(points.iter().map(|point| &point.x))).padded(0.07);
    let heights = reach(points.iter().map(|point| &point.y)).chain(marked_values(chart));
    let y = Ticks::round(heights, chart.y.unit, 7.0).padded(0.04);
    let axes = Axes::open(canvas, chart, Across::Numbers(x), y, keys.into_iter().collect());
    axes.draw_guides(canvas, chart);

    let spot = |point: &Point| axes.spot(point.x.value, point.y.value);
    let frontier: Vec<Spot> = points.iter().filter(|point| point.on_frontier).map(|point| spot(point)).collect();
    canvas.line(&frontier, frontier_pen);
    let crosses = points.iter().flat_map(|Point { x, y, .. }| {
        [bounds(x).map(|bound| axes.spot(bound, y.value)), bounds(y).map(|bound| axes.spot(x.value, bound))]
    });
    let crosses: Vec<[Spot; 2]> = crosses.collect();
    canvas.strokes(&crosses, Pen::solid(MUTED, 1.0));
    for point in points.iter().rev() {
        canvas.dot(spot(point), RADIUS + 1.0, PAPER);
        canvas.dot(spot(point), RADIUS, Pen::series(usize::from(has_frontier && !point.on_frontier)).colour);
    }

    let mut obstacles: Vec<Area> =
        points.iter().map(|point| Area::around(spot(point), 2.0 * RADIUS, 2.0 * RADIUS)).collect();
    obstacles.extend(frontier.windows(2).flat_map(|ends| trail(ends[0], ends[1])));
    obstacles.extend(crosses.iter().map(|&[from, to]| Area::between(from, to).grown(1.0, 1.0)));
    let named = points.iter().filter(|point| !point.label.is_empty());
    let unplaced = named.filter(|point| !label(canvas, &point.label, spot(point), axes.area, &mut obstacles)).count();
    if unplaced > 0 {
        let note = format!("No room to name {unplaced} of the points: see the table.");
        canvas.caption(&note, axes.area);
    }
}

/// Writes `text` at the first free place around `point`, and says whether there was one.
fn label(canvas: &mut Canvas, text: &str, point: Spot, plot: Area, obstacles: &mut Vec<Area>) -> bool {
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
        let crosses_text = || trail(point, area.nearest_to(point)).any(|step| !canvas.is_free(step));
        plot.grown(4.0, 6.0).holds(area)
            && canvas.is_free(area)
            && !obstacles.iter().any(|other| other.overlaps(area))
            && !crosses_text()
    };
    let Some((gap, area)) = places.find(is_free) else { return false };
    let (end, (middle_x, middle_y)) = (area.nearest_to(point), area.centre());
    if gap > GAPS[0] {
        let start = Area::around(point, 2.0 * RADIUS, 2.0 * RADIUS).nearest_to(end);
        canvas.line(&[start, end], Pen::solid(BASELINE, 0.8));
        obstacles.extend(trail(start, end));
    }
    // A narrower font must leave its slack on the far side.
    match middle_x - point.0 {
        1.0.. => canvas.text(&text, (area.left, middle_y), Align::Left, font),
        ..-1.0 => canvas.text(&text, (area.right, middle_y), Align::Right, font),
        _ => canvas.text(&text, (middle_x, middle_y), Align::Centre, font),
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
