//! A document as one JSON object.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value as Json, json};

use super::names::Names;
use super::records;
use crate::document::{Cell, Document, Finding, MainTable, Table};
use crate::error::{Error, Result};
use crate::stats::JudgedGoal;
use crate::text::steers_terminal;

/// Rises when a reader of older results would misread a new one.
const FORMAT: u32 = 1;

pub(super) struct ResultJson<'a> {
    pub document: &'a Document,
    /// What a report wrote beside it, so that a later one can remove what it does not replace.
    pub files: Option<&'a [String]>,
}

/// An object whose members keep their order.
struct ByName<T>(Vec<(String, T)>);

/// A table as a list of objects.
struct RowObjects<'a>(&'a Table);

impl Serialize for ResultJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document { command, game, seed, scenario, summary, findings, fields, listing, main_table, .. } =
            self.document;
        let mut names = Names::default();
        let tables = self.document.tables().filter(|table| listing.as_ref().is_none_or(|own| own.name != table.name));
        let (own_tables, tables): (Vec<_>, Vec<_>) = tables
            .map(|table| (names.claim(&table.name), RowObjects(table)))
            .partition(|(name, _)| matches!(main_table, MainTable::Field(main) if main == name));

        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("format", &FORMAT)?;
        object.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        object.serialize_entry("command", command)?;
        object.serialize_entry("game", game)?;
        object.serialize_entry("seed", seed)?;
        object.serialize_entry("games", &summary.games)?;
        object.serialize_entry("complete", &!summary.is_partial)?;
        object.serialize_entry("scenario", scenario)?;
        object.serialize_entry("metrics", &summary.metrics)?;
        object.serialize_entry("goals", &summary.goals.iter().map(goal).collect::<Json>())?;
        object.serialize_entry("findings", &findings.iter().map(finding).collect::<Json>())?;
        object.serialize_entry("warnings", &summary.warnings)?;
        object.serialize_entry("tables", &ByName(tables))?;
        fields.as_object().into_iter().flatten().try_for_each(|(name, value)| object.serialize_entry(name, value))?;
        own_tables.iter().try_for_each(|(name, rows)| object.serialize_entry(name, rows))?;
        listing.iter().try_for_each(|listing| object.serialize_entry(listing.name, listing))?;
        self.files.iter().try_for_each(|files| object.serialize_entry("files", files))?;
        object.end()
    }
}

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Serialize for RowObjects<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns = records::columns(self.0);
        let row = |row: &Vec<Cell>| ByName(columns.iter().cloned().zip(records::fields(self.0, row)).collect());
        serializer.collect_seq(self.0.rows.iter().map(row))
    }
}

fn goal(JudgedGoal { goal, verdict, estimate, .. }: &JudgedGoal) -> Json {
    json!({"goal": goal, "verdict": verdict.word(), "value": estimate.value, "low": estimate.low, "high": estimate.high})
}

fn finding(Finding { topic, text, command, notes }: &Finding) -> Json {
    let mut finding = json!({"topic": topic, "text": text, "command": command});
    for (label, note) in notes {
        finding[label.to_lowercase().replace(' ', "_")] = note.as_str().into();
    }
    finding
}

/// Reports, each with the names of its files. Several go in one object.
pub(crate) fn reports_json<'a>(
    reports: impl Iterator<Item = (&'a Document, &'a [String])>,
    are_several: bool,
) -> Result<String> {
    #[derive(serde::Serialize)]
    struct Reports<'a> {
        format: u32,
        command: &'static str,
        reports: Vec<ResultJson<'a>>,
    }
    let reports = reports.map(|(document, files)| ResultJson { document, files: Some(files) });
    if are_several {
        json_text(&Reports { format: FORMAT, command: "report", reports: reports.collect() })
    } else {
        reports.map(|report| json_text(&report)).collect()
    }
}

pub(super) fn json_text(value: &impl Serialize) -> Result<String> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| Error::failure(format!("cannot write JSON: {error}")))?;
    // JSON allows some control characters unescaped, but a terminal would obey them. They can only be in strings.
    let is_unsafe = |c: char| c != '\n' && steers_terminal(c);
    let escaped = |c| if is_unsafe(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    Ok(if text.contains(is_unsafe) { text.chars().map(escaped).collect() } else { text } + "\n")
}
