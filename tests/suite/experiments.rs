//! `compare`, `diff`, `sweep` and `tune`, held to the exact results of tables of rushers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

const RUSHERS: &str = "raptor --players rusher*4";

fn exact(sandbox: &Sandbox, sets: &str, metric: &str) -> f64 {
    number(&sandbox.json(&format!("solve {RUSHERS} {sets}"))["metrics"][metric]["value"])
}

fn width(estimate: &Value) -> f64 {
    number(&estimate["high"]) - number(&estimate["low"])
}

fn covers(estimate: &Value, truth: f64) -> bool {
    (number(&estimate["low"])..=number(&estimate["high"])).contains(&truth)
}

/// Within 4.5 standard errors.
fn is_near(estimate: &Value, truth: f64) -> bool {
    (number(&estimate["value"]) - truth).abs() <= 1.15 * width(estimate)
}

#[test]
fn a_difference_is_covered_and_sharper_than_two_runs() {
    const SEEDS: usize = 200;
    let sandbox = Sandbox::new();
    let diffs: Vec<Value> = (1..=SEEDS)
        .map(|seed| {
            sandbox.json(&format!(
                "diff {RUSHERS} --with odds.base=82 --games 1000 --threads 1 --seed {seed}"
            ))
        })
        .collect();
    let runs = ["", "--set odds.base=82"]
        .map(|set| sandbox.json(&format!("run {RUSHERS} {set} --games 1000")));
    for metric in ["rounds", "no_winner_rate", "win_rate.seat1"] {
        let truth = exact(&sandbox, "--set odds.base=82", metric) - exact(&sandbox, "", metric);
        let covered = diffs
            .iter()
            .filter(|diff| covers(&diff["metrics"][metric], truth))
            .count();
        assert!(
            (181..SEEDS).contains(&covered),
            "{metric} is covered {covered} times in {SEEDS}"
        );
        let unpaired = width(&runs[0]["metrics"][metric]).hypot(width(&runs[1]["metrics"][metric]));
        assert!(
            width(&diffs[0]["metrics"][metric]) < 0.7 * unpaired,
            "{metric}"
        );
    }
}

#[test]
fn a_change_that_does_nothing_is_said_to() {
    let diff = Sandbox::new().json(&format!("diff {RUSHERS} --with map.caches=30 --games 2000"));
    assert!(
        diff["metrics"]
            .as_object()
            .unwrap()
            .values()
            .all(|change| change["value"] == 0.0)
    );
    assert!(
        diff["findings"][0]["text"]
            .as_str()
            .unwrap()
            .contains("noise"),
        "{}",
        diff["findings"]
    );
}

#[test]
fn a_sweep_plays_each_valid_point_as_run_would() {
    let sandbox = Sandbox::new();
    let sweep = sandbox.json(&format!(
        "sweep {RUSHERS} --vary odds.base=70,85,95 --vary players=2,3 --games 5000"
    ));
    let points = sweep["points"].as_array().unwrap();
    assert_eq!(
        (points.len(), sweep["skipped"].as_array().unwrap().len()),
        (4, 2)
    );
    for point in points {
        let sets = format!(
            "--set odds.base={} --set players={}",
            point["set"]["odds.base"], point["set"]["players"]
        );
        assert!(
            is_near(
                &point["metrics"]["no_winner_rate"],
                exact(&sandbox, &sets, "no_winner_rate")
            ),
            "{sets}"
        );
        assert_eq!(
            point["metrics"],
            sandbox.json(&format!("run {RUSHERS} {sets} --games 5000"))["metrics"]
        );
    }
}

#[test]
fn a_comparison_names_its_field_and_measure() {
    let sandbox = Sandbox::new();
    let result =
        sandbox.json("compare raptor rusher cautious --against rusher --by pass_rate --games 2000");
    let (ranking, matchups) = (
        &result["tables"]["ranking"],
        result["tables"]["matchups"].as_array().unwrap(),
    );
    assert_eq!(
        [&ranking[0]["strategy"], &ranking[1]["strategy"]],
        ["cautious", "rusher"]
    );
    let mut of_rushers = matchups
        .iter()
        .filter(|row| row["strategy"] == "rusher")
        .peekable();
    assert!(of_rushers.peek().is_some());
    assert!(of_rushers.all(|row| is_near(row, exact(&sandbox, "", "pass_chance.points0"))));
}

#[test]
fn tune_finds_the_smallest_change_and_leaves_an_idle_key_alone() {
    let sandbox = Sandbox::new();
    let passing = |base: u32| {
        exact(
            &sandbox,
            &format!("--set odds.base={base}"),
            "pass_chance.points0",
        )
    };
    let goal = format!("--goal 'pass_rate > {}'", (passing(84) + passing(85)) / 2.0);
    let keys = "--vary odds.base=60..90 --vary map.caches=15..30";
    let tuned = sandbox.json(&format!(
        "tune {RUSHERS} {keys} {goal} --games 20k --out out"
    ));
    assert_eq!(
        (&tuned["best"]["set"], &tuned["best"]["verdict"]),
        (&json!({"odds.base": 85}), &json!("met"))
    );
    assert_eq!(tuned["idle_keys"], json!(["map.caches"]));
    let rerun = sandbox.json("run out/tuned.toml --seed 5 --check");
    assert!(is_near(&rerun["metrics"]["pass_rate"], passing(85)));
}

#[test]
fn tune_shows_the_nearest_miss_and_fails() {
    let line = format!(
        "tune {RUSHERS} --vary odds.base=70..86 --goal 'pass_rate > 0.9' --games 5000 --format \
         json"
    );
    let sandbox = Sandbox::new();
    let outcome = sandbox.run(&format!("{line} --out tuned"));
    assert!(
        sandbox
            .read("tuned/tuned.toml")
            .starts_with("# The nearest")
    );
    let best = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["best"];
    assert_eq!(
        (outcome.status, &best["set"], &best["verdict"]),
        (Some(1), &json!({"odds.base": 86}), &json!("missed"))
    );
}

#[test]
fn tune_reaches_the_answer_of_a_sweep_with_a_tenth_of_its_games() {
    let sandbox = Sandbox::new();
    // Each key with its default and the ends of its range.
    let keys = [
        ("odds.base", 80.0, 77, 86),
        ("squares", 9.0, 5, 14),
        ("odds.double", 20.0, 16, 25),
    ];
    let vary = keys
        .map(|(key, _, low, high)| format!("--vary {key}={low}..{high}"))
        .join(" ");
    let job =
        format!("{RUSHERS} {vary} --goal 'pass_rate > 0.417' --goal 'rounds > 5.5' --games 10k");
    let (sweep, tuned) = (
        sandbox.json(&format!("sweep {job}")),
        sandbox.json(&format!("tune {job}")),
    );
    let is_met = |point: &&Value| {
        number(&point["metrics"]["pass_rate"]["low"]) > 0.417
            && number(&point["metrics"]["rounds"]["low"]) > 5.5
    };
    let size = |set: &Value| {
        let changes = keys.map(|(key, now, low, high)| {
            (set[key].as_f64().unwrap_or(now) - now).abs() / f64::from(high - low)
        });
        (
            changes.iter().filter(|change| **change > 0.0).count(),
            (changes.iter().sum::<f64>() * 1e6).round() as u64,
        )
    };
    let smallest = sweep["points"]
        .as_array()
        .unwrap()
        .iter()
        .filter(is_met)
        .map(|point| size(&point["set"]))
        .min();
    assert_eq!(Some(size(&tuned["best"]["set"])), smallest);
    assert!(
        number(&tuned["games"]) <= number(&sweep["games"]) / 10.0,
        "{}",
        tuned["games"]
    );
}

/// With `odds.base` at 81, each bound is about as far from the exact rate as the usual check's
/// interval reaches.
#[test]
fn tune_settles_a_close_call_with_the_budget_that_is_left() {
    let sandbox = Sandbox::new();
    let exact = |base: &Value| {
        number(
            &sandbox.json(&format!("solve raptor --set odds.base={base}"))["metrics"]["pass_rate"]
                ["value"],
        )
    };
    let edge = exact(&81.into());
    for (seed, bound) in (1..).zip([0.002, 0.003, 0.004, 0.005, 0.006, 0.007]) {
        for (values, bound) in [("70..90", edge - bound), ("70..81", edge - bound)] {
            let line = format!(
                "tune {RUSHERS} --vary odds.base={values} --goal 'pass_rate > {bound}' --games \
                 10k --budget 4M"
            );
            let tuned = sandbox.json(&format!("{line} --seed {seed} --out out"));
            assert!(
                exact(&tuned["best"]["set"]["odds.base"]) > bound
                    && number(&tuned["search"]["games"]) <= 4e6,
                "{line}"
            );
            sandbox.output("run out/tuned.toml --check");
        }
    }
    let beyond = sandbox.run(&format!(
        "tune {RUSHERS} --vary odds.base=70..81 --goal 'pass_rate > {}' --games 10k --budget 4M",
        edge + 0.002
    ));
    assert!(
        beyond.status == Some(1) && beyond.stdout.contains("nearest miss"),
        "{}",
        beyond.stdout
    );
}

/// With nothing on the map, a player who waits for better odds only loses the race.
#[test]
fn players_adapt_to_the_setting_that_nobody_gains_by_leaving() {
    let sandbox = Sandbox::new();
    let barren =
        "raptor --set map.caches=0 --set map.springs=0 --set map.sites=0 --set odds.base=90";
    let line = format!("sweep {barren} --vary squares=2,3 --games 1000");
    let adapted = sandbox.json(&format!("{line} --adapt balanced.risk=0,0.5"));
    let bold = sandbox.json(&format!("{line} --set balanced.risk=0.5"));
    assert_eq!(bold["strategies"], "strategies held fixed");
    for point in 0..2 {
        assert_eq!(
            adapted["points"][point]["metrics"],
            bold["points"][point]["metrics"]
        );
    }
}

#[test]
fn a_file_never_stands_in_for_its_bundled_namesake() {
    let sandbox = Sandbox::new();
    sandbox.write("planner.toml", "game = 'irps'");
    for strategies in [
        "planner.toml --against planner",
        "planner --against planner.toml",
        "planner.toml planner",
    ] {
        sandbox.refuses(
            &format!("compare irps {strategies}"),
            &["two different strategies are named `planner`"],
        );
    }
    let diff =
        sandbox.json("diff irps --players planner.toml*4 --with players=planner*4 --games 500");
    assert_eq!(
        diff["after"]["metrics"]["rounds"],
        sandbox.json("run irps --players planner*4 --games 500")["metrics"]["rounds"]
    );
    sandbox.output("report irps --players planner.toml*4 --games 200");
}

#[test]
fn tune_keeps_its_copies_apart_from_the_user_s_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bots/bot.toml", "game = 'raptor'")
        .write("bot.toml", "another");
    sandbox.output(
        "tune raptor --players bots/bot.toml*2 --vary squares=8..9 --goal 'rounds > 1' --games \
         500 --out .",
    );
    assert_eq!(sandbox.read("bot.toml"), "another");
    assert_eq!(
        sandbox.json("run tuned.toml")["scenario"]["players"],
        json!(["bot", "bot"])
    );
}

#[test]
fn a_seat_with_its_own_value_does_not_adapt() {
    let (sandbox, adapt) = (
        Sandbox::new(),
        "--adapt balanced.risk=0.02,0.1 --vary squares=9 --games 200",
    );
    let job = format!("sweep raptor --players balanced,rusher --set seat1.risk=0.5 {adapt}");
    sandbox.refuses(&job, &["nobody can adapt `balanced.risk`"]);
}

#[test]
fn tune_may_settle_on_a_table_where_nobody_adapts() {
    let job = "tune raptor --vary players=cautious*4 --adapt cautious.risk=0.02,0.1 --goal \
               'rounds > 1' --games 300";
    assert_eq!(Sandbox::new().json(job)["best"]["verdict"], "met");
}

#[test]
fn a_diff_counts_the_games_of_each_side() {
    let shown =
        Sandbox::new().output("diff irps --with players=2 --rotate --games 400 --format markdown");
    assert!(
        shown.contains("400 games and 200 games on the same deals"),
        "{shown}"
    );
}

#[test]
fn printed_commands_keep_the_seats_that_a_flag_kept() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "turning.toml",
        "game = 'irps'\nrotate = true\nplayers = ['greedy', 'straight']",
    );
    let run = sandbox.json("run turning.toml --no-rotate --games 500");
    let command = run["findings"][0]["command"].as_str().unwrap();
    assert_eq!(
        sandbox.json(command.trim_start_matches("evenodds"))["metrics"],
        run["metrics"]
    );
}

#[test]
fn flags_that_would_be_misread_or_ignored_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.output("compare irps greedy straight --games 100 --out compared");
    sandbox.refuses(
        "run compared/result.json --set greedy.margin=0.1",
        &["greedy"],
    );
    sandbox.refuses("run irps --goal 'seat_gap in 0...1'", &["two dots"]);
    sandbox.refuses("compare irps --no-rotate", &["always rotates"]);
    sandbox.refuses("report --format csv", &["one scenario"]);
}

#[test]
fn strategies_whose_names_differ_only_in_case_stay_apart_in_the_tuned_scenario() {
    let sandbox = Sandbox::new();
    let bot = |wait: u32| {
        format!("game = 'raptor'\n[params]\nwait = {wait}\n[decide]\nroll = 'round > wait'")
    };
    for other_wait in [1, 5] {
        sandbox
            .write("a/Bot.toml", bot(1))
            .write("b/bot.toml", bot(other_wait));
        let players = "--players a/Bot.toml,b/bot.toml --set bot.wait=3";
        let tuned = sandbox.json(&format!(
            "tune raptor {players} --vary squares=8..9 --goal 'win_rate.bot > 0' --games 500 \
             --out out"
        ));
        assert_eq!(
            sandbox.json("run out/tuned.toml")["metrics"],
            tuned["metrics"]
        );
        let names: BTreeSet<String> = sandbox
            .contents("out")
            .keys()
            .map(|name| name.to_lowercase())
            .collect();
        assert_eq!(names.len(), sandbox.contents("out").len());
    }
}
