//! A shard on the disk.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Shard;
use crate::error::{Error, Result};
use crate::experiment::job::Question;
use crate::scenario::{Recipe, read_scenario_or_result};
use crate::stats::Tally;

/// Rises when a reader of older shards would misread a new one.
const FORMAT: u64 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");
const COMMAND: &str = "shard";

/// The fields that every format and release has.
#[derive(Deserialize)]
struct Header {
    format: u64,
    version: String,
    command: String,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: u64,
    version: String,
    command: String,
    shard: u64,
    of: u64,
    complete: bool,
    /// A changed digit would otherwise pass for a result.
    checksum: String,
    job: Order,
    tallies: BTreeMap<usize, Tally>,
}

pub(super) struct Contents {
    pub job: Order,
    /// By part; one without games is left out.
    pub tallies: BTreeMap<usize, Tally>,
}

/// All that it takes to prepare a job again. The shards of one job have the same.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Order {
    pub question: Question,
    pub check: bool,
    pub scenarios: Vec<Recipe>,
}

pub(super) fn write(shard: Shard, complete: bool, Contents { job, tallies }: Contents) -> Result<Vec<u8>> {
    let (version, command, checksum) = (RELEASE.into(), COMMAND.into(), String::new());
    let mut file = File {
        format: FORMAT,
        version,
        command,
        shard: shard.index,
        of: shard.count,
        complete,
        checksum,
        job,
        tallies,
    };
    file.checksum = file.checksum()?;
    let mut bytes = to_json(&file)?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// What [`read`] finds.
pub(super) struct Found {
    pub shard: Shard,
    /// It was played to its end.
    pub is_complete: bool,
    /// Two releases may draw other games from one seed, so their shards do not mix.
    pub release: String,
    pub contents: Contents,
}

pub(super) fn read(path: &Path) -> Result<Found> {
    let source = read_scenario_or_result(path)?;
    let name = &source.name;
    let damaged = |reason: String| {
        Error::input(format!("`{name}` is damaged, or is not a shard: {reason}")).help("play that shard again")
    };
    let header: Header = serde_json::from_str(&source.text).map_err(|error| damaged(error.to_string()))?;
    if header.command != COMMAND {
        let error = Error::input(format!("`{name}` is a result of `{}`, not a shard", header.command));
        return Err(error.help("`--shard I/N` writes files named `shard-I-of-N.json`"));
    }
    if header.format != FORMAT {
        let Header { format, version, .. } = header;
        let message = format!("`{name}` has format {format}, but this release reads format {FORMAT}");
        return Err(Error::input(message).help(format!("merge it with release {version}, which wrote it")));
    }
    let file: File = serde_json::from_str(&source.text).map_err(|error| damaged(error.to_string()))?;
    if file.checksum != file.checksum()? {
        return Err(damaged("its checksum does not match".into()));
    }
    let shard = Shard::new(file.shard, file.of).map_err(|error| damaged(error.message().into()))?;
    let contents = Contents { job: file.job, tallies: file.tallies };
    Ok(Found { shard, is_complete: file.complete, release: file.version, contents })
}

impl File {
    /// FNV-1a over the values, so that spacing and line endings do not matter.
    fn checksum(&self) -> Result<String> {
        let bytes = to_json(&(self.shard, self.of, self.complete, &self.job, &self.tallies))?;
        let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        Ok(format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)))
    }
}

fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Error::failure(format!("cannot write a shard: {error}")))
}
