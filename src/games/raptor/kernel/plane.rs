//! A bit for each square of 64 maps, packed so tightly that the fog of small maps stays in the
//! fastest cache.

use std::array::from_fn;
use std::hint::black_box;

use fearless_simd::prelude::{Bytes as _, SimdBase, SimdCombine, SimdWiden};
use fearless_simd::{Simd, u8x16, u16x16, u64x8};

use crate::games::raptor::map::MAX_SIDE;
use crate::vector::{Bytes, BytesExt, SLOTS, Shorts, transpose};

const PLACES: usize = 1 << 16;

/// Where the lines of a [`Plane`] lie: its rows, or its columns. Each game's lines follow one
/// another, with empty bytes before and after them.
#[derive(PartialEq)]
pub(super) struct Layout {
    /// By game: where its first line is.
    starts: [u16; SLOTS],
    /// The same, in the order of [`Shorts`].
    dealt_starts: [u16; SLOTS],
    /// The bits of a word that belong to one line.
    pub whole: u64,
    /// Those of the largest map.
    lines: u8,
    line_bytes: u8,
}

impl Layout {
    /// The `reach` lines beyond either edge are empty, so that a search needs no edges.
    pub fn new(lines: usize, length: usize, reach: usize, has_sight: bool) -> Self {
        // With sight, a step rewrites neighbouring lines as words of their own.
        let line_bytes = if has_sight || length > 32 { 8 } else { 4 };
        // Eight empty lines hold all that is in sight, and the end of a word. An odd number of
        // cache lines spreads the games over all the sets.
        let game_bytes = (((lines + reach.max(8)) * line_bytes).div_ceil(64) | 1) * 64;
        let starts = from_fn(|slot| (64 + slot * game_bytes.min(PLACES / SLOTS)) as u16);
        let dealt_starts = from_fn(|place| starts[place % 32 * 2 + place / 32]);
        Self {
            starts,
            dealt_starts,
            whole: whole_line(length),
            lines: lines as u8,
            line_bytes: line_bytes as u8,
        }
    }

    /// Where a line is. It counts as signed, so 255 is the one before the first.
    #[inline(always)]
    pub fn line(&self, slot: usize, line: u8) -> u16 {
        self.starts[slot % SLOTS]
            .wrapping_add_signed(i16::from(line.cast_signed()) * i16::from(self.line_bytes))
    }

    /// From one line to the next.
    #[inline(always)]
    pub fn step(&self) -> u16 {
        self.line_bytes.into()
    }

    /// The byte that holds one square.
    #[inline(always)]
    pub fn byte(&self, slot: usize, line: u8, along: u8) -> u16 {
        self.line(slot, line) + u16::from(along / 8)
    }

    /// The same in each game.
    #[inline(always)]
    pub fn bytes<S: Simd>(&self, line: Bytes<S>, along: Bytes<S>) -> [u16; SLOTS] {
        let (lines, bytes) = (line.widen(), (along >> 3).widen());
        let within = [
            lines.0 * u16::from(self.line_bytes) + bytes.0,
            lines.1 * u16::from(self.line_bytes) + bytes.1,
        ];
        Shorts::from_array(line.simd, &self.starts)
            .plus(Shorts(within))
            .to_array()
    }

    /// The byte that holds the square before it, in the line before.
    #[inline(always)]
    fn corners<S: Simd>(&self, line: Bytes<S>, along: Bytes<S>) -> Shorts<S> {
        let (simd, line_bytes) = (line.simd, u16::from(self.line_bytes));
        let within = Shorts::of(line)
            .times(Shorts::splat(simd, line_bytes))
            .plus(Shorts::of((along + 7) >> 3));
        Shorts::from_array(simd, &self.dealt_starts)
            .plus(within)
            .minus(Shorts::splat(simd, line_bytes + 1))
    }
}

/// It is so long that any sixteen bits are a place in it, which spares the busiest loops their
/// bounds checks. Most of it is never touched. The odd number of cache lines keeps several planes
/// from landing in the same sets.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Plane([u8; PLACES + 17 * 64]);

impl Plane {
    /// Empties all that a `layout` may have used.
    pub fn clear(&mut self, layout: &Layout) {
        (0..SLOTS).for_each(|slot| self.fill(layout, slot, 0, |_| 0));
    }

    #[inline(always)]
    pub fn word(&self, place: u16) -> u64 {
        u64::from_le_bytes(
            *self.0[place.into()..]
                .first_chunk()
                .expect("there is room after the last place"),
        )
    }

    #[inline(always)]
    pub fn words<S: Simd>(&self, simd: S, place: u16) -> u64x8<S> {
        Bytes::from_slice(simd, &self.0[place.into()..][..64]).bitcast()
    }

    /// Clears some `bits` of eight words, and returns those that were set.
    #[inline(always)]
    pub fn take<S: Simd>(&mut self, place: u16, bits: u64x8<S>) -> u64x8<S> {
        let words = self.words(bits.simd, place);
        (words & !bits)
            .bitcast::<Bytes<S>>()
            .store_slice(&mut self.0[place.into()..][..64]);
        words & bits
    }

    #[inline(always)]
    fn set_word(&mut self, place: u16, bits: u64) {
        self.0[place.into()..][..8].copy_from_slice(&bits.to_le_bytes());
    }

    #[inline(always)]
    pub fn byte(&mut self, place: u16) -> &mut u8 {
        &mut self.0[usize::from(place)]
    }

    /// Sets the first `lines` of one game, and empties the rest.
    #[inline(always)]
    pub fn fill(
        &mut self,
        layout: &Layout,
        slot: usize,
        lines: usize,
        bits: impl Fn(usize) -> u64,
    ) {
        let (mut place, end, step) = (
            layout.line(slot, 0),
            layout.line(slot, layout.lines),
            layout.step(),
        );
        for line in 0..lines {
            self.set_word(place, bits(line));
            place += step;
        }
        while place < end {
            self.set_word(place, 0);
            place += 8;
        }
    }

    /// The 3 by 3 squares around one in each game, as the low bits of three lines. A bit beyond a
    /// line's end may be set.
    #[inline(always)]
    pub fn blocks<S: Simd>(
        &self,
        layout: &Layout,
        line: Bytes<S>,
        along: Bytes<S>,
    ) -> [Bytes<S>; 3] {
        // Left to itself, the compiler picks the places out of vectors, which measures slower than
        // loading them.
        let (simd, corners) = (line.simd, layout.corners(line, along).to_array());
        // Multiplying puts the first of the three bits at bit 7.
        let factors = Shorts::of((along & 7).look_up([1, 128, 64, 32, 16, 8, 4, 2])).to_array();
        let (mut threes, mut blocks) = ([[0; SLOTS]; 3], [line; 3]);
        for (group, corners) in black_box(&corners).as_chunks().0.iter().enumerate() {
            let pairs = self.pairs(simd, corners, 0);
            let lines = match layout.line_bytes {
                4 => [pairs[0], pairs[2], pairs[4]],
                _ => [pairs[0], pairs[4], self.pairs(simd, corners, 16)[0]],
            };
            let factors = u16x16::load_array_ref(simd, &factors.as_chunks().0[group]);
            for (threes, line) in threes.iter_mut().zip(lines) {
                (line * factors).store_array(&mut threes.as_chunks_mut().0[group]);
            }
        }
        for (block, threes) in blocks.iter_mut().zip(&threes) {
            let Shorts([even, odd]) = Shorts::from_array(simd, threes);
            *block = Shorts([even >> 7 & 7, odd >> 7 & 7]).narrow();
        }
        blocks
    }

    /// The first two bytes from `offset` beyond each of sixteen places, the next two, and so on.
    #[inline(always)]
    fn pairs<S: Simd>(&self, simd: S, places: &[u16; 16], offset: usize) -> [u16x16<S>; 8] {
        let mut rows = [u16x16::splat(simd, 0); 8];
        for (game, row) in rows.iter_mut().enumerate() {
            let bytes = &self.0[offset..];
            let low = u8x16::from_slice(simd, &bytes[places[game].into()..][..16]);
            *row = low
                .combine(u8x16::from_slice(
                    simd,
                    &bytes[places[8 + game].into()..][..16],
                ))
                .bitcast();
        }
        transpose(rows)
    }
}

#[inline(always)]
pub(super) fn whole_line(length: usize) -> u64 {
    u64::MAX >> (MAX_SIDE - length)
}

/// The bits within `reach` of `centre`.
#[inline(always)]
pub(super) fn span(centre: u8, reach: u8) -> u64 {
    const LAST: u8 = MAX_SIDE as u8 - 1;
    u64::MAX << (centre.saturating_sub(reach) & LAST)
        & u64::MAX >> LAST.saturating_sub(centre + reach)
}
