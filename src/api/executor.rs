//! The one executor. It prepares any request, and plays it whole, as a shard, from a checkpoint or
//! from merged shards.

use std::sync::Arc;

use super::Document;
use super::commands::Experiment;
use super::document::in_memory;
use crate::engine::{Merge, Recording, Runner};
use crate::error::Result;
use crate::experiment::Sinks;
use crate::games::REGISTRY;
use crate::present;
#[cfg(feature = "cli")]
use crate::render::{EventLog, Log, LogFormat};
use crate::request::{Command, Request, Shard, refusal};
use crate::stats::Summary;

/// A request whose input has all been checked.
pub(crate) struct Prepared {
    /// For a merge, this is what the shards were asked.
    pub(super) request: Request,
    pub(super) runner: Runner,
    experiment: Experiment,
    /// The doubts about its files, and the parts of its scenarios that the command leaves out. The
    /// result repeats them.
    pub input_warnings: Vec<String>,
    merge: Option<Arc<Merge>>,
    recording: Option<Arc<Recording>>,
}

impl Prepared {
    pub(super) fn new(asked: &Request, mut runner: Runner) -> Result<Self> {
        let mut request = asked.clone();
        let mut merge = None;
        if let Command::Merge(files) = &asked.command {
            asked.options.check_for("merge")?;
            let shards = Arc::new(Merge::read(files, &REGISTRY, &runner.cancel)?);
            request = shards.request.clone();
            request.options.check |= asked.options.check;
            runner = runner.with_store(shards.clone());
            merge = Some(shards);
        }
        let left_out = request.apply_options()?;
        let experiment = Experiment::prepare(&request, &runner)?;
        let mut input_warnings =
            present::input_warnings(&request, merge.as_ref().map(|merge| merge.release.as_str()));
        input_warnings.extend(left_out);
        Ok(Self {
            request,
            runner,
            experiment,
            input_warnings,
            merge,
            recording: None,
        })
    }

    /// Whether a goal that is not met makes the job a failure.
    pub fn checks_goals(&self) -> bool {
        self.request.options.check || matches!(self.request.command, Command::Tune(_))
    }

    /// The name of the one file that the job gives, if it is a shard.
    pub fn shard_file(&self) -> Option<String> {
        self.request.options.shard.map(Shard::file_name)
    }

    /// An error unless the job can write a log of its games.
    #[cfg(feature = "cli")]
    pub fn check_log(&self) -> Result<()> {
        self.experiment.log_columns.clone().map(drop)
    }

    /// Makes the job keep its tallies, if it is one that can be resumed. The caller writes them.
    pub fn record(&mut self) -> Result<Option<Arc<Recording>>> {
        if refusal(self.request.command.name(), "resume").is_none() && self.merge.is_none() {
            self.go_on_from(Arc::new(Recording::new(&self.request)?));
        }
        Ok(self.recording.clone())
    }

    /// Makes the job add to a recording, such as that of the same job with fewer games.
    pub(super) fn go_on_from(&mut self, recording: Arc<Recording>) {
        self.runner = self.runner.with_store(recording.clone());
        self.recording = Some(recording);
    }

    pub fn execute(mut self) -> Result<Document> {
        // A shard gives its file as an attachment, unless the caller records it and so writes it.
        let own_file = self.shard_file().filter(|_| self.recording.is_none());
        let Some(name) = own_file else {
            return self.execute_into(Sinks::default());
        };
        let recording = Arc::new(Recording::new(&self.request)?);
        self.go_on_from(recording.clone());
        let mut document = self.execute_into(Sinks::default())?;
        let is_complete = document.is_complete();
        document
            .attachments
            .push((name, in_memory(|out| recording.write(is_complete, out))?));
        Ok(document)
    }

    /// Also writes a run's rows, and the events of its first `event_games` games. The document is
    /// good even if finishing those files fails, so that failure is returned beside it.
    #[cfg(feature = "cli")]
    pub fn execute_logged(
        self,
        log: Option<(std::fs::File, LogFormat)>,
        events: Option<(std::fs::File, LogFormat)>,
        event_games: u64,
    ) -> Result<(Document, Result<()>)> {
        let mut log = match log {
            Some((file, format)) => Some(Log::new(
                Box::new(file),
                format,
                &self.experiment.log_columns.clone()?,
            )?),
            None => None,
        };
        let mut events = events.map(|(file, format)| EventLog::new(Box::new(file), format));
        let mut sinks = Sinks {
            event_games,
            ..Sinks::default()
        };
        if let Some(log) = &mut log {
            sinks.log = Some(Box::new(|first_game, columns| {
                log.append(first_game, columns)
            }));
        }
        if let Some(events) = &mut events {
            sinks.events = Some(Box::new(|game, told| events.append(game, told)));
        }
        let document = self.execute_into(sinks)?;
        let log_finished = log.map_or(Ok(()), Log::finish);
        let events_finished = events.map_or(Ok(()), EventLog::finish);
        Ok((document, log_finished.and(events_finished)))
    }

    fn execute_into(self, sinks: Sinks<'_>) -> Result<Document> {
        let Self {
            request,
            runner,
            experiment,
            input_warnings,
            merge,
            ..
        } = self;
        // The observer hears of the start, and may cancel at once.
        runner.announce_games(0);
        if merge.is_some() {
            runner.cancel.check()?;
        }
        let mut document = (experiment.play)(&runner, sinks)?;
        let was_cancelled = runner.cancel.is_cancelled();
        if request.options.shard.is_some() {
            // A shard has no figures of its own: they are read only once it is merged.
            let warnings = [input_warnings, document.summary.warnings].concat();
            let summary = Summary {
                games: runner.usage().games,
                is_partial: was_cancelled,
                warnings,
                ..Summary::default()
            };
            document = Document::of_files(summary, Vec::new());
        } else {
            let summary = &mut document.summary;
            let gaps = merge.as_ref().map_or(Vec::new(), |merge| merge.gaps());
            summary.is_partial |= !gaps.is_empty();
            summary.warnings.extend(gaps);
            present::add_warnings(summary, input_warnings, was_cancelled);
            let release = merge.map(|merge| merge.release.clone());
            document.document = document
                .document
                .map(|shown| present::with_notes(shown, summary, &request, release));
        }
        Ok(Document {
            usage: runner.usage(),
            ..document
        })
    }
}
