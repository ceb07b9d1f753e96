//! The things that players head for, each as a column over 64 games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use super::places::{NOWHERE, Places};
use crate::games::raptor::map::{Geometry, Square, Thing};
use crate::vector::{Bytes, BytesExt, SLOTS, put_bit};

const OUT_OF_REACH: u8 = u8::MAX;

/// Either the sites, or the caches and springs, in the map's order. Each `u64` is a bit set of games,
/// and a `seat` is a column with one bit set.
pub(super) struct Targets<S: Simd> {
    all: Vec<Target<S>>,
    /// By target: the games in which it is a cache.
    caches: Vec<u64>,
    /// From the last survey: how many targets any mover could head for, and which.
    live: usize,
    numbers: Vec<usize>,
    /// For each of those: its distance, and after [`Self::count_ties`] the nearest ones up to it.
    measures: Vec<Bytes<S>>,
    /// From the last survey: the distance to the nearest.
    pub least: Bytes<S>,
}

#[derive(Clone, Copy)]
struct Target<S: Simd> {
    at: Places<S>,
    /// The seats that it still has something for.
    fresh: Bytes<S>,
    /// The same once it has been seen, and none before.
    open: Bytes<S>,
}

/// The target that each mover stands on.
pub(super) struct Underfoot<S: Simd> {
    /// The games in which there is one with something for the mover.
    pub offered: u64,
    /// Its number, low byte first.
    number: [Bytes<S>; 2],
}

impl<S: Simd> Targets<S> {
    pub fn new(simd: S, count: usize) -> Self {
        let zero = Bytes::splat(simd, 0);
        Self {
            all: vec![Target { at: Places { x: zero, y: zero }, fresh: zero, open: zero }; count],
            caches: vec![0; count],
            live: 0,
            numbers: vec![0; count],
            measures: vec![zero; count],
            least: zero,
        }
    }

    #[inline(always)]
    pub fn place(&mut self, number: usize, slot: usize, (square, kind): (Square, Thing), fresh: u8, is_seen: bool) {
        let (target, slot) = (&mut self.all[number], slot % SLOTS);
        target.at.set(slot, square);
        (target.fresh[slot], target.open[slot]) = (fresh, fresh * u8::from(is_seen));
        put_bit(&mut self.caches[number], slot, kind == Thing::Cache);
    }

    /// Takes the targets from `first` on out of one game.
    #[inline(always)]
    pub fn clear_from(&mut self, first: usize, slot: usize) {
        (first..self.all.len()).for_each(|number| self.place(number, slot, (NOWHERE, Thing::Site), 0, false));
    }

    /// The games in which any target is open to `seat`.
    #[inline(always)]
    pub fn offered(&self, seat: Bytes<S>) -> u64 {
        let mut open = Bytes::splat(seat.simd, 0);
        for target in &self.all {
            open |= target.open;
        }
        open.shares(seat).to_bitmask()
    }

    /// Measures the way to each target that is open to `seat`, and returns the games that have one.
    #[inline(always)]
    pub fn survey(&mut self, geometry: Geometry, seat: Bytes<S>, from: Places<S>) -> u64 {
        // Caches are mostly taken as soon as they are seen, so few targets are left to measure.
        let mut live = 0;
        for (number, target) in self.all.iter().enumerate() {
            self.numbers[live] = number;
            live += usize::from(target.open.shares(seat).any_true());
        }
        let out_of_reach = Bytes::splat(seat.simd, OUT_OF_REACH);
        let mut least = out_of_reach;
        for (&number, distance) in self.numbers[..live].iter().zip(&mut self.measures) {
            let target = &self.all[number];
            *distance = target.open.shares(seat).select(target.at.distance(geometry, from), out_of_reach);
            least = least.min(*distance);
        }
        (self.live, self.least) = (live, least);
        least.simd_ne(OUT_OF_REACH).to_bitmask()
    }

    /// How many of the surveyed targets are nearest. No ring on the largest map has 256 squares.
    #[inline(always)]
    pub fn count_ties(&mut self) -> Bytes<S> {
        let mut ties = Bytes::splat(self.least.simd, 0);
        for measure in &mut self.measures[..self.live] {
            ties = ties.plus_where(measure.simd_eq(self.least), 1);
            *measure = ties;
        }
        ties
    }

    /// The tie that each game picks, counted from 0.
    #[inline(always)]
    pub fn pick(&self, picks: Bytes<S>) -> Places<S> {
        let mut picked = Places { x: picks, y: picks };
        for (&number, ties) in self.numbers[..self.live].iter().zip(&self.measures[..self.live]).rev() {
            picked.set_where(ties.simd_eq(picks + 1), self.all[number].at);
        }
        picked
    }

    /// Opens the targets within `sight` of the movers.
    #[inline(always)]
    pub fn discover(&mut self, geometry: Geometry, at: Places<S>, sight: u8) {
        for target in &mut self.all {
            target.open = target.at.distance(geometry, at).simd_le(sight).select(target.fresh, target.open);
        }
    }

    /// Opens what the movers stand on.
    #[inline(always)]
    pub fn reach(&mut self, seat: Bytes<S>, at: Places<S>) -> Underfoot<S> {
        let zero = Bytes::splat(seat.simd, 0);
        let (mut fresh, [mut low, mut high]) = (zero, [zero; 2]);
        for (block, targets) in self.all.chunks_mut(256).enumerate() {
            let (mut found, mut number) = (zero, zero);
            for target in targets {
                let is_here = target.at.meet(at);
                let here = target.fresh.only(is_here);
                target.open |= here;
                (found, low) = (found | here, low | number.only(is_here));
                number += 1;
            }
            (fresh, high) = (fresh | found, high.set_where(found.simd_ne(0), block as u8));
        }
        Underfoot { offered: fresh.shares(seat).to_bitmask(), number: [low, high] }
    }

    /// Uses up what the mover of one game has reached. Returns whether it was a cache, now gone for all.
    #[inline(always)]
    pub fn use_up(&mut self, underfoot: &Underfoot<S>, slot: usize, seat: u8) -> bool {
        let (slot, [low, high]) = (slot % SLOTS, &underfoot.number);
        let number = usize::from(u16::from_le_bytes([low[slot], high[slot]]));
        let (target, is_cache) = (&mut self.all[number], self.caches[number] >> slot & 1 == 1);
        target.fresh[slot] &= !seat * u8::from(!is_cache);
        target.open[slot] = target.fresh[slot];
        is_cache
    }
}
