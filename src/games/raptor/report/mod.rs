//! The report on raptor.

mod checks;
mod deaths;
mod fixes;
mod pace;
mod reach;
mod resources;
mod safety;
mod start;
mod terms;
mod winners;

use self::terms::{DEATHS, NO_WINNER, PASSES, ROLLS, WATCHING};
use crate::report::prelude::*;

pub(super) const REPORT: GameReport = GameReport {
    definition: &DEFINITION,
    sections: &[
        GameSection("How long, doing what?", Needs::SomeWinners, pace::section),
        GameSection("Where do people die?", Needs::Endings, deaths::section),
        GameSection("What does safety cost?", Needs::SomeWinners, safety::section),
        GameSection("Who wins?", Needs::SomeWinners, winners::section),
        GameSection("Thresholds and resources", Needs::SomeWinners, resources::section),
        GameSection("Is the start fair?", Needs::SomeWinners, start::section),
    ],
};

const DEFINITION: ReportDefinition = ReportDefinition {
    casual: (
        "balanced",
        "explore for points, roll once the risk seems fair or the map has nothing left, and never concede",
    ),
    headlines: &[LENGTH, DEATHS, PASSES, NO_WINNER, WATCHING, ROLLS, SEAT_GAP, UNFINISHED],
    checks: checks::ALL,
    causes: &[
        &["length", "watching", "rolls", "tail", "unfinished"],
        &["deaths", "no_winner", "walkovers"],
        &["start_squares", "set_up"],
        &["seats", "set_up"],
    ],
    fixes: fixes::aimed_at,
    reading,
    seats_differ: |_| false,
    side_keys: &[],
    workload: Workload { usual_turns: 600.0, table_games: 40_000, tables: 130, metrics: checks::metrics },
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
        ("map.caches", _) => format!("the map has {}", counting(value.into(), " one-off resources")),
        ("map.springs", _) => format!("the map has {}", counting(value.into(), " shared resources")),
        ("map.sites", "1") => "the map has 1 village, farm or person".into(),
        ("map.sites", _) => format!("the map has {value} villages, farms and people"),
        ("map.monsters", _) => format!("the map has {}", counting(value.into(), " monsters")),
        ("monster_delay", _) => format!("a monster costs {}", counting(value.into(), " turns")),
        ("site.reward", _) => format!("{} of talks earn a point", chance()),
        ("site.continues", _) => format!("{} of talks can go on", chance()),
        ("site.free_move", _) => format!("{} of talks leave time to move", chance()),
        ("map.files", _) => "the map is scattered anew for each game".into(),
        _ => return None,
    })
}
