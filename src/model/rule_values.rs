//! The values of a game's keys, as the game receives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rule_file::RuleFile;
use super::schema::{Preset, Schema};
use crate::error::{Error, Phrase, Place};

/// A value that fits its key's [`Domain`](super::Domain).
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Word(String),
    Numbers(Vec<f64>),
    Texts(Vec<Phrase>),
    Files(Vec<Arc<RuleFile>>),
}

/// The rules that a scenario sets; every other key has its default.
///
/// The typed getters panic on a name or type that the schema does not have, which is a bug in a game.
#[derive(Clone)]
pub(crate) struct RuleValues {
    schema: &'static Schema,
    /// Each with the place where the user wrote it.
    given: BTreeMap<&'static str, (Value, Option<Place>)>,
}

impl RuleValues {
    pub fn new(schema: &'static Schema) -> Self {
        Self { schema, given: BTreeMap::new() }
    }

    pub fn defaults(&self) -> Self {
        Self::new(self.schema)
    }

    pub fn set(&mut self, key: &'static str, value: Value, place: Option<&Place>) {
        self.given.insert(key, (value, place.cloned()));
    }

    pub fn unset(&mut self, key: &str) {
        self.given.remove(key);
    }

    pub fn given(&self, key: &str) -> Option<&Value> {
        self.given.get(key).map(|(value, _)| value)
    }

    /// What was given or else the default; `None` for a key that has neither.
    pub fn value(&self, key: &str) -> Option<Value> {
        self.given(key).cloned().or_else(|| match self.schema.key(key)?.default {
            Preset::Bool(value) => Some(Value::Bool(value)),
            Preset::Integer(value) => Some(Value::Integer(value)),
            Preset::Number(value) => Some(Value::Number(value)),
            Preset::Word(word) => Some(Value::Word(word.into())),
            Preset::Unset(_) => None,
        })
    }

    pub fn flag(&self, key: &str) -> bool {
        match self.value(key) {
            Some(Value::Bool(value)) => value,
            other => unreachable!("`{key}` is {other:?}"),
        }
    }

    pub fn integer<T: TryFrom<i64>>(&self, key: &str) -> T {
        match self.value(key) {
            Some(Value::Integer(value)) if let Ok(value) = T::try_from(value) => value,
            other => unreachable!("`{key}` is {other:?}"),
        }
    }

    pub fn number(&self, key: &str) -> f64 {
        match self.value(key) {
            Some(Value::Number(value)) => value,
            other => unreachable!("`{key}` is {other:?}"),
        }
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        matches!(self.value(key), Some(Value::Word(given)) if given == word)
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.given.values().flat_map(|(value, _)| if let Value::Files(files) = value { &files[..] } else { &[] })
    }

    /// An error about these keys, pointing at the first of them that the user set.
    pub fn conflict(&self, keys: &[&str], message: String) -> Error {
        Error::input(message).at(keys.iter().find_map(|key| self.given.get(key)?.1.as_ref()))
    }
}
