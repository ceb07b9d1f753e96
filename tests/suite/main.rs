//! The integration tests. They are one binary, since each binary links polars.

mod api;
mod bad_input;
mod cli;
mod files;
mod layers;
mod sandbox;
mod truth;
