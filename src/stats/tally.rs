//! Whole-number sums over units. They join in any order to the same result.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::Plan;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub units: u64,
    pub(super) sums: Vec<u128>,
    pub(super) products: Vec<u128>,
    /// For each crosstab, by cell: the sum of each unit's count, and of its square.
    #[serde(rename = "breakdowns")]
    pub(super) crosstabs: Vec<BTreeMap<u32, [u128; 2]>>,
    /// For each example: its signal (negated if the lowest is wanted), and the first game with it.
    pub(super) examples: Vec<Option<(i64, u64)>>,
    pub(super) histograms: Vec<Vec<u64>>,
    /// For each set of groups, by the unit's remainder times the groups, plus the group: its hits and its players.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) groups: Vec<BTreeMap<u32, [u64; 2]>>,
    /// The plan's strata, once any unit has been counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strata: Vec<Tally>,
    /// If players of several trainings played its units: the tally of each.
    #[serde(skip)]
    pub trainings: Vec<Tally>,
    /// What a stored tally did not count. Estimates that need it are undefined.
    #[serde(skip)]
    pub(super) missing: BTreeSet<Count>,
}

/// One of a tally's counts, by its place in the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Count {
    Sum(usize),
    Product(usize),
    Crosstab(usize),
    Example(usize),
    Histogram(usize),
    Groups(usize),
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        Self {
            units: 0,
            sums: vec![0; plan.signals.len()],
            products: vec![0; plan.products.len()],
            crosstabs: vec![BTreeMap::new(); plan.crosstabs.len()],
            examples: vec![None; plan.examples.len()],
            histograms: vec![Vec::new(); plan.histograms.len()],
            groups: vec![BTreeMap::new(); plan.groups.len()],
            strata: Vec::new(),
            trainings: Vec::new(),
            missing: BTreeSet::new(),
        }
    }

    /// Adds a tally of other units under the same plan.
    pub fn merge(&mut self, other: &Self) {
        self.units += other.units;
        self.missing.extend(&other.missing);
        add(&mut self.sums, &other.sums);
        add(&mut self.products, &other.products);
        for (cells, more) in self.crosstabs.iter_mut().zip(&other.crosstabs) {
            more.iter().for_each(|(cell, sums)| add(cells.entry(*cell).or_default(), sums));
        }
        for (index, example) in other.examples.iter().enumerate() {
            example.iter().for_each(|&(score, game)| self.offer_example(index, score, game));
        }
        for (counts, more) in self.histograms.iter_mut().zip(&other.histograms) {
            counts.resize(counts.len().max(more.len()), 0);
            add(counts, more);
        }
        for (groups, more) in self.groups.iter_mut().zip(&other.groups) {
            more.iter().for_each(|(group, counts)| add(groups.entry(*group).or_default(), counts));
        }
        self.strata.iter_mut().zip(&other.strata).for_each(|(stratum, more)| stratum.merge(more));
        self.strata.extend_from_slice(other.strata.get(self.strata.len()..).unwrap_or_default());
    }

    /// Joins the tallies, at least one, of several trainings' games. Its examples are the first one's games.
    pub fn of_trainings(all: Vec<Self>) -> Self {
        let mut whole = all[0].clone();
        all[1..].iter().for_each(|other| whole.merge(other));
        for (index, stratum) in whole.strata.iter_mut().enumerate() {
            stratum.trainings = all.iter().filter_map(|one| one.strata.get(index).cloned()).collect();
        }
        Self { examples: all[0].examples.clone(), trainings: all, ..whole }
    }

    /// How many sums, products, crosstabs, examples and histograms it has.
    pub fn shape(&self) -> [usize; 5] {
        [self.sums.len(), self.products.len(), self.crosstabs.len(), self.examples.len(), self.histograms.len()]
    }

    pub(super) fn offer_example(&mut self, index: usize, score: i64, game: u64) {
        if self.examples[index].is_none_or(|(best, first)| score > best || (score == best && game < first)) {
            self.examples[index] = Some((score, game));
        }
    }

    /// By value: how many games had it. Empty if it is missing.
    pub fn histogram(&self, index: usize) -> &[u64] {
        if self.missing.contains(&Count::Histogram(index)) { &[] } else { &self.histograms[index] }
    }

    /// A sum or a product; NaN if it is missing.
    pub(super) fn total(&self, count: Count) -> f64 {
        match count {
            Count::Sum(place) if !self.missing.contains(&count) => self.sums[place] as f64,
            Count::Product(place) if !self.missing.contains(&count) => self.products[place] as f64,
            _ => f64::NAN,
        }
    }

    /// The examples that came up, as `(name, game)`.
    pub fn examples<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = (&'static str, u64)> + 'a {
        plan.examples.iter().zip(&self.examples).filter_map(|((example, _), found)| match *found {
            Some((score, game)) if score != 0 => Some((example.name, game)),
            _ => None,
        })
    }
}

fn add<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += *more);
}
