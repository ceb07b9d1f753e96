//! Walks from a candidate, the *centre*, to better ones. Each round measures what a step of each
//! key does there, and races the combinations of steps that a [`Forecast`] advises.
//!
//! We chose the constants here and in `forecast.rs`, `step_effects.rs` and `evolve.rs` by trying
//! them on the first job of the guide. They affect which candidates are played, and not how a
//! candidate is judged.

use super::forecast::{Forecast, score};
use super::search::TuneSearch;
use super::space::{KeyOffsets, KeyValues};
use super::step_effects::{Step, StepEffects};
use crate::error::Result;
use crate::study::nth_seed;

/// A round's combinations first play so many games that the centre's strain would be this many
/// times its noise, but at most the games of the final check divided by the next constant.
const STRAIN_TO_NOISE_RATIO: f64 = 1.2;
const MOST_GAMES_DIVISOR: u64 = 5;
/// A step plays the games of a combination divided by this, on each of two sets of deals.
const STEP_GAMES_DIVISOR: u64 = 5;
/// Every step is played in one round of this many. The other rounds play only those that are new,
/// or part of one of the [`HOPEFUL_COMBINATIONS_PER_LENGTH`] best combinations of some length.
const ROUNDS_PER_SURVEY: usize = 4;
const HOPEFUL_COMBINATIONS_PER_LENGTH: usize = 8;
/// How many combinations of each length are played.
const COMBINATIONS_PER_LENGTH: usize = 2;
/// How many of them get twice the games, and how many of those twice as many again.
const FINALISTS_BY_ROUND: [usize; 2] = [5, 2];
/// A round has failed if the strain is still above this share of what it was.
const STRAIN_LEFT_BY_FAILURE: f64 = 0.8;
/// The walk ends at its first failed round, or at its second in a row if the centre's distance from
/// the goals is below this.
const NEAR_SHORTFALL: f64 = 0.08;
/// A long step of a number is its range divided by this, and a short one is a long one divided by
/// this again. A key with fewer values than this may also go straight to its lowest, which often
/// switches a rule off.
const STEPS_PER_RANGE: i64 = 16;
/// A key whose values have no order is tried at no more than this many of them.
const MOST_WORDS: i64 = 8;

impl TuneSearch<'_> {
    /// Improves on the candidate with the index `centre` by moving `keys`. It ends once there is a
    /// new leader, no round gains any more, or the search has spent `limit` games.
    pub fn refine(&mut self, mut centre: usize, keys: &[usize], limit: u64) -> Result<()> {
        let leader = self.smallest_passing_change();
        let most_games = (self.tune.games / MOST_GAMES_DIVISOR).max(self.first_look);
        let mut games = self.first_look;
        let mut known = StepEffects::default();
        let mut has_just_failed = false;
        for round in 0.. {
            let from = self.candidates[centre].clone();
            let growth = (STRAIN_TO_NOISE_RATIO * from.noise / from.strain).powi(2);
            games = ((from.games as f64 * growth) as u64).clamp(games, most_games);
            let steps = self.steps_from(&from.offsets, keys);
            let mut to_play = steps.clone();
            if round % ROUNDS_PER_SURVEY > 0 {
                self.keep_steps_in_doubt(&mut to_play, centre, &known);
            }
            if !self.measure_steps(centre, &to_play, games, &mut known, limit)? {
                break;
            }
            let forecast = Forecast::new(self.tune, &from, &steps, &known);
            let is_new = |offsets: &KeyOffsets| !self.has_played(offsets);
            let combinations = forecast.best_combinations(COMBINATIONS_PER_LENGTH, is_new);
            let Some(best) = self.best_among(centre, &combinations, games, limit)? else {
                break;
            };

            let has_failed = self.candidates[best].strain
                >= STRAIN_LEFT_BY_FAILURE * self.candidates[centre].strain;
            if best != centre {
                known.fade(&from.offsets, &self.candidates[best].offsets);
                centre = best;
            }
            self.settle(centre, limit)?;
            let is_near = self.candidates[centre].shortfall < NEAR_SHORTFALL;
            let gives_up = has_failed && (has_just_failed || !is_near);
            if gives_up || self.smallest_passing_change() != leader {
                break;
            }
            if has_failed {
                games = (2 * games).min(most_games);
            }
            has_just_failed = has_failed;
        }
        Ok(())
    }

    /// Each move of one of `keys` from `offsets`.
    fn steps_from(&self, offsets: &KeyOffsets, keys: &[usize]) -> Vec<Step> {
        let mut steps = Vec::new();
        for &key in keys {
            let now = offsets[key];
            for target in targets_from(&self.tune.space.dimensions[key], now) {
                let length = target - now;
                steps.push(Step { key, length });
            }
        }
        steps
    }

    /// Keeps those `steps` that are not known from here, and those that the forecast relies on.
    fn keep_steps_in_doubt(&self, steps: &mut Vec<Step>, centre: usize, known: &StepEffects) {
        let centre = &self.candidates[centre];
        let forecast = Forecast::new(self.tune, centre, steps, known);
        let hopeful = forecast.best_combinations(HOPEFUL_COMBINATIONS_PER_LENGTH, |_| true);
        steps.retain(|&step| {
            let is_relied_on = hopeful
                .iter()
                .any(|to| step.is_part_of(&centre.offsets, to));
            is_relied_on || !known.is_fresh(step)
        });
    }

    /// Plays the centre and each of `steps` from it on the same fresh deals, and adds what they did
    /// to `known`. Returns false, and plays nothing, if that would take the search past `limit`.
    fn measure_steps(
        &self,
        centre: usize,
        steps: &[Step],
        games: u64,
        known: &mut StepEffects,
        limit: u64,
    ) -> Result<bool> {
        let centre = &self.candidates[centre];
        let games = (games / STEP_GAMES_DIVISOR).max(self.first_look.div_ceil(2));
        let price = 2 * (1 + steps.len() as u64) * self.tune.games_to_try_new_candidate(games);
        if self.games_spent() + price > limit {
            return Ok(false);
        }
        for half in 0..2 {
            let seed = nth_seed(self.tune.search_seed(), "steps", self.games_spent());
            // The last to be played is the centre itself.
            let played = self
                .runner
                .try_each_in_round(steps.len() + 1, |index, runner| {
                    let mut offsets = centre.offsets.clone();
                    if let Some(step) = steps.get(index) {
                        offsets[step.key] += step.length;
                    }
                    let Some(mut candidate) = self.tune.candidate(offsets) else {
                        return Ok(None);
                    };
                    candidate.seed = seed;
                    candidate.start_training_from(centre);
                    self.tune.look_at(&candidate, games, runner).map(Some)
                })?;
            for (&step, after) in steps.iter().zip(&played) {
                if let (Some(before), Some(after)) = (&played[steps.len()], after) {
                    known.add(step, half, before, after);
                }
            }
        }
        Ok(true)
    }

    /// Races `combinations`, and returns the index of the winner, or `centre` if that is better. It
    /// is `None` if the race would take the search past `limit` games.
    fn best_among(
        &mut self,
        centre: usize,
        combinations: &[KeyOffsets],
        mut games: u64,
        limit: u64,
    ) -> Result<Option<usize>> {
        let mut field = Vec::from_iter(
            self.play_all(combinations, games, limit)?
                .into_iter()
                .flatten(),
        );
        for finalists in FINALISTS_BY_ROUND {
            field = self.by_score(field);
            field.truncate(finalists);
            games *= 2;
            self.play_up_to(&field, games, limit)?;
        }
        field.push(centre);
        if !self.play_up_to(&field, games, limit)? {
            return Ok(None);
        }
        Ok(self.by_score(field).first().copied())
    }

    /// Those of the candidates `among` that are still in play, best first.
    pub fn by_score(&self, mut among: Vec<usize>) -> Vec<usize> {
        among.retain(|&index| self.candidates[index].is_in_play());
        self.lowest_first(among, |one| score(one.strain, &one.offsets))
    }
}

/// The offsets that one step of `key` leads to from the offset `now`.
fn targets_from(key: &KeyValues, now: i64) -> Vec<i64> {
    let mut targets = Vec::new();
    if key.is_ordered() {
        let long = (key.steps() / STEPS_PER_RANGE).max(1);
        let short = (long / STEPS_PER_RANGE).max(1);
        targets.extend([now - long, now - short, now + short, now + long]);
        targets.extend((key.steps() < STEPS_PER_RANGE).then_some(key.lowest));
    } else {
        targets.extend(key.lowest..=key.highest.min(MOST_WORDS));
    }
    targets.sort();
    targets.dedup();
    targets.retain(|&target| target != now && key.has_offset(target));
    targets
}
