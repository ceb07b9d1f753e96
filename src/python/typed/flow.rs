//! The order of a function's blocks, its loops, and which locals are assigned only once.

use std::collections::BTreeSet;

use super::{BlockId, Function, Local, Operand};

impl Function {
    /// Drops the blocks that nothing reaches, and puts the others in reverse postorder. A jump then
    /// goes backwards only to repeat a loop.
    pub fn sort_blocks(&mut self) {
        let mut postorder = Vec::new();
        let mut is_seen = vec![false; self.blocks.len()];
        // Each block on the path, with how many of its targets have been tried.
        let mut path = vec![(0, 0)];
        while let Some((block, tried)) = path.pop() {
            // The last target is tried first, so that the first comes next in the final order.
            let Some(&target) = self.blocks[block].exit.targets().iter().nth_back(tried) else {
                postorder.push(block);
                continue;
            };
            path.push((block, tried + 1));
            if !std::mem::replace(&mut is_seen[target], true) {
                path.push((target, 0));
            }
        }
        let mut new_ids = vec![0; self.blocks.len()];
        let mut sorted = Vec::with_capacity(postorder.len());
        for &block in postorder.iter().rev() {
            new_ids[block] = sorted.len();
            sorted.push(std::mem::take(&mut self.blocks[block]));
        }
        for target in sorted.iter_mut().flat_map(|block| block.exit.targets_mut()) {
            *target = new_ids[*target];
        }
        self.blocks = sorted;
    }

    pub fn predecessors(&self) -> Vec<Vec<BlockId>> {
        let mut predecessors = vec![Vec::new(); self.blocks.len()];
        for (id, block) in self.blocks.iter().enumerate() {
            for &target in block.exit.targets() {
                predecessors[target].push(id);
            }
        }
        predecessors
    }
}

/// Facts about a function whose blocks are [sorted](Function::sort_blocks).
pub struct Flow {
    pub predecessors: Vec<Vec<BlockId>>,
    /// For each local, whether one assignment comes before every use, and there is no other.
    is_single: Vec<bool>,
}

impl Flow {
    pub fn of(function: &Function) -> Self {
        let predecessors = function.predecessors();
        let dominance = Dominance::of(&predecessors);
        let mut assigned_in = vec![None; function.locals.len()];
        assigned_in[..function.parameter_count].fill(Some(0));
        let mut is_single = vec![true; function.locals.len()];
        for (id, block) in function.blocks.iter().enumerate() {
            let steps = block.instructions.iter();
            let steps =
                steps.map(|instruction| (&instruction.inputs[..], &instruction.outputs[..]));
            for (inputs, outputs) in steps.chain([(block.exit.inputs(), &[][..])]) {
                for &input in inputs {
                    if let Operand::Local(local) = input {
                        let home = assigned_in[local as usize];
                        is_single[local as usize] &=
                            home.is_some_and(|home| dominance.holds(home, id));
                    }
                }
                for &output in outputs {
                    is_single[output as usize] &=
                        assigned_in[output as usize].replace(id).is_none();
                }
            }
        }
        Self {
            predecessors,
            is_single,
        }
    }

    pub fn is_single(&self, local: Local) -> bool {
        self.is_single[local as usize]
    }

    pub fn starts_loop(&self, block: BlockId) -> bool {
        let last = self.predecessors[block].last();
        last.is_some_and(|&last| last >= block)
    }

    /// The later blocks that can lead back to this one. A block that leaves the loop is not one.
    pub fn rest_of_loop(&self, start: BlockId) -> BTreeSet<BlockId> {
        let mut blocks = BTreeSet::new();
        let mut pending = self.predecessors[start].clone();
        while let Some(block) = pending.pop() {
            if block > start && blocks.insert(block) {
                pending.extend(&self.predecessors[block]);
            }
        }
        blocks
    }

    /// For each block, how many loops it is in.
    pub fn loop_depths(&self) -> Vec<usize> {
        let mut depths = vec![0; self.predecessors.len()];
        for start in (0..depths.len()).filter(|&block| self.starts_loop(block)) {
            for block in self.rest_of_loop(start).into_iter().chain([start]) {
                depths[block] += 1;
            }
        }
        depths
    }
}

/// Which blocks every path to a block must pass. Each block has a range of numbers that holds the
/// ranges of the blocks which it dominates.
struct Dominance {
    first: Vec<usize>,
    count: Vec<usize>,
}

impl Dominance {
    fn of(predecessors: &[Vec<BlockId>]) -> Self {
        let parents = immediate_dominators(predecessors);
        let mut count = vec![1; parents.len()];
        for block in (1..parents.len()).rev() {
            count[parents[block]] += count[block];
        }
        let mut first = vec![0; parents.len()];
        let mut next_free = vec![1; parents.len()];
        for block in 1..parents.len() {
            first[block] = next_free[parents[block]];
            next_free[parents[block]] += count[block];
            next_free[block] = first[block] + 1;
        }
        Self { first, count }
    }

    fn holds(&self, earlier: BlockId, later: BlockId) -> bool {
        let range = self.first[earlier]..self.first[earlier] + self.count[earlier];
        range.contains(&self.first[later])
    }
}

/// The iterative method of Cooper, Harvey and Kennedy.
fn immediate_dominators(predecessors: &[Vec<BlockId>]) -> Vec<BlockId> {
    const UNKNOWN: BlockId = BlockId::MAX;
    let mut parents = vec![UNKNOWN; predecessors.len()];
    parents[0] = 0;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (block, sources) in predecessors.iter().enumerate().skip(1) {
            let known = sources
                .iter()
                .copied()
                .filter(|&source| parents[source] != UNKNOWN);
            let parent = known.reduce(|first, second| common_dominator(&parents, first, second));
            let parent = parent.expect("a sorted block follows one of its predecessors");
            has_changed |= std::mem::replace(&mut parents[block], parent) != parent;
        }
    }
    parents
}

fn common_dominator(parents: &[BlockId], mut first: BlockId, mut second: BlockId) -> BlockId {
    while first != second {
        if first > second {
            first = parents[first];
        } else {
            second = parents[second];
        }
    }
    first
}
