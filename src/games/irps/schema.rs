//! The keys, decisions, features and metrics of irps.

use crate::games::prelude::*;
use crate::model::Origin::{Gm, House, Rule, Ruling};

pub(super) const SCHEMA: Schema = Schema {
    name: "irps",
    about: "a race over a deck of cards",
    keys: KEYS,
    vocabulary: Vocabulary { decisions: DECISIONS, features: Feature::KINDS },
    metrics: METRICS,
    better_low: &["character_gap"],
    rates_of_turns: &[],
    strategies: bundled!("irps": "random", "straight", "greedy", "planner", "bully", "pacifist", "expert", "searcher"),
    default_strategy: "planner",
    default_players: 4,
    samples: &[],
    outputs: &[
        Outputs { command: "run", tables: "characters", charts: "wins_by_character" },
        Outputs { command: "solve", tables: "turns straight_turns", charts: "turns_by_lane" },
        Outputs {
            command: "report",
            tables: "alone characters teams",
            charts: "causes characters decisions difficulty_METRIC favour favourite matchups seats_by_players stuck",
        },
    ],
};

pub(super) const MAX_DIFFICULTY: i64 = 200;

/// By rank, from the two to the ace.
pub(super) const DIFFICULTY_KEYS: &[Key] = KEYS.split_at(14).0.split_at(1).1;

const fn rank(name: &'static str, meaning: &'static str) -> Key {
    Key { default: Preset::Unset("from the offset"), ..Key::integer(name, Rule, 0, [1, MAX_DIFFICULTY], meaning) }
}

#[rustfmt::skip]
const KEYS: &[Key] = &[
    Key::integer("difficulty.offset", Rule, 4, [-12, 198], "a card's difficulty is its value plus this; jack 11, queen 12, king 13"),
    rank("difficulty.2", "the difficulty of a two"),
    rank("difficulty.3", "the difficulty of a three"),
    rank("difficulty.4", "the difficulty of a four"),
    rank("difficulty.5", "the difficulty of a five"),
    rank("difficulty.6", "the difficulty of a six"),
    rank("difficulty.7", "the difficulty of a seven"),
    rank("difficulty.8", "the difficulty of an eight"),
    rank("difficulty.9", "the difficulty of a nine"),
    rank("difficulty.10", "the difficulty of a ten"),
    rank("difficulty.jack", "the difficulty of a jack"),
    rank("difficulty.queen", "the difficulty of a queen"),
    rank("difficulty.king", "the difficulty of a king"),
    Key::integer("difficulty.ace", Rule, 24, [1, MAX_DIFFICULTY], "the difficulty of an ace"),
    Key::integer("base_dice", Rule, 2, [0, 50], "the dice in every roll, before pips"),
    Key::integer("retry_dice", Rule, 1, [0, 50], "the extra dice for each failure in a row on a card"),
    Key::integer("path_length", Rule, 12, [1, 12], "the cards in a lane before its ace"),
    Key::flag("leaps", Rule, true, "a roll of twice the difficulty or more may leap"),
    Key::flag("sideways", Rule, true, "a player may attempt the card to its left or right"),
    Key::flag("duels", Rule, true, "rivals on one card duel, and the loser falls back"),
    Key::integer("face_pips.jack", Rule, 1, [0, 50], "the pips in its suit needed to leap over a jack"),
    Key::integer("face_pips.queen", Rule, 2, [0, 50], "the pips in its suit needed to leap over a queen"),
    Key::integer("face_pips.king", Rule, 3, [0, 50], "the pips in its suit needed to leap over a king"),
    Key::integer("auto_advance", Ruling, 3, [0, 200], "this many forward failures in a row give a free step; 0 is never"),
    Key::word("blocked_leap", Ruling, &["halt", "forbid"], "a leap that a face card stops ends on that card, or is not offered"),
    Key::flag("sideways_retry", Ruling, true, "sideways attempts get retry dice"),
    Key::flag("ace_sideways", Ruling, true, "a player on an ace may attempt the ace beside it"),
    Key::word("teams", Ruling, &["none", "pairs", "all"], "who plays together; `pairs` joins seats that sit opposite"),
    Key::word("team_win", Ruling, &["any", "all"], "how many of a side's members must finish"),
    Key { name: "gm.attribute_chance", origin: Gm, domain: Domain::ChanceBySeat, default: Preset::Number(0.0), meaning: "the chance of a bonus die for each of the three pieces, in every roll" },
    Key { name: "gm.flair_chance", origin: Gm, domain: Domain::ChanceBySeat, default: Preset::Number(0.0), meaning: "the chance of one more bonus die, in every roll" },
    Key::word("finish", House, &["first", "round"], "the game ends with the first to finish, or with that round"),
    Key { name: "board", origin: Gm, domain: Domain::Texts(r#"["7H KS AC", "2D 9C AH", "QS 4H AD", "10C 5D AS"]"#), default: Preset::Unset("dealt anew each game"), meaning: "four equally long lanes of cards, each ending in its only ace; sets `path_length`" },
    Key { name: "characters", origin: Gm, domain: Domain::Texts(r#"["3B 2R 1B", "random", "random", "random"]"#), default: Preset::Unset("drawn anew each game"), meaning: "by seat: a piece of each size in B, G, R or Y, or \"random\"" },
    Key { name: "setting", origin: Gm, domain: Domain::WordOrTexts(&["none", "fantasy", "mech", "steampunk"]), default: Preset::Unset("none"), meaning: "labels the colours; or four names, for blue, green, red and yellow" },
    Key::MAX_ROUNDS,
];

pub(super) const PATH: usize = 0;
pub(super) const ATTEMPT: usize = 1;
pub(super) const ADVANCE: usize = 2;

pub(super) const FORWARD: usize = 0;
pub(super) const LEFT: usize = 1;
pub(super) const RIGHT: usize = 2;

pub(super) const LEAP: usize = 1;

const DECISIONS: &[DecisionKind] = &[
    DecisionKind::new("path", &["lane1", "lane2", "lane3", "lane4"], "a lane at random", "where to start"),
    DecisionKind {
        groups: &[("sideways", 1 << LEFT | 1 << RIGHT)],
        ..DecisionKind::new("attempt", &["forward", "left", "right"], "forward", "which card to roll for")
    },
    DecisionKind::new("advance", &["step", "leap"], "leap", "how far to go after a roll that allows a leap"),
];

features! {
    Feature {
        Position "position" Number Player "the player's position, from 1",
        Streak "streak" Number Player "failures in a row on the card last attempted",
        Lead "lead" Number Player "own position less the best rival's; 0 without rivals",
        ForwardChance "forward_chance" Number Player "the chance that a forward attempt would succeed now; 0 in `path`",
        Chance "chance" Number Option "the chance of the next roll on the option's card",
        Difficulty "difficulty" Number Option "the difficulty of the option's card",
        Pips "pips" Number Option "own pips in the suit of the option's card",
        Rivals "rivals" Number Option "the rivals on the option's card",
        Distance "distance" Number Option "how many positions the option's card is ahead of the player",
        LaneChance "lane_chance" Number Option "the mean first-try chance from the option's card to its ace, both included",
        AcePips "ace_pips" Number Option "own pips in the suit of that lane's ace",
        TurnsLeft "turns_left" Number Option "expected turns to finish after this choice, alone and playing best; may be infinite",
    }
}

const METRICS: &[(&str, &str)] = &[
    ("win_rate.shape.SHAPE", "games won, per player whose character has that shape"),
    ("character_gap", "the best shape's win rate less the worst's"),
    ("duels", "duels in a game"),
    ("sidesteps", "sideways moves in a game"),
    ("leaps", "leaps of two cards or more in a game"),
    ("auto_advances", "free steps in a game"),
    ("comeback_rate", "games won by another side than the first on an ace"),
];
