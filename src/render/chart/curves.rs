//! Charts along an axis of numbers: lines, histograms and stacks.

use plotters::style::Color;

use super::axes::{Across, Axes, WHISKER};
use super::canvas::Canvas;
use super::geometry::{Area, Spot};
use super::legend::{Swatch, series_keys};
use super::numbers::at;
use super::theme::{PAPER, Pen, fill_colour};
use super::ticks::{Ticks, bounds, is_drawable, reach};
use crate::document::{Chart, Series};
use crate::stats::Estimate;

/// Beyond this many points, neighbours share a pixel and are drawn as one.
const MOST_POINTS: usize = 400;
const MOST_DOTS: usize = 20;

pub(super) fn lines(canvas: &mut Canvas, chart: &Chart, x: &[f64], series: &[Series]) {
    let y = Axes::upward(canvas, chart, reach(series.iter().flat_map(|one| &one.values)));
    let across = Across::Numbers(along(canvas, chart, x).padded(0.02));
    let keys = series_keys(series.iter().map(|one| &one.name), |index| Swatch::Line(Pen::series(index)));
    let axes = Axes::open(canvas, chart, across, y, keys);
    let order = ascending(x);
    let curve = |one: &Series| condensed(order.iter().map(|&index| (x[index], at(&one.values, index))).collect());
    let curves: Vec<_> = series.iter().map(curve).collect();
    for (index, curve) in curves.iter().enumerate() {
        for run in runs(curve).filter(|run| run.iter().any(|(_, estimate)| !estimate.exact)) {
            let edge = |side: usize| run.iter().map(move |(x, estimate)| (*x, bounds(estimate)[side]));
            let corners: Vec<Spot> = edge(0).chain(edge(1).rev()).map(|(x, y)| axes.spot(x, y)).collect();
            match run {
                [_] => canvas.line(&corners, Pen::solid(Pen::series(index).colour, 1.2)),
                _ => canvas.polygon(corners, Pen::series(index).colour.mix(0.18)),
            }
        }
    }
    axes.draw_guides(canvas, chart);
    for (index, curve) in curves.iter().enumerate() {
        let pen = Pen::series(index);
        for run in runs(curve) {
            let path: Vec<Spot> = run.iter().map(|(x, estimate)| axes.spot(*x, estimate.value)).collect();
            canvas.line(&path, pen);
            if path.len() == 1 || (curve.len() <= MOST_DOTS && series.len() <= 4) {
                path.iter().for_each(|&spot| canvas.dot(spot, 3.2, pen.colour));
            }
        }
    }
}

pub(super) fn histogram(canvas: &mut Canvas, chart: &Chart, first: u32, width: u32, values: &[Estimate]) {
    let width = f64::from(width.max(1));
    let edge = |index: usize| f64::from(first) - 0.5 + index as f64 * width;
    let y = Axes::upward(canvas, chart, reach(values).chain([0.0]));
    let across = Axes::rightward(canvas, chart, [edge(0), edge(values.len())].into_iter()).whole();
    let axes = Axes::open(canvas, chart, Across::Numbers(across), y, Vec::new());
    let bars = condensed(values.iter().enumerate().map(|(index, value)| (edge(index) + width / 2.0, *value)).collect());
    let half = (axes.x(edge(values.len())) - axes.x(edge(0))) / bars.len() as f64 / 2.0;
    let mut whiskers = Vec::new();
    for run in runs(&bars) {
        let tops = run.iter().map(|(x, estimate)| axes.spot(*x, estimate.value));
        if half >= 3.0 {
            let bar = |(x, y): Spot| Area::between((x - half + 0.5, axes.y(0.0)), (x + half - 0.5, y));
            tops.for_each(|top| canvas.rectangle(bar(top), fill_colour(0)));
        } else {
            let feet = [(axes.x(run[run.len() - 1].0) + half, axes.y(0.0)), (axes.x(run[0].0) - half, axes.y(0.0))];
            canvas.polygon(tops.flat_map(|(x, y)| [(x - half, y), (x + half, y)]).chain(feet), fill_colour(0));
        }
        whiskers.extend(run.iter().map(|(x, estimate)| bounds(estimate).map(|bound| axes.spot(*x, bound))));
    }
    whiskers.retain(|[low, high]| low.1 - high.1 >= 1.0);
    canvas.strokes(&whiskers, Pen { width: (half / 2.0).clamp(0.3, WHISKER.width), ..WHISKER });
    axes.draw_guides(canvas, chart);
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
    let y = Axes::upward(canvas, chart, columns.iter().map(|&(_, index)| height(series.len(), index)).chain([0.0]));
    let ends = Axes::rightward(canvas, chart, columns.iter().map(|column| column.0));
    let keys = series_keys(series.iter().map(|one| &one.name), |index| Swatch::Fill(fill_colour(index)));
    let axes = Axes::open(canvas, chart, Across::Numbers(whole_if_all_are(ends, x)), y, keys);
    let edge = |layers| columns.iter().map(|&(x, index)| axes.spot(x, height(layers, index))).collect::<Vec<_>>();
    for layer in 0..series.len() {
        canvas.polygon(edge(layer + 1).into_iter().chain(edge(layer).into_iter().rev()), fill_colour(layer));
    }
    (1..series.len()).for_each(|layer| canvas.line(&edge(layer), Pen::solid(PAPER, 0.8)));
    axes.draw_guides(canvas, chart);
}

fn along(canvas: &Canvas, chart: &Chart, x: &[f64]) -> Ticks {
    whole_if_all_are(Axes::rightward(canvas, chart, x.iter().copied()), x)
}

fn whole_if_all_are(ticks: Ticks, x: &[f64]) -> Ticks {
    if x.iter().all(|x| x.fract() == 0.0) { ticks.whole() } else { ticks }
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
