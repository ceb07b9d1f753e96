//! Where a document goes: to standard output, and to files under `--out`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::one_of;
use super::staging::{self, Staging};
use super::terminal;
use crate::document::Document;
use crate::error::Result;
use crate::experiment::counted;
use crate::render::{self, FileOptions, Format};

const FORMATS: [(&str, Format); 4] =
    [("table", Format::Table), ("json", Format::Json), ("csv", Format::Csv), ("markdown", Format::Markdown)];

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct FormatFlag {
    /// How to print the result
    #[arg(long, default_value = "table", value_parser = one_of(FORMATS))]
    pub format: Format,
}

impl FormatFlag {
    /// Prints `document`, and its warnings on standard error.
    pub fn print(&self, document: &Document) -> Result<()> {
        let printed = terminal::print(render::text(document, self.format, terminal::width())?);
        document.warnings.iter().for_each(|warning| terminal::warn(warning));
        printed
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    #[command(flatten)]
    pub format: FormatFlag,

    /// Also write result.json, every table as CSV and every chart as SVG
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,

    /// Write the tables as Parquet too
    #[arg(long, requires = "out")]
    parquet: bool,

    /// Write the charts as PNG too
    #[arg(long, requires = "out")]
    png: bool,
}

impl OutputFlags {
    /// Checks that `--out` can be written. Call it after all other input is checked, and before the first game.
    pub fn prepare(&self) -> Result<()> {
        let Some(directory) = &self.out else { return Ok(()) };
        staging::prepare_directory(directory)?;
        staging::scratch_file(&directory.join("result.json")).map(drop)
    }

    pub fn deliver(&self, document: &Document) -> Result<()> {
        self.deliver_with(document, |_| Ok(()))
    }

    /// Writes the document's files together with those that `stage` adds, and prints it even if that fails.
    pub fn deliver_with(&self, document: &Document, stage: impl FnOnce(&mut Staging) -> Result<()>) -> Result<()> {
        let written = self.write(document, stage);
        let printed = self.format.print(document);
        if let (Some(directory), count) = (&self.out, written?) {
            terminal::note(&format!("Wrote {} in {}", counted(count as u64, "file"), directory.display()));
        }
        printed
    }

    fn write(&self, document: &Document, stage: impl FnOnce(&mut Staging) -> Result<()>) -> Result<usize> {
        let mut staging = Staging::default();
        stage(&mut staging)?;
        let options = FileOptions { parquet: self.parquet, png: self.png, page: false };
        let count =
            self.out.as_ref().map_or(Ok(0), |directory| stage_document(&mut staging, directory, document, options))?;
        staging.commit().map(|()| count)
    }
}

/// Adds the files of `document` in `directory`, and returns how many they are.
fn stage_document(staging: &mut Staging, directory: &Path, document: &Document, options: FileOptions) -> Result<usize> {
    let files = render::files(document, options)?;
    files.iter().try_for_each(|(name, bytes)| staging.add(&directory.join(name), bytes.as_slice()))?;
    Ok(files.len())
}
