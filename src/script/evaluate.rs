//! What a program means: the plain evaluator that every faster one must agree with.

use super::{Binary, Expr, Input, Program, Unary};

/// Values this close are equal, in comparisons and in ties.
pub(crate) const TOLERANCE: f64 = 1e-9;

/// An option, and the rule that picked it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Choice {
    pub option: usize,
    pub rule: usize,
}

impl Program {
    /// Picks among the `offered` options, or leaves the decision to its default. `read` gives an
    /// input's value for an option. The program must be [bound](super::Script::bind).
    pub fn choose(&self, offered: u8, read: &mut impl FnMut(Input, usize) -> f64) -> Option<Choice> {
        self.rules.iter().enumerate().find_map(|(index, rule)| {
            let mut scores = [f64::NAN; 8];
            for option in (0..8).filter(|option| offered & rule.options & (1 << option) != 0) {
                let mut value = |expr: &Expr| expr.value(&mut |input| read(input, option));
                if rule.condition.as_ref().is_none_or(|condition| value(condition) != 0.0) {
                    scores[option] = rule.score.as_ref().map_or(0.0, value);
                }
            }
            let best = scores.into_iter().fold(f64::NEG_INFINITY, f64::max);
            let option = scores.into_iter().position(|score| at_most(best, score))?;
            Some(Choice { option, rule: index })
        })
    }
}

impl Expr {
    pub fn value(&self, read: &mut impl FnMut(Input) -> f64) -> f64 {
        self.evaluate(read, &mut || {})
    }

    /// The same, but NaN if it divides by zero on the way, even within a comparison.
    pub fn defined_value(&self, read: &mut impl FnMut(Input) -> f64) -> f64 {
        let mut is_defined = true;
        let value = self.evaluate(read, &mut || is_defined = false);
        if is_defined { value } else { f64::NAN }
    }

    fn evaluate(&self, read: &mut impl FnMut(Input) -> f64, on_zero_divisor: &mut impl FnMut()) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Param(_) | Self::Key(_) => unreachable!("binding replaces parameters and keys"),
            Self::Read(input) => read(*input),
            Self::Unary(operator, operand) => operator.apply(operand.evaluate(read, on_zero_divisor)),
            Self::Binary(operator, operands) => {
                let left = operands[0].evaluate(read, on_zero_divisor);
                // Skipping the right side spares play-outs behind a cheap test.
                let right = match operator {
                    Binary::And if left == 0.0 => return 0.0,
                    Binary::Or if left != 0.0 => return 1.0,
                    _ => operands[1].evaluate(read, on_zero_divisor),
                };
                if *operator == Binary::Divide && right == 0.0 {
                    on_zero_divisor();
                }
                operator.apply(left, right)
            }
            Self::If(parts) => {
                let holds = parts[0].evaluate(read, on_zero_divisor) != 0.0;
                parts[if holds { 1 } else { 2 }].evaluate(read, on_zero_divisor)
            }
        }
    }
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Negate => -value,
            Self::Not => 1.0 - value,
            Self::Abs => value.abs(),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            // Spelled out because `f64::min` may return either zero, and `1 / x` tells them apart.
            Self::Min if b < a || a.is_nan() => b,
            Self::Max if b > a || a.is_nan() => b,
            Self::Min | Self::Max => a,
            Self::Less => f64::from(b - a > TOLERANCE),
            Self::Greater => f64::from(a - b > TOLERANCE),
            Self::AtMost => f64::from(at_most(a, b)),
            Self::AtLeast => f64::from(at_most(b, a)),
            Self::Equal => f64::from(at_most(a, b) & at_most(b, a)),
            Self::Unequal => f64::from(!(at_most(a, b) & at_most(b, a))),
            Self::And => f64::from((a != 0.0) & (b != 0.0)),
            Self::Or => f64::from((a != 0.0) | (b != 0.0)),
        }
    }
}

/// The first test is for infinities, whose difference is not a number.
#[inline(always)]
pub(super) fn at_most(a: f64, b: f64) -> bool {
    (a <= b) | (a - b <= TOLERANCE)
}
