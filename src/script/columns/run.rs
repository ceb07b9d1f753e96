//! Runs compiled steps for 64 games.

use fearless_simd::Simd;
use fearless_simd::prelude::{Bytes as _, Select, SimdBase, SimdMask};

use super::floats::{self, Line};
use super::forms::Reader;
use super::steps::{CHOSEN, IN_DOUBT, Op, RULED, Register, Routine, Step, TRUE, UNDECIDED};
use super::{ColumnProgram, MAX_OPTIONS};
use crate::vector::{ByteTable, Bytes, BytesExt, Mask, SLOTS, Shorts, members};

/// Working memory, shared by all programs of one thread.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Line>);

/// Loads and stores registers.
struct Memory<'a, S: Simd> {
    simd: S,
    lines: &'a mut [Line],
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
        Shorts([self.bytes(register).bitcast(), self.bytes(register + 1).bitcast()])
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
                lines.resize(routine.lines, Line([0; SLOTS]));
                lines[TRUE] = Line([u8::MAX; SLOTS]);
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
                Op::AddEntry(ref tables) => {
                    let [low, high] = ByteTable::look_up_all(tables, memory.bytes(b));
                    memory.put_shorts(to, memory.shorts(a).plus(Shorts::join(low, high)));
                }
                Op::AddScaled { whole, fraction } => {
                    let (term, whole) = (memory.shorts(b), Shorts::splat(simd, whole));
                    let product = term.times(whole).plus(term.times_fraction(Shorts::splat(simd, fraction)));
                    memory.put_shorts(to, memory.shorts(a).plus(product));
                }
                Op::RaiseSum(option) => {
                    let score = memory.shorts(b).only(memory.truth(c) & offered[option]);
                    memory.put_shorts(to, memory.shorts(a).max(score));
                }
                Op::Above { maybe, surely } => {
                    let is_unproven = memory.shorts(a).at_most(surely);
                    memory.doubt(is_unproven & !memory.shorts(a).at_most(maybe) & memory.truth(UNDECIDED));
                    memory.put_truth(to, !is_unproven);
                }
                Op::Near(window) => memory.put_truth(to, memory.shorts(a).minus(memory.shorts(b)).at_most(window)),

                Op::Take { option, contends } => {
                    let could = (memory.bytes(a) & memory.bytes(b)).only(offered[option]);
                    let (takes, mut ruled) = (could & memory.bytes(UNDECIDED), Bytes::splat(simd, 0));
                    if contends {
                        ruled = memory.bytes(RULED);
                        memory.doubt((could & ruled).bit(7));
                    }
                    memory.put(RULED, ruled | takes);
                    memory.put(UNDECIDED, memory.bytes(UNDECIDED) ^ takes);
                    memory.put(CHOSEN, memory.bytes(CHOSEN).set_where(takes.bit(7), option as u8));
                }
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
