//! Measures and judges goals.

use super::{Sample, Sampler};
use crate::document::{JudgedGoal, Unit};
use crate::error::{Error, Result};
use crate::games::{Figures, Layout, Metric};
use crate::scenario::Goal;

/// Checks the names in `goals`, and tracks what they need.
pub(crate) fn track_goals(sampler: &mut Sampler, goals: &[Goal]) -> Result<()> {
    for goal in goals {
        for metric in goal.metrics() {
            sampler.track(metric).map_err(|error| error.at(&goal.place_of(metric)))?;
        }
        check_scale(goal, unit_in(sampler.layouts(), &goal.metric))?;
        if let Some(minus) = &goal.minus {
            sampler.track_difference(&goal.metric, minus)?;
        }
    }
    Ok(())
}

pub(crate) fn judge(sample: &Sample<'_>, goal: &Goal) -> JudgedGoal {
    let (estimate, unit) = match &goal.minus {
        Some(minus) => (sample.difference(&goal.metric, minus), sample.unit(&goal.metric).change()),
        None => (sample.get(&goal.metric), sample.unit(&goal.metric)),
    };
    JudgedGoal { goal: goal.text.clone(), verdict: goal.verdict(&estimate), estimate, unit }
}

/// Tracks the goals whose metrics this table has. The others, which some other table has, stay unclear.
pub(super) fn track_known_goals(sampler: &mut Sampler, goals: &[Goal]) {
    for goal in goals {
        // Scales were checked when the job was prepared, which leaves only an unknown name.
        track_goals(sampler, std::slice::from_ref(goal)).ok();
    }
}

/// Checks that some table has each metric of the goals, and each of `names`.
pub(super) fn check_metrics(layouts: &[Layout], goals: &[Goal], names: &[String]) -> Result<()> {
    let known = || layouts.iter().flat_map(|layout| &layout.metrics).map(|metric| &metric.name);
    let check = |name: &String| match known().any(|known| known == name) {
        true => Ok(()),
        false => Err(Error::input(format!("no table has a metric `{name}`")).suggest(name, known())),
    };
    for goal in goals {
        for metric in goal.metrics() {
            check(metric).map_err(|error| error.at(&goal.place_of(metric)))?;
        }
        check_scale(goal, unit_in(layouts.iter(), &goal.metric))?;
    }
    names.iter().try_for_each(check)
}

fn unit_in<'a>(layouts: impl Iterator<Item = &'a Layout>, name: &str) -> Unit {
    layouts.flat_map(|layout| &layout.metrics).find(|metric| metric.name == name).map_or(Unit::Number, Metric::unit)
}

/// Without this, `death_rate < 40` would be met by any game.
pub(super) fn check_scale(goal: &Goal, unit: Unit) -> Result<()> {
    match [goal.low, goal.high].into_iter().find(|bound| unit.is_fraction() && bound.is_finite() && *bound > 1.0) {
        Some(bound) => Err(Error::input(format!("`{}` runs from 0 to 1, so it cannot reach {bound}", goal.metric))
            .at(&goal.place)
            .help(format!("for {bound} per cent or points, write `{bound}%`"))),
        None => Ok(()),
    }
}

/// How far `value` is from meeting `goal`, as a share of the bound that it misses, so that goals can be added up.
pub(super) fn shortfall(goal: &Goal, value: f64, unit: Unit) -> f64 {
    const UNDEFINED: f64 = 1e6;
    let nearest = value.clamp(goal.low, goal.high);
    let least_scale = if unit.is_fraction() { 0.05 } else { 1.0 };
    ((value - nearest).abs() / nearest.abs().max(least_scale)).min(UNDEFINED)
}
