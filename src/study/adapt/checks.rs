//! Checks the `adapt` setting, which retrains the players for each set of rules, and gives its
//! errors and warnings before any game is played.

use super::settle::{TRAINING_STAGE_GAMES_MULTIPLE, adapting_learner};
use crate::error::{Error, Result};
use crate::scenario::{Adapt, Scenario, Vary};
use crate::study::totals::without_duplicates;

/// A measurement of fewer games than this gets a warning. The players' training is sized from those
/// games, and would be too short to move their parameters far. We chose this value by judgement,
/// and did not measure it.
const FEWEST_GAMES_WITHOUT_WARNING: u64 = 10_000;

impl Adapt {
    /// Checks that the adapting strategy can be retrained in each of `scenarios` that seats it, and
    /// that no trained parameter is among the `varied` keys. Returns any warnings. `games` is the
    /// number of games that will measure each scenario.
    pub fn check(
        &self,
        scenarios: &[Scenario],
        varied: &[Vary],
        games: u64,
    ) -> Result<Vec<String>> {
        let tables: Vec<&Scenario> = scenarios
            .iter()
            .filter(|table| self.applies_to(table))
            .collect();
        let mut warnings = Vec::new();
        for table in &tables {
            // Refuse a target precision. The intervals include the variation between independent
            // trainings, which more games do not reduce, so the target might never be reached. A
            // parameter that adapts among listed values is allowed, since its trainings often all
            // pick one value.
            if let (Some(precision), None) = (table.precision, &self.values) {
                let error = Error::input("players who are trained cannot be played to a precision");
                let help =
                    "their intervals include the spread between trainings; give a number of games";
                return Err(error
                    .in_argument("precision", precision)
                    .help(help)
                    .example("games", "100k"));
            }
            let learner = adapting_learner(table, self)?;
            for range in learner.ranges.iter().chain(&learner.held) {
                check_not_varied(&learner.key(range), &tables, varied)?;
            }
            for key in learner
                .keys()
                .iter()
                .filter(|key| table.without_override(key).is_some())
            {
                warnings.push(format!(
                    "`{key}` is set, but the players learn it, from the value in their file"
                ));
            }
            warnings.extend(learner.range_warnings());
        }
        if games < FEWEST_GAMES_WITHOUT_WARNING && self.values.is_none() && !tables.is_empty() {
            let each = TRAINING_STAGE_GAMES_MULTIPLE * games;
            warnings.push(format!(
                "each training of `{}` has {each} games, too few to adapt it fully",
                self.strategy
            ));
        }
        Ok(without_duplicates(warnings))
    }
}

/// Refuses a trained parameter that the user has made differ between tables, since training would
/// undo that difference.
fn check_not_varied(key: &str, tables: &[&Scenario], varied: &[Vary]) -> Result<()> {
    let is_set = tables
        .iter()
        .any(|table| table.without_override(key).is_some());
    let differs = tables
        .iter()
        .any(|table| table.value(key) != tables[0].value(key));
    if (is_set && differs) || varied.iter().any(|varied| varied.key() == key) {
        let error = Error::input(format!("`{key}` cannot both vary and adapt"));
        return Err(error
            .help("vary something else, or hold the players fixed")
            .example("adapt", "none"));
    }
    Ok(())
}
