//! Players who adapt to each set of rules, by training.

mod adapted;
mod checks;
mod evolution;
mod ladder;
pub(crate) mod learner;
pub(crate) mod learning;
mod listed;
mod retrain;
mod stages;

pub(crate) use adapted::{Adapted, TRAININGS};
pub(crate) use adapted::{adapted_designs, adapted_scenario};
pub(crate) use retrain::train_on;
pub(crate) use stages::settle_players;
