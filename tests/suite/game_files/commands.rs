//! A game file goes wherever a game's name does.

use evenodds::{Job, Result, Scenario};
use serde_json::json;

use super::fair::{FILES, GAME, assert_metric, fair_in, printed_command};
use crate::sandbox::{Sandbox, number};

const JOBS: [&str; 9] = [
    "run fair.py --players bold,safe.toml --rotate --explain --games 3k",
    "run fair.py --across players=2..4 --across strategy=bold,random --games 1k",
    "diff fair.py --with prizes.gold_cup.worth=12 --games 3k",
    "sweep fair.py --vary tip=-0.5..0.5:0.5 --vary start.seat2=-2..0 --games 1k",
    "tune fair.py --vary prizes.gold_cup.worth=1..30 --goal 'score > 19.5' --games 3k",
    "compare fair.py bold safe.toml random --games 1k",
    "train fair.py bold --games 1k --budget 20k",
    "breakdown fair.py --by seat --show score --games 2k",
    "replay fair.py --game longest --games 100",
];

#[test]
fn every_command_gives_the_same_bytes_on_any_threads() {
    let sandbox = fair_in("");
    for (index, job) in JOBS.iter().enumerate() {
        let [one, three] = [1, 3].map(|threads| {
            let out = format!("out{index}-{threads}");
            let printed = sandbox.output(&format!("{job} --threads {threads} --out {out}"));
            (printed, sandbox.contents(&out))
        });
        assert!(one == three, "{job}");
    }
}

#[test]
fn the_command_of_each_finding_gives_that_finding() {
    let sandbox = fair_in("my games/");
    let jobs = [
        "run \"my games/fair.py\" --set start.seat1=9 --games 3k",
        "diff \"my games/fair.py\" --with prizes.gold_cup.odds=0.5 --games 3k",
        "compare \"my games/fair.py\" bold \"my games/safe.toml\" --games 1k",
    ];
    for job in jobs {
        let result = sandbox.json(job);
        let finding = &result["findings"][0];
        let again = sandbox.json(printed_command(finding["command"].as_str().unwrap()));
        assert_eq!(again["findings"][0], *finding, "{job}");
    }
}

#[test]
fn keys_take_fractions_negative_numbers_and_seats() {
    let sandbox = fair_in("");
    let run = |flags: &str| sandbox.json(&format!("run fair.py --games 2k {flags}"));
    assert_metric(&run(""), "score", 13.0);
    assert_metric(&run("--set tip=-0.75"), "tipped", -0.75);
    assert_metric(&run("--set tip=2"), "tipped", 2.0);
    assert_metric(&run("--set prizes.gold_cup.worth=-4"), "score", 3.0 + 4.0);

    // The seats that are not set keep the default, and not 0.
    let by_seat = run("--players safe.toml*4 --set start.seat2=-5");
    for (seat, score) in [(1, 7.0), (2, -1.0), (4, 7.0)] {
        assert_metric(&by_seat, &format!("score.seat{seat}"), score);
    }
    for (flags, message) in [
        ("--set tip=2.5", "a number from -1 to 2"),
        ("--set start=-6", "from -5 to 9"),
        ("--set prizes.ribbon.worth=1.5", "must be a whole number"),
        ("--set prizes.ribon.worth=1", "`prizes.ribbon.worth`"),
        ("--set start=[1,2] --set players=3", "each of the 3 seats"),
        ("--set players=5", "fair.py is for 2 to 4 players"),
        ("--players bold", "fair.py is for 2 to 4 players"),
    ] {
        sandbox.refuses(&format!("run fair.py {flags}"), &[message]);
    }
}

#[test]
fn switches_and_words_can_be_set_by_seat() {
    let sandbox = Sandbox::new();
    let game = r#""""Two rules by seat."""
from dataclasses import dataclass
from evenodds import rule

helped = rule(False, "whether the player gets a point", by_seat=True)
level = rule("low", "the player's level", choices=["low", "high"], by_seat=True)

@dataclass
class Player:
    score: int = 0

def play(players):
    for seat, me in enumerate(players):
        me.score = (1 if helped[seat] else 0) + (10 if level[seat] == "high" else 0)
"#;
    sandbox.write("seats.py", game);
    let result =
        sandbox.json("run seats.py --set helped=[true,false] --set level.seat2=high --games 9");
    assert_metric(&result, "score.seat1", 1.0);
    assert_metric(&result, "score.seat2", 10.0);
    sandbox.refuses("run seats.py --set level.seat1=hihg", &["`high`"]);
}

#[test]
fn tune_writes_a_scenario_that_needs_no_other_folder() {
    let sandbox = fair_in("game/");
    let tuned = sandbox.json(
        "tune game/fair.py --vary prizes.gold_cup.worth=1..30 --goal 'score > 19.5' --games 20k \
         --out tuned",
    );
    // The mean score is 3 more than the cup's worth.
    assert_eq!(tuned["best"]["set"], json!({"prizes.gold_cup.worth": 17}));
    std::fs::remove_dir_all(sandbox.path("game")).unwrap();
    assert_metric(&sandbox.json("run tuned/tuned.toml"), "score", 20.0);
}

#[test]
fn a_scenario_names_its_game_file_from_its_own_folder() {
    let sandbox = fair_in("game/");
    let scenario = "game = '../game/fair.py'\nplayers = ['../game/safe.toml*2']\n\
                    [rules]\nprizes.sweet.worth = 2";
    sandbox.write("tables/sweet.toml", scenario);
    assert_metric(
        &sandbox.json("run tables/sweet.toml --games 9"),
        "score",
        11.0,
    );

    sandbox.write("game/stem.toml", "game = 'fair'");
    sandbox.refuses("run game/stem.toml", &["did you mean the file `fair.py`?"]);
    sandbox.refuses("run game/safe.toml", &["this is a strategy"]);
    sandbox.refuses("run game/fiar.py", &["did you mean", "fair.py"]);
}

#[test]
fn init_writes_a_scenario_that_follows_later_edits_of_the_game() {
    let sandbox = fair_in("game/");
    for folder in [".", "game", "tables/new"] {
        sandbox.write("game/fair.py", GAME);
        let printed = sandbox.output(&format!("init game/fair.py {folder}"));
        let run = format!("{} --games 2k", printed_command(&printed));
        assert_metric(&sandbox.json(&run), "score", 13.0);
        sandbox.write("game/fair.py", GAME.replace("rule(3,", "rule(8,"));
        assert_metric(&sandbox.json(&run), "score", 18.0);
    }
}

#[test]
fn list_and_rules_show_what_the_file_says() {
    let sandbox = fair_in("");
    let tables = &sandbox.json("list fair.py")["tables"];
    let row = |table: &str, name: &str| {
        let mut rows = tables[table].as_array().unwrap().iter();
        rows.find(|row| row["name"] == name).expect(name).clone()
    };
    assert_eq!(row("keys", "tip")["values"], "a number from -1 to 2");
    assert_eq!(row("keys", "prizes.ribbon.odds")["default"], "0.5");
    assert_eq!(row("strategies", "bold")["parameters"], "least=0");
    assert_eq!(
        row("decisions", "take")["options"],
        "gold_cup, ribbon, sweet"
    );
    assert_eq!(row("features", "worth")["where"], "take, for each option");

    let rules = sandbox.output("rules fair.py --set tip=1.25");
    assert!(rules.contains("tips 1.25"), "{rules}");
}

#[test]
fn a_file_with_the_name_of_a_built_in_game_is_another_game() {
    let sandbox = fair_in("");
    sandbox.write("pig.py", GAME).write("irps.py", GAME);
    let result = sandbox.json("run pig.py --games 2k --out out");
    assert_metric(&result, "score", 13.0);
    assert_eq!(result["warnings"], json!([]));
    assert_eq!(
        sandbox.json("run out/result.json")["metrics"],
        result["metrics"]
    );
    assert!(number(&sandbox.json("run pig --games 9")["metrics"]["score"]["value"]) > 50.0);

    sandbox.refuses(
        "run pig.py --players hold20*2",
        &["pig.py has no strategy `hold20`"],
    );
    sandbox.refuses("run pig.py --set goal=50", &["pig.py has no key `goal`"]);
    sandbox.refuses("diff pig pig.py", &["not pig and pig.py"]);
    sandbox.refuses("solve irps.py", &["`irps.py` is a game file"]);
    sandbox.output("run pig --games 9 --shard 1/2 --out shards");
    sandbox.output("run pig.py --games 9 --shard 2/2 --out shards");
    sandbox.refuses("merge shards", &["different jobs"]);
}

#[test]
fn results_say_that_the_players_are_random_until_the_file_names_strategies() {
    let sandbox = fair_in("");
    sandbox.write("bare.py", GAME.replace(", strategies=[\"bold.toml\"]", ""));
    let says_so = |job: &str| sandbox.output(job).contains("choose at random");
    for job in JOBS
        .iter()
        .filter(|job| !job.contains("bold") && !job.starts_with("tune"))
    {
        assert!(says_so(&job.replace("fair.py", "bare.py")), "{job}");
        assert!(!says_so(job), "{job}");
    }
    assert!(says_so("compare bare.py --games 9"));
    assert!(!says_so("run bare.py --players safe.toml*2 --games 9"));
    // Each prize is taken a third of the time: 3 + 4 × (2.5 + 1 + 1) / 3.
    assert_metric(&sandbox.json("run bare.py --games 5k"), "score", 9.0);
}

#[test]
fn a_fault_in_a_named_strategy_points_at_its_own_file() {
    let sandbox = fair_in("game/");
    sandbox.write(
        "game/bold.toml",
        "game = 'fair'\n[decide]\ntake = 'any if wroth > 1'",
    );
    let job = "run game/fair.py --players random*2";
    sandbox.refuses(job, &["bold.toml:3:", "did you mean `worth`?"]);
    std::fs::remove_file(sandbox.path("game/bold.toml")).unwrap();
    sandbox.refuses(job, &["there is no file", "fair.py:24:"]);
}

#[test]
fn no_output_replaces_a_file_of_the_game() {
    let sandbox = fair_in("");
    sandbox.write("fair.py", GAME.replace("prizes.csv", "seats.csv"));
    std::fs::rename(sandbox.path("prizes.csv"), sandbox.path("seats.csv")).unwrap();
    let before = sandbox.contents(".");
    for flags in ["--log seats.csv", "--events seats.csv", "--out ."] {
        sandbox.refuses(&format!("run fair.py --games 9 {flags}"), &["seats.csv"]);
    }
    assert!(sandbox.contents(".") == before);
}

#[test]
fn the_log_and_the_events_hold_the_games_of_the_result() {
    let sandbox = fair_in("");
    sandbox.output(
        "run fair.py --players safe.toml*2 --set start=-5 --games 3 --log log.csv --events \
         events.csv",
    );
    let log = sandbox.read("log.csv");
    assert_eq!(log.lines().count(), 4);
    assert!(log.lines().skip(1).all(|row| row.contains(",-1,")), "{log}");
    assert_eq!(
        sandbox.read("events.csv").matches("wins the Sweet").count(),
        3 * 8
    );
}

#[test]
fn the_library_loads_a_game_file_from_memory() -> Result<()> {
    let in_memory = Scenario::from_memory("fair.py", FILES)?.games(2000)?;
    let sandbox = fair_in("");
    let on_disk = Scenario::load(sandbox.path("fair.py"))?.games(2000)?;
    assert_eq!(in_memory, on_disk);
    let score = Job::run(&in_memory).execute()?.metric("score")?.value;
    let printed = sandbox.json("run fair.py --games 2000");
    assert_eq!(score, number(&printed["metrics"]["score"]["value"]));

    let error = Scenario::from_memory("fair.py", [FILES[0]]).unwrap_err();
    assert!(
        error.message().contains("is not among the files"),
        "{error}"
    );
    Ok(())
}
