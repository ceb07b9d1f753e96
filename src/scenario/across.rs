//! The tables that a game must work at: every combination of some keys' values.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::definition::{Across, AcrossValue, NamedStrategy, STRATEGY, Scenario};
use super::overrides::Override;
use super::vary::Vary;
use crate::error::{Error, Result};
use crate::model::{Domain, RuleFile, RuleValue};

/// In place of any `KEY=VALUES`: only the scenario's own table.
pub(super) const NO_ACROSS: &str = "none";
const MAX_TABLES: usize = 256;

/// One combination, and the scenario with it.
#[derive(Clone)]
pub(crate) struct AcrossTable {
    pub set: Vec<Override>,
    pub scenario: Scenario,
}

impl Scenario {
    /// With these `KEY=VALUES` in place of its own `across`.
    pub fn with_across(&self, texts: &[String]) -> Result<Self> {
        let mut next = self.clone();
        next.set_across(texts, Path::new(""))?;
        Ok(Self { is_across_typed: true, ..next })
    }

    pub fn without_across(&self) -> Self {
        Self { across: Vec::new(), is_across_typed: true, ..self.clone() }
    }

    /// Paths are relative to `directory`.
    pub(super) fn set_across(&mut self, texts: &[String], directory: &Path) -> Result<()> {
        let (mut all, mut tables): (Vec<Across>, usize) = (Vec::new(), 1);
        for text in texts.iter().filter(|_| texts != [NO_ACROSS]) {
            let (values, bad) =
                (Vary::parse("across", text)?, |message| Error::input(message).in_argument("across", text));
            if all.iter().any(|earlier| earlier.values.key() == values.key()) {
                return Err(bad(format!("`{}` is listed twice", values.key())).help("list all its values together"));
            }
            tables *= values.len();
            if tables > MAX_TABLES {
                return Err(bad(format!("these are {tables} tables, and the limit is {MAX_TABLES}")));
            }
            let resolved = (0..values.len()).map(|index| self.resolve_value(&values.get(index), directory));
            all.push(Across { resolved: resolved.collect::<Result<_>>()?, values });
        }
        *self = self.with_guests_of(&all)?;
        self.across = all;
        Ok(())
    }

    /// Each of its own tables; without `across`, itself alone.
    pub fn tables(&self) -> Result<Vec<AcrossTable>> {
        self.tables_of(&self.across)
    }

    /// The same, without the values that tell them apart.
    pub fn table_scenarios(&self) -> Result<Vec<Self>> {
        Ok(self.tables()?.into_iter().map(|table| table.scenario).collect())
    }

    /// In order, with the last key moving fastest.
    pub fn tables_of(&self, across: &[Across]) -> Result<Vec<AcrossTable>> {
        let mut combinations: Vec<Vec<(Override, &AcrossValue)>> = vec![Vec::new()];
        for Across { values, resolved } in across {
            let longer = |start: &Vec<_>| {
                let with = |(index, value)| [&start[..], &[(values.get(index), value)]].concat();
                resolved.iter().enumerate().map(with).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(longer).collect();
        }
        let start = if across.is_empty() { self.clone() } else { self.with_guests_of(across)?.without_across() };
        let table = |mut combination: Vec<(Override, &AcrossValue)>| {
            let set = combination.iter().map(|(change, _)| change.clone()).collect();
            combination.sort_by_key(|(change, _)| self.turn_of(change.key()));
            let scenario =
                combination.iter().try_fold(start.clone(), |table, (change, value)| table.at(change, value))?;
            Ok(AcrossTable { set, scenario })
        };
        combinations.into_iter().map(table).collect()
    }

    /// The seats of its largest table.
    pub fn most_seats(&self, across: &[Across]) -> usize {
        let tables = self.tables_of(across).unwrap_or_default();
        tables.iter().map(|table| table.scenario.seats.len()).max().unwrap_or(self.seats.len())
    }

    fn resolve_value(&self, change: &Override, directory: &Path) -> Result<AcrossValue> {
        let (mut changed, entry) = (self.clone(), change.entry());
        if entry.key == STRATEGY || entry.key == "players" && !change.value().is_number() {
            if change.value().is_number() {
                return Err(entry.node.mismatch(STRATEGY, "a strategy's name or file"));
            }
            changed.set_players(&entry.node, directory)?;
            let seats: Vec<NamedStrategy> = changed.seats.iter().map(|name| changed.strategies[name].clone()).collect();
            return match &seats[..] {
                _ if entry.key != STRATEGY => Ok(AcrossValue::Seats(seats)),
                [one] => Ok(AcrossValue::Everyone(one.clone())),
                _ => Err(Error::input("`strategy` fills a table with one strategy")
                    .at(&entry.node.place)
                    .help("for mixed tables, write `players=[a,b,b],[a,a,b]`")),
            };
        }
        match self.schema().key(&entry.key).filter(|key| matches!(key.domain, Domain::Files(_))) {
            Some(key) => {
                changed.set_rule(entry, directory)?;
                Ok(changed.rules.given(&key.name).cloned().map_or(AcrossValue::Plain, AcrossValue::Files))
            }
            None => self.with(change).map(|_| AcrossValue::Plain),
        }
    }

    fn at(mut self, change: &Override, value: &AcrossValue) -> Result<Self> {
        match value {
            AcrossValue::Plain => return self.with(change),
            AcrossValue::Files(files) => self.rules.give(change.key(), files.clone()),
            AcrossValue::Seats(seats) => self.reseat(seats.iter().map(|named| named.name.clone()).collect()),
            AcrossValue::Everyone(named) => self.reseat(vec![named.name.clone(); self.seats.len()]),
        }
        Ok(self)
    }

    /// A strategy of any table can have its parameters set.
    fn with_guests_of(&self, across: &[Across]) -> Result<Self> {
        let mut strategies = across.iter().flat_map(|across| &across.resolved).flat_map(AcrossValue::strategies);
        strategies.try_fold(self.clone(), |scenario, named| scenario.with_guest(named.clone()))
    }
}

impl Across {
    /// Whether it says who plays, and not only how many.
    pub fn seats_strategies(&self) -> bool {
        self.strategy_names().next().is_some()
    }

    /// What its values take the place of in a scenario.
    pub fn replaces(&self, scenario: &Scenario) -> RuleValue {
        match self.values.key() {
            STRATEGY => scenario.seats.iter().collect::<BTreeSet<_>>().into_iter().cloned().collect(),
            "players" if !self.seats_strategies() => scenario.seats.len().into(),
            key => scenario.value(key),
        }
    }

    pub fn strategy_names(&self) -> impl Iterator<Item = &String> {
        self.resolved.iter().flat_map(AcrossValue::strategies).map(|named| &named.name)
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.resolved
            .iter()
            .filter_map(|value| if let AcrossValue::Files(given) = value { Some(given.value.files()) } else { None })
            .flatten()
    }

    /// `KEY=VALUES`, with what `rename` says in place of each strategy and file.
    pub(super) fn text_with(&self, mut rename: impl FnMut(Named<'_>) -> String) -> String {
        if self.resolved.iter().all(|value| matches!(value, AcrossValue::Plain)) {
            return self.values.to_string();
        }
        let mut text = |(index, value): (usize, &AcrossValue)| {
            let names: Vec<String> = match value {
                AcrossValue::Plain => return self.values.get(index).value_text().into(),
                AcrossValue::Files(given) => given.value.files().map(|file| rename(Named::File(file))).collect(),
                _ => value.strategies().iter().map(|named| rename(Named::Strategy(&named.name))).collect(),
            };
            let is_bare = |name: &str| {
                name.starts_with(char::is_alphabetic)
                    && name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c))
                    && !["true", "false", "inf", "nan", "none"].contains(&name)
            };
            match &names[..] {
                [name] if is_bare(name) => name.clone(),
                _ => RuleValue::from_iter(names).to_string(),
            }
        };
        format!(
            "{}={}",
            self.values.key(),
            self.resolved.iter().enumerate().map(&mut text).collect::<Vec<_>>().join(",")
        )
    }
}

pub(super) enum Named<'a> {
    Strategy(&'a str),
    File(&'a RuleFile),
}

impl AcrossValue {
    fn strategies(&self) -> &[NamedStrategy] {
        match self {
            Self::Seats(seats) => seats,
            Self::Everyone(named) => std::slice::from_ref(named),
            Self::Plain | Self::Files(..) => &[],
        }
    }
}
