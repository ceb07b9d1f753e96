//! The search of one game's fog for the nearest unrevealed squares.

use std::hint::select_unpredictable;

use super::fog::{Fog, span};
use crate::games::raptor::map::{Geometry, MAX_SIDE, Square};
use crate::random::scaled;

impl Fog {
    /// The distance to the nearest hidden square, and the one of those that `draw` picks. None is nearer than `least`,
    /// and one must exist.
    #[inline(always)]
    pub fn nearest(&self, slot: usize, geometry: Geometry, at: Square, least: u8, draw: u32) -> (u8, Square) {
        match geometry.diagonal {
            true => self.nearest_on_a_square(slot, at, least, draw),
            false => self.nearest_on_a_diamond(slot, at, least, draw),
        }
    }

    #[inline(always)]
    fn nearest_on_a_square(&self, slot: usize, at: Square, mut reach: u8, draw: u32) -> (u8, Square) {
        let [(rows, by_row), (columns, by_column)] = self.hidden();
        let (row, column) = (by_row.line(slot, at.y), by_column.line(slot, at.x));
        let (mut across, mut up) = (span(at.x, reach) & by_row.whole, span(at.y, reach - 1) & by_column.whole);
        let sides = loop {
            let (north, east) = (u16::from(reach) * by_row.step(), u16::from(reach) * by_column.step());
            let rows = [row.wrapping_sub(north), row.wrapping_add(north)].map(|row| rows.word(row) & across);
            let columns =
                [column.wrapping_sub(east), column.wrapping_add(east)].map(|column| columns.word(column) & up);
            if rows[0] | rows[1] | columns[0] | columns[1] != 0 {
                break [rows, columns];
            }
            let widen = |bits: u64| bits << 1 | bits | bits >> 1;
            (reach, across, up) = (reach + 1, widen(across) & by_row.whole, widen(up) & by_column.whole);
        };
        // South, north, west and east, halved twice without branches.
        let [[south, north], [west, east]] = sides.map(|pair| pair.map(|side| side.count_ones() as usize));
        let index = scaled(draw, south + north + west + east);
        let is_row = index < south + north;
        let (index, first) = select_unpredictable(is_row, (index, south), (index.wrapping_sub(south + north), west));
        let [low, high] = [0, 1].map(|side| select_unpredictable(is_row, sides[0][side], sides[1][side]));
        let is_low = index < first;
        let along = nth_bit(select_unpredictable(is_low, low, high), index - select_unpredictable(is_low, 0, first));
        let out = select_unpredictable(is_low, reach.wrapping_neg(), reach);
        let x = select_unpredictable(is_row, along, at.x.wrapping_add(out));
        (reach, Square { x, y: select_unpredictable(is_row, at.y.wrapping_add(out), along) })
    }

    /// Nothing is nearer than `reach`, so whatever is hidden within the diamond lies on its edge.
    #[inline(always)]
    fn nearest_on_a_diamond(&self, slot: usize, at: Square, mut reach: u8, draw: u32) -> (u8, Square) {
        let (mut west, mut east);
        loop {
            // The rows that have a hidden square on the diamond's western edge, and on its eastern one.
            (west, east) = (0, 0);
            for y in at.y.saturating_sub(reach)..(at.y + reach + 1).min(self.height(slot)) {
                let edge = self.row(slot, y) & span(at.x, reach - y.abs_diff(at.y));
                west |= u64::from(edge << (MAX_SIDE as u8 - 1 - at.x) != 0) << y;
                east |= u64::from(edge >> at.x > 1) << y;
            }
            if west | east != 0 {
                break;
            }
            reach += 1;
        }
        let (index, on_the_west) =
            (scaled(draw, (west.count_ones() + east.count_ones()) as usize), west.count_ones() as usize);
        let is_west = index < on_the_west;
        let y =
            nth_bit(select_unpredictable(is_west, west, east), index - select_unpredictable(is_west, 0, on_the_west));
        let across = reach - y.abs_diff(at.y);
        (reach, Square { x: select_unpredictable(is_west, at.x.wrapping_sub(across), at.x + across), y })
    }
}

/// The place of set bit number `index`. The first few steps do without branches, which would be mispredicted.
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
