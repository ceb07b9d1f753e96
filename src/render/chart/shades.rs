//! A heat map's colours, and the bar that explains them.

use plotters::style::RGBColor;

use super::axes::{self, marked_values};
use super::canvas::Canvas;
use super::geometry::Area;
use super::theme::{BAND, MARGIN, PAPER, Pen, blend};
use super::ticks::{Ticks, is_drawable};
use crate::document::{Chart, Mark, Scale, Unit};

/// Few enough that neighbouring cells merge in the file, and enough to look smooth.
const LEVELS: u32 = 40;
/// Darker all the way, so that it also reads in grey.
const RISING: [RGBColor; 5] = [
    RGBColor(0xFB, 0xF6, 0xD5),
    RGBColor(0xAD, 0xDC, 0xB8),
    RGBColor(0x48, 0xAE, 0xC0),
    RGBColor(0x1E, 0x68, 0xA8),
    RGBColor(0x18, 0x2A, 0x66),
];
const AROUND: [RGBColor; 5] = [
    RGBColor(0xB3, 0x4F, 0x06),
    RGBColor(0xF2, 0xB1, 0x62),
    RGBColor(0xF2, 0xF1, 0xED),
    RGBColor(0x7D, 0xB7, 0xDC),
    RGBColor(0x0F, 0x58, 0x99),
];

pub(super) struct Shades {
    ticks: Ticks,
    scale: Scale,
}

impl Shades {
    pub fn new(chart: &Chart, values: impl Iterator<Item = f64>, unit: Unit, scale: Scale) -> Self {
        let centre =
            if let Scale::Around(centre) = scale { Some(centre).filter(|&centre| is_drawable(centre)) } else { None };
        let ticks = Ticks::round(values.chain(centre).chain(marked_values(chart)), unit, 5.0);
        Self { ticks, scale: centre.map_or(Scale::Rising, Scale::Around) }
    }

    /// An undefined value is blank.
    pub fn colour(&self, value: f64) -> RGBColor {
        let (stops, share) = match self.scale {
            Scale::Rising => (RISING, self.ticks.share(value)),
            Scale::Around(centre) => {
                let reach = (self.ticks.high - centre).max(centre - self.ticks.low);
                (AROUND, (0.5 + (value - centre) / reach / 2.0).clamp(0.0, 1.0))
            }
        };
        let place = (share * f64::from(LEVELS)).round() / f64::from(LEVELS) * (stops.len() - 1) as f64;
        let below = (place as usize).min(stops.len() - 2);
        if is_drawable(value) { blend(stops[below], stops[below + 1], place - below as f64) } else { PAPER }
    }

    /// Draws the bar at the cursor, with the chart's marks on it.
    pub fn draw_bar(&self, canvas: &mut Canvas, chart: &Chart) {
        let Ticks { low, high, .. } = self.ticks;
        let inset = canvas.size.muted_font().widest(self.ticks.labelled().iter().map(|tick| &tick.1)) / 2.0;
        let right = (MARGIN + 340.0).min(canvas.right() - inset);
        let area = Area::between((MARGIN + inset, canvas.cursor + 6.0), (right, canvas.cursor + 17.0));
        let steps = 2 * LEVELS;
        let colour = |step| self.colour(low + (high - low) * (f64::from(step) + 0.5) / f64::from(steps));
        canvas.tiles(area, &[(0..steps).map(colour).collect()]);
        let x = |value| area.left + area.width() * self.ticks.share(value);
        for (from, to) in axes::bands(chart) {
            canvas.rectangle(Area::between((x(from), area.top - 5.0), (x(to), area.top - 1.0)), BAND);
        }
        for (mark, pen) in axes::guides(chart) {
            if let Mark::Level { value, .. } = *mark {
                canvas.line(&[(x(value), area.top - 5.0), (x(value), area.bottom + 3.0)], Pen { width: 1.6, ..pen });
            }
        }
        canvas.cursor = area.bottom + 5.0;
        axes::number_labels(canvas, &self.ticks, area);
    }
}
