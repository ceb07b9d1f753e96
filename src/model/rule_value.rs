//! The value of a rule or of a strategy's parameter, from the moment it is read until it is
//! printed.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::rule_file::RuleFile;
use crate::document::Cell;

/// The value of a rule or of a strategy's parameter. It displays as one line of TOML. In TOML and
/// in JSON, a file is written as its name without the directory.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum RuleValue {
    /// The key has no value. In JSON this is `null`.
    #[default]
    Unset,
    Bool(bool),
    /// A whole number. It has 128 bits so that it can hold both negative numbers and seeds up to
    /// 2^64.
    Integer(i128),
    Float(Float),
    Text(String),
    File(Arc<RuleFile>),
    List(Vec<Self>),
}

/// A float that is compared by its bits, so that a value which holds one can be a key of a map.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Float(pub f64);

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

impl RuleValue {
    pub fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
    }

    pub fn is_number(&self) -> bool {
        self.as_f64().is_some()
    }

    pub fn is_list(&self) -> bool {
        self.as_list().is_some()
    }

    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Self::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Integer(value) => value.try_into().ok(),
            _ => None,
        }
    }

    /// The value as a float, if it is an integer or a finite float.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(value) => Some(value as f64),
            Self::Float(Float(value)) if value.is_finite() => Some(value),
            _ => None,
        }
    }

    /// The value's string if it is text, or the file's name if it is a file.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::File(file) => Some(file.source.file_name()),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The files in the value, if it is a list of files. Any other value yields nothing.
    pub fn files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.as_list()
            .unwrap_or_default()
            .iter()
            .filter_map(|item| match item {
                Self::File(file) => Some(file),
                _ => None,
            })
    }

    /// The value as a user types it after `KEY=`, where a word needs no quotes.
    pub fn to_argument(&self) -> String {
        match self {
            Self::Unset => "none".into(),
            Self::Text(word) => word.clone(),
            _ => self.to_string(),
        }
    }
}

impl Serialize for RuleValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unset => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Integer(value) => match serde_json::Number::from_i128(*value) {
                Some(number) => number.serialize(serializer),
                None => (*value as f64).serialize(serializer),
            },
            Self::Float(value) => value.serialize(serializer),
            Self::Text(_) | Self::File(_) => self.as_str().serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::List(items) = self {
            let items: Vec<String> = items.iter().map(Self::to_string).collect();
            return write!(f, "[{}]", items.join(", "));
        }
        // JSON's escapes are TOML's too, but TOML also forbids a bare DEL character.
        f.write_str(&json!(self).to_string().replace('\u{7f}', "\\u007f"))
    }
}

/// Converts a rule's value to a cell of an output table. A list becomes its JSON text.
impl From<RuleValue> for Cell {
    fn from(value: RuleValue) -> Self {
        match value {
            RuleValue::Unset => Self::Empty,
            RuleValue::Bool(truth) => Self::Bool(truth),
            _ if let Some(whole) = value.as_i64() => Self::Integer(whole),
            _ if let Some(number) = value.as_f64() => Self::Number(number),
            _ if let Some(text) = value.as_str() => text.into(),
            _ => Self::Text(json!(value).to_string()),
        }
    }
}

/// A whole number becomes an integer, so that `20` and `20.0` give equal values.
impl From<f64> for RuleValue {
    fn from(value: f64) -> Self {
        // An `f64` holds every whole number up to 2^53 (about 9e15) exactly, so this limit is safe.
        const MAX_CONVERTED_TO_INTEGER: f64 = 1e15;
        let whole = value as i64;
        if value.abs() < MAX_CONVERTED_TO_INTEGER && Float(whole as f64) == Float(value) {
            whole.into()
        } else {
            Self::Float(Float(value))
        }
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {
        $(impl From<$integer> for RuleValue {
            fn from(value: $integer) -> Self {
                Self::Integer(value as i128)
            }
        })*
    };
}
from_integers!(i32, i64, u32, u64, usize);

impl From<bool> for RuleValue {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for RuleValue {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for RuleValue {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Self>> FromIterator<T> for RuleValue {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl PartialEq<bool> for RuleValue {
    fn eq(&self, other: &bool) -> bool {
        self.as_bool() == Some(*other)
    }
}
