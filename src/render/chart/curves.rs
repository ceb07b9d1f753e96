//! Charts whose x axis is numeric: line charts, histograms and stacked area charts.

use plotters::prelude::{AreaSeries, Circle, Color, Polygon, Rectangle};

use super::canvas::Canvas;
use super::frame::{Frame, value_scale};
use super::geometry::subpixels;
use super::marks::reference_lines;
use super::scale::Scale;
use super::theme::{
    BACKGROUND_COLOUR, ERROR_BAR_LINE_WIDTH, FOREGROUND_COLOUR, Pen, series_fill, series_pen,
};
use super::values::{
    all_estimates, estimate_at, interval_limits, is_drawable, values_with_interval_limits,
};
use crate::document::{Chart, Series, Tone, Unit};
use crate::stats::Estimate;

/// A curve with more points than this has its neighbouring points averaged before it is drawn,
/// since they would nearly share a pixel.
const MAX_CURVE_POINTS: usize = 400;
/// In a line chart, a line with more data points than this is drawn without a dot at each point.
const MAX_POINTS_WITH_DOTS: usize = 20;

/// One point of a plotted curve: its x coordinate, and the estimate of y at that x.
type CurvePoint = (f64, Estimate);

/// Draws a line chart. Returns the x positions of the first and last data points, as fractions of
/// the picture's width.
pub(super) fn draw_lines(
    canvas: &mut Canvas,
    chart: &Chart,
    x: &[f64],
    series: &[Series],
) -> Option<[f64; 2]> {
    let x_scale = numeric_x_scale(canvas, chart, x, are_whole(x)).padded(0.02);
    let y_scale = value_scale(
        canvas,
        chart,
        values_with_interval_limits(all_estimates(series)),
    );
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);
    let order = sorted_with_indices(x);
    let mut curves = Vec::new();
    for (index, one) in series.iter().enumerate() {
        let points = order.iter().map(|&(x, point)| (x, estimate_at(one, point)));
        curves.push((downsampled(points.collect()), series_pen(index, one.tone)));
    }
    for (curve, pen) in &curves {
        for run in defined_runs(curve).filter(|run| run.iter().any(|(_, y)| !y.exact)) {
            let lows = run.iter().map(|(x, y)| (*x, interval_limits(y)[0]));
            let highs = run.iter().map(|(x, y)| (*x, interval_limits(y)[1]));
            let outline = Vec::from_iter(lows.chain(highs.rev()));
            if run.len() == 1 {
                frame.line(
                    canvas,
                    outline,
                    Pen::solid(pen.colour, ERROR_BAR_LINE_WIDTH),
                );
            } else {
                frame.draw(Polygon::new(outline, pen.colour.mix(0.18)));
            }
        }
    }
    frame.draw_reference_lines(canvas, chart);
    for (curve, pen) in &curves {
        for run in defined_runs(curve) {
            frame.line(canvas, run.iter().map(|(x, y)| (*x, y.value)), *pen);
            if run.len() == 1 || (curve.len() <= MAX_POINTS_WITH_DOTS && series.len() <= 4) {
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
    Some(ends.map(|(x, _)| frame.pixel_position(*x, 0.0).x / canvas.size.width()))
}

pub(super) fn draw_histogram(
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
    let x_scale = numeric_x_scale(canvas, chart, &[start, end], true);
    let x_span = x_scale.end - x_scale.start;
    let y_scale = value_scale(
        canvas,
        chart,
        values_with_interval_limits(values).chain([0.0]),
    );
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);

    let middles = (0..).map(|bin| start + (f64::from(bin) + 0.5) * bin_width);
    let bars = downsampled(middles.zip(values.iter().copied()).collect());
    let half = (end - start) / bars.len() as f64 / 2.0;
    let pixel = x_span / frame.area.width();
    let fill = series_fill(0, tone).filled();
    for run in defined_runs(&bars) {
        if half >= 3.0 * pixel {
            // These histogram bars are at least six pixels wide, so each gives up one pixel to
            // leave a gap between neighbours.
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
    let whisker = Pen::solid(
        FOREGROUND_COLOUR,
        (half / pixel / 2.0).clamp(0.3, ERROR_BAR_LINE_WIDTH),
    );
    for (x, estimate) in defined_runs(&bars).flatten() {
        let [low, high] = interval_limits(estimate).map(|end| frame.pixel_position(*x, end));
        if low.y - high.y >= 1.0 {
            canvas.line(&[low, high], whisker);
        }
    }
    frame.draw_reference_lines(canvas, chart);
}

pub(super) fn draw_stacked_areas(canvas: &mut Canvas, chart: &Chart, x: &[f64], series: &[Series]) {
    let mut columns = sorted_with_indices(x);
    if let [(x, index)] = columns[..] {
        columns = vec![(x - 0.5, index), (x + 0.5, index)];
    }
    let places = Vec::from_iter(columns.iter().map(|(x, _)| *x));
    let totals = columns
        .iter()
        .map(|(_, index)| stacked_height(series, *index).value);
    let x_scale = numeric_x_scale(canvas, chart, &places, are_whole(x));
    let y_scale = value_scale(canvas, chart, totals.chain([0.0]));
    let frame = Frame::standard(canvas, chart, x_scale, y_scale);
    // The layers of the stacked chart are drawn from the top one down. Each is filled all the way
    // to zero, and the next layer drawn then covers its lower part.
    for (layer, one) in series.iter().enumerate().rev() {
        let top = columns
            .iter()
            .map(|&(x, index)| (x, stacked_height(&series[..=layer], index)));
        let top = downsampled(top.collect())
            .into_iter()
            .map(|(x, y)| (x, y.value));
        let area = AreaSeries::new(top.clone(), 0.0, series_fill(layer, one.tone));
        area.for_each(|part| frame.draw(part));
        if layer + 1 < series.len() {
            frame.line(canvas, top, Pen::solid(BACKGROUND_COLOUR, 0.8));
        }
    }
    frame.draw_reference_lines(canvas, chart);
}

/// Builds a numeric x axis that covers `x_values` and the chart's vertical reference lines. If
/// `are_whole` is set and the axis holds plain numbers, its ticks lie only on integers.
pub(super) fn numeric_x_scale(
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
    let verticals = reference_lines(chart)
        .into_iter()
        .filter(|guide| !guide.is_level);
    let values = verticals
        .map(|guide| guide.value)
        .chain(places.iter().copied());
    Scale::fitted_to_values(
        values,
        unit,
        canvas.size.wide_or_narrow(11.0, 6.0),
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

/// The x values that can be plotted, in ascending order. Each is paired with its original index in
/// `x`, which is also the index of its y value in each series.
fn sorted_with_indices(x: &[f64]) -> Vec<(f64, usize)> {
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

/// Reduces `curve` to at most [`MAX_CURVE_POINTS`] points. Each run of neighbouring points becomes
/// one point, whose value is their mean and whose interval spans all their intervals.
fn downsampled(curve: Vec<CurvePoint>) -> Vec<CurvePoint> {
    if curve.len() <= MAX_CURVE_POINTS {
        return curve;
    }
    let mut merged = Vec::new();
    for points in curve.chunks(curve.len().div_ceil(MAX_CURVE_POINTS)) {
        let drawn = Vec::from_iter(defined_runs(points).flatten().map(|(_, y)| y));
        let mean = drawn.iter().map(|y| y.value).sum::<f64>() / drawn.len() as f64;
        let low = drawn.iter().map(|y| y.low).fold(mean, f64::min);
        let high = drawn.iter().map(|y| y.high).fold(mean, f64::max);
        let x = points[0].0.midpoint(points[points.len() - 1].0);
        merged.push((x, Estimate::new(mean, low, high)));
    }
    merged
}
