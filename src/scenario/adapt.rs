//! Which players are trained again for each set of rules.

use std::collections::BTreeSet;
use std::fmt;

use super::definition::{Adapt, Scenario};
use super::vary::Vary;
use crate::error::{Error, Result};

/// The word that a user gives for `adapt`, in place of a strategy, so that no player is retrained.
const NO_ADAPT: &str = "none";

impl Adapt {
    /// Parses the `adapt` setting: `STRATEGY`, `STRATEGY.PARAM=VALUES` or `none`. STRATEGY may be a
    /// name, or the path from which one of `scenarios` loaded the strategy's file.
    pub fn parse(text: &str, scenarios: &[Scenario]) -> Result<Option<Self>> {
        if text.contains('=') {
            let values = Vary::parse("adapt", text)?;
            let Some((strategy, _)) = values.key().rsplit_once('.') else {
                let error =
                    Error::input("expected STRATEGY.PARAM=VALUES").in_argument("adapt", text);
                return Err(error.help("players adapt a parameter, not a rule"));
            };
            return Ok(Some(Self {
                strategy: strategy.into(),
                values: Some(values),
            }));
        }
        let mut known = scenarios
            .iter()
            .flat_map(|scenario| scenario.strategies.values());
        let strategy = match known.find(|named| named.name_or_path == text) {
            Some(named) => named.name.clone(),
            None if text == NO_ADAPT => return Ok(None),
            None => text.into(),
        };
        Ok(Some(Self {
            strategy,
            values: None,
        }))
    }

    /// The key of the one parameter that adapts, or else the name of the strategy.
    pub fn key(&self) -> &str {
        self.values.as_ref().map_or(&self.strategy, Vary::key)
    }

    /// Whether the strategy that is to be retrained has a seat in `scenario`.
    pub fn applies_to(&self, scenario: &Scenario) -> bool {
        scenario.player_names().contains(&self.strategy)
    }

    /// Fails unless one of `tables` seats the strategy that is to adapt.
    pub fn check_seated(&self, tables: &[Scenario]) -> Result<()> {
        if tables.iter().any(|table| self.applies_to(table)) {
            return Ok(());
        }
        let seated: BTreeSet<&String> = tables.iter().flat_map(Scenario::player_names).collect();
        let error = Error::input(format!(
            "only a strategy at the table can adapt, and `{}` is none",
            self.strategy
        ));
        let error = error.in_argument("adapt", self);
        Err(match self.strategy.rsplit_once('.') {
            Some((owner, _)) if seated.iter().any(|name| *name == owner) => {
                error.help(format!("write `{owner}` to train it, or `{self}=VALUES`"))
            }
            _ => error.suggest(&self.strategy, seated),
        })
    }
}

impl fmt::Display for Adapt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.values {
            Some(values) => values.fmt(f),
            None => f.write_str(&self.strategy),
        }
    }
}

impl Scenario {
    /// Returns a copy of the scenario whose `adapt` setting is parsed from `text`. Fails unless one
    /// of the scenario's tables seats the strategy that `text` names.
    pub fn with_adapt(&self, text: &str) -> Result<Self> {
        let tables = self.table_scenarios()?;
        let adapt = Adapt::parse(text, &tables)?;
        if let Some(adapt) = &adapt {
            adapt.check_seated(&tables)?;
        }
        Ok(Self {
            adapt,
            ..self.clone()
        })
    }

    /// Returns a copy of the scenario without `across` and `adapt`. If either was set, the goals
    /// are dropped too: they are meant for all the tables and for retrained players, so a verdict
    /// on the copy could contradict the real one.
    pub fn own_table(&self) -> Self {
        let mut own = self.without_across();
        if own.adapt.take().is_some() || !self.across.is_empty() {
            own.goals.clear();
        }
        own
    }

    /// Returns a copy of the scenario in which no player is retrained when the rules change.
    pub fn without_retraining(&self) -> Self {
        Self {
            adapt: None,
            ..self.clone()
        }
    }

    /// The scenario's `adapt`, if the strategy that it names has a seat.
    pub fn seated_adapt(&self) -> Option<&Adapt> {
        self.adapt.as_ref().filter(|adapt| adapt.applies_to(self))
    }

    /// The value of `adapt` to put in a command line that we print for the user to repeat this
    /// scenario. It is `None` if the loaded file already gives the right value.
    pub(super) fn changed_adapt(&self) -> Option<String> {
        let now = self.adapt.as_ref().map(Adapt::to_string);
        let Some(at_start) = &self.as_loaded().adapt else {
            return now;
        };
        let is_present = self
            .strategies_in_use()
            .any(|named| named.name == at_start.strategy);
        match now {
            Some(now) => (now != at_start.to_string()).then_some(now),
            None => is_present.then(|| NO_ADAPT.into()),
        }
    }

    /// Whether `key` is a parameter that the adapting players may change.
    pub(super) fn is_adapting_param(&self, key: &str) -> bool {
        let Some(adapt) = &self.adapt else {
            return false;
        };
        if adapt.values.is_some() {
            return adapt.key() == key;
        }
        let file = self
            .strategies
            .get(&adapt.strategy)
            .and_then(|named| named.file());
        file.iter()
            .flat_map(|file| &file.ranges)
            .any(|range| key == format!("{}.{}", adapt.strategy, range.name))
    }
}
