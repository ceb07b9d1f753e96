//! Gives each sum of a tally a name, so that a tally from a shard file can still be read by a later
//! release that keeps other sums, or keeps them in another order.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::signal::{ColumnTransform, Factor, Signal};
use super::tally::{Tally, TallyEntry};

/// The names of a tally's sums, in the order in which the tally holds the sums. A shard's checksum
/// covers this struct as serialised, so fields from older shard formats must keep their order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TallyNames {
    /// The formula of each quantity that the tally sums, such as `seat1_won@0 + seat1_won@1`. The
    /// number after `@` says which game of the deal the column is read from.
    pub sums: Vec<String>,
    /// For each sum of products in the tally, its two factors as indexes into `sums`.
    pub products: Vec<[usize; 2]>,
    /// The name of each grouping. It is stored as `breakdowns`, which is what shard formats 1 and 2
    /// called groupings.
    #[serde(rename = "breakdowns")]
    pub groupings: Vec<String>,
    pub examples: Vec<String>,
    pub histograms: Vec<String>,
    /// Shard format 2 kept a separate list of the groupings that count deals apart by their
    /// position in a repeating cycle. When such a shard is read, this list is appended to
    /// `groupings`.
    #[serde(rename = "groups", default, skip_serializing_if = "Vec::is_empty")]
    pub format_2_groupings: Vec<String>,
}

impl Plan {
    /// Names every sum that a tally keeps under this plan. `columns[game]` has the names of the
    /// row's columns in that game of a deal.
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

/// Writes `signal` as a formula over column names. Factors and terms are sorted as text, so that
/// the formula stays the same if a game reorders its columns.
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
                ColumnTransform::Capped(u32::MAX) | ColumnTransform::Wide(_) => {
                    format!("{name}@{game}")
                }
                ColumnTransform::Capped(cap) => format!("min({name}@{game}, {cap})"),
                ColumnTransform::Between(low, high) => format!("({name}@{game} in {low}..{high})"),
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
    /// For each sum of products, the names of its two factors. Returns `None` if `products` has an
    /// index that is outside `sums`.
    fn product_names(&self) -> Option<Vec<BTreeSet<&String>>> {
        self.products
            .iter()
            .map(|pair| pair.iter().map(|&sum| self.sums.get(sum)).collect())
            .collect()
    }
}

impl Tally {
    /// A copy of this tally, whose sums are named by `from`, with the sums in the order of the
    /// names in `to`. A sum that only `to` names is marked as missing. Returns `None` if `from` has
    /// another number of names than the tally has sums.
    pub fn reordered(&self, from: &TallyNames, to: &TallyNames) -> Option<Self> {
        let mut missing = BTreeSet::new();
        let groupings = [&from.groupings[..], &from.format_2_groupings].concat();
        let products = from.product_names()?;
        let mut wide_sums = Vec::new();
        let mut wide_products = Vec::new();
        if !self.wide_sums.is_empty() {
            wide_sums = reorder(
                &self.wide_sums,
                &from.sums,
                &to.sums,
                TallyEntry::Sum,
                &mut missing,
            )?;
            wide_products = reorder(
                &self.wide_products,
                &products,
                &to.product_names()?,
                TallyEntry::Product,
                &mut missing,
            )?;
        }
        Some(Self {
            deals: self.deals,
            wide_sums,
            wide_products,
            sums: reorder(
                &self.sums,
                &from.sums,
                &to.sums,
                TallyEntry::Sum,
                &mut missing,
            )?,
            products: reorder(
                &self.products,
                &products,
                &to.product_names()?,
                TallyEntry::Product,
                &mut missing,
            )?,
            examples: reorder(
                &self.examples,
                &from.examples,
                &to.examples,
                TallyEntry::Example,
                &mut missing,
            )?,
            histograms: reorder(
                &self.histograms,
                &from.histograms,
                &to.histograms,
                TallyEntry::Histogram,
                &mut missing,
            )?,
            groupings: reorder(
                &self.groupings,
                &groupings,
                &to.groupings,
                TallyEntry::Grouping,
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

/// Rearranges `counts`, which are named by `from`, into the order of the names in `to`. A name that
/// `from` lacks gets a default value, and `kind(its index)` is added to `missing`.
fn reorder<Name: Ord, T: Clone + Default>(
    counts: &[T],
    from: &[Name],
    to: &[Name],
    kind: fn(usize) -> TallyEntry,
    missing: &mut BTreeSet<TallyEntry>,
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
