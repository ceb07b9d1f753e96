//! The changes to raptor's rules that are worth trying against each fault.

use super::terms::{has_map_files, threshold_keys};
use crate::report::prelude::*;

/// We assume that most players gather at least this fraction of the mean number of points. The
/// value is our judgement, and was not measured.
const COMMON_POINTS_TO_MEAN_RATIO: f64 = 0.85;

/// Lists the rule changes to try against a fault of the check named `topic`. Odds that the designer
/// has listed square by square are deliberate, so no fix changes them.
pub(super) fn fixes_for_check(topic: &str, rules: &Scenario, evidence: &PlayedTable) -> Vec<Fix> {
    let cheaper = Fix::new(
        "halve the points needed for better odds",
        scaled_thresholds(rules, 50),
    );
    let squares = rules.integer("squares");
    let shorter = track_length_fix(squares - squares / 3);
    let longer = track_length_fix(squares + 3);
    let mut fixes = Vec::new();
    match topic {
        "length" | "watching" | "rolls" | "tail" | "unfinished" => {
            let sight = rules.integer("sight");
            let last_rounds = Fix::set(
                "end the game 5 rounds after the first pass",
                "last_rounds",
                5,
            );
            fixes.extend(share_all_resources_fix(rules));
            fixes.extend([
                sight_range_fix(sight + 1),
                sight_range_fix(sight + 2),
                last_rounds,
                cheaper,
            ]);
        }
        "deaths" | "no_winner" | "walkovers" => {
            let extra_life = Fix::set(
                "give everyone one more life",
                "lives",
                rules.integer("lives") + 1,
            );
            fixes.extend(
                midpoint_of_rule_values(rules, "odds.better", "odds.best")
                    .map(|limit| odds_fix("odds.better", "middle", limit)),
            );
            fixes.extend([extra_life, shorter, cheaper]);
        }
        "start_squares" | "set_up" => fixes.extend([
            start_area_fix(
                rules,
                "start everyone in the 3 by 3 squares of the corner",
                3,
                3,
            ),
            start_area_fix(rules, "start everyone on the south edge", i64::MAX, 1),
            start_area_fix(rules, "start everyone on the same square", 1, 1)
                .with_loss("Nobody rolls for a start square any more."),
        ]),
        "rushing" => {
            fixes.extend(
                rules
                    .value("odds.base")
                    .as_i64()
                    .map(|limit| odds_fix("odds.base", "worst", limit - 5)),
            );
            fixes.push(longer);
        }
        "exploring" => {
            fixes.extend(
                midpoint_of_rule_values(rules, "odds.base", "odds.better")
                    .map(|limit| odds_fix("odds.base", "worst", limit)),
            );
            fixes.push(shorter);
        }
        "seats" => {
            fixes.extend(share_all_resources_fix(rules));
            fixes.push(longer);
        }
        "thresholds" => fixes.extend(reachable_thresholds_fix(evidence)),
        _ => {}
    }
    fixes
}

/// Scales each threshold (the points needed for better odds) to `percent` of its value, rounded up.
/// Returns the keys whose values change, with their new values.
pub(super) fn scaled_thresholds(table: &Scenario, percent: i64) -> RuleChanges {
    let scaled = threshold_keys(table)
        .iter()
        .map(|&key| (key, (table.integer(key) * percent + 99) / 100));
    scaled
        .filter(|&(key, points)| points != table.integer(key))
        .collect()
}

/// Makes a fix that lowers the thresholds (the points needed for better odds) to what most players
/// gather if they search the whole map. `thorough` holds such players' results.
fn reachable_thresholds_fix(thorough: &PlayedTable) -> Option<Fix> {
    let most = (COMMON_POINTS_TO_MEAN_RATIO * thorough.get("points").value) as i64;
    let too_high = threshold_keys(&thorough.table)
        .iter()
        .filter(|key| thorough.table.integer(key) > most);
    let says = format!(
        "ask for no more than {}, which most players can gather",
        counted(most as u64, "point")
    );
    (most > 1).then(|| Fix::new(says, too_high.map(|&key| (key, most))))
}

fn share_all_resources_fix(rules: &Scenario) -> Option<Fix> {
    let resources = rules.integer("map.caches") + rules.integer("map.springs");
    let fix = Fix::new(
        "make every resource a shared one",
        [("map.caches", 0), ("map.springs", resources)],
    );
    (!has_map_files(rules)).then_some(fix)
}

fn sight_range_fix(squares: i64) -> Fix {
    let seen = if squares == 1 {
        "the squares next to".into()
    } else {
        format!("{squares} squares around")
    };
    Fix::set(format!("let players see {seen} them"), "sight", squares)
}

fn start_area_fix(rules: &Scenario, says: &str, width: i64, depth: i64) -> Fix {
    Fix::new(
        says,
        [("start.x", width), ("start.y", depth)]
            .map(|(key, most)| (key, most.min(rules.integer(key)))),
    )
}

fn track_length_fix(squares: i64) -> Fix {
    Fix::set(
        format!("make the track {} long", counted(squares as u64, "square")),
        "squares",
        squares,
    )
}

fn odds_fix(key: &str, which: &str, limit: i64) -> Fix {
    Fix::set(format!("make the {which} odds {limit}%"), key, limit)
}

/// Gives the number halfway between the values of two keys, or `None` if either value is a list.
fn midpoint_of_rule_values(rules: &Scenario, low: &str, high: &str) -> Option<i64> {
    Some((rules.value(low).as_i64()? + rules.value(high).as_i64()? + 1) / 2)
}
