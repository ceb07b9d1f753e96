//! The values within which training may set a parameter.

use super::overrides::Override;
use super::syntax::{likely_cause, parse_number};
use super::vary::Vary;
use crate::error::{Error, Phrase, Result};
use crate::script::{Param, Type};

/// Beyond these, a range's values cannot be written in a few digits.
const LARGEST_END: f64 = 1e12;
const NARROWEST: f64 = 1e-9;
/// Decimals are not exact in floats, so a step still fits if it overshoots by this share of itself: 0.3 - 0.1 is under 0.2.
const STEP_SLACK: f64 = 1e-6;
/// A range that is this many times the size of a value, or more, is too coarse a scale to work at near that value. In
/// pig, a search from 20 at the scale of its range still finds 25 in `0..500`, and not in `0..10000`.
const COARSE: f64 = 16.0;

#[derive(Debug, Clone)]
pub(crate) struct ParamRange {
    pub name: String,
    /// Among the script's parameters.
    pub index: usize,
    /// As it was written.
    pub text: String,
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
    /// The only values that it may take, in rising order, if they were listed.
    listed: Vec<(f64, Override)>,
}

impl ParamRange {
    /// Reads `LOW..HIGH` or `LOW..HIGH:STEP`. An error about the name has no place yet.
    pub(super) fn parse(params: &[Param], name: &str, phrase: &Phrase) -> Result<Self> {
        let Some(index) = params.iter().position(|param| param.name == name) else {
            let error = Error::input(format!("the strategy has no parameter `{name}` to train"));
            return Err(error
                .help("give it a value under `[params]`")
                .suggest(name, params.iter().map(|param| &param.name)));
        };
        if params[index].kind == Type::Truth {
            let error = Error::input(format!("only numbers can be trained, and `{name}` is true or false"));
            return Err(error.help(format!("make it a number from 0 to 1, and write `temper < {name}`")));
        }
        let text = phrase.text.trim();
        let form = "write `LOW..HIGH`, such as `0..1.5`, with `.` for the decimal point";
        let bad = |message: &str| Error::input(message).at(&phrase.place).help(likely_cause(text).unwrap_or(form));
        let number = |text: &str| {
            let number = parse_number(text).filter(|number| number.abs() <= LARGEST_END);
            number.ok_or_else(|| bad(&format!("`{}` is not a number up to 10^12", text.trim())))
        };
        let (low, rest) =
            text.split_once("..").ok_or_else(|| bad(&format!("`{name}` needs a range to be trained in")))?;
        if rest.starts_with('.') {
            return Err(bad("a range has two dots"));
        }
        let (high, step) = rest.split_once(':').map_or((rest, None), |(high, step)| (high, Some(step)));
        let (low, high, step) = (number(low)?, number(high)?, step.map(number).transpose()?);
        if high - low < NARROWEST {
            Err(bad("the range must end above its start"))
        } else if step.is_some_and(|step| step < NARROWEST || (high - low) / step < 1.0 - STEP_SLACK) {
            Err(bad("the step must be more than 0, and fit the range"))
        } else {
            Ok(Self { name: name.into(), index, text: text.into(), low, high, step, listed: Vec::new() })
        }
    }

    /// For the parameter at `index`. Each of `values` must suit it.
    pub(super) fn of_list(params: &[Param], index: usize, values: &Vary) -> Self {
        let values_in_turn = (0..values.len()).map(|place| values.get(place));
        let mut listed: Vec<(f64, Override)> = values_in_turn.map(|value| (value.param_number(), value)).collect();
        listed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            name: params[index].name.clone(),
            index,
            text: values.to_string(),
            low: listed[0].0,
            high: listed[listed.len() - 1].0,
            step: None,
            listed,
        }
    }

    pub fn is_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// In rising order; none unless they were listed.
    pub fn listed_values(&self) -> Vec<f64> {
        self.listed.iter().map(|(value, _)| *value).collect()
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// The width to work at near `value`: the range's own, unless that is far larger than the value.
    pub fn width_near(&self, value: f64) -> f64 {
        self.width().min(COARSE * magnitude(value))
    }

    /// Whether a search from `start` that ended at `value` was held back by an end of the range.
    pub fn is_at_an_end(&self, value: f64, start: f64) -> bool {
        let width = self.width().min(4.0 * magnitude(start).max(value.abs()));
        (value - self.low).min(self.high - value) < width / 50.0
    }

    /// Where `value` lies in the range, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / self.width()
    }

    /// The nearest value that may be written to a file. It is listed, or on a step, or else it has the digits for 300
    /// to 3,000 values in the width near `start`.
    pub fn nearest(&self, value: f64, start: f64) -> f64 {
        if self.is_listed() {
            return self.listed[self.nearest_listed(value)].0;
        }
        let (value, finest) = match self.step {
            Some(step) => {
                let steps = ((value - self.low) / step).round().min((self.width() / step + STEP_SLACK).floor());
                (self.low + steps * step, step / 1e6)
            }
            None => (value, self.width_near(start) / 300.0),
        };
        let decimals = (0..15).find(|&decimals| 10f64.powi(decimals) * finest >= 1.0).unwrap_or(15) as usize;
        // Through text, so that it is the very number that the file gives. Adding 0 drops the sign of a zero.
        format!("{value:.decimals$}").parse().unwrap_or(value).clamp(self.low, self.high) + 0.0
    }

    /// `value` as it is typed. A listed one may be `true` or `25%`.
    pub fn text_of(&self, value: f64) -> String {
        match self.is_listed() {
            true => self.listed[self.nearest_listed(value)].1.value_text().into(),
            false => value.to_string(),
        }
    }

    /// An index into the listed values.
    fn nearest_listed(&self, value: f64) -> usize {
        let above = self.listed.partition_point(|(listed, _)| *listed < value).min(self.listed.len() - 1);
        let below = above.saturating_sub(1);
        if value - self.listed[below].0 <= self.listed[above].0 - value { below } else { above }
    }
}

/// The scale that a value suggests. A 0 suggests none, so it counts as 1.
pub(crate) fn magnitude(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { value.abs() }
}
