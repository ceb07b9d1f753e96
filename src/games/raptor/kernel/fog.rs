//! The unrevealed squares of 64 maps, as bit masks.

use std::cell::Cell;

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use crate::games::raptor::map::{Geometry, MAX_SIDE, Map, Square, Thing};
use crate::vector::{Bytes, SLOTS, Shorts, members};

/// A game's rows, or its columns. The map's are the first half and the rest stay empty, so a search needs no edges.
const LINES: usize = 2 * MAX_SIDE;

// Where each part of a game's words starts. What one step reads lies together, since 64 maps outgrow the fastest cache.
/// After one empty row: each row's hidden squares, and then the caches and springs that it began with.
const ROWS: usize = PER_ROW;
const PER_ROW: usize = 2;
const COLUMNS: usize = ROWS + PER_ROW * LINES;
/// By row: the caches alone.
const CACHES: usize = COLUMNS + LINES;
/// An odd number of cache lines, so that the games do not all land in the same sets.
const PER_GAME: usize = ((CACHES + MAX_SIDE).div_ceil(8) | 1) * 8;

/// The place of one game's row that is `offset`, wrapping, beyond `y`.
#[inline(always)]
fn row_place(slot: usize, y: u8, offset: u8) -> usize {
    slot % SLOTS * PER_GAME + ROWS + usize::from(y.wrapping_add(offset)) % LINES * PER_ROW
}

#[inline(always)]
fn column_place(slot: usize, x: u8, offset: u8) -> usize {
    slot % SLOTS * PER_GAME + COLUMNS + usize::from(x.wrapping_add(offset)) % LINES
}

#[inline(always)]
fn cache_place(slot: usize, y: u8) -> usize {
    slot % SLOTS * PER_GAME + CACHES + usize::from(y) % MAX_SIDE
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Fog {
    /// A bit for each square. It is so long that any sixteen bits are a place in it, which spares the busiest loops their
    /// bounds checks. Most of it is never touched.
    bits: [u64; PER_GAME + (1 << 16)],
    /// By game: the map's width and height.
    pub sizes: [[usize; 2]; SLOTS],
}

thread_local!(static SPARE: Cell<Option<Box<Fog>>> = const { Cell::new(None) });

impl Fog {
    /// Clearing a new one would take as long as a few games.
    pub fn of_this_thread() -> Box<Self> {
        SPARE.take().unwrap_or_else(bytemuck::zeroed_box)
    }

    pub fn keep(self: Box<Self>) {
        SPARE.set(Some(self));
    }

    /// Where each game's row is, for [`Self::rows_around`] and [`Self::reveal`].
    #[inline(always)]
    pub fn row_places<S: Simd>(y: Bytes<S>) -> Shorts<S> {
        Self::column_places(y + y)
    }

    #[inline(always)]
    pub fn column_places<S: Simd>(x: Bytes<S>) -> Shorts<S> {
        let slots = Shorts::of(Bytes::from_fn(x.simd, |slot| slot as u8));
        slots.times(Shorts::splat(x.simd, PER_GAME as u16)).plus(Shorts::of(x))
    }

    /// Takes on one game's map, with the hidden squares of each `row` and `column`.
    #[inline(always)]
    fn lay(&mut self, slot: usize, map: &Map, row: impl Fn(usize) -> u64, column: impl Fn(usize) -> u64) {
        let [old_width, old_height] = std::mem::replace(&mut self.sizes[slot % SLOTS], [map.width, map.height]);
        let (rows, rest) = self.bits[row_place(slot, 0, 0)..].split_at_mut(PER_ROW * LINES);
        let (rows, (columns, caches)) = (rows.as_chunks_mut().0, rest.split_at_mut(LINES));
        rows[..map.height].iter_mut().enumerate().for_each(|(y, words)| *words = [row(y), 0]);
        columns[..map.width].iter_mut().enumerate().for_each(|(x, word)| *word = column(x));
        caches[..map.height].fill(0);
        (map.height..old_height).for_each(|y| rows[y] = [0; PER_ROW]);
        (map.width..old_width).for_each(|x| columns[x] = 0);
        for &(Square { x, y }, thing) in map.things.iter().filter(|(_, thing)| thing.is_resource()) {
            rows[usize::from(y) % MAX_SIDE][1] |= 1 << x;
            caches[usize::from(y) % MAX_SIDE] |= u64::from(thing == Thing::Cache) << x;
        }
    }

    /// Covers one game's new map, unless it `is_known`. Returns how many squares are hidden.
    #[inline(always)]
    pub fn cover(&mut self, slot: usize, map: &Map, is_known: bool) -> u16 {
        let [row, column] = [map.width, map.height].map(|length| if is_known { 0 } else { whole_line(length) });
        self.lay(slot, map, |_| row, |_| column);
        row.count_ones() as u16 * map.height as u16
    }

    /// Likewise, but not the squares `revealed`, given by row.
    #[inline(always)]
    pub fn cover_except(&mut self, slot: usize, map: &Map, revealed: &[u64; MAX_SIDE]) -> u16 {
        let (row, mut columns) = (|y: usize| whole_line(map.width) & !revealed[y], [0; MAX_SIDE]);
        for y in 0..map.height {
            (0..).zip(&mut columns[..map.width]).for_each(|(x, column): (u64, _)| *column |= (row(y) >> x & 1) << y);
        }
        self.lay(slot, map, row, |x| columns[x]);
        (0..map.height).map(|y| row(y).count_ones() as u16).sum()
    }

    /// The hidden squares of the row that is `offset`, wrapping, north of `y`.
    #[inline(always)]
    pub fn row(&self, slot: usize, y: u8, offset: u8) -> u64 {
        self.bits[row_place(slot, y, offset)]
    }

    #[inline(always)]
    pub fn column(&self, slot: usize, x: u8, offset: u8) -> u64 {
        self.bits[column_place(slot, x, offset)]
    }

    #[inline(always)]
    pub fn rows_around(&self, row: u16) -> [u64; 3] {
        let middle = ROWS + usize::from(row);
        [self.bits[middle - PER_ROW], self.bits[middle], self.bits[middle + PER_ROW]]
    }

    #[inline(always)]
    pub fn had_cache(&self, slot: usize, at: Square) -> bool {
        self.bits[cache_place(slot, at.y)] >> (at.x % 64) & 1 == 1
    }

    /// Reveals one square. The lowest bits of the results say whether it was hidden, and whether it has a cache or spring.
    #[inline(always)]
    pub fn reveal(&mut self, at: Square, row: u16, column: u16) -> [u8; 2] {
        let (row, column) = (usize::from(row), usize::from(column));
        let (x, y, hidden, resources) = (at.x % 64, at.y % 64, self.bits[ROWS + row], self.bits[ROWS + row + 1]);
        self.bits[ROWS + row] = hidden & !(1 << x);
        self.bits[COLUMNS + column] &= !(1 << y);
        [(hidden >> x) as u8, (resources >> x) as u8]
    }

    /// How many squares a step onto `at` would reveal; none if that is off the map.
    #[inline(always)]
    pub fn hidden_around(&self, slot: usize, geometry: Geometry, at: Square, sight: u8) -> u32 {
        let ([width, height], mut count) = (self.sizes[slot % SLOTS], 0);
        if usize::from(at.x) < width && usize::from(at.y) < height {
            for offset in (0..2 * sight + 1).map(|from_the_edge| from_the_edge.wrapping_sub(sight)) {
                let reach = if geometry.diagonal { sight } else { sight - offset.cast_signed().unsigned_abs() };
                count += (self.row(slot, at.y, offset) & span(at.x, reach)).count_ones();
            }
        }
        count
    }

    /// Returns how many squares were hidden, and shows `found` the caches and springs among them, row by row.
    #[inline(always)]
    pub fn reveal_around(
        &mut self,
        slot: usize,
        geometry: Geometry,
        at: Square,
        sight: u8,
        mut found: impl FnMut(Square),
    ) -> u16 {
        let (slot, mut count, mut across, mut up) = (slot % SLOTS, 0, span(at.x, sight), span(at.y, sight));
        // What is in sight is symmetric, so it has the same outline by row and by column.
        for offset in (0..2 * sight + 1).map(|from_the_edge| from_the_edge.wrapping_sub(sight)) {
            if !geometry.diagonal {
                let reach = sight - offset.cast_signed().unsigned_abs();
                (across, up) = (span(at.x, reach), span(at.y, reach));
            }
            let (row, y) = (&mut self.bits[row_place(slot, at.y, offset)], at.y.wrapping_add(offset));
            let lifted = *row & across;
            (*row, count) = (*row ^ lifted, count + lifted.count_ones());
            self.bits[column_place(slot, at.x, offset)] &= !up;
            members(lifted & self.bits[row_place(slot, y, 0) + 1]).for_each(|x| found(Square { x: x as u8, y }));
        }
        count as u16
    }
}

#[inline(always)]
pub(super) fn whole_line(length: usize) -> u64 {
    u64::MAX >> (MAX_SIDE - length)
}

/// The bits within `reach` of `centre`.
#[inline(always)]
pub(super) fn span(centre: u8, reach: u8) -> u64 {
    /// The bits below each signed byte.
    const BELOW: [u64; 256] = {
        let (mut below, mut bit) = ([0; 256], 0);
        while bit < 128 {
            below[bit] = if bit < 64 { (1 << bit) - 1 } else { u64::MAX };
            bit += 1;
        }
        below
    };
    let reach = reach.min(MAX_SIDE as u8 - 1);
    BELOW[usize::from(centre + reach + 1)] ^ BELOW[usize::from(centre.wrapping_sub(reach))]
}
