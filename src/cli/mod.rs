//! The command line: flags to a job, then progress, signals and files. It reaches the rest only
//! through `api`, and `web` to start it.

mod checkpoint;
mod commands;
mod deliver;
mod examples;
mod flags;
mod folder;
mod log_file;
mod play;
mod report;
mod serve;
mod session;
mod signals;
mod staging;
mod starters;
mod terminal;

use std::process::ExitCode;

use clap::FromArgMatches;

use self::commands::{CommandFlags, RunFlags, VersionFlags, program};
use self::deliver::{Extras, deliver, deliver_shard};
use self::flags::shard_of;
use self::play::PlayFlags;
use self::session::Status;
use crate::api::{Command, Error, ErrorKind, FileOptions, Job, Result, StudyOptions, printable};

/// Runs the command that this process's arguments name. It is here for the binary alone.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let flags = program()
        .try_get_matches()
        .and_then(|matches| CommandFlags::from_arg_matches(&matches));
    let status = match flags {
        Ok(command) => execute(command),
        Err(help) if !help.use_stderr() => terminal::written(help.print()).map(|()| Status::Done),
        Err(usage) => {
            // It quotes the user's text.
            terminal::tell(
                &usage
                    .to_string()
                    .lines()
                    .map(printable)
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            Ok(Status::BadInput)
        }
    };
    let status = status.unwrap_or_else(|error| {
        terminal::tell(&error.render("--"));
        match error.kind() {
            ErrorKind::BadInput => Status::BadInput,
            ErrorKind::Failure => Status::Failure,
            ErrorKind::Interrupted => Status::Interrupted,
        }
    });
    ExitCode::from(status as u8)
}

fn execute(command: CommandFlags) -> Result<Status> {
    match command {
        CommandFlags::Serve(serve) => serve.execute(),
        CommandFlags::Report(report) => report.execute(),
        CommandFlags::Run(flags) => {
            let RunFlags {
                log,
                events,
                request,
            } = &flags.own;
            let job = Job::new(Command::Run(request.clone()), &[&flags.scenario()?]);
            flags.execute(
                job,
                Extras {
                    log: log.as_deref(),
                    events: events.as_deref(),
                    ..Extras::default()
                },
            )
        }
        CommandFlags::Compare(flags) if flags.table.no_rotate => {
            let error = Error::input("`compare` always rotates the seats");
            Err(error.help("for a table with fixed seats, use `evenodds run`"))
        }
        CommandFlags::Compare(flags) => flags.ask(Command::Compare),
        CommandFlags::Diff(flags) => flags.execute(diff_job(&flags)?, Extras::default()),
        CommandFlags::Sweep(flags) => flags.ask(Command::Sweep),
        CommandFlags::Effects(flags) => flags.ask(Command::Effects),
        CommandFlags::Tune(flags) => flags.ask(Command::Tune),
        CommandFlags::Map(flags) => flags.ask(Command::Map),
        CommandFlags::Train(flags) => flags.ask(Command::Train),
        CommandFlags::Breakdown(flags) => flags.ask(Command::Breakdown),
        CommandFlags::Rules(flags) => {
            flags.execute(Job::rules(&flags.scenario()?), Extras::default())
        }
        CommandFlags::Solve(flags) => flags.ask(Command::Solve),
        CommandFlags::Replay(flags) => flags.ask(Command::Replay),
        CommandFlags::New(flags) => flags.execute().map(|()| Status::Done),
        CommandFlags::Init { request, dir } => starters::init(request, &dir).map(|()| Status::Done),
        CommandFlags::List { request, format } => {
            let list = Job::new(Command::List(request), &[]).execute()?;
            format
                .print(&list, FileOptions::default())
                .map(|()| Status::Done)
        }
        CommandFlags::Shard {
            job,
            part,
            out,
            resume,
            speed,
        } => deliver_shard(
            shard_of(Job::from_file(&job)?, &part)?,
            &speed,
            &out,
            resume,
        ),
        CommandFlags::Merge {
            files,
            check,
            output,
            speed,
        } => {
            let job = Job::merge(files).with_options(StudyOptions {
                check,
                ..StudyOptions::default()
            });
            deliver(job, &speed, &output, Extras::default())
        }
        CommandFlags::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program(), "evenodds", &mut script);
            terminal::print(script).map(|()| Status::Done)
        }
        CommandFlags::Man { command } => print_manual(command.as_deref()).map(|()| Status::Done),
    }
}

fn diff_job(flags: &PlayFlags<VersionFlags>) -> Result<Job> {
    let VersionFlags { others, with } = &flags.own;
    let first = flags.scenario()?;
    let mut later = others
        .iter()
        .map(|other| flags.table.load(other))
        .collect::<Result<Vec<_>>>()?;
    if others.is_empty() && with.is_empty() {
        let error = Error::input("`diff` has nothing to compare the scenario with");
        return Err(error.help("name a second scenario, or add `--with KEY=VALUE`"));
    } else if others.is_empty() {
        later.push(first.clone());
    }
    let mut job = Job::new(Command::Diff, &[&first]);
    for version in later {
        job = job.also(&version.with_overrides(None, "with", with)?);
    }
    Ok(job)
}

/// The page of one command, or of the whole program.
fn print_manual(command: Option<&str>) -> Result<()> {
    let mut program = program().disable_help_subcommand(true);
    program.build();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let unknown = |name| Error::input(format!("there is no command `{name}`")).suggest(name, names);
    let command = command.map_or(Ok(&program), |name| {
        program.find_subcommand(name).ok_or_else(|| unknown(name))
    })?;
    let mut page = Vec::new();
    terminal::written(clap_mangen::Man::new(command.clone()).render(&mut page))?;
    terminal::print(page)
}
