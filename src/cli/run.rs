//! `evenodds run`.

use std::path::{Path, PathBuf};

use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags, in_flag};
use super::job::ShardFlag;
use super::output::OutputFlags;
use super::session::SpeedFlags;
use super::{Status, staging};
use crate::error::{Error, Result};
use crate::experiment::{Job, Question, Run, RunOptions};
use crate::render::{Log, LogColumn, LogFormat};

const EXAMPLES: &str = "\
Examples:
  evenodds run irps --players 'greedy,planner*3' --rotate
  evenodds run raptor --set sight=1 --goal 'death_rate in 0.3..0.4' --out results";

/// What happens at this table?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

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

    /// Write one row for each game to a .csv or .parquet file
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    log: Option<PathBuf>,

    /// Show how often each strategy rule decided, in the first 10,000 games
    #[arg(long)]
    explain: bool,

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
        let (precision, explain) = (self.precision.parse()?, self.explain);
        let Some(path) = &self.log else {
            let job = Job { precision, ..Job::new(Question::Run { explain }, vec![scenario]) };
            return self.shard.play(&job, &self.goals, &self.output, &self.speed);
        };
        let format = log_format(path)?;
        let session = self.speed.start()?;
        let run = Run::prepare(&scenario, RunOptions { precision, explain }, &session.runner)?;
        self.output.prepare()?;

        let file = staging::scratch_file(path)?;
        let writer = file.try_clone().map_err(|error| Error::failure(format!("cannot write the log: {error}")))?;
        let columns =
            run.log_columns().into_iter().map(|column| LogColumn { name: column.name, labels: column.labels });
        let mut log = Log::new(Box::new(writer), format, columns.collect());
        let document = run.play(&session.runner, Some(&mut |first_game, columns| log.append(first_game, columns)))?;
        let _speed = session.finish();
        self.output.deliver_with(&document, |staging| log.finish().and_then(|()| staging.add_scratch(path, file)))?;
        Ok(self.goals.status(&document))
    }
}

fn log_format(path: &Path) -> Result<LogFormat> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => Ok(LogFormat::Csv),
        Some("parquet") => Ok(LogFormat::Parquet),
        _ => Err(in_flag("--log", &path.to_string_lossy())(Error::input(
            "a log's name must end in `.csv` or `.parquet`",
        ))),
    }
}
