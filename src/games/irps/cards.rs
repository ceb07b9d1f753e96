//! Cards and characters.

use std::fmt;

pub(super) const SUITS: usize = 4;
pub(super) const RANKS: usize = 13;
pub(super) const JACK: usize = 9;
pub(super) const ACE: usize = 12;
pub(super) const MAX_PIPS: usize = 6;

pub(super) const RANK_NAMES: [&str; RANKS] = [
    "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A",
];
/// Spades, clubs, hearts and diamonds: the suits of the colours, in the same order.
pub(super) const SUIT_LETTERS: [char; SUITS] = ['S', 'C', 'H', 'D'];
pub(super) const SUIT_NAMES: [&str; SUITS] = ["spades", "clubs", "hearts", "diamonds"];
pub(super) const COLOUR_LETTERS: [char; SUITS] = ['B', 'G', 'R', 'Y'];
pub(super) const COLOUR_NAMES: [&str; SUITS] = ["blue", "green", "red", "yellow"];

/// A rank (0 for the two, 12 for the ace) times four, plus a suit: the aces are cards 48 to 51.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Card(pub u8);

impl Card {
    pub const COUNT: usize = RANKS * SUITS;
    pub const FIRST_ACE: u8 = (ACE * SUITS) as u8;

    pub fn new(rank: usize, suit: usize) -> Self {
        Self((rank * SUITS + suit) as u8)
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        usize::from(self.0) / SUITS
    }

    #[inline(always)]
    pub fn suit(self) -> usize {
        usize::from(self.0) % SUITS
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!(
            "{}{}",
            RANK_NAMES[self.rank()],
            SUIT_LETTERS[self.suit()]
        ))
    }
}

/// The colours of the 1-, 2- and 3-pip piece, two bits each from the lowest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Character(pub u8);

/// Pips by suit, largest first.
pub(super) const SHAPES: [&str; 5] = ["6", "5_1", "4_2", "3_3", "3_2_1"];

impl Character {
    pub const COUNT: usize = 64;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub fn with_piece(self, size: usize, colour: usize) -> Self {
        Self(self.0 | (colour as u8) << (2 * (size - 1)))
    }

    #[inline(always)]
    fn colour(self, size: usize) -> usize {
        usize::from(self.0 >> (2 * (size - 1))) % SUITS
    }

    #[inline(always)]
    pub fn pips(self, suit: usize) -> u8 {
        (1..=3)
            .map(|size| {
                if self.colour(size) == suit {
                    size as u8
                } else {
                    0
                }
            })
            .sum()
    }

    /// An index into [`SHAPES`].
    pub fn shape(self) -> usize {
        let [one, two, three] = [1, 2, 3].map(|size| self.colour(size));
        match (three == two, three == one, two == one) {
            (true, true, _) => 0,
            (true, false, _) => 1,
            (false, true, _) => 2,
            (false, false, true) => 3,
            (false, false, false) => 4,
        }
    }
}

impl fmt::Display for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            &[3, 2, 1]
                .map(|size| format!("{size}{}", COLOUR_LETTERS[self.colour(size)]))
                .join(" "),
        )
    }
}
