//! What is refused, and what is warned of, before players adapt.

use super::retrain::{BUDGET, learner};
use crate::error::{Error, Result};
use crate::scenario::{Adapt, Scenario, Vary};
use crate::study::totals::distinct;

/// With fewer games than this at a point, each training moves the players little from where they began.
const FEW_GAMES: u64 = 10_000;

impl Adapt {
    /// Checks what adapts, at those of `scenarios` that seat the strategy. Returns the warnings for points of `games`
    /// games.
    pub fn check(&self, scenarios: &[Scenario], varied: &[Vary], games: u64) -> Result<Vec<String>> {
        let seating: Vec<&Scenario> = scenarios.iter().filter(|scenario| self.applies_to(scenario)).collect();
        let mut warnings = Vec::new();
        for scenario in &seating {
            self.check_precision(scenario)?;
            let learner = learner(scenario, self)?;
            for range in learner.ranges.iter().chain(&learner.held) {
                self.check_not_varied(&learner.key(range), &seating, varied)?;
            }
            for key in learner.keys().iter().filter(|key| scenario.reverted(key).is_some()) {
                warnings.push(format!("`{key}` is set, but the players learn it, from the value in their file"));
            }
            warnings.extend(learner.starts_outside());
        }
        if games < FEW_GAMES && self.values.is_none() && !seating.is_empty() {
            let each = BUDGET * games;
            warnings.push(format!("each training of `{}` has {each} games, too few to adapt it fully", self.strategy));
        }
        Ok(distinct(warnings))
    }

    /// Trainings among listed values often all agree, and then more games do narrow the intervals.
    fn check_precision(&self, scenario: &Scenario) -> Result<()> {
        let (Some(precision), None) = (scenario.precision, &self.values) else { return Ok(()) };
        let error = Error::input("players who are trained cannot be played to a precision");
        let help = "their intervals include the spread between trainings; give a number of games";
        Err(error.in_argument("precision", precision).help(help).example("games", "100k"))
    }

    /// Training would undo a difference that was typed on purpose.
    fn check_not_varied(&self, key: &str, seating: &[&Scenario], varied: &[Vary]) -> Result<()> {
        let is_typed = seating.iter().any(|scenario| scenario.reverted(key).is_some());
        let differs = seating.iter().any(|scenario| scenario.value(key) != seating[0].value(key));
        if (is_typed && differs) || varied.iter().any(|varied| varied.key() == key) {
            let error = Error::input(format!("`{key}` cannot both vary and adapt"));
            return Err(error.help("vary something else, or hold the players fixed").example("adapt", "none"));
        }
        Ok(())
    }
}
