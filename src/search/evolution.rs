//! An evolution strategy for numbers that each run from 0 to 1.
//!
//! Each generation tries mirrored pairs of candidates around a mean, and the mean moves towards
//! those that score higher. Only the order of the scores counts, so their scale does not matter.
//! The arithmetic is limited to what every processor rounds alike.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::error::Result;

/// A generation tries this many directions, each both ways. Twelve candidates match the usual
/// rule for an evolution strategy's population, 4 + 3 ln n, at about 15 numbers.
const PAIRS: usize = 6;
const CANDIDATES: usize = 2 * PAIRS;

/// The standard deviation of the first candidates, as a share of a gene's scale. It is a
/// judgement: from the middle, three such deviations reach nearly to both ends.
const FIRST_SPREAD: f64 = 0.15;
/// A spread stays above this, or noise would hide the differences between candidates. A judgement.
const LEAST_SPREAD: f64 = 0.02;
/// A spread stays below this, or many candidates would lie beyond the ends. A judgement.
const MOST_SPREAD: f64 = 0.25;
/// On a clear slope, this moves the mean half way to the mean of the better candidates. With
/// whole steps, self-play swings to and fro.
const MEAN_RATE: f64 = 0.7;
/// How fast a spread follows the scores. It is a judgement, set well below [`MEAN_RATE`] because
/// twelve scores say less about a curve than about a slope.
const SPREAD_RATE: f64 = 0.2;

/// A budget of this many trials times n² buys n generations, so that the generations and their
/// size both grow with its root. It is a judgement: half a million trials make 28 generations.
const TRIALS_PER_GENERATION_SQUARED: u64 = 600;
/// A larger budget buys larger generations instead. It is a judgement; 60 generations are enough
/// for the noisy hill in the tests.
const MOST_GENERATIONS: u64 = 64;

/// One of the numbers that evolve. All three fields are shares of the number's range.
#[derive(Clone, Copy)]
pub(crate) struct Gene {
    pub start: f64,
    /// The distance between the number's values, or 0 if it can take any value.
    pub step: f64,
    /// The width of the stretch that is worth searching; 1 for the whole range. It sets how far
    /// apart the candidates lie. The mean may still go anywhere.
    pub scale: f64,
}

/// What an evaluator is asked to score.
pub(crate) struct Generation<'a> {
    /// Generations are numbered from 0.
    pub number: usize,
    /// The point that the candidates lie around.
    pub mean: &'a [f64],
    /// A candidate has a number for each gene, which may lie a little outside 0 to 1.
    pub candidates: &'a [Vec<f64>],
    /// The trials that each candidate may have. All should have the same ones.
    pub trials: u64,
}

/// One climb from one start. It runs once.
pub(crate) struct Evolution {
    /// The mean at the start, and after each generation.
    pub means: Vec<Vec<f64>>,
    /// The best candidate of each generation.
    pub favourites: Vec<Vec<f64>>,
    genes: Vec<Gene>,
    /// For each gene, the standard deviation of the candidates.
    spreads: Vec<f64>,
    random: Xoshiro256PlusPlus,
}

impl Gene {
    /// The spread nearest to `wanted` that is allowed. Where the number moves in steps, the
    /// candidates must lie far enough apart to differ.
    fn allowed_spread(&self, wanted: f64) -> f64 {
        wanted
            .clamp(LEAST_SPREAD * self.scale, MOST_SPREAD * self.scale)
            .max(self.step / 2.0)
    }
}

impl Evolution {
    pub fn new(genes: Vec<Gene>, seed: u64) -> Self {
        let spreads = genes
            .iter()
            .map(|gene| gene.allowed_spread(FIRST_SPREAD * gene.scale));
        Self {
            means: vec![genes.iter().map(|gene| gene.start).collect()],
            favourites: Vec::new(),
            spreads: spreads.collect(),
            genes,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Evolves for at most `budget` trials, and returns how many it asked for. `score` gives a
    /// score for each candidate. Higher is better, and NaN is worst. After an error, the
    /// generations so far are kept.
    pub fn run(
        &mut self,
        budget: u64,
        mut score: impl FnMut(Generation<'_>) -> Result<Vec<f64>>,
    ) -> Result<u64> {
        let generations = (budget / TRIALS_PER_GENERATION_SQUARED)
            .isqrt()
            .clamp(1, MOST_GENERATIONS);
        let trials = budget / generations / CANDIDATES as u64;
        if trials == 0 || self.genes.is_empty() {
            return Ok(0);
        }
        for number in 0..generations as usize {
            let directions = self.draw_directions();
            let mut candidates = vec![self.mean().to_vec(); CANDIDATES];
            for (candidate, direction) in candidates.iter_mut().zip(&directions) {
                for (gene, spread) in self.spreads.iter().enumerate() {
                    candidate[gene] += spread * direction[gene];
                }
            }
            let mut scores = score(Generation {
                number,
                mean: self.mean(),
                candidates: &candidates,
                trials,
            })?;
            for score in &mut scores {
                *score = score.max(f64::NEG_INFINITY);
            }
            self.learn(&directions, &scores);
            let best = (0..CANDIDATES).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            self.favourites
                .push(candidates.swap_remove(best.unwrap_or(0)));
        }
        Ok(generations * trials * CANDIDATES as u64)
    }

    /// The latest mean.
    pub fn mean(&self) -> &[f64] {
        &self.means[self.means.len() - 1]
    }

    /// A direction for each candidate, measured in spreads.
    fn draw_directions(&mut self) -> Vec<Vec<f64>> {
        let mut directions = Vec::new();
        for _ in 0..PAIRS {
            let direction: Vec<f64> = self
                .genes
                .iter()
                .map(|_| normal(&mut self.random))
                .collect();
            directions.push(direction.iter().map(|along| -along).collect());
            directions.push(direction);
        }
        directions
    }

    /// Moves the mean towards the higher scores. A spread narrows if those lie near the mean.
    fn learn(&mut self, directions: &[Vec<f64>], scores: &[f64]) {
        let weights: Vec<f64> = scores
            .iter()
            .map(|&score| rank_weight(score, scores))
            .collect();
        let mut mean = self.mean().to_vec();
        for (gene, spread) in self.spreads.iter_mut().enumerate() {
            let mut slope = 0.0;
            let mut curve = 0.0;
            for (weight, direction) in weights.iter().zip(directions) {
                slope += weight * direction[gene];
                curve += weight * direction[gene] * direction[gene];
            }
            mean[gene] = (mean[gene] + MEAN_RATE * *spread * slope).clamp(0.0, 1.0);
            *spread = self.genes[gene].allowed_spread(*spread * (1.0 + SPREAD_RATE * curve));
        }
        self.means.push(mean);
    }
}

/// From 1/12 for the best of `scores` to -1/12 for the worst. Equal scores get equal weights.
fn rank_weight(score: f64, scores: &[f64]) -> f64 {
    let beaten = scores.iter().filter(|&&other| other < score).count();
    let better = scores.iter().filter(|&&other| other > score).count();
    (beaten as f64 - better as f64) / ((CANDIDATES - 1) * CANDIDATES) as f64
}

/// Nearly a standard normal number: the sum of three uniform ones, which needs no logarithm.
pub(super) fn normal(random: &mut Xoshiro256PlusPlus) -> f64 {
    2.0 * (0..3).map(|_| random.random::<f64>() - 0.5).sum::<f64>()
}
