//! `effects`, held to the exact results of tables of rushers, and to game files with known effects.

use evenodds::{Format, Job, Scenario};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// A game of one round. `bonus` counts only while `lucky` is on, `decor` never does, and a fifth
/// card is not there to be drawn.
const SCORES: &str = r#""""Score some points."""
from dataclasses import dataclass
from evenodds import roll, rounds, rule

@dataclass
class Player:
    score: int = 0

base = rule(20, "the points that everybody gets", low=0, high=100)
lucky = rule(False, "whether the bonus counts")
bonus = rule(3, "the bonus")
decor = rule("red", "the colour of the box", choices=["red", "blue", "2"])
card = rule(3, "the card that is scored")
fine = rule(0, "the points that everybody loses")
CARDS = [1, 2, 4, 8]

def play(players):
    for _ in rounds(1):
        for me in players:
            me.score = roll() + base + CARDS[card] - fine + (bonus if lucky else 0)
"#;

fn rows(result: &Value) -> &Vec<Value> {
    result["tables"]["effects"].as_array().unwrap()
}

fn row<'a>(result: &'a Value, key: &str, value: Value, metric: &str) -> &'a Value {
    let is_wanted =
        |row: &&Value| row["key"] == key && row["value"] == value && row["metric"] == metric;
    let found = rows(result).iter().find(is_wanted);
    found.unwrap_or_else(|| panic!("no effect of {key}={value} on {metric}"))
}

#[test]
fn the_effects_on_rushers_are_the_exact_ones() {
    let sandbox = Sandbox::new();
    let rushers = "raptor --players rusher*4";
    let result = sandbox.json(&format!(
        "effects {rushers} --show pass_rate --show rounds --games 20k"
    ));
    let before = sandbox.json(&format!("solve {rushers}"));
    let mut moved = 0;
    let mut covered = 0;
    for row in rows(&result)
        .iter()
        .filter(|row| number(&row["change"]) != 0.0)
    {
        let key = row["key"].as_str().unwrap();
        // The solver knows nothing of the map, and rushers meet these rules only there.
        if !["squares", "odds", "lives", "start_points"].contains(&key.split('.').next().unwrap()) {
            continue;
        }
        let after = sandbox.json(&format!("solve {rushers} --set {key}={}", row["value"]));
        let metric = row["metric"].as_str().unwrap();
        let exact = |solved: &Value| number(&solved["metrics"][metric]["value"]);
        let truth = exact(&after) - exact(&before);
        let [low, high] = [number(&row["low"]), number(&row["high"])];
        assert!(
            (number(&row["change"]) - truth).abs() < 1.15 * (high - low),
            "{row}: {truth}"
        );
        moved += 1;
        covered += usize::from((low..=high).contains(&truth));
    }
    assert!(
        moved >= 20 && covered * 10 >= moved * 8,
        "{covered} of {moved}"
    );

    let idle = result["idle_keys"].as_array().unwrap();
    assert!(idle.contains(&json!("map.caches")) && !idle.contains(&json!("knock_back")));
    assert_eq!(result["dependent_keys"]["knock_back"], json!(["lives=2"]));
}

#[test]
fn a_bot_s_threshold_is_marked_and_an_effect_of_the_game_is_not() {
    let result = Sandbox::new().json("effects raptor --show death_rate --games 2000");
    let habit = |key, value| &row(&result, key, json!(value), "death_rate")["habit"];
    assert_eq!(habit("odds.better", 89), "balanced.risk=0.12");
    assert!(habit("odds.better", 91).is_null() && habit("lives", 2).is_null());
}

#[test]
fn a_key_that_waits_for_another_is_not_called_idle() {
    let result = Sandbox::new().json("effects irps --players greedy*4 --games 1000");
    assert_eq!(
        result["dependent_keys"]["team_win"],
        json!(["teams=pairs", "teams=all"])
    );
    assert!(
        !result["idle_keys"]
            .as_array()
            .unwrap()
            .contains(&json!("team_win"))
    );
    assert_eq!(
        row(&result, "duels", json!(false), "rounds")["takes_away"],
        "duels"
    );
}

#[test]
fn a_game_file_s_keys_move_by_their_steps_and_a_step_that_fails_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("scores.py", SCORES);
    let line = "effects scores.py --show score --games 500";
    let result = sandbox.json(line);
    for (key, value, change) in [
        ("base", json!(18), -2.0),
        ("base", json!(22), 2.0),
        ("lucky", json!(true), 3.0),
        ("card", json!(2), -4.0),
        ("decor", json!("2"), 0.0),
    ] {
        let measured = number(&row(&result, key, value, "score")["change"]);
        assert!((measured - change).abs() < 1e-9, "{key}: {measured}");
    }
    let fines = rows(&result).iter().filter(|row| row["key"] == "fine");
    assert_eq!(Vec::from_iter(fines.map(|row| &row["value"])), [1]);
    assert_eq!(result["dependent_keys"], json!({"bonus": ["lucky=true"]}));
    assert_eq!(result["idle_keys"], json!(["decor", "max_rounds"]));
    assert!(
        sandbox
            .output(line)
            .contains("With `card=4` the game fails")
    );
}

#[test]
fn each_table_has_its_effects_and_its_keys_are_left_alone() {
    let line = "effects pig --across players=2,3 --show rounds --games 2000";
    let result = Sandbox::new().json(line);
    let tables = rows(&result)
        .iter()
        .filter(|row| row["key"] == "goal" && row["value"] == 110);
    assert_eq!(
        Vec::from_iter(tables.map(|row| &row["table"])),
        ["players=2", "players=3"]
    );
    let result = Sandbox::new().json("effects pig --across goal=50,60 --games 200");
    assert!(rows(&result).iter().all(|row| row["key"] != "goal"));
}

#[test]
fn the_library_gives_the_command_s_bytes_on_any_threads() -> evenodds::Result<()> {
    let scenario = Scenario::load("raptor")?.set("squares", 5)?.games(300)?;
    let printed = Sandbox::new()
        .output("effects raptor --set squares=5 --games 300 --format json --threads 1");
    let result = Job::effects(&scenario).threads(3).execute()?;
    assert_eq!(result.render(Format::Json)?, printed);
    Ok(())
}

#[test]
fn every_number_of_a_built_in_game_has_a_usual_range_within_its_limits() {
    let sandbox = Sandbox::new();
    for game in ["irps", "raptor", "pig"] {
        let tables = &sandbox.json(&format!("list {game}"))["tables"];
        let ranges = tables["ranges"].as_array().unwrap();
        for key in tables["keys"].as_array().unwrap() {
            let values = key["values"].as_str().unwrap();
            let words = values.split([' ', ',']);
            let limits: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
            let [least, most] = limits[..] else { continue };
            let range = ranges
                .iter()
                .find(|range| range["name"] == key["name"])
                .unwrap();
            let [low, high, step] = ["low", "high", "step"].map(|field| number(&range[field]));
            assert!(
                least <= low && low + step <= high && high <= most,
                "{range}"
            );
        }
    }
}
