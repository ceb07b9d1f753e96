//! One thread's memory for running a program.

use std::ptr::NonNull;
use std::sync::atomic::AtomicBool;

use super::calls::{Context, Host, RunState};
use super::code::{Gateway, Program};
use super::{MOST_MEMORY, MOST_STEPS, Registers};
use crate::error::Error;
use crate::python::interface::Halt;

const REGISTER_SLOTS: usize = size_of::<Registers>() / size_of::<u64>();

/// A machine gets a stack of this many bytes. The system gives memory only to the part in use.
const STACK_BYTES: usize = 64 << 20;

impl Program {
    /// Gives `work` a machine with fresh memory and a large stack, on this thread. That costs some
    /// tens of microseconds, so use one machine for many runs.
    pub fn with_machine<T>(
        &self,
        cancelled: &AtomicBool,
        work: impl FnOnce(&mut Machine<'_>) -> T,
    ) -> T {
        stacker::grow(STACK_BYTES, || {
            // The other half of the stack is for the functions that are not recursive, and for
            // Rust.
            work(&mut Machine::new(self, cancelled, STACK_BYTES / 2))
        })
    }
}

/// Objects are never freed one by one. A run takes memory in order, and `reset` gives it all back.
pub(crate) struct Machine<'a> {
    program: &'a Program,
    /// A leaked `Box`, since compiled code writes to it through addresses that it keeps.
    memory: NonNull<[u64]>,
    /// Absent until the top levels have run to their end.
    after_start: Option<Snapshot>,
    state: RunState<'a>,
}

struct Snapshot {
    free: usize,
    /// The stretches of slots that a run can change, each with where it starts.
    stretches: Vec<(usize, Vec<u64>)>,
}

impl<'a> Machine<'a> {
    /// Recursive functions may use `stack_bytes` of the stack below the caller.
    fn new(program: &'a Program, cancelled: &'a AtomicBool, stack_bytes: usize) -> Self {
        // The system gives memory only to the pages of zeros that are used.
        let slots = REGISTER_SLOTS + program.global_slots + MOST_MEMORY / size_of::<u64>();
        let memory = NonNull::from(Box::leak(vec![0; slots].into_boxed_slice()));
        let mut machine = Self {
            program,
            memory,
            after_start: None,
            state: RunState::new(program, cancelled),
        };
        let stack_pointer = std::ptr::from_ref(&machine).addr();
        let end = machine.address_of(slots);
        let registers = machine.registers();
        registers.lowest_stack = stack_pointer - stack_bytes;
        registers.end = end;
        machine
    }

    fn address_of(&self, slot: usize) -> usize {
        self.memory.as_ptr().expose_provenance() + slot * size_of::<u64>()
    }

    fn registers(&mut self) -> &mut Registers {
        // SAFETY: the memory starts with aligned room for the registers, for which any bits are
        // valid. No compiled code runs while the machine is borrowed.
        unsafe { self.memory.cast().as_mut() }
    }

    /// The slots after the registers.
    fn slots(&mut self) -> &mut [u64] {
        // SAFETY: the machine owns the memory, and no compiled code runs while it is borrowed.
        unsafe { &mut self.memory.as_mut()[REGISTER_SLOTS..] }
    }

    fn slots_in_use(&mut self) -> usize {
        (self.registers().free - self.address_of(REGISTER_SLOTS)) / size_of::<u64>()
    }

    /// Runs the top level of every module, and remembers the memory that results.
    pub fn start(&mut self, host: &mut dyn Host) -> Result<(), Halt> {
        let global_slots = self.program.global_slots;
        self.after_start = None;
        self.slots()[..global_slots].fill(0);
        self.registers().free = self.address_of(REGISTER_SLOTS + global_slots);
        self.renew_steps();
        let mut changeable = Vec::from_iter(std::iter::once(0..global_slots));
        for (&top_level, &is_changed) in self
            .program
            .top_levels
            .iter()
            .zip(&self.program.is_changed_by_entries)
        {
            let start = self.slots_in_use();
            self.run(top_level, &[], host)?;
            if is_changed {
                changeable.push(start..self.slots_in_use());
            }
        }
        let stretches = changeable
            .into_iter()
            .map(|range| (range.start, self.slots()[range].to_vec()));
        self.after_start = Some(Snapshot {
            stretches: stretches.collect(),
            free: self.registers().free,
        });
        Ok(())
    }

    /// Puts the memory back as `start` left it, and renews the limit on steps.
    pub fn reset(&mut self) {
        if let Some(snapshot) = self.after_start.take() {
            for (start, slots) in &snapshot.stretches {
                self.slots()[*start..][..slots.len()].copy_from_slice(slots);
            }
            self.registers().free = snapshot.free;
            self.after_start = Some(snapshot);
        }
        self.renew_steps();
    }

    /// The steps that have been taken since the last `reset`.
    pub fn steps_taken(&mut self) -> u64 {
        (MOST_STEPS - self.state.steps_in_reserve - self.registers().steps).cast_unsigned()
    }

    fn renew_steps(&mut self) {
        self.registers().steps = 0;
        self.state.steps_in_reserve = MOST_STEPS;
    }

    /// Runs `Support::entries[entry]`. It may be called again after any halt, without `reset`.
    pub fn call(
        &mut self,
        entry: usize,
        arguments: &[i64],
        host: &mut dyn Host,
    ) -> Result<i64, Halt> {
        if self.after_start.is_none() {
            return Err(Halt::Failed(Error::failure(
                "the top level of the file has not run",
            )));
        }
        self.run(self.program.entries[entry], arguments, host)
    }

    fn run(
        &mut self,
        gateway: Gateway,
        arguments: &[i64],
        host: &mut dyn Host,
    ) -> Result<i64, Halt> {
        let mut slots = [0; 8];
        slots[..arguments.len()].copy_from_slice(arguments);
        self.registers().halted = 0;
        self.registers().depth = 0;
        let context = Context {
            registers: self.memory.cast().as_ptr(),
            state: &mut self.state,
            host,
        };
        // SAFETY: the gateway is this program's, and the memory is laid out for it. An entry runs
        // only after the top levels, whose variables it takes for granted.
        unsafe { context.enter(gateway, &mut slots) };
        match self.registers().halted {
            0 => Ok(slots[0]),
            _ => Err(self.state.take_halt()),
        }
    }
}

impl Drop for Machine<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box, and nothing uses the memory after the machine.
        drop(unsafe { Box::from_raw(self.memory.as_ptr()) });
    }
}
