//! Runs compiled steps for 64 games.

use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdMask};
use fearless_simd::{Simd, u16x32};

use super::floats;
use super::forms::Reader;
use super::steps::{CHOSEN, Contender, IN_DOUBT, Op, Register, Routine, Step, TRUE, UNDECIDED};
use super::{ColumnProgram, MAX_OPTIONS};
use crate::vector::{ByteTable, Bytes, BytesExt, CacheLine, Mask, SLOTS, Shorts, members};

/// Working memory, shared by all programs of one thread.
#[derive(Default)]
pub(crate) struct Scratch(Vec<CacheLine>);

/// Loads and stores registers.
struct Memory<'a, S: Simd> {
    simd: S,
    lines: &'a mut [CacheLine],
}

impl<S: Simd> Memory<'_, S> {
    #[inline(always)]
    fn bytes(&self, register: Register) -> Bytes<S> {
        Bytes::load_array_ref(self.simd, &self.lines[register].0)
    }

    #[inline(always)]
    fn truth(&self, register: Register) -> Mask<S> {
        self.bytes(register).bit(7)
    }

    #[inline(always)]
    fn shorts(&self, register: Register) -> Shorts<S> {
        let [even, odd] = self.lines[register..].first_chunk().expect("sixteen bits take two lines");
        Shorts([
            Bytes::load_array_ref(self.simd, &even.0).bitcast(),
            Bytes::load_array_ref(self.simd, &odd.0).bitcast(),
        ])
    }

    #[inline(always)]
    fn put(&mut self, register: Register, bytes: Bytes<S>) {
        bytes.store_array(&mut self.lines[register].0);
    }

    #[inline(always)]
    fn put_truth(&mut self, register: Register, truth: Mask<S>) {
        self.put(register, truth.to_vector().bitcast());
    }

    #[inline(always)]
    fn doubt(&mut self, games: Mask<S>) {
        self.put_truth(IN_DOUBT, self.truth(IN_DOUBT) | games);
    }

    #[inline(always)]
    fn put_shorts(&mut self, register: Register, Shorts([even, odd]): Shorts<S>) {
        self.put(register, even.bitcast());
        self.put(register + 1, odd.bitcast());
    }

    /// Those of `games` that are undecided take their `options`.
    #[inline(always)]
    fn take(&mut self, games: Bytes<S>, options: Bytes<S>) {
        let undecided = self.bytes(UNDECIDED);
        self.put(UNDECIDED, undecided & !games);
        self.put(CHOSEN, (undecided & games).bit(7).select(options, self.bytes(CHOSEN)));
    }

    #[inline(always)]
    fn take_highest(&mut self, contenders: &[Contender], offered: &[Mask<S>; MAX_OPTIONS], margin: u16) {
        let [mut highest, mut next, mut options] = [Shorts::splat(self.simd, 0); 3];
        let mut games = Bytes::splat(self.simd, 0);
        for &Contender { option, condition, sum } in contenders {
            let could = self.bytes(condition).only(offered[option]);
            let (sums, option) =
                (self.shorts(sum).and(Shorts::join(could, could)), u16x32::splat(self.simd, option as u16));
            for half in 0..2 {
                let (sum, best) = (sums.0[half], highest.0[half].max(sums.0[half]));
                options.0[half] = best.simd_eq(highest.0[half]).select(options.0[half], option);
                (next.0[half], highest.0[half]) = (next.0[half].max(sum.min(highest.0[half])), best);
            }
            games |= could;
        }
        if let Some(too_near) = margin.checked_sub(1) {
            self.doubt(highest.minus(next).at_most(too_near) & (games & self.bytes(UNDECIDED)).bit(7));
        }
        self.take(games, options.narrow());
    }
}

impl ColumnProgram {
    /// Puts the option that each of `games` takes into `chosen`, which holds their defaults.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &self,
        games: Mask<S>,
        offered: &[Mask<S>; MAX_OPTIONS],
        reader: &impl Reader<S>,
        Scratch(lines): &mut Scratch,
        chosen: &mut Bytes<S>,
    ) {
        let (simd, mut routine, mut games) = (chosen.simd, &self.quick, games);
        loop {
            if lines.len() < routine.lines {
                lines.resize(routine.lines, CacheLine([0; SLOTS]));
                lines[TRUE] = CacheLine([u8::MAX; SLOTS]);
            }
            let mut memory = Memory { simd, lines };
            memory.put(CHOSEN, *chosen);
            memory.put_truth(UNDECIDED, games);
            memory.put(IN_DOUBT, Bytes::splat(simd, 0));
            routine.run(offered, reader, &mut memory);
            games = memory.truth(IN_DOUBT);
            *chosen = games.select(*chosen, memory.bytes(CHOSEN));
            if !games.any_true() {
                return;
            }
            routine = self.sure();
        }
    }
}

impl Routine {
    /// Decides the games that are `UNDECIDED` in memory. It changes their `CHOSEN`, and notes those `IN_DOUBT`.
    #[inline(always)]
    fn run<S: Simd>(&self, offered: &[Mask<S>; MAX_OPTIONS], reader: &impl Reader<S>, memory: &mut Memory<'_, S>) {
        let simd = memory.simd;
        for step in &self.steps {
            let Step { ref op, to, from: [a, b, c] } = *step;
            match *op {
                Op::ReadCode { feature, option, last, is_partial } => {
                    let code = reader.coded(feature, option);
                    if is_partial {
                        memory.doubt(code.simd_gt(last) & memory.truth(UNDECIDED));
                    }
                    memory.put(to, code.min(last));
                }
                Op::LookUp(ref table) => memory.put(to, table.look_up(memory.bytes(a))),
                Op::Pair { times } => memory.put(to, memory.bytes(a).times(times) + memory.bytes(b)),
                Op::Difference { plus } => memory.put(to, memory.bytes(a) - memory.bytes(b) + plus),
                Op::SelectCode { plus } => {
                    memory.put(to, memory.truth(c).select(memory.bytes(a), memory.bytes(b) + plus))
                }
                Op::RaiseCode(option) => {
                    memory.put(to, memory.bytes(a).max((memory.bytes(b) & memory.bytes(c)).only(offered[option])));
                }

                Op::Within { low, span } => memory.put_truth(to, (memory.bytes(a) - low).simd_le(span)),
                Op::AtLeast { is_negated: false } => memory.put_truth(to, memory.bytes(a).simd_ge(memory.bytes(b))),
                Op::AtLeast { is_negated: true } => memory.put_truth(to, memory.bytes(a).simd_lt(memory.bytes(b))),
                Op::And => memory.put(to, memory.bytes(a) & memory.bytes(b)),
                Op::Or => memory.put(to, memory.bytes(a) | memory.bytes(b)),
                Op::Not => memory.put(to, !memory.bytes(a)),

                Op::ReadScaled(input, option) => {
                    memory.put_shorts(to, reader.scaled(input, option, memory.truth(UNDECIDED)))
                }
                Op::AddEntry { times, ref tables } => {
                    let [low, high] = ByteTable::look_up_all(tables, memory.bytes(b));
                    memory.put_shorts(
                        to,
                        memory.shorts(a).times(Shorts::splat(simd, times)).plus(Shorts::join(low, high)),
                    );
                }
                Op::AddScaled { whole, fraction } => {
                    let (term, whole) = (memory.shorts(b), Shorts::splat(simd, whole));
                    let product = term.times(whole).plus(term.times_fraction(Shorts::splat(simd, fraction)));
                    memory.put_shorts(to, memory.shorts(a).plus(product));
                }
                Op::Above { maybe, surely } => {
                    let is_unproven = memory.shorts(a).at_most(surely);
                    memory.doubt(is_unproven & !memory.shorts(a).at_most(maybe) & memory.truth(UNDECIDED));
                    memory.put_truth(to, !is_unproven);
                }

                Op::Take(option) => {
                    let takes = memory.bytes(a) & memory.bytes(b);
                    memory.take(takes.only(offered[option]), Bytes::splat(simd, option as u8));
                }
                Op::TakeHighest { ref contenders, margin } => memory.take_highest(contenders, offered, margin),
                Op::Stop if memory.truth(UNDECIDED).any_true() => {}
                Op::Stop => return,

                Op::ReadFloat(input, option) => {
                    let (games, numbers) = (memory.truth(UNDECIDED).to_bitmask(), floats::cleared(memory.lines, to));
                    for slot in members(games) {
                        numbers[slot % SLOTS] = reader.exact(input, option, slot % SLOTS);
                    }
                }
                Op::RaiseFloat(option) => floats::compute(simd, step, memory.truth(c) & offered[option], memory.lines),
                Op::SelectFloat => floats::compute(simd, step, memory.truth(c), memory.lines),
                _ => floats::compute(simd, step, memory.truth(UNDECIDED), memory.lines),
            }
        }
    }
}
