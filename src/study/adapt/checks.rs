//! What is refused, and what is warned of, before players adapt.

use super::settle::{STAGE_MULTIPLE, adapting_learner};
use crate::error::{Error, Result};
use crate::scenario::{Adapt, Scenario, Vary};
use crate::study::totals::distinct;

/// For a measurement with fewer games than this, each training moves the players little from where
/// they began. A judgement.
const FEW_GAMES: u64 = 10_000;

impl Adapt {
    /// Checks that the players can adapt at each of `scenarios` that seats the strategy, while the
    /// `varied` keys change. Returns the warnings for measurements of `games` games.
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
            // More games do not narrow the spread between trainings, so a precision may never be
            // reached. Listed values are let through, since their trainings often all agree.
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
                .filter(|key| table.reverted(key).is_some())
            {
                warnings.push(format!(
                    "`{key}` is set, but the players learn it, from the value in their file"
                ));
            }
            warnings.extend(learner.range_warnings());
        }
        if games < FEW_GAMES && self.values.is_none() && !tables.is_empty() {
            let each = STAGE_MULTIPLE * games;
            warnings.push(format!(
                "each training of `{}` has {each} games, too few to adapt it fully",
                self.strategy
            ));
        }
        Ok(distinct(warnings))
    }
}

/// Refuses a trained parameter that the user has made differ between tables, since training would
/// undo that difference.
fn check_not_varied(key: &str, tables: &[&Scenario], varied: &[Vary]) -> Result<()> {
    let is_set = tables.iter().any(|table| table.reverted(key).is_some());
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
