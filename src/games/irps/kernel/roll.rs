//! Rolls and chances by table look-up.

use std::hint::black_box;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdMask};

use crate::games::irps::cards::{MAX_PIPS, RANKS};
use crate::games::irps::odds::Odds;
use crate::games::irps::rules::Rules;
use crate::model::members;
use crate::vector::{Bytes, BytesExt, SLOTS, mask, slot_by_slot};

/// The top bits of a draw settle about 99 rolls in 100.
const GUIDE_BITS: u32 = 11;
/// This many dice or more always take the slow way.
const MANY_DICE: u8 = (1 << (16 - GUIDE_BITS)) - 1;
const UNSETTLED: u8 = u8::MAX;
/// A rank's stride in the tables of chances.
pub(super) const RANK_SLOTS: usize = 16;

/// One [`Odds`], laid out so that any byte or pair of bytes is a valid index.
pub(super) struct Lookups {
    /// By dice, then by the top bits of a draw: the total, if those bits settle it.
    totals: Box<[u8; 1 << 16]>,
    /// By dice, then rank.
    pub chances: Box<[f64; 256 * RANK_SLOTS]>,
    /// By pips, then rank; 0 beyond them.
    pub first_tries: Box<[f64; 256]>,
}

impl Lookups {
    pub fn new(rules: &Rules, odds: &Odds) -> Self {
        let mut lookups = Self { totals: boxed(UNSETTLED), chances: boxed(0.0), first_tries: boxed(0.0) };
        let guided = lookups.totals.chunks_mut(1 << GUIDE_BITS).take(usize::from(MANY_DICE).min(odds.most_dice() + 1));
        for (dice, totals) in guided.enumerate() {
            for (total, draws) in odds.draws_by_total(dice) {
                let whole =
                    draws.start.div_ceil(1 << (32 - GUIDE_BITS)) as usize..(draws.end >> (32 - GUIDE_BITS)) as usize;
                totals.get_mut(whole).unwrap_or_default().fill(total as u8);
            }
        }
        for rank in 0..RANKS {
            for dice in 0..=odds.most_dice() {
                lookups.chances[dice * RANK_SLOTS + rank] = odds.success(dice, rank);
            }
            for pips in 0..=MAX_PIPS {
                lookups.first_tries[pips * RANK_SLOTS + rank] = odds.success(usize::from(rules.base_dice) + pips, rank);
            }
        }
        lookups
    }

    /// How many times each game's roll reaches `need`, up to 15. Only the `active` games are sure to be right.
    #[inline(always)]
    pub fn multiples<S: Simd>(
        &self,
        odds: &Odds,
        dice: Bytes<S>,
        need: Bytes<S>,
        draws: [u32; SLOTS],
        active: u64,
    ) -> Bytes<S> {
        let (rows, mut indexes) = (dice.min(MANY_DICE), [0u16; SLOTS]);
        for slot in 0..SLOTS {
            indexes[slot] = (u32::from(rows[slot]) << GUIDE_BITS | draws[slot] >> (32 - GUIDE_BITS)) as u16;
        }
        let (indexes, table, mut totals) = (black_box(&indexes), &*self.totals, [0; SLOTS]);
        let found = black_box(&mut totals);
        slot_by_slot(|slot| found[slot] = table[usize::from(indexes[slot])]);
        let totals = Bytes::load_array(dice.simd, totals);
        let mut multiples = totals.quotient(need);
        for slot in members(totals.simd_eq(UNSETTLED).to_bitmask() & active) {
            let multiple = odds.total(dice[slot].into(), draws[slot]) / usize::from(need[slot]);
            multiples = multiples.set_where(mask(dice.simd, 1 << slot), multiple.min(15) as u8);
        }
        multiples
    }
}

fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}
