//! The public `Document` type: the result of a job, with its metrics, findings, grids and files.

use std::io::{self, Write};

use crate::document;
use crate::engine::Usage;
use crate::error::{Error, Result};
use crate::render::{self, FileOptions, Format, Records, WriteFile};
use crate::scenario::Override;
use crate::stats::{Estimate, Summary, Verdict};

/// The result of a [`Job`](crate::Job).
#[derive(Debug, Clone)]
pub struct Document {
    pub(super) summary: Summary,
    /// The result's sentences, grids and charts. Only the `render` module may look inside it, so
    /// `summary` holds a copy of its figures. It is `None` for a job that produces only files.
    pub(super) document: Option<document::Document>,
    /// The output of a job that produces only files, such as `init` or a shard. Each entry is a
    /// file's relative path and its bytes.
    pub(crate) attachments: Vec<(String, Vec<u8>)>,
    pub(super) best_change: Vec<Override>,
    pub(crate) usage: Usage,
    pub(super) error_in_play: Option<Error>,
}

/// One plain sentence about a result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// A fixed keyword that says what the finding is about, such as `seats`, `length` or `deaths`.
    pub topic: &'a str,
    /// The finding as a sentence for people to read, including the numbers that support it.
    pub text: &'a str,
    /// The shell command that reproduces the numbers in this finding's `text`.
    pub command: &'a str,
}

impl Document {
    /// The estimate of the metric `name`, such as `rounds` or `win_rate.seat1`. If there is no such
    /// metric, the error suggests the most similar name.
    pub fn metric(&self, name: &str) -> Result<Estimate> {
        let names = self.metrics().map(|(name, _)| name);
        let unknown =
            || Error::input(format!("the result has no metric `{name}`")).suggest(name, names);
        self.summary
            .metrics
            .find(name)
            .map(|figure| figure.estimate)
            .ok_or_else(unknown)
    }

    /// Every metric of the result, with its name. For `diff` the metrics are the changes between
    /// versions, and for `compare` the figures that rank the strategies. A `sweep` has no metrics
    /// here: its figures are in `self.table("points")`.
    pub fn metrics(&self) -> impl Iterator<Item = (&str, Estimate)> {
        self.summary
            .metrics
            .iter()
            .map(|figure| (figure.name.as_str(), figure.estimate))
    }

    /// Each goal as it was written, with its verdict.
    pub fn goals(&self) -> impl Iterator<Item = (&str, Verdict)> {
        self.summary
            .goals
            .iter()
            .map(|goal| (goal.goal.as_str(), goal.verdict))
    }

    /// The number of games that the job actually played, which may differ from the number asked
    /// for.
    pub fn games(&self) -> u64 {
        self.summary.games
    }

    /// False if the job was cancelled, and covers only the games that it had finished, or if it is
    /// a replay that an [error in play](Self::error_in_play) cut short.
    pub fn is_complete(&self) -> bool {
        !self.summary.is_partial
    }

    /// For the replay of a game file's game that fails: that error. The result shows the game up to
    /// it. Any other job that meets such an error fails with it.
    pub fn error_in_play(&self) -> Option<&Error> {
        self.error_in_play.as_ref()
    }

    /// The warnings that the command would print on standard error, such as that some games did not
    /// finish.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.summary.warnings.iter().map(String::as_str)
    }

    /// The result's findings, which are sentences about its notable figures, most important first.
    pub fn findings(&self) -> impl Iterator<Item = Finding<'_>> {
        let fields = self.document.iter().flat_map(render::finding_fields);
        fields.map(|[topic, text, command]| Finding {
            topic,
            text,
            command,
        })
    }

    /// The grid of results called `name`, such as `points` from `sweep` or `matchups` from
    /// `compare`. If there is no such grid, the error suggests the most similar name.
    pub fn table(&self, name: &str) -> Result<Records> {
        let names = self.tables().map(|table| table.name);
        let unknown =
            || Error::input(format!("the result has no table `{name}`")).suggest(name, names);
        self.document
            .iter()
            .find_map(|document| render::all_records(document, Some(name)).next())
            .ok_or_else(unknown)
    }

    /// Every grid of results in this document.
    pub fn tables(&self) -> impl Iterator<Item = Records> {
        self.document
            .iter()
            .flat_map(|document| render::all_records(document, None))
    }

    /// The overrides that `tune` or `train` found, as keys and values for
    /// [`Scenario::set`](crate::Scenario::set). For `tune` they are the changed rules and the
    /// parameters that the players adapted to; for `train`, the trained parameters. Other commands
    /// give none. [`Self::goals`] tells whether the overrides meet the goals.
    pub fn best_change(&self) -> impl Iterator<Item = (&str, &str)> {
        self.best_change
            .iter()
            .map(|change| (change.key(), change.value_text()))
    }

    /// The text that the command prints in this format.
    pub fn render(&self, format: Format) -> Result<String> {
        if self.document.is_none() {
            return Err(Error::input("this job gives only files, and no text"));
        }
        let bytes =
            write_to_bytes(|out| self.write_text(format, (None, FileOptions::default()), out))?;
        String::from_utf8(bytes).map_err(|error| Error::failure(error.to_string()))
    }

    /// The files that the command writes, as relative paths and bytes: `result.json`, each table as
    /// CSV, each chart as SVG, a report's `index.html`, `README.md` and `edition.toml`, a search's
    /// `tuned.toml` and `rules.md`, and a training's `trained.toml`.
    pub fn files(&self, options: FileOptions) -> Result<Vec<(String, Vec<u8>)>> {
        self.lazy_files(options)
            .into_iter()
            .map(|(name, write)| Ok((name, write_to_bytes(write)?)))
            .collect()
    }

    /// The same files as [`Self::files`], but each path comes with a function that writes the file,
    /// so that the files need not all be in memory at once.
    pub(crate) fn lazy_files(&self, options: FileOptions) -> Vec<(String, WriteFile<'_>)> {
        let mut files = self
            .document
            .as_ref()
            .map_or(Vec::new(), |document| render::files(document, options));
        for (name, bytes) in &self.attachments {
            files.push((name.clone(), Box::new(|out| out.write_all(bytes))));
        }
        files
    }

    #[cfg(feature = "png")]
    pub(crate) fn png_warning(&self, options: FileOptions) -> Option<String> {
        self.document
            .as_ref()
            .filter(|_| options.png)
            .and_then(render::png_warning)
    }

    /// Writes the result to `out` in `format`. `view` holds the terminal's width, to which grids
    /// are fitted, and the file options, which decide the files that JSON output lists.
    pub(crate) fn write_text(
        &self,
        format: Format,
        view: (Option<u16>, FileOptions),
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.document
            .iter()
            .try_for_each(|document| render::write_text(document, format, view, out))
    }

    /// Writes only the result's title and findings, as text for a terminal.
    pub(crate) fn write_findings(&self, width: Option<u16>, out: &mut dyn Write) -> io::Result<()> {
        self.document
            .iter()
            .try_for_each(|document| render::write_findings(document, width, out))
    }

    /// Writes what follows the findings in a terminal: a report's proposal, and the goals.
    pub(crate) fn write_conclusions(
        &self,
        width: Option<u16>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.document
            .iter()
            .try_for_each(|document| render::write_conclusions(document, width, out))
    }

    /// Writes balance reports as JSON. If `are_several` is set, all the reports go in one object.
    pub(crate) fn write_reports(
        reports: &[Self],
        are_several: bool,
        options: FileOptions,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        render::write_reports(
            &Vec::from_iter(reports.iter().flat_map(|report| &report.document)),
            are_several,
            options,
            out,
        )
    }

    /// The HTML index page that sets several balance reports side by side. Each report is given
    /// with the name of the folder that holds its files.
    #[cfg(feature = "cli")]
    pub(crate) fn index_page<'a>(reports: impl Iterator<Item = (&'a Self, &'a str)>) -> String {
        render::index_page(&Vec::from_iter(
            reports.filter_map(|(report, folder)| Some((report.document.as_ref()?, folder))),
        ))
    }

    /// The notes that are printed under the result's title. CSV and JSON output leave them out.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &String> {
        self.document.iter().flat_map(render::notes)
    }

    /// The TOML file that holds the rules or strategy that `tune`, `train` or `report` proposes.
    /// Returns a short description of the file, and its path among the output files.
    pub(crate) fn answer_file(&self) -> Option<(&'static str, &str)> {
        self.document.as_ref().and_then(render::answer_file)
    }

    /// The result of a job that gives only files, each a path and its bytes.
    pub(super) fn of_files(summary: Summary, attachments: Vec<(String, Vec<u8>)>) -> Self {
        Self {
            summary,
            document: None,
            attachments,
            best_change: Vec::new(),
            usage: Usage::default(),
            error_in_play: None,
        }
    }

    pub(super) fn from_presented(document: document::Document) -> Self {
        let summary = document.summary.clone();
        Self {
            document: Some(document),
            ..Self::of_files(summary, Vec::new())
        }
    }
}

pub(super) fn write_to_bytes(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(&mut bytes)
        .map(|()| bytes)
        .map_err(|error| Error::failure(error.to_string()))
}
