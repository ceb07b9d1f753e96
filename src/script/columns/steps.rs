//! The instructions of a compiled program, and the columns that they work on.

use crate::script::{Binary, Input, Unary};
use crate::vector::SLOTS;

pub(crate) const MAX_OPTIONS: usize = 5;

/// One number for each game.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Numbers(pub [f64; SLOTS]);

/// For a feature that a game keeps in a byte, what that byte is divided by. Comparing such a feature
/// with a constant takes no floats: every byte is tried when the program is compiled.
pub(crate) type ByteScale = fn(feature: usize) -> Option<f64>;

pub(super) struct Candidate {
    pub option: usize,
    /// Its condition, then its score.
    pub steps: Vec<Step>,
    /// The column that holds the score, and whether lower is better in it.
    pub ranked_by: (usize, bool),
}

/// Each step writes the column or the truth that it names first.
pub(super) enum Step {
    /// Skipped if the input has been read for this decision.
    Input(usize),
    Read(usize, Input, usize),
    ReadTruth(usize, Input),
    /// Whether a feature's byte is at most `span` above `low`, wrapping.
    Within {
        to: usize,
        feature: usize,
        option: usize,
        low: u8,
        span: u8,
    },
    Fill(usize, f64),
    Unary(usize, Unary, usize),
    Arithmetic(usize, Binary, Operand, Operand),
    Compare(usize, Binary, Operand, Operand),
    /// Joins a truth with the one above it.
    Logic(usize, Binary),
    Not(usize),
    /// Leaves out the games in which this truth fails.
    Require(usize),
    /// The first operand where the truth holds, and the second elsewhere.
    Select(usize, usize, Operand, Operand),
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Column(usize),
    Constant(f64),
}
