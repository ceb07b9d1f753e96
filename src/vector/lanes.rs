//! Sixty-four games side by side: one byte, or one truth, for each.

use fearless_simd::prelude::{Select, SimdBase, SimdInt, SimdMask};
use fearless_simd::{Simd, mask8x64, mask32x16, u8x16, u8x64, u32x16};

/// The games that a vector kernel plays at once.
pub(crate) const SLOTS: usize = 64;

pub(crate) type Bytes<S> = u8x64<S>;
pub(crate) type Mask<S> = mask8x64<S>;

/// What the kernels do to bytes, beyond arithmetic and comparisons.
pub(crate) trait BytesExt<S: Simd>: Sized {
    /// `table[self]`, for values below the table's length, which is 16 at most.
    fn look_up<const N: usize>(self, table: [u8; N]) -> Self;

    /// `choices[self]`, for values below 4.
    fn pick(self, choices: [Self; 4]) -> Self;

    /// Where `self` shares a set bit with `bits`.
    fn has(self, bits: u8) -> Mask<S>;

    /// The same, with other bits in each slot.
    fn shares(self, bits: Self) -> Mask<S>;

    /// How many bits are set in each byte.
    fn bit_counts(self) -> Self;

    /// `self` where `mask` holds, and 0 elsewhere.
    fn only(self, mask: Mask<S>) -> Self;

    /// `self` plus `amount` where `mask` holds.
    fn plus_where(self, mask: Mask<S>, amount: u8) -> Self;

    /// `self` with `value` where `mask` holds.
    fn set_where(self, mask: Mask<S>, value: u8) -> Self;

    /// `self / divisor`, up to 15, for values below 255.
    fn quotient(self, divisor: Self) -> Self;

    fn words(self) -> [u32; SLOTS];
}

impl<S: Simd> BytesExt<S> for Bytes<S> {
    #[inline(always)]
    fn look_up<const N: usize>(self, table: [u8; N]) -> Self {
        let mut padded = [0; 16];
        padded[..N].copy_from_slice(&table);
        Self::block_splat(u8x16::load_array(self.simd, padded)).swizzle_dyn_within_blocks(self)
    }

    #[inline(always)]
    fn pick(self, [a, b, c, d]: [Self; 4]) -> Self {
        let is_even = (self & 1).simd_eq(0);
        (self & 2).simd_eq(0).select(is_even.select(a, b), is_even.select(c, d))
    }

    #[inline(always)]
    fn has(self, bits: u8) -> Mask<S> {
        (self & bits).simd_ne(0)
    }

    #[inline(always)]
    fn shares(self, bits: Self) -> Mask<S> {
        (self & bits).simd_ne(0)
    }

    #[inline(always)]
    fn bit_counts(self) -> Self {
        const BY_HALF: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        (self & 0xf).look_up(BY_HALF) + (self >> 4).look_up(BY_HALF)
    }

    #[inline(always)]
    fn only(self, mask: Mask<S>) -> Self {
        mask.select(self, Self::splat(self.simd, 0))
    }

    #[inline(always)]
    fn plus_where(self, mask: Mask<S>, amount: u8) -> Self {
        self + Self::splat(self.simd, amount).only(mask)
    }

    #[inline(always)]
    fn set_where(self, mask: Mask<S>, value: u8) -> Self {
        mask.select(Self::splat(self.simd, value), self)
    }

    #[inline(always)]
    fn quotient(mut self, divisor: Self) -> Self {
        let twice = divisor.saturating_add(divisor);
        let four_times = twice.saturating_add(twice);
        let mut quotient = Self::splat(self.simd, 0);
        for (times, part) in [(8, four_times.saturating_add(four_times)), (4, four_times), (2, twice), (1, divisor)] {
            let fits = self.simd_ge(part);
            self -= part.only(fits);
            quotient = quotient.plus_where(fits, times);
        }
        quotient
    }

    #[inline(always)]
    fn words(self) -> [u32; SLOTS] {
        let mut words = [0; SLOTS];
        for slot in 0..SLOTS {
            words[slot] = self[slot].into();
        }
        words
    }
}

/// 1 where `mask` holds, and 0 elsewhere.
#[inline(always)]
pub(crate) fn ones<S: Simd>(simd: S, mask: Mask<S>) -> Bytes<S> {
    Bytes::splat(simd, 1).only(mask)
}

/// The mask with bit `i` of `bits` in slot `i`.
#[inline(always)]
pub(crate) fn mask<S: Simd>(simd: S, bits: u64) -> Mask<S> {
    Mask::from_bitmask(simd, bits)
}

/// Starts a new round in those of `games` that have not had the `last`, and returns them.
#[inline(always)]
pub(crate) fn start_round<S: Simd>(simd: S, rounds: &mut [u32; SLOTS], games: u64, last: u32) -> u64 {
    const PER_VECTOR: usize = 16;
    let mut started = 0;
    for (vector, rounds) in rounds.chunks_exact_mut(PER_VECTOR).enumerate() {
        let round = u32x16::from_slice(simd, rounds);
        let starts = mask32x16::from_bitmask(simd, games >> (vector * PER_VECTOR)) & round.simd_lt(last);
        starts.select(round + 1, round).store_slice(rounds);
        started |= starts.to_bitmask() << (vector * PER_VECTOR);
    }
    started
}

#[inline(always)]
pub(crate) fn put_bit(bits: &mut u64, slot: usize, value: bool) {
    *bits = *bits & !(1 << slot) | u64::from(value) << slot;
}

/// Calls `step` for each slot, and keeps the compiler from vectorising it. For table look-ups it would
/// use hardware gathers or pick lanes out of vectors, and both measure slower than plain loads.
#[inline(always)]
pub(crate) fn slot_by_slot(mut step: impl FnMut(usize)) {
    const UNROLLED: usize = 8;
    for first in (0..SLOTS).step_by(UNROLLED) {
        for slot in first..first + UNROLLED {
            step(slot % SLOTS);
            std::hint::black_box(());
        }
    }
}
