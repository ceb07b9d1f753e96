//! Local search: proposes new candidates near those that have come closest to the goals.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::space::{Cost, Dimension, Offsets, Space};
use super::trial::Candidate;

/// How many of the candidates that change the same keys may be parents.
const PARENTS_PER_KEY_SET: usize = 4;

pub(super) struct LocalSearch<'a> {
    space: &'a Space,
    random: Xoshiro256PlusPlus,
    /// By the number of keys changed, then by which they are; the best first at both levels. Keeping each
    /// set of keys apart stops one that is good early from crowding out a cheaper one.
    parents: Vec<Vec<Vec<Offsets>>>,
}

impl<'a> LocalSearch<'a> {
    pub fn new(space: &'a Space, seed: u64) -> Self {
        Self { space, random: Xoshiro256PlusPlus::seed_from_u64(seed), parents: Vec::new() }
    }

    /// Chooses parents for candidates that cost less than `ceiling`.
    pub fn learn(&mut self, seen: &[Candidate], ceiling: Option<Cost>) {
        let excess = |cost: Cost| match ceiling {
            Some(ceiling) if cost.keys == ceiling.keys => (cost.share() / ceiling.share() - 1.0).max(0.0),
            _ => 0.0,
        };
        let badness = |one: &Candidate| one.shortfall + one.noise / 2.0 + excess(one.cost) / 2.0;
        let is_near = |one: &&Candidate| ceiling.is_none_or(|ceiling| one.cost.keys <= ceiling.keys);
        let mut ranked: Vec<(f64, &Candidate)> = seen.iter().filter(is_near).map(|one| (badness(one), one)).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cost.cmp(&b.1.cost)));

        let mut layers: Vec<Vec<Vec<Offsets>>> = vec![Vec::new(); self.space.dimensions.len() + 1];
        let mut places = BTreeMap::new();
        for (_, one) in ranked {
            let layer = &mut layers[one.cost.keys];
            let keys: Vec<bool> = one.offsets.iter().map(|&offset| offset != 0).collect();
            let place = *places.entry(keys).or_insert_with(|| {
                layer.push(Vec::new());
                layer.len() - 1
            });
            if layer[place].len() < PARENTS_PER_KEY_SET {
                layer[place].push(one.offsets.clone());
            }
        }
        layers.retain(|layer| !layer.is_empty());
        self.parents = layers;
    }

    /// Within the keys' ranges, but perhaps invalid, too costly or seen before.
    pub fn propose(&mut self) -> Offsets {
        let (mut child, key) = (self.parent(), self.random.random_range(0..self.space.dimensions.len()));
        let changed: Vec<usize> = (0..child.len()).filter(|&key| child[key] != 0).collect();
        let mut pick = || changed.get(self.random.random_range(0..changed.len().max(1))).copied().unwrap_or(key);
        let (first, second) = (pick(), pick());
        match self.random.random_range(0..12) {
            0 | 1 => self.nudge(&mut child, &[first]),
            2 | 3 => self.nudge(&mut child, &[first, second]),
            4 => self.nudge(&mut child, &changed),
            5 => self.nudge(&mut child, &[first, key]),
            6 => child[key] = self.anywhere(&self.space.dimensions[key]),
            7 => (child[first], child[key]) = (0, self.anywhere(&self.space.dimensions[key])),
            8 => {
                child[first] = 0;
                self.nudge(&mut child, &[second]);
            }
            9 => self.slide(&mut child, &self.space.unchanged(), 0.4),
            10 => {
                let other = self.parent();
                self.slide(&mut child, &other, 1.0);
            }
            _ => {
                let other = self.parent();
                child.iter_mut().zip(other).filter(|(own, _)| **own == 0).for_each(|(own, other)| *own = other);
            }
        }
        let within = |(offset, dimension): (i64, &Dimension)| offset.clamp(dimension.lowest(), dimension.highest());
        child.into_iter().zip(&self.space.dimensions).map(within).collect()
    }

    /// Favours the layers that change most keys, since fewer keys are soon ruled out, and the best in each.
    fn parent(&mut self) -> Offsets {
        if self.parents.is_empty() {
            return self.space.unchanged();
        }
        let mut near_start = |len: usize, power: i32| (self.random.random::<f64>().powi(power) * len as f64) as usize;
        let layer = &self.parents[self.parents.len() - 1 - near_start(self.parents.len(), 2)];
        let family = &layer[near_start(layer.len(), 3)];
        family[near_start(family.len(), 2)].clone()
    }

    /// Steps are as likely to be 1 to 10 values as 10 to 100, which suits a range of any size.
    fn nudge(&mut self, child: &mut Offsets, keys: &[usize]) {
        for &key in keys {
            let dimension = &self.space.dimensions[key];
            let reach = ((dimension.highest() - dimension.lowest()) as f64 / 2.0).max(2.0);
            let shortest = (reach / 1000.0).max(1.0);
            let step = (shortest * (reach / shortest).powf(self.random.random::<f64>().powf(1.5))) as i64;
            let step = if self.random.random() { step } else { -step };
            child[key] =
                if dimension.is_ordered() { child[key].saturating_add(step) } else { self.anywhere(dimension) };
        }
    }

    fn anywhere(&mut self, dimension: &Dimension) -> i64 {
        self.random.random_range(dimension.lowest()..=dimension.highest())
    }

    /// Moves along the line through `other`, either way. Keys that must keep their order do so along it.
    fn slide(&mut self, child: &mut Offsets, other: &[i64], reach: f64) {
        let share = reach * self.random.random_range(-1.0..1.0);
        for key in (0..child.len()).filter(|&key| self.space.dimensions[key].is_ordered()) {
            child[key] += (share * (other[key] - child[key]) as f64).round() as i64;
        }
    }
}
