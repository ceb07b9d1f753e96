//! What every command does with its job: check it and the output, play it, then write and print the result.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::one_of;
use super::session::{Session, SpeedFlags, Status};
use super::staging::{Staging, prepare_file, scratch_file};
use super::terminal;
use crate::api::{Document, Error, FileOptions, Format, Job, LogFormat, RESULT_FILE, Result, counted};
use crate::api::{printable, shell_join};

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
        let printed = terminal::print(document.render_within(self.format, terminal::width())?);
        document.warnings().for_each(terminal::warn);
        printed
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    #[command(flatten)]
    format: FormatFlag,

    /// Also write result.json, every table as CSV and every chart as SVG
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Write the tables as Parquet too
    #[arg(long, requires = "out")]
    parquet: bool,

    /// Write the charts as PNG too
    #[arg(long, requires = "out")]
    png: bool,
}

/// All input and every destination is checked before the first game.
pub(super) fn deliver(job: Job, speed: &SpeedFlags, output: &OutputFlags, log: Option<&Path>) -> Result<Status> {
    let log = log.map(|path| log_format(path).map(|format| (path, format))).transpose()?;
    let mut session = Session::start(speed);
    let prepared = session.attach(job).prepare()?;
    let (checks_goals, shard) = (prepared.checks_goals(), prepared.shard_file());
    if let Some(directory) = &output.out {
        prepare_file(directory, shard.as_deref().unwrap_or(RESULT_FILE))?;
    }
    let (document, log) = match log {
        None => (prepared.execute()?, None),
        Some((path, format)) => {
            let file = scratch_file(path)?;
            let writer = file.try_clone().map_err(|error| Error::failure(format!("cannot write the log: {error}")))?;
            let (document, finished) = prepared.execute_logged(writer, format)?;
            (document, Some(finished.map(|()| (path, file))))
        }
    };
    session.finish(&document);
    if let (Some(name), Some(directory)) = (shard, &output.out) {
        return write_shard(&document, directory, &name);
    }
    // The result is printed even if its files cannot be written.
    let (written, printed) = (write(&document, output, log), output.format.print(&document));
    written?.iter().for_each(|line| terminal::note(line));
    printed.map(|()| session.status(&document, checks_goals))
}

/// Writes the document's files and the log together. Returns what to tell the user.
fn write(document: &Document, output: &OutputFlags, log: Option<Result<(&Path, File)>>) -> Result<Vec<String>> {
    let (mut staging, mut notes) = (Staging::default(), Vec::new());
    if let Some((path, file)) = log.transpose()? {
        staging.add_scratch(path, file)?;
    }
    if let Some(directory) = &output.out {
        let files = document.files(FileOptions { parquet: output.parquet, png: output.png })?;
        staging = staging.with_files(directory, &files)?;
        notes.push(format!("Wrote {} in {}", counted(files.len() as u64, "file"), directory.display()));
        let tuned = document.attachments.first().map(|(name, _)| directory.join(name));
        notes.extend(tuned.map(|path| format!("The scenario with this change is {}", path.display())));
    }
    staging.commit().map(|()| notes)
}

fn write_shard(document: &Document, directory: &Path, name: &str) -> Result<Status> {
    let (path, is_complete) = (directory.join(name), document.is_complete());
    if !is_complete && path.exists() {
        terminal::note(&format!("Interrupted; the earlier {} is kept", path.display()));
    } else {
        Staging::default().with_files(directory, &document.attachments)?.commit()?;
        terminal::note(&format!("Wrote {}{}", path.display(), if is_complete { "" } else { ", incomplete" }));
    }
    Ok(if is_complete { Status::Done } else { Status::Interrupted })
}

pub(super) fn write_starter_files(game: &str, directory: &Path) -> Result<()> {
    let files = Job::init(game).execute()?.attachments;
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| directory.join(name)).collect();
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let error = Error::input(format!("`{}` exists already, so nothing was written", path.display()));
        return Err(error.help(format!("name another directory: `evenodds init {game} DIR`")));
    }
    Staging::default().with_files(directory, &files)?.commit_new()?;

    let wrote: String = paths.iter().map(|path| format!("Wrote {}\n", printable(&path.to_string_lossy()))).collect();
    let run = shell_join(["evenodds", "run", &paths[0].to_string_lossy()]);
    terminal::print(format!("{wrote}\nEdit them, then:\n  {run}\n"))
}

fn log_format(path: &Path) -> Result<LogFormat> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("csv") => Ok(LogFormat::Csv),
        Some("parquet") => Ok(LogFormat::Parquet),
        _ => Err(Error::input("a log's name must end in `.csv` or `.parquet`").in_argument("log", path.display())),
    }
}
