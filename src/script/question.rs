//! Expressions that ask about a player, and not for a decision. Their names are facts, and a fact
//! may be a word.

use super::expression::Cursor;
use super::lexer::QUOTES;
use super::names::Lookup;
use super::program::{Expr, Input};
use super::vocabulary::Type;
use crate::error::{Error, Phrase, Result};

/// What a fact, or an expression of facts, can be. A truth is 1 or 0, and a word is its place in
/// the list.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Values {
    Numbers,
    Truths,
    Words(Vec<String>),
}

/// Fact `i` is read as [`Input::Feature`] `i`.
#[derive(Clone, Copy)]
pub(crate) struct FactNames<'a> {
    pub facts: &'a [(&'a str, &'a Values)],
    /// Explains any other name.
    pub unknown: &'a dyn Fn(&str) -> Error,
}

impl FactNames<'_> {
    /// A fact alone, or an expression.
    pub fn value(self, phrase: &Phrase) -> Result<(Expr, Values)> {
        if let Some(index) = self.find(phrase.text.trim()) {
            return Ok((
                Expr::Read(Input::Feature(index)),
                self.facts[index].1.clone(),
            ));
        }
        let (expr, kind) = Cursor::new(phrase, self)?.whole()?;
        Ok((
            expr,
            if kind == Type::Truth {
                Values::Truths
            } else {
                Values::Numbers
            },
        ))
    }

    pub fn condition(self, phrase: &Phrase) -> Result<Expr> {
        let (expr, _) = Cursor::new(phrase, self)?.whole()?;
        // This names a number that stands where a truth should.
        Cursor::new(phrase, self)?
            .expression(Type::Truth)
            .map(|_| expr)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.facts.iter().position(|(own, _)| *own == name)
    }
}

impl Lookup for FactNames<'_> {
    fn look_up(&mut self, name: &str) -> Result<(Expr, Type)> {
        let index = self.find(name).ok_or_else(|| (self.unknown)(name))?;
        let kind = if *self.facts[index].1 == Values::Truths {
            Type::Truth
        } else {
            Type::Number
        };
        Ok((Expr::Read(Input::Feature(index)), kind))
    }

    fn has_words(&self) -> bool {
        true
    }

    fn words(&self, name: &str) -> Option<&[String]> {
        if let Values::Words(words) = self.facts[self.find(name)?].1 {
            Some(words)
        } else {
            None
        }
    }
}

/// Splits a list of expressions at the commas that are outside parentheses and quotes.
pub(crate) fn split_list(list: &Phrase) -> Vec<Phrase> {
    let (mut depth, mut quote, mut ends) = (0, None, Vec::new());
    for (index, c) in list.text.char_indices() {
        match (quote, c) {
            (Some(open), _) => quote = quote.filter(|_| c != open),
            (None, '(') => depth += 1,
            (None, ')') => depth -= 1,
            (None, ',') if depth == 0 => ends.push(index),
            (None, _) => quote = QUOTES.contains(&c).then_some(c),
        }
    }
    let mut start = 0;
    let part = |end: usize| {
        let span = std::mem::replace(&mut start, end + 1)..end;
        Phrase {
            text: list.text[span.clone()].into(),
            place: list.place.within(&list.text, span),
        }
    };
    ends.into_iter()
        .chain([list.text.len()])
        .map(part)
        .collect()
}
