//! The one executor: it prepares any request, measures it, and presents the outcome.

use std::sync::Arc;

use super::Document;
use super::document::in_memory;
use crate::engine::{Merge, Recording, Runner, Scope};
use crate::error::{Error, Result};
use crate::experiment::{AtEachTable, Compare, Comparison, Differences, FoundAcross, OneGame, Pick, Replay, Run};
#[cfg(feature = "breakdown")]
use crate::experiment::{Breakdown, BrokenDown};
use crate::experiment::{RunOutcome, Sinks, Solved, Sweep, Swept, Train, Trained, Tune, Tuned};
use crate::games::{GAMES, REGISTRY};
use crate::model::{RowColumn, Schema};
use crate::present;
use crate::render::{self, Format};
#[cfg(feature = "cli")]
use crate::render::{EventLog, Log, LogFormat};
#[cfg(feature = "report")]
use crate::report::{Report, ReportOutcome};
use crate::request::{Command, Request};
use crate::scenario::{Scenario, Vary};
use crate::stats::Summary;
use crate::study::effort::Wanted;
use crate::study::totals::distinct;
use crate::text::listed_names;

/// A request whose input has all been checked.
pub(crate) struct Prepared {
    /// For a merge, what the shards were asked.
    pub(super) request: Request,
    measure: Measure,
    /// The columns of a run's log. Other commands have none.
    log_columns: Vec<RowColumn>,
    /// About the parts of its scenarios that the command leaves out.
    scenario_warnings: Vec<String>,
    pub(super) runner: Runner,
    merge: Option<Arc<Merge>>,
    recording: Option<Arc<Recording>>,
}

/// Plays a prepared experiment.
type Measure = Box<dyn FnOnce(&Runner, Sinks<'_>) -> Result<Outcome>>;

/// What a request found, as numbers and events.
enum Outcome {
    Run(RunOutcome),
    Compare(Comparison),
    RunAcross(FoundAcross<RunOutcome>),
    Diff(FoundAcross<Differences>),
    Sweep(Swept),
    Tune(Tuned),
    Train(Trained),
    #[cfg(feature = "breakdown")]
    Breakdown(BrokenDown),
    #[cfg(feature = "report")]
    Report(ReportOutcome),
    Replay(Replay),
    Solve(Solved),
    Rules(Scenario, Summary),
    List(Option<Arc<Schema>>),
    Init(Vec<(String, String)>),
}

impl Prepared {
    pub(super) fn new(asked: &Request, runner: Runner) -> Result<Self> {
        let merge = match &asked.command {
            Command::Merge { files } => Some(Arc::new(Merge::read(files, &REGISTRY, &runner.cancel)?)),
            _ => None,
        };
        let mut request = merge.as_ref().map_or(asked, |merge| &merge.request).clone();
        request.options.check |= asked.options.check;
        let scenario_warnings = request.settle()?;
        let mut log_columns = Vec::new();
        let measure = prepare(&request, &runner, &mut log_columns)?;
        Ok(Self { measure, log_columns, scenario_warnings, request, runner, merge, recording: None })
    }

    /// Whether a goal that is not met makes the job a failure.
    pub fn checks_goals(&self) -> bool {
        self.request.options.check || matches!(self.request.command, Command::Tune { .. })
    }

    /// The name of the one file that the job gives, if it is a shard.
    pub fn shard_file(&self) -> Option<String> {
        self.request.options.shard.map(|shard| shard.file_name())
    }

    /// The doubts about its files, which the result will repeat.
    pub fn input_warnings(&self) -> Vec<String> {
        let of_files = present::input_warnings(&self.request, self.merge.as_ref().map(|merge| merge.release.as_str()));
        of_files.into_iter().chain(self.scenario_warnings.clone()).collect()
    }

    /// Refuses a log of several tables, whose columns may differ.
    #[cfg(feature = "cli")]
    pub fn check_log(&self) -> Result<()> {
        let error = Error::input("a log holds the games of one table, but `across` gives several");
        let error = error.help("set one table's values, and leave the others out").example("across", "none");
        if self.log_columns.is_empty() { Err(error) } else { Ok(()) }
    }

    /// Makes a run, a comparison, a diff or a sweep keep its tallies. The caller then writes them, also for a shard.
    pub fn record(&mut self) -> Result<Option<Arc<Recording>>> {
        self.record_in(None)
    }

    /// The same, going on from the recording of an `earlier` job that differs only in playing fewer games.
    pub(super) fn record_in(&mut self, earlier: Option<Arc<Recording>>) -> Result<Option<Arc<Recording>>> {
        let counts_deals = matches!(
            self.request.command,
            Command::Run | Command::Compare { .. } | Command::Diff | Command::Sweep { .. } | Command::Breakdown
        );
        if counts_deals && self.merge.is_none() {
            self.recording = Some(earlier.map_or_else(|| Recording::new(&self.request).map(Arc::new), Ok)?);
        }
        Ok(self.recording.clone())
    }

    pub fn execute(self) -> Result<Document> {
        self.execute_into(Sinks::default())
    }

    /// Also writes a run's rows, and the events of its first games. The document is good even if finishing them fails.
    #[cfg(feature = "cli")]
    pub fn execute_logged(
        self,
        log: Option<(std::fs::File, LogFormat)>,
        (events, games): (Option<(std::fs::File, LogFormat)>, u64),
    ) -> Result<(Document, Result<()>)> {
        let mut log = log.map(|(file, format)| Log::new(Box::new(file), format, &self.log_columns)).transpose()?;
        let mut events = events.map(|(file, format)| EventLog::new(Box::new(file), format));
        let mut sinks = Sinks::default();
        if let Some(log) = &mut log {
            sinks.log = Some(Box::new(|first_game, columns| log.append(first_game, columns)));
        }
        if let Some(events) = &mut events {
            sinks.events = Some((Box::new(|game, told| events.append(game, told)), games));
        }
        let document = self.execute_into(sinks)?;
        Ok((document, log.map_or(Ok(()), Log::finish).and(events.map_or(Ok(()), EventLog::finish))))
    }

    fn execute_into(self, sinks: Sinks<'_>) -> Result<Document> {
        let of_input = self.input_warnings();
        let Self { request, measure, runner, merge, recording, .. } = self;
        // The observer hears of the start, and may cancel at once.
        runner.announce_games(0);
        let files = request.rule_files();
        let mut document = if let Some(shard) = request.options.shard {
            let kept = recording.clone().map_or_else(|| Recording::new(&request).map(Arc::new), Ok)?;
            let mut outcome = measure(&runner.with_store(kept.clone()), sinks)?;
            let (games, is_partial) = (runner.usage().games, runner.cancel.is_cancelled());
            let warnings = outcome.summary().map_or(Vec::new(), |summary| summary.warnings.clone());
            let mut summary = Summary { games, is_partial, warnings, ..Summary::default() };
            present::add_warnings(&mut summary, of_input, false);
            let attachments = match recording {
                Some(_) => Vec::new(),
                None => vec![(shard.file_name(), in_memory(|out| kept.write(!is_partial, out))?)],
            };
            Document { attachments, ..Document::new(summary, None) }
        } else {
            let mut outcome = match (&merge, &recording) {
                (Some(merge), _) => {
                    runner.cancel.check().and_then(|()| measure(&runner.with_store(merge.clone()), sinks))?
                }
                (_, Some(recording)) => measure(&runner.with_store(recording.clone()), sinks)?,
                _ => measure(&runner, sinks)?,
            };
            if let Some(summary) = outcome.summary() {
                let gaps = merge.as_ref().map_or(Vec::new(), |merge| merge.gaps());
                summary.is_partial |= !gaps.is_empty();
                summary.warnings.extend(gaps);
                present::add_warnings(summary, of_input, runner.cancel.is_cancelled());
            }
            outcome.present()?
        };
        let precision = request.scenarios.first().and_then(|scenario| scenario.precision);
        let noted = |shown| present::with_notes(shown, &document.summary, &files, precision);
        document.document = document.document.take().map(noted);
        if let (Some(shown), Some(merge)) = (&mut document.document, merge)
            && merge.release != env!("CARGO_PKG_VERSION")
        {
            shown.fields["played_with"] = merge.release.as_str().into();
        }
        Ok(Document { usage: runner.usage(), ..document })
    }
}

/// Checks a request's input. A run also names the columns of its log.
fn prepare(request: &Request, runner: &Runner, log_columns: &mut Vec<RowColumn>) -> Result<Measure> {
    let Request { command, scenarios, options } = request;
    let found = |outcome| -> Measure { Box::new(|runner, _| runner.cancel.check().map(|()| outcome)) };
    Ok(match (command, &scenarios[..]) {
        (Command::Run, [scenario]) if !scenario.across.is_empty() => {
            let runs = AtEachTable::runs(scenario, options, runner)?;
            Box::new(|runner, _| runs.measure(runner).map(Outcome::RunAcross))
        }
        (Command::Run, [scenario]) => {
            let run = Run::prepare(scenario, options, runner)?;
            *log_columns = run.log_columns();
            Box::new(|runner, sinks| run.measure(&runner.within(Scope::Table(0)), sinks).map(Outcome::Run))
        }
        (Command::Compare { strategies }, [scenario]) => {
            let compare = Compare::prepare(scenario, strategies, options, runner)?;
            Box::new(|runner, _| compare.measure(&runner.within(Scope::Table(0))).map(Outcome::Compare))
        }
        (Command::Diff, [_, _, ..]) => {
            let diff = AtEachTable::diffs(scenarios, &Wanted::All, runner)?;
            Box::new(|runner, _| diff.measure(runner).map(Outcome::Diff))
        }
        (Command::Sweep { vary }, [scenario]) => {
            let keys = vary.iter().map(|text| Vary::parse("vary", text)).collect::<Result<_>>()?;
            let sweep = Sweep::prepare(scenario, keys, options, Wanted::All, runner)?;
            Box::new(|runner, _| sweep.measure(&runner.within(Scope::Table(0))).map(Outcome::Sweep))
        }
        (Command::Tune { vary }, [scenario]) => {
            let keys = vary.iter().map(|text| Vary::parse_for_search(text)).collect::<Result<_>>()?;
            let tune = Tune::prepare(scenario, keys, options, runner)?;
            Box::new(|runner, _| tune.measure(runner).map(Outcome::Tune))
        }
        (Command::Train { strategy, vary }, [scenario]) => {
            let train = Train::prepare(scenario, strategy, vary, options, runner)?;
            Box::new(|runner, _| train.measure(runner).map(Outcome::Train))
        }
        #[cfg(feature = "breakdown")]
        (Command::Breakdown, [scenario]) => {
            let breakdown = Breakdown::prepare(scenario, options, runner)?;
            Box::new(|runner, _| breakdown.measure(runner).map(Outcome::Breakdown))
        }
        #[cfg(not(feature = "breakdown"))]
        (Command::Breakdown, _) => return Err(Error::input("a breakdown needs the crate's `breakdown` feature")),
        #[cfg(feature = "report")]
        (Command::Report, [scenario]) => {
            let name = scenario.schema().name.as_str();
            let report = GAMES.iter().find(|entry| entry.game.schema().name == name).and_then(|entry| entry.report);
            let help = format!("only {} have one; `run` sums up any game", listed_names(reported_games(), "and"));
            let report = report.ok_or_else(|| Error::input(format!("{name} has no report")).help(help))?;
            let report = Report::prepare(scenario, report, runner)?;
            Box::new(|runner, _| report.measure(runner).map(Outcome::Report))
        }
        #[cfg(not(feature = "report"))]
        (Command::Report, _) => return Err(Error::input("a report needs the crate's `report` feature")),
        (Command::Replay { game }, [scenario]) => {
            let game = OneGame::prepare(scenario, *game, runner.engine)?;
            Box::new(|runner, _| game.replay(runner).map(Outcome::Replay))
        }
        (Command::Pick { game }, [scenario]) => {
            let pick = Pick::prepare(scenario, game, options, runner)?;
            Box::new(|runner, _| pick.replay(runner).map(Outcome::Replay))
        }
        (Command::Solve { game }, [scenario]) => {
            let game = OneGame::prepare(scenario, *game, runner.engine)?.check_solver()?;
            Box::new(|runner, _| game.solve(runner).map(Outcome::Solve))
        }
        (Command::Rules, [scenario]) => {
            let checked =
                scenario.tables()?.iter().map(|table| table.scenario.resolve()).collect::<Result<Vec<_>>>()?;
            let warnings = distinct(checked.into_iter().flat_map(|checked| checked.warnings));
            found(Outcome::Rules(scenario.clone(), Summary { warnings, ..Summary::default() }))
        }
        (Command::List { game: None }, []) => found(Outcome::List(None)),
        (Command::List { game: Some(game) }, []) => found(Outcome::List(Some(REGISTRY.find(game)?.schema().clone()))),
        (Command::Init { game }, []) => {
            found(Outcome::Init(present::starter_files(REGISTRY.find(game)?.schema(), options.from.as_deref())?))
        }
        _ => return Err(Error::input(format!("`{}` does not take {} scenarios", command.name(), scenarios.len()))),
    })
}

impl Outcome {
    fn summary(&mut self) -> Option<&mut Summary> {
        match self {
            Self::Run(RunOutcome { summary, .. })
            | Self::Compare(Comparison { summary, .. })
            | Self::RunAcross(FoundAcross { summary, .. })
            | Self::Diff(FoundAcross { summary, .. })
            | Self::Rules(_, summary)
            | Self::Sweep(Swept { summary, .. })
            | Self::Tune(Tuned { summary, .. })
            | Self::Train(Trained { summary, .. })
            | Self::Replay(Replay { summary, .. })
            | Self::Solve(Solved { summary, .. }) => Some(summary),
            #[cfg(feature = "report")]
            Self::Report(report) => Some(&mut report.summary),
            #[cfg(feature = "breakdown")]
            Self::Breakdown(breakdown) => Some(&mut breakdown.summary),
            Self::List(_) | Self::Init(_) => None,
        }
    }

    fn present(mut self) -> Result<Document> {
        let summary = self.summary().cloned().unwrap_or_default();
        let shown = |document| Document::new(summary, Some(document));
        Ok(match self {
            Self::Run(run) => shown(present::run_document(&run)),
            Self::RunAcross(runs) => shown(present::run_across_document(&runs)),
            Self::Compare(comparison) => shown(present::compare_document(&comparison)),
            Self::Diff(differences) => shown(present::diff_document(&differences)),
            Self::Sweep(swept) => shown(present::sweep_document(swept)),
            Self::Tune(tuned) => {
                let rulebook = tuned.has_answer().then(|| rulebook(&tuned.scenario()?)).transpose()?;
                let document = shown(render::with_attachments(present::tune_document(&tuned)?, rulebook));
                Document { best_change: tuned.overrides(), ..document }
            }
            Self::Train(trained) => {
                Document { best_change: trained.overrides(), ..shown(present::train_document(&trained)?) }
            }
            Self::Rules(scenario, summary) => {
                shown(render::with_attachments(present::rules_document(&scenario, &summary)?, [rulebook(&scenario)?]))
            }
            #[cfg(feature = "report")]
            Self::Report(report) => shown(report.document()),
            #[cfg(feature = "breakdown")]
            Self::Breakdown(breakdown) => shown(present::breakdown_document(&breakdown)),
            Self::Replay(replay) => shown(present::replay_document(replay)),
            Self::Solve(solved) => shown(present::solve_document(solved)),
            Self::List(schema) => shown(present::list_document(&REGISTRY, schema.as_deref())?),
            Self::Init(files) => Document {
                attachments: files.into_iter().map(|(name, text)| (name, text.into())).collect(),
                ..Document::new(Summary::default(), None)
            },
        })
    }
}

/// A scenario's rules as a Markdown file: its name and its text.
fn rulebook(scenario: &Scenario) -> Result<(String, String)> {
    let document = Document::new(Summary::default(), Some(present::rules_document(scenario, &Summary::default())?));
    Ok((present::RULES_FILE.into(), document.render(Format::Markdown)?))
}

pub(crate) fn game_names() -> impl Iterator<Item = &'static str> {
    REGISTRY.schemas().map(|schema| schema.name.as_str())
}

/// The games that have a report.
#[cfg(feature = "report")]
pub(crate) fn reported_games() -> impl Iterator<Item = &'static str> {
    GAMES.iter().filter(|entry| entry.report.is_some()).map(|entry| entry.game.schema().name.as_str())
}
