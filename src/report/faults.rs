//! Groups the survey's faults by cause. Each group becomes one finding.

use super::answer::Answer;
use super::panel::Panel;
use super::survey::Survey;
use super::trial::FixTrials;
use crate::error::Result;

/// Faults that share a cause and a fix.
pub(super) struct FaultGroup {
    /// The fault that the finding states, and that the fixes were tried against.
    pub lead: Answer,
    pub others: Vec<Answer>,
    pub trials: FixTrials,
}

impl FaultGroup {
    /// Faults of the rules come before faults of the user's players, and larger ones come first.
    pub fn find_all(panel: &Panel<'_>, survey: &Survey) -> Result<Vec<Self>> {
        let definition = survey.definition;
        let mut faults: Vec<&Answer> =
            definition.all_checks().filter_map(|check| survey.first_fault(check.topic)).collect();
        faults.sort_by_key(|fault| {
            let mut causes = definition.causes.iter();
            let place_in_cause = causes.find_map(|cause| cause.iter().position(|&topic| topic == fault.topic()));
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
            let trials = FixTrials::measure(panel, survey, fault)?;
            groups.push(Self { lead: fault.clone(), others: Vec::new(), trials });
        }
        groups.sort_by(|a, b| b.lead.size().total_cmp(&a.lead.size()));
        groups.sort_by_key(|group| !group.lead.role().judges_rules());
        Ok(groups)
    }

    pub fn topics(&self) -> Vec<&'static str> {
        [&self.lead].into_iter().chain(&self.others).map(Answer::topic).collect()
    }

    /// Whether `fault` shares a cause with the lead, and the lead's best fix takes it halfway to
    /// its bar. If no fix helps, the shared cause is enough.
    fn explains(&self, panel: &Panel<'_>, survey: &Survey, fault: &Answer) -> Result<bool> {
        let mut causes = survey.definition.causes.iter();
        if !causes.any(|cause| cause.contains(&self.lead.topic()) && cause.contains(&fault.topic())) {
            return Ok(false);
        }
        let Some(best) = self.trials.best() else { return Ok(true) };
        let before = survey.answer(fault.topic(), self.lead.role()).map_or(0.0, Answer::size);
        let after = fault.check.ask(panel.lab, &best.played)?.as_ref().map_or(0.0, Answer::size);
        Ok(fault.role().judges_rules() && after < before && after <= before.max(1.0).midpoint(1.0))
    }
}
