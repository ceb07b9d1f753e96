//! The syntax tree of a TOML file, a command-line argument or a field of a JSON result. Each value
//! keeps its position in the source text, for error messages.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::{parse_number, split_list, typo_hint};
use crate::error::{Error, Phrase, Place, Result, Source};
use crate::model::{Float, RuleValue};

/// An error message quotes a wrong string value only if it has at most this many bytes. We chose
/// about half a line.
const MAX_QUOTED_TEXT_BYTES: usize = 40;

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub shape: Shape,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// A single boolean, number or string.
    Scalar(RuleValue),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

/// One `KEY = VALUE` pair, with the position of the key in the source text.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub key: String,
    pub key_place: Place,
    pub node: Node,
}

/// The top-level entries of a TOML file.
pub(super) fn parse_file(source: &Arc<Source>) -> Result<Vec<Entry>> {
    let origin = Place::whole(source);
    let table = DeTable::parse(&source.text).map_err(|error| syntax_error(&origin, &error))?;
    entries_from_toml(&origin, table.get_ref())
}

impl Entry {
    /// An input error that points at this entry's key in the source text.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(&self.key_place)
    }

    /// Makes an entry from one field of a JSON result. Errors about the entry quote only that
    /// field, since the whole file can be huge.
    pub fn from_json(file: &str, key: &str, value: &Json) -> Self {
        let place = Place::whole(&Source::new(
            format!("{file} (scenario)"),
            format!("\"{key}\": {value}"),
        ));
        Self {
            key: key.into(),
            node: Node::from_json(value, &place),
            key_place: place,
        }
    }
}

impl Node {
    /// Parses the bytes `span` of a command-line argument as a TOML value, an unquoted word or a
    /// list of unquoted words.
    pub fn parse_argument(source: &Arc<Source>, span: Range<usize>) -> Result<Self> {
        let untrimmed = &source.text[span.clone()];
        let start = span.end - untrimmed.trim_start().len();
        let text = untrimmed.trim();
        let place = Place::new(source, start..start + text.len());
        let error = match DeValue::parse(text) {
            Ok(value) => return node_from_toml(&place, &value),
            Err(error) => error,
        };
        let shape = match text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            // A list such as `[a,b]` is not valid TOML, but is what a shell leaves of `["a","b"]`.
            Some(inner) if !inner.contains('[') => {
                let mut items = Vec::new();
                for part in split_list(inner) {
                    items.push(Self::parse_argument(
                        source,
                        start + 1 + part.start..start + 1 + part.end,
                    )?);
                }
                Shape::List(items)
            }
            _ if text.is_empty() => return Err(Error::input("a value is missing").at(&place)),
            _ if text.starts_with(['[', '{', '"', '\'']) => {
                return Err(syntax_error(&place, &error));
            }
            _ if let Some(number) = parse_number(text) => {
                Shape::Scalar(RuleValue::Float(Float(number)))
            }
            _ => Shape::Scalar(text.into()),
        };
        Ok(Self { shape, place })
    }

    fn from_json(json: &Json, place: &Place) -> Self {
        let shape = match json {
            Json::Bool(truth) => Shape::Scalar(RuleValue::Bool(*truth)),
            Json::Number(number) if let Some(whole) = number.as_i128() => {
                Shape::Scalar(RuleValue::Integer(whole))
            }
            Json::Number(number) => {
                Shape::Scalar(RuleValue::Float(Float(number.as_f64().unwrap_or(f64::NAN))))
            }
            Json::String(text) => Shape::Scalar(text.as_str().into()),
            Json::Array(items) => Shape::List(
                items
                    .iter()
                    .map(|item| Self::from_json(item, place))
                    .collect(),
            ),
            Json::Null | Json::Object(_) => Shape::Table(Vec::new()),
        };
        Self {
            shape,
            place: place.clone(),
        }
    }

    /// The node's value without source positions. A TOML table gives `Unset`, since no key takes
    /// one.
    pub fn to_rule_value(&self) -> RuleValue {
        match &self.shape {
            Shape::List(items) => items.iter().map(Self::to_rule_value).collect(),
            _ => self.as_scalar().clone(),
        }
    }

    /// The node's value with a number normalised, so that `0.5`, `0.50` and `"50%"` compare equal.
    pub fn normal_value(&self) -> RuleValue {
        // Adding 0 drops the sign of a negative zero.
        self.to_number()
            .map_or_else(|| self.to_rule_value(), |number| (number + 0.0).into())
    }

    /// The node's boolean, number or string. A list or a TOML table gives `Unset`.
    pub fn as_scalar(&self) -> &RuleValue {
        match &self.shape {
            Shape::Scalar(value) => value,
            Shape::List(_) | Shape::Table(_) => &RuleValue::Unset,
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }

    /// The node's value, if it is a finite number or a percentage string such as `"30%"`.
    pub fn to_number(&self) -> Option<f64> {
        match self.as_scalar() {
            RuleValue::Text(text) if text.ends_with('%') => parse_number(text),
            value => value.as_f64(),
        }
    }

    /// Reads the node as a whole number within `range`, accepting `20.0` and `1e3` too. `key` names
    /// the setting in error messages.
    pub fn integer_in<T: TryFrom<i128> + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let whole = match *self.as_scalar() {
            RuleValue::Integer(value) => T::try_from(value).ok(),
            RuleValue::Float(Float(value)) if value.fract() == 0.0 => {
                T::try_from(value as i128).ok()
            }
            _ => None,
        };
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            let error = self.wrong_type_error(
                key,
                &format!("a whole number from {} to {}", range.start(), range.end()),
            );
            if self.typed_percentage().is_some() {
                error.help("leave out the `%`")
            } else {
                error
            }
        })
    }

    pub fn to_bool(&self, key: &str) -> Result<bool> {
        self.as_scalar()
            .as_bool()
            .ok_or_else(|| self.wrong_type_error(key, "true or false"))
    }

    pub fn to_str(&self, key: &str) -> Result<&str> {
        self.as_scalar()
            .as_str()
            .ok_or_else(|| self.wrong_type_error(key, "text in quotes"))
    }

    /// Reads the node as a string, with its source position. Any other value gives the error "`key`
    /// must be `expected`".
    pub fn to_phrase(&self, key: &str, expected: &str) -> Result<Phrase> {
        let text = self
            .as_scalar()
            .as_str()
            .ok_or_else(|| self.wrong_type_error(key, expected))?;
        Ok(Phrase {
            text: text.into(),
            place: self.place.clone(),
        })
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The entries of the TOML section `[key]`, with nested sections flattened into dotted keys.
    pub fn flattened_entries(&self, key: &str) -> Result<Vec<Entry>> {
        let Shape::Table(entries) = &self.shape else {
            return Err(self.wrong_type_error(key, &format!("a section, headed `[{key}]`")));
        };
        let mut flat = Vec::new();
        for entry in entries {
            if let Shape::Table(_) = entry.node.shape {
                for inner in entry.node.flattened_entries(&entry.key)? {
                    flat.push(Entry {
                        key: format!("{}.{}", entry.key, inner.key),
                        ..inner
                    });
                }
            } else {
                flat.push(entry.clone());
            }
        }
        let mut seen = HashSet::new();
        match flat.iter().find(|entry| !seen.insert(&entry.key)) {
            Some(entry) => Err(entry.error(format!("`{}` is set twice", entry.key))),
            None => Ok(flat),
        }
    }

    fn typed_percentage(&self) -> Option<&str> {
        self.place
            .source
            .text
            .get(self.place.span.clone())
            .filter(|text| text.ends_with('%'))
    }

    /// The error for a value that is not what `key` takes.
    pub fn wrong_type_error(&self, key: &str, expected: &str) -> Error {
        let found = match self.as_scalar() {
            RuleValue::Float(_) if let Some(typed) = self.typed_percentage() => typed.into(),
            RuleValue::Float(Float(number)) => format!("{number:?}"),
            RuleValue::Text(text) if text.len() <= MAX_QUOTED_TEXT_BYTES => {
                format!("the text \"{text}\"")
            }
            RuleValue::Text(_) => "text".into(),
            RuleValue::Integer(whole) => whole.to_string(),
            RuleValue::Unset if self.is_list() => "a list".into(),
            RuleValue::Unset => "a section".into(),
            value => value.to_string(),
        };
        let error =
            Error::input(format!("`{key}` must be {expected}, not {found}")).at(&self.place);
        let Some(text) = self.as_scalar().as_str() else {
            return error;
        };
        match typo_hint(text) {
            Some(cause) => error.help(cause),
            None if parse_number(text).is_some() || text.parse::<bool>().is_ok() => {
                error.help("leave out the quotes")
            }
            None => error,
        }
    }
}

/// Converts a value from the TOML parser into a [`Node`]. `origin` is where the parsed text lies in
/// its file or argument.
fn node_from_toml(origin: &Place, value: &Spanned<DeValue<'_>>) -> Result<Node> {
    let place = place_in_source(origin, value.span());
    let too_large = || Error::input("this number is too large").at(&place);
    let shape = match value.get_ref() {
        DeValue::Boolean(truth) => Shape::Scalar(RuleValue::Bool(*truth)),
        DeValue::Integer(digits) => {
            let whole =
                i128::from_str_radix(digits.as_str(), digits.radix()).map_err(|_| too_large())?;
            Shape::Scalar(RuleValue::Integer(whole))
        }
        DeValue::Float(digits) => {
            let number = digits.as_str().parse().map_err(|_| too_large())?;
            Shape::Scalar(RuleValue::Float(Float(number)))
        }
        DeValue::String(text) => Shape::Scalar(text.to_string().into()),
        DeValue::Datetime(date) => Shape::Scalar(date.to_string().into()),
        DeValue::Array(items) => Shape::List(
            items
                .iter()
                .map(|item| node_from_toml(origin, item))
                .collect::<Result<_>>()?,
        ),
        DeValue::Table(table) => Shape::Table(entries_from_toml(origin, table)?),
    };
    Ok(Node { shape, place })
}

fn entries_from_toml(origin: &Place, table: &DeTable<'_>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (key, value) in table {
        let key_place = place_in_source(origin, key.span());
        entries.push(Entry {
            key: key.get_ref().to_string(),
            key_place,
            node: node_from_toml(origin, value)?,
        });
    }
    Ok(entries)
}

/// Turns `span`, whose byte offsets count from the start of `origin`, into a position in the whole
/// source text.
fn place_in_source(origin: &Place, span: Range<usize>) -> Place {
    let offset = origin.span.start;
    Place::new(&origin.source, offset + span.start..offset + span.end)
}

fn syntax_error(origin: &Place, error: &toml::de::Error) -> Error {
    let place = place_in_source(origin, error.span().unwrap_or(0..0));
    let text = &origin.source.text;
    let start = text[..place.span.start]
        .rfind('\n')
        .map_or(0, |index| index + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let message = error.message();
    let error = Error::input(format!("this is not valid TOML: {message}")).at(&place);
    let line = line.split(" #").next().unwrap_or(line).trim();
    let (key, value) = line.split_once('=').unwrap_or_default();
    let key = key.trim();
    let value = value.trim();
    if let Some(cause) = typo_hint(line) {
        error.help(cause)
    } else if message.starts_with("duplicate") {
        error.help("set each key, and open each section, only once")
    } else if message.starts_with("cannot extend") && key.contains(".seat") {
        error.help(format!(
            "beside its whole list, an entry's key needs quotes: `\"{key}\" = {value}`"
        ))
    } else if line.starts_with("```") {
        error.help("remove the lines of backticks, which are Markdown")
    } else if (1..80).contains(&value.len()) && !value.contains(['"', '\'', '[', '{']) {
        error.help(format!(
            "anything but a number, true or false needs quotes: `{key} = \"{value}\"`"
        ))
    } else {
        error
    }
}
