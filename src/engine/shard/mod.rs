//! Shards. One holds its job's request and the tallies of its share of the deals. A merge prepares
//! the same request again, and hands it the sums in place of games. A checkpoint is the same for a
//! whole job.

mod file;
mod format_1;
mod format_2;
mod merge;
mod packed;
mod recording;

pub(crate) use merge::Merge;
pub(crate) use recording::{Attempt, Recording};
