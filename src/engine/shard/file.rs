//! A shard or a checkpoint on the disk.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::format_1::Format1;
use super::format_2::{Format2, key_of_number};
use super::packed::PackedTally;
use crate::engine::part::PartKey;
use crate::error::{Error, Result, Source};
use crate::hash::hash_of;
use crate::request::{Format1Request, Shard, StoredRequest};
use crate::scenario::{StoredScenario, read_scenario_or_result};
use crate::stats::TallyNames;

/// The format that this release writes. It rises when an older release would misread a new file.
pub(super) const FORMAT: u64 = 3;
pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");
// The two kinds of file, as their `command` names them.
pub(super) const SHARD: &str = "shard";
pub(super) const CHECKPOINT: &str = "checkpoint";

/// The fields that every format has, before its contents.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u64,
    /// Two releases may draw other games from one seed, so their shards do not mix.
    pub version: String,
    command: String,
    #[serde(default)]
    pub shard: u64,
    #[serde(default)]
    pub of: u64,
    /// Whether all the deals of the shard were played.
    #[serde(default)]
    pub complete: bool,
    /// Catches a file that was damaged or edited.
    #[serde(default)]
    checksum: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents<J = StoredRequest> {
    /// The request, which is the same in all the shards of one job.
    pub job: J,
    /// Each different list of names once, since a sweep has up to 100,000 tallies. Format 1 has
    /// none.
    pub names: Vec<TallyNames>,
    /// Each part's tally, in the order of the keys. A part without games is left out.
    pub parts: Vec<(PartKey, NamedTally)>,
}

/// An index into [`Contents::names`], and the tally whose counts have those names.
pub(super) type NamedTally = (usize, PackedTally);

pub(super) fn write_file(
    kind: &str,
    shard: Shard,
    complete: bool,
    contents: &Contents<&StoredRequest>,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct File<'a> {
        #[serde(flatten)]
        header: Header,
        #[serde(flatten)]
        contents: &'a Contents<&'a StoredRequest>,
    }
    let header = Header {
        format: FORMAT,
        version: RELEASE.into(),
        command: kind.into(),
        shard: shard.index,
        of: shard.count,
        complete,
        checksum: checksum(&(shard.index, shard.count, complete, contents)),
    };
    serde_json::to_writer(&mut *out, &File { header, contents })?;
    writeln!(out)
}

pub(super) fn read_file(path: &Path, kind: &str) -> Result<(Header, Contents)> {
    let source = read_scenario_or_result(path)?;
    let Source { name, text, .. } = &*source;
    let damaged = |reason: &dyn fmt::Display| {
        let help = if kind == SHARD {
            "play that shard again"
        } else {
            "play the job from the start"
        };
        Error::input(format!("`{name}` is damaged, or is not a {kind}: {reason}")).help(help)
    };
    let unreadable = |error: serde_json::Error| damaged(&error);
    let header: Header = serde_json::from_str(text).map_err(unreadable)?;
    let Header {
        format,
        version,
        command,
        shard,
        of,
        complete,
        checksum: stated,
    } = &header;
    if command != kind {
        let what = if command == CHECKPOINT {
            "a checkpoint".into()
        } else {
            format!("a result of `{command}`")
        };
        let error = Error::input(format!("`{name}` is {what}, not a {kind}"));
        return Err(error.help("shards are the files named `shard-I-of-N.json`"));
    }
    let (found, mut contents): (String, Contents) = match *format {
        1 => {
            let Format1 { job, tallies } = serde_json::from_str(text).map_err(unreadable)?;
            let found = checksum(&(shard, of, complete, &job, &tallies));
            let parts = tallies
                .into_iter()
                .map(|(number, tally)| (key_of_number(number), (0, tally)));
            (
                found,
                Contents {
                    job: job.into(),
                    names: Vec::new(),
                    parts: parts.collect(),
                },
            )
        }
        2 => {
            let written: Format2 = serde_json::from_str(text).map_err(unreadable)?;
            let found = checksum(&(shard, of, complete, &written));
            let job: Format1Request = serde_json::from_value(written.job).map_err(unreadable)?;
            let parts = written
                .tallies
                .into_iter()
                .map(|(number, tally)| (key_of_number(number), tally));
            (
                found,
                Contents {
                    job: job.into(),
                    names: written.names,
                    parts: parts.collect(),
                },
            )
        }
        FORMAT => {
            // The checksum covers the job as it was written, so that a later release can add
            // options to it.
            let written: Contents<Json> = serde_json::from_str(text).map_err(unreadable)?;
            let found = checksum(&(shard, of, complete, &written));
            let Contents { job, names, parts } = written;
            (
                found,
                Contents {
                    job: serde_json::from_value(job).map_err(unreadable)?,
                    names,
                    parts,
                },
            )
        }
        _ => {
            let message = format!(
                "`{name}` has format {format}, but this release reads formats up to {FORMAT}"
            );
            return Err(Error::input(message)
                .help(format!("merge it with release {version}, which wrote it")));
        }
    };
    if found != *stated {
        return Err(damaged(&"its checksum does not match"));
    }
    Shard::new(*shard, *of).map_err(|error| damaged(&error.message()))?;
    contents
        .job
        .scenarios
        .iter_mut()
        .for_each(StoredScenario::normalise);
    Ok((header, contents))
}

/// The error for a stored tally that has other counts than its job asks for.
pub(super) fn misfit() -> Error {
    Error::input("the stored counts do not fit their job")
        .help("play it all again with one build of evenodds")
}

/// A hash of the values and not of the file's text, so that spacing and line endings do not matter.
pub(super) fn checksum(values: &impl Serialize) -> String {
    hash_of(|out| Ok(serde_json::to_writer(out, values)?)).unwrap_or_default()
}
