//! A document as one JSON object.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value as Json;

use super::names::UniqueNames;
use super::records;
use super::write_with::WriteWith;
use crate::document::{Cell, Document, Finding, MainTable, Table};
use crate::hash::hash_of;
use crate::text::{seed_text, steers_terminal};

/// Raise this when a reader of older results would misread a new one.
pub(super) const FORMAT: u32 = 1;

pub(super) struct ResultJson<'a> {
    pub document: &'a Document,
    /// The path and hash of each file that is written with the result. A later job uses them to
    /// tell which files in the folder it may replace.
    pub list: Option<Vec<(String, String)>>,
}

impl ResultJson<'_> {
    pub fn hash(&self) -> io::Result<String> {
        hash_of(|out| Ok(serde_json::to_writer(harmless(unspaced(out)), self)?))
    }
}

/// The hash that a stored result lists for itself if it is unedited. The hash covers everything
/// before the list of hashes and files, which ends the file.
#[cfg(feature = "cli")]
pub(crate) fn hash_of_result(text: &str) -> Option<String> {
    let before_the_list = &text[..text.rfind("\"hashes\"")?];
    let other_fields = before_the_list.trim_end().strip_suffix(',')?;
    // Without the list, the object would have closed after the other fields.
    hash_of(|out| write!(unspaced(out), "{other_fields}}}")).ok()
}

/// Leaves out spacing and line endings, so that a hash does not depend on them.
fn unspaced(out: &mut dyn Write) -> impl Write {
    WriteWith(|bytes: &[u8]| {
        bytes
            .split(u8::is_ascii_whitespace)
            .try_for_each(|word| out.write_all(word))
    })
}

/// An object whose members keep their order.
struct ByName<N, T>(Vec<(N, T)>);

/// A table as a list of objects.
struct RowObjects<'a>(&'a Table);

impl Serialize for ResultJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Document {
            command,
            game,
            seed,
            scenario,
            summary,
            findings,
            fields,
            listing,
            main_table,
            ..
        } = self.document;
        let mut names = UniqueNames::default();
        let tables = self
            .document
            .tables()
            .filter(|table| listing.as_ref().is_none_or(|own| own.name != table.name));
        let (own_tables, tables): (Vec<_>, Vec<_>) = tables
            .map(|table| (names.claim(&table.name), RowObjects(table)))
            .partition(|(name, _)| matches!(main_table, MainTable::Field(main) if main == name));

        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("format", &FORMAT)?;
        object.serialize_entry("version", env!("CARGO_PKG_VERSION"))?;
        object.serialize_entry("command", command)?;
        object.serialize_entry("game", game)?;
        object.serialize_entry("seed", seed)?;
        if let Some(text) = seed_text(*seed) {
            object.serialize_entry("seed_text", &text)?;
        }
        object.serialize_entry("games", &summary.games)?;
        object.serialize_entry("complete", &!summary.is_partial)?;
        object.serialize_entry("scenario", scenario)?;
        object.serialize_entry("metrics", &summary.metrics)?;
        object.serialize_entry("goals", &summary.goals)?;
        object.serialize_entry("findings", &findings.iter().map(finding).collect::<Json>())?;
        object.serialize_entry("warnings", &summary.warnings)?;
        object.serialize_entry("tables", &ByName(tables))?;
        for (name, value) in fields.as_object().into_iter().flatten() {
            object.serialize_entry(name, value)?;
        }
        for (kind, files) in &self.document.inputs {
            object.serialize_entry(kind, files)?;
        }
        if let Some(release) = &self.document.played_with {
            object.serialize_entry("played_with", release)?;
        }
        for (name, rows) in &own_tables {
            object.serialize_entry(name, rows)?;
        }
        if let Some(listing) = listing {
            object.serialize_entry(listing.name, listing)?;
        }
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
        let row = |row: Cow<'_, [Cell]>| {
            ByName(columns.iter().zip(records::fields(self.0, &row)).collect())
        };
        serializer.collect_seq(self.0.all_rows().map(row))
    }
}

/// Each note becomes a field, which is named after its label.
fn finding(
    Finding {
        topic,
        text,
        command,
        notes,
        details,
        ..
    }: &Finding,
) -> Json {
    let own = [("topic", *topic), ("text", text), ("command", command)];
    let notes = notes
        .iter()
        .chain(details)
        .map(|(label, note)| (*label, note.as_str()));
    own.into_iter()
        .chain(notes)
        .map(|(label, text)| (label.to_lowercase().replace(' ', "_"), text))
        .collect()
}

pub(super) fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(harmless(&mut *out), value)?;
    writeln!(out)
}

/// Escapes the control characters that JSON allows as they are, but that a terminal would obey.
/// They occur only in strings, and serde_json never splits a character between two writes.
fn harmless(mut out: impl Write) -> impl Write {
    WriteWith(move |bytes: &[u8]| {
        if bytes.iter().all(|byte| *byte < 0x7f) {
            return out.write_all(bytes);
        }
        let escaped = |c| {
            if steers_terminal(c) {
                format!("\\u{:04x}", c as u32)
            } else {
                String::from(c)
            }
        };
        let text: String = String::from_utf8_lossy(bytes)
            .chars()
            .map(escaped)
            .collect();
        out.write_all(text.as_bytes())
    })
}
