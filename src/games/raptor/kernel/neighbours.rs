//! A choice among the squares one step away. A set of them is a byte, with a bit for each in drawing order.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase};

use super::places::Places;
use crate::games::raptor::map::{Geometry, MAX_SIDE, Square};
use crate::vector::{Bytes, BytesExt};

pub(super) struct Neighbours {
    /// For each pattern of a 3 by 3 block, row by row: the set that it holds.
    sets: [u8; 512],
    /// By bit: the change in each coordinate, wrapping.
    across: [u8; 8],
    up: [u8; 8],
}

impl Neighbours {
    pub fn new(geometry: Geometry) -> Self {
        let centre = Square { x: 1, y: 1 };
        let block = (0..9).map(|bit| Square { x: bit % 3, y: bit / 3 });
        let around = block.filter(|&square| geometry.distance(centre, square) == 1).collect();
        let mut neighbours = Self { sets: [0; 512], across: [0; 8], up: [0; 8] };
        for (bit, square) in geometry.in_drawing_order(centre, around).into_iter().enumerate() {
            (neighbours.across[bit], neighbours.up[bit]) = (square.x.wrapping_sub(1), square.y.wrapping_sub(1));
            for (pattern, set) in neighbours.sets.iter_mut().enumerate() {
                *set |= (pattern >> (square.y * 3 + square.x) & 1) as u8 * (1 << bit);
            }
        }
        neighbours
    }

    /// The neighbours of `at` that are set in the three rows around it.
    #[inline(always)]
    pub fn among(&self, rows: [u64; 3], at: Square) -> u8 {
        /// By column: the bits of a block that lie on the widest map, whose far edge a rotation brings in.
        const INSIDE: [u16; MAX_SIDE] = {
            let mut inside = [0o777; MAX_SIDE];
            (inside[0], inside[MAX_SIDE - 1]) = (0o666, 0o333);
            inside
        };
        let [south, middle, north] = rows.map(|row| row.rotate_right(u32::from(at.x).wrapping_sub(1)) as usize & 0b111);
        self.sets[(south + middle * 8 + north * 64) & usize::from(INSIDE[usize::from(at.x) % MAX_SIDE])]
    }

    /// The member of its set that each game picks, counted from 0.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, from: Places<S>, sets: Bytes<S>, picks: Bytes<S>) -> Places<S> {
        const LOWEST_BIT: [u8; 16] = [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];
        let in_low_half = (sets & 0xf).bit_counts();
        let is_high = picks.simd_ge(in_low_half);
        let (mut half, to_skip) = (is_high.select(sets >> 4, sets & 0xf), picks - in_low_half.only(is_high));
        for skipped in 0..3 {
            half = to_skip.simd_gt(skipped).select(half & (half - 1), half);
        }
        let bit = half.look_up(LOWEST_BIT).plus_where(is_high, 4);
        Places { x: from.x + bit.look_up(self.across), y: from.y + bit.look_up(self.up) }
    }
}
