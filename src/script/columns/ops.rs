//! The instructions of a compiled program.

use super::registers::{FLOAT_LINES, Register};
use super::truth::Truth;
use crate::script::{Binary, Input, Unary};
use crate::vector::ByteTable;

/// The operands are `a` and `b`. A truth is stored as a byte of 0 or 255. A float is held as its
/// bits, so that steps can be compared.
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
    /// `a * times + b`, plus the entries. With a `bar`, the result is whether that is above it.
    AddEntries {
        times: u16,
        entries: Vec<TabledTerm>,
        bar: Option<Bar>,
    },
    /// `a + b * (whole + fraction / 65536)`.
    AddScaled {
        whole: u16,
        fraction: u16,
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

    /// The undecided games take the first contender that is eligible: it is offered, and its
    /// condition holds.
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

/// A sum is above it if it is above `surely`. Otherwise, one above `maybe` puts the game in doubt.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Bar {
    pub maybe: u16,
    pub surely: u16,
}

/// Sixteen bits for each value of a code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TabledTerm {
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
    /// Whether it is needed even if nothing reads its result. What is constant over a partial list
    /// may not be beyond it.
    pub fn has_effect(&self) -> bool {
        self.lines() == 0
            || matches!(
                self,
                Self::ReadCode {
                    is_partial: true,
                    ..
                }
            )
    }

    /// Whether it is quick, and the same whichever games are undecided.
    pub fn is_plain(&self) -> bool {
        use Op::*;
        let is_on_codes = matches!(
            self,
            LookUp(_) | Pair { .. } | Difference { .. } | SelectCode { .. } | Store(_)
        );
        is_on_codes
            || matches!(
                self,
                ReadCode {
                    is_partial: false,
                    ..
                }
            )
    }

    /// The lines that its result takes.
    pub fn lines(&self) -> usize {
        use Op::*;
        match self {
            TakeFirst(_) | TakeHighestCode(_) | TakeHighestSum { .. } | Stop => 0,
            ReadScaled(..) | AddEntries { bar: None, .. } | AddScaled { .. } => 2,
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
    pub fn for_each_operand(&mut self, mut visit: impl FnMut(&mut Register)) {
        use Op::*;
        self.from.iter_mut().for_each(&mut visit);
        match &mut self.op {
            SelectCode { truth, .. } | Store(truth) | SelectFloat(truth) | RaiseFloat(truth, _) => {
                truth.operands().for_each(visit)
            }
            AddEntries { entries, .. } => {
                entries.iter_mut().for_each(|entry| visit(&mut entry.code))
            }
            TakeFirst(contenders)
            | TakeHighestCode(contenders)
            | TakeHighestSum { contenders, .. } => {
                for Contender {
                    condition,
                    score,
                    highest_tie,
                    ..
                } in contenders
                {
                    condition
                        .operands()
                        .chain([score, highest_tie])
                        .for_each(&mut visit);
                }
            }
            _ => {}
        }
    }
}
