//! What to count, so that every wanted estimate can be worked out afterwards.

use std::collections::BTreeMap;

use super::signal::{Crosstab, Example, Groups, Ratio, Signal};

/// The sums that a [`Tally`](super::Tally) keeps. A *unit* is one deal: one game, or all the games
/// that share it. Units are independent, and the games within one are not.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    /// Each signal with its place in a tally's sums. Constants need no counting and are not here.
    pub(super) signals: BTreeMap<Signal, usize>,
    /// Pairs of those places, lower first, each with its place in a tally's products.
    pub(super) products: BTreeMap<(usize, usize), usize>,
    pub(super) crosstabs: Vec<Crosstab>,
    pub(super) groups: Vec<(String, Groups)>,
    /// If above 1, the units of each remainder by this are also counted apart.
    pub strata: usize,
    /// Each with one signal for each game of the unit.
    pub(super) examples: Vec<(Example, Vec<Signal>)>,
    /// For each histogram: the column, and the games of the unit that it counts.
    pub(super) histograms: Vec<(usize, std::ops::Range<usize>)>,
}

impl Plan {
    /// Counts what these ratios need, alone and in any sum or difference of them.
    pub fn track(&mut self, ratios: &[&Ratio]) {
        let signals = ratios.iter().flat_map(|ratio| [&ratio.count, &ratio.debit, &ratio.per]);
        let places: Vec<(usize, &Signal)> = signals.filter_map(|signal| Some((self.place(signal)?, signal))).collect();
        for (a, signal) in &places {
            for (b, _) in places.iter().filter(|(b, _)| a < b || (a == b && !signal.is_indicator())) {
                let next = self.products.len();
                self.products.entry((*a, *b)).or_insert(next);
            }
        }
    }

    pub fn track_crosstab(&mut self, crosstab: Crosstab) {
        self.crosstabs.push(crosstab);
    }

    pub fn track_groups(&mut self, name: String, groups: Groups) {
        self.groups.push((name, groups));
    }

    /// `signals` holds the example's signal for each game of the unit.
    pub fn track_example(&mut self, example: Example, signals: Vec<Signal>) {
        self.examples.push((example, signals));
    }

    /// Counts the values of `column` over these games of the unit, and returns the histogram's index.
    pub fn track_histogram(&mut self, column: usize, games: std::ops::Range<usize>) -> usize {
        let wanted = (column, games);
        self.histograms.iter().position(|known| *known == wanted).unwrap_or_else(|| {
            self.histograms.push(wanted);
            self.histograms.len() - 1
        })
    }

    /// For each of the unit's `games`, and by column: whether anything is counted from it.
    pub fn columns_read(&self, games: usize) -> Vec<Vec<bool>> {
        let factors = self.all_signals().flat_map(|signal| &signal.terms).flat_map(|term| &term.factors);
        let counted = self.histograms.iter().flat_map(|(column, games)| games.clone().map(|game| (game, *column)));
        let mut read = vec![Vec::new(); games];
        for (game, column) in factors.map(|factor| (factor.game, factor.column)).chain(counted) {
            let columns = &mut read[game];
            columns.resize(columns.len().max(column + 1), false);
            columns[column] = true;
        }
        read
    }

    pub(super) fn all_signals(&self) -> impl Iterator<Item = &Signal> {
        let cells = self.crosstabs.iter().flat_map(|crosstab| &crosstab.cells);
        let cells = cells.chain(self.groups.iter().flat_map(|(_, groups)| &groups.players));
        self.signals.keys().chain(cells).chain(self.examples.iter().flat_map(|(_, signals)| signals))
    }

    fn place(&mut self, signal: &Signal) -> Option<usize> {
        let next = self.signals.len();
        signal.as_constant().is_none().then(|| *self.signals.entry(signal.clone()).or_insert(next))
    }
}
