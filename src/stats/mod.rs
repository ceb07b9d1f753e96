//! Tallies and intervals.

mod estimate;

pub(crate) use estimate::Estimate;
