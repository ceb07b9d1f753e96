//! Joins shards into the result of the whole job.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::file::{self, Contents, Found, Order};
use crate::document::Document;
use crate::error::{Error, Result};
use crate::experiment::job::{Job, Prepared};
use crate::experiment::runner::RowSink;
use crate::experiment::source::Part;
use crate::experiment::{Runner, Source};
use crate::scenario::Scenario;
use crate::stats::Tally;

/// The shards of one job, added up.
pub(crate) struct Merge {
    job: Order,
    release: String,
    count: u64,
    /// Each shard's file.
    files: BTreeMap<u64, PathBuf>,
    interrupted: Vec<u64>,
    tallies: BTreeMap<usize, Tally>,
}

impl Merge {
    /// Holds one file at a time.
    pub fn read(paths: &[PathBuf], runner: &Runner) -> Result<Self> {
        let (first, others) = paths.split_first().ok_or_else(|| Error::input("there are no shards to merge"))?;
        let Found { shard, is_complete, release, contents: Contents { job, tallies } } = file::read(first)?;
        let files = BTreeMap::from([(shard.index, first.clone())]);
        let interrupted = (!is_complete).then_some(shard.index).into_iter().collect();
        let mut merge = Self { job, release, count: shard.count, files, interrupted, tallies };
        for path in others {
            runner.stop.check()?;
            merge.add(path, first)?;
        }
        merge.interrupted.sort_unstable();
        Ok(merge)
    }

    /// Whether the job was given `--check`.
    pub fn checks_goals(&self) -> bool {
        self.job.check
    }

    pub fn has_goals(&self) -> bool {
        self.job.scenarios.first().is_some_and(|scenario| !scenario.goals.is_empty())
    }

    pub fn prepare(&self, runner: &Runner) -> Result<Prepared> {
        let scenarios = self.job.scenarios.iter().map(Scenario::from_recipe).collect::<Result<_>>()?;
        Job::new(self.job.question.clone(), scenarios).prepare(runner)
    }

    pub fn document(&self, prepared: &Prepared, runner: &Runner) -> Result<Document> {
        let mut document = prepared.answer(&Stored { tallies: &self.tallies, runner })?;
        let missing: Vec<u64> = (1..=self.count).filter(|index| !self.files.contains_key(index)).collect();
        for (shards, state) in [(&missing, "missing"), (&self.interrupted, "interrupted")] {
            if !shards.is_empty() {
                document.incomplete = true;
                document.warnings.push(format!("of the {} shards, these are {state}: {}", self.count, few(shards)));
            }
        }
        Ok(document)
    }

    fn add(&mut self, path: &Path, first: &Path) -> Result<()> {
        let Found { shard, is_complete, release, contents } = file::read(path)?;
        let both = |other: &Path| format!("`{}` and `{}`", other.display(), path.display());
        if release != self.release {
            let error = Error::input(format!("{} are from releases {} and {release}", both(first), self.release));
            return Err(error.help("play all the shards with one release"));
        }
        if contents.job != self.job {
            let error = Error::input(format!("{} are shards of different jobs", both(first)));
            return Err(error.help("every shard needs the same command, flags and files, apart from `--shard`"));
        }
        if shard.count != self.count {
            let counts = format!("into {} and into {}", self.count, shard.count);
            return Err(Error::input(format!("{} split the job {counts}, so their games may overlap", both(first))));
        }
        if let Some(twin) = self.files.insert(shard.index, path.into()) {
            return Err(Error::input(format!("{} overlap: both are shard {}", both(&twin), shard.index)));
        }
        self.interrupted.extend((!is_complete).then_some(shard.index));
        for (part, tally) in contents.tallies {
            match self.tallies.entry(part) {
                Entry::Vacant(entry) => drop(entry.insert(tally)),
                Entry::Occupied(mut entry) if entry.get().has_shape_of(&tally) => entry.get_mut().merge(&tally),
                Entry::Occupied(_) => return Err(other_build()),
            }
        }
        Ok(())
    }
}

/// Gives a job the shards' sums in place of games.
struct Stored<'a> {
    tallies: &'a BTreeMap<usize, Tally>,
    runner: &'a Runner,
}

impl Source for Stored<'_> {
    fn runner(&self) -> &Runner {
        self.runner
    }

    fn count(&self, part: Part<'_>, deals: u64, tally: &mut Tally, _: Option<&mut RowSink<'_>>) -> Result<()> {
        match self.tallies.get(&part.number) {
            Some(stored) if stored.has_shape_of(tally) && stored.units <= deals => tally.merge(stored),
            Some(_) => return Err(other_build()),
            None => {}
        }
        Ok(())
    }

    fn expect(&self, _: u64) {}
}

fn other_build() -> Error {
    Error::input("the shards' counts do not fit their job").help("play and merge them all with one build of evenodds")
}

fn few(shards: &[u64]) -> String {
    const MOST: usize = 20;
    let shown = shards.iter().take(MOST).map(u64::to_string).collect::<Vec<_>>().join(", ");
    if shards.len() > MOST { format!("{shown} and {} more", shards.len() - MOST) } else { shown }
}
