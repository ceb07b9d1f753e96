//! `tune`: the smallest change that meets the goals, checked on games that the search never saw.

#[cfg(feature = "report")]
mod aims;
mod candidate;
mod checks;
mod evidence;
mod evolve;
mod forecast;
mod habits;
#[cfg(feature = "report")]
mod leads;
mod limits;
mod local_search;
mod outcome;
mod problem;
mod ranges;
mod rankings;
mod refine;
mod search;
mod space;
mod step_effects;
mod take_back;
mod trade_off;

pub(crate) use candidate::Candidate;
pub(crate) use checks::OtherTable;
pub(crate) use outcome::{SearchRecord, Tuned};
pub(crate) use problem::Tune;
#[cfg(feature = "report")]
pub(crate) use {
    aims::{Aim, AimedSearch, Found},
    ranges::designers_keys,
};
