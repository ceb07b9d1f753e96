//! Describes a game's keys and a scenario's values as JSON, from which the workbench (the web
//! interface) builds its sliders, menus and switches.

use serde::Serialize;
use serde_json::Value as Json;

use super::command_line::CommandLine;
use super::list::ListedName;
use super::parts::to_json;
use crate::error::Result;
use crate::experiment::RunPlan;
use crate::model::{Domain, Fields, Key, RuleValue, Schema};
use crate::scenario::{Scenario, bundled_strategies};
use crate::vector::Engine;

/// Stands in for a missing bound, which JSON cannot write. The page counts exactly up to here.
const UNBOUNDED_SLIDER_LIMIT: f64 = 1e15;

/// Everything that the web interface needs to know about a game before a scenario is chosen.
#[derive(Serialize)]
pub(crate) struct GameControls<'a> {
    name: &'a str,
    about: &'a str,
    keys: Vec<KeyControl>,
    most_used: &'a [String],
    strategies: Vec<BundledStrategy>,
    players: Vec<&'a str>,
    most_players: usize,
    samples: Fields<&'a str>,
    reference: LanguageReference,
}

#[derive(Serialize)]
struct KeyControl {
    name: String,
    meaning: String,
    usual: Option<String>,
    origin: Option<&'static str>,
    values: Option<String>,
    control: &'static str,
    /// A slider's lowest value, highest value and step.
    range: Option<[f64; 3]>,
    words: Vec<String>,
    seat_entry: Option<RuleValue>,
    takes_list: bool,
    sentence: String,
}

#[derive(Serialize)]
struct BundledStrategy {
    name: String,
    about: String,
    text: String,
    searches: bool,
}

/// The game's decisions and features, which the web interface's strategy editor offers as a
/// reference.
#[derive(Serialize)]
struct LanguageReference {
    decisions: Vec<ListedName>,
    features: Vec<ListedName>,
}

impl<'a> GameControls<'a> {
    pub fn new(schema: &'a Schema) -> Result<Self> {
        let mut strategies = Vec::new();
        let mut files = bundled_strategies(schema)?;
        // The figures must follow a control at once, which leaves no time to train a player.
        files.retain(|file| !schema.is_stand_in(&file.name));
        for file in files {
            strategies.push(BundledStrategy {
                name: file.name.clone(),
                about: file.about.clone(),
                text: file.source.text.clone(),
                searches: file.uses_play_outs(),
            });
        }
        Ok(Self {
            name: &schema.name,
            about: &schema.about,
            keys: schema
                .keys
                .iter()
                .map(|key| key_control(schema, key))
                .collect(),
            most_used: &schema.most_used,
            strategies,
            players: vec![&schema.default_strategy; schema.default_players],
            most_players: *schema.player_counts.end(),
            samples: schema
                .samples
                .iter()
                .map(|(name, text)| (name, text.as_str()))
                .collect(),
            reference: LanguageReference {
                decisions: schema
                    .vocabulary
                    .decisions
                    .iter()
                    .map(ListedName::of_decision)
                    .collect(),
                features: schema
                    .vocabulary
                    .all_features()
                    .map(ListedName::of_feature)
                    .collect(),
            },
        })
    }
}

fn key_control(schema: &Schema, key: &Key) -> KeyControl {
    let (control, range) = match key.domain {
        Domain::Bool => ("switch", None),
        Domain::Integer(..) | Domain::IntegerOrNone(..) => {
            let [low, high] = slider_limits(key);
            ("slider", Some([low, high, 1.0]))
        }
        Domain::Number(..) => {
            let [low, high] = slider_limits(key);
            ("slider", Some([low, high, slider_step(key)]))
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
    let ListedName {
        name,
        meaning,
        default,
        values,
        kind,
        ..
    } = ListedName::of_key(key);
    KeyControl {
        name,
        meaning,
        usual: default,
        origin: kind,
        values,
        control,
        range,
        words,
        seat_entry: key.new_seat_entry(),
        takes_list: key.list.is_some(),
        sentence: key.rulebook_sentence(&schema.usual_rules(), schema.default_players),
    }
}

/// The lowest and the highest value that a numeric key's slider can reach. The page starts it with
/// a narrower range around the key's default.
fn slider_limits(key: &Key) -> [f64; 2] {
    let [low, high] = key.domain.limits();
    [
        low.unwrap_or(-UNBOUNDED_SLIDER_LIMIT),
        high.unwrap_or(UNBOUNDED_SLIDER_LIMIT),
    ]
}

/// The step of a slider for fractions: a power of ten that is at most a hundredth of the key's
/// range, and of its default if that is above 1.
fn slider_step(key: &Key) -> f64 {
    let [low, high] = slider_limits(key);
    let mut size = key.default.as_f64().unwrap_or(0.0).abs().max(1.0);
    if high > low {
        size = size.min(high - low);
    }
    10f64.powi(size.log10().floor() as i32 - 2)
}

/// What the web interface shows about a scenario before any game is played: the values in effect,
/// the strategies' parameters, the metrics, and the equivalent command and files.
#[derive(Serialize)]
struct Outline<'a> {
    /// The value that each key has in play, even if it only follows from other keys.
    values: Fields<&'a RuleValue>,
    /// Maps each rule key whose value has no effect to the key that overrides it.
    overriders: Fields<String>,
    params: Vec<ParamControl<'a>>,
    /// A sentence for each rule that differs from the game as written.
    changes: Vec<String>,
    headlines: Vec<String>,
    metrics: Vec<&'a str>,
    games: u64,
    command: String,
    files: Fields<String>,
}

#[derive(Serialize)]
struct ParamControl<'a> {
    key: String,
    /// The parameter's default value, as written in the strategy's file.
    usual: &'a RuleValue,
    /// The ends of the range in which the parameter may be trained.
    range: Option<[f64; 2]>,
}

pub(crate) fn outline_json(scenario: &Scenario) -> Result<Json> {
    let keys = &scenario.schema().keys;
    let own_table = scenario.own_table();
    let table = own_table.resolve()?.table;
    let games = RunPlan::planned_games(&own_table, &table);
    let simulation = table.game.prepare(&table, 0, Engine::Reference)?;
    let row_schema = simulation.row_schema();
    let mut changes = scenario.rule_changes(
        &scenario.with_game_defaults()?,
        scenario.player_names().len(),
    );
    changes.retain(|change| scenario.overriding_rule(&change.key).is_none());
    let mut params = Vec::new();
    for file in scenario.present_files() {
        for param in &file.params {
            let range = file.ranges.iter().find(|range| range.name == param.name);
            let range = range.map(|range| [range.low, range.high]);
            params.push(ParamControl {
                key: file.key_of(param),
                usual: &param.value,
                range,
            });
        }
    }
    Ok(to_json(&Outline {
        values: keys
            .iter()
            .map(|key| (&key.name, table.rules.value(&key.name)))
            .collect(),
        overriders: keys
            .iter()
            .filter_map(|key| Some((&key.name, scenario.overriding_rule(&key.name)?)))
            .collect(),
        params,
        changes: changes.into_iter().map(|change| change.after).collect(),
        headlines: row_schema.headline_metric_names(),
        metrics: row_schema
            .metrics
            .iter()
            .map(|metric| metric.name.as_str())
            .collect(),
        games,
        command: CommandLine::run(&own_table, &own_table.goals, games).to_string(),
        files: scenario.to_flat_toml("scenario").into_iter().collect(),
    }))
}
