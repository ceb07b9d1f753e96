//! Groups of flags that say what to play, shared by the commands.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::api::{Error, Job, Result, Scenario, Shard, game_names, listed_names, parse_games};

pub(super) fn games_help() -> String {
    listed_names(game_names(), "or")
}

pub(super) fn scenario_help() -> String {
    format!("{}; a scenario file; or the JSON result of an earlier run", games_help())
}

#[derive(Args)]
#[command(next_help_heading = "The table")]
pub(super) struct TableFlags {
    /// Strategy names or files, by seat; `A*4` repeats one
    #[arg(long, value_name = "A,B,C,D")]
    players: Option<String>,

    /// Change a rule (difficulty.ace=20), a strategy's parameter (greedy.margin=0.6), one seat's
    /// (seat1.margin=0.6, head_start.seat4=1) or the number of players (players=5)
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
        let scenario = Scenario::load(name_or_path)?.with_overrides(self.players.as_deref(), "set", &self.sets)?;
        let scenario = self.seed.into_iter().fold(scenario, Scenario::seed);
        Ok(if self.rotate || self.no_rotate { scenario.rotate(!self.no_rotate) } else { scenario })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games and goals")]
pub(super) struct GamesFlag {
    /// How many games: 1000000, 1M, 250k or 1e6 [default: 1M for `run`, 50k for `train`, 200k for `breakdown`
    /// and `replay`, 100k elsewhere and with players who adapt, 1000 with a strategy that searches]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub games: Option<String>,
}

impl GamesFlag {
    pub fn apply(&self, scenario: Scenario) -> Result<Scenario> {
        let Some(text) = &self.games else { return Ok(scenario) };
        scenario.games(parse_games(text).map_err(|error| error.in_argument("games", text))?)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Which players")]
pub(super) struct WhoFlags {
    /// Only players for whom this holds: "lead > 0", "fate == 'eaten'"
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,

    /// Only players still playing at the end of this round, with their features as they stood then
    #[arg(long, value_name = "ROUND", allow_negative_numbers = true, value_parser = whole_number)]
    at: Option<u64>,
}

impl WhoFlags {
    /// Several conditions must all hold.
    pub fn apply(&self, job: Job) -> Job {
        let job = self.at.into_iter().fold(job, Job::at);
        match &self.conditions[..] {
            [] => job,
            [only] => job.only_where(only),
            several => job.only_where(&format!("({})", several.join(") and ("))),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Games and goals")]
pub(super) struct GoalFlags {
    /// Judge the result, in place of the scenario's goals: "seat_gap < 0.02", "death_rate in 0.3..0.4"
    #[arg(long = "goal", value_name = "GOAL")]
    goals: Vec<String>,

    /// Exit with 1 unless every goal is met
    #[arg(long)]
    check: bool,
}

impl GoalFlags {
    pub fn apply(&self, job: Job) -> Result<Job> {
        Ok(if self.goals.is_empty() { job } else { job.goals(&words(&self.goals))? }.check(self.check))
    }
}

/// The flags of the commands whose games can be played in parts.
#[derive(Args, Default)]
#[command(next_help_heading = "Long jobs")]
pub(super) struct PartFlags {
    /// Go on from where the same command stopped, with what it saved under --out
    #[arg(long, requires = "out")]
    pub resume: bool,

    /// Play part I of N of the games, and write shard-I-of-N.json under --out for `merge`
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with = "precision", allow_hyphen_values = true)]
    pub shard: Option<String>,

    /// Play nothing, and print the job with every file that it reads, for `evenodds shard` on any machine
    #[arg(long, conflicts_with_all = ["precision", "shard", "out"])]
    pub print_job: bool,
}

/// Part `I/N` of `job`.
pub(super) fn shard_of(job: Job, part: &str) -> Result<Job> {
    Shard::try_from(part.to_owned()).and_then(|Shard { index, count }| job.shard(index, count))
}

#[derive(Args)]
#[command(next_help_heading = "The table")]
pub(super) struct AdaptFlag {
    /// Let the players adapt to each set of rules: train STRATEGY again, within its file's ranges or among
    /// the values of one parameter. `none` holds them fixed, whatever the scenario says
    #[arg(long, value_name = "STRATEGY[.PARAM=VALUES]")]
    adapt: Vec<String>,
}

impl AdaptFlag {
    pub fn apply(&self, job: Job) -> Result<Job> {
        match &self.adapt[..] {
            [] => Ok(job),
            [one] => Ok(job.adapt(one)),
            [_, second, ..] => {
                Err(Error::input("players can adapt only one strategy or one parameter").in_argument("adapt", second))
            }
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "The table")]
pub(super) struct AcrossFlag {
    /// The tables that the game must work at, in place of the scenario's: players=3..5, strategy=greedy,expert,
    /// anything that --vary takes, or none. A goal must be met at every combination
    #[arg(long, value_name = "KEY=VALUES")]
    across: Vec<String>,
}

impl AcrossFlag {
    pub fn apply(&self, job: Job) -> Job {
        if self.across.is_empty() { job } else { job.across(&words(&self.across)) }
    }
}

/// Caps the games of `job`, if there is a budget.
pub(super) fn budgeted(job: Job, budget: Option<&str>) -> Result<Job> {
    let Some(text) = budget else { return Ok(job) };
    Ok(job.budget(parse_games(text).map_err(|error| error.in_argument("budget", text))?))
}

pub(super) fn words(values: &[String]) -> Vec<&str> {
    values.iter().map(String::as_str).collect()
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
