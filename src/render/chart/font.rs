//! Measuring, wrapping and shortening text.

use std::sync::{LazyLock, Once};

use plotters::style::{FontDesc, FontStyle, RGBAColor, TextStyle, register_font};
use unicode_width::UnicodeWidthChar;

use super::geometry::SUBPIXELS;
use crate::text::{printable, steers_terminal};

/// The embedded font. Text is measured in it, and a browser's own fonts are no wider.
pub(super) const FAMILY: &str = "DejaVu Sans";
/// No label has room for more characters, so longer text is cut before it is measured.
const LONGEST: usize = 600;

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub is_bold: bool,
    pub colour: RGBAColor,
}

impl Font {
    pub fn line_height(self) -> f64 {
        (self.size * 1.3).round()
    }

    pub fn height(self, lines: &[String]) -> f64 {
        lines.len() as f64 * self.line_height()
    }

    pub fn style(self) -> TextStyle<'static> {
        /// The SVG backend divides a font's size by this.
        const SHRINK: f64 = 1.24;
        face(self.size * SUBPIXELS * SHRINK, self.is_bold).color(&self.colour)
    }

    pub fn width(self, text: &str) -> f64 {
        static ASCII: LazyLock<[Vec<f64>; 2]> =
            LazyLock::new(|| [false, true].map(|is_bold| ('\0'..='~').map(|c| advance(c, is_bold)).collect()));
        let known = &ASCII[usize::from(self.is_bold)];
        let ems = |c: char| known.get(c as usize).copied().unwrap_or_else(|| advance(c, self.is_bold));
        self.size * drawable(text).chars().map(ems).sum::<f64>()
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// `text`, without its middle if it is wider than `room`. Names tend to differ at their ends.
    pub fn shortened(self, text: &str, room: f64) -> String {
        let text = drawable(text);
        if self.width(&text) <= room {
            return text;
        }
        let chars: Vec<char> = text.chars().collect();
        let keeping = |kept: usize| -> String {
            chars[..kept - kept / 3].iter().chain(&['…']).chain(&chars[chars.len() - kept / 3..]).collect()
        };
        (0..chars.len()).map(keeping).take_while(|short| self.width(short) <= room).last().unwrap_or_default()
    }

    /// Lines broken after spaces, dots, hyphens and underscores. A longer word overruns `room`.
    fn broken(self, text: &str, room: f64) -> Vec<String> {
        let text = drawable(text);
        let mut lines: Vec<String> = Vec::new();
        for word in words(&text) {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(word.trim_end()) <= room => line.push_str(word),
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    /// At most `most` lines, none wider than `room`.
    pub fn wrapped(self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines = self.broken(text, room);
        if lines.len() > most {
            let rest = lines.split_off(most - 1).concat();
            lines.push(rest);
        }
        lines.iter().map(|line| self.shortened(line.trim_end(), room)).collect()
    }

    /// Whether `text` wraps into `most` lines with nothing left out.
    pub fn fits(self, text: &str, room: f64, most: usize) -> bool {
        let lines = self.broken(text, room);
        lines.len() <= most && self.widest(lines.iter().map(|line| line.trim_end())) <= room
    }
}

/// The pieces between possible breaks. A number's point and sign are not breaks.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let breaks = text.match_indices([' ', '.', '-', '_']).filter_map(|(index, mark)| {
        (mark == " " || text[index + 1..].starts_with(char::is_alphabetic)).then_some(index + 1)
    });
    let mut start = 0;
    let words = breaks.chain([text.len()]).map(move |end| &text[std::mem::replace(&mut start, end)..end]);
    words.filter(|word| !word.is_empty())
}

/// `text` without the characters that XML forbids or that would reorder a line.
pub(super) fn drawable(text: &str) -> String {
    let text: String = text.chars().filter(|c| !matches!(c, '\u{fffe}' | '\u{ffff}')).take(LONGEST).collect();
    if text.contains(steers_terminal) { printable(&text) } else { text }
}

/// The embedded font, handed to plotters so that it needs none from the system.
fn face(size: f64, is_bold: bool) -> FontDesc<'static> {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        for (style, bytes) in [(FontStyle::Normal, dejavu::sans::regular()), (FontStyle::Bold, dejavu::sans::bold())] {
            assert!(register_font(FAMILY, style, bytes).is_ok(), "the embedded font is valid");
        }
    });
    FontDesc::new(FAMILY.into(), size, if is_bold { FontStyle::Bold } else { FontStyle::Normal })
}

/// How far `c` moves the pen, in ems.
fn advance(c: char, is_bold: bool) -> f64 {
    /// Plotters sizes a font from ascent to descent, and in DejaVu Sans that is 1.164 em.
    const THOUSAND_EMS: f64 = 1164.0;
    if c.width() == Some(2) {
        // The embedded font lacks these, and a browser will borrow square ones.
        return 1.25;
    }
    let measured = face(THOUSAND_EMS, is_bold).box_size(c.encode_utf8(&mut [0; 4]));
    measured.map_or(1.0, |(width, _)| f64::from(width + 1) / 1000.0)
}
