//! The one way to play many tables: axes go in, and labelled cells come out.
//!
//! [`Study::new`] lays out the cells of some [`Axes`] and checks them. [`Study::play`] plays them
//! and returns [`Cells`]. Pairing, adapting, precision, shards and checkpoints are done there, for
//! every command. A command says what to count through a [`Probe`].

mod adapt;
mod axes;
mod cell;
mod cells;
mod change;
mod effort;
mod goals;
mod grid;
mod learn;
mod maps;
mod measure;
mod plan;
mod play;
mod probe;
mod totals;

pub(crate) use adapt::{
    Adapted, INDEPENDENT_TRAININGS, Learner, Learning, ParamValues, SeededGames, adapted_scenario,
    designs_by_training, mean_trained_metric_by_candidate, most_players, retrain_players,
    train_once_by_self_play,
};
pub(crate) use axes::{Axes, CellKey, MatchUps};
pub(crate) use cell::StudyCell;
pub(crate) use cells::Cells;
pub(crate) use change::Change;
pub(crate) use effort::{
    Effort, REPEATED_CHECK_GAMES_MULTIPLE, USUAL_GAMES_EACH, WantedMetrics, games_to_play,
    nth_seed, other_seed,
};
pub(crate) use goals::{MeasurableFigures, shortfall, strain, worst_verdicts};
pub(crate) use grid::{Grid, check_keys, overrides_text};
pub(crate) use learn::{Course, Learned, with_trained_learner};
pub(crate) use measure::{Measure, NEWCOMER, WIN_RATE};
pub(crate) use plan::{Study, at_table};
pub(crate) use probe::{PlayedGroup, Probe};
pub(crate) use totals::{dedup_and_cap_warnings, without_duplicates};
