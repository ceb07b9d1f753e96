//! `serve`: starts the workbench, and opens it in a browser.

use std::path::PathBuf;

use super::flags::scenario_help;
use super::session::Status;
use super::terminal;
use crate::api::{Result, Scenario};
use crate::web::Server;

/// A browser keeps the work by port, so the usual one never changes.
const USUAL_PORT: u16 = 7357;

const HELP: &str = "\
Only this machine can reach it, and only at the printed address. Ctrl-C stops it; the browser \
                    keeps your work.

Examples:
  evenodds serve
  evenodds serve my-game/scenario.toml --port 8000 --no-open";

/// Tune, draw, watch and play in a browser
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub(super) struct Serve {
    #[arg(help = format!("{} [default: where you left off]", scenario_help()))]
    scenario: Option<PathBuf>,

    /// The port to listen on; 0 is any free one
    #[arg(long, value_name = "N", default_value_t = USUAL_PORT, allow_negative_numbers = true)]
    port: u16,

    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

impl Serve {
    pub fn execute(self) -> Result<Status> {
        let scenario = self.scenario.map(Scenario::load).transpose()?;
        let server = Server::bind(self.port, scenario.as_ref())?;
        terminal::print(format!("{}\n", server.address))?;
        terminal::note(
            "The workbench is at that address. Ctrl-C stops it; the browser keeps your work.",
        );
        if !self.no_open {
            let address = server.address.clone();
            // Some systems' opener returns only when the browser closes.
            std::thread::spawn(move || {
                open::that(address).unwrap_or_else(|_| {
                    terminal::warn("no browser could be opened; paste the address into one")
                });
            });
        }
        server.serve().map(|()| Status::Done)
    }
}
