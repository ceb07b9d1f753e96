//! The report on raptor.

mod checks;
mod deaths;
mod fixes;
mod pace;
mod reach;
mod resources;
mod safety;
mod single_maps;
mod start;
mod terms;
mod winners;

use std::borrow::Cow;

use self::terms::{DEATHS, EXPERT, NO_WINNER, PASS_RATE, ROLL_RATE, ROUNDS_SPENT_WATCHING};
use crate::report::prelude::*;

pub(super) const REPORT: GameReport = GameReport {
    definition: &DEFINITION,
    chapters: &[
        chapter::<pace::TimeSpent>("How long, doing what?", RequiredEndings::SomeWinners),
        chapter::<deaths::Deaths>("Where do people die?", RequiredEndings::Endings),
        chapter::<safety::Safety>("What does safety cost?", RequiredEndings::SomeWinners),
        chapter::<winners::WhoWins>("Who wins?", RequiredEndings::SomeWinners),
        chapter::<resources::Resources>("Thresholds and resources", RequiredEndings::SomeWinners),
        chapter::<start::FairStart>("Is the start fair?", RequiredEndings::SomeWinners),
    ],
};

const DEFINITION: ReportDefinition = ReportDefinition {
    players: Some(BundledPlayers {
        casual: "balanced",
        casual_habits: "explore for points, roll once the risk seems fair or the map has nothing \
                        left, and never concede",
        strong: EXPERT,
    }),
    glossary: "Two words here are ours. A cache is a one-off resource: it has one point, for \
               whoever takes it first. A spring is a shared resource: it has one point for every \
               player.",
    details: Cow::Borrowed(&[NamedQuantity::count("points", "haul of a player", "point")]),
    parts: &["death_rate", "points"],
    headlines: Cow::Borrowed(&[
        LENGTH,
        DEATHS,
        PASS_RATE,
        NO_WINNER,
        ROUNDS_SPENT_WATCHING,
        ROLL_RATE,
        SEAT_GAP,
        UNFINISHED,
    ]),
    checks: Cow::Borrowed(checks::ALL),
    causes: &[
        &["length", "watching", "rolls", "tail", "unfinished"],
        &["deaths", "no_winner", "walkovers"],
        &["start_squares", "set_up"],
        &["seats", "set_up"],
    ],
    fixes: fixes::fixes_for_check,
    describe_rule_value,
    seats_differ: |_| false,
    team_keys: &[],
    workload: Workload {
        usual_turns: 600.0,
        sample_games: 40_000,
        samples: 130,
        search_samples: 80,
        search_candidates: 16_000,
        metrics: checks::metrics,
    },
};

fn describe_rule_value(key: &str, value: &str) -> Option<String> {
    let chance = value.parse().map(exact_percent).unwrap_or_default();
    let clause = match (key, value) {
        ("sight", "0") => "players see only the square that they stand on",
        ("sight", "1") => "players see the squares next to them",
        ("sight", _) => &format!("players see {value} squares around them"),
        ("map.known", "true") => "players know the whole map from the start",
        ("map.known", _) => "the map starts hidden",
        ("diagonal", "false") => "players may not step diagonally",
        ("diagonal", _) => "players may step diagonally",
        ("map.caches", _) => &format!(
            "the map has {}",
            format_args!("{} (one-off resources)", with_noun(value, "cache"))
        ),
        ("map.springs", _) => &format!(
            "the map has {}",
            format_args!("{} (shared resources)", with_noun(value, "spring"))
        ),
        ("map.sites", "1") => "the map has 1 village, farm or person",
        ("map.sites", _) => &format!("the map has {value} villages, farms and people"),
        ("map.monsters", _) => &format!("the map has {}", with_noun(value, "monster")),
        ("monster_delay", _) => &format!("a monster costs {}", with_noun(value, "turn")),
        ("site.reward", _) => &format!("{chance} of talks earn a point"),
        ("site.continues", _) => &format!("{chance} of talks can go on"),
        ("site.free_move", _) => &format!("{chance} of talks leave time to move"),
        ("map.files", _) => "the map is scattered anew for each game",
        _ => return None,
    };
    Some(clause.into())
}
