//! Tells one game of raptor.

use serde_json::json;

use super::explorer::{Explorer, Fate};
use super::map::{Map, Square};
use super::rules::Talk;
use super::schema::{COLLECT, EXPLORE, VISIT};
use super::state::{Event, RaptorState, What};
use crate::games::prelude::*;
use crate::text::counted;

/// `game` is as it was dealt.
pub(super) fn tell(game: &RaptorState<'_>, events: &[Event], story: &mut Story) {
    story.details = &[
        ("x", Kind::Integer),
        ("y", Kind::Integer),
        ("thing", Kind::Text),
        ("points", Kind::Integer),
        ("roll", Kind::Integer),
        ("limit", Kind::Integer),
        ("square", Kind::Integer),
    ];
    for (seat, explorer) in game.explorers.iter().enumerate() {
        story.add_event(
            0,
            seat,
            "start",
            coordinates(explorer.start),
            format!("starts at {}", name(explorer.start)),
        );
    }
    for (index, event) in events.iter().enumerate() {
        let (kind, details, text) = describe(
            event.what,
            index > 0 && matches!(events[index - 1].what, What::Attack),
        );
        story.add_event(event.round, event.seat, kind, details, text);
    }

    let winner = events
        .iter()
        .find(|event| matches!(event.what, What::Leave { place: 1, .. }));
    let result = winner.map_or("Nobody passed.".into(), |event| {
        format!(
            "Won by {}, who passed in round {}.",
            story.player_name(event.seat),
            event.round
        )
    });
    story.ending = match story.is_unfinished {
        false => format!("{result} The game ended in round {}.", story.rounds),
        true => format!(
            "{result} The game was stopped unfinished after {}.",
            counted(story.rounds.into(), "round")
        ),
    };
    let legend = "North is up. `*` is a cache, `+` a spring, `V` a site and `M` a monster.";
    story.set_up = vec![
        Block::Drawing(draw(&game.map).into()),
        Block::Text(legend.into()),
    ];

    let (
        Map {
            width,
            height,
            things,
        },
        names,
    ) = (&game.map, &game.rules.map_names);
    let things = things
        .iter()
        .map(|(at, thing)| json!({"x": at.x + 1, "y": at.y + 1, "thing": thing.name()}));
    let name = &names[(game.id.deal % names.len() as u64) as usize];
    let map =
        json!({"name": name, "width": width, "height": height, "things": Vec::from_iter(things)});
    story.dealt_board = json!({"map": map});
    for &Explorer {
        start,
        points,
        lives,
        ..
    } in game.explorers.iter()
    {
        let player = json!({
            "start_x": start.x + 1,
            "start_y": start.y + 1,
            "points": points,
            "lives": lives,
        });
        story.dealt_players.push(player);
    }
}

fn describe(what: What, follows_attack: bool) -> (&'static str, EventDetails, String) {
    match what {
        What::Step { action, to, onto } => {
            let (kind, verb) = match action {
                COLLECT => ("collect", "heads for a point, to"),
                VISIT => ("visit", "heads for a site, to"),
                EXPLORE => ("explore", "explores to"),
                _ => ("wander", "wanders to"),
            };
            let mut details = coordinates(to);
            details.extend(onto.map(|thing| ("thing", thing.name().into())));
            let found = onto.map_or(String::new(), |thing| format!(": a {}", thing.name()));
            (kind, details, format!("{verb} {}{found}", name(to)))
        }
        What::Wait => ("wait", Vec::new(), "stays put".into()),
        What::Delayed => ("delayed", Vec::new(), "is held up by the monster".into()),
        What::Offer {
            thing,
            taken,
            points,
        } => {
            let details = vec![("thing", thing.name().into()), ("points", points.into())];
            if taken {
                (
                    "take",
                    details,
                    format!("takes the {}'s point, and has {points}", thing.name()),
                )
            } else {
                (
                    "decline",
                    details,
                    format!("leaves the {}'s point", thing.name()),
                )
            }
        }
        What::Interaction {
            talk:
                Talk {
                    rewarded,
                    finished,
                    free_move,
                },
            points,
        } => {
            let result = match (rewarded, finished) {
                (true, _) => format!("gains a point, and has {points}"),
                (false, true) => "gets nothing".into(),
                (false, false) => "the talk can go on".into(),
            };
            let more = if free_move {
                "; the GM allows another action"
            } else {
                ""
            };
            let details = vec![("thing", "site".into()), ("points", points.into())];
            ("interact", details, format!("interacts: {result}{more}"))
        }
        What::Roll {
            roll,
            limit,
            from,
            to,
        } => {
            let result = if roll > limit {
                "too high".into()
            } else {
                format!("moves to square {to}")
            };
            let details = vec![
                ("roll", roll.into()),
                ("limit", limit.into()),
                ("square", to.into()),
            ];
            (
                "roll",
                details,
                format!("rolls {roll} on square {from} (safe up to {limit}): {result}"),
            )
        }
        What::Attack => (
            "caught",
            vec![("thing", "monster".into())],
            "is caught by the monster".into(),
        ),
        What::Survival {
            has_paid,
            left,
            falls_to,
        } => {
            let (kind, text) = match has_paid {
                true => (
                    "escape",
                    format!(
                        "pays to escape, and has {} left",
                        count_with_noun(left.points.into(), "point")
                    ),
                ),
                false => (
                    "lose_life",
                    format!(
                        "loses a life, and has {} left",
                        count_with_noun(left.lives.into(), "life")
                    ),
                ),
            };
            let mut details = vec![("points", left.points.into())];
            details.extend(falls_to.map(|square| ("square", square.into())));
            (
                kind,
                details,
                text + &falls_to.map_or(String::new(), |square| {
                    format!("; falls back to square {square}")
                }),
            )
        }
        What::OutOfTime => ("out_of_time", Vec::new(), "has run out of rounds".into()),
        What::Leave {
            fate: Fate::Passed,
            place,
        } => ("pass", Vec::new(), format!("passes, in place {place}")),
        What::Leave {
            fate: Fate::Eaten, ..
        } if follows_attack => ("eaten", Vec::new(), "is eaten by the monster".into()),
        What::Leave {
            fate: Fate::Eaten, ..
        } => ("eaten", Vec::new(), "is eaten by a raptor".into()),
        What::Leave { .. } => ("concede", Vec::new(), "concedes".into()),
    }
}

fn coordinates(square: Square) -> EventDetails {
    vec![
        ("x", (u32::from(square.x) + 1).into()),
        ("y", (u32::from(square.y) + 1).into()),
    ]
}

fn name(square: Square) -> String {
    format!("({}, {})", square.x + 1, square.y + 1)
}

fn draw(map: &Map) -> Vec<String> {
    let line = |(y, row): (usize, &Vec<char>)| {
        format!(
            "{:>2} {}",
            y + 1,
            row.iter()
                .flat_map(|&symbol| [' ', symbol])
                .collect::<String>()
        )
    };
    let ruler: String = (1..=map.width)
        .map(|x| {
            if x == 1 || x % 5 == 0 {
                format!("{x:>2}")
            } else {
                "  ".into()
            }
        })
        .collect();
    map.symbols()
        .iter()
        .enumerate()
        .rev()
        .map(line)
        .chain([format!("   {}", ruler.trim_end())])
        .collect()
}
