//! A race spends its trials on the candidates that still look best.
//!
//! Each round gives every new candidate a first look, and doubles the trials of the best of the
//! others until the round's budget is used. A doubling costs twice as much as the one before, so
//! the same budget reaches half as many candidates each time. This is successive halving.

use std::ops::Range;

use crate::error::Result;
use crate::stats::Estimate;

/// One further evaluation of a candidate in a race: the instruction to give it more trials.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// The index of the candidate to evaluate, in the evaluator's list of candidates.
    pub candidate: usize,
    /// How many trials the candidate will have had after the look, with its earlier ones.
    pub trials: u64,
}

/// Holds the candidates of a race, and what their trials have shown.
pub(crate) trait Evaluator {
    /// How many trials the candidate has had so far.
    fn trials(&self, candidate: usize) -> u64;

    /// An upper bound on how much of the race's budget carrying out `look` will use.
    fn price(&self, look: Look) -> u64 {
        look.trials - self.trials(look.candidate)
    }

    /// Runs the trials that one round's `looks` ask for, in parallel if it likes. `looks` may be
    /// empty.
    fn evaluate(&mut self, looks: &[Look]) -> Result<()>;
}

/// The budgets of one race by successive halving, and its limits on trials per candidate.
pub(crate) struct Race {
    /// The trials that the race may still spend. Each planned look is deducted, and no look is
    /// planned that costs more than is left.
    pub budget: u64,
    /// Once a round has spent this much of `budget` on doubling candidates' trials, it doubles no
    /// more. The first looks at new candidates do not count towards this limit.
    pub round_budget: u64,
    /// How many trials a candidate gets the first time that it is evaluated.
    pub first_look: u64,
    /// The most trials that one candidate gets in all.
    pub last_look: u64,
}

impl Race {
    /// Runs one round of the race among the candidates whose indexes `ranking` lists, best first.
    /// Returns whether any candidate was evaluated.
    pub fn run_round(&mut self, evaluator: &mut impl Evaluator, ranking: &[usize]) -> Result<bool> {
        let looks = self.plan_round(
            ranking,
            |candidate| evaluator.trials(candidate),
            |look| evaluator.price(look),
        );
        evaluator.evaluate(&looks)?;
        Ok(!looks.is_empty())
    }

    /// Chooses which candidates of `ranking` (indexes, best first) get more trials in this round,
    /// and deducts the cost from the budget. The caller runs the trials. The result is empty once
    /// the race is over.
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
/// `score(field, trials)` runs the trials numbered `trials` for each candidate whose index is in
/// `field`, and returns each candidate's mean score. Higher is better, and NaN is worst. If the
/// budget is short, the race drops rounds so that a look has at least `shortest_look` trials.
///
/// Candidate 0 is the incumbent. It is first in every `field`, it wins a tie, and it wins if the
/// budget cannot give each candidate a trial.
pub(crate) fn best_of(
    count: usize,
    budget: u64,
    shortest_look: u64,
    mut score: impl FnMut(&[usize], Range<u64>) -> Result<Vec<Estimate>>,
) -> Result<(usize, Vec<Estimate>)> {
    // Work out how many rounds the budget pays for. Each round after the first keeps half of the
    // candidates and doubles their trials, until two are left. `first_looks` is the total cost, in
    // multiples of one candidate's trials in the first round.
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
        field.sort_by(|&a, &b| sort_key(scores[b]).total_cmp(&sort_key(scores[a])));
    }
}

/// The weighted mean of two independent estimates. `second` has `weight`, from 0 to 1, and `first`
/// has the rest.
pub(crate) fn weighted_mean(first: Estimate, second: Estimate, weight: f64) -> Estimate {
    first
        .rescaled(1.0 - weight, 0.0)
        .minus_independent(&second.rescaled(weight, 0.0).negated())
}

/// The sort key of a score. NaN becomes negative infinity, and -0.0 becomes 0.0 so that they tie.
fn sort_key(score: Estimate) -> f64 {
    score.value.max(f64::NEG_INFINITY) + 0.0
}
