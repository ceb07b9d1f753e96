//! Reads and changes a scenario by key.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::{Across, ParamValue, STRATEGY, Scenario, Step};
use super::node::Entry;
use super::overrides::Override;
use super::values::{given_value, seat_value, seat_values, set_seat_value};
use super::vary::Vary;
use crate::error::{Error, Result};
use crate::model::{ListBy, MAX_PLAYERS, Origin, RuleFile, RuleValue};

impl Scenario {
    /// Checks a rule's value at once. Parameters, and how keys fit together, wait for [`Self::resolve`].
    pub fn with(&self, change: &Override) -> Result<Self> {
        let (mut next, entry) = (self.clone(), change.entry());
        if entry.key == "players" {
            next.steps.push(Step::Set(change.to_string()));
            next.set_players(&entry.node, Path::new(""))?;
            return Ok(next);
        }
        if self.is_param_key(&entry.key) {
            next.set_param(entry.clone());
        } else {
            next.set_rule(entry, Path::new(""))?;
        }
        next.note(change);
        Ok(next)
    }

    /// `value` is read as TOML, and a bare word as a string.
    pub fn with_set(&self, key: &str, value: impl fmt::Display) -> Result<Self> {
        self.with(&Override::new("set", key, value)?)
    }

    pub fn with_all(&self, changes: &[Override]) -> Result<Self> {
        self.in_turn(changes).try_fold(self.clone(), |scenario, change| scenario.with(change))
    }

    /// The same for flags. What does not fit a house rule may be the parameter of a strategy that a later argument
    /// names, so that error waits for [`Self::resolve`].
    pub fn with_typed(&self, changes: &[Override]) -> Result<Self> {
        self.in_turn(changes).try_fold(self.clone(), |scenario, change| match scenario.with(change) {
            Err(_) if scenario.could_be_param(change.key()) => {
                let mut next = scenario;
                next.set_param(change.entry().clone());
                next.note(change);
                Ok(next)
            }
            changed => changed,
        })
    }

    fn in_turn<'a>(&self, changes: &'a [Override]) -> impl Iterator<Item = &'a Override> + use<'a> {
        let mut changes: Vec<&Override> = changes.iter().collect();
        changes.sort_by_key(|change| self.turn_of(change.key()));
        changes.into_iter()
    }

    /// The rank of `key` among changes that are made together. Players come first, so that a parameter of someone who
    /// ends up without a seat is an error, and a seat's own entry comes after its list.
    pub(super) fn turn_of(&self, key: &str) -> u8 {
        match key {
            "players" => 0,
            STRATEGY => 1,
            _ => 2 + u8::from(self.schema().seat_entry(key).is_some()),
        }
    }

    /// A change takes the place of earlier ones to its key, and to that key's entries.
    fn note(&mut self, change: &Override) {
        let schema = self.game.schema();
        let list = |key: &str| schema.seat_entry(key).map(|(list, _)| list.name.as_str());
        self.changes.retain(|earlier| earlier.key() != change.key() && list(earlier.key()) != Some(change.key()));
        self.changes.push(change.clone());
        self.steps.push(Step::Set(change.to_string()));
    }

    /// With `key` as it was at the start; `None` if it has not been set since.
    pub fn reverted(&self, key: &str) -> Option<Self> {
        let mut next = self.clone();
        next.changes.remove(self.changes.iter().position(|change| change.key() == key)?);
        next.params.remove(key);
        next.params.extend(
            self.start.params.get(key).map(|value| (key.into(), ParamValue { may_idle: true, ..value.clone() })),
        );
        let start = self.start.rules.clone().unwrap_or_else(|| self.rules.defaults());
        match (self.schema().key(key), self.schema().seat_entry(key)) {
            (_, Some((list, seat))) if !self.params.contains_key(key) => {
                set_seat_value(&mut next.rules, list, seat, seat_values(&start, list).remove(seat - 1), None);
            }
            _ => next.rules.give(key, start.given(key).cloned().unwrap_or_default()),
        }
        Some(next)
    }

    /// Call after a strategy has come: what was taken for a house rule may be its parameter.
    pub(super) fn claim_params(&mut self) {
        let is_claimed =
            |change: &&Override| self.is_param_key(change.key()) && !self.params.contains_key(change.key());
        for change in self.changes.iter().filter(is_claimed).cloned().collect::<Vec<_>>() {
            *self = self.reverted(change.key()).unwrap_or_else(|| self.clone());
            self.set_param(change.entry().clone());
            self.changes.push(change);
        }
    }

    /// The value of anything that can be set. It is unset for an unknown key, and a rule that is unset or follows from others.
    pub fn value(&self, key: &str) -> RuleValue {
        if key == "players" {
            self.seats.iter().cloned().collect()
        } else if self.is_param_key(key) {
            self.param_value(key).unwrap_or_default()
        } else {
            self.rule_value(key)
        }
    }

    pub(super) fn rule_value(&self, key: &str) -> RuleValue {
        match self.schema().seat_entry(key) {
            Some((list, seat @ 1..=MAX_PLAYERS)) => seat_values(&self.rules, list).remove(seat - 1),
            _ => self.rules.value(key).clone(),
        }
    }

    /// The value of a key that holds a whole number; 0 if it has none.
    pub fn integer(&self, key: &str) -> i64 {
        self.value(key).as_i64().unwrap_or(0)
    }

    /// What a varied key is now, in the form of its values, even if it follows from others; unset if it has no value.
    pub fn effective_value(&self, key: &Vary) -> RuleValue {
        if key.key() == "players" && key.get(0).value().is_number() {
            return self.seats.len().into();
        }
        let rule = || Some(self.resolve().ok()?.table.rules.value(key.key()).clone());
        rule()
            .filter(|value| !value.is_unset() && !self.is_param_key(key.key()))
            .unwrap_or_else(|| self.value(key.key()))
    }

    /// The key that makes `key` count for nothing here, if any does.
    pub fn overrider(&self, key: &str) -> Option<String> {
        self.game.overrider(&self.rules, key)
    }

    /// The files that its rules name, at any of its tables.
    pub fn rule_files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.rules.files().chain(self.across.iter().flat_map(Across::files))
    }

    /// Every path that it or a clone has read.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.loader.paths()
    }

    /// Paths in the value are relative to `directory`.
    pub(super) fn set_rule(&mut self, Entry { key, key_place, node }: &Entry, directory: &Path) -> Result<()> {
        if let Some((list, seat)) = self.game.schema().seat_entry(key) {
            if !(1..=MAX_PLAYERS).contains(&seat) {
                return Err(
                    Error::input(format!("there is no seat {seat}: the seats are 1 to {MAX_PLAYERS}")).at(key_place)
                );
            }
            set_seat_value(&mut self.rules, list, seat, seat_value(list, key, node)?, Some(node));
            return Ok(());
        }
        let key = self.game.schema().key(key).ok_or_else(|| self.unknown_key(key).at(key_place))?;
        let given = given_value(key, node, &|kind, path| self.loader.rule_file(kind, &directory.join(path)))?;
        self.rules.give(&key.name, given);
        Ok(())
    }

    /// Whether `name` is what some rules' keys have before their dot, such as `difficulty`. House rules may come
    /// with any release, so theirs do not count.
    pub(super) fn is_rule_group(&self, name: &str) -> bool {
        let mut keys = self.schema().keys.iter().filter(|key| key.origin != Origin::House);
        keys.any(|key| key.name.split_once('.').is_some_and(|(group, _)| group == name))
    }

    pub(super) fn unknown_key(&self, key: &str) -> Error {
        const NOT_A_RULE: &str = "it is no rule: put it at the top of a scenario file, or give it on its own";
        let schema = self.schema();
        let error = Error::input(format!("{} has no key `{key}`", schema.name));
        if let Some(other) =
            self.loader.games.schemas().find(|other| other.name != schema.name && other.key_behind(key).is_some())
        {
            let error = error.help(format!("it is a key of {}", other.name));
            return error.command_help(format!("`evenodds list {}` shows this game's", schema.name));
        }
        match key {
            "games" => error.help(NOT_A_RULE).example("games", "1M"),
            "seed" => error.help(NOT_A_RULE).example("seed", "2"),
            "rotate" | "across" => error.help(NOT_A_RULE),
            STRATEGY => error.help("only `across` takes it; seat a strategy").example("players", "NAME*4"),
            _ if let Some(list) = key.rsplit_once(".seat").and_then(|(list, _)| schema.key(list)) => {
                error.help(match list.list {
                    Some(ListBy::Square) | None => format!("`{}` is the same for every seat", list.name),
                    Some(_) => format!("write `{0}.seat1` to `{0}.seat{MAX_PLAYERS}`", list.name),
                })
            }
            _ if let Some(rule) = key.strip_prefix("rules.").or(key.strip_prefix("params.")) => {
                error.help(format!("did you mean `{rule}`?"))
            }
            _ => {
                let rules = schema.keys.iter().map(|key| key.name.clone());
                error.suggest(key, rules.chain(self.param_keys()).chain(["players".into()]))
            }
        }
    }
}
