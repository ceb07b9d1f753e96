//! A scenario in a few words, and as a command line.

use serde_json::Value as Json;

use super::values::value_json;
use super::{Scenario, toml_text};
use crate::games::Settings;

impl Scenario {
    /// The arguments, from `SCENARIO` on, that name these rules and players. They leave out the games,
    /// seed, rotation and goals, and the parameters of strategies without a seat.
    pub fn command_line(&self) -> Vec<String> {
        let argument = &self.start.argument;
        let mut line = vec![if argument.starts_with('-') { format!("./{argument}") } else { argument.clone() }];
        let players: Vec<String> = self.seats.iter().map(|name| self.argument_for(name)).collect();
        if players != self.start.seats {
            line.extend(["--players".into(), players_argument(&players)]);
        }
        let counts = |key: &str| !self.is_param_key(key) || self.is_seated_param(key);
        for change in self.changes.iter().filter(|change| counts(change.key())) {
            line.extend(["--set".into(), change.to_string()]);
        }
        line
    }

    /// Who plays and what differs from the game as written: `4 planner, difficulty.ace=20`.
    pub fn summary(&self) -> String {
        self.summary_with(&self.table_summary())
    }

    /// The same, with other words for who plays.
    pub fn summary_with(&self, players: &str) -> String {
        const LONGEST_VALUE: usize = 40;
        let changes = self.changed_rules().chain(self.changed_params()).map(|(key, value)| match value {
            Json::String(word) => format!("{key}={word}"),
            _ if toml_text(&value).len() > LONGEST_VALUE => format!("own {key}"),
            _ => format!("{key}={}", toml_text(&value)),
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
    pub(super) fn changed_rules(&self) -> impl Iterator<Item = (&str, Json)> {
        let defaults = Settings::new(self.schema());
        self.schema().keys.iter().filter_map(move |key| {
            let value = value_json(&self.rules.get(key.name)?.value, false);
            defaults
                .value(key.name)
                .is_none_or(|default| value_json(&default, false) != value)
                .then_some((key.name, value))
        })
    }
}

fn players_argument(players: &[String]) -> String {
    let is_plain = |name: &String| {
        name.starts_with(|c: char| c.is_alphabetic() || "./".contains(c)) && !name.contains(',') && name.trim() == name
    };
    let repeated = |run: &[String]| if run.len() > 1 { format!("{}*{}", run[0], run.len()) } else { run[0].clone() };
    let runs: Vec<String> = players.chunk_by(|a, b| a == b).map(repeated).collect();
    if players.iter().all(is_plain) { runs.join(",") } else { toml_text(&runs.into()) }
}
