//! Turns a program's expressions into steps, each in the narrowest form that its operands allow.

use super::coded::Coded;
use super::forms::{Form, Forms};
use super::ops::Op;
use super::registers::Register;
use super::steps::{Routine, Steps};
use super::sums::Sum;
use super::truth::Truth;
use crate::script::{Binary, Expr, Input, NameScope, Program, Unary};

#[derive(Clone)]
pub(super) enum Value {
    Coded(Coded),
    Truth(Truth),
    /// The float's steps are dropped if the sum turns out to serve.
    Wide {
        float: Register,
        sum: Option<Sum>,
    },
}

pub(super) struct Compiler<'a> {
    pub steps: Steps,
    forms: &'a Forms,
    /// Whether the program may leave some games in doubt.
    may_doubt: bool,
    option: usize,
}

impl<'a> Compiler<'a> {
    pub fn compile(program: &Program, forms: &'a Forms, may_doubt: bool) -> Routine {
        let mut compiler = Self {
            steps: Steps::default(),
            forms,
            may_doubt,
            option: 0,
        };
        for (index, rule) in program
            .rules
            .iter()
            .filter(|rule| !rule.options.is_empty())
            .enumerate()
        {
            if index > 0 && (rule.condition.is_some() || rule.score.is_some()) {
                compiler.steps.add(Op::Stop, []);
            }
            let (mut eligible, mut scores) = (Vec::new(), Vec::new());
            for option in rule.options.iter() {
                compiler.option = option;
                let condition = rule
                    .condition
                    .as_ref()
                    .map(|condition| compiler.value(condition));
                eligible.push((
                    option,
                    condition.map_or(Truth::ALWAYS, |condition| compiler.truth(&condition)),
                ));
                scores.push(
                    rule.score
                        .as_ref()
                        .map_or(Value::Coded(Coded::constant(0.0)), |expr| {
                            compiler.value(expr)
                        }),
                );
            }
            compiler.take_best(&eligible, &scores);
        }
        compiler.steps.finish()
    }

    fn value(&mut self, expr: &Expr) -> Value {
        match expr {
            Expr::Constant(value) => Value::Coded(Coded::constant(*value)),
            Expr::Param(_) | Expr::Key(_) => unreachable!("binding replaces parameters and keys"),
            Expr::Read(input) => self.read(*input),
            Expr::Unary(operator, operand) => match self.value(operand) {
                Value::Coded(coded) => Value::Coded(coded.map(|value| operator.apply(value))),
                Value::Truth(truth) => Value::Truth(truth.negated()),
                Value::Wide { float, sum } => Value::Wide {
                    float: self.steps.add(Op::Unary(*operator), [float]),
                    sum: sum
                        .filter(|_| *operator == Unary::Negate)
                        .and_then(|sum| sum.times(-1.0)),
                },
            },
            Expr::Binary(operator, operands) => {
                let [a, b] = operands.each_ref().map(|operand| self.value(operand));
                self.binary(*operator, &a, &b)
            }
            Expr::If(parts) => {
                let [condition, a, b] = parts.each_ref().map(|part| self.value(part));
                self.either(&condition, &a, &b)
            }
        }
    }

    fn read(&mut self, input: Input) -> Value {
        let is_by_option = match input {
            Input::Feature(feature) => {
                self.forms.vocabulary.features[feature].scope == NameScope::Option
            }
            _ => matches!(input, Input::Random(_)),
        };
        let option = if is_by_option { self.option } else { 0 };
        let float = self.steps.add(Op::ReadFloat(input, option), []);
        match (self.forms.of(input), input) {
            (Form::Coded { values, is_partial }, Input::Feature(feature))
                if self.may_doubt || !is_partial =>
            {
                let code = self.steps.add(
                    Op::ReadCode {
                        feature,
                        option,
                        last: values.len() as u8 - 1,
                        is_partial,
                    },
                    [],
                );
                self.steps.by_option.extend(is_by_option.then_some(code));
                Value::Coded(Coded::new(code, values.iter().copied()))
            }
            (Form::Scaled { unit, most, error }, _) => {
                let shorts = self.steps.add(Op::ReadScaled(input, option), []);
                let float = if error == 0.0 {
                    self.steps.add(Op::Widen(unit.to_bits()), [shorts])
                } else {
                    float
                };
                Value::Wide {
                    float,
                    sum: self
                        .may_doubt
                        .then(|| Sum::of_scaled(shorts, unit, most, error)),
                }
            }
            _ => Value::Wide { float, sum: None },
        }
    }

    fn binary(&mut self, operator: Binary, a: &Value, b: &Value) -> Value {
        let coded = self.coded(a).zip(self.coded(b));
        if let Some(zipped) = coded
            .as_ref()
            .and_then(|(a, b)| Coded::zip([a, b], |[a, b]| operator.apply(a, b)))
        {
            return Value::Coded(zipped);
        }
        if matches!(operator, Binary::And | Binary::Or) {
            let truths = [self.truth(a), self.truth(b)];
            return Value::Truth(if operator == Binary::And {
                self.steps.and(truths)
            } else {
                self.steps.or(truths)
            });
        }
        if !operator.is_arithmetic() {
            return Value::Truth(self.compare(operator, a, b).unwrap_or_else(|| {
                let floats = [self.float(a), self.float(b)];
                Truth::stored_in(self.steps.add(Op::Compare(operator), floats))
            }));
        }
        if let Some(joined) = coded.and_then(|(a, b)| self.steps.join(operator, &a, &b)) {
            return Value::Coded(joined);
        }
        let floats = [self.float(a), self.float(b)];
        Value::Wide {
            float: self.steps.add(Op::Arithmetic(operator), floats),
            sum: self.linear(operator, a, b),
        }
    }

    /// The result as a sum, if it is one.
    fn linear(&mut self, operator: Binary, a: &Value, b: &Value) -> Option<Sum> {
        match (operator, self.constant(a), self.constant(b)) {
            (Binary::Add, ..) => self.sum(a)?.plus(self.sum(b)?),
            (Binary::Subtract, ..) => self.sum(a)?.plus(self.sum(b)?.times(-1.0)?),
            (Binary::Multiply, Some(factor), _) => self.sum(b)?.times(factor),
            (Binary::Multiply, _, Some(factor)) => self.sum(a)?.times(factor),
            (Binary::Divide, _, Some(divisor)) => self.sum(a)?.times(1.0 / divisor),
            _ => None,
        }
    }

    /// A comparison without floats. Where nothing is NaN, each follows from `>`.
    fn compare(&mut self, operator: Binary, a: &Value, b: &Value) -> Option<Truth> {
        let truth = match operator {
            Binary::Greater | Binary::AtMost => self.greater(a, b)?,
            Binary::Less | Binary::AtLeast => self.greater(b, a)?,
            _ => {
                let sides = [self.greater(a, b)?, self.greater(b, a)?];
                self.steps.or(sides)
            }
        };
        Some(
            if matches!(operator, Binary::AtMost | Binary::AtLeast | Binary::Equal) {
                truth.negated()
            } else {
                truth
            },
        )
    }

    fn greater(&mut self, a: &Value, b: &Value) -> Option<Truth> {
        if let Some((a, b)) = self.coded(a).zip(self.coded(b)) {
            return (!a.has_nan() && !b.has_nan()).then(|| self.steps.greater(&a, &b));
        }
        let difference = self.linear(Binary::Subtract, a, b)?;
        self.steps.positive(difference)
    }

    fn either(&mut self, condition: &Value, a: &Value, b: &Value) -> Value {
        let truth = self.truth(condition);
        if let (Some(condition), Some(a), Some(b)) =
            (self.coded(condition), self.coded(a), self.coded(b))
        {
            let zipped = Coded::zip(
                [&condition, &a, &b],
                |[holds, a, b]| if holds != 0.0 { a } else { b },
            );
            if let Some(coded) = zipped.or_else(|| self.steps.select(&truth, &a, &b)) {
                return Value::Coded(coded);
            }
        }
        let operands = [self.float(a), self.float(b)];
        Value::Wide {
            float: self.steps.add(Op::SelectFloat(truth), operands),
            sum: None,
        }
    }

    pub fn coded(&mut self, value: &Value) -> Option<Coded> {
        match value {
            Value::Coded(coded) => Some(coded.clone()),
            Value::Truth(truth) => {
                self.steps
                    .select(truth, &Coded::constant(1.0), &Coded::constant(0.0))
            }
            Value::Wide { .. } => None,
        }
    }

    fn constant(&mut self, value: &Value) -> Option<f64> {
        self.coded(value)?.as_constant()
    }

    fn truth(&mut self, value: &Value) -> Truth {
        match value {
            Value::Coded(coded) => self.steps.truth(coded),
            Value::Truth(truth) => truth.clone(),
            Value::Wide { float, .. } => {
                Truth::stored_in(self.steps.add(Op::Compare(Binary::Greater), [*float]))
            }
        }
    }

    pub fn sum(&mut self, value: &Value) -> Option<Sum> {
        match value {
            Value::Wide { sum, .. } => sum.clone(),
            _ => Sum::of_coded(&self.coded(value).filter(|_| self.may_doubt)?),
        }
    }

    pub fn float(&mut self, value: &Value) -> Register {
        let coded = match value {
            Value::Wide { float, .. } => return *float,
            _ => self.coded(value).expect("only a wide value has no code"),
        };
        match coded.as_constant() {
            Some(constant) => self.steps.add(Op::Fill(constant.to_bits()), []),
            None => self.steps.add(
                Op::Decode(coded.values.iter().map(|value| value.to_bits()).collect()),
                [coded.code],
            ),
        }
    }
}
