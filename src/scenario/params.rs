//! Strategies' parameters, as `STRATEGY.PARAM` and `seatN.PARAM` set them.

use std::path::Path;

use super::definition::{Across, NamedStrategy, ParamValue, Scenario, StrategySource};
use super::node::Entry;
use super::strategy::StrategyFile;
use super::syntax::seat_number;
use crate::error::{Error, Result};
use crate::model::{Player, Policy, RuleValue};

impl ParamValue {
    fn value(&self) -> RuleValue {
        self.entry.node.number().map_or_else(|| self.entry.node.value(), RuleValue::from)
    }
}

impl Scenario {
    /// Whether `key` is meant as a parameter; its strategy need not be at the table yet. Where a house rule has the same
    /// key as a parameter, the parameter wins, so that a new house rule breaks no strategy.
    pub fn is_param_key(&self, key: &str) -> bool {
        self.could_be_param(key) && (self.schema().key_behind(key).is_none() || self.owner(key).is_some())
    }

    pub(super) fn could_be_param(&self, key: &str) -> bool {
        key.rsplit_once('.').is_some_and(|(owner, _)| !self.is_rule_group(owner))
    }

    pub(super) fn set_param(&mut self, entry: Entry) {
        self.params.insert(entry.key.clone(), ParamValue { entry, may_idle: false });
    }

    /// Call before the players change: a parameter that applies now is then ignored if its strategy leaves.
    pub(super) fn let_params_idle(&mut self) {
        let fitting: Vec<String> = self.params.keys().filter(|key| self.owner(key).is_some()).cloned().collect();
        self.params.iter_mut().for_each(|(key, param)| param.may_idle |= fitting.contains(key));
    }

    /// Each seat's strategy, with that seat's values.
    pub(super) fn players(&self) -> Result<Vec<Player>> {
        for (key, ParamValue { entry, may_idle }) in &self.params {
            match self.owner(key) {
                // A guest's values are checked too, before it takes a seat.
                Some((file, name)) => drop(file.policy([(name, entry)])?),
                None if *may_idle => {}
                None if self.schema().key_behind(key).is_some() => {
                    self.clone().set_rule(entry, Path::new(""))?;
                    return Err(Error::input(format!("`{key}` belongs under `[rules]`")).at(&entry.key_place));
                }
                None => return Err(self.ownerless(key).at(&entry.key_place)),
            }
        }
        let player = |(seat, name): (usize, &String)| {
            let seat = format!("seat{seat}");
            let policy = match &self.strategies[name].source {
                StrategySource::File(file) => file.policy(self.set_for(name).chain(self.set_for(&seat)))?,
                StrategySource::Rust(strategy) => Policy::Rust(strategy.clone()),
            };
            Ok(Player { name: name.clone(), policy })
        };
        (1..).zip(&self.seats).map(player).collect()
    }

    /// The part of [`Self::resolve`] that does not depend on the rules.
    pub fn check_params(&self) -> Result<()> {
        self.players().map(drop)
    }

    /// The keys of the parameters that are set for one seat.
    pub fn seat_params(&self) -> Vec<&str> {
        self.params.keys().map(String::as_str).filter(|key| is_for_seat(key)).collect()
    }

    /// The key and value of each number that a seated strategy's rules may read, those set for one seat included.
    pub fn seated_numbers(&self) -> Vec<(String, f64)> {
        let keys = self.param_keys().chain(self.seat_params().into_iter().map(String::from));
        let mut numbers = Vec::new();
        for key in keys.filter(|key| self.is_seated_param(key)) {
            let is_read =
                self.owner(&key).is_some_and(|(file, name)| file.script.params.iter().any(|own| own.name == name));
            if let (true, Some(number)) = (is_read, self.param_value(&key).and_then(|value| value.as_f64())) {
                numbers.push((key, number));
            }
        }
        numbers
    }

    /// For a table that is about to be seated anew.
    pub fn without_seat_params(&self) -> Self {
        let mut next = self.clone();
        next.params.retain(|key, _| !is_for_seat(key));
        next.changes.retain(|change| !is_for_seat(change.key()));
        next
    }

    /// With the strategy files' own values for these parameters.
    pub fn without_params(&self, keys: &[String]) -> Self {
        let mut next = self.clone();
        next.params.retain(|key, _| !keys.contains(key));
        next.changes.retain(|change| keys.iter().all(|key| key != change.key()));
        next
    }

    pub(super) fn param_value(&self, key: &str) -> Option<RuleValue> {
        let (file, name) = self.owner(key)?;
        let set = self.params.get(key).or_else(|| self.params.get(&format!("{}.{name}", file.name)));
        Some(set.map_or_else(|| file_value(file, name), ParamValue::value))
    }

    /// `STRATEGY.PARAM` for every parameter of the strategies that are present.
    pub(super) fn param_keys(&self) -> impl Iterator<Item = String> {
        let files = self.present().filter_map(NamedStrategy::file);
        files.flat_map(|file| file.params().into_iter().map(|(name, _)| format!("{}.{name}", file.name)))
    }

    /// The parameters that are set and not idle, leaving out a strategy's that have its file's value.
    pub(super) fn changed_params(&self) -> impl Iterator<Item = (&str, RuleValue)> {
        self.params.iter().filter_map(|(key, param)| {
            let (file, name) = self.owner(key)?;
            (is_for_seat(key) || param.value() != file_value(file, name)).then(|| (key.as_str(), param.value()))
        })
    }

    /// Whether `key` is a parameter of someone with a seat.
    pub(super) fn is_seated_param(&self, key: &str) -> bool {
        self.owner(key).is_some_and(|(file, _)| self.seats.contains(&file.name))
    }

    /// Likewise, or at any of its tables.
    pub(super) fn is_played_param(&self, key: &str) -> bool {
        let mut across = self.across.iter().flat_map(Across::strategy_names);
        self.is_seated_param(key) || self.owner(key).is_some_and(|(file, _)| across.any(|name| *name == file.name))
    }

    fn set_for<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = (&'a str, &'a Entry)> {
        self.params.iter().filter_map(move |(key, param)| {
            key.rsplit_once('.').filter(|(start, _)| *start == owner).map(|(_, name)| (name, &param.entry))
        })
    }

    /// The strategy that has the parameter `key`, and the parameter's name.
    fn owner<'k>(&self, key: &'k str) -> Option<(&StrategyFile, &'k str)> {
        let (owner, name) = key.rsplit_once('.')?;
        let file = self.strategies[self.strategy_of(owner)?].file()?;
        file.has_param(name).then_some((file, name))
    }

    /// The name of the present strategy that `owner`, a seat or a name, stands for.
    fn strategy_of(&self, owner: &str) -> Option<&String> {
        match seat_number(owner) {
            Some(seat) => self.seats.get(seat.checked_sub(1)?),
            None => self.present().map(|named| &named.name).find(|name| *name == owner),
        }
    }

    fn ownerless(&self, key: &str) -> Error {
        let (owner, name) = key.rsplit_once('.').unwrap_or(("", key));
        let is_bundled = self.schema().strategy(owner).is_some();
        if let Some(strategy) = self.strategy_of(owner) {
            let names = self.strategies[strategy].file().map(|file| file.params()).unwrap_or_default();
            let seat = seat_number(owner).map_or(String::new(), |seat| format!(", in seat {seat},"));
            let error = Error::input(format!("`{strategy}`{seat} has no parameter `{name}`"));
            error.help("it has none at all").suggest(name, names.iter().map(|(name, _)| name))
        } else if let Some(seat) = seat_number(owner) {
            Error::input(format!("there is no seat {seat}: the seats are 1 to {}", self.seats.len()))
        } else if (is_bundled || self.strategies.contains_key(owner))
            && self.loader.games.schemas().all(|game| game.key(key).is_none())
        {
            Error::input(format!("`{key}` would change nothing: `{owner}` is not at the table"))
                .help(format!("the table is {}; seat it", self.table_summary()))
                .example("players", format!("{owner}*{}", self.seats.len()))
        } else {
            self.unknown_key(key)
        }
    }
}

pub(super) fn is_for_seat(key: &str) -> bool {
    key.rsplit_once('.').and_then(|(owner, _)| seat_number(owner)).is_some()
}

fn file_value(file: &StrategyFile, name: &str) -> RuleValue {
    file.params().into_iter().find(|(param, _)| *param == name).map_or(RuleValue::Unset, |(_, value)| value)
}
