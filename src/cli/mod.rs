//! The command line: flags to a job, then progress, Ctrl-C and files. It reaches the rest only through `api`.

mod commands;
mod deliver;
mod flags;
mod report;
mod session;
mod staging;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::commands::{Command, PlayFlags};
use self::deliver::{deliver, write_starter_files};
use self::flags::words;
use self::session::{SpeedFlags, Status};
use crate::api::{Error, ErrorKind, Job, Result, parse_games, parse_number, printable};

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
        Command::Report(report) => report.execute(),
        Command::Run { scenario, table, play, log, explain, shard } => {
            let job = Job::run(&play.games.apply(table.load(&scenario)?)?);
            play.execute(shard.apply(if explain { job.explain() } else { job })?, log.as_deref())
        }
        Command::Compare { scenario, strategies, against, by, table, play, shard } => {
            if table.no_rotate {
                let error = Error::input("`compare` always rotates the seats");
                return Err(error.help("for a table with fixed seats, use `evenodds run`"));
            }
            let job = Job::compare(&play.games.apply(table.load(&scenario)?)?, &words(&strategies)).by(&by);
            play.execute(shard.apply(against.as_deref().into_iter().fold(job, Job::against))?, None)
        }
        Command::Diff { scenario, other, with, table, adapt, play, shard } => {
            let first = table.load(&scenario)?;
            if other.is_none() && with.is_empty() {
                let error = Error::input("`diff` has nothing to compare the scenario with");
                return Err(error.help("name a second scenario, or add `--with KEY=VALUE`"));
            }
            let second = other.map_or_else(|| Ok(first.clone()), |other| table.load(&other))?;
            let second = second.with_overrides(None, "with", &with)?;
            play.execute(shard.apply(adapt.apply(Job::diff(&play.games.apply(first)?, &second))?)?, None)
        }
        Command::Sweep { scenario, vary, show, table, adapt, play, shard } => {
            let job = Job::sweep(&play.games.apply(table.load(&scenario)?)?, &words(&vary));
            play.execute(shard.apply(adapt.apply(words(&show).into_iter().fold(job, Job::show))?)?, None)
        }
        Command::Tune { scenario, vary, budget, table, adapt, play } => {
            let job = Job::tune(&play.games.apply(table.load(&scenario)?)?, &words(&vary));
            let budget = budget.map(|text| parse_games(&text).map_err(|error| error.in_argument("budget", text)));
            play.execute(adapt.apply(budget.transpose()?.into_iter().fold(job, Job::budget))?, None)
        }
        Command::Solve { scenario, game, table, output } => {
            deliver(Job::solve(&table.load(&scenario)?, game), &SpeedFlags::default(), &output, None)
        }
        Command::Replay { scenario, game, table, output, speed } => {
            deliver(Job::replay(&table.load(&scenario)?, game), &speed, &output, None)
        }
        Command::Init { game, dir } => write_starter_files(&game, &dir).map(|()| Status::Done),
        Command::List { game, format } => format.print(&Job::list(game.as_deref()).execute()?).map(|()| Status::Done),
        Command::Merge { files, check, output, speed } => {
            deliver(Job::merge(files).check(check), &speed, &output, None)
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
    fn execute(&self, job: Job, log: Option<&Path>) -> Result<Status> {
        let mut job = self.goals.apply(job)?;
        if let Some(text) = &self.precision {
            let error = || Error::input(format!("`{text}` is not a number")).in_argument("precision", text);
            let help = "write `0.001` or `0.1%`, with a decimal point";
            job = job.precision(parse_number(text).ok_or_else(|| error().help(help))?);
        }
        deliver(job, &self.speed, &self.output, log)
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
