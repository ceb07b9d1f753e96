//! Bars with intervals: upright where their names fit under them, and lying otherwise.

use plotters::prelude::{PathElement, Rectangle, ShapeStyle};
use plotters::style::text_anchor::HPos;

use super::axes::{self, Categories};
use super::canvas::Canvas;
use super::font::Font;
use super::frame::{Direction, Frame};
use super::geometry::Area;
use super::legend::{self, Key, Swatch, mark_keys, series_keys};
use super::marks::{guides, marked_values};
use super::numbers::at;
use super::theme::{INK, MARGIN, WHISKER_WIDTH, pen, series_fill};
use super::ticks::{self, Ticks, bounds, is_drawable, reach};
use crate::document::{Chart, Plot, Series};
use crate::stats::Estimate;

const WIDEST_BAR: f64 = 72.0;
const THINNEST_BAR: f64 = 4.0;

pub(super) fn upright(canvas: &mut Canvas, chart: &Chart, categories: &[String], series: &[Series]) {
    let y = axes::upward(canvas, chart, reach(all(series)).chain([0.0]));
    let slot = axes::width(canvas, &y) / categories.len() as f64;
    let width = (slot * 0.76 / series.len() as f64).min(WIDEST_BAR);
    let names = Categories::new(categories, slot, canvas.size.font());
    if names.are_turned || (series.len() > 1 && width < THINNEST_BAR) {
        return lying(canvas, chart, categories, series);
    }
    let mut frame = axes::open(canvas, chart, Ticks::blank(0.0, categories.len() as f64), y, keys(series));
    names.draw(canvas, &frame);
    canvas.caption(&ticks::title(&chart.x), frame.area);

    let (half, cap) = (width / 2.0 - (width / 12.0).min(1.0), (width / 6.0).min(4.5));
    let mut bars = Vec::new();
    for (index, one) in series.iter().enumerate() {
        let middle = 0.5 + (index as f64 - (series.len() - 1) as f64 / 2.0) * width / slot;
        for (category, estimate) in one.values.iter().take(categories.len()).enumerate() {
            draw_bar(
                &mut frame,
                category as f64 + middle,
                half / slot,
                cap / slot,
                estimate,
                series_fill((index, one.tone)),
            );
            bars.extend(is_drawable(estimate.value).then_some((category as f64 + middle, estimate)));
        }
    }
    frame.draw_guides(chart);

    let (font, room) = (canvas.size.data_font(), if series.len() == 1 { slot - 5.0 } else { width - 3.0 });
    let labels = |digits| -> Vec<String> {
        let decimals = ticks::decimals(all(series), chart.y.unit, digits);
        bars.iter().map(|(_, estimate)| ticks::number(chart.y.unit, estimate.value, decimals)).collect()
    };
    let labels = [3.0, 2.0].into_iter().map(labels).find(|labels| font.widest(labels) <= room);
    for (label, &(place, estimate)) in labels.iter().flatten().zip(&bars) {
        // It stands beyond the whisker, and beyond a guide that would run through it.
        let (end, outward) = if estimate.value < 0.0 { (0, 1.0) } else { (1, -1.0) };
        let (x, tip) = frame.spot(place, bounds(estimate)[end]);
        let y = tip + 9.0 * outward;
        let mut levels = guides(chart).map(|guide| frame.spot(place, guide.value).1);
        let y = levels.find(|level| (level - y).abs() < 8.0).map_or(y, |level| level + 8.0 * outward);
        if y <= frame.area.bottom + 2.0 {
            canvas.text(label, (x, y), HPos::Center, font);
        }
    }
}

/// A row for each category: its name, its bars, and their values in a column on the right.
/// Names stand beside their bars if they all fit there, and otherwise above them.
pub(super) fn lying(canvas: &mut Canvas, chart: &Chart, categories: &[String], series: &[Series]) {
    let (names, values) =
        if let Plot::Ranking { .. } = chart.plot { (&chart.y, &chart.x) } else { (&chart.x, &chart.y) };
    let size = canvas.size;
    legend::draw(canvas, keys(series).into_iter().chain(mark_keys(chart, false)));
    canvas.paragraph(&names.label, size.muted_font());

    let room = size.font().widest(categories).min(size.width() * 0.36).ceil();
    let are_beside = categories.iter().all(|name| size.font().fits(name, room, 2));
    let (font, room) = if are_beside { (size.font(), room) } else { (size.data_font(), canvas.right() - MARGIN) };
    let thickness = if series.len() == 1 && categories.len() <= 20 { 20.0 } else { 14.0 };
    let bars_height = thickness * series.len() as f64;
    let top = canvas.cursor + 4.0;
    let mut bottom = top + 4.0;
    let mut rows = Vec::new();
    for name in categories {
        let name = font.wrapped(name, room, 2);
        let name_height = font.height(&name);
        let height = if are_beside { name_height.max(bars_height) } else { name_height + bars_height };
        let (name_spot, align, bars_top) = if are_beside {
            ((MARGIN + room, bottom + (height - name_height) / 2.0), HPos::Right, (height - bars_height) / 2.0)
        } else {
            ((MARGIN, bottom), HPos::Left, name_height)
        };
        rows.push((name, name_spot, align, bottom + bars_top));
        bottom += height + if series.len() > 1 { 10.0 } else { 6.0 };
    }

    let decimals = ticks::decimals(all(series), values.unit, 3.0);
    let number = |estimate: &Estimate| ticks::number(values.unit, estimate.value, decimals);
    let number_font = Font { colour: INK.into(), ..size.data_font() };
    let left = MARGIN + if are_beside { room + 10.0 } else { 8.0 };
    let area = Area { left, top, right: canvas.right() - number_font.widest(all(series).map(number)) - 10.0, bottom };
    let reached = reach(all(series)).chain(marked_values(chart)).chain([0.0]);
    let x = Ticks::tight(reached, values.unit, (area.width() / 45.0).max(4.0));
    // Rows differ in height, so their axis is in pixels.
    let mut frame = Frame::new(canvas, area, x, Ticks::blank(bottom, top), Direction::Right);
    frame.draw_mesh(chart);
    for (category, &(.., bars_top)) in rows.iter().enumerate() {
        for (index, one) in series.iter().enumerate() {
            let (estimate, half) = (at(&one.values, category), thickness / 2.0 - 1.0);
            let middle = bars_top + (index as f64 + 0.5) * thickness;
            let fill =
                series_fill((if series.len() == 1 { usize::from(estimate.value < 0.0) } else { index }, one.tone));
            draw_bar(&mut frame, middle, half, half / 2.0, &estimate, fill);
            canvas.text(&number(&estimate), (canvas.right(), middle), HPos::Right, number_font);
        }
    }
    frame.draw_guides(chart);
    rows.iter().for_each(|(name, spot, align, _)| canvas.lines(name, *spot, *align, font));
    canvas.caption(&ticks::title(values), area);
}

/// To each side of `place`, the bar reaches `half` and the caps of its whisker reach `cap`.
fn draw_bar(frame: &mut Frame, place: f64, half: f64, cap: f64, estimate: &Estimate, fill: ShapeStyle) {
    if !is_drawable(estimate.value) {
        return;
    }
    frame.draw([Rectangle::new([frame.point(place - half, 0.0), frame.point(place + half, estimate.value)], fill)]);
    let [low, high] = bounds(estimate);
    if !estimate.exact && low < high {
        // `ErrorBar` would add a ring around the value.
        let path = [(-cap, low), (cap, low), (0.0, low), (0.0, high), (-cap, high), (cap, high)];
        let path = path.map(|(aside, value)| frame.point(place + aside, value));
        frame.draw([PathElement::new(path, pen(INK, WHISKER_WIDTH))]);
    }
}

fn all(series: &[Series]) -> impl Iterator<Item = &Estimate> {
    series.iter().flat_map(|one| &one.values)
}

fn keys(series: &[Series]) -> Vec<Key> {
    series_keys(series, |paint| Swatch::Fill(series_fill(paint)))
}
