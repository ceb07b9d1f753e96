//! The integration tests. They are one binary, since each binary links polars.

mod across;
mod adapt;
mod answers;
mod any_rules;
mod api;
mod bad_input;
mod cli;
mod docs;
mod experiments;
mod files;
mod folders;
mod jobs;
mod layers;
mod long_jobs;
mod maps;
mod pig;
mod report;
mod rulebook;
mod sandbox;
mod scenarios;
mod shards;
mod snapshots;
mod stored;
mod text;
mod train;
mod truth;
