//! The frame around the data: legend, grid, ticks, axis titles and guides.

use super::canvas::Canvas;
use super::categories::Categories;
use super::geometry::{Align, Area, Spot};
use super::legend::{self, Key, Swatch};
use super::theme::{BAND, BASELINE, GRID, INK, MARGIN, Pen};
use super::ticks::{self, Ticks, is_drawable};
use crate::document::{Chart, Mark};

pub(super) const WHISKER: Pen = Pen::solid(INK, 1.2);

/// What runs along the bottom.
pub(super) enum Across<'a> {
    Numbers(Ticks),
    Names(&'a Categories),
}

/// A plot's area, with values rising up it.
pub(super) struct Axes {
    pub area: Area,
    x: Option<Ticks>,
    y: Ticks,
}

impl Axes {
    /// A vertical axis for `values` and the chart's marks.
    pub fn upward(canvas: &Canvas, chart: &Chart, values: impl Iterator<Item = f64>) -> Ticks {
        Ticks::round(values.chain(marked_values(chart)), chart.y.unit, canvas.size.pick(7.0, 6.0))
    }

    /// A horizontal axis for `values` and the chart's marks.
    pub fn rightward(canvas: &Canvas, chart: &Chart, values: impl Iterator<Item = f64>) -> Ticks {
        Ticks::tight(values.chain(uprights(chart).map(|(x, _)| x)), chart.x.unit, canvas.size.pick(11.0, 6.0))
    }

    /// Where the plot begins and ends across the canvas.
    pub fn span(canvas: &Canvas, y: &Ticks) -> (f64, f64) {
        let labels = canvas.size.muted_font().widest(y.labelled().iter().map(|(_, label)| label));
        (MARGIN + labels.ceil() + 8.0, canvas.right() - 6.0)
    }

    /// Draws all that lies around and beneath the data.
    pub fn open(canvas: &mut Canvas, chart: &Chart, across: Across, y: Ticks, mut keys: Vec<Key>) -> Self {
        let (left, right) = Self::span(canvas, &y);
        let x = if let Across::Numbers(ticks) = &across { Some(ticks.clone()) } else { None };
        let mut axes = Self { area: Area::between((left, 0.0), (right, 0.0)), x, y };
        let captions = axes.upright_captions(canvas, chart);
        keys.extend(mark_keys(chart, axes.x.is_some() && captions.is_none()));
        legend::draw(canvas, &keys);
        canvas.paragraph(&ticks::title(&chart.y), canvas.size.muted_font());
        let captions = captions.unwrap_or_default();
        for (x, label) in &captions {
            canvas.text(label, (*x, canvas.cursor + 10.0), Align::Centre, canvas.size.font());
        }
        // Captions, and the values above tall bars, need a line of their own.
        axes.area.top = canvas.cursor + if captions.is_empty() && axes.x.is_some() { 16.0 } else { 24.0 };
        axes.area.bottom = axes.area.top + canvas.size.plot_height();
        axes.draw_grid(canvas, chart);
        canvas.cursor = axes.area.bottom + 7.0;
        match across {
            Across::Numbers(ticks) => number_labels(canvas, &ticks, axes.area),
            Across::Names(names) => names.draw(canvas, left),
        }
        canvas.caption(&ticks::title(&chart.x), axes.area);
        axes
    }

    pub fn x(&self, value: f64) -> f64 {
        self.area.left + self.area.width() * self.x.as_ref().map_or(0.0, |ticks| ticks.share(value))
    }

    pub fn y(&self, value: f64) -> f64 {
        self.area.bottom - self.area.height() * self.y.share(value)
    }

    pub fn spot(&self, x: f64, y: f64) -> Spot {
        (self.x(x), self.y(y))
    }

    /// Draws the marks' lines, which lie over the data.
    pub fn draw_guides(&self, canvas: &mut Canvas, chart: &Chart) {
        let Area { left, top, right, bottom } = self.area;
        for (mark, pen) in guides(chart) {
            match *mark {
                Mark::Level { value, .. } => canvas.line(&[(left, self.y(value)), (right, self.y(value))], pen),
                Mark::At { x, .. } if self.x.is_some() => {
                    canvas.line(&[(self.x(x), top - 4.0), (self.x(x), bottom)], pen)
                }
                _ => {}
            }
        }
    }

    fn draw_grid(&self, canvas: &mut Canvas, chart: &Chart) {
        let Area { left, right, .. } = self.area;
        for (low, high) in bands(chart) {
            canvas.rectangle(Area::between((left, self.y(low)), (right, self.y(high))), BAND);
        }
        for (value, label) in self.y.labelled() {
            let y = self.y(value);
            canvas.line(&[(left, y), (right, y)], Pen::solid(if value == 0.0 { BASELINE } else { GRID }, 1.0));
            canvas.text(&label, (left - 8.0, y), Align::Right, canvas.size.muted_font());
        }
    }

    /// Where the upright marks' labels stand above their lines, if they all have room.
    fn upright_captions<'a>(&self, canvas: &Canvas, chart: &'a Chart) -> Option<Vec<(f64, &'a String)>> {
        self.x.as_ref()?;
        let mut taken: Vec<Area> = Vec::new();
        let place = |(x, label): (f64, &'a String)| {
            let half = canvas.size.font().width(label) / 2.0 + 3.0;
            let x = self.x(x).max(self.area.left + half - 6.0).min(canvas.right() - half);
            let area = Area::around((x, 0.0), 2.0 * half, 1.0);
            let has_room = 2.0 * half < self.area.width() && !taken.iter().any(|other| other.overlaps(area));
            taken.push(area);
            has_room.then_some((x, label))
        };
        uprights(chart).map(place).collect()
    }
}

/// Labels the ticks under `area`, at the cursor.
pub(super) fn number_labels(canvas: &mut Canvas, ticks: &Ticks, area: Area) {
    let font = canvas.size.muted_font();
    let labelled = ticks.labelled();
    let x = |value: f64| area.left + area.width() * ticks.share(value);
    let marks: Vec<[Spot; 2]> =
        labelled.iter().map(|tick| [(x(tick.0), area.bottom), (x(tick.0), area.bottom + 4.0)]).collect();
    canvas.strokes(&marks, Pen::solid(BASELINE, 1.0));
    for (value, label) in &labelled {
        canvas.text_if_free(label, (x(*value), canvas.cursor + font.line_height() / 2.0), font);
    }
    canvas.cursor += font.line_height();
}

/// The strokes of an interval from one end to the other, with caps this wide.
pub(super) fn whisker(from: Spot, to: Spot, cap: f64) -> [[Spot; 2]; 3] {
    let (across, down) = if from.0 == to.0 { (cap / 2.0, 0.0) } else { (0.0, cap / 2.0) };
    let cap = |(x, y): Spot| [(x - across, y - down), (x + across, y + down)];
    [[from, to], cap(from), cap(to)]
}

/// The values that the axis of values must reach to show the marks.
pub(super) fn marked_values(chart: &Chart) -> impl Iterator<Item = f64> {
    chart.marks.iter().flat_map(|mark| match *mark {
        Mark::Level { value, .. } => vec![value],
        Mark::Band { low, high, .. } => vec![low, high],
        Mark::At { .. } => Vec::new(),
    })
}

/// Each band's ends. One that is undefined at an end is open there.
pub(super) fn bands(chart: &Chart) -> impl Iterator<Item = (f64, f64)> {
    chart.marks.iter().filter_map(|mark| match *mark {
        Mark::Band { low, high, .. } => Some((low.max(f64::MIN), high.min(f64::MAX))),
        _ => None,
    })
}

/// The marks that are lines, each with its own dashes.
pub(super) fn guides(chart: &Chart) -> impl Iterator<Item = (&Mark, Pen)> {
    let is_line =
        |mark: &&Mark| matches!(**mark, Mark::Level { value, .. } | Mark::At { x: value, .. } if is_drawable(value));
    chart.marks.iter().filter(is_line).zip((0..).map(Pen::guide))
}

fn uprights(chart: &Chart) -> impl Iterator<Item = (f64, &String)> {
    guides(chart).filter_map(|(mark, _)| if let Mark::At { label, x } = mark { Some((*x, label)) } else { None })
}

pub(super) fn mark_keys(chart: &Chart, with_uprights: bool) -> Vec<Key> {
    let lines = guides(chart).filter_map(|(mark, pen)| match mark {
        Mark::At { .. } if !with_uprights => None,
        Mark::Level { label, .. } | Mark::At { label, .. } => Some((label, Swatch::Line(pen))),
        Mark::Band { .. } => None,
    });
    let bands = chart.marks.iter().filter_map(|mark| match mark {
        Mark::Band { label, .. } => Some((label, Swatch::Fill(BAND))),
        _ => None,
    });
    lines.chain(bands).map(|(label, swatch)| Key { label: label.clone(), swatch }).collect()
}
