//! How a training shares out its games.

use super::problem::Train;
use crate::study::effort::nth_seed;

/// How many generations the learning curve has a point for, at most.
pub(super) const CURVE_POINTS: usize = 8;
/// Each point plays the games of a confirming table, divided by this.
pub(super) const CURVE_DIVISOR: u64 = 5;
/// Beside the bundled challengers: the table's own player, the reply, the untrained strategy, and the final table.
const OTHER_CHECKS: u64 = 4;

/// A step of the search. Each plays games of its own.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Learn,
    Race,
    /// At the table of the race's winner.
    ReturnRace,
    Round,
    Attack,
    AttackRace,
}

impl Train {
    /// The most games that `stage` may play.
    pub(super) fn games_for(&self, stage: Stage) -> u64 {
        let curve = (CURVE_POINTS as u64 + 1) * (self.games / CURVE_DIVISOR);
        let (checks, rounding) = ((self.bundled.len() as u64 + OTHER_CHECKS) * self.games + curve, self.games / 2);
        let percent = match (stage, self.rivals.is_some()) {
            (Stage::Round, _) => return rounding,
            (Stage::Learn, true) => 75,
            (Stage::Race, true) => 25,
            (_, true) => 0,
            (Stage::Learn, false) => 52,
            (Stage::Race | Stage::ReturnRace, false) => 6,
            (Stage::Attack, false) => 29,
            (Stage::AttackRace, false) => 7,
        };
        self.budget.saturating_sub(checks + rounding) / 100 * percent
    }

    pub(super) fn seed_for(&self, stage: Stage) -> u64 {
        nth_seed(self.scenario.seed, "train", stage as u64)
    }
}
