//! The report on irps.

mod draw;
mod fixes;
mod gm;
mod order;
mod set_up;
mod skill;
mod solo;
mod tension;
mod terms;

use self::terms::{CHARACTER_GAP, COMEBACKS, DUELS};
use crate::report::prelude::*;

pub(super) const REPORT: GameReport = GameReport {
    definition: &DEFINITION,
    sections: &[
        draw::section,
        skill::section,
        order::section,
        set_up::section,
        tension::section,
        gm::difficulties,
        gm::favour,
    ],
};

const DEFINITION: ReportDefinition = ReportDefinition {
    casual: ("greedy", "start in the lane that looks easiest, and move sideways only when they are badly stuck"),
    headlines: &[LENGTH, SEAT_GAP, CHARACTER_GAP, COMEBACKS, DUELS, UNFINISHED],
    questions: &[
        Question { topic: "characters", asks: "Does one kind of character win more than another?" },
        Question { topic: "skill", asks: "Does a player who makes no choices keep up with experts?" },
        Question { topic: "sidesteps", asks: "Do sideways moves speed the game up, against the rules' warning?" },
        Question { topic: "runaway", asks: "Is the game over once someone reaches an ace?" },
        Question { topic: "finale", asks: "Does the first to reach an ace usually lose?" },
        Question { topic: "duels", asks: "Is there more than a duel a round?" },
    ],
    fixes: fixes::aimed_at,
    reading,
    seats_differ: |table| table.value("characters").as_array().is_some_and(|all| all.iter().any(|one| *one != all[0])),
    side_keys: &["teams"],
    long_game: 40.0,
    usual_turns: 80.0,
    table_games: 1_000_000,
    change_games: 400_000,
    all_games: 26_000_000,
};

fn reading(key: &str, value: &str) -> Option<String> {
    let chance = || value.parse().map_or_else(|_| value.into(), round_percent);
    Some(match (key, value) {
        ("auto_advance", "0") => "failing never earns a free step".into(),
        ("auto_advance", _) => format!("a free step takes {value} failures in a row"),
        ("blocked_leap", "forbid") => "a face card in the way forbids the leap".into(),
        ("blocked_leap", _) => "a leap stops on a face card in its way".into(),
        ("sideways_retry", "false") => "failing sideways earns no extra die".into(),
        ("sideways_retry", _) => "failing sideways earns an extra die".into(),
        ("ace_sideways", "false") => "a player on an ace may not move sideways".into(),
        ("ace_sideways", _) => "a player on an ace may move sideways".into(),
        ("teams", "pairs") => "players form teams of two".into(),
        ("teams", "all") => "all play as one team".into(),
        ("teams", _) => "there are no teams".into(),
        ("team_win", "all") => "a whole team must finish".into(),
        ("team_win", _) => "one member's finish wins for a team".into(),
        ("gm.attribute_chance", _) => format!("each piece earns a bonus die on {} of rolls", chance()),
        ("gm.flair_chance", _) => format!("a good description earns a bonus die on {} of rolls", chance()),
        ("board", _) => "the board is dealt anew for each game".into(),
        ("characters", _) => "characters are drawn anew for each game".into(),
        _ => return None,
    })
}
