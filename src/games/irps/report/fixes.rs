//! The rule changes that are worth trying against each fault.

use crate::report::prelude::*;

/// One of the characters that are drawn most often.
const COMMON_CHARACTER: &str = "3B 2R 1G";

pub(super) fn aimed_at(topic: &str, table: &Scenario) -> Vec<Fix> {
    let ace = |step: i64| {
        let ace = table.integer("difficulty.ace") + step;
        let verb = if step < 0 { "Lower" } else { "Raise" };
        Fix::new(format!("{verb} the aces' difficulty to {ace}"), [("difficulty.ace", ace)])
    };
    let dice = |more: i64| {
        let dice = table.integer("base_dice") + more;
        Fix::new(
            format!("Start every roll from {}", if dice == 1 { "1 die".into() } else { format!("{dice} dice") }),
            [("base_dice", dice)],
        )
    };
    let retries = table.integer("retry_dice") + 1;
    let more_retries =
        Fix::new(format!("Raise the extra dice after a failure to {retries}"), [("retry_dice", retries)]);
    let no_duels = Fix::new("Drop the duels", [("duels", false)]).losing("Nobody fights any more.");
    let safe_aces = Fix::new("Fight no duels on the aces", [("duel.on_aces", false)]);
    let fall_further = Fix::new("Have the loser of a duel fall back 2 cards", [("duel.fall_back", 2)]);
    let stay_on_ace = Fix::new("Forbid sideways moves between aces", [("ace_sideways", false)]);
    let few_pips = Fix::new("Count at most 4 pips in a suit", [("max_pips", 4)]);
    let no_sideways =
        Fix::new("Forbid sideways moves", [("sideways", false)]).losing("Players can no longer change lanes.");
    // One more than there are seats, so that a list holds for a guest too.
    let seats = (table.player_names().len() + 1).min(MAX_PLAYERS);
    let alike = RuleValue::from_iter(vec![COMMON_CHARACTER; seats]).to_string();
    let same_character = Fix::new("Give everyone the same character", [("characters", alike)])
        .losing("Characters are no longer drawn, and differ only in their stories.");
    match topic {
        "seats" => {
            let last_round = Fix::new("Play the last round out", [("finish", "round")]);
            let by_seat = RuleValue::from_iter((1..=seats).map(|seat| seat / 2)).to_string();
            let opening_dice = Fix::new("Give later seats extra dice in their first roll", [("opening_dice", by_seat)]);
            let last_picks = Fix::new("Let the last seat pick its path first", [("path_order", "reverse")]);
            let fixes = [last_round, opening_dice, last_picks, safe_aces, fall_further, no_duels];
            fixes.into_iter().chain(no_favour(table)).collect()
        }
        "characters" => vec![dice(1), dice(2), ace(-4), ace(-8), few_pips, stay_on_ace, no_sideways, same_character],
        "set_up" => vec![dice(1), dice(2), ace(-8), few_pips, same_character],
        "length" | "tail" | "unfinished" => vec![dice(1), ace(-4), ace(-8), more_retries, safe_aces],
        "stalls" | "duels" => vec![safe_aces, fall_further, ace(-4), no_duels],
        "runaway" => vec![ace(4), ace(8)],
        "finale" => vec![ace(-4), ace(-8), safe_aces],
        "skill" => vec![dice(-1), ace(4)],
        _ => Vec::new(),
    }
}

fn no_favour(table: &Scenario) -> Option<Fix> {
    let by_seat: Vec<_> =
        ["gm.attribute_chance", "gm.flair_chance"].into_iter().filter(|key| table.value(key).is_list()).collect();
    (by_seat.len() > 1).then(|| Fix::new("Have the GM favour nobody", by_seat.into_iter().map(|key| (key, 0))))
}
