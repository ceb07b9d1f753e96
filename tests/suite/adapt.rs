//! Players who are trained again for each set of rules.

use serde_json::Value;

use crate::sandbox::{Sandbox, number};

/// On a map with nothing, the only choice is when to start rolling.
pub const LATE: &str = "game = 'raptor'\n[params]\nwait = 6\n[train]\nwait = '0..12'\n[decide]\nroll = 'round > wait'";
const TABLE: &str = "raptor --players late.toml*3 --adapt late";

fn with_late() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("late.toml", LATE);
    sandbox
}

fn width(estimate: &Value) -> f64 {
    number(&estimate["high"]) - number(&estimate["low"])
}

/// Every `shift` is as good as another, so each training ends somewhere else, and that sets the length.
#[test]
fn intervals_include_the_spread_between_trainings() {
    let sandbox = Sandbox::new();
    let rule = "roll = 'if(passed == 0, abs(random - shift) < 0.2, random < shift / 4)'";
    sandbox.write(
        "drifter.toml",
        format!("game = 'raptor'\n[params]\nshift = 0.5\n[train]\nshift = '0.2..0.8'\n[decide]\n{rule}"),
    );
    let line = |seed: u64| format!("run raptor --players drifter.toml*4 --adapt drifter --games 4000 --seed {seed}");
    let results: Vec<Value> = (1..=20).map(|seed| sandbox.json(&line(seed))).collect();
    let lengths = || results.iter().map(|result| &result["metrics"]["rounds"]);
    let mean = lengths().map(|length| number(&length["value"])).sum::<f64>() / 20.0;
    let covering = lengths().filter(|length| (number(&length["low"])..=number(&length["high"])).contains(&mean));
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
    for result in [&run, &diff["before"], &diff["after"], &sweep["points"][1], &across["across"][1]] {
        assert!(number(&result["adapted"]["late.wait"]) < 2.0, "{}", result["adapted"]);
    }
    for same in [&diff["before"], &sweep["points"][0], &across["across"][0]] {
        assert_eq!(same["metrics"]["rounds"], run["metrics"]["rounds"]);
    }
    let command = run["findings"][0]["command"].as_str().unwrap();
    assert_eq!(sandbox.json(command.strip_prefix("evenodds ").unwrap())["metrics"], run["metrics"]);

    // Players who wait six rounds could not meet this goal.
    let tune = sandbox
        .json(&format!("tune {TABLE} --vary squares=2..9 --goal 'rounds < 5' --games 10k --budget 3M --out out"));
    assert!(
        tune["best"]["verdict"] == "met" && tune["search"]["games"].as_u64() <= Some(3_000_000),
        "{}",
        tune["search"]
    );
    assert!(sandbox.read("out/tuned.toml").contains("late.wait = "));
}

#[test]
fn a_change_that_does_nothing_changes_no_figure() {
    let diff = with_late().json(&format!("diff {TABLE}.toml --with map.caches=30 --games 2000"));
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
    for (line, expected) in [
        ("run raptor --adapt balanced", "--adapt balanced.risk=VALUES"),
        ("run raptor --adapt balanced.risk", "`balanced.risk=VALUES`"),
        ("run raptor --adapt expert", "only a strategy at the table"),
        ("run raptor --across players=2,3 --adapt expert", "only a strategy at the table"),
        (&format!("sweep {TABLE} --vary late.wait=1,2"), "cannot both vary and adapt"),
        (&format!("diff {TABLE} --with late.wait=1"), "cannot both vary and adapt"),
        (&format!("run {TABLE} --across late.wait=1,2"), "cannot both vary and adapt"),
        ("run raptor --players expert*4 --adapt nowhere/expert.toml", "only a strategy at the table"),
        (&format!("run {TABLE} --precision 0.01"), "spread between trainings"),
        (&format!("run {TABLE} --log log.csv"), "each training gives another"),
        (&format!("run {TABLE} --shard 1/2 --out out"), "cannot let its players adapt"),
    ] {
        sandbox.refuses(line, &[expected]);
    }
}
