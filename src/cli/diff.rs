//! `evenodds diff`.

use std::path::PathBuf;

use super::Status;
use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags};
use super::job::{AdaptFlag, ShardFlag};
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::error::{Error, Result};
use crate::experiment::{Job, Question};
use crate::scenario::Override;

const EXAMPLES: &str = "\
--players and --set change both scenarios, and --with only the second. Goals judge the second.

Examples:
  evenodds diff irps --with finish=round
  evenodds diff raptor --with odds.better=89 --adapt balanced.risk=0.02,0.11,0.2";

/// What does this one change do?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// The second scenario, if it is not the first with a change
    other: Option<PathBuf>,

    /// Change the second scenario; anything that --set takes
    #[arg(long, value_name = "KEY=VALUE")]
    with: Vec<String>,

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
        let mut first = self.table.load(&self.scenario)?;
        if self.other.is_none() && self.with.is_empty() {
            let error = Error::input("`diff` has nothing to compare the scenario with");
            return Err(error.help("name a second scenario, or add `--with KEY=VALUE`"));
        }
        let second = self.other.as_ref().map_or_else(|| Ok(first.clone()), |other| self.table.load(other))?;
        let changes: Vec<Override> =
            self.with.iter().map(|text| Override::parse("--with", text)).collect::<Result<_>>()?;
        let second = second.with_all(&changes)?;
        if !second.goals.is_empty() {
            first.goals.clone_from(&second.goals);
        }
        first.games = first.games.or(second.games);
        self.games.apply(&mut first)?;
        self.goals.apply(&mut first)?;
        let (precision, adapt) = (self.precision.parse()?, self.adapt.parse()?);
        let job = Job { question: Question::Diff {}, scenarios: vec![first, second], precision, adapt };
        self.shard.play(&job, &self.goals, &self.output, &self.speed)
    }
}
