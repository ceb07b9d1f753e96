//! Who adapts to each set of rules.

use std::collections::BTreeSet;
use std::fmt;

use super::definition::{Adapt, Scenario};
use super::vary::Vary;
use crate::error::{Error, Result};

/// In place of a strategy: all players are held fixed.
const NO_ADAPT: &str = "none";

impl Adapt {
    /// Reads `STRATEGY`, `STRATEGY.PARAM=VALUES` or `none`. A strategy may be named by the path that brought it to one
    /// of `scenarios`.
    pub fn parse(text: &str, scenarios: &[Scenario]) -> Result<Option<Self>> {
        if text.contains('=') {
            let values = Vary::parse("adapt", text)?;
            let Some((strategy, _)) = values.key().rsplit_once('.') else {
                let error = Error::input("expected STRATEGY.PARAM=VALUES").in_argument("adapt", text);
                return Err(error.help("players adapt a parameter, not a rule"));
            };
            return Ok(Some(Self { strategy: strategy.into(), values: Some(values) }));
        }
        let by_path = scenarios.iter().find_map(|scenario| scenario.name_of_path(text));
        if text == NO_ADAPT && by_path.is_none() {
            return Ok(None);
        }
        Ok(Some(Self { strategy: by_path.unwrap_or(text).into(), values: None }))
    }

    /// The one parameter, or else the strategy.
    pub fn key(&self) -> &str {
        self.values.as_ref().map_or(&self.strategy, Vary::key)
    }

    /// Whether someone at this table adapts.
    pub fn applies_to(&self, scenario: &Scenario) -> bool {
        scenario.player_names().contains(&self.strategy)
    }

    /// Refuses it if none of `tables` seats the strategy.
    pub fn check_seated(&self, tables: &[Scenario]) -> Result<()> {
        if tables.iter().any(|table| self.applies_to(table)) {
            return Ok(());
        }
        let seated: BTreeSet<&String> = tables.iter().flat_map(Scenario::player_names).collect();
        let error = Error::input(format!("only a strategy at the table can adapt, and `{}` is none", self.strategy));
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
    /// With `text` in place of its own `adapt`. One of its tables must seat that strategy.
    pub fn with_adapt(&self, text: &str) -> Result<Self> {
        let tables = self.table_scenarios()?;
        let adapt = Adapt::parse(text, &tables)?;
        if let Some(adapt) = &adapt {
            adapt.check_seated(&tables)?;
        }
        Ok(Self { adapt, ..self.clone() })
    }

    /// Its own table alone. If it has others, its goals go too, since a verdict here could contradict the true one.
    pub fn without_other_tables(&self) -> Self {
        let goals = if self.across.is_empty() { self.goals.clone() } else { Vec::new() };
        Self { goals, ..self.without_across() }
    }

    /// The same with all players held fixed. If any adapt, its goals go for the same reason.
    pub fn own_table(&self) -> Self {
        let mut own = self.without_other_tables();
        if own.adapt.take().is_some() {
            own.goals.clear();
        }
        own
    }

    /// The same with all players held fixed.
    pub fn without_adapt(&self) -> Self {
        Self { adapt: None, ..self.clone() }
    }

    /// Its own `adapt`, if someone at its table follows that.
    pub fn seated_adapt(&self) -> Option<&Adapt> {
        self.adapt.as_ref().filter(|adapt| adapt.applies_to(self))
    }

    /// What has to be typed for its `adapt`, beside the file that it was loaded from.
    pub(super) fn changed_adapt(&self) -> Option<String> {
        let now = self.adapt.as_ref().map(Adapt::to_string);
        let Some(at_start) = &self.start.adapt else { return now };
        let is_present = self.present().any(|named| named.name == at_start.strategy);
        match now {
            Some(now) => (now != at_start.to_string()).then_some(now),
            None => is_present.then(|| NO_ADAPT.into()),
        }
    }

    /// Whether `key` is a parameter that its players may learn.
    pub(super) fn adapts(&self, key: &str) -> bool {
        let Some(adapt) = &self.adapt else { return false };
        if adapt.values.is_some() {
            return adapt.key() == key;
        }
        let Some(file) = self.strategies.get(&adapt.strategy).and_then(|named| named.file()) else { return false };
        file.ranges.iter().any(|range| key == format!("{}.{}", adapt.strategy, range.name))
    }
}
