//! The set-up of a game: the board and the characters.

use super::cards::{Card, Character, SUITS};
use super::rules::Rules;
use crate::games::MAX_PLAYERS;
use crate::random::{GameId, Purpose, Stream};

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
        Self { lane: (self.lane + [0, LANES - 1, 1][option]) % LANES, ..self }
    }

    pub fn at(self, position: usize) -> Self {
        Self { position, ..self }
    }
}

/// Cards by position and lane. Positions beyond the aces are unused.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Board(pub [[Card; LANES]; POSITIONS]);

impl Board {
    /// The whole deck is shuffled whatever the length of the lanes, so that variants share their deals.
    pub fn deal(rules: &Rules, id: GameId) -> Self {
        rules.board.unwrap_or_else(|| {
            let mut stream = Stream::new(id, Purpose::Board);
            let (mut deck, mut aces) = ([0; DECK], [0; LANES]);
            stream.shuffle(&mut deck);
            stream.shuffle(&mut aces);
            let mut board = Self::default();
            for position in 0..rules.ace {
                board.0[position] = std::array::from_fn(|lane| Card(deck[position * LANES + lane]));
            }
            board.0[rules.ace] = aces.map(|suit| Card(Card::FIRST_ACE + suit));
            board
        })
    }

    #[inline(always)]
    pub fn card(&self, spot: Spot) -> Card {
        self.0[spot.position][spot.lane]
    }
}

/// Each seat's character, and the lane that it takes if its strategy names none.
pub(super) fn draw_players(rules: &Rules, id: GameId) -> ([Character; MAX_PLAYERS], [usize; MAX_PLAYERS]) {
    let mut stream = Stream::new(id, Purpose::Players);
    let mut drawn = [Character::default(); MAX_PLAYERS];
    for size in 1..=3 {
        let bag = &mut [0; MAX_PLAYERS][..rules.pieces_per_size()];
        stream.shuffle(bag);
        for (character, piece) in drawn.iter_mut().zip(bag) {
            *character = character.with_piece(size, usize::from(*piece) % SUITS);
        }
    }
    let mut lanes = [0; MAX_PLAYERS];
    for seat in 0..rules.players {
        drawn[seat] = rules.characters[seat].unwrap_or(drawn[seat]);
        lanes[seat] = stream.below(LANES);
    }
    (drawn, lanes)
}
