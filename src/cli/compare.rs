//! `evenodds compare`.

use std::path::PathBuf;

use super::Status;
use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags};
use super::job::ShardFlag;
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::error::Result;
use crate::experiment::{Job, Question};

const EXAMPLES: &str = "\
Each strategy sits, in every seat in turn, at a table of each. Goals judge the ranking.

Examples:
  evenodds compare irps
  evenodds compare raptor rusher balanced cautious --by pass_rate --set cautious.detour=5
  evenodds compare irps greedy --against straight --goal 'win_rate.greedy > win_rate.straight'";

/// Which way of playing is best, against whom, and by how much?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// Names or files. With none or one, the table's own and the bundled ones that do not search join in
    #[arg(value_name = "STRATEGY")]
    strategies: Vec<String>,

    /// Play against a table of this strategy only, and not against all equally
    #[arg(long, value_name = "STRATEGY")]
    against: Option<String>,

    /// Rank by the newcomer's own rate (win_rate, pass_rate, death_rate) or a figure of the table (rounds)
    #[arg(long, value_name = "METRIC", default_value = "win_rate")]
    by: String,

    #[command(flatten)]
    table: TableFlags,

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
        // A scenario's goals are about its own table, which is not played here.
        scenario.goals.clear();
        self.goals.apply(&mut scenario)?;
        let question = Question::Compare { strategies: self.strategies, against: self.against, by: self.by };
        let job = Job { precision: self.precision.parse()?, ..Job::new(question, vec![scenario]) };
        self.shard.execute(&job, &self.goals, &self.output, &self.speed)
    }
}
