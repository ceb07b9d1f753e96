//! `evenodds sweep`.

use std::path::PathBuf;

use super::Status;
use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags};
use super::job::{AdaptFlag, ShardFlag};
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::error::Result;
use crate::experiment::{Job, Question};

const EXAMPLES: &str = "\
--games is for each point. --check passes only if the goals are met at every point.

Examples:
  evenodds sweep irps --vary difficulty.ace=18..30 --out results
  evenodds sweep raptor --vary map.caches=15..30:5 --vary players=2..5 --goal 'death_rate < 0.3'";

/// How do results move with these numbers?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// Anything that --set takes, with its values: 18..30, 0..0.5:0.1 or halt,forbid
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<String>,

    /// Print and draw this metric, in place of the usual few; JSON and CSV always have them all
    #[arg(long, value_name = "METRIC")]
    show: Vec<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    adapt: AdaptFlag,

    #[command(flatten)]
    games: GamesFlag,

    #[command(flatten)]
    precision: PrecisionFlag,

    #[command(flatten)]
    goals: GoalFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    shard: ShardFlag,

    #[command(flatten)]
    speed: SpeedFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let mut scenario = self.table.load(&self.scenario)?;
        self.games.apply(&mut scenario)?;
        self.goals.apply(&mut scenario)?;
        let (precision, adapt) = (self.precision.parse()?, self.adapt.parse()?);
        let question = Question::Sweep { vary: self.vary, show: self.show };
        let job = Job { question, scenarios: vec![scenario], precision, adapt };
        self.shard.play(&job, &self.goals, &self.output, &self.speed)
    }
}
