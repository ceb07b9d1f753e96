//! The one way to play many tables: axes go in, and labelled cells come out.
//!
//! [`Study::new`] lays out the cells of some [`Axes`] and checks them. [`Study::play`] plays them
//! and returns [`Cells`]. Pairing, adapting, precision, shards and checkpoints are done there, for
//! every command. A command says what to count through a [`Probe`].

pub(crate) mod adapt;
mod axes;
mod cell;
mod cells;
mod change;
pub(crate) mod effort;
pub(crate) mod goals;
pub(crate) mod grid;
mod maps;
pub(crate) mod measure;
mod plan;
mod play;
mod probe;
pub(crate) mod totals;

pub(crate) use axes::{Axes, CellKey, MatchUps};
pub(crate) use cell::StudyCell;
pub(crate) use cells::Cells;
pub(crate) use change::Change;
pub(crate) use plan::{Study, at_table};
pub(crate) use probe::{PlayedGroup, Probe};
