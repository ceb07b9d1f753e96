//! A document as files. Each is made only as it is written, since some are hundreds of megabytes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::rc::Rc;

use super::csv::write_csv;
use super::json::{FileList, ResultJson, write_json};
use super::names::{ChartFiles, UniqueNames};
use super::{chart, markdown, records};
use crate::document::{Chart, Document, Table};
use crate::hash::{Hasher, hash_of};

pub(crate) const RESULT_FILE: &str = "result.json";
#[cfg(feature = "report")]
const PAGE_FILES: [&str; 2] = ["index.html", "README.md"];
/// Ends the stem of the table that holds a chart's numbers.
const CHART_NUMBERS: &str = "-chart";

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
    let others = Rc::new(other_files(document, options));
    // A file is hashed as it is written, so that the result need not make it again.
    let hashes: Rc<RefCell<BTreeMap<String, String>>> = Rc::default();
    let mut files: Vec<(String, WriteFile<'_>)> = Vec::new();
    for (index, (name, _)) in others.iter().enumerate() {
        let (others, hashes) = (others.clone(), hashes.clone());
        let write_and_hash = move |out: &mut dyn Write| {
            let (name, write) = &others[index];
            let mut both = Hashing { out, hasher: Hasher::new() };
            write(&mut both)?;
            hashes.borrow_mut().insert(name.clone(), both.hasher.text());
            Ok(())
        };
        files.push((name.clone(), Box::new(write_and_hash)));
    }
    let write_result = move |out: &mut dyn Write| write_json(&listed_result(document, &others, &hashes.borrow())?, out);
    files.push((RESULT_FILE.into(), Box::new(write_result)));
    files
}

/// The result as [`RESULT_FILE`] holds it.
pub(super) fn result_json(document: &Document, options: FileOptions) -> io::Result<ResultJson<'_>> {
    listed_result(document, &other_files(document, options), &BTreeMap::new())
}

/// With the list of `others` and of itself. A file whose hash is not `known` is made in order to hash it.
fn listed_result<'a>(
    document: &'a Document,
    others: &[(String, WriteFile<'_>)],
    known: &BTreeMap<String, String>,
) -> io::Result<ResultJson<'a>> {
    let unlisted = ResultJson { document, list: None };
    // A list of names is about no scenario, and is never stored.
    if document.scenario.is_null() {
        return Ok(unlisted);
    }
    let mut list = FileList::new();
    for (name, write) in others {
        let hash = known.get(name).cloned().map_or_else(|| hash_of(write), Ok)?;
        list.push((name.clone(), hash));
    }
    list.push((RESULT_FILE.into(), unlisted.hash()?));
    Ok(ResultJson { document, list: Some(list) })
}

/// All but [`RESULT_FILE`].
fn other_files(document: &Document, options: FileOptions) -> Vec<(String, WriteFile<'_>)> {
    let mut plan = FilePlan {
        options,
        files: Vec::new(),
        table_names: UniqueNames::default(),
        picture_names: UniqueNames::default(),
    };
    plan.add_table("metrics", || Cow::Owned(records::metrics_table(&document.summary.metrics)));
    for table in document.tables() {
        plan.add_table(&table.name, move || Cow::Borrowed(table));
    }
    let charts: Vec<ChartFiles> = document.charts().map(|chart| plan.add_chart(chart)).collect();
    #[cfg(feature = "report")]
    if document.has_page {
        let ([page, readme], same) = (PAGE_FILES.map(String::from), charts.clone());
        plan.add(page, move |out| out.write_all(super::html::page(document, &same).as_bytes()));
        plan.add(readme, move |out| markdown::write(document, Some(&charts), out));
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
        return Some(format!("this {} has no chart, so no PNG is written", document.command));
    }
    let svgs = document.charts().map(|chart| chart::svg(chart, chart::Size::Wide));
    let lacking: std::collections::BTreeSet<char> = svgs.flat_map(|svg| chart::missing_glyphs(&svg)).collect();
    let shown: String = lacking.iter().take(20).collect();
    (!shown.is_empty())
        .then(|| format!("the PNG charts draw boxes for `{shown}`, which their font lacks; use the SVG charts"))
}

/// Writes on to `out`, and hashes what it writes.
struct Hashing<'a> {
    out: &'a mut dyn Write,
    hasher: Hasher,
}

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes)?;
        self.hasher.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

struct FilePlan<'a> {
    options: FileOptions,
    files: Vec<(String, WriteFile<'a>)>,
    table_names: UniqueNames,
    picture_names: UniqueNames,
}

impl<'a> FilePlan<'a> {
    fn add(&mut self, name: String, write: impl Fn(&mut dyn Write) -> io::Result<()> + 'a) {
        self.files.push((name, Box::new(write)));
    }

    /// Returns its files' stem.
    fn add_table(&mut self, name: &str, table: impl Fn() -> Cow<'a, Table> + Copy + 'a) -> String {
        let stem = self.table_names.claim_stem(name);
        self.add(format!("{stem}.csv"), move |out| write_csv(&table(), out));
        #[cfg(feature = "parquet")]
        if self.options.parquet {
            self.add(format!("{stem}.parquet"), move |out| super::parquet::write_parquet(&table(), out));
        }
        stem
    }

    fn add_chart(&mut self, chart: &'a Chart) -> ChartFiles {
        let (picture, svg) = (self.picture_names.claim_stem(&chart.name), || chart::svg(chart, chart::Size::Wide));
        #[cfg(feature = "png")]
        if self.options.png {
            self.add(format!("{picture}.png"), move |out| out.write_all(&chart::png(&svg())?));
        }
        self.add(format!("{picture}.svg"), move |out| out.write_all(svg().as_bytes()));
        let numbers =
            self.add_table(&format!("{picture}{CHART_NUMBERS}"), || Cow::Owned(chart::table_for_programs(chart)));
        ChartFiles { picture, numbers }
    }
}
