//! TEMPORARY signatures, which the compiler replaces.
#![allow(unused)]

mod interface;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use self::interface::*;
use crate::error::{Place, Result, Source};

/// A user's file, parsed. `Send + Sync`.
pub(crate) struct Module;

impl Module {
    pub fn parse(source: &Arc<Source>, dialect: Dialect) -> Result<Self> { todo!() }
    pub fn source(&self) -> &Arc<Source> { todo!() }
    pub fn docstring(&self) -> Option<(&str, Place)> { todo!() }
    pub fn declarations(&self) -> &[Declaration] { todo!() }
    pub fn dataclass(&self, name: &str) -> Option<ClassOutline> { todo!() }
    /// The number of parameters of a top-level function, and its place.
    pub fn function(&self, name: &str) -> Option<(usize, Place)> { todo!() }
}

/// Works out every type, refuses what is not in the subset, and gives the notes, in file order.
/// It makes no native code.
pub(crate) fn check(module: &Module, support: &Support<'_>) -> Result<Vec<Note>> { todo!() }

/// Checks, and makes native code.
pub(crate) fn compile(module: &Module, support: &Support<'_>, mode: Mode) -> Result<Program> { todo!() }

/// Native code. `Send + Sync`; the code is freed when it is dropped.
pub(crate) struct Program;

impl Program {
    /// Gives `work` a machine with fresh memory and a large stack, on this thread. It costs about
    /// 30 microseconds, so use one for a batch of games.
    pub fn with_machine<T>(&self, cancelled: &AtomicBool, work: impl FnOnce(&mut Machine<'_>) -> T) -> T { todo!() }
}

pub(crate) struct Machine<'a>(&'a ());

impl Machine<'_> {
    /// Runs the top level of every module, and remembers the memory that results.
    pub fn start(&mut self, host: &mut dyn Host) -> Result<(), Halt> { todo!() }
    /// Puts the memory back as `start` left it, and renews the limit on steps.
    pub fn reset(&mut self) { todo!() }
    /// Runs `Support::entries[entry]`. It may be called again after any halt, without `reset`.
    pub fn call(&mut self, entry: usize, arguments: &[i64], host: &mut dyn Host) -> Result<i64, Halt> { todo!() }
}

pub(crate) trait Host {
    /// Runs `Support::host_functions[function]`. An error ends the run; in `Mode::Traced` it is given
    /// the user's line and the calls that led there.
    fn call(&mut self, function: usize, call: &mut HostCall<'_>) -> Result<Scalar>;
}

/// The arguments of one call of a host function, by position.
pub(crate) struct HostCall<'a>(&'a ());

impl HostCall<'_> {
    /// A whole number, or a truth as 0 or 1.
    pub fn whole(&self, position: usize) -> i64 { todo!() }
    pub fn float(&self, position: usize) -> f64 { todo!() }
    pub fn word(&self, position: usize) -> &str { todo!() }
    /// Calls the argument that is a `Callable[[int, int], float]`. If that fails it gives `None`,
    /// and the run ends with that failure as soon as the host function returns.
    pub fn call_back(&self, position: usize, first: i64, second: i64, host: &mut dyn Host) -> Option<f64> { todo!() }
}
