//! One struct for each command. The command line, [`Job`](crate::Job) and the workbench's page all
//! fill in these same structs, and stored jobs hold them.
//!
//! Arguments are held as they were typed, and checked when the job is prepared. The comment on
//! each field is also its help on the command line.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::model::LEARNER;
use crate::scenario::{Scenario, parse_games};
#[cfg(feature = "cli")]
use crate::text::parse_whole;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Command {
    Run(RunRequest),
    Compare(CompareRequest),
    Diff,
    Sweep(SweepRequest),
    Effects(EffectsRequest),
    Tune(TuneRequest),
    Map(MapRequest),
    Train(TrainRequest),
    Breakdown(BreakdownRequest),
    Report,
    Replay(ReplayRequest),
    Solve(SolveRequest),
    Rules,
    List(ListRequest),
    Init(InitRequest),
    /// The `merge` command, which combines the partial results (shards) in these files or folders.
    /// It reads the disk, so serde skips it: neither a stored job nor the web page can ask for it.
    #[serde(skip)]
    Merge(Vec<PathBuf>),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct RunRequest {
    /// Show how often each strategy rule decided, in the first 10,000 games
    #[cfg_attr(feature = "cli", arg(long))]
    pub explain: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct CompareRequest {
    /// Names or files. With fewer than two, counting --against, the table's own and the bundled
    /// ones that do not search join in
    #[cfg_attr(feature = "cli", arg(value_name = "STRATEGY"))]
    pub strategies: Vec<String>,
    /// Play against a table of this strategy only, and not against all equally
    #[cfg_attr(feature = "cli", arg(long, value_name = "STRATEGY"))]
    pub against: Option<String>,
    /// Rank by the newcomer's own rate (win_rate, pass_rate, death_rate) or a figure of the table
    /// (rounds) [default: win_rate]
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC", action = clap::ArgAction::Set))]
    pub by: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct SweepRequest {
    /// Anything that --set takes, with its values: 18..30, 0..0.5:0.1 or halt,forbid
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY=VALUES", required = true))]
    pub vary: Vec<String>,
    /// Print and draw this metric, in place of the usual few; JSON and CSV always have them all
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC"))]
    pub show: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct EffectsRequest {
    /// Measure this metric, in place of the goals' and the usual few
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC"))]
    pub show: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct TuneRequest {
    /// A key that may change, with its values: 18..30, 0..0.5:0.1 or halt,forbid. A key or a group
    /// without values gets its usual range [default: every key in its usual range]
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY[=VALUES]"))]
    pub vary: Vec<String>,
    /// A key or a group of keys that must stay as it is, beside those that the scenario keeps
    #[cfg_attr(feature = "cli", arg(long, value_name = "KEY"))]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// The most games that the search plays [default: 80 times --games for each table, or 300 times
    /// with many keys or with --adapt]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", allow_negative_numbers = true)
    )]
    pub budget: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct MapRequest {
    /// How many new maps to draw, if the scenario has none [default: 2]
    #[cfg_attr(feature = "cli", arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        value_parser = parse_whole,
    ))]
    pub count: Option<u64>,
    /// The most games that the search plays [default: 40 times --games for each map and table]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", allow_negative_numbers = true)
    )]
    pub budget: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct TrainRequest {
    /// A name or a file, whose section [train] gives the ranges. `learner` is trained from nothing
    pub strategy: String,
    /// Add a range to those, or change one
    #[cfg_attr(feature = "cli", arg(long, value_name = "PARAM=LOW..HIGH"))]
    pub vary: Vec<String>,
    /// Find the best reply to a table of this strategy, in place of stable play
    #[cfg_attr(feature = "cli", arg(long, value_name = "STRATEGY"))]
    pub against: Option<String>,
    /// Aim at this rate of the player's own: win_rate, pass_rate, death_rate or concede_rate
    /// [default: win_rate]
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRIC", action = clap::ArgAction::Set))]
    pub by: Vec<String>,
    /// The most games that it plays in all [default: 40 times --games for each table]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", allow_negative_numbers = true)
    )]
    pub budget: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct BreakdownRequest {
    /// One or two facts or expressions: seat, "ace_pips >= 3"
    #[cfg_attr(
        feature = "cli",
        arg(
            long,
            value_name = "FACT[,FACT]",
            required = true,
            allow_hyphen_values = true
        )
    )]
    pub by: Vec<String>,
    /// What to measure: win_rate, death_rate, pass_rate, or the mean of a fact [default: win_rate]
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "MEASURE", allow_hyphen_values = true)
    )]
    pub show: Vec<String>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub players: PlayerFilter,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct ReplayRequest {
    /// The game's number, from 0, or shortest, median or longest; give the run's other flags too,
    /// or name its result
    #[cfg_attr(
        feature = "cli",
        arg(
            long,
            value_name = "N",
            allow_negative_numbers = true,
            required_unless_present = "conditions"
        )
    )]
    pub game: Option<String>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub players: PlayerFilter,
}

/// Which players a breakdown counts, or a game to replay has to have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(
    feature = "cli",
    derive(clap::Args),
    command(next_help_heading = "Which players")
)]
pub(crate) struct PlayerFilter {
    /// Only players for whom this holds: "lead > 0", "fate == 'eaten'"
    #[cfg_attr(
        feature = "cli",
        arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)
    )]
    pub conditions: Vec<String>,
    /// Only players still playing at the end of this round, with their features as they stood then
    #[cfg_attr(feature = "cli", arg(
        long,
        value_name = "ROUND",
        allow_negative_numbers = true,
        value_parser = parse_whole,
    ))]
    pub at: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct SolveRequest {
    /// Solve the board and characters dealt in this game, from 0
    #[cfg_attr(feature = "cli", arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true,
        value_parser = parse_whole,
    ))]
    pub game: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct ListRequest {
    /// A game's name, a game file or a scenario [default: all built-in games]
    pub game: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct InitRequest {
    /// A game's name, which `evenodds list` shows, or a game file
    pub game: String,
    /// The bundled strategy to start from [default: a simple one with parameters]
    #[cfg_attr(feature = "cli", arg(long, value_name = "STRATEGY"))]
    pub from: Option<String>,
    /// The path to the game file from the folder that the files are for, if that is not the current
    /// one.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_to_game: Option<String>,
}

impl Command {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Run(_) => "run",
            Self::Compare(_) => "compare",
            Self::Diff => "diff",
            Self::Sweep(_) => "sweep",
            Self::Effects(_) => "effects",
            Self::Tune(_) => "tune",
            Self::Map(_) => "map",
            Self::Train(_) => "train",
            Self::Breakdown(_) => "breakdown",
            Self::Report => "report",
            Self::Replay(_) => "replay",
            Self::Solve(_) => "solve",
            Self::Rules => "rules",
            Self::List(_) => "list",
            Self::Init(_) => "init",
            Self::Merge(_) => "merge",
        }
    }
}

impl TrainRequest {
    /// Whether the strategy is the bundled `learner`, which is trained from nothing.
    pub fn is_for_learner(&self, scenario: &Scenario) -> bool {
        self.strategy == LEARNER && scenario.is_stand_in(LEARNER)
    }
}

impl PlayerFilter {
    /// Joins all of `conditions` with `and` into one expression. Returns `None` if there are none.
    pub fn condition(&self) -> Option<String> {
        match &self.conditions[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(format!("({})", several.join(") and ("))),
        }
    }
}

/// Parses the `budget` option of a search as a number of games. Returns `None` if the
/// option was not given.
pub(crate) fn parse_budget(budget: &Option<String>) -> Result<Option<u64>> {
    let Some(text) = budget else { return Ok(None) };
    parse_games(text.trim())
        .map(Some)
        .map_err(|error| error.in_argument("budget", text))
}
