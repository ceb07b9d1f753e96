//! A replay tells the game in the log, with dice that agree with each outcome.

use serde_json::Value;

use super::{Row, TOLERANCE, logged, replay, table};
use crate::sandbox::Sandbox;

/// Each row of a run's log, with the events of its replay.
fn games(
    game: &str,
    players: &[&str],
    sets: &str,
    rotate: bool,
    count: u64,
) -> Vec<(Row, Vec<Value>)> {
    let flags: String = sets
        .split(';')
        .map(|set| format!(" --set '{}'", set.trim()))
        .collect();
    let rotation = if rotate { "--rotate" } else { "" };
    let line = format!(
        "{game} --players {} --games {count} {rotation}{flags}",
        players.join(",")
    );
    let scenario = table(game, players, sets).rotate(rotate);
    let told = |row: Row| {
        let replay = replay(&scenario, row.number("game") as u64);
        assert_eq!(number(&replay["rounds"]), row.number("rounds"), "{line}");
        assert_eq!(
            replay["winners"][0].as_f64().unwrap_or(0.0),
            row.number("winner"),
            "{line}"
        );
        let events = replay["events"].as_array().unwrap().clone();
        for start in named(&events, "start") {
            let strategy = row.seat(number(&start["seat"]) as usize, "strategy");
            assert!(
                start["text"].as_str().unwrap().contains(strategy),
                "{start} is not about {strategy}"
            );
        }
        (row, events)
    };
    logged(&Sandbox::new(), &line)
        .1
        .into_iter()
        .map(told)
        .collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn named<'a>(events: &'a [Value], name: &'a str) -> impl Iterator<Item = &'a Value> {
    events.iter().filter(move |event| event["event"] == name)
}

fn faces(dice: &Value) -> Vec<u32> {
    let faces: Vec<u32> = dice
        .as_str()
        .unwrap()
        .split_whitespace()
        .map(|face| face.parse().unwrap())
        .collect();
    assert!(faces.iter().all(|face| (1..=6).contains(face)), "{dice}");
    faces
}

#[test]
fn an_irps_replay_agrees_with_its_row_and_its_dice() {
    let players = ["greedy", "random", "planner", "straight"];
    let plain = games("irps", &players, "gm.attribute_chance=0.2", false, 8);
    let rotated = games(
        "irps",
        &players,
        "teams=pairs; team_win=all; finish=round; retry_dice=2",
        true,
        8,
    );
    for ((row, events), retry_dice) in plain
        .iter()
        .map(|game| (game, 1))
        .chain(rotated.iter().map(|game| (game, 2)))
    {
        for (column, event) in [
            ("duels", "duel"),
            ("sidesteps", "sidestep"),
            ("leaps", "leap"),
            ("auto_advances", "auto_advance"),
        ] {
            assert_eq!(
                named(events, event).count() as f64,
                row.number(column),
                "{column}"
            );
        }
        check_rolls(row, events, retry_dice);
    }
}

/// Follows each seat's streak, so that the number of dice is checked as well as their sum.
fn check_rolls(row: &Row, events: &[Value], retry_dice: usize) {
    let mut streaks = [(&Value::Null, 0); 5];
    for (index, event) in events.iter().enumerate() {
        let seat = number(&event["seat"]) as usize;
        if event["event"] != "roll" {
            streaks[seat].1 *= usize::from(event["event"] == "duel");
            continue;
        }
        let (dice, card) = (faces(&event["dice"]), &event["card"]);
        let streak = if streaks[seat].0 == card {
            streaks[seat].1
        } else {
            0
        };
        let colour = ['B', 'G', 'R', 'Y']["SCHD"
            .find(card.as_str().unwrap().chars().last().unwrap())
            .unwrap()];
        let pieces = row
            .seat(seat, "character")
            .split(' ')
            .filter_map(|piece| piece.strip_suffix(colour));
        let pips: usize = pieces.map(|size| size.parse::<usize>().unwrap()).sum();
        assert_eq!(
            dice.len(),
            2 + pips + retry_dice * streak + number(&event["gm_dice"]) as usize,
            "{event}"
        );
        let total = f64::from(dice.iter().sum::<u32>());
        let succeeds = total >= number(&event["difficulty"]);
        assert!(
            total == number(&event["total"]) && event["success"] == succeeds,
            "{event}"
        );
        let next = events[index + 1]["event"].as_str().unwrap();
        assert_eq!(
            ["step", "leap", "sidestep", "finish"].contains(&next),
            succeeds,
            "{event}, then {next}"
        );
        streaks[seat] = (card, streak + 1);
    }
}

#[test]
fn duels_are_told_with_the_dice_that_they_would_have() {
    let scenario = table(
        "irps",
        &["straight*8"],
        "path_length=2; retry_dice=0; difficulty.ace=99; max_rounds=250",
    );
    let (mut duels, mut level) = (0.0, 0.0);
    for game in 0..2 {
        let replay = replay(&scenario, game);
        let events = replay["events"].as_array().unwrap();
        for (duel, fall) in events
            .iter()
            .zip(&events[1..])
            .filter(|(event, _)| event["event"] == "duel")
        {
            let strength = |dice: Vec<u32>| (dice.iter().sum::<u32>(), dice.into_iter().max());
            let [own, rival] = ["dice", "rival_dice"].map(|side| strength(faces(&duel[side])));
            assert!(own != rival && duel["success"] == (own > rival), "{duel}");
            assert!(
                fall["event"] == "fall"
                    && fall["seat"] == duel[if own > rival { "rival" } else { "seat" }]
            );
            (duels, level) = (duels + 1.0, level + f64::from(own.0 == rival.0));
        }
    }
    // Of 46,656 pairs of throws, 4,332 tie, and 1,896 of those tie on the highest die too and are
    // thrown again.
    let share: f64 = (4332.0 - 1896.0) / (46656.0 - 1896.0);
    assert!(
        duels > 1000.0 && (level - duels * share).abs() < TOLERANCE * (duels * share).sqrt(),
        "{level} of {duels}"
    );
}

#[test]
fn a_raptor_replay_agrees_with_its_row_and_its_dice() {
    let players = ["rusher", "balanced", "racer"];
    let (plain, rotated) = (
        games("raptor", &players, "sight=2", false, 9),
        games("raptor", &players, "max_rounds=12", true, 12),
    );
    for (row, events) in plain.iter().chain(&rotated) {
        assert_eq!(named(events, "roll").count() as f64, row.number("rolls"));
        for seat in 1..=players.len() {
            let (mut square, mut points, mut fate) = (1, 0, "playing");
            for event in events.iter().filter(|event| event["seat"] == seat) {
                points = event["points"].as_u64().unwrap_or(points);
                let Some(roll) = event["roll"].as_u64() else {
                    continue;
                };
                let (better, best) = [(1, 2), (4, 6), (8, 10)][(square - 1) / 3];
                let limit =
                    [80, 90, 98][usize::from(points >= better) + usize::from(points >= best)];
                assert!(
                    fate == "playing" && event["limit"] == limit && (1..=100).contains(&roll),
                    "{event}"
                );
                square += [5, 20, limit].iter().filter(|most| roll <= **most).count();
                fate = [(roll > limit, "eaten"), (square > 9, "passed")]
                    .iter()
                    .find(|end| end.0)
                    .map_or(fate, |end| end.1);
            }
            let logged = ["square", "points", "fate"].map(|column| row.seat(seat, column));
            assert_eq!(logged, [&square.to_string(), &points.to_string(), fate]);
        }
    }
}
