//! The odds of a duel in which pips count.

use std::sync::LazyLock;

use super::cards::MAX_PIPS;
use crate::games::prelude::*;

/// What decides a duel: the total, and then the highest single die.
pub(super) fn strength(faces: [usize; 3], pips: u8) -> (usize, usize) {
    (
        faces.iter().sum::<usize>() + usize::from(pips),
        faces[0].max(faces[1]).max(faces[2]),
    )
}

/// The chance that a duellist with `own` pips beats one with `other`.
#[inline(always)]
pub(super) fn chance(own: u8, other: u8) -> Chance {
    static BY_LEAD: LazyLock<[Chance; 2 * MAX_PIPS + 1]> = LazyLock::new(|| {
        std::array::from_fn(|own| Chance::new(exact_chance(own as u8, MAX_PIPS as u8)))
    });
    BY_LEAD[MAX_PIPS + usize::from(own) - usize::from(other)]
}

/// A full tie is thrown again, so it counts for neither.
pub(super) fn exact_chance(own: u8, other: u8) -> f64 {
    let throws = |pips| {
        (0..216)
            .map(move |throw| strength([throw % 6 + 1, throw / 6 % 6 + 1, throw / 36 + 1], pips))
    };
    let beats = |a, b| {
        throws(a)
            .map(|first| throws(b).filter(|second| first > *second).count())
            .sum::<usize>() as f64
    };
    beats(own, other) / (beats(own, other) + beats(other, own))
}
