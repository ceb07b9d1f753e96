//! Measures what our readings of the rules are worth. Each key that stands for an unclear rule or a
//! choice of the GM is set to its other values, one at a time.

use super::fix::Fix;
use super::lab::Lab;
use super::played::Played;
use super::quantity::Movement;
use super::survey::Survey;
use crate::error::Result;
use crate::model::{Domain, Origin, RuleValue};
use crate::study::overrides_text;

#[derive(Default)]
pub(super) struct Readings {
    /// The reading that moves a headline furthest comes first.
    pub tried: Vec<OtherReading>,
    /// The keys that have no other value to try.
    pub untried_keys: Vec<String>,
}

/// Another value of one key, and what it does to the game.
pub(super) struct OtherReading {
    pub key: String,
    pub origin: Origin,
    /// The key and the value as `KEY=VALUE`.
    pub setting: String,
    /// A clause that says what the value means.
    pub says: String,
    pub played: Played,
    /// This is `None` if no headline moves by more than luck.
    pub largest_movement: Option<Movement>,
}

impl Readings {
    /// Tries the other values of each key. A key that the user has set is left alone, since its
    /// value is no longer our choice.
    pub fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let Survey {
            focus, definition, ..
        } = survey;
        let mut readings = Self::default();
        for key in &focus.table.schema().keys {
            let name = key.name.as_str();
            if !matches!(key.origin, Origin::Ruling | Origin::Gm)
                || focus.table.overrider(name).is_some()
            {
                continue;
            }
            let tried_before = readings.tried.len();
            for value in other_values(&key.domain, &focus.table.value(name)) {
                let fix = Fix::set("", name, &value);
                let Some(played) = lab.vary_if_allowed(focus, fix.applied_to(&focus.table))? else {
                    continue;
                };
                let mut movements = survey.movements(focus, &played);
                if definition.team_keys.contains(&name) {
                    // Other teams change what a fair share is, so only counts can be compared.
                    movements.retain(|movement| !movement.quantity.unit.is_fraction());
                }
                readings.tried.push(OtherReading {
                    key: name.into(),
                    origin: key.origin,
                    setting: overrides_text(&fix.overrides),
                    says: (definition.reading)(name, &value).unwrap_or_else(|| key.meaning.clone()),
                    played,
                    largest_movement: movements.first().copied(),
                });
            }
            if readings.tried.len() == tried_before {
                readings.untried_keys.push(name.into());
            }
        }
        readings
            .tried
            .sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        Ok(readings)
    }
}

impl OtherReading {
    /// The relative size of the largest movement, by which the readings are ranked.
    fn weight(&self) -> f64 {
        self.largest_movement
            .map_or(0.0, |movement| movement.relative_size().value)
    }
}

/// Lists the values to try in place of `current`, as a user would type them.
fn other_values(domain: &Domain, current: &RuleValue) -> Vec<String> {
    let numbers = match (domain, current.as_f64()) {
        (Domain::Bool, _) => return vec![(*current != true).to_string()],
        (Domain::Word(words), _) => return words.clone(),
        (Domain::Integer(..), Some(0.0)) => vec![1.0, 2.0],
        (Domain::Integer(..), Some(few @ ..=3.0)) => vec![0.0, 2.0 * few],
        (Domain::Integer(..), Some(many)) => vec![(many / 2.0).floor(), 2.0 * many],
        (Domain::Chance, Some(0.0)) => vec![0.25, 0.5],
        (Domain::Chance, Some(chance)) => vec![0.0, (2.0 * chance).min(1.0)],
        (Domain::Chance, None) => vec![0.0],
        _ => return vec!["none".into()],
    };
    numbers.iter().map(f64::to_string).collect()
}
