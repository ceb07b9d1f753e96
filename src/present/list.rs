//! What can be edited: the schemas' own tables, as a document.

use super::command_line::{AT_FLAG, PLAYERS_FLAG, SET_FLAG};
use crate::document::{Block, Cell, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::experiment::FINAL_PREFIX;
use crate::model::{Domain, Key, Origin, Registry, Schema};
use crate::scenario::{Loader, Scenario, bundled_strategies};
use crate::script::{DecisionKind, KEY_PREFIX, Scope, Type, Values};
use crate::vector::Engine;

/// The columns of all the tables together, since CSV holds only one table.
const ALL_COLUMNS: [&str; 9] =
    ["table", "name", "meaning", "default", "values", "kind", "parameters", "options", "where"];

/// The tables so far: each in a section of its own, and all in one.
struct List {
    sections: Vec<Section>,
    all: Table,
    /// When every game is listed, the one that the next tables are named after.
    game: Option<String>,
}

pub(crate) fn list_document(games: &Registry, game: Option<&Schema>) -> Result<Document> {
    let mut document = Document { command: "list", title: "What you can edit".into(), ..Document::default() };
    let all = Table::new("names", "Names", ALL_COLUMNS.map(Column::named).into());
    let mut list = List { sections: Vec::new(), all, game: None };
    if let Some(schema) = game {
        (document.game, document.title) = (schema.name.clone(), format!("{}: {}", schema.name, schema.about));
        document.subtitle = format!("The default table is {} {}.", schema.default_players, schema.default_strategy);
        list.add_game(games, schema)?;
    } else {
        list.add("Games", "", ["name", "meaning"], games.schemas().map(|game| [game.name.clone(), game.about.clone()]));
        for schema in games.schemas() {
            list.game = Some(schema.name.clone());
            list.add_game(games, schema)?;
        }
    }
    Ok(Document { sections: list.sections, main_table: MainTable::Own(list.all), ..document })
}

impl List {
    fn add<const N: usize>(
        &mut self,
        title: &str,
        about: &str,
        columns: [&str; N],
        rows: impl Iterator<Item = [String; N]>,
    ) {
        let (name, heading) = match &self.game {
            Some(game) => (format!("{game}_{}", title.to_lowercase()), format!("{title} of {game}")),
            None => (title.to_lowercase(), title.into()),
        };
        let mut table = Table::new(&name, &heading, columns.map(Column::named).into());
        for row in rows {
            let row = row.map(|text| Cell::Text(text.replace('`', "")));
            let cell = |column| columns.iter().position(|own| own == column).map_or(Cell::Empty, |at| row[at].clone());
            self.all.rows.push([name.as_str().into()].into_iter().chain(ALL_COLUMNS[1..].iter().map(cell)).collect());
            table.rows.push(row.into());
        }
        let about = (!about.is_empty()).then(|| Block::Text(about.into()));
        self.sections.push(Section::new(heading, about.into_iter().chain([Block::Table(table)]).collect()));
    }

    fn add_game(&mut self, games: &Registry, schema: &Schema) -> Result<()> {
        let about = format!(
            "Set a key with `{SET_FLAG} KEY=VALUE`, or under `[rules]` in a scenario. Its kind says where the default \
             comes from: `rule`, the author's text; `ruling`, our reading of an unclear text; `GM`, our assumption \
             where the text leaves it to the game master; `house`, a change that is not in the text and is off by \
             default. A list by seat may be longer than the table, and `KEY.seatN` sets one of its entries."
        );
        self.add("Keys", &about, ["name", "default", "values", "kind", "meaning"], schema.keys.iter().map(key_row));

        let about = format!(
            "Seat them with `{PLAYERS_FLAG} A,B,C,D`, and change one with `{SET_FLAG} STRATEGY.PARAMETER=VALUE`."
        );
        let rows = bundled_strategies(schema)?.into_iter().map(|file| {
            let params: Vec<String> = file.params().iter().map(|(name, value)| format!("{name}={value}")).collect();
            [file.name.clone(), params.join(", "), file.about.clone()]
        });
        self.add("Strategies", &about, ["name", "parameters", "meaning"], rows);

        let about = "A strategy file answers these under `[decide]`. Ties go to the first option.";
        let rows = schema.vocabulary.decisions.iter().map(decision_row);
        self.add("Decisions", about, ["name", "options", "default", "meaning"], rows);

        let rows = schema.vocabulary.all_features().map(|feature| {
            let kind = if feature.kind == Type::Truth { "true or false" } else { "number" };
            let scope = match feature.scope {
                Scope::Player => "any decision",
                Scope::Option => "a choice, for each option",
                Scope::YesNo => "a yes/no decision",
            };
            [&feature.name, kind, scope, &feature.meaning].map(Into::into)
        });
        let about = format!(
            "A strategy's expressions read these, and as `{KEY_PREFIX}KEY` any key that is a number, true or false."
        );
        self.add("Features", &about, ["name", "values", "where", "meaning"], rows);

        let about = "Results and goals use these names. A part in capitals stands for many.";
        let rows = schema.all_metrics().map(|kind| [kind.pattern.clone(), kind.meaning.to_string()]);
        self.add("Metrics", about, ["name", "meaning"], rows);

        let table = Scenario::load(&schema.name, Loader::in_memory(games, []))?.resolve()?.table;
        let mut seen = std::collections::HashSet::new();
        let facts = table.game.prepare(&table, 0, Engine::Reference)?.facts();
        let rows = facts.iter().filter(|fact| seen.insert(&fact.pattern)).map(|fact| {
            let values = match fact.values {
                Values::Numbers => "number",
                Values::Truths => "true or false",
                Values::Words(_) => "word",
            };
            [&fact.pattern, values, &fact.meaning].map(Into::into)
        });
        let about = format!(
            "`breakdown` and `replay` ask these about one player of a finished game. With `{AT_FLAG}` they also read the \
             features for any decision, and a fact that has a feature's name is `{FINAL_PREFIX}NAME`."
        );
        self.add("Facts", &about, ["name", "values", "meaning"], rows);
        Ok(())
    }
}

pub(super) fn key_row(key: &Key) -> [String; 5] {
    let default = if key.default.is_unset() { key.if_unset.clone() } else { key.default.to_argument() };
    let kind = match key.origin {
        Origin::Rule => "rule",
        Origin::Ruling => "ruling",
        Origin::Gm => "GM",
        Origin::House => "house",
    };
    [key.name.clone(), default, domain_text(key), kind.into(), key.meaning.clone()]
}

/// What a key takes, in few words.
pub(super) fn domain_text(key: &Key) -> String {
    let one = match &key.domain {
        Domain::Integer(low, high) => format!("{low} to {high}"),
        Domain::IntegerOrNone(low, high) => format!("none, or {low} to {high}"),
        Domain::Chance => "0 to 1".into(),
        domain => domain.describe().replace('`', ""),
    };
    one + key.list_note()
}

fn decision_row(decision: &DecisionKind) -> [String; 4] {
    let mut options = decision.options.join(", ");
    for (group, members) in &decision.groups {
        let names = members.iter().map(|option| decision.options[option].as_str());
        options += &format!("; {group} is {}", names.collect::<Vec<_>>().join(" and "));
    }
    [decision.name.clone(), options, decision.default.clone(), decision.meaning.clone()]
}
