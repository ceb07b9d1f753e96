//! Translates one instruction.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};
use cranelift_module::Module;

use super::function::{Reason, Translator};
use super::generator::machine_type;
use crate::python::runtime::{CALLS, Fault, Registers};
use crate::python::syntax::tree::Span;
use crate::python::typed::{
    Binary, BlockId, Instruction, Local, Operand, Operation, Relation, SLOT_BYTES, Slot, Unary,
};

impl Translator<'_, '_, '_> {
    pub(super) fn instruction(&mut self, block: BlockId, instruction: &Instruction) {
        let inputs: Vec<Value> = instruction
            .inputs
            .iter()
            .map(|&input| self.value(input))
            .collect();
        let span = instruction.span;
        let result = match instruction.operation {
            Operation::Copy => inputs[0],
            Operation::Select => self.builder.ins().select(inputs[0], inputs[1], inputs[2]),
            Operation::Binary(binary) if self.is_float(inputs[0]) => {
                self.on_floats(binary, &inputs)
            }
            Operation::Binary(binary) => self.on_wholes(binary, &inputs),
            Operation::Checked(binary) => match (binary, instruction.inputs[1]) {
                (Binary::Add, Operand::Whole(amount)) => self.checked_step(inputs[0], amount, span),
                (Binary::Subtract, Operand::Whole(amount @ 0..)) => {
                    self.checked_step(inputs[0], -amount, span)
                }
                _ => self.checked(binary, &inputs, span),
            },
            Operation::Compare(relation) => self.compare(relation, &inputs),
            Operation::Unary(unary) => self.unary(unary, inputs[0]),
            Operation::Load(access) => {
                let flags = self.memory_flags(access.region);
                let loaded = machine_type(self.function.locals[instruction.outputs[0] as usize]);
                self.builder
                    .ins()
                    .load(loaded, flags, inputs[0], access.offset)
            }
            Operation::Store(access) => {
                let flags = self.memory_flags(access.region);
                self.builder
                    .ins()
                    .store(flags, inputs[1], inputs[0], access.offset);
                return;
            }
            Operation::Allocate => self.allocate(inputs[0], span),
            Operation::MarkMemory => self.register(offset_of!(Registers, free)),
            Operation::ReleaseMemory => {
                return self.set_register(offset_of!(Registers, free), inputs[0]);
            }
            Operation::GlobalAddress(global) => {
                let slot = self.generator.program.global_offsets[global];
                let offset = size_of::<Registers>() + slot * SLOT_BYTES;
                let registers = self.registers();
                self.builder.ins().iadd_imm_s(registers, offset as i64)
            }
            Operation::CallbackAddress(function) => {
                let gateway = self.generator.gateways[&function];
                let gateway = self
                    .generator
                    .module
                    .declare_func_in_func(gateway, self.builder.func);
                self.builder.ins().func_addr(types::I64, gateway)
            }
            Operation::Call(function) => return self.call(function, &inputs, instruction),
            Operation::CallRoutine(routine) => self.call_with_array(
                CALLS.routine as *const (),
                routine as i64,
                &inputs,
                instruction,
            ),
            Operation::CallHost(function) => self.call_with_array(
                CALLS.host as *const (),
                function as i64,
                &inputs,
                instruction,
            ),
            Operation::Require => {
                let Operand::Whole(message) = instruction.inputs[1] else {
                    unreachable!("the message of a requirement is a constant");
                };
                let fails = self.builder.ins().icmp_imm_s(IntCC::Equal, inputs[0], 0);
                return self.fail_if(fails, message, span);
            }
            Operation::Step(kind) => return self.step(block, kind, span),
            Operation::SpendSteps => return self.spend_steps(inputs[0], false, span),
            Operation::IsTraced | Operation::SiteCount => unreachable!("optimising replaces these"),
        };
        self.assign(instruction.outputs[0], result);
    }

    fn is_float(&self, value: Value) -> bool {
        self.builder.func.dfg.value_type(value) == types::F64
    }

    fn on_floats(&mut self, binary: Binary, inputs: &[Value]) -> Value {
        let next = self.builder.ins();
        match binary {
            Binary::Add => next.fadd(inputs[0], inputs[1]),
            Binary::Subtract => next.fsub(inputs[0], inputs[1]),
            Binary::Multiply => next.fmul(inputs[0], inputs[1]),
            Binary::Divide => next.fdiv(inputs[0], inputs[1]),
            _ => unreachable!("{binary:?} is only for whole numbers"),
        }
    }

    fn on_wholes(&mut self, binary: Binary, inputs: &[Value]) -> Value {
        let [left, right] = [inputs[0], inputs[1]];
        let next = self.builder.ins();
        match binary {
            Binary::Add => next.iadd(left, right),
            Binary::Subtract => next.isub(left, right),
            Binary::Multiply => next.imul(left, right),
            Binary::Divide => next.udiv(left, right),
            Binary::Remainder => next.urem(left, right),
            Binary::MultiplyHigh => next.umulhi(left, right),
            Binary::And => next.band(left, right),
            Binary::Or => next.bor(left, right),
            Binary::Xor => next.bxor(left, right),
            Binary::ShiftLeft => next.ishl(left, right),
            Binary::ShiftRight => next.sshr(left, right),
            Binary::ShiftRightUnsigned => next.ushr(left, right),
        }
    }

    fn checked(&mut self, binary: Binary, inputs: &[Value], span: Option<Span>) -> Value {
        let next = self.builder.ins();
        let (result, overflows) = match binary {
            Binary::Add => next.sadd_overflow(inputs[0], inputs[1]),
            Binary::Subtract => next.ssub_overflow(inputs[0], inputs[1]),
            _ => next.smul_overflow(inputs[0], inputs[1]),
        };
        self.fail_if(overflows, Fault::Overflow as Reason, span);
        result
    }

    /// Adds a constant. Cranelift tests a comparison in fewer instructions than an overflow.
    fn checked_step(&mut self, number: Value, amount: i64, span: Option<Span>) -> Value {
        let sum = self.builder.ins().iadd_imm_s(number, amount);
        let wrong_way = if amount > 0 {
            IntCC::SignedLessThan
        } else {
            IntCC::SignedGreaterThan
        };
        let overflows = self.builder.ins().icmp(wrong_way, sum, number);
        self.fail_if(overflows, Fault::Overflow as Reason, span);
        sum
    }

    fn compare(&mut self, relation: Relation, inputs: &[Value]) -> Value {
        let (for_wholes, for_floats) = match relation {
            Relation::Equal => (IntCC::Equal, FloatCC::Equal),
            Relation::Unequal => (IntCC::NotEqual, FloatCC::NotEqual),
            Relation::Less => (IntCC::SignedLessThan, FloatCC::LessThan),
            Relation::AtMost => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
            Relation::Below => (IntCC::UnsignedLessThan, FloatCC::LessThan),
        };
        let holds = if self.is_float(inputs[0]) {
            self.builder.ins().fcmp(for_floats, inputs[0], inputs[1])
        } else {
            self.builder.ins().icmp(for_wholes, inputs[0], inputs[1])
        };
        self.builder.ins().uextend(types::I64, holds)
    }

    fn unary(&mut self, unary: Unary, input: Value) -> Value {
        let next = self.builder.ins();
        match unary {
            Unary::ToFloat => next.fcvt_from_sint(types::F64, input),
            Unary::ToWhole => next.fcvt_to_sint_sat(types::I64, input),
            Unary::Bits => next.bitcast(types::I64, MemFlagsData::new(), input),
            Unary::Negate => next.fneg(input),
            Unary::Absolute => next.fabs(input),
            Unary::Floor => next.floor(input),
            Unary::Nearest => next.nearest(input),
            Unary::SquareRoot => next.sqrt(input),
        }
    }

    /// The checker keeps `bytes` small enough that the sum here cannot wrap around.
    fn allocate(&mut self, bytes: Value, span: Option<Span>) -> Value {
        let start = self.register(offset_of!(Registers, free));
        let after = self.builder.ins().iadd(start, bytes);
        let end = self.register(offset_of!(Registers, end));
        let is_full = self
            .builder
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, after, end);
        self.fail_if(is_full, Fault::Memory as Reason, span);
        self.set_register(offset_of!(Registers, free), after);
        start
    }

    fn call(&mut self, function: usize, inputs: &[Value], instruction: &Instruction) {
        let callee = self.generator.functions[function];
        let callee = self
            .generator
            .module
            .declare_func_in_func(callee, self.builder.func);
        let results = if self.generator.program.functions[function].is_cold {
            let array = self.scratch_array();
            self.builder
                .ins()
                .call(callee, &[inputs, &[array]].concat());
            self.read_array(array, &instruction.outputs)
        } else {
            let call = self.builder.ins().call(callee, inputs);
            self.builder.inst_results(call).to_vec()
        };
        for (&output, result) in instruction.outputs.iter().zip(results) {
            self.assign(output, result);
        }
        self.pass_on_halt(instruction.span);
    }

    /// A value from the array for each of `outputs`.
    fn read_array(&mut self, array: Value, outputs: &[Local]) -> Vec<Value> {
        let mut values = Vec::new();
        for (&output, offset) in outputs.iter().zip((0..).step_by(SLOT_BYTES)) {
            let loaded = machine_type(self.function.locals[output as usize]);
            values.push(
                self.builder
                    .ins()
                    .load(loaded, MemFlagsData::trusted(), array, offset),
            );
        }
        values
    }

    /// Calls a routine or a host function, which takes its arguments as an array of eight slots.
    fn call_with_array(
        &mut self,
        address: *const (),
        number: i64,
        inputs: &[Value],
        instruction: &Instruction,
    ) -> Value {
        let array = self.scratch_array();
        let mut arguments = inputs.to_vec();
        arguments.resize(8, self.whole(0));
        self.write_array(array, &arguments);
        let number = self.whole(number);
        let call = self.call_rust(address, &[number, array], 1);
        let bits = self.builder.inst_results(call)[0];
        self.pass_on_halt(instruction.span);
        match self.function.locals[instruction.outputs[0] as usize] {
            Slot::Whole => bits,
            Slot::Float => self
                .builder
                .ins()
                .bitcast(types::F64, MemFlagsData::new(), bits),
        }
    }
}
