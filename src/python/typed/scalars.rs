//! Keeps an object in locals, and not in memory, if its address is used only to reach its fields.
//! That is how a `range`, or a variable that an inlined function shares, costs nothing.

use std::collections::HashMap;

use super::{Flow, Function, Instruction, Local, Operand, Operation};

/// Returns whether it changed anything.
pub fn keep_objects_in_locals(function: &mut Function, flow: &Flow) -> bool {
    let is_kept = objects_that_stay_here(function, flow);
    if !is_kept.contains(&true) {
        return false;
    }
    let mut fields: HashMap<(Local, i32), Local> = HashMap::new();
    let mut blocks = std::mem::take(&mut function.blocks);
    for block in &mut blocks {
        block.instructions.retain(|instruction| {
            instruction.operation != Operation::Allocate
                || !is_kept[instruction.outputs[0] as usize]
        });
        for instruction in &mut block.instructions {
            let (Operation::Load(access) | Operation::Store(access)) = instruction.operation else {
                continue;
            };
            let object = match instruction.inputs[0] {
                Operand::Local(object) if is_kept[object as usize] => object,
                _ => continue,
            };
            let loaded = instruction.outputs.first().copied();
            let value = loaded.map_or_else(|| instruction.inputs[1], Operand::Local);
            let slot = function.slot_of(value);
            let field = fields.entry((object, access.offset));
            let field = *field.or_insert_with(|| function.new_local(slot));
            *instruction = match loaded {
                Some(loaded) => Instruction::copy(loaded, Operand::Local(field)),
                None => Instruction::copy(field, value),
            };
        }
    }
    function.blocks = blocks;
    true
}

/// For each local, whether it holds a new object whose address goes nowhere else.
fn objects_that_stay_here(function: &Function, flow: &Flow) -> Vec<bool> {
    let mut stays = vec![false; function.locals.len()];
    for instruction in function.instructions() {
        if instruction.operation == Operation::Allocate
            && matches!(instruction.inputs[0], Operand::Whole(_))
        {
            let object = instruction.outputs[0];
            stays[object as usize] = flow.is_single(object);
        }
    }
    for block in &function.blocks {
        let mut escaping: Vec<&Operand> = block.exit.inputs().iter().collect();
        for instruction in &block.instructions {
            let is_access = matches!(
                instruction.operation,
                Operation::Load(_) | Operation::Store(_)
            );
            escaping.extend(&instruction.inputs[usize::from(is_access)..]);
        }
        for operand in escaping {
            if let Operand::Local(local) = operand {
                stays[*local as usize] = false;
            }
        }
    }
    stays
}
