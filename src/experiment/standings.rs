//! How strategies fare against each other at one table, by one measure.

use crate::stats::{Estimate, Leeway};
use crate::study::Measure;

pub(crate) struct Standings {
    pub measure: Measure,
    /// The names of the opposing strategies. Each fills all the other seats of a table, against the
    /// one strategy under test. The list is empty in a one-player game.
    pub tables: Vec<String>,
    /// The result of each strategy under test, best first. If the job was cancelled, the strategies
    /// that had not yet played are missing.
    pub newcomers: Vec<Newcomer>,
    /// The win rate that each player would have in a perfectly even game. `None` unless the measure
    /// is `win_rate`.
    pub fair_share: Option<f64>,
}

/// The results of one strategy that took a single seat, while an opposing strategy (a rival) filled
/// all the other seats.
pub(crate) struct Newcomer {
    pub name: String,
    /// This strategy's value of the measure, averaged over all opposing strategies with equal
    /// weight.
    pub overall: Estimate,
    /// This strategy's value of the measure against each opposing strategy, in the order of
    /// `Standings::tables`.
    pub against: Vec<Estimate>,
    /// How many games this strategy played against each opposing strategy.
    pub games: u64,
    /// How far `overall` could move if the unfinished games were played out.
    pub(super) leeway: Leeway,
}

impl Standings {
    pub fn newcomer(&self, name: &str) -> Option<&Newcomer> {
        self.newcomers.iter().find(|newcomer| newcomer.name == name)
    }

    /// The strategies that do significantly better at a table full of strategy number `rival` than
    /// that strategy does there itself, best first. `None` if the rival strategy was not itself
    /// tested in the single seat.
    pub fn strategies_that_beat(&self, rival: usize) -> Option<Vec<&Newcomer>> {
        let measure = &self.measure;
        let against_itself = &self.newcomer(&self.tables[rival])?.against[rival];
        let others = self.newcomers.len() - 1;
        let mut beaters = Vec::from_iter(&self.newcomers);
        beaters.retain(|newcomer| {
            measure.is_clearly_better(&newcomer.against[rival], against_itself, others)
        });
        beaters.sort_by(|a, b| {
            measure
                .sort_key(&b.against[rival])
                .total_cmp(&measure.sort_key(&a.against[rival]))
        });
        Some(beaters)
    }

    /// The names of the opposing strategies against which no tested strategy does significantly
    /// better than the opposing strategy does against itself.
    pub fn unbeaten_rivals(&self) -> Vec<&str> {
        let mut unbeaten = Vec::new();
        for (rival, name) in self.tables.iter().enumerate() {
            if self.newcomers.len() > 1
                && self
                    .strategies_that_beat(rival)
                    .is_some_and(|beaters| beaters.is_empty())
            {
                unbeaten.push(name.as_str());
            }
        }
        unbeaten
    }
}
