//! `--shard` and `merge`. A shard holds its job's recipe and the tallies of its share of the deals;
//! merging prepares the same job again and hands it the sums in place of games.

mod file;
mod merge;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

pub(crate) use merge::Merge;

use super::job::{Job, Prepared};
use super::runner::RowSink;
use super::source::Part;
use super::{Runner, Source};
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::stats::Tally;
use file::{Contents, Order};

const MOST_SHARDS: u64 = 1_000_000;

/// Part `index`, from 1, of `count`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Reads `I/N`.
    pub fn parse(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let (index, count) = numbers.ok_or_else(|| Error::input("expected I/N, such as `3/8`"))?;
        Self::new(index, count)
    }

    fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=MOST_SHARDS).contains(&count) {
            Err(Error::input(format!("a job has 1 to 1,000,000 shards, not {count}")))
        } else if !(1..=count).contains(&index) {
            Err(Error::input(format!("shards are numbered from 1 to {count}, so there is no shard {index}")))
        } else {
            Ok(Self { index, count })
        }
    }

    pub fn file_name(self) -> String {
        format!("shard-{}-of-{}.json", self.index, self.count)
    }

    /// Plays this part of `job` and returns its file, which after Ctrl-C holds what was played.
    /// `check` is kept for `merge`.
    pub fn play(self, job: &Job, prepared: &Prepared, check: bool, runner: &Runner) -> Result<Vec<u8>> {
        let share = Share { shard: self, runner, tallies: Mutex::default() };
        prepared.count(&share)?;
        let scenarios = job.scenarios.iter().map(Scenario::recipe).collect();
        let contents = Contents {
            job: Order { question: job.question.clone(), check, scenarios },
            tallies: share.tallies.into_inner().unwrap_or_else(PoisonError::into_inner),
        };
        file::write(self, !runner.stop.is_requested(), contents)
    }

    fn deals(self, deals: u64) -> Range<u64> {
        let end = |index: u64| (u128::from(deals) * u128::from(index) / u128::from(self.count)) as u64;
        end(self.index - 1)..end(self.index)
    }
}

/// Plays one shard's deals of each part, and keeps the tallies.
struct Share<'a> {
    shard: Shard,
    runner: &'a Runner,
    tallies: Mutex<BTreeMap<usize, Tally>>,
}

impl Source for Share<'_> {
    fn runner(&self) -> &Runner {
        self.runner
    }

    /// Leaves the job's own tally empty, since nobody reads its estimates.
    fn count(&self, part: Part<'_>, deals: u64, _: &mut Tally, sink: Option<&mut RowSink<'_>>) -> Result<()> {
        let mut tally = part.sampler.empty_tally();
        let played = self.runner.extend(part.sampler, self.shard.deals(deals), &mut tally, sink);
        if tally.units > 0 {
            self.tallies.lock().unwrap_or_else(PoisonError::into_inner).insert(part.number, tally);
        }
        played
    }

    fn expect(&self, games: u64) {
        self.runner.expect(games / self.shard.count);
    }
}
