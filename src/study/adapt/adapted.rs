//! What players settle on, and the games that measure a table of them.

use crate::engine::Design;
use crate::error::{Error, Result};
use crate::model::TableConfig;
use crate::scenario::{Override, Scenario};
use crate::study::grid::overrides_text;
use crate::vector::Engine;

/// With fewer, Student's interval for their spread is far wider than that spread.
pub(crate) const TRAININGS: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct Adapted {
    /// The mean of the trainings for each parameter.
    pub changes: Vec<Override>,
    /// The values of each training.
    pub trainings: Vec<Vec<Override>>,
    /// What it took to find out.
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

/// The first seat that plays `strategy` and has no value of its own for any of `params`.
pub(crate) fn deviating_seat(scenario: &Scenario, strategy: &str, params: &[&str]) -> Result<usize> {
    let own_values = scenario.seat_params();
    let own =
        |seat: usize| params.iter().find(|param| own_values.contains(&format!("seat{}.{param}", seat + 1).as_str()));
    let mut seats = (0..scenario.player_names().len()).filter(|&seat| scenario.player_names()[seat] == strategy);
    seats.find(|&seat| own(seat).is_none()).ok_or_else(|| {
        let (key, help) = match params {
            [only] => (format!("{strategy}.{only}"), format!("leave out one `seatN.{only}`")),
            _ => (strategy.into(), "leave one seat without any `seatN.PARAM` for a parameter that is trained".into()),
        };
        Error::input(format!("nobody can adapt `{key}`: each seat that plays it has its own value")).help(help)
    })
}
