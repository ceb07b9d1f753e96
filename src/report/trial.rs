//! Tries fixes against one fault, as a paired diff between the scenario's rules and each fix.

use super::answer::Answer;
use super::check::Area;
use super::fix::{Fix, undoings};
use super::panel::Panel;
use super::played::{Played, Role, SampleSize};
use super::survey::Survey;
use crate::error::Result;
use crate::stats::{Estimate, Verdict, is_significant};

/// The page describes this many fixes for each finding. Bonferroni's correction of their gains uses
/// the same number.
pub(super) const MOST_SHOWN: usize = 3;
/// A gain of this share of the way to the bar would be worth having, in our judgement.
const WORTHWHILE_GAIN: f64 = 0.5;
/// The page warns of another fault that a fix makes this many times as large. That is a judgement.
const CLEARLY_WORSE: f64 = 1.25;

/// All the fixes that were tried against one fault.
#[derive(Default)]
pub(super) struct FixTrials {
    /// The trials are ordered from the best to the worst.
    pub all: Vec<FixTrial>,
    /// If casual players have the fault, the answer under the best fix for retrained strong
    /// players.
    pub for_strong: Option<Answer>,
    /// The other faults that the best fix causes or makes worse.
    pub harm: Vec<Answer>,
}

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
    size: f64,
}

/// Lists the fixes that may help against any of these answers and that change the scenario's rules.
pub(super) fn fixes_against<'a>(survey: &Survey, answers: impl IntoIterator<Item = &'a Answer>) -> Result<Vec<Fix>> {
    let rules = survey.rules();
    let mut fixes = Vec::new();
    let mut is_of_set_up = false;
    for answer in answers {
        is_of_set_up |= answer.check.area == Area::SetUp;
        fixes.extend((survey.definition.fixes)(answer.topic(), rules, &answer.source));
    }
    // The designer's own map or board is given up only for a fault of the set-up.
    let undoings = undoings(rules, survey.definition.team_keys)?;
    fixes.extend(undoings.into_iter().filter(|fix| is_of_set_up || fix.loss.is_none()));

    let mut usable: Vec<Fix> = Vec::new();
    for fix in fixes {
        if usable.iter().all(|other| other.flags() != fix.flags()) && fix.applied_to(rules).is_some() {
            usable.push(fix);
        }
    }
    Ok(usable)
}

impl FixTrials {
    /// No fix is tried against a fault that only the user's own players have.
    pub fn measure(panel: &Panel<'_>, survey: &Survey, fault: &Answer) -> Result<Self> {
        let mut trials = Self::default();
        let Some(before) = survey.faulty(fault.topic()).filter(|kind| kind.role.judges_rules()) else {
            return Ok(trials);
        };
        let fixes = fixes_against(survey, [fault])?;
        let mut tables = Vec::new();
        for fix in &fixes {
            tables.push(panel.table(before.role, &survey.rules().with_all(&fix.overrides)?)?);
        }
        let is_casual = before.role == Role::Casual;
        let strong_have_it_too = is_casual && survey.answer(fault.topic(), Role::Strong).is_some_and(Answer::is_fault);
        for (fix, played) in fixes.into_iter().zip(panel.lab.diff(before, tables)?) {
            let after = fault.check.ask(panel.lab, &played)?;
            let mut trial = FixTrial::judge(fault, fix, played, after);
            if strong_have_it_too {
                let rules = survey.rules().with_all(&trial.fix.overrides)?;
                let strong = panel.play_without_retraining(&rules, SampleSize::Eighth)?;
                if let Some(answer) = fault.check.ask(panel.lab, &strong)? {
                    trial.size = trial.size.max(answer.size());
                    trial.clears &= answer.size() < 1.0;
                }
            }
            trials.all.push(trial);
        }
        trials.all.sort_by(|a, b| a.size.total_cmp(&b.size));
        trials
            .all
            .sort_by_key(|trial| (trial.verdict.severity(), trial.stalls(), trial.is_worse, trial.fix.loss.is_some()));

        let Some(best) = trials.all.first_mut().filter(|trial| trial.helps()) else { return Ok(trials) };
        if is_casual {
            let rules = survey.rules().with_all(&best.fix.overrides)?;
            let strong = panel.play(Role::Strong, &rules, SampleSize::Full)?;
            trials.for_strong = fault.check.ask(panel.lab, &strong)?.filter(Answer::is_judged);
            best.clears &= trials.for_strong.iter().all(Answer::is_met);
        }
        trials.harm = panel.ask(&best.played, |topic| topic != fault.topic())?;
        trials.harm.retain(|after| is_harm(survey, after));
        Ok(trials)
    }

    /// The best trial, if it helps.
    pub fn best(&self) -> Option<&FixTrial> {
        self.all.first().filter(|trial| trial.helps())
    }
}

impl FixTrial {
    pub fn judge(fault: &Answer, fix: Fix, played: Played, after: Option<Answer>) -> Self {
        let change = match &after {
            Some(after) if after.is_judged() => {
                after.source.paired_change(fault.check.quantity).unwrap_or(after.figure.less(&fault.figure))
            }
            _ => Estimate::UNDEFINED,
        };
        let gain = if fault.is_floor() { change } else { change.negated() };
        let is_real = is_significant(&gain, MOST_SHOWN);
        // A figure that is barely past its bar counts as half a bar past it.
        let way_to_bar = fault.goal.overshoot(fault.figure.value).max(fault.bar().value / 2.0);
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
        Self { fix, played, after, change, verdict, is_worse, clears, size }
    }

    pub fn helps(&self) -> bool {
        self.verdict == Verdict::Met
    }

    /// Whether games stop ending under the fix. That narrows every gap, but it is no help.
    pub fn stalls(&self) -> bool {
        !self.after.iter().all(Answer::is_judged)
    }
}

/// Whether an answer under a fix is a fault that is new, or clearly larger than it was.
fn is_harm(survey: &Survey, after: &Answer) -> bool {
    let before = survey.answer(after.topic(), after.role());
    after.is_fault() && before.is_none_or(|before| before.is_judged() && after.size() > CLEARLY_WORSE * before.size())
}
