//! The integer types (`u8`, `i16` and `i32`) in which the quantities that a tally sums are
//! computed. Loops run over arrays of 64 values, which the compiler vectorises.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::{SimdBase, SimdInt, SimdIntWiden};
use fearless_simd::{Simd, i32x16, u16x32};

use crate::vector::{Bytes, SLOTS, Shorts};

/// One value for each of 64 deals.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Line<T>(pub [T; SLOTS]);

impl<T: Lane> Line<T> {
    pub const ZERO: Self = Self([T::ZERO; SLOTS]);

    #[inline(always)]
    pub fn update<U: Copy>(&mut self, &others: &[U; SLOTS], join: impl Fn(T, U) -> T) {
        // Working on copies tells the compiler that `self` and `others` do not overlap, so it can
        // vectorise the loop.
        let mut own = self.0;
        for slot in 0..SLOTS {
            own[slot] = join(own[slot], others[slot]);
        }
        self.0 = own;
    }
}

#[inline(always)]
pub(super) fn highest<T: Copy + Ord>(values: &[T]) -> T {
    values
        .iter()
        .fold(values[0], |highest, &value| highest.max(value))
}

#[inline(always)]
pub(super) fn lowest<T: Copy + Ord>(values: &[T]) -> T {
    values
        .iter()
        .fold(values[0], |lowest, &value| lowest.min(value))
}

/// An integer type for the lanes of a SIMD vector, with wrapping arithmetic. A slice passed to
/// `sum` or `dot` may be at most 2,048 bytes long, or the result could overflow.
pub(super) trait Lane: Pod + Ord {
    const ZERO: Self;
    /// The largest value that a lane may hold without the dot product, `dot`, overflowing.
    const MAX_SAFE_VALUE: u64;

    fn of(value: u32) -> Self;
    fn get(self) -> u32;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn sum<S: Simd>(simd: S, values: &[Line<Self>]) -> u64;
    fn dot<S: Simd>(simd: S, a: &[Line<Self>], b: &[Line<Self>]) -> u64;
}

macro_rules! lane {
    ($lane:ty, $most:expr, $($sums:item)*) => {
        impl Lane for $lane {
            const ZERO: Self = 0;
            const MAX_SAFE_VALUE: u64 = $most;

            #[inline(always)]
            fn of(value: u32) -> Self {
                value as Self
            }

            #[inline(always)]
            fn get(self) -> u32 {
                self as u32
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            $($sums)*
        }
    };
    ($lane:ty, $most:expr; in $wide:ty) => {
        lane! {
            $lane, $most,

            #[inline(always)]
            fn sum<S: Simd>(_: S, values: &[Line<Self>]) -> u64 {
                let values: &[Self] = bytemuck::cast_slice(values);
                values.iter().fold(0, |sum: $wide, &value| sum.wrapping_add(value.into())) as u64
            }

            #[inline(always)]
            fn dot<S: Simd>(_: S, a: &[Line<Self>], b: &[Line<Self>]) -> u64 {
                let a: &[Self] = bytemuck::cast_slice(a);
                let b: &[Self] = bytemuck::cast_slice(b);
                let products = a.iter().zip(b).map(|(&a, &b)| <$wide>::from(a).wrapping_mul(b.into()));
                products.fold(0, <$wide>::wrapping_add) as u64
            }
        }
    };
}

lane!(i16, 1448; in i32);
lane!(i32, u64::MAX; in i64);
lane! {
    u8, 255,

    #[inline(always)]
    fn sum<S: Simd>(simd: S, values: &[Line<Self>]) -> u64 {
        let mut sums = u16x32::splat(simd, 0);
        for line in values {
            sums += Bytes::load_array_ref(simd, &line.0).pairwise_widening_add();
        }
        sums.cast_signed().pairwise_widening_add().reduce_sum() as u64
    }

    #[inline(always)]
    fn dot<S: Simd>(simd: S, a: &[Line<Self>], b: &[Line<Self>]) -> u64 {
        let mut sums = i32x16::splat(simd, 0);
        for (a, b) in a.iter().zip(b) {
            let Shorts(a) = Shorts::of(Bytes::load_array_ref(simd, &a.0));
            let Shorts(b) = Shorts::of(Bytes::load_array_ref(simd, &b.0));
            for parity in 0..2 {
                sums += a[parity].cast_signed().pairwise_dot_product(b[parity].cast_signed());
            }
        }
        sums.reduce_sum() as u64
    }
}
