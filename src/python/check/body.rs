//! The state of checking one instance, and the means of writing its code.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::Checker;
use super::cells::{CellId, InstanceId};
use super::describe::Subject;
use super::frame::{Arm, Frame, Position};
use super::instances::{CellOwner, Effect, Fault, Phase, Summary};
use super::types::{Type, Value};
use crate::error::Error;
use crate::python::syntax::tree::{self, Mark, NodeId, Span};
use crate::python::typed::{
    self, Binary, BlockId, Exit, Instruction, Local, Operand, Operands, Operation, Relation, Slot,
};
use crate::python::unit::{Role, Unit};

/// Why the code that is being checked goes no further.
pub enum Dead {
    /// No run gets past this point.
    End,
    Fault(Fault),
}

impl From<Error> for Dead {
    fn from(error: Error) -> Self {
        Self::Fault(Fault {
            error,
            is_about_none: false,
        })
    }
}

pub type Checked<T> = Result<T, Dead>;

pub struct Body<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    /// The instance whose code is being written.
    pub id: InstanceId,
    pub code: typed::Function,
    pub summary: Summary,
    /// The block to which code is added.
    pub block: BlockId,
    /// What is known at the end of each block so far. It is absent if no run gets there.
    facts: Vec<Option<Facts>>,
    /// How many facts have been numbered.
    pub fact_count: usize,
    /// The function that is being walked: the instance's own, or a generator that it loops over.
    pub frame: Frame,
    /// Whether the code only makes the message of a failure.
    pub is_in_message: bool,
    /// The operands that hold an object which was made since this function was called. Changing
    /// such an object changes nothing that was there before.
    pub new_objects: HashSet<Operand>,
}

/// A set of numbered facts, such as that a variable has been set, as bits.
#[derive(Clone, Default)]
pub struct Facts(SmallVec<[u64; 2]>);

impl<'c, 'a> Body<'c, 'a> {
    /// Checks an instance once, and stores its code and summary.
    pub fn check(checker: &'c mut Checker<'a>, id: InstanceId) {
        let instance = &checker.instances[id];
        let invocation = instance.key.invocation.clone();
        let syntax = checker.function(invocation.function);
        let parameters = invocation.slots();
        let at = Position {
            node: 0,
            own_span: syntax.span,
            blame: instance.origin.and_then(|origin| origin.blame),
            trace: None,
            site_key: instance.origin.map_or(0, |origin| origin.site_key),
        };
        let code = typed::Function {
            parameter_count: parameters.len(),
            locals: parameters,
            blocks: vec![typed::Block::default()],
            is_cold: syntax.has(&Mark::Cold),
            is_users: invocation.function.module == checker.user(),
            ..typed::Function::default()
        };
        let mut body = Self {
            checker,
            id,
            summary: Summary::default(),
            block: 0,
            facts: vec![Some(Facts::default())],
            fact_count: 0,
            frame: Frame::new(id, invocation.function, at),
            is_in_message: false,
            new_objects: HashSet::new(),
            code,
        };
        let parameters: Operands = (0..body.code.locals.len() as Local)
            .map(Operand::Local)
            .collect();
        body.attempt(|body| body.run_function(&invocation, &parameters));
        body.attempt(Self::finish_returns);
        let instance = &mut body.checker.instances[id];
        instance.code = body.code;
        instance.code.results = body.checker.cells.type_of(instance.result).slots();
        instance.summary = body.summary;
    }

    fn finish_returns(&mut self) -> Checked<()> {
        let arms = std::mem::take(&mut self.frame.returns);
        let cell = self.checker.instances[self.id].result;
        let result = self.join_in_cell(arms, cell, Subject::Result(self.frame.function))?;
        let is_new = self.is_new(&result);
        if std::mem::replace(&mut self.checker.instances[self.id].returns_new, is_new) != is_new {
            self.checker.cells.outdate_others(cell, self.id);
        }
        self.end_block(Exit::Return(result.slots));
        Ok(())
    }

    pub fn unit(&self) -> &'a Unit {
        self.checker.units[self.frame.function.module]
    }

    pub fn syntax(&self) -> &'a tree::Function {
        self.checker.function(self.frame.function)
    }

    pub fn is_users(&self) -> bool {
        self.unit().role == Role::User
    }

    pub fn phase(&self) -> Phase {
        self.checker.instances[self.id].key.phase
    }

    /// Runs `work` as the check of a node.
    pub fn at<T>(&mut self, node: NodeId, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.at;
        self.frame.at.node = node;
        self.frame.at.own_span = span;
        if self.is_users() {
            self.frame.at.blame = Some(span);
            self.frame.at.trace = Some(span);
        }
        let result = work(self);
        self.frame.at = Position {
            blame: outer.blame.or(self.frame.at.blame),
            trace: outer.trace.or(self.frame.at.trace),
            ..outer
        };
        result
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        let own_place = || self.frame.at.own_span.place(&self.unit().tree.source);
        let place = self
            .frame
            .at
            .blame
            .map_or_else(own_place, |span| self.checker.place(span));
        Error::input(message).at(&place)
    }

    pub fn refuse<T>(&self, message: impl Into<String>, help: impl Into<String>) -> Checked<T> {
        Err(self.error(message).help(help).into())
    }

    /// Stops all checking.
    pub fn give_up<T>(&mut self, error: Error) -> Checked<T> {
        self.checker.fatal.get_or_insert(error);
        Err(Dead::End)
    }

    pub fn describe(&self, of: &Type) -> String {
        self.checker.describe(of)
    }

    pub fn add_effect(&mut self, effect: Effect) {
        if !self.is_in_message {
            self.summary.effects.push((effect, self.frame.at.blame));
        }
    }

    pub fn is_new(&self, value: &Value) -> bool {
        value.of.without_none().is_object() && self.new_objects.contains(&value.operand())
    }

    /// Notes a value as one of the [new objects](Self::new_objects), if `is_new`.
    pub fn new_if(&mut self, is_new: bool, value: Value) -> Value {
        if is_new && value.of.without_none().is_object() {
            self.new_objects.insert(value.operand());
        }
        value
    }

    /// Notes that code outside the library changes an object, or has the library change it. The
    /// library itself changes only what it makes, except in the functions marked `@changes`.
    pub fn note_change(&mut self, object: &Value) {
        if let Type::Object(shape) = *object.of.without_none()
            && self.unit().role != Role::Library
            && !self.is_new(object)
        {
            self.add_effect(Effect::ChangesObject(shape));
        }
    }

    /// Runs `work`. If its code goes no further, that ends the current block and nothing more.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Option<T> {
        match work(self) {
            Ok(result) => return Some(result),
            Err(Dead::Fault(fault)) => self.summary.faults.push(fault),
            Err(Dead::End) => {}
        }
        if self.is_live() {
            self.end_block(Exit::Unreachable);
        }
        None
    }
}

// Blocks, and what is known in them.
impl Body<'_, '_> {
    pub fn new_block(&mut self) -> BlockId {
        self.facts.push(None);
        self.code.new_block()
    }

    pub fn is_live(&self) -> bool {
        self.facts[self.block].is_some()
    }

    /// Goes on in a block, if any run gets there.
    pub fn enter(&mut self, block: BlockId) -> Checked<()> {
        self.block = block;
        if self.is_live() {
            Ok(())
        } else {
            Err(Dead::End)
        }
    }

    /// Lets a block be entered, with what is known now, though no exit leads there yet.
    pub fn open(&mut self, block: BlockId) {
        let Some(known) = self.facts[self.block].clone() else {
            return;
        };
        let facts = self.facts[block].get_or_insert_with(|| known.clone());
        facts.0.truncate(known.0.len());
        for (bits, known) in facts.0.iter_mut().zip(known.0) {
            *bits &= known;
        }
    }

    /// Gives the current block its exit. Code that is added before another is entered never runs.
    pub fn end_block(&mut self, exit: Exit) {
        for &target in exit.targets() {
            self.open(target);
        }
        self.code.blocks[self.block].exit = exit;
        self.block = self.new_block();
    }

    pub fn jump(&mut self, target: BlockId) {
        self.end_block(Exit::Jump(target));
    }

    /// A constant test leads to only one of the blocks, so the other is not even checked.
    pub fn branch(&mut self, test: Operand, then: BlockId, otherwise: BlockId) {
        self.end_block(match test {
            Operand::Whole(0) => Exit::Jump(otherwise),
            Operand::Whole(_) => Exit::Jump(then),
            _ => Exit::Branch(test, [then, otherwise]),
        });
    }

    pub fn knows(&self, fact: usize) -> bool {
        let bits = self.facts[self.block]
            .as_ref()
            .and_then(|facts| facts.0.get(fact / 64));
        bits.is_some_and(|bits| bits >> (fact % 64) & 1 == 1)
    }

    pub fn set_fact(&mut self, fact: usize, holds: bool) {
        if let Some(Facts(words)) = &mut self.facts[self.block] {
            words.resize(words.len().max(fact / 64 + 1), 0);
            words[fact / 64] &= !(1 << (fact % 64));
            words[fact / 64] |= u64::from(holds) << (fact % 64);
        }
    }
}

// Instructions.
impl Body<'_, '_> {
    pub fn emit(&mut self, operation: Operation, inputs: &[Operand], outputs: &[Local]) {
        let mut instruction = Instruction::new(operation, inputs, outputs);
        instruction.span = self.frame.at.trace.filter(|_| !operation.is_removable());
        self.code.blocks[self.block].instructions.push(instruction);
    }

    pub fn new_locals(&mut self, of: &Type) -> Vec<Local> {
        let slots = of.slots().into_iter();
        slots.map(|slot| self.code.new_local(slot)).collect()
    }

    /// The result of an operation that has one.
    pub fn compute(&mut self, operation: Operation, inputs: &[Operand], slot: Slot) -> Operand {
        if let Some(known) = operation.fold(inputs) {
            return known;
        }
        let output = self.code.new_local(slot);
        self.emit(operation, inputs, &[output]);
        Operand::Local(output)
    }

    pub fn binary(&mut self, binary: Binary, left: Operand, right: Operand) -> Operand {
        self.compute(
            Operation::Binary(binary),
            &[left, right],
            self.code.slot_of(left),
        )
    }

    pub fn relate(&mut self, relation: Relation, left: Operand, right: Operand) -> Operand {
        self.compute(Operation::Compare(relation), &[left, right], Slot::Whole)
    }

    pub fn is_zero(&mut self, operand: Operand) -> Operand {
        self.relate(Relation::Equal, operand, Operand::Whole(0))
    }

    pub fn select(&mut self, test: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.compute(
            Operation::Select,
            &[test, then, otherwise],
            self.code.slot_of(then),
        )
    }

    /// A copy of an operand. It keeps its value, and is no constant to the checker.
    pub fn copy_of(&mut self, operand: Operand) -> Operand {
        self.compute(Operation::Copy, &[operand], self.code.slot_of(operand))
    }

    pub fn copy_into(&mut self, locals: &[Local], operands: &[Operand]) {
        for (&local, &operand) in locals.iter().zip(operands) {
            self.emit(Operation::Copy, &[operand], &[local]);
        }
    }

    pub fn word(&mut self, text: &str) -> Value {
        let words = &mut self.checker.cells.words;
        let word = words.word(text);
        Value::new(
            Type::Word(words.set_of([word])),
            Operand::Whole(word as i64),
        )
    }

    /// Fails in play, with the message, if the test is zero.
    pub fn require(&mut self, test: Operand, message: &str) {
        let message = self.word(message).operand();
        self.emit(Operation::Require, &[test, message], &[]);
    }

    /// Fails in play.
    pub fn fail<T>(&mut self, message: &str) -> Checked<T> {
        let message = self.word(message).operand();
        self.end_block(Exit::Fail(message, self.frame.at.trace));
        Err(Dead::End)
    }
}

// Cells, and the joining of values.
impl Body<'_, '_> {
    pub fn own_cell(&mut self, owner: CellOwner) -> CellId {
        let cells = &mut self.checker.instances[self.frame.instance].cells;
        *cells
            .entry(owner)
            .or_insert_with(|| self.checker.cells.new_cell())
    }

    pub fn observe(&mut self, cell: CellId) -> Type {
        self.checker.cells.observe(cell, self.id)
    }

    /// Widens a cell to hold a type. `blame` is where the value comes from.
    pub fn flow(
        &mut self,
        cell: CellId,
        of: &Type,
        subject: Subject<'_>,
        blame: Option<Span>,
    ) -> Checked<()> {
        if of.contains(Type::is_code) {
            if self.is_users()
                || matches!(
                    subject,
                    Subject::Items | Subject::TupleItems | Subject::Field(..)
                )
            {
                return Err(self.checker.storing_error(of, blame).into());
            }
            // Our own code keeps only one function or generator in any one variable.
            self.checker.cells.replace(cell, of);
            return Ok(());
        }
        let Err(clash) = self.checker.cells.flow(cell, of, blame) else {
            return Ok(());
        };
        let error = self.checker.clash_error(&clash, subject, blame);
        self.give_up(error)
    }

    /// Leaves the current block open, as a way to get a value.
    pub fn arm(&mut self, value: Value) -> Arm {
        let next = self.new_block();
        Arm {
            block: std::mem::replace(&mut self.block, next),
            value,
            blame: self.frame.at.blame,
        }
    }

    /// Goes on in a block that all the arms lead to, with the value of whichever ran.
    pub fn join(&mut self, mut arms: Vec<Arm>) -> Checked<Value> {
        let Some(first) = arms.first() else {
            return Err(Dead::End);
        };
        let of = first.value.of.clone();
        if arms.len() == 1 {
            let arm = arms.remove(0);
            self.enter(arm.block)?;
            return Ok(arm.value);
        }
        if arms.iter().all(|arm| arm.value.of == of) {
            return self.join_as(arms, of);
        }
        let cell = self.own_cell(CellOwner::Expression(self.frame.at.node));
        self.join_in_cell(arms, cell, Subject::Expression)
    }

    fn join_in_cell(
        &mut self,
        arms: Vec<Arm>,
        cell: CellId,
        subject: Subject<'_>,
    ) -> Checked<Value> {
        for arm in &arms {
            self.flow(cell, &arm.value.of, subject, arm.blame)?;
        }
        let of = self.observe(cell);
        self.join_as(arms, of)
    }

    fn join_as(&mut self, arms: Vec<Arm>, of: Type) -> Checked<Value> {
        let locals = self.new_locals(&of);
        let after = self.new_block();
        let are_new = arms.iter().all(|arm| self.is_new(&arm.value));
        for arm in arms {
            self.enter(arm.block)?;
            let value = self.convert(arm.value, &of)?;
            self.copy_into(&locals, &value.slots);
            self.jump(after);
        }
        self.enter(after)?;
        let slots = locals.into_iter().map(Operand::Local).collect();
        Ok(self.new_if(are_new, Value { of, slots }))
    }

    /// Adds an arm for the value that `work` gives in a block, if any run gets that far.
    pub fn add_arm(
        &mut self,
        arms: &mut Vec<Arm>,
        block: BlockId,
        work: impl FnOnce(&mut Self) -> Checked<Value>,
    ) {
        let value = self.attempt(|body| {
            body.enter(block)?;
            work(body)
        });
        arms.extend(value.map(|value| self.arm(value)));
    }

    /// The value that `then` gives if the test is not zero, and else the value that `otherwise`
    /// gives.
    pub fn either(
        &mut self,
        test: Operand,
        then: impl FnOnce(&mut Self) -> Checked<Value>,
        otherwise: impl FnOnce(&mut Self) -> Checked<Value>,
    ) -> Checked<Value> {
        let [yes, no] = [self.new_block(), self.new_block()];
        self.branch(test, yes, no);
        let mut arms = Vec::new();
        self.add_arm(&mut arms, yes, then);
        self.add_arm(&mut arms, no, otherwise);
        self.join(arms)
    }
}
