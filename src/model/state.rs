//! One game in progress, and what its players can see of it.

use fearless_simd::Simd;

use crate::error::Error;
use crate::random::GameId;
use crate::script::OptionSet;
use crate::stats::Midgame;
use crate::vector::{Bytes, Words, members};

/// A game in progress. It is always stopped at a decision or at its end.
pub(crate) trait State: Observation + Clone {
    /// Something that happened in the game, which a replay can tell.
    type Event;

    /// The decision that the game waits for, or `None` once the game is over.
    fn decision_point(&self) -> Option<DecisionPoint>;

    /// The option taken when no rule of a strategy applies.
    fn default_option(&self) -> usize;

    /// Takes an offered option and plays on to the next decision. `tell` gets each event on the
    /// way.
    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Self::Event));

    /// A copy that looks the same to the players, but whose hidden things and coming dice are
    /// drawn anew from `id`.
    fn determinize(&self, id: GameId) -> Self;

    /// Like [`Self::determinize`], but hidden things that the scenario fixes, such as a map, stay.
    fn resample(&self, id: GameId) -> Self {
        self.determinize(id)
    }

    /// The seats that have won, as a bit set. Several may share a win, and each counts in
    /// `win_rate`. Once the set is not empty it must not change.
    fn winners(&self) -> u8;

    /// The seats that still take turns, as a bit set.
    fn playing(&self) -> u8;

    /// Makes the features read as they would for `seat` in `round`. The game cannot go on after
    /// this.
    fn look_from(&mut self, seat: usize, round: u32);

    /// Records the features of each seat that is still playing, in `row` of `midgame`. The game
    /// must be at its first decision after `midgame.round`.
    fn observe(mut self, midgame: &mut Midgame, row: usize) {
        for seat in members(self.playing()) {
            self.look_from(seat, midgame.round);
            midgame.record(row, seat, |feature| self.feature(feature, 0));
        }
    }

    /// Whether the game is at a point from which a kernel can play it on.
    fn is_between_turns(&self) -> bool {
        false
    }
}

/// What the player to move may know.
pub(crate) trait Observation {
    /// The value of one of the game's own features, for an option of the open decision.
    fn feature(&self, feature: usize, option: usize) -> f64;

    /// The numbers that every player can see about one seat, each with its name.
    fn facts(&self, seat: usize) -> Vec<(&str, u32)>;

    /// The columns and rows of the board, if the game has one.
    fn board_size(&self) -> (usize, usize) {
        (0, 0)
    }

    /// What lies on a square of the board, or `None` if it is hidden. `x` and `y` count from 0.
    fn square(&self, _x: usize, _y: usize) -> Option<String> {
        None
    }
}

#[derive(Debug, Clone)]
pub(crate) struct DecisionPoint {
    /// An index into the game's decisions.
    pub decision: usize,
    pub seat: usize,
    pub round: u32,
    /// A number that no other decision of this game has. The `random` feature and play-outs
    /// take their random numbers from it.
    pub moment: u32,
    pub offered: OptionSet,
}

/// Makes a [`DecisionPoint::moment`] for a game whose turns have at most 8 steps.
#[inline(always)]
pub(crate) fn moment(round: u32, seat: usize, step: usize) -> u32 {
    (round.wrapping_mul(8) + seat as u32).wrapping_mul(8) + step as u32
}

/// [`moment`] for 64 games at once. `within_round` is the moment that each would have in round 0.
#[inline(always)]
pub(crate) fn moments<S: Simd>(rounds: Words<S>, within_round: Bytes<S>) -> Words<S> {
    rounds.times(moment(1, 0, 0)).plus(Words::of(within_round))
}

/// The error for a seat, counted from 1, that a table of so many `seats` does not have.
pub(crate) fn no_such_seat(seat: usize, seats: usize) -> Error {
    Error::input(format!(
        "there is no seat {seat}: the seats are 1 to {seats}"
    ))
}
