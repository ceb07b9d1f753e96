//! `map`: moves a map's resources until every start is fair, or draws new maps that are.

mod outcome;
mod problem;
mod proposals;
mod search;

pub(crate) use outcome::{FairMap, FairMaps};
pub(crate) use problem::MapPlan;
