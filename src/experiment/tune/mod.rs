//! `tune`: the smallest change that meets the goals, checked on games that the search never saw.

mod checks;
mod habits;
mod local_search;
mod outcome;
mod problem;
mod search;
mod space;
mod trial;

pub(crate) use checks::{KeyEffect, OtherTable};
pub(crate) use outcome::Tuned;
pub(crate) use problem::Tune;
pub(crate) use trial::{Candidate, Fragile, Standing};
