//! The choice among equally short steps of the one that reveals most.

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use super::places::Places;
use super::slots::Slots;
use crate::vector::{Bytes, BytesExt, Mask, SLOTS, apart, members};

impl<S: Simd> Slots<'_, S> {
    /// The twin of the reference engine's `most_revealing_step`. Outside `games` it gives the
    /// `usual` step.
    #[inline(always)]
    pub fn most_revealing_steps(
        &self,
        games: Mask<S>,
        usual: Places<S>,
        goal: Places<S>,
        hidden: Bytes<S>,
    ) -> Places<S> {
        apart(
            self.simd,
            #[inline(always)]
            || {
                let (rules, neighbours, from) =
                    (self.rules, &self.kernel.neighbours, self.piece.at);
                let (nearer, own) = (
                    neighbours.towards(rules.geometry, from, goal),
                    neighbours.of_step(from, usual),
                );
                let (others, mut best) = (nearer & !own, usual);
                let games = games
                    & self.foggy
                    & others.simd_ne(0)
                    & self.piece.clear.simd_le(rules.sight + 1);
                let Some(sight) = &self.kernel.sight else {
                    let hidden = hidden.only(games);
                    let first = neighbours.pick(from, hidden & others, Bytes::splat(self.simd, 0));
                    best.set_where(hidden.shares(others) & !hidden.shares(own), first);
                    return best;
                };
                for slot in members(games.to_bitmask()).map(|slot| slot % SLOTS) {
                    let mut most = self
                        .fog
                        .hidden_around(self.simd, slot, sight, usual.get(slot));
                    for step in
                        members(others[slot]).map(|bit| neighbours.square(from.get(slot), bit))
                    {
                        let reveals = self.fog.hidden_around(self.simd, slot, sight, step);
                        if reveals > most {
                            most = reveals;
                            best.set(slot, step);
                        }
                    }
                }
                best
            },
        )
    }
}
