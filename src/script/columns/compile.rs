//! Turns an expression into steps over a stack of columns.

use super::steps::{ByteScale, Operand, Step};
use crate::script::{Binary, Expr, Input, Type, Unary, Vocabulary};

pub(super) struct Compiler<'a> {
    pub vocabulary: &'a Vocabulary,
    pub byte_scale: ByteScale,
    pub inputs: &'a [(Input, usize)],
    pub option: usize,
    pub steps: Vec<Step>,
    /// How many columns the steps so far need.
    pub columns: usize,
}

impl Compiler<'_> {
    /// Returns the column that will hold the score, and whether it is negated.
    pub fn score(&mut self, score: &Expr, top: usize) -> (usize, bool) {
        let (score, is_negated) = match score {
            Expr::Unary(Unary::Negate, inner) => (&**inner, true),
            _ => (score, false),
        };
        let own = self.inputs.len() + self.option;
        match self.number(score, top) {
            Operand::Column(input) if input < self.inputs.len() => return (input, is_negated),
            Operand::Constant(value) => self.steps.push(Step::Fill(own, value)),
            // The stack is needed for the next option, so the last step writes elsewhere.
            Operand::Column(_) => match self.steps.last_mut() {
                Some(
                    Step::Read(to, ..)
                    | Step::Fill(to, _)
                    | Step::Unary(to, ..)
                    | Step::Arithmetic(to, ..)
                    | Step::Select(to, ..),
                ) => *to = own,
                _ => unreachable!("a number on the stack comes from the last step"),
            },
        }
        (own, is_negated)
    }

    /// Works out a number, using the stack from `top` up.
    fn number(&mut self, expr: &Expr, top: usize) -> Operand {
        self.columns = self.columns.max(top + 1);
        let step = match expr {
            Expr::Constant(value) => return Operand::Constant(*value),
            Expr::Param(_) => unreachable!("binding replaces parameters"),
            Expr::Read(input) if !self.is_truth(*input) => {
                let column = |option: usize| self.inputs.iter().position(|known| *known == (*input, option));
                let Some(column) = column(self.option).or(column(0)) else {
                    self.steps.push(Step::Read(top, *input, self.option));
                    return Operand::Column(top);
                };
                self.steps.push(Step::Input(column));
                return Operand::Column(column);
            }
            Expr::Unary(operator @ (Unary::Negate | Unary::Abs), operand) => match self.number(operand, top) {
                Operand::Column(column) => Step::Unary(top, *operator, column),
                Operand::Constant(value) => return Operand::Constant(operator.apply(value)),
            },
            Expr::Binary(operator, operands) if operator.is_arithmetic() => {
                Step::Arithmetic(top, *operator, self.number(&operands[0], top), self.number(&operands[1], top + 1))
            }
            Expr::If(parts) => {
                self.truth(&parts[0], top);
                Step::Select(top, top, self.number(&parts[1], top + 1), self.number(&parts[2], top + 2))
            }
            Expr::Read(_) | Expr::Unary(..) | Expr::Binary(..) => {
                self.truth(expr, top);
                Step::Select(top, top, Operand::Constant(1.0), Operand::Constant(0.0))
            }
        };
        self.steps.push(step);
        Operand::Column(top)
    }

    fn is_truth(&self, input: Input) -> bool {
        matches!(input, Input::Feature(feature) if self.vocabulary.features[feature].kind == Type::Truth)
    }

    /// A comparison of a feature that is kept in a byte with a constant, as the bytes for which it holds.
    fn byte_range(&self, operator: Binary, operands: &[Expr; 2], to: usize) -> Option<Step> {
        let (feature, constant, is_flipped) = match *operands {
            [Expr::Read(Input::Feature(feature)), Expr::Constant(constant)] => (feature, constant, false),
            [Expr::Constant(constant), Expr::Read(Input::Feature(feature))] => (feature, constant, true),
            _ => return None,
        };
        let scale = (self.byte_scale)(feature)?;
        let holds = |byte: u8| {
            let value = f64::from(byte) / scale;
            (if is_flipped { operator.apply(constant, value) } else { operator.apply(value, constant) }) > 0.0
        };
        // They lie in one run, which for `!=` wraps around.
        let low = (0..=u8::MAX).find(|&byte| holds(byte) && !holds(byte.wrapping_sub(1)))?;
        let span = (0..=u8::MAX).filter(|&byte| holds(byte)).count() - 1;
        Some(Step::Within { to, feature, option: self.option, low, span: span as u8 })
    }

    /// Leaves a truth at `top`.
    pub fn truth(&mut self, expr: &Expr, top: usize) {
        self.columns = self.columns.max(top + 1);
        let step = match expr {
            Expr::Read(input) if self.is_truth(*input) => Step::ReadTruth(top, *input),
            Expr::Unary(Unary::Not, operand) => {
                self.truth(operand, top);
                Step::Not(top)
            }
            Expr::Binary(operator @ (Binary::And | Binary::Or), operands) => {
                self.truth(&operands[0], top);
                self.truth(&operands[1], top + 1);
                Step::Logic(top, *operator)
            }
            Expr::Binary(operator, operands) if !operator.is_arithmetic() => {
                self.byte_range(*operator, operands, top).unwrap_or_else(|| {
                    Step::Compare(top, *operator, self.number(&operands[0], top), self.number(&operands[1], top + 1))
                })
            }
            _ => Step::Compare(top, Binary::Greater, self.number(expr, top), Operand::Constant(0.0)),
        };
        self.steps.push(step);
    }
}
