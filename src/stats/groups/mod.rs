//! Counts players by group: by the square that they were eaten on, by their start square, or by
//! any facts that a breakdown asks for.
//!
//! A [`GroupBy`] says which group each player is in. A tally keeps a [`GroupTally`] for it, whose
//! sums add up in any order to the same bytes. `frame.rs` turns those sums into rates and means.

mod bins;
mod by;
mod exact;
#[cfg(feature = "breakdown")]
mod frame;
mod sums;
mod tally;

pub(crate) use bins::{Bins, FITTED_PLAYERS, KeyBins};
pub(super) use by::Cycle;
pub(crate) use by::{GroupBy, SignalGroups};
pub(super) use exact::ExactSum;
#[cfg(feature = "breakdown")]
pub(crate) use frame::{Group, GroupList, MIN_DEALS_TO_JUDGE_GROUP};
pub(crate) use sums::MAX_GROUP_KEYS;
pub(crate) use tally::GroupTally;
