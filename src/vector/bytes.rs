//! Sixty-four games side by side: one byte, or one truth, for each.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdInt, SimdMask};
use fearless_simd::{Simd, i8x64, mask8x64, u8x16, u8x64, u16x32};

use super::native::{has_byte_shuffle, load_each};

/// The games that a vector kernel plays at once.
pub(crate) const SLOTS: usize = 64;

pub(crate) type Bytes<S> = u8x64<S>;
pub(crate) type Mask<S> = mask8x64<S>;

/// Memory for [`Bytes`]. A vector that straddles two cache lines takes twice as long to load or
/// store.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct CacheLine(pub [u8; SLOTS]);

/// What the kernels do to bytes, beyond arithmetic and comparisons.
pub(crate) trait BytesExt<S: Simd>: Sized {
    /// `table[self]`, for values below the table's length, which is 16 at most.
    fn look_up<const N: usize>(self, table: [u8; N]) -> Self;

    /// `1 << self`, for values below 8.
    fn to_bit(self) -> Self;

    /// `choices[self % 4]`.
    fn pick(self, choices: [Self; 4]) -> Self;

    /// Where this bit, counted from 0, is set.
    fn bit(self, bit: u32) -> Mask<S>;

    /// Where `self` shares a set bit with `bits`.
    fn has(self, bits: u8) -> Mask<S>;

    /// The same, with other bits in each slot.
    fn shares(self, bits: Self) -> Mask<S>;

    /// Where `self` is the greater, for values below 128. x86 compares only signed bytes in one
    /// step.
    fn exceeds(self, other: Self) -> Mask<S>;

    /// `self * factor`, if every product fits a byte.
    fn times(self, factor: u8) -> Self;

    /// `self` where `mask` holds, and 0 elsewhere.
    fn only(self, mask: Mask<S>) -> Self;

    /// `self` plus `amount` where `mask` holds.
    fn plus_where(self, mask: Mask<S>, amount: u8) -> Self;

    /// `self` with `value` where `mask` holds.
    fn set_where(self, mask: Mask<S>, value: u8) -> Self;

    /// `self` with `value` in one slot. Storing the byte instead would stall the next load of them
    /// all.
    fn with(self, slot: usize, value: u8) -> Self;
}

impl<S: Simd> BytesExt<S> for Bytes<S> {
    #[inline(always)]
    fn look_up<const N: usize>(self, table: [u8; N]) -> Self {
        let mut padded = [0; 16];
        padded[..N].copy_from_slice(&table);
        match has_byte_shuffle(self.simd) {
            true => Self::block_splat(u8x16::load_array(self.simd, padded))
                .swizzle_dyn_within_blocks(self),
            false => Self::load_array(self.simd, load_each(&padded, self.as_array())),
        }
    }

    #[inline(always)]
    fn to_bit(self) -> Self {
        self.look_up([1, 2, 4, 8, 16, 32, 64, 128])
    }

    #[inline(always)]
    fn pick(self, [a, b, c, d]: [Self; 4]) -> Self {
        let is_odd = self.bit(0);
        self.bit(1).select(is_odd.select(d, c), is_odd.select(b, a))
    }

    #[inline(always)]
    fn bit(self, bit: u32) -> Mask<S> {
        (self.bitcast::<u16x32<S>>() << (7 - bit))
            .bitcast::<i8x64<S>>()
            .simd_lt(0)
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
    fn exceeds(self, other: Self) -> Mask<S> {
        self.cast_signed().simd_gt(other.cast_signed())
    }

    #[inline(always)]
    fn times(self, factor: u8) -> Self {
        (self.bitcast::<u16x32<S>>() * u16::from(factor)).bitcast()
    }

    #[inline(always)]
    fn only(self, mask: Mask<S>) -> Self {
        self & mask.to_vector().bitcast::<Self>()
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
    fn with(self, slot: usize, value: u8) -> Self {
        self.set_where(
            Self::from_fn(self.simd, |slot| slot as u8).simd_eq(slot as u8),
            value,
        )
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

/// The numbers of the set bits, lowest first: seats, options or slots.
#[inline(always)]
pub(crate) fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
