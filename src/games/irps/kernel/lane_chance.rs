//! `lane_chance` in sixteen bits, with a bound on its error. Where that is too close to call, a
//! strategy is decided on the exact value.

use std::array::from_fn;

use fearless_simd::Simd;
use fearless_simd::prelude::SimdBase;

use super::classes::{Classes, class_in_lane};
use crate::games::irps::board::{POSITIONS, Spot};
use crate::games::irps::cards::{MAX_PIPS, RANKS};
use crate::games::irps::schema::PATH;
use crate::games::irps::tables::Tables;
use crate::script::Form;
use crate::vector::{ByteTable, Bytes, BytesExt, Shorts, Total};

/// The chance of a first try is counted in this many parts, so that the sum over a lane fits
/// sixteen bits.
const CARD_PARTS: u16 = 4096;
/// A mean is counted in this many parts.
const MEAN_PARTS: u16 = 2048;
/// How far a mean can be off, in its parts. Rounding the cards' chances moves it by a quarter
/// either way. Rounding [`SHARES`] up raises it by less than 1, and rounding the product down
/// lowers it by less than 1.
const MEAN_ERROR: f64 = 1.25;

/// By the number of cards after the first: the factor that turns their sum into their mean, in
/// 65,536ths.
const SHARES: [u16; POSITIONS] = {
    let mut shares = [0; POSITIONS];
    let mut later_cards = 0;
    while later_cards < POSITIONS {
        shares[later_cards] = 32768_u16.div_ceil(later_cards as u16 + 1);
        later_cards += 1;
    }
    shares
};

/// One seat's rounded chances of a first try.
pub(super) struct LaneChance {
    /// By class: the low and the high byte.
    first_tries: [ByteTable; 2],
    start: usize,
    ace: usize,
}

impl LaneChance {
    pub fn new(tables: &Tables, seat: usize) -> Self {
        let classes = 0..(MAX_PIPS + 1) * RANKS;
        let chances = classes.map(|class| first_try(tables, seat, class as u8));
        let parts: Vec<u16> = chances
            .map(|chance| (chance * f64::from(CARD_PARTS)).round() as u16)
            .collect();
        Self {
            first_tries: from_fn(|byte| {
                ByteTable::new(parts.iter().map(|parts| parts.to_le_bytes()[byte]))
            }),
            start: tables.rules.head_start[seat],
            ace: tables.rules.ace,
        }
    }

    /// The form of [`Self::of_path`] in the decision `path`, and of [`Self::of_cells`] in the
    /// others.
    pub fn form(&self, decision: usize) -> Form {
        if decision != PATH {
            return Form::Scaled {
                unit: 1.0 / f64::from(MEAN_PARTS),
                most: MEAN_PARTS,
                error: MEAN_ERROR,
            };
        }
        let cards = (self.ace + 1 - self.start) as u16;
        let most = cards * CARD_PARTS;
        Form::Scaled {
            unit: 1.0 / f64::from(most),
            most,
            error: 0.5 * f64::from(cards),
        }
    }

    /// For a lane from the seat's start card. Every game has as many cards there, so their sum
    /// serves as it is.
    #[inline(always)]
    pub fn of_path<S: Simd>(&self, classes: &Classes<S>, lane: usize) -> Shorts<S> {
        let mut sum = Total::new(classes[lane][0].simd);
        for &class in &classes[lane][self.start..self.ace + 1] {
            sum.add(ByteTable::look_up_all(&self.first_tries, class));
        }
        sum.shorts()
    }

    /// For a card that differs from game to game.
    #[inline(always)]
    pub fn of_cells<S: Simd>(&self, classes: &Classes<S>, cell: Bytes<S>) -> Shorts<S> {
        let from = cell >> 2;
        let mut sum = Total::new(cell.simd);
        for position in 0..self.ace + 1 {
            let [low, high] =
                ByteTable::look_up_all(&self.first_tries, class_in_lane(classes, cell, position));
            let is_ahead = from.simd_le(position as u8);
            sum.add([low.only(is_ahead), high.only(is_ahead)]);
        }
        let later_cards = Bytes::splat(cell.simd, self.ace as u8) - from.min(self.ace as u8);
        let [low, high]: [[u8; POSITIONS]; 2] =
            from_fn(|byte| SHARES.map(|share| share.to_le_bytes()[byte]));
        let share = Shorts::join(later_cards.look_up(low), later_cards.look_up(high));
        sum.shorts().times_fraction(share)
    }
}

/// The exact value in one game.
#[inline(always)]
pub(super) fn exact<S: Simd>(
    tables: &Tables,
    seat: usize,
    classes: &Classes<S>,
    from: Spot,
    slot: usize,
) -> f64 {
    let lane = &classes[from.lane];
    tables.lane_chance(from, |position| {
        first_try(tables, seat, lane[position][slot])
    })
}

#[inline(always)]
fn first_try(tables: &Tables, seat: usize, class: u8) -> f64 {
    tables.first_try(seat, class / RANKS as u8, usize::from(class) % RANKS)
}
