//! The values that `KEY=VALUES` stands for.

use std::collections::HashSet;

use super::overrides::{Override, split_key};
use super::syntax::split_list;
use crate::error::{Error, Place, Result, Source};
use crate::model::{Float, RuleValue};

pub(crate) const MAX_POINTS: usize = 100_000;

#[derive(Debug, Clone)]
pub(crate) struct Vary {
    key: String,
    /// What errors call the text.
    argument: &'static str,
    text: String,
    /// Each item of the list, with the index of its first value.
    items: Vec<(usize, Item)>,
    /// How many values are written, repeats included.
    written: usize,
    /// Where each different value is first written. `None` for a single item, which repeats nothing.
    firsts: Option<Vec<usize>>,
}

/// A range's values are made when they are asked for, so it may be of any length.
#[derive(Debug, Clone)]
enum Item {
    One(Override),
    Range { first: Decimal, step: i128, len: usize },
}

impl Vary {
    /// Reads `KEY=18..30`, `KEY=0..0.5:0.1` or `KEY=halt,forbid`. A value that is written twice counts once.
    pub fn parse(argument: &'static str, text: &str) -> Result<Self> {
        Self::parse_up_to(argument, text, MAX_POINTS)
    }

    /// The same for a search, which takes one range of any length.
    pub fn parse_for_search(text: &str) -> Result<Self> {
        Self::parse_up_to("vary", text, usize::MAX / 4)
    }

    fn parse_up_to(argument: &'static str, text: &str, lone_range: usize) -> Result<Self> {
        let source = Source::argument(argument, text);
        let (key, equals) = split_key(&source, "KEY=VALUES")?;
        let list = &text[equals + 1..];
        let parts = split_list(list);
        let most = if parts.len() == 1 { lone_range } else { MAX_POINTS };
        let mut vary = Self { key, argument, text: text.into(), items: Vec::new(), written: 0, firsts: None };
        for part in parts {
            let place = Place::new(&source, equals + 1 + part.start..equals + 1 + part.end);
            let text = list[part].trim();
            if text == "0" && (0..vary.written).any(|index| vary.get_written(index).value_text() == "0") {
                return Err(Error::input("0 is listed twice").at(&place).help("a decimal comma? Write `0.1,0.2`"));
            }
            let range = range(text, most - vary.written).map_err(|error| error.at(&place))?;
            let item = range.map_or_else(|| vary.with_value(text).map(Item::One), Ok)?;
            let len = if let Item::Range { len, .. } = item { len } else { 1 };
            vary.items.push((vary.written, item));
            vary.written += len;
        }
        if vary.items.len() > 1 {
            let mut seen = HashSet::new();
            let is_new = |&index: &usize| seen.insert(meaning(&vary.get_written(index)));
            vary.firsts = Some((0..vary.written).filter(is_new).collect());
        }
        Ok(vary)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// At least 1.
    pub fn len(&self) -> usize {
        self.firsts.as_ref().map_or(self.written, Vec::len)
    }

    pub fn get(&self, index: usize) -> Override {
        self.get_written(self.written_at(index))
    }

    /// How many combinations of these keys' values are written, repeats included.
    pub fn written_combinations<'a>(keys: impl IntoIterator<Item = &'a Self>) -> f64 {
        keys.into_iter().map(|key| key.written as f64).product()
    }

    /// A combination's number among those that are written, from its number among the different ones. The last key
    /// moves fastest. Shards keep their tallies under this number, and those of release 0.2.0 hold the repeats too.
    pub fn written_number<'a>(keys: impl DoubleEndedIterator<Item = &'a Self>, mut number: usize) -> usize {
        let (mut written_number, mut stride) = (0, 1);
        for key in keys.rev() {
            written_number += key.written_at(number % key.len()) * stride;
            number /= key.len();
            stride *= key.written;
        }
        written_number
    }

    fn written_at(&self, index: usize) -> usize {
        self.firsts.as_ref().map_or(index, |firsts| firsts[index])
    }

    fn get_written(&self, index: usize) -> Override {
        match &self.items[self.items.partition_point(|(start, _)| *start <= index) - 1] {
            (_, Item::One(value)) => value.clone(),
            (start, Item::Range { first, step, .. }) => {
                let number = Decimal { digits: first.digits + (index - start) as i128 * step, ..*first };
                let text = number.text();
                let value = match text.parse() {
                    Ok(whole) => RuleValue::Integer(whole),
                    Err(_) => RuleValue::Float(Float(text.parse().expect("a decimal is a number"))),
                };
                Override::written_as(self.argument, &self.key, value, &text)
            }
        }
    }

    /// Whether the values are one range, and so rise.
    pub fn is_range(&self) -> bool {
        matches!(self.items[..], [(_, Item::Range { .. })])
    }

    /// The listed values, and the first two and the last of each range. If a key takes these, it takes them all.
    pub fn landmarks(&self) -> impl Iterator<Item = Override> {
        let indexes = self.items.iter().flat_map(|&(start, ref item)| match item {
            Item::Range { len: len @ 2.., .. } => vec![start, start + 1, start + len - 1],
            _ => vec![start],
        });
        indexes.map(|index| self.get_written(index))
    }

    fn with_value(&self, value: &str) -> Result<Override> {
        Override::new(self.argument, &self.key, value)
    }
}

impl std::fmt::Display for Vary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// The same for every way to write one value, such as `0.5`, `0.50` and `50%`.
fn meaning(value: &Override) -> RuleValue {
    // Adding 0 drops the sign of a negative zero.
    value.number().map_or_else(|| value.value(), |number| (number + 0.0).into())
}

/// One item of the list, which may have `room` values; `None` if it is a single value.
fn range(item: &str, room: usize) -> Result<Option<Item>> {
    const FORMS: &str = "write `18..30`, `0..0.5:0.1` or a list such as `halt,forbid`, with `.` for the decimal point";
    let bad = |message: &str| Error::input(message).help(FORMS);
    let too_many = || Error::input("these are more than 100,000 values, the limit for a sweep");
    let is_numeric = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && super::parse_number(text).is_some();
    let Some((first, rest)) = item.split_once("..").filter(|(first, _)| is_numeric(first)) else {
        return match (item, room) {
            ("", _) => Err(bad("a value is missing")),
            (_, 0) => Err(too_many()),
            _ => Ok(None),
        };
    };
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    let decimals = [first, last, step.unwrap_or("1")].map(Decimal::parse);
    let [Some(first), Some(last), Some(by)] = decimals else {
        return Err(bad("the ends and step of a range must be plain numbers, of at most 18 digits"));
    };
    let places = first.places.max(last.places).max(by.places);
    let [first, last, by] = [first, last, by].map(|number| number.digits * 10_i128.pow(places - number.places));
    if step.is_none() && (first % by != 0 || last % by != 0) {
        Err(bad("a range of fractions needs a step"))
    } else if by <= 0 {
        Err(bad("the step must be more than 0"))
    } else if last < first {
        Err(bad("the range ends below its start"))
    } else if (last - first) / by >= room as i128 {
        Err(too_many())
    } else {
        let len = ((last - first) / by) as usize + 1;
        Ok(Some(Item::Range { first: Decimal { digits: first, places }, step: by, len }))
    }
}

/// `digits / 10^places`, so that steps of 0.1 land on 0.3 exactly.
#[derive(Debug, Clone, Copy)]
struct Decimal {
    digits: i128,
    places: u32,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text, 2));
        // Going through a float would spell `1e3` out, but would also read `1...5` as 1 to 0.5.
        let spelled =
            text.contains(['e', 'E']).then(|| text.parse::<f64>().ok()).flatten().map(|value| value.to_string());
        let text = spelled.as_deref().unwrap_or(text);
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits: i64 = format!("{whole}{fraction}").parse().ok()?;
        let places = fraction.len() as u32 + shift;
        (!whole.is_empty() && places <= 18).then_some(Self { digits: digits.into(), places })
    }

    fn text(self) -> String {
        let (sign, unit) = (if self.digits < 0 { "-" } else { "" }, 10_i128.pow(self.places));
        let (whole, fraction) = (self.digits.abs() / unit, self.digits.abs() % unit);
        let fraction = format!(".{fraction:00$}", self.places as usize);
        format!("{sign}{whole}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}
