//! The rules of one table, checked and typed.

use super::board::{Board, Spot};
use super::cards::{COLOUR_NAMES, Card, Character, JACK, RANKS, SUIT_NAMES, SUITS};
use super::keys::{DIFFICULTY_KEYS, MAX_DIFFICULTY, difficulties, setting_labels};
use super::notation;
use crate::games::prelude::*;

#[derive(Debug, Clone)]
pub(super) struct Rules {
    pub players: usize,
    pub max_rounds: u32,
    pub difficulty: [u8; RANKS],
    /// The pips that it takes to leap over each rank.
    pub pips_to_pass: [u8; RANKS],
    pub base_dice: u8,
    pub retry_dice: u8,
    /// The position of the aces, from 0; the same as `path_length`.
    pub ace: usize,
    pub leaps: bool,
    pub sideways: bool,
    pub duels: bool,
    pub duel: Duel,
    pub auto_advance: u8,
    pub forbid_blocked_leap: bool,
    pub sideways_retry: bool,
    pub ace_sideways: bool,
    /// Seat `i` is on side `i % sides`.
    pub sides: usize,
    pub whole_side_must_finish: bool,
    pub finish_round: bool,
    /// By seat: the position of its start card.
    pub head_start: Vec<usize>,
    pub opening_dice: Vec<u8>,
    pub reverse_paths: bool,
    pub max_pips: u8,
    pub favour: Vec<Favour>,
    pub board: Option<Board>,
    pub characters: Vec<Option<Character>>,
    /// What the setting calls each colour.
    pub labels: Option<[String; SUITS]>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Duel {
    pub fall_back: usize,
    pub pips: bool,
    pub on_aces: bool,
}

/// One seat's chances of GM dice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Favour {
    pub attribute: f64,
    pub flair: f64,
}

impl Rules {
    pub fn new(keys: &RuleValues, players: usize, warnings: &mut Vec<String>) -> Result<Self> {
        let board = notation::board(keys, warnings)?;
        let ace = board.map_or_else(|| keys.integer("path_length"), |(_, ace)| ace);
        if keys.user_value("path_length").is_some() && ace != keys.integer::<usize>("path_length") {
            warnings.push(format!(
                "`path_length` is ignored: the board sets it to {ace}"
            ));
        }
        let mut pips_to_pass = [0; RANKS];
        for (rank, face) in (JACK..).zip(["jack", "queen", "king"]) {
            pips_to_pass[rank] = keys.integer(&format!("face_pips.{face}"));
        }
        let attribute = keys.by_seat("gm.attribute_chance", players)?;
        let flair = keys.by_seat("gm.flair_chance", players)?;
        Ok(Self {
            players,
            max_rounds: keys.integer("max_rounds"),
            difficulty: checked_difficulties(keys)?,
            pips_to_pass,
            base_dice: keys.integer("base_dice"),
            retry_dice: keys.integer("retry_dice"),
            ace,
            leaps: keys.flag("leaps"),
            sideways: keys.flag("sideways"),
            duels: keys.flag("duels"),
            duel: Duel {
                fall_back: keys.integer("duel.fall_back"),
                pips: keys.flag("duel.pips"),
                on_aces: keys.flag("duel.on_aces"),
            },
            auto_advance: keys.integer("auto_advance"),
            forbid_blocked_leap: keys.is("blocked_leap", "forbid"),
            sideways_retry: keys.flag("sideways_retry"),
            ace_sideways: keys.flag("ace_sideways"),
            sides: sides(keys, players)?,
            whole_side_must_finish: keys.is("team_win", "all"),
            finish_round: keys.is("finish", "round"),
            head_start: head_starts(keys, players, ace)?,
            opening_dice: keys
                .by_seat("opening_dice", players)?
                .into_iter()
                .map(|dice| dice as u8)
                .collect(),
            reverse_paths: keys.is("path_order", "reverse"),
            max_pips: keys.integer("max_pips"),
            favour: attribute
                .into_iter()
                .zip(flair)
                .map(|(attribute, flair)| Favour { attribute, flair })
                .collect(),
            board: board.map(|(board, _)| board),
            characters: characters(keys, players)?,
            labels: labels(keys)?,
        })
    }

    #[inline(always)]
    pub fn side(&self, seat: usize) -> usize {
        seat % self.sides
    }

    /// The seats of a side, as a bit set.
    pub fn members_of(&self, side: usize) -> u8 {
        (side..self.players)
            .step_by(self.sides)
            .map(|seat| 1 << seat)
            .sum()
    }

    /// The bag holds one stash for every four players or part of four.
    pub fn pieces_per_size(&self) -> usize {
        self.players.next_multiple_of(SUITS)
    }

    /// The pips that count for a character in one suit.
    #[inline(always)]
    pub fn pips(&self, character: Character, suit: usize) -> u8 {
        character.pips(suit).min(self.max_pips)
    }

    /// The seat that picks its path after `earlier` others.
    #[inline(always)]
    pub fn picker(&self, earlier: usize) -> usize {
        if self.reverse_paths {
            self.players - 1 - earlier
        } else {
            earlier
        }
    }

    /// Whether an arrival at this position duels the rivals there.
    pub fn has_duels_at(&self, position: usize) -> bool {
        self.duels && position > 0 && (self.duel.on_aces || position != self.ace)
    }

    #[inline(always)]
    pub fn may_go_sideways(&self, position: usize) -> bool {
        self.sideways && (self.ace_sideways || position != self.ace)
    }

    #[inline(always)]
    pub fn stops_leap(&self, card: Card, pips: u8) -> bool {
        pips < self.pips_to_pass[card.rank()]
    }

    /// The position where a leap of `cards` cards from `from` ends; `None` if there is no leap to
    /// offer.
    pub fn landing(
        &self,
        board: &Board,
        character: Character,
        from: Spot,
        cards: usize,
    ) -> Option<usize> {
        let aim = (from.position + cards).min(self.ace);
        let stops = |&position: &usize| {
            let card = board.card(from.at(position));
            self.stops_leap(card, self.pips(character, card.suit()))
        };
        let landing = match (from.position + 1..aim).find(stops) {
            Some(_) if self.forbid_blocked_leap => return None,
            Some(face) => face,
            None => aim,
        };
        (self.leaps && landing > from.position + 1).then_some(landing)
    }

    /// A character's pips in words: `4 in spades, 2 in hearts`, with any label in brackets.
    pub fn describe(&self, character: Character) -> String {
        let mut suits: Vec<usize> = (0..SUITS)
            .filter(|&suit| character.pips(suit) > 0)
            .collect();
        suits.sort_by_key(|&suit| std::cmp::Reverse(character.pips(suit)));
        let describe = |suit: usize| {
            let label = self
                .labels
                .as_ref()
                .map_or(String::new(), |labels| format!(" ({})", labels[suit]));
            let cap = if character.pips(suit) > self.max_pips {
                format!(", counted as {}", self.max_pips)
            } else {
                String::new()
            };
            format!(
                "{} in {}{label}{cap}",
                character.pips(suit),
                SUIT_NAMES[suit]
            )
        };
        suits
            .into_iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

fn checked_difficulties(keys: &RuleValues) -> Result<[u8; RANKS]> {
    let values = difficulties(keys);
    if let Some((key, value)) = DIFFICULTY_KEYS
        .iter()
        .zip(values)
        .find(|(_, value)| !(1..=MAX_DIFFICULTY).contains(value))
    {
        let message = format!(
            "the offset makes `{key}` {value}, but a difficulty is from 1 to {MAX_DIFFICULTY}"
        );
        return Err(keys.error_about_keys(&["difficulty.offset"], message));
    }
    Ok(values.map(|value| value as u8))
}

/// Entries beyond the table must fit the lanes too.
fn head_starts(keys: &RuleValues, players: usize, ace: usize) -> Result<Vec<usize>> {
    let listed = keys.value("head_start").as_list().map_or(1, <[_]>::len);
    if let Some(cards) = keys
        .numbers_or_repeated("head_start", listed)
        .into_iter()
        .find(|&cards| cards as usize >= ace)
    {
        let message = format!(
            "a `head_start` of {cards} reaches the aces: with these lanes it is {} at most",
            ace - 1
        );
        return Err(keys.error_about_keys(&["head_start"], message));
    }
    Ok(keys
        .by_seat("head_start", players)?
        .into_iter()
        .map(|cards| cards as usize)
        .collect())
}

fn sides(keys: &RuleValues, players: usize) -> Result<usize> {
    if keys.is("teams", "all") {
        Ok(1)
    } else if !keys.is("teams", "pairs") {
        Ok(players)
    } else if players >= 4 && players.is_multiple_of(2) {
        Ok(players / 2)
    } else {
        Err(keys.error_about_keys(
            &["teams"],
            format!("pairs need 4, 6 or 8 players, but the table has {players}"),
        ))
    }
}

fn characters(keys: &RuleValues, players: usize) -> Result<Vec<Option<Character>>> {
    let Some(written) = keys.phrases("characters") else {
        return Ok(vec![None; players]);
    };
    keys.check_seats("characters", written.len(), players)?;
    let all: Vec<Option<Character>> = written
        .iter()
        .map(notation::character)
        .collect::<Result<_>>()?;
    Ok(all[..players].into())
}

fn labels(keys: &RuleValues) -> Result<Option<[String; SUITS]>> {
    let Some(names) = keys.phrases("setting") else {
        return Ok(setting_labels(keys).map(|labels| labels.map(String::from)));
    };
    if names.len() != SUITS {
        let error = keys.error_about_keys(
            &["setting"],
            format!(
                "a setting has {SUITS} names, but this one has {}",
                names.len()
            ),
        );
        return Err(error.help(format!("name {} in that order", COLOUR_NAMES.join(", "))));
    }
    Ok(Some(std::array::from_fn(|suit| names[suit].text.clone())))
}
