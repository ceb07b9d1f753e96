//! Where `--log` and `--events` go.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::staging::{Scratch, Staging};
use super::terminal;
use crate::api::{Error, Footprint, LogFormat, Result};

pub(super) struct LogFile {
    pub format: LogFormat,
    path: PathBuf,
}

impl LogFile {
    pub fn new(flag: &str, path: &Path, footprint: &Footprint) -> Result<Self> {
        let refused = |message: String| Error::input(message).in_argument(flag, path.display());
        let extension = path.extension().unwrap_or_default();
        let format = match extension.to_ascii_lowercase().to_str() {
            Some("csv") => LogFormat::Csv,
            Some("parquet") => LogFormat::Parquet,
            _ => return Err(refused("a log's name must end in `.csv` or `.parquet`".into())),
        };
        if footprint.reads(path) {
            let error = refused(format!("the log would replace `{}`, which this job reads", path.display()));
            return Err(error.help("give the log another name"));
        }
        Ok(Self { format, path: path.into() })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let place = |path: &Path| {
            let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
            path.parent()
                .and_then(|folder| folder.canonicalize().ok())
                .zip(path.file_name())
                .map_or(path.clone(), |(folder, name)| folder.join(name))
        };
        place(&self.path) == place(&other.path)
    }

    /// The file to keep until [`Self::stage`], and a handle that writes to it.
    pub fn open(&self) -> Result<(Scratch, File)> {
        Scratch::beside(&self.path)
    }

    /// A partial log replaces nothing, since an earlier one may be complete.
    pub fn stage(&self, scratch: Scratch, is_complete: bool, staging: &mut Staging) -> Result<()> {
        let mut path = self.path.clone();
        for number in 1.. {
            if is_complete || !path.exists() {
                break;
            }
            let suffix = if number == 1 { "-incomplete.".into() } else { format!("-incomplete-{number}.") };
            path = self.path.with_extension("");
            path.as_mut_os_string().extend([suffix.as_ref(), self.path.extension().unwrap_or_default()]);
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
