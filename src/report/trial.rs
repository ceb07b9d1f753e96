//! Chooses the fixes to try against a fault, and judges what each one did to it.

use super::check::{Answer, Area};
use super::fix::{Fix, undoings};
use super::played::Played;
use super::survey::Survey;
use crate::error::Result;
use crate::stats::{Estimate, Verdict, is_significant};

/// The page describes this many fixes for each finding. Bonferroni's correction of their gains uses
/// the same number.
pub(super) const MOST_SHOWN: usize = 3;
/// A gain of this share of the way to the bar would be worth having, in our judgement.
const WORTHWHILE_GAIN: f64 = 0.5;

/// One fix, played by the kind of player that has the fault.
pub(super) struct FixTrial {
    pub fix: Fix,
    pub played: Played,
    /// The answer under the fix. It is `None` if the question no longer arises.
    pub after: Option<Answer>,
    /// The figure under the fix, less the figure under the scenario's rules.
    pub change: Estimate,
    /// Whether the fix helps. The verdict is unclear if more games could show a worthwhile gain.
    pub verdict: Verdict,
    /// The fix moves the figure the wrong way, by more than luck.
    pub is_worse: bool,
    /// The fault is gone for every kind of player that played the fix.
    pub clears: bool,
    /// The figure as a multiple of its bar, for the kind of player that fares worst.
    pub size: f64,
}

/// Lists the fixes that may help against any of these answers and that change the scenario's rules.
pub(super) fn fixes_against<'a>(
    survey: &Survey,
    answers: impl IntoIterator<Item = &'a Answer>,
) -> Result<Vec<Fix>> {
    let rules = survey.rules();
    let mut fixes = Vec::new();
    let mut is_of_set_up = false;
    for answer in answers {
        is_of_set_up |= answer.check.area == Area::SetUp;
        fixes.extend((survey.definition.fixes)(
            answer.topic(),
            rules,
            &answer.source,
        ));
    }
    // The designer's own map or board is given up only for a fault of the set-up.
    let undoings = undoings(rules, survey.definition.team_keys)?;
    fixes.extend(
        undoings
            .into_iter()
            .filter(|fix| is_of_set_up || fix.loss.is_none()),
    );

    let mut usable: Vec<Fix> = Vec::new();
    for fix in fixes {
        if usable.iter().all(|other| other.flags() != fix.flags())
            && fix.applied_to(rules).is_some()
        {
            usable.push(fix);
        }
    }
    Ok(usable)
}

impl FixTrial {
    /// Judges a fix by how far it takes the figure of `fault` towards its bar.
    pub fn judge(fault: &Answer, fix: Fix, played: Played, after: Option<Answer>) -> Self {
        let change = match &after {
            Some(after) if after.is_judged() => after
                .source
                .paired_change(fault.check.quantity)
                .unwrap_or(after.figure.less(&fault.figure)),
            _ => Estimate::UNDEFINED,
        };
        let gain = if fault.is_floor() {
            change
        } else {
            change.negated()
        };
        let is_real = is_significant(&gain, MOST_SHOWN);
        // A figure that is barely past its bar counts as half a bar past it.
        let way_to_bar = fault
            .goal
            .overshoot(fault.figure.value)
            .max(fault.bar().value / 2.0);
        let verdict = if after.iter().all(Answer::is_met) || (is_real && gain.value > 0.0) {
            Verdict::Met
        } else if !is_real && gain.value != 0.0 && gain.high > WORTHWHILE_GAIN * way_to_bar {
            Verdict::Unclear
        } else {
            Verdict::Missed
        };
        let size = after.as_ref().map_or(0.0, Answer::size);
        let clears = size < 1.0 && after.iter().all(Answer::is_met);
        let is_worse = is_real && verdict == Verdict::Missed;
        Self {
            fix,
            played,
            after,
            change,
            verdict,
            is_worse,
            clears,
            size,
        }
    }

    pub fn helps(&self) -> bool {
        self.verdict == Verdict::Met
    }

    /// Whether games stop ending under the fix. That narrows every gap, but it is no help.
    pub fn stalls(&self) -> bool {
        !self.after.iter().all(Answer::is_judged)
    }
}
