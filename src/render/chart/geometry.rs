//! Positions and rectangles on a chart, in pixels from its top left corner.

/// The plotters library takes only integer coordinates, so we give it this many units (subpixels)
/// for each pixel.
pub(super) const SUBPIXELS_PER_PIXEL: f64 = 10.0;

pub(super) fn subpixels(pixels: f64) -> i32 {
    (pixels * SUBPIXELS_PER_PIXEL).round() as i32
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Position {
    pub x: f64,
    pub y: f64,
}

pub(super) fn at(x: f64, y: f64) -> Position {
    Position { x, y }
}

impl Position {
    pub fn subpixels(self) -> (i32, i32) {
        (subpixels(self.x), subpixels(self.y))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    pub fn around(centre: Position, width: f64, height: f64) -> Self {
        Self::new(
            centre.x - width / 2.0,
            centre.y - height / 2.0,
            width,
            height,
        )
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Position {
        at(
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        )
    }

    /// The rectangle with `x` added at its left and right, and `y` at its top and bottom.
    pub fn expanded_by(self, x: f64, y: f64) -> Self {
        Self::around(
            self.centre(),
            self.width() + 2.0 * x,
            self.height() + 2.0 * y,
        )
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn contains(self, other: Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }

    pub fn nearest_point_to(self, target: Position) -> Position {
        at(
            target.x.clamp(self.left, self.right),
            target.y.clamp(self.top, self.bottom),
        )
    }
}
