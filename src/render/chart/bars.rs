//! Bars with intervals: vertical if their names fit under them, and otherwise horizontal.

use plotters::prelude::{Color, Rectangle};
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::frame::{Frame, LABEL_GAP, PlotAxes, ValueAxis, standard_width, value_scale};
use super::geometry::{Position, Rect, at};
use super::legend;
use super::marks::{levels, marked_values};
use super::scale::Scale;
use super::theme::{INK, MARGIN, Pen, WHISKER_WIDTH, series_fill};
use super::values::{
    all_estimates, axis_title, decimals, estimate_at, extent, interval, is_drawable, number,
};
use crate::document::{Chart, Series};
use crate::stats::Estimate;

const MAX_THICKNESS: f64 = 72.0;
/// Grouped bars that would be thinner than this are drawn horizontally.
const MIN_THICKNESS: f64 = 4.0;

/// The room that each category has for its group of bars, in pixels across the bars.
struct BarGroups {
    count: usize,
    /// The distance from one group to the next.
    pitch: f64,
    /// The distance from the start of a category's room to the middle of its group.
    middle: f64,
    /// The thickness of one bar, with the gap beside it.
    thickness: f64,
}

pub(super) fn vertical(
    canvas: &mut Canvas,
    chart: &Chart,
    categories: &[String],
    series: &[Series],
) {
    let y = value_scale(canvas, chart, extent(all_estimates(series)).chain([0.0]));
    let pitch = standard_width(canvas, &y) / categories.len() as f64;
    let thickness = (pitch * 0.76 / series.len() as f64).min(MAX_THICKNESS);
    let x = Scale::columns(categories, pitch, canvas.size.font());
    if x.font.is_rotated || (series.len() > 1 && thickness < MIN_THICKNESS) {
        return horizontal(canvas, chart, categories, series);
    }
    let frame = Frame::standard(canvas, chart, x, y);
    let groups = BarGroups {
        count: categories.len(),
        pitch,
        middle: pitch / 2.0,
        thickness,
    };
    let mut bars = draw_bars(canvas, &frame, &groups, series);
    frame.draw_guides(canvas, chart);

    // The bars' numbers get three digits, or two, or are left out if even those do not fit.
    bars.retain(|(_, estimate)| is_drawable(estimate.value));
    let room = if series.len() == 1 {
        pitch - 5.0
    } else {
        thickness - 3.0
    };
    let font = canvas.size.data_font();
    for digits in [3.0, 2.0] {
        let decimals = decimals(all_estimates(series), chart.y.unit, digits);
        let labels = bars
            .iter()
            .map(|(_, estimate)| number(chart.y.unit, estimate.value, decimals));
        if font.widest(labels.clone()) <= room {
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

/// A vertical bar's number goes beyond its whisker, and beyond a guide that would run through it.
fn label_position(chart: &Chart, frame: &Frame, place: f64, estimate: &Estimate) -> Position {
    let [low, high] = interval(estimate);
    let is_negative = estimate.value < 0.0;
    let outward = if is_negative { 1.0 } else { -1.0 };
    let mut position = frame.position(place, if is_negative { low } else { high });
    position.y += 9.0 * outward;
    let mut heights = levels(chart).map(|guide| frame.position(place, guide.value).y);
    if let Some(level) = heights.find(|level| (level - position.y).abs() < 8.0) {
        position.y = level + 8.0 * outward;
    }
    position
}

/// Draws a row for each category: its name, its bars, and their numbers in a column on the right.
/// The names stand beside their bars if they all fit there, and otherwise above them.
pub(super) fn horizontal(
    canvas: &mut Canvas,
    chart: &Chart,
    categories: &[String],
    series: &[Series],
) {
    let (name_axis, value_axis) = chart.bar_axes();
    let size = canvas.size;
    legend::draw(canvas, chart, Vec::new());
    canvas.paragraph(&name_axis.label, size.muted_font());

    let room_beside = size
        .font()
        .widest(categories)
        .min(size.width() * 0.36)
        .ceil();
    let are_beside = categories
        .iter()
        .all(|name| size.font().fits(name, room_beside, 2));
    let font = if are_beside {
        size.font()
    } else {
        size.data_font()
    };
    let room = if are_beside {
        room_beside
    } else {
        canvas.right() - MARGIN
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

    let decimals = decimals(all_estimates(series), value_axis.unit, 3.0);
    let numbers = all_estimates(series).map(|one| number(value_axis.unit, one.value, decimals));
    let left = MARGIN + LABEL_GAP + if are_beside { room } else { 0.0 };
    let width = canvas.right() - size.data_font().widest(numbers) - 10.0 - left;
    let area = Rect::new(left, canvas.cursor + 4.0, width, pitch * names.len() as f64);
    let values = extent(all_estimates(series))
        .chain(marked_values(chart))
        .chain([0.0]);
    let x = Scale::tight(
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

    let groups = BarGroups {
        count: names.len(),
        pitch,
        middle,
        thickness,
    };
    for (place, estimate) in draw_bars(canvas, &frame, &groups, series) {
        let label = number(value_axis.unit, estimate.value, decimals);
        let position = at(canvas.right(), frame.position(place, 0.0).y);
        canvas.text(&label, position, HPos::Right, size.data_font());
    }
    frame.draw_guides(canvas, chart);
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

/// Draws every bar with its whisker. Returns the place and the estimate of each, defined or not.
fn draw_bars(
    canvas: &Canvas,
    frame: &Frame,
    groups: &BarGroups,
    series: &[Series],
) -> Vec<(f64, Estimate)> {
    let BarGroups {
        count,
        pitch,
        middle,
        thickness,
    } = *groups;
    // A bar reaches `half` to each side of its place, and the caps of its whisker reach `cap`.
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
                frame.point(place - half, 0.0),
                frame.point(place + half, estimate.value),
            ];
            frame.draw(Rectangle::new(
                corners,
                series_fill(colour_index, one.tone).filled(),
            ));
            let [low, high] = interval(&estimate);
            if !estimate.exact && low < high {
                // Plotters' `ErrorBar` would add a ring around the value.
                let path = [
                    (-cap, low),
                    (cap, low),
                    (0.0, low),
                    (0.0, high),
                    (-cap, high),
                    (cap, high),
                ];
                let path = path.map(|(aside, value)| (place + aside, value));
                frame.line(canvas, path, Pen::solid(INK, WHISKER_WIDTH));
            }
        }
    }
    bars
}
