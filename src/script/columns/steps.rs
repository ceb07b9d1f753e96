//! The instructions of a compiled program, and the memory that they work in.

use std::collections::{HashMap, HashSet};

use super::truth::Truth;
use crate::script::{Binary, Input, Unary};
use crate::vector::ByteTable;

/// The result of a step. When compiling it is the step's number, and afterwards its first line of memory.
pub(super) type Register = usize;

/// Zero in every form.
pub(super) const ZERO: Register = 0;
/// A line has 64 bytes.
pub(super) const FLOAT_LINES: usize = 8;
// How far a decision has come. Keeping it in memory spares the interpreter's loop from carrying it.
pub(super) const CHOSEN: Register = FLOAT_LINES;
pub(super) const UNDECIDED: Register = CHOSEN + 1;
pub(super) const IN_DOUBT: Register = CHOSEN + 2;
const RESERVED: usize = IN_DOUBT + 1;

/// The operands are `a` and `b`. A truth is stored as a byte of 0 or 255. A float is held as its bits, so that steps can
/// be compared.
#[derive(Clone, PartialEq, Eq, Hash)]
#[repr(u8)]
pub(super) enum Op {
    /// A code, capped at `last`. With `is_partial`, a higher one puts the game in doubt.
    ReadCode {
        feature: usize,
        option: usize,
        last: u8,
        is_partial: bool,
    },
    LookUp(Box<ByteTable>),
    /// `a * times + b`.
    Pair {
        times: u8,
    },
    /// `a - b + plus`.
    Difference {
        plus: u8,
    },
    /// `a` where the truth holds, and `b + plus` elsewhere.
    SelectCode {
        truth: Truth,
        plus: u8,
    },
    Store(Truth),

    ReadScaled(Input, usize),
    /// `a * times + b`, plus the entries.
    AddEntries {
        times: u16,
        entries: Vec<Entry>,
    },
    /// `a + b * (whole + fraction / 65536)`.
    AddScaled {
        whole: u16,
        fraction: u16,
    },
    /// Whether `a` is above `surely`. Otherwise, one above `maybe` puts the game in doubt.
    Above {
        maybe: u16,
        surely: u16,
    },

    ReadFloat(Input, usize),
    Fill(u64),
    Decode(Box<[u64]>),
    /// The sixteen bits `a` times this unit.
    Widen(u64),
    Unary(Unary),
    Arithmetic(Binary),
    Compare(Binary),
    SelectFloat(Truth),
    /// The higher of `a` and `b`, where the truth holds and the option is offered; `a` elsewhere.
    RaiseFloat(Truth, usize),

    /// The undecided games take the first contender that is eligible: it is offered, and its condition holds.
    TakeFirst(Vec<Contender>),
    /// Likewise, the first that ties for the highest score.
    TakeHighestCode(Vec<Contender>),
    /// Likewise, but a game whose next highest is less than `margin` lower is in doubt.
    TakeHighestSum {
        contenders: Vec<Contender>,
        margin: u16,
    },
    /// Ends the program if every game has decided.
    Stop,
}

/// Sixteen bits for each value of a code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub code: Register,
    /// The low bytes, and the high ones.
    pub tables: Box<[ByteTable; 2]>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Contender {
    pub option: usize,
    pub condition: Truth,
    /// A code, or a sum above 0.
    pub score: Register,
    /// The highest code that this one ties with.
    pub highest_tie: Register,
}

impl Op {
    /// Whether it is needed even if nothing reads its result. What is constant over a partial list may not be beyond it.
    fn has_effect(&self) -> bool {
        self.lines() == 0 || matches!(self, Self::ReadCode { is_partial: true, .. })
    }

    /// Whether it is quick, and the same whichever games are undecided.
    fn is_plain(&self) -> bool {
        use Op::*;
        let is_on_codes = matches!(self, LookUp(_) | Pair { .. } | Difference { .. } | SelectCode { .. } | Store(_));
        is_on_codes || matches!(self, ReadCode { is_partial: false, .. })
    }

    /// The lines that its result takes.
    fn lines(&self) -> usize {
        use Op::*;
        match self {
            TakeFirst(_) | TakeHighestCode(_) | TakeHighestSum { .. } | Stop => 0,
            ReadScaled(..) | AddEntries { .. } | AddScaled { .. } => 2,
            ReadFloat(..) | Fill(_) | Decode(_) | Widen(_) => FLOAT_LINES,
            Unary(_) | Arithmetic(_) | SelectFloat(_) | RaiseFloat(..) => FLOAT_LINES,
            _ => 1,
        }
    }
}

pub(super) struct Step {
    pub op: Op,
    pub to: Register,
    pub from: [Register; 2],
}

impl Step {
    fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Register)) {
        use Op::*;
        self.from.iter_mut().for_each(&mut visit);
        match &mut self.op {
            SelectCode { truth, .. } | Store(truth) | SelectFloat(truth) | RaiseFloat(truth, _) => {
                truth.operands().for_each(visit)
            }
            AddEntries { entries, .. } => entries.iter_mut().for_each(|entry| visit(&mut entry.code)),
            TakeFirst(contenders) | TakeHighestCode(contenders) | TakeHighestSum { contenders, .. } => {
                for Contender { condition, score, highest_tie, .. } in contenders {
                    condition.operands().chain([score, highest_tie]).for_each(&mut visit);
                }
            }
            _ => {}
        }
    }
}

pub(super) struct Routine {
    pub steps: Vec<Step>,
    pub lines: usize,
}

/// Collects steps. One that repeats an earlier one is shared, and one whose result nothing needs is dropped, so the
/// compiler may offer a value in several forms.
#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    known: HashMap<(Op, [Register; 2]), Register>,
    /// The results that depend on the option.
    pub by_option: HashSet<Register>,
}

impl Steps {
    pub fn add<const N: usize>(&mut self, op: Op, operands: [Register; N]) -> Register {
        let (mut from, next) = ([ZERO; 2], RESERVED + self.steps.len());
        from[..N].copy_from_slice(&operands);
        let to = if op.lines() == 0 { next } else { *self.known.entry((op.clone(), from)).or_insert(next) };
        if to == next {
            let step = self.steps.push_mut(Step { op, to, from });
            step.for_each_operand(|operand| {
                if self.by_option.contains(operand) {
                    self.by_option.insert(to);
                }
            });
        }
        to
    }

    /// By step: the last one that reads it. Those that are not needed are dropped.
    fn find_last_readers(&mut self, count: usize) -> Vec<Option<Register>> {
        let mut last_reader = vec![None; count];
        let is_needed = |step: &Step, readers: &[Option<Register>]| step.op.has_effect() || readers[step.to].is_some();
        for step in self.steps.iter_mut().rev() {
            if is_needed(step, &last_reader) {
                let number = step.to;
                step.for_each_operand(|operand| _ = last_reader[*operand].get_or_insert(number));
            }
        }
        self.steps.retain(|step| is_needed(step, &last_reader));
        last_reader
    }

    /// Makes one step of the rules without a score, where only plain steps lie between them.
    fn join_rules(&mut self) {
        let mut joined: Vec<Step> = Vec::new();
        for mut step in self.steps.drain(..) {
            let before = joined.iter().rposition(|step| !step.op.is_plain() && step.op != Op::Stop);
            if let (Op::TakeFirst(contenders), Some(before)) = (&mut step.op, before)
                && let Op::TakeFirst(earlier) = &mut joined[before].op
            {
                contenders.splice(..0, earlier.drain(..));
                joined.extract_if(before.., |step| !step.op.is_plain()).for_each(drop);
            }
            joined.push(step);
        }
        self.steps = joined;
    }

    /// Gives each result its lines, using again those of results that have been read for the last time.
    pub fn finish(mut self) -> Routine {
        let count = RESERVED + self.steps.len();
        self.find_last_readers(count);
        self.join_rules();
        let mut last_reader = self.find_last_readers(count);

        let mut places: Vec<(Register, usize)> = (0..last_reader.len()).map(|register| (register, 0)).collect();
        let (mut free, mut lines) = ([const { Vec::new() }; FLOAT_LINES + 1], RESERVED);
        for step in &mut self.steps {
            let (number, size) = (step.to, step.op.lines());
            step.to = free[size].pop().unwrap_or(lines);
            (lines, places[number]) = (lines.max(step.to + size), (step.to, size));
            step.for_each_operand(|operand| {
                let (place, size) = places[*operand];
                if *operand >= RESERVED && last_reader[*operand].take_if(|reader| *reader == number).is_some() {
                    free[size].push(place);
                }
                *operand = place;
            });
        }
        Routine { steps: self.steps, lines }
    }
}
