//! The document of the `diff` command. With several tables, it details the table that fares worst
//! against the goals, or the first table if there are no goals.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use serde_json::Value as Json;

use super::adapted::{self, LearnedParams};
use super::changes::{change_cell, change_sentences, changes_section};
use super::command_line::CommandLine;
use super::parts::{findings, players_note, rotation_and_seed, start_document, to_json};
use super::rules::{self, change_blocks};
use super::side_by_side::Row;
use super::tables::{self, TablesJson};
use super::versions::{self, Versions};
use crate::document::{Block, Cell, Column, Document, Finding, MainTable, Section, Table};
use crate::scenario::{Adapt, Scenario};
use crate::stats::Figures;
use crate::study::{Cells, StudyCell, without_duplicates};
use crate::text::{counted, listed};

#[derive(Serialize)]
struct DiffJson<'a> {
    strategies: String,
    /// Whether any metric changed beyond noise, in any version at any table.
    changed: bool,
    #[serde(flatten)]
    at_worst_table: VersionsJson<'a>,
    other_scenario: Json,
    #[serde(flatten)]
    tables: Option<TablesJson<TableJson<'a>>>,
}

#[derive(Serialize)]
struct TableJson<'a> {
    #[serde(flatten)]
    summary: Row<'a>,
    #[serde(flatten)]
    versions: VersionsJson<'a>,
}

/// The JSON of a diff's results at one table. `before` and `after` are the first two versions.
/// `versions` lists every version, but only if there are more than two.
#[derive(Serialize)]
struct VersionsJson<'a> {
    before: Row<'a>,
    after: Row<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    versions: Vec<VersionJson<'a>>,
}

#[derive(Serialize)]
struct VersionJson<'a> {
    #[serde(flatten)]
    row: Row<'a>,
    changes: Figures,
    changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    scenario: Option<Json>,
}

pub(crate) fn diff_document(cells: &Cells) -> Document {
    let study = &cells.study;
    let scenarios = &study.axes.versions;
    let worst = cells.worst_table();
    let versions = Versions {
        names: versions::names(scenarios),
        cells: cells.at_table(worst),
    };
    let seats = scenarios
        .iter()
        .map(|scenario| scenario.most_seats(&study.across))
        .max()
        .unwrap_or(0);

    let mut sections = Vec::new();
    let mut details = adapt_sections(scenarios, &versions);
    let mut main_table = MainTable::Metrics;
    if let [first, second] = &study.tables[worst].versions[..] {
        sections.push(Section::new(
            "What differs",
            change_blocks(&rules::changes(first, second, seats)),
        ));
        let of_two_games = !Arc::ptr_eq(first.schema(), second.schema());
        details.push(changes_section(&versions.cells[1], of_two_games));
    } else {
        let mut side_by_side = [versions.side_by_side_section(&study.headline_metric_names())];
        tables::add_table_label_to_headings(study, worst, &mut side_by_side);
        sections.extend(side_by_side);
        sections.push(versions.differences_section(&study.tables[worst].versions, seats));
        main_table = MainTable::Named("changes");
    }
    details.extend(versions.verdicts_section(study));
    if study.has_several_tables() {
        sections.push(at_each_table(cells, &versions.names));
        main_table = MainTable::Named("across_changes");
    }
    tables::add_table_label_to_headings(study, worst, &mut details);
    sections.extend(details);
    Document {
        subtitle: subtitle(cells, &versions),
        findings: diff_findings(cells, &versions),
        sections,
        fields: to_json(&diff_json(cells, &versions)),
        main_table,
        ..start_document("diff", study.baseline(), &cells.summary())
    }
}

/// The findings of a diff: how the goals fare over all tables, and then the metrics that changed
/// most. If several versions follow the baseline, the headline figures come first, and each version
/// reports only its largest change.
fn diff_findings(cells: &Cells, versions: &Versions<'_>) -> Vec<Finding> {
    let study = &cells.study;
    let later = &study.axes.versions[1..];
    let effort = study.tables[cells.worst_table()].effort;
    let of_all = || CommandLine::diff_of(study.baseline(), later, effort);

    let mut with_goals = of_all();
    let goals = study.cell_goals();
    let is_held_to_all = |version| goals.iter().all(|goal| study.is_held_to(version, goal));
    if (1..=later.len()).all(is_held_to_all) {
        for goal in goals {
            with_goals = with_goals.with_goal(&goal.text);
        }
    }
    let mut all = findings(tables::verdict_remark(cells), with_goals);
    if later.len() > 1 {
        let table = versions.cells[0].key.table;
        let sentences = versions.headline_sentences(&study.headline_metric_names());
        let remarks = sentences.iter().map(|sentence| {
            let sentence = tables::prefix_with_table_label(study, table, sentence);
            ("headline", sentence)
        });
        all.extend(findings(remarks, of_all()));
    }
    for (name, cell) in versions.after_baseline() {
        let mut sentences = change_sentences(cell);
        if versions.cells.len() > 2 {
            sentences = sentences
                .iter()
                .take(1)
                .map(|largest| format!("In `{name}`: {largest}"))
                .collect();
        }
        let remarks = sentences.iter().map(|sentence| {
            (
                "change",
                tables::prefix_with_table_label(study, cell.key.table, sentence),
            )
        });
        all.extend(findings(
            remarks,
            diff_command_line(cells, cell.key.version),
        ));
    }
    all
}

/// The `diff` command line that reproduces the comparison of `version` with the baseline.
fn diff_command_line(cells: &Cells, version: usize) -> CommandLine {
    let study = &cells.study;
    let scenarios = &study.axes.versions;
    // The `across` setting that lists the tables may come from any version. So if there are several
    // tables, the command must name every version.
    let later = if study.has_several_tables() {
        &scenarios[1..]
    } else {
        &scenarios[version..=version]
    };
    CommandLine::diff_of(
        study.baseline(),
        later,
        study.tables[cells.worst_table()].effort,
    )
}

/// Says whether the strategies were held fixed or trained, for each version in order. Neighbouring
/// versions with the same answer share one phrase.
fn fixed_or_trained_notes(scenarios: &[Scenario]) -> String {
    let mut notes: Vec<String> = scenarios
        .iter()
        .map(|scenario| players_note(scenario.adapt.as_ref()))
        .collect();
    notes.dedup();
    notes.join(", then ")
}

/// A section for each strategy or parameter that adapts in some of the versions.
fn adapt_sections(scenarios: &[Scenario], versions: &Versions<'_>) -> Vec<Section> {
    let mut by_key: BTreeMap<&str, (&Adapt, Vec<LearnedParams<'_>>)> = BTreeMap::new();
    for ((scenario, label), cell) in scenarios.iter().zip(versions.labels()).zip(versions.cells) {
        if let Some(adapt) = &scenario.adapt {
            let (_, settled) = by_key.entry(adapt.key()).or_insert((adapt, Vec::new()));
            settled.extend(cell.adapted.as_ref().map(|adapted| (label, adapted)));
        }
    }
    by_key
        .values()
        .map(|(adapt, settled)| adapted::section(adapt, "side", settled))
        .collect()
}

fn subtitle(Cells { study, .. }: &Cells, versions: &Versions<'_>) -> String {
    // With rotation a deal is one game for each seat, so versions can play different numbers.
    let games = match &without_duplicates(
        versions
            .cells
            .iter()
            .map(|cell| counted(cell.games, "game")),
    )[..]
    {
        [same] => format!("{same} each"),
        different => listed(different, "and"),
    };
    let baseline = study.baseline();
    let mut from = tables::describe_version(study, baseline);
    let to = match &study.axes.versions[1..] {
        [second] if second.game_argument() != baseline.game_argument() => {
            from = format!("{} ({from})", versions.names[0]);
            let to = tables::describe_version(study, second);
            format!("{} ({to})", versions.names[1])
        }
        [second] => tables::describe_version(study, second),
        _ => listed(&versions.names[1..], "and"),
    };
    format!(
        "from {from} to {to}; {games} on the same deals{}{}; {}",
        tables::at_each_table_phrase(study),
        rotation_and_seed(study.baseline()),
        fixed_or_trained_notes(&study.axes.versions)
    )
}

/// A diff's section "At each table": the goals' verdicts at each table, and how much each headline
/// metric changed there.
fn at_each_table(cells: &Cells, names: &[String]) -> Section {
    let study = &cells.study;
    let headlines = study.headline_metric_names();
    let names_versions = names.len() > 2;
    let mut columns = vec![Column::named("table")];
    if names_versions {
        columns.push(Column::named("version"));
    }
    columns.extend(
        headlines
            .iter()
            .map(|name| Column::number(name, name).with_named_bounds()),
    );
    let mut changes = Table::new("across_changes", "After less before", columns);
    for cell in cells.all().iter().filter(|cell| cell.key.version > 0) {
        let mut row = vec![study.label(cell.key).into()];
        if names_versions {
            row.push(names[cell.key.version].as_str().into());
        }
        row.extend(
            headlines
                .iter()
                .map(|metric| cell.change(metric).map_or(Cell::Empty, change_cell)),
        );
        changes.rows.push(row);
    }
    let mut section = tables::at_each_table(study, &tables::summary_rows(cells), &[]);
    if study.cell_goals().is_empty() {
        section.blocks.clear();
    }
    section.blocks.push(Block::Table(changes));
    section
}

fn diff_json<'a>(cells: &'a Cells, versions: &Versions<'a>) -> DiffJson<'a> {
    let scenarios = &cells.study.axes.versions;
    let mut at_worst_table = versions_json(&versions.names, versions.cells);
    for (version, scenario) in at_worst_table.versions.iter_mut().zip(scenarios) {
        version.scenario = Some(scenario.to_json());
    }
    let mut by_table = Vec::new();
    for (table, summary) in tables::summary_rows(cells).into_iter().enumerate() {
        by_table.push(TableJson {
            summary,
            versions: versions_json(&versions.names, cells.at_table(table)),
        });
    }
    DiffJson {
        strategies: fixed_or_trained_notes(scenarios),
        changed: cells.all().iter().any(has_changed),
        at_worst_table,
        other_scenario: scenarios[1].to_json(),
        tables: tables::tables_json(cells, by_table),
    }
}

fn versions_json<'a>(names: &[String], cells: &'a [StudyCell]) -> VersionsJson<'a> {
    let mut versions = Vec::new();
    if cells.len() > 2 {
        for (name, cell) in names.iter().zip(cells) {
            let changes = cell
                .changes
                .iter()
                .map(|change| change.as_figure())
                .collect();
            versions.push(VersionJson {
                row: Row::named(name, cell),
                changes,
                changed: has_changed(cell),
                scenario: None,
            });
        }
    }
    VersionsJson {
        before: Row::of(&cells[0]),
        after: Row::of(&cells[1]),
        versions,
    }
}

fn has_changed(cell: &StudyCell) -> bool {
    cell.changes.iter().any(|change| change.is_real)
}
