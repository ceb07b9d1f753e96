//! Checks goals against the metrics that there are, and says how far one is from being met.

use crate::error::{Error, Result};
use crate::model::RowSchema;
use crate::scenario::{Goal, Scenario, seat_number};
use crate::stats::{Estimate, JudgedGoal, Leeway, Unit};

/// The figures that a job's goals may name.
pub(crate) struct Measurable<'a> {
    pub figures: Vec<(String, Unit)>,
    /// Starts the error for any other name: `no table has a metric`.
    pub lacks: &'static str,
    pub scenario: &'a Scenario,
}

impl<'a> Measurable<'a> {
    /// The metrics of any of these tables of `scenario`.
    pub fn of<'r>(
        scenario: &'a Scenario,
        row_schemas: impl IntoIterator<Item = &'r RowSchema>,
        lacks: &'static str,
    ) -> Self {
        let metrics = row_schemas.into_iter().flat_map(|row_schema| &row_schema.metrics);
        Self { figures: metrics.map(|metric| (metric.name.clone(), metric.unit())).collect(), lacks, scenario }
    }

    pub fn unit(&self, name: &str) -> Result<Unit> {
        if let Some((_, unit)) = self.figures.iter().find(|(known, _)| known == name) {
            return Ok(*unit);
        }
        let error = Error::input(format!("{} `{name}`", self.lacks));
        Err(match self.why_absent(name) {
            Some(reason) => error.help(reason),
            None => error.suggest(name, self.figures.iter().map(|(known, _)| known)),
        })
    }

    /// If `name` is no misspelling, but a metric that other tables of this game have: why it is not here.
    fn why_absent(&self, name: &str) -> Option<String> {
        let is_measured = |family: &str| self.figures.iter().any(|(known, _)| known.starts_with(&format!("{family}.")));
        let has_seats = self.figures.iter().any(|(known, _)| known == "win_rate.seat1");
        match name.split_once('.') {
            Some((family, player)) if is_measured(family) && self.scenario.knows_strategy(player) => Some(format!(
                "`{player}` has no seat here, and a goal can name only those who play wherever it is judged"
            )),
            Some((family, player)) if is_measured(family) && has_seats => {
                seat_number(player).map(|seat| format!("there is no seat {seat} here"))
            }
            None if has_seats => {
                let meaning = &self.scenario.schema().metric(name)?.meaning;
                Some(format!("only some tables have it: {meaning}"))
            }
            _ => None,
        }
    }

    pub fn check(&self, goals: &[Goal]) -> Result<()> {
        for goal in goals {
            for metric in goal.metrics() {
                self.unit(metric).map_err(|error| error.at(&goal.place_of(metric)))?;
            }
            // Without this, `death_rate < 40` would be met by any game.
            let too_large = [goal.low, goal.high].into_iter().find(|bound| bound.is_finite() && *bound > 1.0);
            if let Some(bound) = too_large
                && self.unit(&goal.metric)?.is_fraction()
            {
                let error = Error::input(format!("`{}` runs from 0 to 1, so it cannot reach {bound}", goal.metric));
                return Err(error.at(&goal.place).help(format!("for {bound} per cent or points, write `{bound}%`")));
            }
        }
        Ok(())
    }
}

/// How far the value, plus `offset`, is from meeting `goal` at the worse end of its leeway. It is a share of the bound
/// that it misses, so that goals can be added up.
pub(crate) fn shortfall(goal: &Goal, JudgedGoal { estimate, unit, leeway, .. }: &JudgedGoal, offset: f64) -> f64 {
    const UNDEFINED: f64 = 1e6;
    let at = |value: f64| {
        let nearest = value.clamp(goal.low, goal.high);
        ((value - nearest).abs() / scale(nearest, *unit)).min(UNDEFINED)
    };
    at(estimate.value + offset - leeway.down).max(at(estimate.value + offset + leeway.up))
}

/// How far the value is beyond the nearer bound, as a share of that bound; negative within the goal.
pub(crate) fn relative_overshoot(
    goal: &Goal,
    JudgedGoal { estimate: Estimate { value, .. }, unit, .. }: &JudgedGoal,
) -> f64 {
    goal.overshoot(*value) / scale(if goal.low - value > value - goal.high { goal.low } else { goal.high }, *unit)
}

/// A bound near 0 would make any miss look huge.
fn scale(bound: f64, unit: Unit) -> f64 {
    bound.abs().max(if unit.is_fraction() { 0.05 } else { 1.0 })
}

/// Which of these fares worst: by its verdict, then by how far it is beyond the goal's bounds. The first of equals.
pub(crate) fn worst_of<'a>(goal: &Goal, all: impl IntoIterator<Item = &'a JudgedGoal>) -> Option<usize> {
    let badness = all.into_iter().map(|judged| (judged.verdict.severity(), goal.overshoot(judged.estimate.value)));
    badness.enumerate().reduce(|worst, next| if next.1 > worst.1 { next } else { worst }).map(|(index, _)| index)
}

/// For each goal, how it fares at the worst of `all`, each of which has judged every goal.
pub(crate) fn worst_verdicts<'a>(goals: &[Goal], all: impl Iterator<Item = &'a [JudgedGoal]>) -> Vec<JudgedGoal> {
    let all: Vec<&[JudgedGoal]> = all.collect();
    let worst = |(index, goal): (usize, &Goal)| match worst_of(goal, all.iter().map(|judged| &judged[index])) {
        Some(worst) => all[worst][index].clone(),
        None => goal.judge(Estimate::UNDEFINED, Unit::Number, |_| Leeway::default()),
    };
    goals.iter().enumerate().map(worst).collect()
}
