//! Tidies one function: constants, copies, branches whose outcome is known, and unused values.
//!
//! Cranelift would do some of this. But it would not see through objects, it takes longer over it,
//! and the inliner needs to know how large a function really is.

use super::scalars::keep_objects_in_locals;
use super::{Binary, Block, BlockId, Exit, Flow, Function, Instruction, Local, Operand, Operation};

/// Each round can make work for the next. Later rounds than these find next to nothing.
const MOST_ROUNDS: usize = 6;

/// A block is copied into its predecessor, to settle its branch, only if it is this short.
const LONGEST_COPIED_BLOCK: usize = 4;

pub fn simplify(function: &mut Function) {
    for _ in 0..MOST_ROUNDS {
        function.sort_blocks();
        join_blocks(function);
        function.sort_blocks();
        let flow = Flow::of(function);
        let mut has_changed = propagate_values(function, &flow);
        remove_unused_values(function);
        has_changed |= keep_objects_in_locals(function, &flow);
        has_changed |= thread_jumps(function);
        if !has_changed {
            break;
        }
    }
    function.sort_blocks();
    spread_coldness(function);
    renumber_locals(function);
}

/// A block is cold if it can lead only to a halt, or if only cold blocks lead to it.
fn spread_coldness(function: &mut Function) {
    let mut always_halts = vec![false; function.blocks.len()];
    for (id, block) in function.blocks.iter().enumerate().rev() {
        let mut targets = block.exit.targets().iter();
        let returns = matches!(block.exit, Exit::Return(_));
        always_halts[id] = !returns && targets.all(|&target| always_halts[target]);
    }
    for (id, sources) in function.predecessors().iter().enumerate().skip(1) {
        let mut earlier = sources.iter().filter(|&&source| source < id);
        let follows_cold = earlier.all(|&source| function.blocks[source].is_cold);
        function.blocks[id].is_cold |= always_halts[id] || follows_cold;
    }
}

/// Skips empty blocks, and appends a block to the only block that leads to it.
fn join_blocks(function: &mut Function) {
    for id in (0..function.blocks.len()).rev() {
        let mut exit = function.blocks[id].exit.clone();
        for target in exit.targets_mut() {
            let block = &function.blocks[*target];
            if let (Exit::Jump(next), [], false) =
                (&block.exit, &block.instructions[..], block.is_cold)
            {
                *target = *next;
            }
        }
        function.blocks[id].exit = exit;
    }
    function.sort_blocks();
    let predecessors = function.predecessors();
    for id in 0..function.blocks.len() {
        while let Exit::Jump(next) = function.blocks[id].exit
            && predecessors[next].len() == 1
            && next != id
        {
            let next = std::mem::take(&mut function.blocks[next]);
            let block = &mut function.blocks[id];
            block.instructions.extend(next.instructions);
            block.exit = next.exit;
            block.is_cold |= next.is_cold;
        }
    }
}

/// What the locals are known to equal, on the way through the blocks.
struct Values<'a> {
    flow: &'a Flow,
    /// Each local's value, and the block in which that holds. A single local's holds everywhere.
    known: Vec<Option<(Operand, BlockId)>>,
    /// For a local that is a sum of a single local and a constant, those two.
    offsets: Vec<Option<(Local, i32)>>,
}

impl Values<'_> {
    fn substitute(&self, operands: &mut [Operand], block: BlockId) {
        for operand in operands {
            if let Operand::Local(local) = *operand
                && let Some((value, home)) = self.known[local as usize]
                && (home == block || self.flow.is_single(local))
            {
                *operand = value;
            }
        }
    }

    fn is_fixed(&self, operand: Operand) -> bool {
        match operand {
            Operand::Local(local) => self.flow.is_single(local),
            _ => true,
        }
    }

    fn learn(&mut self, instruction: &Instruction, block: BlockId) {
        for &output in &instruction.outputs {
            self.known[output as usize] = None;
        }
        match (
            instruction.operation,
            &instruction.inputs[..],
            &instruction.outputs[..],
        ) {
            (Operation::Copy, &[value], &[output]) if self.is_fixed(value) => {
                self.known[output as usize] = Some((value, block));
            }
            (
                Operation::Binary(Binary::Add),
                &[Operand::Local(base), Operand::Whole(offset)],
                &[sum],
            ) if self.flow.is_single(base) && self.flow.is_single(sum) => {
                let offset = i16::try_from(offset).ok();
                self.offsets[sum as usize] = offset.map(|offset| (base, offset.into()));
            }
            _ => {}
        }
    }

    /// Moves a constant that is added to an address into the load or store that uses it.
    fn fold_offset(&self, instruction: &mut Instruction) {
        if let Operation::Load(access) | Operation::Store(access) = &mut instruction.operation
            && let Operand::Local(address) = instruction.inputs[0]
            && let Some((base, offset)) = self.offsets[address as usize]
        {
            access.offset += offset;
            instruction.inputs[0] = Operand::Local(base);
        }
    }
}

/// Returns whether it worked out an operation or a branch.
fn propagate_values(function: &mut Function, flow: &Flow) -> bool {
    let mut values = Values {
        flow,
        known: vec![None; function.locals.len()],
        offsets: vec![None; function.locals.len()],
    };
    let mut has_folded = false;
    for (id, block) in function.blocks.iter_mut().enumerate() {
        for instruction in &mut block.instructions {
            values.substitute(&mut instruction.inputs, id);
            values.fold_offset(instruction);
            if let Some(result) = instruction.operation.fold(&instruction.inputs) {
                *instruction = Instruction::copy(instruction.outputs[0], result);
                has_folded = true;
            }
            values.learn(instruction, id);
        }
        block.instructions.retain(|instruction| {
            let is_require = instruction.operation == Operation::Require;
            !(is_require && matches!(instruction.inputs[0], Operand::Whole(1..)))
        });
        values.substitute(block.exit.inputs_mut(), id);
        if let Exit::Branch(Operand::Whole(test), targets) = block.exit {
            block.exit = Exit::Jump(targets[usize::from(test == 0)]);
            has_folded = true;
        }
    }
    has_folded
}

fn remove_unused_values(function: &mut Function) {
    let mut uses = vec![0_u32; function.locals.len()];
    for operand in function.blocks.iter().flat_map(Block::inputs) {
        if let Operand::Local(local) = operand {
            uses[*local as usize] += 1;
        }
    }
    // Going backwards, a value that only unused values use is found in the same pass.
    for block in function.blocks.iter_mut().rev() {
        block.instructions.reverse();
        block.instructions.retain(|instruction| {
            if !instruction.operation.is_removable() || uses[instruction.outputs[0] as usize] > 0 {
                return true;
            }
            for operand in &instruction.inputs {
                if let Operand::Local(local) = operand {
                    uses[*local as usize] -= 1;
                }
            }
            false
        });
        block.instructions.reverse();
    }
}

/// Where a block jumps to a short one that only branches on what the first has worked out, it takes
/// a copy of that one. An inlined `return True` thus leads to the body of the caller's `if`.
fn thread_jumps(function: &mut Function) -> bool {
    let mut has_threaded = false;
    for id in 0..function.blocks.len() {
        let block = &function.blocks[id];
        let Exit::Jump(next) = block.exit else {
            continue;
        };
        let next = &function.blocks[next];
        let mut operations = next
            .instructions
            .iter()
            .map(|instruction| instruction.operation);
        if next.instructions.len() > LONGEST_COPIED_BLOCK
            || !operations.all(Operation::is_removable)
        {
            continue;
        }
        let only_branches = next.size() == 1 && matches!(next.exit, Exit::Branch(..));
        let exit = match settled_target(block, next) {
            Some(target) => Exit::Jump(target),
            None if only_branches => next.exit.clone(),
            None => continue,
        };
        let copied = next.instructions.clone();
        function.blocks[id].instructions.extend(copied);
        function.blocks[id].exit = exit;
        has_threaded = true;
    }
    has_threaded
}

/// Where the branch of `next` goes after `block`, if the last constants of `block` settle that.
fn settled_target(block: &Block, next: &Block) -> Option<BlockId> {
    let Exit::Branch(test, targets) = next.exit else {
        return None;
    };
    let last_few = block
        .instructions
        .len()
        .saturating_sub(4 * LONGEST_COPIED_BLOCK);
    let mut constants: Vec<(Operand, Operand)> = Vec::new();
    for instruction in block.instructions[last_few..]
        .iter()
        .chain(&next.instructions)
    {
        let mut inputs = instruction.inputs.clone();
        for input in &mut inputs {
            *input = value_among(&constants, *input);
        }
        let result = match instruction.operation {
            Operation::Copy => Some(inputs[0]),
            operation => operation.fold(&inputs),
        };
        let constant = result.filter(|result| !matches!(result, Operand::Local(_)));
        for &output in &instruction.outputs {
            let output = Operand::Local(output);
            constants.push((output, constant.unwrap_or(output)));
        }
    }
    match value_among(&constants, test) {
        Operand::Whole(test) => Some(targets[usize::from(test == 0)]),
        _ => None,
    }
}

/// The latest value that a list of `(local, value)` gives to an operand, or else the operand.
fn value_among(values: &[(Operand, Operand)], operand: Operand) -> Operand {
    let latest = values.iter().rfind(|(local, _)| *local == operand);
    latest.map_or(operand, |&(_, value)| value)
}

/// Numbers the locals in the order of their first use, so that like functions become equal.
fn renumber_locals(function: &mut Function) {
    let mut slots = function.locals[..function.parameter_count].to_vec();
    let mut new_names: Vec<Option<Local>> = (0..slots.len() as Local).map(Some).collect();
    new_names.resize(function.locals.len(), None);
    for block in &mut function.blocks {
        block.rename_locals(|local| {
            *new_names[local as usize].get_or_insert_with(|| {
                slots.push(function.locals[local as usize]);
                slots.len() as Local - 1
            })
        });
    }
    function.locals = slots;
}
