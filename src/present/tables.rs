//! What every command says when `across` gives it several tables.

use serde::Serialize;
use serde_json::Value as Json;

use super::parts::overrides_json;
use super::side_by_side::{Row, SideBySide};
use crate::document::{Column, Section};
use crate::model::Remark;
use crate::scenario::{Scenario, Vary};
use crate::stats::Verdict;
use crate::study::{Cells, Study};
use crate::text::counted;

/// The JSON fields of a result that has several tables.
#[derive(Serialize)]
pub(crate) struct TablesJson<T> {
    across: Vec<T>,
    /// The overrides of the table that fares worst against the goals. `None` if there are no goals.
    worst: Option<Json>,
}

/// Builds the JSON fields about a study's tables, or `None` if it has only one table. The argument
/// `across` holds one entry for each table.
pub(crate) fn tables_json<T>(cells: &Cells, across: Vec<T>) -> Option<TablesJson<T>> {
    let study = &cells.study;
    let has_goals = !study.baseline().goals.is_empty();
    let worst = has_goals.then(|| overrides_json(&study.tables[cells.worst_table()].set));
    study
        .has_several_tables()
        .then_some(TablesJson { across, worst })
}

/// A row for each table, from its summary.
pub(crate) fn summary_rows(cells: &Cells) -> Vec<Row<'_>> {
    let tables = cells.study.tables.iter().zip(&cells.summaries);
    let rows = tables.map(|(table, summary)| Row {
        set: table.set.clone(),
        games: summary.games,
        metrics: summary.metrics.clone(),
        goals: &summary.goals,
        ..Row::default()
    });
    rows.collect()
}

/// Builds the section "At each table", which shows the goals and the `headlines` metrics side by
/// side. `rows` holds one row for each of the study's tables.
pub(crate) fn at_each_table(study: &Study, rows: &[Row<'_>], headlines: &[String]) -> Section {
    let tables = tables_side_by_side(study, rows, "across".into());
    Section::new("At each table", tables.blocks(headlines))
}

/// The section "At each table" for `cells`, with the game's usual figures.
#[cfg(feature = "report")]
pub(crate) fn tables_section(cells: &Cells) -> Section {
    let study = &cells.study;
    at_each_table(study, &summary_rows(cells), &study.headline_metric_names())
}

/// `rows` holds one row for each of the study's tables, and `stem` starts the names of the grids.
pub(super) fn tables_side_by_side<'a>(
    study: &'a Study,
    rows: &[Row<'a>],
    stem: String,
) -> SideBySide<'a> {
    let scenario = study.baseline();
    SideBySide {
        stem,
        noun: "table".into(),
        keys: study
            .across
            .iter()
            .map(|across| key_column(scenario, &across.values))
            .collect(),
        goals: &scenario.goals,
        rows: rows.into(),
    }
}

pub(crate) fn key_column(scenario: &Scenario, key: &Vary) -> Column {
    Column::of_kind(key.key(), scenario.kind_of(key))
}

/// Who plays in `version` and what it changes, apart from the keys that the study sets.
pub(crate) fn describe_version(study: &Study, version: &Scenario) -> String {
    let tables = study.across.iter().map(|across| &across.values);
    version.summary_without(&Vec::from_iter(tables.chain(&study.axes.grid.keys)))
}

/// Counts and describes the study's tables, as in `6 tables (players=3..5 strategy=greedy,expert)`.
pub(crate) fn tables_text(study: &Study) -> String {
    let keys: Vec<String> = study
        .across
        .iter()
        .map(|across| across.values.to_string())
        .collect();
    format!(
        "{} ({})",
        counted(study.tables.len() as u64, "table"),
        keys.join(" ")
    )
}

/// A phrase for a subtitle, such as ` at each of 3 tables (players=3..5)`. It is empty for a study
/// of one table.
pub(crate) fn at_each_table_phrase(study: &Study) -> String {
    if study.has_several_tables() {
        format!(" at each of {}", tables_text(study))
    } else {
        String::new()
    }
}

/// Prefixes `sentence` with the label of the table that it is about, if the study has several
/// tables.
pub(crate) fn prefix_with_table_label(study: &Study, table: usize, sentence: &str) -> String {
    if study.has_several_tables() {
        format!("At `{}`: {sentence}", study.table_label(table))
    } else {
        sentence.into()
    }
}

/// Adds the table's name to the headings of sections about it, if there are several tables.
pub(crate) fn add_table_label_to_headings(study: &Study, table: usize, sections: &mut [Section]) {
    for section in sections.iter_mut().filter(|_| study.has_several_tables()) {
        section.add_table_label(&study.table_label(table));
    }
}

/// How the goals fare over all the tables, or that some tables were not played. `None` if there is
/// only one table, or nothing to say.
pub(crate) fn verdict_remark(cells: &Cells) -> Option<Remark> {
    let study = &cells.study;
    let played = cells
        .summaries
        .iter()
        .filter(|table| table.games > 0)
        .count();
    if study.has_several_tables() && played < study.tables.len() {
        let all = study.tables.len();
        return Some((
            "tables",
            format!(
                "The job stopped before it reached {} of the {all} tables.",
                all - played
            ),
        ));
    }
    if !study.has_several_tables() || study.baseline().goals.is_empty() {
        return None;
    }
    let mut failures = Vec::new();
    for goal in 0..study.baseline().goals.len() {
        let table = cells.worst_table_for(goal);
        let judged = &cells.summaries[table].goals[goal];
        if judged.verdict != Verdict::Met {
            let value = judged.unit.format_value(&judged.estimate);
            let verdict = judged.verdict.word();
            failures.push(format!(
                "`{}` is {verdict}, with {value} at `{}`",
                judged.goal,
                study.table_label(table)
            ));
        }
    }
    let all = counted(study.tables.len() as u64, "table");
    let worst = study.table_label(cells.worst_table());
    let text = if failures.is_empty() {
        format!(
            "Every goal is met at each of the {all}. The worst is `{worst}`, which has the least \
             room."
        )
    } else {
        format!(
            "The worst of the {all} is `{worst}`. {}.",
            failures.join("; ")
        )
    };
    Some(("tables", text))
}
