//! What to find out.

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
    BreakdownRequest, Command, CompareRequest, Format1Request, InitRequest, ListRequest, Observer,
    Progress, ReplayRequest, Request, RunRequest, Shard, SolveRequest, StoredRequest, StudyOptions,
    SweepRequest, TrainRequest, TuneRequest, no_such_option,
};
use crate::scenario::{Goal, read_scenario_or_result};
use crate::vector::Engine;

/// Rises when a reader of older stored jobs would misread a new one.
const FORMAT: u64 = 2;

/// A question, most often about a [`Scenario`], as the command of the same name asks it.
///
/// Everything is checked when it is executed, before the first game. An option that the command
/// does not have is an error.
#[derive(Clone)]
#[must_use = "a job does nothing until it is executed"]
pub struct Job {
    request: Request,
    /// The first option that was given and that its command does not have.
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
    /// What happens at this table?
    pub fn run(scenario: &Scenario) -> Self {
        Self::new(Command::Run(RunRequest::default()), &[scenario])
    }

    /// Which of these strategies, by name or file, is best, and against whom? With fewer than two,
    /// the table's own and the bundled ones join in.
    ///
    /// The scenario's goals are about its own table, which is not played. Give the ranking its own
    /// with [`Self::goals`].
    pub fn compare(scenario: &Scenario, strategies: &[&str]) -> Self {
        let request = CompareRequest {
            strategies: owned(strategies),
            ..CompareRequest::default()
        };
        Self::new(Command::Compare(request), &[scenario])
    }

    /// What changes from `first` to `second`? Both play the first one's deals. Goals judge the
    /// second, and are its own if it has any.
    pub fn diff(first: &Scenario, second: &Scenario) -> Self {
        Self::new(Command::Diff, &[first]).also(second)
    }

    /// Adds another scenario to a diff, which then shows each later one beside the first. Goals
    /// judge each of those.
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

    /// How do results move with these keys? Each is `KEY=VALUES`, such as `sight=0..2` or
    /// `finish=first,round`.
    pub fn sweep(scenario: &Scenario, vary: &[&str]) -> Self {
        Self::new(
            Command::Sweep(SweepRequest {
                vary: owned(vary),
                show: Vec::new(),
            }),
            &[scenario],
        )
    }

    /// What is the smallest change to these keys, each `KEY=VALUES`, that meets the goals? See
    /// [`Document::best_change`].
    pub fn tune(scenario: &Scenario, vary: &[&str]) -> Self {
        Self::new(
            Command::Tune(TuneRequest {
                vary: owned(vary),
                budget: None,
            }),
            &[scenario],
        )
    }

    /// How is this game played well? Trains a strategy, by name or file, to stable play: within the
    /// ranges of its `[train]`, and each `PARAM=LOW..HIGH` of `vary`. See
    /// [`Document::best_change`], and the metric `exploitability`.
    pub fn train(scenario: &Scenario, strategy: &str, vary: &[&str]) -> Self {
        let request = TrainRequest {
            strategy: strategy.into(),
            vary: owned(vary),
            ..TrainRequest::default()
        };
        Self::new(Command::Train(request), &[scenario])
    }

    /// How do players fare, grouped by one or two facts or expressions, such as `ace_pips` or
    /// `seat, lead > 0`? See [`Self::at`], [`Self::only_where`], [`Self::show`] and the table
    /// `groups`.
    #[cfg(feature = "breakdown")]
    pub fn breakdown(scenario: &Scenario, by: &str) -> Self {
        Self::new(Command::Breakdown(BreakdownRequest::default()), &[scenario]).by(by)
    }

    /// Is the game balanced, and what should change? [`Document::files`] gives the page.
    #[cfg(feature = "report")]
    pub fn report(scenario: &Scenario) -> Self {
        Self::new(Command::Report, &[scenario])
    }

    /// What happened in this game of the run, counted from 0?
    pub fn replay(scenario: &Scenario, game: u64) -> Self {
        Self::replay_pick(scenario, &game.to_string())
    }

    /// What happened in the `first`, `shortest`, `median` or `longest` game of the run? With
    /// [`Self::only_where`] or [`Self::at`], only games that have such a player count.
    pub fn replay_pick(scenario: &Scenario, game: &str) -> Self {
        let request = ReplayRequest {
            game: Some(game.into()),
            ..ReplayRequest::default()
        };
        Self::new(Command::Replay(request), &[scenario])
    }

    /// What are the exact odds? Where they depend on the deal, they are for that of `game`.
    pub fn solve(scenario: &Scenario, game: u64) -> Self {
        Self::new(Command::Solve(SolveRequest { game }), &[scenario])
    }

    /// What are the rules of this scenario, for its players? What differs from the game as written
    /// is marked.
    pub fn rules(scenario: &Scenario) -> Self {
        Self::new(Command::Rules, &[scenario])
    }

    /// What can be edited in this game, or in every game? Keys, strategies, features and metrics.
    pub fn list(game: Option<&str>) -> Self {
        Self::new(
            Command::List(ListRequest {
                game: game.map(Into::into),
            }),
            &[],
        )
    }

    /// A scenario and a strategy of this game, to edit. The result has only [`Document::files`].
    pub fn init(game: &str) -> Self {
        Self::new(
            Command::Init(InitRequest {
                game: game.into(),
                from: None,
            }),
            &[],
        )
    }

    /// Makes the strategy of [`Self::init`] a copy of this bundled one.
    pub fn starting_from(mut self, strategy: &str) -> Self {
        match &mut self.request.command {
            Command::Init(init) => init.from = Some(strategy.into()),
            _ => self.refuse("from", "`init`"),
        }
        self
    }

    /// The result of the job whose [shards](Self::shard) are in these files or folders.
    pub fn merge(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::new(
            Command::Merge(files.into_iter().map(Into::into).collect()),
            &[],
        )
    }

    /// Plays only part `index`, from 1, of `count` parts of a run, a comparison, a diff, a sweep
    /// or a breakdown. The result has only [`Document::files`]: one, for [`Self::merge`].
    pub fn shard(mut self, index: u64, count: u64) -> Result<Self> {
        self.request.options.shard = Some(Shard::new(index, count)?);
        Ok(self)
    }

    /// Judges the result by these goals, such as `seat_gap < 0.02`, in place of the scenario's.
    pub fn goals(mut self, goals: &[&str]) -> Result<Self> {
        let goals = goals
            .iter()
            .map(|goal| Goal::parse(goal))
            .collect::<Result<_>>()?;
        if let Some(first) = self.request.scenarios.first_mut() {
            first.goals = goals;
        }
        Ok(self)
    }

    /// Plays at every combination of these, in place of the scenario's own `across`. Each is
    /// `KEY=VALUES`, such as `players=3..5` or `strategy=greedy,expert`. A goal is met only if it
    /// is met at all of them.
    pub fn across(mut self, tables: &[&str]) -> Self {
        self.request.options.across = owned(if tables.is_empty() { &["none"] } else { tables });
        self
    }

    /// Plays until the rates of wins, deaths and passes are known to within ± this, in place of the
    /// scenario's games.
    pub fn precision(mut self, precision: f64) -> Self {
        self.request.options.precision = Some(precision.to_string());
        self
    }

    /// Lets the players of a run, a diff, a sweep, a breakdown or a search adapt to each set of
    /// rules. `STRATEGY` trains it again, `STRATEGY.PARAM=VALUES` confines that training to one
    /// parameter's values, and `none` holds all players fixed, whatever the scenario says.
    pub fn adapt(mut self, values: &str) -> Self {
        self.request.options.adapt = vec![values.into()];
        self
    }

    /// Adds the table `explain` to a run: how often each strategy rule decided.
    pub fn explain(mut self) -> Self {
        match &mut self.request.command {
            Command::Run(run) => run.explain = true,
            _ => self.refuse("explain", "`run`"),
        }
        self
    }

    /// Compares against a table of this strategy only, and not against all equally. A training
    /// finds the best reply to it.
    pub fn against(mut self, strategy: &str) -> Self {
        match &mut self.request.command {
            Command::Compare(CompareRequest { against, .. })
            | Command::Train(TrainRequest { against, .. }) => *against = Some(strategy.into()),
            _ => self.refuse("against", "`compare` and `train`"),
        }
        self
    }

    /// Ranks a comparison, or aims a training, by this metric, and not by `win_rate`.
    pub fn by(mut self, metric: &str) -> Self {
        match &mut self.request.command {
            Command::Compare(CompareRequest { by, .. })
            | Command::Train(TrainRequest { by, .. })
            | Command::Breakdown(BreakdownRequest { by, .. }) => *by = vec![metric.into()],
            _ => self.refuse("by", "`compare`, `train` and `breakdown`"),
        }
        self
    }

    /// Adds a metric to those that a sweep prints and draws, or a measure to a breakdown, in place
    /// of the usual.
    pub fn show(mut self, metric: &str) -> Self {
        match &mut self.request.command {
            Command::Sweep(SweepRequest { show, .. })
            | Command::Breakdown(BreakdownRequest { show, .. }) => show.push(metric.into()),
            _ => self.refuse("show", "`sweep` and `breakdown`"),
        }
        self
    }

    /// Takes the players still playing at the end of this round, with their features as they stood
    /// then.
    pub fn at(mut self, round: u64) -> Self {
        match &mut self.request.command {
            Command::Breakdown(BreakdownRequest { players, .. })
            | Command::Replay(ReplayRequest { players, .. }) => players.at = Some(round),
            _ => self.refuse("at", "`breakdown` and `replay`"),
        }
        self
    }

    /// Takes only the players for whom this holds, such as `ace_pips >= 3` or `fate == 'eaten'`.
    pub fn only_where(mut self, condition: &str) -> Self {
        match &mut self.request.command {
            Command::Breakdown(BreakdownRequest { players, .. })
            | Command::Replay(ReplayRequest { players, .. }) => {
                players.conditions = vec![condition.into()]
            }
            _ => self.refuse("where", "`breakdown` and `replay`"),
        }
        self
    }

    /// Caps the games of a search or a training.
    pub fn budget(mut self, games: u64) -> Self {
        match &mut self.request.command {
            Command::Tune(TuneRequest { budget, .. })
            | Command::Train(TrainRequest { budget, .. }) => *budget = Some(games.to_string()),
            _ => self.refuse("budget", "`tune` and `train`"),
        }
        self
    }

    /// Plays on 1 to 1,024 threads, instead of one for each core. The result is the same.
    pub fn threads(self, threads: usize) -> Self {
        Self {
            threads: Some(threads),
            ..self
        }
    }

    /// Plays on this engine. The result is the same; an engine that cannot serve is an error.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Calls `observer` as the job starts, after each batch of games, and with each new set of
    /// estimates. The calls come from the job's threads, one at a time, and the games wait for
    /// them.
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

    /// Checks the scenario, then answers the question.
    pub fn execute(&self) -> Result<Document> {
        self.prepare()?.execute()
    }

    /// Checks the job, and writes it with every file that it reads, for [`Self::from_json`] on any
    /// machine. Threads, engine, observer and token are left out. A strategy in Rust is an error,
    /// and so is a merge.
    pub fn to_json(&self) -> Result<String> {
        if let Command::Merge(_) = self.request.command {
            return Err(Error::input(
                "a stored job cannot be a merge, which reads files on the disk",
            ));
        }
        // Preparing reads the files that the options name.
        Self {
            engine: Engine::Auto,
            threads: Some(1),
            cancel: CancelToken::new(),
            ..self.clone()
        }
        .prepare()?;
        self.prepared_json()
    }

    /// [`Self::to_json`] for a job that has been prepared, or whose clone has.
    pub(crate) fn prepared_json(&self) -> Result<String> {
        let stored = StoredJob {
            format: FORMAT,
            request: self.request.stored()?,
        };
        serde_json::to_string(&stored)
            .map_err(|error| Error::failure(format!("cannot write the job: {error}")))
    }

    /// Reads what [`Self::to_json`] wrote. The job never reads the disk.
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
        Ok(Self::of(stored.load(&REGISTRY, false)?))
    }

    /// The same, from a file.
    pub(crate) fn from_file(path: &Path) -> Result<Self> {
        Self::from_json(&read_scenario_or_result(path)?.text)
    }

    /// Checks all input, and plays nothing.
    pub(crate) fn prepare(&self) -> Result<Prepared> {
        if let Some(error) = &self.misplaced_option {
            return Err(error.clone());
        }
        // These commands play no games, so they need neither threads nor an engine.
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
        // A scenario's goals are about its own table, which a comparison does not play.
        if let (Command::Compare(_), [scenario]) = (&command, &mut scenarios[..]) {
            scenario.goals.clear();
        }
        Self::of(Request {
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

    fn of(request: Request) -> Self {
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

    /// Notes that the command has no such option, which makes the job fail when it is executed.
    fn refuse(&mut self, option: &str, commands_with_it: &str) {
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

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.into()).collect()
}
