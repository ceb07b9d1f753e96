//! The commands, with their arguments and their help.

use std::path::PathBuf;

use clap::{Args, CommandFactory};

use super::deliver::{FormatFlag, OutputFlags};
use super::play::PlayFlags;
use super::report::ReportFlags;
use super::serve::Serve;
use super::session::SpeedFlags;
use super::starters::NewFlags;
use crate::api::{
    BreakdownRequest, CompareRequest, EffectsRequest, InitRequest, ListRequest, MapRequest,
    ReplayRequest, RunRequest, SolveRequest, SweepRequest, TrainRequest, TuneRequest,
    refusal_reason,
};

const AFTER_HELP: &str = "\
SCENARIO is a game's name (`evenodds list` shows them), a game file in Python, a scenario file, or \
                          the JSON result of an earlier run.

Exit status: 0 done, 1 a goal not met, 2 bad input, 3 another failure, 130 interrupted.

Examples:
  evenodds serve
  evenodds report
  evenodds run irps
  evenodds new my-game
  evenodds run --help";

const RUN_HELP: &str = "\
Examples:
  evenodds run irps --players \"greedy,planner*3\" --rotate
  evenodds run irps --across players=3..5 --across strategy=greedy,expert --goal \"seat_gap < 3%\"
  evenodds run raptor --set sight=1 --goal \"death_rate in 0.3..0.4\" --out results";

const COMPARE_HELP: &str = "\
Each strategy sits, in every seat in turn, at a table of each. Goals judge the ranking.

Examples:
  evenodds compare irps
  evenodds compare raptor rusher balanced cautious --by pass_rate --set cautious.detour=5
  evenodds compare irps greedy --against straight --goal \"win_rate.greedy > win_rate.straight\"";

const DIFF_HELP: &str = "\
--players and --set change every scenario, and --with all but the first. Goals judge all but the \
                         first.

Examples:
  evenodds diff irps --with finish=round
  evenodds diff irps --with opening_dice.seat3=1 --across players=3..5
  evenodds diff raptor --with odds.better=89 --adapt balanced.risk=0.02,0.11,0.2
  evenodds diff raptor --players \"expert*4\" --with odds.better=94 --adapt expert";

const SWEEP_HELP: &str = "\
--games is for each point. --check passes only if the goals are met at every point.

Examples:
  evenodds sweep irps --vary difficulty.ace=18..30 --out results
  evenodds sweep raptor --vary map.caches=15..30:5 --vary players=2..5 --goal \"death_rate < 0.3\"";

const EFFECTS_HELP: &str = "\
--games is for each step. By default it is 100k, or fewer where games are long or keys are many.
`evenodds list GAME` shows each key's step.

Examples:
  evenodds effects irps --out effects
  evenodds effects raptor --set sight=1 --show death_rate --show rounds";

const TUNE_HELP: &str = "\
Without --vary it searches every key in its usual range, but takes no part of the game away, and
leaves the GM's keys alone. It prefers the fewest keys changed, then the smallest sum of changes,
each as a share of its range. The answer is checked on --games fresh games, or more if it is a close
call, and written under --out as tuned.toml and rules.md. If that check does not meet every goal,
the exit status is 1.

Examples:
  evenodds tune irps --goal \"seat_gap < 2%\" --keep difficulty
  evenodds tune irps --vary difficulty.ace=14..30 --vary finish=first,round --goal \"seat_gap < \
                         0.02\"
  evenodds tune raptor --vary odds.best=90..100 --vary map.caches=15..40 --goal \"death_rate < \
                         0.25\" --out tuned";

const MAP_HELP: &str = "\
It moves as few resources as it can in each of map.files, until the goals hold at every table.
Unless one is about start_gap, it adds \"start_gap < 2.5%\". Each map is checked on --games fresh
games, 1M by default. --out writes the maps under their own names, and fair.toml. If one misses a
goal, the exit status is 1.

Examples:
  evenodds map raptor --set sight=1 --out maps
  evenodds map raptor --set map.files=valley.txt --across players=3..5 --out fair";

const TRAIN_HELP: &str = "\
It looks for stable play: values at which one player gains nothing by changing when all others use \
                          them.
It then attacks them, and says by at least how much they can be exploited. --out writes \
                          trained.toml.

Examples:
  evenodds train raptor expert --set sight=1 --out strong
  evenodds train raptor balanced --vary risk=0..0.25 --vary detour=0..20 --by pass_rate
  evenodds train irps expert --against bully";

const BREAKDOWN_HELP: &str = "\
Its rows are players: one for each seat of each game. `evenodds list GAME` shows the facts and the \
                              features.

Examples:
  evenodds breakdown irps --by ace_pips
  evenodds breakdown irps --at 5 --by \"lead > 0\"
  evenodds breakdown raptor --at 20 --by points,square --show death_rate --out results";

const RULES_HELP: &str = "\
With --out it also writes rules.md.

Examples:
  evenodds rules irps --set opening_dice=[0,1,1,2]
  evenodds rules raptor --set lives=2 --format markdown";

const SOLVE_HELP: &str = "\
Examples:
  evenodds solve raptor --set odds.base=85
  evenodds solve irps --game 3";

const REPLAY_HELP: &str = "\
Examples:
  evenodds replay irps --game 7
  evenodds replay irps --game longest
  evenodds replay raptor --where \"fate == 'eaten' and points >= 5\"
  evenodds replay raptor --players \"rusher,cautious\" --seed 5 --game 0";

const SHARD_HELP: &str = "\
Example:
  evenodds run irps --games 10M --print-job > job.json
  evenodds shard job.json 1/8 --out shards";

const MERGE_HELP: &str = "\
It needs no other file, and gives the bytes of the unsharded job. If a shard is missing or was
interrupted it says so, marks the result incomplete, and exits with 3.

Examples:
  evenodds run irps --shard 1/2 --out shards
  evenodds run irps --shard 2/2 --out shards
  evenodds merge shards";

/// A fast balance simulator for tabletop games
#[derive(clap::Parser)]
#[command(
    name = "evenodds",
    version,
    args_override_self = true,
    max_term_width = 110,
    after_help = AFTER_HELP,
)]
pub(super) enum CommandFlags {
    Serve(Serve),

    Report(ReportFlags),

    New(NewFlags),

    /// What happens at this table?
    #[command(after_help = RUN_HELP)]
    Run(PlayFlags<RunFlags>),
    /// Which way of playing is best, against whom, and by how much?
    #[command(after_help = COMPARE_HELP)]
    Compare(PlayFlags<CompareRequest>),
    /// What does this change do? Or how do several versions compare?
    #[command(after_help = DIFF_HELP)]
    Diff(PlayFlags<VersionFlags>),
    /// How do results move with these numbers?
    #[command(after_help = SWEEP_HELP)]
    Sweep(PlayFlags<SweepRequest>),
    /// What does each rule do? One step up and down of every key
    #[command(after_help = EFFECTS_HELP)]
    Effects(PlayFlags<EffectsRequest>),
    /// What is the smallest change that gives the game I want?
    #[command(after_help = TUNE_HELP)]
    Tune(PlayFlags<TuneRequest>),
    /// How do I make this map fair? Or draw new ones that are
    #[command(after_help = MAP_HELP)]
    Map(PlayFlags<MapRequest>),
    /// How is this game played well? Find strong values for a strategy's parameters
    #[command(after_help = TRAIN_HELP)]
    Train(PlayFlags<TrainRequest>),
    /// Who wins, or dies? Group the players by facts about them
    #[command(after_help = BREAKDOWN_HELP)]
    Breakdown(PlayFlags<BreakdownRequest>),
    /// What do I tell the players? The scenario's rules, with its changes marked
    #[command(after_help = RULES_HELP)]
    Rules(PlayFlags<NoFlags>),
    /// What are the exact odds and the best play?
    #[command(after_help = SOLVE_HELP)]
    Solve(PlayFlags<SolveRequest>),
    /// What happened in game N of that run?
    #[command(after_help = REPLAY_HELP)]
    Replay(PlayFlags<ReplayRequest>),
    /// Write a scenario and a strategy to edit; it overwrites nothing
    #[command(
        after_help = "Examples:\n  evenodds init raptor my-game\n  evenodds init irps --from \
                      expert"
    )]
    Init {
        #[command(flatten)]
        request: InitRequest,
        /// Where to write them
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// What can I edit? Keys, strategies, features, metrics and facts, with their meanings
    #[command(
        after_help = "Examples:\n  evenodds list irps\n  evenodds list raptor --format markdown"
    )]
    List {
        #[command(flatten)]
        request: ListRequest,
        #[command(flatten)]
        format: FormatFlag,
    },

    /// Play one part of a job that --print-job printed; it needs no other file
    #[command(after_help = SHARD_HELP)]
    Shard {
        /// The file that holds the job
        job: PathBuf,

        /// Play part I of N of its games
        #[arg(value_name = "I/N", allow_hyphen_values = true)]
        part: String,

        /// Write shard-I-of-N.json in this folder, for `merge`
        #[arg(long, value_name = "DIR")]
        out: PathBuf,

        /// Go on from where the same shard stopped
        #[arg(long)]
        resume: bool,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// Join the shards of one job
    #[command(after_help = MERGE_HELP)]
    Merge {
        /// The files that --shard wrote, in any order, or folders that hold them
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,

        /// Exit with 1 unless the job is complete and meets every goal
        #[arg(long)]
        check: bool,

        #[command(flatten)]
        output: OutputFlags,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  evenodds completions bash > evenodds.bash")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },

    /// Print the manual page
    #[command(
        after_help = "Examples:\n  evenodds man > evenodds.1\n  evenodds man run > evenodds-run.1"
    )]
    Man {
        /// Print this command's page instead
        command: Option<String>,
    },
}

#[derive(Args)]
pub(super) struct RunFlags {
    /// Write one row for each game to a .csv or .parquet file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "print_job"])]
    pub log: Option<PathBuf>,
    /// Write one row for each event to a .csv or .parquet file: of the first 10,000 games, or of
    /// all --games
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "print_job"])]
    pub events: Option<PathBuf>,
    #[command(flatten)]
    pub request: RunRequest,
}

/// Says which versions a diff sets beside its first scenario.
#[derive(Args)]
pub(super) struct VersionFlags {
    /// The scenarios to set beside the first; without any, it is the first with a change
    #[arg(value_name = "OTHER")]
    pub others: Vec<PathBuf>,
    /// Change every scenario but the first; anything that --set takes
    #[arg(long, value_name = "KEY=VALUE")]
    pub with: Vec<String>,
}

#[derive(Args)]
pub(super) struct NoFlags;

/// The flags that [`refusal_reason`] knows.
const SHARED_FLAGS: [&str; 9] = [
    "across",
    "adapt",
    "precision",
    "games",
    "goal",
    "check",
    "shard",
    "print-job",
    "resume",
];

/// The program's commands and flags. A command reads the shared flags that it refuses too, so that
/// it can say why, but its help leaves them out.
pub(super) fn program() -> clap::Command {
    CommandFlags::command().mut_subcommands(|command| {
        let name = command.get_name().to_owned();
        command.mut_args(|argument| {
            let flag = argument.get_long().unwrap_or_default();
            let is_refused = SHARED_FLAGS.contains(&flag) && refusal_reason(&name, flag).is_some();
            argument.hide(is_refused)
        })
    })
}
