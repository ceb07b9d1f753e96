//! Finds where to search in a range that is far wider than the parameter's starting value.
//!
//! An evolution at the scale of such a range would step right over the values near the start. So
//! one player first tries a *ladder* of values, whose *rungs* lie at growing distances from it.

use super::learner::Learner;
use super::tryout::{SeededGames, mean_over_tables, most_players};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::scenario::{ParamRange, magnitude};
use crate::search::Gene;
use crate::stats::{Estimate, is_significant};

/// The start may also be far too large, so this many rungs lie at a half of it, a quarter and so
/// on. It is a judgement: they reach a value that is 256 times smaller.
const HALVINGS: i32 = 8;

/// A ladder takes its parameter's share of the budget, divided by this. A judgement.
const LADDER_DIVISOR: u64 = 10;

/// Plays a ladder for each parameter whose range is too coarse a scale for its value in `start`,
/// and sets the start and scale of that parameter's gene. Returns the games played at each table.
///
/// The gene starts at the best rung only if that surely gains. Its scale is twice the stretch
/// beyond which every rung is clearly worse, so that candidates get past a false peak in it.
pub(super) fn fit_genes(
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
        let rungs = rungs_around(start[param], range, &learners[0]);
        let mut games = budget.games / LADDER_DIVISOR / (start.len() * rungs.len()) as u64;
        games -= games % most_players(learners);
        if games == 0 {
            continue;
        }
        let mut candidates = vec![start.to_vec(); rungs.len()];
        for (candidate, &rung) in candidates.iter_mut().zip(&rungs) {
            candidate[param] = rung;
        }
        // Gains are measured from the first candidate, so the starting value goes there.
        let start_rung = rungs.partition_point(|&rung| rung < start[param]);
        candidates.swap(0, start_rung);
        let each = budget.step("ladder", ladders, games);
        let runner = runner.within(Scope::Ladder(ladders));
        let mut gains = mean_over_tables(learners, &runner, |learner, runner| {
            learner.gains(&candidates, each, runner)
        })?;
        gains.swap(0, start_rung);
        ladders += 1;
        played += games * rungs.len() as u64;

        let best = best_rung(&gains, start_rung);
        let mut lowest = best;
        let mut highest = best;
        for (rung, gain) in gains.iter().enumerate() {
            if !is_significant(&gains[best].less(gain), rungs.len()) {
                lowest = lowest.min(rung);
                highest = highest.max(rung);
            }
        }
        let stretch = rungs[(highest + 1).min(rungs.len() - 1)] - rungs[lowest.saturating_sub(1)];
        genes[param].scale = (2.0 * stretch / range.width()).min(1.0);
        if gains[best].low > 0.0 {
            genes[param].start = range.share(rungs[best]);
        }
    }
    Ok(played)
}

/// The values to try, in rising order. Their distances from `start` double from a quarter of its
/// size, out to both ends of the range.
fn rungs_around(start: f64, range: &ParamRange, learner: &Learner) -> Vec<f64> {
    let mut rungs = vec![start, range.low, range.high];
    for halvings in 1..=HALVINGS {
        rungs.push(learner.nearest(range, start / f64::from(1 << halvings)));
    }
    let mut distance = magnitude(start) / 4.0;
    while distance < range.width() {
        rungs.push(learner.nearest(range, start - distance));
        rungs.push(learner.nearest(range, start + distance));
        distance *= 2.0;
    }
    rungs.sort_by(f64::total_cmp);
    rungs.dedup();
    rungs
}

/// The rung with the highest gain. Of equal ones, it is the nearest to the rung `start`.
fn best_rung(gains: &[Estimate], start: usize) -> usize {
    let mut best = start;
    for (rung, gain) in gains.iter().enumerate() {
        let is_nearer = rung.abs_diff(start) < best.abs_diff(start);
        if gain.value > gains[best].value || (gain.value == gains[best].value && is_nearer) {
            best = rung;
        }
    }
    best
}
