//! The values of a game's keys, as the game receives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rule_file::RuleFile;
use crate::error::{Error, Phrase, Place, Result};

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
    presets: Arc<BTreeMap<&'static str, Value>>,
    /// Each with the place where the user wrote it.
    given: BTreeMap<&'static str, (Value, Option<Place>)>,
}

impl RuleValues {
    /// `presets` are the defaults of the keys that have one.
    pub fn new(presets: BTreeMap<&'static str, Value>) -> Self {
        Self { presets: Arc::new(presets), given: BTreeMap::new() }
    }

    pub fn defaults(&self) -> Self {
        Self { presets: self.presets.clone(), given: BTreeMap::new() }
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
        self.given(key).or(self.presets.get(key)).cloned()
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

    /// What a strategy in `seat`, from 0, reads as `rules.KEY`. The rules must be checked, and a list be one by seat.
    pub fn seen_from(&self, seat: usize, key: &str) -> f64 {
        match self.value(key) {
            Some(Value::Bool(value)) => value.into(),
            // The `none` of a limit.
            Some(Value::Word(_)) => f64::INFINITY,
            _ => self.entries(key, seat + 1)[seat],
        }
    }

    /// The first `count` entries of a list, or so many copies of a single number.
    pub fn entries(&self, key: &str, count: usize) -> Vec<f64> {
        match self.value(key) {
            Some(Value::Numbers(list)) => list.into_iter().take(count).collect(),
            Some(Value::Integer(value)) => vec![value as f64; count],
            _ => vec![self.number(key); count],
        }
    }

    /// An entry for each seat.
    pub fn by_seat(&self, key: &str, players: usize) -> Result<Vec<f64>> {
        let entries = self.entries(key, players);
        self.check_seats(key, entries.len(), players).map(|()| entries)
    }

    /// A list by seat may be longer than the table, but not shorter.
    pub fn check_seats(&self, key: &str, entries: usize, players: usize) -> Result<()> {
        if entries < players {
            let message = format!("`{key}` needs one entry for each of the {players} seats, but it has {entries}");
            return Err(self.conflict(&[key], message));
        }
        Ok(())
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
