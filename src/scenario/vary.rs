//! The values that `--vary KEY=VALUES` stands for.

use super::Override;
use super::overrides::{split_key, written_key};
use super::syntax::split_list;
use crate::error::{Error, Place, Result, Source};

pub(crate) const MAX_POINTS: usize = 100_000;

#[derive(Debug, Clone)]
pub(crate) struct Vary {
    key: String,
    text: String,
    values: Vec<Override>,
}

impl Vary {
    /// Reads `KEY=18..30`, `KEY=0..0.5:0.1` or `KEY=halt,forbid`.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_flag("--vary", text)
    }

    /// The same for another flag, such as `--adapt`.
    pub fn parse_flag(flag: &str, text: &str) -> Result<Self> {
        let source = Source::new(flag, text);
        let (key, equals) = split_key(&source, "KEY=VALUES")?;
        let list = &text[equals + 1..];
        let mut values: Vec<String> = Vec::new();
        for part in split_list(list) {
            let place = Place::new(&source, equals + 1 + part.start..equals + 1 + part.end);
            let item = list[part].trim();
            let more = expand(item, MAX_POINTS - values.len()).map_err(|error| error.at(&place))?;
            if item == "0" && values.iter().any(|value| value == "0") {
                return Err(Error::input("0 is listed twice").at(&place).help("a decimal comma? Write `0.1,0.2`"));
            }
            values.extend(more);
        }
        let start = written_key(&key);
        let values = values.iter().map(|value| Override::parse(flag, &format!("{start}={value}")));
        Ok(Self { text: text.into(), values: values.collect::<Result<_>>()?, key })
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// At least 1.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn get(&self, index: usize) -> Override {
        self.values[index].clone()
    }
}

impl std::fmt::Display for Vary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

/// The values of one item of the list, of which there may be `room`.
fn expand(item: &str, room: usize) -> Result<Vec<String>> {
    const FORMS: &str = "write `18..30`, `0..0.5:0.1` or a list such as `halt,forbid`, with `.` for the decimal point";
    let bad = |message: &str| Error::input(message).help(FORMS);
    let too_many = || Error::input("these are more than 100,000 values, the limit for a sweep");
    let is_numeric = |text: &str| text.contains(|c: char| c.is_ascii_digit()) && super::parse_number(text).is_some();
    let Some((first, rest)) = item.split_once("..").filter(|(first, _)| is_numeric(first)) else {
        return match (item, room) {
            ("", _) => Err(bad("a value is missing")),
            (_, 0) => Err(too_many()),
            _ => Ok(vec![item.into()]),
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
        Ok((0..=(last - first) / by).map(|index| Decimal { digits: first + index * by, places }.text()).collect())
    }
}

/// `digits / 10^places`, so that steps of 0.1 land on 0.3 exactly.
#[derive(Clone, Copy)]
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
