//! The legend, which stands above the data.

use plotters::style::RGBColor;

use super::canvas::Canvas;
use super::geometry::{Align, Area};
use super::theme::{INK, MARGIN, PAPER, Pen};

const MOST_KEYS: usize = 24;

pub(super) struct Key {
    pub label: String,
    pub swatch: Swatch,
}

#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Fill(RGBColor),
    Line(Pen),
    Outline,
}

/// A key for each series. A lone series does without.
pub(super) fn series_keys<'a>(
    names: impl ExactSizeIterator<Item = &'a String>,
    swatch: fn(usize) -> Swatch,
) -> Vec<Key> {
    let shown = if names.len() > 1 { names.len() } else { 0 };
    let key = |(index, name): (usize, &String)| Key { label: name.clone(), swatch: swatch(index) };
    let mut keys: Vec<Key> = names.take(shown.min(MOST_KEYS)).enumerate().map(key).collect();
    if shown > MOST_KEYS {
        keys.push(Key { label: format!("and {} more", shown - MOST_KEYS), swatch: Swatch::Fill(PAPER) });
    }
    keys
}

pub(super) fn draw(canvas: &mut Canvas, keys: &[Key]) {
    if keys.is_empty() {
        return;
    }
    let font = canvas.size.font();
    let row_height = font.line_height() + 3.0;
    let mut x = MARGIN;
    for key in keys {
        let swatch_width = if matches!(key.swatch, Swatch::Line(_)) { 22.0 } else { 12.0 };
        let indent = swatch_width + 6.0;
        let lines = font.wrapped(&key.label, canvas.right() - MARGIN - indent, 2);
        let width = indent + font.widest(&lines);
        if x > MARGIN && (lines.len() > 1 || x + width > canvas.right()) {
            x = MARGIN;
            canvas.cursor += row_height;
        }
        let y = canvas.cursor + row_height / 2.0;
        swatch(canvas, key.swatch, Area::between((x, y - 6.0), (x + swatch_width, y + 6.0)));
        let extra_height = lines.len().saturating_sub(1) as f64 * font.line_height();
        canvas.lines(&lines, (x + indent, y + extra_height / 2.0), Align::Left, font);
        canvas.cursor += extra_height;
        x = if lines.len() > 1 { canvas.right() } else { x + width + 14.0 };
    }
    canvas.cursor += row_height + 6.0;
}

fn swatch(canvas: &mut Canvas, swatch: Swatch, area: Area) {
    let (_, middle) = area.centre();
    match swatch {
        Swatch::Fill(colour) => canvas.rectangle(area, colour),
        Swatch::Line(pen) => canvas.line(&[(area.left, middle), (area.right, middle)], pen),
        Swatch::Outline => {
            canvas.rectangle(area, INK);
            canvas.rectangle(area.grown(-2.0, -2.0), PAPER);
        }
    }
}
