//! Lists the sums that a tally must keep, so that every wanted estimate can be computed from the
//! tally once the games are played.

use std::collections::BTreeMap;
use std::ops::Range;

use super::groups::GroupBy;
use super::signal::{ExampleGameQuery, Ratio, Signal};

/// The sums that a [`Tally`](super::Tally) keeps. They are sums over deals, because deals are
/// independent of each other, while the games that share one deal are not.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Each signal (a whole number computed from a deal's rows) that a tally sums, with the index
    /// of its sum in the tally. Constant signals need no summing and are left out.
    pub(super) signals: BTreeMap<Signal, usize>,
    /// The pairs of signals whose product a tally sums, for variances and covariances. A key is two
    /// indexes from `signals`, the lower first, and its value is the index in the tally's products.
    pub(super) products: BTreeMap<(usize, usize), usize>,
    pub groupings: Vec<GroupBy>,
    /// If `strata` is above 1, a tally also keeps that many sub-tallies, and deal N goes into
    /// sub-tally `N % strata`.
    pub strata: usize,
    /// Each kind of example game to look for, such as the longest, with the quantity that ranks
    /// games as read from each game of a deal.
    pub examples: Vec<(ExampleGameQuery, Vec<Signal>)>,
    /// For each histogram: the column whose values it counts, and in which games of a deal.
    pub histograms: Vec<(usize, Range<usize>)>,
}

impl Plan {
    /// Adds to the plan the sums and products that are needed to estimate each of `ratios`, and any
    /// sum or difference of them, with an interval.
    pub fn add_sums_for(&mut self, ratios: &[&Ratio]) {
        let mut tracked = Vec::new();
        for signal in ratios.iter().flat_map(|ratio| [&ratio.count, &ratio.per]) {
            if signal.as_constant().is_none() {
                let next = self.signals.len();
                let index = *self.signals.entry(signal.clone()).or_insert(next);
                tracked.push((index, signal));
            }
        }
        for &(a, signal) in &tracked {
            for &(b, _) in &tracked {
                // A signal that is always 0 or 1 equals its own square, so its sum of squares need
                // not be kept.
                if a < b || (a == b && !signal.is_indicator()) {
                    let next = self.products.len();
                    self.products.entry((a, b)).or_insert(next);
                }
            }
        }
    }

    /// Sets `read[game][column]` to true for each column of the rows that this plan reads, where
    /// `game` numbers the games of one deal.
    pub fn mark_columns_read(&self, read: &mut [Vec<bool>]) {
        for term in self.all_signals().flat_map(|signal| &signal.terms) {
            for factor in &term.factors {
                read[factor.game][factor.column] = true;
                if factor.is_wide() {
                    read[factor.game][factor.column + 1] = true;
                }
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
