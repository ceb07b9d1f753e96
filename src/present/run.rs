//! The document of a run: all about one table, or the main figures at each of several.

use std::collections::BTreeMap;

use serde::Serialize;

use super::command_line::CommandLine;
use super::explain::explain_section;
use super::one_table::{self, remarks};
use super::parts::{findings, start_document, to_json};
use super::played::{PlayedJson, with_tables_and_adaptation};
use super::side_by_side::{Row, SideBySide, significant_range_sentences};
use super::tables;
use crate::document::{Block, Column, Document, MainTable, Section, Table};
use crate::error::Result;
use crate::experiment::RunResult;
use crate::model::Remark;
use crate::study::{Cells, Effort};
use crate::text::listed_names;

#[derive(Serialize)]
struct RunJson<'a> {
    /// The results on each map alone, under the JSON key `by_map`, if the scenario plays several
    /// maps. For another kind of rule file, the key has that kind's name in place of `map`.
    #[serde(flatten)]
    by_file: BTreeMap<String, Vec<Row<'a>>>,
    #[serde(flatten)]
    played: PlayedJson<'a>,
}

pub(crate) fn run_document(run: &RunResult) -> Result<Document> {
    let mut by_file = BTreeMap::new();
    let document = if run.cells.study.has_several_tables() {
        several_tables_document(run)
    } else {
        let maps = results_by_map(&run.cells);
        let document = one_table_document(run, maps.as_ref())?;
        by_file.extend(maps.map(|maps| (maps.stem, maps.rows)));
        document
    };
    let (document, played) = with_tables_and_adaptation(document, &run.cells);
    Ok(Document {
        fields: to_json(&RunJson { by_file, played }),
        ..document
    })
}

fn one_table_document(run: &RunResult, maps: Option<&SideBySide<'_>>) -> Result<Document> {
    let study = &run.cells.study;
    let scenario = run.repeatable_scenario();
    let played = run.played_scenario()?;
    let sample = &run.sample();
    let simulation = run.groups[0].designs[0].seatings()[0].as_ref();

    // The overview leaves out metrics with a dot in their name, such as `win_rate.seat1`, because
    // the later sections show those.
    let overall = run
        .summary
        .metrics
        .iter()
        .filter(|figure| !figure.name.contains('.'));
    let mut sections = vec![Section::new(
        "Overview",
        vec![Block::Table(Table::of_figures("overview", overall))],
    )];
    if let Some(maps) = maps {
        sections.push(Section::new(
            format!("On each {}", maps.noun),
            maps.blocks(&study.headline_metric_names()),
        ));
    }
    sections.push(one_table::seats_section(sample, scenario.rotate));
    sections.push(one_table::strategies_section(sample));
    sections.extend(simulation.sections(sample));
    // Many game files have a fixed number of rounds, or count none.
    if scenario.game_file().is_none() || !one_table::has_one_length(sample) {
        sections.push(one_table::lengths_section(sample));
    }
    sections.push(one_table::examples_section(sample, &played));
    if let Some(rule_use) = &run.rule_use {
        sections.push(explain_section(&scenario.resolve()?.table, rule_use));
    }
    let effort = scenario.games.map_or(study.tables[0].effort, Effort::Games);
    let command = CommandLine::run_with(&scenario, &[], effort);
    let findings = findings(remarks(sample, simulation, scenario.rotate), command);
    Ok(Document {
        findings,
        sections,
        ..start_document("run", &played, &run.summary)
    })
}

/// The results on each map alone, for a run of one table. `None` unless the run counted several
/// maps separately.
fn results_by_map(cells: &Cells) -> Option<SideBySide<'_>> {
    let cell = &cells.all()[0];
    let (first, _) = cell.by_map.first()?;
    let noun = first.noun.to_string();
    Some(SideBySide {
        stem: format!("by_{noun}"),
        keys: vec![Column::named(&noun)],
        noun,
        goals: cells.study.cell_goals(),
        rows: cell
            .by_map
            .iter()
            .map(|(file, on_map)| Row::named(file.source.file_name(), on_map))
            .collect(),
    })
}

fn several_tables_document(RunResult { cells, summary, .. }: &RunResult) -> Document {
    let study = &cells.study;
    let scenario = study.baseline();
    let remarks = tables::verdict_remark(cells)
        .map_or_else(|| table_difference_remarks(cells), |verdict| vec![verdict]);
    Document {
        findings: findings(
            remarks,
            CommandLine::run_with(scenario, &scenario.goals, study.tables[0].effort),
        ),
        sections: vec![tables::at_each_table(
            study,
            &tables::summary_rows(cells),
            &study.headline_metric_names(),
        )],
        main_table: MainTable::Named("across_metrics"),
        ..start_document("run", scenario, summary)
    }
}

/// Remarks on which of the game's headline metrics differ significantly between the tables.
fn table_difference_remarks(cells: &Cells) -> Vec<Remark> {
    let headlines = cells.study.headline_metric_names();
    let mut metrics = cells.metric_descriptions().0;
    metrics.retain(|metric| headlines.contains(&metric.name));
    let mut sentences = significant_range_sentences(&cells.study, cells.all(), &metrics);
    if sentences.is_empty() {
        sentences.push(format!(
            "The tables do not clearly differ in {}.",
            listed_names(headlines, "or")
        ));
    }
    sentences
        .into_iter()
        .map(|sentence| ("tables", sentence))
        .collect()
}
