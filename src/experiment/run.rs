//! `run`: what happens at one table, or at each of several.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::game_log::{self, GameLog};
use crate::engine::{Design, EventSink, RowSink, Runner, Sample};
use crate::error::{Error, Result};
use crate::model::{RowColumn, TableConfig, unless_cancelled};
use crate::request::RunRequest;
use crate::scenario::Scenario;
use crate::stats::Summary;
use crate::study::{
    Axes, CellKey, Cells, Effort, PlayedGroup, Probe, Study, adapted_scenario, games_to_play,
};

/// A million games give every rate to within a tenth of a percentage point.
const USUAL_GAMES: u64 = 1_000_000;

/// Optional callbacks that receive the games of a one-table run, for a game log and an event log.
#[derive(Default)]
pub(crate) struct LogCallbacks<'a> {
    pub log: Option<Box<GameLog<'a>>>,
    /// Receives the events of the first `event_games` games.
    pub events: Option<Box<EventSink<'a>>>,
    pub event_games: u64,
}

/// A run whose input has all been checked.
pub(crate) struct RunPlan {
    study: Study,
    explains: bool,
}

pub(crate) struct RunResult {
    /// One cell for each table.
    pub cells: Cells,
    pub summary: Summary,
    /// The designs and the tally behind each table's cell. They give details that the cell's
    /// metrics lack, such as the distribution of game lengths.
    pub groups: Vec<PlayedGroup>,
    pub rule_use: Option<RuleUse>,
}

/// How often each rule of the strategies decided.
pub(crate) struct RuleUse {
    pub games: u64,
    /// How many decisions each rule made, indexed by strategy name, kind of decision and rule.
    /// After a decision's rules comes one more count, for the times when its default was used.
    pub counts: BTreeMap<String, Vec<Vec<u64>>>,
}

/// The probe of `run`. It counts everything that a run's document shows, and passes each game's row
/// to the game log if there is one.
struct RunProbe<'a> {
    log: Option<Mutex<Box<GameLog<'a>>>>,
}

impl RunPlan {
    /// The most games in which a run counts how often each strategy rule decided. The limit is low
    /// because that counting needs the slow reference engine.
    pub const EXPLAINED_GAMES: u64 = 10_000;

    pub fn new(scenario: &Scenario, request: &RunRequest, runner: &Runner) -> Result<Self> {
        if request.explain && !scenario.across.is_empty() {
            return Err(several_tables_error(
                "rules can be explained for one table only",
            ));
        }
        let axes = Axes {
            by_map: true,
            ..Axes::of(scenario)
        };
        Ok(Self {
            study: Study::new(axes, USUAL_GAMES, runner)?,
            explains: request.explain,
        })
    }

    /// How many games a run plays at this table, if its players do not adapt.
    pub fn planned_games(scenario: &Scenario, table: &TableConfig) -> u64 {
        games_to_play(scenario, [table], USUAL_GAMES)
    }

    /// The columns that a [`GameLog`] receives. Fails if the run has several tables, because
    /// different tables may have different columns.
    pub fn log_columns(&self) -> Result<Vec<RowColumn>> {
        if self.study.has_several_tables() {
            return Err(several_tables_error("a log holds the games of one table"));
        }
        Ok(game_log::columns(
            self.study.tables[0].simulations[0].as_ref(),
        ))
    }

    /// Plays the run. If the job is cancelled, the result and the log cover an unbroken range of
    /// finished games that starts at game 0.
    pub fn measure(self, runner: &Runner, sinks: LogCallbacks<'_>) -> Result<RunResult> {
        let probe = RunProbe {
            log: sinks.log.map(Mutex::new),
        };
        let (cells, groups) = self.study.play(&probe, runner)?;
        let mut run = RunResult {
            summary: cells.summary(),
            cells,
            groups,
            rule_use: None,
        };
        if self.explains && !run.summary.is_partial {
            run.rule_use = unless_cancelled(run.count_rules(runner))?;
            run.summary.is_partial = run.rule_use.is_none();
        }
        if let Some(mut sink) = sinks.events.filter(|_| !run.summary.is_partial) {
            let told = run.replay_events_into_sink(sinks.event_games, &mut sink, runner);
            run.summary.is_partial = unless_cancelled(told)?.is_none();
        }
        Ok(run)
    }
}

impl Probe for RunProbe<'_> {
    type Reading = PlayedGroup;

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        design.track_details();
        Ok(())
    }

    fn read(&self, group: PlayedGroup) -> PlayedGroup {
        group
    }

    fn row_sink<'a>(&'a self, design: &'a Design) -> Option<Box<RowSink<'a>>> {
        let log = self.log.as_ref()?;
        let set_up_columns = design.seatings()[0].set_up_columns();
        Some(Box::new(move |first_deal, rows| {
            let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
            game_log::append(&mut *log, design, &set_up_columns, first_deal, rows)
        }))
    }
}

/// The methods in this block read only the first table, so they are for runs that have one table.
impl RunResult {
    /// The first table's counts, from which any estimate can be read, even one that is not a
    /// metric.
    pub fn sample(&self) -> Sample<'_> {
        self.groups[0].designs[0].sample(&self.groups[0].tally, 0)
    }

    /// The scenario with the number of games that gives this result again.
    pub fn repeatable_scenario(&self) -> Scenario {
        let scenario = self.cells.study.baseline();
        // The length of adapting players' training depends on the games or precision that were
        // asked for. So if players adapt, repeat that request and not the number of games played.
        match (scenario.seated_adapt(), self.cells.study.tables[0].effort) {
            (None, _) => scenario.with_games(self.cells.all()[0].games.max(1)),
            (Some(_), Effort::Games(games)) => scenario.with_games(games),
            (Some(_), Effort::Precision(_)) => scenario.clone(),
        }
    }

    /// [`Self::repeatable_scenario`], with any adapting players set to the values from their first
    /// training. The example games to replay, and the counts of rule use, come from this scenario.
    pub fn played_scenario(&self) -> Result<Scenario> {
        adapted_scenario(
            &self.repeatable_scenario(),
            self.cells.all()[0].adapted.as_ref(),
            0,
        )
    }

    fn count_rules(&self, runner: &Runner) -> Result<RuleUse> {
        let PlayedGroup { designs, tally, .. } = &self.groups[0];
        let design = &designs[0];
        let played = tally.trainings.first().unwrap_or(tally).deals;
        let deals = played.min(design.deals_for(RunPlan::EXPLAINED_GAMES));
        Ok(RuleUse {
            games: design.games_in(deals),
            counts: runner.count_rules(design, deals)?,
        })
    }

    /// Plays the first games again, at most `most_games` of them, and gives `sink` their events.
    fn replay_events_into_sink(
        &self,
        most_games: u64,
        sink: &mut EventSink<'_>,
        runner: &Runner,
    ) -> Result<()> {
        let games = most_games.min(self.cells.all()[0].games);
        runner.announce_games(games);
        let designs = &self.groups[0].designs;
        if let [design] = &designs[..] {
            return runner.tell(design, 0..games, sink);
        }
        for (design, deals) in designs
            .iter()
            .zip(self.cells.study.tables[0].effort.split_deals(designs))
        {
            let end = design.games_in(deals.end).min(games);
            runner.tell(design, design.games_in(deals.start)..end, sink)?;
        }
        Ok(())
    }
}

fn several_tables_error(why: &str) -> Error {
    let error = Error::input(format!("{why}, but `across` gives several"));
    error
        .help("set one table's values, and leave the others out")
        .example("across", "none")
}
