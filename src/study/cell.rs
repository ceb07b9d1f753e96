//! The result of one cell of a study.

use std::sync::Arc;

use super::adapt::Adapted;
use super::axes::CellKey;
use super::change::Change;
use crate::engine::Sample;
use crate::model::RuleFile;
use crate::scenario::Goal;
use crate::stats::{Estimate, Figure, Figures, JudgedGoal, Verdict};

#[derive(Clone)]
pub(crate) struct StudyCell {
    pub key: CellKey,
    pub games: u64,
    /// One for each of the study's goals.
    pub goals: Vec<JudgedGoal>,
    /// What its players settled on, if any adapt.
    pub adapted: Option<Adapted>,
    /// In a later version: how each metric differs from the baseline's, in the game's order.
    pub changes: Vec<Change>,
    /// The results on each map alone, if the study counts those.
    pub by_map: Vec<(Arc<RuleFile>, StudyCell)>,
    /// The name, meaning and unit of each metric. Cells share this list, since a sweep has up to
    /// 100,000 of them, so the estimates in it are another cell's.
    pub(super) headings: Arc<Figures>,
    /// One for each of `headings`.
    estimates: Vec<Estimate>,
}

impl StudyCell {
    pub(super) fn new(key: CellKey, sample: &Sample<'_>, goals: &[Goal]) -> Self {
        let figures = sample.figures();
        Self {
            key,
            games: sample.games(),
            goals: sample.judge_all(goals),
            adapted: None,
            changes: Vec::new(),
            by_map: Vec::new(),
            estimates: figures.iter().map(|figure| figure.estimate).collect(),
            headings: Arc::new(figures),
        }
    }

    /// Every metric that was measured, in the game's order.
    pub fn metrics(&self) -> Figures {
        let measured = self.headings.iter().zip(&self.estimates);
        measured
            .map(|(heading, &estimate)| Figure {
                estimate,
                ..heading.clone()
            })
            .collect()
    }

    /// `None` if this cell has no such metric.
    pub fn find(&self, metric: &str) -> Option<Estimate> {
        let index = self
            .headings
            .iter()
            .position(|heading| heading.name == metric)?;
        Some(self.estimates[index])
    }

    /// Undefined if this cell has no such metric.
    pub fn get(&self, metric: &str) -> Estimate {
        self.find(metric).unwrap_or(Estimate::UNDEFINED)
    }

    /// The worst verdict among the goals.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(&self.goals)
    }

    pub fn change(&self, metric: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.name == metric)
    }

    /// The real changes come first, from the largest down. The rest follow in the game's order.
    pub fn changes_by_size(&self) -> Vec<&Change> {
        let (mut real, noise): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.is_real);
        real.sort_by(|a, b| b.size().total_cmp(&a.size()));
        [real, noise].concat()
    }

    /// The real changes, largest first, without those that only split up another real change. So
    /// `death_rate.seat1` is left out if `death_rate` changed too.
    pub fn essential_changes(&self) -> Vec<&Change> {
        let mut essential = Vec::new();
        for change in self.changes_by_size() {
            let whole = change
                .name
                .split_once('.')
                .and_then(|(whole, _)| self.change(whole));
            if change.is_real && !whole.is_some_and(|whole| whole.is_real) {
                essential.push(change);
            }
        }
        essential
    }
}
