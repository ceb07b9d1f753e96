//! The folder of a result. A job replaces and removes only what an earlier job wrote there.

use std::fs;
use std::path::{Path, PathBuf};

use super::staging::{Staging, prepare_file, remove_file};
use super::terminal;
use crate::api::{Document, EarlierResult, Error, FileOptions, Footprint, RESULT_FILE, Result, counted, listed};

const MOST_NAMED: usize = 8;

pub(super) struct Folder {
    path: PathBuf,
    /// Takes a partial result when `path` holds a complete one.
    aside: PathBuf,
    options: FileOptions,
    footprint: Footprint,
}

impl Folder {
    /// Creates it if need be, and refuses it if the job could replace a file that is not ours.
    pub fn claim(path: &Path, aside: PathBuf, options: FileOptions, footprint: Footprint) -> Result<Self> {
        prepare_file(path, RESULT_FILE)?;
        let overlap = footprint.overlap(path, options);
        check_ours(path, &overlap, EarlierResult::in_folder(path).as_ref(), Error::input)?;
        Ok(Self { path: path.into(), aside, options, footprint })
    }

    /// Commits `staging` with the document's files. Returns where they went, and how many there are.
    pub fn write(&self, document: &Document, mut staging: Staging) -> Result<(&Path, usize)> {
        let (mut target, mut earlier) = (&self.path, EarlierResult::in_folder(&self.path));
        let replaces_complete = !document.is_complete() && earlier.as_ref().is_some_and(|one| one.is_complete);
        if replaces_complete {
            terminal::warn(&format!("the complete result in `{}` is kept as it was", self.path.display()));
            (target, earlier) = (&self.aside, EarlierResult::in_folder(&self.aside).filter(|one| !one.is_complete));
        }
        let files = document.lazy_files(self.options);
        // Files may have come while the games were played.
        check_ours(target, files.iter().map(|(name, _)| name), earlier.as_ref(), Error::failure)?;
        staging.add_all(target, &files)?;
        let written = staging.commit()?;
        earlier.iter().try_for_each(|earlier| self.remove_stale(target, earlier, &written))?;
        if document.is_complete()
            && let Some(stopped) = EarlierResult::in_folder(&self.aside).filter(|one| !one.is_complete)
        {
            self.remove_stale(&self.aside, &stopped, &written)?;
            remove_if_empty(&self.aside);
        }
        document.png_warning(self.options).iter().for_each(|warning| terminal::warn(warning));
        Ok((target, files.len()))
    }

    /// What the job read stays, so that its printed commands still work.
    fn remove_stale(&self, folder: &Path, earlier: &EarlierResult, written: &[PathBuf]) -> Result<()> {
        let is_stale = |path: &PathBuf| {
            path.is_file()
                && path.canonicalize().is_ok_and(|path| !written.contains(&path))
                && !self.footprint.reads(path)
        };
        let stale: Vec<PathBuf> = earlier.files.iter().map(|name| folder.join(name)).filter(is_stale).collect();
        for path in &stale {
            remove_file(path)?;
            path.parent().into_iter().filter(|parent| *parent != folder).for_each(remove_if_empty);
        }
        if !stale.is_empty() {
            terminal::note(&format!(
                "Removed {} of the earlier result in {}",
                counted(stale.len() as u64, "file"),
                folder.display()
            ));
        }
        Ok(())
    }
}

fn check_ours<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a String>,
    earlier: Option<&EarlierResult>,
    error: fn(String) -> Error,
) -> Result<()> {
    let is_foreign =
        |name: &&String| folder.join(name).is_file() && earlier.is_none_or(|one| !one.files.contains(*name));
    let paths: Vec<PathBuf> = names.into_iter().filter(is_foreign).map(|name| folder.join(name)).collect();
    if paths.is_empty() {
        return Ok(());
    }
    let named = paths.iter().take(MOST_NAMED).map(|path| format!("`{}`", path.display()));
    let more = (paths.len() > MOST_NAMED).then(|| format!("{} more", paths.len() - MOST_NAMED));
    let paths = listed(&Vec::from_iter(named.chain(more)), "and");
    let message = format!("this job would replace {paths}, which no result in that folder wrote");
    Err(error(message).help("move what is in the way, or name another folder with `--out`"))
}

fn remove_if_empty(folder: &Path) {
    // It stays if someone else has put a file in it.
    let _ = fs::remove_dir(folder);
}
