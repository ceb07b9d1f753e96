//! An evolution strategy for numbers that each run from 0 to 1.
//!
//! Each generation tries mirrored pairs of candidates around a mean, and the mean moves towards
//! those that score higher. Only the order of the scores counts, so their scale does not matter.
//! The arithmetic is limited to what every processor rounds alike.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::error::Result;

/// Each generation draws this many random directions, and tries one candidate along each and one
/// opposite. Twelve candidates match the usual rule for an evolution strategy's population, 4 + 3
/// ln n, when n is about 15 numbers.
const MIRRORED_PAIRS_PER_GENERATION: usize = 6;
pub(crate) const POPULATION_SIZE: usize = 2 * MIRRORED_PAIRS_PER_GENERATION;

/// The first generation's candidates have this standard deviation, as a share of `Gene::scale`. We
/// chose it by judgement: from the middle of a range, three such deviations nearly reach both ends.
const INITIAL_STD_DEV: f64 = 0.15;
/// The candidates' standard deviation stays above this share of `Gene::scale`, or noise would hide
/// the differences between their scores. We chose this value by judgement, and did not measure it.
const MIN_STD_DEV: f64 = 0.02;
/// The candidates' standard deviation stays below this share of `Gene::scale`, or many candidates
/// would fall outside the range from 0 to 1. We chose this value by judgement, and did not measure
/// it.
const MAX_STD_DEV: f64 = 0.25;
/// The learning rate of the point that candidates are drawn around. Where scores clearly rise in
/// one direction, this rate moves the point half way to the average of the better candidates.
/// Moving the whole way makes self-play oscillate.
const MEAN_LEARNING_RATE: f64 = 0.7;
/// The learning rate of the candidates' standard deviation. We set it by judgement, well below
/// [`MEAN_LEARNING_RATE`], because twelve scores estimate curvature less well than they estimate a
/// slope.
const STD_DEV_LEARNING_RATE: f64 = 0.2;

/// Sets the number of generations, which is the square root of (budget in trials / this constant).
/// The number of generations and the trials in each thus grow at the same rate. We chose the value
/// by judgement: half a million trials make 28 generations.
const TRIALS_PER_GENERATION_SQUARED: u64 = 600;
/// An evolution runs at most this many generations, and spends any further budget on more trials
/// per generation. We chose the limit by judgement; 60 generations solve the tests' noisy problem.
const MOST_GENERATIONS: u64 = 64;

/// One of the numbers that the evolution optimises. All three fields are fractions of that number's
/// allowed range, from 0 to 1.
#[derive(Clone, Copy)]
pub(crate) struct Gene {
    pub start: f64,
    /// The candidates' standard deviation never falls below this. A number that moves in steps
    /// needs a good part of a step here, or all candidates would round to the same value.
    pub least_std_dev: f64,
    /// The fraction of the number's range that is worth searching; 1 means the whole range.
    /// Candidates are scattered in proportion to this width, but the search may still drift
    /// anywhere in the range.
    pub scale: f64,
}

/// One generation's candidates, as passed to the scoring callback of [`Evolution::run`].
pub(crate) struct Generation<'a> {
    /// Generations are numbered from 0.
    pub number: usize,
    /// The centre of the distribution that the candidates were drawn from, with a number for each
    /// gene.
    pub mean: &'a [f64],
    /// The points to score. Each has one coordinate per optimised number, which may lie a little
    /// outside the range from 0 to 1.
    pub candidates: &'a [Vec<f64>],
    /// How many trials (such as games) the scorer may spend on each candidate. The scorer should
    /// use the same random seeds for all the candidates, so that their scores are comparable.
    pub trials: u64,
}

/// The state of one run of the evolution strategy, from one starting point. Either call `run` once,
/// or `advance` for each generation.
pub(crate) struct Evolution {
    /// The point that candidates are drawn around: its starting position, then its position after
    /// each generation.
    pub means: Vec<Vec<f64>>,
    /// The best candidate of each generation.
    pub favourites: Vec<Vec<f64>>,
    /// How fast the point that candidates are drawn around moves. See [`MEAN_LEARNING_RATE`].
    pub learning_rate: f64,
    genes: Vec<Gene>,
    /// For each optimised number, the standard deviation with which candidates are drawn.
    spreads: Vec<f64>,
    random: Xoshiro256PlusPlus,
}

impl Gene {
    /// Clamps the standard deviation `wanted` to the limits for this gene.
    fn clamp_std_dev(&self, wanted: f64) -> f64 {
        wanted
            .clamp(MIN_STD_DEV * self.scale, MAX_STD_DEV * self.scale)
            .max(self.least_std_dev)
    }
}

impl Evolution {
    pub fn new(genes: Vec<Gene>, seed: u64) -> Self {
        let spreads = genes
            .iter()
            .map(|gene| gene.clamp_std_dev(INITIAL_STD_DEV * gene.scale));
        Self {
            means: vec![genes.iter().map(|gene| gene.start).collect()],
            favourites: Vec::new(),
            learning_rate: MEAN_LEARNING_RATE,
            spreads: spreads.collect(),
            genes,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    /// Runs the generations within `budget` trials, and returns how many trials they asked for.
    /// `score` must return a score for each candidate of a generation: higher is better, and NaN is
    /// worst. If `score` fails, `self` keeps the generations that were completed.
    pub fn run(
        &mut self,
        budget: u64,
        mut score: impl FnMut(Generation<'_>) -> Result<Vec<f64>>,
    ) -> Result<u64> {
        let generations = (budget / TRIALS_PER_GENERATION_SQUARED)
            .isqrt()
            .clamp(1, MOST_GENERATIONS);
        let trials = budget / generations / POPULATION_SIZE as u64;
        if trials == 0 || self.genes.is_empty() {
            return Ok(0);
        }
        for _ in 0..generations {
            self.advance(trials, &mut score)?;
        }
        Ok(generations * trials * POPULATION_SIZE as u64)
    }

    /// Draws one generation with `trials` for each candidate, and learns from what `score` makes of
    /// it, as in [`Self::run`].
    pub fn advance(
        &mut self,
        trials: u64,
        score: impl FnOnce(Generation<'_>) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let directions = self.draw_directions();
        let mut candidates = vec![self.mean().to_vec(); POPULATION_SIZE];
        for (candidate, direction) in candidates.iter_mut().zip(&directions) {
            for (gene, spread) in self.spreads.iter().enumerate() {
                candidate[gene] += spread * direction[gene];
            }
        }
        let mut scores = score(Generation {
            number: self.favourites.len(),
            mean: self.mean(),
            candidates: &candidates,
            trials,
        })?;
        for score in &mut scores {
            *score = score.max(f64::NEG_INFINITY);
        }
        self.update_mean_and_std_devs(&directions, &scores);
        let best = (0..POPULATION_SIZE).max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        self.favourites
            .push(candidates.swap_remove(best.unwrap_or(0)));
        Ok(())
    }

    /// The point that the next candidates would be drawn around, which is the current best
    /// estimate.
    pub fn mean(&self) -> &[f64] {
        &self.means[self.means.len() - 1]
    }

    /// Draws each candidate's random offset from the current centre, in standard deviations. The
    /// offsets come in opposite pairs.
    fn draw_directions(&mut self) -> Vec<Vec<f64>> {
        let mut directions = Vec::new();
        for _ in 0..MIRRORED_PAIRS_PER_GENERATION {
            let direction: Vec<f64> = self
                .genes
                .iter()
                .map(|_| draw_standard_normal(&mut self.random))
                .collect();
            directions.push(direction.iter().map(|along| -along).collect());
            directions.push(direction);
        }
        directions
    }

    /// Moves the centre of the search towards the candidates that scored higher. Each gene's
    /// standard deviation shrinks if those candidates lie near the centre, and grows if they lie
    /// far from it.
    fn update_mean_and_std_devs(&mut self, directions: &[Vec<f64>], scores: &[f64]) {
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
            mean[gene] = (mean[gene] + self.learning_rate * *spread * slope).clamp(0.0, 1.0);
            *spread =
                self.genes[gene].clamp_std_dev(*spread * (1.0 + STD_DEV_LEARNING_RATE * curve));
        }
        self.means.push(mean);
    }
}

/// A weight for `score` by its rank among a generation's `scores`: from 1/12 for the highest to
/// -1/12 for the lowest. Equal scores get equal weights.
fn rank_weight(score: f64, scores: &[f64]) -> f64 {
    let beaten = scores.iter().filter(|&&other| other < score).count();
    let better = scores.iter().filter(|&&other| other > score).count();
    (beaten as f64 - better as f64) / ((POPULATION_SIZE - 1) * POPULATION_SIZE) as f64
}

/// Draws an approximately standard normal number by summing three uniform ones. This avoids
/// logarithms, which processors may round differently.
pub(super) fn draw_standard_normal(random: &mut Xoshiro256PlusPlus) -> f64 {
    2.0 * (0..3).map(|_| random.random::<f64>() - 0.5).sum::<f64>()
}
