//! `evenodds tune`.

use std::path::PathBuf;

use super::Status;
use super::flags::in_flag;
use super::flags::{GamesFlag, GoalFlags, PrecisionFlag, SCENARIO_HELP, TableFlags};
use super::job::AdaptFlag;
use super::output::OutputFlags;
use super::session::SpeedFlags;
use super::terminal;
use crate::document::Verdict;
use crate::error::Result;
use crate::experiment::{Options, Tune};
use crate::scenario::{Vary, parse_games};

/// Not `scenario.toml`, which may be the designer's own.
const FILE_NAME: &str = "tuned.toml";
const NEAREST_MISS: &str = "# The nearest that `tune` came. It was not shown to meet every goal.\n";

const EXAMPLES: &str = "\
It prefers the fewest keys changed, then the smallest sum of changes, each as a share of its --vary range.
The answer is checked on --games fresh games, and written under --out as tuned.toml. If that check
does not meet every goal, the exit status is 1.

Examples:
  evenodds tune irps --vary difficulty.ace=14..30 --vary finish=first,round --goal 'seat_gap < 0.02'
  evenodds tune raptor --vary odds.best=90..100 --vary map.caches=15..40 --goal 'death_rate < 0.25' --out tuned";

/// What is the smallest change that gives the game I want?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,

    /// A key that may change, with its values: 18..30, 0..0.5:0.1 or halt,forbid
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<String>,

    /// The most games that the search plays [default: 80 times --games, or 300 times with --adapt]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    budget: Option<String>,

    #[command(flatten)]
    table: TableFlags,

    #[command(flatten)]
    adapt: AdaptFlag,

    #[command(flatten)]
    games: GamesFlag,

    #[command(flatten)]
    precision: PrecisionFlag,

    #[command(flatten)]
    goals: GoalFlags,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    speed: SpeedFlags,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let mut scenario = self.table.load(&self.scenario)?;
        self.games.apply(&mut scenario)?;
        self.goals.apply(&mut scenario)?;
        let keys = self.vary.iter().map(|text| Vary::parse_for_search(text)).collect::<Result<_>>()?;
        let budget =
            self.budget.as_deref().map(|text| parse_games(text).map_err(in_flag("--budget", text))).transpose()?;
        let options = Options { precision: self.precision.parse()?, adapt: self.adapt.parse()?, ..Options::default() };
        let session = self.speed.start()?;
        let tune = Tune::prepare(&scenario, keys, budget, options, &session.runner)?;
        self.output.prepare()?;

        let tuned = tune.measure(&session.runner)?;
        let _speed = session.finish();
        let (document, mut files) =
            (tune.document(&tuned)?, tune.tuned_scenario(&tuned)?.to_toml(FILE_NAME.trim_end_matches(".toml")));
        if tuned.verdict() != Verdict::Met {
            files
                .iter_mut()
                .filter(|(name, _)| name == FILE_NAME)
                .for_each(|(_, text)| text.insert_str(0, NEAREST_MISS));
        }
        let directory = self.output.out.as_ref().filter(|_| !document.incomplete);
        self.output.deliver_with(&document, |staging| {
            let Some(directory) = directory else { return Ok(()) };
            files.iter().try_for_each(|(name, text)| {
                let path = directory.join(name);
                super::staging::prepare_directory(path.parent().unwrap_or(directory))?;
                staging.add(&path, text.as_bytes())
            })
        })?;
        if let Some(directory) = directory {
            terminal::note(&format!("The scenario with this change is {}", directory.join(FILE_NAME).display()));
        }
        Ok(match tuned.verdict() {
            _ if document.incomplete => Status::Interrupted,
            Verdict::Met => Status::Done,
            Verdict::Missed | Verdict::Unclear => Status::GoalNotMet,
        })
    }
}
