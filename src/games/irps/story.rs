//! Tells one game, with dice that agree with each outcome.
//!
//! The engines draw only a total or a duel's winner. The faces are drawn here, from a stream of
//! their own, as they would fall given that outcome.

use serde_json::{Value as Json, json};

use super::board::{LANES, Spot};
use super::cards::{Card, SHAPES, SUIT_NAMES};
use super::duel::strength;
use super::odds::{MAX_GM_DICE, pools};
use super::rules::Favour;
use super::state::{Event, IrpsState, Move, Racer, What};
use crate::games::prelude::*;
use crate::text::counted;

const DETAILS: &[(&str, Kind)] = &[
    ("lane", Kind::Integer),
    ("position", Kind::Integer),
    ("card", Kind::Text),
    ("difficulty", Kind::Integer),
    ("dice", Kind::Text),
    ("gm_dice", Kind::Integer),
    ("total", Kind::Integer),
    ("success", Kind::Bool),
    ("rival", Kind::Integer),
    ("rival_dice", Kind::Text),
];

/// `game` is as it was dealt.
pub(super) fn tell(game: &IrpsState<'_>, events: &[Event], story: &mut Story) {
    let rules = &game.tables.rules;
    let rolled = events.iter().map(|event| {
        if let What::Roll { dice, .. } = event.what {
            dice
        } else {
            0
        }
    });
    let most_dice = rolled.max().unwrap_or(0) + MAX_GM_DICE;
    let mut dice = Dice {
        stream: game.id.luck(Purpose::Story).stream(),
        pools: pools(vec![1.0]).take(most_dice + 1).collect(),
    };
    story.details = DETAILS;
    for event in events {
        tell_event(game, event, &mut dice, story);
    }
    let character = |seat: usize| {
        let character = game.racers[seat].character;
        format!(
            "{} is {character}: {}",
            story.player_name(seat),
            rules.describe(character)
        )
    };
    let board = draw_board(rules.ace, |spot| game.board.card(spot).to_string());
    story.set_up = [board, (0..rules.players).map(character).collect()]
        .map(|lines| Block::Drawing(lines.into()))
        .into();
    story.dealt_board = json!({"board": by_card(game, |card| card.to_string().into())});
    for &Racer { character, .. } in &game.racers[..rules.players] {
        let pips: Json = (0..)
            .zip(SUIT_NAMES)
            .map(|(suit, name)| (name, rules.pips(character, suit)))
            .collect();
        let shape = SHAPES[character.shape()];
        story
            .dealt_players
            .push(json!({"character": character.to_string(), "shape": shape, "pips": pips}));
    }
}

/// The cards and the characters, for a page to draw. All of it is open to every player.
pub(super) fn scene(game: &IrpsState<'_>) -> Json {
    let rules = &game.tables.rules;
    json!({
        "cards": by_card(game, |card| card.to_string().into()),
        "difficulties": by_card(game, |card| rules.difficulty[card.rank()].into()),
        "characters": Json::from_iter(game.racers[..rules.players].iter().map(|racer| racer.character.to_string())),
    })
}

/// A list for each lane.
fn by_card(game: &IrpsState<'_>, value: impl Fn(Card) -> Json) -> Json {
    let lane = |lane| {
        Json::from_iter(
            (0..=game.tables.rules.ace)
                .map(|position| value(game.board.card(Spot { lane, position }))),
        )
    };
    (0..LANES).map(lane).collect()
}

/// The lanes as lines under a line of positions, with `label` on each card.
pub(super) fn draw_board(ace: usize, label: impl Fn(Spot) -> String) -> Vec<String> {
    let line = |title: String, cell: &dyn Fn(usize) -> String| {
        let cells: String = (0..=ace)
            .map(|position| format!("{:>5}", cell(position)))
            .collect();
        format!("{title:<8}{cells}")
    };
    let lanes = (0..LANES).map(|lane| {
        line(format!("lane {}", lane + 1), &|position| {
            label(Spot { lane, position })
        })
    });
    [line("position".into(), &|position| {
        (position + 1).to_string()
    })]
    .into_iter()
    .chain(lanes)
    .collect()
}

fn tell_event(
    game: &IrpsState<'_>,
    &Event { round, seat, what }: &Event,
    dice: &mut Dice,
    story: &mut Story,
) {
    let rules = &game.tables.rules;
    let place = |spot @ Spot { lane, position }| -> EventDetails {
        let card = game.board.card(spot).to_string();
        vec![
            ("lane", (lane + 1).into()),
            ("position", (position + 1).into()),
            ("card", card.into()),
        ]
    };
    match what {
        What::Roll {
            option,
            spot,
            dice: own,
            total,
        } => {
            let card = game.board.card(spot);
            let need = usize::from(rules.difficulty[card.rank()]);
            let faces = dice.roll(own, rules.favour[seat], total);
            let gm_dice = faces.len() - own;
            let direction = ["", " to the left", " to the right"][option];
            let label = rules
                .labels
                .as_ref()
                .map_or(String::new(), |labels| format!("{}, ", labels[card.suit()]));
            let opening = if round == 1 {
                rules.opening_dice[seat].into()
            } else {
                0
            };
            let gifts = [(opening, "for the first turn"), (gm_dice, "from the GM")].into_iter();
            let gift: String = gifts
                .filter(|(dice, _)| *dice > 0)
                .map(|(dice, why)| format!(" ({dice} {why})"))
                .collect();
            let outcome = if total >= need { "succeeds" } else { "fails" };
            let text = format!(
                "tries {card}{direction} ({label}needs {need}): {}{gift}, {outcome}",
                sum(&faces)
            );
            let mut details = place(spot);
            details.extend([
                ("difficulty", need.into()),
                ("dice", list(&faces)),
                ("gm_dice", gm_dice.into()),
            ]);
            details.extend([("total", total.into()), ("success", (total >= need).into())]);
            story.add_event(round, seat, "roll", details, text);
        }
        What::Move { how, to } => {
            let (event, verb) = match how {
                Move::Start => ("start", "starts on"),
                Move::Step => ("step", "steps to"),
                Move::Leap => ("leap", "leaps to"),
                Move::Sidestep => ("sidestep", "sidesteps to"),
                Move::AutoAdvance => ("auto_advance", "gets a free step to"),
                Move::Fall => ("fall", "falls back to"),
            };
            let text = format!(
                "{verb} {} (lane {}, position {})",
                game.board.card(to),
                to.lane + 1,
                to.position + 1
            );
            story.add_event(
                if how == Move::Start { 0 } else { round },
                seat,
                event,
                place(to),
                text,
            );
        }
        What::Duel { rival, won, pips } => {
            let [own, other] = dice.duel(won, pips);
            let tie = if strength(own, pips[0]).0 == strength(other, pips[1]).0 {
                " on the higher die"
            } else {
                ""
            };
            let outcome = if won { "wins" } else { "loses" };
            let [ours, theirs] =
                [(own, pips[0]), (other, pips[1])].map(|(faces, pips)| match pips {
                    0 => sum(&faces),
                    _ => {
                        format!(
                            "{} and {} = {}",
                            joined(&faces, "+"),
                            counted(pips.into(), "pip"),
                            strength(faces, pips).0
                        )
                    }
                });
            let text = format!(
                "duels {}: {ours} against {theirs}, {outcome}{tie}",
                story.player_name(rival)
            );
            let mut details = vec![("dice", list(&own)), ("success", won.into())];
            details.extend([("rival", (rival + 1).into()), ("rival_dice", list(&other))]);
            story.add_event(round, seat, "duel", details, text);
        }
        What::Finish => story.add_event(round, seat, "finish", Vec::new(), "finishes".into()),
        What::Win => story.add_event(round, seat, "win", Vec::new(), "wins".into()),
    }
}

fn joined(faces: &[usize], separator: &str) -> String {
    faces
        .iter()
        .map(usize::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}

fn list(faces: &[usize]) -> Json {
    joined(faces, " ").into()
}

fn sum(faces: &[usize]) -> String {
    let total: usize = faces.iter().sum();
    if faces.is_empty() {
        "no dice".into()
    } else {
        format!("{} = {total}", joined(faces, "+"))
    }
}

struct Dice {
    stream: Stream,
    /// By number of dice: the chance of each total.
    pools: Vec<Vec<f64>>,
}

impl Dice {
    /// The player's `own` dice and then the GM's, adding up to `total`.
    fn roll(&mut self, own: usize, favour: Favour, mut total: usize) -> Vec<usize> {
        let chance = |dice: usize, total: Option<usize>| {
            total
                .and_then(|total| self.pools[dice].get(total))
                .copied()
                .unwrap_or(0.0)
        };
        let gm_weights = favour
            .dice_chances()
            .into_iter()
            .enumerate()
            .map(|(gm, weight)| weight * chance(own + gm, Some(total)));
        let count = own + pick(&mut self.stream, gm_weights.collect());
        let next_face = |left: usize| {
            let face = 1 + pick(
                &mut self.stream,
                (1..=6)
                    .map(|face| chance(left, total.checked_sub(face)))
                    .collect(),
            );
            total -= face;
            face
        };
        (0..count).rev().map(next_face).collect()
    }

    /// The deciding throws of the arriver and of its rival.
    fn duel(&mut self, won: bool, pips: [u8; 2]) -> [[usize; 3]; 2] {
        loop {
            let throws = [(); 2].map(|()| [(); 3].map(|()| 1 + self.stream.below(6)));
            let [own, other] = [0, 1].map(|side| strength(throws[side], pips[side]));
            if own != other && (own > other) == won {
                return throws;
            }
        }
    }
}

/// An index drawn in proportion to its weight; never one whose weight is 0.
fn pick(stream: &mut Stream, weights: Vec<f64>) -> usize {
    let mut left = f64::from(stream.draw()) / (1u64 << 32) as f64 * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached
        .or_else(|| weights.iter().rposition(|&weight| weight > 0.0))
        .unwrap_or(0)
}
