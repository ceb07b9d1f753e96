//! What to count, so that every wanted estimate can be worked out afterwards.

use std::collections::BTreeMap;
use std::ops::Range;

use super::groups::GroupBy;
use super::signal::{Example, Ratio, Signal};

/// The sums that a [`Tally`](super::Tally) keeps. They are sums over deals, because deals are
/// independent of each other, while the games that share one deal are not.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Each signal with its index in a tally's sums. Constants need no counting and are not here.
    pub(super) signals: BTreeMap<Signal, usize>,
    /// Pairs of those indexes, the lower first, each with its index in a tally's products.
    pub(super) products: BTreeMap<(usize, usize), usize>,
    pub groupings: Vec<GroupBy>,
    /// If this is above 1, the deals are also counted apart by their number modulo this.
    pub strata: usize,
    /// Each example, with its signal for each game of a deal.
    pub examples: Vec<(Example, Vec<Signal>)>,
    /// For each histogram: the column whose values it counts, and in which games of a deal.
    pub histograms: Vec<(usize, Range<usize>)>,
}

impl Plan {
    /// Counts what these ratios need, alone and in any sum or difference of them.
    pub fn track(&mut self, ratios: &[&Ratio]) {
        let mut tracked = Vec::new();
        for signal in ratios
            .iter()
            .flat_map(|ratio| [&ratio.count, &ratio.debit, &ratio.per])
        {
            if signal.as_constant().is_none() {
                let next = self.signals.len();
                let index = *self.signals.entry(signal.clone()).or_insert(next);
                tracked.push((index, signal));
            }
        }
        for &(a, signal) in &tracked {
            for &(b, _) in &tracked {
                // An indicator is its own square, so its sum serves as that product.
                if a < b || (a == b && !signal.is_indicator()) {
                    let next = self.products.len();
                    self.products.entry((a, b)).or_insert(next);
                }
            }
        }
    }

    /// Sets to true each column that anything is counted from. `read` has a list of columns for
    /// each game of a deal.
    pub fn mark_columns_read(&self, read: &mut [Vec<bool>]) {
        for term in self.all_signals().flat_map(|signal| &signal.terms) {
            for factor in &term.factors {
                read[factor.game][factor.column] = true;
            }
        }
        for (column, games) in &self.histograms {
            for game in games.clone() {
                read[game][*column] = true;
            }
        }
        for grouping in &self.groupings {
            if let GroupBy::Function { games, .. } = grouping {
                for game in games.clone() {
                    read[game].fill(true);
                }
            }
        }
    }

    pub(super) fn all_signals(&self) -> impl Iterator<Item = &Signal> {
        let of_groups = self.groupings.iter().flat_map(GroupBy::signals);
        let of_examples = self.examples.iter().flat_map(|(_, signals)| signals);
        self.signals.keys().chain(of_groups).chain(of_examples)
    }
}
