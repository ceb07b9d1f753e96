//! How strategies fare against each other at one table, by one measure.

use crate::stats::{Estimate, Leeway};
use crate::study::Measure;

pub(crate) struct Standings {
    pub measure: Measure,
    /// The strategies that the newcomers played against. A game for one player has none.
    pub tables: Vec<String>,
    /// The best comes first. If the job was cancelled, only those that played are here.
    pub newcomers: Vec<Newcomer>,
    /// What an even game gives each player, if the measure is `win_rate`.
    pub fair_share: Option<f64>,
}

/// One strategy, as the only player of its kind among rivals.
pub(crate) struct Newcomer {
    pub name: String,
    /// Its result against all the rivals, weighted equally.
    pub overall: Estimate,
    /// Its result against each rival.
    pub against: Vec<Estimate>,
    /// The games of each match-up.
    pub games: u64,
    /// How far `overall` could move if the unfinished games were played out.
    pub(super) leeway: Leeway,
}

impl Standings {
    pub fn newcomer(&self, name: &str) -> Option<&Newcomer> {
        self.newcomers.iter().find(|newcomer| newcomer.name == name)
    }

    /// The newcomers who clearly do better against this rival than the rival does against itself,
    /// best first. `None` if the rival has not played as a newcomer.
    pub fn beaters(&self, rival: usize) -> Option<Vec<&Newcomer>> {
        let measure = &self.measure;
        let against_itself = &self.newcomer(&self.tables[rival])?.against[rival];
        let others = self.newcomers.len() - 1;
        let mut beaters = Vec::from_iter(&self.newcomers);
        beaters.retain(|newcomer| {
            measure.is_clearly_better(&newcomer.against[rival], against_itself, others)
        });
        beaters.sort_by(|a, b| {
            measure
                .merit(&b.against[rival])
                .total_cmp(&measure.merit(&a.against[rival]))
        });
        Some(beaters)
    }

    /// The rivals that no newcomer beats.
    pub fn unbeaten(&self) -> Vec<&str> {
        let mut unbeaten = Vec::new();
        for (rival, name) in self.tables.iter().enumerate() {
            if self.newcomers.len() > 1
                && self
                    .beaters(rival)
                    .is_some_and(|beaters| beaters.is_empty())
            {
                unbeaten.push(name.as_str());
            }
        }
        unbeaten
    }
}
