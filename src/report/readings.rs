//! Measures how much the results depend on our interpretations ("readings") of the rules. Each key
//! that stands for an unclear rule or a choice of the game master is set to other values, one at a
//! time.

use super::fix::Fix;
use super::lab::Lab;
use super::played::PlayedTable;
use super::quantity::QuantityChange;
use super::survey::Survey;
use crate::error::Result;
use crate::model::{DefaultOrigin, Domain, RuleValue};
use crate::study::overrides_text;

#[derive(Default)]
pub(super) struct Readings {
    /// The alternative rule values that were played, sorted so that the one that changes a main
    /// figure of the game most comes first.
    pub tried: Vec<AlternativeRuleReading>,
    /// The keys of unclear rules and game master's choices for which no other allowed value was
    /// found.
    pub untried_keys: Vec<String>,
}

/// An alternative interpretation of one rule: another value for its key, and how that value changes
/// the game's figures.
pub(super) struct AlternativeRuleReading {
    pub key: String,
    pub origin: DefaultOrigin,
    /// The key and the value as `KEY=VALUE`.
    pub setting: String,
    /// A clause that says what the rule's alternative value means in play, such as `players may
    /// step diagonally`.
    pub says: String,
    pub played: PlayedTable,
    /// The largest relative change that this value causes in one of the game's main figures. It is
    /// `None` if no such change is statistically significant.
    pub largest_movement: Option<QuantityChange>,
}

impl Readings {
    /// Plays other values for each key that stands for an unclear rule or a choice of the game
    /// master. A key that the user has set is left alone, since its value is no longer our
    /// interpretation.
    pub fn measure(lab: &Lab, survey: &Survey) -> Result<Self> {
        let Survey {
            focus, definition, ..
        } = survey;
        let mut readings = Self::default();
        for key in &focus.table.schema().keys {
            let name = key.name.as_str();
            if !matches!(key.origin, DefaultOrigin::Ruling | DefaultOrigin::Gm)
                || focus.table.overriding_rule(name).is_some()
            {
                continue;
            }
            let tried_before = readings.tried.len();
            for value in other_values(&key.domain, &focus.table.value(name)) {
                let fix = Fix::set("", name, &value);
                let Some(played) =
                    lab.play_variation_if_allowed(focus, fix.applied_to(&focus.table))?
                else {
                    continue;
                };
                let mut movements = survey.significant_changes(focus, &played);
                let headlines = &definition.headlines;
                movements.retain(|moved| {
                    headlines
                        .iter()
                        .any(|it| it.metric == moved.quantity.metric)
                });
                if definition.team_keys.contains(&name) {
                    // Changing the teams changes each player's expected win rate, so rates and gaps
                    // are not comparable. Only counts, such as rounds, are kept.
                    movements.retain(|movement| !movement.quantity.unit.is_fraction());
                }
                readings.tried.push(AlternativeRuleReading {
                    key: name.into(),
                    origin: key.origin,
                    setting: overrides_text(&fix.overrides),
                    says: (definition.describe_rule_value)(name, &value)
                        .unwrap_or_else(|| key.meaning.clone()),
                    played,
                    largest_movement: movements.first().copied(),
                });
            }
            if readings.tried.len() == tried_before {
                readings.untried_keys.push(name.into());
            }
        }
        readings.tried.sort_by(|a, b| {
            b.largest_relative_change()
                .total_cmp(&a.largest_relative_change())
        });
        Ok(readings)
    }
}

impl AlternativeRuleReading {
    /// Returns the largest relative change that this rule value causes in a main figure of the
    /// game, or 0. The page ranks the alternative values by it.
    fn largest_relative_change(&self) -> f64 {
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
