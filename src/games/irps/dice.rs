//! Which of a game's random numbers settles what. Each turn has its own, used or not, so two
//! variants of a game keep sharing their luck after their play has differed.

use crate::games::prelude::*;
use crate::random::scaled;

/// The duels that a turn's byte of coins settles.
pub(super) const DUELS_PER_BYTE: u32 = 8;
/// A word has two bytes for each of two seats.
pub(super) const WORDS_PER_ROUND: u32 = MAX_PLAYERS as u32 / 2;

// The forks for what is seldom needed. Later duels have one each, numbered by their place in the
// turn.
const REST_OF_ROLL: u32 = 0;
const WINNER: u32 = 1;
/// Plus the duel's number. A later duel's coin may share such a fork: it takes the lowest bit,
/// which this draw leaves.
const REST_OF_DUEL: u32 = 2;

/// The luck of one turn.
#[derive(Clone, Copy)]
pub(super) struct TurnDice {
    pub luck: Luck,
    pub round: u32,
    pub seat: usize,
}

impl TurnDice {
    /// The draw that stands for the roll. Its top byte is nearly always enough to tell the outcome.
    #[inline(always)]
    pub fn roll(self) -> u32 {
        u32::from(self.bytes()[0]) << 24 | self.rare(REST_OF_ROLL) >> 8
    }

    /// Whether the arriver wins the turn's duel of this number. A duel is symmetric, so one fair
    /// bit settles it.
    pub fn wins_duel(self, duel: u32) -> bool {
        if duel < DUELS_PER_BYTE {
            self.bytes()[1] >> duel & 1 == 1
        } else {
            self.rare(duel) & 1 == 1
        }
    }

    /// The same for a duel that the arriver wins with this `chance`. The fair bit is the top of the
    /// draw, so that a game with such duels shares its luck with one without.
    pub fn wins_uneven_duel(self, duel: u32, chance: Chance) -> bool {
        chance.covers(u32::from(!self.wins_duel(duel)) << 31 | self.rare(REST_OF_DUEL + duel) >> 1)
    }

    /// One of the `sides`, a bit set, that completed by the end of this turn.
    pub fn draw_winner(self, sides: u8) -> Option<usize> {
        members(sides).nth(scaled(self.rare(WINNER), sides.count_ones() as usize))
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 2] {
        let word = self
            .luck
            .word(self.round * WORDS_PER_ROUND + self.seat as u32 / 2);
        ((word >> (self.seat % 2 * 16)) as u16).to_le_bytes()
    }

    #[inline(always)]
    fn rare(self, fork: u32) -> u32 {
        self.luck
            .fork(fork)
            .word(decision_id(self.round, self.seat, 0))
    }
}
