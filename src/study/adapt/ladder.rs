//! Finds where to search in a range that is far wider than the parameter's starting value.
//!
//! An evolution at the scale of such a range would step right over the values near the start. So
//! one player first tries a *ladder* of values, whose *rungs* lie at growing distances from it.

use super::learner::{Learner, ParamValues};
use super::tryout::{SeededGames, mean_over_tables};
use crate::engine::Runner;
use crate::error::Result;
use crate::scenario::magnitude;
use crate::search::Gene;
use crate::stats::{Estimate, is_significant};

/// The start may also be far too large, so this many rungs lie at a half of it, a quarter and so
/// on. It is a judgement: they reach a value that is 256 times smaller.
const HALVINGS: i32 = 8;

pub(super) struct Ladder {
    /// The parameter's index among the learner's ranges.
    param: usize,
    /// The values to try, in rising order.
    pub rungs: Vec<f64>,
    /// The index of the rung that is the starting value.
    start: usize,
}

impl Ladder {
    /// The distances from the start double from a quarter of its size, out to both ends.
    pub fn new(learner: &Learner, param: usize, start: f64) -> Self {
        let range = &learner.ranges[param];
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
        Self { param, start: rungs.partition_point(|&rung| rung < start), rungs }
    }

    /// Plays each rung, with the other parameters at `values`, and sets the start and scale of the
    /// parameter's `gene`.
    ///
    /// The start moves to the best rung only if that surely gains. The scale is twice the stretch
    /// beyond which every rung is clearly worse, so that candidates get past a false peak in it.
    pub fn fit(
        &self,
        gene: &mut Gene,
        learners: &[Learner],
        values: &ParamValues,
        each: SeededGames,
        runner: &Runner,
    ) -> Result<()> {
        let mut candidates = vec![values.clone(); self.rungs.len()];
        for (candidate, &rung) in candidates.iter_mut().zip(&self.rungs) {
            candidate[self.param] = rung;
        }
        // Gains are measured from the first candidate.
        candidates.swap(0, self.start);
        let mut gains = mean_over_tables(learners, runner, |learner, runner| learner.gains(&candidates, each, runner))?;
        gains.swap(0, self.start);

        let best = self.best_rung(&gains);
        let mut not_worse = vec![best];
        for (rung, gain) in gains.iter().enumerate() {
            if !is_significant(&gains[best].less(gain), gains.len()) {
                not_worse.push(rung);
            }
        }
        not_worse.sort_unstable();
        let low = self.rungs[not_worse[0].saturating_sub(1)];
        let high = self.rungs[(not_worse[not_worse.len() - 1] + 1).min(gains.len() - 1)];
        let range = &learners[0].ranges[self.param];
        gene.scale = (2.0 * (high - low) / range.width()).min(1.0);
        if gains[best].low > 0.0 {
            gene.start = range.share(self.rungs[best]);
        }
        Ok(())
    }

    /// The rung with the highest gain. Of equal ones, it is the nearest to the start.
    fn best_rung(&self, gains: &[Estimate]) -> usize {
        let mut nearest_first: Vec<usize> = (0..gains.len()).collect();
        nearest_first.sort_by_key(|rung| rung.abs_diff(self.start));
        let mut best = self.start;
        for rung in nearest_first {
            if gains[rung].value > gains[best].value {
                best = rung;
            }
        }
        best
    }
}
