//! Reads the result that an earlier job left in an output folder, and works out which of that
//! result's files a new job may replace or remove.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::footprint::Footprint;
use crate::hash::hash_of;
use crate::render::{RESULT_FILE, hash_of_result};
use crate::request::Shard;

/// The result that an earlier job left in an output folder, with what the new job may do to each of
/// that result's files.
pub(crate) struct EarlierResult {
    pub is_complete: bool,
    /// The files that the earlier job wrote and that still exist, keyed by their paths within the
    /// output folder.
    pub files: BTreeMap<String, FileState>,
    /// True if the earlier result is from release 0.1.0, which did not list its chart files, and is
    /// of the same command as the new job. Chart files are then assumed to be that result's.
    has_the_same_charts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileState {
    /// The file is not known to have been edited since it was written, and the new job does not
    /// read it. So the new job may replace or remove the file.
    Spare,
    Read,
    Edited,
    /// The file is TOML, and the earlier result recorded no hashes, so we cannot tell whether the
    /// user has edited it. The file must be kept.
    Unhashed,
    /// The file is unedited, but belongs to a proposed scenario (a TOML file with its copied
    /// strategies and maps) of which another file must be kept. So this file is kept too.
    Needed,
}

#[derive(Deserialize)]
struct StoredResult {
    command: String,
    complete: bool,
    tables: BTreeMap<String, IgnoredAny>,
    /// The hash of each file that the result wrote, keyed by path. Results of releases before 0.3.0
    /// have no hashes.
    hashes: Option<BTreeMap<String, String>>,
    /// The paths of the files that the result wrote. Release 0.1.0 listed them only for `report`.
    files: Option<Vec<String>>,
}

impl EarlierResult {
    /// Reads the earlier result in `folder`. Returns `None` if the folder has no `result.json` that
    /// parses as an evenodds result.
    pub fn in_folder(folder: &Path, job: &Footprint) -> Option<Self> {
        let path = Some(folder.join(RESULT_FILE)).filter(|path| path.is_file())?;
        let text = fs::read_to_string(&path).ok()?;
        let stored: StoredResult = serde_json::from_str(&text).ok()?;
        let is_same_command = stored.command == job.command();
        let mut files = BTreeMap::new();
        for name in stored
            .written_file_names()
            .into_iter()
            .filter(|name| is_replaceable_path(name))
        {
            let path = folder.join(&name);
            if !path.is_file() {
                continue;
            }
            let is_result = name == RESULT_FILE;
            // If the new job reads `result.json` only to run the same command on the same scenario
            // again, the job may overwrite that file even though it is an input.
            let is_run_again = || is_result && is_same_command && job.repeats(&path);
            let state = if job.reads(&path) && !is_run_again() {
                FileState::Read
            } else if let Some(hashes) = &stored.hashes {
                let found = if is_result {
                    hash_of_result(&text)
                } else {
                    hash_of_file(&path).ok()
                };
                if hashes.get(&name) == found.as_ref() {
                    FileState::Spare
                } else {
                    FileState::Edited
                }
            } else if name.ends_with(".toml") {
                FileState::Unhashed
            } else {
                FileState::Spare
            };
            files.insert(name, state);
        }
        keep_proposed_scenario_files_together(&mut files);
        let has_the_same_charts =
            is_same_command && stored.hashes.is_none() && stored.files.is_none();
        Some(Self {
            is_complete: stored.complete,
            files,
            has_the_same_charts,
        })
    }

    /// Whether and why the file `name` must be kept. Returns `None` if the earlier result did not
    /// write a file of this name.
    pub fn state_of(&self, name: &str) -> Option<FileState> {
        let is_chart = [".svg", "-chart.csv"]
            .iter()
            .any(|ending| name.ends_with(ending));
        self.files
            .get(name)
            .copied()
            .or((self.has_the_same_charts && is_chart).then_some(FileState::Spare))
    }
}

impl StoredResult {
    fn written_file_names(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<String> = match (&self.hashes, &self.files) {
            (Some(hashes), _) => hashes.keys().cloned().collect(),
            (None, Some(files)) => files.iter().cloned().collect(),
            (None, None) => self
                .table_names()
                .map(|table| format!("{table}.csv"))
                .collect(),
        };
        names.insert(RESULT_FILE.into());
        names
    }

    /// The names of the result's grids, each of which was written as a CSV file. They include
    /// `metrics`, a sweep's `points` and a replay's `events`, which the JSON keeps outside
    /// `tables`.
    fn table_names(&self) -> impl Iterator<Item = &str> {
        let own = match self.command.as_str() {
            "sweep" => Some("points"),
            "replay" => Some("events"),
            _ => None,
        };
        self.tables
            .keys()
            .map(String::as_str)
            .chain(["metrics"])
            .chain(own)
    }
}

/// Whether a path that `result.json` lists may be treated as that result's own file, and so be
/// replaced or removed. A shard file or a path outside the output folder never may.
fn is_replaceable_path(name: &str) -> bool {
    let is_inside = Path::new(name).is_relative()
        && name
            .split(['/', '\\'])
            .all(|part| !["", ".."].contains(&part));
    is_inside && !Shard::is_file_name(name)
}

fn hash_of_file(path: &Path) -> io::Result<String> {
    hash_of(|out| io::copy(&mut File::open(path)?, out).map(drop))
}

/// A proposed scenario is a TOML file plus the copies of strategies and maps, in subfolders, that
/// it refers to. These files work only together, so if any must be kept, this marks all as kept.
fn keep_proposed_scenario_files_together(files: &mut BTreeMap<String, FileState>) {
    let is_of_the_answer = |name: &str| name.ends_with(".toml") || name.contains('/');
    if files
        .iter()
        .all(|(name, state)| !is_of_the_answer(name) || *state == FileState::Spare)
    {
        return;
    }
    for (name, state) in files {
        if is_of_the_answer(name) && *state == FileState::Spare {
            *state = FileState::Needed;
        }
    }
}
