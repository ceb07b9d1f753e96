//! What can be asked, as data, and what a job tells while it plays.

mod command;
mod progress;
mod shard;

pub(crate) use command::{Command, Options, Request, StoredRequest};
pub(crate) use progress::Observer;
pub use progress::Progress;
pub(crate) use shard::Shard;
