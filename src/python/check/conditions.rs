//! Checks tests, which lead to one block or another, and the expressions that are made of tests.

use super::body::{Body, Checked, Dead};
use super::types::{Type, Value};
use crate::python::interface::Literal;
use crate::python::syntax::tree::{Comparison, Expression, ExpressionKind, Name};
use crate::python::typed::{BlockId, Operand};

impl Body<'_, '_> {
    /// Ends the current block by going to `yes` if the test holds, and otherwise to `no`.
    pub fn condition(&mut self, test: &Expression, yes: BlockId, no: BlockId) {
        self.attempt(|body| body.at(test.id, test.span, |body| body.test(test, yes, no)));
    }

    fn test(&mut self, test: &Expression, yes: BlockId, no: BlockId) -> Checked<()> {
        match &test.kind {
            ExpressionKind::Not(inner) => self.condition(inner, no, yes),
            ExpressionKind::And(parts) | ExpressionKind::Or(parts) => {
                let is_and = matches!(test.kind, ExpressionKind::And(_));
                for part in parts {
                    let next = self.new_block();
                    let [on_true, on_false] = if is_and { [next, no] } else { [yes, next] };
                    self.condition(part, on_true, on_false);
                    self.enter(next)?;
                }
                self.jump(if is_and { yes } else { no });
            }
            ExpressionKind::Compare(first, rest) if rest.len() > 1 => {
                let mut left = self.expression(first)?;
                for (comparison, right) in rest {
                    let right = self.expression(right)?;
                    let holds = self.compare(*comparison, left, right.clone())?;
                    let next = self.new_block();
                    self.branch(holds, next, no);
                    self.enter(next)?;
                    left = right;
                }
                self.jump(yes);
            }
            _ => {
                let value = self.expression(test)?;
                let holds = self.truthiness(value)?;
                self.branch_on(test, holds, yes, no);
            }
        }
        Ok(())
    }

    /// Branches on a test, and notes on the proper side that the variable in it is not `None`.
    fn branch_on(&mut self, test: &Expression, holds: Operand, yes: BlockId, no: BlockId) {
        let Some((name, is_present_if_true)) = tested_for_none(test) else {
            return self.branch(holds, yes, no);
        };
        let present = self.new_block();
        let target = if is_present_if_true {
            self.branch(holds, present, no);
            yes
        } else {
            self.branch(holds, yes, present);
            no
        };
        if self.enter(present).is_ok() {
            self.note_not_none(name);
            self.jump(target);
        }
    }

    /// Whether a test holds, as a value.
    pub fn truth_of_condition(&mut self, test: &Expression) -> Checked<Value> {
        let [yes, no] = [self.new_block(), self.new_block()];
        self.condition(test, yes, no);
        let mut arms = Vec::new();
        self.add_arm(&mut arms, yes, |_| Ok(Value::truth(true)));
        self.add_arm(&mut arms, no, |_| Ok(Value::truth(false)));
        self.join(arms)
    }

    /// `then if test else otherwise`.
    pub fn conditional(&mut self, [test, then, otherwise]: &[Expression; 3]) -> Checked<Value> {
        let [yes, no] = [self.new_block(), self.new_block()];
        self.condition(test, yes, no);
        let mut arms = Vec::new();
        for (block, value) in [(yes, then), (no, otherwise)] {
            self.at(value.id, value.span, |body| {
                body.add_arm(&mut arms, block, |body| body.expression(value))
            });
        }
        self.join(arms)
    }

    /// The value of `and` or `or`: the first part that settles it, or else the last.
    pub fn first_settling(&mut self, parts: &[Expression], is_and: bool) -> Checked<Value> {
        let (last, earlier) = parts.split_last().ok_or(Dead::End)?;
        let mut arms = Vec::new();
        self.attempt(|body| {
            for part in earlier {
                let value = body.expression(part)?;
                let holds = body.truthiness(value.clone())?;
                let [settled, next] = [body.new_block(), body.new_block()];
                let [yes, no] = if is_and {
                    [next, settled]
                } else {
                    [settled, next]
                };
                body.branch_on(part, holds, yes, no);
                let value = if is_and {
                    body.as_false(value)
                } else {
                    value.payload()
                };
                body.at(part.id, part.span, |body| {
                    body.add_arm(&mut arms, settled, |_| Ok(value))
                });
                body.enter(next)?;
            }
            body.at(last.id, last.span, |body| {
                body.add_arm(&mut arms, body.block, |body| body.expression(last))
            });
            Ok(())
        });
        self.join(arms)
    }

    /// What a value must be if it counts as false. So `card and card.cost` is a number or `None`.
    fn as_false(&mut self, value: Value) -> Value {
        let is_true_if_present = match value.of.without_none() {
            of @ Type::Object(_) => ["__bool__", "__len__"]
                .iter()
                .all(|method| self.find_method(of, method).is_none()),
            Type::Member { is_int, .. } => !is_int,
            Type::Record(items) => !items.is_empty(),
            _ => false,
        };
        if is_true_if_present {
            Value::none()
        } else {
            value
        }
    }
}

/// The variable that a test shows not to be `None`, and whether it does so by holding or by
/// failing.
fn tested_for_none(test: &Expression) -> Option<(&Name, bool)> {
    match &test.kind {
        ExpressionKind::Name(name) | ExpressionKind::Walrus(name, _) => Some((name, true)),
        ExpressionKind::Compare(left, rest) => {
            let [(comparison, right)] = &rest[..] else {
                return None;
            };
            let (ExpressionKind::Name(name) | ExpressionKind::Walrus(name, _)) = &left.kind else {
                return None;
            };
            match comparison {
                _ if !matches!(right.kind, ExpressionKind::Literal(Literal::None)) => None,
                Comparison::Is | Comparison::Equal => Some((name, false)),
                Comparison::IsNot | Comparison::Unequal => Some((name, true)),
                _ => None,
            }
        }
        _ => None,
    }
}
