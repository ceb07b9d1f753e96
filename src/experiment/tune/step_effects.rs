//! What the search has learned of each step's effects, with the noise taken out as far as it can
//! be.
//!
//! An effect is a change in one *part* of a goal's figure, such as one seat's win rate at one
//! table. Parts add up, where gaps do not. Each step is played on two separate sets of deals, and
//! what the two have in common is taken to be real.

use std::collections::BTreeMap;

use super::candidate::Candidate;

/// Whenever the search moves on, what it knows of a step counts for this share of what it did.
const WEIGHT_KEPT: f64 = 0.7;
/// The same, for the steps of a key that has moved.
const WEIGHT_KEPT_BY_MOVED_KEY: f64 = 0.2;

/// A move of one key by some places along its values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub key: usize,
    pub length: i64,
}

/// For each step, its average effects on each of the two sets of deals.
#[derive(Default)]
pub(super) struct StepEffects(BTreeMap<Step, [Average; 2]>);

#[derive(Default)]
struct Average {
    effects: Vec<f64>,
    /// The games behind the average, of which the older ones count for less.
    weight: f64,
    is_fresh: bool,
}

impl Step {
    /// Whether the way `from` one combination `to` another takes this step, once or more.
    pub fn is_part_of(self, from: &[i64], to: &[i64]) -> bool {
        let moved = to[self.key] - from[self.key];
        moved % self.length == 0 && moved / self.length > 0
    }
}

impl StepEffects {
    /// Learns from `before` and `after` the step, which have played the same deals of set `half`.
    pub fn add(&mut self, step: Step, half: usize, before: &Candidate, after: &Candidate) {
        let old_parts = before.parts();
        let new_parts = after.parts();
        // A step that changes the number of players has other parts.
        if !before.is_in_play() || !after.is_in_play() || old_parts.len() != new_parts.len() {
            self.0.remove(&step);
            return;
        }
        let games = after.games as f64;
        let average = &mut self.0.entry(step).or_default()[half];
        average.effects.resize(new_parts.len(), 0.0);
        average.weight += games;
        average.is_fresh = true;
        for (part, mean) in average.effects.iter_mut().enumerate() {
            let effect = new_parts[part].1 - old_parts[part].1;
            if effect.is_finite() {
                *mean += (effect - *mean) * games / average.weight;
            }
        }
    }

    /// Whether the step has been played since its key last moved.
    pub fn is_fresh(&self, step: Step) -> bool {
        self.0.get(&step).is_some_and(|halves| halves[0].is_fresh)
    }

    /// Makes what is known count for less, now that the search has gone `from` one combination `to`
    /// another.
    pub fn fade(&mut self, from: &[i64], to: &[i64]) {
        for (step, halves) in &mut self.0 {
            for half in halves {
                if from[step.key] == to[step.key] {
                    half.weight *= WEIGHT_KEPT;
                } else {
                    half.weight *= WEIGHT_KEPT_BY_MOVED_KEY;
                    half.is_fresh = false;
                }
            }
        }
    }

    /// The likely effects of `step` on the parts of `centre`. Those on each goal are scaled down by
    /// the share of them that is noise. Otherwise the best of many combinations would be the one
    /// that was luckiest.
    pub fn likely(&self, step: Step, centre: &Candidate) -> Option<Vec<f64>> {
        let parts = centre.parts();
        let [first, second] = self.0.get(&step)?.each_ref().map(|half| &half.effects);
        if first.len() != parts.len() || second.len() != parts.len() {
            return None;
        }
        // Noise differs between the two sets of deals, so it drops out of the sum of their
        // products, but stays in the sum of squares. The ratio of those sums is the share that is
        // real.
        let mut means = Vec::new();
        let mut shared = vec![0.0; centre.goals.len()];
        let mut squares = vec![0.0; centre.goals.len()];
        for (part, &(goal, _)) in parts.iter().enumerate() {
            let mean = first[part].midpoint(second[part]);
            shared[goal] += first[part] * second[part];
            squares[goal] += mean * mean;
            means.push(mean);
        }
        for (mean, &(goal, _)) in means.iter_mut().zip(&parts) {
            *mean *= (shared[goal] / squares[goal]).max(0.0);
        }
        Some(means)
    }
}
