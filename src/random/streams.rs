//! The streams of 64 games side by side. Each slot draws what its own [`Stream`] would.

use fearless_simd::prelude::{Select, SimdBase, SimdMask, SimdNarrow, SimdWiden};
use fearless_simd::{Simd, mask32x16, u32x16};

use super::{GameId, Purpose, Stream};
use crate::vector::{Bytes, BytesExt, SLOTS};

const PER_VECTOR: usize = 16;
const VECTORS: usize = SLOTS / PER_VECTOR;

/// One draw for each slot.
#[derive(Clone, Copy)]
pub(crate) struct Draws<S: Simd>([u32x16<S>; VECTORS]);

/// The four words of xoshiro128++, for sixteen slots at a time.
#[derive(Clone, Copy)]
pub(crate) struct Streams<S: Simd>([[u32x16<S>; 4]; VECTORS]);

impl<S: Simd> Streams<S> {
    #[inline(always)]
    pub fn new(simd: S, purpose: Purpose, id: impl Fn(usize) -> GameId) -> Self {
        let mut words = [[0; SLOTS]; 4];
        for slot in 0..SLOTS {
            let [low, high] = id(slot).state(purpose);
            for (word, half) in words.iter_mut().zip([low, low >> 32, high, high >> 32]) {
                word[slot] = half as u32;
            }
        }
        let mut streams = Self::idle(simd);
        for (vector, state) in streams.0.iter_mut().enumerate() {
            for (word, slots) in state.iter_mut().zip(&words) {
                *word = u32x16::from_slice(simd, &slots[vector * PER_VECTOR..][..PER_VECTOR]);
            }
        }
        streams
    }

    /// Streams that only ever draw 0, for slots without a game.
    #[inline(always)]
    pub fn idle(simd: S) -> Self {
        Self([[u32x16::splat(simd, 0); 4]; VECTORS])
    }

    /// Makes `slot` go on where `stream` is.
    #[inline(always)]
    pub fn resume(&mut self, slot: usize, stream: &Stream) {
        for (word, value) in self.0[slot / PER_VECTOR].iter_mut().zip(stream.words()) {
            word[slot % PER_VECTOR] = value;
        }
    }

    #[inline(always)]
    pub fn copy_slot(&mut self, slot: usize, from: &Self, source: usize) {
        for word in 0..4 {
            self.0[slot / PER_VECTOR][word][slot % PER_VECTOR] = from.0[source / PER_VECTOR][word][source % PER_VECTOR];
        }
    }

    #[inline(always)]
    pub fn draw(&mut self) -> Draws<S> {
        let mut draws = [self.0[0][0]; VECTORS];
        for (draw, state) in draws.iter_mut().zip(&mut self.0) {
            (*draw, *state) = advance(*state);
        }
        Draws(draws)
    }

    /// Two draws, with each state loaded once.
    #[inline(always)]
    pub fn draw_twice(&mut self) -> (Draws<S>, Draws<S>) {
        let [mut first, mut second] = [[self.0[0][0]; VECTORS]; 2];
        for (vector, state) in self.0.iter_mut().enumerate() {
            (first[vector], *state) = advance(*state);
            (second[vector], *state) = advance(*state);
        }
        (Draws(first), Draws(second))
    }

    /// Draws in the slots of this bit set, and leaves the others where they are.
    #[inline(always)]
    pub fn draw_in(&mut self, slots: u64) -> Draws<S> {
        let mut draws = [self.0[0][0]; VECTORS];
        for (vector, state) in self.0.iter_mut().enumerate() {
            let drew = mask32x16::from_bitmask(state[0].simd, slots >> (vector * PER_VECTOR));
            let (draw, next) = advance(*state);
            draws[vector] = draw;
            for (word, next) in state.iter_mut().zip(next) {
                *word = drew.select(next, *word);
            }
        }
        Draws(draws)
    }

    /// The twin of [`Stream::below`], for a `count` of 256 at most.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> Bytes<S> {
        let draws = self.draw();
        draws.scaled_by([u32x16::splat(draws.0[0].simd, count as u32); VECTORS])
    }

    /// The twin of [`Stream::shuffle`].
    #[inline(always)]
    pub fn shuffle(&mut self, order: &mut [Bytes<S>]) {
        order[0] = Bytes::splat(order[0].simd, 0);
        for next in 1..order.len() {
            let rank = self.below(next + 1);
            for earlier in &mut order[..next] {
                *earlier = earlier.plus_where(earlier.simd_ge(rank), 1);
            }
            order[next] = rank;
        }
    }
}

impl<S: Simd> Draws<S> {
    /// The twin of [`scaled`](super::scaled), with a count for each slot.
    #[inline(always)]
    pub fn scaled(self, counts: Bytes<S>) -> Bytes<S> {
        let (low, high) = counts.widen();
        let ((a, b), (c, d)) = (low.widen(), high.widen());
        self.scaled_by([a, b, c, d])
    }

    #[inline(always)]
    fn scaled_by(mut self, counts: [u32x16<S>; VECTORS]) -> Bytes<S> {
        for (draw, count) in self.0.iter_mut().zip(counts) {
            // The top half of a 64-bit product, from two that fit 32 bits.
            *draw = ((*draw >> 16) * count + (((*draw & 0xffff) * count) >> 16)) >> 16;
        }
        self.low_bytes()
    }

    #[inline(always)]
    pub fn low_bytes(self) -> Bytes<S> {
        let [a, b, c, d] = self.0;
        a.narrow(b).narrow(c.narrow(d))
    }

    #[inline(always)]
    pub fn to_array(self) -> [u32; SLOTS] {
        let mut array = [0; SLOTS];
        for (draws, slots) in self.0.iter().zip(array.chunks_exact_mut(PER_VECTOR)) {
            draws.store_slice(slots);
        }
        array
    }
}

/// One step of xoshiro128++: the draw, and the next state.
#[inline(always)]
fn advance<S: Simd>([a, b, c, d]: [u32x16<S>; 4]) -> (u32x16<S>, [u32x16<S>; 4]) {
    let (mixed_c, mixed_d) = (c ^ a, d ^ b);
    (rotated(a + d, 7) + a, [a ^ mixed_d, b ^ mixed_c, mixed_c ^ (b << 9), rotated(mixed_d, 11)])
}

#[inline(always)]
fn rotated<S: Simd>(words: u32x16<S>, bits: u32) -> u32x16<S> {
    (words << bits) | (words >> (32 - bits))
}
