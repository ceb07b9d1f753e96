//! `sweep`: every combination of some keys' values, on the same deals.

use crate::engine::Runner;
use crate::error::Result;
use crate::request::SweepRequest;
use crate::scenario::{Scenario, Vary};
use crate::stats::Summary;
use crate::study::{
    Axes, Cells, Grid, MeasurableFigures, Study, USUAL_GAMES_EACH, WantedMetrics,
    without_duplicates,
};

/// A sweep whose input has all been checked.
pub(crate) struct SweepPlan {
    study: Study,
    request: SweepRequest,
}

pub(crate) struct SweepResult {
    /// The results: one cell for each finished combination of the varied values, at each table.
    pub cells: Cells,
    /// The summary of the whole sweep. Each goal gets the worst verdict that any cell gave it, so a
    /// goal is met only if every cell meets it.
    pub summary: Summary,
    /// The scenario, without any value that it set for a varied key.
    pub scenario: Scenario,
    pub request: SweepRequest,
}

impl SweepPlan {
    pub fn new(scenario: &Scenario, request: &SweepRequest, runner: &Runner) -> Result<Self> {
        let keys = request
            .vary
            .iter()
            .map(|text| Vary::parse("vary", text))
            .collect::<Result<_>>()?;
        let axes = Axes {
            grid: Grid::new(scenario, keys)?,
            ..Axes::of(scenario)
        };
        let study = Study::new(axes, USUAL_GAMES_EACH, runner)?;
        let measurable =
            MeasurableFigures::of(scenario, study.row_schemas(), "no table has a metric");
        for metric in &request.show {
            measurable.unit(metric)?;
        }
        Ok(Self {
            study,
            request: request.clone(),
        })
    }

    pub fn measure(self, runner: &Runner) -> Result<SweepResult> {
        let (scenario, warnings) = self.scenario_without_varied_settings()?;
        let cells = self.study.measure(&WantedMetrics::All, runner)?;
        let mut summary = cells.summary();
        summary.warnings.extend(warnings);
        Ok(SweepResult {
            cells,
            summary,
            scenario,
            request: self.request,
        })
    }

    /// Returns the scenario without its own setting of any key that the sweep varies, and a warning
    /// for each setting removed. If the rules are invalid without the setting, the key gets its
    /// value from the sweep's first valid combination.
    fn scenario_without_varied_settings(&self) -> Result<(Scenario, Vec<String>)> {
        let mut scenario = self.study.baseline().clone();
        let mut warnings = Vec::new();
        for first in self
            .study
            .axes
            .grid
            .overrides(self.study.tables[0].points[0])
        {
            let Some(reverted) = scenario.without_override(first.key()) else {
                continue;
            };
            scenario = if reverted.resolve().is_ok() {
                reverted
            } else {
                scenario.with(&first)?
            };
            warnings.push(format!(
                "`{}` is both set and varied; only the varied values are played",
                first.key()
            ));
        }
        Ok((scenario, warnings))
    }
}

impl SweepResult {
    /// The names of the metrics that the request's `show` lists, and of those that the goals use.
    pub fn asked_metrics(&self) -> Vec<String> {
        let of_goals = self.scenario.goals.iter().flat_map(|goal| goal.metrics());
        without_duplicates(self.request.show.iter().chain(of_goals).cloned())
    }

    /// The metrics to show if the user named none: the win rate of each strategy or seat whose
    /// parameter is varied, and the game's headline metrics.
    pub fn usual_metrics(&self) -> Vec<String> {
        let study = &self.cells.study;
        let mut metrics = Vec::new();
        for (owner, _) in study
            .axes
            .grid
            .keys
            .iter()
            .filter_map(|key| key.key().rsplit_once('.'))
        {
            let wins = format!("win_rate.{owner}");
            if study
                .row_schemas()
                .any(|row_schema| row_schema.is_contested(&wins))
            {
                metrics.push(wins);
            }
        }
        metrics.extend(study.headline_metric_names());
        metrics
    }
}
