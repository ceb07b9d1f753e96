//! Splits a rule or condition into words, numbers and signs.

use std::ops::Range;

use crate::error::{Error, Phrase, Result};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// A name, a keyword or a sign.
    Text(&'a str),
    /// What stands between two quotes.
    Quoted(&'a str),
    End,
}

/// Starts the name of one of the game's keys. Only such a name has dots.
pub(crate) const KEY_PREFIX: &str = "rules.";

pub(super) const QUOTES: [char; 2] = ['\'', '"'];

/// Longer signs come first.
const SIGNS: [&str; 13] = [
    "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "(", ")", ",",
];

/// What other languages and word processors write, and what this one does.
const FOREIGN_SIGNS: [(&str, &str); 17] = [
    ("&&", "and"),
    ("&", "and"),
    ("||", "or"),
    ("|", "or"),
    ("=<", "<="),
    ("=>", ">="),
    ("<>", "!="),
    ("=", "=="),
    ("!", "not"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("÷", "/"),
    ("−", "-"),
    ("–", "-"),
    (";", ","),
];

/// The tokens of `phrase` with their spans. The last is [`Token::End`].
pub(super) fn tokens(phrase: &Phrase, has_words: bool) -> Result<Vec<(Token<'_>, Range<usize>)>> {
    let mut tokens = Vec::new();
    let mut rest = phrase.text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = phrase.text.len() - rest.len();
        let (token, length) = if first.is_ascii_digit() || first == '.' {
            number(phrase, start)?
        } else if has_words && QUOTES.contains(&first) {
            let unclosed = || phrase.error(start..start + 1, "this quote is never closed");
            let (word, _) = rest[1..].split_once(first).ok_or_else(unclosed)?;
            (Token::Quoted(word), word.len() + 2)
        } else if is_in_name(first) {
            let is_key = rest.starts_with(KEY_PREFIX);
            let length = rest
                .find(|c| !(is_in_name(c) || is_key && c == '.'))
                .unwrap_or(rest.len());
            (Token::Text(&rest[..length]), length)
        } else {
            let sign = SIGNS
                .iter()
                .find(|sign| rest.starts_with(**sign) && !rest.starts_with("<>"));
            let sign = sign.ok_or_else(|| stray(phrase, start, first, has_words))?;
            (Token::Text(sign), sign.len())
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    let end = phrase.text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_in_name)
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number(phrase: &Phrase, start: usize) -> Result<(Token<'_>, usize)> {
    let rest = &phrase.text[start..];
    let belongs = |index: usize, c: char| {
        is_in_name(c) || c == '.' || matches!(c, '+' | '-') && rest[..index].ends_with(['e', 'E'])
    };
    let length = rest
        .char_indices()
        .find(|&(index, c)| !belongs(index, c))
        .map_or(rest.len(), |(index, _)| index);
    let digits = &rest[..length];
    let Some(value) = digits
        .replace('_', "")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
    else {
        let error = phrase.error(start..start + length, format!("`{digits}` is not a number"));
        return Err(error.help("write numbers as `3`, `0.25` or `25%`, and products as `2 * x`"));
    };
    Ok(match rest[length..].trim_start().strip_prefix('%') {
        Some(after) => (Token::Number(value / 100.0), rest.len() - after.len()),
        None => (Token::Number(value), length),
    })
}

fn stray(phrase: &Phrase, start: usize, first: char, has_words: bool) -> Error {
    if let Some((foreign, ours)) = FOREIGN_SIGNS
        .iter()
        .find(|(foreign, _)| phrase.text[start..].starts_with(foreign))
    {
        let error = phrase.error(
            start..start + foreign.len(),
            format!("the strategy language has no `{foreign}`"),
        );
        return error.help(format!("write `{ours}`"));
    }
    let error = |message: String| phrase.error(start..start + first.len_utf8(), message);
    match first {
        '“' | '”' | '„' | '‘' | '’' => {
            error("this is a curly quote".into()).help(match has_words {
                true => "put straight quotes (') around a word",
                false => "put straight quotes (\") around each whole rule, and none inside it",
            })
        }
        '"' | '\'' => error("an expression has no quotes inside it".into()),
        '%' => error("`%` must follow a number".into())
            .help("`10%` is 0.1; there is no remainder operator"),
        _ => error(format!(
            "`{first}` (U+{:04X}) has no meaning in a strategy",
            u32::from(first)
        ))
        .help("the signs are + - * / < <= > >= == != and parentheses"),
    }
}
