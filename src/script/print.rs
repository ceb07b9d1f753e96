//! Writes a bound condition out again, as a file would have it.

use super::expression::{COMPARISON, OPERATORS, OR, SIGN};
use super::{Binary, Common, DecisionKind, Expr, Input, Program, Unary, Vocabulary, YES};

impl Vocabulary {
    /// When the bound `program` of a yes/no decision says yes:
    /// ``always roll``, ``never roll`` or ``roll if `CONDITION` ``.
    pub fn say_when(&self, decision: &DecisionKind, program: &Program) -> String {
        let verb = &decision.name;
        match program.rules.iter().find(|rule| !rule.options.is_empty()) {
            Some(rule) if let Some(condition) = &rule.condition => {
                format!("{verb} if `{}`", self.print(condition, OR))
            }
            Some(rule) if rule.options.single() == Some(YES) => format!("always {verb}"),
            None if decision.default == decision.options[YES] => format!("always {verb}"),
            _ => format!("never {verb}"),
        }
    }

    /// In parentheses if it binds less tightly than `weakest`.
    fn print(&self, expr: &Expr, weakest: u8) -> String {
        let call = |name: &str, parts: &[Expr]| {
            let parts: Vec<String> = parts.iter().map(|part| self.print(part, OR)).collect();
            (format!("{name}({})", parts.join(", ")), SIGN)
        };
        let (text, strength) = match expr {
            Expr::Constant(value) => (format!("{}", *value as f32), SIGN),
            Expr::Param(_) | Expr::Key(_) => unreachable!("binding replaces parameters and keys"),
            Expr::Read(input) => (self.name_of(*input).into(), SIGN),
            Expr::Unary(Unary::Negate, operand) => {
                (format!("-{}", self.print(operand, SIGN)), SIGN)
            }
            Expr::Unary(Unary::Not, operand) => (
                format!("not {}", self.print(operand, COMPARISON)),
                COMPARISON - 1,
            ),
            Expr::Unary(Unary::Abs, operand) => call("abs", std::slice::from_ref(operand)),
            Expr::If(parts) => call("if", &parts[..]),
            Expr::Binary(operator, parts) => {
                match OPERATORS.iter().find(|(_, known, _)| known == operator) {
                    Some(&(sign, _, strength)) => {
                        // An `and` within an `or` reads better in parentheses that it does not
                        // need.
                        let tighter = strength + 1 + u8::from(strength == OR);
                        let is_chain = strength != COMPARISON
                            && matches!(&parts[0], Expr::Binary(left, _) if left == operator);
                        let left = self.print(
                            &parts[0],
                            if is_chain || strength > COMPARISON {
                                strength
                            } else {
                                tighter
                            },
                        );
                        (
                            format!("{left} {sign} {}", self.print(&parts[1], tighter)),
                            strength,
                        )
                    }
                    None => call(
                        if *operator == Binary::Min {
                            "min"
                        } else {
                            "max"
                        },
                        &parts[..],
                    ),
                }
            }
        };
        if strength < weakest {
            format!("({text})")
        } else {
            text
        }
    }

    fn name_of(&self, input: Input) -> &str {
        match input {
            Input::Feature(feature) => &self.features[feature].name,
            Input::Common(common) => &self.common[common as usize].name,
            Input::Random(_) => &self.common[Common::Random as usize].name,
            Input::Temper => &self.common[Common::Temper as usize].name,
        }
    }
}
