//! Games as files of Python.

mod carried;
mod commands;
mod errors;
mod failures;
pub mod fair;
mod limits;
mod new;
mod play;
mod report;
mod sheets;
mod versions;
