//! What players settle on, and the games that measure a table of them.

use crate::error::Result;
use crate::scenario::{Override, Scenario};
use crate::study::grid::overrides_text;

/// Players who adapt are trained so many times for each set of rules. Student's interval for five
/// reaches 2.8 standard errors, and for three it would reach 4.3.
pub(crate) const TRAININGS: usize = 5;

/// What the players of one table settled on.
#[derive(Debug, Clone)]
pub(crate) struct Adapted {
    /// The mean of the trainings for each parameter.
    pub changes: Vec<Override>,
    /// The values of each training.
    pub trainings: Vec<Vec<Override>>,
    /// The games that the trainings played.
    pub games: u64,
}

impl Adapted {
    /// Whether the trainings ended at different values.
    pub fn has_spread(&self) -> bool {
        self.trainings
            .iter()
            .any(|training| overrides_text(training) != overrides_text(&self.changes))
    }
}

/// `scenario` with what its players settled on in one of their trainings.
pub(crate) fn adapted_scenario(
    scenario: &Scenario,
    adapted: Option<&Adapted>,
    training: usize,
) -> Result<Scenario> {
    scenario.with_all(adapted.map_or(&[], |adapted| &adapted.trainings[training]))
}
