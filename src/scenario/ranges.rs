//! The values within which training may set a parameter.

use super::overrides::Override;
use super::syntax::{parse_number, split_step, typo_hint};
use super::vary::Vary;
use crate::error::{Error, Phrase, Result};
use crate::script::{Param, Type};

// The largest absolute value of a training range's ends, and its smallest width or step. We chose
// both by judgement, so that trained values can be written in a few digits.
const MAX_RANGE_END: f64 = 1e12;
const MIN_RANGE_WIDTH: f64 = 1e-9;
/// The rounding error allowed when steps are fitted into a range, as a fraction of one step. It is
/// needed because in floating point 0.3 - 0.1 is less than 0.2.
const STEP_ROUNDING_TOLERANCE: f64 = 1e-6;
/// Training scales its moves to a range's width, but caps that width at this many times the
/// parameter's value. Without a cap, training in the game pig from a start of 20 finds the best
/// value, 25, in the range `0..500` but not in `0..10000`.
const MAX_WIDTH_TO_VALUE_RATIO: f64 = 16.0;

#[derive(Debug, Clone)]
pub(crate) struct ParamRange {
    pub name: String,
    /// The parameter's index in the `params` of its strategy's compiled rules.
    pub index: usize,
    /// The range as the user wrote it.
    pub text: String,
    pub low: f64,
    pub high: f64,
    pub step: Option<f64>,
    /// The only values that the parameter may take, in rising order, if the user listed them. It is
    /// empty for a `LOW..HIGH` range.
    listed: Vec<Override>,
}

impl ParamRange {
    /// Parses `LOW..HIGH` or `LOW..HIGH:STEP` as the training range of the parameter `name`. An
    /// error about `name` itself has no source position, so the caller should add one.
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
        const RANGE_SYNTAX_HELP: &str =
            "write `LOW..HIGH`, such as `0..1.5`, with `.` for the decimal point";
        let text = phrase.text.trim();
        Self::parse_bounds(name, index, text).map_err(|fault| {
            Error::input(fault)
                .at(&phrase.place)
                .help(typo_hint(text).unwrap_or(RANGE_SYNTAX_HELP))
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
        if high - low < MIN_RANGE_WIDTH {
            return Err("the range must end above its start".into());
        }
        if step.is_some_and(|step| {
            step < MIN_RANGE_WIDTH || (high - low) / step < 1.0 - STEP_ROUNDING_TOLERANCE
        }) {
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

    /// A range that allows only the listed `values`. The caller must have checked that the
    /// parameter accepts each of them.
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

    /// The allowed values in rising order, if the user listed them. It is empty for `LOW..HIGH`.
    pub fn listed_values(&self) -> Vec<f64> {
        self.listed.iter().map(Override::param_number).collect()
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// The width to which training scales its moves around `value`: the range's width, capped at a
    /// fixed multiple of the size of `value`.
    pub fn width_near(&self, value: f64) -> f64 {
        self.width()
            .min(MAX_WIDTH_TO_VALUE_RATIO * magnitude(value))
    }

    /// Whether training that went from `start` to `value` seems to have been stopped by an end of
    /// the range. We count it so if `value` is within a fiftieth of the range's width of an end,
    /// with that width capped at four times the larger of the two values.
    pub fn is_at_an_end(&self, value: f64, start: f64) -> bool {
        let width = self.width().min(4.0 * magnitude(start).max(value.abs()));
        (value - self.low).min(self.high - value) < width / 50.0
    }

    /// Where `value` lies in the range, from 0 to 1.
    pub fn fraction_of_range(&self, value: f64) -> f64 {
        (value - self.low) / self.width()
    }

    /// Rounds `value` for writing to a strategy file: to the nearest listed value, or the nearest
    /// step, or else to enough decimals to give 300 to 3,000 values within `width_near(start)`.
    pub fn round_to_allowed(&self, value: f64, start: f64) -> f64 {
        if self.is_listed() {
            return self.nearest_listed(value).param_number();
        }
        let (value, finest) = match self.step {
            Some(step) => {
                let steps = ((value - self.low) / step)
                    .round()
                    .min((self.width() / step + STEP_ROUNDING_TOLERANCE).floor());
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

    /// The listed value that is nearest to `value`. A tie goes to the lower one.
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
    let number = parse_number(text).filter(|number| number.abs() <= MAX_RANGE_END);
    number.ok_or(format!("`{}` is not a number up to 10^12", text.trim()))
}

/// The absolute value, for scaling the steps that training takes around `value`. Zero gives 1,
/// since steps of size 0 would go nowhere.
pub(crate) fn magnitude(value: f64) -> f64 {
    if value == 0.0 { 1.0 } else { value.abs() }
}
