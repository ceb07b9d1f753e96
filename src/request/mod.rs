//! Requests as plain data, and the progress that a job reports while it plays.

mod command;
mod format_1;
mod options;
mod progress;
mod shard;
mod whole;

pub(crate) use command::{
    BreakdownRequest, Command, CompareRequest, EffectsRequest, InitRequest, ListRequest,
    MapRequest, PlayerFilter, ReplayRequest, RunRequest, SolveRequest, SweepRequest, TrainRequest,
    TuneRequest, parse_budget,
};
pub(crate) use format_1::Format1Request;
pub(crate) use options::{StudyOptions, check_options, no_such_option, refusal_reason};
pub(crate) use progress::Observer;
pub use progress::Progress;
pub(crate) use shard::Shard;
pub(crate) use whole::{Request, StoredRequest};
