//! The metric that ranks strategies. The strategy under test, called the newcomer, takes one seat
//! at a table of opponents.

use crate::error::{Error, Result};
use crate::model::{Metric, RowSchema};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Figure, Unit, is_significant};

/// The player name given to the strategy under test, to tell it from its opponents. Strategies are
/// named after files, and no file name holds a slash, so the name cannot clash.
pub(crate) const NEWCOMER: &str = "the/newcomer";
pub(crate) const WIN_RATE: &str = "win_rate";

#[derive(Debug, Clone)]
pub(crate) struct Measure {
    pub name: String,
    pub unit: Unit,
    pub lower_is_better: bool,
    /// True if the metric is the tested strategy's own rate or score, such as its win rate. False
    /// if it describes the whole table, such as the number of rounds.
    pub is_own: bool,
}

impl Measure {
    pub fn new(name: &str, row_schema: &RowSchema, scenario: &Scenario) -> Result<Self> {
        // Keep only the metrics that describe the whole table, and drop the per-player ones.
        let mut of_table: Vec<&Metric> = row_schema.metrics.iter().collect();
        of_table.retain(|metric| {
            !row_schema
                .per_player_metric_names()
                .any(|own| is_part_of(&metric.name, own))
        });
        let is_own = row_schema.per_player_metric_names().any(|own| own == name);
        let unit = if row_schema.scores.iter().any(|score| score == name) {
            Unit::Number
        } else if is_own {
            Unit::Rate
        } else if let Some(metric) = of_table.iter().find(|metric| metric.name == name) {
            metric.unit()
        } else {
            let known = row_schema
                .per_player_metric_names()
                .chain(of_table.iter().map(|metric| metric.name.as_str()));
            return Err(
                Error::input(format!("strategies cannot be ranked by `{name}`"))
                    .suggest(name, known),
            );
        };
        Ok(Self {
            name: name.into(),
            unit,
            lower_is_better: scenario.schema().is_better_low(name),
            is_own,
        })
    }

    pub fn wins() -> Self {
        Self {
            name: WIN_RATE.into(),
            unit: Unit::Rate,
            lower_is_better: false,
            is_own: true,
        }
    }

    /// The name of this measure for one strategy, such as `win_rate.greedy`.
    pub fn name_for_strategy(&self, strategy: &str) -> String {
        format!("{}.{strategy}", self.name)
    }

    pub fn figure(&self, strategy: &str, estimate: Estimate) -> Figure {
        Figure {
            name: self.name_for_strategy(strategy),
            meaning: Default::default(),
            unit: self.unit,
            estimate,
        }
    }

    pub fn metric(&self) -> String {
        if self.is_own {
            self.name_for_strategy(NEWCOMER)
        } else {
            self.name.clone()
        }
    }

    /// A change in the measure, with its sign set so that an improvement is above 0.
    pub fn as_improvement(&self, change: Estimate) -> Estimate {
        if self.lower_is_better {
            change.negated()
        } else {
            change
        }
    }

    /// Turns an estimate into a sort key in which higher is always better. An undefined estimate
    /// gets negative infinity.
    pub fn sort_key(&self, estimate: &Estimate) -> f64 {
        (if self.lower_is_better {
            -estimate.value
        } else {
            estimate.value
        })
        .max(f64::NEG_INFINITY)
    }

    /// Whether `a` is significantly better than `b`, after correcting for `among` comparisons.
    pub fn is_clearly_better(&self, a: &Estimate, b: &Estimate, among: usize) -> bool {
        self.sort_key(a) > self.sort_key(b) && is_significant(&a.minus_independent(b), among)
    }
}

/// Whether `metric` is `family` itself, or one of its parts such as `FAMILY.seat1`.
fn is_part_of(metric: &str, family: &str) -> bool {
    metric.split('.').next() == Some(family)
}
