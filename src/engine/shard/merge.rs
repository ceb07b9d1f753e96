//! Joins shards into the tallies of the whole job.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::{Contents, Header, SHARD, read_file, tally_mismatch_error};
use super::format_1::format_1_names;
use crate::engine::part::{Part, PartKey};
use crate::engine::runner::{RowSink, Runner, TallyStore};
use crate::error::{Error, Result};
use crate::model::{CancelToken, Registry};
use crate::request::{Request, Shard, StoredRequest};
use crate::stats::{Tally, TallyNames};

/// The shards of one job, added up.
pub(crate) struct Merge {
    /// The request that the shards answer. Its files are the copies that the shards hold.
    pub request: Request,
    stored: StoredRequest,
    /// The release of evenodds that played the shards.
    pub release: String,
    /// How many shards the job was split into.
    count: u64,
    /// The path of each shard's file, by the shard's number.
    files: BTreeMap<u64, PathBuf>,
    interrupted: BTreeSet<u64>,
    /// The shards' tallies for each part, added up. Tallies are added only if their sums have the
    /// same names, so a part has one total for each distinct list of names. Shards of format 1 have
    /// no names.
    tallies: BTreeMap<PartKey, Vec<SummedTally>>,
}

type SummedTally = (Option<Arc<TallyNames>>, Tally);

impl Merge {
    /// Reads and adds up the shards, one file at a time. A folder stands for the shards in it.
    pub fn read(paths: &[PathBuf], games: &Registry, cancel: &CancelToken) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(shards_at(path)?);
        }
        let (first, others) = files
            .split_first()
            .ok_or_else(|| Error::input("there are no shards to merge"))?;
        let (header, contents) = read_file(first, SHARD)?;
        let format = header.format;
        let mut merge = Self {
            request: contents.job.load(games, format == 1)?,
            stored: contents.job.clone(),
            release: header.version.clone(),
            count: header.of,
            files: BTreeMap::new(),
            interrupted: BTreeSet::new(),
            tallies: BTreeMap::new(),
        };
        merge.add(header, contents, first, first)?;
        let mut of_other_format = None;
        for path in others {
            cancel.check()?;
            let (header, contents) = read_file(path, SHARD)?;
            if header.format != format {
                of_other_format.get_or_insert(path);
            }
            merge.add(header, contents, path, first)?;
        }
        if let Some(path) = of_other_format
            && merge
                .stored
                .load(games, true)?
                .rule_files()
                .iter()
                .any(|file| file.is_format_1)
        {
            let message = format!(
                "`{}` and `{}` read the same map in two ways",
                first.display(),
                path.display()
            );
            return Err(Error::input(message).help("play all the shards with one release"));
        }
        Ok(merge)
    }

    /// A warning for the shards that are missing, and one for those that were interrupted.
    pub fn gaps(&self) -> Vec<String> {
        let missing = (1..=self.count)
            .filter(|index| !self.files.contains_key(index))
            .collect();
        let mut warnings = Vec::new();
        for (shards, state) in [(&missing, "missing"), (&self.interrupted, "interrupted")] {
            if !shards.is_empty() {
                warnings.push(format!(
                    "of the {} shards, these are {state}: {}",
                    self.count,
                    abbreviated_shard_list(shards)
                ));
            }
        }
        warnings
    }

    /// Adds the shard that was read from `path`. Fails unless the shard belongs to the same job and
    /// release as the merge's first shard, whose file is `first`.
    fn add(&mut self, header: Header, contents: Contents, path: &Path, first: &Path) -> Result<()> {
        let Header {
            version: release,
            shard,
            of,
            complete,
            ..
        } = header;
        let both = |other: &Path| format!("`{}` and `{}`", other.display(), path.display());
        if release != self.release {
            let error = Error::input(format!(
                "{} are from releases {} and {release}",
                both(first),
                self.release
            ));
            return Err(error.help("play all the shards with one release"));
        }
        if contents.job != self.stored {
            let error = Error::input(format!("{} are shards of different jobs", both(first)));
            return Err(error.help(
                "every shard needs the same command, flags and files, apart from its own number",
            ));
        }
        if of != self.count {
            let counts = format!("into {} and into {of}", self.count);
            return Err(Error::input(format!(
                "{} split the job {counts}, so their games may overlap",
                both(first)
            )));
        }
        if let Some(twin) = self.files.insert(shard, path.into()) {
            return Err(Error::input(format!(
                "{} overlap: both are shard {shard}",
                both(&twin)
            )));
        }
        if !complete {
            self.interrupted.insert(shard);
        }
        let names: Vec<Arc<TallyNames>> = contents.names.into_iter().map(Arc::new).collect();
        for (part, (index, tally)) in contents.parts {
            let names = names.get(index).cloned();
            let sums = self.tallies.entry(part).or_default();
            let tally = tally.unpack();
            match sums
                .iter_mut()
                .find(|(known, sum)| *known == names && sum.list_lengths() == tally.list_lengths())
            {
                Some((_, sum)) => sum.merge(&tally),
                None => sums.push((names, tally)),
            }
        }
        Ok(())
    }
}

/// When a job asks for a part's tally, a merge supplies the shards' summed tallies, so that no
/// games are played.
impl TallyStore for Merge {
    fn count(
        &self,
        runner: &Runner,
        part: Part<'_>,
        deals: u64,
        tally: &mut Tally,
        _: Option<&mut RowSink<'_>>,
    ) -> Result<()> {
        let wanted = part.design.names();
        for (names, sum) in self.tallies.get(&runner.key).into_iter().flatten() {
            let names = match names {
                Some(names) => names.clone(),
                None => Arc::new(format_1_names(&self.request, part.design, sum)?),
            };
            tally.merge(
                &sum.reordered(&names, &wanted)
                    .ok_or_else(tally_mismatch_error)?,
            );
        }
        if tally.deals <= deals {
            Ok(())
        } else {
            Err(tally_mismatch_error())
        }
    }

    fn games_played_here(&self, _: u64) -> u64 {
        0
    }
}

fn shards_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let paths = path
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths
        .map_err(|error| Error::input(format!("cannot read `{}`: {error}", path.display())))?;
    paths.retain(|path| {
        Shard::is_file_name(&path.file_name().unwrap_or_default().to_string_lossy())
    });
    paths.sort();
    let none = Error::input(format!("`{}` holds no shards", path.display()));
    if paths.is_empty() {
        Err(none.help("shards are the files named `shard-I-of-N.json`"))
    } else {
        Ok(paths)
    }
}

/// Lists up to 20 of the shards' numbers for a message, followed by "and N more" if there are
/// others.
fn abbreviated_shard_list(shards: &BTreeSet<u64>) -> String {
    const MOST: usize = 20;
    let shown = shards
        .iter()
        .take(MOST)
        .map(u64::to_string)
        .collect::<Vec<_>>()
        .join(", ");
    if shards.len() > MOST {
        format!("{shown} and {} more", shards.len() - MOST)
    } else {
        shown
    }
}
