//! Runs compiled steps for 64 games.

use std::hint::black_box;

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase, SimdMask};

use super::floats;
use super::forms::Reader;
use super::memory::Memory;
use super::ops::{Op, Step};
use super::registers::{CHOSEN, IN_DOUBT, UNDECIDED};
use super::steps::Routine;
use super::{ColumnProgram, MAX_OPTIONS};
use crate::vector::{
    ByteTable, Bytes, BytesExt, CacheLine, Mask, SLOTS, Shorts, Total, apart, members,
};

/// Working memory, shared by all programs of one thread.
#[derive(Default)]
pub(crate) struct Scratch(Vec<CacheLine>);

impl ColumnProgram {
    /// Puts the option that each of `games` takes into `chosen`, which holds their defaults.
    #[inline(always)]
    pub fn choose<S: Simd>(
        &self,
        games: &Mask<S>,
        offered: &[Mask<S>; MAX_OPTIONS],
        reader: &impl Reader<S>,
        scratch: &mut Scratch,
        chosen: &mut Bytes<S>,
    ) {
        apart(
            chosen.simd,
            #[inline(always)]
            move || self.settle(*games, offered, reader, scratch, chosen),
        )
    }

    #[inline(always)]
    fn settle<S: Simd>(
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
            }
            let mut memory = Memory {
                simd,
                lines,
                offered,
            };
            memory.put(CHOSEN, *chosen);
            memory.put_mask(UNDECIDED, games);
            memory.put(IN_DOUBT, Bytes::splat(simd, 0));
            routine.run(reader, &mut memory);
            games = memory.mask(IN_DOUBT);
            *chosen = games.select(*chosen, memory.bytes(CHOSEN));
            if !games.any_true() {
                return;
            }
            routine = self.sure();
        }
    }
}

impl Routine {
    /// Decides the games that are `UNDECIDED` in memory. It changes their `CHOSEN`, and notes those
    /// `IN_DOUBT`.
    #[inline(always)]
    fn run<S: Simd>(&self, reader: &impl Reader<S>, memory: &mut Memory<'_, S>) {
        let simd = memory.simd;
        for step in &self.steps {
            let Step {
                ref op,
                to,
                from: [a, b],
            } = *step;
            match *op {
                Op::ReadCode {
                    feature,
                    option,
                    last,
                    is_partial,
                } => {
                    let code = reader.coded(feature, option);
                    if is_partial {
                        memory.doubt(code.simd_gt(last));
                    }
                    memory.put(to, code.min(last));
                }
                Op::LookUp(ref table) => memory.put(to, table.look_up(memory.bytes(a))),
                Op::Pair { times } => {
                    memory.put(to, memory.bytes(a).times(times) + memory.bytes(b))
                }
                Op::Difference { plus } => memory.put(to, memory.bytes(a) - memory.bytes(b) + plus),
                Op::SelectCode { ref truth, plus } => memory.put(
                    to,
                    memory
                        .holds(truth)
                        .select(memory.bytes(a), memory.bytes(b) + plus),
                ),
                Op::Store(ref truth) => memory.put_mask(to, memory.holds(truth)),

                // If it could see the reader, the compiler would prepare every input before each
                // run, read or not.
                Op::ReadScaled(input, option) => memory.put_shorts(
                    to,
                    black_box(reader).scaled(input, option, memory.mask(UNDECIDED)),
                ),
                Op::AddEntries {
                    times,
                    ref entries,
                    bar,
                } => {
                    let mut total = Total::new(simd);
                    for entry in entries {
                        total.add(ByteTable::look_up_all(
                            &entry.tables,
                            memory.bytes(entry.code),
                        ));
                    }
                    let start = memory
                        .shorts(a)
                        .times(Shorts::splat(simd, times))
                        .plus(memory.shorts(b));
                    match bar {
                        Some(bar) => memory.put_comparison(to, start.plus(total.shorts()), bar),
                        None => memory.put_shorts(to, start.plus(total.shorts())),
                    }
                }
                Op::AddScaled { whole, fraction } => {
                    let (term, whole) = (memory.shorts(b), Shorts::splat(simd, whole));
                    let product = term
                        .times(whole)
                        .plus(term.times_fraction(Shorts::splat(simd, fraction)));
                    memory.put_shorts(to, memory.shorts(a).plus(product));
                }

                Op::TakeFirst(ref contenders) => memory.take_first(contenders),
                Op::TakeHighestCode(ref contenders) => memory.take_highest_code(contenders),
                Op::TakeHighestSum {
                    ref contenders,
                    margin,
                } => memory.take_highest_sum(contenders, margin),
                Op::Stop if memory.mask(UNDECIDED).any_true() => {}
                Op::Stop => return,

                Op::ReadFloat(input, option) => {
                    let (games, numbers) = (
                        memory.mask(UNDECIDED).to_bitmask(),
                        floats::cleared(memory.lines, to),
                    );
                    for slot in members(games) {
                        numbers[slot % SLOTS] = reader.exact(input, option, slot % SLOTS);
                    }
                }
                _ => {
                    let holds = match *op {
                        Op::RaiseFloat(ref truth, option) => {
                            memory.holds(truth) & memory.offered[option]
                        }
                        Op::SelectFloat(ref truth) => memory.holds(truth),
                        _ => Mask::splat(simd, true),
                    };
                    floats::compute(simd, step, [memory.mask(UNDECIDED), holds], memory.lines)
                }
            }
        }
    }
}
