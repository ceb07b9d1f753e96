//! How a metric differs between a later version and the baseline.

use std::sync::Arc;

use crate::engine::Sample;
use crate::stats::{Estimate, Figure, Figures, Unit, significant_by_holm, size_of_change};

/// One metric's value in the baseline version (`before`) and in a later version (`after`). If a
/// version lacks the metric, its estimate is undefined.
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
    /// Whether the change is statistically significant, after Holm's correction for the number of
    /// metrics that were compared.
    pub is_real: bool,
}

impl Change {
    /// The difference `after - before`, as a figure that has the metric's name.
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
            unit: unit.difference_unit(),
            estimate: change,
        }
    }

    /// Whether the two versions gave exactly the same figure, as they do if no game went otherwise.
    pub fn is_nil(&self) -> bool {
        let [before, after] = [self.before.value, self.after.value];
        before == after || (before.is_nan() && after.is_nan())
    }

    /// Whether only one of the two versions has the figure.
    pub fn is_one_sided(&self) -> bool {
        self.before.value.is_nan() != self.after.value.is_nan()
    }

    /// How large the change is, on one scale for all metrics; see [`size_of_change`].
    pub fn size(&self) -> f64 {
        size_of_change(self.unit, self.before.value, self.after.value)
    }
}

/// Returns a `Change` for each metric that the baseline (`before`) or the later version (`after`)
/// has. `later` holds the later version's counts, which give the paired intervals.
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
    for (change, is_real) in changes.iter_mut().zip(significant_by_holm(&estimates)) {
        change.is_real = is_real;
    }
    changes
}
