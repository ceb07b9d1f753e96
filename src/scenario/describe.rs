//! One-line summaries of a scenario, and the list of changes made to it since it was loaded.

use super::across::NO_ACROSS;
use super::definition::{NamedStrategy, PLAYERS, STRATEGY, Scenario};
use super::overrides::Override;
use super::strategy::StrategyFile;
use super::vary::Vary;
use crate::document::Kind;
use crate::model::{Domain, RuleValue};
use crate::text::listed;

/// A scenario's summary prints a list value in full up to this many bytes, and a longer one as
/// `own KEY`. We chose about half a line.
const MAX_SUMMARY_LIST_BYTES: usize = 40;

/// The game or file that a scenario was loaded from and the changes made since, from which a
/// command line that repeats the scenario is printed.
pub(crate) struct Lineage<'a> {
    /// The name of the game, or the path of the file, that the scenario was loaded from.
    pub start: &'a str,
    /// Whether the seats rotated when the scenario was loaded.
    pub start_rotates: bool,
    /// The players' names or paths by seat, if they have changed since loading.
    pub players: Option<Vec<String>>,
    /// The overrides of rules, and of parameters of strategies that have a seat at some table.
    pub changes: Vec<&'a Override>,
    /// Each `KEY=VALUES` of `across`. It is empty unless `across` was set after loading.
    pub across: Vec<String>,
    /// The `adapt` setting (the strategy to retrain, or `none`), if it was changed after loading.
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
            self.is_param_key(change.key()) && !self.is_param_of_any_table(change.key())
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

    /// One line that names the players and each setting that differs from its default, such as
    /// `4 planner, difficulty.ace=20`.
    pub fn summary(&self) -> String {
        self.summary_without(&[])
    }

    /// Like [`Self::summary`], but leaves out the `varied` keys, since the job tries several values
    /// for each of them.
    pub fn summary_without(&self, varied: &[&Vary]) -> String {
        let keys: Vec<&str> = varied.iter().map(|values| values.key()).collect();
        let players = match varied.iter().find(|values| values.key() == PLAYERS) {
            _ if keys.contains(&STRATEGY) => "varied players".into(),
            None => self.players_summary(),
            Some(counts) if self.kind_of(counts) == Kind::Integer => {
                let mut names = self.seats.clone();
                names.dedup();
                format!("tables of {}", listed(&names, "and"))
            }
            Some(_) => "varied players".into(),
        };
        self.build_summary(&players, &keys)
    }

    /// Like [`Self::summary`], but starts with the text `players` instead of the list of players.
    pub fn summary_with(&self, players: &str) -> String {
        let of_tables = self.across.iter().map(|across| across.values.key());
        self.build_summary(players, &Vec::from_iter(of_tables))
    }

    fn build_summary(&self, players: &str, left_out: &[&str]) -> String {
        let params = self
            .changed_params()
            .into_iter()
            .filter(|(key, _)| !self.is_adapting_param(key));
        let mut parts = vec![players.to_owned()];
        for (key, value) in self.changed_rules().into_iter().chain(params) {
            if left_out.contains(&key.as_str()) {
                continue;
            }
            let text = value.to_argument();
            let is_too_long = value.is_list() && text.len() > MAX_SUMMARY_LIST_BYTES;
            parts.push(if is_too_long {
                format!("own {key}")
            } else {
                format!("{key}={text}")
            });
        }
        parts.join(", ")
    }

    /// The files of the strategies that have a seat, and of the guests: strategies that have been
    /// added without a seat so that their parameters can be set.
    pub fn present_files(&self) -> impl Iterator<Item = &StrategyFile> {
        self.strategies_in_use().filter_map(NamedStrategy::file)
    }

    /// The data type (such as integer or text) of an output column that can hold all of `values`.
    pub fn kind_of(&self, values: &Vary) -> Kind {
        let are_numbers = values
            .values_to_validate()
            .all(|value| value.value().is_number());
        let rule = self
            .schema()
            .rule_set_by(values.key())
            .filter(|_| !self.is_param_key(values.key()));
        match rule.map(|key| &key.domain) {
            Some(Domain::Bool) => Kind::Bool,
            None if values.get(0).value().as_bool().is_some() => Kind::Bool,
            _ if !are_numbers => Kind::Text,
            Some(Domain::Integer(..) | Domain::IntegerOrNone(..)) => Kind::Integer,
            None if values.key() == PLAYERS => Kind::Integer,
            Some(Domain::Chance | Domain::Number(..)) | None => Kind::Number,
            Some(_) => Kind::Text,
        }
    }

    /// Lists the players, merging adjacent seats that have the same strategy: `greedy, 3 planner`.
    pub(super) fn players_summary(&self) -> String {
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
