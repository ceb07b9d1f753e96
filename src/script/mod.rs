//! The strategy language: parse, check, compile, evaluate. It knows no game.

mod bind;
mod columns;
mod evaluate;
mod expression;
mod lexer;
mod names;
mod options;
mod parser;
mod print;
mod program;
mod question;
mod vocabulary;

pub(crate) use columns::{ColumnProgram, Form, Forms, MAX_OPTIONS, Reader, Scratch};
pub(crate) use evaluate::TOLERANCE;
pub(crate) use lexer::KEY_PREFIX;
#[cfg(feature = "python")]
pub(crate) use lexer::is_in_name;
pub(crate) use names::{KeyKind, check_param_name};
pub(crate) use options::OptionSet;
pub(crate) use parser::Parser;
pub(crate) use program::{Binary, Expr, Input, Param, Program, Rule, Script, Unary};
pub(crate) use question::{FactNames, Values, split_list};
pub(crate) use vocabulary::{
    Common, DecisionKind, FeatureKind, NO, NameScope, OPTION_NAME, Type, Vocabulary, YES, YES_NO,
    features,
};
