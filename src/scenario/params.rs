//! Strategies' parameters, as `STRATEGY.PARAM` and `seatN.PARAM` set them.

use std::path::Path;

use super::definition::{Across, NamedStrategy, PLAYERS, ParamValue, Scenario, StrategySource};
use super::node::Entry;
use super::strategy::{FileParam, StrategyFile};
use super::syntax::seat_number;
use crate::error::{Error, Result};
use crate::model::{Player, Policy, RuleValue, no_such_seat};

impl Scenario {
    /// Whether `key` names a strategy's parameter rather than a rule. The strategy need not have a
    /// seat yet. If an optional house rule has the same key, the parameter wins, so that adding
    /// house rules in a release breaks nobody's strategy.
    pub fn is_param_key(&self, key: &str) -> bool {
        self.has_param_key_form(key)
            && (self.schema().rule_set_by(key).is_none() || self.find_param(key).is_some())
    }

    pub(super) fn has_param_key_form(&self, key: &str) -> bool {
        key.rsplit_once('.')
            .is_some_and(|(owner, _)| !self.is_rule_key_prefix(owner))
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

    /// Marks each parameter that is valid now as allowed to go unused. Call this before changing
    /// the players, so that a parameter is no error once its strategy has lost its seat.
    pub(super) fn allow_params_to_go_unused(&mut self) {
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
            // The value is checked even if the parameter's strategy has no seat yet.
            Some((file, _)) => file.policy([entry]).map(drop),
            None if *may_be_unused => Ok(()),
            None if self.schema().rule_set_by(key).is_some() => {
                // The key is a rule that was put under `[params]`. If its value is wrong too,
                // report that first, as the more useful error.
                self.clone().set_rule(entry, Path::new(""))?;
                Err(entry.error(format!("`{key}` belongs under `[rules]`")))
            }
            None => Err(self.unknown_param(key).at(&entry.key_place)),
        }
    }

    /// Checks the names and values of the strategies' parameters, without checking the game's rules
    /// as [`Self::resolve`] also does.
    pub fn check_params(&self) -> Result<()> {
        self.players().map(drop)
    }

    /// The keys of the parameters that are set for a single seat.
    pub fn seat_params(&self) -> Vec<&str> {
        self.params
            .keys()
            .map(String::as_str)
            .filter(|key| is_seat_param_key(key))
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
                    .is_some_and(|(file, param)| file.script_param_index(&param.name).is_some())
            {
                numbers.push((key, number));
            }
        }
        numbers
    }

    /// Returns a copy without the `seatN.PARAM` settings, for use before the players change seats.
    pub fn without_seat_params(&self) -> Self {
        self.without_params_where(is_seat_param_key)
    }

    /// Returns a copy in which the parameters `keys` are back at the values in their strategy
    /// files.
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

    /// The key `STRATEGY.PARAM` of every parameter of the strategies in [`Self::present_files`].
    pub(super) fn param_keys(&self) -> impl Iterator<Item = String> {
        self.present_files()
            .flat_map(|file| file.params.iter().map(|param| file.key_of(param)))
    }

    /// The key and current value of every `STRATEGY.PARAM`, and then of every `seatN.PARAM` that is
    /// set.
    pub(super) fn effective_params(&self) -> Vec<(String, RuleValue)> {
        let keys = self
            .param_keys()
            .chain(self.seat_params().into_iter().map(String::from));
        keys.filter_map(|key| Some((key.clone(), self.param_value(&key)?)))
            .collect()
    }

    /// The parameters whose values differ from their strategy file's, and every `seatN.PARAM` that
    /// is set.
    pub(super) fn changed_params(&self) -> Vec<(String, RuleValue)> {
        let mut changed = Vec::new();
        for (key, set) in &self.params {
            let value = set.entry.node.normal_value();
            if let Some((_, param)) = self.find_param(key)
                && (is_seat_param_key(key) || value != param.value)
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
    pub(super) fn is_param_of_any_table(&self, key: &str) -> bool {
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

    /// Looks up `STRATEGY.PARAM` or `seatN.PARAM`, and returns the strategy's file and the
    /// parameter.
    fn find_param(&self, key: &str) -> Option<(&StrategyFile, &FileParam)> {
        let (owner, name) = key.rsplit_once('.')?;
        let file = self.strategy_of(owner)?.file()?;
        Some((file, file.params.iter().find(|param| param.name == name)?))
    }

    /// The strategy that `owner` refers to. `owner` is the part of a parameter's key before the
    /// last dot: a strategy's name or `seatN`.
    fn strategy_of(&self, owner: &str) -> Option<&NamedStrategy> {
        match seat_number(owner) {
            Some(seat) => self.strategies.get(self.seats.get(seat.checked_sub(1)?)?),
            None => self.strategies_in_use().find(|named| named.name == owner),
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
            .help(format!("the table is {}; seat it", self.players_summary()))
            .example(PLAYERS, format!("{owner}*{}", self.seats.len()))
        } else {
            self.unknown_key(key)
        }
    }
}

/// Whether `key` has the form `seatN.PARAM`.
fn is_seat_param_key(key: &str) -> bool {
    key.rsplit_once('.')
        .is_some_and(|(owner, _)| seat_number(owner).is_some())
}
