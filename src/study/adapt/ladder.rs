//! A look along the whole range of one parameter: one player tries values at growing distances from a start, out to the
//! ends of the range.

use super::learner::{Learner, Values};
use crate::engine::{Part, Runner};
use crate::error::Result;
use crate::model::{Player, TableConfig};
use crate::scenario::{ParamRange, magnitude};
use crate::stats::{Estimate, is_significant};

/// A start may also be far too large, so rungs lie at so many of its halves: a half, a quarter and so on.
const HALVES: i32 = 8;

pub struct Ladder {
    /// Among the learner's ranges.
    pub axis: usize,
    /// Rising, with the start among them.
    pub rungs: Vec<f64>,
    start: usize,
}

/// Where the search of one parameter begins, as shares of its range.
pub(crate) struct Footing {
    pub place: f64,
    /// The stretch that is worth searching.
    pub scale: f64,
}

impl Ladder {
    /// The distances double from a quarter of the start's own size. Other rungs halve the start.
    pub fn in_range(learner: &Learner, axis: usize, start: f64) -> Self {
        let range = &learner.ranges[axis];
        let mut rungs = vec![start, range.low, range.high];
        rungs.extend((1..=HALVES).map(|times| learner.nearest(range, start / f64::from(1 << times))));
        let mut distance = magnitude(start) / 4.0;
        while distance < range.width() {
            rungs.extend([start - distance, start + distance].map(|value| learner.nearest(range, value)));
            distance *= 2.0;
        }
        Self::new(axis, rungs, start)
    }

    /// For a learner's one parameter, from the listed value at index `start`.
    pub fn in_list(values: &[f64], start: usize) -> Self {
        let mut rungs = vec![values[start]];
        for distance in list_distances(values.len()) {
            rungs.push(values[start.saturating_sub(distance)]);
            rungs.push(values[(start + distance).min(values.len() - 1)]);
        }
        Self::new(0, rungs, values[start])
    }

    /// The most rungs that a ladder has in a list of `count` values.
    pub fn most_in_list(count: usize) -> usize {
        count.min(1 + 2 * list_distances(count).len())
    }

    fn new(axis: usize, mut rungs: Vec<f64>, start: f64) -> Self {
        rungs.sort_by(f64::total_cmp);
        rungs.dedup();
        Self { axis, start: rungs.partition_point(|&rung| rung < start), rungs }
    }

    /// Those of one deal.
    pub fn games_per_deal(&self, learner: &Learner) -> u64 {
        (self.rungs.len() * learner.players()) as u64
    }

    /// What one player gains on each rung over the start, with the other `values` as they are, all in the same deals.
    pub fn try_out(
        &self,
        learner: &Learner,
        (table, values): (&TableConfig, &Values),
        (seed, deals): (u64, u64),
        runner: &Runner,
    ) -> Result<Vec<Estimate>> {
        let mut players: Vec<Player> = Vec::new();
        for &rung in &self.rungs {
            let mut own = values.clone();
            own[self.axis] = rung;
            players.push(learner.player(&own));
        }
        // A design pairs each variant with its first.
        players.swap(0, self.start);
        let design = learner.design(table, &players, seed, runner.engine)?;
        let mut tally = design.empty_tally();
        runner.count(Part::of(&design), deals, &mut tally, None)?;
        let metric = learner.aim.metric();
        let mut gains: Vec<Estimate> =
            design.samples(&tally).map(|sample| learner.aim.gain(sample.change(&metric))).collect();
        gains[0] = Estimate::exact(0.0);
        gains.swap(0, self.start);
        Ok(gains)
    }

    /// The rung with the highest of `gains`; of equal ones, the nearest to the start.
    pub fn best(&self, gains: &[Estimate]) -> usize {
        let mut by_nearness: Vec<usize> = (0..gains.len()).collect();
        by_nearness.sort_by_key(|rung| rung.abs_diff(self.start));
        let mut best = self.start;
        for rung in by_nearness {
            if gains[rung].value > gains[best].value {
                best = rung;
            }
        }
        best
    }

    /// The scale is twice the stretch beyond which every rung is clearly worse than the best, so that candidates get past
    /// a false peak within it. The search moves to the best only if that surely gains over the start.
    pub fn footing(&self, range: &ParamRange, gains: &[Estimate]) -> Footing {
        let best = self.best(gains);
        let is_open = |rung: &usize| !is_significant(&gains[best].less(&gains[*rung]), gains.len());
        let lowest_open = (0..best).find(is_open).unwrap_or(best);
        let highest_open = (best..gains.len()).rfind(is_open).unwrap_or(best);
        let low = self.rungs[lowest_open.saturating_sub(1)];
        let high = self.rungs[(highest_open + 1).min(gains.len() - 1)];
        let place = if gains[best].low > 0.0 { best } else { self.start };
        Footing { place: range.share(self.rungs[place]), scale: (2.0 * (high - low) / range.width()).min(1.0) }
    }
}

/// 1, 2, 3, 5, 8, 12 and so on, until one reaches across a list of `count` values.
fn list_distances(count: usize) -> Vec<usize> {
    let longer = |&distance: &usize| (distance + 1 < count).then(|| distance + distance.div_ceil(2));
    std::iter::successors(Some(1), longer).collect()
}
