//! The search of one game's fog for the nearest unrevealed squares.

use std::hint::select_unpredictable;

use super::fog::Fog;
use super::plane::span;
use crate::games::raptor::map::{Geometry, Square};
use crate::random::scaled;

/// The hidden squares that are nearest to one square.
#[derive(Clone, Copy, Default)]
pub(super) struct Ring {
    pub reach: u8,
    /// In drawing order. With diagonal steps: the columns of those on the south and north sides,
    /// and the rows of those on the west and east. Otherwise only the last two.
    sides: [[u64; 2]; 2],
}

impl Fog {
    /// No hidden square is nearer than `least`, and one must exist.
    #[inline(always)]
    pub fn nearest(&self, slot: usize, geometry: Geometry, at: Square, least: u8) -> Ring {
        match geometry.diagonal {
            true => self.nearest_on_a_square(slot, at, least),
            false => self.nearest_on_a_diamond(slot, at, least),
        }
    }

    #[inline(always)]
    fn nearest_on_a_square(&self, slot: usize, at: Square, mut reach: u8) -> Ring {
        let [(rows, by_row), (columns, by_column)] = self.hidden();
        let (row, column) = (by_row.line(slot, at.y), by_column.line(slot, at.x));
        let (mut across, mut up) = (
            span(at.x, reach) & by_row.whole,
            span(at.y, reach - 1) & by_column.whole,
        );
        loop {
            let (north, east) = (
                u16::from(reach) * by_row.step(),
                u16::from(reach) * by_column.step(),
            );
            let rows = [row.wrapping_sub(north), row.wrapping_add(north)]
                .map(|row| rows.word(row) & across);
            let columns = [column.wrapping_sub(east), column.wrapping_add(east)]
                .map(|column| columns.word(column) & up);
            if rows[0] | rows[1] | columns[0] | columns[1] != 0 {
                return Ring {
                    reach,
                    sides: [rows, columns],
                };
            }
            let widen = |bits: u64| bits << 1 | bits | bits >> 1;
            (reach, across, up) = (
                reach + 1,
                widen(across) & by_row.whole,
                widen(up) & by_column.whole,
            );
        }
    }

    /// It goes along the diamond's edge from the south and north tips to the row of `at`.
    #[inline(always)]
    fn nearest_on_a_diamond(&self, slot: usize, at: Square, mut reach: u8) -> Ring {
        let ([(rows, by_row), _], column, level) =
            (self.hidden(), 1u64 << (at.x % 64), 1u64 << (at.y % 64));
        let (row, furthest) = (
            by_row.line(slot, at.y),
            at.y.max(self.height(slot) - 1 - at.y),
        );
        loop {
            let (tip, mut sides) = (reach.min(furthest), [0; 2]);
            let mut edges = [
                column.unbounded_shr((reach - tip).into()),
                column.unbounded_shl((reach - tip).into()),
            ];
            for up in (0..tip + 1).rev() {
                let offset = u16::from(up) * by_row.step();
                let (south, north) = (
                    rows.word(row.wrapping_sub(offset)),
                    rows.word(row.wrapping_add(offset)),
                );
                for (side, edge) in sides
                    .iter_mut()
                    .zip([edges[0], edges[1] & !column & by_row.whole])
                {
                    *side |= select_unpredictable(south & edge != 0, level >> (up % 64), 0);
                    *side |= select_unpredictable(north & edge != 0, level << (up % 64), 0);
                }
                edges = [edges[0] >> 1, edges[1] << 1];
            }
            if sides[0] | sides[1] != 0 {
                return Ring {
                    reach,
                    sides: [[0; 2], sides],
                };
            }
            reach += 1;
        }
    }
}

impl Ring {
    /// The square that `draw` picks. The sides are halved twice, without branches.
    #[inline(always)]
    pub fn pick(&self, geometry: Geometry, centre: Square, draw: u32) -> Square {
        let Self { reach, sides } = *self;
        let [[south, north], [west, east]] =
            sides.map(|pair| pair.map(|side| side.count_ones() as usize));
        let index = scaled(draw, south + north + west + east);
        let is_row = index < south + north;
        let (index, first) = select_unpredictable(
            is_row,
            (index, south),
            (index.wrapping_sub(south + north), west),
        );
        let is_low = index < first;
        let along = nth_bit(
            self.sides[usize::from(!is_row)][usize::from(!is_low)],
            index - select_unpredictable(is_low, 0, first),
        );
        let out = if geometry.diagonal {
            reach
        } else {
            reach - along.abs_diff(centre.y)
        };
        let out = select_unpredictable(is_low, out.wrapping_neg(), out);
        let x = select_unpredictable(is_row, along, centre.x.wrapping_add(out));
        Square {
            x,
            y: select_unpredictable(is_row, centre.y.wrapping_add(out), along),
        }
    }
}

/// The place of set bit number `index`. The first few steps do without branches, which would be
/// mispredicted.
#[inline(always)]
fn nth_bit(mut bits: u64, index: usize) -> u8 {
    const WITHOUT_BRANCHES: usize = 3;
    for skipped in 0..WITHOUT_BRANCHES {
        bits &= bits.wrapping_sub(u64::from(index > skipped));
    }
    for _ in WITHOUT_BRANCHES..index {
        bits &= bits - 1;
    }
    bits.trailing_zeros() as u8
}
