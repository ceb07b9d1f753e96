//! Parses `KEY=VALUES`, a list or range of values to try for one key, such as `target=18..30`.

use std::collections::HashSet;

use super::overrides::{Override, split_key};
use super::syntax::{parse_number, split_list, split_step};
use crate::error::{Error, Place, Result, Source};
use crate::model::{Float, RuleValue};

/// The most values, or combinations of values, that a sweep may try. We chose this number by
/// judgement, to bound the size of the result.
pub(crate) const MAX_POINTS: usize = 100_000;

const VALUES_SYNTAX_HELP: &str =
    "write `18..30`, `0..0.5:0.1` or a list such as `halt,forbid`, with `.` for the decimal point";

/// A key and the values to give it in turn. A value that is written twice counts once.
#[derive(Debug, Clone)]
pub(crate) struct Vary {
    key: String,
    /// The name of the option that gave these values, such as `vary`, for error messages.
    argument: &'static str,
    text: String,
    /// Each comma-separated value or range, with the number of values that come before it once
    /// ranges are expanded, duplicates included.
    items: Vec<(usize, ListItem)>,
    /// The number of values once ranges are expanded, duplicates included.
    written: usize,
    /// For each distinct value, the index of its first occurrence in the expanded list. This is
    /// `None` if there is only one item, since a single value or range has no duplicates.
    first_occurrences: Option<Vec<usize>>,
}

/// One item of a comma-separated list of values: a single value, or a range. A range's values are
/// computed on demand.
#[derive(Debug, Clone)]
enum ListItem {
    One(Override),
    Range {
        first: Decimal,
        step: i128,
        len: usize,
    },
}

impl Vary {
    /// Reads `KEY=18..30`, `KEY=0..0.5:0.1` or `KEY=halt,forbid`.
    pub fn parse(argument: &'static str, text: &str) -> Result<Self> {
        Self::parse_with_range_limit(argument, text, MAX_POINTS)
    }

    /// Like [`Self::parse`], but a single range may have any length, since a search tries only some
    /// of its values.
    pub fn parse_for_search(text: &str) -> Result<Self> {
        // Limit the length to a quarter of `usize::MAX`, so that sums of indexes cannot overflow.
        Self::parse_with_range_limit("vary", text, usize::MAX / 4)
    }

    /// Parses `KEY=VALUES`. If VALUES is a single range, it may have up to `longest_range` values.
    /// Otherwise the limit is [`MAX_POINTS`].
    fn parse_with_range_limit(
        argument: &'static str,
        text: &str,
        longest_range: usize,
    ) -> Result<Self> {
        let source = Source::argument(argument, text);
        let (key, equals) = split_key(&source, "KEY=VALUES")?;
        let list = &text[equals + 1..];
        let parts = split_list(list);
        let limit = if parts.len() == 1 {
            longest_range
        } else {
            MAX_POINTS
        };
        let mut vary = Self {
            key,
            argument,
            text: text.into(),
            items: Vec::new(),
            written: 0,
            first_occurrences: None,
        };
        for part in parts {
            let place = Place::new(&source, equals + 1 + part.start..equals + 1 + part.end);
            vary.add_item(list[part].trim(), limit)
                .map_err(|error| error.at(&place))?;
        }
        if vary.items.len() > 1 {
            let mut seen = HashSet::new();
            let first_occurrences = (0..vary.written).filter(|&index| {
                seen.insert(vary.get_with_duplicates(index).entry().node.normal_value())
            });
            vary.first_occurrences = Some(first_occurrences.collect());
        }
        Ok(vary)
    }

    fn add_item(&mut self, text: &str, limit: usize) -> Result<()> {
        if text.is_empty() {
            return Err(Error::input("a value is missing").help(VALUES_SYNTAX_HELP));
        }
        if text == "0"
            && (0..self.written).any(|index| self.get_with_duplicates(index).value_text() == "0")
        {
            return Err(Error::input("0 is listed twice").help("a decimal comma? Write `0.1,0.2`"));
        }
        let item = match text.split_once("..") {
            Some((first, rest)) if parse_number(first).is_some() => parse_range(first, rest)?,
            _ => ListItem::One(Override::new(self.argument, &self.key, text)?),
        };
        let len = if let ListItem::Range { len, .. } = item {
            len
        } else {
            1
        };
        if len > limit - self.written {
            return Err(Error::input(
                "these are more than 100,000 values, the limit for a sweep",
            ));
        }
        self.items.push((self.written, item));
        self.written += len;
        Ok(())
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The number of different values, which is at least 1.
    pub fn len(&self) -> usize {
        self.first_occurrences
            .as_ref()
            .map_or(self.written, Vec::len)
    }

    pub fn get(&self, index: usize) -> Override {
        self.get_with_duplicates(self.index_with_duplicates(index))
    }

    pub fn iter(&self) -> impl Iterator<Item = Override> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The number of combinations of the values of `keys`, counting a value each time it is listed.
    pub fn written_combinations<'a>(keys: impl IntoIterator<Item = &'a Self>) -> f64 {
        keys.into_iter().map(|key| key.written as f64).product()
    }

    /// Converts the index of a combination of the values of `keys`, counted without duplicate
    /// values, to its index counted with them. The last key changes fastest. Shards store tallies
    /// under the latter index, to stay compatible with release 0.2.0, which played duplicates.
    pub fn written_number<'a>(
        keys: impl DoubleEndedIterator<Item = &'a Self>,
        mut number: usize,
    ) -> usize {
        let mut written_number = 0;
        let mut stride = 1;
        for key in keys.rev() {
            written_number += key.index_with_duplicates(number % key.len()) * stride;
            number /= key.len();
            stride *= key.written;
        }
        written_number
    }

    fn index_with_duplicates(&self, index: usize) -> usize {
        self.first_occurrences
            .as_ref()
            .map_or(index, |places| places[index])
    }

    fn get_with_duplicates(&self, index: usize) -> Override {
        let (start, item) =
            &self.items[self.items.partition_point(|(start, _)| *start <= index) - 1];
        match item {
            ListItem::One(value) => value.clone(),
            ListItem::Range { first, step, .. } => {
                let text = Decimal {
                    digits: first.digits + (index - start) as i128 * step,
                    ..*first
                }
                .text();
                let value = match text.parse() {
                    Ok(whole) => RuleValue::Integer(whole),
                    Err(_) => RuleValue::Float(Float(text.parse().expect("a decimal is a number"))),
                };
                Override::from_parsed_number(self.argument, &self.key, value, &text)
            }
        }
    }

    /// Whether the values are a single range, and so are in rising order.
    pub fn is_range(&self) -> bool {
        matches!(self.items[..], [(_, ListItem::Range { .. })])
    }

    /// A sample that is enough to validate all the values: each single value, and the first, second
    /// and last value of each range.
    pub fn values_to_validate(&self) -> impl Iterator<Item = Override> {
        let indexes = self.items.iter().flat_map(|&(start, ref item)| match item {
            ListItem::Range { len: len @ 2.., .. } => vec![start, start + 1, start + len - 1],
            _ => vec![start],
        });
        indexes.map(|index| self.get_with_duplicates(index))
    }
}

impl std::fmt::Display for Vary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// Parses `FIRST..LAST` or `FIRST..LAST:STEP`. `first` is the text before `..`, and `rest` the text
/// after it.
fn parse_range(first: &str, rest: &str) -> Result<ListItem> {
    let (last, typed_step) = split_step(rest);
    let [Some(first), Some(last), Some(step)] =
        [first, last, typed_step.unwrap_or("1")].map(Decimal::parse)
    else {
        let error = Error::input(
            "the ends and step of a range must be plain numbers, of at most 18 digits",
        );
        return Err(error.help(VALUES_SYNTAX_HELP));
    };
    let places = first.places.max(last.places).max(step.places);
    let [first, last, step] =
        [first, last, step].map(|number| number.digits * 10_i128.pow(places - number.places));
    let fault = if typed_step.is_none() && (first % step != 0 || last % step != 0) {
        "a range of fractions needs a step"
    } else if step <= 0 {
        "the step must be more than 0"
    } else if last < first {
        "the range ends below its start"
    } else {
        let len = usize::try_from((last - first) / step + 1).unwrap_or(usize::MAX);
        return Ok(ListItem::Range {
            first: Decimal {
                digits: first,
                places,
            },
            step,
            len,
        });
    };
    Err(Error::input(fault).help(VALUES_SYNTAX_HELP))
}

/// The number `digits / 10^places`. Unlike floats, three steps of 0.1 land exactly on 0.3.
#[derive(Debug, Clone, Copy)]
struct Decimal {
    digits: i128,
    places: u32,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text, 2));
        // Parse as a float only to expand an exponent. Doing so always would accept `.5`, and so
        // would read the typo `1...5` as a range from 1 to 0.5.
        let spelled = text
            .contains(['e', 'E'])
            .then(|| text.parse::<f64>().ok())
            .flatten()
            .map(|value| value.to_string());
        let text = spelled.as_deref().unwrap_or(text);
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits: i64 = format!("{whole}{fraction}").parse().ok()?;
        let places = fraction.len() as u32 + shift;
        (!whole.is_empty() && places <= 18).then_some(Self {
            digits: digits.into(),
            places,
        })
    }

    fn text(self) -> String {
        let sign = if self.digits < 0 { "-" } else { "" };
        let unit = 10_i128.pow(self.places);
        let whole = self.digits.abs() / unit;
        let fraction = format!(".{:01$}", self.digits.abs() % unit, self.places as usize);
        format!(
            "{sign}{whole}{}",
            fraction.trim_end_matches('0').trim_end_matches('.')
        )
    }
}
