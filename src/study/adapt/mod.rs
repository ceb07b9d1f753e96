//! Trains a strategy's parameters: for `train`, and for players who adapt to each set of rules.

mod adapted;
mod checks;
mod ladder;
mod learner;
mod learning;
mod listed;
mod settle;
mod tryout;

pub(crate) use adapted::{Adapted, INDEPENDENT_TRAININGS, adapted_scenario, designs_by_training};
pub(crate) use learner::{Learner, ParamValues};
pub(crate) use learning::Learning;
pub(crate) use settle::{retrain_players, train_once_by_self_play};
pub(crate) use tryout::{SeededGames, mean_trained_metric_by_candidate, most_players};
