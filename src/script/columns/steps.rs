//! The instructions of a compiled program, and the memory that they work in.

use std::collections::HashMap;

use crate::script::{Binary, Input, Unary};
use crate::vector::ByteTable;

/// The result of a step. When compiling it is the step's number, and afterwards its first line of memory.
pub(super) type Register = usize;

/// Zero in every form, and false.
pub(super) const ZERO: Register = 0;
pub(super) const TRUE: Register = FLOAT_LINES;
/// A line has 64 bytes.
pub(super) const FLOAT_LINES: usize = 8;
// How far a decision has come. Keeping it in memory spares the interpreter's loop from carrying it.
pub(super) const CHOSEN: Register = TRUE + 1;
pub(super) const UNDECIDED: Register = TRUE + 2;
pub(super) const IN_DOUBT: Register = TRUE + 3;
const RESERVED: usize = IN_DOUBT + 1;

/// The operands are `a`, `b` and `c`. A truth is a byte of 0 or 255. A float is held as its bits, so that steps can be
/// compared.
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
    /// `a` where `c` holds, and `b + plus` elsewhere.
    SelectCode {
        plus: u8,
    },
    /// The higher of `a` and `b`, where `c` holds and the option is offered; `a` elsewhere.
    RaiseCode(usize),

    /// Whether `a` is at most `span` above `low`, wrapping.
    Within {
        low: u8,
        span: u8,
    },
    AtLeast {
        is_negated: bool,
    },
    And,
    Or,
    Not,

    ReadScaled(Input, usize),
    /// `a * times` plus the entry for the code `b`, whose low and high bytes have a table each.
    AddEntry {
        times: u16,
        tables: Box<[ByteTable; 2]>,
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
    SelectFloat,
    RaiseFloat(usize),

    /// The undecided games in which `a` and `b` hold take the option, if it is offered.
    Take(usize),
    /// The undecided games take the first of the offered options with the highest sum. One whose next highest is less
    /// than `margin` lower is in doubt.
    TakeHighest {
        contenders: Box<[Contender]>,
        margin: u16,
    },
    /// Ends the program if every game has decided.
    Stop,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Contender {
    pub option: usize,
    pub condition: Register,
    /// Above 0.
    pub sum: Register,
}

impl Op {
    /// Whether it is needed even if nothing reads its result. What is constant over a partial list may not be beyond it.
    fn has_effect(&self) -> bool {
        matches!(self, Self::Take(_) | Self::TakeHighest { .. } | Self::Stop | Self::ReadCode { is_partial: true, .. })
    }

    /// The lines that its result takes.
    fn lines(&self) -> usize {
        use Op::*;
        match self {
            Take(_) | TakeHighest { .. } | Stop => 0,
            ReadScaled(..) | AddEntry { .. } | AddScaled { .. } => 2,
            ReadFloat(..) | Fill(_) | Decode(_) | Widen(_) | Unary(_) | Arithmetic(_) | SelectFloat | RaiseFloat(_) => {
                FLOAT_LINES
            }
            _ => 1,
        }
    }
}

pub(super) struct Step {
    pub op: Op,
    pub to: Register,
    pub from: [Register; 3],
}

impl Step {
    fn operands(&mut self) -> impl Iterator<Item = &mut Register> {
        let contenders =
            if let Op::TakeHighest { contenders, .. } = &mut self.op { &mut contenders[..] } else { &mut [] };
        self.from.iter_mut().chain(contenders.iter_mut().flat_map(|Contender { condition, sum, .. }| [condition, sum]))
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
    known: HashMap<(Op, [Register; 3]), Register>,
}

impl Steps {
    pub fn add<const N: usize>(&mut self, op: Op, operands: [Register; N]) -> Register {
        let (mut from, next) = ([ZERO; 3], RESERVED + self.steps.len());
        from[..N].copy_from_slice(&operands);
        let to = if op.lines() == 0 { next } else { *self.known.entry((op.clone(), from)).or_insert(next) };
        if to == next {
            self.steps.push(Step { op, to, from });
        }
        to
    }

    /// Gives each result its lines, using again those of results that have been read for the last time.
    pub fn finish(mut self) -> Routine {
        let mut last_reader = vec![None; RESERVED + self.steps.len()];
        let is_needed = |step: &Step, readers: &[Option<Register>]| step.op.has_effect() || readers[step.to].is_some();
        for step in self.steps.iter_mut().rev() {
            if is_needed(step, &last_reader) {
                let number = step.to;
                step.operands().for_each(|operand| _ = last_reader[*operand].get_or_insert(number));
            }
        }
        self.steps.retain(|step| is_needed(step, &last_reader));

        let mut places: Vec<(Register, usize)> = (0..last_reader.len()).map(|register| (register, 0)).collect();
        let (mut free, mut lines) = ([const { Vec::new() }; FLOAT_LINES + 1], RESERVED);
        for step in &mut self.steps {
            let (number, size) = (step.to, step.op.lines());
            step.to = free[size].pop().unwrap_or(lines);
            (lines, places[number]) = (lines.max(step.to + size), (step.to, size));
            for operand in step.operands() {
                let (place, size) = places[*operand];
                if *operand >= RESERVED && last_reader[*operand].take_if(|reader| *reader == number).is_some() {
                    free[size].push(place);
                }
                *operand = place;
            }
        }
        Routine { steps: self.steps, lines }
    }
}
