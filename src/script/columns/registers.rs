//! The memory that a compiled program works in.

/// The result of a step. When compiling it is the step's number, and afterwards its first line of
/// memory.
pub(super) type Register = usize;

/// Zero in every form.
pub(super) const ZERO: Register = 0;
/// A line has 64 bytes.
pub(super) const FLOAT_LINES: usize = 8;
// How far a decision has come. Keeping it in memory spares the interpreter's loop from carrying it.
pub(super) const CHOSEN: Register = FLOAT_LINES;
pub(super) const UNDECIDED: Register = CHOSEN + 1;
pub(super) const IN_DOUBT: Register = CHOSEN + 2;
pub(super) const RESERVED: usize = IN_DOUBT + 1;
