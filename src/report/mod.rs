//! The balance report, for any game. A game's own checks and chapters are in that game's folder.
//!
//! A report has two steps. `measure.rs` plays the games and returns typed data. `page/` then turns
//! that data into a document, and plays no games.

mod chapter;
mod check;
mod common;
mod definition;
mod edition;
mod faults;
pub(crate) mod favourite;
mod fix;
mod heat_grid;
mod lab;
pub(crate) mod matchups;
mod measure;
mod page;
mod panel;
mod played;
pub(crate) mod prelude;
mod quantity;
mod readings;
mod survey;
mod trial;
mod words;

pub(crate) use chapter::GameReport;
pub(crate) use measure::Report;
