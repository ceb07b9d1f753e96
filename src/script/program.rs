//! A strategy's decisions, parsed and checked.

use std::sync::Arc;

use super::{Common, OptionSet, Type, Vocabulary};

/// What a strategy file says, with names resolved and types checked.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Script {
    /// In the order of the game's decisions. One that the file leaves out has no rules.
    pub programs: Vec<Program>,
    pub params: Vec<Param>,
}

impl Script {
    /// A strategy that leaves every decision to its default.
    pub fn without_rules(vocabulary: &Vocabulary) -> Self {
        Self {
            programs: vec![Program::default(); vocabulary.decisions.len()],
            params: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Param {
    pub name: String,
    pub kind: Type,
    /// A truth is 1 or 0.
    pub value: f64,
}

/// One decision's rules, read from the top. A yes/no condition is two: `yes if CONDITION`, `no`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Program {
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rule {
    /// The options that the rule speaks of.
    pub options: OptionSet,
    /// Higher is better: `with lowest` negates its expression.
    pub score: Option<Expr>,
    pub condition: Option<Expr>,
    /// As the user wrote it, for the table of which rules decided.
    pub text: String,
}

/// A truth is 1 or 0, so every expression is a number once its types are checked.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expr {
    Constant(f64),
    /// An index into the script's parameters.
    Param(usize),
    /// `rules.KEY`, by the key's name.
    Key(Arc<str>),
    Read(Input),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
}

/// Something that an expression reads from the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Input {
    /// An index into the game's features.
    Feature(usize),
    Common(Common),
    /// `random`; the number counts the earlier uses of it in the file.
    Random(u32),
    Temper,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Negate,
    Not,
    Abs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    And,
    Or,
}

impl Binary {
    /// Whether it gives a number, not a truth.
    pub fn is_arithmetic(self) -> bool {
        matches!(
            self,
            Self::Add | Self::Subtract | Self::Multiply | Self::Divide | Self::Min | Self::Max
        )
    }
}
