//! Keeps the tallies of a job as it plays, so that they can be written as a shard or a checkpoint,
//! and so that a later attempt can go on from them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::file::{
    CHECKPOINT, Contents, FORMAT, NamedTally, RELEASE, SHARD, checksum, misfit, read_file,
    write_file,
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
    parts: Mutex<Parts>,
}

/// Each part's tally and the names of its counts, as in [`Contents`].
#[derive(Clone, Default)]
struct Parts {
    names: Vec<TallyNames>,
    tallies: BTreeMap<PartKey, NamedTally>,
}

/// What an earlier attempt at the same job wrote.
pub(crate) struct Attempt {
    pub is_complete: bool,
    /// Its tallies, or an error if this release cannot go on from them.
    parts: Result<Parts>,
}

impl Recording {
    /// `request` must have been prepared.
    pub fn new(request: &Request) -> Result<Self> {
        let mut job = request.stored()?;
        let shard = job.options.shard.take();
        // `check` changes no game, so it is stored only in a shard, for the merge to read.
        job.options.check &= shard.is_some();
        Ok(Self {
            job,
            shard,
            parts: Mutex::default(),
        })
    }

    /// Reads an earlier attempt. Returns `None` if the file is of another job or another shard.
    pub fn attempt_in(&self, path: &Path) -> Result<Option<Attempt>> {
        let (header, Contents { job, names, parts }) = read_file(path, self.kind())?;
        let parts = if header.version == RELEASE && header.format == FORMAT {
            Ok(Parts {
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
            }) == self.share();
        Ok(is_same.then_some(Attempt {
            is_complete: header.complete,
            parts,
        }))
    }

    /// A hash that only the attempts at this job with this release share.
    pub fn job_hash(&self) -> String {
        checksum(&(RELEASE, &self.job))
    }

    /// Takes over an earlier attempt's tallies. Call it before the first game.
    pub fn resume(&self, attempt: Attempt) -> Result<()> {
        *self.parts() = attempt.parts?;
        Ok(())
    }

    /// The deals of all the parts together, which say how far the job has come.
    pub fn deals(&self) -> u64 {
        self.parts().deals()
    }

    /// Writes a copy of the tallies, so that the games can go on meanwhile.
    pub fn write(&self, is_complete: bool, out: &mut dyn Write) -> io::Result<()> {
        let Parts {
            names: as_played,
            mut tallies,
        } = self.parts().clone();
        // The names are put in the order of the parts, since the threads' order varies.
        let mut order = Vec::new();
        for (index, _) in tallies.values_mut() {
            *index = index_in(&mut order, *index);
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
        write_file(self.kind(), self.share(), is_complete, &contents, out)
    }

    fn kind(&self) -> &'static str {
        if self.shard.is_some() {
            SHARD
        } else {
            CHECKPOINT
        }
    }

    fn share(&self) -> Shard {
        self.shard.unwrap_or(Shard { index: 1, count: 1 })
    }

    fn parts(&self) -> MutexGuard<'_, Parts> {
        self.parts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The part's tally, if it has more than `deals` deals.
    fn recall(&self, key: &PartKey, part: Part<'_>, deals: u64) -> Result<Option<Tally>> {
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
            && tally.shape() == part.design.empty_tally().shape();
        if fits { Ok(Some(tally)) } else { Err(misfit()) }
    }

    fn keep(&self, key: &PartKey, part: Part<'_>, tally: &Tally) {
        let known = self.parts().tallies.get(key).map(|(index, _)| *index);
        let index = known.unwrap_or_else(|| {
            let names = part.design.names();
            index_in(&mut self.parts().names, names)
        });
        let packed = PackedTally::new(tally);
        self.parts().tallies.insert(key.clone(), (index, packed));
    }
}

impl Attempt {
    /// Fails if the attempt is from another release.
    pub fn check_release(&self) -> Result<()> {
        self.parts.as_ref().map(drop).map_err(Error::clone)
    }

    /// The deals of all the parts together, or 0 if the attempt cannot be resumed.
    pub fn deals(&self) -> u64 {
        self.parts.as_ref().map_or(0, Parts::deals)
    }
}

impl Parts {
    fn deals(&self) -> u64 {
        self.tallies.values().map(|(_, tally)| tally.deals).sum()
    }
}

/// Plays the deals of its share that it does not have yet.
impl TallyStore for Recording {
    fn count(
        &self,
        runner: &Runner,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        sink: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        // A shard leaves the job's own tally empty, since nobody reads its estimates.
        let mut shard_tally = self.shard.map(|_| part.design.empty_tally());
        let tally = shard_tally.as_mut().unwrap_or(tally);
        if let Some(kept) = self.recall(&runner.key, part, tally.deals)? {
            runner.skip((kept.deals - tally.deals) * part.design.games_per_deal());
            *tally = kept;
        }
        let share = self.share().deals(deals);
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

    fn own_share(&self, games: u64) -> u64 {
        games / self.share().count
    }
}

/// The index of `item` in `items`. A new item is appended first.
fn index_in<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    if let Some(index) = items.iter().position(|known| *known == item) {
        return index;
    }
    items.push(item);
    items.len() - 1
}
