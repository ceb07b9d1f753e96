//! Reads and changes a scenario by key.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::definition::{ParamValue, Scenario, Step};
use super::node::Entry;
use super::overrides::Override;
use super::values::{rule_value, value_json};
use super::vary::Vary;
use crate::error::{Error, Result};
use crate::model::RuleFile;

impl Scenario {
    /// Checks a rule's value at once. Parameters, and how keys fit together, wait for [`Self::resolve`].
    pub fn with(&self, change: &Override) -> Result<Self> {
        let (mut next, entry) = (self.clone(), change.entry());
        next.steps.push(Step::Set(change.to_string()));
        if entry.key == "players" {
            next.set_players(&entry.node, Path::new(""))?;
            return Ok(next);
        }
        if self.is_param_key(&entry.key) {
            next.set_param(entry.clone());
        } else {
            next.set_rule(entry, Path::new(""))?;
        }
        next.changes.retain(|earlier| earlier.key() != entry.key);
        next.changes.push(change.clone());
        Ok(next)
    }

    /// `value` is read as TOML, and a bare word as a string.
    pub fn with_set(&self, key: &str, value: impl fmt::Display) -> Result<Self> {
        self.with(&Override::new("set", key, value)?)
    }

    /// Seats any players first, so that a parameter of someone who ends up without a seat is an error.
    pub fn with_all(&self, changes: &[Override]) -> Result<Self> {
        let (players, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.key() == "players");
        players.into_iter().chain(others).try_fold(self.clone(), |scenario, change| scenario.with(change))
    }

    /// With `key` as it was at the start; `None` if it has not been set since.
    pub fn reverted(&self, key: &str) -> Option<Self> {
        let mut next = self.clone();
        next.changes.remove(self.changes.iter().position(|change| change.key() == key)?);
        next.params.remove(key);
        next.params.extend(
            self.start.params.get(key).map(|value| (key.into(), ParamValue { may_idle: true, ..value.clone() })),
        );
        next.rules.unset(key);
        let at_start = self.schema().key(key).zip(self.start.rules.as_ref().and_then(|rules| rules.given(key)));
        at_start.into_iter().for_each(|(key, value)| next.rules.set(key.name, value.clone(), None));
        Some(next)
    }

    /// The value of anything that can be set. Null for an unknown key, and a rule that is unset or follows from others.
    pub fn value(&self, key: &str) -> Json {
        if key == "players" {
            self.seats.clone().into()
        } else if self.is_param_key(key) {
            self.param_value(key).unwrap_or_default()
        } else {
            self.rules.value(key).map_or(Json::Null, |value| value_json(&value))
        }
    }

    /// The value of a key that holds a whole number; 0 if it has none.
    pub fn integer(&self, key: &str) -> i64 {
        self.value(key).as_i64().unwrap_or(0)
    }

    /// What a varied key is now, in the form of its values, even if it follows from others; null if it has no value.
    pub fn effective_value(&self, key: &Vary) -> Json {
        if key.key() == "players" && key.get(0).value().is_number() {
            return self.seats.len().into();
        }
        let rule = || Some(value_json(&self.resolve().ok()?.table.rules.value(key.key())?));
        rule().unwrap_or_else(|| self.value(key.key()))
    }

    /// The key that makes `key` count for nothing here, if any does.
    pub fn overrider(&self, key: &str) -> Option<&'static str> {
        self.game.overrider(&self.rules, key)
    }

    /// The files that its rules name.
    pub fn rule_files(&self) -> impl Iterator<Item = &Arc<RuleFile>> {
        self.rules.files()
    }

    /// Every path that it or a clone has read.
    pub fn paths_read(&self) -> Vec<PathBuf> {
        self.loader.paths()
    }

    /// Paths in the value are relative to `directory`.
    pub(super) fn set_rule(&mut self, Entry { key, key_place, node }: &Entry, directory: &Path) -> Result<()> {
        let key = self.schema().key(key).ok_or_else(|| self.unknown_key(key).at(key_place))?;
        match rule_value(key, node, |kind, path| self.loader.rule_file(kind, &directory.join(path)))? {
            Some(value) => self.rules.set(key.name, value, Some(&node.place)),
            None => self.rules.unset(key.name),
        }
        Ok(())
    }

    /// Whether `name` is what some rules' keys have before their dot, such as `difficulty`.
    pub(super) fn is_rule_group(&self, name: &str) -> bool {
        self.schema().keys.iter().any(|key| key.name.split_once('.').is_some_and(|(group, _)| group == name))
    }

    pub(super) fn unknown_key(&self, key: &str) -> Error {
        const NOT_A_RULE: &str = "it is no rule: put it at the top of a scenario file, or give it on its own";
        let schema = self.schema();
        let error = Error::input(format!("{} has no key `{key}`", schema.name));
        if let Some(other) = self.loader.games.schemas().find(|other| other.key(key).is_some()) {
            let help = format!("it is a key of {}; `evenodds list {}` shows this game's", other.name, schema.name);
            return error.help(help);
        }
        match key {
            "games" => error.help(NOT_A_RULE).example("games", "1M"),
            "seed" => error.help(NOT_A_RULE).example("seed", "2"),
            "rotate" => error.help(NOT_A_RULE),
            _ if let Some(rule) = key.strip_prefix("rules.").or(key.strip_prefix("params.")) => {
                error.help(format!("did you mean `{rule}`?"))
            }
            _ => {
                let rules = schema.keys.iter().map(|key| key.name.to_owned());
                error.suggest(key, rules.chain(self.param_keys()).chain(["players".into()]))
            }
        }
    }
}
