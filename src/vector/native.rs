//! What differs between instruction sets: operations that fearless_simd lacks, each with a portable
//! twin.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, u16x8, u16x16, u32x4, u64x2};

/// Whether bytes can be shuffled by indexes in a vector. Of all the levels, only x86's baseline
/// cannot.
#[inline(always)]
pub(crate) fn has_byte_shuffle<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return !matches!(_simd.level(), fearless_simd::Level::Sse2(_));
    #[cfg(not(target_arch = "x86_64"))]
    true
}

#[inline(always)]
pub(super) fn is_avx2<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return matches!(_simd.level(), fearless_simd::Level::Avx2(_));
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// A look-up without shuffles. It is kept out of line, where the compiler leaves it as plain loads.
#[inline(never)]
pub(super) fn load_each<const N: usize>(table: &[u8; N], indexes: &[u8; 64]) -> [u8; 64] {
    let mut found = [0; 64];
    for (found, &index) in found.iter_mut().zip(indexes) {
        *found = table[usize::from(index) % N];
        std::hint::black_box(());
    }
    found
}

/// Defines an operation that is `$intrinsic` with AVX2 or better, and otherwise `$twin` on each
/// half, as a `$half`.
macro_rules! native {
    ($(#[$doc:meta])* $visibility:vis $name:ident, $intrinsic:ident, |$a:ident, $b:ident: $half:ident| $twin:expr) => {
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = a.simd.level().as_avx2() {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn apply(avx2: Avx2, a: __m256i, b: __m256i) -> __m256i {
                        $intrinsic(a, b)
                    }
                );
                let operands = (u16x16::load_array(avx2, a.to_array()), u16x16::load_array(avx2, b.to_array()));
                let result = u16x16::simd_from(avx2, apply(avx2, operands.0.into(), operands.1.into()));
                return u16x16::load_array(a.simd, result.to_array());
            }
            #[inline(always)]
            fn twin<S: Simd>($a: $half<S>, $b: $half<S>) -> u16x8<S> {
                $twin.bitcast()
            }
            let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
            twin(a_low.bitcast(), b_low.bitcast()).combine(twin(a_high.bitcast(), b_high.bitcast()))
        }
    };
}

native!(
    /// `a * b / 65536`, rounded down.
    pub(crate) multiply_high, _mm256_mulhi_epu16, |a, b: u16x8| {
        let (low, high) = a.widening_mul(b);
        (low >> 16).narrow(high >> 16)
    }
);
native!(zip_low_16, _mm256_unpacklo_epi16, |a, b: u16x8| a
    .zip_low(b));
native!(zip_high_16, _mm256_unpackhi_epi16, |a, b: u16x8| a
    .zip_high(b));
native!(zip_low_32, _mm256_unpacklo_epi32, |a, b: u32x4| a
    .zip_low(b));
native!(zip_high_32, _mm256_unpackhi_epi32, |a, b: u32x4| a
    .zip_high(b));
native!(zip_low_64, _mm256_unpacklo_epi64, |a, b: u64x2| a
    .zip_low(b));
native!(zip_high_64, _mm256_unpackhi_epi64, |a, b: u64x2| a
    .zip_high(b));

/// Turns two squares of eight by eight numbers about their diagonals: that of the low halves, and
/// that of the high ones.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(mut rows: [u16x16<S>; 8]) -> [u16x16<S>; 8] {
    let [a, b, c, d, e, f, g, h] = rows;
    let (first, last) = (interleave_four([a, b, c, d]), interleave_four([e, f, g, h]));
    for pair in 0..4 {
        rows[2 * pair] = zip_low_64(first[pair], last[pair]);
        rows[2 * pair + 1] = zip_high_64(first[pair], last[pair]);
    }
    rows
}

/// Sixteen records of four numbers, as four vectors: the first number of each record, the second,
/// and so on. Record `i` is in vector `i % 4`.
#[inline(always)]
pub(crate) fn deal_fours<S: Simd>(records: [u16x16<S>; 4]) -> [u16x16<S>; 4] {
    let [a, b, c, d] = interleave_four(records);
    [
        zip_low_64(a, c),
        zip_high_64(a, c),
        zip_low_64(b, d),
        zip_high_64(b, d),
    ]
}

#[inline(always)]
fn interleave_four<S: Simd>([a, b, c, d]: [u16x16<S>; 4]) -> [u16x16<S>; 4] {
    let (low, high) = (
        [zip_low_16(a, b), zip_low_16(c, d)],
        [zip_high_16(a, b), zip_high_16(c, d)],
    );
    [
        zip_low_32(low[0], low[1]),
        zip_high_32(low[0], low[1]),
        zip_low_32(high[0], high[1]),
        zip_high_32(high[0], high[1]),
    ]
}
