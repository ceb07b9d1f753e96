//! Checks statements.

use super::Purpose;
use super::arguments::Arguments;
use super::body::{Body, Checked, Dead};
use super::frame::Item;
use super::types::{Invocation, Type, Value};
use crate::python::interface::Mode;
use crate::python::syntax::tree::{
    Expression, ExpressionKind, Loop, Mark, Operator, Statement, StatementKind, TOP_LEVEL,
};
use crate::python::typed::{BlockId, Exit, LoopKind, Operand, Operation, Slot};

impl Body<'_, '_> {
    /// Walks the frame's function. `slots` holds what it captured, and its arguments.
    pub fn run_function(&mut self, invocation: &Invocation, slots: &[Operand]) -> Checked<()> {
        let syntax = self.syntax();
        self.at(0, syntax.span, |body| {
            body.set_up_variables(invocation, slots)
        })?;
        let ended = self.attempt(|body| body.statements(&syntax.body));
        if self.frame.function.index == TOP_LEVEL {
            self.finish_top_level();
        }
        ended.ok_or(Dead::End)?;
        self.at(0, syntax.span, |body| body.return_value(Value::none()))
    }

    pub fn statements(&mut self, statements: &[Statement]) -> Checked<()> {
        for statement in statements {
            self.at(statement.id, statement.span, |body| {
                body.statement(statement)
            })?;
        }
        Ok(())
    }

    /// Checks statements in a block, if any run gets there, and goes on from them to `next`.
    fn statements_between(&mut self, block: BlockId, statements: &[Statement], next: BlockId) {
        self.attempt(|body| {
            body.enter(block)?;
            body.statements(statements)?;
            body.jump(next);
            Ok(())
        });
    }

    fn statement(&mut self, statement: &Statement) -> Checked<()> {
        match &statement.kind {
            StatementKind::Expression(expression) => self.expression(expression).map(drop),
            StatementKind::Assign(targets, value) => {
                let value = self.expression(value)?;
                for target in targets {
                    self.assign(target, value.clone())?;
                }
                Ok(())
            }
            StatementKind::Update(target, operator, value) => self.update(target, *operator, value),
            StatementKind::If(arms, otherwise) => self.if_statement(arms, otherwise),
            StatementKind::While(test, body) => self.while_loop(test, body),
            StatementKind::For(target, items, body) => self.for_loop(target, items, body),
            StatementKind::Continue | StatementKind::Break => {
                let &[next_pass, after] = self.frame.loops.last().expect("parsing finds the loop");
                let is_break = matches!(statement.kind, StatementKind::Break);
                self.jump(if is_break { after } else { next_pass });
                Err(Dead::End)
            }
            StatementKind::Return(value) if let Some(converter) = self.result_converter() => {
                self.return_converted(value, &converter)
            }
            StatementKind::Return(value) => {
                let value = self.expression(value)?;
                self.return_value(value)
            }
            StatementKind::Yield(item) => {
                let item = self.expression(item)?;
                self.yield_item(item)
            }
            StatementKind::Fail(message) => self.failure(message),
        }
    }

    /// The name of the function of `_host` that gets each value which this function returns. There
    /// is none if the user's file uses the function itself, since it would then see the difference.
    fn result_converter(&self) -> Option<String> {
        let syntax = self.syntax();
        if self.frame.function.module != self.checker.user() {
            return None;
        }
        let converter = format!("returned_by_{}", syntax.name);
        self.checker.find("_host", &converter)?;
        let functions = &self.unit().tree.functions;
        let mut reads = functions.iter().flat_map(|other| &other.mentions.read);
        let namesakes = functions.iter().filter(|other| other.name == syntax.name);
        let is_used = reads.any(|(name, _)| *name == syntax.name);
        (!is_used && namesakes.count() == 1).then_some(converter)
    }

    /// Each side of `a if test else b` is converted by itself, so the two may differ in type.
    fn return_converted(&mut self, value: &Expression, converter: &str) -> Checked<()> {
        let ExpressionKind::If(parts) = &value.kind else {
            let value = self.expression(value)?;
            let converter = self.top_level_name("_host", converter)?;
            let converted = self.call(converter, Arguments::positional(vec![value]))?;
            return self.return_value(converted);
        };
        let [test, then, otherwise] = &**parts;
        let [yes, no] = [self.new_block(), self.new_block()];
        self.condition(test, yes, no);
        for (block, side) in [(yes, then), (no, otherwise)] {
            self.attempt(|body| {
                body.enter(block)?;
                body.return_converted(side, converter)
            });
        }
        Err(Dead::End)
    }

    fn return_value(&mut self, value: Value) -> Checked<()> {
        match &self.frame.iteration {
            Some(iteration) => self.jump(iteration.end),
            None => {
                let arm = self.arm(value);
                self.frame.returns.push(arm);
            }
        }
        Err(Dead::End)
    }

    fn yield_item(&mut self, value: Value) -> Checked<()> {
        let resume = self.new_block();
        self.open(resume);
        let block = self.arm(value.clone()).block;
        let iteration = self
            .frame
            .iteration
            .as_mut()
            .expect("only a generator yields");
        if iteration
            .item
            .replace(Item {
                block,
                value,
                resume,
            })
            .is_some()
        {
            return Err(self.error("a generator can reach only one `yield`").into());
        }
        self.enter(resume)
    }

    /// The message is worked out only in traced code.
    fn failure(&mut self, message: &Expression) -> Checked<()> {
        // A user's message is checked in any case, since it may have errors.
        if self.is_users() || self.checker.purpose == Purpose::Code(Mode::Traced) {
            let [traced, untraced] = [self.new_block(), self.new_block()];
            let is_traced = self.compute(Operation::IsTraced, &[], Slot::Whole);
            self.branch(is_traced, traced, untraced);
            self.attempt(|body| {
                body.enter(traced)?;
                body.fail_with(message)
            });
            self.enter(untraced)?;
        }
        self.fail("")
    }

    fn fail_with(&mut self, message: &Expression) -> Checked<()> {
        self.code.blocks[self.block].is_cold = true;
        let is_ours = !self.is_users();
        let was_in_message = std::mem::replace(&mut self.is_in_message, is_ours);
        let message = self.expression(message);
        self.is_in_message = was_in_message;
        let message = message?;
        if !matches!(message.of, Type::Word(_)) {
            return Err(self.error("the message of a failure must be text").into());
        }
        self.end_block(Exit::Fail(message.operand(), self.frame.at.trace));
        Ok(())
    }

    fn if_statement(
        &mut self,
        arms: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
    ) -> Checked<()> {
        let after = self.new_block();
        for (test, statements) in arms {
            let [yes, no] = [self.new_block(), self.new_block()];
            self.condition(test, yes, no);
            self.statements_between(yes, statements, after);
            if self.enter(no).is_err() {
                break;
            }
        }
        self.statements_between(self.block, otherwise, after);
        self.enter(after)
    }

    /// A variable that a loop assigns may have any value in the next pass.
    fn forget_what_changes(&mut self, looped: &Loop) {
        for name in &looped.assigned {
            self.forget_value(name);
        }
    }

    fn while_loop(&mut self, test: &Expression, looped: &Loop) -> Checked<()> {
        let [head, pass, ended, after] = [(); 4].map(|()| self.new_block());
        self.forget_what_changes(looped);
        self.jump(head);
        self.enter(head)?;
        let kind = if self.is_users() {
            LoopKind::UsersWhile
        } else if self.syntax().has(&Mark::Counted) {
            LoopKind::Counted
        } else {
            LoopKind::Other
        };
        self.emit(Operation::Step(kind), &[], &[]);
        self.condition(test, pass, ended);
        self.loop_body(pass, looped, [head, after]);
        self.statements_between(ended, &looped.otherwise, after);
        self.enter(after)
    }

    /// `exits` is where `continue` and `break` lead.
    fn loop_body(&mut self, block: BlockId, looped: &Loop, exits: [BlockId; 2]) {
        self.frame.loops.push(exits);
        self.statements_between(block, &looped.body, exits[0]);
        self.frame.loops.pop();
    }

    fn for_loop(&mut self, target: &Expression, items: &Expression, looped: &Loop) -> Checked<()> {
        let after = self.new_block();
        let value = self.expression(items)?;
        self.forget_what_changes(looped);
        let iteration = self.at(items.id, items.span, |body| body.iterate(value))?;
        if let Some(item) = iteration.item {
            self.attempt(|body| {
                body.enter(item.block)?;
                body.assign(target, item.value)
            });
            self.loop_body(self.block, looped, [item.resume, after]);
        }
        self.statements_between(iteration.end, &looped.otherwise, after);
        self.enter(after)
    }

    pub fn assign(&mut self, target: &Expression, value: Value) -> Checked<()> {
        self.at(target.id, target.span, |body| match &target.kind {
            ExpressionKind::Name(name) => body.assign_name(name, value),
            ExpressionKind::Tuple(targets) => body.unpack(targets, value),
            ExpressionKind::Attribute(object, name) => {
                let object = body.expression(object)?;
                body.set_attribute(object, name, value)
            }
            ExpressionKind::Index(parts) => {
                let [container, index] = body.expressions(parts)?;
                body.set_item(container, index, value)
            }
            ExpressionKind::Slice(parts) => {
                let mut arguments = Vec::from(body.expressions(parts)?);
                arguments.push(value);
                body.call_library("set_slice", arguments).map(drop)
            }
            _ => Err(body.error("nothing can be assigned to this").into()),
        })
    }

    /// `target += value` and the like. The parts of the target are worked out once.
    fn update(
        &mut self,
        target: &Expression,
        operator: Operator,
        value: &Expression,
    ) -> Checked<()> {
        match &target.kind {
            ExpressionKind::Name(name) => {
                let old = self.expression(target)?;
                let new = self.updated(old, operator, value)?;
                self.assign_name(name, new)
            }
            ExpressionKind::Attribute(object, name) => {
                let object = self.expression(object)?;
                let old = self.at(target.id, target.span, |body| {
                    body.attribute(object.clone(), name)
                })?;
                let new = self.updated(old, operator, value)?;
                self.set_attribute(object, name, new)
            }
            ExpressionKind::Index(parts) => {
                let [container, index] = self.expressions(parts)?;
                let old = self.at(target.id, target.span, |body| {
                    body.item(container.clone(), index.clone())
                })?;
                let new = self.updated(old, operator, value)?;
                self.set_item(container, index, new)
            }
            _ => self.refuse(
                "this cannot be changed in place",
                "write it out, as in `x = x + 1`",
            ),
        }
    }

    fn updated(&mut self, old: Value, operator: Operator, value: &Expression) -> Checked<Value> {
        let value = self.expression(value)?;
        let in_place = format!("__i{}__", operator.spelling().1);
        if self.find_method(old.of.without_none(), &in_place).is_some() {
            // Only the library has such methods, and each returns the object that it has changed.
            let is_new = self.is_new(&old);
            let changed = self.call_method(old, &in_place, vec![value])?;
            return Ok(self.new_if(is_new, changed));
        }
        self.operate(operator, old, value)
    }
}
