//! The command line: flags to a job, then progress, Ctrl-C and files. Each command has one file.

mod compare;
mod diff;
mod flags;
mod init;
mod job;
mod list;
mod manual;
mod merge;
mod output;
mod replay;
mod report;
mod run;
mod session;
mod solve;
mod staging;
mod sweep;
mod terminal;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::{ErrorKind, Result, printable};

const AFTER_HELP: &str = "\
SCENARIO is `irps` or `raptor`, a scenario file, or the JSON result of an earlier run.

Exit status: 0 done, 1 a goal not met, 2 bad input, 3 another failure, 130 interrupted.

Examples:
  evenodds report
  evenodds run irps
  evenodds init raptor my-game
  evenodds run --help";

/// A fast balance simulator for tabletop games
#[derive(Parser)]
#[command(name = "evenodds", version, args_override_self = true, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Report(report::Args),
    Run(run::Args),
    Compare(compare::Args),
    Diff(diff::Args),
    Sweep(sweep::Args),
    Tune(tune::Args),
    Solve(solve::Args),
    Replay(replay::Args),
    Init(init::Args),
    List(list::Args),
    Merge(merge::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Command {
    fn execute(self) -> Result<Status> {
        match self {
            Self::Report(args) => args.execute(),
            Self::Run(args) => args.execute(),
            Self::Compare(args) => args.execute(),
            Self::Diff(args) => args.execute(),
            Self::Sweep(args) => args.execute(),
            Self::Tune(args) => args.execute(),
            Self::Merge(args) => args.execute(),
            Self::Solve(args) => args.execute(),
            Self::Replay(args) => args.execute(),
            Self::Init(args) => args.execute(),
            Self::List(args) => args.execute(),
            Self::Completions(args) => args.execute(),
            Self::Man(args) => args.execute(),
        }
    }
}

/// How the program ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Done = 0,
    GoalNotMet = 1,
    BadInput = 2,
    Failure = 3,
    Interrupted = 130,
}

/// Runs the command that this process's arguments name. It is here for the binary alone.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    let status = match Cli::try_parse() {
        Ok(cli) => cli.command.execute(),
        Err(help) if !help.use_stderr() => terminal::written(help.print()).map(|()| Status::Done),
        Err(usage) => {
            // It quotes the user's text.
            terminal::tell(&usage.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"));
            Ok(Status::BadInput)
        }
    };
    let status = status.unwrap_or_else(|error| {
        terminal::tell(&error.to_string());
        match error.kind() {
            ErrorKind::BadInput => Status::BadInput,
            ErrorKind::Failure => Status::Failure,
            ErrorKind::Interrupted => Status::Interrupted,
        }
    });
    ExitCode::from(status as u8)
}
