//! Translates one function's blocks, with its failures and its limits.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, AliasRegionData, BlockArg, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind,
    Value, types,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use cranelift_module::Module;

use super::generator::{Generator, machine_type, start_function};
use crate::python::interface::Mode;
use crate::python::runtime::{CALLS, DEEPEST_CALLS, Fault, Registers};
use crate::python::syntax::tree::Span;
use crate::python::typed::{
    Block, BlockId, Exit, Flow, Function, Local, LoopKind, Operand, SLOT_BYTES,
};

/// A pass through a loop counts one step, and one more for each this many of its instructions.
const INSTRUCTIONS_IN_A_STEP: usize = 64;

/// The first of the regions for the fields of the registers. Objects have lower ones.
const REGISTER_REGIONS: u32 = u32::MAX - 256;

pub(super) fn translate(
    generator: &mut Generator<'_>,
    builder: &mut FunctionBuilder<'_>,
    function: &Function,
) {
    let mut parameters = start_function(builder);
    let mut blocks = Vec::from_iter(builder.current_block());
    blocks.resize_with(function.blocks.len(), || builder.create_block());
    let flow = Flow::of(function);
    let mut translator = Translator {
        loop_depths: flow.loop_depths(),
        flow,
        homes: vec![Home::Unknown; function.locals.len()],
        result_array: parameters.pop_if(|_| function.is_cold),
        halt_block: None,
        failures: Vec::new(),
        scratch: None,
        registers: None,
        is_cold: false,
        blocks,
        generator,
        builder,
        function,
    };
    for (local, &value) in (0..).zip(&parameters) {
        translator.assign(local, value);
    }
    translator.enter();
    for (id, block) in function.blocks.iter().enumerate() {
        translator.block(id, block);
    }
    translator.finish_failures();
}

/// Where a local's value is.
#[derive(Clone, Copy)]
enum Home {
    Unknown,
    /// It is assigned once.
    Value(Value),
    Variable(Variable),
}

pub(super) struct Translator<'a, 'program, 'code> {
    pub generator: &'a mut Generator<'program>,
    pub builder: &'a mut FunctionBuilder<'code>,
    pub function: &'a Function,
    /// Where a cold function writes its results.
    result_array: Option<Value>,
    /// Room on the stack for the arguments of calls into Rust, and the results of cold functions.
    scratch: Option<ir::StackSlot>,
    /// The address of the registers, if it has been read lately.
    registers: Option<Value>,
    flow: Flow,
    loop_depths: Vec<usize>,
    blocks: Vec<ir::Block>,
    homes: Vec<Home>,
    /// The block that halts the run and returns. In traced code it takes a reason and a span.
    halt_block: Option<ir::Block>,
    /// In traced code, the blocks that lead there, each with its reason and span.
    failures: Vec<(ir::Block, Reason, Option<Span>)>,
    /// Whether the block that is being translated rarely runs.
    is_cold: bool,
}

/// A [`Fault`], or the word of a message.
pub(super) type Reason = i64;

impl Translator<'_, '_, '_> {
    pub fn whole(&mut self, number: i64) -> Value {
        self.builder.ins().iconst(types::I64, number)
    }

    pub fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Whole(number) => self.whole(number),
            Operand::Float(bits) => self.builder.ins().f64const(f64::from_bits(bits)),
            Operand::Local(local) => match self.homes[local as usize] {
                Home::Value(value) => value,
                _ => {
                    let variable = self.variable(local);
                    self.builder.use_var(variable)
                }
            },
        }
    }

    pub fn assign(&mut self, local: Local, value: Value) {
        if self.flow.is_single(local) {
            self.homes[local as usize] = Home::Value(value);
        } else {
            let variable = self.variable(local);
            self.builder.def_var(variable, value);
        }
    }

    fn variable(&mut self, local: Local) -> Variable {
        if let Home::Variable(variable) = self.homes[local as usize] {
            return variable;
        }
        let variable = self
            .builder
            .declare_var(machine_type(self.function.locals[local as usize]));
        self.homes[local as usize] = Home::Variable(variable);
        variable
    }

    pub fn memory_flags(&mut self, region: u32) -> MemFlagsData {
        let regions = &mut self.builder.func.dfg.alias_regions;
        let region = regions.insert(AliasRegionData {
            user_id: region,
            description: "".into(),
        });
        MemFlagsData::trusted().with_alias_region(Some(region))
    }

    /// The address of the registers. Cranelift merges two loads only if they share this value.
    pub fn registers(&mut self) -> Value {
        let read = || self.builder.ins().get_pinned_reg(types::I64);
        *self.registers.get_or_insert_with(read)
    }

    /// Keeps that address from taking up a second register across a call or a branch.
    pub fn forget_registers(&mut self) {
        self.registers = None;
    }

    /// Reads the field of the registers at this offset.
    pub fn register(&mut self, offset: usize) -> Value {
        let flags = self.memory_flags(REGISTER_REGIONS + offset as u32);
        let registers = self.registers();
        self.builder
            .ins()
            .load(types::I64, flags, registers, offset as i32)
    }

    pub fn set_register(&mut self, offset: usize, value: Value) {
        let flags = self.memory_flags(REGISTER_REGIONS + offset as u32);
        let registers = self.registers();
        self.builder
            .ins()
            .store(flags, value, registers, offset as i32);
    }

    /// The address of an array of eight slots on the stack.
    pub fn scratch_array(&mut self) -> Value {
        let slot = *self.scratch.get_or_insert_with(|| {
            let bytes = size_of::<[i64; 8]>() as u32;
            let alignment = SLOT_BYTES.ilog2() as u8;
            let data = StackSlotData::new(StackSlotKind::ExplicitSlot, bytes, alignment);
            self.builder.create_sized_stack_slot(data)
        });
        self.builder.ins().stack_addr(types::I64, slot, 0)
    }

    pub fn write_array(&mut self, array: Value, values: &[Value]) {
        assert!(values.len() <= 8, "an array has eight slots");
        for (&value, offset) in values.iter().zip((0..).step_by(SLOT_BYTES)) {
            self.builder
                .ins()
                .store(MemFlagsData::trusted(), value, array, offset);
        }
    }

    /// Adds to a field of the registers, and returns the sum.
    fn add_to_register(&mut self, offset: usize, amount: i64) -> Value {
        let before = self.register(offset);
        let after = self.builder.ins().iadd_imm_s(before, amount);
        self.set_register(offset, after);
        after
    }

    pub fn call_rust(
        &mut self,
        address: *const (),
        arguments: &[Value],
        results: usize,
    ) -> ir::Inst {
        self.generator
            .call_rust(self.builder, address, arguments, results)
    }

    fn enter(&mut self) {
        if self.function.is_recursive {
            let depth = self.add_to_register(offset_of!(Registers, depth), 1);
            let is_too_deep =
                self.builder
                    .ins()
                    .icmp_imm_s(IntCC::SignedGreaterThan, depth, DEEPEST_CALLS);
            self.fail_if(is_too_deep, Fault::Depth as Reason, None);
            let stack = self.builder.ins().get_stack_pointer(types::I64);
            let lowest = self.register(offset_of!(Registers, lowest_stack));
            let is_too_low = self
                .builder
                .ins()
                .icmp(IntCC::UnsignedLessThan, stack, lowest);
            self.fail_if(is_too_low, Fault::Depth as Reason, None);
        }
        // Calls alone can take for ever, if each function calls the next one twice.
        let size = self.function.size();
        let mut callees = self.function.callees();
        let calls_on = callees.any(|callee| !self.generator.program.functions[callee].is_cold);
        if calls_on || size > 4 * INSTRUCTIONS_IN_A_STEP {
            let steps = self.whole(1 + (size / (4 * INSTRUCTIONS_IN_A_STEP)) as i64);
            self.spend_steps(steps, false, None);
        }
    }

    /// Counts a pass through the loop that starts at this block. In a small innermost loop that
    /// would take a fifth of the time, so fast code leaves it out where the loop is counted
    /// beforehand.
    pub fn step(&mut self, block: BlockId, kind: LoopKind, span: Option<Span>) {
        let later_blocks = self.flow.rest_of_loop(block);
        let all_blocks = later_blocks.iter().chain([&block]);
        let size: usize = all_blocks.map(|&id| self.function.blocks[id].size()).sum();
        let is_innermost = !later_blocks.iter().any(|&id| self.flow.starts_loop(id));
        let is_counted = self.generator.mode == Mode::Fast && kind == LoopKind::Counted;
        if !(is_counted && is_innermost && size <= 2 * INSTRUCTIONS_IN_A_STEP) {
            let steps = self.whole(1 + (size / INSTRUCTIONS_IN_A_STEP) as i64);
            self.spend_steps(steps, kind == LoopKind::UsersWhile, span);
        }
    }

    pub fn spend_steps(&mut self, steps: Value, is_users_while: bool, span: Option<Span>) {
        let before = self.register(offset_of!(Registers, steps));
        let left = self.builder.ins().isub(before, steps);
        self.set_register(offset_of!(Registers, steps), left);
        let is_spent = self
            .builder
            .ins()
            .icmp_imm_s(IntCC::SignedLessThan, left, 0);
        let renewal = self.builder.create_block();
        let next = self.new_block();
        self.builder.set_cold_block(renewal);
        self.builder.ins().brif(is_spent, renewal, &[], next, &[]);
        self.builder.switch_to_block(renewal);
        self.builder.seal_block(renewal);
        let is_users_while = self.whole(is_users_while.into());
        let more_steps = self.generator.more_steps;
        let more_steps = self
            .generator
            .module
            .declare_func_in_func(more_steps, self.builder.func);
        self.builder.ins().call(more_steps, &[is_users_while]);
        self.forget_registers();
        let halted = self.register(offset_of!(Registers, halted));
        self.forget_registers();
        let failure = self.failure_block(Fault::Passed as Reason, span);
        self.branch_from_cold(halted, [failure, next]);
        self.builder.switch_to_block(next);
        self.builder.seal_block(next);
    }

    fn new_block(&mut self) -> ir::Block {
        let block = self.builder.create_block();
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
        block
    }

    fn block(&mut self, id: BlockId, block: &Block) {
        self.is_cold = id > 0 && block.is_cold;
        self.forget_registers();
        if id > 0 {
            self.builder.switch_to_block(self.blocks[id]);
            if !self.flow.starts_loop(id) {
                self.builder.seal_block(self.blocks[id]);
            }
        }
        if self.is_cold {
            self.builder.set_cold_block(self.blocks[id]);
        }
        for instruction in &block.instructions {
            self.instruction(id, instruction);
        }
        self.exit(&block.exit);
    }

    fn exit(&mut self, exit: &Exit) {
        let inputs: Vec<Value> = exit
            .inputs()
            .iter()
            .map(|&input| self.value(input))
            .collect();
        match *exit {
            Exit::Jump(target) => self.jump(self.blocks[target]),
            Exit::Branch(_, targets) => self.branch(inputs[0], targets),
            Exit::Return(_) => {
                if self.function.is_recursive {
                    self.add_to_register(offset_of!(Registers, depth), -1);
                }
                self.return_values(&inputs);
            }
            Exit::Fail(_, span) => self.halt(inputs[0], span),
            Exit::Stop => {
                let reason = self.whole(Fault::Stopped as Reason);
                let no_span = self.whole(0);
                self.call_rust(CALLS.halt as *const (), &[reason, no_span, no_span], 0);
                self.return_zeros();
            }
            Exit::Unreachable => {
                let reason = self.whole(Fault::Unreachable as Reason);
                self.halt(reason, None);
            }
        }
    }

    /// Cranelift puts a branch's second target right after it. That should be the one that stays in
    /// a loop, or else the one that the text has first.
    fn branch(&mut self, mut test: Value, mut targets: [BlockId; 2]) {
        if self.loop_depths[targets[0]] >= self.loop_depths[targets[1]] {
            test = self.builder.ins().icmp_imm_s(IntCC::Equal, test, 0);
            targets.reverse();
        }
        let targets = targets.map(|target| self.blocks[target]);
        if self.is_cold {
            self.branch_from_cold(test, targets);
        } else {
            let [then, otherwise] = targets;
            self.builder.ins().brif(test, then, &[], otherwise, &[]);
        }
    }

    /// Branches by way of two cold blocks. Without them, the code that restores registers on the
    /// way back would lie in the middle of the hot code, which would have to jump over it.
    fn branch_from_cold(&mut self, test: Value, targets: [ir::Block; 2]) {
        let ways = targets.map(|_| self.builder.create_block());
        self.builder.ins().brif(test, ways[0], &[], ways[1], &[]);
        for (way, target) in ways.into_iter().zip(targets) {
            self.builder.set_cold_block(way);
            self.builder.switch_to_block(way);
            self.builder.seal_block(way);
            self.jump(target);
        }
    }

    fn jump(&mut self, target: ir::Block) {
        self.builder.ins().jump(target, &[]);
    }

    /// Goes on only if `condition` is zero.
    pub fn fail_if(&mut self, condition: Value, reason: Reason, span: Option<Span>) {
        let failure = self.failure_block(reason, span);
        let next = self.new_block();
        self.builder.ins().brif(condition, failure, &[], next, &[]);
        self.builder.switch_to_block(next);
        self.builder.seal_block(next);
    }

    /// Goes on only if the function that has just been called did not halt.
    pub fn pass_on_halt(&mut self, span: Option<Span>) {
        self.forget_registers();
        let halted = self.register(offset_of!(Registers, halted));
        self.fail_if(halted, Fault::Passed as Reason, span);
    }

    fn failure_block(&mut self, reason: Reason, span: Option<Span>) -> ir::Block {
        if self.generator.mode == Mode::Fast {
            return self.halt_block();
        }
        let latest = self.failures.last();
        if let Some(&(block, ..)) = latest.filter(|latest| (latest.1, latest.2) == (reason, span)) {
            return block;
        }
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        self.failures.push((block, reason, span));
        block
    }

    fn halt_block(&mut self) -> ir::Block {
        *self.halt_block.get_or_insert_with(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            if self.generator.mode == Mode::Traced {
                for _ in ["reason", "start", "end"] {
                    self.builder.append_block_param(block, types::I64);
                }
            }
            block
        })
    }

    /// Ends the current block by halting.
    fn halt(&mut self, reason: Value, span: Option<Span>) {
        let halt_block = self.halt_block();
        if self.generator.mode == Mode::Fast {
            return self.jump(halt_block);
        }
        let span = span.unwrap_or_default();
        let arguments = [
            reason,
            self.whole(span.start.into()),
            self.whole(span.end.into()),
        ];
        self.builder
            .ins()
            .jump(halt_block, &arguments.map(BlockArg::Value));
    }

    fn finish_failures(&mut self) {
        for (block, reason, span) in std::mem::take(&mut self.failures) {
            self.builder.switch_to_block(block);
            let reason = self.whole(reason);
            self.halt(reason, span);
        }
        let Some(halt_block) = self.halt_block else {
            return;
        };
        self.builder.switch_to_block(halt_block);
        self.forget_registers();
        if self.generator.mode == Mode::Traced {
            let arguments = self.builder.block_params(halt_block).to_vec();
            self.call_rust(CALLS.halt as *const (), &arguments, 0);
        } else {
            let halted = self.whole(1);
            self.set_register(offset_of!(Registers, halted), halted);
        }
        self.return_zeros();
    }

    fn return_zeros(&mut self) {
        let slots = self.function.results.iter();
        let zeros: Vec<Value> = slots.map(|&slot| self.value(Operand::zero(slot))).collect();
        self.return_values(&zeros);
    }

    fn return_values(&mut self, values: &[Value]) {
        if let Some(array) = self.result_array {
            self.write_array(array, values);
            self.builder.ins().return_(&[]);
        } else {
            self.builder.ins().return_(values);
        }
    }
}
