//! A program compiled to decide for 64 games at once, exactly as the plain evaluator would.
//!
//! Each value takes the narrowest of three forms:
//!
//! - a byte that stands for one of a few numbers, for which all arithmetic is done when compiling
//!   (`coded.rs`);
//! - a sum in sixteen bits, with a known bound on its error (`sums.rs`);
//! - a 64-bit float (`floats.rs`).
//!
//! The games in which a sum is too close to call are decided again, by the same program compiled
//! without sums.

mod coded;
mod compile;
mod floats;
mod forms;
mod memory;
mod ops;
mod ranking;
mod registers;
mod run;
mod steps;
mod sums;
mod truth;

use std::sync::{Arc, OnceLock};

use self::compile::Compiler;
pub(crate) use self::forms::{Form, Forms, Reader};
pub(crate) use self::run::Scratch;
use self::steps::Routine;
use super::Program;

pub(crate) const MAX_OPTIONS: usize = 5;

pub(crate) struct ColumnProgram {
    quick: Routine,
    /// Leaves no game in doubt. Many programs never need it.
    sure: OnceLock<Routine>,
    program: Program,
    forms: Arc<Forms>,
}

impl ColumnProgram {
    /// `default` is the decision's, if it is the same in every game.
    pub fn new(program: &Program, default: Option<usize>, forms: &Arc<Forms>) -> Self {
        let mut program = program.clone();
        if let Some(default) = default {
            while program
                .rules
                .pop_if(|last| last.options.iter().all(|option| option == default))
                .is_some()
            {}
        }
        let quick = Compiler::compile(&program, forms, true);
        Self {
            quick,
            sure: OnceLock::new(),
            program,
            forms: forms.clone(),
        }
    }

    #[inline(never)]
    fn sure(&self) -> &Routine {
        self.sure
            .get_or_init(|| Compiler::compile(&self.program, &self.forms, false))
    }
}
