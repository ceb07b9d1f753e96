//! The `scenario` of a result: everything that it takes to play the same games again.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::node::{Entry, Node};
use super::params::is_for_seat;
use super::players::{Brain, Known};
use super::values::{placed, value_json};
use super::{Scenario, StrategyFile, game};
use crate::error::{Error, Result, Source};
use crate::games::{Domain, Value};

const FORMAT: u64 = 1;

#[derive(Deserialize)]
struct StoredResult {
    format: u64,
    scenario: Option<Json>,
}

#[derive(Deserialize)]
struct Stored {
    game: String,
    players: Vec<String>,
    rules: Map<String, Json>,
    params: Map<String, Json>,
    /// A strategy in Rust is null.
    strategies: BTreeMap<String, Option<StoredStrategy>>,
}

#[derive(Deserialize)]
struct StoredStrategy {
    text: String,
    base: Option<StoredFile>,
}

#[derive(Deserialize)]
struct StoredFile {
    name: String,
    text: String,
}

impl Scenario {
    /// Every rule, strategy, parameter and map, with no path in it.
    pub fn to_json(&self) -> Json {
        let settings = self.settings();
        let rule = |name: &str| settings.value(name).map_or(Json::Null, |value| value_json(&value, true));
        let rules: Json = self.schema().keys.iter().map(|key| (key.name, rule(key.name))).collect();
        let by_strategy = self.param_keys().filter_map(|key| Some((self.param_value(&key).ok()?, key)));
        let by_seat = self.changed_params().filter(|(key, _)| is_for_seat(key)).map(|(key, value)| (value, key.into()));
        let params: Json = by_strategy.chain(by_seat).map(|(value, key)| (key, value)).collect();
        let strategies: Json =
            self.present().map(|(name, known)| (name, known.file().map(|file| strategy_json(file)))).collect();
        json!({
            "game": self.schema().name,
            "players": self.seats,
            "games": self.games,
            "seed": self.seed,
            "rotate": self.rotate,
            "goals": self.goals.iter().map(|goal| goal.text.as_str()).collect::<Json>(),
            "rules": rules,
            "params": params,
            "strategies": strategies,
        })
    }

    /// Reads what [`Self::to_json`] wrote. `file` is what errors and [`Self::command_line`] call it.
    pub(super) fn from_json(file: &str, json: &Json) -> Result<Self> {
        let stored =
            Stored::deserialize(json).map_err(|error| not_a_result(file, &format!("in its scenario, {error}")))?;
        let mut scenario = Self::as_written(game(&stored.game)?, Arc::default())?;
        for (name, strategy) in &stored.strategies {
            scenario.check_name(name)?;
            let brain = Brain::File(Arc::new(scenario.stored_strategy(file, name, strategy.as_ref())?));
            scenario.known.insert(
                name.clone(),
                Known { brain, argument: name.clone(), is_guest: !stored.players.contains(name) },
            );
        }
        // Anything else would be looked for on the disk.
        let is_at_hand = |name: &&String| {
            stored.strategies.contains_key(*name) || StrategyFile::bundled(scenario.schema(), name).is_some()
        };
        if let Some(name) = stored.players.iter().find(|name| !is_at_hand(name)) {
            return Err(not_a_result(file, &format!("it lacks the strategy `{name}`")));
        }
        scenario.set_players(&Node::from_json(file, "players", &json["players"]), Path::new(""))?;
        for key in ["games", "seed", "rotate", "goals"].into_iter().filter(|key| !json[key].is_null()) {
            scenario.read_option(key, &Node::from_json(file, key, &json[key]))?;
        }
        for (key, value) in &stored.rules {
            scenario.stored_rule(file, key, value)?;
        }
        stored.params.iter().for_each(|(key, value)| scenario.set_param(entry(file, key, value)));
        // Those without a seat stay at hand, but setting one's parameter would now change nothing.
        scenario.let_params_idle();
        scenario.known.values_mut().for_each(|known| known.is_guest = false);
        Ok(scenario.started_as(file))
    }

    /// Also returns a result with nothing but what was read here.
    pub(super) fn from_result(source: &Source) -> Result<(Self, String)> {
        let file = &source.name;
        let result: StoredResult =
            serde_json::from_str(&source.text).map_err(|error| not_a_result(file, &error.to_string()))?;
        if result.format != FORMAT {
            let message = format!("`{file}` has format {}, but this release reads format {FORMAT}", result.format);
            return Err(Error::input(message).help("open it with the release that wrote it"));
        }
        let scenario = result.scenario.ok_or_else(|| not_a_result(file, "it has no `scenario`"))?;
        Ok((Self::from_json(file, &scenario)?, json!({"format": FORMAT, "scenario": scenario}).to_string()))
    }

    fn stored_strategy(&self, file: &str, name: &str, stored: Option<&StoredStrategy>) -> Result<StrategyFile> {
        let stored = stored.ok_or_else(|| {
            Error::input(format!("`{file}` was played with `{name}`, a strategy in Rust, which a result cannot hold"))
        })?;
        let source = |name: &str, text: &str| Source::new(format!("{file} (strategy {name})"), text);
        let find_base = |_: &str| {
            let base =
                stored.base.as_ref().ok_or_else(|| not_a_result(file, &format!("it lacks the base of `{name}`")))?;
            StrategyFile::parse(self.schema(), &base.name, source(&base.name, &base.text), None).map(Arc::new)
        };
        StrategyFile::parse(self.schema(), name, source(name, &stored.text), Some(&find_base))
    }

    fn stored_rule(&mut self, file: &str, key: &str, value: &Json) -> Result<()> {
        // A default stays a default, so that it yields to other keys as it did in the first run.
        if self.schema().key(key).is_some() && (value.is_null() || *value == self.value_of(key)?) {
            return Ok(());
        }
        let Some(key) = self.schema().key(key).filter(|key| matches!(key.domain, Domain::Files)) else {
            return self.set_rule(&entry(file, key, value), Path::new(""));
        };
        let files = Vec::<StoredFile>::deserialize(value)
            .map_err(|error| not_a_result(file, &format!("in `{}`, {error}", key.name)))?;
        let node = Node::from_json(file, key.name, &files.iter().map(|stored| stored.name.as_str()).collect());
        let files = files.into_iter().map(|stored| placed(Value::File(Source::new(stored.name, stored.text)), &node));
        self.rules.insert(key.name, placed(Value::List(files.collect()), &node));
        Ok(())
    }
}

fn strategy_json(file: &StrategyFile) -> Json {
    let mut json = json!({"text": file.source.text});
    if let Some(search) = &file.search {
        json["base"] = json!({"name": search.base.name, "text": search.base.source.text});
    }
    json
}

fn entry(file: &str, key: &str, value: &Json) -> Entry {
    let node = Node::from_json(file, key, value);
    Entry { key: key.into(), key_place: node.place.clone(), node }
}

fn not_a_result(file: &str, reason: &str) -> Error {
    Error::input(format!("`{file}` is not a result of evenodds: {reason}"))
        .help("a scenario is a TOML file, or the JSON that `--format json` or `--out` wrote")
}
