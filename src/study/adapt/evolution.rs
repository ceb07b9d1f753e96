//! An evolution strategy over numbers from 0 to 1: mirrored candidates round a mean, ranked by a noisy score.
//!
//! It uses only arithmetic that every processor rounds alike.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// In each generation: so many directions, each tried both ways.
const PAIRS: usize = 6;
pub(crate) const CANDIDATES: usize = 2 * PAIRS;

/// How far candidates lie from the mean at first, at least and at most, as standard deviations at a scale of 1.
const FIRST_SPREAD: f64 = 0.15;
const LEAST_SPREAD: f64 = 0.02;
const MOST_SPREAD: f64 = 0.25;
/// On a clear slope the mean then moves half way to that of the better candidates. Whole steps make self-play swing.
const STEP: f64 = 0.7;
/// How fast a spread follows the ranks.
const SPREAD_STEP: f64 = 0.2;

pub struct Evolution {
    pub mean: Vec<f64>,
    spreads: Vec<f64>,
    /// By number: the distance between its values, or 0.
    steps: Vec<f64>,
    /// By number: the stretch that its spreads are shares of.
    scales: Vec<f64>,
    /// Those of the latest candidates, in spreads.
    directions: Vec<Vec<f64>>,
    random: Xoshiro256PlusPlus,
}

impl Evolution {
    pub fn new(mean: Vec<f64>, steps: impl Iterator<Item = f64>, seed: u64) -> Self {
        let mut evolution = Self {
            spreads: vec![0.0; mean.len()],
            steps: steps.collect(),
            scales: vec![1.0; mean.len()],
            mean,
            directions: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        };
        (0..evolution.mean.len()).for_each(|axis| evolution.set_spread(axis, FIRST_SPREAD));
        evolution
    }

    /// Begins the search of one number again, at another place and scale. Its mean may still go anywhere.
    pub fn refocus(&mut self, axis: usize, place: f64, scale: f64) {
        self.mean[axis] = place;
        self.scales[axis] = scale;
        self.set_spread(axis, FIRST_SPREAD * scale);
    }

    /// They may lie a little outside 0 to 1.
    pub fn propose(&mut self) -> Vec<Vec<f64>> {
        self.directions.clear();
        for _ in 0..PAIRS {
            // Three uniform numbers add up to nearly a normal one.
            let mut normal = |_| 2.0 * (0..3).map(|_| self.random.random::<f64>() - 0.5).sum::<f64>();
            let direction: Vec<f64> = self.mean.iter().map(&mut normal).collect();
            self.directions.extend([direction.iter().map(|along| -along).collect(), direction]);
        }
        let candidate = |direction: &Vec<f64>| {
            (0..self.mean.len()).map(|axis| self.mean[axis] + self.spreads[axis] * direction[axis]).collect()
        };
        self.directions.iter().map(candidate).collect()
    }

    /// Moves towards the candidates with higher `scores`. A spread narrows if those lie near the mean.
    pub fn learn(&mut self, scores: &[f64]) {
        let rank = |score: &f64| {
            let lead: f64 = scores.iter().map(|other| f64::from(score > other) - f64::from(score < other)).sum();
            lead / ((CANDIDATES - 1) * CANDIDATES) as f64
        };
        let ranks: Vec<f64> = scores.iter().map(rank).collect();
        for axis in 0..self.mean.len() {
            let ranked = || ranks.iter().zip(&self.directions).map(|(rank, direction)| (rank, direction[axis]));
            let slope: f64 = ranked().map(|(rank, along)| rank * along).sum();
            let curve: f64 = ranked().map(|(rank, along)| rank * along * along).sum();
            let spread = self.spreads[axis];
            self.mean[axis] = (self.mean[axis] + STEP * spread * slope).clamp(0.0, 1.0);
            self.set_spread(axis, spread * (1.0 + SPREAD_STEP * curve));
        }
    }

    /// Where a number moves only in steps, candidates stay far enough apart to differ.
    fn set_spread(&mut self, axis: usize, wanted: f64) {
        let scale = self.scales[axis];
        self.spreads[axis] = wanted.clamp(LEAST_SPREAD * scale, MOST_SPREAD * scale).max(self.steps[axis] / 2.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_climbs_a_noisy_hill_whose_sides_differ_in_steepness() {
        let (top, steepness) = ([0.8, 0.1, 0.5, 1.0], [30.0, 3.0, 1.0, 1.0]);
        for seed in 0..20 {
            let mut evolution = Evolution::new(vec![0.4; 4], [0.0; 4].into_iter(), seed);
            let mut noise = Xoshiro256PlusPlus::seed_from_u64(!seed);
            let depth = |at: &[f64]| (0..4).map(|axis| steepness[axis] * (at[axis] - top[axis]).powi(2)).sum::<f64>();
            for _ in 0..60 {
                let scores: Vec<f64> =
                    evolution.propose().iter().map(|at| 0.05 * noise.random::<f64>() - depth(at)).collect();
                evolution.learn(&scores);
            }
            assert!(depth(&evolution.mean) < 0.02, "{:?}", evolution.mean);
        }
    }

    #[test]
    fn equal_scores_move_nothing() {
        let mut evolution = Evolution::new(vec![0.3], [0.0].into_iter(), 1);
        evolution.propose();
        evolution.learn(&[0.25; CANDIDATES]);
        assert_eq!((evolution.mean, evolution.spreads), (vec![0.3], vec![FIRST_SPREAD]));
    }
}
