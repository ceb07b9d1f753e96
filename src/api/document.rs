//! What was found.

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
    /// Only the renderers read it, so its summary is also kept above. A job that gives only files
    /// has none.
    pub(super) document: Option<document::Document>,
    /// The files of a job that gives nothing else, as paths and bytes.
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
        let unknown =
            || Error::input(format!("the result has no metric `{name}`")).suggest(name, names);
        self.summary
            .metrics
            .find(name)
            .map(|figure| figure.estimate)
            .ok_or_else(unknown)
    }

    /// Every metric, with its name. Those of a diff are changes, and those of a comparison are its
    /// ranking. A sweep has none: see its table `points`.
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
        fields.map(|[topic, text, command]| Finding {
            topic,
            text,
            command,
        })
    }

    /// One table, such as a sweep's `points` or a comparison's `matchups`. The error suggests the
    /// nearest name.
    pub fn table(&self, name: &str) -> Result<Records> {
        let names = self.tables().map(|table| table.name);
        let unknown =
            || Error::input(format!("the result has no table `{name}`")).suggest(name, names);
        self.document
            .iter()
            .find_map(|document| render::all_records(document, Some(name)).next())
            .ok_or_else(unknown)
    }

    /// Every table.
    pub fn tables(&self) -> impl Iterator<Item = Records> {
        self.document
            .iter()
            .flat_map(|document| render::all_records(document, None))
    }

    /// What a search changed and what its players settled on, or a training's values, as keys and
    /// values for [`Scenario::set`](crate::Scenario::set). [`Self::goals`] tells whether it is
    /// enough. Other jobs have none.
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
        let bytes = in_memory(|out| self.write_text(format, (None, FileOptions::default()), out))?;
        String::from_utf8(bytes).map_err(|error| Error::failure(error.to_string()))
    }

    /// The files that the command writes, as relative paths and bytes: `result.json`, each table as
    /// CSV, each chart as SVG, a report's `index.html`, `README.md` and `edition.toml`, a search's
    /// `tuned.toml` and `rules.md`, and a training's `trained.toml`.
    pub fn files(&self, options: FileOptions) -> Result<Vec<(String, Vec<u8>)>> {
        self.lazy_files(options)
            .into_iter()
            .map(|(name, write)| Ok((name, in_memory(write)?)))
            .collect()
    }

    /// The same, to be written one at a time.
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

    /// Terminal tables are fitted to the width, and JSON names the files that the options give.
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

    /// The title, the findings and the goals alone, for a terminal.
    pub(crate) fn write_headlines(
        &self,
        width: Option<u16>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.document
            .iter()
            .try_for_each(|document| render::write_headlines(document, width, out))
    }

    /// Several reports go in one JSON object.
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

    /// A page that sets reports side by side, each with the name of its folder.
    #[cfg(feature = "cli")]
    pub(crate) fn index_page<'a>(reports: impl Iterator<Item = (&'a Self, &'a str)>) -> String {
        render::index_page(&Vec::from_iter(
            reports.filter_map(|(report, folder)| Some((report.document.as_ref()?, folder))),
        ))
    }

    /// The sentences under the title, which CSV and JSON have no place for.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &String> {
        self.document.iter().flat_map(render::notes)
    }

    /// What the file is that holds the answer of a search, a training or a report, and its path
    /// among the files.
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
        }
    }

    pub(super) fn showing(document: document::Document) -> Self {
        let summary = document.summary.clone();
        Self {
            document: Some(document),
            ..Self::of_files(summary, Vec::new())
        }
    }
}

pub(super) fn in_memory(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write(&mut bytes)
        .map(|()| bytes)
        .map_err(|error| Error::failure(error.to_string()))
}
