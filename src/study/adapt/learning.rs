//! One evolution of a strategy's parameters, scored by playing.

use super::ladder::fit_genes;
use super::learner::{Learner, ParamValues};
use super::tryout::{SeededGames, mean_aims};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::search::{Evolution, Gene, Generation};
use crate::stats::Figures;
use crate::study::grid::overrides_text;

pub(crate) struct Learning<'a> {
    /// One for each table. The same values are trained for all of them.
    learners: &'a [Learner],
    /// The values at the start, and after each generation. The ladders count as one generation.
    pub path: Vec<ParamValues>,
    /// The best candidate of each generation.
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

    /// Evolves the values, and returns the games that it took at each table. If the job is
    /// cancelled, the path holds the generations so far.
    pub fn run(&mut self, budget: SeededGames, runner: &Runner) -> Result<u64> {
        let mut genes = Vec::new();
        for (range, &value) in self.learners[0].ranges.iter().zip(&self.path[0]) {
            let step = range.step.unwrap_or(0.0) / range.width();
            genes.push(Gene {
                start: range.share(value),
                step,
                scale: 1.0,
            });
        }
        let on_ladders = fit_genes(&mut genes, self.learners, &self.path[0], budget, runner)?;
        let mut evolution = Evolution::new(genes, budget.seed);
        let on_generations = evolution.run(budget.games - on_ladders, |generation| {
            self.score(&generation, budget, runner)
        });
        // Without ladders, the first mean is the start, which the path has already.
        for mean in evolution.means.iter().skip(usize::from(on_ladders == 0)) {
            self.path.push(self.values_at(mean));
        }
        self.favourites = evolution
            .favourites
            .iter()
            .map(|best| self.values_at(best))
            .collect();
        Ok(on_ladders + on_generations?)
    }

    /// The mean of the last third of the path, which evens out its noise and any swinging.
    pub fn average(&self) -> ParamValues {
        let last_third = self.path.len().div_ceil(3);
        self.learners[0].mean(&self.path[self.path.len() - last_third..])
    }

    /// Plays each candidate among opponents who follow the mean, or among the rivals. Following
    /// the mean is what leads self-play towards stable play.
    fn score(
        &self,
        generation: &Generation<'_>,
        budget: SeededGames,
        runner: &Runner,
    ) -> Result<Vec<f64>> {
        let learner = &self.learners[0];
        let mean = self.values_at(generation.mean);
        let candidates: Vec<ParamValues> = generation
            .candidates
            .iter()
            .map(|one| self.values_at(one))
            .collect();
        let each = budget.step("generation", generation.number, generation.trials);
        // One seating for each generation keeps the batches long enough to fill a kernel.
        let rotation = Some(generation.number);
        let runner = runner.within(Scope::Round(generation.number));
        let aims = mean_aims(self.learners, &mean, &candidates, rotation, each, &runner)?;
        runner.publish(|| {
            let best = aims
                .iter()
                .max_by(|a, b| learner.aim.merit(a).total_cmp(&learner.aim.merit(b)));
            let figure = best.map(|&best| learner.aim.figure(&learner.strategy, best));
            (
                overrides_text(&learner.overrides(&mean)),
                Figures::from_iter(figure),
            )
        });
        Ok(aims.iter().map(|aim| learner.aim.merit(aim)).collect())
    }

    /// The allowed values nearest to these shares of their ranges.
    fn values_at(&self, shares: &[f64]) -> ParamValues {
        let learner = &self.learners[0];
        let ranges = learner.ranges.iter().zip(shares);
        ranges
            .map(|(range, share)| learner.nearest(range, range.low + share * range.width()))
            .collect()
    }
}
