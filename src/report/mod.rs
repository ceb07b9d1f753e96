//! The balance report, for any game. `any_game/` has the checks and chapters of a game file, and a
//! built-in game may have its own in its folder.
//!
//! A report has two steps. `measure.rs` plays the games and returns typed data. `page/` then turns
//! that data into a document, and plays no games.

mod aims;
mod any_game;
mod cast;
mod chapter;
mod check;
mod choices;
mod common;
mod definition;
mod edition;
mod effects;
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
mod venue;
mod words;

pub(crate) use chapter::GameReport;
pub(crate) use measure::Report;
