//! Players who adapt to each set of rules, by training.

mod adapted;
mod checks;
mod retrain;
mod stages;

pub(crate) use adapted::{Adapted, TRAININGS};
pub(super) use adapted::{adapted_designs, adapted_scenario};
pub(crate) use retrain::train_on;
pub(super) use stages::settle_players;
