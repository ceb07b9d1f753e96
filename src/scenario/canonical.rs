//! A scenario as a plain value, the same however the scenario was written or reached.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::across::Mention;
use super::definition::{Adapt, Scenario, StrategySource};
use super::export::FileSet;
use super::strategy::StrategyFile;
use crate::model::{Fields, Float, RuleValue};
use crate::text::seed_text;

/// The version of the map grammar that results are written with. Release 0.1.0 wrote none.
const GRAMMAR: u64 = 2;

/// All that it takes to play the same games again and judge them by the same goals. It holds no
/// path, no place in a file and no history. In JSON it is the `scenario` of a result.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct CanonicalScenario {
    game: String,
    players: Vec<String>,
    games: Option<u64>,
    seed: u64,
    rotate: bool,
    goals: Vec<String>,
    /// Every key of the game, set or not.
    rules: Fields<CanonicalRule>,
    /// Every parameter of the strategies that are present, and then those set for one seat.
    params: Fields<RuleValue>,
    /// A strategy in Rust has no text.
    strategies: Fields<Option<StrategyText>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    precision: Option<Float>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapt: Option<String>,
    #[serde(flatten)]
    across: Option<CanonicalAcross>,
    /// The addresses of the game and of the strategies in Rust. Only these tell two pieces of
    /// code with one name apart.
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
    /// Each `KEY=VALUES`, with names in place of paths.
    across: Vec<String>,
    /// The text of each file that `across` names.
    across_files: Fields<String>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct StrategyText {
    pub text: String,
    /// The strategy that plays its play-outs, if it searches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<NamedText>,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct NamedText {
    pub name: String,
    pub text: String,
    /// For a map: [`GRAMMAR`], or nothing if the map is to be read as release 0.1.0 read it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grammar: Option<u64>,
}

impl Scenario {
    /// The `scenario` of a result.
    pub fn to_json(&self) -> Json {
        json!(self.canonical())
    }

    fn canonical(&self) -> CanonicalScenario {
        let mut code = vec![Arc::as_ptr(&self.game).cast()];
        for named in self.present() {
            if let StrategySource::Rust(strategy) = &named.source {
                code.push(Arc::as_ptr(strategy).cast());
            }
        }
        let mut files = FileSet::default();
        let across = self.across_texts(|mention| match mention {
            Mention::Strategy(name) => name.into(),
            Mention::File(file) => files.add(file.source.file_name(), file.text()),
        });
        let keys = self.schema().keys.iter();
        CanonicalScenario {
            game: self.schema().name.clone(),
            players: self.seats.clone(),
            games: self.games,
            seed: self.seed,
            rotate: self.rotate,
            goals: self.goal_texts(),
            rules: keys
                .map(|key| (&key.name, canonical_rule(self.rules.value(&key.name))))
                .collect(),
            params: Fields(self.effective_params()),
            strategies: self
                .present()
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
        let grammar = (!file.is_format_1).then_some(GRAMMAR);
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
    let base = file.base().map(|base| NamedText {
        name: base.name.clone(),
        text: base.source.text.clone(),
        grammar: None,
    });
    StrategyText {
        text: file.source.text.clone(),
        base,
    }
}
