//! Rolls and chances by table. An attempt's *class* is a byte: its dice beyond the base times 13,
//! plus its rank.

use std::array::from_fn;

use fearless_simd::Simd;
use fearless_simd::prelude::{SimdBase, SimdInt};

use crate::games::irps::board::{LANES, POSITIONS};
use crate::games::irps::cards::RANKS;
use crate::games::irps::tables::Tables;
use crate::script::Form;
use crate::vector::{ByteTable, Bytes, BytesExt, Mask, Shorts, has_byte_shuffle};

/// A roll of this many times the difficulty, or more, is worked out game by game.
const MULTIPLES: usize = 5;

/// One seat's odds, for the classes below 128. Higher ones are rare, and are worked out game by
/// game.
pub(super) struct ClassOdds {
    /// For each multiple of the difficulty: the top byte of the chance to reach it, as a signed
    /// number.
    thresholds: [ByteTable; MULTIPLES],
    /// By failures in a row: what the retry dice add to a class.
    retries: [u8; 16],
    pub chance: Form,
}

/// What so many dice add to a class. It stops growing where every class is too high for the tables.
pub(super) fn class_of_dice(dice: usize) -> u8 {
    (dice.min(ByteTable::MOST.div_ceil(RANKS)) * RANKS) as u8
}

#[inline(always)]
pub(super) fn dice_and_rank<S: Simd>(class: Bytes<S>) -> [Bytes<S>; 2] {
    let dice = Shorts::of(class)
        .times_fraction(Shorts::splat(class.simd, u16::MAX / RANKS as u16 + 1))
        .narrow();
    [dice, class - dice.times(RANKS as u8)]
}

/// The class of a first try at each card, by lane and position.
pub(super) type Classes<S> = [[Bytes<S>; POSITIONS]; LANES];

/// The class of the card at `position` in the lane of each game's `cell`.
#[inline(always)]
pub(super) fn class_in_lane<S: Simd>(
    [a, b, c, d]: &Classes<S>,
    cell: Bytes<S>,
    position: usize,
) -> Bytes<S> {
    cell.pick([a[position], b[position], c[position], d[position]])
}

impl ClassOdds {
    pub fn new(tables: &Tables, seat: usize) -> Self {
        let (rules, odds) = (&tables.rules, tables.odds(seat));
        let dice =
            |class: usize| (usize::from(rules.base_dice) + class / RANKS).min(odds.most_dice());
        let classes = || (0..ByteTable::MOST).map(|class| (dice(class), class % RANKS));
        let thresholds = from_fn(|index| {
            let needed = |rank: usize| (index + 1) * usize::from(rules.difficulty[rank]);
            // Without leaps, a second multiple changes nothing.
            let reaches = |(dice, rank)| {
                if index == 0 || rules.leaps {
                    odds.reaching(dice, needed(rank)).top_byte()
                } else {
                    0
                }
            };
            ByteTable::new(classes().map(|class| reaches(class) ^ 0x80))
        });
        let values = classes()
            .map(|(dice, rank)| odds.success(dice, rank))
            .collect();
        let retries = from_fn(|failures| class_of_dice(failures * usize::from(rules.retry_dice)));
        Self {
            thresholds,
            retries,
            chance: Form::Coded {
                values,
                is_partial: true,
            },
        }
    }

    /// The class of an attempt after some `failures`, from that of the `first_try`.
    #[inline(always)]
    pub fn retried<S: Simd>(&self, first_try: Bytes<S>, failures: Bytes<S>) -> Bytes<S> {
        first_try.saturating_add(failures.min(15).look_up(self.retries))
    }

    /// How many times a roll surely reaches the difficulty, from the `top` byte of its draw; and
    /// where it may be more.
    #[inline(always)]
    pub fn multiples<S: Simd>(&self, class: Bytes<S>, top: Bytes<S>) -> (Bytes<S>, Mask<S>) {
        // Without shuffles a look-up is so slow that the rare long leaps are better worked out game
        // by game.
        if has_byte_shuffle(class.simd) {
            self.count::<S, MULTIPLES>(class, top)
        } else {
            self.count::<S, 3>(class, top)
        }
    }

    #[inline(always)]
    fn count<S: Simd, const N: usize>(
        &self,
        class: Bytes<S>,
        top: Bytes<S>,
    ) -> (Bytes<S>, Mask<S>) {
        let tables: &[ByteTable; N] = self
            .thresholds
            .first_chunk()
            .expect("there are that many multiples");
        let (thresholds, top) = (ByteTable::look_up_all(tables, class), top ^ 0x80);
        let (mut multiples, mut unsettled) = (Bytes::splat(class.simd, 0), class.bit(7));
        for &threshold in &thresholds[..N - 1] {
            multiples = multiples.plus_where(threshold.exceeds(top), 1);
            unsettled |= threshold.simd_eq(top);
        }
        (
            multiples.only(!class.bit(7)),
            unsettled | !top.exceeds(thresholds[N - 1]),
        )
    }
}
