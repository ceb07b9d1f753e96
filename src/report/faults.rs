//! Groups the faults of the scenario by cause. Each group becomes one finding on the page. Fixes
//! are tried against it by playing the fixed and the original rules on the same deals.

use super::check::{Answer, Check};
use super::panel::Panel;
use super::played::{Role, SampleSize};
use super::survey::Survey;
use super::trial::{FixTrial, fixes_against};
use crate::error::Result;

/// The page warns of a fix's side effect if the fix makes another fault more than this many times
/// as large, relative to that check's limit. We chose the value by judgement.
const FAULT_GROWTH_WARNING_RATIO: f64 = 1.25;

/// Faults that share a cause and a fix.
pub(super) struct FaultGroup {
    /// The group's main fault: the page states it first, and the fixes were tried against it.
    pub lead: Answer,
    pub others: Vec<Answer>,
    /// The result of each fix that was tried against the main fault, with the most helpful fix
    /// first.
    pub trials: Vec<FixTrial>,
    /// The main fault's check, asked of strong players retrained for the best fix. It is measured
    /// only if the fault was found among casual players.
    pub for_strong: Option<Answer>,
    /// The other faults that the best fix causes or makes worse.
    pub harm: Vec<Answer>,
}

impl FaultGroup {
    pub fn new(lead: Answer) -> Self {
        Self {
            lead,
            others: Vec::new(),
            trials: Vec::new(),
            for_strong: None,
            harm: Vec::new(),
        }
    }

    /// Groups all the faults in `survey` by cause, and tries fixes on each group. Faults of the
    /// rules come before faults that only the user's players have, and then those furthest past
    /// their limit come first.
    pub fn find_all(panel: &Panel, survey: &Survey) -> Result<Vec<Self>> {
        let definition = &survey.definition;
        let mut faults: Vec<&Answer> = definition
            .all_checks()
            .filter_map(|check| survey.first_fault(check.topic))
            .collect();
        faults.sort_by_key(|fault| {
            let mut causes = definition.causes.iter();
            let place_in_cause =
                causes.find_map(|cause| cause.iter().position(|&topic| topic == fault.topic()));
            (!fault.role().faults_count_against_rules(), place_in_cause)
        });

        let mut groups: Vec<Self> = Vec::new();
        'faults: for fault in faults {
            for group in &mut groups {
                if group.shares_cause_with(panel, survey, fault)? {
                    group.others.push(fault.clone());
                    continue 'faults;
                }
            }
            let mut group = Self::new(fault.clone());
            // No fix is tried against a fault that only the user's own players have.
            if fault.role().faults_count_against_rules() {
                group.try_fixes(panel, survey)?;
            }
            groups.push(group);
        }
        groups.sort_by(|a, b| b.lead.ratio_to_limit().total_cmp(&a.lead.ratio_to_limit()));
        groups.sort_by_key(|group| !group.lead.role().faults_count_against_rules());
        Ok(groups)
    }

    pub fn topics(&self) -> Vec<&'static str> {
        [&self.lead]
            .into_iter()
            .chain(&self.others)
            .map(Answer::topic)
            .collect()
    }

    /// Returns the result of the best fix that was tried, or `None` if no fix helps.
    pub fn best(&self) -> Option<&FixTrial> {
        self.trials.first().filter(|trial| trial.helps())
    }

    fn try_fixes(&mut self, panel: &Panel, survey: &Survey) -> Result<()> {
        let fault = &self.lead;
        let lab = &panel.lab;
        let fixes = fixes_against(survey, fault)?;
        let rules = &*fault.venue.rules;
        let mut tables = Vec::new();
        for fix in &fixes {
            tables.push(panel.scenario_for_role(fault.role(), &rules.with_all(&fix.overrides)?)?);
        }
        let is_casual = fault.role() == Role::Casual;
        let mut beside = survey.answers_beside(fault);
        let strong_have_it_too =
            is_casual && beside.any(|other| other.role() == Role::Strong && other.is_fault());
        let before = panel.play(fault.role(), rules, SampleSize::Full)?;
        for (fix, played) in fixes
            .into_iter()
            .zip(lab.play_paired_with(&before, tables)?)
        {
            let after = fault.check.measure_and_judge(lab, &played)?;
            let mut trial = FixTrial::judge(fault, fix, &before, played, after);
            if strong_have_it_too {
                let rules = rules.with_all(&trial.fix.overrides)?;
                let strong =
                    panel.play_without_retraining(Role::Strong, &rules, SampleSize::Eighth)?;
                if let Some(answer) = fault.check.measure_and_judge(lab, &strong)? {
                    trial.size = trial.size.max(answer.ratio_to_limit());
                    trial.clears &= answer.ratio_to_limit() < 1.0;
                }
            }
            self.trials.push(trial);
        }
        self.trials.sort_by(|a, b| a.size.total_cmp(&b.size));
        self.trials.sort_by_key(|trial| {
            (
                trial.verdict.severity(),
                trial.leaves_too_many_undecided(),
                trial.is_worse,
                trial.fix.loss.is_some(),
            )
        });

        let Some(best) = self.trials.first_mut().filter(|trial| trial.helps()) else {
            return Ok(());
        };
        if is_casual {
            let rules = rules.with_all(&best.fix.overrides)?;
            let strong = panel.play(Role::Strong, &rules, SampleSize::Full)?;
            self.for_strong = fault
                .check
                .measure_and_judge(lab, &strong)?
                .filter(Answer::is_judged);
            best.clears &= self.for_strong.iter().all(Answer::is_met);
        }
        let is_other = |check: &Check| check.topic != fault.topic() && check.remedy.is_none();
        self.harm = panel.answer_checks(&best.played, &fault.venue, is_other)?;
        self.harm.retain(|after| {
            let before = survey
                .answers_beside(after)
                .find(|it| it.role() == after.role());
            after.is_fault()
                && before.is_none_or(|before| {
                    before.is_judged()
                        && after.ratio_to_limit()
                            > FAULT_GROWTH_WARNING_RATIO * before.ratio_to_limit()
                })
        });
        Ok(())
    }

    /// Whether `fault` belongs in this group. The game must list it as sharing a cause with the
    /// group's main fault, and the group's best fix must take its figure at least halfway to its
    /// limit. If no fix helps, the shared cause is enough.
    fn shares_cause_with(&self, panel: &Panel, survey: &Survey, fault: &Answer) -> Result<bool> {
        let mut causes = survey.definition.causes.iter();
        if !causes.any(|cause| cause.contains(&self.lead.topic()) && cause.contains(&fault.topic()))
        {
            return Ok(false);
        }
        let Some(best) = self.best() else {
            return Ok(true);
        };
        let before = survey
            .answer(fault.topic(), self.lead.role())
            .map_or(0.0, Answer::ratio_to_limit);
        let after = fault
            .check
            .measure_and_judge(&panel.lab, &best.played)?
            .as_ref()
            .map_or(0.0, Answer::ratio_to_limit);
        Ok(fault.role().faults_count_against_rules()
            && after < before
            && after <= before.max(1.0).midpoint(1.0))
    }
}
