//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use tempfile::{Builder, TempPath};

use crate::api::{Error, Result, WriteFile};

const HIDDEN: [&str; 2] = [".evenodds-", ".tmp"];
/// A hidden file that has not been written to for so long belongs to no running job, unless it is
/// locked.
pub(super) const ABANDONED_AFTER: Duration = Duration::from_secs(600);
const BUFFER_BYTES: usize = 1 << 16;

/// Files written beside their destinations. Dropping it before [`Staging::commit`] leaves no trace.
#[derive(Default)]
pub(super) struct Staging(Vec<(TempPath, PathBuf)>);

/// A file for a long job to fill. Where the system allows, it has no name until it is staged, so
/// that not even a killed process leaves it behind.
pub(super) struct ScratchFile(AtomicWriteFile, TempPath);

impl Staging {
    pub fn add(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.stage(path, |destination| {
            let file = hidden_file(directory_of(destination))?;
            let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, file.as_file());
            write(&mut buffered)?;
            // Some file systems report a full disk only now.
            buffered.into_inner()?.sync_data()?;
            Ok(file.into_temp_path())
        })
    }

    /// Adds files by their paths within `directory`, and creates the directories that they need.
    pub fn add_all(&mut self, directory: &Path, files: &[(String, WriteFile<'_>)]) -> Result<()> {
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| directory.join(name)).collect();
        let directories: BTreeSet<&Path> = paths.iter().map(|path| directory_of(path)).collect();
        directories.into_iter().try_for_each(prepare_directory)?;
        paths
            .iter()
            .zip(files)
            .try_for_each(|(path, (_, write))| self.add(path, write))
    }

    /// The file is named, and not copied.
    pub fn add_scratch(
        &mut self,
        path: &Path,
        ScratchFile(file, hidden): ScratchFile,
    ) -> Result<()> {
        self.stage(path, |_| file.commit().map(|()| hidden))
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0
            .iter()
            .any(|(_, destination)| is_same_file(destination, path))
    }

    /// Replaces the destinations, and returns them.
    pub fn commit(self) -> Result<Vec<PathBuf>> {
        let persist = |(file, path): (TempPath, PathBuf)| match file.persist(&path) {
            Ok(()) => Ok(path),
            Err(failed) => Err(Error::failure(cannot_write(&path, &failed.error))),
        };
        self.0.into_iter().map(persist).collect()
    }

    /// The same, but fails at a destination that exists.
    pub fn commit_new(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(file, path)| {
            file.persist_noclobber(&path)
                .map_err(|failed| Error::failure(cannot_write(&path, &failed.error)))
        })
    }

    fn stage(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&Path) -> io::Result<TempPath>,
    ) -> Result<()> {
        let staged = destination(path).and_then(|destination| {
            let file = fill(&destination)?;
            destination
                .metadata()
                .iter()
                .try_for_each(|earlier| fs::set_permissions(&file, earlier.permissions()))?;
            Ok((file, destination))
        });
        let (file, destination) =
            staged.map_err(|error| Error::failure(cannot_write(path, &error)))?;
        if self.0.iter().any(|(_, other)| *other == destination) {
            return Err(Error::failure(format!(
                "two of the job's files would both be `{}`",
                destination.display()
            )));
        }
        self.0.push((file, destination));
        Ok(())
    }
}

impl ScratchFile {
    /// Checks that a file could be put at `path`. Also returns a handle that writes to the scratch
    /// file.
    pub fn beside(path: &Path) -> Result<(Self, File)> {
        let opened = destination(path).and_then(|destination| {
            // Only its unique name is wanted, for later.
            let hidden = hidden_file(directory_of(&destination))?.into_temp_path();
            fs::remove_file(&hidden)?;
            let file = AtomicWriteFile::open(&hidden)?;
            // The lock tells other jobs that it is no leftover. On Windows a lock would bar the
            // second handle.
            #[cfg(unix)]
            let _ = file.as_file().try_lock();
            let handle = file.as_file().try_clone()?;
            Ok((Self(file, hidden), handle))
        });
        opened.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::input(format!(
                "there is no directory `{}`",
                directory_of(path).display()
            )),
            _ => Error::input(cannot_write(path, &error)),
        })
    }
}

pub(super) fn remove_file(path: &Path) -> Result<()> {
    fs::remove_file(path)
        .map_err(|error| Error::failure(format!("cannot remove `{}`: {error}", path.display())))
}

/// Removes the hidden files that killed jobs left in `directory` at least `age` ago.
pub(super) fn remove_leftovers(directory: &Path, age: Duration) {
    for name in names_in(directory).filter(|name| is_hidden_name(name)) {
        let path = directory.join(name);
        if is_abandoned(&path, age).unwrap_or(false) {
            // One that cannot be removed does no harm.
            _ = fs::remove_file(path);
        }
    }
}

/// Where a [`ScratchFile`] cannot do without a name, as on macOS and Windows, it is
/// `.HIDDEN.XXXXXX`.
fn is_hidden_name(name: &str) -> bool {
    let is_plain = |name: &str| name.starts_with(HIDDEN[0]) && name.ends_with(HIDDEN[1]);
    let within = name
        .strip_prefix('.')
        .and_then(|rest| rest.rsplit_once('.'));
    is_plain(name) || within.is_some_and(|(hidden, _)| is_plain(hidden))
}

fn is_abandoned(path: &Path, age: Duration) -> io::Result<bool> {
    let metadata = path.symlink_metadata()?;
    let is_old = metadata.is_file() && metadata.modified()?.elapsed().unwrap_or_default() >= age;
    Ok(is_old && !matches!(File::open(path)?.try_lock(), Err(TryLockError::WouldBlock)))
}

/// Whether two paths lead to one file, here or on a system that ignores case. The file need not
/// exist yet.
pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| {
        let full = destination(path)
            .or_else(|_| std::path::absolute(path))
            .unwrap_or_else(|_| path.into());
        (
            full.parent().map(PathBuf::from),
            full.file_name()
                .map(|name| name.to_string_lossy().to_lowercase()),
        )
    };
    place(a) == place(b)
}

/// Creates `directory` if need be, and checks that it takes files.
fn prepare_directory(directory: &Path) -> Result<()> {
    let ready = fs::create_dir_all(directory).and_then(|()| tempfile::tempfile_in(directory));
    ready.map(drop).map_err(
        |error| match directory.ancestors().find(|path| path.is_file()) {
            Some(file) => Error::input(format!("`{}` is a file, not a directory", file.display())),
            None => Error::input(cannot_write(directory, &error)),
        },
    )
}

/// Creates `directory` if need be, and checks that the file `name` could be put in it.
pub(super) fn prepare_file(directory: &Path, name: &str) -> Result<()> {
    prepare_directory(directory)?;
    ScratchFile::beside(&directory.join(name)).map(drop)
}

/// Where `path` leads, so that a link stays a link.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Ok(found) if found.is_file() => path.canonicalize(),
        Ok(_) => Err(io::Error::other(
            "something other than a file has that name",
        )),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(error) => Ok(directory_of(path)
            .canonicalize()?
            .join(path.file_name().ok_or(error)?)),
    }
}

pub(super) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .flat_map(|entry| entry.file_name().into_string())
}

pub(super) fn directory_of(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Opened as any file is, since a temporary one would be readable by its owner alone.
fn hidden_file(directory: &Path) -> io::Result<tempfile::NamedTempFile> {
    Builder::new()
        .prefix(HIDDEN[0])
        .suffix(HIDDEN[1])
        .make_in(directory, |path| File::create_new(path))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}
