//! A game's schema and a scenario's values, as a page needs them to build its controls.

use serde_json::{Value as Json, json};

use super::command_line::CommandLine;
use super::list::{domain_text, key_row};
use crate::error::Result;
use crate::experiment::Run;
use crate::model::{Domain, Key, MAX_PLAYERS, Schema};
use crate::scenario::{Scenario, bundled_strategies};
use crate::vector::Engine;

const SCENARIO_STEM: &str = "scenario";

pub(crate) fn controls_json(schema: &Schema) -> Result<Json> {
    let strategies = bundled_strategies(schema)?;
    let strategies = strategies.iter().map(
        |file| json!({"name": file.name, "about": file.about, "text": file.source.text, "searches": file.searches()}),
    );
    Ok(json!({
        "name": schema.name,
        "about": schema.about,
        "keys": Json::from_iter(schema.keys.iter().map(|key| key_json(schema, key))),
        "most_used": schema.most_used,
        "strategies": Json::from_iter(strategies),
        "players": vec![&schema.default_strategy; schema.default_players],
        "most_players": MAX_PLAYERS,
        "samples": Json::from_iter(schema.samples.iter().cloned()),
    }))
}

fn key_json(schema: &Schema, key: &Key) -> Json {
    let [name, usual, _, origin, meaning] = key_row(key);
    let (control, range, words) = match key.domain.clone() {
        Domain::Bool => ("switch", None, vec![]),
        Domain::Integer(low, high) => ("slider", Some([low as f64, high as f64, 1.0]), vec![]),
        Domain::IntegerOrNone(low, high) => ("slider", Some([low as f64, high as f64, 1.0]), vec!["none".into()]),
        Domain::Chance => ("slider", Some([0.0, 1.0, 0.01]), vec![]),
        Domain::Word(words) => ("menu", None, words),
        Domain::WordOrTexts(words) => ("text", None, words),
        Domain::Texts(_) | Domain::Files(_) => ("text", None, vec![]),
    };
    json!({
        "name": name, "meaning": meaning, "usual": usual, "origin": origin, "values": domain_text(key),
        "control": control, "range": range, "words": words, "seat_entry": key.new_seat_entry(),
        "takes_list": key.list.is_some(), "sentence": key.sentence(&schema.usual_rules(), schema.default_players),
    })
}

/// What follows from a scenario before any game is played.
pub(crate) fn outline_json(scenario: &Scenario) -> Result<Json> {
    let (own_table, keys) = (scenario.own_table(), &scenario.schema().keys);
    let table = own_table.resolve()?.table;
    let games = Run::planned_games(&own_table, &table);
    // The table's, since it has those that follow from other keys.
    let values = keys.iter().map(|key| (&key.name, json!(table.rules.value(&key.name))));
    let simulation = table.game.prepare(&table, 0, Engine::Reference)?;
    let row_schema = simulation.row_schema();
    let overriders = keys.iter().filter_map(|key| Some((&key.name, scenario.overrider(&key.name)?)));
    let changes = scenario.rule_changes(&scenario.unchanged()?, scenario.player_names().len());
    let changes = changes.into_iter().filter(|change| scenario.overrider(&change.key).is_none());
    Ok(json!({
        "values": Json::from_iter(values),
        "overriders": Json::from_iter(overriders),
        "params": scenario.params_json(),
        "changes": Json::from_iter(changes.map(|change| change.after)),
        "headlines": row_schema.headlines(),
        "metrics": Json::from_iter(row_schema.metrics.iter().map(|metric| metric.name.as_str())),
        "games": games,
        "command": CommandLine::run(&own_table, &own_table.goals, games).to_string(),
        "files": Json::from_iter(scenario.to_flat_toml(SCENARIO_STEM)),
    }))
}
