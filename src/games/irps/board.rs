//! The board: four lanes of cards.

use super::cards::Card;
use crate::games::prelude::*;

pub(super) const LANES: usize = 4;
/// The most positions in a lane, its ace included.
pub(super) const POSITIONS: usize = 13;
/// The cards that are not aces.
pub(super) const DECK: usize = Card::FIRST_ACE as usize;

/// A card's place, counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Spot {
    pub lane: usize,
    pub position: usize,
}

impl Spot {
    /// The card that an option of `attempt` rolls for.
    #[inline(always)]
    pub fn beside(self, option: usize) -> Self {
        Self {
            lane: (self.lane + [0, LANES - 1, 1][option]) % LANES,
            ..self
        }
    }

    pub fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }
}

/// Cards by position and lane. Positions beyond the aces are unused.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Board(pub [[Card; LANES]; POSITIONS]);

impl Board {
    /// The shuffled board of a game, with the aces at position `ace`. The whole deck is shuffled
    /// whatever the length of the lanes, so that variants share their deals.
    pub fn deal(ace: usize, id: GameId) -> Self {
        let (mut deck, mut aces) = ([0; DECK], [0; LANES]);
        id.luck(Purpose::Board).shuffle(0, &mut deck);
        id.luck(Purpose::Board).shuffle(DECK as u32, &mut aces);
        let mut board = Self::default();
        for position in 0..ace {
            board.0[position] = std::array::from_fn(|lane| Card(deck[position * LANES + lane]));
        }
        board.0[ace] = aces.map(|suit| Card(Card::FIRST_ACE + suit));
        board
    }

    #[inline(always)]
    pub fn card(&self, spot: Spot) -> Card {
        self.0[spot.position][spot.lane]
    }
}
