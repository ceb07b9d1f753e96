//! The changes to irps's rules that are worth trying against each fault.

use crate::report::prelude::*;

/// The character that one fix gives to every player. Its split of pips among colours (3+2+1) is the
/// one that is drawn most often.
const COMMON_CHARACTER: &str = "3B 2R 1G";

pub(super) fn fixes_for_check(topic: &str, rules: &Scenario, _: &PlayedTable) -> Vec<Fix> {
    let no_duels = Fix::set("drop the duels", "duels", false).with_loss("Nobody fights any more.");
    let safe_aces = Fix::set("fight no duels on the aces", "duel.on_aces", false);
    let fall_further = Fix::set(
        "have the loser of a duel fall back 2 cards",
        "duel.fall_back",
        2,
    );
    let few_pips = Fix::set("count at most 4 pips in a suit", "max_pips", 4);
    // A rule whose value lists one entry for each seat gets a spare entry, since the edition is
    // also tested with one more player.
    let seats = (rules.player_names().len() + 1).min(MAX_PLAYERS);
    let alike = RuleValue::from_iter(vec![COMMON_CHARACTER; seats]);
    let same_character = Fix::set("give everyone the same character", "characters", alike)
        .with_loss("Characters are no longer drawn, and differ only in their stories.");
    match topic {
        "seats" => {
            let opening_dice = RuleValue::from_iter((1..=seats).map(|seat| seat / 2));
            let mut fixes = vec![
                Fix::set("play the last round out", "finish", "round"),
                Fix::set(
                    "give later seats extra dice in their first roll",
                    "opening_dice",
                    opening_dice,
                ),
                Fix::set(
                    "let the last seat pick its path first",
                    "path_order",
                    "reverse",
                ),
                safe_aces,
                fall_further,
                no_duels,
            ];
            let chances = ["gm.attribute_chance", "gm.flair_chance"];
            if chances.iter().all(|key| rules.value(key).is_list()) {
                fixes.push(Fix::new(
                    "have the GM favour nobody",
                    chances.map(|key| (key, 0)),
                ));
            }
            fixes
        }
        "characters" => vec![
            base_dice_fix(rules, 1),
            base_dice_fix(rules, 2),
            ace_difficulty_fix(rules, -4),
            ace_difficulty_fix(rules, -8),
            few_pips,
            Fix::set("forbid sideways moves between aces", "ace_sideways", false),
            Fix::set("forbid sideways moves", "sideways", false)
                .with_loss("Players can no longer change lanes."),
            same_character,
        ],
        "set_up" => vec![
            base_dice_fix(rules, 1),
            base_dice_fix(rules, 2),
            ace_difficulty_fix(rules, -8),
            few_pips,
            same_character,
        ],
        "length" | "tail" | "unfinished" => {
            let dice = rules.integer("retry_dice") + 1;
            let retries = Fix::set(
                format!("raise the extra dice after a failure to {dice}"),
                "retry_dice",
                dice,
            );
            vec![
                base_dice_fix(rules, 1),
                ace_difficulty_fix(rules, -4),
                ace_difficulty_fix(rules, -8),
                retries,
                safe_aces,
            ]
        }
        "stalls" | "duels" => vec![
            safe_aces,
            fall_further,
            ace_difficulty_fix(rules, -4),
            no_duels,
        ],
        "runaway" => vec![ace_difficulty_fix(rules, 4), ace_difficulty_fix(rules, 8)],
        "finale" => vec![
            ace_difficulty_fix(rules, -4),
            ace_difficulty_fix(rules, -8),
            safe_aces,
        ],
        "skill" => vec![base_dice_fix(rules, -1), ace_difficulty_fix(rules, 4)],
        _ => Vec::new(),
    }
}

fn ace_difficulty_fix(rules: &Scenario, step: i64) -> Fix {
    let difficulty = rules.integer("difficulty.ace") + step;
    let verb = if step < 0 { "lower" } else { "raise" };
    Fix::set(
        format!("{verb} the aces' difficulty to {difficulty}"),
        "difficulty.ace",
        difficulty,
    )
}

fn base_dice_fix(rules: &Scenario, step: i64) -> Fix {
    let dice = rules.integer("base_dice") + step;
    let noun = if dice == 1 { "die" } else { "dice" };
    Fix::set(
        format!("start every roll from {dice} {noun}"),
        "base_dice",
        dice,
    )
}
