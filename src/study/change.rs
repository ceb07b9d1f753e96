//! How a metric differs between a later version and the baseline.

use std::sync::Arc;

use crate::engine::Sample;
use crate::stats::{Estimate, Figure, Figures, Unit, holm, size_of_change};

/// One metric in two versions. It is undefined in a version that lacks it.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub name: String,
    pub meaning: Arc<str>,
    /// The unit of `before` and `after`.
    pub unit: Unit,
    pub before: Estimate,
    pub after: Estimate,
    /// `after` less `before`, with an interval from games that are paired deal by deal.
    pub change: Estimate,
    /// The change is beyond noise, allowing for how many metrics were looked at.
    pub is_real: bool,
}

impl Change {
    /// The change itself, under the metric's name.
    pub fn as_figure(&self) -> Figure {
        let Self {
            name,
            meaning,
            unit,
            change,
            ..
        } = self.clone();
        Figure {
            name,
            meaning,
            unit: unit.change(),
            estimate: change,
        }
    }

    /// How large the change is, on one scale for all metrics; see [`size_of_change`].
    pub fn size(&self) -> f64 {
        size_of_change(self.unit, self.before.value, self.after.value)
    }
}

/// A change for each metric that either version has. `later` is the sample that gave `after`.
pub(super) fn changes_between(
    before: &Figures,
    after: &Figures,
    later: &Sample<'_>,
) -> Vec<Change> {
    let added = after
        .iter()
        .filter(|figure| before.find(&figure.name).is_none());
    let mut changes = Vec::new();
    for figure in before.iter().chain(added) {
        changes.push(Change {
            name: figure.name.clone(),
            meaning: figure.meaning.clone(),
            unit: figure.unit,
            before: before.get(&figure.name),
            after: after.get(&figure.name),
            change: later.change(&figure.name),
            is_real: false,
        });
    }
    let estimates: Vec<Estimate> = changes.iter().map(|change| change.change).collect();
    for (change, is_real) in changes.iter_mut().zip(holm(&estimates)) {
        change.is_real = is_real;
    }
    changes
}
