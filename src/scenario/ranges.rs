//! The values within which training may set a parameter.

use super::overrides::Override;
use super::syntax::{likely_cause, parse_number, split_step};
use super::vary::Vary;
use crate::error::{Error, Phrase, Result};
use crate::script::{Param, Type};

// Two judgements: a range beyond these could not have its values written in a few digits.
const LARGEST_END: f64 = 1e12;
const NARROWEST: f64 = 1e-9;
/// A step still fits its range if it overshoots by this share of itself. Floats need the slack: in
/// them, 0.3 - 0.1 is less than 0.2.
const STEP_SLACK: f64 = 1e-6;
/// Near a value, a search works in a width of at most this many times the value. In pig, a search
/// from 20 at the scale of its whole range finds 25 in `0..500`, but not in `0..10000`.
const WIDEST_SCALE: f64 = 16.0;

#[derive(Debug, Clone)]
pub(crate) struct ParamRange {
    pub name: String,
    /// The parameter's index in its strategy's script.
    pub index: usize,
    /// The range as the user wrote it.
    pub text: String,
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
    /// If the user listed values, the parameter may take only these. They are in rising order.
    listed: Vec<Override>,
}

impl ParamRange {
    /// Reads `LOW..HIGH` or `LOW..HIGH:STEP`. The caller gives an error about `name` its place.
    pub(super) fn parse(params: &[Param], name: &str, phrase: &Phrase) -> Result<Self> {
        let Some(index) = params.iter().position(|param| param.name == name) else {
            return Err(
                Error::input(format!("the strategy has no parameter `{name}` to train"))
                    .help("give it a value under `[params]`")
                    .suggest(name, params.iter().map(|param| &param.name)),
            );
        };
        if params[index].kind == Type::Truth {
            let error = Error::input(format!(
                "only numbers can be trained, and `{name}` is true or false"
            ));
            return Err(error.help(format!(
                "make it a number from 0 to 1, and write `temper < {name}`"
            )));
        }
        const FORM: &str = "write `LOW..HIGH`, such as `0..1.5`, with `.` for the decimal point";
        let text = phrase.text.trim();
        Self::parse_bounds(name, index, text).map_err(|fault| {
            Error::input(fault)
                .at(&phrase.place)
                .help(likely_cause(text).unwrap_or(FORM))
        })
    }

    fn parse_bounds(name: &str, index: usize, text: &str) -> Result<Self, String> {
        let (low, rest) = text
            .split_once("..")
            .ok_or(format!("`{name}` needs a range to be trained in"))?;
        if rest.starts_with('.') {
            return Err("a range has two dots".into());
        }
        let (high, step) = split_step(rest);
        let low = parse_bound(low)?;
        let high = parse_bound(high)?;
        let step = step.map(parse_bound).transpose()?;
        if high - low < NARROWEST {
            return Err("the range must end above its start".into());
        }
        if step.is_some_and(|step| step < NARROWEST || (high - low) / step < 1.0 - STEP_SLACK) {
            return Err("the step must be more than 0, and fit the range".into());
        }
        Ok(Self {
            name: name.into(),
            index,
            text: text.into(),
            low,
            high,
            step,
            listed: Vec::new(),
        })
    }

    /// A range of only the listed `values`, each of which must suit the parameter.
    pub(super) fn of_list(name: &str, index: usize, values: &Vary) -> Self {
        let mut listed: Vec<Override> = values.iter().collect();
        listed.sort_by(|a, b| a.param_number().total_cmp(&b.param_number()));
        let low = listed[0].param_number();
        let high = listed[listed.len() - 1].param_number();
        Self {
            name: name.into(),
            index,
            text: values.to_string(),
            low,
            high,
            step: None,
            listed,
        }
    }

    pub fn is_listed(&self) -> bool {
        !self.listed.is_empty()
    }

    /// The listed values in rising order. A plain range has none.
    pub fn listed_values(&self) -> Vec<f64> {
        self.listed.iter().map(Override::param_number).collect()
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// The width that a search works in near `value`: the range's own, unless that is far larger.
    pub fn width_near(&self, value: f64) -> f64 {
        self.width().min(WIDEST_SCALE * magnitude(value))
    }

    /// Whether a search from `start` that ended at `value` was held back by an end of the
    /// range. By our judgement it was if it ended within a fiftieth of the width of an end, where
    /// the width counts up to four times the size of the values.
    pub fn is_at_an_end(&self, value: f64, start: f64) -> bool {
        let width = self.width().min(4.0 * magnitude(start).max(value.abs()));
        (value - self.low).min(self.high - value) < width / 50.0
    }

    /// Where `value` lies in the range, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / self.width()
    }

    /// The value nearest to `value` that may be written to a file. It is a listed value, or lies on
    /// a step, or else is rounded so that the width near `start` holds 300 to 3,000 values.
    pub fn nearest(&self, value: f64, start: f64) -> f64 {
        if self.is_listed() {
            return self.nearest_listed(value).param_number();
        }
        let (value, finest) = match self.step {
            Some(step) => {
                let steps = ((value - self.low) / step)
                    .round()
                    .min((self.width() / step + STEP_SLACK).floor());
                (self.low + steps * step, step / 1e6)
            }
            None => (value, self.width_near(start) / 300.0),
        };
        let decimals = (0..15)
            .find(|&decimals| 10f64.powi(decimals) * finest >= 1.0)
            .unwrap_or(15) as usize;
        // Rounding through text gives exactly the number that the file will give when it is read.
        // Adding 0 drops the sign of a negative zero.
        format!("{value:.decimals$}")
            .parse()
            .unwrap_or(value)
            .clamp(self.low, self.high)
            + 0.0
    }

    /// `value` as a user would type it. A listed value keeps its form, such as `true` or `25%`.
    pub fn text_of(&self, value: f64) -> String {
        if self.is_listed() {
            self.nearest_listed(value).value_text().into()
        } else {
            value.to_string()
        }
    }

    /// Of two listed values that are equally near to `value`, this gives the lower.
    fn nearest_listed(&self, value: f64) -> &Override {
        let index = self
            .listed
            .partition_point(|listed| listed.param_number() < value)
            .min(self.listed.len() - 1);
        let above = &self.listed[index];
        let below = &self.listed[index.saturating_sub(1)];
        if value - below.param_number() <= above.param_number() - value {
            below
        } else {
            above
        }
    }
}

fn parse_bound(text: &str) -> Result<f64, String> {
    let number = parse_number(text).filter(|number| number.abs() <= LARGEST_END);
    number.ok_or(format!("`{}` is not a number up to 10^12", text.trim()))
}

/// The size of a value, as a scale for steps around it. A 0 gives no scale, so it counts as 1.
pub(crate) fn magnitude(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { value.abs() }
}
