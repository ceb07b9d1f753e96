//! The document of a run: all about one table, or the main figures at each of several.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use super::adapted::{self, settled};
use super::command_line::CommandLine;
use super::explain::explain_section;
use super::one_table::{self, remarks};
use super::parts::{findings, headed, overrides_json, players_note, rotation_and_seed, to_json};
use super::side_by_side::{Row, SideBySide, movements};
use super::tables::{self, TablesJson};
use crate::document::{Block, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::experiment::RunResult;
use crate::model::Remark;
use crate::study::effort::Effort;
use crate::study::{Cells, StudyCell};
use crate::text::{counted, listed_names};

#[derive(Default, Serialize)]
struct RunJson<'a> {
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
    /// Holds `by_map`, or the like for another kind of file, if the rules name several.
    #[serde(flatten)]
    by_file: BTreeMap<String, Vec<Row<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategies: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    adapted: Option<Json>,
}

pub(crate) fn run_document(run: &RunResult) -> Result<Document> {
    let study = &run.cells.study;
    let mut json = RunJson::default();
    let mut document =
        if study.has_several_tables() { of_several_tables(run, &mut json) } else { of_one_table(run, &mut json)? };
    if let Some(adapt) = &study.baseline().adapt {
        let mut rows: Vec<Row<'_>> = run.cells.all().iter().map(|cell| Row::with_settings(study, cell)).collect();
        if !study.has_several_tables() {
            rows[0].name = Some("value".into());
            json.adapted = Some(overrides_json(rows[0].adapted.iter().flat_map(|adapted| &adapted.changes)));
        }
        document.sections.insert(1, adapted::section(adapt, "table", &settled(&rows)));
        let note = players_note(Some(adapt));
        document.subtitle += &format!("; {note}");
        json.strategies = Some(note);
    }
    Ok(Document { fields: to_json(&json), ..document })
}

fn of_one_table<'a>(run: &'a RunResult, json: &mut RunJson<'a>) -> Result<Document> {
    let study = &run.cells.study;
    let scenario = run.repeatable_scenario();
    let played = run.played_scenario()?;
    let sample = &run.sample();
    let simulation = run.groups[0].designs[0].seatings()[0].as_ref();

    // A metric with a dot in its name is in one of the later tables.
    let overall = run.summary.metrics.iter().filter(|figure| !figure.name.contains('.'));
    let mut sections = vec![Section::new("Overview", vec![Block::Table(Table::of_figures("overview", overall))])];
    if let Some(maps) = by_map(&run.cells, &run.cells.all()[0]) {
        sections.push(Section::new(format!("On each {}", maps.noun), maps.blocks(&study.headlines())));
        json.by_file.insert(maps.stem, maps.rows);
    }
    sections.push(one_table::seats(sample, scenario.rotate));
    sections.push(one_table::strategies(sample));
    sections.extend(simulation.sections(sample));
    sections.push(one_table::lengths(sample));
    sections.push(one_table::examples(sample, &played));
    if let Some(rule_use) = &run.rule_use {
        sections.push(explain_section(&scenario.resolve()?.table, rule_use));
    }
    let effort = scenario.games.map_or(study.tables[0].effort, Effort::Games);
    let command = CommandLine::run_with(&scenario, &[], effort);
    let findings = findings(remarks(sample, simulation, scenario.rotate), command);
    Ok(Document { findings, sections, ..headed("run", &played, &run.summary) })
}

/// `None` unless the cell has figures for each map.
fn by_map<'a>(cells: &'a Cells, cell: &'a StudyCell) -> Option<SideBySide<'a>> {
    let (first, _) = cell.by_map.first()?;
    let noun = first.noun.to_string();
    Some(SideBySide {
        stem: format!("by_{noun}"),
        keys: vec![Column::named(&noun)],
        noun,
        goals: cells.study.cell_goals(),
        rows: cell.by_map.iter().map(|(file, on_map)| Row::named(file.source.file_name(), on_map)).collect(),
    })
}

fn of_several_tables<'a>(RunResult { cells, summary, .. }: &'a RunResult, json: &mut RunJson<'a>) -> Document {
    let study = &cells.study;
    let scenario = study.baseline();
    let mut rows = tables::summary_rows(cells);
    for (row, cell) in rows.iter_mut().zip(cells.all()) {
        row.adapted = cell.adapted.as_ref();
    }
    let sections = vec![tables::at_each_table(study, &rows, &study.headlines())];
    json.tables = tables::tables_json(cells, rows);
    let remarks = tables::verdict_remark(cells).map_or_else(|| differences(cells), |verdict| vec![verdict]);
    let subtitle = format!(
        "{}; {} at {}{}",
        tables::describe_version(study, scenario),
        counted(summary.games, "game"),
        tables::tables_text(study),
        rotation_and_seed(scenario)
    );
    Document {
        subtitle,
        findings: findings(remarks, CommandLine::run_with(scenario, &scenario.goals, study.tables[0].effort)),
        sections,
        main_table: MainTable::Named("across_metrics"),
        ..headed("run", scenario, summary)
    }
}

/// How the figures that sum up the game differ between the tables.
fn differences(cells: &Cells) -> Vec<Remark> {
    let headlines = cells.study.headlines();
    let mut metrics = cells.headings().0;
    metrics.retain(|metric| headlines.contains(&metric.name));
    let mut sentences = movements(&cells.study, cells.all(), &metrics);
    if sentences.is_empty() {
        sentences.push(format!("The tables do not clearly differ in {}.", listed_names(headlines, "or")));
    }
    sentences.into_iter().map(|sentence| ("tables", sentence)).collect()
}
