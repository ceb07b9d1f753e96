//! Cranelift's module: the functions that it holds, their signatures, and their gateways.

use std::collections::HashMap;

use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use crate::error::{Error, Result};
use crate::python::interface::Mode;
use crate::python::typed::{self, Operation, SLOT_BYTES, Slot};

pub(super) fn failure(cause: impl std::fmt::Debug) -> Error {
    Error::failure(format!(
        "native code cannot be made on this machine: {cause:?}"
    ))
}

pub(super) struct Generator<'a> {
    pub module: JITModule,
    pub program: &'a typed::Program,
    pub mode: Mode,
    /// Cranelift's id for each function of the program.
    pub functions: Vec<FuncId>,
    /// For each function that Rust calls, the function with C's convention through which it does.
    pub gateways: HashMap<usize, FuncId>,
}

impl<'a> Generator<'a> {
    pub fn new(program: &'a typed::Program, mode: Mode) -> Result<Self> {
        let flags = [
            (
                "opt_level",
                if mode == Mode::Fast { "speed" } else { "none" },
            ),
            ("enable_verifier", if cfg!(test) { "true" } else { "false" }),
            ("enable_multi_ret_implicit_sret", "true"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
            ("unwind_info", "false"),
        ];
        let builder = JITBuilder::with_flags(&flags, default_libcall_names()).map_err(failure)?;
        let mut module = JITModule::new(builder);
        let mut functions = Vec::new();
        let mut called_from_rust = [&program.top_levels[..], &program.entries].concat();
        for function in &program.functions {
            functions.push(
                module
                    .declare_anonymous_function(&signature(function))
                    .map_err(failure)?,
            );
            for instruction in function.instructions() {
                if let Operation::CallbackAddress(callback) = instruction.operation {
                    called_from_rust.push(callback);
                }
            }
        }
        let mut gateways = HashMap::new();
        called_from_rust.sort_unstable();
        called_from_rust.dedup();
        for function in called_from_rust {
            let signature = c_signature(&module, 2, 0);
            gateways.insert(
                function,
                module
                    .declare_anonymous_function(&signature)
                    .map_err(failure)?,
            );
        }
        Ok(Self {
            module,
            program,
            mode,
            functions,
            gateways,
        })
    }

    pub fn define(
        &mut self,
        id: FuncId,
        signature: &Signature,
        build: impl FnOnce(&mut Self, &mut FunctionBuilder<'_>),
    ) -> Result<()> {
        let mut context = self.module.make_context();
        context.func.signature = signature.clone();
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        build(self, &mut builder);
        builder.seal_all_blocks();
        builder.finalize(self.module.target_config());
        self.module
            .define_function(id, &mut context)
            .map_err(failure)
    }

    /// A gateway reads the arguments from an array, and writes the result over the first.
    pub fn define_gateway(&mut self, gateway: FuncId, function: usize) -> Result<()> {
        let signature = c_signature(&self.module, 2, 0);
        self.define(gateway, &signature, |generator, builder| {
            let block = builder.create_block();
            builder.append_block_params_for_function_params(block);
            builder.switch_to_block(block);
            let mut arguments = builder.block_params(block).to_vec();
            let array = arguments.pop().expect("a gateway has two parameters");
            let flags = MemFlagsData::trusted();
            for position in 0..generator.program.functions[function].parameter_count {
                let offset = (position * SLOT_BYTES) as i32;
                arguments.push(builder.ins().load(types::I64, flags, array, offset));
            }
            let callee = generator.functions[function];
            let callee = generator.module.declare_func_in_func(callee, builder.func);
            let call = builder.ins().call(callee, &arguments);
            if let Some(&result) = builder.inst_results(call).first() {
                builder.ins().store(flags, result, array, 0);
            }
            builder.ins().return_(&[]);
        })
    }
}

pub(super) fn machine_type(slot: Slot) -> ir::Type {
    match slot {
        Slot::Whole => types::I64,
        Slot::Float => types::F64,
    }
}

/// The first parameter is the address of the registers. The convention `Tail` passes the most
/// values in the processor's registers.
pub(super) fn signature(function: &typed::Function) -> Signature {
    let mut signature = Signature::new(CallConv::Tail);
    signature.params.push(AbiParam::new(types::I64));
    for &slot in &function.locals[..function.parameter_count] {
        signature.params.push(AbiParam::new(machine_type(slot)));
    }
    for &slot in &function.results {
        signature.returns.push(AbiParam::new(machine_type(slot)));
    }
    signature
}

/// The signature of a C function of 64-bit numbers.
pub(super) fn c_signature(module: &JITModule, parameters: usize, results: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(types::I64); parameters];
    signature.returns = vec![AbiParam::new(types::I64); results];
    signature
}
