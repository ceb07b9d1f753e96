//! The balance report, for any game. A game's own questions and sections are in its folder.

mod assemble;
mod claims;
mod closing;
mod context;
mod definition;
mod fix;
mod fixes;
mod headline;
mod heat_grid;
pub(crate) mod matchups;
mod overview;
pub(crate) mod prelude;
mod questions;
mod readings;
mod runner;
mod words;

pub(crate) use assemble::{GameReport, Report, ReportOutcome};
