//! Saves a long job as it plays, and goes on from what was saved. A shard is its own checkpoint.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::staging::{Staging, names_in, prepare_file, remove_file};
use super::terminal;
use crate::api::{Attempt, Error, Recording, Result};

/// A folder's first checkpoint has this stem. Another job's has a hash of that job after it.
const CHECKPOINT_STEM: &str = "evenodds-checkpoint";
/// The pause between saves doubles from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(15)];
/// The pause is at least this many times as long as the last save took.
const PAUSE_PER_SAVE: u32 = 15;

pub(super) struct Checkpoint {
    pub path: PathBuf,
    /// Where a whole job saves instead, if another job takes `path` first.
    second_choice: Option<PathBuf>,
    recording: Arc<Recording>,
    /// How far the file is, if it is of this job. Fewer deals never replace it.
    saved_deals: Option<u64>,
    /// The file is this very shard, played to its end.
    pub was_complete: bool,
}

impl Checkpoint {
    /// For a whole job. Without `resume` it starts again. It never replaces a file that is not its
    /// own checkpoint.
    pub fn of_job(folder: &Path, recording: Arc<Recording>, resume: bool) -> Result<Self> {
        let hashed_path = folder.join(format!("{CHECKPOINT_STEM}-{}.json", recording.job_hash()));
        let mut checkpoint = Self::new(folder, &format!("{CHECKPOINT_STEM}.json"), recording)?;

        // An earlier attempt gave way to another job. The file is this job's even if it is damaged,
        // so a fresh start may replace it.
        if hashed_path.exists() {
            checkpoint.path = hashed_path;
            return match checkpoint.adopt(resume) {
                Err(error) if resume => Err(error),
                _ => Ok(checkpoint),
            };
        }

        // An earlier attempt had the plain name.
        if let Ok(attempt) = checkpoint.own_attempt_in(&checkpoint.path) {
            checkpoint.take_over(attempt, resume)?;
            return Ok(checkpoint);
        }

        // There was no earlier attempt. It takes the plain name if that is free.
        checkpoint.second_choice = Some(hashed_path);
        if checkpoint.path.exists() {
            checkpoint.give_way();
        }
        if resume {
            // Another job's checkpoint may well be this one's but for a mistyped flag.
            if let Some(other) = checkpoints_in(folder).first() {
                checkpoint.own_attempt_in(other)?;
            }
            checkpoint.note_nothing_to_resume();
        }
        Ok(checkpoint)
    }

    /// Refuses to replace anything but the same shard of the same job, or one that was cut short.
    pub fn of_shard(
        folder: &Path,
        name: &str,
        recording: Arc<Recording>,
        resume: bool,
    ) -> Result<Self> {
        let mut checkpoint = Self::new(folder, name, recording)?;
        let what = match checkpoint.adopt(resume) {
            Ok(true) => return Ok(checkpoint),
            Ok(false) => "a shard of another job",
            Err(error) if resume => return Err(error),
            Err(_) if starts_as_shard(&checkpoint.path) => return Ok(checkpoint),
            Err(_) => "not a shard that this release can read",
        };
        let error = Error::input(format!(
            "this job would replace `{}`, which is {what}",
            checkpoint.path.display()
        ));
        Err(error.help("give each job a folder of its own with `--out`, or delete that file"))
    }

    /// Saves every so often while `play` runs.
    pub fn save_during<T>(&mut self, play: impl FnOnce() -> T) -> T {
        let (playing, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let (mut pause, mut has_warned) = (PAUSES[0], false);
                while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    let started = Instant::now();
                    if let Err(error) = self.save_progress()
                        && !std::mem::replace(&mut has_warned, true)
                    {
                        terminal::warn(&format!(
                            "the job goes on, but is not being saved: {}",
                            error.message()
                        ));
                    }
                    pause = (2 * pause)
                        .min(PAUSES[1])
                        .max(started.elapsed() * PAUSE_PER_SAVE);
                }
            });
            let played = play();
            drop(playing);
            played
        })
    }

    /// Writes the file unless it is as far already.
    pub fn save_progress(&mut self) -> Result<()> {
        let deals = self.recording.deals();
        if self.was_complete || self.saved_deals.is_some_and(|saved| saved >= deals) {
            return Ok(());
        }
        self.save(false).map(|()| self.saved_deals = Some(deals))
    }

    pub fn save(&mut self, is_complete: bool) -> Result<()> {
        let mut staging = Staging::default();
        staging.add(&self.path, |out| self.recording.write(is_complete, out))?;
        if self.second_choice.is_none() {
            return staging.commit().map(drop);
        }
        if staging.commit_new().is_ok() {
            self.second_choice = None;
            return Ok(());
        }
        self.give_way();
        self.save(is_complete)
    }

    /// Removes the file, if it is this job's.
    pub fn remove(self) -> Result<()> {
        if self.second_choice.is_none() && self.path.exists() {
            remove_file(&self.path)
        } else {
            Ok(())
        }
    }

    fn new(folder: &Path, name: &str, recording: Arc<Recording>) -> Result<Self> {
        prepare_file(folder, name)?;
        Ok(Self {
            path: folder.join(name),
            second_choice: None,
            recording,
            saved_deals: None,
            was_complete: false,
        })
    }

    /// Leaves `path` to the job that has it.
    fn give_way(&mut self) {
        if let Some(path) = self.second_choice.take() {
            self.path = path;
        }
    }

    /// An error unless the file is a checkpoint that this job can go on from.
    fn own_attempt_in(&self, path: &Path) -> Result<Attempt> {
        let Some(attempt) = self.recording.attempt_in(path)? else {
            let error = Error::input(format!(
                "`{}` is the checkpoint of another job",
                path.display()
            ));
            let help = "give the command, flags and files that started it; or leave out \
                        `--resume`, to start this job beside it";
            return Err(error.help(help));
        };
        attempt.check_release()?;
        Ok(attempt)
    }

    /// Takes over what the file holds, if there is one. False if it is of another job.
    fn adopt(&mut self, resume: bool) -> Result<bool> {
        if !self.path.exists() {
            if resume {
                self.note_nothing_to_resume();
            }
            return Ok(true);
        }
        let Some(attempt) = self.recording.attempt_in(&self.path)? else {
            return Ok(false);
        };
        self.take_over(attempt, resume)?;
        Ok(true)
    }

    /// Keeps how far `attempt` got, and with `resume` goes on from there.
    fn take_over(&mut self, attempt: Attempt, resume: bool) -> Result<()> {
        let shown = self.path.display();
        self.saved_deals = Some(attempt.deals());
        self.was_complete = attempt.is_complete;
        if resume {
            self.recording.resume(attempt)?;
            terminal::note(&format!("Resuming from {shown}"));
        } else if !self.was_complete {
            terminal::note(&format!(
                "Starting from the first game; `--resume` would go on from {shown}"
            ));
        }
        Ok(())
    }

    fn note_nothing_to_resume(&self) {
        let shown = self.path.display();
        terminal::note(&format!(
            "There is no {shown} to resume, so the job starts from its first game"
        ));
    }
}

/// The plain name comes first.
fn checkpoints_in(folder: &Path) -> Vec<PathBuf> {
    let is_checkpoint =
        |name: &String| name.starts_with(CHECKPOINT_STEM) && name.ends_with(".json");
    let mut names: Vec<String> = names_in(folder).filter(is_checkpoint).collect();
    names.sort_by_key(|name| (name.len(), name.clone()));
    names.iter().map(|name| folder.join(name)).collect()
}

/// Whether a file that cannot be read is a damaged shard of a format that this release knows.
fn starts_as_shard(path: &Path) -> bool {
    let mut start = String::new();
    let formats = [r#"{"format":1,"#, r#"{"format":2,"#, r#"{"format":3,"#];
    let read = File::open(path).and_then(|file| {
        file.take(formats[0].len() as u64)
            .read_to_string(&mut start)
    });
    read.is_ok() && formats.iter().any(|format| format.starts_with(&start))
}
