//! The sizes and colours that every chart shares.

use plotters::style::RGBColor;

use super::font::Font;

pub(super) const MARGIN: f64 = 12.0;

pub(super) const INK: RGBColor = RGBColor(0x1C, 0x24, 0x30);
pub(super) const MUTED: RGBColor = RGBColor(0x55, 0x60, 0x6E);
pub(super) const BASELINE: RGBColor = RGBColor(0x8A, 0x94, 0xA0);
pub(super) const GRID: RGBColor = RGBColor(0xE5, 0xE8, 0xEC);
pub(super) const BAND: RGBColor = RGBColor(0xE2, 0xEF, 0xDD);
pub(super) const PAPER: RGBColor = RGBColor(0xFF, 0xFF, 0xFF);

/// Six of Okabe and Ito's colours and two of Paul Tol's, all chosen for colour-blind readers.
const SERIES: [RGBColor; 8] = [
    RGBColor(0x00, 0x72, 0xB2),
    RGBColor(0xE6, 0x9F, 0x00),
    RGBColor(0x00, 0x9E, 0x73),
    RGBColor(0xCC, 0x79, 0xA7),
    RGBColor(0x56, 0xB4, 0xE9),
    RGBColor(0xD5, 0x5E, 0x00),
    RGBColor(0x33, 0x22, 0x88),
    RGBColor(0x99, 0x99, 0x33),
];

/// A phone gets its own layout, since a shrunken chart cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::render) enum Size {
    Wide,
    Narrow,
}

impl Size {
    pub(super) fn width(self) -> f64 {
        self.pick(720.0, 340.0)
    }

    pub(super) fn plot_height(self) -> f64 {
        self.pick(270.0, 210.0)
    }

    pub(super) fn title_font(self) -> Font {
        Font { size: self.pick(16.0, 14.0), is_bold: true, ..self.font() }
    }

    pub(super) fn font(self) -> Font {
        Font { size: self.pick(13.0, 12.0), is_bold: false, colour: INK, has_halo: false }
    }

    pub(super) fn muted_font(self) -> Font {
        Font { colour: MUTED, ..self.font() }
    }

    /// For labels that lie among the data.
    pub(super) fn data_font(self) -> Font {
        Font { size: self.pick(12.0, 11.0), has_halo: true, ..self.font() }
    }

    pub(super) fn pick(self, wide: f64, narrow: f64) -> f64 {
        if self == Self::Wide { wide } else { narrow }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: RGBColor,
    pub width: f64,
    /// An SVG dash array in tenths of a pixel, or empty.
    pub dashes: &'static str,
}

impl Pen {
    pub const fn solid(colour: RGBColor, width: f64) -> Self {
        Self { colour, width, dashes: "" }
    }

    pub fn series(index: usize) -> Self {
        Self {
            dashes: ["", "70 35", "20 30"][index / SERIES.len() % 3],
            ..Self::solid(SERIES[index % SERIES.len()], 2.2)
        }
    }

    pub fn guide(index: usize) -> Self {
        Self { dashes: ["60 40", "15 30", "110 35 20 35", "160 50"][index % 4], ..Self::solid(INK, 1.3) }
    }
}

/// When the colours run out they come round again, paler and then darker.
fn series_colour(index: usize) -> RGBColor {
    let (towards, share) = [(PAPER, 0.0), (PAPER, 0.55), (INK, 0.5)][index / SERIES.len() % 3];
    blend(SERIES[index % SERIES.len()], towards, share)
}

/// A series' colour for bars and areas: a little paler, so that dark intervals show on it.
pub(super) fn fill_colour(index: usize) -> RGBColor {
    blend(series_colour(index), PAPER, 0.15)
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
