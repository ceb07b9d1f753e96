//! What can be asked about a player of irps, and the board as a log tells it.

use std::ops::Range;
use std::sync::Arc;

use super::board::Spot;
use super::cards::{Card, Character};
use super::row::{SeatColumn, card_column, spots};
use super::rules::Rules;
use crate::games::prelude::*;

pub(super) fn all(rules: &Rules, row_schema: &RowSchema) -> Vec<Fact> {
    let (shared, ace) = (Arc::new(rules.clone()), rules.ace);
    let of_lane =
        |name, meaning, positions: Range<usize>, read: fn(&Rules, Character, Card) -> u8| {
            let rules = shared.clone();
            Fact::number(name, meaning, move |player| {
                let character = Character(player.get(SeatColumn::Character.of(player.seat)) as u8);
                let lane = start_lane(player, player.seat);
                let card = |position| {
                    Card(player.get(card_column(rules.players, Spot { lane, position })) as u8)
                };
                positions
                    .clone()
                    .map(|position| u32::from(read(&rules, character, card(position))))
                    .sum::<u32>()
            })
        };
    let pips = |rules: &Rules, character, card: Card| rules.pips(character, card.suit());
    let difficulty = |rules: &Rules, _, card: Card| rules.difficulty[card.rank()];
    let table = shared.clone();
    let start_rivals = move |player: &PlayerRow<'_>| {
        let rivals = (0..table.players).filter(|&seat| table.side(seat) != table.side(player.seat));
        rivals
            .filter(|&rival| start_lane(player, rival) == start_lane(player, player.seat))
            .count() as u32
    };
    let mut facts = vec![
        row_schema.fact("character", "the colours of its pieces, such as `3B 2R 1R`"),
        row_schema.fact(
            "shape",
            "its pips by suit: `6`, `5_1`, `4_2`, `3_3` or `3_2_1`",
        ),
        row_schema.fact("start_lane", "the lane that it started in, from 1"),
        Fact::number(
            "start_rivals",
            "the rivals who started in that lane",
            start_rivals,
        ),
        of_lane(
            "ace_pips",
            "own pips in the suit of that lane's ace",
            ace..ace + 1,
            pips,
        ),
        of_lane(
            "lane_pips",
            "own pips, summed over that lane's cards",
            0..ace + 1,
            pips,
        ),
        of_lane(
            "lane_difficulty",
            "the sum of that lane's difficulties",
            0..ace + 1,
            difficulty,
        ),
    ];
    for (position, number) in (0..=ace).zip(1..) {
        let own = of_lane(
            "cardN_pips",
            "own pips in the suit of that lane's card N, from 1",
            position..number,
            pips,
        );
        let needed = of_lane(
            "cardN_difficulty",
            "the difficulty of that card",
            position..number,
            difficulty,
        );
        facts.extend([own, needed].map(|fact| fact.with_number_in_name(number)));
    }
    facts.extend([
        row_schema.fact(
            "position",
            "where it ended, from 1; one past the ace if it finished",
        ),
        row_schema.fact("place", "1 for a winner; the others by how far they got"),
        row_schema.fact("duels", "the duels of the whole game"),
        row_schema.fact("sidesteps", "the sideways moves of the whole game"),
        row_schema.fact("leaps", "the leaps of the whole game"),
        row_schema.fact("auto_advances", "the free steps of the whole game"),
        row_schema
            .fact(
                "comeback",
                "the game was won by another side than the first on an ace",
            )
            .into_boolean(),
    ]);
    facts
}

/// From 0.
fn start_lane(game: &PlayerRow<'_>, seat: usize) -> usize {
    game.get(SeatColumn::StartLane.of(seat)) as usize - 1
}

/// One text, with the lanes as the key `board` takes them: `7H KS AC / 2D 9C AH / …`.
pub(super) fn board(rules: &Rules) -> Vec<SetUpColumn> {
    let column = |spot: Spot| {
        let (name, before) = match (spot.lane, spot.position) {
            (0, 0) => ("board", ""),
            (_, 0) => ("", " / "),
            _ => ("", " "),
        };
        let cards = (0..Card::COUNT as u8).map(|card| format!("{before}{}", Card(card)));
        SetUpColumn {
            column: RowColumn::words(name, cards),
            source: Some(card_column(rules.players, spot)),
        }
    };
    spots(rules).map(column).collect()
}
