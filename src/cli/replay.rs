//! `evenodds replay`.

use std::path::PathBuf;

use super::Status;
use super::flags::{SCENARIO_HELP, TableFlags, whole_number};
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::error::Result;
use crate::experiment;

const EXAMPLES: &str = "\
Examples:
  evenodds replay irps --game 7
  evenodds replay raptor --players 'rusher,cautious' --seed 5 --game 0";

/// What happened in game N of that run?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// The game's number, from 0; give the run's other flags too, or name its result
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    game: u64,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    speed: SpeedFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let scenario = self.table.load(&self.scenario)?;
        scenario.resolve()?;
        let runner = self.speed.start()?.runner;
        self.output.prepare()?;
        self.output.deliver(&experiment::replay(&scenario, self.game, runner.engine, &runner.stop)?)?;
        Ok(Status::Done)
    }
}
