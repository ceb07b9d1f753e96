//! Reads and changes a scenario by key.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::{Edit, PLAYERS, ParamValue, STRATEGY, Scenario};
use super::node::Entry;
use super::overrides::Override;
use super::values::{checked_scalar, given_value, seat_values, set_seat_value};
use super::vary::Vary;
use crate::error::{Error, Result};
use crate::model::{DefaultOrigin, ListBy, MAX_PLAYERS, RuleFile, RuleValue, no_such_seat};

impl Scenario {
    /// Returns a copy with the override applied. A rule's value is checked now. Strategy
    /// parameters, and conflicts between rules, are checked later by [`Self::resolve`].
    pub fn with(&self, change: &Override) -> Result<Self> {
        self.with_all(std::slice::from_ref(change))
    }

    /// Returns a copy with `key` set to `value`, which is parsed as TOML or as an unquoted word.
    pub fn with_set(&self, key: &str, value: impl fmt::Display) -> Result<Self> {
        self.with(&Override::new("set", key, value)?)
    }

    pub fn with_all(&self, changes: &[Override]) -> Result<Self> {
        let mut next = self.clone();
        for change in self.sorted_for_applying(changes) {
            next.apply(change)?;
        }
        Ok(next)
    }

    /// Applies the overrides that the user typed. Unlike in [`Self::with_all`], a failed override
    /// whose key looks like `STRATEGY.PARAM` is kept as a parameter, since a later argument may
    /// load that strategy.
    pub fn with_typed(&self, changes: &[Override]) -> Result<Self> {
        let mut next = self.clone();
        for change in self.sorted_for_applying(changes) {
            match next.apply(change) {
                Err(_) if next.has_param_key_form(change.key()) => {
                    next.set_param(change.entry().clone());
                    next.record_override(change);
                }
                outcome => outcome?,
            }
        }
        Ok(next)
    }

    /// Applies one override in place. If it fails, the rules and parameters are left unchanged.
    pub(super) fn apply(&mut self, change: &Override) -> Result<()> {
        let entry = change.entry();
        if entry.key == PLAYERS {
            self.history.edits.push(Edit::Set(change.to_string()));
            return self.set_players(&entry.node, Path::new(""));
        }
        if self.is_param_key(&entry.key) {
            self.set_param(entry.clone());
        } else {
            self.set_rule(entry, Path::new(""))?;
        }
        self.record_override(change);
        Ok(())
    }

    fn sorted_for_applying<'a>(&self, changes: &'a [Override]) -> Vec<&'a Override> {
        let mut changes = Vec::from_iter(changes);
        changes.sort_by_key(|change| self.override_sort_key(change.key()));
        changes
    }

    /// The sort key for overrides that are applied together, lowest first. `players` comes first,
    /// so that parameters are checked against the new players. `KEY.seatN` comes after `KEY`, which
    /// would overwrite it.
    pub(super) fn override_sort_key(&self, key: &str) -> u8 {
        match key {
            PLAYERS => 0,
            STRATEGY => 1,
            _ if self.schema().seat_entry(key).is_none() => 2,
            _ => 3,
        }
    }

    /// Adds `change` to the history, where it replaces earlier overrides of the same `KEY` and of
    /// `KEY.seatN`.
    fn record_override(&mut self, change: &Override) {
        let schema = self.game.schema();
        self.history.changes.retain(|earlier| {
            let is_entry = schema
                .seat_entry(earlier.key())
                .is_some_and(|(list, _)| list.name == change.key());
            earlier.key() != change.key() && !is_entry
        });
        self.history.changes.push(change.clone());
        self.history.edits.push(Edit::Set(change.to_string()));
    }

    /// Returns a copy with the override of `key` undone, or `None` if `key` has not been overridden
    /// since the scenario was loaded.
    pub fn without_override(&self, key: &str) -> Option<Self> {
        let index = self
            .history
            .changes
            .iter()
            .position(|change| change.key() == key)?;
        let loaded = self.as_loaded();
        let mut next = self.clone();
        next.history.changes.remove(index);
        next.params.remove(key);
        if let Some(param) = loaded.params.get(key) {
            next.params.insert(
                key.into(),
                ParamValue {
                    may_be_unused: true,
                    ..param.clone()
                },
            );
        }
        match self.schema().seat_entry(key) {
            Some((list, seat)) if !self.params.contains_key(key) => {
                set_seat_value(&mut next.rules, list, seat, loaded.rule_value(key), None);
            }
            _ => next.rules.set_from_user(
                key,
                loaded.rules.user_value(key).cloned().unwrap_or_default(),
            ),
        }
        Some(next)
    }

    /// Call this after loading a strategy. If one of its parameters has the same key as a rule,
    /// earlier overrides of that key are moved from the rule to the parameter.
    pub(super) fn move_rule_overrides_to_params(&mut self) {
        for change in self.history.changes.clone() {
            let key = change.key();
            if !self.params.contains_key(key)
                && self.is_param_key(key)
                && let Some(reverted) = self.without_override(key)
            {
                *self = reverted;
                self.set_param(change.entry().clone());
                self.history.changes.push(change);
            }
        }
    }

    /// The value of a rule, a parameter or `players`. It is `Unset` for an unknown key, and for a
    /// rule whose value the game derives from other rules.
    pub fn value(&self, key: &str) -> RuleValue {
        if key == PLAYERS {
            self.seats.iter().cloned().collect()
        } else if self.is_param_key(key) {
            self.param_value(key).unwrap_or_default()
        } else {
            self.rule_value(key)
        }
    }

    fn rule_value(&self, key: &str) -> RuleValue {
        match self.schema().seat_entry(key) {
            Some((list, seat @ 1..=MAX_PLAYERS)) => seat_values(&self.rules, list).remove(seat - 1),
            _ => self.rules.value(key).clone(),
        }
    }

    /// The value of a key that holds a whole number, or 0 if it holds anything else.
    pub fn integer(&self, key: &str) -> i64 {
        self.value(key).as_i64().unwrap_or(0)
    }

    /// The value that the key of `varied` has when this scenario is played, even if the game
    /// derives it from other rules. If `varied` lists numbers for `players`, it is the number of
    /// seats.
    pub fn effective_value(&self, varied: &Vary) -> RuleValue {
        let key = varied.key();
        if key == PLAYERS && varied.get(0).value().is_number() {
            return self.seats.len().into();
        }
        if !self.is_param_key(key)
            && self.schema().key(key).is_some()
            && let Ok(rules) = self.rules_in_play()
        {
            return rules.value(key).clone();
        }
        self.value(key)
    }

    /// Fails unless `rules.KEY` is one number for a goal to read.
    pub fn check_goal_can_read(&self, key: &str) -> Result<()> {
        let Some(rule) = self.schema().rule_set_by(key) else {
            return Err(self.unknown_key(key));
        };
        if let Some((_, seat)) = self.schema().seat_entry(key)
            && !(1..=MAX_PLAYERS).contains(&seat)
        {
            return Err(no_such_seat(seat, MAX_PLAYERS));
        }
        if rule.script_type().is_none() {
            let error = Error::input(format!("`{key}` is not a number"));
            return Err(error.help("a goal can read a number, or true as 1 and false as 0"));
        }
        if self.rule_value(key).is_list() {
            let error = Error::input(format!("`{key}` is a list here, and not one number"));
            return Err(match rule.list {
                Some(ListBy::Seat) => error.help(format!("name one seat, as in `{key}.seat1`")),
                _ => error,
            });
        }
        Ok(())
    }

    /// The name of another rule whose current value makes the game ignore the rule `key`, if any.
    pub fn overriding_rule(&self, key: &str) -> Option<String> {
        self.game.overrider(&self.rules, key)
    }

    /// The files that the rules name, at any of the scenario's tables.
    pub fn rule_files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        let across = self.across.iter().flat_map(|key| &key.resolved);
        self.rules
            .files()
            .chain(across.flat_map(|value| value.files.value.files()))
    }

    /// A copy in which `key` names `files`. The rules that the game then ignores are back at their
    /// defaults.
    pub fn with_files(&self, key: &str, files: impl IntoIterator<Item = Arc<RuleFile>>) -> Self {
        let mut next = self.clone();
        let files = files.into_iter().map(RuleValue::File);
        next.rules.set(key, RuleValue::List(files.collect()));
        for other in &self.schema().keys {
            if next.overriding_rule(&other.name).is_some() {
                next.rules.set(&other.name, RuleValue::Unset);
            }
        }
        next
    }

    /// Every path that this scenario or one of its clones has read.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.loader.paths()
    }

    /// Checks and sets one rule, or one seat's entry `KEY.seatN`. File paths in the value are
    /// relative to `directory`.
    pub(super) fn set_rule(&mut self, entry: &Entry, directory: &Path) -> Result<()> {
        let Entry {
            key,
            key_place,
            node,
        } = entry;
        let schema = self.game.schema();
        if let Some((list, seat)) = schema.seat_entry(key) {
            if !(1..=MAX_PLAYERS).contains(&seat) {
                return Err(no_such_seat(seat, MAX_PLAYERS).at(key_place));
            }
            let value = match list.list {
                Some(ListBy::SeatOr(_)) => node.to_str(key)?.into(),
                _ => checked_scalar(list, key, node)?,
            };
            set_seat_value(&mut self.rules, list, seat, value, Some(node.place.clone()));
            return Ok(());
        }
        let key = schema
            .key(key)
            .ok_or_else(|| self.unknown_key(key).at(key_place))?;
        self.rules
            .set_from_user(&key.name, given_value(key, node, &self.loader, directory)?);
        Ok(())
    }

    /// Whether some rule's key starts with `name` and a dot, as `difficulty.ace` does for
    /// `difficulty`. A strategy may not have such a name. Optional house rules are ignored, so that
    /// a release can add them without making a user's strategy name invalid.
    pub(super) fn is_rule_key_prefix(&self, name: &str) -> bool {
        let mut keys = self
            .schema()
            .keys
            .iter()
            .filter(|key| key.origin != DefaultOrigin::House);
        keys.any(|key| {
            key.name
                .split_once('.')
                .is_some_and(|(group, _)| group == name)
        })
    }

    pub(super) fn unknown_key(&self, key: &str) -> Error {
        const NOT_A_RULE: &str =
            "it is no rule: put it at the top of a scenario file, or give it on its own";
        let schema = self.schema();
        let error = Error::input(format!("{} has no key `{key}`", self.game_name()));
        let mut other_games = self
            .loader
            .games
            .schemas()
            .filter(|other| self.game_file().is_none() && other.name != schema.name);
        if let Some(other) = other_games.find(|other| other.rule_set_by(key).is_some()) {
            let error = error.help(format!("it is a key of {}", other.name));
            return error
                .command_help(format!("`evenodds list {}` shows this game's", schema.name));
        }
        match key {
            "games" => error.help(NOT_A_RULE).example("games", "1M"),
            "seed" => error.help(NOT_A_RULE).example("seed", "2"),
            "rotate" | "across" => error.help(NOT_A_RULE),
            STRATEGY => error
                .help("only `across` takes it; seat a strategy")
                .example(PLAYERS, "NAME*4"),
            _ if let Some(list) = key
                .rsplit_once(".seat")
                .and_then(|(list, _)| schema.key(list)) =>
            {
                error.help(match list.list {
                    Some(ListBy::Square) | None => {
                        format!("`{}` is the same for every seat", list.name)
                    }
                    Some(_) => format!("write `{0}.seat1` to `{0}.seat{MAX_PLAYERS}`", list.name),
                })
            }
            _ if let Some(rule) = key.strip_prefix("rules.").or(key.strip_prefix("params.")) => {
                error.help(format!("did you mean `{rule}`?"))
            }
            _ => {
                let rules = schema.keys.iter().map(|key| key.name.clone());
                error.suggest(key, rules.chain(self.param_keys()).chain([PLAYERS.into()]))
            }
        }
    }
}
