//! The document of the `compare` command. With several tables, it details the table that fares
//! worst against the goals, or the first table if there are no goals.

use std::collections::BTreeMap;

use serde::Serialize;

use super::command_line::{BY_FLAG, CommandLine};
use super::parts::{findings, rotation_and_seed, start_document, to_json};
use super::side_by_side::Row;
use super::tables::{self, TablesJson};
use crate::document::{Block, Cell, Column, Document, MainTable, Section, Table};
use crate::experiment::{CompareResult, Standings};
use crate::model::{Remark, RowSchema};
use crate::study::{Measure, Study};
use crate::text::{counted, listed_names};

#[derive(Serialize)]
struct CompareJson<'a> {
    by: &'a str,
    lower_is_better: bool,
    /// The names of the opposing strategies that every ranked strategy played against.
    field: &'a [String],
    unbeaten: Vec<&'a str>,
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
}

/// Builds the document of `compare`. It ranks the strategies by the first metric that was asked
/// for.
pub(crate) fn compare_document(comparison: &CompareResult) -> Document {
    let CompareResult { cells, summary, .. } = comparison;
    let study = &cells.study;
    let by_table: Vec<&Standings> = comparison
        .standings
        .iter()
        .map(|by_measure| &by_measure[0])
        .collect();
    let worst = cells.worst_table();
    let standings = by_table[worst];
    let measure = &standings.measure;

    let mut remarks = Vec::from_iter(tables::verdict_remark(cells));
    remarks.extend(leaders_by_table(study, &by_table));
    let unbeaten = standings.unbeaten_remark().filter(|_| !summary.is_partial);
    for (topic, text) in standings.leader_remark().into_iter().chain(unbeaten) {
        remarks.push((topic, tables::prefix_with_table_label(study, worst, &text)));
    }
    let mut matchups = vec![Block::Data(matchup_table(study, &by_table))];
    matchups.extend(standings.matchup_blocks());
    let row_schema = study.tables[worst].simulations[0].row_schema();
    let mut sections = vec![
        ranking_section(standings, row_schema),
        Section::new("Match-ups", matchups),
    ];
    tables::add_table_label_to_headings(study, worst, &mut sections);
    let rows = tables::summary_rows(cells);
    if study.has_several_tables() {
        let ranking = Vec::from_iter(
            standings
                .newcomers
                .iter()
                .map(|newcomer| measure.name_for_strategy(&newcomer.name)),
        );
        sections.insert(0, tables::at_each_table(study, &rows, &ranking));
    }
    let json = CompareJson {
        by: &measure.name,
        lower_is_better: measure.lower_is_better,
        field: &standings.tables,
        unbeaten: standings.unbeaten_rivals(),
        tables: tables::tables_json(cells, rows),
    };
    Document {
        subtitle: subtitle(comparison, standings),
        findings: findings(remarks, CommandLine::compare(comparison)),
        sections,
        fields: to_json(&json),
        main_table: MainTable::Named("matchups"),
        ..start_document("compare", study.baseline(), summary)
    }
}

fn subtitle(CompareResult { cells, summary, .. }: &CompareResult, standings: &Standings) -> String {
    let study = &cells.study;
    let scenario = study.baseline();
    let sizes = study
        .tables
        .iter()
        .map(|table| table.versions[0].player_names().len() as u64);
    let players = match sizes.clone().min().zip(sizes.max()) {
        Some((fewest, most)) if fewest < most => format!("{fewest} to {most} players"),
        sizes => counted(sizes.map_or(0, |(fewest, _)| fewest), "player"),
    };
    let matchups = standings
        .newcomers
        .iter()
        .map(|newcomer| newcomer.against.len() as u64)
        .sum();
    format!(
        "{}; {} in {}{}{}",
        scenario.summary_with(&players),
        counted(summary.games, "game"),
        counted(matchups, "match-up"),
        tables::at_each_table_phrase(study),
        rotation_and_seed(scenario)
    )
}

/// A remark on which strategies rank first at which tables. `None` if there is only one table, or
/// if some table has no results.
fn leaders_by_table(study: &Study, by_table: &[&Standings]) -> Option<Remark> {
    let mut tables_by_leaders: BTreeMap<Vec<&str>, Vec<String>> = BTreeMap::new();
    for (table, standings) in by_table.iter().enumerate() {
        let mut leaders = standings.leaders();
        if leaders.is_empty() || by_table.len() < 2 {
            return None;
        }
        leaders.sort_unstable();
        tables_by_leaders
            .entry(leaders)
            .or_default()
            .push(study.table_label(table));
    }
    let mut clauses = Vec::new();
    for (leaders, tables) in &tables_by_leaders {
        let verb = if leaders.len() == 1 {
            "does best"
        } else {
            "are level at the top"
        };
        let place = if tables.len() == by_table.len() {
            "every table".into()
        } else {
            listed_names(tables, "and")
        };
        clauses.push(format!(
            "{} {verb} at {place}",
            listed_names(leaders, "and")
        ));
    }
    Some(("tables", clauses.join("; ") + "."))
}

fn ranking_section(standings: &Standings, row_schema: &RowSchema) -> Section {
    let Measure {
        name,
        unit,
        lower_is_better,
        is_own,
        ..
    } = &standings.measure;
    let whose = if *is_own {
        "the newcomer's"
    } else {
        "the whole table's"
    };
    let first = if *lower_is_better {
        "lowest"
    } else {
        "highest"
    };
    let mut text = format!(
        "Ranked by {whose} `{name}` {}, {first} first.",
        standings.opponents_phrase("`")
    );
    // In a game of teams, each game has more than one winner.
    let winners = row_schema.fair_share * row_schema.seats.len() as f64;
    if winners > 1.5 {
        text += " The newcomer's partners play the table's strategy.";
    }
    if standings.fair_share == Some(1.0) {
        text +=
            &format!(" Nobody has a rival to lose to here, so `{BY_FLAG} rounds` may tell more.");
    }
    let mut table = Table::new(
        "ranking",
        "",
        vec![
            Column::named("strategy"),
            Column::estimate("value", name, *unit),
        ],
    );
    for newcomer in &standings.newcomers {
        table
            .rows
            .push(vec![newcomer.name.as_str().into(), newcomer.overall.into()]);
    }
    let title = format!(
        "Which strategy does best {}?",
        standings.opponents_phrase("")
    );
    let chart = standings.ranking_chart("ranking", &title, standings.axis());
    Section::new(
        "Ranking",
        vec![Block::Text(text), Block::Table(table), Block::Chart(chart)],
    )
}

/// A grid for export, with a row for each pair of tested strategy and opposing strategy. If the
/// study has several tables, the first column names the table.
fn matchup_table(study: &Study, by_table: &[&Standings]) -> Table {
    let measure = &by_table[0].measure;
    let mut columns = Vec::from_iter(study.has_several_tables().then(|| Column::named("table")));
    columns.extend([Column::named("strategy"), Column::named("against")]);
    columns.extend([
        Column::estimate("value", &measure.name, measure.unit),
        Column::named("games"),
    ]);
    let mut matchups = Table::new("matchups", "", columns);
    for (table, standings) in by_table.iter().enumerate() {
        for newcomer in &standings.newcomers {
            for (rival, &estimate) in newcomer.against.iter().enumerate() {
                let rival = standings
                    .tables
                    .get(rival)
                    .map_or(Cell::Empty, |name| name.as_str().into());
                let mut row = Vec::from_iter(
                    study
                        .has_several_tables()
                        .then(|| study.table_label(table).into()),
                );
                row.extend([
                    newcomer.name.as_str().into(),
                    rival,
                    estimate.into(),
                    newcomer.games.into(),
                ]);
                matchups.rows.push(row);
            }
        }
    }
    matchups
}
