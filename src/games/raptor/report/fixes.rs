//! The rule changes that are worth trying against each fault.

use super::terms::thresholds;
use crate::report::prelude::*;

pub(super) fn aimed_at(topic: &str, table: &Scenario) -> Vec<Fix> {
    let sight = |more: i64| match table.integer("sight") + more {
        1 => Fix::new("Let players see the squares next to them", [("sight", 1)]),
        sight => Fix::new(format!("Let players see {sight} squares around them"), [("sight", sight)]),
    };
    let last_rounds = Fix::new("End the game 5 rounds after the first pass", [("last_rounds", 5)]);
    let second_life = Fix::new("Give everyone one more life", [("lives", table.integer("lives") + 1)]);
    let start = |says: &str, [x, y]: [i64; 2]| {
        Fix::new(says, [("start.x", x), ("start.y", y)].map(|(key, most)| (key, most.min(table.integer(key)))))
    };
    let cheaper = Fix::new("Halve the points needed for better odds", scaled_thresholds(table, 50));
    let resources = table.integer("map.caches") + table.integer("map.springs");
    let shared = Fix::new("Make every resource a shared one", [("map.caches", 0), ("map.springs", resources)]);
    let shared = table.value("map.files").is_unset().then_some(shared);
    // Odds that differ from square to square are the designer's own curve, so they get no such fix.
    let limit = |key: &str| table.value(key).as_i64();
    let odds = |key: &str, which: &str, limit: i64| Fix::new(format!("Make the {which} odds {limit}%"), [(key, limit)]);
    let halfway = |low: &str, high: &str| Some((limit(low)? + limit(high)? + 1) / 2);
    let safer = halfway("odds.better", "odds.best").map(|limit| odds("odds.better", "middle", limit));
    let kinder = halfway("odds.base", "odds.better").map(|limit| odds("odds.base", "worst", limit));
    let harsher = limit("odds.base").map(|limit| odds("odds.base", "worst", limit - 5));
    let squares = table.integer("squares");
    let track = |squares: i64| {
        Fix::new(format!("Make the track {} long", counted(squares as u64, "square")), [("squares", squares)])
    };
    match topic {
        "length" | "watching" | "rolls" | "tail" | "unfinished" => {
            shared.into_iter().chain([sight(1), sight(2), last_rounds, cheaper]).collect()
        }
        "deaths" | "no_winner" | "walkovers" => {
            safer.into_iter().chain([second_life, track(squares - squares / 3), cheaper]).collect()
        }
        "start_squares" | "set_up" => vec![
            start("Start everyone in the 3 by 3 squares of the corner", [3, 3]),
            start("Start everyone on the south edge", [i64::MAX, 1]),
            start("Start everyone on the same square", [1, 1]).losing("Nobody rolls for a start square any more."),
        ],
        "rushing" => harsher.into_iter().chain([track(squares + 3)]).collect(),
        "exploring" => kinder.into_iter().chain([track(squares - squares / 3)]).collect(),
        "seats" => shared.into_iter().chain([track(squares + 3)]).collect(),
        _ => Vec::new(),
    }
}

/// The thresholds that change when all are taken at `percent` of their size, rounded up.
pub(super) fn scaled_thresholds(table: &Scenario, percent: i64) -> Vec<(&'static str, i64)> {
    let scaled = thresholds(table).iter().map(|&key| (key, (table.integer(key) * percent + 99) / 100));
    scaled.filter(|&(key, points)| points != table.integer(key)).collect()
}
