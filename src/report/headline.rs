//! The figures that sum a game up, in a designer's words.

use super::kind::PlayerKind;
use super::words;
use crate::experiment::Change;
use crate::stats::{Estimate, Unit};

#[derive(Clone, Copy)]
pub(crate) struct Headline {
    pub metric: &'static str,
    /// A noun, with its article.
    pub label: &'static str,
    /// What it counts, with a space in front; empty for a rate.
    pub counts: &'static str,
}

pub(crate) const LENGTH: Headline = Headline::new("rounds", "the length of a game", " rounds");
pub(crate) const SEAT_GAP: Headline = Headline::new("seat_gap", "the gap between seats", "");
pub(crate) const UNFINISHED: Headline = Headline::new("unfinished_rate", "the share of games that never end", "");

/// A headline that moves by less than this share of itself would not be noticed.
pub(crate) const NOTICEABLE: f64 = 0.1;

impl Headline {
    pub const fn new(metric: &'static str, label: &'static str, counts: &'static str) -> Self {
        Self { metric, label, counts }
    }

    /// `131 rounds`.
    pub fn says(&self, unit: Unit, figure: Estimate) -> String {
        words::counting(words::amount(unit, figure), self.counts)
    }

    pub fn of(&self, kind: &PlayerKind) -> String {
        self.says(kind.unit(self.metric), kind.get(self.metric))
    }

    /// `the length of a game falls from 131 to 70 rounds`.
    pub fn moves(&self, change: &Change) -> String {
        let verb = if change.change.value < 0.0 { "falls" } else { "rises" };
        format!("{} {}", self.label, words::counting(words::goes(verb, change), self.counts))
    }

    /// `length of a game, in rounds`.
    pub fn caption(&self) -> String {
        let name = self.label.trim_start_matches("the ");
        if self.counts.is_empty() { name.into() } else { format!("{name}, in{}", self.counts) }
    }
}

/// What a change is measured against: the value before it, unless that is too small to matter.
pub(crate) fn yardstick(change: &Change) -> f64 {
    change.before.value.abs().max(if change.unit.is_fraction() { 0.1 } else { 1.0 })
}

pub(crate) fn relative_size(change: &Change) -> f64 {
    change.change.value.abs() / yardstick(change)
}
