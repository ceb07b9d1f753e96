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
//! The command line is a client of the same jobs, so there is one for each of its commands.
//! Any of them can be watched as it plays, and cancelled. This one stops once it knows enough:
//!
//! ```
//! use evenodds::{CancelToken, Job, Scenario};
//!
//! let token = CancelToken::new();
//! let job = Job::run(&Scenario::load("raptor")?.games(1_000_000_000)?).cancel_with(&token);
//! let result = job
//!     .observe(move |progress| {
//!         if progress.estimates().any(|(name, deaths)| name == "death_rate" && deaths.low > 0.1) {
//!             token.cancel();
//!         }
//!     })
//!     .execute()?;
//!
//! assert!(!result.is_complete());
//! assert_eq!(result.table("deaths_by_square")?.column("death_rate")?.count(), 9);
//! # Ok::<(), evenodds::Error>(())
//! ```
//!
//! [`Scenario::from_memory`] takes game files, scenarios, strategies and maps that are not on the
//! disk. For a player that a strategy file cannot describe, implement [`Strategy`];
//! `examples/bot.rs` is a whole one.
//!
//! # Features
//!
//! All of these are on by default. With `default-features = false` everything else stays, and
//! polars, resvg, Cranelift, axum and clap are not compiled, which makes the first build several
//! times quicker.
//!
//! | feature | adds | compiles |
//! |---|---|---|
//! | `cli` | the `evenodds` command with its workbench, and the five features below | clap, axum |
//! | `breakdown` | `Job::breakdown` | polars |
//! | `report` | `Job::report`, and `breakdown` | polars |
//! | `parquet` | tables as Parquet, in [`FileOptions`] | polars |
//! | `png` | charts as PNG, in [`FileOptions`] | resvg |
//! | `python` | game files, as in `Scenario::load("farkle.py")` | Cranelift, ruff's parser |

#![warn(missing_docs)]
// The command line uses every internal item. Without it some are left over, which is not worth a
// `cfg` on each.
#![cfg_attr(not(feature = "cli"), allow(unused))]

mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(test)]
mod conformance;
mod document;
mod engine;
mod error;
mod experiment;
mod games;
mod hash;
mod model;
mod present;
#[cfg(feature = "python")]
mod python;
mod random;
mod render;
#[cfg(feature = "report")]
mod report;
mod request;
mod scenario;
mod script;
mod search;
mod stats;
mod study;
mod text;
mod vector;
#[cfg(feature = "cli")]
mod web;

pub use api::{
    CancelToken, Decision, Document, Engine, Error, ErrorKind, Estimate, Field, FileOptions,
    Finding,
};
pub use api::{Format, Job, Progress, Records, Result, Scenario, Strategy, Verdict, View};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
