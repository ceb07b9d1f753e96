//! The luck of 64 games side by side. Each slot draws what its own [`Luck`] would.

use fearless_simd::prelude::{Bytes as _, SimdBase, SimdInt, SimdMask};
use fearless_simd::{Simd, u16x32, u32x16, u64x8};

use super::luck::{
    Chance, GOLDEN, GameId, Luck, MIXERS, MULTIPLIERS, Purpose, STRIDE, TEMPER_FORK, random_fork,
};
use crate::vector::{Bytes, BytesExt, Mask, Shorts, Words, members};

#[derive(Clone, Copy)]
pub(crate) struct Lucks<S: Simd> {
    starts: Words<S>,
    masks: Words<S>,
}

impl<S: Simd> Lucks<S> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        Self {
            starts: Words::splat(simd, 0),
            masks: Words::splat(simd, 0),
        }
    }

    /// The twin of [`GameId::luck`], for games whose numbers go on as from the `first` to the
    /// `second`.
    #[inline(always)]
    pub fn new(simd: S, [first, second]: [GameId; 2], purpose: Purpose) -> Self {
        let [label, next] = [first, second].map(|id| id.label(purpose).wrapping_mul(GOLDEN));
        let (step, mut lucks) = (next.wrapping_sub(label), Self::blank(simd));
        let eights = u64x8::from_fn(simd, |lane| {
            label.wrapping_add(step.wrapping_mul(8 * lane as u64))
        });
        for vector in 0..4 {
            let mut keys = [
                eights + step.wrapping_mul(vector as u64),
                eights + step.wrapping_mul(4 + vector as u64),
            ];
            for key in &mut keys {
                let mut bits = *key ^ first.salt();
                bits = (bits ^ bits >> 30) * MIXERS[0];
                bits = (bits ^ bits >> 27) * MIXERS[1];
                *key = bits ^ bits >> 31;
            }
            let ([even, odd], low) = (keys, u64::from(u32::MAX));
            lucks.starts.0[vector] = (even & low | odd << 32).bitcast();
            lucks.masks.0[vector] = (even >> 32 | odd & !low).bitcast();
        }
        lucks
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Luck {
        Luck {
            start: self.starts.get(slot),
            mask: self.masks.get(slot),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, luck: Luck) {
        self.starts.set(slot, luck.start);
        self.masks.set(slot, luck.mask);
    }

    #[inline(always)]
    pub fn fork(mut self, number: u32) -> Self {
        let shift = Luck::default().fork(number);
        for vector in 0..4 {
            self.starts.0[vector] += shift.start;
            self.masks.0[vector] ^= shift.mask;
        }
        self
    }

    /// The same words, with each game's place 0 moved to its own of `places`.
    #[inline(always)]
    pub fn onward(self, places: Words<S>) -> Self {
        Self {
            starts: self.starts.plus(places.times(STRIDE)),
            ..self
        }
    }

    #[inline(always)]
    pub fn words(&self, place: u32) -> Words<S> {
        let mut words = self.starts;
        for (word, mask) in words.0.iter_mut().zip(self.masks.0) {
            *word = scrambled((*word + place.wrapping_mul(STRIDE)) ^ mask);
        }
        words
    }

    /// The top sixteen bits of the `random` feature, if this is the strategies' luck.
    #[inline(always)]
    pub fn random(&self, moments: Words<S>, usage: u32, option: usize) -> Shorts<S> {
        self.fork(random_fork(usage, option))
            .onward(moments)
            .words(0)
            .halves()[1]
    }

    /// All of it, in one game.
    #[inline(always)]
    pub fn random_in(&self, slot: usize, moment: u32, usage: u32, option: usize) -> f64 {
        self.get(slot)
            .fork(random_fork(usage, option))
            .fraction(moment)
    }

    /// Likewise for the `temper` of one seat in each game.
    #[inline(always)]
    pub fn temper(&self, seats: Bytes<S>) -> Shorts<S> {
        self.fork(TEMPER_FORK)
            .onward(Words::of(seats))
            .words(0)
            .halves()[1]
    }

    #[inline(always)]
    pub fn temper_in(&self, slot: usize, seat: usize) -> f64 {
        self.get(slot).fork(TEMPER_FORK).fraction(seat as u32)
    }

    /// The twin of [`Luck::below`], for the two draws from the even index `first` on, and counts
    /// below 256. Only `games` are sure to be right.
    #[inline(always)]
    pub fn below_twice(&self, first: u32, counts: [u16; 2], games: Mask<S>) -> [Bytes<S>; 2] {
        let simd = self.starts.0[0].simd;
        let counts: u16x32<S> =
            u32x16::splat(simd, u32::from(counts[0]) | u32::from(counts[1]) << 16).bitcast();
        let Words([a, b, c, d]) = self.words(first / 2);
        let tops = [
            Shorts([a.bitcast(), b.bitcast()]),
            Shorts([c.bitcast(), d.bitcast()]),
        ];
        // The second of each two lands in the high byte. Shifting it there would make the compiler
        // multiply in 32 bits.
        let factors = Shorts([counts, counts << 8]);
        let (Shorts([a, b]), Shorts([c, d])) = (
            tops[0].times_fraction(factors),
            tops[1].times_fraction(factors),
        );
        let mut numbers = by_half((a | b & 0xff00).bitcast(), (c | d & 0xff00).bitcast());

        // The low bits can change a number only if its remainder is within the count of
        // overflowing.
        let remainders = [
            tops[0].times(Shorts([counts; 2])),
            tops[1].times(Shorts([counts; 2])),
        ];
        let ([a, b], [c, d], limit) = (
            remainders[0].0,
            remainders[1].0,
            u16x32::splat(simd, 0) - counts,
        );
        if a.max(b)
            .max(c.max(d))
            .saturating_sub(limit)
            .bitcast::<Bytes<S>>()
            .simd_ne(0)
            .any_true()
        {
            let mut unsettled = Words::splat(simd, 0);
            for (unsettled, remainders) in unsettled.0.iter_mut().zip([a, b, c, d]) {
                *unsettled = remainders
                    .saturating_sub(limit)
                    .bitcast::<u32x16<S>>()
                    .min(1);
            }
            for slot in members((games & unsettled.narrow().simd_eq(1)).to_bitmask()) {
                for half in 0..2 {
                    let number = self
                        .get(slot)
                        .below(first + half as u32, counts[half].into());
                    numbers[half] = numbers[half].with(slot, number as u8);
                }
            }
        }
        numbers
    }

    /// The twin of [`Luck::shuffle`], for a length that is a multiple of four, from an even
    /// `first`.
    #[inline(always)]
    pub fn shuffle(&self, first: u32, order: &mut [Bytes<S>]) {
        // Each is kept 1 too low until the end, which makes "at least the rank" a single
        // comparison.
        let (all, fours) = (Mask::splat(order[0].simd, true), order.len() / 4);
        for (pair, ranks) in (0..).zip(order.as_chunks_mut().0) {
            let [even, odd] = self.below_twice(
                first + 2 * u32::from(pair),
                [2 * pair + 1, 2 * pair + 2],
                all,
            );
            *ranks = [even - 1, odd - 1];
        }
        // Four stay in registers while all later ranks go by.
        for four in 0..fours {
            let Some((own, later)) = order[4 * four..].split_first_chunk_mut::<4>() else {
                break;
            };
            let mut held = *own;
            for next in 0..4 {
                held[next] += 1;
                for earlier in &mut held[..next] {
                    *earlier = earlier.plus_where(earlier.exceeds(own[next]), 1);
                }
            }
            for &rank in &*later {
                for earlier in &mut held {
                    *earlier = earlier.plus_where(earlier.exceeds(rank), 1);
                }
            }
            *own = held;
        }
    }
}

impl Luck {
    /// The twin of [`Luck::word`], for sixteen places of one game.
    #[inline(always)]
    pub fn words<S: Simd>(self, places: u32x16<S>) -> u32x16<S> {
        scrambled((places * STRIDE + self.start) ^ self.mask)
    }
}

impl Chance {
    /// The twin of [`Chance::covers`], with a bit for each of the `draws`.
    #[inline(always)]
    pub fn covers_each<S: Simd>(self, draws: u32x16<S>) -> u16 {
        match u32::try_from(self.0) {
            Ok(bound) => draws.simd_lt(bound).to_bitmask() as u16,
            Err(_) => u16::MAX,
        }
    }
}

#[inline(always)]
fn scrambled<S: Simd>(mut bits: u32x16<S>) -> u32x16<S> {
    bits = (bits ^ bits >> 16) * MULTIPLIERS[0];
    bits = (bits ^ bits >> 15) * MULTIPLIERS[1];
    bits ^ bits >> 15
}

/// The twin of [`scaled`](super::scaled), with a count for each slot.
#[inline(always)]
pub(crate) fn scaled_each<S: Simd>(draws: &Words<S>, counts: Bytes<S>) -> Bytes<S> {
    // The top of a 48-bit product, from products of sixteen bits and the carry between them.
    let ([low, high], counts) = (draws.halves(), Shorts::of(counts));
    let (remainders, mut numbers) = (high.times(counts), high.times_fraction(counts));
    let sums = remainders.plus(low.times_fraction(counts));
    for half in 0..2 {
        numbers.0[half] -= sums.0[half]
            .simd_lt(remainders.0[half])
            .to_vector()
            .bitcast::<u16x32<S>>();
    }
    numbers.narrow()
}

/// Sorts the bytes that stand for the low halves of some [`Words`] from those for the high halves.
/// `ab` has those of the first two vectors, alternating, and `cd` those of the others.
#[inline(always)]
fn by_half<S: Simd>(ab: Bytes<S>, cd: Bytes<S>) -> [Bytes<S>; 2] {
    let (ab, cd): (u32x16<S>, u32x16<S>) = (ab.bitcast(), cd.bitcast());
    [
        (ab & 0xffff | cd << 16).bitcast(),
        (ab >> 16 | cd & 0xffff_0000).bitcast(),
    ]
}
