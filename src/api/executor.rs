//! Checks and executes every request. A request can be played in full, as one slice of its games (a
//! shard), onwards from a checkpoint, or by merging the shards that were played elsewhere.

use std::sync::Arc;

use super::Document;
use super::commands::{Listeners, PreparedCommand};
use super::document::write_to_bytes;
use crate::engine::{Merge, Recording, Runner, Usage};
use crate::error::Result;
#[cfg(feature = "cli")]
use crate::experiment::LogCallbacks;
use crate::games::REGISTRY;
use crate::present;
#[cfg(feature = "cli")]
use crate::render::{EventLog, Log, LogFormat};
use crate::request::{Command, Request, Shard, refusal_reason};
use crate::stats::Summary;

/// A request whose input has all been checked.
pub(crate) struct Prepared {
    /// The request to answer. For `merge`, this is the original request that the shard files store,
    /// and not the `merge` command itself.
    pub(super) request: Request,
    pub(super) runner: Runner,
    experiment: PreparedCommand,
    /// Warnings about the request's input files, and about scenario settings that the command
    /// ignores. The same warnings are added to the job's result.
    pub input_warnings: Vec<String>,
    merge: Option<Arc<Merge>>,
    recording: Option<Arc<Recording>>,
}

impl Prepared {
    pub(super) fn new(asked: &Request, mut runner: Runner) -> Result<Self> {
        let mut request = asked.clone();
        let mut merge = None;
        runner.replay_command = Some(present::replay_command);
        if let Command::Merge(files) = &asked.command {
            asked.options.check_for("merge")?;
            let shards = Arc::new(Merge::read(files, &REGISTRY, &runner.cancel)?);
            request = shards.request.clone();
            request.options.check |= asked.options.check;
            runner = runner.with_store(shards.clone());
            merge = Some(shards);
        }
        let left_out = request.apply_options()?;
        let experiment = PreparedCommand::prepare(&request, &runner)?;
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
        self.request.options.check
            || matches!(self.request.command, Command::Tune(_) | Command::Map(_))
    }

    /// If the job plays only a shard (one slice of the games), the name of the shard file that it
    /// produces. Otherwise `None`.
    pub fn shard_file(&self) -> Option<String> {
        self.request.options.shard.map(Shard::file_name)
    }

    /// An error unless the job can write a log of its games.
    #[cfg(feature = "cli")]
    pub fn check_log(&self) -> Result<()> {
        self.experiment.log_columns.clone().map(drop)
    }

    /// If the command can be resumed, makes the job collect its tallies in a `Recording`, and
    /// returns the recording. The caller writes it to a checkpoint or a shard file.
    pub fn record(&mut self) -> Result<Option<Arc<Recording>>> {
        if refusal_reason(self.request.command.name(), "resume").is_none() && self.merge.is_none() {
            self.resume_from_recording(Arc::new(Recording::new(&self.request)?));
        }
        Ok(self.recording.clone())
    }

    /// Makes the job start from the tallies in `recording` and add its own to them. The recording
    /// may come from the same job with fewer games, which are then not played again.
    pub(super) fn resume_from_recording(&mut self, recording: Arc<Recording>) {
        self.runner = self.runner.with_store(recording.clone());
        self.recording = Some(recording);
    }

    pub fn execute(mut self) -> Result<Document> {
        // A job that plays a shard returns its shard file as an attachment of the document. If the
        // caller has called `record`, though, the caller writes that file itself.
        let own_file = self.shard_file().filter(|_| self.recording.is_none());
        let Some(name) = own_file else {
            return self.execute_into(Listeners::default());
        };
        let recording = Arc::new(Recording::new(&self.request)?);
        self.resume_from_recording(recording.clone());
        let mut document = self.execute_into(Listeners::default())?;
        let is_complete = document.is_complete();
        document.attachments.push((
            name,
            write_to_bytes(|out| recording.write(is_complete, out))?,
        ));
        Ok(document)
    }

    /// Executes a report, and gives `show` its findings as soon as they are known.
    #[cfg(feature = "cli")]
    pub fn execute_report(self, show: &mut dyn FnMut(&Document)) -> Result<Document> {
        self.execute_into(Listeners {
            findings: Some(show),
            ..Listeners::default()
        })
    }

    /// Executes the job, writing each game's row to `log` and the events of the first `event_games`
    /// games to `events`. The document is valid even if finishing those files fails, so such an
    /// error is returned beside the document.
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
        let mut sinks = LogCallbacks {
            event_games,
            ..LogCallbacks::default()
        };
        if let Some(log) = &mut log {
            sinks.log = Some(Box::new(|first_game, columns| {
                log.append(first_game, columns)
            }));
        }
        if let Some(events) = &mut events {
            sinks.events = Some(Box::new(|game, told| events.append(game, told)));
        }
        let document = self.execute_into(Listeners {
            logs: sinks,
            ..Listeners::default()
        })?;
        let log_finished = log.map_or(Ok(()), Log::finish);
        let events_finished = events.map_or(Ok(()), EventLog::finish);
        Ok((document, log_finished.and(events_finished)))
    }

    fn execute_into(self, listeners: Listeners<'_>) -> Result<Document> {
        let Self {
            request,
            runner,
            experiment,
            input_warnings,
            merge,
            ..
        } = self;
        // Send the progress callback a first report before any game is played, which gives it a
        // chance to cancel the job at once.
        runner.announce_games(0);
        if merge.is_some() {
            runner.cancel.check()?;
        }
        let mut document = (experiment.play)(&runner, listeners)?;
        let was_cancelled = runner.cancel.is_cancelled();
        if request.options.shard.is_some() {
            // A shard holds only a slice of the games, so its result reports no metrics. Metrics
            // are worked out when the shards are merged.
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
        let mut scenarios = request.scenarios.iter();
        let usage = Usage {
            plays_game_file: scenarios.any(|scenario| scenario.game_file().is_some()),
            ..runner.usage()
        };
        Ok(Document { usage, ..document })
    }
}
