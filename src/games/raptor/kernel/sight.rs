//! The squares that a player sees, in the form of the fog's lines.

use std::array::from_fn;

use super::plane::span;
use crate::games::raptor::map::MAX_SIDE;
use crate::games::raptor::rules::Rules;

/// The lines of fog that are handled at once.
pub(super) const LINES_AT_ONCE: usize = 8;

/// What is in sight is symmetric, so it has the same outline by row and by column.
pub(super) struct Sight {
    pub reach: u8,
    /// From the first line in sight on, and then by the player's place along the lines.
    pub outlines: Vec<[[u64; LINES_AT_ONCE]; MAX_SIDE]>,
}

impl Sight {
    pub fn new(
        &Rules {
            sight, geometry, ..
        }: &Rules,
    ) -> Self {
        let seen = |line: u8, centre: u8| match sight.checked_sub(line.abs_diff(sight)) {
            Some(left) => span(centre, if geometry.diagonal { sight } else { left }),
            None => 0,
        };
        let outline =
            |first: u8| from_fn(|centre| from_fn(|line| seen(first + line as u8, centre as u8)));
        Self {
            reach: sight,
            outlines: (0..2 * sight + 1)
                .step_by(LINES_AT_ONCE)
                .map(outline)
                .collect(),
        }
    }
}
