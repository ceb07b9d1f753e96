//! `tune` advises no change that works only through a threshold of its players.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

fn tune(sandbox: &Sandbox, flags: &str) -> (Option<i32>, Value) {
    sandbox.status_and_json(&format!("tune raptor --goal 'death_rate < 20%' {flags}"))
}

/// At odds of 89 and below, `balanced` stops rolling. Those of 87 and below are out of the reach of
/// a fifth.
#[test]
fn worse_odds_are_no_way_to_fewer_deaths() {
    let sandbox = Sandbox::new();
    for flags in [
        "--vary odds.better=85..98 --games 2000",
        "--vary odds.better=81,85,98 --games 10k",
        "--vary odds.better=85..98 --vary sight=0..2 --games 10k --seed 2",
        "--vary odds.better=85..98 --across players=3,4 --games 10k",
        "--vary odds.better=85..98 --adapt balanced.detour=3,4 --games 10k",
    ] {
        let (status, result) = tune(&sandbox, flags);
        assert!(
            status == Some(0) && number(&result["best"]["set"]["odds.better"]) >= 97.0,
            "{flags}: {}",
            result["best"]
        );
        assert_eq!(
            result["habits"][0]["nudge"],
            json!({"balanced.risk": 0.12}),
            "{flags}"
        );
        for runner_up in result["runners_up"].as_array().unwrap() {
            assert!(
                runner_up["set"]["odds.better"]
                    .as_u64()
                    .is_none_or(|odds| odds > 90),
                "{flags}: {runner_up}"
            );
        }
    }
}

#[test]
fn where_only_a_habit_meets_the_goal_the_verdict_is_unclear_and_says_why() {
    let sandbox = Sandbox::new();
    let (status, result) = tune(&sandbox, "--vary odds.better=85..94 --games 10k --out out");
    assert_eq!(
        (status, &result["goals"][0]["verdict"]),
        (Some(1), &json!("unclear"))
    );
    let why = &result["findings"][1];
    assert!(
        why["text"]
            .as_str()
            .unwrap()
            .contains("with `balanced.risk=0.12`"),
        "{why}"
    );
    let nudged = sandbox.json(
        why["command"]
            .as_str()
            .unwrap()
            .strip_prefix("evenodds ")
            .unwrap(),
    );
    assert!(number(&nudged["metrics"]["death_rate"]["low"]) > 0.5);
    assert!(sandbox.path("out/result.json").exists() && !sandbox.path("out/tuned.toml").exists());
}

#[test]
fn a_change_of_the_game_stands_though_a_nudge_moves_both_sides() {
    let sandbox = Sandbox::new();
    for line in [
        // With a `risk` of 0.08 the games are far longer, before the change and after it.
        "tune raptor --vary sight=0..2 --goal 'rounds < 100' --games 10k",
        // With a fifth less `risk`, these players never roll.
        "tune raptor --players cautious*4 --vary sight=0..2 --goal 'rounds < 130' --games 10k",
        // The parameter is what was asked about.
        "tune raptor --vary balanced.risk=0.05..0.1:0.01 --goal 'death_rate < 20%' --games 10k",
    ] {
        let result = sandbox.json(line);
        assert!(
            result["best"]["set"] != json!({}) && result["habits"] == json!([]),
            "{line}"
        );
    }
}

#[test]
fn neither_a_sound_key_nor_copies_of_a_strategy_hide_a_habit() {
    let sandbox = Sandbox::new();
    for copy in ["a", "b"] {
        sandbox.write(
            &format!("{copy}.toml"),
            include_str!("../../strategies/raptor/balanced.toml"),
        );
    }
    for flags in [
        "--vary squares=5..9 --goal 'death_rate < 11%' --games 10k",
        "--vary lives=1..2 --goal 'death_rate < 5%' --games 10k",
        "--players balanced,balanced,a.toml,b.toml --goal 'death_rate < 20%' --games 10k",
        "--set seat1.risk=0.1 --set seat2.risk=0.1 --goal 'death_rate < 20%' --games 10k",
    ] {
        let result = sandbox.json(&format!("tune raptor --vary odds.better=80..98 {flags}"));
        assert!(
            number(&result["best"]["set"]["odds.better"]) > 90.0,
            "{flags}: {}",
            result["best"]["set"]
        );
    }
}

#[test]
fn few_games_end_as_unclear_sooner_than_with_worse_odds() {
    let sandbox = Sandbox::new();
    for seed in 1..=5 {
        let (status, result) = tune(
            &sandbox,
            &format!("--vary odds.better=85..98 --games 200 --seed {seed}"),
        );
        let odds = number(&result["best"]["set"]["odds.better"]);
        assert!(
            odds > 90.0 || (status == Some(1) && result["best"]["verdict"] == "unclear"),
            "seed {seed}: {odds}"
        );
    }
}
