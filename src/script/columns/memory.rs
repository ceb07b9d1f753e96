//! The registers of a running program, and the choices that are made from them.

use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdMask};
use fearless_simd::{Simd, u16x32};

use super::MAX_OPTIONS;
use super::ops::{Bar, Contender};
use super::registers::{CHOSEN, IN_DOUBT, Register, UNDECIDED};
use super::truth::{Test, Truth};
use crate::vector::{Bytes, BytesExt, CacheLine, Mask, Shorts};

pub(super) struct Memory<'a, S: Simd> {
    pub simd: S,
    pub lines: &'a mut [CacheLine],
    pub offered: &'a [Mask<S>; MAX_OPTIONS],
}

impl<S: Simd> Memory<'_, S> {
    #[inline(always)]
    pub fn bytes(&self, register: Register) -> Bytes<S> {
        Bytes::load_array_ref(self.simd, &self.lines[register].0)
    }

    #[inline(always)]
    pub fn mask(&self, register: Register) -> Mask<S> {
        self.bytes(register).bit(7)
    }

    #[inline(always)]
    pub fn shorts(&self, register: Register) -> Shorts<S> {
        let [even, odd] = self.lines[register..]
            .first_chunk()
            .expect("sixteen bits take two lines");
        Shorts([
            Bytes::load_array_ref(self.simd, &even.0).bitcast(),
            Bytes::load_array_ref(self.simd, &odd.0).bitcast(),
        ])
    }

    #[inline(always)]
    pub fn put(&mut self, register: Register, bytes: Bytes<S>) {
        bytes.store_array(&mut self.lines[register].0);
    }

    #[inline(always)]
    pub fn put_mask(&mut self, register: Register, mask: Mask<S>) {
        self.put(register, mask.to_vector().bitcast());
    }

    #[inline(always)]
    pub fn put_shorts(&mut self, register: Register, Shorts([even, odd]): Shorts<S>) {
        self.put(register, even.bitcast());
        self.put(register + 1, odd.bitcast());
    }

    #[inline(always)]
    pub fn put_comparison(
        &mut self,
        register: Register,
        sums: Shorts<S>,
        Bar { maybe, surely }: Bar,
    ) {
        let is_unproven = sums.at_most(surely);
        if maybe < surely {
            self.doubt(is_unproven & !sums.at_most(maybe));
        }
        self.put_mask(register, !is_unproven);
    }

    /// Puts those of `games` that are undecided in doubt.
    #[inline(always)]
    pub fn doubt(&mut self, games: Mask<S>) {
        self.put(
            IN_DOUBT,
            self.bytes(IN_DOUBT) | self.bytes(UNDECIDED).only(games),
        );
    }

    #[inline(always)]
    pub fn holds(&self, truth: &Truth) -> Mask<S> {
        let mut fails = Mask::splat(self.simd, false);
        for &Test {
            code,
            minus,
            shift,
            top,
        } in &truth.tests
        {
            fails |= (self.bytes(code) - self.bytes(minus) - shift)
                .exceeds(Bytes::splat(self.simd, top.cast_unsigned()));
        }
        if truth.is_negated { fails } else { !fails }
    }

    #[inline(always)]
    fn is_eligible(&self, contender: &Contender) -> Mask<S> {
        self.holds(&contender.condition) & self.offered[contender.option]
    }

    /// Those of `games` that are undecided take their `options`.
    #[inline(always)]
    fn take(&mut self, games: Mask<S>, options: Bytes<S>) {
        let undecided = self.bytes(UNDECIDED);
        self.put(UNDECIDED, undecided.only(!games));
        self.put(
            CHOSEN,
            undecided
                .only(games)
                .bit(7)
                .select(options, self.bytes(CHOSEN)),
        );
    }

    #[inline(always)]
    pub fn take_first(&mut self, contenders: &[Contender]) {
        let mut options = Bytes::splat(self.simd, u8::MAX);
        for contender in contenders.iter().rev() {
            options = options.set_where(self.is_eligible(contender), contender.option as u8);
        }
        self.take(!options.bit(7), options);
    }

    /// Going backwards, an option takes over if it ties with the best of the later ones. If it ties
    /// with none of the best, a better one that comes earlier takes over in turn.
    #[inline(always)]
    pub fn take_highest_code(&mut self, contenders: &[Contender]) {
        let (mut options, mut highest) =
            (Bytes::splat(self.simd, u8::MAX), Bytes::splat(self.simd, 0));
        for contender in contenders.iter().rev() {
            let is_eligible = self.is_eligible(contender);
            let ties = is_eligible & self.bytes(contender.highest_tie).simd_ge(highest);
            options = options.set_where(ties, contender.option as u8);
            highest = highest.max(self.bytes(contender.score).only(is_eligible));
        }
        self.take(!options.bit(7), options);
    }

    #[inline(always)]
    pub fn take_highest_sum(&mut self, contenders: &[Contender], margin: u16) {
        let [mut highest, mut next, mut options] = [Shorts::splat(self.simd, 0); 3];
        let mut games = Mask::splat(self.simd, false);
        for contender in contenders {
            let (is_eligible, option) = (self.is_eligible(contender), contender.option as u16);
            let could = is_eligible.to_vector().bitcast();
            let sums = self.shorts(contender.score).and(Shorts::join(could, could));
            for half in 0..2 {
                let (sum, best) = (sums.0[half], highest.0[half].max(sums.0[half]));
                options.0[half] = best
                    .simd_eq(highest.0[half])
                    .select(options.0[half], u16x32::splat(self.simd, option));
                (next.0[half], highest.0[half]) =
                    (next.0[half].max(sum.min(highest.0[half])), best);
            }
            games |= is_eligible;
        }
        if let Some(too_near) = margin.checked_sub(1) {
            self.doubt(highest.minus(next).at_most(too_near) & games);
        }
        self.take(games, options.narrow());
    }
}
