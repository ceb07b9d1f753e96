//! The players that a game gets without anybody writing them.

use crate::sandbox::{Sandbox, number};

const PIG: &str = include_str!("../../games/examples/pig.py");
const HOLD_AT_20: &str = "game = 'pig'\n[decide]\nhold = 'turn_total >= min(20, needed)'";

/// One player names a door, and wins if it is the one that the sign shows.
const DOORS: &str = r#""""Doors."""
from dataclasses import dataclass
from evenodds import choose, game, happens

game(seats=1, fewest=1, most=1, hidden=False)

@dataclass
class Player:
    score: int = 0

def play(players):
    is_left = happens(0.5)
    door = choose(players[0], "door", ["left", "right"], sign=is_left)
    is_right_door = (door == "left") == is_left
    return players[0] if happens(0.9 if is_right_door else 0.1) else None
"#;

fn win_rate(sandbox: &Sandbox, line: &str, metric: &str) -> f64 {
    number(&sandbox.json(line)["metrics"][metric]["value"])
}

#[test]
fn it_learns_pig_about_as_well_as_the_known_rule_of_thumb() {
    let sandbox = Sandbox::new();
    sandbox
        .write("pig.py", PIG)
        .write("hold20.toml", HOLD_AT_20);
    let line = "run pig.py --players learner,hold20.toml --rotate --games 20k \
                --set learner.lessons=200000";
    let wins = win_rate(&sandbox, line, "win_rate.learner");
    // The best possible is 55.5%, and choosing at random wins about 12%.
    assert!((0.47..0.57).contains(&wins), "{wins}");
}

#[test]
fn what_it_learns_is_a_strategy_file_that_the_searcher_plays_out_on() {
    let sandbox = Sandbox::new();
    sandbox.write("doors.py", DOORS);
    sandbox.output("train doors.py learner --budget 40k --out learned");
    // The right door wins 90% of games, and a random one half.
    for player in ["trained", "searcher"] {
        let line = format!("run doors.py --players learned/{player}.toml --games 2000");
        let wins = win_rate(&sandbox, &line, "win_rate");
        assert!((0.86..0.93).contains(&wins), "{player}: {wins}");
    }
}

#[test]
fn a_strategy_can_test_an_option_s_name() {
    let sandbox = Sandbox::new();
    let rule = "any with highest if((option == 'left') == sign, 1, 0)";
    sandbox.write("doors.py", DOORS).write(
        "reader.toml",
        format!("game = 'doors'\n[decide]\ndoor = \"{rule}\""),
    );
    let line = "run doors.py --players reader.toml --games 20k";
    let wins = win_rate(&sandbox, line, "win_rate");
    assert!((wins - 0.9).abs() < 0.01, "{wins}");
}

#[test]
fn threads_change_nothing_that_it_learns() {
    let sandbox = Sandbox::new();
    sandbox.write("pig.py", PIG);
    let learned = [1, 3].map(|threads| {
        let line = format!("train pig.py learner --budget 10k --threads {threads} --out {threads}");
        sandbox.output(&line);
        sandbox.read(&format!("{threads}/trained.toml"))
    });
    assert_eq!(learned[0], learned[1]);
}

#[test]
fn nobody_searches_where_something_is_hidden() {
    let sandbox = Sandbox::new();
    sandbox.write("doors.py", DOORS.replace(", hidden=False", ""));
    sandbox.refuses("run doors.py --players searcher", &["searcher"]);
}
