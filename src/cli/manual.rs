//! `evenodds completions` and `evenodds man`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Status, terminal};
use crate::error::{Error, Result};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evenodds completions bash > evenodds.bash")]
pub(super) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "evenodds", &mut script);
        terminal::print(script).map(|()| Status::Done)
    }
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evenodds man > evenodds.1\n  evenodds man run > evenodds-run.1")]
pub(super) struct Man {
    /// Print this command's page instead
    command: Option<String>,
}

impl Man {
    pub fn execute(self) -> Result<Status> {
        let mut program = Cli::command().disable_help_subcommand(true);
        program.build();
        let names = program.get_subcommands().map(clap::Command::get_name);
        let command = self.command.map_or(Ok(&program), |name| {
            program
                .find_subcommand(&name)
                .ok_or_else(|| Error::input(format!("there is no command `{name}`")).suggest(&name, names))
        })?;
        let mut page = Vec::new();
        terminal::written(clap_mangen::Man::new(command.clone()).render(&mut page))?;
        terminal::print(page).map(|()| Status::Done)
    }
}
