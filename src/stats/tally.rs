//! Whole-number sums over units. They join in any order to the same result.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Plan;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub units: u64,
    pub(super) sums: Vec<u128>,
    pub(super) products: Vec<u128>,
    /// For each breakdown, by cell: the sum of each unit's count, and of its square.
    pub(super) breakdowns: Vec<BTreeMap<u32, [u128; 2]>>,
    /// For each example: its signal (negated if the lowest is wanted), and the first game with it.
    pub(super) examples: Vec<Option<(i64, u64)>>,
    pub(super) histograms: Vec<Vec<u64>>,
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        Self {
            units: 0,
            sums: vec![0; plan.signals.len()],
            products: vec![0; plan.products.len()],
            breakdowns: vec![BTreeMap::new(); plan.breakdowns.len()],
            examples: vec![None; plan.examples.len()],
            histograms: vec![Vec::new(); plan.histograms.len()],
        }
    }

    /// Adds a tally of other units under the same plan.
    pub fn merge(&mut self, other: &Self) {
        self.units += other.units;
        add(&mut self.sums, &other.sums);
        add(&mut self.products, &other.products);
        for (cells, more) in self.breakdowns.iter_mut().zip(&other.breakdowns) {
            more.iter().for_each(|(cell, sums)| add(cells.entry(*cell).or_default(), sums));
        }
        for (index, example) in other.examples.iter().enumerate() {
            example.iter().for_each(|&(score, game)| self.offer_example(index, score, game));
        }
        for (counts, more) in self.histograms.iter_mut().zip(&other.histograms) {
            counts.resize(counts.len().max(more.len()), 0);
            add(counts, more);
        }
    }

    /// Whether the two could have been counted under one plan.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |tally: &Self| {
            [
                tally.sums.len(),
                tally.products.len(),
                tally.breakdowns.len(),
                tally.examples.len(),
                tally.histograms.len(),
            ]
        };
        shape(self) == shape(other)
    }

    pub(super) fn offer_example(&mut self, index: usize, score: i64, game: u64) {
        if self.examples[index].is_none_or(|(best, first)| score > best || (score == best && game < first)) {
            self.examples[index] = Some((score, game));
        }
    }

    /// By value: how many games had it.
    pub fn histogram(&self, index: usize) -> &[u64] {
        &self.histograms[index]
    }

    /// The examples that came up, as `(name, game)`.
    pub fn examples<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = (&'static str, u64)> + 'a {
        let found = plan.examples.iter().zip(&self.examples);
        found.filter_map(|((example, _), found)| {
            found.filter(|(score, _)| *score != 0).map(|(_, game)| (example.name, game))
        })
    }
}

fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += *more);
}
