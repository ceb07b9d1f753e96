//! A document as the files under `--out`.

use super::chart::{self, Size};
use super::names::Names;
use super::records::Records;
use super::{frame, html, json, markdown};
use crate::document::Document;
use crate::error::Result;

/// What to write besides JSON, CSV and SVG.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct FileOptions {
    pub parquet: bool,
    pub png: bool,
    /// `index.html` and `README.md`.
    pub page: bool,
}

/// The stems of a chart's files.
pub(super) struct ChartFiles {
    pub picture: String,
    pub numbers: String,
}

/// Each file's name, which has no directory, and its bytes.
pub(crate) fn files(document: &Document, options: FileOptions) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = vec![("result.json".to_owned(), json::text(document).into_bytes())];
    let mut table_names = Names::default();
    let mut add_table = |files: &mut Vec<_>, name: &str, records: Records| -> Result<String> {
        let stem = table_names.claim_stem(name);
        files.push((format!("{stem}.csv"), frame::csv(&records)?.into_bytes()));
        if options.parquet {
            files.push((format!("{stem}.parquet"), frame::parquet(&records)?));
        }
        Ok(stem)
    };
    add_table(&mut files, "metrics", Records::of_metrics(&document.metrics))?;
    for table in document.tables() {
        add_table(&mut files, &table.name, Records::of_table(table))?;
    }
    let mut picture_names = Names::default();
    let mut charts = Vec::new();
    for chart in document.charts() {
        let (picture, svg) = (picture_names.claim_stem(&chart.name), chart::svg(chart, Size::Wide));
        if options.png {
            files.push((format!("{picture}.png"), chart::png(&svg)?));
        }
        files.push((format!("{picture}.svg"), svg.into_bytes()));
        let records = Records::of_table(&chart::table_for_programs(chart));
        charts.push(ChartFiles { numbers: add_table(&mut files, &format!("{picture}-chart"), records)?, picture });
    }
    if options.page {
        files.push(("index.html".into(), html::page(document, &charts).into_bytes()));
        files.push(("README.md".into(), markdown::text(document, Some(&charts)).into_bytes()));
    }
    Ok(files)
}
