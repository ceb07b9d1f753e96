//! Groups of flags that say what to play, shared by the commands.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Status;
use crate::document::{Document, Verdict};
use crate::error::{Error, Place, Result, Source};
use crate::scenario::{Goal, Override, Scenario, parse_games, parse_number};

pub(super) const SCENARIO_HELP: &str = "`irps`, `raptor`, a scenario file, or the JSON result of an earlier run";

#[derive(Args)]
#[command(next_help_heading = "The table")]
pub(super) struct TableFlags {
    /// Strategy names or files, by seat; `A*4` repeats one
    #[arg(long, value_name = "A,B,C,D")]
    players: Option<String>,

    /// Change a rule (difficulty.ace=20), a strategy's parameter (greedy.margin=0.6), one seat's
    /// (seat1.margin=0.6) or the number of players (players=5)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,

    /// The same seed gives the same games [default: 1]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    seed: Option<u64>,

    /// Play each deal with the strategies, and any fixed characters, in every seat
    #[arg(long)]
    rotate: bool,

    /// Keep the seats, even if the scenario rotates them
    #[arg(long, overrides_with = "rotate")]
    pub no_rotate: bool,
}

impl TableFlags {
    pub fn load(&self, name_or_path: &Path) -> Result<Scenario> {
        self.apply(Scenario::load(name_or_path)?)
    }

    pub fn apply(&self, mut scenario: Scenario) -> Result<Scenario> {
        let players = self.players.iter().map(|list| Override::players(list));
        let changes = players.chain(self.sets.iter().map(|text| Override::parse("--set", text)));
        let changes: Vec<Override> = changes.collect::<Result<_>>()?;
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        scenario.rotate = (scenario.rotate || self.rotate) && !self.no_rotate;
        scenario.with_all(&changes)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games and goals")]
pub(super) struct GamesFlag {
    /// How many games: 1000000, 1M, 250k or 1e6 [default: 1M for `run`, 100k elsewhere, 1000 with a
    /// strategy that searches]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    games: Option<String>,
}

impl GamesFlag {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        if let Some(text) = &self.games {
            scenario.games = Some(parse_games(text).map_err(in_flag("--games", text))?);
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games and goals")]
pub(super) struct PrecisionFlag {
    /// In place of --games: play until the rates of wins, deaths and passes are known to within ±P
    #[arg(long, value_name = "P", conflicts_with = "games", allow_negative_numbers = true)]
    precision: Option<String>,
}

impl PrecisionFlag {
    pub fn parse(&self) -> Result<Option<f64>> {
        let Some(text) = &self.precision else { return Ok(None) };
        let error =
            || Error::input(format!("`{text}` is not a number")).help("write `0.001` or `0.1%`, with a decimal point");
        parse_number(text).map(Some).ok_or_else(error).map_err(in_flag("--precision", text))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games and goals")]
pub(super) struct GoalFlags {
    /// Judge the result, in place of the scenario's goals: 'seat_gap < 0.02', 'death_rate in 0.3..0.4'
    #[arg(long = "goal", value_name = "GOAL")]
    pub goals: Vec<String>,

    /// Exit with 1 unless every goal is met
    #[arg(long)]
    pub check: bool,
}

impl GoalFlags {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        if !self.goals.is_empty() {
            scenario.goals = self.goals.iter().map(|text| Goal::parse(text)).collect::<Result<_>>()?;
        }
        if self.check && scenario.goals.is_empty() {
            let error = Error::input("`--check` has no goal to check");
            return Err(error.help("add one, such as `--goal 'seat_gap < 0.02'`, or list `goals` in the scenario"));
        }
        Ok(())
    }

    /// How the program ends after showing `document`.
    pub fn status(&self, document: &Document) -> Status {
        if document.incomplete {
            Status::Interrupted
        } else if self.check && document.goals.iter().any(|goal| goal.verdict != Verdict::Met) {
            Status::GoalNotMet
        } else {
            Status::Done
        }
    }
}

/// Points an error at the value of a flag.
pub(super) fn in_flag(flag: &str, text: &str) -> impl FnOnce(Error) -> Error {
    move |error| error.at(&Place::whole(&Source::new(flag, text)))
}

pub(super) fn whole_number(text: &str) -> Result<u64, &'static str> {
    text.replace('_', "").parse().map_err(|_| "expected a whole number from 0, below 2^64")
}

/// Reads one of a few words, which keeps clap out of the types that they stand for.
pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let value = move |word: String| choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value);
    PossibleValuesParser::new(choices.map(|(name, _)| name)).try_map(move |word| value(word).ok_or("unknown word"))
}
