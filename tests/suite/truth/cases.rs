//! The values in `tests/cases`, which come from programs written separately from this one.

use std::process::Command;

use evenodds::Job;
use serde_json::Value;

use super::{TOLERANCE, Z95, assert_agrees, assert_close, run, table, value};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

pub fn exact() -> Value {
    serde_json::from_str(include_str!("../../cases/exact.json")).unwrap()
}

pub fn rushers() -> Vec<(String, f64)> {
    let exact = exact();
    let metrics = exact["raptor"]["four rushers"].as_object().unwrap();
    metrics
        .iter()
        .map(|(name, value)| (name.clone(), value.as_f64().unwrap()))
        .collect()
}

fn items(list: &Value) -> impl Iterator<Item = (usize, &Value)> {
    assert!(!list.as_array().unwrap().is_empty());
    list.as_array().unwrap().iter().enumerate()
}

#[test]
fn irps_is_solved_exactly() {
    let case = &exact()["irps"];
    let scenario = table(
        "irps",
        &["planner*4"],
        &format!("board={}; characters={}", case["board"], case["characters"]),
    );
    let solved = Job::solve(&scenario, 0).execute().unwrap();
    for family in ["turns", "straight_turns"] {
        for (seat, lanes) in items(&case[format!("{family} by seat and lane")]) {
            for (lane, turns) in items(lanes) {
                let metric = format!("{family}.seat{}.lane{}", seat + 1, lane + 1);
                assert!(
                    (value(&solved, &metric) - turns.as_f64().unwrap()).abs() < 1e-9,
                    "{metric}"
                );
            }
        }
    }
}

#[test]
fn raptor_is_solved_exactly() {
    let scenario = table("raptor", &["rusher*4"], "");
    let (solved, played) = (
        Job::solve(&scenario, 0).execute().unwrap(),
        run(&scenario, 30_000),
    );
    for (points, chance) in items(&exact()["raptor"]["pass_chance by points"]) {
        let metric = format!("pass_chance.points{points}");
        assert_close(value(&solved, &metric), chance.as_f64().unwrap(), &metric);
    }
    for (metric, exact) in rushers() {
        assert_close(value(&solved, &metric), exact, &metric);
        assert_agrees(&played, &metric, exact, "four rushers");
    }
}

#[test]
fn irps_agrees_with_a_plain_simulator() {
    agree_with_simulated("irps", 5_000);
}

#[test]
fn raptor_agrees_with_a_plain_simulator() {
    agree_with_simulated("raptor", 800);
}

/// When `EVENODDS` names a release binary, it plays as many games as each case had, which is a far
/// closer test.
fn agree_with_simulated(game: &str, quick_games: u64) {
    let files = [
        include_str!("../../cases/simulated.json"),
        include_str!("../../cases/house.json"),
    ];
    let files: [Value; 2] = files.map(|text| serde_json::from_str(text).unwrap());
    let cases: Vec<&Value> = files
        .iter()
        .flat_map(items)
        .map(|(_, case)| case)
        .filter(|case| case["game"] == game)
        .collect();
    assert!(!cases.is_empty());
    for case in cases {
        let their_games = case["games"].as_u64().unwrap();
        let (binary, games) = match std::env::var_os("EVENODDS") {
            Some(binary) => (std::path::absolute(binary).unwrap(), their_games),
            None => (env!("CARGO_BIN_EXE_evenodds").into(), quick_games),
        };
        let result = play(Command::new(binary), case, games);
        for (metric, expected) in case["metrics"].as_object().unwrap() {
            let [mean, error] = [0, 1].map(|index| expected[index].as_f64().unwrap());
            let [found, low, high] = ["value", "low", "high"]
                .map(|key| result["metrics"][metric][key].as_f64().unwrap());
            let our_error = if mean > found {
                high - found
            } else {
                found - low
            } / Z95;
            assert!(
                (found - mean).abs() <= TOLERANCE * error.hypot(our_error),
                "{metric} is {found} ({low} to {high}), not {mean}, with {} and {}",
                case["players"],
                case["rules"]
            );
        }
    }
}

fn play(mut command: Command, case: &Value, games: u64) -> Value {
    let players: Vec<&str> = items(&case["players"])
        .map(|(_, name)| name.as_str().unwrap())
        .collect();
    command.current_dir(CASES).args([
        "run",
        case["game"].as_str().unwrap(),
        "--players",
        &players.join(","),
    ]);
    for (key, value) in case["rules"].as_object().unwrap() {
        command.args(["--set", &format!("{key}={value}")]);
    }
    let output = command
        .args(["--games", &games.to_string(), "--format", "json"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{command:?}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}
