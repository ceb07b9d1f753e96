//! The last stage: Cranelift turns the typed form into native code.
//!
//! One of the processor's registers, which Cranelift calls pinned, always holds the address of the
//! machine's [`Registers`](super::runtime::Registers).

mod function;
mod generator;
mod operations;

use std::sync::Arc;

use cranelift_module::FuncId;

use self::generator::{Generator, failure, signature};
use super::interface::Mode;
use super::runtime::Program;
use super::typed;
use crate::error::{Result, Source};

/// `source` is the user's file.
pub fn compile(typed: typed::Program, mode: Mode, source: &Arc<Source>) -> Result<Program> {
    let mut generator = Generator::new(&typed, mode)?;
    for (function, &id) in typed.functions.iter().zip(&generator.functions.clone()) {
        generator.define(id, &signature(function), |generator, builder| {
            function::translate(generator, builder, function);
        })?;
    }
    generator.define_more_steps()?;
    for (function, gateway) in generator.gateways.clone() {
        generator.define_gateway(gateway, function)?;
    }
    generator.module.finalize_definitions().map_err(failure)?;
    let roots = typed.top_levels.iter().chain(&typed.entries);
    let gateways: Vec<FuncId> = roots.map(|root| generator.gateways[root]).collect();
    let module = generator.module;
    Ok(Program::new(module, &gateways, typed, source.clone()))
}
