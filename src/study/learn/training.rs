//! Runs a training of the learner: a pilot run, and then steps that each play some lessons and move
//! the weights.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::climb::add_times;
use super::lesson::{Lesson, PLAYS_PER_DEAL, Setback};
use super::pilot::untrained_scorers;
use super::scores::{Factor, Scorer};
use super::text::learned_texts;
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{GameBatch, Schema, TableConfig};
use crate::scenario::{LearnedTexts, Scenario};
use crate::study::effort::{nth_seed, other_seed};

/// The number of steps is the square root of the games divided by this. Two million games thus make
/// 353 steps. We chose this value and the next three by trials on pig.
const GAMES_PER_STEP_SQUARED: u64 = 16;
/// How much the first step changes a player's choices in a game: the standard deviation of the
/// change in the logarithm of their chance.
const FIRST_STEP_LENGTH: f64 = 0.7;
/// The last step has this share of the first one's length.
const LAST_STEP_SHARE: f64 = 0.2;
/// The answer is the mean of the weights over the last steps, which are one in this many.
const AVERAGED_STEPS_DIVISOR: u64 = 8;
/// Each step's games are split into this many lessons for the threads to share. The number is
/// fixed, so that threads change no result.
const LESSONS_PER_STEP: u64 = 8;
/// After an error in play, an ordinary run plays this many games in search of one to replay.
const GAMES_TO_FIND_ERROR: u64 = 100_000;
/// A game of training takes longer the more weights the learner has. Beyond the first of these two
/// numbers, each so many add the time of a quick game. We fitted both to the example games.
const FREE_WEIGHTS: usize = 40;
const WEIGHTS_PER_QUICK_GAME: f64 = 20.0;

/// Where and for how long the learner is trained.
pub(crate) struct Course {
    /// The tables, which count equally.
    pub tables: Vec<TableConfig>,
    /// Whether the learner takes one seat in turn among the tables' own players. Otherwise it takes
    /// all the seats.
    pub is_against_tables: bool,
    pub games: u64,
    pub seed: u64,
}

/// What the learner knows.
#[derive(Clone)]
pub(crate) struct Learned {
    /// One for each decision.
    scorers: Vec<Scorer>,
    /// The games that it has been trained in.
    pub games: u64,
}

/// `scenario` with the learner trained for its rules, at all its tables.
pub(crate) fn with_trained_learner(scenario: &Scenario, runner: &Runner) -> Result<Scenario> {
    let course = Course::of(scenario, runner)?;
    runner.announce_games(course.games);
    let learned = course.teach(None, runner)?;
    scenario.with_learned(&learned.texts(scenario.schema()))
}

impl Course {
    /// Self-play at the tables of `scenario`, for its `learner.lessons` or for fewer games if they
    /// are slow. It depends on the rules and the seed, and not on who sits at the tables.
    pub fn of(scenario: &Scenario, runner: &Runner) -> Result<Self> {
        let mut tables = Vec::new();
        for table in scenario.table_scenarios()? {
            let usual_players = table.without_seat_params();
            let usual_players = usual_players.all_playing(&scenario.schema().default_strategy)?;
            tables.push(usual_players.resolve()?.table);
        }
        let mut course = Self {
            tables,
            is_against_tables: false,
            games: 0,
            seed: other_seed(scenario.seed, "learn"),
        };
        let scorers = course.teach(None, runner)?.scorers;
        let weights: usize = scorers.iter().map(|scorer| scorer.weights.len()).sum();
        let mut slowness = runner
            .slowness(&course.tables[0], scenario.seed)?
            .unwrap_or(1.0);
        slowness += weights.saturating_sub(FREE_WEIGHTS) as f64 / WEIGHTS_PER_QUICK_GAME;
        course.games = (scenario.lessons()? as f64 / slowness) as u64;
        Ok(course)
    }

    /// Trains the learner from nothing, or from what it knew at the `start`. A feature that turns
    /// out to fail is left out, and the training starts again from nothing.
    pub fn teach(&self, mut start: Option<&Learned>, runner: &Runner) -> Result<Learned> {
        let mut unreadable = Vec::new();
        loop {
            match self.attempt(start.take(), &unreadable, runner) {
                Ok(learned) => return Ok(learned),
                Err(Setback::Unreadable(feature)) => unreadable.push(feature),
                Err(Setback::Failed(error)) if error.failed_game().is_none() => return Err(error),
                Err(Setback::Failed(error)) => {
                    // An ordinary run can name a game to replay, if it meets the error too.
                    let design = Design::new(&self.tables[..1], self.seed, false, runner.engine)?;
                    runner.tally(&design, GAMES_TO_FIND_ERROR, None)?;
                    return Err(error.within("while `learner` was trained"));
                }
            }
        }
    }

    fn attempt(
        &self,
        start: Option<&Learned>,
        unreadable: &[usize],
        runner: &Runner,
    ) -> Result<Learned, Setback> {
        let mut learned = match start {
            Some(start) => start.clone(),
            None => self.beginner(unreadable, runner)?,
        };
        let games_per_round_of_deals = LESSONS_PER_STEP * PLAYS_PER_DEAL as u64;
        let steps = (self.games / GAMES_PER_STEP_SQUARED).isqrt();
        let steps = steps.min(self.games / games_per_round_of_deals);
        let averaged = steps.div_ceil(AVERAGED_STEPS_DIVISOR);
        let mut scorers = Arc::new(learned.scorers.clone());
        for step in 0..steps {
            let deals = self.games / steps / games_per_round_of_deals;
            // A learner that already knows the game takes only short steps.
            let progress = if start.is_some() {
                1.0
            } else {
                step as f64 / steps as f64
            };
            let length = FIRST_STEP_LENGTH * (1.0 - (1.0 - LAST_STEP_SHARE) * progress);
            self.take_step(&mut scorers, step, deals, length, runner)?;
            learned.games += deals * games_per_round_of_deals;

            let averaged_so_far = (step + 1 + averaged).saturating_sub(steps).max(1);
            for (mean, now) in learned.scorers.iter_mut().zip(scorers.iter()) {
                for (mean, weight) in mean.weights.iter_mut().zip(&now.weights) {
                    *mean += (weight - *mean) / averaged_so_far as f64;
                }
            }
        }
        Ok(learned)
    }

    /// A learner that knows nothing yet. Its bends start at random, or they would all stay alike.
    fn beginner(&self, unreadable: &[usize], runner: &Runner) -> Result<Learned, Setback> {
        let largest = self.tables.iter().max_by_key(|table| table.players.len());
        let largest = largest.expect("a scenario has a table");
        let mut scorers = untrained_scorers(largest, unreadable, self.seed, runner)?;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for Scorer { sums, weights, .. } in &mut scorers {
            for sum in sums
                .iter()
                .filter(|sum| matches!(sum.factor, Factor::Bend(_)))
            {
                let own = &mut weights[sum.first_weight..][..=sum.inputs];
                own.fill_with(|| random.random_range(-1.0..1.0));
            }
        }
        Ok(Learned { scorers, games: 0 })
    }

    /// Plays the lessons of step number `step`, each of so many `deals`, and moves the weights by
    /// `length`.
    fn take_step(
        &self,
        scorers: &mut Arc<Vec<Scorer>>,
        step: u64,
        deals: u64,
        length: f64,
        runner: &Runner,
    ) -> Result<(), Setback> {
        let seed = nth_seed(self.seed, "step", step);
        let played = runner.each(LESSONS_PER_STEP as usize, |index| {
            let number = (step * LESSONS_PER_STEP) as usize + index;
            let table = &self.tables[number % self.tables.len()];
            let mut seats = 0..table.players.len();
            if self.is_against_tables {
                let seat = number / self.tables.len() % seats.len();
                seats = seat..seat + 1;
            }
            let first_deal = index as u64 * deals;
            let lesson = Lesson {
                table,
                seats,
                games: GameBatch::of_deals(seed, first_deal..first_deal + deals),
            };
            lesson.play(scorers, runner)
        });
        let mut played = played.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut evidence = played.remove(0);
        for other in &played {
            for (own, theirs) in evidence.iter_mut().zip(other) {
                own.merge(theirs);
            }
        }

        let directions = runner.each(evidence.len(), |decision| evidence[decision].direction());
        let gain: f64 = directions.iter().map(|(_, gain)| gain).sum();
        if gain > 0.0 {
            for (scorer, (direction, _)) in Arc::make_mut(scorers).iter_mut().zip(&directions) {
                add_times(&mut scorer.weights, direction, length / gain.sqrt());
            }
        }
        Ok(())
    }
}

impl Learned {
    /// What has been learned, as ordinary strategy files.
    pub fn texts(&self, schema: &Schema) -> LearnedTexts {
        learned_texts(schema, &self.scorers, self.games)
    }
}
