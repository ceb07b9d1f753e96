//! The things that players head for, 32 to a vector.

use fearless_simd::prelude::{SimdBase, SimdMask};
use fearless_simd::{Simd, u8x32};

use super::fog::nth_bit;
use crate::games::MAX_PLAYERS;
use crate::games::raptor::map::{Geometry, Square};
use crate::random::scaled;

const PER_GROUP: usize = 32;
/// Further than any square.
const CLOSED: u8 = u8::MAX;

/// Either the sites, or the caches and springs, in the map's order.
pub(super) struct Targets<S: Simd> {
    simd: S,
    groups: Vec<Group<S>>,
    len: usize,
    /// By seat: how many are open to it.
    pub open: [u32; MAX_PLAYERS],
}

#[derive(Clone, Copy)]
struct Group<S: Simd> {
    xs: u8x32<S>,
    ys: u8x32<S>,
    /// By seat: 0 for a target that is open to it.
    closed: [u8x32<S>; MAX_PLAYERS],
}

impl<S: Simd> Targets<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, groups: Vec::new(), len: 0, open: [0; MAX_PLAYERS] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.groups.clear();
        (self.len, self.open) = (0, [0; MAX_PLAYERS]);
    }

    /// Adds a target that is closed to all, and returns its index.
    #[inline(always)]
    pub fn push(&mut self, square: Square) -> usize {
        let index = self.len;
        if index.is_multiple_of(PER_GROUP) {
            let closed = u8x32::splat(self.simd, CLOSED);
            self.groups.push(Group { xs: closed ^ closed, ys: closed ^ closed, closed: [closed; MAX_PLAYERS] });
        }
        let group = &mut self.groups[index / PER_GROUP];
        (group.xs[index % PER_GROUP], group.ys[index % PER_GROUP]) = (square.x, square.y);
        self.len += 1;
        index
    }

    #[inline(always)]
    pub fn is_open(&self, index: usize, seat: usize) -> bool {
        self.groups[index / PER_GROUP].closed[seat][index % PER_GROUP] == 0
    }

    /// Opens a closed target to a bit set of seats.
    #[inline(always)]
    pub fn open_to(&mut self, index: usize, seats: u8) {
        for (seat, closed) in self.groups[index / PER_GROUP].closed.iter_mut().enumerate() {
            closed[index % PER_GROUP] = (seats >> seat & 1).wrapping_sub(1);
            self.open[seat] += u32::from(seats >> seat & 1);
        }
    }

    #[inline(always)]
    pub fn close(&mut self, index: usize, seat: usize) {
        self.groups[index / PER_GROUP].closed[seat][index % PER_GROUP] = CLOSED;
        self.open[seat] -= 1;
    }

    /// To the nearest target that is open to `seat`; 255 if there is none.
    #[inline(always)]
    pub fn distance(&self, geometry: Geometry, seat: usize, from: Square) -> u8 {
        let mut least = u8x32::splat(self.simd, CLOSED);
        for group in &self.groups {
            least = least.min(group.distances(geometry, seat, from));
        }
        least.reduce_min()
    }

    /// The open target at `distance` that `draw` picks.
    #[inline(always)]
    pub fn pick(&self, geometry: Geometry, seat: usize, from: Square, distance: u8, draw: u32) -> Square {
        let mut count = 0;
        for group in &self.groups {
            count += group.distances(geometry, seat, from).simd_eq(distance).to_bitmask().count_ones() as usize;
        }
        let mut index = scaled(draw, count);
        for group in &self.groups {
            let nearest = group.distances(geometry, seat, from).simd_eq(distance).to_bitmask();
            match index.checked_sub(nearest.count_ones() as usize) {
                Some(later) => index = later,
                None => {
                    let index = usize::from(nth_bit(nearest, index)) % PER_GROUP;
                    return Square { x: group.xs[index], y: group.ys[index] };
                }
            }
        }
        unreachable!("a target is open")
    }
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn distances(&self, geometry: Geometry, seat: usize, from: Square) -> u8x32<S> {
        let across = self.xs.max(from.x) - self.xs.min(from.x);
        let up = self.ys.max(from.y) - self.ys.min(from.y);
        self.closed[seat % MAX_PLAYERS] | if geometry.diagonal { across.max(up) } else { across + up }
    }
}
