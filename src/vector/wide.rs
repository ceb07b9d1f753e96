//! Columns of 16- and 32-bit numbers. Slots are dealt round the vectors, so that going to and from
//! bytes takes only shifts and masks.

use fearless_simd::prelude::{Bytes as _, SimdBase, SimdCombine, SimdMask, SimdSplit};
use fearless_simd::{Simd, u16x32, u32x16};

use super::bytes::{Bytes, BytesExt, Mask, SLOTS, ones};
use super::native::multiply_high;

/// Sixteen bits for each game: the even slots, and the odd ones.
#[derive(Clone, Copy)]
pub(crate) struct Shorts<S: Simd>(pub [u16x32<S>; 2]);

/// Thirty-two bits for each game. Slot `i` is in vector `i % 4`.
#[derive(Clone, Copy)]
pub(crate) struct Words<S: Simd>(pub [u32x16<S>; 4]);

impl<S: Simd> Shorts<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: u16) -> Self {
        Self([u16x32::splat(simd, value); 2])
    }

    #[inline(always)]
    pub fn of(bytes: Bytes<S>) -> Self {
        let pairs: u16x32<S> = bytes.bitcast();
        Self([pairs & 0xff, pairs >> 8])
    }

    #[inline(always)]
    pub fn join(low: Bytes<S>, high: Bytes<S>) -> Self {
        let (low, high): (u16x32<S>, u16x32<S>) = (low.bitcast(), high.bitcast());
        Self([low & 0xff | high << 8, low >> 8 | high & 0xff00])
    }

    /// The low bytes, and the high ones.
    #[inline(always)]
    pub fn bytes(self) -> [Bytes<S>; 2] {
        let [even, odd] = self.0;
        [
            (even & 0xff | odd << 8).bitcast(),
            (even >> 8 | odd & 0xff00).bitcast(),
        ]
    }

    /// For values below 256.
    #[inline(always)]
    pub fn narrow(self) -> Bytes<S> {
        (self.0[0] | self.0[1] << 8).bitcast()
    }

    #[inline(always)]
    pub fn to_array(self) -> [u16; SLOTS] {
        bytemuck::cast([self.0[0].to_array(), self.0[1].to_array()])
    }

    #[inline(always)]
    pub fn from_array(simd: S, array: &[u16; SLOTS]) -> Self {
        Self([
            u16x32::from_slice(simd, &array[..32]),
            u16x32::from_slice(simd, &array[32..]),
        ])
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> u16 {
        self.0[slot % 2][slot / 2 % 32]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: u16) {
        self.0[slot % 2][slot / 2 % 32] = value;
    }

    /// It wraps, as do `minus` and `times`.
    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1]])
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self([self.0[0] * other.0[0], self.0[1] * other.0[1]])
    }

    /// `self * other / 65536`, rounded down.
    #[inline(always)]
    pub fn times_fraction(mut self, other: Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            let ((a, b), (c, d)) = (own.split(), other.split());
            *own = multiply_high(a, c).combine(multiply_high(b, d));
        }
        self
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self([self.0[0].max(other.0[0]), self.0[1].max(other.0[1])])
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    pub fn at_most(self, bound: u16) -> Mask<S> {
        let even: u16x32<S> = self.0[0].simd_le(bound).to_vector().bitcast();
        let odd: u16x32<S> = self.0[1].simd_le(bound).to_vector().bitcast();
        (even & 0xff | odd & 0xff00).bitcast::<Bytes<S>>().bit(7)
    }
}

/// A wrapping sum of sixteen-bit numbers that come as low and high bytes. It joins them only once,
/// at the end.
pub(crate) struct Total<S: Simd> {
    /// The low bytes, two slots to a number.
    pairs: u16x32<S>,
    odd: u16x32<S>,
    high: Bytes<S>,
}

impl<S: Simd> Total<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            pairs: u16x32::splat(simd, 0),
            odd: u16x32::splat(simd, 0),
            high: Bytes::splat(simd, 0),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, [low, high]: [Bytes<S>; 2]) {
        self.pairs += low.bitcast::<u16x32<S>>();
        self.odd += low.bitcast::<u16x32<S>>() >> 8;
        self.high += high;
    }

    #[inline(always)]
    pub fn shorts(&self) -> Shorts<S> {
        let high: u16x32<S> = self.high.bitcast();
        Shorts([
            self.pairs + ((high - self.odd) << 8),
            self.odd + (high & 0xff00),
        ])
    }
}

impl<S: Simd> Words<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: u32) -> Self {
        Self([u32x16::splat(simd, value); 4])
    }

    #[inline(always)]
    pub fn of(bytes: Bytes<S>) -> Self {
        let fours: u32x16<S> = bytes.bitcast();
        Self([
            fours & 0xff,
            fours >> 8 & 0xff,
            fours >> 16 & 0xff,
            fours >> 24,
        ])
    }

    /// The low sixteen bits, and the high ones.
    #[inline(always)]
    pub fn halves(self) -> [Shorts<S>; 2] {
        let [a, b, c, d] = self.0;
        [
            Shorts([
                (a & 0xffff | c << 16).bitcast(),
                (b & 0xffff | d << 16).bitcast(),
            ]),
            Shorts([
                (a >> 16 | c & 0xffff_0000).bitcast(),
                (b >> 16 | d & 0xffff_0000).bitcast(),
            ]),
        ]
    }

    /// For values below 256.
    #[inline(always)]
    pub fn narrow(self) -> Bytes<S> {
        let [a, b, c, d] = self.0;
        (a | b << 8 | c << 16 | d << 24).bitcast()
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> u32 {
        self.0[slot % 4][slot / 4 % 16]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, value: u32) {
        self.0[slot % 4][slot / 4 % 16] = value;
    }

    #[inline(always)]
    pub fn plus(mut self, other: Self) -> Self {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own += other;
        }
        self
    }

    #[inline(always)]
    pub fn times(mut self, factor: u32) -> Self {
        for own in &mut self.0 {
            *own *= factor;
        }
        self
    }

    #[inline(always)]
    pub fn any_above(self, bound: u32) -> bool {
        let [a, b, c, d] = self.0;
        a.max(b).max(c.max(d)).simd_gt(bound).any_true()
    }

    /// Takes `self` for each game's round, starts a new one in those of `games` that have not had
    /// the `last`, and returns them.
    #[inline(always)]
    pub fn start_round(&mut self, mut games: Mask<S>, last: u32) -> Mask<S> {
        let simd = self.0[0].simd;
        if self.any_above(last - 1) {
            let mut left = *self;
            for rounds in &mut left.0 {
                *rounds = (u32x16::splat(simd, last) - *rounds).min(1);
            }
            games &= left.narrow().simd_ne(0);
        }
        *self = self.plus(Self::of(ones(simd, games)));
        games
    }
}
