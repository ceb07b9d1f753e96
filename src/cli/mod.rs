//! The command line: flags to a job, then progress, signals and files. It reaches the rest only through `api`,
//! and `web` to start it.

mod checkpoint;
mod commands;
mod deliver;
mod flags;
mod folder;
mod log_file;
mod report;
mod serve;
mod session;
mod signals;
mod staging;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::commands::{Command, PlayFlags};
use self::deliver::{Extras, deliver, deliver_shard, write_starter_files};
use self::flags::{PartFlags, budgeted, shard_of, whole_number, words};
use self::session::{SpeedFlags, Status};
use crate::api::{Error, ErrorKind, FileOptions, Job, Result, parse_number, printable};

/// Runs the command that this process's arguments name. It is here for the binary alone.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let status = match Command::try_parse() {
        Ok(command) => execute(command),
        Err(help) if !help.use_stderr() => terminal::written(help.print()).map(|()| Status::Done),
        Err(usage) => {
            // It quotes the user's text.
            terminal::tell(&usage.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"));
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

fn execute(command: Command) -> Result<Status> {
    match command {
        Command::Serve(serve) => serve.execute(),
        Command::Report(report) => report.execute(),
        Command::Run { scenario, table, across, adapt, play, log, events, explain, parts } => {
            let job = adapt.apply(across.apply(Job::run(&play.games.apply(table.load(&scenario)?)?)))?;
            play.execute(if explain { job.explain() } else { job }, &parts, [log.as_deref(), events.as_deref()])
        }
        Command::Compare { scenario, strategies, against, by, table, play, parts } => {
            if table.no_rotate {
                let error = Error::input("`compare` always rotates the seats");
                return Err(error.help("for a table with fixed seats, use `evenodds run`"));
            }
            let job = Job::compare(&play.games.apply(table.load(&scenario)?)?, &words(&strategies)).by(&by);
            play.execute(against.as_deref().into_iter().fold(job, Job::against), &parts, [None; 2])
        }
        Command::Diff { scenario, others, with, table, across, adapt, play, parts } => {
            let first = table.load(&scenario)?;
            if others.is_empty() && with.is_empty() {
                let error = Error::input("`diff` has nothing to compare the scenario with");
                return Err(error.help("name a second scenario, or add `--with KEY=VALUE`"));
            }
            let later =
                others.iter().map(|other| table.load(other)).chain(others.is_empty().then(|| Ok(first.clone())));
            let later: Vec<_> = later.map(|other| other?.with_overrides(None, "with", &with)).collect::<Result<_>>()?;
            let job = later[1..].iter().fold(Job::diff(&play.games.apply(first)?, &later[0]), Job::also);
            play.execute(adapt.apply(across.apply(job))?, &parts, [None; 2])
        }
        Command::Sweep { scenario, vary, show, table, adapt, play, parts } => {
            let job = Job::sweep(&play.games.apply(table.load(&scenario)?)?, &words(&vary));
            play.execute(adapt.apply(words(&show).into_iter().fold(job, Job::show))?, &parts, [None; 2])
        }
        Command::Tune { scenario, vary, budget, table, across, adapt, play } => {
            let job = across.apply(Job::tune(&play.games.apply(table.load(&scenario)?)?, &words(&vary)));
            play.execute(adapt.apply(budgeted(job, budget.as_deref())?)?, &PartFlags::default(), [None; 2])
        }
        Command::Train { scenario, strategy, vary, against, by, budget, table, games, goals, output, speed } => {
            let job = Job::train(&games.apply(table.load(&scenario)?)?, &strategy, &words(&vary)).by(&by);
            let job = budgeted(against.as_deref().into_iter().fold(job, Job::against), budget.as_deref())?;
            deliver(goals.apply(job)?, &speed, &output, Extras::default())
        }
        Command::Breakdown { scenario, by, show, who, table, games, output, speed } => {
            let job = Job::breakdown(&games.apply(table.load(&scenario)?)?, &by.join(","));
            deliver(who.apply(words(&show).into_iter().fold(job, Job::show)), &speed, &output, Extras::default())
        }
        Command::Rules { scenario, table, output } => {
            deliver(Job::rules(&table.load(&scenario)?), &SpeedFlags::default(), &output, Extras::default())
        }
        Command::Solve { scenario, game, table, output, speed } => {
            deliver(Job::solve(&table.load(&scenario)?, game), &speed, &output, Extras::default())
        }
        Command::Replay { scenario, game, who, table, games, output, speed } => {
            let (scenario, game) = (games.apply(table.load(&scenario)?)?, game.as_deref().unwrap_or("first"));
            let job = match whole_number(game) {
                Ok(number) => Job::replay(&scenario, number),
                Err(_) if game.starts_with(char::is_alphabetic) => Job::replay_pick(&scenario, game),
                Err(expected) => return Err(Error::input(expected).in_argument("game", game)),
            };
            deliver(who.apply(job), &speed, &output, Extras::default())
        }
        Command::Init { game, dir, from } => write_starter_files(&game, from.as_deref(), &dir).map(|()| Status::Done),
        Command::List { game, format } => {
            format.print(&Job::list(game.as_deref()).execute()?, FileOptions::default()).map(|()| Status::Done)
        }
        Command::Shard { job, part, out, resume, speed } => {
            deliver_shard(shard_of(Job::from_file(&job)?, &part)?, &speed, &out, resume)
        }
        Command::Merge { files, check, output, speed } => {
            deliver(Job::merge(files).check(check), &speed, &output, Extras::default())
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "evenodds", &mut script);
            terminal::print(script).map(|()| Status::Done)
        }
        Command::Man { command } => print_manual(command.as_deref()).map(|()| Status::Done),
    }
}

impl PlayFlags {
    fn execute(&self, job: Job, parts: &PartFlags, [log, events]: [Option<&Path>; 2]) -> Result<Status> {
        let mut job = self.goals.apply(job)?;
        if let Some(text) = &self.precision {
            let error = || Error::input(format!("`{text}` is not a number")).in_argument("precision", text);
            let help = "write `0.001` or `0.1%`, with a decimal point";
            job = job.precision(parse_number(text).ok_or_else(|| error().help(help))?);
        }
        match parts.shard.as_ref().zip(self.output.out.as_ref()) {
            Some((part, out)) => deliver_shard(shard_of(job, part)?, &self.speed, out, parts.resume),
            None if parts.print_job => {
                // What no shard could play is refused here, and not on every machine.
                job.clone().shard(1, 1)?.prepare()?.input_warnings().iter().for_each(|warning| terminal::warn(warning));
                terminal::print(job.prepared_json()? + "\n").map(|()| Status::Done)
            }
            None => {
                let extras = Extras { log, events, tells_all_games: self.games.games.is_some(), resume: parts.resume };
                deliver(job, &self.speed, &self.output, extras)
            }
        }
    }
}

/// The page of one command, or of the whole program.
fn print_manual(command: Option<&str>) -> Result<()> {
    let mut program = Command::command().disable_help_subcommand(true);
    program.build();
    let names = program.get_subcommands().map(clap::Command::get_name);
    let unknown = |name| Error::input(format!("there is no command `{name}`")).suggest(name, names);
    let command = command.map_or(Ok(&program), |name| program.find_subcommand(name).ok_or_else(|| unknown(name)))?;
    let mut page = Vec::new();
    terminal::written(clap_mangen::Man::new(command.clone()).render(&mut page))?;
    terminal::print(page)
}
