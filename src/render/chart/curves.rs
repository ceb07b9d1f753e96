//! Charts along an axis of numbers: lines, histograms and stacks.

use plotters::prelude::{AreaSeries, Color, LineSeries, PathElement, Polygon, Rectangle};

use super::axes;
use super::canvas::Canvas;
use super::geometry::subpixels;
use super::legend::{Swatch, series_keys};
use super::numbers::at;
use super::theme::{INK, PAPER, WHISKER_WIDTH, pen, series_colour, series_fill, series_pen};
use super::ticks::{bounds, is_drawable, reach};
use crate::document::{Chart, Series, Tone};
use crate::stats::Estimate;

/// Beyond this many points, neighbours share a pixel and are drawn as one.
const MOST_POINTS: usize = 400;
const MOST_DOTS: usize = 20;

pub(super) fn lines(canvas: &mut Canvas, chart: &Chart, x: &[f64], series: &[Series]) {
    let y = axes::upward(canvas, chart, reach(series.iter().flat_map(|one| &one.values)));
    let across = axes::rightward(canvas, chart, x.iter().copied(), are_whole(x)).padded(0.02);
    let mut frame = axes::open(canvas, chart, across, y, series_keys(series, |paint| Swatch::Line(series_pen(paint))));
    let order = ascending(x);
    canvas.line_ends =
        order.first().zip(order.last()).map(|(&first, &last)| [first, last].map(|end| frame.spot(x[end], 0.0).0));
    let curve = |one: &Series| condensed(order.iter().map(|&index| (x[index], at(&one.values, index))).collect());
    let curves: Vec<_> = series.iter().map(curve).collect();
    for (index, curve) in curves.iter().enumerate() {
        for run in runs(curve).filter(|run| run.iter().any(|(_, estimate)| !estimate.exact)) {
            let edge = |side: usize| run.iter().map(move |(x, estimate)| (*x, bounds(estimate)[side]));
            let (band, colour) =
                (edge(0).chain(edge(1).rev()).collect::<Vec<_>>(), series_colour((index, series[index].tone)));
            match run {
                [_] => frame.draw([PathElement::new(band, pen(colour, WHISKER_WIDTH))]),
                _ => frame.draw([Polygon::new(band, colour.mix(0.18))]),
            }
        }
    }
    frame.draw_guides(chart);
    for (index, curve) in curves.iter().enumerate() {
        for run in runs(curve) {
            let has_dots = run.len() == 1 || (curve.len() <= MOST_DOTS && series.len() <= 4);
            let line = LineSeries::new(
                run.iter().map(|(x, y)| (*x, y.value)),
                series_pen((index, series[index].tone)).filled(),
            );
            frame.draw(line.point_size(if has_dots { subpixels(3.2) as u32 } else { 0 }));
        }
    }
}

pub(super) fn histogram(
    canvas: &mut Canvas,
    chart: &Chart,
    first: u32,
    width: u32,
    values: &[Estimate],
    tone: Option<Tone>,
) {
    let fill = series_fill((0, tone));
    let width = f64::from(width.max(1));
    let edge = |index: usize| f64::from(first) - 0.5 + index as f64 * width;
    let ends = [edge(0), edge(values.len())];
    let y = axes::upward(canvas, chart, reach(values).chain([0.0]));
    let across = axes::rightward(canvas, chart, ends.into_iter(), true);
    let pixel = (across.high - across.low) / axes::width(canvas, &y);
    let mut frame = axes::open(canvas, chart, across, y, Vec::new());
    let bars = condensed(values.iter().enumerate().map(|(index, value)| (edge(index) + width / 2.0, *value)).collect());
    let half = (ends[1] - ends[0]) / bars.len() as f64 / 2.0;
    for run in runs(&bars) {
        if half >= 3.0 * pixel {
            let half = half - pixel / 2.0;
            frame.draw(run.iter().map(|(x, y)| Rectangle::new([(x - half, 0.0), (x + half, y.value)], fill)));
        } else {
            let steps = run.iter().flat_map(|(x, y)| [(x - half, y.value), (x + half, y.value)]);
            frame.draw(AreaSeries::new(steps, 0.0, fill));
        }
    }
    for (x, estimate) in runs(&bars).flatten() {
        let [low, high] = bounds(estimate);
        if frame.spot(*x, low).1 - frame.spot(*x, high).1 >= 1.0 {
            let pen = pen(INK, (half / pixel / 2.0).clamp(0.3, WHISKER_WIDTH));
            frame.draw([PathElement::new([(*x, low), (*x, high)], pen)]);
        }
    }
    frame.draw_guides(chart);
}

pub(super) fn stack(canvas: &mut Canvas, chart: &Chart, x: &[f64], series: &[Series]) {
    let order = ascending(x);
    let every = order.len().div_ceil(MOST_POINTS).max(1);
    let shown = order.iter().enumerate().filter(|(place, _)| place % every == 0 || place + 1 == order.len());
    let mut columns: Vec<(f64, usize)> = shown.map(|(_, &index)| (x[index], index)).collect();
    if let [(x, index)] = columns[..] {
        columns = vec![(x - 0.5, index), (x + 0.5, index)];
    }
    let height = |layers: usize, index: usize| -> f64 {
        series[..layers].iter().map(|one| at(&one.values, index).value).filter(|&value| is_drawable(value)).sum()
    };
    let y = axes::upward(canvas, chart, columns.iter().map(|&(_, index)| height(series.len(), index)).chain([0.0]));
    let across = axes::rightward(canvas, chart, columns.iter().map(|column| column.0), are_whole(x));
    let mut frame = axes::open(canvas, chart, across, y, series_keys(series, |paint| Swatch::Fill(series_fill(paint))));
    // Each layer is filled down to zero, and the next one covers its lower part.
    for layers in (1..=series.len()).rev() {
        let edge = columns.iter().map(|&(x, index)| (x, height(layers, index)));
        let area = AreaSeries::new(edge, 0.0, series_fill((layers - 1, series[layers - 1].tone)));
        frame.draw(if layers < series.len() { area.border_style(pen(PAPER, 0.8)) } else { area });
    }
    frame.draw_guides(chart);
}

fn are_whole(x: &[f64]) -> bool {
    x.iter().all(|x| x.fract() == 0.0)
}

/// The indexes of the drawable `x`, from left to right.
fn ascending(x: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..x.len()).filter(|&index| is_drawable(x[index])).collect();
    order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    order
}

/// The stretches between undefined values.
fn runs(curve: &[(f64, Estimate)]) -> impl Iterator<Item = &[(f64, Estimate)]> {
    curve.split(|(_, estimate)| !is_drawable(estimate.value)).filter(|run| !run.is_empty())
}

/// At most [`MOST_POINTS`]: neighbours become their mean, with an interval that spans all of theirs.
fn condensed(curve: Vec<(f64, Estimate)>) -> Vec<(f64, Estimate)> {
    if curve.len() <= MOST_POINTS {
        return curve;
    }
    let merged = |points: &[(f64, Estimate)]| {
        let drawn = || points.iter().map(|point| point.1).filter(|estimate| is_drawable(estimate.value));
        let mean = drawn().map(|estimate| estimate.value).sum::<f64>() / drawn().count() as f64;
        let low = drawn().map(|estimate| estimate.low).fold(mean, f64::min);
        let high = drawn().map(|estimate| estimate.high).fold(mean, f64::max);
        (points[0].0.midpoint(points[points.len() - 1].0), Estimate::new(mean, low, high))
    };
    curve.chunks(curve.len().div_ceil(MOST_POINTS)).map(merged).collect()
}
