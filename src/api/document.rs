//! What was found.

use crate::document;
use crate::engine::Usage;
use crate::error::{Error, Result};
use crate::render::{self, FileOptions, Format, Records};
use crate::scenario::Override;
use crate::stats::{Estimate, Summary, Verdict};

/// The result of a [`Job`](crate::Job).
#[derive(Debug, Clone)]
pub struct Document {
    pub(super) summary: Summary,
    /// Only the renderers read it, so its summary is also kept above. A job that gives only files has none.
    pub(super) document: Option<document::Document>,
    /// Files that are not renderings, such as a tuned scenario, as paths and bytes.
    pub(crate) attachments: Vec<(String, Vec<u8>)>,
    pub(super) best_change: Vec<Override>,
    pub(crate) usage: Usage,
}

/// One plain sentence about a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// A fixed word, such as `seats`, `length` or `deaths`.
    pub topic: &'a str,
    /// The sentence, with its numbers.
    pub text: &'a str,
    /// The shell command that gives those numbers.
    pub command: &'a str,
}

impl Document {
    /// One metric, such as `rounds` or `win_rate.seat1`. The error suggests the nearest name.
    pub fn metric(&self, name: &str) -> Result<Estimate> {
        let names = self.metrics().map(|(name, _)| name);
        let unknown = || Error::input(format!("the result has no metric `{name}`")).suggest(name, names);
        self.summary.metrics.find(name).map(|figure| figure.estimate).ok_or_else(unknown)
    }

    /// Every metric, with its name. Those of a diff are changes, and those of a comparison are its ranking.
    /// A sweep has none: see its table `points`.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.summary.metrics.iter().map(|figure| (figure.name.as_str(), figure.estimate))
    }

    /// Each goal as it was written, with its verdict.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.summary.goals.iter().map(|goal| (goal.goal.as_str(), goal.verdict))
    }

    /// The games really played.
    pub fn games(&self) -> u64 {
        self.summary.games
    }

    /// False if the job was cancelled, and covers only the games that it had finished.
    pub fn is_complete(&self) -> bool {
        !self.summary.is_partial
    }

    /// What the command would print on standard error, such as that some games did not finish.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.summary.warnings.iter().map(String::as_str)
    }

    /// What stands out, the most important first.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        let fields = self.document.iter().flat_map(render::finding_fields);
        fields.map(|[topic, text, command]| Finding { topic, text, command })
    }

    /// One table, such as a sweep's `points` or a comparison's `matchups`. The error suggests the nearest name.
    pub fn table(&self, name: &str) -> Result<Records> {
        let names = self.tables().map(|table| table.name);
        let unknown = || Error::input(format!("the result has no table `{name}`")).suggest(name, names);
        self.document.iter().find_map(|document| render::all_records(document, Some(name)).next()).ok_or_else(unknown)
    }

    /// Every table.
    pub fn tables(&self) -> impl Iterator<Item = Records> {
        self.document.iter().flat_map(|document| render::all_records(document, None))
    }

    /// What a search changed, and what its players settled on, as keys and values for
    /// [`Scenario::set`](crate::Scenario::set). [`Self::goals`] tells whether it is enough. Other jobs have none.
    pub fn best_change(&self) -> impl Iterator<Item = (&str, &str)> {
        self.best_change.iter().map(|change| (change.key(), change.value_text()))
    }

    /// The text that the command prints in this format.
    pub fn render(&self, format: Format) -> Result<String> {
        self.render_within(format, None)
    }

    /// The files that the command writes, as relative paths and bytes: `result.json`, each table as CSV, each chart
    /// as SVG, a report's `index.html` and `README.md`, and a search's `tuned.toml`.
    pub fn files(&self, options: FileOptions) -> Result<Vec<(String, Vec<u8>)>> {
        let rendered = self.document.as_ref().map(|document| render::render_files(document, options)).transpose()?;
        Ok(rendered.into_iter().flatten().chain(self.attachments.iter().cloned()).collect())
    }

    /// Terminal tables are fitted to `width`.
    pub(crate) fn render_within(&self, format: Format, width: Option<u16>) -> Result<String> {
        let document = self.document.as_ref().ok_or_else(|| Error::input("this job gives only files, and no text"))?;
        render::render_text(document, format, width)
    }

    /// The title, the findings and the goals alone, for a terminal.
    pub(crate) fn headlines(&self, width: Option<u16>) -> String {
        self.document.iter().map(|document| render::headlines(document, width)).collect()
    }

    /// Reports, each with the names of its files, as JSON. Several go in one object.
    pub(crate) fn reports_json(reports: &[(Self, Vec<String>)], are_several: bool) -> Result<String> {
        let reports = reports.iter().filter_map(|(report, files)| Some((report.document.as_ref()?, &files[..])));
        render::reports_json(reports, are_several)
    }

    pub(super) fn new(summary: Summary, document: Option<document::Document>) -> Self {
        Self { summary, document, attachments: Vec::new(), best_change: Vec::new(), usage: Usage::default() }
    }
}
