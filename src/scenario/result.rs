//! Reads the scenario back out of a result.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::canonical::{NamedText, StrategyText};
use super::definition::{NamedStrategy, Scenario, StrategySource};
use super::loader::Loader;
use super::node::Entry;
use super::strategy::{FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::model::{Domain, GivenValue, Registry, RuleFile, RuleValue};

const FORMAT: u64 = 1;

/// The fields of a result that loading needs.
#[derive(Deserialize)]
struct ResultFile {
    format: u64,
    version: Option<String>,
    /// The release whose shards were merged, if that was an earlier one.
    played_with: Option<String>,
    scenario: Option<Json>,
    /// The parameters that the adapting players of a run settled on.
    #[serde(default)]
    adapted: Map<String, Json>,
    /// The first side of a diff, which has an `adapted` of its own.
    #[serde(default)]
    before: Json,
}

/// The fields of a result's `scenario` that a scenario file does not have in the same form.
#[derive(Deserialize)]
struct ResultScenario {
    game: String,
    players: Vec<String>,
    rules: Map<String, Json>,
    params: Map<String, Json>,
    precision: Option<f64>,
    strategies: BTreeMap<String, Option<StrategyText>>,
    #[serde(default)]
    across_files: BTreeMap<String, String>,
}

impl Scenario {
    /// The scenario of the result in `source`, which was read from `path`.
    pub(super) fn from_result(source: &Source, path: &Path, loader: Arc<Loader>) -> Result<Self> {
        let file = &source.name;
        let result: ResultFile =
            serde_json::from_str(&source.text).map_err(|error| not_a_result(file, error))?;
        if result.format != FORMAT {
            let message = format!(
                "`{file}` has format {}, but this release reads format {FORMAT}",
                result.format
            );
            return Err(Error::input(message).help("open it with the release that wrote it"));
        }
        let mut json = result
            .scenario
            .ok_or_else(|| not_a_result(file, "it has no `scenario`"))?;
        // Before release 0.3.0 a result held no `adapt`, so its players keep the values they found.
        if json["adapt"].is_null()
            && let Some(Json::Object(params)) = json.get_mut("params")
        {
            params.extend(result.adapted);
            params.extend(
                result.before["adapted"]
                    .as_object()
                    .cloned()
                    .unwrap_or_default(),
            );
        }
        // A stored job holds every file that was read, so drop the result's figures, which can be
        // huge.
        let played_with = result.played_with.or(result.version);
        loader.replace(
            path,
            json!({"format": FORMAT, "version": played_with, "scenario": json}).to_string(),
        );
        let mut scenario = Self::from_json(file, &json, &loader.games)?;
        scenario.history.played_with = played_with;
        Ok(Self { loader, ..scenario })
    }

    /// Reads what [`Self::to_json`] wrote. `file` is what errors call it.
    fn from_json(file: &str, json: &Json, games: &Registry) -> Result<Self> {
        let stored = ResultScenario::deserialize(json)
            .map_err(|error| not_a_result(file, format!("in its scenario, {error}")))?;
        // A result holds all that it needs, so nothing is looked for on the disk.
        let loader = Loader::in_memory(
            games,
            stored
                .across_files
                .iter()
                .map(|(name, text)| Source::new(name, text)),
        );
        let mut scenario = Self::as_written(games.find(&stored.game)?, Arc::new(loader))?;
        for (name, text) in &stored.strategies {
            scenario.read_stored_strategy(file, name, text.as_ref())?;
        }
        if let Some(name) = stored
            .players
            .iter()
            .find(|name| !scenario.knows_strategy(name))
        {
            return Err(not_a_result(
                file,
                format!("it lacks the strategy `{name}`"),
            ));
        }
        scenario.read_fields(file, json, &["players", "games", "seed", "rotate", "goals"])?;
        for (key, value) in &stored.rules {
            scenario.read_stored_rule(file, key, value)?;
        }
        for (key, value) in &stored.params {
            scenario.set_param(Entry::from_json(file, key, value));
        }
        // A strategy without a seat stops being a guest. It can still be seated by name.
        scenario.excuse_params();
        for named in scenario.strategies.values_mut() {
            named.is_guest = false;
        }
        scenario.read_fields(file, json, &["across", "adapt"])?;
        scenario.precision = stored.precision;
        Ok(scenario)
    }

    /// Reads these fields of `json` as if they stood at the top of a scenario file.
    fn read_fields(&mut self, file: &str, json: &Json, keys: &[&str]) -> Result<()> {
        for &key in keys {
            let value = match json.get("seed_text") {
                Some(digits) if key == "seed" => digits,
                _ => &json[key],
            };
            if !value.is_null() {
                self.read_entry(&Entry::from_json(file, key, value), Path::new(""))?;
            }
        }
        Ok(())
    }

    fn read_stored_strategy(
        &mut self,
        file: &str,
        name: &str,
        stored: Option<&StrategyText>,
    ) -> Result<()> {
        self.check_name(name)?;
        let Some(stored) = stored else {
            let message = format!(
                "`{file}` was played with `{name}`, a strategy in Rust, which a result cannot hold"
            );
            return Err(Error::input(message));
        };
        let parse = |name: &str, text: &str, find_base: Option<FindBase<'_>>| {
            let source = Source::new(format!("{file} (strategy {name})"), text);
            StrategyFile::parse(&self.loader.games, self.schema(), name, source, find_base)
        };
        let find_base = |_: &str| match &stored.base {
            Some(base) => parse(&base.name, &base.text, None),
            None => Err(not_a_result(file, format!("it lacks the base of `{name}`"))),
        };
        let strategy = parse(name, &stored.text, Some(&find_base))?;
        self.strategies.insert(
            name.into(),
            NamedStrategy::guest(name, StrategySource::File(strategy)),
        );
        Ok(())
    }

    fn read_stored_rule(&mut self, file: &str, name: &str, json: &Json) -> Result<()> {
        let key = self.game.schema().key(name);
        // A key at its default is left unset, since setting it could stop another key from
        // overriding it.
        if key.is_some_and(|key| json.is_null() || *json == json!(key.default)) {
            return Ok(());
        }
        let Some(Domain::Files(kind)) = key.map(|key| &key.domain) else {
            return self.set_rule(&Entry::from_json(file, name, json), Path::new(""));
        };
        let stored = Vec::<NamedText>::deserialize(json)
            .map_err(|error| not_a_result(file, format!("in `{name}`, {error}")))?;
        let mut files = Vec::new();
        for NamedText {
            name,
            text,
            grammar,
        } in stored
        {
            let read = if grammar.is_some() {
                RuleFile::new
            } else {
                RuleFile::of_format_1
            };
            files.push(RuleValue::File(Arc::new(read(
                kind,
                Source::new(name, text),
            ))));
        }
        let value = RuleValue::List(files);
        let place = Entry::from_json(file, name, &json!(value)).key_place;
        self.rules.give(
            name,
            GivenValue {
                value,
                place: Some(place),
                item_places: Vec::new(),
            },
        );
        Ok(())
    }
}

fn not_a_result(file: &str, reason: impl std::fmt::Display) -> Error {
    Error::input(format!("`{file}` is not a result of evenodds: {reason}"))
        .help("a scenario is a TOML file, or the JSON result of an earlier job")
}
