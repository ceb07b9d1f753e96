//! A choice among the squares one step away. A set of them is a byte, with a bit for each in drawing order.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt};

use super::places::Places;
use crate::games::raptor::map::{Geometry, Square};
use crate::vector::{Bytes, BytesExt, SLOTS};

pub(super) struct Neighbours {
    /// For each row of a 3 by 3 block, and each pattern of that row: the set that it holds.
    sets: [[u8; 8]; 3],
    /// By bit: the change in each coordinate, wrapping.
    across: [u8; 8],
    up: [u8; 8],
}

/// The 3 by 3 squares around one in each game, as the low bits of three rows.
pub(super) struct Block<S: Simd>([Bytes<S>; 3]);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self([Bytes::splat(simd, 0); 3])
    }

    /// Takes one game's squares from three whole rows, from the column to the `west` on, or the first.
    #[inline(always)]
    pub fn cut(&mut self, slot: usize, rows: [u64; 3], west: u8) {
        for (bits, row) in self.0.iter_mut().zip(rows) {
            bits[slot % SLOTS] = (row >> (west % 64)) as u8;
        }
    }
}

impl Neighbours {
    pub fn new(geometry: Geometry) -> Self {
        let mut neighbours = Self { sets: [[0; 8]; 3], across: [0; 8], up: [0; 8] };
        for (bit, square) in geometry.neighbours(Square { x: 1, y: 1 }).enumerate() {
            (neighbours.across[bit], neighbours.up[bit]) = (square.x.wrapping_sub(1), square.y.wrapping_sub(1));
            for (pattern, set) in neighbours.sets[usize::from(square.y)].iter_mut().enumerate() {
                *set |= (pattern >> square.x & 1) as u8 * (1 << bit);
            }
        }
        neighbours
    }

    /// The neighbours of `at` that are set in `block`.
    #[inline(always)]
    pub fn among<S: Simd>(&self, block: &Block<S>, at: Places<S>) -> Bytes<S> {
        let (is_at_the_edge, mut set) = (at.x.simd_eq(0), Bytes::splat(at.x.simd, 0));
        for (&row, sets) in block.0.iter().zip(self.sets) {
            set |= ((row + row.only(is_at_the_edge)) & 0b111).look_up(sets);
        }
        set
    }

    /// The neighbours of `from` that are nearer to `goal`, whether or not they are on the map, and the one that is `usual`.
    #[inline(always)]
    pub fn towards<S: Simd>(&self, geometry: Geometry, [from, usual, goal]: [Places<S>; 3]) -> [Bytes<S>; 2] {
        let (distance, [mut nearer, mut own]) = (from.distance(geometry, goal), [Bytes::splat(from.x.simd, 0); 2]);
        for bit in 0..if geometry.diagonal { 8 } else { 4 } {
            let step = Places { x: from.x + self.across[bit], y: from.y + self.up[bit] };
            nearer = nearer.plus_where(distance.exceeds(step.distance(geometry, goal)), 1 << bit);
            own = own.plus_where(step.meet(usual), 1 << bit);
        }
        [nearer, own]
    }

    /// One member of a set.
    #[inline(always)]
    pub fn square(&self, from: Square, bit: usize) -> Square {
        Square { x: from.x.wrapping_add(self.across[bit % 8]), y: from.y.wrapping_add(self.up[bit % 8]) }
    }

    /// The member of its set that each game picks, counted from 0.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, from: Places<S>, sets: Bytes<S>, picks: Bytes<S>) -> Places<S> {
        const LOWEST_BIT: [u8; 16] = [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];
        let in_low_half = (sets & 0xf).count_ones();
        let is_high = picks.simd_ge(in_low_half);
        let (mut half, to_skip) = (is_high.select(sets >> 4, sets & 0xf), picks - in_low_half.only(is_high));
        for skipped in 0..3 {
            half = to_skip.simd_gt(skipped).select(half & (half - 1), half);
        }
        let bit = half.look_up(LOWEST_BIT).plus_where(is_high, 4);
        Places { x: from.x + bit.look_up(self.across), y: from.y + bit.look_up(self.up) }
    }
}
