//! Finds where to search in a range that is far wider than the parameter's starting value.
//!
//! An evolution that scatters its candidates over such a range would step right over the values
//! near the start. So one player first tries a *ladder*: a coarse scan of the one parameter, whose
//! values (the *rungs*) lie at doubling distances from the starting value.

use super::learner::Learner;
use super::tryout::{SeededGames, mean_over_tables, most_players};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::scenario::{ParamRange, magnitude};
use crate::search::Gene;
use crate::stats::{Estimate, is_significant};

/// A parameter's starting value may be far too large, so the coarse scan also tries this many
/// successive halvings of it. We chose eight by judgement: they reach a value 256 times smaller.
const START_VALUE_HALVINGS: i32 = 8;

/// The coarse scans of parameters before an evolution use at most the training's games divided by
/// this. Each parameter has an equal part. We chose this value by judgement, and did not measure
/// it.
const COARSE_SCAN_BUDGET_DIVISOR: u64 = 10;

/// Finds where the evolution should search for each parameter whose range is far wider than its
/// value in `start`. Plays a coarse scan of values of that parameter, and sets the `start` and
/// `scale` of its entry in `genes`. Returns the games played at each table.
///
/// The start moves to the best scanned value only if that value is significantly better. The scale
/// is twice the width of the interval outside which all scanned values are clearly worse than the
/// best, so that candidates can get past a local optimum.
pub(super) fn narrow_genes_by_coarse_scan(
    genes: &mut [Gene],
    learners: &[Learner],
    start: &[f64],
    budget: SeededGames,
    runner: &Runner,
) -> Result<u64> {
    let mut ladders = 0;
    let mut played = 0;
    for (param, range) in learners[0].ranges.iter().enumerate() {
        if range.width_near(start[param]) >= range.width() {
            continue;
        }
        let rungs = values_to_scan_around(start[param], range, &learners[0]);
        let mut games =
            budget.games / COARSE_SCAN_BUDGET_DIVISOR / (start.len() * rungs.len()) as u64;
        games -= games % most_players(learners);
        if games == 0 {
            continue;
        }
        let mut candidates = vec![start.to_vec(); rungs.len()];
        for (candidate, &rung) in candidates.iter_mut().zip(&rungs) {
            candidate[param] = rung;
        }
        // `Learner::gains` compares each candidate with the one at index 0, so move the candidate
        // with the parameter's starting value there.
        let start_rung = rungs.partition_point(|&rung| rung < start[param]);
        candidates.swap(0, start_rung);
        let each = budget.for_substep("ladder", ladders, games);
        let runner = runner.within(Scope::Ladder(ladders));
        let mut gains = mean_over_tables(learners, &runner, |learner, runner| {
            learner.gains_over_first_candidate(&candidates, each, runner)
        })?;
        gains.swap(0, start_rung);
        ladders += 1;
        played += games * rungs.len() as u64;

        let best = index_of_best_gain(&gains, start_rung);
        let mut lowest = best;
        let mut highest = best;
        for (rung, gain) in gains.iter().enumerate() {
            if !is_significant(&gains[best].minus_independent(gain), rungs.len()) {
                lowest = lowest.min(rung);
                highest = highest.max(rung);
            }
        }
        let stretch = rungs[(highest + 1).min(rungs.len() - 1)] - rungs[lowest.saturating_sub(1)];
        genes[param].scale = (2.0 * stretch / range.width()).min(1.0);
        if gains[best].low > 0.0 {
            genes[param].start = range.fraction_of_range(rungs[best]);
        }
    }
    Ok(played)
}

/// The values of one parameter to try in a coarse scan, in rising order: `start`, its successive
/// halvings, the ends of `range`, and values on both sides of `start` at distances that begin at a
/// quarter of its magnitude and keep doubling.
fn values_to_scan_around(start: f64, range: &ParamRange, learner: &Learner) -> Vec<f64> {
    let mut rungs = vec![start, range.low, range.high];
    for halvings in 1..=START_VALUE_HALVINGS {
        rungs.push(learner.round_to_allowed(range, start / f64::from(1 << halvings)));
    }
    let mut distance = magnitude(start) / 4.0;
    while distance < range.width() {
        rungs.push(learner.round_to_allowed(range, start - distance));
        rungs.push(learner.round_to_allowed(range, start + distance));
        distance *= 2.0;
    }
    rungs.sort_by(f64::total_cmp);
    rungs.dedup();
    rungs
}

/// The index of the highest of `gains`. A tie goes to the index that is nearest to `start`.
fn index_of_best_gain(gains: &[Estimate], start: usize) -> usize {
    let mut best = start;
    for (rung, gain) in gains.iter().enumerate() {
        let is_nearer = rung.abs_diff(start) < best.abs_diff(start);
        if gain.value > gains[best].value || (gain.value == gains[best].value && is_nearer) {
            best = rung;
        }
    }
    best
}
