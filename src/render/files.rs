//! A document as files. Each is made only as it is written, since some are hundreds of megabytes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::io::{self, Write};
use std::rc::Rc;

use super::csv::write_csv;
use super::json::{ResultJson, write_json};
use super::names::{ChartFiles, UniqueNames};
use super::write_with::WriteWith;
use super::{chart, markdown, records};
use crate::document::{Chart, Document, Table};
use crate::hash::{Hasher, hash_of};

pub(crate) const RESULT_FILE: &str = "result.json";

/// What to write besides JSON, CSV and SVG.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct FileOptions {
    /// Each table as Parquet too.
    #[cfg(feature = "parquet")]
    pub parquet: bool,
    /// Each chart as PNG too. Its font has no Chinese, Japanese or Korean.
    #[cfg(feature = "png")]
    pub png: bool,
}

/// Makes a file's bytes.
pub(crate) type WriteFile<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// Each file's relative path, and how to write it. The last is [`RESULT_FILE`].
pub(crate) fn files(document: &Document, options: FileOptions) -> Vec<(String, WriteFile<'_>)> {
    let others = other_files(document, options);
    let mut files: Vec<(String, WriteFile)> = Vec::new();
    for file in others.clone() {
        files.push((
            file.name.clone(),
            Box::new(move |out| file.write_and_hash(out)),
        ));
    }
    files.push((
        RESULT_FILE.into(),
        Box::new(move |out| write_json(&listed_result(document, &others)?, out)),
    ));
    files
}

/// The result as [`RESULT_FILE`] holds it.
pub(super) fn result_json(document: &Document, options: FileOptions) -> io::Result<ResultJson<'_>> {
    listed_result(document, &other_files(document, options))
}

/// The result with the names and hashes of `others` and of itself. A file that has not been
/// written is made here, only to be hashed.
fn listed_result<'a>(
    document: &'a Document,
    others: &[Rc<PlannedFile>],
) -> io::Result<ResultJson<'a>> {
    let unlisted = ResultJson {
        document,
        list: None,
    };
    // What `list` prints has no scenario, and is never stored as files.
    if document.scenario.is_null() {
        return Ok(unlisted);
    }
    let mut list = Vec::new();
    for file in others {
        let hash = match file.hash.get() {
            Some(hash) => hash.clone(),
            None => hash_of(&file.write)?,
        };
        list.push((file.name.clone(), hash));
    }
    list.push((RESULT_FILE.into(), unlisted.hash()?));
    Ok(ResultJson {
        document,
        list: Some(list),
    })
}

/// Every file of the document except [`RESULT_FILE`].
fn other_files(document: &Document, options: FileOptions) -> Vec<Rc<PlannedFile<'_>>> {
    let mut plan = FilePlan {
        options,
        ..FilePlan::default()
    };
    // A user's map keeps its name, so a table of the same name gives way.
    for (name, _) in &document.attachments {
        if let Some(stem) = name.to_lowercase().strip_suffix(".csv") {
            plan.table_names.claim(stem);
        }
    }
    plan.add_table("metrics", || {
        Cow::Owned(records::metrics_table(&document.summary.metrics))
    });
    for table in document.tables() {
        plan.add_table(&table.name, move || Cow::Borrowed(table));
    }
    let charts: Vec<ChartFiles> = document
        .charts()
        .map(|chart| plan.add_chart(chart))
        .collect();
    #[cfg(feature = "report")]
    if document.has_page {
        let linked = charts.clone();
        plan.add("index.html".into(), move |out| {
            out.write_all(super::html::page(document, &linked).as_bytes())
        });
        plan.add("README.md".into(), move |out| {
            markdown::write(document, Some(&charts), out)
        });
    }
    for (name, text) in &document.attachments {
        plan.add(name.clone(), move |out| out.write_all(text.as_bytes()));
    }
    plan.files
}

/// What a user who asked for PNG should know about the pictures.
#[cfg(feature = "png")]
pub(crate) fn png_warning(document: &Document) -> Option<String> {
    if document.charts().next().is_none() {
        return Some(format!(
            "this {} has no chart, so no PNG is written",
            document.command
        ));
    }
    let svgs = document
        .charts()
        .map(|chart| chart::svg(chart, chart::Size::Wide));
    let lacking: std::collections::BTreeSet<char> =
        svgs.flat_map(|svg| chart::missing_glyphs(&svg)).collect();
    let shown: String = lacking.iter().take(20).collect();
    (!shown.is_empty()).then(|| {
        format!(
            "the PNG charts draw boxes for `{shown}`, which their font lacks; use the SVG charts"
        )
    })
}

struct PlannedFile<'a> {
    name: String,
    write: WriteFile<'a>,
    /// This is set when the file is written, so that listing it does not mean making it again.
    hash: OnceCell<String>,
}

impl PlannedFile<'_> {
    fn write_and_hash(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut hasher = Hasher::new();
        (self.write)(&mut WriteWith(|bytes: &[u8]| {
            hasher.add(bytes);
            out.write_all(bytes)
        }))?;
        self.hash.get_or_init(|| hasher.text());
        Ok(())
    }
}

#[derive(Default)]
struct FilePlan<'a> {
    options: FileOptions,
    files: Vec<Rc<PlannedFile<'a>>>,
    table_names: UniqueNames,
    picture_names: UniqueNames,
}

impl<'a> FilePlan<'a> {
    fn add(&mut self, name: String, write: impl Fn(&mut dyn Write) -> io::Result<()> + 'a) {
        self.files.push(Rc::new(PlannedFile {
            name,
            write: Box::new(write),
            hash: OnceCell::new(),
        }));
    }

    /// Returns the name of the table's files, without an extension.
    fn add_table(&mut self, name: &str, table: impl Fn() -> Cow<'a, Table> + Copy + 'a) -> String {
        let stem = self.table_names.claim_stem(name);
        self.add(format!("{stem}.csv"), move |out| write_csv(&table(), out));
        #[cfg(feature = "parquet")]
        if self.options.parquet {
            self.add(format!("{stem}.parquet"), move |out| {
                super::parquet::write_parquet(&table(), out)
            });
        }
        stem
    }

    fn add_chart(&mut self, chart: &'a Chart) -> ChartFiles {
        let picture = self.picture_names.claim_stem(&chart.name);
        let svg = || chart::svg(chart, chart::Size::Wide);
        #[cfg(feature = "png")]
        if self.options.png {
            self.add(format!("{picture}.png"), move |out| {
                out.write_all(&chart::png(&svg())?)
            });
        }
        self.add(format!("{picture}.svg"), move |out| {
            out.write_all(svg().as_bytes())
        });
        let numbers = self.add_table(&format!("{picture}-chart"), || {
            Cow::Owned(chart::table_for_programs(chart))
        });
        ChartFiles { picture, numbers }
    }
}
