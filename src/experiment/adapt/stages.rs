//! The two stages of adapting: a warm-up from the strategy file's values, and the trainings that go on from it.

use super::adapted::{Adapted, TRAININGS};
use super::retrain::{BUDGET, learner, retrain};
use crate::engine::TallySource;
use crate::error::Result;
use crate::experiment::effort::nth_seed;
use crate::experiment::train::most_games_to_pick;
use crate::scenario::{Adapt, Scenario};

impl Adapt {
    /// The most games that one stage plays for a point of `games` games.
    pub(in crate::experiment) fn stage_games(&self, games: u64) -> u64 {
        let each = self.values.as_ref().map_or(BUDGET * games, |values| most_games_to_pick(values.len(), games));
        TRAININGS as u64 * each
    }

    /// The same for a point that has no neighbour, and so plays both stages.
    pub(in crate::experiment) fn lone_games(&self, games: u64) -> u64 {
        2 * self.stage_games(games)
    }
}

/// Trains the scenario's players for a point of `games` games; `None` if nobody at its table adapts. `point` tells it
/// from the job's other points in a checkpoint.
///
/// Without a `neighbour` to go on from, it warms up first. Otherwise later points would differ by being better trained.
pub(in crate::experiment) fn settle_players(
    (scenario, point): (&Scenario, usize),
    games: u64,
    neighbour: Option<&Adapted>,
    source: &dyn TallySource,
) -> Result<Option<Adapted>> {
    let Some(adapt) = scenario.seated_adapt() else { return Ok(None) };
    let learner = learner(scenario, adapt)?;
    let mut warm_up = None;
    if neighbour.is_none() {
        let seed = nth_seed(scenario.seed, "warm-up", games);
        warm_up = Some(retrain(&learner, None, (games, seed), (source, 2 * point))?);
    }
    let seed = nth_seed(scenario.seed, "adapt", games);
    let mut adapted = retrain(&learner, neighbour.or(warm_up.as_ref()), (games, seed), (source, 2 * point + 1))?;
    adapted.games += warm_up.map_or(0, |warm_up| warm_up.games);
    Ok(Some(adapted))
}
