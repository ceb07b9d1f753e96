//! Guesses which moves of a resource would even out the start squares. Games then judge them.
//!
//! A resource helps those who start near it, so it should go from near the best squares to near the
//! worst. How far its help reaches, and how much it is, depend on the rules and the players. So
//! each guess draws its own values for both. We chose this file's constants by judgement: they
//! affect only which moves are tried.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::model::{MapLayout, MapSpot, ResourceMove};

/// A guess is the best of one of these numbers of moves at random. Those that are the best of few
/// find what the reasoning above does not foresee.
const MOVES_PER_GUESS: [usize; 4] = [4, 16, 64, 256];
/// The distances, in squares, at which a resource may have lost half of its help.
const REACHES: std::ops::Range<f64> = 1.0..6.0;
/// The help that a resource may give on its own square, in standard deviations of the win rates.
const STRENGTHS: std::ops::Range<f64> = 0.5..6.0;
/// A move is adjusted by putting its resource within this distance of where it went, squared.
const ADJUSTMENT_DISTANCE_SQUARED: usize = 8;

/// A map with some moves made, and the win rate from each of its start squares.
pub(super) struct Proposer<'a> {
    /// The map before any move.
    pub layout: &'a MapLayout,
    pub moves: &'a [ResourceMove],
    pub rates: &'a [f64],
}

impl Proposer<'_> {
    /// Up to `count` different lists of moves, each with one resource moved anew. If that is one
    /// that was moved before, the list gets no longer.
    pub fn guesses(&self, count: usize, random: &mut Xoshiro256PlusPlus) -> Vec<Vec<ResourceMove>> {
        let free = self.free_squares();
        let mut guesses = Vec::new();
        if free.is_empty() || self.layout.resources.is_empty() {
            return guesses;
        }
        for _ in 0..count {
            let guess = self.with_move(self.guess(&free, random));
            if !guesses.contains(&guess) {
                guesses.push(guess);
            }
        }
        guesses
    }

    /// Up to `count` lists of moves in which the last resource lands a little to one side.
    pub fn adjustments(
        &self,
        count: usize,
        random: &mut Xoshiro256PlusPlus,
    ) -> Vec<Vec<ResourceMove>> {
        let mut adjustments = Vec::new();
        let Some(&last) = self.moves.last() else {
            return adjustments;
        };
        let mut near = self.free_squares();
        near.retain(|spot| spot.distance_squared(last.to) <= ADJUSTMENT_DISTANCE_SQUARED);
        for _ in 0..count.min(near.len()) {
            let to = near.swap_remove(random.random_range(0..near.len()));
            adjustments.push(self.with_move(ResourceMove { to, ..last }));
        }
        adjustments
    }

    /// A square that a resource has left does not count, so that any move can be undone alone.
    fn free_squares(&self) -> Vec<MapSpot> {
        let mut free = self.layout.free.clone();
        free.retain(|spot| self.moves.iter().all(|one| one.to != *spot));
        free
    }

    fn with_move(&self, new: ResourceMove) -> Vec<ResourceMove> {
        let mut moves = self.moves.to_vec();
        moves.retain(|earlier| earlier.from != new.from);
        moves.push(new);
        moves
    }

    fn guess(&self, free: &[MapSpot], random: &mut Xoshiro256PlusPlus) -> ResourceMove {
        let reach = random.random_range(REACHES);
        let strength = random.random_range(STRENGTHS) * variance(self.rates).sqrt();
        let help = |resource: MapSpot, start: MapSpot| {
            strength / (1.0 + resource.distance_squared(start) as f64 / (reach * reach))
        };
        let resources = &self.layout.resources;
        let mut tried = Vec::new();
        for _ in 0..MOVES_PER_GUESS[random.random_range(0..MOVES_PER_GUESS.len())] {
            let (from, thing) = resources[random.random_range(0..resources.len())];
            let to = free[random.random_range(0..free.len())];
            let earlier = self.moves.iter().find(|one| one.from == from);
            let now = earlier.map_or(from, |one| one.to);
            let mut predicted = Vec::new();
            for (&start, rate) in self.layout.starts.iter().zip(self.rates) {
                predicted.push(rate - help(now, start) + help(to, start));
            }
            tried.push((variance(&predicted), ResourceMove { thing, from, to }));
        }
        tried.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        tried[0].1
    }
}

/// Undefined values are left out.
fn variance(values: &[f64]) -> f64 {
    let defined = Vec::from_iter(values.iter().filter(|value| !value.is_nan()));
    let count = defined.len().max(1) as f64;
    let mean = defined.iter().copied().sum::<f64>() / count;
    let squares = defined.iter().map(|&value| (value - mean) * (value - mean));
    squares.sum::<f64>() / count
}
