//! The stages of `train`, and how its budget is split among them: learning the parameter values,
//! and then searching for a best reply that exploits those values.

use std::slice;

use super::problem::Train;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::Estimates;
use crate::search::best_of;
use crate::study::{
    Learner, Learning, ParamValues, SeededGames, mean_trained_metric_by_candidate, most_players,
    nth_seed,
};

/// The learning curve measures the parameter values of at most this many evenly spaced generations.
/// We chose this value by judgement, and did not measure it.
pub(super) const LEARNING_CURVE_POINTS: usize = 8;
/// Each point of the learning curve plays the games of one check of the trained values
/// (`Train::games`), divided by this. We chose this value by judgement, and did not measure it.
pub(super) const LEARNING_CURVE_GAMES_DIVISOR: u64 = 5;
/// How many checks of the trained values the budget must reserve games for, besides one per bundled
/// strategy. Three seat one player among trained opponents: a copy of the opponents, the best reply
/// and the untrained strategy. The fourth plays the trained table to judge the goals.
const CHECKS_BESIDE_BUNDLED_CHALLENGERS: u64 = 4;
/// At most this many sets of parameter values enter the race that picks a training's result. Five
/// rounds of halving reduce 32 to one.
const MOST_CANDIDATES_IN_RACE: usize = 32;
/// A trained parameter is rounded to a whole number only if at least this many games show that
/// rounding changes nothing. We chose this value by judgement, and did not measure it.
const FEWEST_GAMES_TO_TEST_ROUNDING: u64 = 500;
/// At most this many games are played to see whether rounding a trained parameter to a whole number
/// changes play. We chose this value by judgement, and did not measure it.
const MOST_GAMES_TO_TEST_ROUNDING: u64 = 2000;

/// A stage of `train`'s search. Each stage has its own seed, and so plays different deals.
#[derive(Clone, Copy)]
enum TrainStage {
    Learn,
    Race,
    /// Repeats the race among sets of parameter values, with opponents who use the first race's
    /// winner.
    ReturnRace,
    /// Tests whether the trained values can be rounded to whole numbers without changing play.
    Round,
    LearnBestReply,
    BestReplyRace,
}

/// The parameter values that training has reached, and the history of how it reached them.
pub(crate) struct TrainingProgress {
    pub values: ParamValues,
    /// The parameter values at the start of training, and after each generation of the evolution.
    pub path: Vec<ParamValues>,
}

impl Train {
    /// Trains the parameter values in `learned`: evolves them, races the best candidates, and
    /// rounds the winner. If the job is cancelled, `learned` keeps the values reached so far.
    pub(super) fn learn(&self, learned: &mut TrainingProgress, runner: &Runner) -> Result<()> {
        let mut learning = Learning::new(&self.learners, &learned.values);
        let played = learning.run(self.games_for(TrainStage::Learn), runner);
        if learning.path.len() > 1 {
            learned.values = learning.average();
        }
        learned.path.clone_from(&learning.path);
        played?;

        let winner = race_trained_candidates(
            &self.learners,
            &learning,
            &learned.values,
            self.games_for(TrainStage::Race),
            runner,
        )?;
        // In self-play, the race's winner has only beaten opponents who use the evolution's
        // averaged values. It replaces those values only if it also wins against opponents who use
        // its own.
        let must_hold_its_table = self.rival().is_none() && winner != learned.values;
        let return_games = self.games_for(TrainStage::ReturnRace);
        if !must_hold_its_table
            || race_trained_candidates(&self.learners, &learning, &winner, return_games, runner)?
                == winner
        {
            learned.values = winner;
        }
        learned.values = self.round_where_play_is_unchanged(&learned.values, runner)?;
        Ok(())
    }

    /// Runs a separate training to find the parameter values that do best against opponents who all
    /// use `values`, at `learner`'s table.
    pub(super) fn train_best_reply(
        &self,
        learner: &Learner,
        values: &[f64],
        runner: &Runner,
    ) -> Result<ParamValues> {
        let mut attacker = learner.clone();
        attacker.rivals = Some(learner.trial_table(values)?);
        let attackers = slice::from_ref(&attacker);
        let mut learning = Learning::new(attackers, values);
        learning.run(self.games_for(TrainStage::LearnBestReply), &runner.quiet())?;
        race_trained_candidates(
            attackers,
            &learning,
            &learning.average(),
            self.games_for(TrainStage::BestReplyRace),
            runner,
        )
    }

    /// The seed of `stage`, and the games that it may play at each table. The percentages are of
    /// the budget that is left after reserving games for checking and rounding the trained values.
    /// We chose them by judgement.
    fn games_for(&self, stage: TrainStage) -> SeededGames {
        let seed = nth_seed(self.scenario.seed, "train", stage as u64);
        let curve =
            (LEARNING_CURVE_POINTS as u64 + 1) * (self.games / LEARNING_CURVE_GAMES_DIVISOR);
        let checks =
            (self.bundled.len() as u64 + CHECKS_BESIDE_BUNDLED_CHALLENGERS) * self.games + curve;
        let rounding = self.games / 2;
        let percent = match stage {
            TrainStage::Round => {
                return SeededGames {
                    games: rounding,
                    seed,
                };
            }
            TrainStage::Learn if self.rival().is_some() => 75,
            TrainStage::Race if self.rival().is_some() => 25,
            TrainStage::Learn => 52,
            TrainStage::Race | TrainStage::ReturnRace => 6,
            TrainStage::LearnBestReply => 29,
            TrainStage::BestReplyRace => 7,
        };
        SeededGames {
            games: self.budget_per_table().saturating_sub(checks + rounding) / 100 * percent,
            seed,
        }
    }

    /// Returns `trained` with parameters rounded to whole numbers, where that changes no result in
    /// test games at any table. Only a parameter whose untrained value and range ends are whole is
    /// tried.
    fn round_where_play_is_unchanged(
        &self,
        trained: &[f64],
        runner: &Runner,
    ) -> Result<ParamValues> {
        let mut params = Vec::new();
        for (param, range) in self.learner().ranges.iter().enumerate() {
            let before = [range.low, range.high, self.learner().value_before(range)];
            if before.iter().all(|value| value.fract() == 0.0)
                && trained[param].fract() != 0.0
                && range.step.is_none()
            {
                params.push(param);
            }
        }
        // Split the games among the parameters, and among three values of each: unrounded, rounded
        // down and rounded up.
        let mut each = self.games_for(TrainStage::Round);
        each.games = (each.games / 3 / params.len().max(1) as u64).min(MOST_GAMES_TO_TEST_ROUNDING);
        let mut values = trained.to_vec();
        for param in params
            .into_iter()
            .filter(|_| each.games >= FEWEST_GAMES_TO_TEST_ROUNDING)
        {
            let mut candidates = [values.clone(), values.clone(), values.clone()];
            // Adding 0.0 turns -0.0 into 0.0, so that a rounded value never prints as "-0".
            candidates[1][param] = values[param].floor() + 0.0;
            candidates[2][param] = values[param].ceil() + 0.0;
            // A rounded value counts as playing like the unrounded one if, at every table, both
            // give exactly the same mean number of rounds and the same value of the metric being
            // trained.
            let mut figures = vec![Vec::new(); candidates.len()];
            for learner in &self.learners {
                let players = candidates.each_ref().map(|values| learner.player(values));
                let mut design = learner.newcomer_design(
                    &learner.trial_table(trained)?,
                    &players,
                    each.seed,
                    runner,
                )?;
                design.only_wins_of = None;
                design.track("rounds")?;
                let tally = runner.tally(
                    &design,
                    each.games - each.games % learner.players() as u64,
                    None,
                )?;
                for (own, sample) in figures.iter_mut().zip(design.samples(&tally)) {
                    own.extend([
                        sample.get("rounds").value,
                        sample.get(&learner.aim.metric()).value,
                    ]);
                }
            }
            if let Some(whole) = (1..3).find(|&whole| figures[whole] == figures[0]) {
                values.clone_from(&candidates[whole]);
            }
        }
        Ok(values)
    }
}

/// Races sets of parameter values against opponents who use `holder` (or against the fixed rivals),
/// and returns the winner. The entrants are `holder`, and `learning`'s averaged result, starting
/// values and best candidates of recent generations. Those candidates are included because an
/// average can fall between two good regions and be poor itself.
fn race_trained_candidates(
    learners: &[Learner],
    learning: &Learning<'_>,
    holder: &ParamValues,
    budget: SeededGames,
    runner: &Runner,
) -> Result<ParamValues> {
    let mut entrants = vec![holder.clone()];
    for values in [&learning.average(), &learning.path[0]]
        .into_iter()
        .chain(learning.favourites.iter().rev())
    {
        if entrants.len() < MOST_CANDIDATES_IN_RACE && !entrants.contains(values) {
            entrants.push(values.clone());
        }
    }
    // The race counts its budget in deals. A deal costs one game per player, so the largest table
    // sets the rate.
    let players = most_players(learners);
    let (winner, _) = best_of(entrants.len(), budget.games / players, 1, |field, deals| {
        let candidates: Vec<ParamValues> = field
            .iter()
            .map(|&entrant| entrants[entrant].clone())
            .collect();
        let fresh = budget.for_substep(
            "race",
            deals.start as usize,
            (deals.end - deals.start) * players,
        );
        let aims =
            mean_trained_metric_by_candidate(learners, holder, &candidates, None, fresh, runner)?;
        Ok(aims
            .into_iter()
            .map(|aim| learners[0].aim.as_improvement(aim))
            .collect())
    })?;
    Ok(entrants.swap_remove(winner))
}
