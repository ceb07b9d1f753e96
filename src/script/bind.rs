//! Fixes a script to one seat: parameters become numbers, and what follows from them is worked out.

use super::{Binary, Common, Expr, Input, Program, Rule, Script, Unary};

impl Script {
    /// The programs as `seat` (from 0) of `players` runs them. Rules keep their places.
    pub fn bind(&self, seat: usize, players: usize) -> Vec<Program> {
        let known = |expr: &Expr| match expr {
            Expr::Param(index) => Some(self.params[*index].value),
            Expr::Read(Input::Common(Common::Seat)) => Some(seat as f64 + 1.0),
            Expr::Read(Input::Common(Common::Players)) => Some(players as f64),
            _ => None,
        };
        let bind_rule = |rule: &Rule| {
            let [score, condition] = [&rule.score, &rule.condition].map(|expr| Some(fold(expr.as_ref()?, &known)));
            match condition {
                Some(Expr::Constant(0.0)) => Rule { options: 0, score: None, condition: None, text: rule.text.clone() },
                Some(Expr::Constant(_)) => Rule { score, condition: None, ..rule.clone() },
                _ => Rule { score, condition, ..rule.clone() },
            }
        };
        self.programs.iter().map(|program| Program { rules: program.rules.iter().map(bind_rule).collect() }).collect()
    }
}

fn fold(expr: &Expr, known: &impl Fn(&Expr) -> Option<f64>) -> Expr {
    use Expr::Constant;
    match expr {
        Expr::Unary(operator, operand) => match fold(operand, known) {
            Constant(value) => Constant(operator.apply(value)),
            operand => Expr::Unary(*operator, Box::new(operand)),
        },
        Expr::Binary(operator, operands) => match (operator, operands.each_ref().map(|operand| fold(operand, known))) {
            (_, [Constant(a), Constant(b)]) => Constant(operator.apply(a, b)),
            (Binary::And | Binary::Or, [Constant(truth), other] | [other, Constant(truth)]) => {
                if (truth != 0.0) == (*operator == Binary::Or) { Constant(truth) } else { other }
            }
            (_, operands) => Expr::Binary(*operator, Box::new(operands)),
        },
        Expr::If(parts) => match parts.each_ref().map(|part| fold(part, known)) {
            [Constant(0.0), _, otherwise] => otherwise,
            [Constant(_), then, _] => then,
            parts => Expr::If(Box::new(parts)),
        },
        _ => known(expr).map_or_else(|| expr.clone(), Constant),
    }
}

impl Program {
    /// Everything that the program may read, with the options that it may read it for.
    pub fn inputs(&self) -> Vec<(Input, u8)> {
        let mut inputs: Vec<(Input, u8)> = Vec::new();
        for rule in &self.rules {
            for expr in rule.condition.iter().chain(&rule.score) {
                expr.visit_inputs(&mut |input| match inputs.iter_mut().find(|(known, _)| *known == input) {
                    Some((_, options)) => *options |= rule.options,
                    None => inputs.push((input, rule.options)),
                });
            }
        }
        inputs
    }

    pub fn reads(&self, input: Input) -> bool {
        self.inputs().iter().any(|(read, _)| *read == input)
    }

    /// Whether its first rule takes, of all the decision's `options`, the one with the lowest `input`.
    pub fn takes_the_lowest(&self, input: Input, options: usize) -> bool {
        let lowest = Some(Expr::Unary(Unary::Negate, Box::new(Expr::Read(input))));
        self.rules.iter().find(|rule| rule.options != 0).is_some_and(|rule| {
            rule.options.count_ones() as usize == options && rule.condition.is_none() && rule.score == lowest
        })
    }

    /// Whether the answer is always `option`, given that it is always offered and is the default.
    pub fn always_defaults_to(&self, option: usize) -> bool {
        let is_sure = |rule: &Rule| rule.condition.is_none() && rule.score.is_none();
        let other = self.rules.iter().position(|rule| rule.options & !(1 << option) != 0);
        other.is_none_or(|other| self.rules[..other].iter().any(|rule| rule.options != 0 && is_sure(rule)))
    }
}

impl Expr {
    pub fn visit_inputs(&self, visit: &mut impl FnMut(Input)) {
        match self {
            Self::Constant(_) | Self::Param(_) => {}
            Self::Read(input) => visit(*input),
            Self::Unary(_, operand) => operand.visit_inputs(visit),
            Self::Binary(_, operands) => operands.iter().for_each(|operand| operand.visit_inputs(visit)),
            Self::If(parts) => parts.iter().for_each(|part| part.visit_inputs(visit)),
        }
    }
}
