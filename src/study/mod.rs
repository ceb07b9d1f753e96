//! The one way to play many tables.

pub(crate) mod adapt;
pub(crate) mod by_file;
pub(crate) mod effort;
pub(crate) mod goals;
pub(crate) mod grid;
pub(crate) mod measure;
pub(crate) mod totals;
