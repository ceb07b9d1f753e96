//! Files that a release wrote still open, whole. The samples in `tests/stored/` are never edited.

use serde_json::Value;

use crate::sandbox::Sandbox;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/1");
const JOBS: [&str; 5] = ["irps", "raptor", "compare", "diff", "sweep"];

fn stored_result(job: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{FORMAT_1}/results/{job}.json")).unwrap()).unwrap()
}

/// A later release may add fields, and its mathematics library may round otherwise.
fn assert_holds(now: &Value, stored: &Value, place: &str) {
    match (now, stored) {
        (_, Value::Object(fields)) => {
            fields.iter().for_each(|(key, field)| assert_holds(&now[key], field, &format!("{place}.{key}")));
        }
        (Value::Array(now), Value::Array(stored)) if now.len() == stored.len() => {
            now.iter().zip(stored).for_each(|(now, stored)| assert_holds(now, stored, place));
        }
        _ => match (now.as_f64(), stored.as_f64()) {
            (Some(now), Some(stored)) => assert!((now - stored).abs() < 1e-9, "{place}: {now}, not {stored}"),
            _ => assert_eq!(now, stored, "{place}"),
        },
    }
}

/// Findings and warnings are sentences, which a later release may word better.
fn assert_same_result(now: &Value, job: &str) {
    let mut stored = stored_result(job);
    stored.as_object_mut().unwrap().retain(|key, _| !["version", "findings", "warnings"].contains(&key.as_str()));
    assert_holds(now, &stored, job);
}

#[test]
fn scenario_strategy_and_map_files_give_their_results() {
    let sandbox = Sandbox::new();
    let run = |game, flags| sandbox.json(&format!("run '{FORMAT_1}/{game}/scenario.toml' --games 200 {flags}"));
    assert_same_result(&run("irps", "--goal 'seat_gap < 0.5'"), "irps");
    assert_same_result(&run("raptor", ""), "raptor");
}

#[test]
fn results_run_again() {
    let sandbox = Sandbox::new();
    for (job, command, flags) in [
        ("irps", "run", ""),
        ("raptor", "run", ""),
        ("compare", "compare", "rusher cautious"),
        ("diff", "diff", "--with duels=false"),
        ("sweep", "sweep", "--vary odds.base=75,85"),
    ] {
        assert_same_result(&sandbox.json(&format!("{command} '{FORMAT_1}/results/{job}.json' {flags}")), job);
    }
}

#[test]
fn shards_merge_into_their_results() {
    let sandbox = Sandbox::new();
    for job in JOBS {
        let shard = |index| format!("'{FORMAT_1}/shards/{job}/shard-{index}-of-2.json'");
        assert_same_result(&sandbox.json(&format!("merge {} {}", shard(1), shard(2))), job);
    }
}
