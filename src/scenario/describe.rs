//! A scenario in a few words, and the changes that lead to it.

use serde_json::{Value as Json, json};

use super::across::NO_ACROSS;
use super::definition::{STRATEGY, Scenario};
use super::overrides::Override;
use super::strategy::StrategyFile;
use super::vary::Vary;
use crate::document::Kind;
use crate::model::{Domain, RuleValue};
use crate::text::listed;

/// How to reach a scenario's rules and players from where it started.
pub(crate) struct Lineage<'a> {
    /// A game's name or a path.
    pub start: &'a str,
    /// Whether the seats rotated there.
    pub start_rotates: bool,
    /// Names or paths by seat, if they are not those of the start.
    pub players: Option<Vec<String>>,
    pub changes: Vec<&'a Override>,
    /// Each `KEY=VALUES` of its tables, if they are not those of the start.
    pub across: Vec<String>,
    /// Who adapts, or `none`, if that is not as at the start.
    pub adapt: Option<String>,
    /// The parameters of strategies without a seat.
    pub guest_changes: Vec<&'a Override>,
}

impl Scenario {
    pub fn lineage(&self) -> Lineage<'_> {
        let players: Vec<String> = self.seats.iter().map(|name| self.name_or_path_of(name)).collect();
        let is_seated = |change: &&Override| !self.is_param_key(change.key()) || self.is_played_param(change.key());
        let (changes, guest_changes) = self.changes.iter().partition(is_seated);
        let players = (players != self.start.seats).then_some(players);
        let across = match &self.across[..] {
            _ if !self.is_across_typed => Vec::new(),
            [] => Vec::from_iter(self.start.has_across.then(|| NO_ACROSS.into())),
            all => all.iter().map(|across| across.values.to_string()).collect(),
        };
        let (start, start_rotates) = (&self.start.name_or_path, self.start.rotate);
        Lineage { start, start_rotates, players, changes, across, adapt: self.changed_adapt(), guest_changes }
    }

    /// Who plays and what differs from the game as written: `4 planner, difficulty.ace=20`.
    pub fn summary(&self) -> String {
        self.summary_without(&[])
    }

    /// The same, for a job that gives these keys other values.
    pub fn summary_without(&self, varied: &[&Vary]) -> String {
        let players = match varied.iter().find(|values| values.key() == "players") {
            _ if varied.iter().any(|values| values.key() == STRATEGY) => "varied players".into(),
            None => self.table_summary(),
            Some(counts) if self.kind_of(counts) == Kind::Integer => {
                let names: Vec<String> = self.seats.chunk_by(|a, b| a == b).map(|run| run[0].clone()).collect();
                format!("tables of {}", listed(&names, "and"))
            }
            Some(_) => "varied players".into(),
        };
        self.changes_after(&players, &Vec::from_iter(varied.iter().map(|values| values.key())))
    }

    /// The same, with other words for who plays.
    pub fn summary_with(&self, players: &str) -> String {
        self.changes_after(players, &[])
    }

    /// The parameters of the strategies at the table: each one's key, its file's value, and its range for training.
    pub fn params_json(&self) -> Json {
        let of_file = |file: &StrategyFile| {
            let param = |(name, usual): (&str, RuleValue)| {
                let range = file.ranges.iter().find(|range| range.name == name).map(|range| [range.low, range.high]);
                json!({"key": format!("{}.{name}", file.name), "usual": usual, "range": range})
            };
            Vec::from_iter(file.params().into_iter().map(param))
        };
        self.present().filter_map(|named| named.file()).flat_map(|file| of_file(file)).collect()
    }

    /// What a table's column must hold for any values of this key.
    pub fn kind_of(&self, values: &Vary) -> Kind {
        let are_numbers = values.landmarks().all(|value| value.value().is_number());
        let rule = self.schema().key_behind(values.key()).filter(|_| !self.is_param_key(values.key()));
        match rule.map(|key| &key.domain) {
            Some(Domain::Bool) => Kind::Bool,
            None if values.get(0).value().as_bool().is_some() => Kind::Bool,
            _ if !are_numbers => Kind::Text,
            Some(Domain::Integer(..) | Domain::IntegerOrNone(..)) => Kind::Integer,
            None if values.key() == "players" => Kind::Integer,
            Some(Domain::Chance) | None => Kind::Number,
            Some(_) => Kind::Text,
        }
    }

    fn changes_after(&self, players: &str, left_out: &[&str]) -> String {
        const LONGEST_VALUE: usize = 40;
        let params = self.changed_params().filter(|(key, _)| !self.adapts(key));
        let changes = self.changed_rules().chain(params).filter(|(key, _)| !left_out.contains(key));
        let changes = changes.map(|(key, value)| match value {
            RuleValue::Text(word) => format!("{key}={word}"),
            _ if value.to_string().len() > LONGEST_VALUE => format!("own {key}"),
            _ => format!("{key}={value}"),
        });
        [players.to_owned()].into_iter().chain(changes).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn table_summary(&self) -> String {
        let describe = |run: &[String]| match run {
            [name] if self.seats.len() > 1 => name.clone(),
            _ => format!("{} {}", run.len(), run[0]),
        };
        self.seats.chunk_by(|a, b| a == b).map(describe).collect::<Vec<_>>().join(", ")
    }

    /// The rules that differ from their defaults, in the schema's order.
    pub(super) fn changed_rules(&self) -> impl Iterator<Item = (&str, RuleValue)> {
        let changed = self.schema().keys.iter().filter(|key| *self.rules.value(&key.name) != key.default);
        changed.map(|key| (key.name.as_str(), self.rules.value(&key.name).clone()))
    }
}
