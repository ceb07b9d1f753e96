//! The picture of one chart, which is drawn on in pixels.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::prelude::{DrawingBackend, RGBColor};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Font;
use super::geometry::{Position, Rect, at};
use super::svg::SvgBackend;
use super::theme::{MARGIN, Pen, Size};

pub(super) const INFALLIBLE: &str = "drawing into a string cannot fail";

pub(super) struct Canvas {
    pub size: Size,
    /// The distance from the top at which the unused part of the picture begins.
    pub cursor: f64,
    /// Plotters draws on this too, through each `Frame`.
    pub backend: Rc<RefCell<SvgBackend>>,
}

impl Canvas {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            cursor: MARGIN,
            backend: Rc::default(),
        }
    }

    /// The finished picture, which ends a margin below the cursor.
    pub fn to_svg(&self, title: &str) -> String {
        self.backend
            .borrow()
            .to_svg(title, self.size.width(), (self.cursor + MARGIN).ceil())
    }

    /// The right edge, inside the margin.
    pub fn right(&self) -> f64 {
        self.size.width() - MARGIN
    }

    pub fn line(&self, points: &[Position], pen: Pen) {
        self.backend
            .borrow_mut()
            .line(points.iter().map(|point| point.subpixels()), pen);
    }

    pub fn fill(&self, area: Rect, colour: RGBColor) {
        let top_left = at(area.left, area.top).subpixels();
        let bottom_right = at(area.right, area.bottom).subpixels();
        let drawn = self
            .backend
            .borrow_mut()
            .draw_rect(top_left, bottom_right, &colour, true);
        drawn.expect(INFALLIBLE);
    }

    /// Fills `area` with a grid of coloured cells, given row by row from the top.
    pub fn cells(&self, area: Rect, rows: &[Vec<RGBColor>]) {
        self.backend.borrow_mut().cells(area, rows);
    }

    /// Writes one or more lines, with their middle at the height of `position`.
    pub fn text(&self, text: &str, position: Position, align: HPos, font: Font) {
        let anchor = Pos::new(align, VPos::Center);
        self.backend
            .borrow_mut()
            .text(text, position.subpixels(), anchor, font);
    }

    /// Writes wrapped text across the whole width at the cursor, and moves the cursor below it.
    pub fn paragraph(&mut self, text: &str, font: Font) {
        let text = font.wrapped(text, self.right() - MARGIN, 4);
        let height = font.height(&text);
        self.text(
            &text,
            at(MARGIN, self.cursor + height / 2.0),
            HPos::Left,
            font,
        );
        self.cursor += height;
    }
}
