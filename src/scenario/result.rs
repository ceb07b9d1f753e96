//! Rebuilds a scenario from the JSON result that an earlier job wrote.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::canonical::{NamedText, StrategyText};
use super::definition::{NamedStrategy, Scenario, StrategySource};
use super::game_file::GameFileText;
use super::loader::Loader;
use super::node::Entry;
use super::strategy::{FindBase, StrategyFile};
use crate::error::{Error, Result, Source};
use crate::model::{Domain, GivenValue, Registry, RuleFile, RuleValue};

const RESULT_FORMAT_VERSION: u64 = 1;

/// The fields of a JSON result file that are needed to rebuild its scenario.
#[derive(Deserialize)]
struct ResultFile {
    format: u64,
    version: Option<String>,
    /// The release of evenodds that played the games, if a later release merged them into this
    /// result.
    played_with: Option<String>,
    scenario: Option<Json>,
    /// In the result of `run`, the parameter values that retraining (`adapt`) found for the
    /// players.
    #[serde(default)]
    adapted: Map<String, Json>,
    /// In the result of `diff`, the version before the change. Its `adapted` field holds the
    /// parameter values that retraining found for its players.
    #[serde(default)]
    before: Json,
}

/// The fields of a JSON result's `scenario` that need their own reading. The other fields are read
/// by the code that reads scenario files.
#[derive(Deserialize)]
struct ResultScenario {
    game: String,
    game_file: Option<GameFileText>,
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
        let result: ResultFile = serde_json::from_str(&source.text)
            .map_err(|error| invalid_result_error(file, error))?;
        if result.format != RESULT_FORMAT_VERSION {
            let message = format!(
                "`{file}` has format {}, but this release reads format {RESULT_FORMAT_VERSION}",
                result.format
            );
            return Err(Error::input(message).help("open it with the release that wrote it"));
        }
        let mut json = result
            .scenario
            .ok_or_else(|| invalid_result_error(file, "it has no `scenario`"))?;
        // Results from before release 0.3.0 do not record `adapt`, so the players cannot be
        // retrained. Give them the parameter values that the stored training found.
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
        // The loader's cached texts are copied into any job that is stored. Cache only the result's
        // scenario and not its statistics, which can be huge.
        let played_with = result.played_with.or(result.version);
        loader.replace(
            path,
            json!({"format": RESULT_FORMAT_VERSION, "version": played_with, "scenario": json})
                .to_string(),
        );
        let mut scenario = Self::from_json(file, &json, &loader.games)?;
        scenario.history.played_with = played_with;
        if let Some(game_file) = scenario.game_file() {
            loader.set_game_file(game_file);
        }
        Ok(Self { loader, ..scenario })
    }

    /// Rebuilds a scenario from the JSON that [`Self::to_json`] wrote. `file` names it in errors.
    fn from_json(file: &str, json: &Json, games: &Registry) -> Result<Self> {
        let stored = ResultScenario::deserialize(json)
            .map_err(|error| invalid_result_error(file, format!("in its scenario, {error}")))?;
        // A JSON result embeds every file that its scenario needs, so the loader never reads the
        // disk.
        let loader = Loader::in_memory(
            games,
            stored
                .across_files
                .iter()
                .map(|(name, text)| Source::new(name, text)),
        );
        let game = match &stored.game_file {
            Some(text) => {
                let game_file = text.load(&stored.game, games)?;
                loader.set_game_file(&game_file);
                game_file.game.clone()
            }
            None => games.find(&stored.game)?.clone(),
        };
        let mut scenario = Self::as_written(&game, Arc::new(loader))?;
        for (name, text) in &stored.strategies {
            scenario.read_stored_strategy(file, name, text.as_ref())?;
        }
        if let Some(name) = stored
            .players
            .iter()
            .find(|name| !scenario.knows_strategy(name))
        {
            return Err(invalid_result_error(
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
        // The stored strategies were added as guests, so that their parameters could be set without
        // a seat. Clear that mark now. An unseated strategy can still be seated later by name.
        scenario.allow_params_to_go_unused();
        for named in scenario.strategies.values_mut() {
            named.is_guest = false;
        }
        scenario.read_fields(file, json, &["keep", "across", "adapt"])?;
        scenario.precision = stored.precision;
        Ok(scenario)
    }

    /// Applies the fields `keys` of `json` as if they were top-level keys of a scenario file.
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
            None => Err(invalid_result_error(
                file,
                format!("it lacks the base of `{name}`"),
            )),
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
        // A rule at its default value is left unset. Setting it explicitly could conflict with
        // another rule that takes its place, as a map file does for the rules of a random map.
        if key.is_some_and(|key| json.is_null() || *json == json!(key.default)) {
            return Ok(());
        }
        let Some(Domain::Files(kind)) = key.map(|key| &key.domain) else {
            return self.set_rule(&Entry::from_json(file, name, json), Path::new(""));
        };
        let stored = Vec::<NamedText>::deserialize(json)
            .map_err(|error| invalid_result_error(file, format!("in `{name}`, {error}")))?;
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
                RuleFile::from_release_0_1
            };
            files.push(RuleValue::File(Arc::new(read(
                kind,
                Source::new(name, text),
            ))));
        }
        let value = RuleValue::List(files);
        let place = Entry::from_json(file, name, &json!(value)).key_place;
        self.rules.set_from_user(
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

fn invalid_result_error(file: &str, reason: impl std::fmt::Display) -> Error {
    Error::input(format!("`{file}` is not a result of evenodds: {reason}"))
        .help("a scenario is a TOML file, or the JSON result of an earlier job")
}
