//! What surrounds a plot: its axes with their titles, the names of its categories, and the labels of upright guides.

use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::font::Font;
use super::frame::{Direction, Frame};
use super::geometry::Area;
use super::legend::{self, Key, mark_keys};
use super::marks::{Guide, guides, marked_values};
use super::theme::MARGIN;
use super::ticks::{self, Ticks};
use crate::document::{Chart, Plot, Unit};

/// How far the plot ends short of the right margin, so that its last label has room.
const INSET: f64 = 6.0;
const LONGEST_TURNED: f64 = 130.0;

/// A vertical axis for `values` and the chart's marks.
pub(super) fn upward(canvas: &Canvas, chart: &Chart, values: impl Iterator<Item = f64>) -> Ticks {
    Ticks::round(values.chain(marked_values(chart)), chart.y.unit, canvas.size.pick(7.0, 6.0))
}

/// A horizontal axis for `values` and the chart's marks. Where the data are whole numbers, so are its ticks.
pub(super) fn rightward(canvas: &Canvas, chart: &Chart, values: impl Iterator<Item = f64>, is_whole: bool) -> Ticks {
    let unit = if is_whole && chart.x.unit == Unit::Number { Unit::Whole } else { chart.x.unit };
    let uprights = guides(chart).filter(|guide| !guide.is_level).map(|guide| guide.value);
    Ticks::tight(values.chain(uprights), unit, canvas.size.pick(11.0, 6.0))
}

/// The plot's width, beside the labels of `y`.
pub(super) fn width(canvas: &Canvas, y: &Ticks) -> f64 {
    canvas.right() - INSET - (MARGIN + canvas.size.muted_font().widest(y.texts()).ceil() + 8.0)
}

/// Draws all that lies around and under the data. Bars add the title of `x` themselves, after their names.
pub(super) fn open<'a>(canvas: &mut Canvas<'a>, chart: &Chart, x: Ticks, y: Ticks, keys: Vec<Key>) -> Frame<'a> {
    let right = canvas.right() - INSET;
    let left = right - width(canvas, &y);
    let (captions, has_bars) = (captions(canvas, chart, &x, left, right), matches!(chart.plot, Plot::Bars { .. }));
    legend::draw(canvas, keys.into_iter().chain(mark_keys(chart, captions.is_none())));
    canvas.paragraph(&ticks::title(&chart.y), canvas.size.muted_font());
    let captions = captions.unwrap_or_default();
    for &(middle, label) in &captions {
        canvas.text(label, (middle, canvas.cursor + 10.0), HPos::Center, canvas.size.font());
    }
    // Captions, and the values above tall bars, need a line of their own.
    let top = canvas.cursor + if has_bars || !captions.is_empty() { 24.0 } else { 16.0 };
    let area = Area { left, top, right, bottom: top + canvas.size.pick(270.0, 210.0) };
    let mut frame = Frame::new(canvas, area, x, y, Direction::Up);
    frame.draw_mesh(chart);
    if !has_bars {
        canvas.caption(&ticks::title(&chart.x), area);
    }
    frame
}

/// Where the upright guides' labels stand above their lines, if they all have room.
fn captions<'a>(canvas: &Canvas, chart: &'a Chart, x: &Ticks, left: f64, right: f64) -> Option<Vec<(f64, &'a str)>> {
    let mut taken: Vec<(f64, f64)> = Vec::new();
    let place = |Guide { label, value, .. }| {
        let half = canvas.size.font().width(label) / 2.0 + 3.0;
        let middle = (left + (right - left) * x.share(value)).max(left + half - INSET).min(canvas.right() - half);
        let is_clear = taken.iter().all(|(other, other_half)| (middle - other).abs() >= half + other_half);
        taken.push((middle, half));
        (is_clear && 2.0 * half < right - left).then_some((middle, label))
    };
    guides(chart).filter(|guide| !guide.is_level).map(place).collect()
}

/// Names under a row of equal slots: wrapped if they fit, thinned if they are numbers, or else turned.
/// Plotters' own labels are single lines, and may overlap.
pub(super) struct Categories {
    /// The index and the lines of each name that is shown.
    shown: Vec<(usize, Vec<String>)>,
    font: Font,
    pub are_turned: bool,
}

impl Categories {
    pub fn new(names: &[String], slot: f64, font: Font) -> Self {
        let fits = |font: &Font| names.iter().all(|name| font.fits(name, slot - 4.0, 3));
        let are_numbers = names.iter().all(|name| name.trim_end_matches(['%', '+']).parse::<f64>().is_ok());
        let wrapping = [font, Font { size: 11.0, ..font }].into_iter().find(fits);
        let (font, are_turned) = (wrapping.unwrap_or(font), wrapping.is_none() && !are_numbers);
        let (every, room, most_lines) = match wrapping {
            Some(_) => (1, slot - 4.0, 3),
            None if are_turned => (stride(font.size + 1.0, slot), LONGEST_TURNED, 1),
            None => (stride(font.widest(names) + 10.0, slot), f64::INFINITY, 1),
        };
        let shown = thinned(names, every).map(|(index, name)| (index, font.wrapped(name, room, most_lines))).collect();
        Self { shown, font, are_turned }
    }

    /// Draws them at the cursor. On the frame's horizontal axis, each slot is one unit wide.
    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let (font, top) = (self.font, canvas.cursor);
        let mut height = font.line_height();
        for (index, lines) in &self.shown {
            let (x, _) = frame.spot(*index as f64 + 0.5, 0.0);
            if self.are_turned {
                canvas.hanging_text(&lines.concat(), (x, top), font);
                height = height.max(font.widest(lines));
            } else if canvas.holds(x, font.widest(lines)) {
                canvas.lines(lines, (x, top), HPos::Center, font);
                height = height.max(font.height(lines));
            }
        }
        canvas.cursor += height;
    }
}

/// A round number of slots that gives a label the room that it needs.
pub(super) fn stride(needed: f64, slot: f64) -> usize {
    let least = (needed / slot).ceil().max(1.0) as usize;
    [1, 2, 5, 10, 20, 25, 50, 100].into_iter().find(|&round| round >= least).unwrap_or(least)
}

/// Every so many names with their indexes, landing on round numbers where the names count in ones.
pub(super) fn thinned(names: &[String], every: usize) -> impl Iterator<Item = (usize, &String)> {
    let is_round = |name: &String| name.parse::<i64>().is_ok_and(|number| number % every as i64 == 0);
    let first = names.iter().take(every).position(is_round).unwrap_or(0);
    names.iter().enumerate().skip(first).step_by(every)
}
