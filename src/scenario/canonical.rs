//! A scenario's normal form, used for equality, hashing and JSON. It does not depend on which files
//! and overrides produced the scenario.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::across::StrategyOrFile;
use super::definition::{Adapt, Scenario, StrategySource};
use super::export::FileSet;
use super::game_file::GameFileText;
use super::strategy::StrategyFile;
use crate::model::{Fields, Float, RuleValue};
use crate::text::seed_text;

/// The version of the map-file syntax, stored with each map in a JSON result. Results of release
/// 0.1.0 have no such number.
const MAP_SYNTAX_VERSION: u64 = 2;

/// Everything needed to replay a scenario's games and judge them by its goals. It holds no file
/// paths, source positions or history of edits. It is the `scenario` field of a JSON result.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct CanonicalScenario {
    /// The name of a built-in game, or of a game file with its extension.
    game: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    game_file: Option<GameFileText>,
    players: Vec<String>,
    games: Option<u64>,
    seed: u64,
    rotate: bool,
    goals: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    keep: Vec<String>,
    /// The value of every rule of the game, including the rules left at their defaults.
    rules: Fields<CanonicalRule>,
    /// Every parameter of the scenario's strategies, and then the `seatN.PARAM` values that apply
    /// to a single seat.
    params: Fields<RuleValue>,
    /// The text of each strategy's file, by name. It is `None` for a strategy written in Rust.
    strategies: Fields<Option<StrategyText>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    precision: Option<Float>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapt: Option<String>,
    #[serde(flatten)]
    across: Option<CanonicalAcross>,
    /// The memory addresses of the game and the strategies that are in Rust. They take part in
    /// equality, so that two implementations with the same name count as different.
    #[serde(skip)]
    code: Vec<*const ()>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum CanonicalRule {
    Files(Vec<NamedText>),
    Value(RuleValue),
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct CanonicalAcross {
    /// Each `KEY=VALUES` of `across`, with strategies and files given by name and not by path.
    across: Vec<String>,
    /// The text of each file that `across` names.
    across_files: Fields<String>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct StrategyText {
    pub text: String,
    /// If this strategy decides by playing games out (`[search]`): the strategy that every seat
    /// follows in those play-outs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<NamedText>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct NamedText {
    pub name: String,
    pub text: String,
    /// For a map file, the version of its syntax, [`MAP_SYNTAX_VERSION`]. `None` means that the
    /// map must be parsed as release 0.1.0 parsed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grammar: Option<u64>,
}

impl Scenario {
    /// The scenario as JSON, in the form that a JSON result stores in its `scenario` field.
    pub fn to_json(&self) -> Json {
        json!(self.canonical())
    }

    fn canonical(&self) -> CanonicalScenario {
        let mut code = Vec::new();
        if self.game_file().is_none() {
            code.push(Arc::as_ptr(&self.game).cast());
        }
        for named in self.strategies_in_use() {
            if let StrategySource::Rust(strategy) = &named.source {
                code.push(Arc::as_ptr(strategy).cast());
            }
        }
        let mut files = FileSet::default();
        let across = self.across_texts(|mention| match mention {
            StrategyOrFile::Strategy(name) => name.into(),
            StrategyOrFile::File(file) => files.add(file.source.file_name(), file.text()),
        });
        let keys = self.schema().keys.iter();
        CanonicalScenario {
            game: self.game_name().into(),
            game_file: self.game_file().map(|file| GameFileText::of(file)),
            players: self.seats.clone(),
            games: self.games,
            seed: self.seed,
            rotate: self.rotate,
            goals: self.goal_texts(),
            keep: self.keep.clone(),
            rules: keys
                .map(|key| (&key.name, canonical_rule(self.rules.value(&key.name))))
                .collect(),
            params: Fields(self.effective_params()),
            strategies: self
                .strategies_in_use()
                .map(|named| (&named.name, named.file().map(strategy_text)))
                .collect(),
            seed_text: seed_text(self.seed),
            precision: self.precision.map(Float),
            adapt: self.adapt.as_ref().map(Adapt::to_string),
            across: (!across.is_empty()).then_some(CanonicalAcross {
                across,
                across_files: Fields(files.0),
            }),
            code,
        }
    }
}

impl PartialEq for Scenario {
    fn eq(&self, other: &Self) -> bool {
        self.canonical() == other.canonical()
    }
}

impl Eq for Scenario {}

impl Hash for Scenario {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.canonical().hash(state);
    }
}

fn canonical_rule(value: &RuleValue) -> CanonicalRule {
    let mut files = Vec::new();
    for file in value.files() {
        let grammar = (!file.is_format_1).then_some(MAP_SYNTAX_VERSION);
        files.push(NamedText {
            name: file.source.file_name().into(),
            text: file.source.text.clone(),
            grammar,
        });
    }
    if files.is_empty() {
        CanonicalRule::Value(value.clone())
    } else {
        CanonicalRule::Files(files)
    }
}

fn strategy_text(file: &StrategyFile) -> StrategyText {
    let base = file.play_out_strategy().map(|base| NamedText {
        name: base.name.clone(),
        text: base.source.text.clone(),
        grammar: None,
    });
    StrategyText {
        text: file.source.text.clone(),
        base,
    }
}
