//! One seat in all 64 games. A *cell* is a position times four, plus a lane.

use fearless_simd::Simd;
use fearless_simd::prelude::{Select, SimdBase};

use super::outlooks::Outlooks;
use super::policy::SeatPolicy;
use crate::games::irps::board::{LANES, POSITIONS, Spot};
use crate::games::irps::exact::Solution;
use crate::games::irps::rules::Rules;
use crate::games::irps::schema::{ADVANCE, ATTEMPT};
use crate::vector::{Bytes, BytesExt, SLOTS, Words, ones};

/// From a cell to the one ahead. A player who has finished stands one past the ace.
pub(super) const NEXT_CARD: u8 = LANES as u8;
/// A leap of more than seven cards starts from one of this many positions.
pub(super) const FAR_LEAPS_FROM: usize = POSITIONS - 8;

#[inline(always)]
pub(super) fn spot(cell: u8) -> Spot {
    Spot {
        lane: usize::from(cell) % LANES,
        position: usize::from(cell) / LANES,
    }
}

/// A byte for each card of each game, by lane and then position.
pub(super) type ByCell<S> = [[Bytes<S>; POSITIONS]; LANES];

pub(super) struct Racers<S: Simd> {
    pub cell: Bytes<S>,
    /// Stale once the player has lost a duel, and stands at another position than `attempted`.
    pub streak: Bytes<S>,
    /// The cell that the streak belongs to.
    pub attempted: Bytes<S>,
    pub character: Bytes<S>,
    pub start: Bytes<S>,
    /// By suit.
    pub pips: [Bytes<S>; 4],
    /// The class of its first try at each card.
    pub classes: ByCell<S>,
    /// The positions that end a leap, as bit sets by lane: 1 to 8, and 9 to 12.
    pub stops: [[Bytes<S>; LANES]; 2],
    /// The seats of its side, as a bit set.
    pub team: u8,
    /// How far a streak has gone beyond the 255 that a byte holds.
    pub long_streak: Words<S>,

    // Each of the rest is filled in only for a policy that needs it.
    /// The classes of the lane that it never leaves.
    pub lane: [Bytes<S>; POSITIONS],
    /// The low and high byte of the quickest play: two bits for how many lanes to the right its
    /// attempt is, and then bit `n` if a step is no worse than a leap of `n` cards.
    pub quickest: [ByCell<S>; 2],
    pub outlooks: Option<Box<Outlooks>>,
    /// By slot, where the rules are beyond the rounded solver.
    pub solutions: Vec<Solution>,
}

impl<S: Simd> Racers<S> {
    #[inline(always)]
    pub fn new(simd: S, policy: &SeatPolicy, team: u8) -> Self {
        let zero = Bytes::splat(simd, 0);
        let looks_ahead = policy.reads_turns_left[ATTEMPT] || policy.reads_turns_left[ADVANCE];
        Self {
            cell: zero,
            streak: zero,
            attempted: zero,
            character: zero,
            start: zero,
            pips: [zero; 4],
            classes: [[zero; POSITIONS]; LANES],
            stops: [[zero; LANES]; 2],
            team,
            long_streak: Words::splat(simd, 0),
            lane: [zero; POSITIONS],
            quickest: [[[zero; POSITIONS]; LANES]; 2],
            outlooks: (looks_ahead && policy.is_rounded).then(bytemuck::zeroed_box),
            solutions: vec![
                Solution::default();
                if policy.plans() && !policy.is_rounded {
                    SLOTS
                } else {
                    0
                }
            ],
        }
    }

    /// Copies one game of `other` into a slot, but for what follows from its character and the
    /// board.
    #[inline(always)]
    pub fn adopt(&mut self, other: &Self, [from, to]: [usize; 2], policy: &SeatPolicy) {
        let copy = |own: &mut [Bytes<S>], other: &[Bytes<S>]| copy_slot(own, other, [from, to]);
        (self.cell[to], self.streak[to], self.attempted[to]) =
            (other.cell[from], other.streak[from], other.attempted[from]);
        self.character[to] = other.character[from];
        self.long_streak.set(to, other.long_streak.get(from));
        if policy.takes_the_quickest() {
            copy(
                self.quickest[0].as_flattened_mut(),
                other.quickest[0].as_flattened(),
            );
            for (own, other) in self.quickest[1].iter_mut().zip(&other.quickest[1]) {
                copy(&mut own[..FAR_LEAPS_FROM], other);
            }
        }
        if let (Some(own), Some(other)) = (&mut self.outlooks, &other.outlooks) {
            own.adopt(other, [from, to]);
        }
        other
            .solutions
            .get(from)
            .into_iter()
            .for_each(|solution| self.solutions[to] = *solution);
    }

    /// The failures that add dice to an attempt on `cell`.
    #[inline(always)]
    pub fn failures(&self, rules: &Rules, cell: Bytes<S>) -> Bytes<S> {
        let mut is_retry = cell.simd_eq(self.attempted);
        if !rules.sideways_retry {
            is_retry &= cell.simd_eq(self.cell);
        }
        self.streak.only(is_retry)
    }

    #[inline(always)]
    pub fn current_streak(&self) -> Bytes<S> {
        self.streak
            .only((self.attempted >> 2).simd_eq(self.cell >> 2))
    }

    /// The same in one game, however long.
    #[inline(always)]
    pub fn streak_in(&self, slot: usize) -> u32 {
        let streak = if self.attempted[slot] >> 2 == self.cell[slot] >> 2 {
            self.streak[slot]
        } else {
            0
        };
        u32::from(streak)
            + if streak == u8::MAX {
                self.long_streak.get(slot)
            } else {
                0
            }
    }

    /// The colours of the 1-, 2- and 3-pip piece.
    #[inline(always)]
    fn colours(&self) -> [Bytes<S>; 3] {
        [
            self.character & 3,
            (self.character >> 2) & 3,
            self.character >> 4,
        ]
    }

    #[inline(always)]
    pub fn count_pips(&mut self, max_pips: u8) {
        let [one, two, three] = self.colours();
        for (suit, pips) in (0..).zip(&mut self.pips) {
            *pips = ones(one.simd, one.simd_eq(suit))
                .plus_where(two.simd_eq(suit), 2)
                .plus_where(three.simd_eq(suit), 3)
                .min(max_pips);
        }
    }

    /// Its pips in the suit of `card`.
    #[inline(always)]
    pub fn pips(&self, card: Bytes<S>) -> Bytes<S> {
        card.pick(self.pips)
    }

    #[inline(always)]
    pub fn shape(&self) -> Bytes<S> {
        let [one, two, three] = self.colours();
        let shape = Bytes::splat(one.simd, 4)
            .set_where(two.simd_eq(one), 3)
            .set_where(three.simd_eq(one), 2);
        shape
            .set_where(three.simd_eq(two), 1)
            .set_where(three.simd_eq(two) & three.simd_eq(one), 0)
    }

    /// The first position beyond its own that ends a leap: a face card that it cannot pass, or the
    /// ace.
    #[inline(always)]
    pub fn next_stop(&self) -> Bytes<S> {
        const NONE: u8 = 100;
        const LOWEST_BIT: [u8; 16] = [NONE, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0];
        const NEAR_AHEAD: [u8; 8] = [0xff, 0xfe, 0xfc, 0xf8, 0xf0, 0xe0, 0xc0, 0x80];
        const FAR_AHEAD: [u8; 12] = [15, 15, 15, 15, 15, 15, 15, 15, 15, 14, 12, 8];
        let position = self.cell >> 2;
        let near = self.cell.pick(self.stops[0]) & position.look_up(NEAR_AHEAD);
        let far = self.cell.pick(self.stops[1]) & position.look_up(FAR_AHEAD);
        ((near & 15).look_up(LOWEST_BIT) + 1)
            .min((near >> 4).look_up(LOWEST_BIT) + 5)
            .min(far.look_up(LOWEST_BIT) + 9)
    }
}

#[inline(always)]
pub(super) fn copy_slot<S: Simd>(own: &mut [Bytes<S>], other: &[Bytes<S>], [from, to]: [usize; 2]) {
    own.iter_mut()
        .zip(other)
        .for_each(|(own, other)| own[to % SLOTS] = other[from % SLOTS]);
}

/// The cell this many lanes to the right. Only the two low bits of `lanes` count.
#[inline(always)]
pub(super) fn beside<S: Simd>(cell: Bytes<S>, lanes: Bytes<S>) -> Bytes<S> {
    cell & !3 | (cell + lanes) & 3
}

/// The entry of one lane at the position of `cell`, by a tree of selects on its bits.
#[inline(always)]
pub(super) fn at_position<S: Simd>(lane: &[Bytes<S>; POSITIONS], cell: Bytes<S>) -> Bytes<S> {
    let (ones, twos) = (cell.bit(2), cell.bit(3));
    let mut fours = [lane[POSITIONS - 1]; 4];
    for (found, [a, b, c, d]) in fours.iter_mut().zip(lane.as_chunks().0) {
        *found = twos.select(ones.select(*d, *c), ones.select(*b, *a));
    }
    cell.bit(5).select(
        cell.bit(4).select(fours[3], fours[2]),
        cell.bit(4).select(fours[1], fours[0]),
    )
}

/// The entries of all four lanes at the position of `cell`.
#[inline(always)]
fn row_at<S: Simd>([a, b, c, d]: &ByCell<S>, cell: Bytes<S>) -> [Bytes<S>; LANES] {
    [
        at_position(a, cell),
        at_position(b, cell),
        at_position(c, cell),
        at_position(d, cell),
    ]
}

/// The same, from the lane of `cell` on to the right.
#[inline(always)]
pub(super) fn row_from<S: Simd>(table: &ByCell<S>, cell: Bytes<S>) -> [Bytes<S>; LANES] {
    let ([a, b, c, d], ones, twos) = (row_at(table, cell), cell.bit(0), cell.bit(1));
    let [a, b, c, d] = [
        twos.select(c, a),
        twos.select(d, b),
        twos.select(a, c),
        twos.select(b, d),
    ];
    [
        ones.select(b, a),
        ones.select(c, b),
        ones.select(d, c),
        ones.select(a, d),
    ]
}

#[inline(always)]
pub(super) fn at_cell<S: Simd>(table: &ByCell<S>, cell: Bytes<S>) -> Bytes<S> {
    cell.pick(row_at(table, cell))
}
