//! Checks expressions.

use super::arguments::Arguments;
use super::body::{Body, Checked, Dead};
use super::instances::Effect;
use super::types::{FunctionRef, Type, Value};
use crate::python::runtime::Routine;
use crate::python::syntax::tree::{Call, Expression, ExpressionKind};
use crate::python::typed::{Operand, Operation, Slot};

/// The most expressions that are checked for one program, counting each check anew. A file of 300
/// lines takes about 30,000.
const MOST_WORK: usize = 3_000_000;

/// If the stack has less room than this, checking goes on in a new one of the larger size.
const LEAST_STACK_BYTES: usize = 256 << 10;
const NEW_STACK_BYTES: usize = 4 << 20;

impl Body<'_, '_> {
    pub fn expression(&mut self, expression: &Expression) -> Checked<Value> {
        self.at(expression.id, expression.span, |body| {
            body.checker.work += 1;
            if body.checker.work > MOST_WORK {
                return body.give_up(body.endless_types_error());
            }
            if body.checker.fatal.is_some() {
                return Err(Dead::End);
            }
            stacker::maybe_grow(LEAST_STACK_BYTES, NEW_STACK_BYTES, || {
                body.value_of(expression)
            })
        })
    }

    pub fn expressions<const N: usize>(
        &mut self,
        expressions: &[Expression; N],
    ) -> Checked<[Value; N]> {
        let mut values = std::array::from_fn(|_| Value::none());
        for (value, expression) in values.iter_mut().zip(expressions) {
            *value = self.expression(expression)?;
        }
        Ok(values)
    }

    fn value_of(&mut self, expression: &Expression) -> Checked<Value> {
        let module = self.frame.function.module;
        match &expression.kind {
            ExpressionKind::Literal(literal) => self.literal(literal),
            ExpressionKind::Name(name) => self.name(name),
            ExpressionKind::Library(name) => self.library(name),
            ExpressionKind::Declared(number) => {
                let function = self.top_level_name("_host", &format!("declared_{number}"))?;
                self.call(function, Arguments::default())
            }
            ExpressionKind::Tuple(items) => self.tuple_display(items),
            ExpressionKind::List(items) => self.list_display(items),
            ExpressionKind::Starred(_) => Err(self.error("`*` cannot stand here").into()),
            ExpressionKind::Attribute(object, name) => {
                let object = self.expression(object)?;
                self.attribute(object, name)
            }
            ExpressionKind::Index(parts) => {
                let [container, index] = self.expressions(parts)?;
                self.item(container, index)
            }
            ExpressionKind::Slice(parts) => {
                let parts = self.expressions(parts)?;
                self.slice(parts)
            }
            ExpressionKind::Unary(operator, operand) => {
                let operand = self.expression(operand)?;
                self.unary(*operator, operand)
            }
            ExpressionKind::Binary(operator, sides) => {
                let [left, right] = self.expressions(sides)?;
                self.operate(*operator, left, right)
            }
            ExpressionKind::Compare(left, rest) => {
                let [(comparison, right)] = &rest[..] else {
                    return self.truth_of_condition(expression);
                };
                let left = self.expression(left)?;
                let right = self.expression(right)?;
                Ok(Value::new(
                    Type::Truth,
                    self.compare(*comparison, left, right)?,
                ))
            }
            ExpressionKind::Not(inner)
                if matches!(inner.kind, ExpressionKind::And(_) | ExpressionKind::Or(_)) =>
            {
                self.truth_of_condition(expression)
            }
            ExpressionKind::Not(inner) => {
                let value = self.expression(inner)?;
                let holds = self.truthiness(value)?;
                Ok(Value::new(Type::Truth, self.is_zero(holds)))
            }
            ExpressionKind::And(parts) => self.first_settling(parts, true),
            ExpressionKind::Or(parts) => self.first_settling(parts, false),
            ExpressionKind::If(parts) => self.conditional(parts),
            ExpressionKind::Walrus(name, value) => {
                let value = self.expression(value)?;
                self.assign_name(name, value.clone())?;
                Ok(value)
            }
            ExpressionKind::Call(call) => self.call_expression(call),
            ExpressionKind::Function(index, set_up) => {
                self.statements(set_up)?;
                self.closure(FunctionRef {
                    module,
                    index: *index,
                })
            }
            ExpressionKind::LazyKeyword(index) => self.closure(FunctionRef {
                module,
                index: *index,
            }),
            ExpressionKind::ValueOrCall(parts) => {
                let [value, argument] = self.expressions(parts)?;
                if !matches!(value.of, Type::Function(_)) {
                    return Ok(value);
                }
                self.summary.calls_its_value = true;
                self.call(value, Arguments::positional(vec![argument]))
            }
            ExpressionKind::Text(pieces) => self.text(pieces),
        }
    }

    fn call_expression(&mut self, call: &Call) -> Checked<Value> {
        let callee = self.expression(&call.callee)?;
        let arguments = match (&callee.of, &call.arguments[..]) {
            // Its truth is all that is wanted of `a and b` here, so the parts may differ in type.
            (Type::Function(closure), [test])
                if self.is_library_function(closure.function, "bool_") && is_chain(test) =>
            {
                return self.truth_of_condition(test);
            }
            _ => self.arguments(call)?,
        };
        if self.is_users() {
            self.frame.at.site_key = call.site_key;
        }
        self.call(callee, arguments)
    }

    /// Joins the pieces of an f-string, which are words.
    fn text(&mut self, pieces: &[Expression]) -> Checked<Value> {
        match pieces {
            [] => return Ok(self.word("")),
            [piece] => return self.expression(piece),
            _ => {}
        }
        let mark = self.routine(Routine::BeginText, &[], Slot::Whole);
        for piece in pieces {
            let piece = self.expression(piece)?;
            if !matches!(piece.of, Type::Word(_)) {
                return self.refuse(
                    "`__str__` and `__repr__` must return text",
                    "return an f-string",
                );
            }
            self.routine(Routine::AddText, &piece.slots, Slot::Whole);
        }
        let text = self.routine(Routine::EndText, &[mark], Slot::Whole);
        Ok(self.built_word(text))
    }

    pub fn routine(&mut self, routine: Routine, arguments: &[Operand], result: Slot) -> Operand {
        self.compute(Operation::CallRoutine(routine), arguments, result)
    }

    pub fn built_word(&mut self, word: Operand) -> Value {
        self.add_effect(Effect::BuildsText);
        Value::new(Type::Word(self.checker.cells.words.built()), word)
    }
}

fn is_chain(test: &Expression) -> bool {
    matches!(test.kind, ExpressionKind::And(_) | ExpressionKind::Or(_))
}
