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
    /// The verdict on each of the study's goals in this cell, in the order of the goals.
    pub goals: Vec<JudgedGoal>,
    /// The parameter values that this cell's players learned for its rules. `None` if no player
    /// adapts.
    pub adapted: Option<Adapted>,
    /// How each metric differs from the baseline version's, in the order in which the game lists
    /// its metrics. It is empty in the baseline's own cell.
    pub changes: Vec<Change>,
    /// For a scenario that plays several maps in turn: each map's file, and the results of the
    /// games on that map alone. It is empty unless `Axes::by_map` is set.
    pub by_map: Vec<(Arc<RuleFile>, StudyCell)>,
    /// The name, meaning and unit of each metric. To save memory, the cells of a study (up to
    /// 100,000) share this list. Ignore the estimates in it: this cell's are in `estimates`.
    pub(super) headings: Arc<Figures>,
    /// This cell's estimate of each metric, in the same order as `headings`.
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

    /// This cell's estimate of `metric`, or `None` if the cell has no such metric.
    pub fn find(&self, metric: &str) -> Option<Estimate> {
        let index = self
            .headings
            .iter()
            .position(|heading| heading.name == metric)?;
        Some(self.estimates[index])
    }

    /// This cell's estimate of `metric`, or `Estimate::UNDEFINED` if the cell has no such metric.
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

    /// Every metric's change from the baseline version. Statistically significant changes come
    /// first, largest first. The others follow in the order in which the game lists its metrics.
    pub fn changes_by_size(&self) -> Vec<&Change> {
        let (mut real, noise): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.is_real);
        real.sort_by(|a, b| b.size().total_cmp(&a.size()));
        [real, noise].concat()
    }

    /// The statistically significant changes from the baseline version, largest first. A part of a
    /// metric, such as `death_rate.seat1`, is left out if the whole metric (`death_rate`) changed
    /// significantly too.
    pub fn significant_changes_without_submetrics(&self) -> Vec<&Change> {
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
