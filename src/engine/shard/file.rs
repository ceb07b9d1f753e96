//! Reads and writes the file of a shard or a checkpoint.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::format_1::Format1;
use super::format_2::{Format2, part_key_of_old_number};
use super::packed::PackedTally;
use crate::engine::part::PartKey;
use crate::error::{Error, Result, Source};
use crate::hash::hash_of;
use crate::request::{Format1Request, Shard, StoredRequest};
use crate::scenario::{StoredScenario, read_scenario_or_result};
use crate::stats::TallyNames;

/// The version of the shard file format that this release writes. Raise it whenever an older
/// release would misread a new file.
pub(super) const FORMAT: u64 = 3;
pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");
// The values of the file's `command` field, which tell a shard from a checkpoint.
pub(super) const SHARD: &str = "shard";
pub(super) const CHECKPOINT: &str = "checkpoint";

/// The fields at the start of a shard or checkpoint file, which all versions of the format have.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub format: u64,
    /// The release of evenodds that wrote the file. Two releases may play different games from one
    /// seed, so their shards cannot be merged.
    pub version: String,
    command: String,
    #[serde(default)]
    pub shard: u64,
    #[serde(default)]
    pub of: u64,
    /// Whether all the deals of the shard were played.
    #[serde(default)]
    pub complete: bool,
    /// A hash of the file's values, which shows whether the file was damaged or edited.
    #[serde(default)]
    checksum: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Contents<J = StoredRequest> {
    /// The request, which is the same in all the shards of one job.
    pub job: J,
    /// The names of the tallies' sums. Each distinct list of names is stored only once, since a
    /// sweep has up to 100,000 tallies. A file of format 1 has no names.
    pub names: Vec<TallyNames>,
    /// Each part's key and tally, sorted by key. A part in which no games were played is left out.
    pub parts: Vec<(PartKey, NamedTally)>,
}

/// A stored tally, after the index in [`Contents::names`] of the list that names the tally's sums.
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
                .map(|(number, tally)| (part_key_of_old_number(number), (0, tally)));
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
                .map(|(number, tally)| (part_key_of_old_number(number), tally));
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
            // The checksum is computed from the job's JSON as it was written, and not from the
            // parsed request, so that old files stay valid when a later release adds options.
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
        .for_each(StoredScenario::upgrade_legacy_form);
    Ok((header, contents))
}

/// The error for a tally in a shard or checkpoint whose sums do not match those that its job needs.
pub(super) fn tally_mismatch_error() -> Error {
    Error::input("the stored counts do not fit their job")
        .help("play it all again with one build of evenodds")
}

/// A hash of the values and not of the file's text, so that spacing and line endings do not matter.
pub(super) fn checksum(values: &impl Serialize) -> String {
    hash_of(|out| Ok(serde_json::to_writer(out, values)?)).unwrap_or_default()
}
