//! Holds the results to things worked out elsewhere: published cases, exact values and cases done
//! by hand.

mod cases;
mod coverage;
mod every_interval;
mod features;
mod hand_worked;
mod house_rules;
mod lone_runner;
mod luck;
mod replays;
mod rounding;
mod same_bytes;
mod search;
mod solvers;
mod spy;
mod start_gap;

use std::collections::BTreeMap;

use evenodds::{Document, Format, Job, Scenario};
use serde_json::Value;

use crate::sandbox::Sandbox;

/// A chance miss by this many standard errors happens once in 150,000 comparisons.
const TOLERANCE: f64 = 4.5;
const Z95: f64 = 1.959_964;

/// `sets` holds `KEY=VALUE` pairs, split at semicolons.
#[track_caller]
fn with(scenario: Scenario, sets: &str) -> Scenario {
    let mut pairs = sets.split(';').filter_map(|pair| pair.split_once('='));
    pairs
        .try_fold(scenario, |scenario, (key, value)| {
            scenario.set(key.trim(), value.trim())
        })
        .unwrap()
}

#[track_caller]
fn table(game: &str, players: &[&str], sets: &str) -> Scenario {
    with(
        Scenario::load(game).unwrap().players(players).unwrap(),
        sets,
    )
}

#[track_caller]
fn run(scenario: &Scenario, games: u64) -> Document {
    Job::run(&scenario.clone().games(games).unwrap())
        .threads(1)
        .execute()
        .unwrap()
}

#[track_caller]
fn replay(scenario: &Scenario, game: u64) -> Value {
    serde_json::from_str(
        &Job::replay(scenario, game)
            .execute()
            .unwrap()
            .render(Format::Json)
            .unwrap(),
    )
    .unwrap()
}

#[track_caller]
fn value(document: &Document, metric: &str) -> f64 {
    document.metric(metric).unwrap().value
}

/// Within one part in 10^9; an infinite value must be met exactly.
#[track_caller]
fn assert_close(found: f64, expected: f64, what: &str) {
    let is_close =
        expected.is_finite() && (found - expected).abs() <= 1e-9 * expected.abs().max(1.0);
    assert!(
        found == expected || is_close,
        "{what}: {found}, expected {expected}"
    );
}

/// Within sampling error, as the metric's own interval gives it; `coverage` tests those.
#[track_caller]
fn assert_agrees(document: &Document, metric: &str, exact: f64, what: &str) {
    let found = document.metric(metric).unwrap();
    let reach = if exact > found.value {
        found.high - found.value
    } else {
        found.value - found.low
    };
    assert!(
        (found.value - exact).abs() <= TOLERANCE * reach / Z95 + 1e-9,
        "{metric}: {found:?}, not {exact}: {what}"
    );
}

/// Writes a strategy file and returns its path.
fn strategy(sandbox: &Sandbox, name: &str, game: &str, body: &str) -> String {
    let file = format!("{name}.toml");
    sandbox
        .write(&file, format!("game = \"{game}\"\n[decide]\n{body}\n"))
        .path(&file)
        .display()
        .to_string()
}

/// Writes a map, given with `/` between its rows, and returns the settings that start everyone at
/// its (1, 1).
fn map(sandbox: &Sandbox, name: &str, rows: &str) -> String {
    format!(
        "map.files=['{}']; start.x=1; start.y=1",
        sandbox
            .write(name, rows.replace('/', "\n"))
            .path(name)
            .display()
    )
}

/// One row of a CSV log.
struct Row(BTreeMap<String, String>);

impl Row {
    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }

    fn seat(&self, seat: usize, column: &str) -> &str {
        &self.0[&format!("seat{seat}_{column}")]
    }
}

/// Runs `evenodds run LINE`, and returns its result and its log.
#[track_caller]
fn logged(sandbox: &Sandbox, line: &str) -> (Value, Vec<Row>) {
    let (result, log) = (
        sandbox.json(&format!("run {line} --log log.csv")),
        sandbox.read("log.csv"),
    );
    let mut lines = log.lines().map(|line| line.split(',').map(String::from));
    let header = lines.next().unwrap();
    (
        result,
        lines
            .map(|cells| Row(header.clone().zip(cells).collect()))
            .collect(),
    )
}
