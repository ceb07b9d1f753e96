//! Where `--log` and `--events` go.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::staging::{ScratchFile, Staging, directory_of, is_same_file};
use super::terminal;
use crate::api::{Error, Footprint, LogFormat, Result};

pub(super) struct LogFile {
    pub format: LogFormat,
    flag: &'static str,
    path: PathBuf,
}

impl LogFile {
    pub fn new(flag: &'static str, path: &Path, footprint: &Footprint) -> Result<Self> {
        let refused = |message: String| Error::input(message).in_argument(flag, path.display());
        let extension = path.extension().unwrap_or_default();
        let format = match extension.to_ascii_lowercase().to_str() {
            Some("csv") => LogFormat::Csv,
            Some("parquet") => LogFormat::Parquet,
            _ => {
                return Err(refused(
                    "a log's name must end in `.csv` or `.parquet`".into(),
                ));
            }
        };
        if footprint.reads(path) {
            let error = refused(format!(
                "the log would replace `{}`, which this job reads",
                path.display()
            ));
            return Err(error.help("give the log another name"));
        }
        Ok(Self {
            format,
            flag,
            path: path.into(),
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        is_same_file(&self.path, &other.path)
    }

    pub fn directory(&self) -> &Path {
        directory_of(&self.path)
    }

    /// A link may lead there under any name.
    pub fn may_be_within(&self, folder: &Path) -> bool {
        let is_within = self
            .path
            .file_name()
            .is_some_and(|name| is_same_file(&self.path, &folder.join(name)));
        is_within || self.path.is_symlink()
    }

    /// Refuses the log if it is the file at `path`, which `--out` writes.
    pub fn check_apart_from(&self, path: &Path) -> Result<()> {
        if !is_same_file(&self.path, path) {
            return Ok(());
        }
        let error = Error::input(format!(
            "`--{}` and `--out` would both write `{}`",
            self.flag,
            path.display()
        ));
        Err(error
            .in_argument(self.flag, self.path.display())
            .help("give the log another name"))
    }

    /// The file to keep until [`Self::stage`], and a handle that writes to it.
    pub fn open(&self) -> Result<(ScratchFile, File)> {
        ScratchFile::beside(&self.path)
    }

    /// A partial log replaces nothing, since an earlier one may be complete.
    pub fn stage(
        &self,
        scratch: ScratchFile,
        is_complete: bool,
        staging: &mut Staging,
    ) -> Result<()> {
        let mut path = self.path.clone();
        for number in 1.. {
            if is_complete || !path.exists() {
                break;
            }
            let suffix = if number == 1 {
                "-incomplete.".into()
            } else {
                format!("-incomplete-{number}.")
            };
            path = self.path.with_extension("");
            path.as_mut_os_string()
                .extend([suffix.as_ref(), self.path.extension().unwrap_or_default()]);
        }
        if path != self.path {
            terminal::warn(&format!(
                "`{}` is kept as it was; the partial log is `{}`",
                self.path.display(),
                path.display()
            ));
        }
        staging.add_scratch(&path, scratch)
    }
}
