//! The balance report, for any game. A game's own checks and sections are in its folder.

mod answer;
mod assemble;
mod check;
mod claims;
mod closing;
mod common;
mod context;
mod definition;
mod edition;
mod findings;
mod fix;
mod fixes;
mod headline;
mod heat_grid;
mod kind;
pub(crate) mod matchups;
mod overview;
mod panel;
pub(crate) mod prelude;
mod readings;
mod runner;
pub(crate) mod set_up;
mod verdict;
mod words;

pub(crate) use assemble::{GameReport, Report, ReportOutcome};
#[cfg(feature = "cli")]
pub(crate) use edition::EDITION_STEM;
