//! A run that shows its result again and again as the games come in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Document, Job, Scenario};
use crate::engine::Recording;
use crate::error::Result;
use crate::experiment::Run;
use crate::model::CancelToken;

/// The first stage plays this share of the games, within the bounds below.
/// So a table that searches, and plans few games, starts with few.
const FIRST_SHARE: u64 = 500;
const FIRST_GAMES: [u64; 2] = [8, 1000];
/// A stage ends with at most this many times the games of the last, and takes about this long.
const GROWTH: u64 = 8;
const STAGE_TIME: Duration = Duration::from_millis(250);
/// The cores stay free this long after the first stage, so that a browser on the same machine can paint it.
const PAINT_TIME: Duration = Duration::from_millis(60);

/// The result of the games so far.
pub(crate) struct Stage {
    pub run: Document,
    /// A diff from the pinned scenario, on the same games.
    pub changes: Option<Document>,
    pub is_last: bool,
}

/// Plays a scenario's own table in stages, each going on from the last one's tallies. So the last stage is the result of
/// a plain run. The diff from a pinned scenario plays both versions apart from that run.
pub(crate) fn run_live(
    scenario: &Scenario,
    pinned: Option<&Scenario>,
    cancel: &CancelToken,
    mut show: impl FnMut(Stage),
) -> Result<()> {
    let scenario = Scenario(scenario.0.without_across());
    let planned = Run::planned_games(&scenario.0, &scenario.0.resolve()?.table);
    let (mut of_run, mut of_diff) = (None, None);
    let (mut played, mut games) = (0, (planned / FIRST_SHARE).clamp(FIRST_GAMES[0], FIRST_GAMES[1]).min(planned));
    while played < planned {
        let (started, mut now) = (Instant::now(), scenario.clone().games(games)?);
        let run = go_on(Job::run(&now), &mut of_run, cancel)?;
        now.0.goals.clear();
        let diff = pinned.map(|pinned| {
            let mut before = Scenario(pinned.0.without_across()).seed(now.0.seed).rotate(now.0.rotate).games(games)?;
            before.0.goals.clear();
            go_on(Job::diff(&before, &now), &mut of_diff, cancel)
        });
        let changes = diff.transpose()?;
        let in_time = (games - played) as f64 * STAGE_TIME.as_secs_f64() / started.elapsed().as_secs_f64();
        show(Stage { run, changes, is_last: games == planned });
        if played == 0 && games < planned {
            std::thread::sleep(PAINT_TIME);
        }
        (played, games) = (games, (games + (in_time as u64).clamp(1, games * (GROWTH - 1))).min(planned));
    }
    Ok(())
}

fn go_on(job: Job, recording: &mut Option<Arc<Recording>>, cancel: &CancelToken) -> Result<Document> {
    let mut prepared = job.cancel_with(cancel).prepare()?;
    *recording = prepared.record_in(recording.take())?;
    let document = prepared.execute()?;
    cancel.check().map(|()| document)
}
