//! What players settle on, and the games that measure a table of them.

use crate::engine::Design;
use crate::error::Result;
use crate::model::TableConfig;
use crate::scenario::{Override, Scenario};
use crate::study::grid::overrides_text;
use crate::vector::Engine;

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
        self.trainings.iter().any(|training| overrides_text(training) != overrides_text(&self.changes))
    }
}

/// `scenario` with what its players settled on in one of their trainings.
pub(crate) fn adapted_scenario(scenario: &Scenario, adapted: Option<&Adapted>, training: usize) -> Result<Scenario> {
    scenario.with_all(adapted.map_or(&[], |adapted| &adapted.trainings[training]))
}

/// A design for each training, with a variant for each of `sides`; only one design if the trainings agree, or nobody
/// adapts. The first side gives the rotation.
pub(crate) fn adapted_designs(
    sides: &[(&Scenario, Option<&Adapted>)],
    (seed, engine): (u64, Engine),
    track: impl Fn(&mut Design),
) -> Result<Vec<Design>> {
    let spread: Vec<bool> = sides.iter().map(|(_, adapted)| adapted.is_some_and(Adapted::has_spread)).collect();
    let trainings = if spread.contains(&true) { TRAININGS } else { 1 };
    let mut designs = Vec::new();
    for training in 0..trainings {
        let mut tables: Vec<TableConfig> = Vec::new();
        for (scenario, adapted) in sides {
            tables.push(adapted_scenario(scenario, *adapted, training)?.resolve()?.table);
        }
        let mut design = Design::new(&tables, seed, sides[0].0.rotate, engine)?;
        design.mark_spread(&spread);
        track(&mut design);
        designs.push(design);
    }
    Ok(designs)
}
