//! The library's only entry point: it takes a request and returns a result. A caller can watch a
//! job's progress and cancel it.
//!
//! The `pub` items here are the crate's public API. The command line and the web server also use
//! the `pub(crate)` items, and import from no lower layer.

mod commands;
mod document;
#[cfg(feature = "cli")]
mod earlier;
mod executor;
#[cfg(feature = "cli")]
mod footprint;
mod job;
#[cfg(feature = "cli")]
mod live;
mod scenario;
#[cfg(feature = "cli")]
mod workbench;

pub use document::{Document, Finding};
pub use job::Job;
pub use scenario::Scenario;

pub use crate::error::{Error, ErrorKind, Result};
pub use crate::model::{CancelToken, Decision, Strategy, View};
pub use crate::render::{Field, FileOptions, Format, Records};
pub use crate::request::Progress;
pub use crate::stats::{Estimate, Verdict};
pub use crate::vector::Engine;

#[cfg(feature = "cli")]
pub(crate) use self::{
    commands::{game_names, reported_games},
    executor::Prepared,
};
#[cfg(feature = "cli")]
pub(crate) use self::{
    earlier::{EarlierResult, FileState},
    footprint::Footprint,
};
#[cfg(feature = "cli")]
pub(crate) use self::{
    live::{Stage, run_live},
    workbench::{catalogue, game_page_files, read_rule_file, text_of},
};
pub(crate) use crate::engine::{Attempt, MAX_THREADS, Recording, Usage};
pub(crate) use crate::model::Takeover;
#[cfg(feature = "cli")]
pub(crate) use crate::render::{
    Detail, LogFormat, PAGE_STYLE, RESULT_FILE, WriteFile, index_links_to, is_index_page,
};
pub(crate) use crate::request::{
    BreakdownRequest, Command, CompareRequest, EffectsRequest, InitRequest, ListRequest,
    MapRequest, ReplayRequest, RunRequest, Shard, SolveRequest, StudyOptions, SweepRequest,
    TrainRequest, TuneRequest, check_options, refusal_reason,
};
pub(crate) use crate::scenario::{is_game_file, parse_games};
pub(crate) use crate::text::{counted, listed, listed_names, parse_whole, printable, shell_join};
