//! A player's square on the track and its points, and the odds that follow from them, as columns
//! over 64 games.

use std::array::from_fn;

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase};

use crate::games::raptor::track::Track;
use crate::vector::{ByteTable, Bytes, BytesExt, Mask, SLOTS};

#[derive(Clone, Copy)]
pub(super) struct Token<S: Simd> {
    pub square: Bytes<S>,
    /// The low and the high byte.
    pub points: [Bytes<S>; 2],
}

impl<S: Simd> Token<S> {
    /// One game's square and points.
    #[inline(always)]
    pub fn get(&self, slot: usize) -> (u32, u32) {
        let ([low, high], slot) = (&self.points, slot % SLOTS);
        (
            self.square[slot].into(),
            u16::from_le_bytes([low[slot], high[slot]]).into(),
        )
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, square: u32, points: u32) {
        let ([low, high], slot) = (&mut self.points, slot % SLOTS);
        (self.square[slot], [low[slot], high[slot]]) =
            (square as u8, (points as u16).to_le_bytes());
    }

    #[inline(always)]
    pub fn set_where(
        &mut self,
        games: Mask<S>,
        Self {
            square,
            points: [low, high],
        }: &Self,
    ) {
        self.square = games.select(*square, self.square);
        self.points = [
            games.select(*low, self.points[0]),
            games.select(*high, self.points[1]),
        ];
    }

    #[inline(always)]
    pub fn gain_a_point(&mut self, games: Mask<S>) {
        let [low, high] = &mut self.points;
        *low = low.plus_where(games, 1);
        *high = high.plus_where(games & low.simd_eq(0), 1);
    }

    #[inline(always)]
    fn has_points(&self, [low, high]: [Bytes<S>; 2]) -> Mask<S> {
        self.points[1]
            .plus_where(self.points[0].simd_ge(low), 1)
            .exceeds(high)
    }
}

/// By square: the three limits, and then the two bytes of each threshold.
pub(super) struct Stretches([ByteTable; 7]);

impl Stretches {
    pub fn new(track: &Track) -> Self {
        let entries = |square: u32| {
            let [better, best] = track.stretch(square).thresholds;
            let [base, at_better, at_best] =
                [0, better, best].map(|points| track.limit(square, points));
            [
                base,
                at_better,
                at_best,
                better,
                better >> 8,
                best,
                best >> 8,
            ]
        };
        Self(from_fn(|table| {
            ByteTable::new((0..=track.squares).map(|square| entries(square)[table] as u8))
        }))
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, token: &Token<S>) -> Stretch<S> {
        let [base, better, best, a, b, c, d] = ByteTable::look_up_all(&self.0, token.square);
        Stretch {
            limits: [base, better, best],
            thresholds: [[a, b], [c, d]],
        }
    }
}

/// The odds of a roll from each game's square.
pub(super) struct Stretch<S: Simd> {
    /// With no points, and with those of each threshold.
    limits: [Bytes<S>; 3],
    thresholds: [[Bytes<S>; 2]; 2],
}

impl<S: Simd> Stretch<S> {
    /// The twin of [`Track::limit`].
    #[inline(always)]
    pub fn limit(&self, token: &Token<S>) -> Bytes<S> {
        let [base, better, best] = self.limits;
        token.has_points(self.thresholds[1]).select(
            best,
            token.has_points(self.thresholds[0]).select(better, base),
        )
    }

    /// The low byte of [`Track::points_to_safer`].
    #[inline(always)]
    pub fn points_to_safer(&self, token: &Token<S>) -> Bytes<S> {
        let (limit, [[better, _], [best, _]]) = (self.limit(token), self.thresholds);
        (self.limits[1].exceeds(limit).select(better, best) - token.points[0])
            .only(self.limits[2].exceeds(limit))
    }
}
