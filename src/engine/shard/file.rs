//! A shard on the disk.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::format_1::Format1;
use crate::error::{Error, Result, Source};
use crate::request::{Shard, StoredRequest};
use crate::scenario::read_scenario_or_result;
use crate::stats::{Tally, TallyNames};

/// Rises when a reader of older shards would misread a new one.
const FORMAT: u64 = 2;
const COMMAND: &str = "shard";

/// The fields that every format has, before its contents.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    format: u64,
    /// Two releases may draw other games from one seed, so their shards do not mix.
    pub version: String,
    command: String,
    #[serde(default)]
    pub shard: u64,
    #[serde(default)]
    pub of: u64,
    /// It was played to its end.
    #[serde(default)]
    pub complete: bool,
    /// Catches a file that was damaged or edited.
    #[serde(default)]
    checksum: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents<J = StoredRequest> {
    /// The shards of one job have the same.
    pub job: J,
    /// Each different list of names once, since a sweep has up to 100,000 tallies. Format 1 has none.
    pub names: Vec<TallyNames>,
    /// By part: an index into `names`, and the tally. A part without games is left out.
    pub tallies: BTreeMap<usize, (usize, Tally)>,
}

pub(super) fn write_shard(Shard { index, count }: Shard, complete: bool, contents: &Contents) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct File<'a> {
        #[serde(flatten)]
        header: Header,
        #[serde(flatten)]
        contents: &'a Contents,
    }
    let (version, command) = (env!("CARGO_PKG_VERSION").into(), COMMAND.into());
    let checksum = checksum(&(index, count, complete, contents));
    let header = Header { format: FORMAT, version, command, shard: index, of: count, complete, checksum };
    let bytes = serde_json::to_vec(&File { header, contents }).map(|bytes| [bytes, vec![b'\n']].concat());
    bytes.map_err(|error| Error::failure(format!("cannot write a shard: {error}")))
}

pub(super) fn read_shard(path: &Path) -> Result<(Header, Contents)> {
    let source = read_scenario_or_result(path)?;
    let Source { name, text, .. } = &*source;
    let damaged = |reason: &dyn fmt::Display| {
        Error::input(format!("`{name}` is damaged, or is not a shard: {reason}")).help("play that shard again")
    };
    let unreadable = |error: serde_json::Error| damaged(&error);
    let header: Header = serde_json::from_str(text).map_err(unreadable)?;
    let Header { format, version, command, shard, of, complete, checksum: stated } = &header;
    if command != COMMAND {
        let error = Error::input(format!("`{name}` is a result of `{command}`, not a shard"));
        return Err(error.help("shards are the files named `shard-I-of-N.json`"));
    }
    let (found, contents) = match *format {
        1 => {
            let Format1 { job, tallies } = serde_json::from_str(text).map_err(unreadable)?;
            let found = checksum(&(shard, of, complete, &job, &tallies));
            let tallies = tallies.into_iter().map(|(part, tally)| (part, (0, tally))).collect();
            (found, Contents { job: job.into(), names: Vec::new(), tallies })
        }
        FORMAT => {
            // The checksum covers the job as it was written, so that a later release can add options to it.
            let written: Contents<Json> = serde_json::from_str(text).map_err(unreadable)?;
            let found = checksum(&(shard, of, complete, &written));
            let Contents { job, names, tallies } = written;
            (found, Contents { job: serde_json::from_value(job).map_err(unreadable)?, names, tallies })
        }
        _ => {
            let message = format!("`{name}` has format {format}, but this release reads formats up to {FORMAT}");
            return Err(Error::input(message).help(format!("merge it with release {version}, which wrote it")));
        }
    };
    if found != *stated {
        return Err(damaged(&"its checksum does not match"));
    }
    Shard::new(*shard, *of).map_err(|error| damaged(&error.message()))?;
    Ok((header, contents))
}

/// FNV-1a over the values, so that spacing and line endings do not matter.
fn checksum(values: &impl Serialize) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", serde_json::to_vec(values).unwrap_or_default().iter().fold(0xcbf2_9ce4_8422_2325, step))
}
