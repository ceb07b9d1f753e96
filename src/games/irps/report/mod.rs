//! The report on irps.

mod characters;
mod checks;
mod fixes;
mod gm;
mod order;
mod skill;
mod solo;
mod tension;
mod terms;

use std::borrow::Cow;

use self::terms::{CHARACTER_GAP, COMEBACKS, DUELS, EXPERT, LOTS};
use crate::report::prelude::*;

pub(super) const REPORT: GameReport = GameReport {
    definition: &DEFINITION,
    chapters: &[
        chapter::<characters::CharacterDraw>("Is the draw fair?", RequiredEndings::MostWon),
        chapter::<characters::SetUpLuck>("Is it decided at set-up?", RequiredEndings::MostWon),
        chapter::<skill::Skill>("Does skill matter?", RequiredEndings::MostWon),
        chapter::<order::SeatOrder>("Does the order matter?", RequiredEndings::MostWon),
        chapter::<tension::Tension>("Length and tension", RequiredEndings::SomeWinners),
        chapter::<gm::Difficulties>(
            "What do the difficulties change?",
            RequiredEndings::SomeWinners,
        ),
        chapter::<gm::BonusDice>("What is the GM's favour worth?", RequiredEndings::MostWon),
    ],
};

const DEFINITION: ReportDefinition = ReportDefinition {
    players: Some(BundledPlayers {
        casual: "greedy",
        casual_habits: "start in the lane that looks easiest, and move sideways only when they \
                        are badly stuck",
        strong: EXPERT,
    }),
    glossary: "",
    headlines: Cow::Borrowed(&[
        LENGTH,
        SEAT_GAP,
        CHARACTER_GAP,
        COMEBACKS,
        DUELS,
        LOTS,
        UNFINISHED,
    ]),
    details: Cow::Borrowed(&[
        NamedQuantity::count("sidesteps", "number of sideways moves in a game", ""),
        NamedQuantity::count("leaps", "number of leaps in a game", ""),
        NamedQuantity::count("auto_advances", "number of free steps in a game", ""),
    ]),
    parts: &["duels", "sidesteps", "leaps", "auto_advances"],
    checks: Cow::Borrowed(checks::ALL),
    causes: &[
        &["stalls", "duels", "tail"],
        &["length", "tail", "unfinished"],
        &["seats", "set_up"],
    ],
    fixes: fixes::fixes_for_check,
    describe_rule_value,
    seats_differ: has_different_characters,
    team_keys: &["teams"],
    workload: Workload {
        usual_turns: 80.0,
        sample_games: 100_000,
        samples: 110,
        search_samples: 300,
        search_candidates: 16_000,
        metrics: checks::metrics,
    },
};

fn has_different_characters(table: &Scenario) -> bool {
    let characters = table.value("characters");
    let characters = characters.as_list().unwrap_or_default();
    characters
        .iter()
        .take(table.player_names().len())
        .any(|character| *character != characters[0])
}

fn describe_rule_value(key: &str, value: &str) -> Option<String> {
    let chance = value.parse().map(exact_percent).unwrap_or_default();
    let clause = match (key, value) {
        ("auto_advance", "0") => "failing never earns a free step",
        ("auto_advance", "1") => "every failure earns a free step",
        ("auto_advance", _) => &format!("a free step takes {value} failures in a row"),
        ("blocked_leap", "forbid") => "a face card in the way forbids the leap",
        ("blocked_leap", _) => "a leap stops on a face card in its way",
        ("sideways_retry", "false") => "failing sideways earns no extra die",
        ("sideways_retry", _) => "failing sideways earns an extra die",
        ("ace_sideways", "false") => "a player on an ace may not move sideways",
        ("ace_sideways", _) => "a player on an ace may move sideways",
        ("teams", "pairs") => "players form teams of two",
        ("teams", "all") => "all play as one team",
        ("teams", _) => "there are no teams",
        ("team_win", "all") => "a whole team must finish",
        ("team_win", _) => "one member's finish wins for a team",
        ("gm.attribute_chance", _) => &format!("each piece earns a bonus die on {chance} of rolls"),
        ("gm.flair_chance", _) => {
            &format!("a good description earns a bonus die on {chance} of rolls")
        }
        ("board", _) => "the board is dealt anew for each game",
        ("characters", _) => "characters are drawn anew for each game",
        _ => return None,
    };
    Some(clause.into())
}
