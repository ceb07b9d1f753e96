//! Files that appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::terminal;
use crate::api::{Error, Result};

/// Files written beside their destinations. Dropping it before [`Staging::commit`] leaves no trace.
#[derive(Default)]
pub(super) struct Staging(Vec<(TempPath, PathBuf)>);

impl Staging {
    fn add(&mut self, path: &Path, mut content: impl Read) -> Result<()> {
        let staged = destination(path).and_then(|destination| {
            let mut file = hidden_file(directory_of(&destination))?;
            if let Ok(earlier) = destination.metadata() {
                file.as_file().set_permissions(earlier.permissions())?;
            }
            io::copy(&mut content, file.as_file_mut())?;
            // Some file systems report a full disk only now.
            file.as_file().sync_data()?;
            Ok((file.into_temp_path(), destination))
        });
        let (file, destination) = staged.map_err(|error| Error::failure(cannot_write(path, &error)))?;
        if self.0.iter().any(|(_, other)| *other == destination) {
            terminal::warn(&format!("two files are named `{}`; only the first is written", path.display()));
        } else {
            self.0.push((file, destination));
        }
        Ok(())
    }

    /// Adds files by their paths within `directory`, and creates the directories that they need.
    pub fn with_files(mut self, directory: &Path, files: &[(String, Vec<u8>)]) -> Result<Self> {
        let paths: Vec<PathBuf> = files.iter().map(|(name, _)| directory.join(name)).collect();
        let directories: BTreeSet<&Path> = paths.iter().map(|path| directory_of(path)).collect();
        directories.into_iter().try_for_each(prepare_directory)?;
        paths.iter().zip(files).try_for_each(|(path, (_, bytes))| self.add(path, bytes.as_slice())).map(|()| self)
    }

    /// Adds what was written to a [`scratch_file`].
    pub fn add_scratch(&mut self, path: &Path, mut file: File) -> Result<()> {
        file.rewind().map_err(|error| Error::failure(cannot_write(path, &error)))?;
        self.add(path, file)
    }

    /// Replaces the destinations.
    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(file, path)| {
            file.persist(&path).map_err(|failed| Error::failure(cannot_write(&path, &failed.error)))
        })
    }

    /// The same, but fails at a destination that exists.
    pub fn commit_new(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(file, path)| {
            file.persist_noclobber(&path).map_err(|failed| Error::failure(cannot_write(&path, &failed.error)))
        })
    }
}

/// Creates `directory` if need be, and checks that it takes files.
fn prepare_directory(directory: &Path) -> Result<()> {
    let ready = fs::create_dir_all(directory).and_then(|()| tempfile::tempfile_in(directory));
    ready.map(drop).map_err(|error| match directory.ancestors().find(|path| path.is_file()) {
        Some(file) => Error::input(format!("`{}` is a file, not a directory", file.display())),
        None => Error::input(cannot_write(directory, &error)),
    })
}

/// Creates `directory` if need be, and checks that the file `name` could be put in it.
pub(super) fn prepare_file(directory: &Path, name: &str) -> Result<()> {
    prepare_directory(directory)?;
    scratch_file(&directory.join(name)).map(drop)
}

/// Checks that a file could be put at `path`, and opens one beside it for a long job to fill. That
/// one has no name, so not even a killed process leaves it behind.
pub(super) fn scratch_file(path: &Path) -> Result<File> {
    let file = destination(path).and_then(|destination| tempfile::tempfile_in(directory_of(&destination)));
    file.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::input(format!("there is no directory `{}`", directory_of(path).display())),
        _ => Error::input(cannot_write(path, &error)),
    })
}

/// Where `path` leads, so that a link stays a link.
fn destination(path: &Path) -> io::Result<PathBuf> {
    match path.metadata() {
        Ok(found) if found.is_file() => path.canonicalize(),
        Ok(_) => Err(io::Error::other("something other than a file has that name")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(error) => Ok(directory_of(path).canonicalize()?.join(path.file_name().ok_or(error)?)),
    }
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Opened as any file is, since a temporary one would be readable by its owner alone.
fn hidden_file(directory: &Path) -> io::Result<tempfile::NamedTempFile> {
    Builder::new().prefix(".evenodds-").suffix(".tmp").make_in(directory, |path| File::create_new(path))
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}
