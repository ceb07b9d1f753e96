//! A game's schema and a scenario's values, as the workbench needs them to build its controls.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::list::ListedName;
use crate::error::Result;
use crate::experiment::RunPlan;
use crate::model::{Domain, Fields, Key, MAX_PLAYERS, Schema};
use crate::scenario::{Scenario, bundled_strategies};
use crate::vector::Engine;

/// All that the workbench knows of a game before any scenario is chosen.
#[derive(Serialize)]
pub(crate) struct GameControls<'a> {
    name: &'a str,
    about: &'a str,
    keys: Vec<Json>,
    most_used: &'a [String],
    strategies: Vec<Json>,
    players: Vec<&'a str>,
    most_players: usize,
    samples: Fields<&'a str>,
    /// The names that the editor of strategies offers.
    reference: Json,
}

impl<'a> GameControls<'a> {
    pub fn new(schema: &'a Schema) -> Result<Self> {
        let mut strategies = Vec::new();
        for file in bundled_strategies(schema)? {
            strategies.push(json!({
                "name": file.name,
                "about": file.about,
                "text": file.source.text,
                "searches": file.searches(),
            }));
        }
        Ok(Self {
            name: &schema.name,
            about: &schema.about,
            keys: schema.keys.iter().map(|key| key_control(schema, key)).collect(),
            most_used: &schema.most_used,
            strategies,
            players: vec![&schema.default_strategy; schema.default_players],
            most_players: MAX_PLAYERS,
            samples: schema.samples.iter().map(|(name, text)| (name, text.as_str())).collect(),
            reference: json!({
                "decisions": Vec::from_iter(schema.vocabulary.decisions.iter().map(ListedName::of_decision)),
                "features": Vec::from_iter(schema.vocabulary.all_features().map(ListedName::of_feature)),
            }),
        })
    }
}

fn key_control(schema: &Schema, key: &Key) -> Json {
    // A slider's range is its lowest value, its highest value and its step.
    let (control, range) = match key.domain {
        Domain::Bool => ("switch", None),
        Domain::Integer(low, high) | Domain::IntegerOrNone(low, high) => {
            ("slider", Some([low as f64, high as f64, 1.0]))
        }
        Domain::Chance => ("slider", Some([0.0, 1.0, 0.01])),
        Domain::Word(_) => ("menu", None),
        Domain::WordOrTexts(_) | Domain::Texts(_) | Domain::Files(_) => ("text", None),
    };
    let words = match &key.domain {
        Domain::IntegerOrNone(..) => vec!["none".into()],
        Domain::Word(words) | Domain::WordOrTexts(words) => words.clone(),
        _ => Vec::new(),
    };
    let listed = ListedName::of_key(key);
    json!({
        "name": key.name,
        "meaning": key.meaning,
        "usual": listed.default,
        "origin": listed.kind,
        "values": listed.values,
        "control": control,
        "range": range,
        "words": words,
        "seat_entry": key.new_seat_entry(),
        "takes_list": key.list.is_some(),
        "sentence": key.sentence(&schema.usual_rules(), schema.default_players),
    })
}

/// What follows from a scenario before any game is played.
pub(crate) fn outline_json(scenario: &Scenario) -> Result<Json> {
    let keys = &scenario.schema().keys;
    let own_table = scenario.own_table();
    let table = own_table.resolve()?.table;
    let games = RunPlan::planned_games(&own_table, &table);
    let simulation = table.game.prepare(&table, 0, Engine::Reference)?;
    let row_schema = simulation.row_schema();
    let mut changes = scenario.rule_changes(&scenario.unchanged()?, scenario.player_names().len());
    changes.retain(|change| scenario.overrider(&change.key).is_none());
    let mut params = Vec::new();
    for file in scenario.present_files() {
        for param in &file.params {
            let range = file.ranges.iter().find(|range| range.name == param.name);
            let range = range.map(|range| [range.low, range.high]);
            params.push(json!({"key": file.key_of(param), "usual": param.value, "range": range}));
        }
    }
    // A key has a value in play even if it only follows from other keys.
    let values: Fields<_> = keys.iter().map(|key| (&key.name, table.rules.value(&key.name))).collect();
    let overriders: Fields<_> =
        keys.iter().filter_map(|key| Some((&key.name, scenario.overrider(&key.name)?))).collect();
    Ok(json!({
        "values": values,
        "overriders": overriders,
        "params": params,
        "changes": Vec::from_iter(changes.iter().map(|change| &change.after)),
        "headlines": row_schema.headlines(),
        "metrics": Vec::from_iter(row_schema.metrics.iter().map(|metric| &metric.name)),
        "games": games,
        "command": CommandLine::run(&own_table, &own_table.goals, games).to_string(),
        "files": Fields(scenario.to_flat_toml("scenario")),
    }))
}
