//! Measuring, wrapping and shortening text.
//!
//! Text is measured in the embedded font, DejaVu Sans. The fonts that a browser uses instead are no
//! wider, so text that fits here also fits there.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef};
use plotters::style::{Color, FontTransform, RGBColor, TextStyle};
use unicode_width::UnicodeWidthChar;

use crate::text::printable;

/// Text is cut to this many characters before it is wrapped, since no label has room for more.
const MAX_LABEL_CHARACTERS: usize = 600;

pub(super) static REGULAR_TYPEFACE: LazyLock<Typeface> =
    LazyLock::new(|| Typeface::new(dejavu::sans::regular()));
static BOLD_TYPEFACE: LazyLock<Typeface> = LazyLock::new(|| Typeface::new(dejavu::sans::bold()));

pub(super) struct Typeface {
    pub glyphs: FontRef<'static>,
    /// The width of each ASCII character in ems, since looking up a glyph is slow.
    ascii_widths: Vec<f64>,
}

impl Typeface {
    fn new(bytes: &'static [u8]) -> Self {
        let glyphs = FontRef::try_from_slice(bytes).expect("the embedded font is valid");
        let mut typeface = Self {
            glyphs,
            ascii_widths: Vec::new(),
        };
        typeface.ascii_widths = ('\0'..='~').map(|c| typeface.width_in_ems(c)).collect();
        typeface
    }

    fn width_in_ems(&self, c: char) -> f64 {
        if let Some(&width) = self.ascii_widths.get(c as usize) {
            return width;
        }
        if c.width() == Some(2) {
            // The embedded font lacks double-width East Asian characters. A browser takes square
            // glyphs from another font for them, so we allow 1.25 ems for each.
            return 1.25;
        }
        let advance = self.glyphs.h_advance_unscaled(self.glyphs.glyph_id(c));
        f64::from(
            advance
                / self
                    .glyphs
                    .units_per_em()
                    .expect("the embedded font is valid"),
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
    /// Whether the letters get a white outline, which keeps chart lines from running through them.
    pub has_halo: bool,
    /// Whether the text is rotated by 90 degrees, so that it reads from bottom to top.
    pub is_rotated: bool,
}

impl Font {
    pub fn regular(size: f64, colour: RGBColor) -> Self {
        Self {
            size,
            colour,
            is_bold: false,
            has_halo: false,
            is_rotated: false,
        }
    }

    /// Converts this font to the text style in which the plotters library draws axis labels. The
    /// style leaves out boldness and the white outline, which axis labels never have.
    pub fn style(self) -> TextStyle<'static> {
        let mut style = TextStyle::from(("sans-serif", self.size));
        style.color = self.colour.to_backend_color();
        if self.is_rotated {
            style.transform(FontTransform::Rotate270)
        } else {
            style
        }
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.3).round()
    }

    pub fn height(self, text: &str) -> f64 {
        text.lines().count() as f64 * self.line_height()
    }

    /// The width of the widest line of `text`.
    pub fn width(self, text: &str) -> f64 {
        let typeface = if self.is_bold {
            &BOLD_TYPEFACE
        } else {
            &REGULAR_TYPEFACE
        };
        let mut ems: f64 = 0.0;
        for line in text.lines() {
            ems = ems.max(line.chars().map(|c| typeface.width_in_ems(c)).sum());
        }
        self.size * ems
    }

    pub fn max_text_width<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts
            .into_iter()
            .map(|text| self.width(text.as_ref()))
            .fold(0.0, f64::max)
    }

    /// Returns `text` on one line. If the text is wider than `room` pixels, its middle is replaced
    /// by an ellipsis, since names tend to differ at their start or their end.
    pub fn shortened(self, text: &str, room: f64) -> String {
        let text = sanitised_text(text);
        if self.width(&text) <= room {
            return text;
        }
        let chars: Vec<char> = text.chars().collect();
        let mut longest = String::new();
        for kept in 0..chars.len() {
            let start = String::from_iter(&chars[..kept - kept / 3]);
            let end = String::from_iter(&chars[chars.len() - kept / 3..]);
            let candidate = format!("{start}…{end}");
            if self.width(&candidate) > room {
                break;
            }
            longest = candidate;
        }
        longest
    }

    /// Wraps `text` to at most `max_lines` lines, none wider than `room` pixels. A line that is
    /// still too wide is shortened with an ellipsis.
    pub fn wrapped(self, text: &str, room: f64, max_lines: usize) -> String {
        let mut lines = self.break_lines(text, room);
        if lines.len() > max_lines {
            let rest = lines.split_off(max_lines - 1).concat();
            lines.push(rest);
        }
        Vec::from_iter(
            lines
                .iter()
                .map(|line| self.shortened(line.trim_end(), room)),
        )
        .join("\n")
    }

    /// Whether `text` can be wrapped to at most `max_lines` lines of `room` pixels without being
    /// cut.
    pub fn fits(self, text: &str, room: f64, max_lines: usize) -> bool {
        let lines = self.break_lines(text, room);
        lines.len() <= max_lines && lines.iter().all(|line| self.width(line.trim_end()) <= room)
    }

    /// Breaks `text` between words into lines at most `room` pixels wide. A single word that is
    /// wider than `room` is kept whole, on a line of its own.
    fn break_lines(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in split_at_break_points(&sanitised_text(text)) {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(word.trim_end()) <= room => {
                    line.push_str(word);
                }
                _ => lines.push(word.into()),
            }
        }
        lines
    }
}

/// Splits `text` after each space, and after each `.`, `-` or `_` that comes before a letter.
fn split_at_break_points(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    for (index, mark) in text.match_indices([' ', '.', '-', '_']) {
        if mark == " " || text[index + 1..].starts_with(char::is_alphabetic) {
            words.push(&text[start..=index]);
            start = index + 1;
        }
    }
    if start < text.len() {
        words.push(&text[start..]);
    }
    words
}

/// Returns `text` made safe to draw: cut to [`MAX_LABEL_CHARACTERS`], and free of the characters
/// that XML forbids or that would break or reorder a line of text.
pub(super) fn sanitised_text(text: &str) -> String {
    let allowed = text
        .chars()
        .filter(|c| !matches!(c, '\u{fffe}' | '\u{ffff}'));
    printable(&String::from_iter(allowed.take(MAX_LABEL_CHARACTERS)))
}
