//! Cranelift's module: the functions that it holds, their signatures, and their gateways.

use std::collections::HashMap;

use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, Value, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, default_libcall_names};

use crate::error::{Error, Result};
use crate::python::interface::Mode;
use crate::python::runtime::CALLS;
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
    /// The function through which compiled code asks Rust for more steps.
    pub more_steps: FuncId,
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
            ("enable_pinned_reg", "true"),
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
        let more_steps = module.declare_anonymous_function(&more_steps_signature());
        Ok(Self {
            more_steps: more_steps.map_err(failure)?,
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
            let [registers, array] = start_function(builder)[..] else {
                unreachable!("a gateway has two parameters");
            };
            let callers_value = builder.ins().get_pinned_reg(types::I64);
            builder.ins().set_pinned_reg(registers);
            let mut arguments = Vec::new();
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
            builder.ins().set_pinned_reg(callers_value);
            builder.ins().return_(&[]);
        })
    }

    pub fn define_more_steps(&mut self) -> Result<()> {
        self.define(
            self.more_steps,
            &more_steps_signature(),
            |generator, builder| {
                let arguments = start_function(builder);
                generator.call_rust(builder, CALLS.more_steps as *const (), &arguments, 0);
                builder.ins().return_(&[]);
            },
        )
    }

    /// Calls a C function with the address of the registers, and then `arguments`.
    pub fn call_rust(
        &self,
        builder: &mut FunctionBuilder<'_>,
        address: *const (),
        arguments: &[Value],
        results: usize,
    ) -> ir::Inst {
        let signature = c_signature(&self.module, 1 + arguments.len(), results);
        let signature = builder.import_signature(signature);
        let address = builder
            .ins()
            .iconst(types::I64, address.expose_provenance() as i64);
        let registers = builder.ins().get_pinned_reg(types::I64);
        let arguments = [&[registers], arguments].concat();
        builder.ins().call_indirect(signature, address, &arguments)
    }
}

pub(super) fn machine_type(slot: Slot) -> ir::Type {
    match slot {
        Slot::Whole => types::I64,
        Slot::Float => types::F64,
    }
}

/// Starts the first block of a function, and returns its parameters.
pub(super) fn start_function(builder: &mut FunctionBuilder<'_>) -> Vec<Value> {
    let block = builder.create_block();
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);
    builder.seal_block(block);
    builder.block_params(block).to_vec()
}

/// The convention `Tail` passes the most values in the processor's registers.
///
/// A cold function saves all of those that it uses, or else the mere chance of a call would force
/// the values of a hot loop onto the stack. It can then return nothing, so it gets one more
/// parameter: an array for its results.
pub(super) fn signature(function: &typed::Function) -> Signature {
    let convention = if function.is_cold {
        CallConv::PreserveAll
    } else {
        CallConv::Tail
    };
    let mut signature = Signature::new(convention);
    for &slot in &function.locals[..function.parameter_count] {
        signature.params.push(AbiParam::new(machine_type(slot)));
    }
    if function.is_cold {
        signature.params.push(AbiParam::new(types::I64));
    } else {
        let results = function.results.iter();
        signature
            .returns
            .extend(results.map(|&slot| AbiParam::new(machine_type(slot))));
    }
    signature
}

fn more_steps_signature() -> Signature {
    let mut signature = Signature::new(CallConv::PreserveAll);
    signature.params.push(AbiParam::new(types::I64));
    signature
}

/// The signature of a C function of 64-bit numbers.
fn c_signature(module: &JITModule, parameters: usize, results: usize) -> Signature {
    let mut signature = module.make_signature();
    signature.params = vec![AbiParam::new(types::I64); parameters];
    signature.returns = vec![AbiParam::new(types::I64); results];
    signature
}
