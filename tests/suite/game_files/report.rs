//! The report on game files that have a fault planted in them, or none by construction.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, number};

/// Each player draws a clan, and then draws or sticks in five rounds. Seats and clans change nothing
/// unless `lead` or `gift` is set, and a lot settles ties.
const RACE: &str = r#""""A race."""
from dataclasses import dataclass
from enum import Enum
from evenodds import choose, game, pick, roll, rounds, rule

game(seats=2, fewest=2, most=3, hidden=False)
lead = rule(0, "the first seat's head start", low=0, high=4)
gift = rule(0, "what a fox starts with", low=0, high=4)

class Clan(Enum):
    FOX = 1
    OWL = 2

@dataclass
class Player:
    clan: Clan = Clan.FOX
    score: int = 0

def play(players):
    players[0].score = lead
    for me in players:
        me.clan = pick(list(Clan))
        if me.clan is Clan.FOX:
            me.score += gift
    for _ in rounds(5):
        for me in players:
            move = choose(me, "move", pick([["ride", "nap"], ["walk", "ride"], ["walk", "nap"]]))
            if move != "nap":
                me.score += roll()
    best = max(me.score for me in players)
    return pick([me for me in players if me.score == best])
"#;

/// All win together if their dice reach the goal. Nobody decides anything.
const QUEST: &str = r#""""A quest."""
from dataclasses import dataclass
from evenodds import game, roll, rounds, rule

game(seats=2, fewest=1, most=3)
goal = rule(12, "the total that all need", low=2, high=12)

@dataclass
class Player:
    score: int = 0

def play(players):
    for _ in rounds(1):
        for me in players:
            me.score = roll()
    return players if sum(me.score for me in players) >= goal else []
"#;

fn report(sandbox: &Sandbox, game: &str, flags: &str) -> (Value, String) {
    let result = sandbox
        .write("game.py", game)
        .json(&format!("report game.py --games 20k {flags}"));
    (result, sandbox.read("reports/game/README.md"))
}

fn topics(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap();
    findings
        .iter()
        .map(|finding| finding["topic"].as_str().unwrap())
        .collect()
}

#[test]
fn a_fair_game_is_not_called_unfair_and_its_useless_option_is_dead() {
    let sandbox = Sandbox::new();
    let (report, page) = report(&sandbox, RACE, "");
    assert_eq!(topics(&report), ["dead_option"]);
    assert!(page.contains("`nap` is dead"), "{page}");
    assert!(report["edition"].is_null());
    sandbox.output("run game.py --players reports/game/strong.toml*2 --games 10");
}

#[test]
fn a_head_start_and_a_strong_clan_are_found_and_taken_back() {
    let sandbox = Sandbox::new();
    let planted = RACE.replace("rule(0,", "rule(3,");
    let (report, page) = report(&sandbox, &planted, "");
    for topic in ["seats", "clan_gap"] {
        assert!(topics(&report).contains(&topic), "{page}");
    }
    assert!(page.contains("the strongest `clan` is `fox`"), "{page}");
    assert_eq!(report["edition"]["set"], json!({"lead": 0, "gift": 0}));
    assert_eq!(report["edition"]["leaves"], json!([]));
}

#[test]
fn a_key_that_is_kept_stays_and_a_goal_replaces_our_bar() {
    let planted = RACE.replace("rule(0,", "rule(3,");
    let (kept, page) = report(&Sandbox::new(), &planted, "--keep gift");
    assert!(kept["edition"]["set"]["gift"].is_null());
    assert!(!page.contains("--set gift"), "{page}");

    let (wanted, _) = report(&Sandbox::new(), &planted, "--goal 'clan_gap > 10%'");
    assert!(!topics(&wanted).contains(&"clan_gap"));
    assert_eq!(wanted["edition"]["set"], json!({"lead": 0}));
}

#[test]
fn a_game_that_all_lose_together_is_too_hard_and_is_told_that_it_has_no_decisions() {
    let (report, page) = report(&Sandbox::new(), QUEST, "");
    assert_eq!(topics(&report), ["too_hard"]);
    let wins = number(&report["metrics"]["win_rate"]["value"]);
    assert!((wins - 1.0 / 36.0).abs() < 0.005, "{wins}");
    assert!(page.contains("no decisions"), "{page}");
}
