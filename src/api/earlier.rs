//! The result that a folder holds already, and which of its files are still as it wrote them.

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

/// An earlier result, as one job sees it.
pub(crate) struct EarlierResult {
    pub is_complete: bool,
    /// By their paths within the folder: the files that it wrote and that are still there.
    pub files: BTreeMap<String, FileState>,
    /// It is from release 0.1.0, which lists no charts, and the job would draw the same ones.
    has_the_same_charts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileState {
    /// It still matches its hash and the job does not read it, so the job may replace or remove it.
    Spare,
    Read,
    Edited,
    /// A TOML file in a list without hashes. Nothing tells whether it was edited.
    Unhashed,
    /// It is a part of an answer of which another part must stay.
    Needed,
}

#[derive(Deserialize)]
struct StoredResult {
    command: String,
    complete: bool,
    tables: BTreeMap<String, IgnoredAny>,
    /// From release 0.3.0 on.
    hashes: Option<BTreeMap<String, String>>,
    /// Release 0.1.0 lists them only for a report.
    files: Option<Vec<String>>,
}

impl EarlierResult {
    /// `None` unless the folder's `result.json` is one of ours.
    pub fn in_folder(folder: &Path, job: &Footprint) -> Option<Self> {
        let path = Some(folder.join(RESULT_FILE)).filter(|path| path.is_file())?;
        let text = fs::read_to_string(&path).ok()?;
        let stored: StoredResult = serde_json::from_str(&text).ok()?;
        let is_same_command = stored.command == job.command();
        let mut files = BTreeMap::new();
        for name in stored.names().into_iter().filter(|name| may_be_ours(name)) {
            let path = folder.join(&name);
            if !path.is_file() {
                continue;
            }
            let is_result = name == RESULT_FILE;
            // A result that is run again in place, unchanged, may replace itself.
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
        keep_the_answer_whole(&mut files);
        let has_the_same_charts =
            is_same_command && stored.hashes.is_none() && stored.files.is_none();
        Some(Self {
            is_complete: stored.complete,
            files,
            has_the_same_charts,
        })
    }

    /// `None` if the result did not write a file of this name.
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
    fn names(&self) -> BTreeSet<String> {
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

    /// A sweep's points and a replay's events are tables too, though they are not under `tables`.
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

/// Whatever a list says, it gives no right to a shard or to a file outside the folder.
fn may_be_ours(name: &str) -> bool {
    let is_inside = Path::new(name).is_relative()
        && name
            .split(['/', '\\'])
            .all(|part| !["", ".."].contains(&part));
    is_inside && !Shard::is_file_name(name)
}

fn hash_of_file(path: &Path) -> io::Result<String> {
    hash_of(|out| io::copy(&mut File::open(path)?, out).map(drop))
}

/// An answer is a TOML file with the copies that it names. None of them works without the others.
fn keep_the_answer_whole(files: &mut BTreeMap<String, FileState>) {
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
