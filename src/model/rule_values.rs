//! The values of all of a game's keys, as the game receives them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::rule_file::RuleFile;
use super::rule_value::RuleValue;
use crate::error::{Error, Phrase, Place, Result, Source};

/// The rules that a scenario sets. Every other key has its default.
///
/// Each value is within its rule's allowed range. Getters such as `flag` and `integer` panic on an
/// unknown rule or a wrong type, since that is a bug in the game's code.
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
    /// If the value is a list: where the user wrote each item, or `None` for one that the program
    /// added.
    pub item_places: Vec<Option<Place>>,
}

impl RuleValues {
    pub fn new(defaults: BTreeMap<String, RuleValue>) -> Self {
        Self {
            defaults: Arc::new(defaults),
            given: BTreeMap::new(),
        }
    }

    /// A copy in which every rule is back at its default.
    pub fn reset_to_defaults(&self) -> Self {
        Self {
            defaults: self.defaults.clone(),
            given: BTreeMap::new(),
        }
    }

    /// Sets a value that the program worked out.
    pub fn set(&mut self, key: &str, value: impl Into<RuleValue>) {
        self.set_from_user(
            key,
            GivenValue {
                value: value.into(),
                ..GivenValue::default()
            },
        );
    }

    /// Sets a value that the user wrote. An unset value gives the key its default again.
    pub fn set_from_user(&mut self, key: &str, given: GivenValue) {
        if given.value.is_unset() {
            self.given.remove(key);
        } else {
            self.given.insert(key.into(), given);
        }
    }

    pub fn user_value(&self, key: &str) -> Option<&GivenValue> {
        self.given.get(key)
    }

    /// The value of the rule `key`: the one that was set, or else its default.
    pub fn value(&self, key: &str) -> &RuleValue {
        match self.given.get(key) {
            Some(given) => &given.value,
            None => self.defaults.get(key).unwrap_or(&RuleValue::Unset),
        }
    }

    pub fn flag(&self, key: &str) -> bool {
        self.value_as(key, RuleValue::as_bool)
    }

    pub fn integer<T: TryFrom<i64>>(&self, key: &str) -> T {
        self.value_as(key, |value| value.as_i64()?.try_into().ok())
    }

    pub fn number(&self, key: &str) -> f64 {
        self.value_as(key, RuleValue::as_f64)
    }

    fn value_as<T>(&self, key: &str, read: impl Fn(&RuleValue) -> Option<T>) -> T {
        let value = self.value(key);
        read(value).unwrap_or_else(|| unreachable!("`{key}` is {value:?}"))
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.value(key).as_str() == Some(word)
    }

    /// The strings of the list rule `key`, each with its source position, for the game to parse. It
    /// is `None` if the rule has not been set to a list.
    pub fn phrases(&self, key: &str) -> Option<Vec<Phrase>> {
        let given = self.user_value(key)?;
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

    /// The value of the rule `key` for `seat`, counted from 0: that entry if the value is a list,
    /// and otherwise the value that all seats share.
    pub fn seat_value(&self, key: &str, seat: usize) -> &RuleValue {
        match self.value(key) {
            RuleValue::List(entries) => &entries[seat],
            for_all => for_all,
        }
    }

    /// The number that a strategy in `seat`, counted from 0, gets when it reads `rules.KEY`. If the
    /// rule's value is a list, it must have an entry for `seat`.
    pub fn seen_from(&self, seat: usize, key: &str) -> f64 {
        number_of(self.seat_value(key, seat))
    }

    /// The number that a goal reads as `rules.NAME`, where `name` is a key or `KEY.seatN`. It is
    /// NaN if that is not one number, as with a list.
    pub fn number_for_goal(&self, name: &str) -> f64 {
        let mut value = self.value(name);
        if value.is_unset()
            && let Some((key, seat)) = name.rsplit_once(".seat")
        {
            value = match (self.value(key), seat.parse::<usize>()) {
                (RuleValue::List(entries), Ok(seat @ 1..)) => {
                    entries.get(seat - 1).unwrap_or(&self.defaults[key])
                }
                (for_all, _) => for_all,
            };
        }
        number_of(value)
    }

    /// The first `count` numbers of the rule `key` if it is a list, or else `count` copies of its
    /// number.
    pub fn numbers_or_repeated(&self, key: &str, count: usize) -> Vec<f64> {
        match self.value(key).as_list() {
            Some(list) => list
                .iter()
                .take(count)
                .filter_map(RuleValue::as_f64)
                .collect(),
            None => vec![self.number(key); count],
        }
    }

    /// The value of the rule `key` for each seat. Fails if it is a list with too few entries.
    pub fn by_seat(&self, key: &str, players: usize) -> Result<Vec<f64>> {
        let entries = self.numbers_or_repeated(key, players);
        self.check_seats(key, entries.len(), players)?;
        Ok(entries)
    }

    /// Fails if the per-seat list of the rule `key` has fewer `entries` than there are `players`.
    pub fn check_seats(&self, key: &str, entries: usize, players: usize) -> Result<()> {
        if entries >= players {
            return Ok(());
        }
        let message = format!(
            "`{key}` needs one entry for each of the {players} seats, but it has {entries}"
        );
        Err(self.error_about_keys(&[key], message))
    }

    /// The files that any key names.
    pub fn files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.given.values().flat_map(|given| given.value.files())
    }

    /// An error about these keys, which points at the first of them that the user set.
    pub fn error_about_keys(&self, keys: &[&str], message: String) -> Error {
        let place = keys
            .iter()
            .find_map(|key| self.user_value(key)?.place.as_ref());
        Error::input(message).at(place)
    }
}

/// A value as strategies and goals read it. It is NaN for a list.
fn number_of(value: &RuleValue) -> f64 {
    match value {
        RuleValue::Bool(value) => f64::from(*value),
        // The only text value that they can read is `none`, which means "no limit".
        RuleValue::Text(_) => f64::INFINITY,
        _ => value.as_f64().unwrap_or(f64::NAN),
    }
}
