//! The commands, with their arguments and their help.

use std::path::PathBuf;

use super::deliver::{FormatFlag, OutputFlags};
use super::flags::{
    AcrossFlag, AdaptFlag, GamesFlag, GoalFlags, PartFlags, TableFlags, WhoFlags, games_help, scenario_help,
    whole_number,
};
use super::report::Report;
use super::serve::Serve;
use super::session::SpeedFlags;

const AFTER_HELP: &str = "\
SCENARIO is a game's name (`evenodds list` shows them), a scenario file, or the JSON result of an earlier run.

Exit status: 0 done, 1 a goal not met, 2 bad input, 3 another failure, 130 interrupted.

Examples:
  evenodds serve
  evenodds report
  evenodds run irps
  evenodds init raptor my-game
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
--players and --set change every scenario, and --with all but the first. Goals judge all but the first.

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

const TUNE_HELP: &str = "\
It prefers the fewest keys changed, then the smallest sum of changes, each as a share of its --vary range.
The answer is checked on --games fresh games, or more if it is a close call, and written under --out as
tuned.toml and rules.md. If that check does not meet every goal, the exit status is 1.

Examples:
  evenodds tune irps --vary difficulty.ace=14..30 --vary finish=first,round --goal \"seat_gap < 0.02\"
  evenodds tune raptor --vary odds.best=90..100 --vary map.caches=15..40 --goal \"death_rate < 0.25\" --out tuned";

const TRAIN_HELP: &str = "\
It looks for stable play: values at which one player gains nothing by changing when all others use them.
It then attacks them, and says by at least how much they can be exploited. --out writes trained.toml.

Examples:
  evenodds train raptor expert --set sight=1 --out strong
  evenodds train raptor balanced --vary risk=0..0.25 --vary detour=0..20 --by pass_rate
  evenodds train irps expert --against bully";

const BREAKDOWN_HELP: &str = "\
Its rows are players: one for each seat of each game. `evenodds list GAME` shows the facts and the features.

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
#[command(name = "evenodds", version, args_override_self = true, max_term_width = 110, after_help = AFTER_HELP)]
pub(super) enum Command {
    Serve(Serve),

    Report(Report),

    /// What happens at this table?
    #[command(after_help = RUN_HELP)]
    Run {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        across: AcrossFlag,

        #[command(flatten)]
        adapt: AdaptFlag,

        #[command(flatten)]
        play: PlayFlags,

        /// Write one row for each game to a .csv or .parquet file
        #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "print_job"], help_heading = "Output")]
        log: Option<PathBuf>,

        /// Write one row for each event to a .csv or .parquet file: of the first 10,000 games, or of all --games
        #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "print_job"], help_heading = "Output")]
        events: Option<PathBuf>,

        /// Show how often each strategy rule decided, in the first 10,000 games
        #[arg(long, help_heading = "Output")]
        explain: bool,

        #[command(flatten)]
        parts: PartFlags,
    },

    /// Which way of playing is best, against whom, and by how much?
    #[command(after_help = COMPARE_HELP)]
    Compare {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// Names or files. With fewer than two, counting --against, the table's own and the bundled ones that do not search join in
        #[arg(value_name = "STRATEGY")]
        strategies: Vec<String>,

        /// Play against a table of this strategy only, and not against all equally
        #[arg(long, value_name = "STRATEGY")]
        against: Option<String>,

        /// Rank by the newcomer's own rate (win_rate, pass_rate, death_rate) or a figure of the table (rounds)
        #[arg(long, value_name = "METRIC", default_value = "win_rate")]
        by: String,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        play: PlayFlags,

        #[command(flatten)]
        parts: PartFlags,
    },

    /// What does this change do? Or how do several versions compare?
    #[command(after_help = DIFF_HELP)]
    Diff {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// The scenarios to set beside the first; without any, it is the first with a change
        #[arg(value_name = "OTHER")]
        others: Vec<PathBuf>,

        /// Change every scenario but the first; anything that --set takes
        #[arg(long, value_name = "KEY=VALUE")]
        with: Vec<String>,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        across: AcrossFlag,

        #[command(flatten)]
        adapt: AdaptFlag,

        #[command(flatten)]
        play: PlayFlags,

        #[command(flatten)]
        parts: PartFlags,
    },

    /// How do results move with these numbers?
    #[command(after_help = SWEEP_HELP)]
    Sweep {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// Anything that --set takes, with its values: 18..30, 0..0.5:0.1 or halt,forbid
        #[arg(long, value_name = "KEY=VALUES", required = true)]
        vary: Vec<String>,

        /// Print and draw this metric, in place of the usual few; JSON and CSV always have them all
        #[arg(long, value_name = "METRIC")]
        show: Vec<String>,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        adapt: AdaptFlag,

        #[command(flatten)]
        play: PlayFlags,

        #[command(flatten)]
        parts: PartFlags,
    },

    /// What is the smallest change that gives the game I want?
    #[command(after_help = TUNE_HELP)]
    Tune {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// A key that may change, with its values: 18..30, 0..0.5:0.1 or halt,forbid
        #[arg(long, value_name = "KEY=VALUES", required = true)]
        vary: Vec<String>,

        /// The most games that the search plays [default: 80 times --games for each table, or 300 times with --adapt]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        budget: Option<String>,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        across: AcrossFlag,

        #[command(flatten)]
        adapt: AdaptFlag,

        #[command(flatten)]
        play: PlayFlags,
    },

    /// How is this game played well? Find strong values for a strategy's parameters
    #[command(after_help = TRAIN_HELP)]
    Train {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// A name or a file. Its section [train] gives the ranges
        strategy: String,

        /// Add a range to those, or change one
        #[arg(long, value_name = "PARAM=LOW..HIGH")]
        vary: Vec<String>,

        /// Find the best reply to a table of this strategy, in place of stable play
        #[arg(long, value_name = "STRATEGY")]
        against: Option<String>,

        /// Aim at this rate of the player's own: win_rate, pass_rate, death_rate or concede_rate
        #[arg(long, value_name = "METRIC", default_value = "win_rate")]
        by: String,

        /// The most games that it plays in all [default: 40 times --games, which confirm the answer]
        #[arg(long, value_name = "N", allow_negative_numbers = true)]
        budget: Option<String>,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        games: GamesFlag,

        #[command(flatten)]
        goals: GoalFlags,

        #[command(flatten)]
        output: OutputFlags,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// Who wins, or dies? Group the players by facts about them
    #[command(after_help = BREAKDOWN_HELP)]
    Breakdown {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// One or two facts or expressions: seat, "ace_pips >= 3"
        #[arg(long, value_name = "FACT[,FACT]", required = true, allow_hyphen_values = true)]
        by: Vec<String>,

        /// What to measure: win_rate, death_rate, pass_rate, or the mean of a fact [default: win_rate]
        #[arg(long, value_name = "MEASURE", allow_hyphen_values = true)]
        show: Vec<String>,

        #[command(flatten)]
        who: WhoFlags,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        games: GamesFlag,

        #[command(flatten)]
        output: OutputFlags,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// What do I tell the players? The scenario's rules, with its changes marked
    #[command(after_help = RULES_HELP)]
    Rules {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        output: OutputFlags,
    },

    /// What are the exact odds and the best play?
    #[command(after_help = SOLVE_HELP)]
    Solve {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// Solve the board and characters dealt in this game, from 0
        #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true, value_parser = whole_number)]
        game: u64,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        output: OutputFlags,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// What happened in game N of that run?
    #[command(after_help = REPLAY_HELP)]
    Replay {
        #[arg(help = scenario_help())]
        scenario: PathBuf,

        /// The game's number, from 0, or shortest, median or longest; give the run's other flags too, or name its result
        #[arg(long, value_name = "N", allow_negative_numbers = true, required_unless_present = "conditions")]
        game: Option<String>,

        #[command(flatten)]
        who: WhoFlags,

        #[command(flatten)]
        table: TableFlags,

        #[command(flatten)]
        games: GamesFlag,

        #[command(flatten)]
        output: OutputFlags,

        #[command(flatten)]
        speed: SpeedFlags,
    },

    /// Write a scenario and a strategy to edit; it overwrites nothing
    #[command(after_help = "Examples:\n  evenodds init raptor my-game\n  evenodds init irps --from expert")]
    Init {
        #[arg(help = games_help())]
        game: String,

        /// Where to write them
        #[arg(default_value = ".")]
        dir: PathBuf,

        /// The bundled strategy to start from [default: a simple one with parameters]
        #[arg(long, value_name = "STRATEGY")]
        from: Option<String>,
    },

    /// What can I edit? Keys, strategies, features, metrics and facts, with their meanings
    #[command(after_help = "Examples:\n  evenodds list irps\n  evenodds list raptor --format markdown")]
    List {
        #[arg(help = format!("{} [default: all]", games_help()))]
        game: Option<String>,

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
    #[command(after_help = "Examples:\n  evenodds man > evenodds.1\n  evenodds man run > evenodds-run.1")]
    Man {
        /// Print this command's page instead
        command: Option<String>,
    },
}

/// The flags of every command that plays many games.
#[derive(clap::Args)]
pub(super) struct PlayFlags {
    #[command(flatten)]
    pub games: GamesFlag,
    /// In place of --games: play until the rates of wins, deaths and passes are known to within ±P
    #[arg(long, value_name = "P", conflicts_with = "games", allow_negative_numbers = true)]
    pub precision: Option<String>,
    #[command(flatten)]
    pub goals: GoalFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub speed: SpeedFlags,
}
