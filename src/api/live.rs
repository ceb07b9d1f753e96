//! A run that shows its result again and again as the games come in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Document, Job, Scenario};
use crate::engine::Recording;
use crate::error::Result;
use crate::experiment::RunPlan;
use crate::model::CancelToken;

/// The first stage plays this share of the games, within the bounds below.
/// So a table that searches, and plans few games, starts with few.
const FIRST_SHARE: u64 = 500;
const FIRST_GAMES: [u64; 2] = [8, 1000];
/// A stage ends with at most this many times the games of the last, and takes about this long.
const GROWTH: u64 = 8;
const STAGE_TIME: Duration = Duration::from_millis(250);
/// The cores stay free this long after the first stage, so that a browser on the same machine can
/// paint it.
const PAINT_TIME: Duration = Duration::from_millis(60);

/// The result of the games so far.
pub(crate) enum Stage {
    /// Of the scenario's own table, with its players held fixed.
    Figures {
        run: Document,
        /// A diff from the pinned scenario, on the same games.
        changes: Option<Box<Document>>,
        is_last: bool,
    },
    /// A run of the whole scenario, if it has goals that other tables or adapting players bear on.
    Goals(Document),
}

/// Plays a scenario in stages, each going on from the last one's tallies. So the last stage of each
/// kind is the result of a plain run. The two kinds take turns.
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
            std::thread::sleep(PAINT_TIME);
        }
        // Training cannot be done in stages, so it waits until the figures are finished.
        if let Some(live) = goals
            .as_mut()
            .filter(|live| !live.trains() || figures.pace.is_done())
        {
            show(live.play_stage(cancel)?);
        }
        goals.take_if(|live| live.pace.is_done());
    }
}

/// How many games each stage plays.
struct Pace {
    planned: u64,
    played: u64,
    /// The games that will have been played at the end of the next stage.
    next: u64,
}

impl Pace {
    fn new(planned: u64) -> Self {
        let first = (planned / FIRST_SHARE).clamp(FIRST_GAMES[0], FIRST_GAMES[1]);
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
            (self.next - self.played) as f64 * STAGE_TIME.as_secs_f64() / took.as_secs_f64();
        let more = (games_in_time as u64).clamp(1, self.next * (GROWTH - 1));
        self.played = self.next;
        self.next = (self.next + more).min(self.planned);
    }
}

struct LiveFigures {
    scenario: Scenario,
    pinned: Option<Scenario>,
    pace: Pace,
    of_run: Option<Arc<Recording>>,
    of_diff: Option<Arc<Recording>>,
}

impl LiveFigures {
    fn new(scenario: &Scenario, pinned: Option<&Scenario>) -> Result<Self> {
        let own = scenario.0.own_table();
        let pace = Pace::new(RunPlan::planned_games(&own, &own.resolve()?.table));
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

    /// The diff from a pinned scenario plays both versions apart from the run.
    fn play_stage(&mut self, cancel: &CancelToken) -> Result<Stage> {
        let started = Instant::now();
        let now = self.scenario.clone().games(self.pace.next)?;
        let run = go_on(Job::run(&now), &mut self.of_run, cancel)?;
        let mut changes = None;
        if let Some(pinned) = &self.pinned {
            let before = pinned.clone().games(self.pace.next)?;
            let diff = Job::diff(&before, &now).goals(&[])?;
            changes = Some(Box::new(go_on(diff, &mut self.of_diff, cancel)?));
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
    pace: Pace,
    recording: Option<Arc<Recording>>,
}

impl LiveGoals {
    /// `None` if the figures of its own table settle its goals.
    fn new(scenario: &Scenario) -> Result<Option<Self>> {
        let own_table_keeps_goals = scenario.0.own_table().goals.len() == scenario.0.goals.len();
        if own_table_keeps_goals {
            return Ok(None);
        }
        // No stage may play more games at a table than the last one does.
        let mut fewest_games = u64::MAX;
        for table in scenario.0.table_scenarios()? {
            let planned = RunPlan::planned_games(&table, &table.resolve()?.table);
            fewest_games = fewest_games.min(planned);
        }
        let mut live = Self {
            scenario: scenario.clone(),
            pace: Pace::new(fewest_games),
            recording: None,
        };
        if live.trains() {
            live.pace.next = live.pace.planned;
        }
        Ok(Some(live))
    }

    fn trains(&self) -> bool {
        self.scenario.0.adapt.is_some()
    }

    fn play_stage(&mut self, cancel: &CancelToken) -> Result<Stage> {
        let started = Instant::now();
        let is_last = self.pace.next == self.pace.planned;
        // In the last stage each table plays its own usual number of games.
        let now = if is_last {
            self.scenario.clone()
        } else {
            self.scenario.clone().games(self.pace.next)?
        };
        let run = go_on(Job::run(&now), &mut self.recording, cancel)?;
        self.pace.end_stage(started.elapsed());
        Ok(Stage::Goals(run))
    }
}

fn go_on(
    job: Job,
    recording: &mut Option<Arc<Recording>>,
    cancel: &CancelToken,
) -> Result<Document> {
    let mut prepared = job.cancel_with(cancel).prepare()?;
    match recording {
        Some(earlier) => prepared.go_on_from(earlier.clone()),
        None => *recording = prepared.record()?,
    }
    let document = prepared.execute()?;
    cancel.check().map(|()| document)
}
