//! Runs the evolution strategy once over a strategy's parameters, and scores its candidates by
//! playing games.

use super::ladder::narrow_genes_by_coarse_scan;
use super::learner::{Learner, ParamValues};
use super::tryout::{SeededGames, mean_trained_metric_by_candidate};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::search::{Evolution, Gene, Generation};
use crate::stats::Figures;
use crate::study::grid::overrides_text;

pub(crate) struct Learning<'a> {
    /// A learner for each table. One set of parameter values is trained to suit all the tables.
    learners: &'a [Learner],
    /// The parameter values at the start, and after each generation of the evolution. If wide
    /// ranges were scanned coarsely beforehand, the values after those scans are the second entry.
    pub path: Vec<ParamValues>,
    /// The highest-scoring set of parameter values in each generation of the evolution.
    pub favourites: Vec<ParamValues>,
}

impl<'a> Learning<'a> {
    pub fn new(learners: &'a [Learner], start: &[f64]) -> Self {
        let ranges = learners[0].ranges.iter();
        let start = ranges
            .zip(start)
            .map(|(range, value)| value.clamp(range.low, range.high));
        Self {
            learners,
            path: vec![start.collect()],
            favourites: Vec::new(),
        }
    }

    /// Optimises the parameter values, and returns how many games that took at each table. If the
    /// job is cancelled, `self.path` still holds the values after each completed generation.
    pub fn run(&mut self, budget: SeededGames, runner: &Runner) -> Result<u64> {
        let mut genes = Vec::new();
        for (range, &value) in self.learners[0].ranges.iter().zip(&self.path[0]) {
            let step = range.step.unwrap_or(0.0) / range.width();
            genes.push(Gene {
                start: range.fraction_of_range(value),
                least_std_dev: step / 2.0,
                scale: 1.0,
            });
        }
        let on_ladders =
            narrow_genes_by_coarse_scan(&mut genes, self.learners, &self.path[0], budget, runner)?;
        let mut evolution = Evolution::new(genes, budget.seed);
        let on_generations = evolution.run(budget.games - on_ladders, |generation| {
            self.score(&generation, budget, runner)
        });
        // `self.path` already holds the starting values. Unless a coarse scan of the ranges ran,
        // the evolution's first entry repeats them, so it is skipped.
        for mean in evolution.means.iter().skip(usize::from(on_ladders == 0)) {
            self.path.push(self.values_from_range_fractions(mean));
        }
        self.favourites = evolution
            .favourites
            .iter()
            .map(|best| self.values_from_range_fractions(best))
            .collect();
        Ok(on_ladders + on_generations?)
    }

    /// The parameter values averaged over the last third of the generations. Averaging evens out
    /// noise, and the oscillation that self-play can cause.
    pub fn average(&self) -> ParamValues {
        let last_third = self.path.len().div_ceil(3);
        self.learners[0].mean(&self.path[self.path.len() - last_third..])
    }

    /// Scores each candidate of `generation` by playing it against the fixed rivals, if there are
    /// any. Otherwise its opponents use the parameter values that the candidates were drawn around,
    /// which leads self-play towards an equilibrium.
    fn score(
        &self,
        generation: &Generation<'_>,
        budget: SeededGames,
        runner: &Runner,
    ) -> Result<Vec<f64>> {
        let learner = &self.learners[0];
        let mean = self.values_from_range_fractions(generation.mean);
        let candidates: Vec<ParamValues> = generation
            .candidates
            .iter()
            .map(|one| self.values_from_range_fractions(one))
            .collect();
        let each = budget.for_substep("generation", generation.number, generation.trials);
        // A generation plays only one seating, and the next generation plays the next. Splitting
        // its games over all seatings would leave batches too short to fill a kernel's 64 slots.
        let rotation = Some(generation.number);
        let runner = runner.within(Scope::Round(generation.number));
        let aims = mean_trained_metric_by_candidate(
            self.learners,
            &mean,
            &candidates,
            rotation,
            each,
            &runner,
        )?;
        runner.publish(|| {
            let best = aims
                .iter()
                .max_by(|a, b| learner.aim.sort_key(a).total_cmp(&learner.aim.sort_key(b)));
            let figure = best.map(|&best| learner.aim.figure(&learner.strategy, best));
            (
                overrides_text(&learner.overrides(&mean)),
                Figures::from_iter(figure),
            )
        });
        Ok(aims.iter().map(|aim| learner.aim.sort_key(aim)).collect())
    }

    /// Converts `shares`, which give each parameter as a fraction of its range, to the nearest
    /// parameter values that are allowed.
    fn values_from_range_fractions(&self, shares: &[f64]) -> ParamValues {
        let learner = &self.learners[0];
        let ranges = learner.ranges.iter().zip(shares);
        ranges
            .map(|(range, share)| {
                learner.round_to_allowed(range, range.low + share * range.width())
            })
            .collect()
    }
}
