//! Plays a scenario in stages of more and more games, and reports the result after each stage, so
//! that the workbench (the web page) can update its figures while the games are played.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Document, Job, Scenario};
use crate::engine::Recording;
use crate::error::Result;
use crate::experiment::RunPlan;
use crate::model::CancelToken;

/// The first stage of a live run plays the planned number of games divided by this number, kept
/// within `FIRST_STAGE_GAMES_RANGE`. So a table of slow, searching players, for which few games are
/// planned, starts with few games.
const FIRST_STAGE_GAMES_DIVISOR: u64 = 500;
const FIRST_STAGE_GAMES_RANGE: [u64; 2] = [8, 1000];
/// Each stage of a live run multiplies the total of games played by at most this factor. Within
/// that limit, a stage is sized to take about `TARGET_STAGE_TIME`.
const MAX_STAGE_GROWTH_FACTOR: u64 = 8;
const TARGET_STAGE_TIME: Duration = Duration::from_millis(250);
/// A live run pauses this long after its first stage, so that a browser on the same machine has
/// free cores to draw the first result.
const PAUSE_FOR_BROWSER_PAINT: Duration = Duration::from_millis(60);

/// An interim result of a live run, which covers all the games played so far.
pub(crate) enum Stage {
    /// The figures of the scenario's base table, ignoring its `across` and `adapt`.
    Figures {
        run: Document,
        /// The diff from the scenario that the user has pinned as a baseline, if there is one, to
        /// the current scenario. Both scenarios play the same deals.
        changes: Option<Box<Document>>,
        is_last: bool,
    },
    /// A run of the scenario with its `across` and `adapt`. It is sent only if the scenario has
    /// goals that depend on those further tables or on the adapting players.
    Goals(Document),
}

/// Plays a scenario in stages, and passes each stage's result to `show`. A stage adds to the
/// tallies of the stage before, so the final result equals that of an ordinary run. Stages for the
/// base table's figures alternate with stages for the goals (see [`Stage`]).
pub(crate) fn run_live(
    scenario: &Scenario,
    pinned: Option<&Scenario>,
    cancel: &CancelToken,
    mut show: impl FnMut(Stage),
) -> Result<()> {
    let mut figures = LiveFigures::new(scenario, pinned)?;
    let mut goals = LiveGoals::new(scenario)?;
    loop {
        let is_first = figures.pace.played == 0;
        if !figures.pace.is_done() {
            show(figures.play_stage(cancel)?);
        }
        if figures.pace.is_done() && goals.is_none() {
            return Ok(());
        }
        if is_first {
            std::thread::sleep(PAUSE_FOR_BROWSER_PAINT);
        }
        // If the goals need the players to be retrained, which cannot be split into stages, the
        // goals are played only after the last stage of the figures.
        if let Some(live) = goals
            .as_mut()
            .filter(|live| !live.retrains_players() || figures.pace.is_done())
        {
            show(live.play_stage(cancel)?);
        }
        goals.take_if(|live| live.pace.is_done());
    }
}

/// Tracks how many games a live run has played, and decides how many its next stage plays.
struct StageSchedule {
    planned: u64,
    played: u64,
    /// The games that will have been played at the end of the next stage.
    next: u64,
}

impl StageSchedule {
    fn new(planned: u64) -> Self {
        let first = (planned / FIRST_STAGE_GAMES_DIVISOR)
            .clamp(FIRST_STAGE_GAMES_RANGE[0], FIRST_STAGE_GAMES_RANGE[1]);
        Self {
            planned,
            played: 0,
            next: first.min(planned),
        }
    }

    fn is_done(&self) -> bool {
        self.played == self.planned
    }

    fn end_stage(&mut self, took: Duration) {
        let games_in_time =
            (self.next - self.played) as f64 * TARGET_STAGE_TIME.as_secs_f64() / took.as_secs_f64();
        let more = (games_in_time as u64).clamp(1, self.next * (MAX_STAGE_GROWTH_FACTOR - 1));
        self.played = self.next;
        self.next = (self.next + more).min(self.planned);
    }
}

struct LiveFigures {
    scenario: Scenario,
    pinned: Option<Scenario>,
    pace: StageSchedule,
    of_run: Option<Arc<Recording>>,
    of_diff: Option<Arc<Recording>>,
}

impl LiveFigures {
    fn new(scenario: &Scenario, pinned: Option<&Scenario>) -> Result<Self> {
        let own = scenario.0.own_table();
        let pace = StageSchedule::new(RunPlan::planned_games(&own, &own.resolve()?.table));
        let pinned = pinned.map(|pinned| {
            Scenario(pinned.0.own_table())
                .seed(own.seed)
                .rotate(own.rotate)
        });
        Ok(Self {
            scenario: Scenario(own),
            pinned,
            pace,
            of_run: None,
            of_diff: None,
        })
    }

    /// Plays the next stage of games. If a scenario is pinned as a baseline, the stage also plays a
    /// diff against it, as a separate job that does not reuse the run's games.
    fn play_stage(&mut self, cancel: &CancelToken) -> Result<Stage> {
        let started = Instant::now();
        let now = self.scenario.clone().games(self.pace.next)?;
        let run = execute_resuming(Job::run(&now), &mut self.of_run, cancel)?;
        let mut changes = None;
        if let Some(pinned) = &self.pinned {
            let before = pinned.clone().games(self.pace.next)?;
            let diff = Job::diff(&before, &now).goals(&[])?;
            changes = Some(Box::new(execute_resuming(diff, &mut self.of_diff, cancel)?));
        }
        self.pace.end_stage(started.elapsed());
        Ok(Stage::Figures {
            run,
            changes,
            is_last: self.pace.is_done(),
        })
    }
}

struct LiveGoals {
    scenario: Scenario,
    pace: StageSchedule,
    recording: Option<Arc<Recording>>,
}

impl LiveGoals {
    /// Returns `None` if the scenario's base table alone decides all its goals, so that the goals
    /// need no games of their own.
    fn new(scenario: &Scenario) -> Result<Option<Self>> {
        let own_table_keeps_goals = scenario.0.own_table().goals.len() == scenario.0.goals.len();
        if own_table_keeps_goals {
            return Ok(None);
        }
        // Plan the stages for the table with the fewest planned games. Otherwise an early stage
        // could play more games at that table than the final stage is meant to.
        let mut fewest_games = u64::MAX;
        for table in scenario.0.table_scenarios()? {
            let planned = RunPlan::planned_games(&table, &table.resolve()?.table);
            fewest_games = fewest_games.min(planned);
        }
        let mut live = Self {
            scenario: scenario.clone(),
            pace: StageSchedule::new(fewest_games),
            recording: None,
        };
        if live.retrains_players() {
            live.pace.next = live.pace.planned;
        }
        Ok(Some(live))
    }

    fn retrains_players(&self) -> bool {
        self.scenario.0.adapt.is_some()
    }

    fn play_stage(&mut self, cancel: &CancelToken) -> Result<Stage> {
        let started = Instant::now();
        let is_last = self.pace.next == self.pace.planned;
        // The last stage sets no number of games of its own, so that each table plays as many games
        // as it would in an ordinary run.
        let now = if is_last {
            self.scenario.clone()
        } else {
            self.scenario.clone().games(self.pace.next)?
        };
        let run = execute_resuming(Job::run(&now), &mut self.recording, cancel)?;
        self.pace.end_stage(started.elapsed());
        Ok(Stage::Goals(run))
    }
}

fn execute_resuming(
    job: Job,
    recording: &mut Option<Arc<Recording>>,
    cancel: &CancelToken,
) -> Result<Document> {
    let mut prepared = job.cancel_with(cancel).prepare()?;
    match recording {
        Some(earlier) => prepared.resume_from_recording(earlier.clone()),
        None => *recording = prepared.record()?,
    }
    let document = prepared.execute()?;
    cancel.check().map(|()| document)
}
