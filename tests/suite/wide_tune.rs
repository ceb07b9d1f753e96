//! `tune` with ranges of its own, with keys that are kept, and with goals that cannot all be met.

use evenodds::{Format, Job, Scenario};
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

const RUSHERS: &str = "raptor --players rusher*4";

/// Each of five sums is an exact figure. Their goals are met only if five keys move at once, each
/// by several steps.
const DIALS: &str = r#""""Turn the dials."""
from dataclasses import dataclass
from evenodds import rule

@dataclass
class Player:
    first: int = 0
    second: int = 0
    third: int = 0
    fourth: int = 0
    fifth: int = 0

a = rule(5, "a", low=0, high=12)
b = rule(5, "b", low=0, high=12)
c = rule(5, "c", low=0, high=12)
d = rule(5, "d", low=0, high=12)
e = rule(5, "e", low=0, high=12)
f = rule(5, "f", low=0, high=12)
g = rule(5, "g", low=0, high=12)
h = rule(5, "h", low=0, high=12)
CHECK = [0] * 12

def play(players):
    for me in players:
        me.first = a + b + CHECK[h]
        me.second = 20 + a - b
        me.third = a + c
        me.fourth = c + d
        me.fifth = d + e
"#;

fn searched_keys(result: &Value) -> Vec<&str> {
    let ranges = result["vary"].as_array().unwrap().iter();
    ranges
        .map(|range| range.as_str().unwrap().split('=').next().unwrap())
        .collect()
}

fn finding<'a>(result: &'a Value, topic: &str) -> Vec<&'a Value> {
    let findings = result["findings"].as_array().unwrap().iter();
    findings
        .filter(|finding| finding["topic"] == topic)
        .collect()
}

fn command_of(finding: &Value) -> &str {
    finding["command"]
        .as_str()
        .unwrap()
        .strip_prefix("evenodds ")
        .unwrap()
}

#[test]
fn without_ranges_it_searches_the_designer_s_keys_and_takes_no_part_away() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("tune irps --across players=3,5 --goal 'rounds > 1' --games 200");
    let keys = searched_keys(&result);
    for searched in [
        "difficulty.king",
        "finish",
        "opening_dice.seat5",
        "duel.on_aces",
    ] {
        assert!(keys.contains(&searched), "{searched}");
    }
    for spared in [
        "duels",
        "sideways",
        "leaps",
        "teams",
        "characters",
        "gm.flair_chance",
        "max_rounds",
        "opening_dice.seat6",
    ] {
        assert!(!keys.contains(&spared), "{spared}");
    }
    assert!(
        result["vary"]
            .as_array()
            .unwrap()
            .contains(&json!("retry_dice=1..3"))
    );
}

#[test]
fn a_kept_key_or_group_stays_and_the_answer_carries_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "kept.toml",
        "game = 'irps'\nplayers = ['greedy*4']\nkeep = ['face_pips', 'difficulty.king']",
    );
    let flags = "--keep base_dice --keep head_start.seat1 --goal 'rounds < 16' --games 400";
    let result = sandbox.json(&format!("tune kept.toml {flags} --out out"));
    let keys = searched_keys(&result);
    for kept in [
        "face_pips.jack",
        "difficulty.king",
        "base_dice",
        "head_start",
        "head_start.seat1",
    ] {
        assert!(!keys.contains(&kept), "{kept}");
    }
    // The offset would move the king.
    assert!(result["best"]["set"]["difficulty.offset"].is_null());
    for stored in ["out/tuned.toml", "out/result.json"] {
        let again = sandbox.json(&format!("run {stored} --games 10"));
        assert_eq!(
            again["scenario"]["keep"],
            json!([
                "face_pips",
                "difficulty.king",
                "base_dice",
                "head_start.seat1"
            ])
        );
    }

    sandbox.refuses(
        "tune kept.toml --vary face_pips.jack=0..2 --goal 'rounds < 9'",
        &["cannot both vary and be kept"],
    );
    sandbox.refuses(
        "tune irps --keep dificulty.ace --goal 'rounds < 9'",
        &["difficulty.ace"],
    );
    sandbox.refuses("tune pig --keep goal --goal 'rounds < 9'", &["no key left"]);
}

#[test]
fn a_goal_on_the_rules_is_judged_exactly_and_rules_candidates_out_unplayed() {
    let sandbox = Sandbox::new();
    let harder = "--goal 'rules.difficulty.ace > rules.difficulty.king'";
    let run = sandbox.json(&format!(
        "run irps --set difficulty.offset=11 {harder} --games 10"
    ));
    assert_eq!(
        (&run["goals"][0]["verdict"], &run["goals"][0]["value"]),
        (&json!("missed"), &json!(0.0))
    );

    let line =
        "tune irps --players greedy*4 --vary difficulty.ace=1..24 --goal 'rounds < 2' --games 500";
    let (_, free) = sandbox.status_and_json(line);
    let (_, bound) = sandbox.status_and_json(&format!("{line} {harder}"));
    assert!(number(&free["best"]["set"]["difficulty.ace"]) < 17.0);
    assert_eq!(
        (&bound["best"]["set"], &bound["search"]["tried"]),
        (&json!({"difficulty.ace": 18}), &json!(7))
    );

    // The game's own goal holds only where the search chooses the range.
    let (_, ranged) = sandbox.status_and_json(&line.replace("=1..24", ""));
    assert_eq!(ranged["best"]["set"], json!({"difficulty.ace": 18}));

    let raised = sandbox.json(&format!(
        "tune {RUSHERS} --vary lives=1..5 --goal 'rules.lives >= 3' --games 100"
    ));
    assert_eq!(raised["best"]["set"], json!({"lives": 3}));
    sandbox.refuses("run irps --goal 'rules.finish > 0'", &["is not a number"]);
    sandbox.refuses("run irps --goal 'rules.base_die > 0'", &["base_dice"]);
    sandbox.refuses(
        "run irps --set head_start=[0,1,1,1] --goal 'rules.head_start > 0'",
        &["head_start.seat1"],
    );
}

#[test]
fn a_large_space_yields_a_change_of_many_keys_with_nothing_to_spare() -> evenodds::Result<()> {
    let goals = [
        "first in 12..12",
        "second in 28..28",
        "third in 11..11",
        "fourth in 10..10",
        "fifth in 12..12",
    ];
    let scenario = Scenario::from_memory("dials.py", [("dials.py", DIALS)])?.games(200)?;
    let job = Job::tune(&scenario, &[]).goals(&goals)?.budget(1_000_000);
    let result = job.clone().threads(1).execute()?;
    assert_eq!(
        Vec::from_iter(result.best_change()),
        [("a", "10"), ("b", "2"), ("c", "1"), ("d", "9"), ("e", "3")]
    );
    assert_eq!(
        job.threads(3).execute()?.render(Format::Json)?,
        result.render(Format::Json)?
    );
    Ok(())
}

#[test]
fn a_value_at_which_a_game_file_fails_is_passed_over_unless_the_user_named_it() {
    let sandbox = Sandbox::new();
    sandbox.write("dials.py", DIALS);
    let goal = "--goal 'first > 50' --games 100";
    let (status, result) = sandbox.status_and_json(&format!("tune dials.py --vary h {goal}"));
    assert!(
        status == Some(1) && result["warnings"][0].as_str().unwrap().contains("`h=12`"),
        "{}",
        result["warnings"]
    );
    sandbox.refuses(
        &format!("tune dials.py --vary h=0..12 {goal}"),
        &["in game 0"],
    );
}

#[test]
fn it_evens_out_the_guilds_of_the_market_and_writes_the_changed_sheet() {
    let sandbox = Sandbox::new();
    let game = include_str!("../../games/examples/market.py");
    let sheet = include_str!("../../games/examples/market.csv");
    sandbox.write("market.py", game).write("market.csv", sheet);
    sandbox.write("builder.toml", include_str!("../cases/builder.toml"));
    let table = "--players builder.toml*3 --goal 'guild_gap < 3%'";
    let before = sandbox.json(&format!("run market.py {table} --games 20k"));
    assert_eq!(before["goals"][0]["verdict"], "missed");

    let tuned = sandbox.json(&format!(
        "tune market.py {table} --vary buildings --games 20k --out out"
    ));
    let changed = sandbox.read("out/tuned-files/market.csv");
    let [old_cells, new_cells] =
        [sheet, &changed].map(|text| Vec::from_iter(text.lines().flat_map(|line| line.split(','))));
    let edits = old_cells
        .iter()
        .zip(&new_cells)
        .filter(|(old, new)| old != new);
    assert_eq!(
        edits.count(),
        tuned["best"]["set"].as_object().unwrap().len()
    );
    assert!(!sandbox.read("out/tuned.toml").contains("buildings."));
    assert_eq!(
        sandbox.json("run out/tuned.toml")["metrics"],
        tuned["metrics"]
    );

    sandbox.write("market.csv", changed);
    sandbox.output(&format!(
        "run market.py {table} --games 400k --seed 9 --check"
    ));
}

#[test]
fn when_goals_conflict_it_says_how_far_each_must_ease_and_that_is_enough() {
    let sandbox = Sandbox::new();
    let line = format!(
        "tune {RUSHERS} --vary squares=5..12 --goal 'pass_rate > 30%' --goal 'rounds > 6.5' --games 10k"
    );
    let (status, result) = sandbox.status_and_json(&format!("{line} --out out"));
    assert_eq!(status, Some(1));
    assert_eq!(
        result["trade_off"]["conflict"],
        json!(["pass_rate > 30%", "rounds > 6.5"])
    );
    assert!(sandbox.path("out/trade_off.svg").exists());

    let exact = |squares: i64, metric: &str| {
        let solved = sandbox.json(&format!("solve {RUSHERS} --set squares={squares}"));
        number(&solved["metrics"][metric]["value"])
    };
    let longest_safe = (5..=12)
        .rfind(|&squares| exact(squares, "pass_rate") > 0.3)
        .unwrap();
    let shortest_long = (5..=12)
        .find(|&squares| exact(squares, "rounds") > 6.5)
        .unwrap();
    let easings = result["trade_off"]["ease"].as_array().unwrap();
    let squares = easings
        .iter()
        .map(|easing| easing["set"]["squares"].as_i64().unwrap_or(9));
    assert_eq!(Vec::from_iter(squares), [shortest_long, longest_safe]);
    for easing in finding(&result, "ease") {
        sandbox.output(&format!("{} --check", command_of(easing)));
    }
    let missed = result["goals"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|goal| goal["verdict"] != "met");
    assert_eq!(finding(&result, "given_up").len(), missed.count());
}

#[test]
fn it_names_a_range_that_is_in_the_way_but_not_a_key_s_own_limit() {
    let keys = "--vary odds.base=70..86 --vary lives=1..9";
    let line =
        format!("tune {RUSHERS} --set squares=60 {keys} --goal 'pass_rate > 0.999' --games 2000");
    let (_, result) = Sandbox::new().status_and_json(&line);
    assert_eq!(result["best"]["set"], json!({"odds.base": 86, "lives": 9}));
    assert_eq!(result["trade_off"]["pressed"], json!(["odds.base=70..86"]));
}

/// With 25 springs, both figures are within half a per cent of their bounds.
#[test]
fn it_spends_its_budget_on_a_smaller_change_that_is_a_close_call() {
    let keys = "--vary odds.better=90..98 --vary map.springs=5..30";
    let result = Sandbox::new().json(&format!(
        "tune raptor {keys} --goal 'death_rate < 40%' --goal 'rounds < 60'"
    ));
    assert_eq!(
        result["best"]["set"],
        json!({"odds.better": 93, "map.springs": 25})
    );
}
