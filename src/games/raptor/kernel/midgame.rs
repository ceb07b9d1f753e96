//! The features of the games that have just played a given round.

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::slots::Slots;
use crate::games::raptor::features::of_track;
use crate::games::raptor::schema::Feature;
use crate::stats::Midgame;
use crate::vector::{SLOTS, members};

impl<S: Simd> Slots<'_, S> {
    /// To be called after each turn, with the games that go on and have not been observed. Returns
    /// those that now have.
    #[inline(always)]
    pub fn observe(&self, games: u64, row_of: &[usize; SLOTS], midgame: &mut Midgame) -> u64 {
        let due = members(games)
            .map(|slot| u64::from(self.round.get(slot) > midgame.round) << slot)
            .sum();
        if due != 0 {
            let open = (self.resources.open_to_anyone() | self.sites.open_to_anyone()).to_array();
            members(due)
                .for_each(|slot: usize| self.record(slot, open[slot], row_of[slot], midgame));
        }
        due
    }

    /// `open` has the seats that something is left to collect or visit for.
    #[inline(never)]
    fn record(&self, slot: usize, open: u8, row: usize, midgame: &mut Midgame) {
        let (rules, game, unrevealed) = (self.rules, &self.games[slot], self.unrevealed.get(slot));
        let rounds_left = rules.rounds_left(midgame.round, game.counts.first_pass_round);
        for seat in members(self.playing[slot]) {
            midgame.record(row, seat, |feature| match Feature::ALL[feature] {
                Feature::Passed => game.counts.passed.into(),
                Feature::RoundsLeft => rounds_left.map_or(f64::INFINITY, f64::from),
                Feature::Unrevealed => unrevealed.into(),
                Feature::Exhausted => (unrevealed == 0 && open >> seat & 1 == 0).into(),
                feature => of_track(feature, &rules.track, (seat, self.playing[slot]), |seat| {
                    self.standing(slot, seat, &self.seats[seat].piece)
                }),
            });
        }
    }
}
