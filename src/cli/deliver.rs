//! What every command does with its job: check it and the output, play it, then write and print the
//! result.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::checkpoint::Checkpoint;
use super::flags::one_of;
use super::folder::Folder;
use super::log_file::LogFile;
use super::session::{Session, SpeedFlags, Status};
use super::staging::{ABANDONED_AFTER, Staging, remove_leftovers};
use super::terminal;
use crate::api::{Document, Error, FileOptions, Format, Job, Prepared, Result, counted};

/// Within `--out`, for a partial result that must not replace a complete one.
const ASIDE: &str = "incomplete";
/// A game has hundreds of events, and only the slow reference engine tells them.
const TOLD_GAMES: u64 = 10_000;
const FORMATS: [(&str, Format); 4] = [
    ("table", Format::Table),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("markdown", Format::Markdown),
];

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct FormatFlag {
    /// How to print the result
    #[arg(long, default_value = "table", value_parser = one_of(FORMATS))]
    pub format: Format,
}

impl FormatFlag {
    /// Prints `document`, and the rest on standard error.
    pub fn print(&self, document: &Document, options: FileOptions) -> Result<()> {
        let printed = terminal::print_with(|out| {
            document.write_text(self.format, (terminal::width(), options), out)
        });
        self.tell_the_rest(document);
        printed
    }

    /// The warnings, and the notes if the format has no place for them.
    pub fn tell_the_rest(&self, document: &Document) {
        if matches!(self.format, Format::Csv | Format::Json) {
            document.notes().for_each(|note| terminal::note(note));
        }
        document.warnings().for_each(terminal::warn);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputFlags {
    #[command(flatten)]
    format: FormatFlag,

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

/// What only some commands can ask for.
#[derive(Default)]
pub(super) struct Extras<'a> {
    pub log: Option<&'a Path>,
    pub events: Option<&'a Path>,
    /// Whether `events` gets more than the first [`TOLD_GAMES`].
    pub tells_all_games: bool,
    pub resume: bool,
}

/// All input and every destination is checked before the first game.
pub(super) fn deliver(
    job: Job,
    speed: &SpeedFlags,
    output: &OutputFlags,
    extras: Extras<'_>,
) -> Result<Status> {
    let mut session = Session::start(speed);
    let mut prepared = session.attach(job).prepare()?;
    let (checks_goals, options) = (
        prepared.checks_goals(),
        FileOptions {
            parquet: output.parquet,
            png: output.png,
        },
    );
    let log_file = |flag, path: Option<&Path>| {
        path.map(|path| {
            prepared
                .check_log()
                .and_then(|()| LogFile::new(flag, path, &prepared.footprint()))
        })
        .transpose()
    };
    let (log, events) = (
        log_file("log", extras.log)?,
        log_file("events", extras.events)?,
    );
    if log
        .as_ref()
        .zip(events.as_ref())
        .is_some_and(|(log, events)| log.is_same(events))
    {
        let path = extras.log.map(Path::to_string_lossy).unwrap_or_default();
        let error = Error::input(format!("`--log` and `--events` both name `{path}`"));
        return Err(error.help("give one of them another name"));
    }
    let told_games = if extras.tells_all_games {
        u64::MAX
    } else {
        TOLD_GAMES
    };
    let logs: Vec<&LogFile> = log.iter().chain(&events).collect();
    logs.iter()
        .for_each(|log| remove_leftovers(log.directory(), ABANDONED_AFTER));
    let (mut folder, mut checkpoint) = (None, None);
    if let Some(out) = &output.out {
        // The job is recorded first. Claiming the folder may rehearse it, which reads further
        // strategies, and those must not make it look like another job.
        let recording = if log.is_none() {
            prepared.record()?
        } else {
            None
        };
        folder = Some(Folder::claim(
            out,
            out.join(ASIDE),
            options,
            prepared.footprint(),
            &logs,
        )?);
        checkpoint = recording
            .map(|recording| Checkpoint::of_job(out, recording, extras.resume))
            .transpose()?;
        if extras.resume {
            // The attempt that left them has only just been stopped.
            remove_leftovers(out, Duration::ZERO);
            log.iter().for_each(|_| {
                terminal::note("A log needs every game, so the job starts from its first")
            });
        }
    }
    let play = || play(prepared, [log.as_ref(), events.as_ref()], told_games);
    let played = if let Some(checkpoint) = &mut checkpoint {
        checkpoint.save_during(play)
    } else {
        play()
    };
    let is_complete = played
        .as_ref()
        .is_ok_and(|(document, _)| document.is_complete());
    // This comes first, since whoever sent a signal may soon kill the process.
    let saved = checkpoint
        .as_mut()
        .filter(|_| !is_complete)
        .map(Checkpoint::save_progress)
        .transpose();
    let (document, staged) = played?;
    session.finish(&document);

    // The result is printed even if its files cannot be written.
    let written = staged.and_then(|staging| write(&document, folder.as_ref(), staging));
    let printed = output.format.print(&document, options);
    match checkpoint {
        Some(checkpoint) if is_complete && written.is_ok() => checkpoint.remove()?,
        Some(mut checkpoint) => match saved.and_then(|_| checkpoint.save_progress()) {
            Ok(()) => terminal::note(&format!(
                "With `--resume` this command goes on from {}",
                checkpoint.path.display()
            )),
            Err(error) => terminal::warn(&format!(
                "the job cannot be resumed from here: {}",
                error.message()
            )),
        },
        None => {}
    }
    written?.iter().for_each(|line| terminal::note(line));
    if events.is_some() && is_complete && document.games() > told_games {
        terminal::note(&format!(
            "The events are those of the first {}; `--games` sets another number",
            counted(told_games, "game")
        ));
    }
    if let Some(error) = document.error_in_play() {
        return Err(error.clone());
    }
    // A terminal that has closed takes no result.
    let status = session.status(&document, checks_goals);
    if status == Status::Interrupted {
        Ok(status)
    } else {
        printed.map(|()| status)
    }
}

/// The log and the events, if there are any, come back staged. The document is good even if that
/// failed.
fn play(
    prepared: Prepared,
    logs: [Option<&LogFile>; 2],
    told_games: u64,
) -> Result<(Document, Result<Staging>)> {
    let (mut scratches, mut handles, mut staging) = (Vec::new(), [None, None], Staging::default());
    for (log, slot) in logs.into_iter().zip(&mut handles) {
        let Some(log) = log else { continue };
        let (scratch, handle) = log.open()?;
        scratches.push((log, scratch));
        *slot = Some((handle, log.format));
    }
    let [log, events] = handles;
    let (document, finished) = prepared.execute_logged(log, events, told_games)?;
    let stage =
        |(log, scratch): (&LogFile, _)| log.stage(scratch, document.is_complete(), &mut staging);
    let staged = finished.and_then(|()| scratches.into_iter().try_for_each(stage));
    Ok((document, staged.map(|()| staging)))
}

/// Writes the document's files and the log together. Returns what to tell the user.
fn write(document: &Document, folder: Option<&Folder>, staging: Staging) -> Result<Vec<String>> {
    let Some(folder) = folder else {
        return staging.commit().map(|_| Vec::new());
    };
    let (directory, files) = folder.write(document, staging)?;
    let wrote = format!(
        "Wrote {} in {}",
        counted(files as u64, "file"),
        directory.display()
    );
    let answer = document
        .answer_file()
        .map(|(what, name)| format!("{what} is {}", directory.join(name).display()));
    Ok([wrote].into_iter().chain(answer).collect())
}

/// `job` must be a shard.
pub(super) fn deliver_shard(
    job: Job,
    speed: &SpeedFlags,
    out: &Path,
    resume: bool,
) -> Result<Status> {
    let mut session = Session::start(speed);
    let mut prepared = session.attach(job).prepare()?;
    let (name, recording) = prepared
        .shard_file()
        .zip(prepared.record()?)
        .expect("only a job that counts deals has shards");
    let mut shard = Checkpoint::of_shard(out, &name, recording, resume)?;
    remove_leftovers(out, ABANDONED_AFTER);
    let document = shard.save_during(|| prepared.execute())?;
    session.finish(&document);
    document.warnings().for_each(terminal::warn);
    let path = shard.path.display().to_string();
    if document.is_complete() {
        shard.save(true)?;
        terminal::note(&format!("Wrote {path}"));
        return Ok(Status::Done);
    }
    shard.save_progress()?;
    terminal::note(&match shard.was_complete {
        true => format!("Interrupted; the earlier {path} is complete, and is kept"),
        false => format!(
            "Interrupted, so {path} is incomplete; the same command with `--resume` goes on from \
             it"
        ),
    });
    Ok(Status::Interrupted)
}
