//! The one place that plays games. It plays them in batches on all threads, and gives their
//! tallies, rows or events. It also stores tallies as shards, and merges those.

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

pub(crate) use design::Design;
pub(crate) use monitor::Usage;
pub(crate) use part::{Part, Scope};
pub(crate) use replays::EventSink;
pub(crate) use runner::{MAX_THREADS, RowSink, Runner};
pub(crate) use sample::Sample;
pub(crate) use shard::{Attempt, Merge, Recording};
pub(crate) use simulator::Registered;
