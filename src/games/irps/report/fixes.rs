//! The rule changes that are worth trying against each finding.

use crate::report::prelude::*;

pub(super) fn aimed_at(topic: &str, table: &Scenario) -> Vec<Fix> {
    let ace = |step: i64| {
        let ace = table.integer("difficulty.ace") + step;
        let verb = if step < 0 { "Lower" } else { "Raise" };
        Fix::new(format!("{verb} the aces' difficulty to {ace}"), [("difficulty.ace", ace)])
    };
    let dice = table.integer("base_dice") + 1;
    let more_dice = Fix::new(format!("Start every roll from {dice} dice"), [("base_dice", dice)]);
    let no_duels = Fix::new("Drop the duels", [("duels", false)]);
    let stay_on_ace = Fix::new("Forbid sideways moves between aces", [("ace_sideways", false)]);
    let retries = table.integer("retry_dice") + 1;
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
    if table.value("finish") != "round" {
        fixes.push(Fix::new("Play the last round out", [("finish", "round")]));
        if table.value("duels") == true {
            let both = [("finish", "round"), ("duels", "false")];
            fixes.push(Fix::new("Play the last round out, and drop the duels", both));
        }
    }
    fixes.push(Fix::new("Drop the duels", [("duels", false)]));
    let by_seat: Vec<_> =
        ["gm.attribute_chance", "gm.flair_chance"].into_iter().filter(|key| table.value(key).is_array()).collect();
    if !by_seat.is_empty() {
        fixes.push(Fix::new("Have the GM favour nobody", by_seat.into_iter().map(|key| (key, 0))));
    }
    fixes
}
