//! A document as one JSON object.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value as Json;

use super::names::UniqueNames;
use super::records;
use crate::document::{Cell, Document, Finding, MainTable, Table};
use crate::hash::Hasher;
use crate::text::{seed_text, steers_terminal};

/// Rises when a reader of older results would misread a new one.
const FORMAT: u32 = 1;

pub(super) struct ResultJson<'a> {
    pub document: &'a Document,
    /// What is written with it, so that a later job knows which files are still ours.
    pub list: Option<FileList>,
}

/// Each file's path and hash.
pub(super) type FileList = Vec<(String, String)>;

impl ResultJson<'_> {
    pub fn hash(&self) -> io::Result<String> {
        let mut unspaced = Unspaced(Hasher::new());
        serde_json::to_writer(Harmless(&mut unspaced), self)?;
        Ok(unspaced.0.text())
    }
}

/// The hash that a stored result lists for itself if it is unedited. It leaves out the list, which ends the file.
#[cfg(feature = "cli")]
pub(crate) fn hash_of_result(text: &str) -> Option<String> {
    let before_the_list = &text[..text.rfind("\"hashes\"")?];
    let other_fields = before_the_list.trim_end().strip_suffix(',')?;
    let mut unspaced = Unspaced(Hasher::new());
    unspaced.write_all(other_fields.as_bytes()).ok()?;
    // Without the list, the object would have closed here.
    unspaced.write_all(b"}").ok()?;
    Some(unspaced.0.text())
}

/// Hashes JSON without its spacing and line endings.
struct Unspaced(Hasher);

impl Write for Unspaced {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.split(u8::is_ascii_whitespace).for_each(|word| self.0.add(word));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An object whose members keep their order.
struct ByName<N, T>(Vec<(N, T)>);

/// A table as a list of objects.
struct RowObjects<'a>(&'a Table);

impl Serialize for ResultJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document { command, game, seed, scenario, summary, findings, fields, listing, main_table, .. } =
            self.document;
        let mut names = UniqueNames::default();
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
        seed_text(*seed).iter().try_for_each(|text| object.serialize_entry("seed_text", text))?;
        object.serialize_entry("games", &summary.games)?;
        object.serialize_entry("complete", &!summary.is_partial)?;
        object.serialize_entry("scenario", scenario)?;
        object.serialize_entry("metrics", &summary.metrics)?;
        object.serialize_entry("goals", &summary.goals)?;
        object.serialize_entry("findings", &findings.iter().map(finding).collect::<Json>())?;
        object.serialize_entry("warnings", &summary.warnings)?;
        object.serialize_entry("tables", &ByName(tables))?;
        fields.as_object().into_iter().flatten().try_for_each(|(name, value)| object.serialize_entry(name, value))?;
        for (kind, files) in &self.document.inputs {
            object.serialize_entry(kind, files)?;
        }
        if let Some(release) = &self.document.played_with {
            object.serialize_entry("played_with", release)?;
        }
        own_tables.iter().try_for_each(|(name, rows)| object.serialize_entry(name, rows))?;
        listing.iter().try_for_each(|listing| object.serialize_entry(listing.name, listing))?;
        if let Some(list) = &self.list {
            object.serialize_entry("hashes", &ByName(list.clone()))?;
            object.serialize_entry("files", &Vec::from_iter(list.iter().map(|(name, _)| name)))?;
        }
        object.end()
    }
}

impl<N: Serialize, T: Serialize> Serialize for ByName<N, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Serialize for RowObjects<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns = records::columns(self.0);
        let row = |row: Cow<'_, [Cell]>| ByName(columns.iter().zip(records::fields(self.0, &row)).collect());
        serializer.collect_seq(self.0.all_rows().map(row))
    }
}

/// Each note becomes a field, which is named after its label.
fn finding(Finding { topic, text, command, notes, details, .. }: &Finding) -> Json {
    let own = [("topic", *topic), ("text", text), ("command", command)];
    let notes = notes.iter().chain(details).map(|(label, note)| (*label, note.as_str()));
    own.into_iter().chain(notes).map(|(label, text)| (label.to_lowercase().replace(' ', "_"), text)).collect()
}

pub(super) fn write_reports(reports: Vec<ResultJson<'_>>, are_several: bool, out: &mut dyn Write) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Reports<'a> {
        format: u32,
        command: &'static str,
        reports: Vec<ResultJson<'a>>,
    }
    if are_several {
        write_json(&Reports { format: FORMAT, command: "report", reports }, out)
    } else {
        reports.iter().try_for_each(|report| write_json(report, out))
    }
}

pub(super) fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(Harmless(out), value)?;
    writeln!(out)
}

/// JSON allows some control characters unescaped, but a terminal would obey them. They can only be in strings, and
/// serde_json writes those in whole characters.
struct Harmless<'a>(&'a mut dyn Write);

impl Write for Harmless<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let escaped = |c| if steers_terminal(c) { format!("\\u{:04x}", c as u32) } else { String::from(c) };
        let text: String = String::from_utf8_lossy(bytes).chars().map(escaped).collect();
        self.0.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
