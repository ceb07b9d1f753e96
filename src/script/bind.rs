//! Fixes a script to one seat: parameters and keys become numbers, and what follows from them is
//! worked out.

use super::{Binary, Common, Expr, Input, OptionSet, Program, Rule, Script, Unary};

impl Script {
    /// As `seat` (from 0) of `players` reads it, with `key` giving the values of the rules.
    pub fn seated(&self, seat: usize, players: usize, key: impl Fn(&str) -> f64) -> Self {
        self.assuming(|expr| match expr {
            Expr::Key(name) => Some(key(name)),
            Expr::Read(Input::Common(Common::Seat)) => Some(seat as f64 + 1.0),
            Expr::Read(Input::Common(Common::Players)) => Some(players as f64),
            _ => None,
        })
    }

    /// The programs of a seated script, ready to run.
    pub fn bind(&self) -> Vec<Program> {
        self.assuming(|expr| {
            if let Expr::Param(index) = expr {
                Some(self.params[*index].value)
            } else {
                None
            }
        })
        .programs
    }

    /// As it reads while one of the game's features has this value.
    pub fn with_feature(&self, feature: usize, value: f64) -> Self {
        self.assuming(|expr| (*expr == Expr::Read(Input::Feature(feature))).then_some(value))
    }

    /// Every number and name in its rules.
    pub fn leaves(&self) -> Vec<&Expr> {
        let (rules, mut leaves) = (
            self.programs.iter().flat_map(|program| &program.rules),
            Vec::new(),
        );
        for expr in rules.flat_map(|rule| rule.condition.iter().chain(&rule.score)) {
            expr.visit_leaves(&mut |leaf| leaves.push(leaf));
        }
        leaves
    }

    /// With what is `known` in place, and worked out as far as that goes. Rules keep their places.
    fn assuming(&self, known: impl Fn(&Expr) -> Option<f64>) -> Self {
        let bind_rule = |rule: &Rule| {
            let [score, condition] =
                [&rule.score, &rule.condition].map(|expr| Some(fold(expr.as_ref()?, &known)));
            match condition {
                Some(Expr::Constant(0.0)) => Rule {
                    options: OptionSet::default(),
                    score: None,
                    condition: None,
                    text: rule.text.clone(),
                },
                Some(Expr::Constant(_)) => Rule {
                    score,
                    condition: None,
                    ..rule.clone()
                },
                _ => Rule {
                    score,
                    condition,
                    ..rule.clone()
                },
            }
        };
        let programs = self.programs.iter().map(|program| Program {
            rules: program.rules.iter().map(bind_rule).collect(),
        });
        Self {
            programs: programs.collect(),
            params: self.params.clone(),
        }
    }
}

fn fold(expr: &Expr, known: &impl Fn(&Expr) -> Option<f64>) -> Expr {
    use Expr::Constant;
    match expr {
        Expr::Unary(operator, operand) => match fold(operand, known) {
            Constant(value) => Constant(operator.apply(value)),
            operand => Expr::Unary(*operator, Box::new(operand)),
        },
        Expr::Binary(operator, operands) => match (
            operator,
            operands.each_ref().map(|operand| fold(operand, known)),
        ) {
            (_, [Constant(a), Constant(b)]) => Constant(operator.apply(a, b)),
            (Binary::And | Binary::Or, [Constant(truth), other] | [other, Constant(truth)]) => {
                if (truth != 0.0) == (*operator == Binary::Or) {
                    Constant(truth)
                } else {
                    other
                }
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
    pub fn reads(&self, input: Input) -> bool {
        self.reads_any(|read| read == input)
    }

    pub fn reads_any(&self, is_wanted: impl Fn(Input) -> bool) -> bool {
        let mut is_read = false;
        for expr in self
            .rules
            .iter()
            .flat_map(|rule| rule.condition.iter().chain(&rule.score))
        {
            expr.visit_leaves(&mut |leaf| {
                is_read |= matches!(*leaf, Expr::Read(input) if is_wanted(input))
            });
        }
        is_read
    }

    /// Whether its first rule takes, of all the decision's `options`, the one with the lowest
    /// `input`.
    pub fn takes_the_lowest(&self, input: Input, options: usize) -> bool {
        let lowest = Some(Expr::Unary(Unary::Negate, Box::new(Expr::Read(input))));
        self.rules
            .iter()
            .find(|rule| !rule.options.is_empty())
            .is_some_and(|rule| {
                rule.options.iter().count() == options
                    && rule.condition.is_none()
                    && rule.score == lowest
            })
    }

    /// Whether the answer is always `option`, given that it is always offered and is the default.
    pub fn always_defaults_to(&self, option: usize) -> bool {
        let is_sure = |rule: &Rule| rule.condition.is_none() && rule.score.is_none();
        let other = self
            .rules
            .iter()
            .position(|rule| rule.options.iter().any(|other| other != option));
        other.is_none_or(|other| {
            self.rules[..other]
                .iter()
                .any(|rule| !rule.options.is_empty() && is_sure(rule))
        })
    }
}

impl Expr {
    pub fn visit_leaves<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        match self {
            Self::Constant(_) | Self::Param(_) | Self::Key(_) | Self::Read(_) => visit(self),
            Self::Unary(_, operand) => operand.visit_leaves(visit),
            Self::Binary(_, operands) => operands
                .iter()
                .for_each(|operand| operand.visit_leaves(visit)),
            Self::If(parts) => parts.iter().for_each(|part| part.visit_leaves(visit)),
        }
    }
}
