//! The values of all of a game's keys, as the game receives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rule_file::RuleFile;
use super::rule_value::RuleValue;
use crate::error::{Error, Phrase, Place, Result, Source};

/// The rules that a scenario sets. Every other key has its default.
///
/// Each value fits its key's [`Domain`](super::Domain). The typed getters panic on a name or a type
/// that the schema does not have, which is a bug in a game.
#[derive(Clone)]
pub(crate) struct RuleValues {
    defaults: Arc<BTreeMap<String, RuleValue>>,
    given: BTreeMap<Arc<str>, GivenValue>,
}

/// A value that a scenario sets, and where the user wrote it, for errors to point at.
#[derive(Clone, Default)]
pub(crate) struct GivenValue {
    pub value: RuleValue,
    pub place: Option<Place>,
    /// For a list: where each item was written. Items that the program added have no place.
    pub item_places: Vec<Option<Place>>,
}

impl RuleValues {
    pub fn new(defaults: BTreeMap<String, RuleValue>) -> Self {
        Self {
            defaults: Arc::new(defaults),
            given: BTreeMap::new(),
        }
    }

    /// The same game with no key set.
    pub fn defaults(&self) -> Self {
        Self {
            defaults: self.defaults.clone(),
            given: BTreeMap::new(),
        }
    }

    /// Sets a value that the program worked out.
    pub fn set(&mut self, key: &str, value: impl Into<RuleValue>) {
        self.give(
            key,
            GivenValue {
                value: value.into(),
                ..GivenValue::default()
            },
        );
    }

    /// Sets a value that the user wrote. An unset value gives the key its default again.
    pub fn give(&mut self, key: &str, given: GivenValue) {
        if given.value.is_unset() {
            self.given.remove(key);
        } else {
            self.given.insert(key.into(), given);
        }
    }

    pub fn given(&self, key: &str) -> Option<&GivenValue> {
        self.given.get(key)
    }

    /// What was given, or else the default.
    pub fn value(&self, key: &str) -> &RuleValue {
        match self.given.get(key) {
            Some(given) => &given.value,
            None => self.defaults.get(key).unwrap_or(&RuleValue::Unset),
        }
    }

    pub fn flag(&self, key: &str) -> bool {
        self.typed(key, RuleValue::as_bool)
    }

    pub fn integer<T: TryFrom<i64>>(&self, key: &str) -> T {
        self.typed(key, |value| value.as_i64()?.try_into().ok())
    }

    pub fn number(&self, key: &str) -> f64 {
        self.typed(key, RuleValue::as_f64)
    }

    fn typed<T>(&self, key: &str, read: impl Fn(&RuleValue) -> Option<T>) -> T {
        let value = self.value(key);
        read(value).unwrap_or_else(|| unreachable!("`{key}` is {value:?}"))
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.value(key).as_str() == Some(word)
    }

    /// The texts of a list, each with its place, for the game to parse. `None` if it is no list.
    pub fn phrases(&self, key: &str) -> Option<Vec<Phrase>> {
        let given = self.given(key)?;
        let mut phrases = Vec::new();
        for (index, item) in given.value.as_list()?.iter().enumerate() {
            let text = item.as_str()?;
            let place = given.item_places.get(index).cloned().flatten();
            let place = place.unwrap_or_else(|| Place::whole(&Source::new(key, text)));
            phrases.push(Phrase {
                text: text.into(),
                place,
            });
        }
        Some(phrases)
    }

    /// What a strategy in `seat`, from 0, reads as `rules.KEY`. A list must have an entry for
    /// `seat`.
    pub fn seen_from(&self, seat: usize, key: &str) -> f64 {
        match self.value(key) {
            RuleValue::Bool(value) => f64::from(*value),
            // The only word that a strategy can read is the `none` of a limit.
            RuleValue::Text(_) => f64::INFINITY,
            _ => self.entries(key, seat + 1)[seat],
        }
    }

    /// The first `count` numbers of a list, or `count` copies of a single number.
    pub fn entries(&self, key: &str, count: usize) -> Vec<f64> {
        match self.value(key).as_list() {
            Some(list) => list
                .iter()
                .take(count)
                .filter_map(RuleValue::as_f64)
                .collect(),
            None => vec![self.number(key); count],
        }
    }

    /// A number for each seat.
    pub fn by_seat(&self, key: &str, players: usize) -> Result<Vec<f64>> {
        let entries = self.entries(key, players);
        self.check_seats(key, entries.len(), players)?;
        Ok(entries)
    }

    /// A list by seat may have more entries than there are players, but not fewer.
    pub fn check_seats(&self, key: &str, entries: usize, players: usize) -> Result<()> {
        if entries >= players {
            return Ok(());
        }
        let message = format!(
            "`{key}` needs one entry for each of the {players} seats, but it has {entries}"
        );
        Err(self.conflict(&[key], message))
    }

    /// The files that any key names.
    pub fn files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.given.values().flat_map(|given| given.value.files())
    }

    /// An error about these keys, which points at the first of them that the user set.
    pub fn conflict(&self, keys: &[&str], message: String) -> Error {
        let place = keys.iter().find_map(|key| self.given(key)?.place.as_ref());
        Error::input(message).at(place)
    }
}
