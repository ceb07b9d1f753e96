//! The options that several commands share, and the reason why a command refuses one.

use serde::{Deserialize, Serialize};

use super::shard::Shard;
use crate::error::{Error, Result};

/// How the games are played. The comment on each field is also its help on the command line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(
    feature = "cli",
    derive(clap::Args),
    command(next_help_heading = "Games and goals")
)]
pub(crate) struct StudyOptions {
    /// The tables that the game must work at, in place of the scenario's: players=3..5,
    /// strategy=greedy,expert, anything that --vary takes, or none. A goal must be met at every
    /// combination
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "KEY=VALUES", help_heading = "The table")
    )]
    pub across: Vec<String>,
    /// Let the players adapt to each set of rules: train STRATEGY again, within its file's ranges
    /// or among the values of one parameter. `none` holds them fixed, whatever the scenario says
    #[cfg_attr(
        feature = "cli",
        arg(
            long,
            value_name = "STRATEGY[.PARAM=VALUES]",
            help_heading = "The table"
        )
    )]
    pub adapt: Vec<String>,
    /// In place of --games: play until the rates of wins, deaths and passes are known to within ±P
    #[cfg_attr(
        feature = "cli",
        arg(
            long,
            value_name = "P",
            allow_negative_numbers = true,
            conflicts_with = "games"
        )
    )]
    pub precision: Option<String>,
    /// Exit with 1 unless every goal is met
    #[cfg_attr(feature = "cli", arg(long))]
    pub check: bool,
    /// Play only this part of the games. Its flag stands with those that say where a shard goes.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub shard: Option<Shard>,
    /// The keys that a report must keep, beside the scenario's. Its flag stands with `report`.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
}

/// The reason why `command` does not accept the shared option `option`, or `None` if the command
/// accepts it. The shared options are `across`, `adapt`, `precision`, `games`, `goal`, `check`,
/// `shard`, `print-job` and `resume`.
pub(crate) fn refusal_reason(command: &str, option: &str) -> Option<&'static str> {
    let reason = match (command, option) {
        ("rules", "across") | ("replay", "games") | ("merge", "check") => return None,
        ("rules" | "list" | "init", _) => "it plays no games",
        ("solve", _) => "it works out exact odds for one table, and plays no games",
        ("replay", _) => "it shows one game at one table, with the players as they are written",
        ("merge", _) => "the shards say what was played",
        ("compare", "adapt") => "it measures the strategies as they are written",
        ("map", "adapt") => "it would have to train the players for each of hundreds of maps",
        ("train" | "report", "adapt") => "it trains the players itself",
        ("train" | "report" | "effects" | "map", "precision") => {
            "all its parts are scaled from one number of games"
        }
        ("breakdown", "precision") => "its smallest groups might never be known that well",
        ("breakdown", "goal" | "check") => "a goal is about a whole table, not a group of players",
        ("tune" | "map" | "train" | "report", "shard" | "print-job") => {
            "each step of its search needs all the games of the step before"
        }
        ("effects", "shard" | "print-job") => "its later games depend on what the first ones show",
        ("train" | "report", "resume") => "it saves no checkpoint of its search",
        _ => return None,
    };
    Some(reason)
}

/// Fails if the user gave an option that `command` does not accept. Each of `options` is an
/// option's name, and whether the user gave that option.
pub(crate) fn check_options(command: &str, options: &[(&str, bool)]) -> Result<()> {
    for &(option, is_given) in options {
        if let Some(reason) = refusal_reason(command, option).filter(|_| is_given) {
            return Err(no_such_option(command, option, reason));
        }
    }
    Ok(())
}

pub(crate) fn no_such_option(command: &str, option: &str, reason: &str) -> Error {
    Error::input(format!("`{command}` has no option `{option}`")).help(reason)
}

impl StudyOptions {
    pub fn check_for(&self, command: &str) -> Result<()> {
        let options = [
            ("across", !self.across.is_empty()),
            ("adapt", !self.adapt.is_empty()),
            ("precision", self.precision.is_some()),
            ("check", self.check),
            ("shard", self.shard.is_some()),
        ];
        check_options(command, &options)
    }
}
