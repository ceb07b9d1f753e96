//! What a program means: the plain evaluator that every faster one must agree with.

use smallvec::SmallVec;

use super::{Binary, Expr, Input, OptionSet, Program, Rule, Unary};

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
    /// input's value for an option, and `name_of` the index by which rules speak of it. The program
    /// must be [bound](super::Script::bind).
    pub fn choose(
        &self,
        offered: &OptionSet,
        name_of: impl Fn(usize) -> usize,
        read: &mut impl FnMut(Input, usize) -> f64,
    ) -> Option<Choice> {
        for (index, rule) in self.rules.iter().enumerate() {
            if let Some(option) = rule.choose(offered, &name_of, read) {
                return Some(Choice {
                    option,
                    rule: index,
                });
            }
        }
        None
    }
}

impl Rule {
    /// Of the eligible options, the first whose score is within [`TOLERANCE`] of the best.
    fn choose(
        &self,
        offered: &OptionSet,
        name_of: impl Fn(usize) -> usize,
        read: &mut impl FnMut(Input, usize) -> f64,
    ) -> Option<usize> {
        // The built-in games never offer more options than this, so they allocate nothing here.
        let mut scores: SmallVec<[(usize, f64); 8]> = SmallVec::new();
        let mut best = f64::NEG_INFINITY;
        for option in offered
            .iter()
            .filter(|&option| self.options.contains(name_of(option)))
        {
            let mut read = |input| read(input, option);
            if self
                .condition
                .as_ref()
                .is_none_or(|condition| condition.value(&mut read) != 0.0)
            {
                let Some(score) = &self.score else {
                    return Some(option);
                };
                let score = score.value(&mut read);
                scores.push((option, score));
                best = best.max(score);
            }
        }
        let (option, _) = scores.iter().find(|(_, score)| at_most(best, *score))?;
        Some(*option)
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

    fn evaluate(
        &self,
        read: &mut impl FnMut(Input) -> f64,
        on_zero_divisor: &mut impl FnMut(),
    ) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Param(_) | Self::Key(_) => unreachable!("binding replaces parameters and keys"),
            Self::Read(input) => read(*input),
            Self::Unary(operator, operand) => {
                operator.apply(operand.evaluate(read, on_zero_divisor))
            }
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
