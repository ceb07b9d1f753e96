//! A document as the files under `--out`.

use super::names::Names;
use super::records::Records;
use super::{frame, json, markdown};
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
    if options.page {
        files.push(("README.md".into(), markdown::text(document, None).into_bytes()));
    }
    Ok(files)
}
