//! The rule changes that are worth trying against each finding.

use super::terms::thresholds;
use crate::report::prelude::*;

pub(super) fn aimed_at(topic: &str, table: &Scenario) -> Vec<Fix> {
    let sight = match table.integer("sight") + 1 {
        1 => Fix::new("Let players see the squares next to them", [("sight", 1)]),
        sight => Fix::new(format!("Let players see {sight} squares around them"), [("sight", sight)]),
    };
    let cheaper = Fix::new("Halve the points needed for better odds", scaled_thresholds(table, 50));
    let springs = table.integer("map.springs") + 10;
    let richer = Fix::new(format!("Put {springs} shared resources on the map"), [("map.springs", springs)]);
    let richer = table.value("map.files").is_null().then_some(richer);
    // Odds that differ from square to square are the designer's own curve, so they get no such fix.
    let limit = |key: &str| table.value(key).as_i64();
    let odds = |key: &str, which: &str, limit: i64| Fix::new(format!("Make the {which} odds {limit}%"), [(key, limit)]);
    let halfway = |low: &str, high: &str| Some((limit(low)? + limit(high)? + 1) / 2);
    let safer = halfway("odds.better", "odds.best").map(|limit| odds("odds.better", "middle", limit));
    let kinder = halfway("odds.base", "odds.better").map(|limit| odds("odds.base", "worst", limit));
    let harsher = limit("odds.base").map(|limit| odds("odds.base", "worst", limit - 5));
    let squares = table.integer("squares");
    let track = |squares: i64| Fix::new(format!("Make the track {squares} squares long"), [("squares", squares)]);
    match topic {
        "length" | "watching" | "rolls" | "unfinished" => [sight, cheaper].into_iter().chain(richer).collect(),
        "deaths" | "no_winner" | "walkovers" => {
            safer.into_iter().chain([track(squares - squares / 3), cheaper]).collect()
        }
        "rushing" => harsher.into_iter().chain([track(squares + 3)]).collect(),
        "exploring" => kinder.into_iter().chain([track(squares - squares / 3)]).collect(),
        "seats" => vec![track(squares + 3)],
        _ => Vec::new(),
    }
}

/// The thresholds that change when all are taken at `percent` of their size, rounded up.
pub(super) fn scaled_thresholds(table: &Scenario, percent: i64) -> Vec<(&'static str, i64)> {
    let scaled = thresholds(table).iter().map(|&key| (key, (table.integer(key) * percent + 99) / 100));
    scaled.filter(|&(key, points)| points != table.integer(key)).collect()
}
