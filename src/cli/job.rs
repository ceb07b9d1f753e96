//! What `run`, `compare`, `diff` and `sweep` share: play a job, or one part of it.

use std::path::Path;

use clap::Args;

use super::flags::{GoalFlags, in_flag};
use super::output::OutputFlags;
use super::session::{Session, SpeedFlags};
use super::staging::{self, Staging};
use super::{Status, terminal};
use crate::error::{Error, Result};
use crate::experiment::{Adapt, Job, Prepared, Shard};

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
pub(super) struct ShardFlag {
    /// Play part I of N of the games, and write shard-I-of-N.json under --out for `merge`
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with = "precision", allow_hyphen_values = true)]
    shard: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "The table")]
pub(super) struct AdaptFlag {
    /// Let the players adapt: each point uses the value against which a lone deviator gains least
    #[arg(long, value_name = "STRATEGY.PARAM=VALUES")]
    adapt: Vec<String>,
}

impl AdaptFlag {
    pub fn parse(&self) -> Result<Option<Adapt>> {
        match &self.adapt[..] {
            [_, second, ..] => Err(in_flag("--adapt", second)(Error::input("players can adapt only one parameter"))),
            one => one.first().map(|text| Adapt::parse(text)).transpose(),
        }
    }
}

impl ShardFlag {
    /// Plays the shard of `job` that the flag names, or else all of it.
    pub fn play(&self, job: &Job, goals: &GoalFlags, output: &OutputFlags, speed: &SpeedFlags) -> Result<Status> {
        let shard =
            self.shard.as_deref().map(|text| Shard::parse(text).map_err(in_flag("--shard", text))).transpose()?;
        if shard.is_some() && job.adapt.is_some() {
            let error = Error::input("`--shard` cannot be used with `--adapt`");
            return Err(error.help("players adapt to all the games of a point, and a shard has only some"));
        }
        let session = speed.start()?;
        let prepared = job.prepare(&session.runner)?;
        if let Some((shard, directory)) = shard.zip(output.out.as_deref()) {
            return play_shard(shard, directory, (job, &prepared), goals.check, session);
        }
        output.prepare()?;
        let document = prepared.answer(&session.runner)?;
        let _speed = session.finish();
        output.deliver(&document).map(|()| goals.status(&document))
    }
}

fn play_shard(shard: Shard, directory: &Path, job: (&Job, &Prepared), check: bool, session: Session) -> Result<Status> {
    let path = directory.join(shard.file_name());
    staging::prepare_directory(directory)?;
    staging::scratch_file(&path)?;
    let bytes = shard.play(job.0, job.1, check, &session.runner)?;
    let was_interrupted = session.runner.stop.is_requested();
    let _speed = session.finish();
    if was_interrupted && path.exists() {
        terminal::note(&format!("Interrupted; the earlier {} is kept", path.display()));
    } else {
        let mut staging = Staging::default();
        staging.add(&path, bytes.as_slice())?;
        staging.commit()?;
        terminal::note(&format!("Wrote {}{}", path.display(), if was_interrupted { ", incomplete" } else { "" }));
    }
    Ok(if was_interrupted { Status::Interrupted } else { Status::Done })
}
