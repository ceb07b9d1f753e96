//! One seat's rounded turns left from every cell, kept game by game, since the games stand on
//! different cells.

use std::hint::black_box;

use fearless_simd::prelude::{Bytes as _, SimdBase, SimdMask, SimdSplit};
use fearless_simd::{Simd, u16x16, u64x4};

use crate::games::irps::board::LANES;
use crate::vector::{Bytes, Mask, SLOTS, Shorts, deal_fours, members, transpose};

/// The turns left after each option of `attempt`, and then with the best play. One load fetches
/// them all.
type Outlook = [u16; 4];
const BEST: usize = 3;

/// A game's cells, and those past the aces. It is an odd number of cache lines, which spreads the
/// games over all sets.
const PER_GAME: usize = 56;

/// By slot, and then by cell. Any byte can serve as a cell, which spares the bounds checks.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Outlooks([Outlook; SLOTS * PER_GAME + 256]);

/// The slot of one of a `group` of sixteen games, which are in the order of [`Shorts`].
#[inline(always)]
pub(super) fn slot_of(group: usize, game: usize) -> usize {
    group % 2 * 32 + 2 * game + group / 2 % 2
}

impl Outlooks {
    /// Takes the outlooks of one `group` of games from the cards at a position.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, position: u8, group: usize, by_lane: [[u16x16<S>; 4]; LANES]) {
        for (pair, &[[a, b, c, d], [e, f, g, h]]) in by_lane.as_chunks().0.iter().enumerate() {
            let cell = usize::from(position % 16) * LANES + 2 * pair;
            for (game, games) in transpose([a, b, c, d, e, f, g, h]).into_iter().enumerate() {
                let (low, high) = games.split();
                for (game, two_lanes) in [(game, low), (8 + game, high)] {
                    two_lanes.store_slice(
                        self.0[slot_of(group, game) * PER_GAME + cell..][..2].as_flattened_mut(),
                    );
                }
            }
        }
    }

    /// By option of `attempt`: the turns left after it from each game's cell, as
    /// [`Shorts::to_array`] gives them.
    #[inline(always)]
    pub fn after_attempts<S: Simd>(&self, cells: &Bytes<S>) -> [[u16; SLOTS]; BEST] {
        // Left to itself, the compiler picks the cells out of a vector, which measures slower than
        // loading them.
        let (simd, cells, mut found) =
            (cells.simd, black_box(cells.as_array()), [[0; SLOTS]; BEST]);
        for group in 0..4 {
            let outlook =
                |slot: usize| bytemuck::cast(self.0[slot * PER_GAME + usize::from(cells[slot])]);
            let mut fours = [u16x16::splat(simd, 0); 4];
            for (vector, four) in fours.iter_mut().enumerate() {
                *four = u64x4::from_fn(simd, |lane| outlook(slot_of(group, 4 * lane + vector)))
                    .bitcast();
            }
            for (option, found) in deal_fours(fours).into_iter().zip(&mut found) {
                option.store_array(&mut found.as_chunks_mut().0[group]);
            }
        }
        found
    }

    /// The turns left with the best play from the cell of each of `games`.
    #[inline(always)]
    pub fn best<S: Simd>(&self, cells: &Bytes<S>, games: Mask<S>) -> Shorts<S> {
        let [mut low, mut high] = [Bytes::splat(cells.simd, 0); 2];
        for slot in members(games.to_bitmask()) {
            [low[slot], high[slot]] =
                self.0[slot * PER_GAME + usize::from(cells[slot])][BEST].to_le_bytes();
        }
        Shorts::join(low, high)
    }

    pub fn repeat_the_first(&mut self) {
        (1..SLOTS).for_each(|slot| self.0.copy_within(..PER_GAME, slot * PER_GAME));
    }

    /// Copies one game of `other` into a slot.
    #[inline(always)]
    pub fn adopt(&mut self, other: &Self, [from, to]: [usize; 2]) {
        self.0[to * PER_GAME..][..PER_GAME]
            .copy_from_slice(&other.0[from * PER_GAME..][..PER_GAME]);
    }
}
