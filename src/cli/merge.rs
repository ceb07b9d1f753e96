//! `evenodds merge`.

use std::path::PathBuf;

use super::Status;
use super::output::OutputFlags;
use super::session::SpeedFlags;
use crate::document::Verdict;
use crate::error::{Error, Result};
use crate::experiment::Merge;

const EXAMPLES: &str = "\
It needs no other file, and gives the bytes of the unsharded job. If a shard is missing it says so,
and marks the result incomplete.

Examples:
  evenodds run irps --shard 1/2 --out shards
  evenodds run irps --shard 2/2 --out shards
  evenodds merge shards/shard-1-of-2.json shards/shard-2-of-2.json";

/// Join the shards of one job
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The files that --shard wrote, in any order
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Exit with 1 unless the job is complete and meets every goal
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    speed: SpeedFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let session = self.speed.start()?;
        let merge = Merge::read(&self.files, &session.runner)?;
        if self.check && !merge.has_goals() {
            return Err(Error::input("`--check` has no goal to check").help("give the shards a `--goal`"));
        }
        let prepared = merge.prepare(&session.runner)?;
        self.output.prepare()?;
        let document = merge.document(&prepared, &session.runner)?;
        let was_interrupted = session.runner.stop.is_requested();
        let _speed = session.finish();
        self.output.deliver(&document)?;
        let passes = !document.incomplete && document.goals.iter().all(|goal| goal.verdict == Verdict::Met);
        Ok(match (was_interrupted, self.check || merge.checks_goals()) {
            (true, _) => Status::Interrupted,
            (false, true) if !passes => Status::GoalNotMet,
            (false, _) => Status::Done,
        })
    }
}
