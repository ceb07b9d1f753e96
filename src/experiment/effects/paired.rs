//! Plays many changes to one scenario, each alone and all on the same deals.

use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::scenario::{Override, Scenario};
use crate::study::{Axes, Change, Study, USUAL_GAMES_EACH, WantedMetrics};

/// The most changes in one study. A batch of games holds rows for each, so this bounds the memory
/// when a sheet has thousands of keys. We chose this value by judgement, and did not measure it.
const MOST_CHANGES_PER_STUDY: usize = 48;

/// What one change does to each metric, with the index of the table. A table that a cancelled job
/// did not reach is left out.
pub(in crate::experiment) type ChangesByTable = Vec<(usize, Change)>;

/// Plays `baseline` and each of `changes` to it, which the rules must allow. A change under which a
/// game file fails in play gives that error in place of its figures.
pub(in crate::experiment) fn play_each_change(
    baseline: &Scenario,
    changes: &[Override],
    metrics: &[String],
    runner: &Runner,
) -> Result<Vec<Result<ChangesByTable, Error>>> {
    let mut outcomes = Vec::new();
    for some in changes.chunks(MOST_CHANGES_PER_STUDY) {
        match (play_together(baseline, some, metrics, runner), some) {
            (Ok(played), _) => outcomes.extend(played.into_iter().map(Ok)),
            (Err(error), _) if error.failed_game().is_none() => return Err(error),
            (Err(error), [_]) => outcomes.push(Err(error)),
            (Err(_), _) => {
                for half in some.chunks(some.len().div_ceil(2)) {
                    outcomes.extend(play_each_change(baseline, half, metrics, runner)?);
                }
            }
        }
    }
    Ok(outcomes)
}

fn play_together(
    baseline: &Scenario,
    changes: &[Override],
    metrics: &[String],
    runner: &Runner,
) -> Result<Vec<ChangesByTable>> {
    let mut by_change = vec![Vec::new(); changes.len()];
    if runner.cancel.is_cancelled() {
        return Ok(by_change);
    }
    let mut versions = vec![baseline.clone()];
    versions[0].goals.clear();
    for change in changes {
        versions.push(baseline.with(change)?);
    }
    let study = Study::new(Axes::of_versions(versions), USUAL_GAMES_EACH, runner)?;
    let cells = study.measure(&WantedMetrics::named(metrics), &runner.next_round().quiet())?;
    for cell in cells.all() {
        for metric in metrics.iter().filter(|_| cell.games > 0) {
            if let Some(change) = cell.change(metric) {
                by_change[cell.key.version - 1].push((cell.key.table, change.clone()));
            }
        }
    }
    Ok(by_change)
}
