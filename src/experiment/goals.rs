//! Measures and judges goals.

use super::{Sample, Sampler};
use crate::document::JudgedGoal;
use crate::error::Result;
use crate::games::Figures;
use crate::scenario::Goal;

/// Checks the names in `goals`, and tracks what they need.
pub(crate) fn track_goals(sampler: &mut Sampler, goals: &[Goal]) -> Result<()> {
    for goal in goals {
        for metric in [&goal.metric].into_iter().chain(&goal.minus) {
            sampler.track(metric).map_err(|error| error.at(&goal.place_of(metric)))?;
        }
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
