//! The keys of irps, each with its meaning for the designer and its sentence for the players.

use super::cards::{COLOUR_NAMES, RANKS, SUITS};
use crate::games::prelude::*;
use crate::model::DefaultOrigin::{Gm, House, Rule, Ruling};
use crate::text::listed;

pub(super) const MAX_DIFFICULTY: i64 = 200;
const USUAL_OFFSETS: [i32; 2] = [0, 14];

/// By rank, from the two to the ace.
#[rustfmt::skip]
pub(super) const DIFFICULTY_KEYS: [&str; RANKS] = [
    "difficulty.2", "difficulty.3", "difficulty.4", "difficulty.5", "difficulty.6", "difficulty.7",
    "difficulty.8", "difficulty.9", "difficulty.10", "difficulty.jack", "difficulty.queen",
    "difficulty.king", "difficulty.ace",
];

const SETTINGS: [(&str, [&str; SUITS]); 3] = [
    ("fantasy", ["Body", "Spirit", "Mind", "Luck"]),
    ("mech", ["Speed", "Firepower", "Armor", "Special Attack"]),
    (
        "steampunk",
        ["Inspiration", "Access to parts", "Engineering", "Endurance"],
    ),
];

#[rustfmt::skip]
pub(super) fn keys() -> Vec<Key> { vec![
    Key::integer("difficulty.offset", Rule, 4, [-12, 198],
        "a card's difficulty is its value plus this; jack 11, queen 12, king 13",
        |it| match it.number() {
            0 => "A card's difficulty is its value.".into(),
            offset => format!("A card's difficulty is its value {} {}.",
                if offset > 0 { "plus" } else { "less" }, offset.abs()),
        })
        .usually(USUAL_OFFSETS[0], USUAL_OFFSETS[1]),
    rank("difficulty.2", "a two"),
    rank("difficulty.3", "a three"),
    rank("difficulty.4", "a four"),
    rank("difficulty.5", "a five"),
    rank("difficulty.6", "a six"),
    rank("difficulty.7", "a seven"),
    rank("difficulty.8", "an eight"),
    rank("difficulty.9", "a nine"),
    rank("difficulty.10", "a ten"),
    rank("difficulty.jack", "a jack"),
    rank("difficulty.queen", "a queen"),
    rank("difficulty.king", "a king"),
    Key::integer("difficulty.ace", Rule, 24, [1, MAX_DIFFICULTY], "the difficulty of an ace",
        |it| say_difficulty(it, "an ace"))
        .usually(14, 36),
    Key::integer("base_dice", Rule, 2, [0, 50], "the dice in every roll, before pips",
        |it| match it.number() {
            0 => "You roll one die for each of your pips in the card's suit.".into(),
            _ => format!("You roll {}, and one more for each of your pips in the card's suit.",
                it.value_with_noun("die")),
        })
        .usually(1, 6),
    Key::integer("retry_dice", Rule, 1, [0, 50],
        "the extra dice for each failure in a row on a card",
        |it| format!("Each failure in a row on the same card adds {} to your next try there.",
            it.value_with_noun("die")))
        .usually(0, 3).losing_at(0, "extra dice after a failure"),
    Key::integer("path_length", Rule, 12, [1, 12], "the cards in a lane before its ace",
        |it| format!("Each of the four lanes is {}, face up, and then an ace.",
            it.value_with_noun("shuffled card")))
        .usually(6, 12),
    Key::flag("leaps", Rule, true, "a roll of twice the difficulty or more may leap",
        |it| it.text_for_flag("With twice the difficulty you may leap two cards instead, with three \
            times three, and so on, but never beyond the ace.", "There are no leaps."))
        .losing_at(false, "leaps"),
    Key::flag("sideways", Rule, true, "a player may attempt the card to its left or right",
        |it| it.text_for_flag("You may roll for the card to your left or right instead of your own, and \
            move onto it if you succeed.", "Nobody moves sideways."))
        .losing_at(false, "sideways moves"),
    Key::flag("duels", Rule, true, "rivals on one card duel, and the loser falls back",
        |it| it.text_for_flag("Whoever comes onto a rival's card duels that rival, except on the first \
            card of a lane.", "There are no duels: players share a card in peace."))
        .losing_at(false, "duels"),
    Key::integer("face_pips.jack", Rule, 1, [0, 50],
        "the pips in its suit needed to leap over a jack", say_face)
        .usually(0, 3),
    Key::integer("face_pips.queen", Rule, 2, [0, 50],
        "the pips in its suit needed to leap over a queen", say_face)
        .usually(0, 4),
    Key::integer("face_pips.king", Rule, 3, [0, 50],
        "the pips in its suit needed to leap over a king", say_face)
        .usually(0, 5),
    Key::integer("auto_advance", Ruling, 3, [0, 200],
        "this many forward failures in a row give a free step; 0 is never",
        |it| match it.number() {
            0 => "Failures never give a free step.".into(),
            1 => "If you fail on your own card you step forward all the same, unless it is an \
                ace.".into(),
            _ => format!("After {} in a row on your own card you step forward for free, unless \
                it is an ace.", it.value_with_noun("failure")),
        })
        .usually(0, 6),
    Key::one_of_words("blocked_leap", Ruling, &["halt", "forbid"],
        "a leap that a face card stops ends on that card, or is not offered",
        |it| format!("If a face card is in the way, {}.", if it.is("halt") { "your leap ends on \
            it" } else { "you step and may not leap" })),
    Key::flag("sideways_retry", Ruling, true, "sideways attempts get retry dice",
        |it| it.text_for_flag("Failures on a card beside you add dice too.",
            "Failures on a card beside you add no dice.")),
    Key::flag("ace_sideways", Ruling, true, "a player on an ace may attempt the ace beside it",
        |it| it.text_for_flag("You may move sideways from ace to ace.",
            "You may not move sideways from an ace.")),
    Key::one_of_words("teams", Ruling, &["none", "pairs", "all"],
        "who plays together; `pairs` joins seats that sit opposite",
        |it| match (it.is("pairs"), it.is("all")) {
            (true, _) => "Players who sit opposite each other are a team, and never duel each \
                other.",
            (_, true) => "All players are one team, and never duel.",
            _ => "Everybody plays alone.",
        }.into())
        .losing_if_changed("the race of each against all"),
    Key::one_of_words("team_win", Ruling, &["any", "all"], "how many of a side's members must finish",
        |it| format!("A team has finished once {}.", if it.is("any") { "one of its members \
            has" } else { "all of its members have" })),
    Key::chance("gm.attribute_chance", Gm, 0.0,
        "the chance of a bonus die for each of the three pieces, in every roll",
        |it| it.by_seat("The GM gives no dice for pieces.", |SeatsSubject { who, s, their },
            chance| format!("{who} get{s} a die from the GM for each of {their} pieces in {} of \
                rolls", percent(chance)), |chance| format!("in {}", percent(chance))))
        .with_value_per(ListBy::Seat)
        .usually_in_steps(0.0, 0.5, 0.1),
    Key::chance("gm.flair_chance", Gm, 0.0, "the chance of one more bonus die, in every roll",
        |it| it.by_seat("The GM gives no die for flair.", |SeatsSubject { who, s, .. },
            chance| format!("{who} get{s} a die from the GM for flair in {} of rolls",
                percent(chance)), |chance| format!("in {}", percent(chance))))
        .with_value_per(ListBy::Seat)
        .usually_in_steps(0.0, 0.5, 0.1),
    Key::one_of_words("finish", House, &["first", "round"],
        "the game ends with the first to finish, or with that round",
        |it| if it.is("first") { "The first to finish wins at once." } else { "Once somebody \
            finishes, the round is played out, and those who finished in it draw lots for the \
            win." }.into()),
    Key::integer("head_start", House, 0, [0, 11],
        "the player starts this many cards up its lane; less than `path_length`",
        |it| it.by_seat("Everybody starts on the first card of a lane.", |SeatsSubject { who, s,
            their }, cards| format!("{who} start{s} {} further up {their} lane",
                count_with_noun(cards as i64, "card")), in_words))
        .with_value_per(ListBy::Seat)
        .usually(0, 2),
    Key::integer("opening_dice", House, 0, [0, 20],
        "extra dice in the player's first roll, which no feature or solver counts",
        |it| it.by_seat("Nobody rolls extra dice on their first turn.", |SeatsSubject { who, s,
            their }, dice| format!("{who} roll{s} {} on {their} first turn",
                count_with_noun(dice as i64, "extra die")), in_words))
        .with_value_per(ListBy::Seat)
        .usually(0, 3),
    Key::one_of_words("path_order", House, &["seat", "reverse"],
        "who picks a path first; turns stay in seat order",
        |it| if it.is("seat") { "Players pick their lanes in seat order." } else { "Players pick \
            their lanes in reverse order, the last seat first." }.into()),
    Key::integer("max_pips", House, 6, [0, 6], "the most pips that count in one suit",
        |it| match it.number() {
            0 => "Pips count for nothing.".into(),
            6 => "All of your pips in a suit count.".into(),
            _ => format!("In any one suit, you count {} at most.", it.value_with_noun("pip")),
        })
        .usually(3, 6).losing_at(0, "pips"),
    Key::integer("duel.fall_back", House, 1, [1, 12],
        "the cards that the loser of a duel falls, stopping at position 1",
        |it| format!("The loser of a duel falls back {}{}.", it.value_with_noun("card"),
            if it.number() > 1 { ", but no further than the first" } else { "" }))
        .usually(1, 3),
    Key::flag("duel.pips", House, false, "each duellist adds its pips in the card's suit to its \
        total",
        |it| it.text_for_flag("In a duel, each rolls three dice and adds their pips in the card's \
            suit.", "In a duel, each rolls three dice.")),
    Key::flag("duel.on_aces", House, true, "rivals duel on an ace too",
        |it| it.text_for_flag("Rivals duel on an ace too.", "Nobody duels on an ace.")),
    Key::without_default("board", Gm, Domain::Texts(r#"["7H KS AC", "2D 9C AH", "QS 4H AD", "10C 5D AS"]"#.into()), "dealt anew each game", "four equally long lanes of cards, each ending in its only ace; sets `path_length`",
        |it| match &it.texts()[..] {
            [] => "The lanes are dealt anew for each game.".into(),
            lanes => format!("Lay out these four lanes, face up: {}.", lanes.join("; ")),
        })
        .losing_if_changed("dealt lanes"),
    Key::without_default("characters", Gm, Domain::Texts(r#"["3B 2R 1B", "random", "random", "random"]"#.into()), "drawn anew each game", "by seat: a piece of each size in B, G, R or Y, or \"random\"", say_characters)
        .with_value_per(ListBy::SeatOr("random".into()))
        .losing_if_changed("drawn characters"),
    Key::without_default("setting", Gm, Domain::WordOrTexts(strings(&["none", "fantasy", "mech",
        "steampunk"])), "none", "labels the colours; or four names, for blue, green, red and \
            yellow", say_setting),
    Key::max_rounds(),
]}

/// The key for the difficulty of `card`, such as `a two`.
fn rank(name: &str, card: &'static str) -> Key {
    let meaning = format!("the difficulty of {card}");
    let domain = Domain::Integer(1, MAX_DIFFICULTY);
    let value = rank_of(name) as i32 + 2;
    Key::without_default(name, Rule, domain, "from the offset", &meaning, move |it| {
        say_difficulty(it, card)
    })
    .usually(value + USUAL_OFFSETS[0], value + USUAL_OFFSETS[1])
}

/// The rank of the card whose difficulty `key` sets, from 0 for a two.
fn rank_of(key: &str) -> usize {
    let rank = DIFFICULTY_KEYS.iter().position(|known| *known == key);
    rank.unwrap_or(0)
}

/// No card is easier than a lower one, and the ace, which ends the race, is the hardest of all.
pub(super) fn rule_goals() -> Vec<String> {
    let mut goals = Vec::new();
    for pair in DIFFICULTY_KEYS[..RANKS - 1].windows(2) {
        goals.push(format!("rules.{} >= rules.{}", pair[1], pair[0]));
    }
    goals.push("rules.difficulty.ace > rules.difficulty.king".into());
    goals
}

/// By rank. The offset can take one out of range.
pub(super) fn difficulties(keys: &RuleValues) -> [i64; RANKS] {
    std::array::from_fn(|rank| match DIFFICULTY_KEYS[rank] {
        key if !keys.value(key).is_unset() => keys.integer(key),
        _ => rank as i64 + 2 + keys.integer::<i64>("difficulty.offset"),
    })
}

/// What a bundled setting calls the colours.
pub(super) fn setting_labels(keys: &RuleValues) -> Option<[&'static str; SUITS]> {
    SETTINGS
        .iter()
        .find(|(name, _)| keys.is("setting", name))
        .map(|(_, labels)| *labels)
}

fn say_difficulty(it: &Wording<'_>, card: &str) -> String {
    format!(
        "It takes a total of {} to beat {card}.",
        difficulties(it.rules)[rank_of(it.key)]
    )
}

fn say_face(it: &Wording<'_>) -> String {
    format!(
        "To leap over a {} you need {} in its suit.",
        it.key.trim_start_matches("face_pips."),
        it.value_with_noun("pip")
    )
}

fn say_characters(it: &Wording<'_>) -> String {
    let seats = (1..=it.seats)
        .zip(it.texts())
        .filter(|(_, pieces)| !pieces.trim().eq_ignore_ascii_case("random"));
    match &Vec::from_iter(seats)[..] {
        [] => "Everybody draws a character.".into(),
        [(_, first), rest @ ..]
            if rest.len() + 1 == it.seats && rest.iter().all(|(_, pieces)| pieces == first) =>
        {
            format!("Instead of drawing, everybody takes {first}.")
        }
        fixed => {
            let takings = Vec::from_iter(
                fixed
                    .iter()
                    .map(|(seat, pieces)| format!("seat {seat} takes {pieces}")),
            );
            format!("Instead of drawing, {}.", listed(&takings, "and"))
        }
    }
}

fn say_setting(it: &Wording<'_>) -> String {
    let labels = setting_labels(it.rules).map_or_else(|| it.texts(), Vec::from);
    match &COLOUR_NAMES
        .iter()
        .zip(labels)
        .map(|(colour, label)| format!("{colour} is {label}"))
        .collect::<Vec<_>>()[..]
    {
        [] => "The colours stand for nothing but their suits.".into(),
        names => format!("In this setting, {}.", listed(names, "and")),
    }
}
