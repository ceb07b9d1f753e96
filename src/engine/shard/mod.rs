//! Shards. One holds its job's request and the tallies of its share of the deals. A merge prepares the
//! same request again, and hands it the sums in place of games.

mod file;
mod format_1;
mod merge;
mod writer;

pub(crate) use merge::Merge;
pub(crate) use writer::ShardWriter;
