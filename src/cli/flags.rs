//! Groups of flags that say what to play, shared by the commands.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::api::{
    Job, Result, Scenario, Shard, StudyOptions, check_options, game_names, listed_names,
    parse_games, parse_whole,
};

pub(super) fn scenario_help() -> String {
    format!(
        "{}; a game file in Python; a scenario file; or the JSON result of an earlier run",
        listed_names(game_names(), "or")
    )
}

/// Says who plays under which rules, for how many games, and towards which goals.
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
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_whole)]
    seed: Option<u64>,

    /// Play each deal with the strategies, and any fixed characters, in every seat
    #[arg(long)]
    rotate: bool,

    /// Keep the seats, even if the scenario rotates them
    #[arg(long, overrides_with = "rotate")]
    pub no_rotate: bool,
    /// How many games: 1000000, 1M, 250k or 1e6 [default: 1M for `run` and `map`, 50k for `train`,
    /// 200k for `breakdown` and `replay`, 100k elsewhere and with players who adapt, 1000 with a
    /// strategy that searches]
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        help_heading = "Games and goals"
    )]
    pub games: Option<String>,
    /// Judge the result, in place of the scenario's goals: "seat_gap < 0.02",
    /// "death_rate in 0.3..0.4"
    #[arg(long = "goal", value_name = "GOAL", help_heading = "Games and goals")]
    goals: Vec<String>,
    #[command(flatten)]
    options: StudyOptions,
}

impl TableFlags {
    pub fn load(&self, name_or_path: &Path) -> Result<Scenario> {
        let mut scenario = Scenario::load(name_or_path)?.with_overrides(
            self.players.as_deref(),
            "set",
            &self.sets,
        )?;
        if let Some(seed) = self.seed {
            scenario = scenario.seed(seed);
        }
        if self.rotate || self.no_rotate {
            scenario = scenario.rotate(!self.no_rotate);
        }
        match &self.games {
            Some(text) => {
                scenario.games(parse_games(text).map_err(|error| error.in_argument("games", text))?)
            }
            None => Ok(scenario),
        }
    }

    /// Gives `job` the goals and the shared options.
    pub fn apply(&self, job: Job) -> Result<Job> {
        check_options(
            job.command_name(),
            &[
                ("games", self.games.is_some()),
                ("goal", !self.goals.is_empty()),
            ],
        )?;
        let job = job.with_options(self.options.clone());
        let goals: Vec<&str> = self.goals.iter().map(String::as_str).collect();
        if goals.is_empty() {
            Ok(job)
        } else {
            job.goals(&goals)
        }
    }
}

/// The flags of the commands whose games can be played in parts.
#[derive(Args)]
#[command(next_help_heading = "Long jobs")]
pub(super) struct PartFlags {
    /// Go on from where the same command stopped, with what it saved under --out
    #[arg(long, requires = "out")]
    pub resume: bool,

    /// Play part I of N of the games, and write shard-I-of-N.json under --out for `merge`
    #[arg(
        long,
        value_name = "I/N",
        requires = "out",
        conflicts_with = "precision",
        allow_hyphen_values = true
    )]
    pub shard: Option<String>,

    /// Play nothing, and print the job with every file that it reads, for `evenodds shard` on any
    /// machine
    #[arg(long, conflicts_with_all = ["precision", "shard", "out"])]
    pub print_job: bool,
}

impl PartFlags {
    pub fn check_for(&self, command: &str) -> Result<()> {
        let given = [
            ("resume", self.resume),
            ("shard", self.shard.is_some()),
            ("print-job", self.print_job),
        ];
        check_options(command, &given)
    }
}

/// Part `I/N` of `job`.
pub(super) fn shard_of(job: Job, part: &str) -> Result<Job> {
    let Shard { index, count } = Shard::try_from(part.to_owned())?;
    job.shard(index, count)
}

/// Reads one of a few words, which keeps clap out of the types that they stand for.
pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let value = move |word: String| {
        choices
            .iter()
            .find(|(name, _)| *name == word)
            .map(|(_, value)| *value)
    };
    PossibleValuesParser::new(choices.map(|(name, _)| name))
        .try_map(move |word| value(word).ok_or("unknown word"))
}
