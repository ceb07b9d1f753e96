//! Checks a rule's value against its key's domain, and writes values back out.

use std::sync::Arc;

use serde_json::Value as Json;

use super::node::{Data, Node};
use crate::error::Result;
use crate::model::{Domain, FileKind, Key, Preset, RuleFile, Value};

/// What `node` sets `key` to; `None` if it unsets a key that has no default.
pub(super) fn rule_value(
    key: &Key,
    node: &Node,
    read: impl Fn(&'static FileKind, &str) -> Result<Arc<RuleFile>>,
) -> Result<Option<Value>> {
    let is_nothing = node.items().is_empty() || matches!(&node.data, Data::Text(text) if text == "none");
    if is_nothing && matches!(key.default, Preset::Unset(_)) {
        return Ok(None);
    }
    let mismatch = |node: &Node| node.mismatch(key.name, &key.domain.describe());
    let chance = |node: &Node| match node.number() {
        Some(chance) if (0.0..=1.0).contains(&chance) => Ok(chance.abs()),
        Some(2.0..) if node.follows_zero_and_comma() => Err(mismatch(node).help("a decimal comma? Write `0.5`")),
        Some(percent @ 2.0..=100.0) => Err(mismatch(node).help(format!("for {percent}% write {}", percent / 100.0))),
        _ => Err(mismatch(node)),
    };
    let text = |node: &Node| node.phrase().ok_or_else(|| mismatch(node));
    let file = |kind, node: &Node| read(kind, node.text(key.name)?).map_err(|error| error.at(&node.place));
    Ok(Some(match (key.domain, &node.data) {
        (Domain::Bool, _) => Value::Bool(node.flag(key.name)?),
        (Domain::Integer(low, high), _) => Value::Integer(node.integer_in(key.name, low..=high)?),
        (Domain::ChanceBySeat, Data::List(items)) => Value::Numbers(items.iter().map(chance).collect::<Result<_>>()?),
        (Domain::Chance | Domain::ChanceBySeat, _) => Value::Number(chance(node)?),
        (Domain::Word(words) | Domain::WordOrTexts(words), Data::Text(word)) => {
            if !words.contains(&word.as_str()) {
                return Err(if word.is_ascii() { mismatch(node).suggest(word, words) } else { mismatch(node) });
            }
            Value::Word(word.clone())
        }
        (Domain::Texts(_) | Domain::WordOrTexts(_), Data::List(items)) => {
            Value::Texts(items.iter().map(text).collect::<Result<_>>()?)
        }
        (Domain::Texts(example), _) => return Err(mismatch(node).help(format!("for example {example}"))),
        (Domain::Word(_) | Domain::WordOrTexts(_), _) => return Err(mismatch(node)),
        (Domain::Files(kind), _) => {
            Value::Files(node.items().iter().map(|item| file(kind, item)).collect::<Result<_>>()?)
        }
    }))
}

impl Domain {
    /// The values in words, to follow "must be".
    pub fn describe(self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer(low, high) => format!("a whole number from {low} to {high}"),
            Self::Chance => "a chance from 0 to 1".into(),
            Self::ChanceBySeat => "a chance from 0 to 1, or a list of them by seat".into(),
            Self::Word([first @ .., last]) => format!("`{}` or `{last}`", first.join("`, `")),
            Self::Word([]) => "nothing".into(),
            Self::Texts(_) => "a list of strings".into(),
            Self::WordOrTexts(words) => format!("`{}` or a list of strings", words.join("`, `")),
            Self::Files(_) => "a list of files".into(),
        }
    }
}

/// A file becomes its name, without its directory.
pub(super) fn value_json(value: &Value) -> Json {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Integer(value) => (*value).into(),
        Value::Number(value) => number_json(*value),
        Value::Word(word) => word.as_str().into(),
        Value::Numbers(values) => values.iter().copied().map(number_json).collect(),
        Value::Texts(phrases) => phrases.iter().map(|phrase| phrase.text.as_str()).collect(),
        Value::Files(files) => files.iter().map(|file| file.source.file_name()).collect(),
    }
}

/// A whole number has no `.0`, so that equal values are equal as JSON however they were typed.
pub(super) fn number_json(value: f64) -> Json {
    let is_whole = value.abs() < 1e15 && (value as i64 as f64).to_bits() == value.to_bits();
    if is_whole { (value as i64).into() } else { value.into() }
}

/// `value` on one line of TOML.
pub(crate) fn toml_text(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", items.iter().map(toml_text).collect::<Vec<_>>().join(", ")),
        // JSON's escapes are TOML's too, but TOML also forbids a bare DEL.
        _ => value.to_string().replace('\u{7f}', "\\u007f"),
    }
}
