//! `evenodds solve`.

use std::path::PathBuf;

use super::Status;
use super::flags::{SCENARIO_HELP, TableFlags, whole_number};
use super::output::OutputFlags;
use crate::error::Result;
use crate::experiment;

const EXAMPLES: &str = "\
Examples:
  evenodds solve raptor --set odds.base=85
  evenodds solve irps --game 3";

/// What are the exact odds and the best play?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// Solve the board and characters dealt in this game, from 0
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, value_parser = whole_number)]
    game: u64,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    output: OutputFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let document = experiment::solve(&self.table.load(&self.scenario)?, self.game)?;
        self.output.prepare()?;
        self.output.deliver(&document)?;
        Ok(Status::Done)
    }
}
