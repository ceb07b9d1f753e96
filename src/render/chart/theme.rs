//! The sizes, colours and pens that every chart shares.

use plotters::style::{Color, RGBColor, ShapeStyle};

use super::font::Font;
use super::geometry::subpixels;
use crate::document::Tone;

pub(super) const MARGIN: f64 = 12.0;
pub(super) const WHISKER_WIDTH: f64 = 1.2;

pub(super) const INK: RGBColor = rgb(0x1C2430);
pub(super) const MUTED: RGBColor = rgb(0x55606E);
pub(super) const AXIS: RGBColor = rgb(0x8A94A0);
pub(super) const GRID: RGBColor = rgb(0xE5E8EC);
pub(super) const BAND: RGBColor = rgb(0xE2EFDD);
pub(super) const PAPER: RGBColor = rgb(0xFFFFFF);

/// Six of Okabe and Ito's colours and two of Paul Tol's, all chosen for colour-blind readers.
const PALETTE: [u32; 8] = [
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x332288, 0x999933,
];
/// The palette is used in three variations, so this many series can be told apart.
pub(super) const DISTINCT_SERIES: usize = 3 * PALETTE.len();
/// The lengths of the dashes and gaps of each kind of dashed line, in subpixels.
pub(super) const DASHES: [&str; 4] = ["60 40", "15 30", "110 35 20 35", "160 50"];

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
        Font {
            is_bold: true,
            ..Font::regular(self.pick(16.0, 14.0), INK)
        }
    }

    pub(super) fn font(self) -> Font {
        Font::regular(self.pick(13.0, 12.0), INK)
    }

    pub(super) fn muted_font(self) -> Font {
        Font {
            colour: MUTED,
            ..self.font()
        }
    }

    /// The font of labels that lie among the data.
    pub(super) fn data_font(self) -> Font {
        Font {
            has_halo: true,
            ..Font::regular(self.pick(12.0, 11.0), INK)
        }
    }

    pub(super) fn pick(self, wide: f64, narrow: f64) -> f64 {
        if self == Self::Wide { wide } else { narrow }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: RGBColor,
    pub width: f64,
    /// One of [`DASHES`], or none for a solid line.
    pub dashes: Option<&'static str>,
}

impl Pen {
    pub fn solid(colour: RGBColor, width: f64) -> Self {
        Self {
            colour,
            width,
            dashes: None,
        }
    }
}

/// The style of a solid line that plotters draws.
pub(super) fn stroke(colour: RGBColor, width: f64) -> ShapeStyle {
    colour.stroke_width(subpixels(width) as u32)
}

/// A colour written as in CSS: `0xRRGGBB`.
pub(super) const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// The line of the series at `index`. When the colours run out they repeat, dashed and then dotted.
pub(super) fn series_pen(index: usize, tone: Option<Tone>) -> Pen {
    let hex = match tone {
        None => PALETTE[index % PALETTE.len()],
        Some(Tone::Casual) => PALETTE[0],
        Some(Tone::Strong) => PALETTE[1],
        Some(Tone::Good) => PALETTE[2],
        Some(Tone::Own) => PALETTE[3],
        Some(Tone::Harm) => 0xB8321A,
        Some(Tone::Neutral) => 0x8A94A0,
        Some(Tone::Faint) => 0xD3D8DE,
    };
    let dashes = [None, Some(DASHES[0]), Some(DASHES[1])][index / PALETTE.len() % 3];
    Pen {
        colour: rgb(hex),
        width: 2.2,
        dashes,
    }
}

/// The fill of the series at `index`. When the colours run out they repeat, paler and then darker.
pub(super) fn series_fill(index: usize, tone: Option<Tone>) -> RGBColor {
    let (towards, share) = [(PAPER, 0.0), (PAPER, 0.55), (INK, 0.5)][index / PALETTE.len() % 3];
    let colour = blend(series_pen(index, tone).colour, towards, share);
    // A fill is a little paler than the series' line, so that dark whiskers show on it.
    blend(colour, PAPER, 0.15)
}

/// The colour that lies `share` of the way from `from` to `to`.
pub(super) fn blend(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channels = [(from.0, to.0), (from.1, to.1), (from.2, to.2)];
    let [red, green, blue] = channels
        .map(|(from, to)| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8);
    RGBColor(red, green, blue)
}

/// Dark text for a light background, and white text for a dark one.
pub(super) fn text_colour_on(background: RGBColor) -> RGBColor {
    let channels = [background.0, background.1, background.2];
    let [red, green, blue] = channels.map(|channel| (f64::from(channel) / 255.0).powi(2));
    // These are the weights of sRGB's luminance, rounded.
    let luminance = 0.21 * red + 0.72 * green + 0.07 * blue;
    if luminance > 0.26 { INK } else { PAPER }
}
