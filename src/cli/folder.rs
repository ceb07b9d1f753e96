//! The folder of a result. A job replaces and removes only files that an earlier result lists, that
//! still match their hashes, and that it does not read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::log_file::LogFile;
use super::staging::{
    ABANDONED_AFTER, Staging, names_in, prepare_file, remove_file, remove_leftovers,
};
use super::terminal;
use crate::api::{
    Document, EarlierResult, Error, FileOptions, FileState, Footprint, RESULT_FILE, Result,
    counted, listed,
};

const MOST_NAMED: usize = 8;
/// Within the folder, for a result that a file has come in the way of.
const SET_ASIDE: &str = "set-aside";

pub(super) struct Folder {
    path: PathBuf,
    /// Takes a partial result when `path` holds a complete one.
    aside: PathBuf,
    options: FileOptions,
    footprint: Footprint,
}

/// A file that stands where the job would write.
struct Clash {
    path: PathBuf,
    /// What keeps the job from replacing it.
    reason: &'static str,
}

impl Folder {
    /// Creates it if need be, and refuses it if one of `logs`, or a file that must stay, is in the
    /// job's way.
    pub fn claim(
        path: &Path,
        aside: PathBuf,
        options: FileOptions,
        footprint: Footprint,
        logs: &[&LogFile],
    ) -> Result<Self> {
        prepare_file(path, RESULT_FILE)?;
        remove_leftovers(path, ABANDONED_AFTER);
        let folder = Self {
            path: path.into(),
            aside,
            options,
            footprint,
        };
        let earlier = EarlierResult::in_folder(path, &folder.footprint);
        // Foreseeing the names takes a moment, which is spared where nothing could be in their way.
        let is_clear = folder
            .clashes(path, names_in(path), earlier.as_ref())
            .is_empty();
        if is_clear && !logs.iter().any(|log| log.may_be_within(path)) {
            return Ok(folder);
        }
        let names = folder.footprint.predict_output_paths(options);
        for name in &names {
            logs.iter()
                .try_for_each(|log| log.check_apart_from(&path.join(name)))?;
        }
        match &folder.clashes(path, names, earlier.as_ref())[..] {
            [] => Ok(folder),
            clashes => {
                let error = Error::input(format!("this job would replace {}", say(clashes)));
                Err(error.help("move what is in the way, or name another folder with `--out`"))
            }
        }
    }

    /// Commits `staging` with the document's files. Returns where they went, and how many there
    /// are.
    pub fn write(&self, document: &Document, mut staging: Staging) -> Result<(&Path, usize)> {
        let (mut target, mut earlier) = (
            &self.path,
            EarlierResult::in_folder(&self.path, &self.footprint),
        );
        let replaces_complete =
            !document.is_complete() && earlier.as_ref().is_some_and(|one| one.is_complete);
        if replaces_complete {
            terminal::warn(&format!(
                "the complete result in `{}` is kept as it was",
                self.path.display()
            ));
            (target, earlier) = (&self.aside, self.stopped_result());
        }
        let files = document.lazy_files(self.options);
        // Files may have come or been edited while the games were played.
        let names = || files.iter().map(|(name, _)| name.clone());
        let mut clashes = self.clashes(target, names(), earlier.as_ref());
        let logs = names()
            .map(|name| target.join(name))
            .filter(|path| staging.holds(path));
        clashes.extend(logs.map(|path| Clash {
            path,
            reason: "which is this job's log",
        }));
        if !clashes.is_empty() {
            let set_aside = self.create_set_aside()?;
            staging.add_all(&set_aside, &files)?;
            staging.commit()?;
            let error = Error::failure(format!("the result would have replaced {}", say(&clashes)));
            return Err(error.help(format!(
                "nothing is lost: the whole result is in `{}`",
                set_aside.display()
            )));
        }
        staging.add_all(target, &files)?;
        let written = staging.commit()?;
        earlier
            .iter()
            .try_for_each(|earlier| remove_stale(target, earlier, &written))?;
        if document.is_complete()
            && let Some(stopped) = self.stopped_result()
        {
            remove_stale(&self.aside, &stopped, &written)?;
            remove_if_empty(&self.aside);
        }
        document
            .png_warning(self.options)
            .iter()
            .for_each(|warning| terminal::warn(warning));
        Ok((target, files.len()))
    }

    /// The partial result that stands beside a complete one, if there is one.
    fn stopped_result(&self) -> Option<EarlierResult> {
        EarlierResult::in_folder(&self.aside, &self.footprint).filter(|one| !one.is_complete)
    }

    /// What stands in the way of files with these `names` in `folder`.
    fn clashes(
        &self,
        folder: &Path,
        names: impl IntoIterator<Item = String>,
        earlier: Option<&EarlierResult>,
    ) -> Vec<Clash> {
        let mut clashes = Vec::new();
        for name in names {
            let path = folder.join(&name);
            // A file may also stand where the job needs a folder.
            let in_the_way = path
                .ancestors()
                .take_while(|above| *above != folder)
                .find(|above| {
                    above.symlink_metadata().is_ok() && (*above == path || !above.is_dir())
                });
            let Some(in_the_way) = in_the_way else {
                continue;
            };
            let reason = match earlier.and_then(|earlier| earlier.state_of(&name)) {
                Some(FileState::Spare) => continue,
                Some(FileState::Read) => "which it reads",
                None if self.footprint.reads(in_the_way) => "which it reads",
                Some(FileState::Edited) => "which has been edited",
                Some(FileState::Unhashed) => {
                    "which an earlier release wrote and you may have edited"
                }
                Some(FileState::Needed) => "which belongs with a file that must stay",
                None => "which no result in that folder wrote",
            };
            clashes.push(Clash {
                path: in_the_way.into(),
                reason,
            });
        }
        clashes.dedup_by(|a, b| a.path == b.path);
        clashes
    }

    /// A new, empty folder.
    fn create_set_aside(&self) -> Result<PathBuf> {
        let mut path = self.path.join(SET_ASIDE);
        for number in 2.. {
            match fs::create_dir(&path) {
                Ok(()) => break,
                Err(_) if path.symlink_metadata().is_ok() => {
                    path = self.path.join(format!("{SET_ASIDE}-{number}"))
                }
                Err(error) => {
                    return Err(Error::failure(format!(
                        "cannot create `{}`: {error}",
                        path.display()
                    )));
                }
            }
        }
        Ok(path)
    }
}

/// Removes the spare files of an earlier result that were not `written` again.
fn remove_stale(folder: &Path, earlier: &EarlierResult, written: &[PathBuf]) -> Result<()> {
    let mut removed = 0;
    for (name, state) in &earlier.files {
        let path = folder.join(name);
        if path
            .canonicalize()
            .is_ok_and(|path| written.contains(&path))
        {
            continue;
        }
        match state {
            FileState::Spare if path.is_file() => {
                remove_file(&path)?;
                path.ancestors()
                    .skip(1)
                    .take_while(|parent| *parent != folder)
                    .for_each(remove_if_empty);
                removed += 1;
            }
            FileState::Edited => {
                terminal::note(&format!("Kept {}, which has been edited", path.display()))
            }
            _ => {}
        }
    }
    if removed > 0 {
        terminal::note(&format!(
            "Removed {} of the earlier result in {}",
            counted(removed, "file"),
            folder.display()
        ));
    }
    Ok(())
}

/// `A and B, which it reads; and C, which has been edited`.
fn say(clashes: &[Clash]) -> String {
    let mut by_reason: BTreeMap<&str, Vec<&Clash>> = BTreeMap::new();
    for clash in clashes {
        by_reason.entry(clash.reason).or_default().push(clash);
    }
    let mut parts = Vec::new();
    for (reason, alike) in by_reason {
        let mut names: Vec<String> = alike
            .iter()
            .take(MOST_NAMED)
            .map(|clash| format!("`{}`", clash.path.display()))
            .collect();
        if alike.len() > MOST_NAMED {
            names.push(format!("{} more", alike.len() - MOST_NAMED));
        }
        parts.push(format!("{}, {reason}", listed(&names, "and")));
    }
    parts.join("; and ")
}

fn remove_if_empty(folder: &Path) {
    // It stays if someone else has put a file in it.
    let _ = fs::remove_dir(folder);
}
