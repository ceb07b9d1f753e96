//! Players who adapt to each set of rules: by training, or by a choice among one parameter's values.

mod adapted;
mod choice;
mod option;
mod retrain;

pub(crate) use adapted::Adapted;
pub(super) use adapted::{adapted_designs, adapted_scenario};
pub(super) use choice::Race;
pub(crate) use option::Adapt;
pub(crate) use retrain::{TRAININGS, train_on};
