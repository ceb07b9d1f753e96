//! A name for each count of a tally, so that a stored one can be read under a later plan.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::signal::{Factor, Reading, Signal, Term};
use super::tally::{Count, Tally};

/// In the order of a tally's counts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TallyNames {
    /// Each signal as a formula, such as `seat1_won@0 + seat1_won@1`. After `@` comes the game within the deal.
    pub sums: Vec<String>,
    /// Pairs of indexes into `sums`.
    pub products: Vec<[usize; 2]>,
    #[serde(rename = "breakdowns")]
    pub crosstabs: Vec<String>,
    pub examples: Vec<String>,
    pub histograms: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

impl Plan {
    /// `column` gives a column's name, from the game within the deal and the column's index.
    pub fn names<'a>(&self, column: impl Fn(usize, usize) -> &'a str) -> TallyNames {
        let mut sums = vec![String::new(); self.signals.len()];
        self.signals.iter().for_each(|(signal, &place)| sums[place] = formula(signal, &column));
        let mut products = vec![[0; 2]; self.products.len()];
        self.products.iter().for_each(|(&(a, b), &place)| products[place] = [a, b]);
        let histogram = |(index, games): &(usize, Range<usize>)| format!("{}@{games:?}", column(games.start, *index));
        TallyNames {
            sums,
            products,
            crosstabs: self.crosstabs.iter().map(|crosstab| crosstab.name.into()).collect(),
            examples: self.examples.iter().map(|(example, _)| example.name.into()).collect(),
            histograms: self.histograms.iter().map(histogram).collect(),
            groups: self.groups.iter().map(|(name, _)| name.clone()).collect(),
        }
    }
}

/// Factors and terms are sorted as text, so that the order of a game's columns does not matter.
fn formula<'a>(signal: &Signal, name: impl Fn(usize, usize) -> &'a str) -> String {
    let sorted = |mut parts: Vec<String>, separator: &str| {
        parts.sort();
        parts.join(separator)
    };
    let factor = |&Factor { game, column, reading }: &Factor| match (name(game, column), reading) {
        (name, Reading::Capped(u32::MAX)) => format!("{name}@{game}"),
        (name, Reading::Capped(cap)) => format!("min({name}@{game}, {cap})"),
        (name, Reading::Between(low, high)) => format!("({name}@{game} in {low}..{high})"),
    };
    let term = |term: &Term| {
        let weight = (term.weight != 1 || term.factors.is_empty()).then(|| term.weight.to_string());
        sorted(term.factors.iter().map(factor).chain(weight).collect(), " * ")
    };
    sorted(signal.terms.iter().map(term).collect(), " + ")
}

impl Tally {
    /// This tally, which was counted under the names `from`, in the order of `to`. What it never counted is
    /// marked as missing. `None` if `from` does not describe it.
    pub fn reordered(&self, from: &TallyNames, to: &TallyNames) -> Option<Self> {
        let mut missing = BTreeSet::new();
        let pairs = |names: &TallyNames| -> Option<Vec<BTreeSet<String>>> {
            names.products.iter().map(|pair| pair.iter().map(|&sum| names.sums.get(sum).cloned()).collect()).collect()
        };
        Some(Self {
            units: self.units,
            sums: pick(&self.sums, [&from.sums, &to.sums], Count::Sum, &mut missing)?,
            products: pick(&self.products, [&pairs(from)?, &pairs(to)?], Count::Product, &mut missing)?,
            crosstabs: pick(&self.crosstabs, [&from.crosstabs, &to.crosstabs], Count::Crosstab, &mut missing)?,
            examples: pick(&self.examples, [&from.examples, &to.examples], Count::Example, &mut missing)?,
            histograms: pick(&self.histograms, [&from.histograms, &to.histograms], Count::Histogram, &mut missing)?,
            groups: pick(&self.groups, [&from.groups, &to.groups], Count::Groups, &mut missing)?,
            strata: self.strata.iter().map(|stratum| stratum.reordered(from, to)).collect::<Option<_>>()?,
            trainings: Vec::new(),
            missing,
        })
    }
}

fn pick<N: Ord, T: Clone + Default>(
    counts: &[T],
    [from, to]: [&[N]; 2],
    kind: fn(usize) -> Count,
    missing: &mut BTreeSet<Count>,
) -> Option<Vec<T>> {
    let by_name: BTreeMap<&N, &T> = from.iter().zip(counts).collect();
    missing.extend((0..to.len()).filter(|&index| !by_name.contains_key(&to[index])).map(kind));
    let count = |name| by_name.get(name).map_or_else(T::default, |&count| count.clone());
    (from.len() == counts.len()).then(|| to.iter().map(count).collect())
}
