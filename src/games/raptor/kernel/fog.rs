//! The unrevealed squares of 64 maps.

use std::cell::Cell;
use std::hint::black_box;

use fearless_simd::prelude::{SimdBase, SimdMask};
use fearless_simd::{Simd, u64x8};

use super::places::Places;
use super::plane::{Layout, Plane, whole_line};
use super::sight::{LINES_AT_ONCE, Sight};
use crate::games::raptor::map::{MAX_SIDE, Map, Square};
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
}

thread_local!(static SPARE: Cell<Option<Fog>> = const { Cell::new(None) });

impl Fog {
    /// Clearing a new one would take as long as a few games.
    pub fn of_this_thread(rules: &Rules) -> Self {
        let (width, height) = (
            rules.maps.most(|width, _, _| width),
            rules.maps.most(|_, height, _| height),
        );
        let (reach, has_sight) = (width.max(height) - 1, rules.sight > 0);
        let [by_row, by_column] = [(height, width), (width, height)]
            .map(|(lines, length)| Layout::new(lines, length, reach, has_sight));
        let planes = match SPARE.take() {
            Some(spare) if spare.by_row == by_row && spare.by_column == by_column => return spare,
            Some(Self {
                by_row,
                by_column,
                mut planes,
                ..
            }) => {
                let Planes {
                    hidden,
                    hidden_by_column,
                    resources,
                } = &mut *planes;
                [hidden, resources]
                    .into_iter()
                    .for_each(|plane| plane.clear(&by_row));
                hidden_by_column.clear(&by_column);
                planes
            }
            None => bytemuck::zeroed_box(),
        };
        Self {
            by_row,
            by_column,
            planes,
            sizes: [[0; SLOTS]; 2],
        }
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
    fn lay(
        &mut self,
        slot: usize,
        map: &Map,
        row: impl Fn(usize) -> u64,
        column: impl Fn(usize) -> u64,
    ) {
        let (by_row, planes) = (&self.by_row, &mut *self.planes);
        (self.sizes[0][slot % SLOTS], self.sizes[1][slot % SLOTS]) =
            (map.width as u8, map.height as u8);
        planes.hidden.fill(by_row, slot, map.height, row);
        planes
            .hidden_by_column
            .fill(&self.by_column, slot, map.width, column);
        planes.resources.fill(by_row, slot, 0, |_| 0);
        for &(Square { x, y }, _) in map.things.iter().filter(|(_, thing)| thing.is_resource()) {
            *planes.resources.byte(by_row.byte(slot, y, x)) |= 1 << (x % 8);
        }
    }

    /// Covers one game's new map, unless it `is_known`. Returns how many squares are hidden.
    #[inline(always)]
    pub fn cover(&mut self, slot: usize, map: &Map, is_known: bool) -> u16 {
        let [row, column] =
            [map.width, map.height].map(|length| if is_known { 0 } else { whole_line(length) });
        self.lay(slot, map, |_| row, |_| column);
        row.count_ones() as u16 * map.height as u16
    }

    /// Likewise, but not the squares `revealed`, given by row.
    #[inline(always)]
    pub fn cover_except<S: Simd>(
        &mut self,
        simd: S,
        slot: usize,
        map: &Map,
        revealed: &[u64; MAX_SIDE],
    ) -> u16 {
        let (row, mut columns) = (
            |y: usize| whole_line(map.width) & !revealed[y],
            [0; MAX_SIDE],
        );
        for (first, eight) in (0..map.width)
            .step_by(8)
            .zip(columns.as_chunks_mut::<8>().0)
        {
            let mut bits = u64x8::splat(simd, 0);
            for y in (0..map.height).rev() {
                bits = bits << 1
                    | u64x8::splat(simd, row(y) >> first) >> u64x8::from_fn(simd, |x| x as u64) & 1;
            }
            bits.store_array(eight);
        }
        self.lay(slot, map, row, |x| columns[x]);
        (0..map.height).map(|y| row(y).count_ones() as u16).sum()
    }

    /// The hidden squares by row, and by column, for the search of a ring.
    #[inline(always)]
    pub fn hidden(&self) -> [(&Plane, &Layout); 2] {
        [
            (&self.planes.hidden, &self.by_row),
            (&self.planes.hidden_by_column, &self.by_column),
        ]
    }

    /// Which of the 3 by 3 squares around `at` are hidden, as the low bits of three rows.
    #[inline(always)]
    pub fn hidden_block<S: Simd>(&self, at: Places<S>) -> [Bytes<S>; 3] {
        let ([south, level, north], row) = (
            self.planes.hidden.blocks(&self.by_row, at.y, at.x),
            self.whole_block(at)[1],
        );
        [south & row, level & row, north & row]
    }

    /// Likewise, which are on the map.
    #[inline(always)]
    pub fn whole_block<S: Simd>(&self, Places { x, y }: Places<S>) -> [Bytes<S>; 3] {
        let [width, height] = [
            Bytes::load_array_ref(x.simd, &self.sizes[0]),
            Bytes::load_array_ref(x.simd, &self.sizes[1]),
        ];
        let row = Bytes::splat(x.simd, 0b010)
            .plus_where(x.simd_ne(0), 0b001)
            .plus_where(width.exceeds(x + 1), 0b100);
        [row.only(y.simd_ne(0)), row, row.only(height.exceeds(y + 1))]
    }

    /// Reveals one hidden square in each of `games`, and returns those in which it has a cache or
    /// spring.
    #[inline(always)]
    pub fn reveal<S: Simd>(&mut self, games: Mask<S>, at: Places<S>) -> Mask<S> {
        let places = [
            self.by_row.bytes(at.y, at.x),
            self.by_column.bytes(at.x, at.y),
        ];
        let bits = [
            (at.x & 7).to_bit().to_array(),
            (at.y & 7).to_bit().to_array(),
        ];
        let (([rows, columns], [across, up]), planes) =
            (black_box((&places, &bits)), &mut *self.planes);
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
    pub fn hidden_around<S: Simd>(&self, simd: S, slot: usize, sight: &Sight, at: Square) -> u32 {
        let mut count = 0;
        if at.x < self.sizes[0][slot % SLOTS] && at.y < self.height(slot) {
            for (first, outlines) in (0..).step_by(LINES_AT_ONCE).zip(&sight.outlines) {
                let rows = self
                    .by_row
                    .line(slot, (at.y + first).wrapping_sub(sight.reach));
                let across = u64x8::load_array_ref(simd, &outlines[usize::from(at.x) % MAX_SIDE]);
                count += count_squares(self.planes.hidden.words(simd, rows) & across);
            }
        }
        count
    }

    /// Returns how many squares were hidden, and shows `found` the caches and springs among them,
    /// row by row.
    #[inline(always)]
    pub fn reveal_around<S: Simd>(
        &mut self,
        simd: S,
        slot: usize,
        sight: &Sight,
        at: Square,
        mut found: impl FnMut(Square),
    ) -> u16 {
        let (planes, mut count) = (&mut *self.planes, 0);
        for (first, outlines) in (0..).step_by(LINES_AT_ONCE).zip(&sight.outlines) {
            let (west, south) = (
                (at.x + first).wrapping_sub(sight.reach),
                (at.y + first).wrapping_sub(sight.reach),
            );
            let (rows, columns) = (
                self.by_row.line(slot, south),
                self.by_column.line(slot, west),
            );
            let across = u64x8::load_array_ref(simd, &outlines[usize::from(at.x) % MAX_SIDE]);
            let up = u64x8::load_array_ref(simd, &outlines[usize::from(at.y) % MAX_SIDE]);
            let lifted = planes.hidden.take(rows, across);
            planes.hidden_by_column.take(columns, up);
            let finds = lifted & planes.resources.words(simd, rows);
            for row in members(finds.simd_ne(0).to_bitmask()) {
                let y = south.wrapping_add(row as u8);
                members(finds[row]).for_each(|x| found(Square { x: x as u8, y }));
            }
            count += count_squares(lifted);
        }
        count as u16
    }

    /// Likewise, for one square.
    #[inline(always)]
    pub fn reveal_square(&mut self, slot: usize, at: Square, found: impl FnOnce(Square)) -> u16 {
        let (row, column) = (
            self.by_row.byte(slot, at.y, at.x),
            self.by_column.byte(slot, at.x, at.y),
        );
        let lifted = *self.planes.hidden.byte(row) & 1 << (at.x % 8);
        *self.planes.hidden.byte(row) ^= lifted;
        *self.planes.hidden_by_column.byte(column) &= !(1 << (at.y % 8));
        if lifted & *self.planes.resources.byte(row) != 0 {
            found(at);
        }
        u16::from(lifted != 0)
    }
}

#[inline(always)]
fn count_squares<S: Simd>(lines: u64x8<S>) -> u32 {
    let mut count = 0;
    for line in lines.to_array() {
        count += line.count_ones();
    }
    count
}
