//! A scenario's checked values, as the games receive them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Game, Preset, Schema, Strategy};
use crate::error::{Error, Place, Source};
use crate::script::Script;

pub(crate) const MAX_PLAYERS: usize = 8;

/// One table: a game, its rules and who sits where.
#[derive(Clone)]
pub(crate) struct Resolved {
    pub game: &'static dyn Game,
    pub rules: Settings,
    pub players: Vec<Player>,
}

impl Resolved {
    /// The names at the table, each once, in seat order.
    pub fn strategy_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for player in &self.players {
            if !names.contains(&player.name.as_str()) {
                names.push(&player.name);
            }
        }
        names
    }

    /// Whether any player uses play-outs, which makes games far slower.
    pub fn searches(&self) -> bool {
        self.players.iter().any(|player| matches!(player.mind, Mind::Script { search: Some(_), .. }))
    }
}

#[derive(Clone)]
pub(crate) struct Player {
    /// The strategy's name, as in `win_rate.NAME`.
    pub name: String,
    pub mind: Mind,
}

#[derive(Clone)]
pub(crate) enum Mind {
    /// A strategy file, with this seat's values in its parameters.
    Script {
        script: Script,
        search: Option<Search>,
    },
    Rust(Arc<dyn Strategy>),
}

#[derive(Clone)]
pub(crate) struct Search {
    pub playouts: u32,
    /// What every seat plays in a play-out. It does not search.
    pub base: Script,
}

/// A value that fits its key's [`Domain`](super::Domain).
#[derive(Debug, Clone)]
pub(crate) enum Value {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    /// A file's name and its decoded text.
    File(Arc<Source>),
    List(Vec<Setting>),
}

/// A value, and where the user wrote it.
#[derive(Debug, Clone)]
pub(crate) struct Setting {
    pub value: Value,
    pub place: Option<Place>,
}

/// The rules that a scenario sets; every other key has its default.
///
/// The typed getters panic on a name or type that the schema does not have, which is a bug in a game.
#[derive(Clone)]
pub(crate) struct Settings {
    schema: &'static Schema,
    given: BTreeMap<&'static str, Setting>,
}

impl Settings {
    pub fn new(schema: &'static Schema) -> Self {
        Self { schema, given: BTreeMap::new() }
    }

    pub fn defaults(&self) -> Self {
        Self::new(self.schema)
    }

    pub fn set(&mut self, key: &'static str, setting: Setting) {
        self.given.insert(key, setting);
    }

    pub fn given(&self, key: &str) -> Option<&Setting> {
        self.given.get(key)
    }

    /// What was given or else the default; `None` for a key that has neither.
    pub fn value(&self, key: &str) -> Option<Value> {
        if let Some(setting) = self.given(key) {
            return Some(setting.value.clone());
        }
        match self.schema.key(key)?.default {
            Preset::Bool(value) => Some(Value::Bool(value)),
            Preset::Integer(value) => Some(Value::Integer(value)),
            Preset::Number(value) => Some(Value::Number(value)),
            Preset::Word(word) => Some(Value::Text(word.into())),
            Preset::Unset(_) => None,
        }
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
        matches!(self.value(key), Some(Value::Text(text)) if text == word)
    }

    /// The entries of a list; `None` if the key is unset or holds a single value.
    pub fn list(&self, key: &str) -> Option<&[Setting]> {
        match &self.given(key)?.value {
            Value::List(entries) => Some(entries),
            _ => None,
        }
    }

    /// An error about keys that do not fit together, pointing at the first of them that the user set.
    pub fn conflict(&self, keys: &[&str], message: String) -> Error {
        Error::input(message).at(keys.iter().find_map(|key| self.given(key)?.place.as_ref()))
    }
}
