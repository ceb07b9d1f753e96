//! Charts along an axis of numbers: lines, histograms and stacks.

use plotters::prelude::{AreaSeries, Circle, Color, Polygon, Rectangle};

use super::canvas::Canvas;
use super::frame::{Frame, value_scale};
use super::geometry::subpixels;
use super::marks::guides;
use super::scale::Scale;
use super::theme::{INK, PAPER, Pen, WHISKER_WIDTH, series_fill, series_pen};
use super::values::{all_estimates, estimate_at, extent, interval, is_drawable};
use crate::document::{Chart, Series, Tone, Unit};
use crate::stats::Estimate;

/// Beyond this many points, neighbours nearly share a pixel and are drawn as one.
const MAX_POINTS: usize = 400;
/// A line with more points than this has no dots on them.
const MAX_DOTS: usize = 20;

/// An `x`, and the estimate there.
type CurvePoint = (f64, Estimate);

/// Returns where the lines begin and end, as shares of the picture's width.
pub(super) fn lines(
    canvas: &mut Canvas,
    chart: &Chart,
    x: &[f64],
    series: &[Series],
) -> Option<[f64; 2]> {
    let x_scale = place_scale(canvas, chart, x, are_whole(x)).padded(0.02);
    let y_scale = value_scale(canvas, chart, extent(all_estimates(series)));
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);
    let order = ascending(x);
    let mut curves = Vec::new();
    for (index, one) in series.iter().enumerate() {
        let points = order.iter().map(|&(x, point)| (x, estimate_at(one, point)));
        curves.push((condensed(points.collect()), series_pen(index, one.tone)));
    }
    for (curve, pen) in &curves {
        for run in defined_runs(curve).filter(|run| run.iter().any(|(_, y)| !y.exact)) {
            let lows = run.iter().map(|(x, y)| (*x, interval(y)[0]));
            let highs = run.iter().map(|(x, y)| (*x, interval(y)[1]));
            let outline = Vec::from_iter(lows.chain(highs.rev()));
            if run.len() == 1 {
                frame.line(canvas, outline, Pen::solid(pen.colour, WHISKER_WIDTH));
            } else {
                frame.draw(Polygon::new(outline, pen.colour.mix(0.18)));
            }
        }
    }
    frame.draw_guides(canvas, chart);
    for (curve, pen) in &curves {
        for run in defined_runs(curve) {
            frame.line(canvas, run.iter().map(|(x, y)| (*x, y.value)), *pen);
            if run.len() == 1 || (curve.len() <= MAX_DOTS && series.len() <= 4) {
                for (x, y) in run {
                    frame.draw(Circle::new(
                        (*x, y.value),
                        subpixels(3.2),
                        pen.colour.filled(),
                    ));
                }
            }
        }
    }
    let ends = [order.first()?, order.last()?];
    Some(ends.map(|(x, _)| frame.position(*x, 0.0).x / canvas.size.width()))
}

pub(super) fn histogram(
    canvas: &mut Canvas,
    chart: &Chart,
    first: u32,
    bin_width: u32,
    values: &[Estimate],
    tone: Option<Tone>,
) {
    let bin_width = f64::from(bin_width.max(1));
    let start = f64::from(first) - 0.5;
    let end = start + values.len() as f64 * bin_width;
    let x_scale = place_scale(canvas, chart, &[start, end], true);
    let x_span = x_scale.end - x_scale.start;
    let y_scale = value_scale(canvas, chart, extent(values).chain([0.0]));
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);

    let middles = (0..).map(|bin| start + (f64::from(bin) + 0.5) * bin_width);
    let bars = condensed(middles.zip(values.iter().copied()).collect());
    let half = (end - start) / bars.len() as f64 / 2.0;
    let pixel = x_span / frame.area.width();
    let fill = series_fill(0, tone).filled();
    for run in defined_runs(&bars) {
        if half >= 3.0 * pixel {
            // Bars that are wide enough stand a pixel apart.
            let half = half - pixel / 2.0;
            for (x, y) in run {
                frame.draw(Rectangle::new([(x - half, 0.0), (x + half, y.value)], fill));
            }
        } else {
            let steps = run
                .iter()
                .flat_map(|(x, y)| [(x - half, y.value), (x + half, y.value)]);
            AreaSeries::new(steps, 0.0, fill).for_each(|part| frame.draw(part));
        }
    }
    let whisker = Pen::solid(INK, (half / pixel / 2.0).clamp(0.3, WHISKER_WIDTH));
    for (x, estimate) in defined_runs(&bars).flatten() {
        let [low, high] = interval(estimate).map(|end| frame.position(*x, end));
        if low.y - high.y >= 1.0 {
            canvas.line(&[low, high], whisker);
        }
    }
    frame.draw_guides(canvas, chart);
}

pub(super) fn stack(canvas: &mut Canvas, chart: &Chart, x: &[f64], series: &[Series]) {
    let mut columns = ascending(x);
    if let [(x, index)] = columns[..] {
        columns = vec![(x - 0.5, index), (x + 0.5, index)];
    }
    let places = Vec::from_iter(columns.iter().map(|(x, _)| *x));
    let totals = columns
        .iter()
        .map(|(_, index)| stacked_height(series, *index).value);
    let x_scale = place_scale(canvas, chart, &places, are_whole(x));
    let y_scale = value_scale(canvas, chart, totals.chain([0.0]));
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);
    // Each layer is filled down to zero, and the layer below it then covers its lower part.
    for (layer, one) in series.iter().enumerate().rev() {
        let top = columns
            .iter()
            .map(|&(x, index)| (x, stacked_height(&series[..=layer], index)));
        let top = condensed(top.collect())
            .into_iter()
            .map(|(x, y)| (x, y.value));
        let area = AreaSeries::new(top.clone(), 0.0, series_fill(layer, one.tone));
        area.for_each(|part| frame.draw(part));
        if layer + 1 < series.len() {
            frame.line(canvas, top, Pen::solid(PAPER, 0.8));
        }
    }
    frame.draw_guides(canvas, chart);
}

/// A horizontal axis that covers `places` and the chart's vertical guides. If the data are whole
/// numbers, so are its ticks.
pub(super) fn place_scale(
    canvas: &Canvas,
    chart: &Chart,
    places: &[f64],
    are_whole: bool,
) -> Scale {
    let unit = if are_whole && chart.x.unit == Unit::Number {
        Unit::Whole
    } else {
        chart.x.unit
    };
    let verticals = guides(chart).into_iter().filter(|guide| !guide.is_level);
    let values = verticals
        .map(|guide| guide.value)
        .chain(places.iter().copied());
    Scale::tight(
        values,
        unit,
        canvas.size.pick(11.0, 6.0),
        canvas.size.muted_font(),
    )
}

fn stacked_height(layers: &[Series], index: usize) -> Estimate {
    let heights = layers.iter().map(|layer| estimate_at(layer, index).value);
    Estimate::exact(heights.filter(|&height| is_drawable(height)).sum())
}

fn are_whole(x: &[f64]) -> bool {
    x.iter().all(|x| x.fract() == 0.0)
}

/// The drawable `x` from left to right, each with the index of its values in the series.
fn ascending(x: &[f64]) -> Vec<(f64, usize)> {
    let mut order = Vec::from_iter(x.iter().copied().zip(0..));
    order.retain(|(x, _)| is_drawable(*x));
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    order
}

/// The stretches of a curve between its undefined values.
fn defined_runs(curve: &[CurvePoint]) -> impl Iterator<Item = &[CurvePoint]> {
    curve
        .split(|(_, estimate)| !is_drawable(estimate.value))
        .filter(|run| !run.is_empty())
}

/// The curve with at most [`MAX_POINTS`] points. Neighbours become their mean, with an interval
/// that spans all of theirs.
fn condensed(curve: Vec<CurvePoint>) -> Vec<CurvePoint> {
    if curve.len() <= MAX_POINTS {
        return curve;
    }
    let mut merged = Vec::new();
    for points in curve.chunks(curve.len().div_ceil(MAX_POINTS)) {
        let drawn = Vec::from_iter(defined_runs(points).flatten().map(|(_, y)| y));
        let mean = drawn.iter().map(|y| y.value).sum::<f64>() / drawn.len() as f64;
        let low = drawn.iter().map(|y| y.low).fold(mean, f64::min);
        let high = drawn.iter().map(|y| y.high).fold(mean, f64::max);
        let x = points[0].0.midpoint(points[points.len() - 1].0);
        merged.push((x, Estimate::new(mean, low, high)));
    }
    merged
}
