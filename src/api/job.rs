//! The public `Job` type: a command with its scenarios and options, ready to be executed.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::executor::Prepared;
use super::{Document, Scenario};
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::games::REGISTRY;
use crate::model::CancelToken;
use crate::request::{
    BreakdownRequest, Command, CompareRequest, EffectsRequest, Format1Request, InitRequest,
    ListRequest, MapRequest, Observer, Progress, ReplayRequest, Request, RunRequest, Shard,
    SolveRequest, StoredRequest, StudyOptions, SweepRequest, TrainRequest, TuneRequest,
    no_such_option,
};
use crate::scenario::{Goal, read_scenario_or_result};
use crate::vector::Engine;

/// The version of the JSON format in which jobs are stored. Raise it whenever an older release
/// would misread a newly stored job.
const FORMAT: u64 = 2;

/// A question, most often about a [`Scenario`], as the command of the same name asks it.
///
/// A job's input is all checked when the job is executed, before the first game. Setting an option
/// that the job's command does not have is an error at that time.
#[derive(Clone)]
#[must_use = "a job does nothing until it is executed"]
pub struct Job {
    request: Request,
    /// The error for the first option that was set although the job's command does not have it. The
    /// error is returned when the job is executed.
    misplaced_option: Option<Error>,
    threads: Option<usize>,
    engine: Engine,
    observer: Option<Observer>,
    cancel: CancelToken,
}

#[derive(Serialize, Deserialize)]
struct StoredJob<R> {
    format: u64,
    request: R,
}

impl Job {
    /// A job that plays the scenario many times and measures what happens, such as win rates and
    /// game length.
    pub fn run(scenario: &Scenario) -> Self {
        Self::new(Command::Run(RunRequest::default()), &[scenario])
    }

    /// A job that ranks `strategies`, given by name or file, by playing them against each other. If
    /// fewer than two are given, the scenario's own strategies and the bundled ones are added.
    ///
    /// The scenario's goals are ignored, because they are about its own list of players, which a
    /// comparison does not play. Set goals for the comparison with [`Self::goals`].
    pub fn compare(scenario: &Scenario, strategies: &[&str]) -> Self {
        let request = CompareRequest {
            strategies: to_strings(strategies),
            ..CompareRequest::default()
        };
        Self::new(Command::Compare(request), &[scenario])
    }

    /// A job that measures what changes from scenario `first` to scenario `second`. Both play the
    /// deals of `first`. The goals are checked on `second`: its own if it has any, and otherwise
    /// those of `first`.
    pub fn diff(first: &Scenario, second: &Scenario) -> Self {
        Self::new(Command::Diff, &[first]).also(second)
    }

    /// Adds another scenario to a diff. The diff compares each later scenario with its first
    /// scenario, and judges each later scenario by its own goals, if it has any.
    pub fn also(mut self, other: &Scenario) -> Self {
        if let [first, later @ ..] = &mut self.request.scenarios[..] {
            first.games = first.games.or(other.0.games);
            if !other.0.goals.is_empty() && later.iter().all(|earlier| earlier.goals.is_empty()) {
                first.goals.clone_from(&other.0.goals);
            }
        }
        self.request.scenarios.push(other.0.clone());
        self
    }

    /// A job that plays every combination of the values in `vary`, to show how the results depend
    /// on them. Each entry is `KEY=VALUES`, such as `sight=0..2` or `finish=first,round`.
    pub fn sweep(scenario: &Scenario, vary: &[&str]) -> Self {
        Self::new(
            Command::Sweep(SweepRequest {
                vary: to_strings(vary),
                show: Vec::new(),
            }),
            &[scenario],
        )
    }

    /// A job that moves each rule one step up and down, to show what it does. [`Self::show`] picks
    /// the metrics. The figures are in the result's grid named `effects`.
    pub fn effects(scenario: &Scenario) -> Self {
        Self::new(Command::Effects(EffectsRequest::default()), &[scenario])
    }

    /// A job that searches for the smallest change to the scenario that meets its goals. Each entry
    /// of `vary` is `KEY=VALUES`: a key that may change, and the values allowed. If `vary` is
    /// empty, every key may change within its usual range, unless [`Self::keep`] holds it.
    /// [`Document::best_change`] gives the change that was found.
    pub fn tune(scenario: &Scenario, vary: &[&str]) -> Self {
        Self::new(
            Command::Tune(TuneRequest {
                vary: to_strings(vary),
                ..TuneRequest::default()
            }),
            &[scenario],
        )
    }

    /// Makes a `tune` or `report` job leave a key or a group of keys as it is, such as
    /// `difficulty`.
    pub fn keep(mut self, key: &str) -> Self {
        match &mut self.request.command {
            Command::Tune(tune) => tune.keep.push(key.into()),
            Command::Report => self.request.options.keep.push(key.into()),
            _ => self.record_unsupported_option("keep", "`tune` and `report`"),
        }
        self
    }

    /// A job that makes the scenario's maps fair, by moving as few of their resources as it can. If
    /// the scenario has no map files, it draws new maps. [`Document::files`] gives the maps, and
    /// the result's grid named `moves` says what moved.
    pub fn map(scenario: &Scenario) -> Self {
        Self::new(Command::Map(MapRequest::default()), &[scenario])
    }

    /// Sets how many new maps a `map` job draws. The default is two.
    pub fn count(mut self, maps: u64) -> Self {
        match &mut self.request.command {
            Command::Map(map) => map.count = Some(maps),
            _ => self.record_unsupported_option("count", "`map`"),
        }
        self
    }

    /// A job that trains the parameters of `strategy`, given by name or file, until play is stable.
    /// The parameters stay within the ranges in the strategy file's `[train]` section, and each
    /// `PARAM=LOW..HIGH` of `vary`. [`Document::best_change`] gives the trained values, and the
    /// metric `exploitability` says how much a player could still gain by deviating from them.
    pub fn train(scenario: &Scenario, strategy: &str, vary: &[&str]) -> Self {
        let request = TrainRequest {
            strategy: strategy.into(),
            vary: to_strings(vary),
            ..TrainRequest::default()
        };
        Self::new(Command::Train(request), &[scenario])
    }

    /// A job that measures how players fare when they are grouped by `by`: one or two facts or
    /// expressions, such as `ace_pips` or `seat, lead > 0`. [`Self::at`], [`Self::only_where`] and
    /// [`Self::show`] refine the job. Its figures are in the result's grid named `groups`.
    #[cfg(feature = "breakdown")]
    pub fn breakdown(scenario: &Scenario, by: &str) -> Self {
        Self::new(Command::Breakdown(BreakdownRequest::default()), &[scenario]).by(by)
    }

    /// A job that writes the balance report: whether the game is balanced, and what should change.
    /// [`Document::files`] gives the report's web page.
    #[cfg(feature = "report")]
    pub fn report(scenario: &Scenario) -> Self {
        Self::new(Command::Report, &[scenario])
    }

    /// A job that shows one game step by step. `game` is the game's number, counted from 0, among
    /// the games that [`Self::run`] would play.
    pub fn replay(scenario: &Scenario, game: u64) -> Self {
        Self::replay_pick(scenario, &game.to_string())
    }

    /// A job that picks one of the games that [`Self::run`] would play, and shows it step by step.
    /// `game` is `first`, `shortest`, `median` or `longest`. With [`Self::only_where`] or
    /// [`Self::at`], the pick is among the games that have a player who passes those filters.
    pub fn replay_pick(scenario: &Scenario, game: &str) -> Self {
        let request = ReplayRequest {
            game: Some(game.into()),
            ..ReplayRequest::default()
        };
        Self::new(Command::Replay(request), &[scenario])
    }

    /// A job that computes a scenario's exact odds, without simulating. If the odds depend on the
    /// deal, they are computed for the deal of game number `game`.
    pub fn solve(scenario: &Scenario, game: u64) -> Self {
        Self::new(Command::Solve(SolveRequest { game }), &[scenario])
    }

    /// A job that writes out the scenario's rules for people to play by, and marks each rule that
    /// differs from the game's default rules.
    pub fn rules(scenario: &Scenario) -> Self {
        Self::new(Command::Rules, &[scenario])
    }

    /// A job that lists the keys, strategies, features and metrics of `game`, which is a name or
    /// the path of a game file, or of every built-in game if `game` is `None`.
    pub fn list(game: Option<&str>) -> Self {
        Self::new(
            Command::List(ListRequest {
                game: game.map(Into::into),
            }),
            &[],
        )
    }

    /// A job that creates a starter scenario file and strategy file for `game`, for the user to
    /// edit. The result holds nothing but those files, in [`Document::files`].
    pub fn init(game: &str) -> Self {
        Self::new(
            Command::Init(InitRequest {
                game: game.into(),
                ..InitRequest::default()
            }),
            &[],
        )
    }

    /// Makes an [`Self::init`] job copy the bundled strategy named `strategy` as its starter file.
    pub fn starting_from(mut self, strategy: &str) -> Self {
        match &mut self.request.command {
            Command::Init(init) => init.from = Some(strategy.into()),
            _ => self.record_unsupported_option("from", "`init`"),
        }
        self
    }

    /// A job that combines the partial results ([shards](Self::shard)) in these files or folders
    /// into the result of the whole job that they were split from.
    pub fn merge(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::new(
            Command::Merge(files.into_iter().map(Into::into).collect()),
            &[],
        )
    }

    /// Splits the job's games into `count` slices, and plays only slice `index`, counted from 1.
    /// This works for `run`, `compare`, `diff`, `sweep` and `breakdown`. The result holds nothing
    /// but one file, in [`Document::files`], to pass to [`Self::merge`].
    pub fn shard(mut self, index: u64, count: u64) -> Result<Self> {
        self.request.options.shard = Some(Shard::new(index, count)?);
        Ok(self)
    }

    /// Judges the result by these goals, such as `seat_gap < 0.02`, in place of the scenario's.
    pub fn goals(mut self, goals: &[&str]) -> Result<Self> {
        let goals: Vec<Goal> = goals
            .iter()
            .map(|goal| Goal::parse(goal))
            .collect::<Result<_>>()?;
        for scenario in &mut self.request.scenarios {
            scenario.goals.clone_from(&goals);
        }
        Ok(self)
    }

    /// Plays a table for every combination of the values in `tables`, in place of the scenario's
    /// own `across`. Each entry is `KEY=VALUES`, such as `players=3..5` or
    /// `strategy=greedy,expert`. A goal is met only if it is met at every table.
    pub fn across(mut self, tables: &[&str]) -> Self {
        self.request.options.across =
            to_strings(if tables.is_empty() { &["none"] } else { tables });
        self
    }

    /// Plays until the rates of wins, deaths and passes are known to within ±`precision`, instead
    /// of playing the scenario's number of games.
    pub fn precision(mut self, precision: f64) -> Self {
        self.request.options.precision = Some(precision.to_string());
        self
    }

    /// Lets the players of `run`, `diff`, `sweep`, `breakdown` or `tune` adapt to each set of
    /// rules. If `values` is `STRATEGY`, that strategy is trained again for each set.
    /// `STRATEGY.PARAM=VALUES` confines the training to one parameter's values. `none` holds all
    /// players fixed, whatever the scenario says.
    pub fn adapt(mut self, values: &str) -> Self {
        self.request.options.adapt = vec![values.into()];
        self
    }

    /// Makes a `run` job count how often each rule of a strategy made a decision. The counts are in
    /// the result's grid named `explain`.
    pub fn explain(mut self) -> Self {
        match &mut self.request.command {
            Command::Run(run) => run.explain = true,
            _ => self.record_unsupported_option("explain", "`run`"),
        }
        self
    }

    /// Sets the opponent. A `compare` job then plays each strategy only against opponents that use
    /// `strategy`, and not against all strategies equally. A `train` job finds the best reply to
    /// `strategy`.
    pub fn against(mut self, strategy: &str) -> Self {
        match &mut self.request.command {
            Command::Compare(CompareRequest { against, .. })
            | Command::Train(TrainRequest { against, .. }) => *against = Some(strategy.into()),
            _ => self.record_unsupported_option("against", "`compare` and `train`"),
        }
        self
    }

    /// Sets the metric that `compare` ranks strategies by, or that `train` optimises, in place of
    /// `win_rate`. For `breakdown`, sets the facts that players are grouped by.
    pub fn by(mut self, metric: &str) -> Self {
        match &mut self.request.command {
            Command::Compare(CompareRequest { by, .. })
            | Command::Train(TrainRequest { by, .. })
            | Command::Breakdown(BreakdownRequest { by, .. }) => *by = vec![metric.into()],
            _ => self.record_unsupported_option("by", "`compare`, `train` and `breakdown`"),
        }
        self
    }

    /// Adds `metric` to the figures that a `sweep` prints and draws, or that `effects` or a
    /// `breakdown` measures. The metrics added in this way replace the command's default ones.
    pub fn show(mut self, metric: &str) -> Self {
        match &mut self.request.command {
            Command::Sweep(SweepRequest { show, .. })
            | Command::Effects(EffectsRequest { show })
            | Command::Breakdown(BreakdownRequest { show, .. }) => show.push(metric.into()),
            _ => self.record_unsupported_option("show", "`sweep`, `effects` and `breakdown`"),
        }
        self
    }

    /// Makes `breakdown` or `replay` consider only the players who are still playing at the end of
    /// `round`. Their features, such as their lead, are read as they stood at that moment.
    pub fn at(mut self, round: u64) -> Self {
        match &mut self.request.command {
            Command::Breakdown(BreakdownRequest { players, .. })
            | Command::Replay(ReplayRequest { players, .. }) => players.at = Some(round),
            _ => self.record_unsupported_option("at", "`breakdown` and `replay`"),
        }
        self
    }

    /// Makes `breakdown` or `replay` consider only the players for whom `condition` holds, such as
    /// `ace_pips >= 3` or `fate == 'eaten'`.
    pub fn only_where(mut self, condition: &str) -> Self {
        match &mut self.request.command {
            Command::Breakdown(BreakdownRequest { players, .. })
            | Command::Replay(ReplayRequest { players, .. }) => {
                players.conditions = vec![condition.into()]
            }
            _ => self.record_unsupported_option("where", "`breakdown` and `replay`"),
        }
        self
    }

    /// Sets the most games that a `tune`, `map` or `train` job may play in its search.
    pub fn budget(mut self, games: u64) -> Self {
        match &mut self.request.command {
            Command::Tune(TuneRequest { budget, .. })
            | Command::Map(MapRequest { budget, .. })
            | Command::Train(TrainRequest { budget, .. }) => *budget = Some(games.to_string()),
            _ => self.record_unsupported_option("budget", "`tune`, `map` and `train`"),
        }
        self
    }

    /// Sets the number of threads, from 1 to 1,024. The default is one for each core. The number of
    /// threads does not change the job's result.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Chooses the engine that plays the games. Every engine gives the same result. If `engine`
    /// cannot play this job, executing the job fails.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Calls `observer` as the job starts, after each batch of games, and with each new set of
    /// estimates. The calls come from the job's threads, one at a time, and a slow call holds up
    /// the games.
    pub fn observe(self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self {
            observer: Some(Arc::new(observer)),
            ..self
        }
    }

    /// Stops the job soon after `token` is cancelled. It then returns what it has, with
    /// [`Document::is_complete`] false, or fails as
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted) if it has nothing.
    pub fn cancel_with(self, token: &CancelToken) -> Self {
        Self {
            cancel: token.clone(),
            ..self
        }
    }

    /// Checks the job's input, plays its games, and returns its result.
    pub fn execute(&self) -> Result<Document> {
        self.prepare()?.execute()
    }

    /// Checks the job, and writes it as JSON with every file that it reads embedded, so that
    /// [`Self::from_json`] can restore it on any machine. The thread count, engine, progress
    /// callback and cancel token are not stored. Fails for a `merge` job, and for a job with a
    /// strategy that is written in Rust.
    pub fn to_json(&self) -> Result<String> {
        if let Command::Merge(_) = self.request.command {
            return Err(Error::input(
                "a stored job cannot be a merge, which reads files on the disk",
            ));
        }
        // Prepare a copy of the job first. That reads the files which the options name, and only
        // files that have been read are embedded in the JSON.
        Self {
            engine: Engine::Auto,
            threads: Some(1),
            cancel: CancelToken::new(),
            ..self.clone()
        }
        .prepare()?;
        self.prepared_json()
    }

    /// Writes the job as JSON like [`Self::to_json`], but without checking it. Call `prepare` on
    /// the job or on a clone first, so that the files to embed have been read.
    pub(crate) fn prepared_json(&self) -> Result<String> {
        let stored = StoredJob {
            format: FORMAT,
            request: self.request.to_stored()?,
        };
        serde_json::to_string(&stored)
            .map_err(|error| Error::failure(format!("cannot write the job: {error}")))
    }

    /// Restores a job from the JSON that [`Self::to_json`] wrote. The restored job uses only the
    /// files embedded in the JSON, and never reads the disk.
    pub fn from_json(json: &str) -> Result<Self> {
        let unreadable =
            |error: serde_json::Error| Error::input(format!("this is not a stored job: {error}"));
        let StoredJob::<serde_json::Value> { format, request } =
            serde_json::from_str(json).map_err(unreadable)?;
        let stored: StoredRequest = match format {
            1 => Format1Request::deserialize(request)
                .map_err(unreadable)?
                .into(),
            FORMAT => StoredRequest::deserialize(request).map_err(unreadable)?,
            _ => {
                let message = format!(
                    "the job has format {format}, but this release reads formats up to {FORMAT}"
                );
                return Err(Error::input(message));
            }
        };
        Ok(Self::from_request(stored.load(&REGISTRY, false)?))
    }

    /// Restores a job from a file that holds the JSON that [`Self::to_json`] wrote.
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::from_json(&read_scenario_or_result(path)?.text)
    }

    /// Checks all of the job's input without playing a game, and returns the job ready to execute.
    pub(crate) fn prepare(&self) -> Result<Prepared> {
        if let Some(error) = &self.misplaced_option {
            return Err(error.clone());
        }
        // `solve`, `rules`, `list` and `init` simulate no games, so the job's choice of threads and
        // engine is ignored for them.
        let (threads, engine) = match self.request.command {
            Command::Solve(_) | Command::Rules | Command::List(_) | Command::Init(_) => {
                (Some(1), Engine::Auto)
            }
            _ => (self.threads, self.engine),
        };
        Prepared::new(
            &self.request,
            Runner::new(threads, engine, self.cancel.clone(), self.observer.clone())?,
        )
    }

    pub(crate) fn new(command: Command, scenarios: &[&Scenario]) -> Self {
        let mut scenarios = Vec::from_iter(scenarios.iter().map(|scenario| scenario.0.clone()));
        // `compare` drops the scenario's goals. They are about the scenario's own list of players,
        // and `compare` seats other players.
        if let (Command::Compare(_), [scenario]) = (&command, &mut scenarios[..]) {
            scenario.goals.clear();
        }
        Self::from_request(Request {
            command,
            scenarios,
            options: StudyOptions::default(),
        })
    }

    pub(crate) fn with_options(mut self, options: StudyOptions) -> Self {
        self.request.options = options;
        self
    }

    pub(crate) fn command_name(&self) -> &'static str {
        self.request.command.name()
    }

    fn from_request(request: Request) -> Self {
        let cancel = CancelToken::new();
        Self {
            request,
            misplaced_option: None,
            threads: None,
            engine: Engine::Auto,
            observer: None,
            cancel,
        }
    }

    /// Records that `option` was set although the job's command does not have it. The job will fail
    /// with that error when it is executed.
    fn record_unsupported_option(&mut self, option: &str, commands_with_it: &str) {
        let error = no_such_option(
            self.command_name(),
            option,
            &format!("it is for {commands_with_it}"),
        );
        self.misplaced_option.get_or_insert(error);
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            request,
            threads,
            engine,
            ..
        } = self;
        f.debug_struct("Job")
            .field("request", request)
            .field("threads", threads)
            .field("engine", engine)
            .finish_non_exhaustive()
    }
}

fn to_strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}
