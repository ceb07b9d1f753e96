//! A race spends its trials on the candidates that still look best.
//!
//! Each round gives every new candidate a first look, and doubles the trials of the best of the
//! others until the round's budget is used. A doubling costs twice as much as the one before, so
//! the same budget reaches half as many candidates each time. This is successive halving.

use std::ops::Range;

use crate::error::Result;
use crate::stats::Estimate;

/// An order to give one candidate more trials.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// The candidate's index.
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

    /// Carries out the looks of one round, which may run in parallel. There may be none.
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
    pub fn run<E: Evaluator>(
        &mut self,
        evaluator: &mut E,
        rank: impl Fn(&E) -> Vec<usize>,
    ) -> Result<()> {
        while self.round(evaluator, &rank(evaluator))? {}
        Ok(())
    }

    /// Runs one round among `ranking`, best first. Returns whether it evaluated any candidate.
    pub fn round(&mut self, evaluator: &mut impl Evaluator, ranking: &[usize]) -> Result<bool> {
        let looks = self.plan_round(
            ranking,
            |candidate| evaluator.trials(candidate),
            |look| evaluator.price(look),
        );
        evaluator.evaluate(&looks)?;
        Ok(!looks.is_empty())
    }

    /// Chooses the looks of one round among `ranking`, best first, and takes their price out of the
    /// budget. The caller carries them out. There are none once the race is over.
    ///
    /// `trials_of` gives a candidate's trials so far, and `price_of` the most that a look can cost.
    pub(super) fn plan_round(
        &mut self,
        ranking: &[usize],
        trials_of: impl Fn(usize) -> u64,
        price_of: impl Fn(Look) -> u64,
    ) -> Vec<Look> {
        let mut looks = Vec::new();
        let mut spent_on_doubling = 0;
        for &candidate in ranking {
            let so_far = trials_of(candidate);
            let is_doubling = so_far > 0;
            if so_far >= self.last_look || (is_doubling && spent_on_doubling >= self.round_budget) {
                continue;
            }
            let wanted = if is_doubling {
                2 * so_far
            } else {
                self.first_look
            };
            let look = Look {
                candidate,
                trials: wanted.clamp(1, self.last_look),
            };
            let price = price_of(look);
            if price > self.budget {
                continue;
            }
            self.budget -= price;
            if is_doubling {
                spent_on_doubling += price;
            }
            looks.push(look);
        }
        looks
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
    mut score: impl FnMut(&[usize], Range<u64>) -> Result<Vec<Estimate>>,
) -> Result<(usize, Vec<Estimate>)> {
    // Each later round doubles the trials of half the field, until two candidates are left.
    let mut first_looks = count as u64;
    let mut field_size = first_looks;
    let mut growth = 1;
    while field_size > 2
        && (first_looks + field_size.div_ceil(2) * growth) * shortest_look <= budget
    {
        field_size = field_size.div_ceil(2);
        first_looks += field_size * growth;
        growth *= 2;
    }
    let first_look = if count > 1 { budget / first_looks } else { 0 };
    let round_budget = (count as u64 * first_look).div_ceil(2);
    let mut race = Race {
        budget,
        round_budget,
        first_look,
        last_look: first_look * growth,
    };
    let mut scores = vec![Estimate::exact(0.0); count];
    // A candidate that misses a round is out for good, since scores are comparable only on the same
    // trials.
    let mut field = Vec::from_iter(0..count);
    let mut so_far = 0;
    loop {
        let leader = field[0];
        field.sort_by_key(|&candidate| candidate != 0);
        let looks = race.plan_round(&field, |_| so_far, |look| look.trials - so_far);
        let Some(&Look { trials, .. }) = looks.first() else {
            return Ok((leader, scores));
        };
        field = looks.iter().map(|look| look.candidate).collect();
        let weight = 1.0 - so_far as f64 / trials as f64;
        for (&candidate, fresh) in field.iter().zip(score(&field, so_far..trials)?) {
            scores[candidate] = weighted_mean(scores[candidate], fresh, weight);
        }
        so_far = trials;
        field.sort_by(|&a, &b| merit(scores[b]).total_cmp(&merit(scores[a])));
    }
}

/// Joins two independent estimates. `weight` is the share of the second, from 0 to 1.
pub(crate) fn weighted_mean(first: Estimate, second: Estimate, weight: f64) -> Estimate {
    first
        .rescaled(1.0 - weight, 0.0)
        .less(&second.rescaled(weight, 0.0).negated())
}

/// The number that a score is ranked by. NaN becomes the lowest, and the two zeros become equal.
fn merit(score: Estimate) -> f64 {
    score.value.max(f64::NEG_INFINITY) + 0.0
}
