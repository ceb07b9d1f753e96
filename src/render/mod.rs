//! A document as text or files. Nothing here knows a game or touches the disk.

mod chart;
mod csv;
mod files;
#[cfg(feature = "report")]
mod html;
#[cfg(feature = "cli")]
mod index;
mod json;
#[cfg(feature = "cli")]
mod log;
mod markdown;
mod names;
#[cfg(feature = "parquet")]
mod parquet;
mod readable;
mod records;
mod terminal;
#[cfg(all(test, feature = "cli"))]
mod tests;
#[cfg(feature = "cli")]
mod view;
mod write_with;

use std::io::{self, Write};

#[cfg(feature = "cli")]
pub(crate) use self::{
    html::STYLE as PAGE_STYLE,
    json::hash_of_result,
    view::{Detail, reading, view},
};
pub use files::FileOptions;
#[cfg(feature = "png")]
pub(crate) use files::png_warning;
pub(crate) use files::{RESULT_FILE, WriteFile, files};
#[cfg(feature = "cli")]
pub(crate) use index::{index_links_to, index_page, is_index_page};
#[cfg(feature = "cli")]
pub(crate) use log::{EventLog, Log, LogFormat};
pub use records::{Field, Records};
pub(crate) use records::{all_records, finding_fields};
pub(crate) use terminal::{write_conclusions, write_findings};

use self::csv::write_csv;
use self::files::result_json;
use self::json::write_json;
use crate::document::{AnswerFile, Document, MainTable};

/// How a result is written as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Format {
    /// Tables for a terminal.
    #[default]
    Table,
    /// One object with everything in the result.
    Json,
    /// The result's main table.
    Csv,
    /// Headings and tables to paste into notes.
    Markdown,
}

/// Writes `document` in `format`, ending with a line break. Terminal tables are fitted to `width`,
/// if there is one. JSON lists the files that would be written with these `options`.
pub(crate) fn write_text(
    document: &Document,
    format: Format,
    (width, options): (Option<u16>, FileOptions),
    out: &mut dyn Write,
) -> io::Result<()> {
    match format {
        Format::Table => terminal::write(document, width, out),
        Format::Json => write_json(&result_json(document, options)?, out),
        Format::Markdown => markdown::write(document, None, out),
        Format::Csv => {
            let main = match &document.main_table {
                MainTable::Metrics => None,
                MainTable::Named(name) | MainTable::Field(name) => {
                    document.tables().find(|table| table.name == *name)
                }
                MainTable::Own(table) => Some(table),
            };
            write_csv(
                main.unwrap_or(&records::metrics_table(&document.summary.metrics)),
                out,
            )
        }
    }
}

/// One report as JSON, or several in one object.
pub(crate) fn write_reports(
    reports: &[&Document],
    are_several: bool,
    options: FileOptions,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Reports<'a> {
        format: u32,
        command: &'static str,
        reports: Vec<json::ResultJson<'a>>,
    }
    let reports = reports
        .iter()
        .map(|report| result_json(report, options))
        .collect::<io::Result<Vec<_>>>()?;
    if are_several {
        write_json(
            &Reports {
                format: json::FORMAT,
                command: "report",
                reports,
            },
            out,
        )
    } else {
        reports
            .iter()
            .try_for_each(|report| write_json(report, out))
    }
}

pub(crate) fn notes(document: &Document) -> &[String] {
    &document.notes
}

pub(crate) fn answer_file(document: &Document) -> Option<(&'static str, &str)> {
    let answer = AnswerFile::of(document.command)?;
    let (name, _) = document.attachments.first()?;
    name.starts_with(answer.stem)
        .then_some((answer.description, name))
}

/// Adds files to the document, each given as a path and a text.
pub(crate) fn with_attachments(
    mut document: Document,
    files: impl IntoIterator<Item = (String, String)>,
) -> Document {
    document.attachments.extend(files);
    document
}
