//! Players who are trained again for each set of rules.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// On a map with nothing, the only choice is when to start rolling.
pub const LATE: &str =
    "game = 'raptor'\n[params]\nwait = 6\n[train]\nwait = '0..12'\n[decide]\nroll = 'round > wait'";
const TABLE: &str = "raptor --players late.toml*3 --adapt late";

fn with_late() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("late.toml", LATE);
    sandbox
}

fn width(estimate: &Value) -> f64 {
    number(&estimate["high"]) - number(&estimate["low"])
}

/// Every `shift` is as good as another, so each training ends somewhere else, and that sets the
/// length.
#[test]
fn intervals_include_the_spread_between_trainings() {
    let sandbox = Sandbox::new();
    let rule = "roll = 'if(passed == 0, abs(random - shift) < 0.2, random < shift / 4)'";
    sandbox.write(
        "drifter.toml",
        format!(
            "game = 'raptor'\n[params]\nshift = 0.5\n[train]\nshift = '0.2..0.8'\n[decide]\n{rule}"
        ),
    );
    let line = |seed: u64| {
        format!("run raptor --players drifter.toml*4 --adapt drifter --games 4000 --seed {seed}")
    };
    let results: Vec<Value> = (1..=20).map(|seed| sandbox.json(&line(seed))).collect();
    let lengths = || results.iter().map(|result| &result["metrics"]["rounds"]);
    let mean = lengths()
        .map(|length| number(&length["value"]))
        .sum::<f64>()
        / 20.0;
    let covering = lengths()
        .filter(|length| (number(&length["low"])..=number(&length["high"])).contains(&mean));
    assert!(covering.count() >= 17);
    let fixed = sandbox.json(&line(1).replace("--adapt drifter", ""));
    assert!(lengths().map(width).sum::<f64>() / 20.0 > 2.0 * width(&fixed["metrics"]["rounds"]));
}

#[test]
fn players_learn_to_hurry_in_every_command() {
    let sandbox = with_late();
    let run = sandbox.json(&format!("run {TABLE} --games 5000"));
    let diff = sandbox.json(&format!("diff {TABLE} --with squares=5 --games 5000"));
    let sweep = sandbox.json(&format!("sweep {TABLE} --vary squares=9,5 --games 5000"));
    let across = sandbox.json(&format!("run {TABLE} --across squares=9,5 --games 5000"));
    for result in [
        &run,
        &diff["before"],
        &diff["after"],
        &sweep["points"][1],
        &across["across"][1],
    ] {
        assert!(
            number(&result["adapted"]["late.wait"]) < 2.0,
            "{}",
            result["adapted"]
        );
    }
    for same in [&diff["before"], &sweep["points"][0], &across["across"][0]] {
        assert_eq!(same["metrics"]["rounds"], run["metrics"]["rounds"]);
    }
    let command = run["findings"][0]["command"].as_str().unwrap();
    assert_eq!(
        sandbox.json(command.strip_prefix("evenodds ").unwrap())["metrics"],
        run["metrics"]
    );

    // Players who wait six rounds could not meet this goal.
    let tune = sandbox.json(&format!(
        "tune {TABLE} --vary squares=2..9 --goal 'rounds < 5' --games 10k --budget 3M --out out"
    ));
    assert!(
        tune["best"]["verdict"] == "met" && tune["search"]["games"].as_u64() <= Some(3_000_000),
        "{}",
        tune["search"]
    );
    assert!(sandbox.read("out/tuned.toml").contains("late.wait = "));
}

#[test]
fn a_change_that_does_nothing_changes_no_figure() {
    let diff = with_late().json(&format!(
        "diff {TABLE}.toml --with map.caches=30 --games 2000"
    ));
    assert_eq!(diff["before"], diff["after"]);
    assert_eq!(diff["changed"], false);
}

#[test]
fn a_run_can_choose_among_values_too() {
    let sandbox = with_late();
    let chosen = sandbox.json(&format!("run {TABLE}.wait=0,6 --games 2000 --log log.csv"));
    assert_eq!(
        chosen["metrics"],
        sandbox.json("run raptor --players late.toml*3 --set late.wait=0 --games 2000")["metrics"]
    );
}

#[test]
fn what_cannot_adapt_is_refused() {
    let sandbox = with_late();
    sandbox.write("typo.toml", "game = 'raptor'\nadapt = 'balancd'");
    for (line, expected) in [
        (
            "run raptor --adapt balanced",
            "--adapt balanced.risk=VALUES",
        ),
        ("run raptor --adapt balanced.risk", "`balanced.risk=VALUES`"),
        ("run raptor --adapt expert", "only a strategy at the table"),
        (
            "run raptor --across players=2,3 --adapt expert",
            "only a strategy at the table",
        ),
        (
            &format!("sweep {TABLE} --vary late.wait=1,2"),
            "cannot both vary and adapt",
        ),
        (
            &format!("diff {TABLE} --with late.wait=1"),
            "cannot both vary and adapt",
        ),
        (
            &format!("run {TABLE} --across late.wait=1,2"),
            "cannot both vary and adapt",
        ),
        (
            "run raptor --players expert*4 --adapt nowhere/expert.toml",
            "only a strategy at the table",
        ),
        (
            &format!("run {TABLE} --precision 0.01"),
            "spread between trainings",
        ),
        (
            "run irps --players searcher*2 --adapt searcher.playouts=1,2",
            "not among the strategy's `[params]`",
        ),
        (
            "run raptor --adapt balanced.risk=0,high",
            "must be a number",
        ),
        ("run typo.toml", "did you mean `balanced`"),
        (
            &format!("run {TABLE} --shard 1/2 --out out"),
            "cannot let its players adapt",
        ),
    ] {
        sandbox.refuses(line, &[expected]);
    }
}

/// `nerve` hardly changes who wins, so the choice is mostly luck, and it moves the deaths by
/// several points.
#[test]
fn the_coverage_of_listed_values_includes_the_choice_among_them() {
    let sandbox = Sandbox::new();
    for values in ["-0.5..0.5:0.25", "0,0.25"] {
        let line = format!(
            "run raptor --players expert*4 --set sight=2 --adapt expert.nerve={values} --games \
             4000"
        );
        let deaths =
            |seed| sandbox.json(&format!("{line} --seed {seed}"))["metrics"]["death_rate"].take();
        let all: Vec<Value> = (1..=30).map(deaths).collect();
        let mean = all.iter().map(|rate| number(&rate["value"])).sum::<f64>() / 30.0;
        let covering = all
            .iter()
            .filter(|rate| (number(&rate["low"])..=number(&rate["high"])).contains(&mean));
        assert!(covering.count() >= 26, "{values}");
    }
}

#[test]
fn listed_values_may_be_truths_or_far_apart() {
    let sandbox = Sandbox::new();
    let rules = "[params]\nhurries = false\n[decide]\nroll = 'hurries or round > 9'";
    sandbox.write("bot.toml", format!("game = 'raptor'\n{rules}"));
    let truths =
        sandbox.json("run raptor --players bot.toml*3 --adapt bot.hurries=false,true --games 5000");
    assert_eq!(truths["adapted"], json!({"bot.hurries": true}));
    let far_apart = sandbox.json("run pig --adapt hold20.target=1,25,2000,9000 --games 2000");
    assert_eq!(far_apart["adapted"], json!({"hold20.target": 25}));
}

#[test]
fn a_result_is_played_again_with_its_adapt_and_its_precision() {
    let sandbox = with_late();
    for (command, flags) in [
        (
            "run",
            "--set odds.better=89 --adapt balanced.risk=0.02,0.11 --games 2000",
        ),
        (
            "run",
            "--players late.toml*3 --adapt late.toml --games 2000",
        ),
        (
            "run",
            "--players late.toml*3 --adapt late.wait=0,6 --precision 0.02",
        ),
        (
            "run",
            "--players late.toml*3 --adapt late --across squares=5,9 --games 1000",
        ),
        (
            "run",
            "--players rusher*3 --across squares=5,9 --precision 0.02",
        ),
        (
            "sweep --vary squares=5,9",
            "--players late.toml*3 --adapt late --games 1000",
        ),
        (
            "diff --with squares=5",
            "--players late.toml*3 --adapt late --games 1000",
        ),
        (
            "compare --against rusher",
            "--set max_rounds=20 --precision 0.02",
        ),
    ] {
        let first = sandbox.json(&format!("{command} raptor {flags}"));
        let again = sandbox
            .write("result.json", first.to_string())
            .json(&format!("{command} result.json"));
        for field in [
            "games", "scenario", "metrics", "tables", "points", "adapted",
        ] {
            assert_eq!(first[field], again[field], "{command} {flags}: {field}");
        }
    }
}

#[test]
fn a_scenario_s_adapt_can_be_left_out_and_is_never_left_out_unsaid() {
    let sandbox = with_late();
    let adapted = sandbox.json(&format!("run {TABLE} --games 2000 --out out"));
    let fixed = sandbox.json("run out/result.json --adapt none");
    assert!(fixed["adapted"].is_null() && fixed["games"] == 2000);
    assert!(
        fixed["findings"][0]["command"]
            .as_str()
            .unwrap()
            .contains("--adapt none")
    );
    assert!(sandbox.json("run out/result.json --players rusher*3")["adapted"].is_null());
    assert!(
        sandbox
            .run("compare out/result.json --games 20")
            .stderr
            .contains("does not follow the scenario's `adapt`")
    );
    let typed = sandbox.json("run out/result.json --set late.wait=12");
    assert!(
        typed["metrics"] == adapted["metrics"]
            && typed["warnings"]
                .to_string()
                .contains("the players learn it")
    );
}

#[test]
fn the_tuned_scenario_gives_the_figures_and_verdict_that_tune_printed() {
    let sandbox = with_late();
    for (index, flags) in [
        "--adapt late --games 2000",
        "--adapt late.wait=0,1,6 --games 2000 --rotate",
        "--adapt late.wait=0,6 --precision 0.02",
        "--adapt late --across players=2,3 --games 1000",
        "--set late.wait=0 --across players=2,3 --precision 0.02",
        "--set late.wait=0 --games 2000",
    ]
    .into_iter()
    .enumerate()
    {
        let line = format!(
            "tune raptor --players late.toml*3 --vary squares=2..9 --goal 'rounds < 5' {flags}"
        );
        // Its exit status is 1 unless the goal is met.
        let tuned: Value = serde_json::from_str(
            &sandbox
                .run(&format!("{line} --out {index} --format json"))
                .stdout,
        )
        .unwrap();
        let run = sandbox.json(&format!("run {index}/tuned.toml"));
        assert_eq!(
            (&run["goals"], &run["metrics"]),
            (&tuned["goals"], &tuned["metrics"]),
            "{flags}"
        );
    }
}

#[test]
fn a_log_holds_the_games_of_all_the_trainings() {
    let sandbox = with_late();
    let result = sandbox.json(&format!(
        "run {TABLE} --games 1002 --log log.csv --events events.csv"
    ));
    let log = sandbox.read("log.csv");
    let column = |index: usize| {
        log.lines()
            .skip(1)
            .map(move |row| row.split(',').nth(index).unwrap().parse::<u32>().unwrap())
    };
    assert!(column(0).eq(0..1002_u32));
    assert_eq!(
        f64::from(column(1).sum::<u32>()) / 1002.0,
        number(&result["metrics"]["rounds"]["value"])
    );
    let last_rounds = column(1).last().unwrap();
    assert!(
        sandbox
            .read("events.csv")
            .lines()
            .last()
            .unwrap()
            .starts_with(&format!("1001,{last_rounds},"))
    );
}

#[test]
fn each_side_of_a_diff_adapts_as_its_own_result_did() {
    let sandbox = Sandbox::new();
    let flags = [
        "--adapt balanced.risk=0.02,0.05",
        "--adapt balanced.risk=0.1,0.2",
        "--adapt none",
    ];
    let mut runs = Vec::new();
    for (index, flag) in flags.iter().enumerate() {
        runs.push(sandbox.json(&format!(
            "run raptor --set sight=2 {flag} --games 2000 --out {index}"
        )));
    }
    let diff = sandbox.json("diff 0/result.json 1/result.json 2/result.json");
    for (version, run) in diff["versions"].as_array().unwrap().iter().zip(&runs) {
        assert_eq!(version["metrics"], run["metrics"]);
    }
    let again = sandbox.json(
        diff["findings"][0]["command"]
            .as_str()
            .unwrap()
            .strip_prefix("evenodds ")
            .unwrap(),
    );
    assert_eq!(again["after"], diff["after"]);
    sandbox.refuses(
        "diff 2/result.json 0/result.json --shard 1/2 --out parts",
        &["cannot let its players adapt"],
    );
}
