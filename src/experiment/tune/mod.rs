//! `tune`: the smallest change that meets the goals, checked on games that the search never saw.

mod candidate;
mod checks;
mod evidence;
mod habits;
mod local_search;
mod outcome;
mod problem;
mod rankings;
mod search;
mod space;

pub(crate) use checks::OtherTable;
pub(crate) use outcome::{SearchRecord, Tuned};
pub(crate) use problem::Tune;
