//! Proposes new candidates near those that have come closest to the goals.
//!
//! The weights and exponents here are judgements. They only steer which candidates are tried.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::candidate::Candidate;
use super::space::{Cost, Offsets, Space, changed_keys};

/// How many of the candidates that change the same keys may be parents.
const PARENTS_PER_FAMILY: usize = 4;

/// Parents that change the same keys, best first. Keeping families apart stops one that is good
/// early from crowding out a cheaper one.
type Family = Vec<Offsets>;

pub(super) struct LocalSearch<'a> {
    space: &'a Space,
    random: Xoshiro256PlusPlus,
    /// A layer for each number of changed keys, fewest first. A layer has its families, best first.
    layers: Vec<Vec<Family>>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(space: &'a Space, seed: u64) -> Self {
        Self {
            space,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            layers: Vec::new(),
        }
    }

    /// Chooses the parents of new candidates, which should cost less than `ceiling`.
    pub fn choose_parents(&mut self, candidates: &[Candidate], ceiling: Option<Cost>) {
        let mut ranked = Vec::new();
        for candidate in candidates {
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
                layer.push(Family::new());
            }
            if layer[family].len() < PARENTS_PER_FAMILY {
                layer[family].push(candidate.offsets.clone());
            }
        }
        self.layers.retain(|layer| !layer.is_empty());
    }

    /// A random change to a parent. It is within the keys' ranges, but it may be invalid, too
    /// costly or known already.
    pub fn propose(&mut self) -> Offsets {
        let mut child = self.parent();
        let any_key = self.random.random_range(0..child.len());
        let changed = changed_keys(&child);
        let first = self.one_of(&changed).unwrap_or(any_key);
        let second = self.one_of(&changed).unwrap_or(any_key);
        match self.random.random_range(0..12) {
            0 | 1 => self.step(&mut child, &[first]),
            2 | 3 => self.step(&mut child, &[first, second]),
            4 => self.step(&mut child, &changed),
            5 => self.step(&mut child, &[first, any_key]),
            6 => child[any_key] = self.any_offset(any_key),
            7 => {
                child[first] = 0;
                child[any_key] = self.any_offset(any_key);
            }
            8 => {
                child[first] = 0;
                self.step(&mut child, &[second]);
            }
            9 => self.slide(&mut child, &self.space.unchanged(), 0.4),
            10 => {
                let other = self.parent();
                self.slide(&mut child, &other, 1.0);
            }
            _ => {
                for (own, other) in child
                    .iter_mut()
                    .zip(self.parent())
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

    /// Favours the layers that change most keys, since fewer keys are soon ruled out. Within a
    /// layer, it favours the best families and their best members.
    fn parent(&mut self) -> Offsets {
        if self.layers.is_empty() {
            return self.space.unchanged();
        }
        let from_last = early_index(&mut self.random, self.layers.len(), 2);
        let layer = &self.layers[self.layers.len() - 1 - from_last];
        let family = &layer[early_index(&mut self.random, layer.len(), 3)];
        family[early_index(&mut self.random, family.len(), 2)].clone()
    }

    /// Moves each of `keys` by a step whose length is drawn on a logarithmic scale, which suits a
    /// range of any size. A key whose values have no order takes any of them.
    fn step(&mut self, child: &mut Offsets, keys: &[usize]) {
        for &key in keys {
            let dimension = &self.space.dimensions[key];
            let longest = ((dimension.highest - dimension.lowest) as f64 / 2.0).max(2.0);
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
                self.any_offset(key)
            };
        }
    }

    /// Moves towards `other` or away from it, by up to `reach` times the distance. Keys that must
    /// stay in order, such as three rising odds, do so along that line.
    fn slide(&mut self, child: &mut Offsets, other: &[i64], reach: f64) {
        let share = reach * self.random.random_range(-1.0..1.0);
        for key in (0..child.len()).filter(|&key| self.space.dimensions[key].is_ordered()) {
            child[key] += (share * (other[key] - child[key]) as f64).round() as i64;
        }
    }

    fn any_offset(&mut self, key: usize) -> i64 {
        let dimension = &self.space.dimensions[key];
        self.random
            .random_range(dimension.lowest..=dimension.highest)
    }

    fn one_of(&mut self, keys: &[usize]) -> Option<usize> {
        keys.get(self.random.random_range(0..keys.len().max(1)))
            .copied()
    }
}

/// A random index below `len`. The higher the `power`, the more it favours the first ones.
fn early_index(random: &mut Xoshiro256PlusPlus, len: usize, power: i32) -> usize {
    (random.random::<f64>().powi(power) * len as f64) as usize
}
