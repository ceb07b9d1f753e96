//! The choice of engine, and of the vector instructions behind it.

mod bytes;
mod native;
mod table;
mod wide;

use fearless_simd::{Level, Simd};

pub(crate) use bytes::{Bytes, BytesExt, CacheLine, Mask, SLOTS, mask, members, ones};
pub(crate) use native::{deal_fours, has_byte_shuffle, multiply_high, transpose};
pub(crate) use table::ByteTable;
pub(crate) use wide::{Shorts, Total, Words};

use crate::error::{Error, Result};

/// Which engine plays the games. It changes the speed and never a byte of the result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest that this processor and this table allow.
    #[default]
    Auto,
    /// The readable engine, one game and one decision at a time.
    Reference,
    /// The kernel, with only the instructions that every processor of this family has.
    Portable,
    /// The kernel with AVX2.
    Avx2,
    /// The kernel with AVX-512.
    Avx512,
}

impl Engine {
    pub(crate) const ALL: [Self; 5] = [
        Self::Auto,
        Self::Reference,
        Self::Portable,
        Self::Avx2,
        Self::Avx512,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Reference => "reference",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    /// The engine that this choice means on this processor, and its instructions if it is a kernel.
    pub(crate) fn detect(self) -> Result<(Self, Option<Level>)> {
        let level = match self {
            Self::Auto => {
                return Self::Avx512
                    .detect()
                    .or_else(|_| Self::Avx2.detect())
                    .or_else(|_| Self::Portable.detect());
            }
            Self::Reference => return Ok((self, None)),
            Self::Portable => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            Self::Avx2 | Self::Avx512 => None,
        };
        let lacking = || {
            Error::input(format!(
                "this processor cannot run the `{}` engine",
                self.name()
            ))
            .help("let it pick the fastest one that it can")
            .example("engine", "auto")
        };
        Ok((self, Some(level.ok_or_else(lacking)?)))
    }
}

/// Runs `work` as a function of its own, with the instructions of `simd`. Its callers then share
/// one copy, and its loops have the registers to themselves.
#[inline(never)]
pub(crate) fn apart<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// Runs `$body` with `$simd` bound to the token of `$level`, compiled once for each engine.
///
/// Unlike `fearless_simd::dispatch!` it builds no copy for the levels that no engine uses.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512($simd) => $crate::vector::with_simd!(@run $simd, $body),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2($simd) => $crate::vector::with_simd!(@run $simd, $body),
            #[cfg(target_arch = "x86_64")]
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $crate::vector::with_simd!(@run $simd, $body)
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    };
    (@run $simd:ident, $body:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $body)
    };
}
pub(crate) use with_simd;
