//! The calls from compiled code into Rust: routines, host functions, failures and more steps.

use std::sync::atomic::{AtomicBool, Ordering};

use super::code::{Gateway, Program};
use super::routines::Routine;
use super::words::Words;
use super::{DEEPEST_CALLS, Fault, MOST_MEMORY, MOST_STEPS, Registers};
use crate::error::{Error, ErrorKind, Result};
use crate::python::interface::{Halt, Scalar};
use crate::python::syntax::tree::Span;
use crate::text::grouped;

/// Compiled code gets this many steps at a time, which last a few milliseconds. Between such
/// portions the run is checked for a cancel.
const STEPS_AT_ONCE: i64 = 1 << 18;

/// Past the limit, a run goes on for this many steps in search of a `while` loop to blame, which is
/// a likelier cause than the loops and calls within it.
const STEPS_OF_GRACE: i64 = MOST_STEPS / 20;

/// What a call into Rust counts for. It takes about as long as this many passes of a short loop.
const STEPS_FOR_A_CALL: i64 = 10;

/// A failure shows at most this many of the calls that led to it.
const MOST_CALLS_SHOWN: usize = 6;

/// What compiled code can call. Each gets the registers first.
pub struct Calls {
    /// With the routine's number and its arguments.
    pub routine: unsafe extern "C" fn(*mut Registers, i64, *const [i64; 8]) -> i64,
    /// With the function's number and its arguments.
    pub host: unsafe extern "C" fn(*mut Registers, i64, *const [i64; 8]) -> i64,
    /// With the reason, and the start and the end of the user's text. They are equal for no text.
    pub halt: unsafe extern "C" fn(*mut Registers, i64, i64, i64),
    /// With 1 at the head of a user's `while` loop, and 0 elsewhere.
    pub more_steps: unsafe extern "C" fn(*mut Registers, i64),
}

pub const CALLS: Calls = Calls {
    routine,
    host,
    halt,
    more_steps,
};

/// The embedding program's side of the functions marked `@host`.
pub(crate) trait Host {
    /// Runs `Support::host_functions[function]`. An error ends the run. In `Mode::Traced` it is
    /// given the user's line, and the calls that led there.
    fn call(&mut self, function: usize, call: &mut HostCall<'_>) -> Result<Scalar>;
}

/// What Rust keeps about the runs of one machine.
pub(super) struct RunState<'a> {
    program: &'a Program,
    cancelled: &'a AtomicBool,
    words: Words<'a>,
    pub steps_in_reserve: i64,
    /// The first reason for which the run halted.
    halt: Option<Halt>,
    /// Where it halted, and then each call that led there.
    trace: Vec<Span>,
}

impl<'a> RunState<'a> {
    pub fn new(program: &'a Program, cancelled: &'a AtomicBool) -> Self {
        Self {
            program,
            cancelled,
            words: Words::new(&program.words),
            steps_in_reserve: 0,
            halt: None,
            trace: Vec::new(),
        }
    }

    pub fn take_halt(&mut self) -> Halt {
        self.words.forget_built();
        let trace = std::mem::take(&mut self.trace);
        let mut error = match self.halt.take() {
            Some(Halt::Failed(error)) if error.kind() != ErrorKind::Interrupted => error,
            Some(halt) => return halt,
            None => Error::input("the game failed"),
        };
        let mut shown: Vec<Span> = Vec::new();
        for span in trace {
            if shown.len() > MOST_CALLS_SHOWN || shown.iter().any(|&inner| span.encloses(inner)) {
                continue;
            }
            let place = span.place(&self.program.source);
            error = if shown.is_empty() {
                error.at(&place)
            } else {
                error.also_at(&place, "called from here")
            };
            shown.push(span);
        }
        Halt::Failed(error)
    }

    fn halt_for(&self, reason: i64) -> Halt {
        const TOO_LARGE: i64 = Fault::Overflow as i64;
        const MEMORY: i64 = Fault::Memory as i64;
        const DEPTH: i64 = Fault::Depth as i64;
        const STOPPED: i64 = Fault::Stopped as i64;
        Halt::Failed(match reason {
            0.. => {
                // A message may end with a line of advice.
                let text = self.words.text(reason);
                match text.split_once("\nhelp: ") {
                    Some((message, help)) => Error::input(message).help(help),
                    None => Error::input(text),
                }
            }
            STOPPED => return Halt::Stopped,
            TOO_LARGE => Error::input("this whole number is too large for 64 bits")
                .help("the limit is about 9.2e18: cap the number, or use floats"),
            MEMORY => {
                let message = format!(
                    "one game needs more than {} MB of memory",
                    MOST_MEMORY >> 20
                );
                Error::input(message).help("does a list grow without end?")
            }
            DEPTH => {
                let message = format!(
                    "calls are nested more than {} deep",
                    grouped(DEEPEST_CALLS as u64)
                );
                Error::input(message).help("does a function call itself without end?")
            }
            _ => Error::failure("the compiled game reached code that its types rule out"),
        })
    }
}

/// All that a call into Rust can reach.
pub(super) struct Context<'run, 'machine> {
    pub registers: *mut Registers,
    pub state: &'run mut RunState<'machine>,
    pub host: &'run mut dyn Host,
}

impl Context<'_, '_> {
    /// Runs compiled code, with this context for its calls into Rust.
    ///
    /// # Safety
    ///
    /// The registers must head a machine's memory, in a state that the gateway's program expects.
    pub unsafe fn enter(mut self, gateway: Gateway, arguments: &mut [i64; 8]) {
        let registers = self.registers;
        // SAFETY: the caller vouches for the registers. The context outlives the call, and its
        // address is taken out of the registers before it is gone.
        unsafe {
            let outer = std::mem::replace(&mut (*registers).context, (&raw mut self).cast());
            gateway(registers, arguments);
            (*registers).context = outer;
        }
    }

    /// # Safety
    ///
    /// Only for a call from compiled code, with the registers that it was given.
    unsafe fn of<'a>(registers: *mut Registers) -> &'a mut Self {
        // SAFETY: compiled code runs only within `enter`, which put the address of its context
        // there, and does not use that context meanwhile.
        unsafe { &mut *(*registers).context.cast() }
    }

    fn registers(&mut self) -> &mut Registers {
        // SAFETY: the registers outlive the context, and compiled code waits while Rust runs.
        unsafe { &mut *self.registers }
    }

    fn halt(&mut self, halt: Halt) {
        self.state.halt.get_or_insert(halt);
        self.registers().halted = 1;
    }

    /// The bits of a result for compiled code. An error halts the run.
    fn result_bits(&mut self, result: Result<Scalar>) -> i64 {
        self.registers().steps -= STEPS_FOR_A_CALL;
        match result {
            Ok(Scalar::Whole(whole)) => whole,
            Ok(Scalar::Float(float)) => float.to_bits().cast_signed(),
            Err(error) => {
                self.halt(Halt::Failed(error));
                0
            }
        }
    }
}

unsafe extern "C" fn routine(
    registers: *mut Registers,
    number: i64,
    arguments: *const [i64; 8],
) -> i64 {
    // SAFETY: compiled code passes its registers, and an array on its stack.
    let (context, arguments) = unsafe { (Context::of(registers), *arguments) };
    let result = Routine::ALL[number as usize].run(&mut context.state.words, arguments);
    context.result_bits(result)
}

unsafe extern "C" fn host(
    registers: *mut Registers,
    number: i64,
    arguments: *const [i64; 8],
) -> i64 {
    // SAFETY: compiled code passes its registers, and an array on its stack.
    let (context, arguments) = unsafe { (Context::of(registers), &*arguments) };
    let mut call = HostCall {
        arguments,
        run: &mut Reentry {
            registers,
            state: context.state,
        },
    };
    let result = context.host.call(number as usize, &mut call);
    context.result_bits(result)
}

unsafe extern "C" fn halt(registers: *mut Registers, reason: i64, start: i64, end: i64) {
    // SAFETY: compiled code passes its registers.
    let context = unsafe { Context::of(registers) };
    if reason != Fault::Passed as i64 {
        let halt = context.state.halt_for(reason);
        context.halt(halt);
    }
    if start < end {
        let [start, end] = [start as u32, end as u32];
        context.state.trace.push(Span { start, end });
    }
}

unsafe extern "C" fn more_steps(registers: *mut Registers, is_users_while: i64) {
    // SAFETY: compiled code passes its registers.
    let context = unsafe { Context::of(registers) };
    let steps_left = context.state.steps_in_reserve + context.registers().steps;
    let is_too_long = steps_left
        < if is_users_while == 1 {
            0
        } else {
            -STEPS_OF_GRACE
        };
    if context.state.cancelled.load(Ordering::Relaxed) {
        context.halt(Halt::Failed(Error::interrupted()));
    } else if is_too_long {
        let message = format!(
            "one game took more than {} million steps",
            MOST_STEPS / 1_000_000
        );
        context.halt(Halt::Failed(
            Error::input(message).help("does a loop here never end?"),
        ));
    }
    let portion = steps_left.clamp(0, STEPS_AT_ONCE);
    context.registers().steps = portion;
    context.state.steps_in_reserve = steps_left - portion;
}

/// One call of a host function. Its arguments are read by their positions.
pub(crate) struct HostCall<'a> {
    arguments: &'a [i64; 8],
    run: &'a mut dyn Run,
}

/// The run within which a host function is called. It hides the lifetime of the machine.
trait Run {
    fn word(&self, word: i64) -> &str;
    fn call_back(
        &mut self,
        callback: usize,
        arguments: [i64; 2],
        host: &mut dyn Host,
    ) -> Option<f64>;
}

struct Reentry<'run, 'machine> {
    registers: *mut Registers,
    state: &'run mut RunState<'machine>,
}

impl Run for Reentry<'_, '_> {
    fn word(&self, word: i64) -> &str {
        self.state.words.text(word)
    }

    fn call_back(
        &mut self,
        callback: usize,
        arguments: [i64; 2],
        host: &mut dyn Host,
    ) -> Option<f64> {
        if self.state.halt.is_some() {
            return None;
        }
        let mut slots = [callback as i64, arguments[0], arguments[1], 0, 0, 0, 0, 0];
        let context = Context {
            registers: self.registers,
            state: self.state,
            host,
        };
        // SAFETY: a callback is the address of a record that starts with a gateway of the running
        // program, and holds what that function captured. It lives as long as the host's call.
        unsafe {
            let gateway = *std::ptr::with_exposed_provenance::<Gateway>(callback);
            context.enter(gateway, &mut slots);
        }
        let result = f64::from_bits(slots[0].cast_unsigned());
        self.state.halt.is_none().then_some(result)
    }
}

impl HostCall<'_> {
    /// A whole number, or a truth as 0 or 1.
    pub fn whole(&self, position: usize) -> i64 {
        self.arguments[position]
    }

    pub fn float(&self, position: usize) -> f64 {
        f64::from_bits(self.arguments[position].cast_unsigned())
    }

    pub fn word(&self, position: usize) -> &str {
        self.run.word(self.arguments[position])
    }

    /// Calls the argument that is a `Callable[[int, int], float]`. If that fails it gives `None`,
    /// and the run ends with that failure as soon as the host function returns.
    pub fn call_back(
        &mut self,
        position: usize,
        first: i64,
        second: i64,
        host: &mut dyn Host,
    ) -> Option<f64> {
        let callbacks = self.arguments[CALLBACK_MARKS];
        assert!(
            callbacks >> position & 1 == 1,
            "the argument is not a function"
        );
        let callback = self.arguments[position] as usize;
        self.run.call_back(callback, [first, second], host)
    }
}

/// The last slot of a host function's arguments has a bit for each argument that is a function.
pub const CALLBACK_MARKS: usize = 7;
