//! A name for each count of a tally, so that a stored tally can be read under a later plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::signal::{Factor, Reading, Signal};
use super::tally::{Count, Tally};

/// The names of a tally's counts, in the same order. A shard's checksum covers them as they are
/// serialised, so the fields of older formats keep their places.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TallyNames {
    /// Each signal as a formula, such as `seat1_won@0 + seat1_won@1`. The number after `@` says
    /// which game of the deal is read.
    pub sums: Vec<String>,
    /// Each product as two indexes into `sums`.
    pub products: Vec<[usize; 2]>,
    /// Formats 1 and 2 called a grouping a breakdown.
    #[serde(rename = "breakdowns")]
    pub groupings: Vec<String>,
    pub examples: Vec<String>,
    pub histograms: Vec<String>,
    /// Format 2 listed the groupings that have a cycle here. They follow the other groupings.
    #[serde(rename = "groups", default, skip_serializing_if = "Vec::is_empty")]
    pub format_2_groupings: Vec<String>,
}

impl Plan {
    /// `columns` has the names of the columns of each game of a deal.
    pub fn names(&self, columns: &[Vec<&str>]) -> TallyNames {
        let mut names = TallyNames {
            sums: vec![String::new(); self.signals.len()],
            products: vec![[0; 2]; self.products.len()],
            groupings: self
                .groupings
                .iter()
                .map(|grouping| grouping.name().into())
                .collect(),
            examples: self
                .examples
                .iter()
                .map(|(example, _)| example.name.into())
                .collect(),
            ..TallyNames::default()
        };
        for (signal, &index) in &self.signals {
            names.sums[index] = formula(signal, columns);
        }
        for (&(a, b), &index) in &self.products {
            names.products[index] = [a, b];
        }
        for (column, games) in &self.histograms {
            names
                .histograms
                .push(format!("{}@{games:?}", columns[games.start][*column]));
        }
        names
    }
}

/// Factors and terms are sorted as text, so that the order of a game's columns does not matter.
fn formula(signal: &Signal, columns: &[Vec<&str>]) -> String {
    let mut terms = Vec::new();
    for term in &signal.terms {
        let mut factors = Vec::new();
        for &Factor {
            game,
            column,
            reading,
        } in &term.factors
        {
            let name = columns[game][column];
            factors.push(match reading {
                Reading::Capped(u32::MAX) => format!("{name}@{game}"),
                Reading::Capped(cap) => format!("min({name}@{game}, {cap})"),
                Reading::Between(low, high) => format!("({name}@{game} in {low}..{high})"),
            });
        }
        if term.weight != 1 || factors.is_empty() {
            factors.push(term.weight.to_string());
        }
        factors.sort();
        terms.push(factors.join(" * "));
    }
    terms.sort();
    terms.join(" + ")
}

impl TallyNames {
    /// Each product as the names of its two sums. Returns `None` if an index is out of range.
    fn product_names(&self) -> Option<Vec<BTreeSet<&String>>> {
        self.products
            .iter()
            .map(|pair| pair.iter().map(|&sum| self.sums.get(sum)).collect())
            .collect()
    }
}

impl Tally {
    /// Puts this tally, whose counts have the names `from`, into the order of the names `to`. What
    /// it never counted is marked as missing. Returns `None` if `from` does not fit the tally.
    pub fn reordered(&self, from: &TallyNames, to: &TallyNames) -> Option<Self> {
        let mut missing = BTreeSet::new();
        let groupings = [&from.groupings[..], &from.format_2_groupings].concat();
        let products = from.product_names()?;
        Some(Self {
            deals: self.deals,
            sums: reorder(&self.sums, &from.sums, &to.sums, Count::Sum, &mut missing)?,
            products: reorder(
                &self.products,
                &products,
                &to.product_names()?,
                Count::Product,
                &mut missing,
            )?,
            examples: reorder(
                &self.examples,
                &from.examples,
                &to.examples,
                Count::Example,
                &mut missing,
            )?,
            histograms: reorder(
                &self.histograms,
                &from.histograms,
                &to.histograms,
                Count::Histogram,
                &mut missing,
            )?,
            groupings: reorder(
                &self.groupings,
                &groupings,
                &to.groupings,
                Count::Grouping,
                &mut missing,
            )?,
            strata: self
                .strata
                .iter()
                .map(|stratum| stratum.reordered(from, to))
                .collect::<Option<_>>()?,
            trainings: Vec::new(),
            missing,
        })
    }
}

/// Reorders one list of a tally. `kind` says which list it is, for the entries of `missing`.
fn reorder<Name: Ord, T: Clone + Default>(
    counts: &[T],
    from: &[Name],
    to: &[Name],
    kind: fn(usize) -> Count,
    missing: &mut BTreeSet<Count>,
) -> Option<Vec<T>> {
    if from.len() != counts.len() {
        return None;
    }
    let by_name: BTreeMap<&Name, &T> = from.iter().zip(counts).collect();
    let mut reordered = vec![T::default(); to.len()];
    for (index, name) in to.iter().enumerate() {
        if let Some(&count) = by_name.get(name) {
            reordered[index] = count.clone();
        } else {
            missing.insert(kind(index));
        }
    }
    Some(reordered)
}
