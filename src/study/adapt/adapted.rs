//! The parameter values that players end with after retraining for a set of rules, and how to apply
//! those values to a scenario.

use crate::engine::Design;
use crate::error::Result;
use crate::scenario::{Override, Scenario};
use crate::study::grid::overrides_text;

/// Players who adapt are trained this many times, independently, for each set of rules. With five
/// trainings, Student's 95% interval spans 2.8 standard errors each way; with three it spans 4.3.
pub(crate) const INDEPENDENT_TRAININGS: usize = 5;

/// The parameter values that one table's players ended with, after retraining for its rules.
#[derive(Debug, Clone)]
pub(crate) struct Adapted {
    /// An override for each trained parameter, with its value averaged over the independent
    /// trainings.
    pub changes: Vec<Override>,
    /// For each independent training, the parameter values that it ended with.
    pub trainings: Vec<Vec<Override>>,
    /// How many games all the trainings played together.
    pub games: u64,
}

impl Adapted {
    /// Whether the independent trainings disagree on the value of any parameter.
    pub fn has_spread(&self) -> bool {
        self.trainings
            .iter()
            .any(|training| overrides_text(training) != overrides_text(&self.changes))
    }
}

/// A copy of `scenario` with the parameter values that training number `training` of `adapted`
/// ended with. The copy is unchanged if `adapted` is `None`.
pub(crate) fn adapted_scenario(
    scenario: &Scenario,
    adapted: Option<&Adapted>,
    training: usize,
) -> Result<Scenario> {
    scenario.with_all(adapted.map_or(&[], |adapted| &adapted.trainings[training]))
}

/// Makes a design for each training of some cells that are played together. Each cell is a scenario
/// and what its players learned, if they adapt. `build` gets the cells' scenarios with one
/// training's values. There is only one design if nobody adapts, or if all the trainings agree.
pub(crate) fn designs_by_training(
    cells: &[(&Scenario, Option<&Adapted>)],
    build: impl Fn(&[Scenario]) -> Result<Design>,
) -> Result<Vec<Design>> {
    let has_spread: Vec<bool> = cells
        .iter()
        .map(|(_, adapted)| adapted.is_some_and(Adapted::has_spread))
        .collect();
    let trainings = if has_spread.contains(&true) {
        INDEPENDENT_TRAININGS
    } else {
        1
    };
    let mut designs = Vec::new();
    for training in 0..trainings {
        let mut scenarios = Vec::new();
        for &(scenario, adapted) in cells {
            scenarios.push(adapted_scenario(scenario, adapted, training)?);
        }
        let mut design = build(&scenarios)?;
        design.mark_spread(&has_spread);
        designs.push(design);
    }
    Ok(designs)
}
