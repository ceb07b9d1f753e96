//! Owns a program's native code, and frees it.

use std::sync::{Arc, Mutex, PoisonError};

use cranelift_jit::JITModule;
use cranelift_module::FuncId;

use super::Registers;
use super::words::FixedWords;
use crate::error::Source;
use crate::python::typed;

/// Compiled code as Rust calls it. It reads its arguments from the array, and writes its result, if
/// it has one, over the first.
pub(super) type Gateway = unsafe extern "C" fn(*mut Registers, *mut [i64; 8]);

/// A compiled program. Any number of threads can run it at once, each on a machine of its own.
pub(crate) struct Program {
    /// It is used only to free the code. The lock makes the program `Sync`.
    module: Mutex<Option<JITModule>>,
    pub(super) top_levels: Vec<Gateway>,
    pub(super) entries: Vec<Gateway>,
    pub(super) global_slots: usize,
    pub(super) words: FixedWords,
    pub(super) is_changed_by_entries: Vec<bool>,
    /// The user's file, at which failures point.
    pub(super) source: Arc<Source>,
}

impl Program {
    /// `gateways` are the finished functions of `module` that call the top levels and then the
    /// entries of `typed`.
    pub fn new(
        module: JITModule,
        gateways: &[FuncId],
        typed: typed::Program,
        source: Arc<Source>,
    ) -> Self {
        let mut top_levels = Vec::new();
        for &id in gateways {
            let address = module.get_finalized_function(id);
            // SAFETY: the code generator gives each gateway this signature, and the code lives
            // until the program is dropped.
            top_levels.push(unsafe { std::mem::transmute::<*const u8, Gateway>(address) });
        }
        let entries = top_levels.split_off(typed.top_levels.len());
        Self {
            module: Mutex::new(Some(module)),
            top_levels,
            entries,
            global_slots: typed.global_slots,
            words: FixedWords::new(typed.words),
            is_changed_by_entries: typed.is_changed_by_entries,
            source,
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let module = self
            .module
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(module) = module.take() {
            // SAFETY: only a machine runs the code, and a machine borrows the program.
            unsafe { module.free_memory() };
        }
    }
}
