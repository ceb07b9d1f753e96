//! A fast balance simulator for tabletop games.
//!
//! Load a [`Scenario`], change it, ask a question with a [`Job`], and read the [`Document`]:
//!
//! ```
//! use evenodds::{Job, Scenario, Verdict};
//!
//! let scenario = Scenario::load("irps")?
//!     .players(["greedy", "straight*3"])?
//!     .set("difficulty.ace", 20)?
//!     .goal("win_rate.greedy > win_rate.straight")?
//!     .games(4_000)?
//!     .rotate(true);
//! let result = Job::run(&scenario).execute()?;
//!
//! assert!(result.metric("win_rate.greedy")?.low > 0.25);
//! assert!(result.goals().all(|(_, verdict)| verdict == Verdict::Met));
//! # Ok::<(), evenodds::Error>(())
//! ```
//!
//! For a player that a strategy file cannot describe, implement [`Strategy`]; `examples/bot.rs` is a whole one.

#![warn(missing_docs)]

mod api;
mod cli;
#[cfg(test)]
mod conformance;
mod document;
mod error;
mod experiment;
mod games;
mod random;
mod render;
mod report;
mod scenario;
mod script;
mod stats;
mod vector;

pub use api::{Document, Estimate, Job, Scenario};
#[doc(hidden)]
pub use cli::run_command_line;
pub use document::Verdict;
pub use error::{Error, ErrorKind, Result};
pub use games::{Decision, Strategy, View};
pub use render::Format;
pub use vector::Engine;
