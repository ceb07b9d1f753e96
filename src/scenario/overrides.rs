//! One change to a scenario, written `KEY=VALUE`.

use std::fmt;
use std::sync::Arc;

use super::node::{Entry, Node, Shape};
use crate::error::{Error, Place, Result, Source};
use crate::model::RuleValue;

/// A key with a value for it, and the text that they were typed as.
#[derive(Debug, Clone)]
pub(crate) struct Override(Arc<Entry>);

impl Override {
    /// Makes the override `key=value`. `value` is parsed as TOML, or as a string if it is an
    /// unquoted word. Errors name `argument`, such as `set`, as the source of the text.
    pub fn new(argument: &str, key: &str, value: impl fmt::Display) -> Result<Self> {
        Self::parse(argument, &format!("{}={value}", quote_key_if_needed(key)))
    }

    /// Makes an override from a number that is already parsed. `text` is how `value` is displayed,
    /// and must parse to that number.
    pub(super) fn from_parsed_number(
        argument: &str,
        key: &str,
        value: RuleValue,
        text: &str,
    ) -> Self {
        let typed_key = quote_key_if_needed(key);
        let source = Source::argument(argument, format!("{typed_key}={text}"));
        let node = Node {
            shape: Shape::Scalar(value),
            place: Place::new(&source, typed_key.len() + 1..source.text.len()),
        };
        Self(Arc::new(Entry {
            key: key.into(),
            key_place: Place::new(&source, 0..typed_key.len()),
            node,
        }))
    }

    /// Reads `KEY=VALUE`. Errors name `argument`, such as `set`, as the source of the text.
    pub fn parse(argument: &str, text: &str) -> Result<Self> {
        let source = Source::argument(argument, text);
        let (key, equals) = split_key(&source, "KEY=VALUE")?;
        let node = Node::parse_argument(&source, equals + 1..text.len())?;
        Ok(Self(Arc::new(Entry {
            key,
            key_place: Place::new(&source, 0..equals),
            node,
        })))
    }

    /// Reads a list of players, `A,B,C`, which stands for `players=A,B,C`.
    pub fn players(list: &str) -> Result<Self> {
        let source = Source::argument("players", list);
        let node = Node::parse_argument(&source, 0..list.len())?;
        Ok(Self(Arc::new(Entry {
            key: "players".into(),
            key_place: Place::whole(&source),
            node,
        })))
    }

    pub fn key(&self) -> &str {
        &self.0.key
    }

    pub fn value(&self) -> RuleValue {
        self.0.node.to_rule_value()
    }

    /// The value, if it is a number or a percentage.
    pub fn number(&self) -> Option<f64> {
        self.0.node.to_number()
    }

    /// The override's value as the number that a strategy's rules read: `true` is 1 and `false` is
    /// 0.
    pub fn param_number(&self) -> f64 {
        self.number()
            .unwrap_or_else(|| f64::from(self.value() == true))
    }

    /// The value as it was typed.
    pub fn value_text(&self) -> &str {
        let Place { source, span } = &self.0.node.place;
        &source.text[span.clone()]
    }

    pub(super) fn entry(&self) -> &Entry {
        &self.0
    }
}

impl fmt::Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}={}",
            quote_key_if_needed(self.key()),
            self.value_text()
        )
    }
}

/// `key` as it is written in `KEY=VALUE`: a strategy's name that contains `=` is put in quotes.
fn quote_key_if_needed(key: &str) -> String {
    match key.rsplit_once('.') {
        Some((owner, name)) if owner.contains('=') => format!("\"{owner}\".{name}"),
        _ => key.into(),
    }
}

/// Returns the key of a `KEY=...` argument, and the byte offset of the `=` after it. A strategy's
/// name in the key may be quoted, and may then contain `=`. If the key or the `=` is missing, the
/// error says "expected `form`".
pub(super) fn split_key(source: &Arc<Source>, form: &str) -> Result<(String, usize)> {
    let text = source.text.as_str();
    let quoted = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let (start, rest) = quoted.unwrap_or(("", text));
    match rest.split_once('=') {
        Some((end, value)) if !start.is_empty() || !end.trim().is_empty() => Ok((
            format!("{start}{}", end.trim()),
            text.len() - value.len() - 1,
        )),
        _ => Err(Error::input(format!("expected {form}"))
            .at(&Place::whole(source))
            .help("write no spaces around the `=`")
            .command_help("`evenodds list GAME` shows the keys")),
    }
}
