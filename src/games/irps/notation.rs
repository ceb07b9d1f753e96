//! Reads boards and characters as people type them.

use std::ops::Range;

use super::board::{Board, LANES, POSITIONS};
use super::cards::{ACE, COLOUR_LETTERS, COLOUR_NAMES, Card, Character, RANK_NAMES, SUIT_LETTERS};
use crate::games::prelude::*;

/// The board and the position of its aces, if `board` is set.
pub(super) fn board(
    keys: &RuleValues,
    warnings: &mut Vec<String>,
) -> Result<Option<(Board, usize)>> {
    let Some(lanes) = keys.phrases("board") else {
        return Ok(None);
    };
    if lanes.len() != LANES {
        return Err(keys.error_about_keys(
            &["board"],
            format!(
                "a board has {LANES} lanes, but this one has {}",
                lanes.len()
            ),
        ));
    }
    let (mut board, mut seen, mut length) = (Board::default(), [0; Card::COUNT], None);
    for (index, written) in lanes.iter().enumerate() {
        let cards = lane(written)?;
        let first = *length.get_or_insert(cards.len());
        if cards.len() != first {
            let message = format!(
                "lane {} has {} cards, but lane 1 has {first}",
                index + 1,
                cards.len()
            );
            return Err(Error::input(message)
                .at(&written.place)
                .help("the lanes must be equally long"));
        }
        for (position, card) in cards.into_iter().enumerate() {
            board.0[position][index] = card;
            seen[usize::from(card.0)] += 1;
        }
    }
    let repeated: Vec<String> = (0..Card::COUNT)
        .filter(|&card| seen[card] > 1)
        .map(|card| Card(card as u8).to_string())
        .collect();
    if !repeated.is_empty() {
        warnings.push(format!(
            "the board repeats {}, which one deck cannot do",
            repeated.join(", ")
        ));
    }
    Ok(length.map(|length| (board, length - 1)))
}

fn lane(written: &Phrase) -> Result<Vec<Card>> {
    let words = words(&written.text);
    let mut cards = Vec::new();
    for (index, (word, span)) in words.iter().enumerate() {
        let fail = |message: String| written.error(span.clone(), message);
        let card = card(word).ok_or_else(|| {
            fail(format!("`{}` is not a card", &written.text[span.clone()])).help(
                "write a rank (2 to 10, J, Q, K or A) and a suit (S, C, H or D), such as `7H` or \
                 `10S`",
            )
        })?;
        match (card.rank() == ACE, index + 1 == words.len()) {
            (true, false) => {
                return Err(fail(format!(
                    "{card} is not last, but a lane ends in its only ace"
                )));
            }
            (false, true) => {
                return Err(fail(format!(
                    "the lane ends in {card}, but it must end in an ace"
                )));
            }
            _ => cards.push(card),
        }
    }
    if !(2..=POSITIONS).contains(&cards.len()) {
        let message = format!(
            "a lane has 2 to {POSITIONS} cards with its ace, but this one has {}",
            cards.len()
        );
        return Err(Error::input(message).at(&written.place));
    }
    Ok(cards)
}

fn card(word: &str) -> Option<Card> {
    const SYMBOLS: [&str; 4] = ["♠♤", "♣♧", "♥♡❤", "♦♢"];
    let last = word.chars().next_back()?;
    let suit = (0..4).find(|&suit| last == SUIT_LETTERS[suit] || SYMBOLS[suit].contains(last))?;
    let rank = &word[..word.len() - last.len_utf8()];
    let rank = if rank == "T" { "10" } else { rank };
    Some(Card::new(
        RANK_NAMES.iter().position(|name| *name == rank)?,
        suit,
    ))
}

/// Reads `3B 2R 1B`, in any order; `random` is `None`.
pub(super) fn character(written: &Phrase) -> Result<Option<Character>> {
    const HELP: &str =
        "write a piece of each size in B, G, R or Y, such as \"3B 2R 1B\", or \"random\"";
    let words = words(&written.text);
    if matches!(&words[..], [(word, _)] if word == "RANDOM") {
        return Ok(None);
    }
    let (mut character, mut missing) = (Character::default(), vec![3, 2, 1]);
    for (word, span) in words {
        let fail = |message: String| written.error(span.clone(), message).help(HELP);
        let unknown = || fail(format!("`{}` is not a piece", &written.text[span.clone()]));
        let (size, colour) = piece(&word).ok_or_else(unknown)?;
        if !missing.contains(&size) {
            return Err(fail(format!("this is a second {size}-pip piece")));
        }
        missing.retain(|&other| other != size);
        character = character.with_piece(size, colour);
    }
    match missing.first() {
        Some(size) => Err(
            Error::input(format!("the character has no {size}-pip piece"))
                .at(&written.place)
                .help(HELP),
        ),
        None => Ok(Some(character)),
    }
}

fn piece(word: &str) -> Option<(usize, usize)> {
    let (size, colour) = word.split_at_checked(1)?;
    let is_named = |index: usize| {
        colour.chars().eq([COLOUR_LETTERS[index]])
            || colour.eq_ignore_ascii_case(COLOUR_NAMES[index])
    };
    Some((
        size.parse().ok().filter(|size| (1..=3).contains(size))?,
        (0..4).find(|&index| is_named(index))?,
    ))
}

/// The words of `text` in capitals, with their places, and without the marks that make a suit an
/// emoji.
fn words(text: &str) -> Vec<(String, Range<usize>)> {
    let words = text
        .split(|c: char| c.is_whitespace() || c == ',' || c == ';')
        .filter(|word| !word.is_empty());
    let placed = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (
            word.replace(['\u{fe0e}', '\u{fe0f}'], "")
                .to_ascii_uppercase(),
            start..start + word.len(),
        )
    };
    words.map(placed).collect()
}
