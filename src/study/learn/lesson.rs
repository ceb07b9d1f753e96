//! Plays some games with the learner's present weights, and notes which choices went with wins.
//!
//! The learner takes each option with a chance that grows with its score. Each deal is played
//! several times with the same dice, so that a win counts only against what the same luck brought
//! otherwise.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::climb::Evidence;
use super::scores::Scorer;
use crate::engine::Runner;
use crate::error::Error;
use crate::model::{Coach, DecisionPoint, GameBatch, Observation, Policy, TableConfig};
use crate::random::GameId;
use crate::script::{NO, Script, YES};
use crate::stats::Rows;
use crate::vector::Engine;

/// How often each deal is played. In trials on pig, eight plays did no better than four.
pub(super) const PLAYS_PER_DEAL: usize = 4;

/// Why a training could not go on.
pub(super) enum Setback {
    /// Reading this feature failed, or gave no finite number. The learner must do without it.
    Unreadable(usize),
    Failed(Error),
}

/// Some games at one table, in which the learner has some of the seats.
pub(super) struct Lesson<'a> {
    pub table: &'a TableConfig,
    pub seats: Range<usize>,
    pub games: GameBatch,
}

/// Makes the learner's decisions during a lesson.
struct Pupil {
    scorers: Arc<Vec<Scorer>>,
    is_yes_no: Vec<bool>,
    first_deal: u64,
    seats: usize,
    notes: Mutex<Notes>,
}

struct Notes {
    random: Xoshiro256PlusPlus,
    /// By decision, for each deal and then each seat: the slope, by each weight, of the logarithm
    /// of the chance of all that the player chose.
    slopes: Vec<Vec<f64>>,
    unreadable: Option<usize>,
    // These hold each option's scaled inputs, factors and odds in the decision that is being made.
    scaled: Vec<f64>,
    factors: Vec<f64>,
    odds: Vec<f64>,
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// `table` with `coach` making every decision of the players in `seats`.
pub(super) fn coached_table(
    table: &TableConfig,
    seats: Range<usize>,
    coach: Arc<dyn Coach>,
) -> TableConfig {
    let script = Script::without_rules(&table.game.schema().vocabulary);
    let mut table = table.clone();
    for player in &mut table.players[seats] {
        player.policy = Policy::Coached {
            script: script.clone(),
            coach: coach.clone(),
        };
    }
    table
}

impl Lesson<'_> {
    /// Returns what the games say about the weights of each decision.
    pub fn play(
        &self,
        scorers: &Arc<Vec<Scorer>>,
        runner: &Runner,
    ) -> Result<Vec<Evidence>, Setback> {
        let pupil = Arc::new(Pupil::new(self, scorers.clone()));
        let table = coached_table(self.table, self.seats.clone(), pupil.clone());
        let simulation = table.game.prepare(&table, 0, Engine::Reference)?;
        let has_won = simulation.row_schema().wins_by_seat();
        let players = self.games.len() * pupil.seats;

        let mut plays = Vec::new();
        for _ in 0..PLAYS_PER_DEAL {
            let sizes = scorers.iter().map(|scorer| scorer.weights.len() * players);
            pupil.notes().slopes = sizes.map(|size| vec![0.0; size]).collect();
            let mut rows = Rows::default();
            let played = runner.play_rows(simulation.as_ref(), &self.games, &mut rows);
            if let Some(feature) = pupil.notes().unreadable {
                return Err(Setback::Unreadable(feature));
            }
            played?;
            plays.push((rows, std::mem::take(&mut pupil.notes().slopes)));
        }

        let mut evidence = Vec::from_iter(scorers.iter().map(Evidence::new));
        for deal in 0..self.games.len() {
            for seat in self.seats.clone() {
                let wins: [f64; PLAYS_PER_DEAL] =
                    std::array::from_fn(|play| has_won[seat].value(&plays[play].0, deal) as f64);
                let usual = wins.iter().sum::<f64>() / PLAYS_PER_DEAL as f64;
                for (decision, own) in evidence.iter_mut().enumerate() {
                    let size = scorers[decision].weights.len();
                    let first = (deal * pupil.seats + seat) * size;
                    for ((_, slopes), win) in plays.iter().zip(wins) {
                        own.add_outcome(&slopes[decision][first..][..size], win - usual);
                    }
                    // One play of each deal is enough for this, which is the slow part.
                    own.add_overlap(&plays[0].1[decision][first..][..size]);
                }
            }
        }
        Ok(evidence)
    }
}

impl Pupil {
    fn new(lesson: &Lesson<'_>, scorers: Arc<Vec<Scorer>>) -> Self {
        let GameBatch { seed, deals, .. } = &lesson.games;
        let decisions = &lesson.table.game.schema().vocabulary.decisions;
        Self {
            scorers,
            is_yes_no: decisions.iter().map(|kind| kind.is_yes_no()).collect(),
            first_deal: deals.start,
            seats: lesson.table.players.len(),
            notes: Mutex::new(Notes {
                random: Xoshiro256PlusPlus::seed_from_u64(seed ^ deals.start),
                slopes: Vec::new(),
                unreadable: None,
                scaled: Vec::new(),
                factors: Vec::new(),
                odds: Vec::new(),
            }),
        }
    }

    fn notes(&self) -> std::sync::MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Coach for Pupil {
    fn review(
        &self,
        seen: &dyn Observation,
        point: &DecisionPoint,
        id: GameId,
        _: Option<usize>,
    ) -> Option<usize> {
        let scorer = &self.scorers[point.decision];
        let is_yes_no = self.is_yes_no[point.decision];
        let notes = &mut *self.notes();
        notes.scaled.clear();
        notes.factors.clear();
        notes.odds.clear();
        let mut scored = 0;
        for option in point.offered.iter() {
            if is_yes_no && option == NO {
                // The score for yes says it all.
                notes.odds.push(0.0);
            } else {
                notes.add_option(scorer, seen, point, option);
                scored += 1;
            }
        }
        if notes.unreadable.is_some() {
            return Some(YES);
        }
        let chosen = notes.draw_option();

        let inputs = scorer.inputs.len();
        let sums = scorer.sums.len();
        let size = scorer.weights.len();
        let player = (id.deal - self.first_deal) as usize * self.seats + point.seat;
        let slopes = &mut notes.slopes[point.decision][player * size..][..size];
        for place in 0..scored {
            let surprise = f64::from(place == chosen) - notes.odds[place];
            let scaled = &notes.scaled[place * inputs..][..inputs];
            scorer.add_slopes(scaled, &notes.factors[place * sums..], surprise, slopes);
        }
        point.offered.iter().nth(chosen)
    }
}

impl Notes {
    /// Reads the inputs of `option`, and appends its score to `odds`.
    fn add_option(
        &mut self,
        scorer: &Scorer,
        seen: &dyn Observation,
        point: &DecisionPoint,
        option: usize,
    ) {
        let start = self.scaled.len();
        // The state is the same for every option, so it is read only for the first.
        let known = start.min(scorer.state_inputs);
        self.scaled.extend_from_within(..known);
        for input in &scorer.inputs[known..] {
            let value = input.read(seen, point, option);
            if !value.is_finite() {
                self.unreadable = self.unreadable.or(input.feature);
            }
            self.scaled.push((value - input.mean) / input.spread);
        }
        let name = seen.name_of_option(option);
        let score = scorer.score(&self.scaled[start..], name, &mut self.factors);
        self.odds.push(score);
    }

    /// Turns the scores in `odds` into chances, and draws the place of one option by them.
    fn draw_option(&mut self) -> usize {
        let best = self.odds.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for score in &mut self.odds {
            *score = exp_of_negative(*score - best);
        }
        let total: f64 = self.odds.iter().sum();
        let mut left = self.random.random::<f64>();
        let mut chosen = 0;
        for (place, chance) in self.odds.iter_mut().enumerate() {
            *chance /= total;
            if left >= 0.0 {
                chosen = place;
            }
            left -= *chance;
        }
        chosen
    }
}

/// About `e` to the `power`, which is at most 0. It only multiplies, since the library's function
/// may round differently on another processor.
fn exp_of_negative(power: f64) -> f64 {
    const SQUARINGS: u32 = 6;
    let mut result = (1.0 + power / f64::from(1 << SQUARINGS)).max(0.0);
    for _ in 0..SQUARINGS {
        result *= result;
    }
    result
}
