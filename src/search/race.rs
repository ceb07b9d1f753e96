//! A race spends its trials on the candidates that still look best.
//!
//! Each round gives every new candidate a first look, and doubles the trials of the best of the
//! others until the round's budget is used. A doubling costs twice as much as the one before, so
//! the same budget reaches half as many candidates each time. This is successive halving.

use std::ops::Range;

use crate::error::Result;
use crate::stats::Estimate;

/// An order to evaluate one candidate further.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Look {
    /// The candidate's index, among those that the evaluator holds.
    pub candidate: usize,
    /// How many trials the candidate will have had after the look, with its earlier ones.
    pub trials: u64,
}

/// Holds the candidates of a race, and what their trials have shown.
pub(crate) trait Evaluator {
    /// How many trials the candidate has had so far.
    fn trials(&self, candidate: usize) -> u64;

    /// The most that a look can take out of the budget.
    fn price(&self, look: Look) -> u64 {
        look.trials - self.trials(look.candidate)
    }

    /// Carries out the looks of one round, which may run in parallel.
    fn evaluate(&mut self, looks: &[Look]) -> Result<()>;
}

/// The limits of one race.
pub(crate) struct Race {
    /// What is left to spend. The race never spends more.
    pub budget: u64,
    /// A round starts no further doubling once its doublings cost this much.
    pub round_budget: u64,
    /// The trials that a new candidate gets.
    pub first_look: u64,
    /// The most trials that one candidate gets in all.
    pub last_look: u64,
}

impl Race {
    /// Runs rounds until one has nothing to evaluate. Before each round, `rank` lists the
    /// candidates that are still in the race, best first.
    pub fn run<E: Evaluator>(&mut self, evaluator: &mut E, rank: impl Fn(&E) -> Vec<usize>) -> Result<()> {
        while self.round(evaluator, &rank(evaluator))? {}
        Ok(())
    }

    /// Runs one round among `ranking`, best first. Returns whether it evaluated any candidate.
    pub fn round(&mut self, evaluator: &mut impl Evaluator, ranking: &[usize]) -> Result<bool> {
        let mut looks = Vec::new();
        let mut spent_on_doubling = 0;
        for &candidate in ranking {
            let so_far = evaluator.trials(candidate);
            let is_doubling = so_far > 0;
            if so_far >= self.last_look || (is_doubling && spent_on_doubling >= self.round_budget) {
                continue;
            }
            let wanted = if is_doubling { 2 * so_far } else { self.first_look };
            let look = Look { candidate, trials: wanted.clamp(1, self.last_look) };
            let price = evaluator.price(look);
            if price > self.budget {
                continue;
            }
            self.budget -= price;
            if is_doubling {
                spent_on_doubling += price;
            }
            looks.push(look);
        }
        if looks.is_empty() {
            return Ok(false);
        }
        evaluator.evaluate(&looks)?;
        Ok(true)
    }
}

/// Races `count` candidates to the end, in at most `budget` trials. Returns the winner's index, and
/// each candidate's score over all the trials that it had.
///
/// `score(field, trials)` gives each candidate of `field` the trials with those numbers, and
/// returns its mean score in them. Higher is better, and NaN is worst. The race has fewer rounds
/// rather than looks that are shorter than `shortest_look`.
///
/// Candidate 0 is the incumbent. It is first in every `field`, it wins a tie, and it wins if the
/// budget cannot give each candidate a trial.
pub(crate) fn best_of(
    count: usize,
    budget: u64,
    shortest_look: u64,
    score: impl FnMut(&[usize], Range<u64>) -> Result<Vec<Estimate>>,
) -> Result<(usize, Vec<Estimate>)> {
    // Each later round doubles the trials of half the field, until two candidates are left.
    let mut first_looks = count as u64;
    let mut field = count as u64;
    let mut growth = 1;
    while field > 2 && (first_looks + field.div_ceil(2) * growth) * shortest_look <= budget {
        field = field.div_ceil(2);
        first_looks += field * growth;
        growth *= 2;
    }
    let first_look = if count > 1 { budget / first_looks } else { 0 };
    let round_budget = (count as u64 * first_look).div_ceil(2);
    let mut race = Race { budget, round_budget, first_look, last_look: first_look * growth };
    let scores = vec![Estimate::exact(0.0); count];
    let mut knockout = Knockout { score, scores, trials: 0, field: (0..count).collect() };
    race.run(&mut knockout, |knockout| {
        let mut incumbent_first = knockout.field.clone();
        incumbent_first.sort_by_key(|&candidate| candidate != 0);
        incumbent_first
    })?;
    Ok((knockout.field[0], knockout.scores))
}

/// The evaluator of [`best_of`]. A candidate that misses a round is out for good, since scores
/// are comparable only on the same trials.
struct Knockout<F> {
    score: F,
    scores: Vec<Estimate>,
    /// The trials that each candidate of the field has had.
    trials: u64,
    /// The candidates of the latest round, best first.
    field: Vec<usize>,
}

impl<F: FnMut(&[usize], Range<u64>) -> Result<Vec<Estimate>>> Evaluator for Knockout<F> {
    fn trials(&self, _: usize) -> u64 {
        self.trials
    }

    fn evaluate(&mut self, looks: &[Look]) -> Result<()> {
        self.field = looks.iter().map(|look| look.candidate).collect();
        let fresh = (self.score)(&self.field, self.trials..looks[0].trials)?;
        let weight = 1.0 - self.trials as f64 / looks[0].trials as f64;
        for (&candidate, fresh) in self.field.iter().zip(fresh) {
            self.scores[candidate] = weighted_mean(self.scores[candidate], fresh, weight);
        }
        self.trials = looks[0].trials;
        self.field.sort_by(|&a, &b| merit(self.scores[b]).total_cmp(&merit(self.scores[a])));
        Ok(())
    }
}

/// Joins two independent estimates. `weight` is the share of the second, from 0 to 1.
pub(crate) fn weighted_mean(first: Estimate, second: Estimate, weight: f64) -> Estimate {
    first.rescaled(1.0 - weight, 0.0).less(&second.rescaled(weight, 0.0).negated())
}

/// The number that a score is ranked by. NaN becomes the lowest, and the two zeros become equal.
fn merit(score: Estimate) -> f64 {
    score.value.max(f64::NEG_INFINITY) + 0.0
}
