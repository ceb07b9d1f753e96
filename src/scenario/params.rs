//! Strategies' parameters, as `STRATEGY.PARAM` and `seatN.PARAM` set them.

use std::path::Path;

use super::definition::{Across, NamedStrategy, PLAYERS, ParamValue, Scenario, StrategySource};
use super::node::Entry;
use super::strategy::{FileParam, StrategyFile};
use super::syntax::seat_number;
use crate::error::{Error, Result};
use crate::model::{Player, Policy, RuleValue, no_such_seat};

impl Scenario {
    /// Whether `key` is meant as a parameter. Its strategy need not be at the table yet. If a house
    /// rule has the same key, the parameter wins, so that a new house rule breaks no strategy.
    pub fn is_param_key(&self, key: &str) -> bool {
        self.could_be_param(key)
            && (self.schema().key_behind(key).is_none() || self.find_param(key).is_some())
    }

    pub(super) fn could_be_param(&self, key: &str) -> bool {
        key.rsplit_once('.')
            .is_some_and(|(owner, _)| !self.is_rule_group(owner))
    }

    pub(super) fn set_param(&mut self, entry: Entry) {
        self.params.insert(
            entry.key.clone(),
            ParamValue {
                entry,
                may_be_unused: false,
            },
        );
    }

    /// Call this before the players change. A parameter that applies now is then no error if its
    /// strategy leaves the table.
    pub(super) fn excuse_params(&mut self) {
        let mut params = std::mem::take(&mut self.params);
        for (key, param) in &mut params {
            param.may_be_unused |= self.find_param(key).is_some();
        }
        self.params = params;
    }

    /// Each seat's strategy, with that seat's values for its parameters.
    pub(super) fn players(&self) -> Result<Vec<Player>> {
        for param in self.params.values() {
            self.check_param(param)?;
        }
        let mut players = Vec::new();
        for (seat, name) in (1..).zip(&self.seats) {
            let seat = format!("seat{seat}");
            let policy = match &self.strategies[name].source {
                StrategySource::File(file) => {
                    file.policy(self.params_set_for(name).chain(self.params_set_for(&seat)))?
                }
                StrategySource::Rust(strategy) => Policy::Rust(strategy.clone()),
            };
            players.push(Player {
                name: name.clone(),
                policy,
            });
        }
        Ok(players)
    }

    fn check_param(
        &self,
        ParamValue {
            entry,
            may_be_unused,
        }: &ParamValue,
    ) -> Result<()> {
        let key = &entry.key;
        match self.find_param(key) {
            // A guest's values are checked too, before it takes a seat.
            Some((file, _)) => file.policy([entry]).map(drop),
            None if *may_be_unused => Ok(()),
            None if self.schema().key_behind(key).is_some() => {
                // An error in the rule's value is the more useful one, so it is looked for first.
                self.clone().set_rule(entry, Path::new(""))?;
                Err(entry.error(format!("`{key}` belongs under `[rules]`")))
            }
            None => Err(self.unknown_param(key).at(&entry.key_place)),
        }
    }

    /// The part of [`Self::resolve`] that does not depend on the rules.
    pub fn check_params(&self) -> Result<()> {
        self.players().map(drop)
    }

    /// The keys of the parameters that are set for a single seat.
    pub fn seat_params(&self) -> Vec<&str> {
        self.params
            .keys()
            .map(String::as_str)
            .filter(|key| is_for_seat(key))
            .collect()
    }

    /// The key and value of each number that a seated strategy's rules may read, including the
    /// numbers that are set for a single seat.
    pub fn seated_numbers(&self) -> Vec<(String, f64)> {
        let mut numbers = Vec::new();
        for (key, value) in self.effective_params() {
            if let Some(number) = value.as_f64()
                && self.is_seated_param(&key)
                && self
                    .find_param(&key)
                    .is_some_and(|(file, param)| file.script_param(&param.name).is_some())
            {
                numbers.push((key, number));
            }
        }
        numbers
    }

    /// The scenario without parameters for single seats, for a table that is about to be reseated.
    pub fn without_seat_params(&self) -> Self {
        self.without_params_where(is_for_seat)
    }

    /// The scenario with the strategy files' own values for these parameters.
    pub fn without_params(&self, keys: &[String]) -> Self {
        self.without_params_where(|key| keys.iter().any(|listed| listed == key))
    }

    fn without_params_where(&self, is_dropped: impl Fn(&str) -> bool) -> Self {
        let mut next = self.clone();
        next.params.retain(|key, _| !is_dropped(key));
        next.history
            .changes
            .retain(|change| !is_dropped(change.key()));
        next
    }

    /// The value of a parameter: the one set for `key`, or else the one set for the whole strategy,
    /// or else the one in the strategy's file.
    pub(super) fn param_value(&self, key: &str) -> Option<RuleValue> {
        let (file, param) = self.find_param(key)?;
        let set = self
            .params
            .get(key)
            .or_else(|| self.params.get(&file.key_of(param)));
        Some(set.map_or_else(|| param.value.clone(), |set| set.entry.node.normal_value()))
    }

    /// `STRATEGY.PARAM` for every parameter of the strategies that are present.
    pub(super) fn param_keys(&self) -> impl Iterator<Item = String> {
        self.present_files()
            .flat_map(|file| file.params.iter().map(|param| file.key_of(param)))
    }

    /// The value of each of [`Self::param_keys`], and then of each parameter for a single seat.
    pub(super) fn effective_params(&self) -> Vec<(String, RuleValue)> {
        let keys = self
            .param_keys()
            .chain(self.seat_params().into_iter().map(String::from));
        keys.filter_map(|key| Some((key.clone(), self.param_value(&key)?)))
            .collect()
    }

    /// The parameters that are set for a single seat, or set to other values than their files have.
    pub(super) fn changed_params(&self) -> Vec<(String, RuleValue)> {
        let mut changed = Vec::new();
        for (key, set) in &self.params {
            let value = set.entry.node.normal_value();
            if let Some((_, param)) = self.find_param(key)
                && (is_for_seat(key) || value != param.value)
            {
                changed.push((key.clone(), value));
            }
        }
        changed
    }

    /// Whether `key` is a parameter of a strategy that has a seat.
    pub(super) fn is_seated_param(&self, key: &str) -> bool {
        self.find_param(key)
            .is_some_and(|(file, _)| self.seats.contains(&file.name))
    }

    /// Whether `key` is a parameter of a strategy that has a seat here or at a table of `across`.
    pub(super) fn is_played_param(&self, key: &str) -> bool {
        let mut playing = self
            .seats
            .iter()
            .chain(self.across.iter().flat_map(Across::strategy_names));
        self.find_param(key)
            .is_some_and(|(file, _)| playing.any(|name| *name == file.name))
    }

    /// The entries that set `OWNER.PARAM`, where `owner` is a strategy's name or `seatN`.
    fn params_set_for<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = &'a Entry> {
        let entries = self.params.values().map(|param| &param.entry);
        entries.filter(move |entry| {
            entry
                .key
                .rsplit_once('.')
                .is_some_and(|(start, _)| start == owner)
        })
    }

    /// The parameter that `key` stands for and its file, if that strategy is present.
    fn find_param(&self, key: &str) -> Option<(&StrategyFile, &FileParam)> {
        let (owner, name) = key.rsplit_once('.')?;
        let file = self.strategy_of(owner)?.file()?;
        Some((file, file.params.iter().find(|param| param.name == name)?))
    }

    /// The present strategy that `owner` stands for. `owner` is a strategy's name or `seatN`.
    fn strategy_of(&self, owner: &str) -> Option<&NamedStrategy> {
        match seat_number(owner) {
            Some(seat) => self.strategies.get(self.seats.get(seat.checked_sub(1)?)?),
            None => self.present().find(|named| named.name == owner),
        }
    }

    fn unknown_param(&self, key: &str) -> Error {
        let (owner, name) = key.rsplit_once('.').unwrap_or(("", key));
        if let Some(strategy) = self.strategy_of(owner) {
            let known = strategy.params().iter().map(|param| &param.name);
            let seat = seat_number(owner)
                .map(|seat| format!(", in seat {seat},"))
                .unwrap_or_default();
            let error = Error::input(format!(
                "`{}`{seat} has no parameter `{name}`",
                strategy.name
            ));
            error.help("it has none at all").suggest(name, known)
        } else if let Some(seat) = seat_number(owner) {
            no_such_seat(seat, self.seats.len())
        } else if self.knows_strategy(owner)
            && self
                .loader
                .games
                .schemas()
                .all(|game| game.key(key).is_none())
        {
            Error::input(format!(
                "`{key}` would change nothing: `{owner}` is not at the table"
            ))
            .help(format!("the table is {}; seat it", self.table_summary()))
            .example(PLAYERS, format!("{owner}*{}", self.seats.len()))
        } else {
            self.unknown_key(key)
        }
    }
}

/// Whether `key` has the form `seatN.PARAM`.
fn is_for_seat(key: &str) -> bool {
    key.rsplit_once('.')
        .is_some_and(|(owner, _)| seat_number(owner).is_some())
}
