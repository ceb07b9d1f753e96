//! A scenario in a few words, and the changes that lead to it.

use super::across::NO_ACROSS;
use super::definition::{NamedStrategy, PLAYERS, STRATEGY, Scenario};
use super::overrides::Override;
use super::strategy::StrategyFile;
use super::vary::Vary;
use crate::document::Kind;
use crate::model::{Domain, RuleValue};
use crate::text::listed;

/// A summary spells out a value up to this many bytes: by our judgement, half a line.
const LONGEST_VALUE: usize = 40;

/// How to reach a scenario from the game or file that it was loaded from.
pub(crate) struct Lineage<'a> {
    /// The name of that game, or the path of that file.
    pub start: &'a str,
    /// Whether the seats rotated when the scenario was loaded.
    pub start_rotates: bool,
    /// The players' names or paths by seat, if they have changed since loading.
    pub players: Option<Vec<String>>,
    /// The overrides of rules, and of the parameters of strategies that play.
    pub changes: Vec<&'a Override>,
    /// Each `KEY=VALUES` of `across`, if that has been set since loading.
    pub across: Vec<String>,
    /// Who adapts, or `none`, if that has changed since loading.
    pub adapt: Option<String>,
    /// The overrides of the parameters of strategies that have no seat.
    pub guest_changes: Vec<&'a Override>,
}

impl Scenario {
    pub fn lineage(&self) -> Lineage<'_> {
        let loaded = self.as_loaded();
        let players: Vec<String> = self
            .seats
            .iter()
            .map(|name| self.name_or_path_of(name))
            .collect();
        let changes = self.history.changes.iter();
        let (guest_changes, changes) = changes.partition(|change| {
            self.is_param_key(change.key()) && !self.is_played_param(change.key())
        });
        let across = match &self.across[..] {
            _ if !self.history.is_across_typed => Vec::new(),
            [] if !loaded.across.is_empty() => vec![NO_ACROSS.into()],
            all => all.iter().map(|across| across.values.to_string()).collect(),
        };
        Lineage {
            start: &self.history.start,
            start_rotates: loaded.rotate,
            players: (players != loaded.seats).then_some(players),
            changes,
            across,
            adapt: self.changed_adapt(),
            guest_changes,
        }
    }

    /// Who plays, and what differs from the game as written: `4 planner, difficulty.ace=20`.
    pub fn summary(&self) -> String {
        self.summary_without(&[])
    }

    /// The summary for a job that gives the `varied` keys other values, and so leaves those out.
    pub fn summary_without(&self, varied: &[&Vary]) -> String {
        let keys: Vec<&str> = varied.iter().map(|values| values.key()).collect();
        let players = match varied.iter().find(|values| values.key() == PLAYERS) {
            _ if keys.contains(&STRATEGY) => "varied players".into(),
            None => self.table_summary(),
            Some(counts) if self.kind_of(counts) == Kind::Integer => {
                let mut names = self.seats.clone();
                names.dedup();
                format!("tables of {}", listed(&names, "and"))
            }
            Some(_) => "varied players".into(),
        };
        self.summary_of(&players, &keys)
    }

    /// The summary with the words `players` in place of who plays.
    pub fn summary_with(&self, players: &str) -> String {
        self.summary_of(players, &[])
    }

    fn summary_of(&self, players: &str, left_out: &[&str]) -> String {
        let params = self
            .changed_params()
            .into_iter()
            .filter(|(key, _)| !self.adapts(key));
        let mut parts = vec![players.to_owned()];
        for (key, value) in self.changed_rules().into_iter().chain(params) {
            if left_out.contains(&key.as_str()) {
                continue;
            }
            let text = value.to_argument();
            let is_too_long = value.is_list() && text.len() > LONGEST_VALUE;
            parts.push(if is_too_long {
                format!("own {key}")
            } else {
                format!("{key}={text}")
            });
        }
        parts.join(", ")
    }

    /// The files of the strategies that have a seat or are guests.
    pub fn present_files(&self) -> impl Iterator<Item = &StrategyFile> {
        self.present().filter_map(NamedStrategy::file)
    }

    /// The kind of column that can hold every one of `values`.
    pub fn kind_of(&self, values: &Vary) -> Kind {
        let are_numbers = values.landmarks().all(|value| value.value().is_number());
        let rule = self
            .schema()
            .key_behind(values.key())
            .filter(|_| !self.is_param_key(values.key()));
        match rule.map(|key| &key.domain) {
            Some(Domain::Bool) => Kind::Bool,
            None if values.get(0).value().as_bool().is_some() => Kind::Bool,
            _ if !are_numbers => Kind::Text,
            Some(Domain::Integer(..) | Domain::IntegerOrNone(..)) => Kind::Integer,
            None if values.key() == PLAYERS => Kind::Integer,
            Some(Domain::Chance) | None => Kind::Number,
            Some(_) => Kind::Text,
        }
    }

    /// Who plays, with neighbours of one strategy counted together: `greedy, 3 planner`.
    pub(super) fn table_summary(&self) -> String {
        let mut parts = Vec::new();
        for run in self.seats.chunk_by(|a, b| a == b) {
            parts.push(match run {
                [name] if self.seats.len() > 1 => name.clone(),
                _ => format!("{} {}", run.len(), run[0]),
            });
        }
        parts.join(", ")
    }

    /// The rules that differ from their defaults, in the schema's order.
    pub(super) fn changed_rules(&self) -> Vec<(String, RuleValue)> {
        let changed = self
            .schema()
            .keys
            .iter()
            .filter(|key| *self.rules.value(&key.name) != key.default);
        changed
            .map(|key| (key.name.clone(), self.rules.value(&key.name).clone()))
            .collect()
    }
}
