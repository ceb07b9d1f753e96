//! A document as text or files. Nothing here knows a game or touches the disk.

mod chart;
mod csv;
#[cfg(feature = "report")]
mod html;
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

pub(crate) use json::reports_json;
#[cfg(feature = "cli")]
pub(crate) use log::{Log, LogFormat};
pub use records::{Field, Records};
pub(crate) use records::{all_records, finding_fields};
pub(crate) use terminal::headlines;

use self::csv::csv_text;
use self::json::{ResultJson, json_text};
use self::names::{ChartFiles, Names};
use crate::document::{Document, MainTable};
use crate::error::Result;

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
pub(crate) fn render_text(document: &Document, format: Format, width: Option<u16>) -> Result<String> {
    match format {
        Format::Table => Ok(terminal::text(document, width)),
        Format::Json => json_text(&ResultJson { document, files: None }),
        Format::Markdown => Ok(markdown::text(document, None)),
        Format::Csv => {
            let main = match &document.main_table {
                MainTable::Metrics => None,
                MainTable::Named(name) | MainTable::Field(name) => document.tables().find(|table| table.name == *name),
                MainTable::Own(table) => Some(table),
            };
            csv_text(&main.map_or_else(|| Records::of_metrics(&document.summary.metrics), Records::of_table))
        }
    }
}

/// What to write besides JSON, CSV and SVG.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct FileOptions {
    /// Each table as Parquet too.
    #[cfg(feature = "parquet")]
    pub parquet: bool,
    /// Each chart as PNG too.
    #[cfg(feature = "png")]
    pub png: bool,
}

pub(crate) const RESULT_FILE: &str = "result.json";

/// Each file's name, which has no directory, and its bytes. The last is [`RESULT_FILE`].
pub(crate) fn render_files(document: &Document, options: FileOptions) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    let (mut table_names, mut picture_names, mut charts) = (Names::default(), Names::default(), Vec::new());
    let mut add_table = |files: &mut Vec<_>, name: &str, records: Records| -> Result<String> {
        let stem = table_names.claim_stem(name);
        files.push((format!("{stem}.csv"), csv_text(&records)?.into_bytes()));
        #[cfg(feature = "parquet")]
        if options.parquet {
            files.push((format!("{stem}.parquet"), parquet::parquet_bytes(&records)?));
        }
        Ok(stem)
    };
    add_table(&mut files, "metrics", Records::of_metrics(&document.summary.metrics))?;
    for table in document.tables() {
        add_table(&mut files, &table.name, Records::of_table(table))?;
    }
    for chart in document.charts() {
        let (picture, svg) = (picture_names.claim_stem(&chart.name), chart::svg(chart, chart::Size::Wide));
        #[cfg(feature = "png")]
        if options.png {
            files.push((format!("{picture}.png"), chart::png(&svg)?));
        }
        files.push((format!("{picture}.svg"), svg.into_bytes()));
        let records = Records::of_table(&chart::table_for_programs(chart));
        charts.push(ChartFiles { numbers: add_table(&mut files, &format!("{picture}-chart"), records)?, picture });
    }
    #[cfg(feature = "report")]
    if document.has_page {
        files.push(("index.html".into(), html::page(document, &charts).into_bytes()));
        files.push(("README.md".into(), markdown::text(document, Some(&charts)).into_bytes()));
    }
    let names: Vec<String> = files.iter().map(|(name, _)| name.clone()).chain([RESULT_FILE.into()]).collect();
    let result = json_text(&ResultJson { document, files: document.has_page.then_some(&names) })?;
    files.push((RESULT_FILE.into(), result.into_bytes()));
    Ok(files)
}
