//! Turns the decisions of a strategy file into programs.

use super::expression::Cursor;
use super::lexer::{Phrase, Token, is_name};
use super::names::Names;
use super::{DecisionKind, Expr, NO, Param, Program, Rule, Type, Unary, Vocabulary, YES};
use crate::error::{Error, Result};

const MAX_RULES: usize = 256;
const RULE_FORM: &str = "a rule is `OPTION [with highest|lowest EXPR] [if EXPR]`";

/// Reads one file's decisions. Give them in the game's order, which numbers the uses of `random`.
pub(crate) struct Parser<'a> {
    names: Names<'a>,
    rules: usize,
}

impl<'a> Parser<'a> {
    pub fn new(vocabulary: &'a Vocabulary, params: &'a [Param], may_search: bool) -> Self {
        Self { names: Names::new(vocabulary, params, may_search), rules: 0 }
    }

    /// A yes/no decision.
    pub fn condition(&mut self, decision: &DecisionKind, phrase: Phrase<'_>) -> Result<Program> {
        self.count(phrase)?;
        let mut cursor = Cursor::new(phrase, &mut self.names, decision)?;
        let condition = cursor.expression(Type::Truth)?;
        if cursor.peek() != Token::End {
            return Err(cursor.expected("the end").help(format!("`{}` is one condition, not a rule", decision.name)));
        }
        let text = format!("yes if {}", phrase.text.trim());
        let yes = Rule { options: 1 << YES, score: None, condition: Some(condition), text };
        Ok(Program { rules: vec![yes, Rule { options: 1 << NO, score: None, condition: None, text: "no".into() }] })
    }

    /// One rule of a choice.
    pub fn rule(&mut self, decision: &DecisionKind, phrase: Phrase<'_>) -> Result<Rule> {
        self.count(phrase)?;
        let mut cursor = Cursor::new(phrase, &mut self.names, decision)?;
        let options = options(&mut cursor, decision)?;
        let score = cursor.eat("with").then(|| score(&mut cursor)).transpose()?;
        let condition = cursor.eat("if").then(|| cursor.expression(Type::Truth)).transpose()?;
        match cursor.peek() {
            Token::End => Ok(Rule { options, score, condition, text: phrase.text.trim().into() }),
            Token::Text("with") if score.is_none() => Err(cursor.error("`with` comes before `if`").help(RULE_FORM)),
            Token::Text("," | "or") => Err(cursor
                .error("a rule names one option")
                .help("list several rules, each in its own quotes: [\"first\", \"second\"]")),
            _ if score.is_none() && condition.is_none() => {
                Err(cursor.expected("`with`, `if` or the end").help(RULE_FORM))
            }
            _ => Err(cursor.expected("the end of the rule").help(RULE_FORM)),
        }
    }

    fn count(&mut self, phrase: Phrase<'_>) -> Result<()> {
        self.rules += 1;
        if self.rules > MAX_RULES {
            let message = format!("the strategy has more than {MAX_RULES} rules, which is the limit");
            return Err(Error::input(message).at(phrase.place));
        }
        Ok(())
    }
}

fn options(cursor: &mut Cursor<'_, '_>, decision: &DecisionKind) -> Result<u8> {
    let single = decision.options.iter().enumerate().map(|(index, &name)| (name, 1 << index));
    let any = ("any", u8::MAX >> (8 - decision.options.len()));
    let known: Vec<(&str, u8)> = single.chain(decision.groups.iter().copied()).chain([any]).collect();
    if let Some((_, options)) = known.iter().find(|(name, _)| cursor.eat(name)) {
        return Ok(*options);
    }
    Err(match cursor.peek() {
        Token::Text(word) if is_name(word) => cursor
            .error(format!("`{word}` is not an option of `{}`", decision.name))
            .suggest(word, known.iter().map(|(name, _)| name)),
        _ => cursor.expected("an option").help(RULE_FORM),
    })
}

fn score(cursor: &mut Cursor<'_, '_>) -> Result<Expr> {
    if cursor.eat("highest") {
        cursor.expression(Type::Number)
    } else if cursor.eat("lowest") {
        Ok(Expr::Unary(Unary::Negate, Box::new(cursor.expression(Type::Number)?)))
    } else {
        Err(cursor.expected("`highest` or `lowest`").help(RULE_FORM))
    }
}
