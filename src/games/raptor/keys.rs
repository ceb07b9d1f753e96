//! The keys of raptor, each with its meaning for the designer and its sentence for the players.

use super::map_file::map_file_kind;
use crate::games::prelude::*;
use crate::model::DefaultOrigin::{Gm, House, Rule, Ruling};
use crate::text::listed;

const PERCENT: [i64; 2] = [0, 100];
const POINTS: [i64; 2] = [0, 1000];
const THINGS: [i64; 2] = [0, 4096];

#[rustfmt::skip]
pub(super) fn keys() -> Vec<Key> { vec![
    Key::integer("squares", Rule, 9, [1, 100],
        "the squares of the track; a token beyond the last has passed",
        |it| format!("The track has {}.", it.value_with_noun("square")))
        .usually(5, 14),
    Key::integer("odds.triple", Rule, 5, PERCENT, "a roll up to this moves 3",
        |it| say_stride(it, "three"))
        .usually_in_steps(0, 15, 5).losing_at(0, "moves of three"),
    Key::integer("odds.double", Rule, 20, PERCENT, "a roll up to this moves 2",
        |it| say_stride(it, "at least two"))
        .usually_in_steps(10, 40, 5).losing_at(0, "moves of two"),
    Key::integer("odds.base", Rule, 80, PERCENT,
        "a roll above this fails, with too few points for better",
        |it| say_limit(it, "With too few points for better odds")).with_value_per(ListBy::Square)
        .usually(70, 90),
    Key::integer("odds.better", Rule, 90, PERCENT,
        "a roll above this fails, with the tier's `better` points",
        |it| say_limit(it, "At the better odds")).with_value_per(ListBy::Square)
        .usually(85, 98),
    Key::integer("odds.best", Rule, 98, PERCENT,
        "a roll above this fails, with the tier's `best` points",
        |it| say_limit(it, "At the best odds")).with_value_per(ListBy::Square)
        .usually(92, 99).losing_at(100, "the risk at the best odds"),
    Key::integer("tier1.better", Rule, 1, POINTS,
        "the points for the better odds, from square 1", say_tier)
        .usually(1, 3),
    Key::integer("tier1.best", Rule, 2, POINTS, "the points for the best odds, from square 1",
        say_tier)
        .usually(1, 5),
    Key::integer("tier2.from", Rule, 4, [1, 101], "the first square of the second tier", say_tier)
        .usually(2, 6),
    Key::integer("tier2.better", Rule, 4, POINTS,
        "the points for the better odds in the second tier", say_tier)
        .usually(1, 6),
    Key::integer("tier2.best", Rule, 6, POINTS,
        "the points for the best odds in the second tier", say_tier)
        .usually(2, 8),
    Key::integer("tier3.from", Rule, 7, [1, 101], "the first square of the third tier", say_tier)
        .usually(5, 9),
    Key::integer("tier3.better", Rule, 8, POINTS,
        "the points for the better odds in the third tier", say_tier)
        .usually(2, 10),
    Key::integer("tier3.best", Rule, 10, POINTS,
        "the points for the best odds in the third tier", say_tier)
        .usually(3, 12),
    Key::integer("tier4.from", House, 101, [1, 101],
        "the first square of a fourth tier; at 101 there is none", say_tier)
        .usually(8, 9),
    Key::integer("tier4.better", House, 12, POINTS,
        "the points for the better odds in the fourth tier", say_tier)
        .usually(4, 14),
    Key::integer("tier4.best", House, 14, POINTS,
        "the points for the best odds in the fourth tier", say_tier)
        .usually(5, 16),
    Key::integer("map.width", Rule, 20, [2, 64], "the map's squares from west to east",
        |it| format!("The map is {} squares wide.", it.number()))
        .usually_in_steps(12, 28, 2),
    Key::integer("map.height", Rule, 20, [2, 64], "the map's squares from south to north",
        |it| format!("The map is {} squares high.", it.number()))
        .usually_in_steps(12, 28, 2),
    Key::integer("start.x", Rule, 10, [1, 64], "players start up to this far from the west",
        |it| say_start(it, "column", "west"))
        .usually(3, 12),
    Key::integer("start.y", Rule, 6, [1, 64], "players start up to this far from the south",
        |it| say_start(it, "row", "south"))
        .usually(3, 10),
    Key::integer("map.caches", Gm, 15, THINGS, "squares with one point, for whoever takes it first",
        |it| format!("The GM hides {}: one point each, for whoever takes it first.",
            it.value_with_noun("cache")))
        .usually_in_steps(0, 45, 5).losing_at(0, "caches"),
    Key::integer("map.springs", Gm, 5, THINGS, "squares with one point for each player",
        |it| format!("The GM hides {}: one point each, for every player.",
            it.value_with_noun("spring")))
        .usually_in_steps(0, 30, 5).losing_at(0, "springs"),
    Key::integer("map.sites", Gm, 6, THINGS, "villages, farms and people, which may reward a visit",
        |it| format!("The GM marks {} for all to see.", it.value_with_noun("site")))
        .usually_in_steps(0, 12, 2).losing_at(0, "sites"),
    Key::integer("map.monsters", Gm, 3, THINGS, "squares that delay whoever steps onto them",
        |it| format!("The GM hides {}.", it.value_with_noun("monster")))
        .usually(0, 9).losing_at(0, "monsters"),
    Key::integer("monster_delay", Gm, 1, [0, 200], "the actions that a monster costs",
        |it| format!("Stepping onto a monster costs you {}.", it.value_with_noun("action")))
        .usually(0, 4),
    Key::chance("site.reward", Gm, 0.3, "the chance that an interaction gives a point",
        |it| format!("An interaction gives a point {} of the time.", it.percent()))
        .usually_in_steps(0.1, 0.6, 0.1),
    Key::chance("site.continues", Gm, 0.3, "the chance that an interaction can go on",
        |it| format!("An interaction gives nothing, but may be tried again, {} of the time.",
            it.percent()))
        .usually_in_steps(0.0, 0.6, 0.1),
    Key::chance("site.free_move", Gm, 0.1, "the chance of another action after an interaction",
        |it| format!("After {} of interactions you get another action, once in a turn at most.",
            it.percent()))
        .usually_in_steps(0.0, 0.5, 0.1),
    Key::without_default("map.files", Gm, Domain::Files(map_file_kind()), "scattered anew each game",
        "map files, used in turn; they set the size and the things",
        |it| match &it.texts().into_iter().map(String::from).collect::<Vec<_>>()[..] {
            [] => "The GM makes a new map for each game.".into(),
            [map] => format!("The GM uses the map {map}."),
            maps => format!("The GM uses the maps {} in turn.", listed(maps, "and")),
        }),
    Key::integer("sight", Ruling, 0, [0, 8], "how far around itself a player reveals the map",
        |it| match it.number() {
            0 => "You reveal to everybody the square that you stand on.".into(),
            _ => format!("You reveal to everybody every square within {} of you.",
                it.value_with_noun("step")),
        })
        .usually(0, 3),
    Key::flag("map.known", Ruling, false, "the whole map starts revealed",
        |it| it.text_for_flag("The whole map lies open from the start.", "The map starts hidden."))
        .losing_at(true, "exploring"),
    Key::flag("diagonal", Ruling, true, "a step may be diagonal",
        |it| it.text_for_flag("A step may be diagonal.", "A step may not be diagonal.")),
    Key::flag("move_and_roll", House, true, "a player may act and roll in the same turn",
        |it| it.text_for_flag("In your turn you take one action on the map, and may then roll on the \
            track.", "In your turn you either roll on the track or take one action on the map.")),
    Key::integer("lives", House, 1, [1, 9], "a player is eaten when it loses its last life",
        |it| match it.number() {
            1 => "You have one life: if you are caught, you are eaten.".into(),
            _ => format!("You have {}: you lose one each time that you are caught, and are eaten \
                when you lose the last.", it.value_with_noun("life")),
        })
        .usually(1, 3),
    Key::integer("escape_cost", House, 0, POINTS,
        "a player on its last life pays this many points instead of being eaten; 0 is never",
        |it| match it.number() {
            0 => "Points cannot buy an escape.".into(),
            _ => format!("If you are caught on your last life and can pay {}, you must, and you \
                escape.", it.value_with_noun("point")),
        })
        .usually(0, 6),
    Key::integer("knock_back", House, 0, [0, 100],
        "the squares that the token falls after a failed roll that is survived",
        |it| match it.number() {
            0 => "If you survive a failed roll, your token stays where it is.".into(),
            _ => format!("If you survive a failed roll, your token falls back {}, but no further \
                than square 1.", it.value_with_noun("square")),
        })
        .usually(0, 3),
    Key::integer("start_points", House, 0, POINTS, "the points held at the start",
        |it| it.by_seat("Everybody starts with no points.", |SeatsSubject { who, s, .. },
            points| format!("{who} start{s} with {}", count_with_noun(points as i64, "point")),
                |points| format!("with {}", in_words(points))))
        .with_value_per(ListBy::Seat)
        .usually(0, 4),
    Key::chance("monster_kills", House, 0.0,
        "the chance that a monster catches whoever steps onto it",
        |it| match it.rules.number(it.key) {
            0.0 => "A monster catches nobody.".into(),
            _ => format!("A monster catches whoever steps onto it {} of the time.", it.percent()),
        })
        .usually_in_steps(0.0, 0.5, 0.1),
    Key::without_default("last_rounds", House, Domain::IntegerOrNone(0, 100_000), "",
        "the game ends this many rounds after the round of the first pass",
        |it| match (!it.is("none")).then(|| it.number()) {
            None => "The game goes on until everybody has passed, been eaten or conceded.".into(),
            Some(0) => "The game ends with the round of the first pass, and those still playing \
                concede.".into(),
            Some(_) => format!("The game ends {} after the round of the first pass, and those \
                still playing concede.", it.value_with_noun("round")),
        })
        .with_default("none")
        .usually_in_steps(0, 20, 5),
    Key::max_rounds(),
]}

fn say_start(it: &Wording<'_>, line: &str, side: &str) -> String {
    match it.number() {
        1 => format!("Start in the first {line} from the {side}."),
        last => format!("Start in a random {line} from 1 to {last}, counted from the {side}."),
    }
}

fn say_stride(it: &Wording<'_>, squares: &str) -> String {
    match it.number() {
        0 => format!("No roll moves your token {squares} squares."),
        1 => format!("A roll of 1 moves your token {squares} squares."),
        100 => format!("Every roll moves your token {squares} squares."),
        most => format!("A roll of up to {most} moves your token {squares} squares."),
    }
}

fn say_limit(it: &Wording<'_>, when: &str) -> String {
    let limits = it
        .rules
        .numbers_or_repeated(it.key, it.rules.integer("squares"));
    if limits.iter().all(|&limit| limit == limits[0]) {
        return match limits[0] {
            100.0 => format!("{when}, no roll fails."),
            0.0 => format!("{when}, every roll fails."),
            limit => format!("{when}, a roll above {limit} fails."),
        };
    }
    let limits: Vec<String> = limits.iter().map(f64::to_string).collect();
    format!(
        "{when}, the highest roll that succeeds is {}, square by square from the first.",
        listed(&limits, "and")
    )
}

fn say_tier(it: &Wording<'_>) -> String {
    let (tier, part) = it.key.split_once('.').unwrap_or_default();
    let ordinal = ["first", "second", "third", "fourth"][usize::from(tier.as_bytes()[4] - b'1')];
    let points = |part: &str| count_with_noun(it.rules.integer(&format!("{tier}.{part}")), "point");
    match part {
        "from" if it.number() > it.rules.integer("squares") => {
            format!("The track has no {ordinal} tier.")
        }
        "from" => format!(
            "The {ordinal} tier starts on square {}: there the better odds take {} and the best \
             {}.",
            it.number(),
            points("better"),
            points("best")
        ),
        _ if tier != "tier1"
            && it.rules.integer::<i64>(&format!("{tier}.from")) > it.rules.integer("squares") =>
        {
            format!(
                "The {part} odds would take {} in a {ordinal} tier, but the track has none.",
                points(part)
            )
        }
        _ => format!(
            "In the {ordinal} tier, the {part} odds take {}.",
            points(part)
        ),
    }
}
