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

    /// Takes an offered option and plays on to the next decision, calling `tell` with each event.
    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Self::Event));

    /// A copy that looks the same to the players, but whose hidden things and coming dice are
    /// drawn anew from `id`.
    fn determinize(&self, id: GameId) -> Self;

    /// Redraws the hidden cards and future dice from `id`, like [`Self::determinize`], but keeps
    /// hidden things that the scenario fixes, such as a map.
    fn resample(&self, id: GameId) -> Self {
        self.determinize(id)
    }

    /// The seats that have won, as a bit set. Several may share a win, and each counts in
    /// `win_rate`. Once the set is not empty it must not change.
    fn winners(&self) -> u8;

    /// The seats that still take turns, as a bit set.
    fn playing(&self) -> u8;

    /// Changes the state so that [`Observation::feature`] gives the values for `seat` in `round`.
    /// The state must not be played on afterwards.
    fn set_observing_seat_and_round(&mut self, seat: usize, round: u32);

    /// Takes a snapshot of the features (the numbers that strategies read) of each seat that is
    /// still playing, into `row` of `midgame`. The game must be at its first decision after round
    /// `midgame.round`.
    fn observe(mut self, midgame: &mut Midgame, row: usize) {
        for seat in members(self.playing()) {
            self.set_observing_seat_and_round(seat, midgame.round);
            midgame.record(row, seat, |feature| self.feature(feature, 0));
        }
    }

    /// Whether the game is between two turns, the only point at which a kernel can take it over.
    fn is_between_turns(&self) -> bool {
        false
    }
}

/// What the player to move may know.
pub(crate) trait Observation {
    /// The value of a feature, a number that strategies can read, by its index in the game's list.
    /// `option` says which option of the pending decision a per-option feature describes.
    fn feature(&self, feature: usize, option: usize) -> f64;

    /// The index in `DecisionKind::options` of the name of an offered option. The two numbers
    /// differ only in an [open](crate::script::DecisionKind::is_open) choice.
    fn name_of_option(&self, option: usize) -> usize {
        option
    }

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
    /// Which kind of decision this is, as an index into the game's list of decisions.
    pub decision: usize,
    pub seat: usize,
    pub round: u32,
    /// A number that identifies this decision within its game. It selects the random numbers for
    /// play-outs and for a strategy's `random`.
    pub moment: u32,
    pub offered: OptionSet,
}

/// Packs a round, a seat and a step of the turn into a number that identifies one decision of a
/// game, for [`DecisionPoint::moment`]. `seat` and `step` must be below 8.
#[inline(always)]
pub(crate) fn decision_id(round: u32, seat: usize, step: usize) -> u32 {
    (round.wrapping_mul(8) + seat as u32).wrapping_mul(8) + step as u32
}

/// Computes [`decision_id`], the number that identifies a decision, for 64 games at once.
/// `within_round` holds `decision_id(0, seat, step)` for each game.
#[inline(always)]
pub(crate) fn decision_ids<S: Simd>(rounds: Words<S>, within_round: Bytes<S>) -> Words<S> {
    rounds
        .times(decision_id(1, 0, 0))
        .plus(Words::of(within_round))
}

/// The error for a seat, counted from 1, that a table of so many `seats` does not have.
pub(crate) fn no_such_seat(seat: usize, seats: usize) -> Error {
    Error::input(format!(
        "there is no seat {seat}: the seats are 1 to {seats}"
    ))
}
