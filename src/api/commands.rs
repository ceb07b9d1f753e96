//! Joins each command to the code in `experiment` that checks its input and plays its games, and to
//! the code in `present` that turns its outcome into a document.

use std::path::Path;
#[cfg(feature = "report")]
use std::sync::Arc;

use super::Document;
use crate::engine::Runner;
use crate::error::{Error, Result};
#[cfg(feature = "breakdown")]
use crate::experiment::Breakdown;
use crate::experiment::learn::LearnPlan;
use crate::experiment::{
    ComparePlan, EffectsPlan, LogCallbacks, MapPlan, OneGame, Replay, ReplaySearch, RunPlan,
    SweepPlan, Train, Tune,
};
use crate::games::{GAMES, REGISTRY};
use crate::model::RowColumn;
use crate::present;
use crate::render::{self, Format};
#[cfg(feature = "report")]
use crate::report::Report;
use crate::request::{
    Command, InitRequest, ListRequest, PlayerFilter, ReplayRequest, Request, SolveRequest,
};
use crate::scenario::{Loader, Scenario};
use crate::stats::Summary;
use crate::study::{
    Axes, Study, USUAL_GAMES_EACH, WantedMetrics, with_trained_learner, without_duplicates,
};
use crate::text::parse_whole;

/// A command whose input has all been checked.
pub(super) struct PreparedCommand {
    pub play: Box<PlayCommandFn>,
    /// The columns of the command's log file, which records each game played. If the command cannot
    /// write such a log, this holds the error that says why.
    pub log_columns: Result<Vec<RowColumn>>,
}

/// Those who hear of a job's results while it plays.
#[derive(Default)]
pub(super) struct Listeners<'a> {
    pub logs: LogCallbacks<'a>,
    /// Gets a report's verdict and findings, before its search for an edition.
    #[cfg(feature = "report")]
    pub findings: Option<&'a mut dyn FnMut(&Document)>,
}

type PlayCommandFn = dyn FnOnce(&Runner, Listeners<'_>) -> Result<Document>;

impl PreparedCommand {
    /// If the request seats the learner, it is checked with the stand-in. It is prepared again when
    /// the job is played, once the learner has been trained.
    pub fn prepare(request: &Request, runner: &Runner) -> Result<Self> {
        let prepared = Self::prepare_as_seated(request, runner)?;
        if !request.needs_trained_learner() {
            return Ok(prepared);
        }
        let mut request = request.clone();
        let play = Box::new(move |runner: &Runner, listeners: Listeners<'_>| {
            for scenario in &mut request.scenarios {
                if scenario.schema().has_learner() {
                    *scenario = with_trained_learner(scenario, runner)?;
                }
            }
            (Self::prepare_as_seated(&request, runner)?.play)(runner, listeners)
        });
        Ok(Self { play, ..prepared })
    }

    fn prepare_as_seated(request: &Request, runner: &Runner) -> Result<Self> {
        match (&request.command, &request.scenarios[..]) {
            (Command::Run(run), [scenario]) => {
                let run = RunPlan::new(scenario, run, runner)?;
                let log_columns = run.log_columns();
                let play = Box::new(|runner: &Runner, listeners: Listeners<'_>| {
                    present::run_document(&run.measure(runner, listeners.logs)?)
                        .map(Document::from_presented)
                });
                Ok(Self { play, log_columns })
            }
            (Command::Compare(compare), [scenario]) => {
                let compare = ComparePlan::new(scenario, compare, runner)?;
                Self::new(|runner| {
                    Ok(Document::from_presented(present::compare_document(
                        &compare.measure(runner)?,
                    )))
                })
            }
            (Command::Diff, versions @ [baseline, _, ..]) => {
                let axes = Axes {
                    by_map: !baseline.goals.is_empty(),
                    ..Axes::of_versions(versions.into())
                };
                let study = Study::new(axes, USUAL_GAMES_EACH, runner)?;
                Self::new(|runner| {
                    Ok(Document::from_presented(present::diff_document(
                        &study.measure(&WantedMetrics::All, runner)?,
                    )))
                })
            }
            (Command::Sweep(sweep), [scenario]) => {
                let sweep = SweepPlan::new(scenario, sweep, runner)?;
                Self::new(|runner| {
                    Ok(Document::from_presented(present::sweep_document(
                        sweep.measure(runner)?,
                    )))
                })
            }
            (Command::Effects(effects), [scenario]) => {
                let effects = EffectsPlan::new(scenario, effects, runner)?;
                Self::new(|runner| {
                    present::effects_document(&effects.measure(runner)?)
                        .map(Document::from_presented)
                })
            }
            (Command::Tune(tune), [scenario]) => {
                let tune = Tune::prepare(scenario, tune, runner)?;
                Self::new(|runner| {
                    let tuned = tune.measure(runner)?;
                    let rulebook = tuned
                        .has_answer()
                        .then(|| rules_markdown_file(&tuned.scenario()?))
                        .transpose()?;
                    let document =
                        render::with_attachments(present::tune_document(&tuned)?, rulebook);
                    Ok(Document {
                        best_change: tuned.overrides(),
                        ..Document::from_presented(document)
                    })
                })
            }
            (Command::Map(map), [scenario]) => {
                let map = MapPlan::new(scenario, map, runner)?;
                Self::new(|runner| {
                    present::map_document(&map.measure(runner)?).map(Document::from_presented)
                })
            }
            (Command::Train(train), [scenario]) if train.is_for_learner(scenario) => {
                let plan = LearnPlan::new(scenario, train, runner)?;
                Self::new(|runner| {
                    let document = present::learn_document(&plan.measure(runner)?);
                    Ok(Document::from_presented(document))
                })
            }
            (Command::Train(train), [scenario]) => {
                let train = Train::prepare(scenario, train, request.options.check, runner)?;
                Self::new(|runner| {
                    let trained = train.measure(runner)?;
                    Ok(Document {
                        best_change: trained.overrides(),
                        ..Document::from_presented(present::train_document(&trained)?)
                    })
                })
            }
            #[cfg(feature = "breakdown")]
            (Command::Breakdown(breakdown), [scenario]) => {
                let breakdown = Breakdown::prepare(scenario, breakdown, runner)?;
                Self::new(|runner| {
                    Ok(Document::from_presented(present::breakdown_document(
                        &breakdown.measure(runner)?,
                    )))
                })
            }
            #[cfg(not(feature = "breakdown"))]
            (Command::Breakdown(_), _) => Err(Error::input(
                "a breakdown needs the crate's `breakdown` feature",
            )),
            #[cfg(feature = "report")]
            (Command::Report, [scenario]) => {
                let mut entries = GAMES.iter();
                let entry =
                    entries.find(|entry| Arc::ptr_eq(entry.game.schema(), scenario.schema()));
                let own_report = entry.and_then(|entry| entry.report);
                let report = Report::prepare(scenario, own_report, runner)?;
                Self::with_listeners(|runner, mut listeners| {
                    let outcome = report.measure(runner, |so_far| {
                        if let Some(show) = &mut listeners.findings {
                            show(&Document::from_presented(so_far.document()));
                        }
                    })?;
                    Ok(Document::from_presented(outcome.document()))
                })
            }
            #[cfg(not(feature = "report"))]
            (Command::Report, _) => {
                Err(Error::input("a report needs the crate's `report` feature"))
            }
            (Command::Replay(replay), [scenario]) => Self::replay(scenario, replay, runner),
            (Command::Solve(SolveRequest { game }), [scenario]) => {
                check_is_built_in(scenario)?;
                let game = OneGame::prepare(scenario, *game, runner.engine)?.check_solver()?;
                Self::new(|runner| {
                    Ok(Document::from_presented(present::solve_document(
                        game.solve(runner)?,
                    )))
                })
            }
            (Command::Rules, [scenario]) => {
                Self::from_finished_document(rules_command_result(scenario)?)
            }
            (Command::List(ListRequest { game }), []) => {
                let mut as_written = None;
                if let Some(game) = game {
                    let scenario = Scenario::load(game, Loader::on_disk(&REGISTRY))?;
                    as_written = Some(scenario.with_game_defaults()?);
                }
                let document = present::list_document(&REGISTRY, as_written.as_ref())?;
                Self::from_finished_document(Document::from_presented(document))
            }
            (Command::Init(init), []) => {
                let InitRequest {
                    game,
                    from,
                    path_to_game,
                } = init;
                let as_written = Scenario::load_game(Path::new(game), Loader::on_disk(&REGISTRY))?;
                let game = path_to_game.as_ref().unwrap_or(game);
                let files = present::starter_files(&as_written, game, from.as_deref())?;
                let attachments = files
                    .into_iter()
                    .map(|(name, text)| (name, text.into()))
                    .collect();
                Self::from_finished_document(Document::of_files(Summary::default(), attachments))
            }
            (command, scenarios) => Err(Error::input(format!(
                "`{}` does not take {} scenarios",
                command.name(),
                scenarios.len()
            ))),
        }
    }

    /// Prepares the `replay` command. Its `game` is either a game's number, or a word such as
    /// `longest`, in which case the games are searched for the one to replay.
    fn replay(
        scenario: &Scenario,
        ReplayRequest { game, players }: &ReplayRequest,
        runner: &Runner,
    ) -> Result<Self> {
        let game = game.as_deref().unwrap_or("first");
        if game.starts_with(char::is_alphabetic) {
            let pick = ReplaySearch::prepare(scenario, game, players, runner)?;
            return Self::new(|runner| pick.replay(runner).map(replay_result));
        }
        let number = parse_whole(game)
            .map_err(|expected| Error::input(expected).in_argument("game", game))?;
        if *players != PlayerFilter::default() {
            let error = Error::input("a game with a number needs no search for a player")
                .in_argument("game", game);
            return Err(
                error.help("leave the number out, to replay the first game that has such a player")
            );
        }
        let game = OneGame::prepare(scenario, number, runner.engine)?;
        Self::new(|runner| game.replay(runner).map(replay_result))
    }

    fn new(play: impl FnOnce(&Runner) -> Result<Document> + 'static) -> Result<Self> {
        Self::with_listeners(|runner, _| play(runner))
    }

    fn with_listeners(
        play: impl FnOnce(&Runner, Listeners<'_>) -> Result<Document> + 'static,
    ) -> Result<Self> {
        Ok(Self {
            play: Box::new(play),
            log_columns: Err(Error::input("only a run has a log")),
        })
    }

    /// Wraps a document that is already finished, for commands such as `rules` and `list` that play
    /// no games.
    fn from_finished_document(document: Document) -> Result<Self> {
        Self::new(|runner| runner.cancel.check().map(|()| document))
    }
}

/// Fails if the scenario's game is a game file, which has no solver.
fn check_is_built_in(scenario: &Scenario) -> Result<()> {
    let Some(file) = scenario.game_file() else {
        return Ok(());
    };
    let message = format!(
        "`{}` is a game file, and only built-in games have exact odds",
        file.name()
    );
    Err(Error::input(message).help(
        "`run` sums up any game, `breakdown` says who wins, and `tune` finds rules that meet goals",
    ))
}

fn replay_result(replay: Replay) -> Document {
    Document {
        error_in_play: replay.story.failure.clone(),
        ..Document::from_presented(present::replay_document(replay))
    }
}

fn rules_command_result(scenario: &Scenario) -> Result<Document> {
    let mut warnings = Vec::new();
    for table in scenario.table_scenarios()? {
        warnings.extend(table.resolve()?.warnings);
    }
    let summary = Summary {
        warnings: without_duplicates(warnings),
        ..Summary::default()
    };
    let document = present::rules_document(scenario, &summary)?;
    Ok(Document::from_presented(render::with_attachments(
        document,
        [rules_markdown_file(scenario)?],
    )))
}

/// Writes a scenario's rules as Markdown. Returns the file's name and its text.
fn rules_markdown_file(scenario: &Scenario) -> Result<(String, String)> {
    let document =
        Document::from_presented(present::rules_document(scenario, &Summary::default())?);
    Ok((
        present::RULES_FILE.into(),
        document.render(Format::Markdown)?,
    ))
}

pub(crate) fn game_names() -> impl Iterator<Item = &'static str> {
    REGISTRY.schemas().map(|schema| schema.name.as_str())
}

/// The names of the built-in games that `report` writes about if it is given no scenario.
#[cfg(feature = "report")]
pub(crate) fn reported_games() -> impl Iterator<Item = &'static str> {
    GAMES
        .iter()
        .filter(|entry| entry.report.is_some())
        .map(|entry| entry.game.schema().name.as_str())
}
