//! The integration tests. They are one binary, since each binary links polars.

mod any_rules;
mod api;
mod bad_input;
mod cli;
mod docs;
mod experiments;
mod files;
mod layers;
mod long_jobs;
mod report;
mod sandbox;
mod shards;
mod stored;
mod text;
mod truth;
