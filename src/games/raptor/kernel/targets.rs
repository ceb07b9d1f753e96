//! The things on the map that players can meet, as a short list in each of 64 games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use super::places::Places;
use crate::games::raptor::map::{Geometry, MAX_SIDE, Square};
use crate::vector::{Bytes, BytesExt, Mask, SLOTS};

const OUT_OF_REACH: u8 = u8::MAX;
/// The column of the entries past the end of a game's list.
const UNUSED: u8 = MAX_SIDE as u8;

/// The sites, the monsters, or the caches and springs that have been found and are not yet used up,
/// in the order that a draw picks from. A `seat` is a column with one bit set.
pub(super) struct Targets<S: Simd> {
    entries: Vec<Target<S>>,
    /// No game's list is longer.
    len: usize,
    /// From the last survey: the distance to the nearest.
    pub least: Bytes<S>,
}

#[derive(Clone, Copy)]
struct Target<S: Simd> {
    at: Places<S>,
    /// The seats that it still has something for.
    open: Bytes<S>,
    /// From the last survey.
    distance: Bytes<S>,
}

impl<S: Simd> Targets<S> {
    pub fn new(simd: S, most: usize) -> Self {
        let zero = Bytes::splat(simd, 0);
        let unused = Target {
            at: Places {
                x: Bytes::splat(simd, UNUSED),
                y: zero,
            },
            open: zero,
            distance: zero,
        };
        Self {
            entries: vec![unused; most + 1],
            len: 0,
            least: zero,
        }
    }

    /// The longest that a list can get.
    pub fn most(&self) -> usize {
        self.entries.len() - 1
    }

    /// Replaces one game's list.
    #[inline(always)]
    pub fn fill(&mut self, slot: usize, list: impl Iterator<Item = (Square, u8)>) {
        let (slot, mut len) = (slot % SLOTS, 0);
        for (entry, (square, open)) in self.entries.iter_mut().zip(list) {
            entry.at.set(slot, square);
            (entry.open[slot], len) = (open, len + 1);
        }
        self.len = self.len.max(len);
        for entry in &mut self.entries[len..self.len] {
            (entry.at.x[slot], entry.open[slot]) = (UNUSED, 0);
        }
    }

    /// Adds to one game's list a target that is open to all.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, square: Square) {
        let end = self
            .entries
            .iter()
            .take_while(|entry| entry.at.x[slot % SLOTS] != UNUSED)
            .count();
        self.entries[end].at.set(slot, square);
        (self.entries[end].open[slot % SLOTS], self.len) = (u8::MAX, self.len.max(end + 1));
    }

    /// Likewise, in each of these `games`.
    #[inline(always)]
    pub fn push_where(&mut self, mut games: Mask<S>, at: Places<S>) {
        for entry in &mut self.entries[..self.len + 1] {
            let is_end = games & entry.at.x.simd_eq(UNUSED);
            entry.at.set_where(is_end, at);
            (entry.open, games) = (entry.open.set_where(is_end, u8::MAX), games & !is_end);
        }
        self.len += usize::from(self.entries[self.len].at.x.simd_eq(UNUSED).any_false());
    }

    /// The seats that any target is open to.
    #[inline(always)]
    pub fn open_to_anyone(&self) -> Bytes<S> {
        let mut open = Bytes::splat(self.least.simd, 0);
        for entry in &self.entries[..self.len] {
            open |= entry.open;
        }
        open
    }

    /// The seats that the target on a square is open to; none if there is none.
    #[inline(always)]
    pub fn open_at(&self, at: Places<S>) -> Bytes<S> {
        let mut open = Bytes::splat(self.least.simd, 0);
        for entry in &self.entries[..self.len] {
            open |= entry.open.only(entry.at.meet(at));
        }
        open
    }

    #[inline(always)]
    pub fn close_at(&mut self, at: Places<S>, seats: Bytes<S>) {
        for entry in &mut self.entries[..self.len] {
            entry.open &= !seats.only(entry.at.meet(at));
        }
    }

    /// Likewise, on the square of the last survey.
    #[inline(always)]
    pub fn close_underfoot(&mut self, seats: Bytes<S>) {
        for entry in &mut self.entries[..self.len] {
            entry.open &= !seats.only(entry.distance.simd_eq(0));
        }
    }

    /// Takes out of each list the first target that has nothing for those still `playing`.
    #[inline(always)]
    pub fn drop_spent(&mut self, playing: Bytes<S>) {
        let mut moves_up = Mask::splat(playing.simd, false);
        for index in 0..self.len {
            let (next, entry) = (self.entries[index + 1], &mut self.entries[index]);
            moves_up |= (entry.open & playing).simd_eq(0);
            entry.at.set_where(moves_up, next.at);
            entry.open = moves_up.select(next.open, entry.open);
        }
        let last = &self.entries[self.len.saturating_sub(1)];
        self.len = self
            .len
            .saturating_sub(last.at.x.simd_eq(UNUSED).all_true().into());
    }

    /// Measures the way to each target that is open to `seat`, and returns the games that have one.
    #[inline(always)]
    pub fn survey(&mut self, geometry: Geometry, seat: Bytes<S>, from: Places<S>) -> Mask<S> {
        let mut least = Bytes::splat(seat.simd, OUT_OF_REACH);
        for entry in &mut self.entries[..self.len] {
            entry.distance = entry
                .at
                .distance(geometry, from)
                .set_where((entry.open & seat).simd_eq(0), OUT_OF_REACH);
            least = least.min(entry.distance);
        }
        self.least = least;
        least.simd_ne(OUT_OF_REACH)
    }

    /// How many of the surveyed targets are nearest. No ring on the largest map has 256 squares.
    #[inline(always)]
    pub fn count_ties(&self) -> Bytes<S> {
        let mut ties = Bytes::splat(self.least.simd, 0);
        for entry in &self.entries[..self.len] {
            ties = ties.plus_where(entry.distance.simd_eq(self.least), 1);
        }
        ties
    }

    /// The tie that each game picks, counted from 0: the last entry with so many before it.
    #[inline(always)]
    pub fn pick(&self, mut picks: Bytes<S>) -> Places<S> {
        let mut picked = Places { x: picks, y: picks };
        for entry in &self.entries[..self.len] {
            picked.set_where(picks.simd_eq(0), entry.at);
            picks = picks.plus_where(entry.distance.simd_eq(self.least), u8::MAX);
        }
        picked
    }
}
