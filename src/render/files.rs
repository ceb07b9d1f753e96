//! A document as files. Each is made only as it is written, since some are hundreds of megabytes.

use std::borrow::Cow;
use std::io::{self, Write};

use super::csv::write_csv;
use super::json::{ResultJson, write_json};
use super::names::{ChartFiles, Names};
use super::{chart, markdown, records};
use crate::document::{Chart, Document, Table};

pub(crate) const RESULT_FILE: &str = "result.json";
pub(crate) const PAGE_FILES: [&str; 2] = ["index.html", "README.md"];
/// Ends the stem of the table that holds a chart's numbers.
pub(crate) const CHART_NUMBERS: &str = "-chart";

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
    let mut plan = Plan { options, files: Vec::new(), table_names: Names::default(), picture_names: Names::default() };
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
    let names: Vec<String> = plan.files.iter().map(|(name, _)| name.clone()).chain([RESULT_FILE.into()]).collect();
    plan.add(RESULT_FILE.into(), move |out| write_json(&ResultJson { document, files: names.clone() }, out));
    plan.files
}

pub(super) fn result_json(document: &Document, options: FileOptions) -> ResultJson<'_> {
    ResultJson { document, files: files(document, options).into_iter().map(|(name, _)| name).collect() }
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

struct Plan<'a> {
    options: FileOptions,
    files: Vec<(String, WriteFile<'a>)>,
    table_names: Names,
    picture_names: Names,
}

impl<'a> Plan<'a> {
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
