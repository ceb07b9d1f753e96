//! A choice among the squares one step away. A set of them is a byte, with a bit for each in
//! drawing order.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdInt};

use super::places::Places;
use crate::games::raptor::map::{Geometry, Square};
use crate::vector::{Bytes, BytesExt};

pub(super) struct Neighbours {
    /// For each row of a 3 by 3 block, and each pattern of that row: the set that it holds.
    sets: [[u8; 8]; 3],
    /// For each square of the block, row by row: the set that it is.
    by_step: [u8; 9],
    /// By bit: the change in each coordinate, wrapping.
    across: [u8; 8],
    up: [u8; 8],
}

impl Neighbours {
    pub fn new(geometry: Geometry) -> Self {
        let mut neighbours = Self {
            sets: [[0; 8]; 3],
            by_step: [0; 9],
            across: [0; 8],
            up: [0; 8],
        };
        for (bit, square) in geometry.neighbours(Square { x: 1, y: 1 }).enumerate() {
            (neighbours.across[bit], neighbours.up[bit]) =
                (square.x.wrapping_sub(1), square.y.wrapping_sub(1));
            neighbours.by_step[usize::from(3 * square.y + square.x)] = 1 << bit;
            for (pattern, set) in neighbours.sets[usize::from(square.y)]
                .iter_mut()
                .enumerate()
            {
                *set |= (pattern >> square.x & 1) as u8 * (1 << bit);
            }
        }
        neighbours
    }

    /// The neighbours that are set in a 3 by 3 block, given as the low bits of three rows.
    #[inline(always)]
    pub fn among<S: Simd>(&self, [south, level, north]: [Bytes<S>; 3]) -> Bytes<S> {
        south.look_up(self.sets[0]) | level.look_up(self.sets[1]) | north.look_up(self.sets[2])
    }

    /// The neighbour of `from` that `to` is; none if they are the same.
    #[inline(always)]
    pub fn of_step<S: Simd>(&self, from: Places<S>, to: Places<S>) -> Bytes<S> {
        ((to.y - from.y + 1).times(3) + (to.x - from.x + 1)).look_up(self.by_step)
    }

    /// The neighbours of `from` that are nearer to `goal`, whether or not they are on the map.
    #[inline(always)]
    pub fn towards<S: Simd>(
        &self,
        geometry: Geometry,
        from: Places<S>,
        goal: Places<S>,
    ) -> Bytes<S> {
        let (across, up) = from.gaps(goal);
        let [across, up] = if geometry.diagonal {
            [across.max(up); 2]
        } else {
            [across, up]
        };
        let (columns, rows) = (
            steps_to_within(across, from.x, goal.x),
            steps_to_within(up, from.y, goal.y),
        );
        let (straight, level) = match geometry.diagonal {
            true => (columns, columns.only(rows.bit(1))),
            false => (Bytes::splat(from.x.simd, 0b010), columns),
        };
        self.among([
            straight.only(rows.bit(0)),
            level,
            straight.only(rows.bit(2)),
        ])
    }

    /// One member of a set.
    #[inline(always)]
    pub fn square(&self, from: Square, bit: usize) -> Square {
        Square {
            x: from.x.wrapping_add(self.across[bit % 8]),
            y: from.y.wrapping_add(self.up[bit % 8]),
        }
    }

    /// The member of its set that each game picks, counted from 0.
    #[inline(always)]
    pub fn pick<S: Simd>(&self, from: Places<S>, sets: Bytes<S>, picks: Bytes<S>) -> Places<S> {
        const LOWEST_BIT: [u8; 16] = [0, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];
        let in_low_half = (sets & 0xf).count_ones();
        let is_high = picks.simd_ge(in_low_half);
        let (mut half, to_skip) = (
            is_high.select(sets >> 4, sets & 0xf),
            picks - in_low_half.only(is_high),
        );
        for skipped in 0..3 {
            half = to_skip.simd_gt(skipped).select(half & (half - 1), half);
        }
        let bit = half.look_up(LOWEST_BIT).plus_where(is_high, 4);
        Places {
            x: from.x + bit.look_up(self.across),
            y: from.y + bit.look_up(self.up),
        }
    }
}

/// Which of a step back, none and a step on along one axis end less than `gap` from the goal, as
/// three bits.
#[inline(always)]
fn steps_to_within<S: Simd>(gap: Bytes<S>, from: Bytes<S>, goal: Bytes<S>) -> Bytes<S> {
    let mut steps = Bytes::splat(gap.simd, 0);
    for step in 0..3 {
        steps = steps.plus_where(
            gap.exceeds((from + step - 1 - goal).cast_signed().unsigned_abs()),
            1 << step,
        );
    }
    steps
}
