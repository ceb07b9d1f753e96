//! The two stages of adapting: a warm-up from the strategy file's values, and the trainings that go on from it.

use super::adapted::{Adapted, TRAININGS};
use super::listed::most_games_to_pick;
use super::retrain::{BUDGET, learner, retrain};
use crate::engine::{Runner, Scope};
use crate::error::Result;
use crate::scenario::{Adapt, Scenario};
use crate::study::effort::nth_seed;

impl Adapt {
    /// The most games that one stage plays for a point of `games` games.
    pub fn stage_games(&self, games: u64) -> u64 {
        let each = self.values.as_ref().map_or(BUDGET * games, |values| most_games_to_pick(values.len(), games));
        TRAININGS as u64 * each
    }

    /// The same for a point that has no neighbour, and so plays both stages.
    pub fn lone_games(&self, games: u64) -> u64 {
        2 * self.stage_games(games)
    }
}

/// Trains the scenario's players for a point of `games` games; `None` if nobody at its table adapts.
///
/// Without a `neighbour` to go on from, it warms up first. Otherwise later points would differ by being better trained.
pub(crate) fn settle_players(
    scenario: &Scenario,
    games: u64,
    neighbour: Option<&Adapted>,
    runner: &Runner,
) -> Result<Option<Adapted>> {
    let Some(adapt) = scenario.seated_adapt() else { return Ok(None) };
    let learner = learner(scenario, adapt)?;
    let mut warm_up = None;
    if neighbour.is_none() {
        let seed = nth_seed(scenario.seed, "warm-up", games);
        warm_up = Some(retrain(&learner, None, (games, seed), &runner.within(Scope::WarmUp))?);
    }
    let seed = nth_seed(scenario.seed, "adapt", games);
    let mut adapted = retrain(&learner, neighbour.or(warm_up.as_ref()), (games, seed), &runner.within(Scope::Adapt))?;
    adapted.games += warm_up.map_or(0, |warm_up| warm_up.games);
    Ok(Some(adapted))
}
