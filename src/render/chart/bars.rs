//! Bar charts with error bars. The bars are vertical if the categories' names fit under them, and
//! otherwise horizontal.

use plotters::prelude::{Color, Rectangle};
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::frame::{AXIS_LABEL_GAP, Frame, PlotAxes, ValueAxis, standard_plot_width, value_scale};
use super::geometry::{Position, Rect, at};
use super::legend;
use super::marks::{reference_mark_values, value_reference_lines};
use super::scale::Scale;
use super::theme::{ERROR_BAR_LINE_WIDTH, FOREGROUND_COLOUR, MARGIN, Pen, series_fill};
use super::values::{
    all_estimates, axis_title, estimate_at, format_number, interval_limits, is_drawable,
    label_decimal_places, values_with_interval_limits,
};
use crate::document::{Chart, Series};
use crate::stats::Estimate;

const MAX_BAR_THICKNESS: f64 = 72.0;
/// If a chart has several series and its vertical bars would be thinner than this many pixels, the
/// chart is drawn with horizontal bars.
const MIN_BAR_THICKNESS: f64 = 4.0;

/// The spacing of a bar chart, in which each category has one bar for each series. Lengths are in
/// pixels, along the axis of categories.
struct BarSpacing {
    count: usize,
    /// The distance in pixels from one category's bars to the next category's bars.
    pitch: f64,
    /// The distance in pixels from the start of a category's slot on the axis to the centre of that
    /// category's bars.
    middle: f64,
    /// The thickness of one bar, with the gap beside it.
    thickness: f64,
}

pub(super) fn draw_vertical(
    canvas: &mut Canvas,
    chart: &Chart,
    categories: &[String],
    series: &[Series],
) {
    let y = value_scale(
        canvas,
        chart,
        values_with_interval_limits(all_estimates(series)).chain([0.0]),
    );
    let pitch = standard_plot_width(canvas, &y) / categories.len() as f64;
    let thickness = (pitch * 0.76 / series.len() as f64).min(MAX_BAR_THICKNESS);
    let x = Scale::columns(categories, pitch, canvas.size.font());
    if x.font.is_rotated || (series.len() > 1 && thickness < MIN_BAR_THICKNESS) {
        return draw_horizontal(canvas, chart, categories, series);
    }
    let frame = Frame::standard(canvas, chart, x, y);
    let groups = BarSpacing {
        count: categories.len(),
        pitch,
        middle: pitch / 2.0,
        thickness,
    };
    let mut bars = draw_bars(canvas, &frame, &groups, series);
    frame.draw_reference_lines(canvas, chart);

    // Label each bar with its value, to three significant digits if all the labels fit, and else to
    // two. If two digits do not fit either, the bars get no labels.
    bars.retain(|(_, estimate)| is_drawable(estimate.value));
    let room = if series.len() == 1 {
        pitch - 5.0
    } else {
        thickness - 3.0
    };
    let font = canvas.size.data_label_font();
    for digits in [3.0, 2.0] {
        let decimals = label_decimal_places(all_estimates(series), chart.y.unit, digits);
        let labels = bars
            .iter()
            .map(|(_, estimate)| format_number(chart.y.unit, estimate.value, decimals));
        if font.max_text_width(labels.clone()) <= room {
            for (label, (place, estimate)) in labels.zip(&bars) {
                let position = label_position(chart, &frame, *place, estimate);
                if position.y <= frame.area.bottom + 2.0 {
                    canvas.text(&label, position, HPos::Center, font);
                }
            }
            break;
        }
    }
}

/// Where to write a vertical bar's value: just past the outer end of its error bar. If a dashed
/// reference line would run through the text there, the text moves past that line.
fn label_position(chart: &Chart, frame: &Frame, place: f64, estimate: &Estimate) -> Position {
    let [low, high] = interval_limits(estimate);
    let is_negative = estimate.value < 0.0;
    let outward = if is_negative { 1.0 } else { -1.0 };
    let mut position = frame.pixel_position(place, if is_negative { low } else { high });
    position.y += 9.0 * outward;
    let mut heights =
        value_reference_lines(chart).map(|guide| frame.pixel_position(place, guide.value).y);
    if let Some(level) = heights.find(|level| (level - position.y).abs() < 8.0) {
        position.y = level + 8.0 * outward;
    }
    position
}

/// Draws a row for each category: its name, its bars, and their numbers in a column on the right.
/// The names stand beside their bars if they all fit there, and otherwise above them.
pub(super) fn draw_horizontal(
    canvas: &mut Canvas,
    chart: &Chart,
    categories: &[String],
    series: &[Series],
) {
    let (name_axis, value_axis) = chart.bar_axes();
    let size = canvas.size;
    legend::draw(canvas, chart, Vec::new());
    canvas.draw_paragraph(&name_axis.label, size.muted_font());

    let room_beside = size
        .font()
        .max_text_width(categories)
        .min(size.width() * 0.36)
        .ceil();
    let are_beside = categories
        .iter()
        .all(|name| size.font().fits(name, room_beside, 2));
    let font = if are_beside {
        size.font()
    } else {
        size.data_label_font()
    };
    let room = if are_beside {
        room_beside
    } else {
        canvas.right_margin_x() - MARGIN
    };
    let names = Vec::from_iter(categories.iter().map(|name| font.wrapped(name, room, 2)));
    let name_height = names
        .iter()
        .map(|name| font.height(name))
        .fold(0.0, f64::max);

    let thickness = if series.len() == 1 && names.len() <= 20 {
        20.0
    } else {
        14.0
    };
    let group_height = thickness * series.len() as f64;
    let gap = if series.len() == 1 { 6.0 } else { 10.0 };
    let pitch = gap
        + if are_beside {
            name_height.max(group_height)
        } else {
            name_height + group_height
        };
    let middle = if are_beside {
        pitch / 2.0
    } else {
        (pitch + name_height) / 2.0
    };

    let decimals = label_decimal_places(all_estimates(series), value_axis.unit, 3.0);
    let numbers =
        all_estimates(series).map(|one| format_number(value_axis.unit, one.value, decimals));
    let left = MARGIN + AXIS_LABEL_GAP + if are_beside { room } else { 0.0 };
    let width =
        canvas.right_margin_x() - size.data_label_font().max_text_width(numbers) - 10.0 - left;
    let area = Rect::new(left, canvas.cursor + 4.0, width, pitch * names.len() as f64);
    let values = values_with_interval_limits(all_estimates(series))
        .chain(reference_mark_values(chart))
        .chain([0.0]);
    let x = Scale::fitted_to_values(
        values,
        value_axis.unit,
        (width / 45.0).max(4.0),
        size.muted_font(),
    );
    let mut y = Scale::rows(categories, pitch, room, font);
    if !are_beside {
        y.ticks.clear();
    }
    let axes = PlotAxes {
        area,
        x,
        y,
        x_title: axis_title(value_axis),
        value_axis: ValueAxis::X,
    };
    let frame = Frame::new(canvas, chart, axes);

    let groups = BarSpacing {
        count: names.len(),
        pitch,
        middle,
        thickness,
    };
    let mut bars = draw_bars(canvas, &frame, &groups, series);
    // Among several series a missing bar speaks for itself, but a lone one would look like a zero.
    bars.retain(|(_, estimate)| series.len() == 1 || !estimate.value.is_nan());
    for (place, estimate) in bars {
        let label = format_number(value_axis.unit, estimate.value, decimals);
        let position = at(canvas.right_margin_x(), frame.pixel_position(place, 0.0).y);
        canvas.text(&label, position, HPos::Right, size.data_label_font());
    }
    frame.draw_reference_lines(canvas, chart);
    if !are_beside {
        for (row, name) in names.iter().enumerate() {
            let bars_top = area.top + row as f64 * pitch + middle - group_height / 2.0;
            canvas.text(
                name,
                at(MARGIN, bars_top - font.height(name) / 2.0),
                HPos::Left,
                font,
            );
        }
    }
}

/// Draws every bar with its error bar. Returns each bar's coordinate on the axis of categories,
/// with its estimate. Bars whose value is undefined are not drawn, but are still returned.
fn draw_bars(
    canvas: &Canvas,
    frame: &Frame,
    groups: &BarSpacing,
    series: &[Series],
) -> Vec<(f64, Estimate)> {
    let BarSpacing {
        count,
        pitch,
        middle,
        thickness,
    } = *groups;
    // `half` is half of a bar's thickness, and `cap` is half the length of the crosspiece at each
    // end of its error bar. Both are in axis units, where a category is 1 wide.
    let half = (thickness / 2.0 - (thickness / 12.0).min(1.0)) / pitch;
    let cap = (thickness / 5.0).min(4.5) / pitch;
    let colours_by_sign = series.len() == 1 && frame.value_axis == ValueAxis::X;
    let mut bars = Vec::new();
    for (index, one) in series.iter().enumerate() {
        let offset = middle + (index as f64 + 0.5 - series.len() as f64 / 2.0) * thickness;
        for category in 0..count {
            let place = category as f64 + offset / pitch;
            let estimate = estimate_at(one, category);
            bars.push((place, estimate));
            if !is_drawable(estimate.value) {
                continue;
            }
            let colour_index = if colours_by_sign && estimate.value < 0.0 {
                1
            } else {
                index
            };
            let corners = [
                frame.to_xy(place - half, 0.0),
                frame.to_xy(place + half, estimate.value),
            ];
            frame.draw(Rectangle::new(
                corners,
                series_fill(colour_index, one.tone).filled(),
            ));
            let [low, high] = interval_limits(&estimate);
            if !estimate.exact && low < high {
                // We draw the error bar as a plain path, because the plotters library's `ErrorBar`
                // would add a circle at the value.
                let path = [
                    (-cap, low),
                    (cap, low),
                    (0.0, low),
                    (0.0, high),
                    (-cap, high),
                    (cap, high),
                ];
                let path = path.map(|(aside, value)| (place + aside, value));
                frame.line(
                    canvas,
                    path,
                    Pen::solid(FOREGROUND_COLOUR, ERROR_BAR_LINE_WIDTH),
                );
            }
        }
    }
    bars
}
