//! Groups the survey's faults by cause. Each group becomes one finding, and fixes are tried
//! against it in a paired diff from the scenario's rules.

use super::check::Answer;
use super::panel::Panel;
use super::played::{Role, SampleSize};
use super::survey::Survey;
use super::trial::{FixTrial, fixes_against};
use crate::error::Result;

/// The page warns of another fault that a fix makes this many times as large. That is a judgement.
const CLEARLY_WORSE: f64 = 1.25;

/// Faults that share a cause and a fix.
pub(super) struct FaultGroup {
    /// The fault that the finding states, and that the fixes were tried against.
    pub lead: Answer,
    pub others: Vec<Answer>,
    /// The trials are ordered from the best to the worst.
    pub trials: Vec<FixTrial>,
    /// If casual players have the fault, the answer under the best fix for retrained strong
    /// players.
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

    /// Groups every fault of the survey. Faults of the rules come before faults of the user's
    /// players, and larger ones come first.
    pub fn find_all(panel: &Panel, survey: &Survey) -> Result<Vec<Self>> {
        let definition = survey.definition;
        let mut faults: Vec<&Answer> = definition
            .all_checks()
            .filter_map(|check| survey.first_fault(check.topic))
            .collect();
        faults.sort_by_key(|fault| {
            let mut causes = definition.causes.iter();
            let place_in_cause =
                causes.find_map(|cause| cause.iter().position(|&topic| topic == fault.topic()));
            (!fault.role().judges_rules(), place_in_cause)
        });

        let mut groups: Vec<Self> = Vec::new();
        'faults: for fault in faults {
            for group in &mut groups {
                if group.explains(panel, survey, fault)? {
                    group.others.push(fault.clone());
                    continue 'faults;
                }
            }
            let mut group = Self::new(fault.clone());
            // No fix is tried against a fault that only the user's own players have.
            if fault.role().judges_rules() {
                group.try_fixes(panel, survey)?;
            }
            groups.push(group);
        }
        groups.sort_by(|a, b| b.lead.size().total_cmp(&a.lead.size()));
        groups.sort_by_key(|group| !group.lead.role().judges_rules());
        Ok(groups)
    }

    pub fn topics(&self) -> Vec<&'static str> {
        [&self.lead]
            .into_iter()
            .chain(&self.others)
            .map(Answer::topic)
            .collect()
    }

    /// The best trial, if it helps.
    pub fn best(&self) -> Option<&FixTrial> {
        self.trials.first().filter(|trial| trial.helps())
    }

    fn try_fixes(&mut self, panel: &Panel, survey: &Survey) -> Result<()> {
        let fault = &self.lead;
        let lab = &panel.lab;
        let fixes = fixes_against(survey, [fault])?;
        let mut tables = Vec::new();
        for fix in &fixes {
            tables.push(panel.table(fault.role(), &survey.rules().with_all(&fix.overrides)?)?);
        }
        let is_casual = fault.role() == Role::Casual;
        let strong_have_it_too = is_casual
            && survey
                .answer(fault.topic(), Role::Strong)
                .is_some_and(Answer::is_fault);
        for (fix, played) in fixes
            .into_iter()
            .zip(lab.diff(survey.kind(fault.role()), tables)?)
        {
            let after = fault.check.ask(lab, &played)?;
            let mut trial = FixTrial::judge(fault, fix, played, after);
            if strong_have_it_too {
                let rules = survey.rules().with_all(&trial.fix.overrides)?;
                let strong = panel.play_without_retraining(&rules, SampleSize::Eighth)?;
                if let Some(answer) = fault.check.ask(lab, &strong)? {
                    trial.size = trial.size.max(answer.size());
                    trial.clears &= answer.size() < 1.0;
                }
            }
            self.trials.push(trial);
        }
        self.trials.sort_by(|a, b| a.size.total_cmp(&b.size));
        self.trials.sort_by_key(|trial| {
            (
                trial.verdict.severity(),
                trial.stalls(),
                trial.is_worse,
                trial.fix.loss.is_some(),
            )
        });

        let Some(best) = self.trials.first_mut().filter(|trial| trial.helps()) else {
            return Ok(());
        };
        if is_casual {
            let rules = survey.rules().with_all(&best.fix.overrides)?;
            let strong = panel.play(Role::Strong, &rules, SampleSize::Full)?;
            self.for_strong = fault.check.ask(lab, &strong)?.filter(Answer::is_judged);
            best.clears &= self.for_strong.iter().all(Answer::is_met);
        }
        self.harm = panel.ask(&best.played, |topic| topic != fault.topic())?;
        self.harm.retain(|after| {
            let before = survey.answer(after.topic(), after.role());
            after.is_fault()
                && before.is_none_or(|before| {
                    before.is_judged() && after.size() > CLEARLY_WORSE * before.size()
                })
        });
        Ok(())
    }

    /// Whether `fault` shares a cause with the lead, and the lead's best fix takes it halfway to
    /// its bar. If no fix helps, the shared cause is enough.
    fn explains(&self, panel: &Panel, survey: &Survey, fault: &Answer) -> Result<bool> {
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
            .map_or(0.0, Answer::size);
        let after = fault
            .check
            .ask(&panel.lab, &best.played)?
            .as_ref()
            .map_or(0.0, Answer::size);
        Ok(fault.role().judges_rules() && after < before && after <= before.max(1.0).midpoint(1.0))
    }
}
