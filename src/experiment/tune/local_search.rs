//! Proposes new candidates near those that have come closest to the goals.
//!
//! We chose the weights and exponents in this file by judgement. They affect only which candidates
//! are tried, and not how a candidate is judged.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::candidate::Candidate;
use super::space::{ChangeSize, KeyOffsets, SearchSpace, changed_keys};

/// Among the candidates that change the same set of keys, only this many of the best are kept as
/// parents, which are the candidates that get mutated into new ones.
const MOST_PARENTS_PER_KEY_SET: usize = 4;

/// Candidates to mutate that all change the same set of keys, best first. Each set of keys has its
/// own list, so that a set that does well early cannot crowd out one that makes a smaller change.
type ParentsWithSameKeys = Vec<KeyOffsets>;

pub(super) struct LocalSearch<'a> {
    space: &'a SearchSpace,
    random: Xoshiro256PlusPlus,
    /// The candidates to mutate. The outer list groups them by how many keys they change, fewest
    /// first. Each inner list has a `ParentsWithSameKeys` for each set of keys, nearest to the
    /// goals first.
    layers: Vec<Vec<ParentsWithSameKeys>>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(space: &'a SearchSpace, seed: u64) -> Self {
        Self {
            space,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            layers: Vec::new(),
        }
    }

    /// Chooses which of `candidates` later proposals will mutate, favouring those nearest to the
    /// goals. `ceiling` is the size of change to beat: candidates that change more keys are left
    /// out, and those that move as many keys further are ranked lower.
    pub fn choose_parents(&mut self, candidates: &[Candidate], ceiling: Option<ChangeSize>) {
        let mut ranked = Vec::new();
        for candidate in candidates.iter().filter(|one| one.failure.is_none()) {
            let excess_cost = match ceiling {
                Some(ceiling) if candidate.cost.keys > ceiling.keys => continue,
                Some(ceiling) if candidate.cost.keys == ceiling.keys => {
                    candidate.cost.share() / ceiling.share() - 1.0
                }
                _ => 0.0,
            };
            ranked.push((
                candidate.shortfall + candidate.noise / 2.0 + excess_cost.max(0.0) / 2.0,
                candidate,
            ));
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cost.cmp(&b.1.cost)));

        self.layers = vec![Vec::new(); self.space.dimensions.len() + 1];
        let mut family_indexes = BTreeMap::new();
        for (_, candidate) in ranked {
            let layer = &mut self.layers[candidate.cost.keys];
            let family = *family_indexes
                .entry(changed_keys(&candidate.offsets))
                .or_insert(layer.len());
            if family == layer.len() {
                layer.push(ParentsWithSameKeys::new());
            }
            if layer[family].len() < MOST_PARENTS_PER_KEY_SET {
                layer[family].push(candidate.offsets.clone());
            }
        }
        self.layers.retain(|layer| !layer.is_empty());
    }

    /// Proposes a candidate by randomly mutating a promising earlier one. The result is within the
    /// keys' ranges, but may break the game's rules, be too large a change, or have been tried
    /// already.
    pub fn propose(&mut self) -> KeyOffsets {
        let mut child = self.pick_candidate_to_mutate();
        let any_key = self.random.random_range(0..child.len());
        let changed = changed_keys(&child);
        let first = self.pick_random_key(&changed).unwrap_or(any_key);
        let second = self.pick_random_key(&changed).unwrap_or(any_key);
        match self.random.random_range(0..12) {
            0 | 1 => self.move_keys_randomly(&mut child, &[first]),
            2 | 3 => self.move_keys_randomly(&mut child, &[first, second]),
            4 => self.move_keys_randomly(&mut child, &changed),
            5 => self.move_keys_randomly(&mut child, &[first, any_key]),
            6 => child[any_key] = self.random_offset(any_key),
            7 => {
                child[first] = 0;
                child[any_key] = self.random_offset(any_key);
            }
            8 => {
                child[first] = 0;
                self.move_keys_randomly(&mut child, &[second]);
            }
            9 => self.move_along_line_to(&mut child, &self.space.zero_offsets(), 0.4),
            10 => {
                let other = self.pick_candidate_to_mutate();
                self.move_along_line_to(&mut child, &other, 1.0);
            }
            _ => {
                for (own, other) in child
                    .iter_mut()
                    .zip(self.pick_candidate_to_mutate())
                    .filter(|(own, _)| **own == 0)
                {
                    *own = other;
                }
            }
        }
        for (offset, dimension) in child.iter_mut().zip(&self.space.dimensions) {
            *offset = (*offset).clamp(dimension.lowest, dimension.highest);
        }
        child
    }

    /// Draws an earlier candidate to mutate. Candidates that change more keys are likelier, since
    /// changes of few keys are soon all tried anyway. Among those that change equally many keys,
    /// the candidates nearer to the goals are likelier.
    fn pick_candidate_to_mutate(&mut self) -> KeyOffsets {
        if self.layers.is_empty() {
            return self.space.zero_offsets();
        }
        let from_last = random_index_favouring_low(&mut self.random, self.layers.len(), 2);
        let layer = &self.layers[self.layers.len() - 1 - from_last];
        let family = &layer[random_index_favouring_low(&mut self.random, layer.len(), 3)];
        family[random_index_favouring_low(&mut self.random, family.len(), 2)].clone()
    }

    /// Moves each of `keys` in `child` up or down by a random distance. The distance is drawn on a
    /// logarithmic scale, which suits a range of any size. A key whose values have no order gets a
    /// random value.
    fn move_keys_randomly(&mut self, child: &mut KeyOffsets, keys: &[usize]) {
        for &key in keys {
            let dimension = &self.space.dimensions[key];
            let longest = (dimension.steps() as f64 / 2.0).max(2.0);
            let shortest = (longest / 1000.0).max(1.0);
            let length = (shortest
                * (longest / shortest).powf(self.random.random::<f64>().powf(1.5)))
                as i64;
            let step = if self.random.random() {
                length
            } else {
                -length
            };
            child[key] = if dimension.is_ordered() {
                child[key].saturating_add(step)
            } else {
                self.random_offset(key)
            };
        }
    }

    /// Moves `child` along the line through it and `other`, in either direction, by up to `reach`
    /// times the distance between them. Moving keys together like this tends to keep them in order
    /// where the rules require it, as with three odds that must rise.
    fn move_along_line_to(&mut self, child: &mut KeyOffsets, other: &[i64], reach: f64) {
        let share = reach * self.random.random_range(-1.0..1.0);
        for key in (0..child.len()).filter(|&key| self.space.dimensions[key].is_ordered()) {
            child[key] += (share * (other[key] - child[key]) as f64).round() as i64;
        }
    }

    fn random_offset(&mut self, key: usize) -> i64 {
        let dimension = &self.space.dimensions[key];
        self.random
            .random_range(dimension.lowest..=dimension.highest)
    }

    fn pick_random_key(&mut self, keys: &[usize]) -> Option<usize> {
        keys.get(self.random.random_range(0..keys.len().max(1)))
            .copied()
    }
}

/// A random index below `len`. The higher `power` is, the likelier low indexes are.
fn random_index_favouring_low(random: &mut Xoshiro256PlusPlus, len: usize, power: i32) -> usize {
    (random.random::<f64>().powi(power) * len as f64) as usize
}
