//! Names under a row of equal slots: wrapped if they fit, thinned if they are numbers, or else turned.

use super::canvas::Canvas;
use super::font::Font;
use super::geometry::Align;

const LONGEST_TURNED: f64 = 130.0;

pub(super) struct Categories {
    names: Vec<String>,
    slot: f64,
    font: Font,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Wrapped,
    Thinned,
    Turned,
}

impl Categories {
    pub fn new(names: &[String], slot: f64, font: Font) -> Self {
        let fits = |font: &Font| names.iter().all(|name| font.fits(name, slot - 4.0, 3));
        let are_numbers = names.iter().all(|name| name.trim_end_matches(['%', '+']).parse::<f64>().is_ok());
        let (font, layout) = match [font, Font { size: 11.0, ..font }].into_iter().find(fits) {
            Some(font) => (font, Layout::Wrapped),
            None if are_numbers => (font, Layout::Thinned),
            None => (font, Layout::Turned),
        };
        Self { names: names.to_vec(), slot, font, layout }
    }

    pub fn are_turned(&self) -> bool {
        self.layout == Layout::Turned
    }

    /// Draws them at the cursor, with the first slot beginning at `left`.
    pub fn draw(&self, canvas: &mut Canvas, left: f64) {
        let Self { names, slot, font, layout } = self;
        let every = match layout {
            Layout::Wrapped => 1,
            Layout::Thinned => stride(font.widest(names) + 10.0, *slot),
            Layout::Turned => stride(font.size + 1.0, *slot),
        };
        let (top, mut height) = (canvas.cursor, font.line_height());
        for (index, name) in thinned(names, every) {
            let x = left + (index as f64 + 0.5) * slot;
            match layout {
                Layout::Wrapped => {
                    let lines = font.wrapped(name, slot - 4.0, 3);
                    let own_height = lines.len() as f64 * font.line_height();
                    canvas.lines(&lines, (x, top + own_height / 2.0), Align::Centre, *font);
                    height = height.max(own_height);
                }
                Layout::Thinned => canvas.text_if_free(name, (x, top + font.line_height() / 2.0), *font),
                Layout::Turned => {
                    let name = font.shortened(name, LONGEST_TURNED);
                    canvas.hanging_text(&name, (x, top), *font);
                    height = height.max(font.width(&name));
                }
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
