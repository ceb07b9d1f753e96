//! `list`: the names that a game's schema defines, as tables.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::command_line::{AT_FLAG, PLAYERS_FLAG, SET_FLAG};
use crate::document::{Block, Cell, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::experiment::FINAL_PREFIX;
use crate::model::{DefaultOrigin, Domain, Key, Loss, Registry, RuleValue};
use crate::scenario::{Loader, Scenario, StrategyFile, bundled_strategies};
use crate::script::{DecisionKind, FeatureKind, KEY_PREFIX, NameScope, Type, Values};
use crate::text::listed;
use crate::vector::Engine;

/// One row in the output of `list`: a game, key, strategy, decision, feature, metric or fact. Each
/// of these kinds fills only some of the optional fields.
#[derive(Default, Serialize)]
pub(super) struct ListedName {
    pub name: String,
    pub meaning: String,
    pub default: Option<String>,
    pub values: Option<String>,
    /// For a rule key, the source of its default: `rule` (the author's text), `ruling` (our reading
    /// of it), `GM` (left to the game master) or `house` (not in the text).
    pub kind: Option<&'static str>,
    parameters: Option<String>,
    options: Option<String>,
    /// The decisions in which a feature can be read.
    r#where: Option<String>,
    #[serde(flatten)]
    range: Option<ListedRange>,
}

/// A key's usual range and step, and what some of its values take away.
#[derive(Serialize)]
struct ListedRange {
    low: Option<RuleValue>,
    high: Option<RuleValue>,
    step: Option<RuleValue>,
    takes_away: Option<&'static str>,
    /// The values that take it away.
    when: Option<String>,
}

/// The fields of [`ListedName`].
const COLUMNS: [&str; 13] = [
    "name",
    "meaning",
    "default",
    "values",
    "kind",
    "parameters",
    "options",
    "where",
    "low",
    "high",
    "step",
    "takes_away",
    "when",
];

impl ListedName {
    fn new(name: &str, meaning: &str) -> Self {
        Self {
            name: name.into(),
            meaning: meaning.into(),
            ..Self::default()
        }
    }

    pub fn of_key(key: &Key) -> Self {
        let default = if key.default.is_unset() {
            key.if_unset.clone()
        } else {
            key.default.to_argument()
        };
        let kind = match key.origin {
            DefaultOrigin::Rule => "rule",
            DefaultOrigin::Ruling => "ruling",
            DefaultOrigin::Gm => "GM",
            DefaultOrigin::House => "house",
        };
        let values = Some(domain_text(key));
        Self {
            default: Some(default),
            values,
            kind: Some(kind),
            ..Self::new(&key.name, &key.meaning)
        }
    }

    /// `None` for a key that has neither a usual range nor a value that takes a part away.
    fn of_range(key: &Key) -> Option<Self> {
        let range = ListedRange {
            low: key.usual.map(|usual| usual.low.into()),
            high: key.usual.map(|usual| usual.high.into()),
            step: key.usual.map(|usual| usual.step.into()),
            takes_away: key.loss.as_ref().map(|loss| loss.part),
            when: key.loss.as_ref().map(losing_values_text),
        };
        (key.usual.is_some() || key.loss.is_some()).then(|| Self {
            range: Some(range),
            ..Self::new(&key.name, &key.meaning)
        })
    }

    fn of_strategy(file: &StrategyFile) -> Self {
        let params: Vec<String> = file
            .params
            .iter()
            .map(|param| format!("{}={}", param.name, param.value))
            .collect();
        Self {
            parameters: Some(params.join(", ")),
            ..Self::new(&file.name, &file.about)
        }
    }

    pub fn of_decision(decision: &DecisionKind) -> Self {
        let mut options = option_names(decision);
        for (group, members) in &decision.groups {
            let names: Vec<&str> = members
                .iter()
                .map(|option| decision.options[option].as_str())
                .collect();
            options += &format!("; {group} is {}", names.join(" and "));
        }
        let default = Some(decision.default.clone());
        Self {
            options: Some(options),
            default,
            ..Self::new(&decision.name, &decision.meaning)
        }
    }

    pub fn of_feature(feature: &FeatureKind) -> Self {
        let values = if feature.kind == Type::Truth {
            "true or false"
        } else {
            "number"
        };
        let decisions = listed(&feature.only_in, "and");
        let scope = match feature.scope {
            NameScope::Option if decisions.is_empty() => "a choice, for each option".into(),
            NameScope::Option => format!("{decisions}, for each option"),
            _ if !decisions.is_empty() => decisions,
            NameScope::Player | NameScope::Decision => "any decision".into(),
            NameScope::YesNo => "a yes/no decision".into(),
        };
        Self {
            values: Some(values.into()),
            r#where: Some(scope),
            ..Self::new(&feature.name, &feature.meaning)
        }
    }
}

/// One grid row, made of the named `columns` of `fields`, which is a [`ListedName`] as JSON.
/// Backticks are removed, because a grid does not render Markdown.
fn row_cells(fields: &Json, columns: &[&str]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for column in columns {
        cells.push(match &fields[column] {
            Json::String(text) => text.replace('`', "").into(),
            other => Cell::of_json(other),
        });
    }
    cells
}

fn losing_values_text(loss: &Loss) -> String {
    if loss.values.is_empty() {
        return "changed".into();
    }
    let values = Vec::from_iter(loss.values.iter().map(RuleValue::to_argument));
    listed(&values, "or")
}

/// The names of one sort, such as a game's keys.
struct NameList {
    title: &'static str,
    about: String,
    /// Which of the [`COLUMNS`] this list shows, in order.
    columns: &'static [&'static str],
    names: Vec<ListedName>,
}

/// Builds the document of `list`: the keys, strategies, decisions, features, metrics and facts of
/// `game`. Without a `game`, it lists the games and then all of these for every game.
pub(crate) fn list_document(games: &Registry, game: Option<&Scenario>) -> Result<Document> {
    let mut document = Document {
        command: "list",
        title: "What you can edit".into(),
        ..Document::default()
    };
    // A CSV file can hold only one grid, so `all` gathers the rows of every section's grid.
    let mut all = Table::new(
        "names",
        "Names",
        ["table"]
            .into_iter()
            .chain(COLUMNS)
            .map(Column::named)
            .collect(),
    );
    if let Some(scenario) = game {
        let schema = scenario.schema();
        document.game = schema.name.clone();
        document.title = format!("{}: {}", scenario.game_name(), schema.about);
        document.subtitle = format!(
            "The default table is {} {}.",
            schema.default_players, schema.default_strategy
        );
        if scenario.game_file().is_some() {
            let counts = schema.player_counts_text();
            document.subtitle += &format!(" The game is for {counts}.");
        }
        for list in name_lists(scenario)? {
            document
                .sections
                .push(list.into_section(None, &mut all.rows));
        }
    } else {
        let names = games
            .schemas()
            .map(|game| ListedName::new(&game.name, &game.about))
            .collect();
        let list = NameList {
            title: "Games",
            about: String::new(),
            columns: &["name", "meaning"],
            names,
        };
        document
            .sections
            .push(list.into_section(None, &mut all.rows));
        for schema in games.schemas() {
            let scenario = Scenario::load(&schema.name, Loader::in_memory(games, []))?;
            for list in name_lists(&scenario)? {
                document
                    .sections
                    .push(list.into_section(Some(&schema.name), &mut all.rows));
            }
        }
    }
    Ok(Document {
        main_table: MainTable::Own(all),
        ..document
    })
}

impl NameList {
    /// Turns this list into a section with one grid, and also appends its rows to `all_rows`. If
    /// `game` is given, the heading and the grid's name include it.
    fn into_section(self, game: Option<&str>, all_rows: &mut Vec<Vec<Cell>>) -> Section {
        let title = self.title;
        let (table_name, heading) = match game {
            Some(game) => (
                format!("{game}_{}", title.to_lowercase()),
                format!("{title} of {game}"),
            ),
            None => (title.to_lowercase(), title.into()),
        };
        let mut table = Table::new(
            &table_name,
            &heading,
            self.columns.iter().copied().map(Column::named).collect(),
        );
        for name in &self.names {
            let fields = json!(name);
            table.rows.push(row_cells(&fields, self.columns));
            all_rows.push(
                [
                    vec![table_name.as_str().into()],
                    row_cells(&fields, &COLUMNS),
                ]
                .concat(),
            );
        }
        let about = (!self.about.is_empty()).then_some(Block::Text(self.about));
        Section::new(
            heading,
            about.into_iter().chain([Block::Table(table)]).collect(),
        )
    }
}

/// The keys of a game. All those of a game file are its author's, so their kinds are left out.
fn key_list(scenario: &Scenario) -> NameList {
    let (kinds, columns): (&str, &[&str]) = match scenario.game_file() {
        Some(_) => ("", &["name", "default", "values", "meaning"]),
        None => (
            " Its kind says where the default comes from: `rule`, the author's text; `ruling`, our \
             reading of an unclear text; `GM`, our assumption where the text leaves it to the game \
             master; `house`, a change that is not in the text and is off by default.",
            &["name", "default", "values", "kind", "meaning"],
        ),
    };
    let keys = &scenario.schema().keys;
    NameList {
        title: "Keys",
        about: format!(
            "Set a key with `{SET_FLAG} KEY=VALUE`, or under `[rules]` in a scenario.{kinds} A list \
             by seat may be longer than the table, and `KEY.seatN` sets one of its entries."
        ),
        columns,
        names: keys.iter().map(ListedName::of_key).collect(),
    }
}

/// The usual ranges of a game's keys. No value of a game file's keys is known to take a part away.
fn range_list(scenario: &Scenario) -> NameList {
    let (losses, columns): (&str, &[&str]) = match scenario.game_file() {
        Some(_) => ("", &["name", "low", "high", "step"]),
        None => (
            " It leaves out any value that takes a part of the game away.",
            &["name", "low", "high", "step", "takes_away", "when"],
        ),
    };
    let keys = &scenario.schema().keys;
    NameList {
        title: "Ranges",
        about: format!(
            "These are the usual values, within a key's limits. `effects` moves each key by its \
             step. `tune` searches from `low` to `high`, unless you give it ranges.{losses}"
        ),
        columns,
        names: keys.iter().filter_map(ListedName::of_range).collect(),
    }
}

/// The names of the game of `scenario`, which must have the default rules and players.
fn name_lists(scenario: &Scenario) -> Result<[NameList; 7]> {
    let schema = scenario.schema();
    Ok([
        key_list(scenario),
        range_list(scenario),
        NameList {
            title: "Strategies",
            about: format!(
                "Seat them with `{PLAYERS_FLAG} A,B,C,D`, and change one with `{SET_FLAG} \
                 STRATEGY.PARAMETER=VALUE`."
            ),
            columns: &["name", "parameters", "meaning"],
            names: bundled_strategies(schema)?
                .iter()
                .map(|file| ListedName::of_strategy(file))
                .collect(),
        },
        NameList {
            title: "Decisions",
            about: "A strategy file answers these under `[decide]`. Ties go to the first option."
                .into(),
            columns: &["name", "options", "default", "meaning"],
            names: schema
                .vocabulary
                .decisions
                .iter()
                .map(ListedName::of_decision)
                .collect(),
        },
        NameList {
            title: "Features",
            about: format!(
                "A strategy's expressions read these, and as `{KEY_PREFIX}KEY` any key that is a \
                 number, true or false."
            ),
            columns: &["name", "values", "where", "meaning"],
            names: schema
                .vocabulary
                .all_features()
                .map(ListedName::of_feature)
                .collect(),
        },
        NameList {
            title: "Metrics",
            about: "Results and goals use these names. A part in capitals stands for many.".into(),
            columns: &["name", "meaning"],
            names: schema
                .all_metrics()
                .map(|kind| ListedName::new(&kind.pattern, &kind.meaning))
                .collect(),
        },
        NameList {
            title: "Facts",
            about: format!(
                "`breakdown` and `replay` ask these about one player of a finished game. With \
                 `{AT_FLAG}` they also read the features for any decision, and a fact that has a \
                 feature's name is `{FINAL_PREFIX}NAME`."
            ),
            columns: &["name", "values", "meaning"],
            names: facts(scenario)?,
        },
    ])
}

/// Lists the facts that the game has under its default rules. Numbered facts that share a pattern,
/// such as `cardN_pips`, are listed once.
fn facts(scenario: &Scenario) -> Result<Vec<ListedName>> {
    let table = scenario.resolve()?.table;
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for fact in table.game.prepare(&table, 0, Engine::Reference)?.facts() {
        let values = match fact.values {
            Values::Numbers => "number",
            Values::Truths => "true or false",
            Values::Words(_) => "word",
        };
        if seen.insert(fact.pattern.clone()) {
            names.push(ListedName {
                values: Some(values.into()),
                ..ListedName::new(&fact.pattern, &fact.meaning)
            });
        }
    }
    Ok(names)
}

/// The values that a key takes, in few words.
pub(super) fn domain_text(key: &Key) -> String {
    let one = match &key.domain {
        Domain::Integer(..) if let [Some(low), Some(high)] = key.domain.bounds() => {
            format!("{low} to {high}")
        }
        Domain::IntegerOrNone(low, high) => format!("none, or {low} to {high}"),
        Domain::Chance => "0 to 1".into(),
        domain => domain.describe().replace('`', ""),
    };
    one + key.list_note()
}

/// The names by which a rule can pick the options of `decision`.
pub(super) fn option_names(decision: &DecisionKind) -> String {
    if decision.options.is_empty() {
        "any (they have no names)".into()
    } else {
        decision.options.join(", ")
    }
}
