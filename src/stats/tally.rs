//! Exact sums over deals. Tallies merge in any order to the same result.

use std::collections::BTreeSet;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::groups::{ExactSum, GroupTally};
use super::plan::Plan;

/// The sums over some deals that a [`Plan`] asks for. Each list of sums here is in the order of the
/// matching list in the plan.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// How many deals were counted.
    #[serde(rename = "units")]
    pub deals: u64,
    pub(super) sums: Vec<u128>,
    pub(super) products: Vec<u128>,
    /// If the plan reads any [wide](super::Wide) number, this is as long as `sums`. It holds the
    /// sums that involve such a number, for which `sums` holds 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) wide_sums: Vec<ExactSum>,
    /// The same for `products`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) wide_products: Vec<ExactSum>,
    /// For each kind of example game, such as the longest: the best score so far, and the number of
    /// the earliest game with that score. The score is the quantity that ranks games, negated if
    /// its lowest value is wanted.
    pub examples: Vec<Option<(i64, u64)>>,
    pub(super) histograms: Vec<Vec<u64>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groupings: Vec<GroupTally>,
    /// If the plan splits the deals into N strata, these are the N sub-tallies, and deal D is in
    /// number `D % N`. The list is empty until a deal has been counted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub strata: Vec<Tally>,
    /// If the players were trained several times over, and each result played a share of the deals,
    /// this holds the separate tally of each share.
    #[serde(skip)]
    pub trainings: Vec<Tally>,
    /// The sums that the plan asks for but the shard that this tally came from did not hold. An
    /// estimate that needs such a sum is undefined.
    #[serde(skip)]
    pub(super) missing: BTreeSet<TallyEntry>,
}

/// Identifies one entry of a tally, by the list that it is in and its index in that list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TallyEntry {
    Sum(usize),
    Product(usize),
    Example(usize),
    Histogram(usize),
    Grouping(usize),
}

impl Tally {
    pub fn new(plan: &Plan) -> Self {
        Self {
            sums: vec![0; plan.signals.len()],
            products: vec![0; plan.products.len()],
            examples: vec![None; plan.examples.len()],
            histograms: vec![Vec::new(); plan.histograms.len()],
            groupings: vec![GroupTally::default(); plan.groupings.len()],
            ..Self::default()
        }
    }

    /// Adds `other` to this tally. Both must keep the same sums (have one `Plan`), and cover
    /// different deals.
    pub fn merge(&mut self, other: &Self) {
        self.deals += other.deals;
        self.missing.extend(&other.missing);
        add_each(&mut self.sums, &other.sums);
        add_each(&mut self.products, &other.products);
        merge_each(&mut self.wide_sums, &other.wide_sums);
        merge_each(&mut self.wide_products, &other.wide_products);
        for (index, example) in other.examples.iter().enumerate() {
            if let Some((score, game)) = *example {
                self.offer_example(index, score, game);
            }
        }
        for (counts, more) in self.histograms.iter_mut().zip(&other.histograms) {
            counts.resize(counts.len().max(more.len()), 0);
            add_each(counts, more);
        }
        for (groups, more) in self.groupings.iter_mut().zip(&other.groupings) {
            groups.merge(more);
        }
        for (index, more) in other.strata.iter().enumerate() {
            match self.strata.get_mut(index) {
                Some(stratum) => stratum.merge(more),
                None => self.strata.push(more.clone()),
            }
        }
    }

    /// Adds up one tally for each independent training of the players, and also keeps the separate
    /// tallies in the result's `trainings`. The example games come from the first training alone.
    pub fn of_trainings(trainings: Vec<Self>) -> Self {
        let mut whole = trainings[0].clone();
        for other in &trainings[1..] {
            whole.merge(other);
        }
        for (index, stratum) in whole.strata.iter_mut().enumerate() {
            stratum.trainings = trainings
                .iter()
                .filter_map(|one| one.strata.get(index).cloned())
                .collect();
        }
        Self {
            examples: trainings[0].examples.clone(),
            trainings,
            ..whole
        }
    }

    /// How many sums, products, groupings, examples and histograms the tally has.
    pub fn list_lengths(&self) -> [usize; 5] {
        [
            self.sums.len(),
            self.products.len(),
            self.groupings.len(),
            self.examples.len(),
            self.histograms.len(),
        ]
    }

    /// Whether `game` should replace the example game (such as the longest) that is kept at
    /// `index`: it does if its `score` is higher, or is equal and the game is earlier.
    pub(super) fn is_better_example(&self, index: usize, score: i64, game: u64) -> bool {
        self.examples[index]
            .is_none_or(|(best, first)| score > best || (score == best && game < first))
    }

    pub(super) fn offer_example(&mut self, index: usize, score: i64, game: u64) {
        if self.is_better_example(index, score, game) {
            self.examples[index] = Some((score, game));
        }
    }

    /// Histogram number `index`: how many games had each value. It is empty if the tally came from
    /// a shard that lacked this histogram.
    pub fn histogram(&self, index: usize) -> &[u64] {
        if self.missing.contains(&TallyEntry::Histogram(index)) {
            &[]
        } else {
            &self.histograms[index]
        }
    }

    /// The value of the sum, or sum of products, that `count` identifies. It is NaN if the tally
    /// came from a shard that lacked that sum.
    pub(super) fn total(&self, count: TallyEntry) -> f64 {
        let (whole, wide) = match count {
            _ if self.missing.contains(&count) => return f64::NAN,
            TallyEntry::Sum(index) => (self.sums[index], self.wide_sums.get(index)),
            TallyEntry::Product(index) => (self.products[index], self.wide_products.get(index)),
            _ => return f64::NAN,
        };
        whole as f64 + wide.map_or(0.0, ExactSum::value)
    }
}

fn merge_each(sums: &mut Vec<ExactSum>, more: &[ExactSum]) {
    sums.resize(sums.len().max(more.len()), ExactSum::default());
    for (sum, more) in sums.iter_mut().zip(more) {
        sum.merge(more);
    }
}

fn add_each<T: Copy + AddAssign>(sums: &mut [T], more: &[T]) {
    for (sum, &more) in sums.iter_mut().zip(more) {
        *sum += more;
    }
}
