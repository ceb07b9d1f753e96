//! What experiments need to make many scenarios out of one.

use serde_json::Value as Json;

use super::params::is_for_seat;
use super::values::value_json;
use super::{Override, Scenario, StrategyFile, Vary};
use crate::error::Result;

impl Scenario {
    /// Seats any players first, so that a parameter of someone who ends up without a seat is an error.
    pub fn with_all(&self, changes: &[Override]) -> Result<Self> {
        let (players, others): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.key() == "players");
        players.into_iter().chain(others).try_fold(self.clone(), |scenario, change| scenario.with(change))
    }

    /// The part of [`Self::resolve`] that does not depend on the rules.
    pub fn check_params(&self) -> Result<()> {
        self.players().map(drop)
    }

    /// For a table that is about to be seated anew. Also returns the keys that it left out.
    pub fn without_seat_params(&self) -> (Self, Vec<String>) {
        let mut next = self.clone();
        next.params.retain(|key, _| !is_for_seat(key));
        next.changes.retain(|change| !is_for_seat(change.key()));
        (next, self.params.keys().filter(|key| is_for_seat(key)).cloned().collect())
    }

    /// The changes that [`Self::command_line`] leaves out: parameters of strategies without a seat.
    pub fn guest_settings(&self) -> impl Iterator<Item = &Override> {
        self.changes.iter().filter(|change| self.is_param_key(change.key()) && !self.is_seated_param(change.key()))
    }

    /// The names of the bundled strategies that do not search.
    pub fn plain_bundled_strategies(&self) -> Result<Vec<String>> {
        let files = self.schema().strategies.iter().filter_map(|(name, _)| StrategyFile::bundled(self.schema(), name));
        let files: Vec<_> = files.collect::<Result<_>>()?;
        Ok(files.iter().filter(|file| file.search.is_none()).map(|file| file.name.clone()).collect())
    }

    /// What a varied key is now, in the form of its values, even if it follows from others; null if it has no value.
    pub fn effective_value(&self, key: &Vary) -> Json {
        if key.key() == "players" && key.get(0).value().is_number() {
            return self.seats.len().into();
        }
        let rule = || Some(value_json(&self.resolve().ok()?.table.rules.value(key.key())?, false));
        rule().or_else(|| self.value_of(key.key()).ok()).unwrap_or_default()
    }
}
