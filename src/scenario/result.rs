//! The `scenario` of a result: everything that it takes to play the same games again.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::across::Named;
use super::definition::{NamedStrategy, Scenario, Start, StrategySource};
use super::file::add_file;
use super::loader::Loader;
use super::node::Entry;
use super::params::is_for_seat;
use super::strategy::{FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::model::{Domain, GivenValue, Key, Registry, RuleFile, RuleValue};
use crate::text::seed_text;

const FORMAT: u64 = 1;
/// Marks a map as one to read by today's rules. Those of release 0.1.0 have no mark.
const GRAMMAR: u64 = 2;

#[derive(Deserialize)]
struct ResultFile {
    format: u64,
    version: Option<String>,
    /// The release whose shards were merged, if that was an earlier one.
    played_with: Option<String>,
    scenario: Option<Json>,
    /// What the players of a run settled on.
    #[serde(default)]
    adapted: Map<String, Json>,
    /// The first side of a diff.
    #[serde(default)]
    before: Json,
}

#[derive(Deserialize)]
struct ResultScenario {
    game: String,
    players: Vec<String>,
    rules: Map<String, Json>,
    params: Map<String, Json>,
    precision: Option<f64>,
    /// A strategy in Rust is null.
    strategies: BTreeMap<String, Option<ResultStrategy>>,
    /// The texts of the files that `across` names.
    #[serde(default)]
    across_files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct ResultStrategy {
    text: String,
    base: Option<NamedText>,
}

#[derive(Deserialize)]
struct NamedText {
    name: String,
    text: String,
    grammar: Option<u64>,
}

impl Scenario {
    /// Every rule, strategy, parameter and map, with no path in it.
    pub fn to_json(&self) -> Json {
        let rule = |name: &str| match self.rules.value(name) {
            value if value.files().count() > 0 => value.files().map(|file| rule_file_json(file)).collect(),
            value => json!(value),
        };
        let rules: Json = self.schema().keys.iter().map(|key| (&key.name, rule(&key.name))).collect();
        let by_strategy = self.param_keys().filter_map(|key| self.param_value(&key).map(|value| (key, value)));
        let by_seat = self.changed_params().filter(|(key, _)| is_for_seat(key)).map(|(key, value)| (key.into(), value));
        let params: Json = by_strategy.chain(by_seat).map(|(key, value)| (key, json!(value))).collect();
        let strategies: Json = self.present().map(|named| (&named.name, named.file().map(strategy_json))).collect();
        let mut json = json!({
            "game": self.schema().name,
            "players": self.seats,
            "games": self.games,
            "seed": self.seed,
            "rotate": self.rotate,
            "goals": self.goals.iter().map(|goal| goal.text.as_str()).collect::<Json>(),
            "rules": rules,
            "params": params,
            "strategies": strategies,
        });
        seed_text(self.seed).into_iter().for_each(|text| json["seed_text"] = text.into());
        if let Some(precision) = self.precision {
            json["precision"] = precision.into();
        }
        if let Some(adapt) = &self.adapt {
            json["adapt"] = adapt.to_string().into();
        }
        if !self.across.is_empty() {
            let mut files = Vec::new();
            let mut rename = |named: Named<'_>| match named {
                Named::Strategy(name) => name.into(),
                Named::File(file) => add_file(&mut files, file.source.file_name(), file.text()),
            };
            json["across"] = self.across.iter().map(|across| across.text_with(&mut rename)).collect();
            json["across_files"] = files.into_iter().collect();
        }
        json
    }

    /// Reads what [`Self::to_json`] wrote. `file` is what errors call it.
    fn from_json(file: &str, json: &Json, games: &Registry) -> Result<Self> {
        let stored = ResultScenario::deserialize(json)
            .map_err(|error| not_a_result(file, &format!("in its scenario, {error}")))?;
        // A result holds all that it needs, so nothing is looked for on the disk.
        let loader = Loader::in_memory(games, stored.across_files.iter().map(|(name, text)| Source::new(name, text)));
        let mut scenario = Self::as_written(games.find(&stored.game)?.clone(), Arc::new(loader))?;
        for (name, strategy) in &stored.strategies {
            scenario.check_name(name)?;
            let source = StrategySource::File(scenario.stored_strategy(file, name, strategy.as_ref())?);
            scenario.strategies.insert(name.clone(), NamedStrategy::guest(name, source));
        }
        let is_at_hand =
            |name: &&String| stored.strategies.contains_key(*name) || scenario.schema().strategy(name).is_some();
        if let Some(name) = stored.players.iter().find(|name| !is_at_hand(name)) {
            return Err(not_a_result(file, &format!("it lacks the strategy `{name}`")));
        }
        for key in ["players", "games", "seed", "rotate", "goals"] {
            let value = json.get("seed_text").filter(|_| key == "seed").unwrap_or(&json[key]);
            if !value.is_null() {
                scenario.read_entry(&Entry::from_json(file, key, value), Path::new(""))?;
            }
        }
        for (key, value) in &stored.rules {
            scenario.stored_rule(file, key, value)?;
        }
        stored.params.iter().for_each(|(key, value)| scenario.set_param(Entry::from_json(file, key, value)));
        // Strategies without a seat can still be seated by name. Until then, setting a parameter of one is an error.
        scenario.let_params_idle();
        scenario.strategies.values_mut().for_each(|named| named.is_guest = false);
        for key in ["across", "adapt"] {
            if !json[key].is_null() {
                scenario.read_entry(&Entry::from_json(file, key, &json[key]), Path::new(""))?;
            }
        }
        scenario.precision = stored.precision;
        Ok(scenario)
    }

    pub(super) fn from_result(source: &Source, path: &Path, loader: Arc<Loader>) -> Result<Self> {
        let file = &source.name;
        let result: ResultFile =
            serde_json::from_str(&source.text).map_err(|error| not_a_result(file, &error.to_string()))?;
        if result.format != FORMAT {
            let message = format!("`{file}` has format {}, but this release reads format {FORMAT}", result.format);
            return Err(Error::input(message).help("open it with the release that wrote it"));
        }
        let mut scenario = result.scenario.ok_or_else(|| not_a_result(file, "it has no `scenario`"))?;
        // Before release 0.3.0 a result held no `adapt`. The values that its players settled on take that place.
        if scenario["adapt"].is_null()
            && let Some(Json::Object(params)) = scenario.get_mut("params")
        {
            params.extend(result.adapted);
            params.extend(result.before["adapted"].as_object().cloned().unwrap_or_default());
        }
        // A stored request holds every file that was read, and the rest of a result can be huge.
        let played_with = result.played_with.or(result.version);
        loader.replace(path, json!({"format": FORMAT, "version": played_with, "scenario": scenario}).to_string());
        let start = Arc::new(Start { played_with, ..Start::default() });
        Ok(Self { start, loader: loader.clone(), ..Self::from_json(file, &scenario, &loader.games)? })
    }

    fn stored_strategy(&self, file: &str, name: &str, stored: Option<&ResultStrategy>) -> Result<Arc<StrategyFile>> {
        let stored = stored.ok_or_else(|| {
            Error::input(format!("`{file}` was played with `{name}`, a strategy in Rust, which a result cannot hold"))
        })?;
        let parse = |name: &str, text: &str, find_base: Option<FindBase<'_>>| {
            let source = Source::new(format!("{file} (strategy {name})"), text);
            StrategyFile::parse(&self.loader.games, self.schema(), name, source, find_base)
        };
        let find_base = |_: &str| match &stored.base {
            Some(base) => parse(&base.name, &base.text, None),
            None => Err(not_a_result(file, &format!("it lacks the base of `{name}`"))),
        };
        parse(name, &stored.text, Some(&find_base))
    }

    fn stored_rule(&mut self, file: &str, key: &str, value: &Json) -> Result<()> {
        // A key at its default stays unset, so that keys which override it still do.
        if self.schema().key(key).is_some() && (value.is_null() || *value == json!(self.rule_value(key))) {
            return Ok(());
        }
        let Some(key @ Key { domain: Domain::Files(kind), .. }) = self.game.schema().key(key) else {
            return self.set_rule(&Entry::from_json(file, key, value), Path::new(""));
        };
        let files = Vec::<NamedText>::deserialize(value)
            .map_err(|error| not_a_result(file, &format!("in `{}`, {error}", key.name)))?;
        let names = Entry::from_json(file, &key.name, &files.iter().map(|stored| stored.name.as_str()).collect());
        let files = files.into_iter().map(|NamedText { name, text, grammar }| {
            let parse = if grammar.is_none() { RuleFile::of_format_1 } else { RuleFile::new };
            RuleValue::File(Arc::new(parse(kind, Source::new(name, text))))
        });
        let given = GivenValue { value: files.collect(), place: Some(names.node.place), item_places: Vec::new() };
        self.rules.give(&key.name, given);
        Ok(())
    }
}

fn strategy_json(file: &Arc<StrategyFile>) -> Json {
    match &file.search {
        Some(search) => json!({"text": file.source.text, "base": named_text(&search.base.name, &search.base.source)}),
        None => json!({"text": file.source.text}),
    }
}

fn rule_file_json(RuleFile { source, is_format_1, .. }: &RuleFile) -> Json {
    let mut json = named_text(source.file_name(), source);
    if !is_format_1 {
        json["grammar"] = GRAMMAR.into();
    }
    json
}

fn named_text(name: &str, source: &Source) -> Json {
    json!({"name": name, "text": source.text})
}

fn not_a_result(file: &str, reason: &str) -> Error {
    Error::input(format!("`{file}` is not a result of evenodds: {reason}"))
        .help("a scenario is a TOML file, or the JSON result of an earlier job")
}
