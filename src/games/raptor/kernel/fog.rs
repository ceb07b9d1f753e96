//! The unrevealed squares of 64 maps.

use std::cell::Cell;
use std::hint::black_box;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::places::Places;
use super::plane::{Layout, Plane, whole_line};
use crate::games::raptor::map::{Geometry, MAX_SIDE, Map, Square, Thing};
use crate::games::raptor::rules::Rules;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, members};

pub(super) struct Fog {
    by_row: Layout,
    by_column: Layout,
    planes: Box<Planes>,
    /// By game: the map's width, and its height.
    sizes: [[u8; SLOTS]; 2],
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Planes {
    hidden: Plane,
    /// The same squares again. The other planes are by row.
    hidden_by_column: Plane,
    /// The caches and springs that the map began with.
    resources: Plane,
    springs: Plane,
}

thread_local!(static SPARE: Cell<Option<Fog>> = const { Cell::new(None) });

impl Fog {
    /// Clearing a new one would take as long as a few games.
    pub fn of_this_thread(rules: &Rules) -> Self {
        let (width, height) = (rules.maps.most(|width, _, _| width), rules.maps.most(|_, height, _| height));
        let (reach, has_sight) = (width.max(height) - 1, rules.sight > 0);
        let [by_row, by_column] =
            [(height, width), (width, height)].map(|(lines, length)| Layout::new(lines, length, reach, has_sight));
        let planes = match SPARE.take() {
            Some(spare) if spare.by_row == by_row && spare.by_column == by_column => return spare,
            Some(Self { by_row, by_column, mut planes, .. }) => {
                let Planes { hidden, hidden_by_column, resources, springs } = &mut *planes;
                [hidden, resources, springs].into_iter().for_each(|plane| plane.clear(&by_row));
                hidden_by_column.clear(&by_column);
                planes
            }
            None => bytemuck::zeroed_box(),
        };
        Self { by_row, by_column, planes, sizes: [[0; SLOTS]; 2] }
    }

    pub fn keep(self) {
        SPARE.set(Some(self));
    }

    #[inline(always)]
    pub fn height(&self, slot: usize) -> u8 {
        self.sizes[1][slot % SLOTS]
    }

    /// Takes on one game's map, with the hidden squares of each `row` and `column`.
    #[inline(always)]
    fn lay(&mut self, slot: usize, map: &Map, row: impl Fn(usize) -> u64, column: impl Fn(usize) -> u64) {
        let (by_row, planes) = (&self.by_row, &mut *self.planes);
        (self.sizes[0][slot % SLOTS], self.sizes[1][slot % SLOTS]) = (map.width as u8, map.height as u8);
        planes.hidden.fill(by_row, slot, map.height, row);
        planes.hidden_by_column.fill(&self.by_column, slot, map.width, column);
        planes.resources.fill(by_row, slot, 0, |_| 0);
        planes.springs.fill(by_row, slot, 0, |_| 0);
        let (first, step) = (by_row.line(slot, 0), by_row.step());
        for &(Square { x, y }, thing) in map.things.iter().filter(|(_, thing)| thing.is_resource()) {
            let (place, bit) = (first + u16::from(y) * step + u16::from(x / 8), 1u32 << (x % 8));
            *planes.resources.byte(place) |= bit as u8;
            if thing == Thing::Spring {
                *planes.springs.byte(place) |= bit as u8;
            }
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

    /// The hidden squares of a row; none if it is off the map.
    #[inline(always)]
    pub fn row(&self, slot: usize, y: u8) -> u64 {
        self.planes.hidden.word(self.by_row.line(slot, y)) & self.by_row.whole
    }

    /// The hidden squares by row, and by column, for the search of a ring.
    #[inline(always)]
    pub fn hidden(&self) -> [(&Plane, &Layout); 2] {
        [(&self.planes.hidden, &self.by_row), (&self.planes.hidden_by_column, &self.by_column)]
    }

    /// Which of the 3 by 3 squares around `at` are hidden, as the low bits of three rows.
    #[inline(always)]
    pub fn hidden_block<S: Simd>(&self, at: Places<S>) -> [Bytes<S>; 3] {
        let ([south, level, north], row) =
            (self.planes.hidden.blocks(&self.by_row, at.y, at.x), self.whole_block(at)[1]);
        [south & row, level & row, north & row]
    }

    /// Likewise, which are on the map.
    #[inline(always)]
    pub fn whole_block<S: Simd>(&self, Places { x, y }: Places<S>) -> [Bytes<S>; 3] {
        let [width, height] =
            [Bytes::load_array_ref(x.simd, &self.sizes[0]), Bytes::load_array_ref(x.simd, &self.sizes[1])];
        let row = Bytes::splat(x.simd, 0b010).plus_where(x.simd_ne(0), 0b001).plus_where(width.exceeds(x + 1), 0b100);
        [row.only(y.simd_ne(0)), row, row.only(height.exceeds(y + 1))]
    }

    #[inline(always)]
    pub fn has_spring(&self, slot: usize, at: Square) -> bool {
        self.planes.springs.word(self.by_row.line(slot, at.y)) >> (at.x % 64) & 1 == 1
    }

    /// Reveals one hidden square in each of `games`, and returns those in which it has a cache or spring.
    #[inline(always)]
    pub fn reveal<S: Simd>(&mut self, games: Mask<S>, at: Places<S>) -> Mask<S> {
        const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
        let places = [self.by_row.bytes(at.y, at.x), self.by_column.bytes(at.x, at.y)];
        let bits = [(at.x & 7).look_up(BITS).to_array(), (at.y & 7).look_up(BITS).to_array()];
        let (([rows, columns], [across, up]), planes) = (black_box((&places, &bits)), &mut *self.planes);
        let (simd, mut resources) = (at.x.simd, [0; SLOTS]);
        for slot in members(games.to_bitmask()) {
            let row = rows[slot];
            resources[slot] = *planes.resources.byte(row);
            *planes.hidden.byte(row) ^= across[slot];
            *planes.hidden_by_column.byte(columns[slot]) ^= up[slot];
        }
        Bytes::load_array(simd, resources).shares(Bytes::load_array_ref(simd, across))
    }

    /// How many squares a step onto `at` would reveal; none if that is off the map.
    #[inline(always)]
    pub fn hidden_around(&self, slot: usize, geometry: Geometry, at: Square, sight: u8) -> u32 {
        let mut count = 0;
        if at.x < self.sizes[0][slot % SLOTS] && at.y < self.height(slot) {
            for offset in (0..2 * sight + 1).map(|from_the_edge| from_the_edge.wrapping_sub(sight)) {
                let reach = if geometry.diagonal { sight } else { sight - offset.cast_signed().unsigned_abs() };
                count += (self.row(slot, at.y.wrapping_add(offset)) & span(at.x, reach)).count_ones();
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
        let (planes, mut count, mut across, mut up) = (&mut *self.planes, 0, span(at.x, sight), span(at.y, sight));
        let (mut row, north) = (self.by_row.line(slot, at.y.wrapping_sub(sight)), self.by_row.step());
        let (mut column, east) = (self.by_column.line(slot, at.x.wrapping_sub(sight)), self.by_column.step());
        // What is in sight is symmetric, so it has the same outline by row and by column.
        for offset in (0..2 * sight + 1).map(|from_the_edge| from_the_edge.wrapping_sub(sight)) {
            if !geometry.diagonal {
                let reach = sight - offset.cast_signed().unsigned_abs();
                (across, up) = (span(at.x, reach), span(at.y, reach));
            }
            let (lifted, y) = (planes.hidden.word(row) & across, at.y.wrapping_add(offset));
            planes.hidden.set_word(row, planes.hidden.word(row) ^ lifted);
            planes.hidden_by_column.set_word(column, planes.hidden_by_column.word(column) & !up);
            members(lifted & planes.resources.word(row)).for_each(|x| found(Square { x: x as u8, y }));
            (count, row, column) = (count + lifted.count_ones(), row.wrapping_add(north), column.wrapping_add(east));
        }
        count as u16
    }
}

/// The bits within `reach` of `centre`.
#[inline(always)]
pub(super) fn span(centre: u8, reach: u8) -> u64 {
    const LAST: u8 = MAX_SIDE as u8 - 1;
    u64::MAX << (centre.saturating_sub(reach) & LAST) & u64::MAX >> LAST.saturating_sub(centre + reach)
}
