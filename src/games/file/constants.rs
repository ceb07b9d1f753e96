//! What compiled code can ask of Rust that does not depend on the game being played.

use super::calls::Call;
use super::chances::Chances;
use super::players_code::CompiledStrategies;
use crate::error::Result;
use crate::model::{CancelToken, Domain, Key, RuleValue, RuleValues};
use crate::python::{Host, HostCall, Scalar};

/// The numbers of one seating.
pub(super) struct Constants {
    pub seats: usize,
    max_rounds: i64,
    /// The value of each of the game file's keys, for each seat in turn.
    settings: Vec<Scalar>,
    /// It is `None` if the strategies are asked, and not compiled.
    pub strategies: Option<CompiledStrategies>,
}

impl Constants {
    pub fn new(
        keys: &[Key],
        rules: &RuleValues,
        seats: usize,
        strategies: Option<CompiledStrategies>,
    ) -> Self {
        let mut settings = Vec::new();
        for key in keys {
            for seat in 0..seats {
                settings.push(setting(key, rules.seat_value(&key.name, seat)));
            }
        }
        Self {
            seats,
            max_rounds: rules.integer("max_rounds"),
            settings,
            strategies,
        }
    }

    fn setting(&self, key: usize, seat: usize) -> Scalar {
        self.settings[key * self.seats + seat]
    }
}

fn setting(key: &Key, value: &RuleValue) -> Scalar {
    let setting = match &key.domain {
        Domain::Bool => value.as_bool().map(|truth| Scalar::Whole(truth.into())),
        Domain::Number(..) => value.as_f64().map(Scalar::Float),
        Domain::Word(words) => {
            let position = words.iter().position(|word| value.as_str() == Some(word));
            position.map(|position| Scalar::Whole(position as i64))
        }
        _ => value.as_i64().map(Scalar::Whole),
    };
    setting.expect("a scenario's values are within their keys' domains")
}

/// Answers the calls that change nothing. A feature makes no others, so this is also the host while
/// one is being read.
pub(super) struct Calculator<'a> {
    constants: &'a Constants,
    cancel: &'a CancelToken,
    chances: Chances,
}

impl<'a> Calculator<'a> {
    pub fn new(constants: &'a Constants, cancel: &'a CancelToken) -> Self {
        Self {
            constants,
            cancel,
            chances: Chances::default(),
        }
    }
}

impl Host for Calculator<'_> {
    fn call(&mut self, function: usize, call: &mut HostCall<'_>) -> Result<Scalar> {
        let constants = self.constants;
        let index = |position| call.whole(position) as usize;
        Ok(match (Call::ALL[function], &constants.strategies) {
            (Call::PlayerCount, _) => Scalar::Whole(constants.seats as i64),
            (Call::MaxRounds, _) => Scalar::Whole(constants.max_rounds),
            (Call::WholeSetting, _) => constants.setting(index(0), index(1)),
            // A sheet's column of floats can have a whole number as its default, and the reverse.
            (Call::FloatSetting, _) => match constants.setting(index(0), index(1)) {
                Scalar::Whole(whole) => Scalar::Float(whole as f64),
                float => float,
            },
            (Call::StrategyOf, Some(strategies)) => {
                Scalar::Whole(strategies.strategy_of[index(0)] as i64)
            }
            (Call::StrategyNumber, Some(strategies)) => {
                let number = strategies.numbers[index(0)].get(index(1));
                Scalar::Float(number.copied().unwrap_or(0.0))
            }
            (Call::DiceChance, _) => {
                self.cancel.check()?;
                let [dice, total, sides] = [0, 1, 2].map(|position| call.whole(position));
                Scalar::Float(self.chances.at_least(dice, total, sides)?)
            }
            // What a feature prints is left out, since it is worked out only for some strategies.
            _ => Scalar::Whole(0),
        })
    }
}
