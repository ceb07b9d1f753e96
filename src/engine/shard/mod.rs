//! Shards and checkpoints. A shard is a file with a job's request and the tallies of one share of
//! the job's deals. A merge runs that request again, with the shards' summed tallies in place of
//! playing games. A checkpoint is a file of the same form for a whole, unsplit job.

mod file;
mod format_1;
mod format_2;
mod merge;
mod packed;
mod recording;

pub(crate) use merge::Merge;
pub(crate) use recording::{Attempt, Recording};
