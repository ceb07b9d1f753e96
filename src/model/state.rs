//! One game in progress, and what its players can see of it.

use fearless_simd::Simd;

use crate::random::GameId;
use crate::script::OptionSet;
use crate::stats::Midgame;
use crate::vector::{Bytes, Words, members};

/// A game that is always stopped at a decision or at its end.
pub(crate) trait State: Observation + Clone {
    /// Something that happened, for replays.
    type Event;

    /// The decision that the game waits for; `None` once it is over.
    fn decision_point(&self) -> Option<DecisionPoint>;

    /// The option taken when no rule of a strategy applies.
    fn default_option(&self) -> usize;

    /// Takes an offered option and plays on to the next decision.
    fn apply(&mut self, option: usize, tell: &mut impl FnMut(Self::Event));

    /// A game that looks the same to the players, with hidden things and coming dice drawn anew from `id`.
    fn determinize(&self, id: GameId) -> Self;

    /// Like [`Self::determinize`], but it keeps hidden things that the scenario fixes, such as a map file's.
    fn resample(&self, id: GameId) -> Self {
        self.determinize(id)
    }

    /// The seats that count in `win_rate`, as a bit set.
    fn winners(&self) -> u8;

    /// The seats that still take turns, as a bit set.
    fn playing(&self) -> u8;

    /// Only for reading features: makes them those of `seat`, in `round`.
    fn look_from(&mut self, seat: usize, round: u32);

    /// Notes how the game stands. It must be at the first decision after the midgame's round.
    fn observe(mut self, midgame: &mut Midgame, row: usize) {
        for seat in members(self.playing()) {
            self.look_from(seat, midgame.round);
            midgame.record(row, seat, |feature| self.feature(feature, 0));
        }
    }

    /// Whether a kernel can take over from here.
    fn is_between_turns(&self) -> bool {
        false
    }
}

/// What the player to move may know.
pub(crate) trait Observation {
    /// One of the game's own features, for the open decision.
    fn feature(&self, feature: usize, option: usize) -> f64;

    /// What all can see of one seat, by name.
    fn facts(&self, seat: usize) -> Vec<(&str, u32)>;

    /// The columns and rows of the board, if the game has one.
    fn board_size(&self) -> (usize, usize) {
        (0, 0)
    }

    /// What lies on a square of the board, counted from 0; `None` if it is hidden.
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
    /// A number that no other decision of the game has. It keys the `random` feature and play-outs.
    pub moment: u32,
    pub offered: OptionSet,
}

/// A [`DecisionPoint::moment`] for games with at most 8 decisions, or steps, in a turn.
#[inline(always)]
pub(crate) fn moment(round: u32, seat: usize, step: usize) -> u32 {
    (round.wrapping_mul(8) + seat as u32).wrapping_mul(8) + step as u32
}

/// The twin of [`moment`], from each game's round and the moment that its seat and step would have in round 0.
#[inline(always)]
pub(crate) fn moments<S: Simd>(rounds: Words<S>, within_round: Bytes<S>) -> Words<S> {
    rounds.times(moment(1, 0, 0)).plus(Words::of(within_round))
}
