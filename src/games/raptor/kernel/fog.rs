//! The unrevealed squares as bit masks, and the search for the nearest.

use crate::games::raptor::map::{Geometry, MAX_SIDE, Square};
use crate::random::scaled;

/// A bit for each square, by row or by column. Any byte is an index, so the search needs no edges.
type Lines = [u64; 256];

/// In this order the count shares a cache line with the first rows.
#[repr(C)]
pub(super) struct Fog {
    pub count: u32,
    rows: Lines,
    columns: Lines,
}

impl Fog {
    pub fn new() -> Self {
        Self { rows: [0; 256], columns: [0; 256], count: 0 }
    }

    /// Covers a whole map of this size, and nothing beyond it.
    #[inline(always)]
    pub fn cover(&mut self, width: usize, height: usize) {
        for line in 0..MAX_SIDE {
            self.rows[line] = if line < height { u64::MAX >> (MAX_SIDE - width) } else { 0 };
            self.columns[line] = if line < width { u64::MAX >> (MAX_SIDE - height) } else { 0 };
        }
        self.count = (width * height) as u32;
    }

    /// Likewise, but not the squares `revealed`, given by row.
    #[inline(always)]
    pub fn cover_except(&mut self, width: usize, height: usize, revealed: &[u64; MAX_SIDE]) {
        self.cover(width, height);
        for (y, revealed) in revealed.iter().enumerate().take(height) {
            let lifted = self.rows[y] & revealed;
            self.rows[y] ^= lifted;
            self.count -= lifted.count_ones();
            for (x, column) in self.columns[..width].iter_mut().enumerate() {
                *column &= !((lifted >> x & 1) << y);
            }
        }
    }

    #[inline(always)]
    pub fn hides(&self, at: Square) -> bool {
        self.rows[usize::from(at.y)] >> at.x & 1 == 1
    }

    #[inline(always)]
    pub fn reveal_around(&mut self, geometry: Geometry, at: Square, sight: u8) {
        if sight == 0 {
            self.count -= u32::from(self.hides(at));
            self.rows[usize::from(at.y)] &= !(1 << at.x);
            self.columns[usize::from(at.x)] &= !(1 << at.y);
            return;
        }
        // What is in sight is symmetric, so it has the same outline by row and by column.
        for offset in -(sight as i8)..sight as i8 + 1 {
            let reach = if geometry.diagonal { sight } else { sight - offset.unsigned_abs() };
            let row = &mut self.rows[usize::from(at.y.wrapping_add_signed(offset))];
            self.count -= (*row & span(at.x, reach)).count_ones();
            *row &= !span(at.x, reach);
            self.columns[usize::from(at.x.wrapping_add_signed(offset))] &= !span(at.y, reach);
        }
    }

    #[inline(always)]
    pub fn rows_around(&self, at: Square) -> [u64; 3] {
        [at.y.wrapping_sub(1), at.y, at.y.wrapping_add(1)].map(|y| self.rows[usize::from(y)])
    }

    /// The distance to the nearest hidden square, and the one of those that `draw` picks. None is
    /// nearer than `least`, and one must exist.
    #[inline(always)]
    pub fn nearest(&self, geometry: Geometry, at: Square, least: u8, draw: u32) -> (u8, Square) {
        if geometry.diagonal { self.nearest_on_a_square(at, least, draw) } else { self.nearest_on_a_diamond(at, draw) }
    }

    #[inline(always)]
    fn nearest_on_a_square(&self, at: Square, mut reach: u8, draw: u32) -> (u8, Square) {
        let (mut across, mut up) = (span(at.x, reach - 1), span(at.y, reach - 1));
        loop {
            let lines = [at.y.wrapping_sub(reach), at.y + reach, at.x.wrapping_sub(reach), at.x + reach];
            across = widened(across);
            let [south, north, west, east] = lines.map(usize::from);
            let sides = [
                self.rows[south] & across,
                self.rows[north] & across,
                self.columns[west] & up,
                self.columns[east] & up,
            ];
            if sides[0] | sides[1] | sides[2] | sides[3] == 0 {
                (reach, up) = (reach + 1, widened(up));
                continue;
            }
            let mut before = [0; 5];
            for side in 0..4 {
                before[side + 1] = before[side] + sides[side].count_ones() as usize;
            }
            let index = scaled(draw, before[4]);
            let side =
                usize::from(index >= before[1]) + usize::from(index >= before[2]) + usize::from(index >= before[3]);
            let (line, along) = (lines[side], nth_bit(sides[side], index - before[side]));
            let is_row = side < 2;
            return (
                reach,
                Square {
                    x: std::hint::select_unpredictable(is_row, along, line),
                    y: std::hint::select_unpredictable(is_row, line, along),
                },
            );
        }
    }

    #[inline(always)]
    fn nearest_on_a_diamond(&self, at: Square, draw: u32) -> (u8, Square) {
        let (mut reach, mut offset) = (u8::MAX, 0);
        while offset < reach.min(MAX_SIDE as u8) {
            let both = self.rows[usize::from(at.y.wrapping_sub(offset))] | self.rows[usize::from(at.y + offset)];
            let across = (both >> at.x).trailing_zeros().min((both << (63 - at.x)).leading_zeros()) as u8;
            reach = if both == 0 { reach } else { reach.min(offset + across) };
            offset += 1;
        }
        // Nothing is nearer, so whatever lies within the diamond lies on its edge.
        let rows = at.y.saturating_sub(reach)..(at.y + reach + 1).min(MAX_SIDE as u8);
        let edge = |y: u8| self.rows[usize::from(y)] & span(at.x, reach - y.abs_diff(at.y));
        let mut index = scaled(draw, rows.clone().map(|y| edge(y).count_ones() as usize).sum());
        for y in rows {
            match index.checked_sub(edge(y).count_ones() as usize) {
                Some(later) => index = later,
                None => return (reach, Square { x: nth_bit(edge(y), index), y }),
            }
        }
        unreachable!("a square is hidden")
    }
}

/// The bits within `reach` of `centre`.
#[inline(always)]
fn span(centre: u8, reach: u8) -> u64 {
    (u64::MAX << centre.saturating_sub(reach)) & (u64::MAX >> 63u8.saturating_sub(centre + reach))
}

#[inline(always)]
fn widened(span: u64) -> u64 {
    span << 1 | span | span >> 1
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
