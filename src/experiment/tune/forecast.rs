//! Predicts which combinations of steps come nearest to the goals, by adding up what each step did
//! alone.
//!
//! Goals often need several keys to move at once, such as more dice with harder cards. No single
//! step gains then, but the effects of single steps show which would cancel out. The combinations
//! are found by a beam search: the best of one step are each given a second, and so on.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::problem::Tune;
use super::space::{KeyOffsets, changed_keys};
use super::step_effects::{Step, StepEffects};

/// The most steps in a combination. Effects no longer add up over more.
const MOST_STEPS: usize = 8;
/// How many combinations of each length are given another step.
const BEAM_WIDTH: usize = 150;
/// What a changed key adds to a combination's strain, so that one which gains nothing is left out.
const STRAIN_PER_KEY: f64 = 0.003;

/// Some steps taken together, with their summed effects.
#[derive(Clone)]
struct Combination {
    offsets: KeyOffsets,
    effects: Vec<f64>,
    score: f64,
}

/// Predicts from the candidate `centre`.
pub(super) struct Forecast<'a> {
    tune: &'a Tune,
    centre: &'a Candidate,
    steps: Vec<(Step, Vec<f64>)>,
}

impl<'a> Forecast<'a> {
    pub fn new(
        tune: &'a Tune,
        centre: &'a Candidate,
        steps: &[Step],
        known: &'a StepEffects,
    ) -> Self {
        let mut with_effects = Vec::new();
        for &step in steps {
            with_effects.extend(known.likely(step, centre).map(|effects| (step, effects)));
        }
        Self {
            tune,
            centre,
            steps: with_effects,
        }
    }

    /// The wanted combinations that should do best: `each` of one step, `each` of two, and so on.
    pub fn best_combinations(
        &self,
        each: usize,
        is_wanted: impl Fn(&KeyOffsets) -> bool,
    ) -> Vec<KeyOffsets> {
        let mut beam = vec![Combination {
            offsets: self.centre.offsets.clone(),
            effects: vec![0.0; self.centre.parts().len()],
            score: 0.0,
        }];
        let mut best = Vec::new();
        for _ in 0..MOST_STEPS {
            beam = self.extended(&beam);
            let all = beam.iter().map(|combination| &combination.offsets);
            best.extend(all.filter(|offsets| is_wanted(offsets)).take(each).cloned());
        }
        best
    }

    /// The best of the combinations that have one step more than those of `beam`, best first.
    fn extended(&self, beam: &[Combination]) -> Vec<Combination> {
        let mut seen = HashSet::new();
        let mut longer = Vec::new();
        for shorter in beam {
            for (step, own_effects) in self
                .steps
                .iter()
                .filter(|(step, _)| self.can_add(shorter, step))
            {
                let mut offsets = shorter.offsets.clone();
                offsets[step.key] += step.length;
                if !seen.insert(offsets.clone()) {
                    continue;
                }
                let sums = shorter.effects.iter().zip(own_effects);
                let effects = Vec::from_iter(sums.map(|(sum, effect)| sum + effect));
                let score = score(self.strain_after(&effects), &offsets);
                longer.push(Combination {
                    offsets,
                    effects,
                    score,
                });
            }
        }
        longer.sort_by(|a, b| a.score.total_cmp(&b.score));
        let allowed = longer
            .into_iter()
            .filter(|one| self.tune.seems_allowed(&one.offsets));
        allowed.take(BEAM_WIDTH).collect()
    }

    /// A key moves in one way only. A number may take the same step again.
    fn can_add(&self, combination: &Combination, step: &Step) -> bool {
        let key = &self.tune.space.dimensions[step.key];
        let now = combination.offsets[step.key];
        let is_first = now == self.centre.offsets[step.key];
        let is_repeat =
            key.is_ordered() && step.is_part_of(&self.centre.offsets, &combination.offsets);
        (is_first || is_repeat) && key.has_offset(now + step.length)
    }

    /// The centre's strain if the parts of its figures moved by `effects`, which lists the parts of
    /// each goal at each table in turn.
    fn strain_after(&self, effects: &[f64]) -> f64 {
        let goals = self.centre.goals.len();
        let mut figure_changes = Vec::new();
        let mut rest = effects;
        for parts in self.centre.tables.iter().flat_map(|table| &table.parts) {
            let (own, others) = rest.split_at(parts.len());
            rest = others;
            figure_changes.push(change_in_figure(parts, own));
        }
        self.tune.strain(self.centre, |table, goal| {
            figure_changes[table * goals + goal]
        })
    }
}

/// How far a figure moves if its `parts` move by `effects`. One with several parts is their gap.
fn change_in_figure(parts: &[f64], effects: &[f64]) -> f64 {
    if let [effect] = effects {
        return *effect;
    }
    let moved = parts
        .iter()
        .zip(effects)
        .map(|(part, effect)| part + effect);
    gap(moved) - gap(parts.iter().copied())
}

/// What the keys at `offsets` are ranked by, if they have this `strain`. Lower is better.
pub(super) fn score(strain: f64, offsets: &[i64]) -> f64 {
    strain + STRAIN_PER_KEY * changed_keys(offsets).len() as f64
}

/// The highest of `rates` less the lowest. Undefined rates are left out.
fn gap(rates: impl Iterator<Item = f64> + Clone) -> f64 {
    rates.clone().fold(f64::NAN, f64::max) - rates.fold(f64::NAN, f64::min)
}
