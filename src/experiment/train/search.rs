//! The stages that lead to a training's answer and to the attack on it, and their games.

use std::slice;

use super::problem::Train;
use crate::engine::Runner;
use crate::error::Result;
use crate::model::Estimates;
use crate::search::best_of;
use crate::study::{
    Learner, Learning, ParamValues, SeededGames, mean_aims, most_players, nth_seed,
};

/// The most generations that the learning curve has a point for. A judgement.
pub(super) const CURVE_POINTS: usize = 8;
/// Each point of that curve plays the games of a check, divided by this. A judgement.
pub(super) const CURVE_DIVISOR: u64 = 5;
/// Beside the bundled challengers, so many checks are played: the table's own player, the best
/// reply, the untrained strategy and the final table.
const OTHER_CHECKS: u64 = 4;
/// The most candidates in a race. Five rounds of halving leave one of these.
const MOST_ENTRANTS: usize = 32;
/// Two values are taken to play alike only if at least so many games agree. A judgement.
const FEWEST_GAMES_TO_ROUND: u64 = 500;
/// At most so many games are played to see whether two values play alike. A judgement.
const MOST_GAMES_TO_ROUND: u64 = 2000;

/// A stage of the search. Each plays deals of its own.
#[derive(Clone, Copy)]
enum TrainStage {
    Learn,
    Race,
    /// The same race again, at a table of its winner.
    ReturnRace,
    /// Tries whole numbers in place of the answer's values.
    Round,
    Attack,
    AttackRace,
}

/// The values that the search has come to.
pub(crate) struct Learned {
    pub values: ParamValues,
    /// The values at the start, and after each generation.
    pub path: Vec<ParamValues>,
}

impl Train {
    /// Improves `learned`, which holds the values so far if the job is cancelled.
    pub(super) fn learn(&self, learned: &mut Learned, runner: &Runner) -> Result<()> {
        let mut learning = Learning::new(&self.learners, &learned.values);
        let played = learning.run(self.games_for(TrainStage::Learn), runner);
        if learning.path.len() > 1 {
            learned.values = learning.average();
        }
        learned.path.clone_from(&learning.path);
        played?;

        let winner = race(
            &self.learners,
            &learning,
            &learned.values,
            self.games_for(TrainStage::Race),
            runner,
        )?;
        // In self-play, values that beat the average replace it only if they also win the race
        // among opponents who have those same values.
        let must_hold_its_table = self.rival().is_none() && winner != learned.values;
        let return_games = self.games_for(TrainStage::ReturnRace);
        if !must_hold_its_table
            || race(&self.learners, &learning, &winner, return_games, runner)? == winner
        {
            learned.values = winner;
        }
        learned.values = self.rounded(&learned.values, runner)?;
        Ok(())
    }

    /// Searches afresh for the best reply to one table where everybody has `values`.
    pub(super) fn attack(
        &self,
        learner: &Learner,
        values: &[f64],
        runner: &Runner,
    ) -> Result<ParamValues> {
        let mut attacker = learner.clone();
        attacker.rivals = Some(learner.opponents(values)?);
        let attackers = slice::from_ref(&attacker);
        let mut learning = Learning::new(attackers, values);
        learning.run(self.games_for(TrainStage::Attack), &runner.quiet())?;
        race(
            attackers,
            &learning,
            &learning.average(),
            self.games_for(TrainStage::AttackRace),
            runner,
        )
    }

    /// The games that a stage may play at each table. The percentages are judgements, and are of
    /// what the checks and the rounding leave of the budget.
    fn games_for(&self, stage: TrainStage) -> SeededGames {
        let seed = nth_seed(self.scenario.seed, "train", stage as u64);
        let curve = (CURVE_POINTS as u64 + 1) * (self.games / CURVE_DIVISOR);
        let checks = (self.bundled.len() as u64 + OTHER_CHECKS) * self.games + curve;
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
            TrainStage::Attack => 29,
            TrainStage::AttackRace => 7,
        };
        SeededGames {
            games: self.budget_per_table().saturating_sub(checks + rounding) / 100 * percent,
            seed,
        }
    }

    /// A parameter that was a whole number, between whole ends, becomes one again if that changes
    /// no game at any table.
    fn rounded(&self, trained: &[f64], runner: &Runner) -> Result<ParamValues> {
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
        // Each parameter is played as it is, rounded down and rounded up.
        let mut each = self.games_for(TrainStage::Round);
        each.games = (each.games / 3 / params.len().max(1) as u64).min(MOST_GAMES_TO_ROUND);
        let mut values = trained.to_vec();
        for param in params
            .into_iter()
            .filter(|_| each.games >= FEWEST_GAMES_TO_ROUND)
        {
            let mut candidates = [values.clone(), values.clone(), values.clone()];
            // Adding 0 drops the sign of a zero.
            candidates[1][param] = values[param].floor() + 0.0;
            candidates[2][param] = values[param].ceil() + 0.0;
            // Candidates play alike if they have the same mean length and aim at every table.
            let mut figures = vec![Vec::new(); candidates.len()];
            for learner in &self.learners {
                let players = candidates.each_ref().map(|values| learner.player(values));
                let mut design = learner.newcomer_design(
                    &learner.opponents(trained)?,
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

/// Races `holder` against the learning's average, its start and its latest favourites, among
/// opponents who have the holder's values. A mean can lie in the dip between two peaks, where only
/// a favourite lies on one.
fn race(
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
        if entrants.len() < MOST_ENTRANTS && !entrants.contains(values) {
            entrants.push(values.clone());
        }
    }
    // One trial of the race is a deal at the largest table.
    let players = most_players(learners);
    let (winner, _) = best_of(entrants.len(), budget.games / players, 1, |field, deals| {
        let candidates: Vec<ParamValues> = field
            .iter()
            .map(|&entrant| entrants[entrant].clone())
            .collect();
        let fresh = budget.step(
            "race",
            deals.start as usize,
            (deals.end - deals.start) * players,
        );
        let aims = mean_aims(learners, holder, &candidates, None, fresh, runner)?;
        Ok(aims
            .into_iter()
            .map(|aim| learners[0].aim.gain(aim))
            .collect())
    })?;
    Ok(entrants.swap_remove(winner))
}
