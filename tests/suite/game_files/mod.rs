//! Games as files of Python.

mod carried;
mod commands;
mod failures;
pub mod fair;
mod new;
mod sheets;
mod versions;
