//! Checks a rule's value against its key's domain, and writes values back out.

use std::sync::Arc;

use serde_json::Value as Json;

use super::node::{Data, Node};
use crate::error::{Phrase, Place, Result, Source};
use crate::model::{Domain, FileKind, Key, ListBy, MAX_PLAYERS, Preset, RuleFile, RuleValues, Value};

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
    let mismatch = |node: &Node| node.mismatch(key.name, &key.describe());
    let text = |node: &Node| node.phrase().ok_or_else(|| mismatch(node));
    let file = |kind, node: &Node| read(kind, node.text(key.name)?).map_err(|error| error.at(&node.place));
    Ok(Some(match (key.domain, &node.data) {
        (Domain::Bool, _) => Value::Bool(node.flag(key.name)?),
        (Domain::Integer(..) | Domain::Chance, Data::List(items)) if key.list.is_some() => {
            Value::Numbers(items.iter().map(|item| number(key, key.name, item)).collect::<Result<_>>()?)
        }
        (Domain::IntegerOrNone(..), Data::Text(word)) if word == "none" => Value::Word(word.clone()),
        (Domain::Integer(..) | Domain::IntegerOrNone(..), _) => Value::Integer(number(key, key.name, node)? as i64),
        (Domain::Chance, _) => Value::Number(number(key, key.name, node)?),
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

/// One number of a key that takes numbers. `name` is what errors call the key.
fn number(key: &Key, name: &str, node: &Node) -> Result<f64> {
    let mismatch = || node.mismatch(name, &if name == key.name { key.describe() } else { key.domain.describe() });
    match (key.domain, node.number()) {
        (Domain::IntegerOrNone(..), None) => Err(mismatch()),
        (Domain::Integer(..), None) if key.list.is_some() => Err(mismatch()),
        (Domain::Integer(low, high) | Domain::IntegerOrNone(low, high), _) => {
            Ok(node.integer_in(name, low..=high)? as f64)
        }
        (_, Some(chance)) if (0.0..=1.0).contains(&chance) => Ok(chance.abs()),
        (_, Some(2.0..)) if node.follows_zero_and_comma() => Err(mismatch().help("a decimal comma? Write `0.5`")),
        (_, Some(percent @ 2.0..=100.0)) => Err(mismatch().help(format!("for {percent}% write {}", percent / 100.0))),
        _ => Err(mismatch()),
    }
}

/// What `node` sets one entry of a list by seat to: a number, or a list of one string.
pub(super) fn entry_value(list: &Key, name: &str, node: &Node) -> Result<Value> {
    match list.list {
        Some(ListBy::SeatOr(_)) => {
            Ok(Value::Texts(vec![node.phrase().ok_or_else(|| node.mismatch(name, "text in quotes"))?]))
        }
        _ => number(list, name, node).map(Value::Number),
    }
}

/// The entry of `seat`, from 1, in the form that [`entry_value`] gives.
pub(super) fn entry(rules: &RuleValues, list: &Key, seat: usize) -> Value {
    match every_seat(rules, list) {
        Value::Numbers(numbers) => Value::Number(numbers[seat - 1]),
        Value::Texts(texts) => Value::Texts(texts[seat - 1..seat].into()),
        other => other,
    }
}

/// The list with one entry changed.
pub(super) fn with_entry(rules: &RuleValues, list: &Key, seat: usize, entry: Value) -> Value {
    let mut all = every_seat(rules, list);
    match (&mut all, entry) {
        (Value::Numbers(numbers), Value::Number(number)) => numbers[seat - 1] = number,
        (Value::Texts(texts), Value::Texts(mut text)) => texts[seat - 1] = text.remove(0),
        _ => unreachable!("an entry has its list's type"),
    }
    all
}

/// A list by seat with an entry for every seat that there can be. Those that it lacked have the default.
fn every_seat(rules: &RuleValues, list: &Key) -> Value {
    if let Some(ListBy::SeatOr(usual)) = list.list {
        let mut texts = if let Some(Value::Texts(texts)) = rules.given(list.name) { texts.clone() } else { Vec::new() };
        let usual = Phrase { text: usual.into(), place: Place::whole(&Source::new(list.name, usual)) };
        texts.resize(texts.len().max(MAX_PLAYERS), usual);
        return Value::Texts(texts);
    }
    let mut numbers = match rules.given(list.name) {
        Some(Value::Numbers(numbers)) => numbers.clone(),
        _ => rules.entries(list.name, MAX_PLAYERS),
    };
    numbers.resize(numbers.len().max(MAX_PLAYERS), rules.defaults().entries(list.name, 1)[0]);
    Value::Numbers(numbers)
}

impl Key {
    /// The values in words, to follow "must be".
    fn describe(&self) -> String {
        self.domain.describe() + self.list_note()
    }

    /// What follows the description of one value, if it also takes a list.
    pub fn list_note(&self) -> &'static str {
        match self.list {
            Some(ListBy::Seat) => ", or a list by seat",
            Some(ListBy::Square) => ", or a list by square",
            Some(ListBy::SeatOr(_)) | None => "",
        }
    }
}

impl Domain {
    /// The values in words, to follow "must be".
    pub fn describe(self) -> String {
        match self {
            Self::Bool => "true or false".into(),
            Self::Integer(low, high) => format!("a whole number from {low} to {high}"),
            Self::IntegerOrNone(low, high) => format!("`none` or a whole number from {low} to {high}"),
            Self::Chance => "a chance from 0 to 1".into(),
            Self::Word([first @ .., last]) => format!("`{}` or `{last}`", first.join("`, `")),
            Self::Word([]) => "nothing".into(),
            Self::Texts(_) => "a list of strings".into(),
            Self::WordOrTexts(words) => format!("`{}` or a list of strings", words.join("`, `")),
            Self::Files(_) => "a list of files".into(),
        }
    }
}

/// A file becomes its name, without its directory.
pub(crate) fn value_json(value: &Value) -> Json {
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
