//! The rule changes that are worth trying against each finding.

use crate::report::fixes::Fix;
use crate::report::study::{value, whole};
use crate::scenario::Scenario;

pub(super) fn aimed_at(topic: &str, table: &Scenario) -> Vec<Fix> {
    let ace = |step: i64| {
        let ace = whole(table, "difficulty.ace") + step;
        Fix::new(
            format!("{} the aces' difficulty to {ace}", if step < 0 { "Lower" } else { "Raise" }),
            [("difficulty.ace", ace)],
        )
    };
    let dice = whole(table, "base_dice") + 1;
    let more_dice = Fix::new(format!("Start every roll from {dice} dice"), [("base_dice", dice)]);
    let no_duels = Fix::new("Drop the duels", [("duels", false)]);
    let stay_on_ace = Fix::new("Forbid sideways moves between aces", [("ace_sideways", false)]);
    let retries = whole(table, "retry_dice") + 1;
    let more_retries =
        Fix::new(format!("Raise the extra dice after a failure to {retries}"), [("retry_dice", retries)]);
    match topic {
        "seats" => for_seats(table),
        "characters" => vec![more_dice, ace(-4), more_retries, stay_on_ace],
        "length" | "unfinished" => vec![more_dice, ace(-4), more_retries, no_duels],
        "runaway" => vec![ace(4), ace(8)],
        "finale" => vec![ace(-4), ace(-8), no_duels],
        "duels" => vec![ace(-4), stay_on_ace, more_dice],
        _ => Vec::new(),
    }
}

pub(super) fn for_seats(table: &Scenario) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if value(table, "finish") != "round" {
        fixes.push(Fix::new("Play the last round out", [("finish", "round")]));
        if value(table, "duels") == true {
            fixes.push(Fix::new(
                "Play the last round out, and drop the duels",
                [("finish", "round"), ("duels", "false")],
            ));
        }
    }
    fixes.push(Fix::new("Drop the duels", [("duels", false)]));
    let by_seat: Vec<_> =
        ["gm.attribute_chance", "gm.flair_chance"].into_iter().filter(|key| value(table, key).is_array()).collect();
    if !by_seat.is_empty() {
        fixes.push(Fix::new("Have the GM favour nobody", by_seat.into_iter().map(|key| (key, 0))));
    }
    fixes
}
