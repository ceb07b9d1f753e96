//! Places on a chart, in pixels from its top left corner.

pub(super) type Spot = (f64, f64);

/// Plotters takes whole coordinates, so it draws in tenths of a pixel.
pub(super) const SUBPIXELS: f64 = 10.0;

pub(super) fn subpixels(pixels: f64) -> i32 {
    (pixels * SUBPIXELS).round() as i32
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn between((x0, y0): Spot, (x1, y1): Spot) -> Self {
        Self { left: x0.min(x1), top: y0.min(y1), right: x0.max(x1), bottom: y0.max(y1) }
    }

    pub fn around((x, y): Spot, width: f64, height: f64) -> Self {
        Self::between((x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0))
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn centre(self) -> Spot {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    pub fn grown(self, across: f64, down: f64) -> Self {
        Self::between((self.left - across, self.top - down), (self.right + across, self.bottom + down))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(self, other: Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }

    pub fn nearest_to(self, (x, y): Spot) -> Spot {
        (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom))
    }
}
