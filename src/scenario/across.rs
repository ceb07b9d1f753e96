//! The tables that a game must work at: every combination of the values of some keys.

use std::collections::BTreeSet;
use std::path::Path;

use super::definition::{Across, AcrossValue, PLAYERS, STRATEGY, Scenario};
use super::overrides::Override;
use super::vary::Vary;
use crate::error::{Error, Result};
use crate::model::{Domain, RuleFile, RuleValue};

/// The word that a user gives for `across`, in place of `KEY=VALUES`, to play just one table.
pub(super) const NO_ACROSS: &str = "none";
/// The most tables that `across` may give. Results show the tables side by side, so more would be
/// unreadable. We chose this value by judgement, and did not measure it.
const MAX_TABLES: usize = 256;

/// One combination of the values of `across`, and the scenario with those values set.
#[derive(Clone)]
pub(crate) struct AcrossTable {
    pub set: Vec<Override>,
    pub scenario: Scenario,
}

/// A strategy or a file that a scenario names.
#[derive(Clone, Copy)]
pub(super) enum StrategyOrFile<'a> {
    Strategy(&'a str),
    File(&'a RuleFile),
}

impl Scenario {
    /// The scenario with these `KEY=VALUES` in place of its own `across`.
    pub fn with_across(&self, texts: &[String]) -> Result<Self> {
        let mut next = self.clone();
        next.set_across(texts, Path::new(""))?;
        next.history.is_across_typed = true;
        Ok(next)
    }

    pub fn without_across(&self) -> Self {
        let mut next = self.clone();
        next.across.clear();
        next.history.is_across_typed = true;
        next
    }

    /// Replaces the scenario's `across` with `texts`, each a `KEY=VALUES`. File paths in them are
    /// relative to `directory`.
    pub(super) fn set_across(&mut self, texts: &[String], directory: &Path) -> Result<()> {
        let texts = if texts == [NO_ACROSS] { &[] } else { texts };
        let mut all: Vec<Across> = Vec::new();
        let mut tables = 1;
        for text in texts {
            if text == NO_ACROSS {
                let error =
                    Error::input("`none` leaves out all other tables, so it must stand alone");
                return Err(error.in_argument("across", text));
            }
            let values = Vary::parse("across", text)?;
            if all
                .iter()
                .any(|earlier| earlier.values.key() == values.key())
            {
                let error = Error::input(format!("`{}` is listed twice", values.key()));
                return Err(error
                    .in_argument("across", text)
                    .help("list all its values together"));
            }
            tables *= values.len();
            if tables > MAX_TABLES {
                let error = Error::input(format!(
                    "these are {tables} tables, and the limit is {MAX_TABLES}"
                ));
                return Err(error.in_argument("across", text));
            }
            let resolved = values
                .iter()
                .map(|value| self.load_across_value(&value, directory))
                .collect::<Result<_>>()?;
            all.push(Across { values, resolved });
        }
        *self = self.with_strategies_of_across(&all)?;
        self.across = all;
        Ok(())
    }

    /// The tables of the scenario's own `across`. Without `across` there is one: the scenario
    /// itself.
    pub fn tables(&self) -> Result<Vec<AcrossTable>> {
        self.tables_of(&self.across)
    }

    /// Returns one scenario for each table that `across` gives, in the order of [`Self::tables`].
    pub fn table_scenarios(&self) -> Result<Vec<Self>> {
        Ok(self
            .tables()?
            .into_iter()
            .map(|table| table.scenario)
            .collect())
    }

    /// Fails unless the rules and the players fit together at every table.
    pub fn check_tables(&self) -> Result<()> {
        for table in self.table_scenarios()? {
            table.resolve()?;
        }
        Ok(())
    }

    /// A table for each combination of the values of `across`. The last key changes fastest.
    pub fn tables_of(&self, across: &[Across]) -> Result<Vec<AcrossTable>> {
        let start = if across.is_empty() {
            self.clone()
        } else {
            self.with_strategies_of_across(across)?.without_across()
        };
        let mut tables = Vec::new();
        for number in 0..across.iter().map(|key| key.resolved.len()).product() {
            let mut combination = Vec::new();
            let mut rest: usize = number;
            for Across { values, resolved } in across.iter().rev() {
                let index = rest % resolved.len();
                combination.insert(0, (values.get(index), &resolved[index]));
                rest /= resolved.len();
            }
            let set = combination
                .iter()
                .map(|(change, _)| change.clone())
                .collect();
            combination.sort_by_key(|(change, _)| self.override_sort_key(change.key()));
            let mut scenario = start.clone();
            for (change, value) in combination {
                match &value.strategies[..] {
                    [] if value.files.value.is_unset() => scenario.apply(&change)?,
                    [] => scenario
                        .rules
                        .set_from_user(change.key(), value.files.clone()),
                    [one] if change.key() == STRATEGY => {
                        scenario.set_seats(vec![one.name.clone(); scenario.seats.len()])
                    }
                    seats => {
                        scenario.set_seats(seats.iter().map(|named| named.name.clone()).collect())
                    }
                }
            }
            tables.push(AcrossTable { set, scenario });
        }
        Ok(tables)
    }

    /// The number of players at the largest table of `across`.
    pub fn most_seats(&self, across: &[Across]) -> usize {
        let tables = self.tables_of(across).unwrap_or_default();
        tables
            .iter()
            .map(|table| table.scenario.seats.len())
            .max()
            .unwrap_or(self.seats.len())
    }

    /// Writes each key of `across` as `KEY=VALUES`. Each strategy or file among the values is
    /// written as the text that `rename` returns for it.
    pub(super) fn across_texts(
        &self,
        mut rename: impl FnMut(StrategyOrFile<'_>) -> String,
    ) -> Vec<String> {
        let mut texts = Vec::new();
        for Across { values, resolved } in &self.across {
            if resolved
                .iter()
                .all(|value| value.strategies.is_empty() && value.files.value.is_unset())
            {
                texts.push(values.to_string());
                continue;
            }
            let mut items = Vec::new();
            for (typed, value) in values.iter().zip(resolved) {
                let strategies = value
                    .strategies
                    .iter()
                    .map(|named| StrategyOrFile::Strategy(&named.name));
                let mentions = strategies.chain(
                    value
                        .files
                        .value
                        .files()
                        .map(|file| StrategyOrFile::File(file)),
                );
                let names: Vec<String> = mentions.map(&mut rename).collect();
                items.push(match &names[..] {
                    [] => typed.value_text().into(),
                    [name] if needs_no_quotes(name) => name.clone(),
                    _ => RuleValue::from_iter(names).to_string(),
                });
            }
            texts.push(format!("{}={}", values.key(), items.join(",")));
        }
        texts
    }

    /// Checks one value of `across`, and reads the strategies and files that it names.
    fn load_across_value(&self, change: &Override, directory: &Path) -> Result<AcrossValue> {
        let entry = change.entry();
        let is_number = change.value().is_number();
        let mut changed = self.clone();
        let mut value = AcrossValue::default();
        match change.key() {
            STRATEGY if is_number => {
                return Err(entry
                    .node
                    .wrong_type_error(STRATEGY, "a strategy's name or file"));
            }
            key @ (STRATEGY | PLAYERS) if !is_number => {
                changed.set_players(&entry.node, directory)?;
                if key == STRATEGY && changed.seats.len() > 1 {
                    return Err(Error::input("`strategy` fills a table with one strategy")
                        .at(&entry.node.place)
                        .help("for mixed tables, write `players=[a,b,b],[a,a,b]`"));
                }
                value.strategies = changed
                    .seats
                    .iter()
                    .map(|name| changed.strategies[name].clone())
                    .collect();
            }
            key if self
                .schema()
                .key(key)
                .is_some_and(|key| matches!(key.domain, Domain::Files(_))) =>
            {
                changed.set_rule(entry, directory)?;
                value.files = changed.rules.user_value(key).cloned().unwrap_or_default();
            }
            _ => changed.apply(change)?,
        }
        Ok(value)
    }

    /// Returns a copy in which each strategy that `across` names is a guest: a strategy whose
    /// parameters can be set even while it has no seat.
    fn with_strategies_of_across(&self, across: &[Across]) -> Result<Self> {
        let mut next = self.clone();
        for named in across
            .iter()
            .flat_map(|key| &key.resolved)
            .flat_map(|value| &value.strategies)
        {
            next = next.with_guest(self.for_own_game(named)?)?;
        }
        Ok(next)
    }
}

impl Across {
    /// Whether this key of `across` lists strategies to seat, as `strategy=greedy,planner` does.
    /// `players=2,3` lists only numbers of players, so it gives false.
    pub fn seats_strategies(&self) -> bool {
        self.strategy_names().next().is_some()
    }

    /// The value that this key of `across` has in `scenario` itself, before `across` changes it.
    pub fn original_value(&self, scenario: &Scenario) -> RuleValue {
        match self.values.key() {
            STRATEGY => BTreeSet::from_iter(scenario.seats.clone())
                .into_iter()
                .collect(),
            PLAYERS if !self.seats_strategies() => scenario.seats.len().into(),
            key => scenario.value(key),
        }
    }

    pub fn strategy_names(&self) -> impl Iterator<Item = &String> {
        self.resolved
            .iter()
            .flat_map(|value| &value.strategies)
            .map(|named| &named.name)
    }
}

/// Whether `name`, typed without quotes, is read back as the same text.
pub(super) fn needs_no_quotes(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./".contains(c))
        && !["true", "false", "inf", "nan", "none"].contains(&name)
}
