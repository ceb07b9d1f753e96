//! Keeps the tallies of a job as it plays, so that they can be written as a shard or a checkpoint,
//! and so that a later attempt can go on from them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::file::{
    CHECKPOINT, Contents, FORMAT, NamedTally, RELEASE, SHARD, checksum, read_file,
    tally_mismatch_error, write_file,
};
use super::packed::PackedTally;
use crate::engine::part::{Part, PartKey};
use crate::engine::runner::{RowSink, Runner, TallyStore};
use crate::error::{Error, Result};
use crate::request::{Request, Shard, StoredRequest};
use crate::stats::{Tally, TallyNames};

pub(crate) struct Recording {
    job: StoredRequest,
    shard: Option<Shard>,
    parts: Mutex<RecordedTallies>,
}

/// The tallies that have been recorded so far, by the key of their part, and the lists of names for
/// the tallies' sums.
#[derive(Clone, Default)]
struct RecordedTallies {
    names: Vec<TallyNames>,
    tallies: BTreeMap<PartKey, NamedTally>,
}

/// A shard or checkpoint that an earlier run of the same job wrote, from which the job may resume.
pub(crate) struct Attempt {
    pub is_complete: bool,
    /// The earlier run's tallies, or an error if another release wrote them and they cannot be
    /// resumed.
    parts: Result<RecordedTallies>,
}

impl Recording {
    /// Starts an empty recording of the job that `request` describes. The caller must already have
    /// prepared the request, which checks its input.
    pub fn new(request: &Request) -> Result<Self> {
        let mut job = request.to_stored()?;
        let shard = job.options.shard.take();
        // The `check` option affects no game, so a checkpoint leaves it out. A shard stores the
        // option, for the merge to read.
        job.options.check &= shard.is_some();
        Ok(Self {
            job,
            shard,
            parts: Mutex::default(),
        })
    }

    /// Reads the shard or checkpoint that an earlier run wrote at `path`. Returns `None` if the
    /// file belongs to another job, or to another shard of this job.
    pub fn attempt_in(&self, path: &Path) -> Result<Option<Attempt>> {
        let (header, Contents { job, names, parts }) = read_file(path, self.file_kind())?;
        let parts = if header.version == RELEASE && header.format == FORMAT {
            Ok(RecordedTallies {
                names,
                tallies: parts.into_iter().collect(),
            })
        } else {
            let message = format!(
                "`{}` is from another release, so it cannot be resumed",
                path.display()
            );
            Err(Error::input(message)
                .help("another release may give the same game other dice; play it from the start"))
        };
        let is_same = job == self.job
            && (Shard {
                index: header.shard,
                count: header.of,
            }) == self.shard_or_whole_job();
        Ok(is_same.then_some(Attempt {
            is_complete: header.complete,
            parts,
        }))
    }

    /// A hash of the job's request and of the release of evenodds. Runs with the same hash can
    /// resume from each other's checkpoints.
    pub fn job_hash(&self) -> String {
        checksum(&(RELEASE, &self.job))
    }

    /// Starts this recording from the tallies of an earlier run of the job. Call it before any game
    /// is played.
    pub fn resume(&self, attempt: Attempt) -> Result<()> {
        *self.parts() = attempt.parts?;
        Ok(())
    }

    /// The deals of all the parts together, which say how far the job has come.
    pub fn deals(&self) -> u64 {
        self.parts().deals()
    }

    /// Writes the tallies to `out` as a shard or a checkpoint. They are copied first, so that other
    /// threads can go on playing meanwhile.
    pub fn write(&self, is_complete: bool, out: &mut dyn Write) -> io::Result<()> {
        let RecordedTallies {
            names: as_played,
            mut tallies,
        } = self.parts().clone();
        // The lists of names were added in whatever order the threads reached them. They are
        // renumbered in the order of the parts' keys, so that the file is always the same.
        let mut order = Vec::new();
        for (index, _) in tallies.values_mut() {
            *index = index_or_push(&mut order, *index);
        }
        let names = order
            .into_iter()
            .map(|index| as_played[index].clone())
            .collect();
        let contents = Contents {
            job: &self.job,
            names,
            parts: tallies.into_iter().collect(),
        };
        write_file(
            self.file_kind(),
            self.shard_or_whole_job(),
            is_complete,
            &contents,
            out,
        )
    }

    fn file_kind(&self) -> &'static str {
        if self.shard.is_some() {
            SHARD
        } else {
            CHECKPOINT
        }
    }

    fn shard_or_whole_job(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    fn parts(&self) -> MutexGuard<'_, RecordedTallies> {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The recorded tally of the part with this `key`, if that tally covers more than `deals`
    /// deals.
    fn recorded_tally_beyond(
        &self,
        key: &PartKey,
        part: Part<'_>,
        deals: u64,
    ) -> Result<Option<Tally>> {
        let kept = self
            .parts()
            .tallies
            .get(key)
            .filter(|(_, tally)| tally.deals > deals)
            .cloned();
        let Some((index, tally)) = kept else {
            return Ok(None);
        };
        let names = part.design.names();
        let tally = tally.unpack();
        let fits = self.parts().names.get(index) == Some(&names)
            && tally.list_lengths() == part.design.empty_tally().list_lengths();
        if fits {
            Ok(Some(tally))
        } else {
            Err(tally_mismatch_error())
        }
    }

    fn keep(&self, key: &PartKey, part: Part<'_>, tally: &Tally) {
        let known = self.parts().tallies.get(key).map(|(index, _)| *index);
        let index = known.unwrap_or_else(|| {
            let names = part.design.names();
            index_or_push(&mut self.parts().names, names)
        });
        let packed = PackedTally::new(tally);
        self.parts().tallies.insert(key.clone(), (index, packed));
    }
}

impl Attempt {
    /// Fails if another release of evenodds wrote this shard or checkpoint, which then cannot be
    /// resumed.
    pub fn check_release(&self) -> Result<()> {
        self.parts.as_ref().map(drop).map_err(Error::clone)
    }

    /// How many deals the earlier run played in all its parts, or 0 if that run cannot be resumed.
    pub fn deals(&self) -> u64 {
        self.parts.as_ref().map_or(0, RecordedTallies::deals)
    }
}

impl RecordedTallies {
    fn deals(&self) -> u64 {
        self.tallies.values().map(|(_, tally)| tally.deals).sum()
    }
}

/// When a job asks for a part's tally, a recording plays only those deals of its shard (or of the
/// whole job) that it has not yet recorded.
impl TallyStore for Recording {
    fn count(
        &self,
        runner: &Runner,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        // A shard counts into a tally of its own and leaves the caller's empty, since a shard's
        // estimates are not shown until the shards are merged.
        let mut shard_tally = self.shard.map(|_| part.design.empty_tally());
        let tally = shard_tally.as_mut().unwrap_or(tally);
        if let Some(kept) = self.recorded_tally_beyond(&runner.key, part, tally.deals)? {
            runner.skip((kept.deals - tally.deals) * part.design.games_per_deal());
            *tally = kept;
        }
        let share = self.shard_or_whole_job().deals(deals);
        let missing = share.start + tally.deals..share.end;
        let keep = |tally: &Tally| self.keep(&runner.key, part, tally);
        runner.extend(
            Part {
                keep: Some(&keep),
                ..part
            },
            missing,
            tally,
            sink,
        )
    }

    fn games_played_here(&self, games: u64) -> u64 {
        games / self.shard_or_whole_job().count
    }
}

/// The index of `item` in `items`. A new item is appended first.
fn index_or_push<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    if let Some(index) = items.iter().position(|known| *known == item) {
        return index;
    }
    items.push(item);
    items.len() - 1
}
