//! The report on raptor.

mod deaths;
mod fixes;
mod pace;
mod reach;
mod resources;
mod safety;
mod start;
mod terms;
mod winners;

use self::terms::{DEATHS, NO_WINNER, ROLLS, WATCHING};
use crate::report::prelude::*;

pub(super) const REPORT: GameReport = GameReport {
    definition: &DEFINITION,
    sections: &[pace::section, safety::section, winners::section, deaths::section, resources::section, start::section],
};

const DEFINITION: ReportDefinition = ReportDefinition {
    casual: ("balanced", "explore for points, and roll once the risk seems fair or the map has nothing left"),
    headlines: &[LENGTH, DEATHS, NO_WINNER, WATCHING, ROLLS, SEAT_GAP, UNFINISHED],
    questions: &[
        Question { topic: "thresholds", asks: "Is a threshold out of nearly every player's reach?" },
        Question { topic: "watching", asks: "Do players spend long watching?" },
        Question { topic: "rolls", asks: "Do nearly all turns pass without a roll?" },
        Question { topic: "deaths", asks: "Are many players eaten?" },
        Question { topic: "no_winner", asks: "Do many games have no winner?" },
        Question { topic: "walkovers", asks: "Are many games won with every rival eaten?" },
        Question { topic: "rushing", asks: "Does ignoring the map beat exploring it?" },
        Question { topic: "exploring", asks: "Is ignoring the map hopeless?" },
    ],
    fixes: fixes::aimed_at,
    reading,
    seats_differ: |_| false,
    side_keys: &[],
    long_game: 60.0,
    usual_turns: 600.0,
    table_games: 200_000,
    change_games: 50_000,
    all_games: 5_300_000,
};

fn reading(key: &str, value: &str) -> Option<String> {
    let chance = || value.parse().map_or_else(|_| value.into(), round_percent);
    Some(match (key, value) {
        ("sight", "0") => "players see only the square that they stand on".into(),
        ("sight", "1") => "players see the squares next to them".into(),
        ("sight", _) => format!("players see {value} squares around them"),
        ("map.known", "true") => "players know the whole map from the start".into(),
        ("map.known", _) => "the map starts hidden".into(),
        ("diagonal", "false") => "players may not step diagonally".into(),
        ("diagonal", _) => "players may step diagonally".into(),
        ("map.caches", _) => format!("the map has {value} one-off resources"),
        ("map.springs", _) => format!("the map has {value} shared resources"),
        ("map.sites", _) => format!("the map has {value} villages, farms and people"),
        ("map.monsters", _) => format!("the map has {value} monsters"),
        ("monster_delay", _) => format!("a monster costs {value} turns"),
        ("site.reward", _) => format!("{} of talks earn a point", chance()),
        ("site.continues", _) => format!("{} of talks can go on", chance()),
        ("site.free_move", _) => format!("{} of talks leave time to move", chance()),
        ("map.files", _) => "the map is scattered anew for each game".into(),
        _ => return None,
    })
}
