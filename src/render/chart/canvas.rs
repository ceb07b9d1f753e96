//! A chart's drawing area, in pixels, and the text on it.

use plotters::coord::CoordTranslate;
use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{DrawingArea, IntoDrawingArea, SVGBackend, Text};
use plotters::style::FontTransform;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::{Font, drawable};
use super::geometry::{Area, Spot, subpixels};
use super::theme::{MARGIN, Size};

pub(super) const INFALLIBLE: &str = "drawing into a string cannot fail";
/// Plotters centres small letters on a spot. Moved down by this many ems, digits and capitals are centred.
pub(super) const TEXT_DROP: f64 = 0.08;

pub(super) struct Pixels;

impl CoordTranslate for Pixels {
    type From = Spot;

    fn translate(&self, &(x, y): &Spot) -> (i32, i32) {
        (subpixels(x), subpixels(y))
    }
}

pub(super) struct Canvas<'a> {
    pub size: Size,
    /// Where the unused part begins.
    pub cursor: f64,
    /// How far from the left the lines of a chart of lines begin and end.
    pub line_ends: Option<[f64; 2]>,
    pub area: DrawingArea<SVGBackend<'a>, Pixels>,
}

impl<'a> Canvas<'a> {
    /// It has no bottom, since the height is only known at the end.
    pub fn new(svg: &'a mut String, size: Size) -> Self {
        let backend = SVGBackend::with_string(svg, (subpixels(size.width()) as u32, i32::MAX as u32));
        Self { size, cursor: MARGIN, line_ends: None, area: backend.into_drawing_area().apply_coord_spec(Pixels) }
    }

    /// The right edge, inside the margin.
    pub fn right(&self) -> f64 {
        self.size.width() - MARGIN
    }

    /// Whether something this wide and centred at `x` stays clear of the picture's edges.
    pub fn holds(&self, x: f64, width: f64) -> bool {
        x.min(self.size.width() - x) >= width / 2.0 + 2.0
    }

    pub fn draw<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, Spot>,
    {
        self.area.draw(&element).expect(INFALLIBLE);
    }

    /// One line, with its middle at the height of `(x, y)`.
    pub fn text(&self, text: &str, (x, y): Spot, align: HPos, font: Font) {
        let style = font.style().pos(Pos::new(align, VPos::Center));
        self.draw(Text::new(drawable(text), (x, y + TEXT_DROP * font.size), style));
    }

    /// One line that reads upwards and ends at `(x, y)`.
    pub fn hanging_text(&self, text: &str, (x, y): Spot, font: Font) {
        let style = font.style().pos(Pos::new(HPos::Right, VPos::Center)).transform(FontTransform::Rotate270);
        self.draw(Text::new(drawable(text), (x + TEXT_DROP * font.size, y), style));
    }

    pub fn lines(&self, lines: &[String], (x, top): Spot, align: HPos, font: Font) {
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (index as f64 + 0.5) * font.line_height()), align, font);
        }
    }

    /// Wrapped text across the whole width, at the cursor.
    pub fn paragraph(&mut self, text: &str, font: Font) {
        let lines = font.wrapped(text, self.right() - MARGIN, 4);
        self.lines(&lines, (MARGIN, self.cursor), HPos::Left, font);
        self.cursor += font.height(&lines);
    }

    /// Wrapped text at the cursor, as nearly centred under `area` as the margins allow.
    pub fn caption(&mut self, text: &str, area: Area) {
        let font = self.size.muted_font();
        let lines = font.wrapped(text, self.right() - MARGIN, 4);
        let half = font.widest(&lines) / 2.0;
        let x = area.centre().0.max(MARGIN + half).min(self.right() - half);
        self.lines(&lines, (x, self.cursor + 4.0), HPos::Center, font);
        self.cursor += 4.0 + font.height(&lines);
    }
}
