//! Bars with intervals: upright where their names fit under them, and lying otherwise.

use super::axes::{self, Across, Axes, WHISKER, whisker};
use super::canvas::Canvas;
use super::categories::Categories;
use super::font::Font;
use super::geometry::{Align, Area};
use super::legend::{self, Key, Swatch, series_keys};
use super::numbers::at;
use super::theme::{BAND, BASELINE, GRID, MARGIN, Pen, fill_colour};
use super::ticks::{self, Ticks, bounds, is_drawable, reach};
use crate::document::{Axis, Chart, Mark, Series};
use crate::stats::Estimate;

const WIDEST_BAR: f64 = 72.0;
const THINNEST_BAR: f64 = 4.0;

pub(super) fn upright(canvas: &mut Canvas, chart: &Chart, categories: &[String], series: &[Series]) {
    let y = Axes::upward(canvas, chart, reach(all(series)).chain([0.0]));
    let (left, right) = Axes::span(canvas, &y);
    let slot = (right - left) / categories.len() as f64;
    let width = (slot * 0.76 / series.len() as f64).min(WIDEST_BAR);
    let names = Categories::new(categories, slot, canvas.size.font());
    if names.are_turned() || (series.len() > 1 && width < THINNEST_BAR) {
        return Lying { chart, names: &chart.x, values: &chart.y, categories, series }.draw(canvas);
    }
    let axes = Axes::open(canvas, chart, Across::Names(&names), y, keys(series));
    let (mut whiskers, mut tips) = (Vec::new(), Vec::new());
    for (category, (index, one)) in
        (0..categories.len()).flat_map(|category| series.iter().enumerate().map(move |one| (category, one)))
    {
        let estimate = at(&one.values, category);
        if !is_drawable(estimate.value) {
            continue;
        }
        let x = left + (category as f64 + 0.5) * slot + (index as f64 - (series.len() - 1) as f64 / 2.0) * width;
        let half = width / 2.0 - (width / 12.0).min(1.0);
        canvas
            .rectangle(Area::between((x - half, axes.y(0.0)), (x + half, axes.y(estimate.value))), fill_colour(index));
        let [low, high] = bounds(&estimate).map(|bound| axes.y(bound));
        if !estimate.exact {
            whiskers.extend(whisker((x, low), (x, high), (width / 3.0).min(9.0)));
        }
        tips.push((estimate.value, (x, if estimate.value < 0.0 { low + 9.0 } else { high - 9.0 })));
    }
    canvas.strokes(&whiskers, WHISKER);
    axes.draw_guides(canvas, chart);

    let room = if series.len() == 1 { slot - 5.0 } else { width - 3.0 };
    let mut choices = [3.0, 2.0].into_iter().map(|digits| ticks::decimals(all(series), chart.y.unit, digits));
    let label = |value, decimals| ticks::number(chart.y.unit, value, decimals);
    let font = canvas.size.data_font();
    if let Some(decimals) = choices.find(|&decimals| font.widest(tips.iter().map(|tip| label(tip.0, decimals))) <= room)
    {
        for (value, (x, y)) in tips {
            canvas.text_if_free(&label(value, decimals), (x, clear_of_guides(chart, &axes, y, value < 0.0)), font);
        }
    }
}

/// The height for a bar's label: `y`, or past a guide that would run through it.
fn clear_of_guides(chart: &Chart, axes: &Axes, y: f64, hangs_down: bool) -> f64 {
    const CLEARANCE: f64 = 8.0;
    let crossing = chart.marks.iter().find_map(|mark| match *mark {
        Mark::Level { value, .. } => Some(axes.y(value)).filter(|line| (line - y).abs() < CLEARANCE),
        _ => None,
    });
    crossing.map_or(y, |line| if hangs_down { line + CLEARANCE } else { line - CLEARANCE })
}

pub(super) fn ranking(canvas: &mut Canvas, chart: &Chart, categories: &[String], values: &[Estimate]) {
    let series = &[Series::new("", values.iter().copied())];
    Lying { chart, names: &chart.y, values: &chart.x, categories, series }.draw(canvas);
}

fn all(series: &[Series]) -> impl Iterator<Item = &Estimate> {
    series.iter().flat_map(|one| &one.values)
}

fn keys(series: &[Series]) -> Vec<Key> {
    series_keys(series.iter().map(|one| &one.name), |index| Swatch::Fill(fill_colour(index)))
}

/// A row for each category: its name, its bars, and their values in a column on the right.
struct Lying<'a> {
    chart: &'a Chart,
    names: &'a Axis,
    values: &'a Axis,
    categories: &'a [String],
    series: &'a [Series],
}

struct Row {
    name: Vec<String>,
    name_middle: f64,
    bars_top: f64,
}

impl Lying<'_> {
    fn draw(&self, canvas: &mut Canvas) {
        let Self { chart, series, categories, .. } = *self;
        let (size, font, unit) = (canvas.size, canvas.size.font(), self.values.unit);
        legend::draw(canvas, &keys(series).into_iter().chain(axes::mark_keys(chart, false)).collect::<Vec<_>>());
        canvas.paragraph(&self.names.label, size.muted_font());

        let name_room = font.widest(categories).min(size.width() * 0.36).ceil();
        let names_beside = categories.iter().all(|name| font.fits(name, name_room, 2));
        let decimals = ticks::decimals(all(series), unit, 3.0);
        let number = |estimate: &Estimate| ticks::number(unit, estimate.value, decimals);
        let left = MARGIN + if names_beside { name_room + 10.0 } else { 8.0 };
        let right = canvas.right() - size.data_font().widest(all(series).map(number)) - 10.0;
        let top = canvas.cursor + 4.0;
        let rows = self.rows(canvas, names_beside.then_some(name_room));
        let area = Area::between((left, top), (right, canvas.cursor));

        let values = reach(all(series)).chain(axes::marked_values(chart)).chain([0.0]);
        let scale = Ticks::tight(values, unit, (area.width() / 45.0).max(4.0));
        self.draw_grid(canvas, area, &scale);
        self.draw_bars(canvas, area, &scale, &rows);
        for (category, row) in rows.iter().enumerate() {
            let (x, align) = if names_beside { (left - 10.0, Align::Right) } else { (MARGIN, Align::Left) };
            canvas.lines(&row.name, (x, row.name_middle), align, if names_beside { font } else { size.data_font() });
            for (index, one) in series.iter().enumerate() {
                let spot = (canvas.right(), self.bar_middle(row, index));
                canvas.text(
                    &number(&at(&one.values, category)),
                    spot,
                    Align::Right,
                    Font { has_halo: false, ..size.data_font() },
                );
            }
        }
        canvas.cursor += 7.0;
        axes::number_labels(canvas, &scale, area);
        canvas.caption(&ticks::title(self.values), area);
    }

    fn thickness(&self) -> f64 {
        if self.series.len() == 1 && self.categories.len() <= 20 { 20.0 } else { 14.0 }
    }

    fn bar_middle(&self, row: &Row, series: usize) -> f64 {
        row.bars_top + (series as f64 + 0.5) * self.thickness()
    }

    /// Takes room for the rows. Names stand beside their bars if given room there, and otherwise above them.
    fn rows(&self, canvas: &mut Canvas, room_beside: Option<f64>) -> Vec<Row> {
        let font = if room_beside.is_some() { canvas.size.font() } else { canvas.size.data_font() };
        let bars_height = self.thickness() * self.series.len() as f64;
        canvas.cursor += 8.0;
        let row = |name: &String| {
            let name = font.wrapped(name, room_beside.unwrap_or(canvas.right() - MARGIN), 2);
            let (top, name_height) = (canvas.cursor, name.len() as f64 * font.line_height());
            let (height, name_middle, bars_top) = match (room_beside, name_height.max(bars_height)) {
                (Some(_), height) => (height, height / 2.0, (height - bars_height) / 2.0),
                (None, _) => (name_height + bars_height, name_height / 2.0, name_height),
            };
            canvas.cursor += height + if self.series.len() > 1 { 10.0 } else { 6.0 };
            Row { name, name_middle: top + name_middle, bars_top: top + bars_top }
        };
        self.categories.iter().map(row).collect()
    }

    fn draw_grid(&self, canvas: &mut Canvas, area: Area, scale: &Ticks) {
        let x = |value| area.left + area.width() * scale.share(value);
        for (low, high) in axes::bands(self.chart) {
            canvas.rectangle(Area::between((x(low), area.top), (x(high), area.bottom)), BAND);
        }
        for (value, _) in scale.labelled() {
            let pen = Pen::solid(if value == 0.0 { BASELINE } else { GRID }, 1.0);
            canvas.line(&[(x(value), area.top), (x(value), area.bottom)], pen);
        }
    }

    fn draw_bars(&self, canvas: &mut Canvas, area: Area, scale: &Ticks, rows: &[Row]) {
        let x = |value| area.left + area.width() * scale.share(value);
        let half = self.thickness() / 2.0 - 1.0;
        let mut whiskers = Vec::new();
        for (index, one) in self.series.iter().enumerate() {
            for (row, estimate) in rows.iter().zip(&one.values).filter(|(_, estimate)| is_drawable(estimate.value)) {
                let y = self.bar_middle(row, index);
                let colour =
                    fill_colour(if self.series.len() == 1 { usize::from(estimate.value < 0.0) } else { index });
                canvas.rectangle(Area::between((x(0.0), y - half), (x(estimate.value), y + half)), colour);
                let [low, high] = bounds(estimate).map(x);
                if !estimate.exact && high > low {
                    whiskers.extend(whisker((low, y), (high, y), half));
                }
            }
        }
        canvas.strokes(&whiskers, WHISKER);
        for (mark, pen) in axes::guides(self.chart) {
            if let Mark::Level { value, .. } = *mark {
                canvas.line(&[(x(value), area.top), (x(value), area.bottom)], pen);
            }
        }
    }
}
