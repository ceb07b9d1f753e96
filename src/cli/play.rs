//! The commands that take a scenario: from their flags to a job, and on to its result.

use std::path::PathBuf;

use clap::Args;

use super::deliver::{Extras, OutputFlags, deliver, deliver_shard};
use super::flags::{PartFlags, TableFlags, scenario_help, shard_of};
use super::session::{SpeedFlags, Status};
use super::terminal;
use crate::api::{Command, Job, Result, Scenario};

/// `Own` has the flags that only this command takes.
#[derive(Args)]
pub(super) struct PlayFlags<Own: Args> {
    #[arg(help = scenario_help())]
    scenario: PathBuf,
    #[command(flatten)]
    pub own: Own,
    #[command(flatten)]
    pub table: TableFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    speed: SpeedFlags,
    #[command(flatten)]
    parts: PartFlags,
}

impl<Own: Args> PlayFlags<Own> {
    pub fn scenario(&self) -> Result<Scenario> {
        self.table.load(&self.scenario)
    }

    /// For a command whose own flags are its whole request.
    pub fn ask(&self, command: fn(Own) -> Command) -> Result<Status>
    where
        Own: Clone,
    {
        self.execute(
            Job::new(command(self.own.clone()), &[&self.scenario()?]),
            Extras::default(),
        )
    }

    /// Plays `job` whole or as a shard, or prints it for other machines to play.
    pub fn execute(&self, job: Job, extras: Extras<'_>) -> Result<Status> {
        self.parts.check_for(job.command_name())?;
        let job = self.table.apply(job)?;
        if let Some((part, out)) = self.parts.shard.as_ref().zip(self.output.out.as_ref()) {
            return deliver_shard(shard_of(job, part)?, &self.speed, out, self.parts.resume);
        }
        if self.parts.print_job {
            // What no shard could play is refused here, and not later on every machine.
            for warning in &job.clone().shard(1, 1)?.prepare()?.input_warnings {
                terminal::warn(warning);
            }
            terminal::print(job.prepared_json()? + "\n")?;
            return Ok(Status::Done);
        }
        let extras = Extras {
            tells_all_games: self.table.games.is_some(),
            resume: self.parts.resume,
            ..extras
        };
        deliver(job, &self.speed, &self.output, extras)
    }
}
