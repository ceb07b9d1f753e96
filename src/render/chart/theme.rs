//! The sizes, colours and line styles that every chart shares.

use plotters::style::{Color, RGBColor, ShapeStyle};

use super::font::Font;
use super::geometry::subpixels;
use crate::document::Tone;

pub(super) const MARGIN: f64 = 12.0;
pub(super) const ERROR_BAR_LINE_WIDTH: f64 = 1.2;

pub(super) const FOREGROUND_COLOUR: RGBColor = rgb(0x1C2430);
pub(super) const MUTED_COLOUR: RGBColor = rgb(0x55606E);
pub(super) const AXIS_COLOUR: RGBColor = rgb(0x8A94A0);
pub(super) const GRID_COLOUR: RGBColor = rgb(0xE5E8EC);
pub(super) const BAND_COLOUR: RGBColor = rgb(0xE2EFDD);
pub(super) const BACKGROUND_COLOUR: RGBColor = rgb(0xFFFFFF);

/// Six of Okabe and Ito's colours and two of Paul Tol's, all chosen for colour-blind readers.
const PALETTE: [u32; 8] = [
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0x332288, 0x999933,
];
/// Colours that look like no other tone: violet, brown, charcoal, lilac, olive and tan.
const OTHER_COLOURS: [u32; 6] = [0x5E3C99, 0x8C6D46, 0x3A3F47, 0xB2ABD2, 0x999933, 0xD2B48C];
/// The number of data series that a reader can tell apart. Each palette colour is used in three
/// variations: solid, dashed and dotted for lines, or plain, pale and dark for fills.
pub(super) const MAX_DISTINGUISHABLE_SERIES: usize = 3 * PALETTE.len();
/// The lengths of the dashes and gaps of each kind of dashed line, in subpixels.
pub(super) const DASH_PATTERNS: [&str; 4] = ["60 40", "15 30", "110 35 20 35", "160 50"];

/// The layout of a chart: wide for a desktop, or narrow for a phone. A phone gets its own layout
/// because a wide chart that is scaled down cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Size {
    Wide,
    Narrow,
}

impl Size {
    pub(super) fn width(self) -> f64 {
        self.wide_or_narrow(720.0, 340.0)
    }

    pub(super) fn title_font(self) -> Font {
        Font {
            is_bold: true,
            ..Font::regular(self.wide_or_narrow(16.0, 14.0), FOREGROUND_COLOUR)
        }
    }

    pub(super) fn font(self) -> Font {
        Font::regular(self.wide_or_narrow(13.0, 12.0), FOREGROUND_COLOUR)
    }

    pub(super) fn muted_font(self) -> Font {
        Font {
            colour: MUTED_COLOUR,
            ..self.font()
        }
    }

    /// The font of labels that are drawn over the plotted data. Its letters have a white outline,
    /// so that lines behind them do not hide them.
    pub(super) fn data_label_font(self) -> Font {
        Font {
            has_halo: true,
            ..Font::regular(self.wide_or_narrow(12.0, 11.0), FOREGROUND_COLOUR)
        }
    }

    pub(super) fn wide_or_narrow(self, wide: f64, narrow: f64) -> f64 {
        if self == Self::Wide { wide } else { narrow }
    }
}

/// How a line is drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: RGBColor,
    pub width: f64,
    /// One of [`DASH_PATTERNS`], or none for a solid line.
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

/// The line style of the data series number `index`. Its colour comes from `tone` if that is given,
/// and otherwise from the palette. Series past the end of the palette reuse its colours, first
/// dashed and then dotted.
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
        Some(Tone::Other(number)) => OTHER_COLOURS[number % OTHER_COLOURS.len()],
    };
    let dashes = [None, Some(DASH_PATTERNS[0]), Some(DASH_PATTERNS[1])][index / PALETTE.len() % 3];
    Pen {
        colour: rgb(hex),
        width: 2.2,
        dashes,
    }
}

/// The fill colour of the data series number `index`. Series past the end of the palette reuse its
/// colours, first paler and then darker.
pub(super) fn series_fill(index: usize, tone: Option<Tone>) -> RGBColor {
    let (towards, share) = [
        (BACKGROUND_COLOUR, 0.0),
        (BACKGROUND_COLOUR, 0.55),
        (FOREGROUND_COLOUR, 0.5),
    ][index / PALETTE.len() % 3];
    let colour = blend(series_pen(index, tone).colour, towards, share);
    // A series' fill colour is a little paler than its line colour, so that dark error bars show
    // against the fill.
    blend(colour, BACKGROUND_COLOUR, 0.15)
}

/// Mixes two colours linearly. A `share` of 0 gives `from`, and a `share` of 1 gives `to`.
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
    // The three factors are sRGB's standard luminance weights for red, green and blue, rounded.
    let luminance = 0.21 * red + 0.72 * green + 0.07 * blue;
    if luminance > 0.26 {
        FOREGROUND_COLOUR
    } else {
        BACKGROUND_COLOUR
    }
}
