//! A document as text or files. Nothing here knows a game or touches the disk.

mod chart;
mod files;
mod frame;
mod html;
mod json;
mod log;
mod markdown;
mod names;
mod readable;
mod records;
mod terminal;
#[cfg(test)]
mod tests;

pub(crate) use files::{FileOptions, files};
pub(crate) use json::reports_json;
pub(crate) use log::{Log, LogColumn, LogFormat};
pub(crate) use terminal::headlines;

use crate::document::Document;
use crate::error::Result;
use records::Records;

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

/// `document` in `format`, ending with a line break. Terminal tables are fitted to `width`, if there is one.
pub(crate) fn text(document: &Document, format: Format, width: Option<u16>) -> Result<String> {
    match format {
        Format::Table => Ok(terminal::text(document, width)),
        Format::Json => Ok(json::text(document)),
        Format::Markdown => Ok(markdown::text(document, None)),
        Format::Csv => {
            let main = document.tables().find(|table| Some(table.name.as_str()) == document.csv_table);
            frame::csv(&main.map_or_else(|| Records::of_metrics(&document.metrics), Records::of_table))
        }
    }
}
