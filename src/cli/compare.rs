//! `evenodds compare`.

use std::path::PathBuf;

use super::Status;
use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags};
use super::job::ShardFlag;
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::error::{Error, Result};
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

    /// Names or files. With fewer than two, counting --against, the table's own and the bundled ones that do not search join in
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
        if self.table.no_rotate {
            let error = Error::input("`compare` always rotates the seats");
            return Err(error.help("for a table with fixed seats, use `evenodds run`"));
        }
        let mut scenario = self.table.load(&self.scenario)?;
        self.games.apply(&mut scenario)?;
        // A scenario's goals are about its own table, which is not played here.
        scenario.goals.clear();
        self.goals.apply(&mut scenario).map_err(|error| match self.goals.goals.is_empty() {
            true => {
                error.help("add one, such as `--goal 'win_rate.expert > 0.25'`; a scenario's goals do not apply here")
            }
            false => error,
        })?;
        let question = Question::Compare { strategies: self.strategies, against: self.against, by: self.by };
        let job = Job { precision: self.precision.parse()?, ..Job::new(question, vec![scenario]) };
        self.shard.play(&job, &self.goals, &self.output, &self.speed)
    }
}
