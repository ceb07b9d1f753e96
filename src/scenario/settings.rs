//! The rules as things to move: the values that lie one step away, and those in the usual range.

use super::across::needs_no_quotes;
use super::definition::Scenario;
use super::overrides::Override;
use super::vary::Vary;
use crate::error::Result;
use crate::model::{Domain, Key, ListBy, RuleValue, RuleValues, UsualRange};

/// A value outside its key's usual range is searched this many steps to each side, and so is a list
/// whose entries move together. We chose this value by judgement, and did not measure it.
const STEPS_AROUND_UNUSUAL_VALUE: i32 = 3;

/// A rule, or one seat's entry of it, with the value that it has in a scenario.
pub(crate) struct Setting<'a> {
    /// `KEY` or `KEY.seatN`.
    pub name: String,
    pub key: &'a Key,
    pub value: RuleValue,
}

/// Which way a step moves a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Down,
    Up,
    /// To another word, or from true to false or back.
    Aside,
}

impl Scenario {
    /// The rules as the game plays them, with those filled in that follow from others. Fails if
    /// they do not fit together.
    pub fn rules_in_play(&self) -> Result<RuleValues> {
        let mut rules = self.rules.clone();
        self.game.check(&mut rules, self.seats.len())?;
        Ok(rules)
    }

    /// Every rule that `across` does not set. A list by seat is followed by its entry for each of
    /// `seats`, which count from 1.
    pub fn settings(&self, seats: &[usize]) -> Result<Vec<Setting<'_>>> {
        let rules = self.table_scenarios()?[0].rules_in_play()?;
        let mut settings = Vec::new();
        for key in &self.schema().keys {
            settings.push(Setting {
                name: key.name.clone(),
                key,
                value: rules.value(&key.name).clone(),
            });
            for seat in seats.iter().filter(|_| key.list == Some(ListBy::Seat)) {
                let name = format!("{}.seat{seat}", key.name);
                let value = self.value(&name);
                settings.push(Setting { name, key, value });
            }
        }
        settings.retain(|setting| {
            let mut of_tables = self.across.iter().map(|across| across.values.key());
            !of_tables.any(|key| key == setting.name || key == setting.key.name)
        });
        Ok(settings)
    }
}

impl Setting<'_> {
    /// The changes of one step down and up, and those to each other word. The entries of a list
    /// move together. Other rules may forbid a change.
    pub fn steps(&self) -> Result<Vec<(Direction, Override)>> {
        let mut values = Vec::new();
        match self.key.usual {
            Some(usual) if self.is_switched_off(usual) => {
                values.push((Direction::Down, usual.high.into()));
            }
            Some(usual) => {
                for (direction, steps) in [(Direction::Down, -1), (Direction::Up, 1)] {
                    let moved = self.moved(&self.value, usual, steps);
                    values.extend(moved.map(|value| (direction, value)));
                }
            }
            None => {}
        }
        for word in self.other_words() {
            values.push((Direction::Aside, word));
        }
        let mut steps = Vec::new();
        for (direction, value) in values {
            steps.push((direction, Override::new("set", &self.name, typed(&value))?));
        }
        Ok(steps)
    }

    /// The values in the usual range that take no part of the game away, or `None` if there are
    /// none. A list by seat has none of its own, since each of its entries is a setting.
    pub fn usual_values(&self) -> Result<Option<Vary>> {
        let text = match (self.key.usual, self.value.as_f64()) {
            _ if self.value.is_list() && self.key.list == Some(ListBy::Seat) => String::new(),
            (Some(usual), _) if self.is_switched_off(usual) => self.range_text(usual, usual.high),
            (Some(usual), Some(now)) => self.range_text(self.widened_to(usual, now), now),
            (Some(usual), None) => {
                let steps = -STEPS_AROUND_UNUSUAL_VALUE..=STEPS_AROUND_UNUSUAL_VALUE;
                self.list_text(steps.filter_map(|steps| self.moved(&self.value, usual, steps)))
            }
            (None, _) => self.list_text(self.other_words()),
        };
        if text.is_empty() {
            return Ok(None);
        }
        Vary::parse_for_search(&format!("{}={text}", self.name)).map(Some)
    }

    /// Whether the value is `none`, or a default beyond the usual range that means the same.
    fn is_switched_off(&self, usual: UsualRange) -> bool {
        let is_usual = self.value.as_f64().is_some_and(|now| usual.contains(now));
        self.value == self.key.default && !is_usual
    }

    /// `value` moved by a number of `steps`, or `None` if that is beyond the key's limits.
    fn moved(&self, value: &RuleValue, usual: UsualRange, steps: i32) -> Option<RuleValue> {
        if let Some(entries) = value.as_list() {
            let moved = entries.iter().map(|entry| self.moved(entry, usual, steps));
            return moved.collect();
        }
        let moved = usual.moved(value.as_f64()?, steps.into());
        (self.within_limits(moved) == moved).then(|| moved.into())
    }

    /// A key without a lower limit, such as a cost in a sheet, is not taken below 0 unless it is
    /// there already.
    fn within_limits(&self, number: f64) -> f64 {
        let [low, high] = self.key.domain.limits();
        let is_negative = |value: &RuleValue| value.as_f64().is_some_and(|now| now < 0.0);
        let may_be_negative = is_negative(&self.value) || is_negative(&self.key.default);
        let low = low.unwrap_or(if may_be_negative {
            f64::NEG_INFINITY
        } else {
            0.0
        });
        number.clamp(low, high.unwrap_or(f64::INFINITY).max(low))
    }

    /// `usual`, stretched to reach a few steps past `now` if that lies outside it.
    fn widened_to(&self, usual: UsualRange, now: f64) -> UsualRange {
        if usual.contains(now) {
            return usual;
        }
        let steps = f64::from(STEPS_AROUND_UNUSUAL_VALUE);
        UsualRange {
            low: usual.low.min(self.within_limits(usual.moved(now, -steps))),
            high: usual.high.max(self.within_limits(usual.moved(now, steps))),
            ..usual
        }
    }

    /// The values that are no numbers, other than the setting's own.
    fn other_words(&self) -> Vec<RuleValue> {
        let mut words = match &self.key.domain {
            Domain::Bool => vec![false.into(), true.into()],
            Domain::Word(words) => words.iter().map(|word| word.as_str().into()).collect(),
            Domain::IntegerOrNone(..) => vec!["none".into()],
            _ => Vec::new(),
        };
        words.retain(|word| *word != self.value);
        words
    }

    /// The numbers of `usual` that whole steps from `start` reach, as `LOW..HIGH:STEP`. An end that
    /// takes a part of the game away is left out. The text is empty if no other number is left.
    fn range_text(&self, usual: UsualRange, start: f64) -> String {
        let [mut low, mut high] = usual.ends_in_steps_from(start);
        if self.key.part_lost_at(&low.into()).is_some() {
            low = usual.moved(low, 1.0);
        }
        if self.key.part_lost_at(&high.into()).is_some() {
            high = usual.moved(high, -1.0);
        }
        if low >= high {
            String::new()
        } else if usual.step == 1.0 && low.fract() == 0.0 {
            format!("{low}..{high}")
        } else {
            format!("{low}..{high}:{}", usual.step)
        }
    }

    /// Those of `values` that take no part of the game away, with commas between them.
    fn list_text(&self, values: impl IntoIterator<Item = RuleValue>) -> String {
        let mut texts = Vec::new();
        for value in values {
            if self.key.part_lost_at(&value).is_none() {
                texts.push(typed(&value));
            }
        }
        texts.join(",")
    }
}

/// `value` as it is typed after `KEY=`, with quotes only around a word that needs them.
fn typed(value: &RuleValue) -> String {
    match value.as_str() {
        Some(word) if word == "none" || needs_no_quotes(word) => word.into(),
        _ => value.to_string(),
    }
}
