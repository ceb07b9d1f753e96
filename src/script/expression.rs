//! Parses one expression, checking its types and depth on the way.

use std::ops::Range;

use super::lexer::{KEY_PREFIX, Token, is_name, tokens};
use super::names::{FUNCTIONS, KEYWORDS, Lookup};
use super::{Binary, Expr, Type, Unary};
use crate::error::{Error, Phrase, Result};

/// Limits both the nesting of the text and the tree, which everything after the parser walks by
/// recursion.
const MAX_DEPTH: usize = 64;

// How tightly each operator binds.
pub(super) const OR: u8 = 1;
const AND: u8 = 2;
pub(super) const COMPARISON: u8 = 3;
const SUM: u8 = 4;
const PRODUCT: u8 = 5;
pub(super) const SIGN: u8 = 6;

pub(super) const OPERATORS: [(&str, Binary, u8); 12] = [
    ("or", Binary::Or, OR),
    ("and", Binary::And, AND),
    ("<", Binary::Less, COMPARISON),
    ("<=", Binary::AtMost, COMPARISON),
    (">", Binary::Greater, COMPARISON),
    (">=", Binary::AtLeast, COMPARISON),
    ("==", Binary::Equal, COMPARISON),
    ("!=", Binary::Unequal, COMPARISON),
    ("+", Binary::Add, SUM),
    ("-", Binary::Subtract, SUM),
    ("*", Binary::Multiply, PRODUCT),
    ("/", Binary::Divide, PRODUCT),
];

/// A place in the tokens of one rule or condition.
pub(super) struct Cursor<'a> {
    phrase: &'a Phrase,
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    nesting: usize,
    names: Box<dyn Lookup + 'a>,
}

struct Term {
    expr: Expr,
    kind: Type,
    depth: usize,
    span: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(phrase: &'a Phrase, names: impl Lookup + 'a) -> Result<Self> {
        Ok(Self {
            phrase,
            tokens: tokens(phrase, names.has_words())?,
            next: 0,
            nesting: 0,
            names: Box::new(names),
        })
    }

    pub fn expression(&mut self, kind: Type) -> Result<Expr> {
        let term = self.binary(OR)?;
        // A stray token is reported first, since it is the likely cause of a wrong type.
        if !matches!(self.peek(), Token::End | Token::Text("if" | "with")) {
            return Err(self.expected("an operator or the end"));
        }
        self.require(&term, kind)?;
        Ok(term.expr)
    }

    /// The whole text as one expression, of whichever type it has.
    pub fn whole(mut self) -> Result<(Expr, Type)> {
        let Term { expr, kind, .. } = self.binary(OR)?;
        if self.peek() == Token::End {
            Ok((expr, kind))
        } else {
            Err(self.expected("an operator or the end"))
        }
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    /// Where the next token is.
    fn span(&self) -> Range<usize> {
        self.tokens[self.next].1.clone()
    }

    /// Moves past `text`, if it is next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == Token::Text(text);
        self.next += usize::from(found);
        found
    }

    /// An error at the next token.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.phrase.error(self.span(), message)
    }

    pub fn expected(&self, what: &str) -> Error {
        if self.is_between_digits(self.next) {
            return self.decimal_comma(self.next);
        }
        let found = &self.phrase.text[self.span()];
        if found.is_empty() {
            return self.error(format!("expected {what}, but the text ends here"));
        }
        let (error, lower) = (
            self.error(format!("expected {what}, but found `{found}`")),
            found.to_lowercase(),
        );
        if lower != found && KEYWORDS.contains(&lower.as_str()) {
            error.help(format!("write `{lower}`"))
        } else {
            error
        }
    }

    /// An expression whose operators bind at least as tightly as `weakest`.
    fn binary(&mut self, weakest: u8) -> Result<Term> {
        let (mut left, mut has_compared) = (self.operand()?, false);
        while let Some(&(text, operator, strength)) = OPERATORS
            .iter()
            .find(|(text, _, strength)| self.peek() == Token::Text(text) && *strength >= weakest)
        {
            if strength == COMPARISON && std::mem::replace(&mut has_compared, true) {
                return Err(self
                    .error("comparisons cannot be chained")
                    .help("write `a < b and b < c`"));
            }
            self.eat(text);
            let right = self.binary(strength + 1)?;
            let operands = match operator {
                Binary::And | Binary::Or => Type::Truth,
                Binary::Equal | Binary::Unequal => left.kind,
                _ => Type::Number,
            };
            left = self.join(operator, [left, right], operands)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term> {
        let span = self.span();
        let opens = self
            .tokens
            .get(self.next + 1)
            .is_some_and(|(token, _)| *token == Token::Text("("));
        let (expr, kind) = match self.peek() {
            Token::Number(value) => (Expr::Constant(value), Type::Number),
            Token::Text(word @ ("true" | "false")) => {
                (Expr::Constant(f64::from(word == "true")), Type::Truth)
            }
            Token::Text("-") => return self.prefixed(Unary::Negate, SIGN, Type::Number),
            Token::Text("not") => return self.prefixed(Unary::Not, COMPARISON, Type::Truth),
            Token::Text("(") => {
                let inner = self.nested(OR)?;
                return Ok(Term {
                    span: span.start..self.close()?,
                    ..inner
                });
            }
            Token::Quoted(_) => return self.word_test(),
            Token::Text(name) if self.names.words(name).is_some() => return self.word_test(),
            Token::Text(name) if opens && FUNCTIONS.contains(&name) => return self.call(name),
            Token::Text(name)
                if is_name(name) && !KEYWORDS.contains(&name) || name.starts_with(KEY_PREFIX) =>
            {
                if opens {
                    return Err(self
                        .error(format!("`{name}` is not a function"))
                        .suggest(name, FUNCTIONS));
                }
                let place = || self.phrase.place.within(&self.phrase.text, span.clone());
                self.names
                    .look_up(name)
                    .map_err(|error| error.at(&place()))?
            }
            _ => return Err(self.expected("a number, a name or `(`")),
        };
        self.next += 1;
        Ok(Term {
            expr,
            kind,
            depth: 0,
            span,
        })
    }

    /// `NAME == 'word'` or `NAME != 'word'`, either way round. A word stands for its place among
    /// the name's words.
    fn word_test(&mut self) -> Result<Term> {
        use Token::{Quoted, Text};
        let token = |ahead: usize| {
            self.tokens
                .get(self.next + ahead)
                .map_or(Token::End, |(token, _)| *token)
        };
        let test = match (token(0), token(1), token(2)) {
            (Text(name), Text(sign @ ("==" | "!=")), Quoted(word)) => Some((name, sign, word, 2)),
            (Quoted(word), Text(sign @ ("==" | "!=")), Text(name)) => Some((name, sign, word, 0)),
            _ => None,
        };
        let test = test.and_then(|test| Some((test, self.names.words(test.0)?)));
        let Some(((name, sign, word, ahead), words)) = test else {
            let Text(name) = token(0) else {
                return Err(self.error(
                    "a quoted word can only be compared with a name that holds a word, by `==` or \
                     `!=`",
                ));
            };
            let words = self.names.words(name).unwrap_or_default();
            let typed = self
                .tokens
                .get(self.next + 2)
                .map(|(_, span)| &self.phrase.text[span.clone()]);
            let example = words
                .iter()
                .find(|word| Some(word.as_str()) == typed)
                .unwrap_or(&words[0]);
            return Err(self.error(format!("`{name}` is a word")).help(format!(
                "compare it with a quoted one: `{name} == '{example}'`"
            )));
        };
        let never = || {
            self.phrase.error(
                self.tokens[self.next + ahead].1.clone(),
                format!("`{name}` is never `{word}` here"),
            )
        };
        let place = words
            .iter()
            .position(|own| own == word)
            .ok_or_else(|| never().suggest(word, words))?;
        let sides = [self.names.look_up(name)?.0, Expr::Constant(place as f64)];
        let expr = Expr::Binary(
            if sign == "==" {
                Binary::Equal
            } else {
                Binary::Unequal
            },
            Box::new(sides),
        );
        let span = self.span().start..self.tokens[self.next + 2].1.end;
        self.next += 3;
        Ok(Term {
            expr,
            kind: Type::Truth,
            depth: 1,
            span,
        })
    }

    /// Skips the token that opens a deeper level, and parses what follows it.
    fn nested(&mut self, weakest: u8) -> Result<Term> {
        if self.nesting == MAX_DEPTH {
            return Err(self.too_deep(self.span()));
        }
        (self.next, self.nesting) = (self.next + 1, self.nesting + 1);
        let term = self.binary(weakest)?;
        self.nesting -= 1;
        Ok(term)
    }

    /// Takes a `)` and returns where it ends.
    fn close(&mut self) -> Result<usize> {
        if self.eat(")") {
            Ok(self.tokens[self.next - 1].1.end)
        } else {
            Err(self.expected("`)`"))
        }
    }

    fn prefixed(&mut self, operator: Unary, weakest: u8, kind: Type) -> Result<Term> {
        let start = self.span().start;
        let operand = self.nested(weakest)?;
        self.require(&operand, kind)?;
        self.above(
            operand.depth,
            Expr::Unary(operator, Box::new(operand.expr)),
            kind,
            start..operand.span.end,
        )
    }

    fn call(&mut self, name: &str) -> Result<Term> {
        let start = self.span().start;
        self.next += 1;
        let (mut values, mut commas) = (vec![self.nested(OR)?], Vec::new());
        while self.peek() == Token::Text(",") {
            commas.push(self.next);
            values.push(self.nested(OR)?);
        }
        let span = start..self.close()?;
        let usual = match name {
            "abs" => 1,
            "if" => 3,
            _ => 2,
        };
        // `max(1,2,3)` is three values, but `max(x, 0,5)` is surely two.
        let (tight, spaced): (Vec<usize>, Vec<usize>) = commas
            .iter()
            .partition(|&&comma| self.is_between_digits(comma));
        let is_spaced =
            |&comma: &usize| self.phrase.text[self.tokens[comma].1.end..].starts_with(' ');
        if values.len() > usual && !tight.is_empty() && (usual != 2 || spaced.iter().any(is_spaced))
        {
            return Err(self.decimal_comma(tight[0]));
        }
        Ok(Term {
            span: span.clone(),
            ..self.apply(name, values, span)?
        })
    }

    fn apply(&self, name: &str, mut values: Vec<Term>, span: Range<usize>) -> Result<Term> {
        let deepest = values.iter().map(|value| value.depth).max().unwrap_or(0);
        let first = values.remove(0);
        match (name, &values[..]) {
            ("abs", []) => {
                self.require(&first, Type::Number)?;
                self.above(
                    deepest,
                    Expr::Unary(Unary::Abs, Box::new(first.expr)),
                    Type::Number,
                    span,
                )
            }
            ("if", [then, otherwise]) => {
                self.require(&first, Type::Truth)?;
                self.require(otherwise, then.kind)?;
                let parts = [first.expr, then.expr.clone(), otherwise.expr.clone()];
                self.above(deepest, Expr::If(Box::new(parts)), then.kind, span)
            }
            ("min" | "max", [_, ..]) => {
                let operator = if name == "min" {
                    Binary::Min
                } else {
                    Binary::Max
                };
                values
                    .into_iter()
                    .try_fold(first, |a, b| self.join(operator, [a, b], Type::Number))
            }
            ("abs", _) => Err(self.phrase.error(span, "`abs` takes one number")),
            ("if", _) => Err(self
                .phrase
                .error(span, "`if` takes three values")
                .help("write `if(condition, a, b)`")),
            _ => Err(self
                .phrase
                .error(span, format!("`{name}` takes two numbers or more"))),
        }
    }

    fn join(&self, operator: Binary, [a, b]: [Term; 2], operands: Type) -> Result<Term> {
        self.require(&a, operands)?;
        self.require(&b, operands)?;
        let result = if operator.is_arithmetic() {
            Type::Number
        } else {
            Type::Truth
        };
        let expr = Expr::Binary(operator, Box::new([a.expr, b.expr]));
        self.above(a.depth.max(b.depth), expr, result, a.span.start..b.span.end)
    }

    /// A term one level above parts of which the deepest has `depth`.
    fn above(&self, depth: usize, expr: Expr, kind: Type, span: Range<usize>) -> Result<Term> {
        if depth == MAX_DEPTH {
            Err(self.too_deep(span))
        } else {
            Ok(Term {
                expr,
                kind,
                depth: depth + 1,
                span,
            })
        }
    }

    fn require(&self, term: &Term, kind: Type) -> Result<()> {
        let (message, help) = match (kind, term.kind) {
            (Type::Truth, Type::Number) => (
                "expected a condition, but this is a number",
                "compare it, as in `x > 0`",
            ),
            (Type::Number, Type::Truth) => (
                "expected a number, but this is true or false",
                "`if(condition, 1, 0)` makes a number of it",
            ),
            _ => return Ok(()),
        };
        Err(self.phrase.error(term.span.clone(), message).help(help))
    }

    fn too_deep(&self, span: Range<usize>) -> Error {
        self.phrase
            .error(
                span,
                format!("the expression is more than {MAX_DEPTH} levels deep, which is the limit"),
            )
            .help("each operator in a chain counts as a level; group a long chain with parentheses")
    }

    fn is_between_digits(&self, index: usize) -> bool {
        let (token, span) = &self.tokens[index];
        *token == Token::Text(",")
            && self.phrase.text[..span.start].ends_with(|c: char| c.is_ascii_digit())
            && self.phrase.text[span.end..].starts_with(|c: char| c.is_ascii_digit())
    }

    fn decimal_comma(&self, index: usize) -> Error {
        let span = self.tokens[index - 1].1.start..self.tokens[index + 1].1.end;
        let number = self.phrase.text[span.clone()].replace(',', ".");
        self.phrase
            .error(span, "this looks like a decimal comma")
            .help(format!("write `{number}`"))
    }
}
