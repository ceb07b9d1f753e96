//! Finds some change in a large space that meets the goals.
//!
//! It first refines the nearest candidate so far. If that gets stuck, it starts again and again:
//! each start sets some keys at random, lets a short evolution find the broad shape of a good game
//! from there, and refines that.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::forecast::score;
use super::search::TuneSearch;
use super::space::{KeyOffsets, KeyValues};
use crate::error::Result;
use crate::search::{Evolution, Gene, Generation, POPULATION_SIZE};
use crate::study::nth_seed;

/// No start is made once this percentage of the search's budget is spent.
const STARTS_UNTIL_BUDGET_PERCENT: u64 = 85;
/// At a start, each key has this chance of a random value in place of the scenario's.
const CHANCE_OF_RANDOM_VALUE: f64 = 0.3;
const GENERATIONS_PER_START: usize = 20;
/// The evolution moves about three times as fast as in training, since its rivals do not move.
const LEARNING_RATE: f64 = 2.0;
/// The least spread of a key, in steps. About one candidate in seven then has another value.
const LEAST_STD_DEV_IN_STEPS: f64 = 0.35;

impl TuneSearch<'_> {
    pub fn evolve_until_goals_are_met(&mut self) -> Result<()> {
        let limit = self.percent_of_budget(STARTS_UNTIL_BUDGET_PERCENT);
        let dimensions = &self.tune.space.dimensions;
        let mut keys = Vec::from_iter(0..dimensions.len());
        // A step of one seat would undo a step of all seats, so only the first kind is taken.
        keys.retain(|&key| !(dimensions[key].is_for_all_seats && self.tune.has_usual_ranges));

        let mut centre = self.closest_to_goals().first().copied();
        for start in 0.. {
            let spent = self.games_spent();
            if let Some(centre) = centre.filter(|_| self.smallest_passing_change().is_none()) {
                self.refine(centre, &keys, limit)?;
            }
            if self.smallest_passing_change().is_some() {
                break;
            }
            centre = self.evolve(start, limit)?;
            if self.games_spent() == spent {
                break;
            }
        }
        Ok(())
    }

    /// Runs the evolution of start number `start`, and returns the index of the candidate that it
    /// ends at, if the rules and the budget have let it play one.
    fn evolve(&mut self, start: u64, limit: u64) -> Result<Option<usize>> {
        let tune = self.tune;
        let seed = nth_seed(tune.search_seed(), "evolve", start);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let genes = tune
            .space
            .dimensions
            .iter()
            .map(|key| self.gene_of(key, &mut random));
        let mut evolution = Evolution::new(genes.collect(), seed);
        evolution.learning_rate = LEARNING_RATE;
        let price = self.price_of_first_looks(POPULATION_SIZE + 1);
        let mut centre = None;
        for _ in 0..GENERATIONS_PER_START {
            if self.games_spent() + price > limit {
                break;
            }
            evolution.advance(self.first_look, |generation| {
                let mut played = self.play_generation(&generation, limit)?;
                centre = played.pop().flatten().or(centre);
                Ok(played
                    .into_iter()
                    .map(|index| self.fitness(index))
                    .collect())
            })?;
            self.publish();
        }
        Ok(centre)
    }

    /// Plays the candidates of `generation` and then its mean, each as near as the rules allow.
    fn play_generation(
        &mut self,
        generation: &Generation<'_>,
        limit: u64,
    ) -> Result<Vec<Option<usize>>> {
        let mean = self.nearest_allowed(generation.mean, &self.tune.space.zero_offsets());
        let mut all = self.runner.each(generation.candidates.len(), |index| {
            self.nearest_allowed(&generation.candidates[index], &mean)
        });
        all.push(mean);
        self.play_all(&all, generation.trials, limit)
    }

    /// Higher is better, and a candidate that could not be played is worst.
    fn fitness(&self, index: Option<usize>) -> f64 {
        let candidate = index.map(|index| &self.candidates[index]);
        candidate.map_or(f64::NAN, |one| -score(one.strain, &one.offsets))
    }

    fn gene_of(&self, key: &KeyValues, random: &mut Xoshiro256PlusPlus) -> Gene {
        let steps = key.steps().max(1) as f64;
        let unchanged = -key.lowest as f64 / steps;
        // These keys are for fine adjustments, and would only add noise to so coarse a search.
        let is_fine = key.is_derived || key.is_for_all_seats || key.is_for_one_seat();
        if is_fine && self.tune.has_usual_ranges {
            return Gene {
                start: unchanged,
                least_std_dev: 0.0,
                scale: 0.0,
            };
        }
        let is_random = random.random::<f64>() < CHANCE_OF_RANDOM_VALUE;
        Gene {
            start: if is_random {
                random.random()
            } else {
                unchanged
            },
            least_std_dev: LEAST_STD_DEV_IN_STEPS / steps,
            scale: 1.0,
        }
    }

    /// The values nearest to `point`, which gives each key as a share of its range. If the rules
    /// forbid those, as many of them as can be reached from `start` by changing one key at a time.
    fn nearest_allowed(&self, point: &[f64], start: &KeyOffsets) -> KeyOffsets {
        let mut wanted = Vec::new();
        for (key, share) in self.tune.space.dimensions.iter().zip(point) {
            let steps = share.clamp(0.0, 1.0) * key.steps() as f64;
            wanted.push((key.lowest + steps.round() as i64).min(key.highest));
        }
        if self.tune.seems_allowed(&wanted) {
            return wanted;
        }
        let mut reached = start.clone();
        // The keys are gone through twice, since one may make room for an earlier one.
        for key in (0..wanted.len()).chain(0..wanted.len()) {
            let before = std::mem::replace(&mut reached[key], wanted[key]);
            if before != wanted[key] && !self.tune.seems_allowed(&reached) {
                reached[key] = before;
            }
        }
        reached
    }
}
