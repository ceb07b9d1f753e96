//! The canvas that one chart is drawn on. Its methods take coordinates in pixels.

use std::cell::RefCell;
use std::rc::Rc;

use plotters::prelude::{DrawingBackend, RGBColor};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::font::Font;
use super::geometry::{Position, Rect, at};
use super::svg::SvgBackend;
use super::theme::{MARGIN, Pen, Size};

pub(super) const DRAWING_CANNOT_FAIL: &str = "drawing into a string cannot fail";

pub(super) struct Canvas {
    pub size: Size,
    /// The distance from the top at which the unused part of the picture begins.
    pub cursor: f64,
    /// The SVG that is being written. It is shared with the plotters library, which draws each
    /// plot's axes and shapes into it.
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

    /// Returns the finished SVG file. The picture's height is `cursor`, the bottom of what has been
    /// drawn, plus the margin.
    pub fn to_svg(&self, title: &str) -> String {
        self.backend
            .borrow()
            .to_svg(title, self.size.width(), (self.cursor + MARGIN).ceil())
    }

    /// The x coordinate, in pixels, at which the picture's right margin begins.
    pub fn right_margin_x(&self) -> f64 {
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
        drawn.expect(DRAWING_CANNOT_FAIL);
    }

    /// Fills `area` with a grid of coloured cells, given row by row from the top.
    pub fn fill_cell_grid(&self, area: Rect, rows: &[Vec<RGBColor>]) {
        self.backend.borrow_mut().fill_cell_grid(area, rows);
    }

    /// Draws one or more lines of text, centred vertically on `position.y`.
    pub fn text(&self, text: &str, position: Position, align: HPos, font: Font) {
        let anchor = Pos::new(align, VPos::Center);
        self.backend
            .borrow_mut()
            .text(text, position.subpixels(), anchor, font);
    }

    /// Draws `text`, wrapped to the picture's width, below everything drawn so far. Then moves
    /// `cursor`, the top of the unused space, below the text.
    pub fn draw_paragraph(&mut self, text: &str, font: Font) {
        let text = font.wrapped(text, self.right_margin_x() - MARGIN, 4);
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
