//! The things that players head for, each as a column over 64 games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use crate::games::raptor::map::{Geometry, Square, Thing};
use crate::random::Draws;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, mask};

/// One square in each game.
#[derive(Clone, Copy)]
pub(super) struct Places<S: Simd> {
    pub x: Bytes<S>,
    pub y: Bytes<S>,
}

impl<S: Simd> Places<S> {
    #[inline(always)]
    pub fn get(&self, slot: usize) -> Square {
        Square { x: self.x[slot % SLOTS], y: self.y[slot % SLOTS] }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, square: Square) {
        (self.x[slot % SLOTS], self.y[slot % SLOTS]) = (square.x, square.y);
    }

    #[inline(always)]
    pub fn set_where(&mut self, games: Mask<S>, other: Self) {
        (self.x, self.y) = (games.select(other.x, self.x), games.select(other.y, self.y));
    }

    /// The games in which the two are the same square.
    #[inline(always)]
    pub fn meet(self, other: Self) -> u64 {
        (self.x.simd_eq(other.x) & self.y.simd_eq(other.y)).to_bitmask()
    }

    #[inline(always)]
    fn gaps(self, other: Self) -> (Bytes<S>, Bytes<S>) {
        (self.x.max(other.x) - self.x.min(other.x), self.y.max(other.y) - self.y.min(other.y))
    }

    /// The twin of [`Geometry::distance`].
    #[inline(always)]
    fn distance(self, geometry: Geometry, other: Self) -> Bytes<S> {
        let (across, up) = self.gaps(other);
        if geometry.diagonal { across.max(up) } else { across + up }
    }

    /// The twin of [`Geometry::step`].
    #[inline(always)]
    pub fn step(self, geometry: Geometry, to: Self) -> Self {
        let x = self.x.plus_where(to.x.simd_gt(self.x), 1).plus_where(to.x.simd_lt(self.x), u8::MAX);
        let y = self.y.plus_where(to.y.simd_gt(self.y), 1).plus_where(to.y.simd_lt(self.y), u8::MAX);
        if geometry.diagonal {
            return Self { x, y };
        }
        let (across, up) = self.gaps(to);
        Self { x: across.simd_ge(up).select(x, self.x), y: across.simd_ge(up).select(self.y, y) }
    }
}

/// Either the sites, or the caches and springs, in the map's order. Each `u64` is a bit set of games.
pub(super) struct Targets<S: Simd> {
    places: Vec<Places<S>>,
    /// By target: the games in which it exists and has been seen.
    known: Vec<u64>,
    /// By target: the games in which it exists and has not.
    hidden: Vec<u64>,
    /// By target: the games in which it is a cache.
    caches: Vec<u64>,
    /// By seat, then target: the games in which it has nothing more for that seat.
    spent: Vec<Vec<u64>>,
    /// By target: the games in which the player last passed to [`Self::reach`] stands on it, and may use it.
    underfoot: Vec<u64>,
    /// From the last [`Self::nearest`]: the targets that anyone could head for, with their distances.
    candidates: Vec<(usize, Bytes<S>)>,
}

impl<S: Simd> Targets<S> {
    pub fn new(simd: S, count: usize, players: usize) -> Self {
        let (zero, none) = (Bytes::splat(simd, 0), || vec![0; count]);
        Self {
            places: vec![Places { x: zero, y: zero }; count],
            known: none(),
            hidden: none(),
            caches: none(),
            spent: vec![none(); players],
            underfoot: none(),
            candidates: Vec::with_capacity(count),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, slot: usize) {
        for sets in [&mut self.known, &mut self.hidden, &mut self.caches].into_iter().chain(&mut self.spent) {
            sets.iter_mut().for_each(|games| *games &= !(1 << slot));
        }
    }

    #[inline(always)]
    pub fn place(&mut self, target: usize, slot: usize, square: Square, kind: Thing, is_known: bool) {
        self.places[target].set(slot, square);
        self.known[target] |= u64::from(is_known) << slot;
        self.hidden[target] |= u64::from(!is_known) << slot;
        self.caches[target] |= u64::from(kind == Thing::Cache) << slot;
    }

    /// Leaves a target of one game with nothing for a bit set of seats.
    #[inline(always)]
    pub fn spend(&mut self, target: usize, slot: usize, seats: u8) {
        for (seat, spent) in self.spent.iter_mut().enumerate() {
            spent[target] |= u64::from(seats >> seat & 1) << slot;
        }
    }

    /// The games in which any target is open to `seat`.
    #[inline(always)]
    pub fn offered(&self, seat: usize) -> u64 {
        self.known.iter().zip(&self.spent[seat]).fold(0, |games, (known, spent)| games | known & !spent)
    }

    /// In these `games`, the distance to the nearest target open to `seat`; 255 without one.
    #[inline(always)]
    pub fn distance(&self, geometry: Geometry, seat: usize, from: Places<S>, games: u64) -> Bytes<S> {
        self.measure(
            geometry,
            seat,
            from,
            games,
            #[inline(always)]
            |_, _| {},
        )
    }

    #[inline(always)]
    fn measure(
        &self,
        geometry: Geometry,
        seat: usize,
        from: Places<S>,
        games: u64,
        mut each: impl FnMut(usize, Bytes<S>),
    ) -> Bytes<S> {
        let mut least = Bytes::splat(from.x.simd, u8::MAX);
        for (target, ((places, known), spent)) in self.places.iter().zip(&self.known).zip(&self.spent[seat]).enumerate()
        {
            let open = known & !spent & games;
            if open != 0 {
                let distance = places.distance(geometry, from).set_where(!mask(from.x.simd, open), u8::MAX);
                least = least.min(distance);
                each(target, distance);
            }
        }
        least
    }

    /// In these `games`, the nearest open target that each one's draw picks.
    #[inline(always)]
    pub fn nearest(
        &mut self,
        geometry: Geometry,
        seat: usize,
        from: Places<S>,
        games: u64,
        draws: Draws<S>,
    ) -> Places<S> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let least = self.measure(
            geometry,
            seat,
            from,
            games,
            #[inline(always)]
            |target, distance| candidates.push((target, distance)),
        );
        // No ring on the largest map has 256 squares, so a byte can count the ties.
        let mut ties = Bytes::splat(from.x.simd, 0);
        for (_, distance) in &candidates {
            ties = ties.plus_where(distance.simd_eq(least), 1);
        }
        let (mut to_skip, mut picked) = (draws.scaled(ties), from);
        for (target, distance) in &candidates {
            let is_nearest = distance.simd_eq(least);
            picked.set_where(is_nearest & to_skip.simd_eq(0), self.places[*target]);
            to_skip = to_skip.plus_where(is_nearest, u8::MAX);
        }
        self.candidates = candidates;
        picked
    }

    /// Makes known the targets within `sight` of the players who moved.
    #[inline(always)]
    pub fn discover(&mut self, geometry: Geometry, at: Places<S>, sight: u8, moved: u64) {
        for ((places, known), hidden) in self.places.iter().zip(&mut self.known).zip(&mut self.hidden) {
            let found = places.distance(geometry, at).simd_le(sight).to_bitmask() & moved & *hidden;
            (*known, *hidden) = (*known | found, *hidden ^ found);
        }
    }

    /// Makes known what `seat` stands on in these `games`, and returns those in which it is open to it.
    #[inline(always)]
    pub fn reach(&mut self, seat: usize, at: Places<S>, games: u64) -> u64 {
        for (places, underfoot) in self.places.iter().zip(&mut self.underfoot) {
            *underfoot = places.meet(at);
        }
        let mut open = 0;
        let sets = self.known.iter_mut().zip(&mut self.hidden).zip(&self.spent[seat]);
        for (((known, hidden), spent), underfoot) in sets.zip(&mut self.underfoot) {
            let here = *underfoot & games;
            (*known, *hidden) = (*known | here & *hidden, *hidden & !here);
            *underfoot = here & *known & !spent;
            open |= *underfoot;
        }
        open
    }

    /// Uses up, in these `games`, what `seat` has just reached. Returns those in which it was a cache, now gone.
    #[inline(always)]
    pub fn use_up(&mut self, seat: usize, games: u64) -> u64 {
        let mut emptied = 0;
        let sets = self.known.iter_mut().zip(&self.caches).zip(&mut self.spent[seat]);
        for (((known, caches), spent), underfoot) in sets.zip(&self.underfoot) {
            *spent |= underfoot & games;
            *known &= !(underfoot & games & caches);
            emptied |= underfoot & games & caches;
        }
        emptied
    }
}
