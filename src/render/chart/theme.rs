//! The sizes and colours that every chart shares.

use plotters::style::{Color, RGBColor, ShapeStyle};

use super::font::Font;
use super::geometry::subpixels;
use super::root::{DASHES, HALO};
use crate::document::Tone;

pub(super) const MARGIN: f64 = 12.0;
pub(super) const WHISKER_WIDTH: f64 = 1.2;

pub(super) const INK: RGBColor = rgb(0x1C2430);
pub(super) const MUTED: RGBColor = rgb(0x55606E);
pub(super) const BASELINE: RGBColor = rgb(0x8A94A0);
pub(super) const GRID: RGBColor = rgb(0xE5E8EC);
pub(super) const BAND: RGBColor = rgb(0xE2EFDD);
pub(super) const PAPER: RGBColor = rgb(0xFFFFFF);

/// Six of Okabe and Ito's colours and two of Paul Tol's, all chosen for colour-blind readers.
const SERIES: [u32; 8] = [0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x332288, 0x999933];

/// A phone gets its own layout, since a shrunken chart cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    Wide,
    Narrow,
}

impl Size {
    pub(super) fn width(self) -> f64 {
        self.pick(720.0, 340.0)
    }

    pub(super) fn title_font(self) -> Font {
        Font { size: self.pick(16.0, 14.0), is_bold: true, ..self.font() }
    }

    pub(super) fn font(self) -> Font {
        Font { size: self.pick(13.0, 12.0), is_bold: false, colour: INK.into() }
    }

    pub(super) fn muted_font(self) -> Font {
        Font { colour: MUTED.into(), ..self.font() }
    }

    /// For labels that lie among the data.
    pub(super) fn data_font(self) -> Font {
        Font { size: self.pick(12.0, 11.0), colour: HALO.on(INK), ..self.font() }
    }

    pub(super) fn pick(self, wide: f64, narrow: f64) -> f64 {
        if self == Self::Wide { wide } else { narrow }
    }
}

/// A colour written as in CSS: `0xRRGGBB`.
pub(super) const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// A line that is `width` pixels wide.
pub(super) fn pen(colour: impl Color, width: f64) -> ShapeStyle {
    colour.stroke_width(subpixels(width) as u32)
}

/// A series' place among the others, and its meaning if it has one.
pub(super) type Paint = (usize, Option<Tone>);

pub(super) fn series_colour((index, tone): Paint) -> RGBColor {
    rgb(match tone {
        None => SERIES[index % SERIES.len()],
        Some(Tone::Casual) => SERIES[0],
        Some(Tone::Strong) => SERIES[1],
        Some(Tone::Good) => SERIES[2],
        Some(Tone::Own) => SERIES[3],
        Some(Tone::Harm) => 0xB8321A,
        Some(Tone::Neutral) => 0x8A94A0,
        Some(Tone::Faint) => 0xD3D8DE,
    })
}

/// When the colours run out they come round again, dashed and then dotted.
pub(super) fn series_pen(paint: Paint) -> ShapeStyle {
    let colour = series_colour(paint);
    pen([colour.into(), DASHES[0].on(colour), DASHES[1].on(colour)][paint.0 / SERIES.len() % 3], 2.2)
}

/// When the colours run out they come round again, paler and then darker.
pub(super) fn series_fill(paint: Paint) -> ShapeStyle {
    let (towards, share) = [(PAPER, 0.0), (PAPER, 0.55), (INK, 0.5)][paint.0 / SERIES.len() % 3];
    // A little paler than the series' line, so that dark whiskers show on it.
    blend(blend(series_colour(paint), towards, share), PAPER, 0.15).filled()
}

pub(super) fn blend(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// The colour for text on `ground`.
pub(super) fn ink_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let light = |channel: u8| (f64::from(channel) / 255.0).powi(2);
    if 0.21 * light(red) + 0.72 * light(green) + 0.07 * light(blue) > 0.26 { INK } else { PAPER }
}
