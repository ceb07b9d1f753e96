//! The proposed edition: the fewest changes that clear every finding, or the nearest miss.

mod proposal;
mod search;
mod section;

pub(super) use proposal::Edition;
#[cfg(feature = "cli")]
pub(crate) use section::EDITION_STEM;
