//! What players settle on, and the games that measure a table of them.

use crate::engine::Design;
use crate::error::{Error, Result};
use crate::experiment::effort::nth_seed;
use crate::model::TableConfig;
use crate::scenario::{Override, Scenario};
use crate::stats::Estimate;
use crate::vector::Engine;

#[derive(Debug, Clone)]
pub(crate) struct Adapted {
    /// One parameter's value, or the mean of the trainings for each.
    pub changes: Vec<Override>,
    /// With listed values: the most that one player adds to its win rate by using another of them.
    pub gain: Option<Estimate>,
    /// The values of each training, if the players were trained.
    pub(super) trainings: Vec<Vec<Override>>,
    /// What it took to find out.
    pub(in crate::experiment) games: u64,
}

/// `scenario` with what its players settled on, in one of their trainings if they had several.
pub(in crate::experiment) fn adapted_scenario(
    scenario: &Scenario,
    adapted: Option<&Adapted>,
    training: usize,
) -> Result<Scenario> {
    scenario.with_all(adapted.map_or(&[], |adapted| adapted.trainings.get(training).unwrap_or(&adapted.changes)))
}

/// One design with a variant for each of `sides`, or one for each training of their players. The first side gives the
/// rotation, and the first design has `seed` itself.
pub(in crate::experiment) fn adapted_designs(
    sides: &[(&Scenario, Option<&Adapted>)],
    (seed, engine): (u64, Engine),
    track: impl Fn(&mut Design),
) -> Result<Vec<Design>> {
    let trainings = sides.iter().filter_map(|(_, adapted)| Some((*adapted)?.trainings.len())).fold(1, usize::max);
    let design = |training: usize| {
        let table =
            |&(scenario, adapted): &(&Scenario, _)| Ok(adapted_scenario(scenario, adapted, training)?.resolve()?.table);
        let tables: Vec<TableConfig> = sides.iter().map(table).collect::<Result<_>>()?;
        let seed = if training == 0 { seed } else { nth_seed(seed, "trained", training as u64) };
        let mut design = Design::new(&tables, seed, sides[0].0.rotate, engine)?;
        track(&mut design);
        Ok(design)
    };
    (0..trainings).map(design).collect()
}

/// The first seat that plays `strategy` and has no value of its own for any of `params`.
pub(super) fn deviating_seat(scenario: &Scenario, strategy: &str, params: &[&str]) -> Result<usize> {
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
