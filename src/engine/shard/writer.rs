//! Plays one shard of a job.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::file::{Contents, write_shard};
use crate::engine::runner::{Part, RowSink, Runner, TallySource};
use crate::error::Result;
use crate::request::{Request, Shard};
use crate::stats::{Tally, TallyNames};

/// Plays its share of each part's deals, and keeps the tallies.
pub(crate) struct ShardWriter<'a> {
    shard: Shard,
    runner: &'a Runner,
    tallies: Mutex<BTreeMap<usize, (TallyNames, Tally)>>,
}

impl<'a> ShardWriter<'a> {
    pub fn new(shard: Shard, runner: &'a Runner) -> Self {
        Self { shard, runner, tallies: Mutex::default() }
    }

    /// The shard's file. If the job was cancelled it holds what was played.
    pub fn finish(self, request: &Request) -> Result<Vec<u8>> {
        let mut job = request.stored()?;
        job.options.shard = None;
        let (mut names, mut tallies) = (Vec::new(), BTreeMap::new());
        for (part, (own, tally)) in self.tallies.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let index = names.iter().position(|known| *known == own).unwrap_or(names.len());
            names.extend((index == names.len()).then_some(own));
            tallies.insert(part, (index, tally));
        }
        write_shard(self.shard, !self.runner.cancel.is_cancelled(), &Contents { job, names, tallies })
    }
}

impl TallySource for ShardWriter<'_> {
    fn runner(&self) -> &Runner {
        self.runner
    }

    /// Leaves the job's own tally empty, since nobody reads its estimates.
    fn count(&self, part: Part<'_>, deals: u64, _: &mut Tally, sink: Option<&mut RowSink<'_>>) -> Result<()> {
        let mut tally = part.design.empty_tally();
        let played = self.runner.extend(part, self.shard.deals(deals), &mut tally, sink);
        if tally.units > 0 {
            let named = (part.design.names(), tally);
            self.tallies.lock().unwrap_or_else(PoisonError::into_inner).insert(part.number, named);
        }
        played
    }

    fn expect(&self, games: u64) {
        self.runner.expect(games / self.shard.count);
    }
}
