//! Optimises a whole program: it merges equal functions, inlines calls, and drops what is unused.

use std::collections::HashMap;

use super::simplify::simplify;
use super::{
    Block, BlockId, Exit, Function, Instruction, Local, Operand, Operation, Program, Slot,
};
use crate::python::interface::Mode;

// The limits are in `Function::size`. They were chosen by timing the example games: larger ones
// make compiling slower and play no faster.

/// A function this small costs little more than a call of it.
const ALWAYS_INLINED: usize = 24;
const INLINED_AT_EACH_CALL: usize = 120;
const INLINED_AT_ITS_ONLY_CALL: usize = 1_500;
/// Cranelift's time grows faster than a function's size.
const LARGEST_CALLER: usize = 3_000;

pub fn optimise(program: &mut Program, mode: Mode) {
    simplify_used_functions(program, mode);
    let order = callees_first(program);
    merge_equal_functions(program, &order);
    let order = callees_first(program);
    let mut inliner = Inliner {
        call_counts: vec![0; program.functions.len()],
        is_played: vec![false; program.functions.len()],
        allocates: vec![true; program.functions.len()],
        mode,
    };
    inliner.survey(program, &order);
    for &id in &order {
        inliner.finish(&mut program.functions, id);
    }
    keep_only_used_functions(program);
}

/// A function whose only calls are simplified away is never looked at.
fn simplify_used_functions(program: &mut Program, mode: Mode) {
    let mut is_seen = vec![false; program.functions.len()];
    let mut pending = [&program.top_levels[..], &program.entries].concat();
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_seen[id], true) {
            let function = &mut program.functions[id];
            settle_constants(function, mode, program.site_count);
            simplify(function);
            pending.extend(function.callees());
        }
    }
}

fn settle_constants(function: &mut Function, mode: Mode, site_count: usize) {
    for block in &mut function.blocks {
        for instruction in &mut block.instructions {
            let constant = match instruction.operation {
                Operation::IsTraced => Some(i64::from(mode == Mode::Traced)),
                Operation::SiteCount => Some(site_count as i64),
                _ => None,
            };
            if let Some(constant) = constant {
                *instruction = Instruction::copy(instruction.outputs[0], Operand::Whole(constant));
            }
            if mode == Mode::Fast {
                instruction.span = None;
            }
        }
        if mode == Mode::Fast && matches!(block.exit, Exit::Fail(..)) {
            block.exit = Exit::Fail(Operand::Whole(0), None);
        }
    }
}

/// The functions in use, each after those that it calls. Where calls go in a circle, the function
/// by which the circle is entered is marked as recursive.
fn callees_first(program: &mut Program) -> Vec<usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        NotYet,
        Begun,
        Done,
    }
    let mut visits = vec![Visit::NotYet; program.functions.len()];
    let mut order = Vec::new();
    let roots = program.top_levels.iter().chain(&program.entries);
    // Each function to visit, and whether its callees have been visited.
    let mut pending: Vec<(usize, bool)> = roots.map(|&root| (root, false)).collect();
    while let Some((id, is_leaving)) = pending.pop() {
        match visits[id] {
            _ if is_leaving => {
                visits[id] = Visit::Done;
                order.push(id);
            }
            Visit::NotYet => {
                visits[id] = Visit::Begun;
                pending.push((id, true));
                pending.extend(
                    program.functions[id]
                        .callees()
                        .map(|callee| (callee, false)),
                );
            }
            Visit::Begun => program.functions[id].is_recursive = true,
            Visit::Done => {}
        }
    }
    order
}

/// The library is compiled once for each place that calls it, which gives many equal functions.
fn merge_equal_functions(program: &mut Program, order: &[usize]) {
    let mut new_ids: Vec<usize> = (0..program.functions.len()).collect();
    let mut known: HashMap<Function, usize> = HashMap::new();
    for &id in order {
        let function = &mut program.functions[id];
        rename_callees(function, &new_ids);
        if !function.is_recursive {
            new_ids[id] = *known.entry(function.clone()).or_insert(id);
        }
    }
}

fn rename_callees(function: &mut Function, new_ids: &[usize]) {
    for instruction in function
        .blocks
        .iter_mut()
        .flat_map(|block| &mut block.instructions)
    {
        if let Operation::Call(callee) | Operation::CallbackAddress(callee) =
            &mut instruction.operation
        {
            *callee = new_ids[*callee];
        }
    }
}

fn keep_only_used_functions(program: &mut Program) {
    let mut new_ids = vec![0; program.functions.len()];
    let mut used = Vec::new();
    for id in callees_first(program) {
        new_ids[id] = used.len();
        used.push(std::mem::take(&mut program.functions[id]));
    }
    for function in &mut used {
        rename_callees(function, &new_ids);
    }
    for root in program.top_levels.iter_mut().chain(&mut program.entries) {
        *root = new_ids[*root];
    }
    program.functions = used;
}

/// Each list has an item for each function.
struct Inliner {
    call_counts: Vec<usize>,
    /// Whether an entry leads to it, other than through a cold function. The rest rarely runs.
    is_played: Vec<bool>,
    /// Whether it may leave new memory in use when it returns.
    allocates: Vec<bool>,
    mode: Mode,
}

impl Inliner {
    fn survey(&mut self, program: &Program, order: &[usize]) {
        for &entry in &program.entries {
            self.is_played[entry] = true;
        }
        for &id in order.iter().rev() {
            for callee in program.functions[id].callees() {
                self.call_counts[callee] += 1;
                self.is_played[callee] |= self.is_played[id] && !program.functions[callee].is_cold;
            }
        }
    }

    /// Gives a function its final form. Its callees have theirs, unless they are recursive.
    fn finish(&mut self, functions: &mut [Function], id: usize) {
        let mut function = functions[id].clone();
        if self.is_played[id] {
            self.inline_calls(&mut function, functions);
        }
        let allocates = function
            .instructions()
            .any(|instruction| match instruction.operation {
                Operation::Call(callee) => self.allocates[callee],
                operation => operation == Operation::Allocate,
            });
        if allocates && function.frees_its_memory {
            release_memory_on_return(&mut function);
        }
        self.allocates[id] = allocates && !function.frees_its_memory;
        functions[id] = function;
    }

    fn inline_calls(&self, caller: &mut Function, functions: &[Function]) {
        let size_before = caller.size();
        let mut size = size_before;
        let mut pending: Vec<BlockId> = (0..caller.blocks.len()).rev().collect();
        while let Some(block) = pending.pop() {
            let is_cold = caller.blocks[block].is_cold;
            let mut instructions = caller.blocks[block].instructions.iter().enumerate();
            let call =
                instructions.find_map(|(position, instruction)| match instruction.operation {
                    Operation::Call(id)
                        if !is_cold && self.is_worth_inlining(functions, id, size) =>
                    {
                        Some((position, &functions[id]))
                    }
                    _ => None,
                });
            if let Some((position, callee)) = call {
                size += callee.size();
                pending.push(inline_call(caller, block, position, callee));
            }
        }
        if size > size_before {
            simplify(caller);
        }
    }

    fn is_worth_inlining(&self, functions: &[Function], id: usize, caller_size: usize) -> bool {
        let callee = &functions[id];
        let is_named_in_failures = self.mode == Mode::Traced && callee.is_users;
        if callee.is_recursive || callee.is_cold || is_named_in_failures {
            return false;
        }
        let largest = match self.mode {
            _ if caller_size > 2 * LARGEST_CALLER => 0,
            Mode::Fast if caller_size > LARGEST_CALLER => ALWAYS_INLINED,
            Mode::Fast if self.call_counts[id] == 1 => INLINED_AT_ITS_ONLY_CALL,
            Mode::Fast => INLINED_AT_EACH_CALL,
            Mode::Traced => ALWAYS_INLINED,
        };
        callee.size() <= largest
    }
}

/// Replaces a call by the callee's blocks. Returns the new block that holds what followed the call.
fn inline_call(
    caller: &mut Function,
    block: BlockId,
    position: usize,
    callee: &Function,
) -> BlockId {
    let first_local = caller.locals.len() as Local;
    caller.locals.extend(&callee.locals);
    let after = caller.new_block();
    let first_block = caller.blocks.len();

    let before = &mut caller.blocks[block];
    let rest = before.instructions.split_off(position + 1);
    let call = before
        .instructions
        .pop()
        .expect("the call is at this position");
    for (parameter, &argument) in (first_local..).zip(&call.inputs) {
        before
            .instructions
            .push(Instruction::copy(parameter, argument));
    }
    caller.blocks[after] = Block {
        instructions: rest,
        exit: std::mem::replace(&mut before.exit, Exit::Jump(first_block)),
        is_cold: false,
    };

    for original in &callee.blocks {
        let mut copy = original.clone();
        copy.rename_locals(|local| local + first_local);
        for instruction in &mut copy.instructions {
            instruction.span = instruction.span.or(call.span);
        }
        for target in copy.exit.targets_mut() {
            *target += first_block;
        }
        match &mut copy.exit {
            Exit::Return(results) => {
                for (&output, &result) in call.outputs.iter().zip(&*results) {
                    copy.instructions.push(Instruction::copy(output, result));
                }
                copy.exit = Exit::Jump(after);
            }
            Exit::Fail(_, span) => *span = span.or(call.span),
            _ => {}
        }
        caller.blocks.push(copy);
    }
    after
}

fn release_memory_on_return(function: &mut Function) {
    let mark = function.new_local(Slot::Whole);
    let marking = Instruction::new(Operation::MarkMemory, &[], &[mark]);
    function.blocks[0].instructions.insert(0, marking);
    for block in &mut function.blocks {
        if matches!(block.exit, Exit::Return(_)) {
            let release = Instruction::new(Operation::ReleaseMemory, &[Operand::Local(mark)], &[]);
            block.instructions.push(release);
        }
    }
}
