//! A value as the user wrote it, in a TOML file, an argument or a result, with its place.

use std::collections::HashSet;
use std::fmt::Display;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::syntax::{likely_cause, parse_number, split_list};
use crate::error::{Error, Phrase, Place, Result, Source};

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub data: Data,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub(super) enum Data {
    Bool(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub key: String,
    pub key_place: Place,
    pub node: Node,
}

/// The top-level entries of a TOML file.
pub(super) fn parse_file(source: &Arc<Source>) -> Result<Vec<Entry>> {
    let table = DeTable::parse(&source.text).map_err(|error| syntax_error(source, 0, &error))?;
    entries(source, 0, table.get_ref())
}

impl Entry {
    /// One field of a result. Errors show the field alone, since a result can be huge.
    pub fn from_json(file: &str, key: &str, value: &Json) -> Self {
        let place = Place::whole(&Source::new(format!("{file} (scenario)"), format!("\"{key}\": {value}")));
        Self { key: key.into(), node: Node::from_json(value, &place), key_place: place }
    }
}

impl Node {
    /// The part of an argument at `span`: TOML, or else a bare word or a list of bare words.
    pub fn parse_argument(source: &Arc<Source>, span: Range<usize>) -> Result<Self> {
        let untrimmed = &source.text[span.clone()];
        let (start, text) = (span.end - untrimmed.trim_start().len(), untrimmed.trim());
        let place = Place::new(source, start..start + text.len());
        let error = match DeValue::parse(text) {
            Ok(value) => return convert(source, start, &value),
            Err(error) => error,
        };
        let data = match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            // The shell has eaten the quotes.
            Some(inner) if !inner.contains('[') => {
                let item =
                    |part: Range<usize>| Self::parse_argument(source, start + 1 + part.start..start + 1 + part.end);
                Data::List(split_list(inner).into_iter().map(item).collect::<Result<_>>()?)
            }
            _ if text.is_empty() => return Err(Error::input("a value is missing").at(&place)),
            _ if text.starts_with(['[', '{', '"', '\'']) => return Err(syntax_error(source, start, &error)),
            _ => parse_number(text).map_or_else(|| Data::Text(text.into()), Data::Number),
        };
        Ok(Self { data, place })
    }

    fn from_json(value: &Json, place: &Place) -> Self {
        let data = match value {
            Json::Bool(value) => Data::Bool(*value),
            Json::Number(number) if let Some(whole) = number.as_i128() => Data::Integer(whole),
            Json::Number(number) => Data::Number(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Data::Text(text.clone()),
            Json::Array(items) => Data::List(items.iter().map(|item| Self::from_json(item, place)).collect()),
            Json::Null | Json::Object(_) => Data::Table(Vec::new()),
        };
        Self { data, place: place.clone() }
    }

    pub fn to_json(&self) -> Json {
        match &self.data {
            Data::Bool(value) => (*value).into(),
            Data::Integer(value) => serde_json::Number::from_i128(*value).map_or(Json::Null, Json::Number),
            Data::Number(value) => (*value).into(),
            Data::Text(text) => text.as_str().into(),
            Data::List(items) => items.iter().map(Self::to_json).collect(),
            Data::Table(entries) => entries.iter().map(|entry| (entry.key.clone(), entry.node.to_json())).collect(),
        }
    }

    /// A finite number; `"30%"` is one too.
    pub fn number(&self) -> Option<f64> {
        match &self.data {
            Data::Integer(value) => Some(*value as f64),
            Data::Number(value) => value.is_finite().then_some(*value),
            Data::Text(text) if text.ends_with('%') => parse_number(text),
            _ => None,
        }
    }

    /// A whole number; `20.0` and `1e3` are whole too.
    pub fn integer_in<T: TryFrom<i128> + PartialOrd + Display>(
        &self,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let value = match self.data {
            Data::Integer(value) => T::try_from(value).ok(),
            Data::Number(value) if value.fract() == 0.0 => T::try_from(value as i128).ok(),
            _ => None,
        };
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            let error = self.mismatch(key, &format!("a whole number from {} to {}", range.start(), range.end()));
            if self.typed_percentage().is_some() { error.help("leave out the `%`") } else { error }
        })
    }

    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.data {
            Data::Bool(value) => Ok(value),
            _ => Err(self.mismatch(key, "true or false")),
        }
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        match &self.data {
            Data::Text(text) => Ok(text),
            _ => Err(self.mismatch(key, "text in quotes")),
        }
    }

    pub fn phrase(&self) -> Option<Phrase> {
        let Data::Text(text) = &self.data else { return None };
        Some(Phrase { text: text.clone(), place: self.place.clone() })
    }

    /// The items of a list; a single value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.data {
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A table's values by dotted key, however they are nested or quoted.
    pub fn flattened(&self, key: &str) -> Result<Vec<Entry>> {
        let Data::Table(entries) = &self.data else {
            return Err(self.mismatch(key, &format!("a section, headed `[{key}]`")));
        };
        let (mut flat, mut seen) = (Vec::new(), HashSet::new());
        for entry in entries {
            let dotted = |inner: Entry| Entry { key: format!("{}.{}", entry.key, inner.key), ..inner };
            match entry.node.data {
                Data::Table(_) => flat.extend(entry.node.flattened(&entry.key)?.into_iter().map(dotted)),
                _ => flat.push(entry.clone()),
            }
        }
        match flat.iter().find(|entry| !seen.insert(&entry.key)) {
            Some(entry) => Err(Error::input(format!("`{}` is set twice", entry.key)).at(&entry.key_place)),
            None => Ok(flat),
        }
    }

    /// Whether it follows `0,` with no space, as the 5 of a decimal comma in a list does.
    pub fn follows_zero_and_comma(&self) -> bool {
        self.place.source.text[..self.place.span.start].ends_with("0,")
    }

    fn typed_percentage(&self) -> Option<&str> {
        self.place.source.text.get(self.place.span.clone()).filter(|text| text.ends_with('%'))
    }

    /// The error for a value that is not what `key` takes.
    pub fn mismatch(&self, key: &str, expected: &str) -> Error {
        let found = match &self.data {
            Data::Bool(value) => value.to_string(),
            Data::Integer(value) => value.to_string(),
            Data::Number(value) => self.typed_percentage().map_or_else(|| format!("{value:?}"), String::from),
            Data::Text(text) if text.len() <= 40 => format!("the text \"{text}\""),
            Data::Text(_) => "text".into(),
            Data::List(_) => "a list".into(),
            Data::Table(_) => "a section".into(),
        };
        let error = Error::input(format!("`{key}` must be {expected}, not {found}")).at(&self.place);
        let Data::Text(text) = &self.data else { return error };
        match likely_cause(text) {
            Some(cause) => error.help(cause),
            None if parse_number(text).is_some() || text.parse::<bool>().is_ok() => error.help("leave out the quotes"),
            None => error,
        }
    }
}

/// `offset` is where the parsed text starts in `source`.
fn convert(source: &Arc<Source>, offset: usize, value: &Spanned<DeValue<'_>>) -> Result<Node> {
    let place = shifted(source, offset, value.span());
    let too_large = || Error::input("this number is too large").at(&place);
    let data = match value.get_ref() {
        DeValue::Boolean(value) => Data::Bool(*value),
        DeValue::Integer(value) => {
            Data::Integer(i128::from_str_radix(value.as_str(), value.radix()).map_err(|_| too_large())?)
        }
        DeValue::Float(value) => Data::Number(value.as_str().parse().map_err(|_| too_large())?),
        DeValue::String(text) => Data::Text(text.to_string()),
        DeValue::Datetime(date) => Data::Text(date.to_string()),
        DeValue::Array(items) => {
            Data::List(items.iter().map(|item| convert(source, offset, item)).collect::<Result<_>>()?)
        }
        DeValue::Table(table) => Data::Table(entries(source, offset, table)?),
    };
    Ok(Node { data, place })
}

fn entries(source: &Arc<Source>, offset: usize, table: &DeTable<'_>) -> Result<Vec<Entry>> {
    let entries = table.iter().map(|(key, value)| {
        let (key_place, node) = (shifted(source, offset, key.span()), convert(source, offset, value)?);
        Ok(Entry { key: key.get_ref().to_string(), key_place, node })
    });
    entries.collect()
}

fn shifted(source: &Arc<Source>, offset: usize, span: Range<usize>) -> Place {
    Place::new(source, offset + span.start..offset + span.end)
}

fn syntax_error(source: &Arc<Source>, offset: usize, error: &toml::de::Error) -> Error {
    let place = shifted(source, offset, error.span().unwrap_or(0..0));
    let start = source.text[..place.span.start].rfind('\n').map_or(0, |index| index + 1);
    let line = source.text[start..].lines().next().unwrap_or_default();
    let is_extension = error.message().starts_with("cannot extend");
    let is_duplicate = error.message().starts_with("duplicate");
    let error = Error::input(format!("this is not valid TOML: {}", error.message())).at(&place);
    let line = line.split(" #").next().unwrap_or(line).trim();
    match (likely_cause(line), line.split_once('=').map(|(key, value)| (key.trim(), value.trim()))) {
        (Some(cause), _) => error.help(cause),
        _ if is_duplicate => error.help("set each key, and open each section, only once"),
        (_, Some((key, value))) if is_extension && key.contains(".seat") => {
            error.help(format!("beside its whole list, an entry's key needs quotes: `\"{key}\" = {value}`"))
        }
        _ if line.starts_with("```") => error.help("remove the lines of backticks, which are Markdown"),
        (_, Some((key, value))) if (1..80).contains(&value.len()) && !value.contains(['"', '\'', '[', '{']) => {
            error.help(format!("anything but a number, true or false needs quotes: `{key} = \"{value}\"`"))
        }
        _ => error,
    }
}
