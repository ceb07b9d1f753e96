//! The one place that plays games. It plays them in batches on all threads, and gives their
//! tallies, rows or events. It also stores tallies as shards, and merges those.

mod agents;
mod design;
mod monitor;
mod part;
mod playthrough;
mod referee;
mod replays;
mod runner;
mod sample;
mod shard;
mod simulator;

#[cfg(feature = "python")]
pub(crate) use agents::Agents;
pub(crate) use design::Design;
pub(crate) use monitor::Usage;
pub(crate) use part::{Part, Scope};
#[cfg(feature = "python")]
pub(crate) use playthrough::{MOST_DECISIONS, json_patch, luck_after_takeover};
pub(crate) use replays::EventSink;
pub(crate) use runner::{MAX_THREADS, RowSink, Runner};
pub(crate) use sample::Sample;
pub(crate) use shard::{Attempt, Merge, Recording};
pub(crate) use simulator::Registered;
#[cfg(feature = "python")]
pub(crate) use simulator::check_reference_engine_allowed;
