//! A small game whose figures can be worked out by hand, for the tests of the commands.

use serde_json::Value as Json;

use crate::sandbox::{Sandbox, number};

/// With `bold`, a player's mean score is 3 + 4 × 10 × 0.25 = 13.
pub const GAME: &str = r#""""Play four stalls at a fair.

Everyone starts with {start} points, and tips {tip}.
"""

from dataclasses import dataclass

from evenodds import choose, game, happens, rounds, rule, sheet


@dataclass
class Prize:
    name: str
    worth: int
    odds: float = 0.5


@dataclass
class Player:
    score: int = 0
    tipped: float = 0.0


game(seats=2, fewest=2, most=4, strategies=["bold.toml"])
start = rule(3, "the points at the start", low=-5, high=9, by_seat=True)
tip = rule(0.5, "what a player tips", low=-1.0, high=2.0)
prizes = sheet("prizes.csv", Prize)


def play(players):
    for seat, me in enumerate(players):
        me.score = start[seat]
        me.tipped = tip
    for _ in rounds(4):
        for me in players:
            prize = choose(me, "take", prizes)
            if happens(prize.odds):
                print(me, "wins the", prize.name)
                me.score += prize.worth
    best = max(player.score for player in players)
    return [player for player in players if player.score == best]
"#;

pub const SHEET: &str = "Name,Worth,Odds\nGold cup,10,0.25\nRibbon,2,\nSweet,1,1\n";

/// It takes the best prize whose odds are at least `least`.
pub const BOLD: &str = r#"game = "fair"

[params]
least = 0.0

[train]
least = "0..1"

[decide]
take = "any with highest worth if odds >= least"
"#;

/// With it, a player's score is always 3 + 4 × 1 = 7.
pub const SAFE: &str = "game = \"fair\"\n[decide]\ntake = \"sweet\"\n";

/// A folder with `fair.py` and its files in `folder`, which is empty or ends with a slash.
pub fn fair_in(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in FILES {
        sandbox.write(&format!("{folder}{name}"), text);
    }
    sandbox
}

pub const FILES: [(&str, &str); 4] = [
    ("fair.py", GAME),
    ("prizes.csv", SHEET),
    ("bold.toml", BOLD),
    ("safe.toml", SAFE),
];

/// Asserts that `expected` is within the width of the metric's interval from its value.
#[track_caller]
pub fn assert_metric(result: &Json, metric: &str, expected: f64) {
    let estimate = &result["metrics"][metric];
    let width = number(&estimate["high"]) - number(&estimate["low"]);
    let error = (number(&estimate["value"]) - expected).abs();
    assert!(
        error <= width + 1e-6,
        "{metric}: {estimate}, not {expected}"
    );
}

/// The arguments of the `evenodds` command that ends a line of `text`.
#[track_caller]
pub fn printed_command(text: &str) -> &str {
    let (_, command) = text.rsplit_once("evenodds ").expect(text);
    command.lines().next().unwrap()
}
