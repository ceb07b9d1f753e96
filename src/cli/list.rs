//! `evenodds list`: the schema's own tables, as a document.

use super::Status;
use super::output::FormatFlag;
use crate::document::{Block, Cell, Column, Document, Section, Table};
use crate::error::Result;
use crate::games::{COMMON_METRICS, Domain, Key, Origin, Preset, Schema};
use crate::render::Format;
use crate::scenario::{self, GAMES, StrategyFile};
use crate::script::{Common, Scope, Type};

const KEYS_TEXT: &str = "Set a key with `--set KEY=VALUE`, or under `[rules]` in a scenario. Its kind says where the \
    default comes from: `rule`, the author's text; `ruling`, our reading of an unclear text; `GM`, our assumption where \
    the text leaves it to the game master; `house`, a change that is not in the text and is off by default.";
const STRATEGIES_TEXT: &str =
    "Seat them with `--players A,B,C,D`, and change one with `--set STRATEGY.PARAMETER=VALUE`.";
const DECISIONS_TEXT: &str = "A strategy file answers these under `[decide]`. Ties go to the first option.";
const FEATURES_TEXT: &str = "A strategy's expressions read these.";
const METRICS_TEXT: &str = "Results and goals use these names. A part in capitals stands for many.";

/// What can I edit? Keys, strategies, features and metrics, with their meanings
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evenodds list irps\n  evenodds list raptor --format markdown")]
pub(super) struct Args {
    /// `irps` or `raptor` [default: both]
    game: Option<String>,

    #[command(flatten)]
    format: FormatFlag,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let mut document = match &self.game {
            Some(name) => one_game(scenario::game(name)?.schema())?,
            None => all_games()?,
        };
        if self.format.format == Format::Csv {
            let names = in_one_table(&document);
            document.sections = vec![Section::new("", vec![Block::Data(names)])];
        }
        self.format.print(&Document { command: "list", csv_table: Some("names"), ..document })?;
        Ok(Status::Done)
    }
}

fn one_game(schema: &Schema) -> Result<Document> {
    let parts = [
        (KEYS_TEXT, keys(schema)),
        (STRATEGIES_TEXT, strategies(schema)?),
        (DECISIONS_TEXT, decisions(schema)),
        (FEATURES_TEXT, features(schema)),
        (METRICS_TEXT, metrics(schema)),
    ];
    let section = |(text, table): (&str, Table)| {
        Section::new(table.title.clone(), vec![Block::Text(text.into()), Block::Table(table)])
    };
    Ok(Document {
        game: schema.name,
        title: format!("{}: {}", schema.name, schema.about),
        subtitle: format!("The default table is 4 {}.", schema.default_strategy),
        sections: parts.map(section).into(),
        ..Document::default()
    })
}

fn all_games() -> Result<Document> {
    let schemas = GAMES.iter().map(|game| game.schema());
    let games =
        table("Games", ["name", "meaning"], schemas.clone().map(|schema| [schema.name, schema.about].map(Into::into)));
    let mut sections = vec![Section::new("Games", vec![Block::Table(games)])];
    for schema in schemas {
        for mut section in one_game(schema)?.sections {
            section.heading = format!("{} of {}", section.heading, schema.name);
            if let Some(Block::Table(table)) = section.blocks.last_mut() {
                (table.name, table.title) = (format!("{}_{}", schema.name, table.name), section.heading.clone());
            }
            sections.push(section);
        }
    }
    Ok(Document { title: "What you can edit".into(), sections, ..Document::default() })
}

fn keys(schema: &Schema) -> Table {
    let row = |key: &Key| {
        let default = match key.default {
            Preset::Bool(value) => value.to_string(),
            Preset::Integer(value) => value.to_string(),
            Preset::Number(value) => value.to_string(),
            Preset::Word(text) | Preset::Unset(text) => text.into(),
        };
        let kind = match key.origin {
            Origin::Rule => "rule",
            Origin::Ruling => "ruling",
            Origin::Gm => "GM",
            Origin::House => "house",
        };
        [key.name.into(), default, values(key.domain), kind.into(), key.meaning.into()]
    };
    table("Keys", ["name", "default", "values", "kind", "meaning"], schema.keys.iter().map(row))
}

/// What a key takes, in few words.
pub(super) fn values(domain: Domain) -> String {
    match domain {
        Domain::Integer(low, high) => format!("{low} to {high}"),
        Domain::Chance => "0 to 1".into(),
        Domain::ChanceBySeat => "0 to 1, or a list by seat".into(),
        _ => domain.describe().replace('`', ""),
    }
}

fn strategies(schema: &Schema) -> Result<Table> {
    let mut rows = Vec::new();
    for file in schema.strategies.iter().filter_map(|(name, _)| StrategyFile::bundled(schema, name)) {
        let file = file?;
        let params: Vec<String> = file.params().iter().map(|(name, value)| format!("{name}={value}")).collect();
        rows.push([file.name.clone(), params.join(", "), file.about.clone()]);
    }
    Ok(table("Strategies", ["name", "parameters", "meaning"], rows))
}

fn decisions(schema: &Schema) -> Table {
    let rows = schema.vocabulary.decisions.iter().map(|decision| {
        let mut options = decision.options.join(", ");
        for (group, members) in decision.groups {
            let names = decision.options.iter().zip(0..).filter(|(_, index)| members >> index & 1 == 1);
            options += &format!("; {group} is {}", names.map(|(name, _)| *name).collect::<Vec<_>>().join(" and "));
        }
        [decision.name.into(), options, decision.default.into(), decision.meaning.into()]
    });
    table("Decisions", ["name", "options", "default", "meaning"], rows)
}

fn features(schema: &Schema) -> Table {
    let rows = schema.vocabulary.features.iter().chain(Common::KINDS).map(|feature| {
        let kind = if feature.kind == Type::Truth { "true or false" } else { "number" };
        let scope = match feature.scope {
            Scope::Player => "any decision",
            Scope::Option => "a choice, for each option",
            Scope::YesNo => "a yes/no decision",
        };
        [feature.name, kind, scope, feature.meaning].map(Into::into)
    });
    table("Features", ["name", "values", "where", "meaning"], rows)
}

fn metrics(schema: &Schema) -> Table {
    let rows = COMMON_METRICS.iter().chain(schema.metrics).map(|&(name, meaning)| [name, meaning].map(Into::into));
    table("Metrics", ["name", "meaning"], rows)
}

/// CSV holds one table, so this one has the columns of them all.
fn in_one_table(document: &Document) -> Table {
    const COLUMNS: [&str; 9] =
        ["table", "name", "meaning", "default", "values", "kind", "parameters", "options", "where"];
    let rows = document.tables().flat_map(|table| {
        let sources = COLUMNS.map(|name| table.columns.iter().position(|column| column.name == name));
        table.rows.iter().map(move |row| {
            let cells = sources[1..].iter().map(|source| source.map_or(Cell::Empty, |index| row[index].clone()));
            [table.name.as_str().into()].into_iter().chain(cells).collect()
        })
    });
    table("Names", COLUMNS, []).with_rows(rows)
}

fn table<const N: usize>(title: &str, columns: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Table {
    let columns = columns.map(|name| Column::plain(name, name));
    Table::new(title.to_lowercase(), title, columns.into())
        .with_rows(rows.into_iter().map(|row| row.map(|text| Cell::Text(text.replace('`', ""))).into()))
}
