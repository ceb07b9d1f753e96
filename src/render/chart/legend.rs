//! The legend, in rows above the data. Plotters' own legend is a column that covers some data.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::Canvas;
use super::geometry::{Rect, at};
use super::marks::{bands, guides};
use super::theme::{BAND, DISTINCT_SERIES, INK, MARGIN, PAPER, Pen, series_fill, series_pen};
use crate::document::{Chart, Plot, Series};

/// The small picture before an entry's label.
pub(super) enum Swatch {
    Fill(RGBColor),
    Line(Pen),
    Outline,
}

#[derive(Default)]
pub(super) struct Legend {
    entries: Vec<(String, Swatch)>,
}

impl Legend {
    /// A legend with an entry for each series. A lone series needs none.
    pub fn of_series(chart: &Chart, series: &[Series]) -> Self {
        let mut legend = Self::default();
        if series.len() == 1 {
            return legend;
        }
        for (index, one) in series.iter().enumerate().take(DISTINCT_SERIES) {
            let swatch = match chart.plot {
                Plot::Lines { .. } => Swatch::Line(series_pen(index, one.tone)),
                _ => Swatch::Fill(series_fill(index, one.tone)),
            };
            legend.add(&one.name, swatch);
        }
        if series.len() > DISTINCT_SERIES {
            let rest = series.len() - DISTINCT_SERIES;
            legend.add(&format!("and {rest} more"), Swatch::Fill(PAPER));
        }
        legend
    }

    pub fn add(&mut self, label: &str, swatch: Swatch) {
        self.entries.push((label.into(), swatch));
    }

    /// Draws the entries at the cursor, followed by those of the chart's levels and bands.
    pub fn draw(mut self, canvas: &mut Canvas, chart: &Chart) {
        for guide in guides(chart).iter().filter(|guide| guide.is_level) {
            self.add(guide.label, Swatch::Line(guide.pen));
        }
        for (label, _) in bands(chart) {
            self.add(label, Swatch::Fill(BAND));
        }
        let font = canvas.size.font();
        let mut x = MARGIN;
        let mut row_height = 0.0;
        for (label, swatch) in &self.entries {
            let indent = if let Swatch::Line(_) = swatch { 28.0 } else { 18.0 };
            let label = font.wrapped(label, canvas.right() - MARGIN - indent, 2);
            // A label of two lines has its row to itself.
            let width = if label.contains('\n') { canvas.right() } else { indent + font.width(&label) };
            if x + width > canvas.right() {
                x = MARGIN;
                canvas.cursor += row_height;
            }
            row_height = font.height(&label).max(font.line_height()) + 3.0;
            let y = canvas.cursor + row_height / 2.0;
            let square = Rect::new(x, y - 6.0, 12.0, 12.0);
            match swatch {
                Swatch::Fill(colour) => canvas.fill(square, *colour),
                Swatch::Line(pen) => canvas.line(&[at(x, y), at(x + 22.0, y)], *pen),
                Swatch::Outline => {
                    canvas.fill(square, INK);
                    canvas.fill(square.grown(-2.0, -2.0), PAPER);
                }
            }
            canvas.text(&label, at(x + indent, y), HPos::Left, font);
            x += width + 14.0;
        }
        if !self.entries.is_empty() {
            canvas.cursor += row_height + 6.0;
        }
    }
}
