//! What a run and a breakdown say about the tables that they played, and about players who adapt.

use serde::Serialize;
use serde_json::Value as Json;

use super::adapted::{self, learned_params};
use super::parts::{overrides_json, players_note, rotation_and_seed};
use super::side_by_side::Row;
use super::tables::{self, TablesJson};
use crate::document::Document;
use crate::study::Cells;
use crate::text::counted;

#[derive(Default, Serialize)]
pub(super) struct PlayedJson<'a> {
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strategies: Option<String>,
    /// The parameter values that adapting players learned, in a study of one table. With several
    /// tables this is `None`, and each table's entry in `tables` holds its own values.
    #[serde(skip_serializing_if = "Option::is_none")]
    adapted: Option<Json>,
}

/// Adds to the document of a run or a breakdown a subtitle that names its several tables, and a
/// section on the players who adapt, where these apply. Also returns the matching JSON fields.
pub(super) fn with_tables_and_adaptation(
    mut document: Document,
    cells: &Cells,
) -> (Document, PlayedJson<'_>) {
    let study = &cells.study;
    let scenario = study.baseline();
    let mut json = PlayedJson::default();
    let mut rows = tables::summary_rows(cells);
    for (row, cell) in rows.iter_mut().zip(cells.all()) {
        row.adapted = cell.adapted.as_ref();
    }
    if study.has_several_tables() {
        document.subtitle = format!(
            "{}; {} at {}{}",
            tables::describe_version(study, scenario),
            counted(document.summary.games, "game"),
            tables::tables_text(study),
            rotation_and_seed(scenario)
        );
    }
    if let Some(adapt) = &scenario.adapt {
        if !study.has_several_tables() {
            rows[0].name = Some("value".into());
            json.adapted = Some(overrides_json(
                rows[0].adapted.iter().flat_map(|adapted| &adapted.changes),
            ));
        }
        document
            .sections
            .insert(1, adapted::section(adapt, "table", &learned_params(&rows)));
        let note = players_note(Some(adapt));
        document.subtitle += &format!("; {note}");
        json.strategies = Some(note);
    }
    json.tables = tables::tables_json(cells, rows);
    (document, json)
}
