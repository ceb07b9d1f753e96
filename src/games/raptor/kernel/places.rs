//! Squares as columns over 64 games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt};

use crate::games::raptor::map::{Geometry, Square};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS};

/// One square in each game.
#[derive(Clone, Copy)]
pub(super) struct Places<S: Simd> {
    pub x: Bytes<S>,
    pub y: Bytes<S>,
}

impl<S: Simd> Places<S> {
    #[inline(always)]
    pub fn get(&self, slot: usize) -> Square {
        Square {
            x: self.x[slot % SLOTS],
            y: self.y[slot % SLOTS],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, square: Square) {
        (self.x[slot % SLOTS], self.y[slot % SLOTS]) = (square.x, square.y);
    }

    #[inline(always)]
    pub fn set_where(&mut self, games: Mask<S>, other: Self) {
        (self.x, self.y) = (games.select(other.x, self.x), games.select(other.y, self.y));
    }

    /// The games in which the two are the same square.
    #[inline(always)]
    pub fn meet(self, other: Self) -> Mask<S> {
        self.x.simd_eq(other.x) & self.y.simd_eq(other.y)
    }

    #[inline(always)]
    pub fn gaps(self, other: Self) -> (Bytes<S>, Bytes<S>) {
        (
            (self.x - other.x).cast_signed().unsigned_abs(),
            (self.y - other.y).cast_signed().unsigned_abs(),
        )
    }

    /// The twin of [`Geometry::distance`].
    #[inline(always)]
    pub fn distance(self, geometry: Geometry, other: Self) -> Bytes<S> {
        let (across, up) = self.gaps(other);
        if geometry.diagonal {
            across.max(up)
        } else {
            across + up
        }
    }

    /// The twin of [`Geometry::step`].
    #[inline(always)]
    pub fn step(self, geometry: Geometry, to: Self) -> Self {
        let x = self
            .x
            .plus_where(to.x.exceeds(self.x), 1)
            .plus_where(self.x.exceeds(to.x), u8::MAX);
        let y = self
            .y
            .plus_where(to.y.exceeds(self.y), 1)
            .plus_where(self.y.exceeds(to.y), u8::MAX);
        if geometry.diagonal {
            return Self { x, y };
        }
        let (across, up) = self.gaps(to);
        Self {
            x: across.simd_ge(up).select(x, self.x),
            y: across.simd_ge(up).select(self.y, y),
        }
    }
}
