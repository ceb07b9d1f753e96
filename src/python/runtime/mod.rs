//! What compiled code runs on: its memory and limits, and the Rust that it calls. All `unsafe` code
//! of the compiler is in this folder.
//!
//! Compiled code never unwinds. To fail, it sets [`Registers::halted`] and returns, and each caller
//! tests that flag after each call.

mod calls;
mod code;
pub mod format;
mod machine;
mod routines;
mod words;

pub use self::calls::{CALLBACK_MARKS, CALLS};
pub(crate) use self::calls::{Host, HostCall};
pub(crate) use self::code::Program;
pub(crate) use self::machine::Machine;
pub use self::routines::Routine;

/// The most memory that one run may use, in bytes.
const MOST_MEMORY: usize = 256 << 20;

/// The most steps of one run. A step is about one pass through a short loop, or one call.
const MOST_STEPS: i64 = 200_000_000;

/// How deeply calls may nest. CPython's limit is the same.
pub const DEEPEST_CALLS: i64 = 1_000;

/// The start of a machine's memory. Every compiled function gets its address as a first argument.
/// The variables of the top levels come right after it, and then the objects.
#[repr(C)]
pub struct Registers {
    /// The address of the next free byte.
    pub free: usize,
    /// The address at which the memory ends.
    pub end: usize,
    /// When this falls below zero, compiled code asks for more.
    pub steps: i64,
    /// Not zero once the run has failed or been stopped.
    pub halted: i64,
    /// How many calls of recursive functions are under way.
    pub depth: i64,
    /// A recursive function fails if the stack pointer is below this address.
    pub lowest_stack: usize,
    /// The address of the [`calls::Context`] of the run.
    context: *mut (),
}

/// The reasons for a halt that compiled code gives itself. They are negative, and any other reason
/// is the word of a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i64)]
pub enum Fault {
    /// A function that was called has halted, and has given the reason.
    Passed = -1,
    Stopped = -2,
    Overflow = -3,
    Memory = -4,
    Depth = -5,
    Unreachable = -6,
}
