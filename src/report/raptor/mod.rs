//! The report on raptor.

mod deaths;
mod fixes;
mod pace;
mod reach;
mod resources;
mod safety;
mod start;
mod winners;

use super::guide::{Guide, Headline, LENGTH, SEAT_GAP, UNFINISHED};
use super::questions::Question;
use super::words::round_percent;

pub(super) const GUIDE: Guide = Guide {
    game: "raptor",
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
    sections: &[pace::section, safety::section, winners::section, deaths::section, resources::section, start::section],
    fixes: fixes::aimed_at,
    reading,
    seats_differ: |_| false,
    long_game: 60.0,
    usual_turns: 600.0,
    table_games: 200_000,
    change_games: 50_000,
};

const DEATHS: Headline = Headline::new("death_rate", "the share of players eaten", "");
const NO_WINNER: Headline = Headline::new("no_winner_rate", "the share of games with no winner", "");
const WATCHING: Headline = Headline::new("rounds_out", "a player's time spent watching", " rounds");
const ROLLS: Headline = Headline::new("roll_rate", "the share of turns with a roll", "");

/// The keys of the points that buy better odds, tier by tier.
const THRESHOLDS: [&str; 6] =
    ["tier1.better", "tier1.best", "tier2.better", "tier2.best", "tier3.better", "tier3.best"];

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
