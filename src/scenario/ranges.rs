//! The values within which training may set a parameter.

use super::syntax::{likely_cause, parse_number};
use crate::error::{Error, Phrase, Result};
use crate::script::{Param, Type};

/// Beyond these, a range's values cannot be written in a few digits.
const LARGEST_END: f64 = 1e12;
const NARROWEST: f64 = 1e-9;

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
        } else if step.is_some_and(|step| step < NARROWEST || step > high - low) {
            Err(bad("the step must be more than 0, and fit the range"))
        } else {
            Ok(Self { name: name.into(), index, text: text.into(), low, high, step })
        }
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    /// The nearest value that may be written to a file: on a step, or else with digits for 300 to 3,000 values.
    pub fn nearest(&self, value: f64) -> f64 {
        let (value, finest) = match self.step {
            Some(step) => {
                let steps = ((value - self.low) / step).round().min((self.width() / step + NARROWEST).floor());
                (self.low + steps * step, step / 1e6)
            }
            None => (value, self.width() / 300.0),
        };
        let decimals = (0..15).find(|&decimals| 10f64.powi(decimals) * finest >= 1.0).unwrap_or(15) as usize;
        // Through text, so that it is the very number that the file gives. Adding 0 drops the sign of a zero.
        format!("{value:.decimals$}").parse().unwrap_or(value).clamp(self.low, self.high) + 0.0
    }
}
