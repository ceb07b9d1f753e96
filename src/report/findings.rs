//! The faults as findings: grouped by cause, each with its picture and the best fix that was tried.

use super::answer::{Answer, Status};
use super::context::Context;
use super::fixes::Trials;
use super::kind::Role;
use super::words::{self, capitalised};
use crate::document::{Axis, Block, Chart, Finding, Mark, Plot, Section, Series};
use crate::error::Result;
use crate::present::SET_FLAG;
use crate::stats::Estimate;
use crate::text::listed;

/// Faults that share a cause and a fix.
pub(super) struct Group<'a> {
    pub lead: &'a Answer,
    pub others: Vec<&'a Answer>,
    trials: Trials<'a>,
}

/// Faults of the rules first, and then the largest.
pub(super) fn groups<'a>(context: &'a Context<'_>) -> Result<Vec<Group<'a>>> {
    let first_fault = |topic| context.answers_to(topic).find(|answer| answer.status == Status::Fault);
    let causes = context.definition.causes;
    let mut faults: Vec<&Answer> =
        context.definition.all_checks().filter_map(|check| first_fault(check.topic)).collect();
    let place =
        |fault: &Answer| causes.iter().find_map(|cause| cause.iter().position(|topic| *topic == fault.check.topic));
    faults.sort_by_key(|fault| (!fault.role.judges_rules(), place(fault)));

    let mut groups: Vec<Group<'_>> = Vec::new();
    'faults: for fault in faults {
        for group in &mut groups {
            let topics = [group.lead, fault].map(|answer| answer.check.topic);
            if causes.iter().any(|cause| topics.iter().all(|topic| cause.contains(topic)))
                && group.mends(context, fault)?
            {
                group.others.push(fault);
                continue 'faults;
            }
        }
        groups.push(Group { lead: fault, others: Vec::new(), trials: Trials::against(context, fault)? });
    }
    let rank = |group: &Group<'_>| (group.lead.role.judges_rules(), group.lead.measured.size());
    groups.sort_by(|a, b| rank(b).partial_cmp(&rank(a)).unwrap_or(std::cmp::Ordering::Equal));
    Ok(groups)
}

pub(super) fn fixes_section(context: &Context<'_>, groups: &[Group<'_>]) -> Section {
    let mut blocks = vec![Block::Text(format!(
        "Each change was played alone, on the same deals as the rules that it changes. To keep one, add its `{SET_FLAG}` \
         words to any command, such as `evenodds report`."
    ))];
    let of_rules = || groups.iter().zip(1..).filter(|(group, _)| group.lead.role.judges_rules());
    for (group, number) in of_rules() {
        blocks.push(Block::Heading(format!("Finding {number}: {}", group.lead.check.headline.label)));
        blocks.extend(group.trials.cards(context));
    }
    let heading = match (of_rules().filter(|(group, _)| group.trials.best().is_some()).count(), of_rules().count()) {
        (_, 0) => return Section::answer("Fixes tried", "No fault of the rules was found, so none was tried.", vec![]),
        (0, _) => "No single change was shown to help.".into(),
        (1, 1) => "A single change helps with the finding.".into(),
        (helped, all) if helped == all => "For each finding there is a single change that helps.".into(),
        (helped, all) => format!("Single changes help with {helped} of the {all} findings."),
    };
    blocks.push(Block::Data(Trials::table(groups.iter().map(|group| &group.trials))));
    Section::answer("Fixes tried", heading, blocks)
}

impl Group<'_> {
    pub fn topics(&self) -> impl Iterator<Item = &'static str> {
        [&self.lead].into_iter().chain(&self.others).map(|answer| answer.check.topic)
    }

    pub fn finding(&self, context: &Context<'_>, number: usize) -> Result<Finding> {
        let Answer { check, measured, otherwise, .. } = self.lead;
        let mut notes = vec![("Holds for", holders(context, self.lead))];
        let with_it: Vec<String> = self.others.iter().map(|other| sentence(other)).collect();
        notes.extend((!with_it.is_empty()).then(|| ("Same cause", with_it.join(" "))));
        notes.extend(
            otherwise
                .as_ref()
                .filter(|other| other.words != measured.words)
                .map(|other| ("Even so", format!("{}.", capitalised(&other.among())))),
        );
        notes.push(("What to try", self.trials.advice()));

        let range = words::counting(words::between(measured.unit, measured.figure), check.headline.counts);
        let ([bad, _], label, bar) = (measured.threshold.sides(), check.headline.label, self.lead.bar());
        let mut details = vec![("How sure", format!("Not luck: {label} is {range}. We call it a fault {bad} {bar}."))];
        let others = context.answers_to(check.topic).filter(|other| other.role != self.lead.role && other.is_judged());
        let others: Vec<String> = others.map(|other| format!("{}.", capitalised(&other.measured.among()))).collect();
        details.extend((!others.is_empty()).then(|| ("Other players", others.join(" "))));

        let run = || context.run_command(&measured.source.table, measured.source.games());
        let chart = match check.picture {
            Some(draw) => {
                let mut kinds = context.judged_kinds();
                kinds.sort_by_key(|kind| kind.role != self.lead.role);
                draw(context.runner, &kinds)?
            }
            None => self.chart(context, number),
        };
        let (text, command) = (sentence(self.lead), measured.command.clone().unwrap_or_else(run));
        Ok(Finding { topic: check.topic, text, command, notes, details, chart: Some(chart.rounded()) })
    }

    /// Whether the group's fix also takes `fault` halfway to its bar. Without a fix, the shared cause is enough.
    fn mends(&self, context: &Context<'_>, fault: &Answer) -> Result<bool> {
        let Some(best) = self.trials.best() else { return Ok(true) };
        let size = |answer: &Answer| answer.measured.size();
        let before = context.answer(fault.check.topic, self.lead.role);
        let after = fault.check.ask(context.runner, &best.kind)?;
        let (before, after) = (before.map_or(0.0, size), after.as_ref().map_or(0.0, size));
        Ok(fault.role.judges_rules() && after < before && after <= before.max(1.0).midpoint(1.0))
    }

    /// The figure for each kind of player, now and with the fix, against its bar.
    fn chart(&self, context: &Context<'_>, number: usize) -> Chart {
        let (Answer { check, measured, .. }, best) = (self.lead, self.trials.best());
        let fixed = |role: Role| {
            let mut after = best.iter().flat_map(|best| &best.after).chain(&self.trials.for_strong);
            after.find(|after| after.role == role).map_or(Estimate::UNDEFINED, |after| after.measured.figure)
        };
        let series = |now: &Answer| {
            let figures = [now.measured.figure].into_iter().chain(best.map(|_| fixed(now.role)));
            Series::new(now.measured.source.name, figures).toned(now.role.tone())
        };
        let rules = ["the rules now".into()].into_iter().chain(best.map(|best| best.fix.says.replace('`', "")));
        let plot =
            Plot::bars(rules, context.answers_to(check.topic).filter(|now| now.is_judged()).map(series).collect());
        let (x, y) = (Axis::plain("rules"), Axis::new(check.headline.caption(), measured.unit));
        let bar = Mark::Level { label: "our bar".into(), value: measured.threshold.bar() };
        Chart::new(format!("finding_{number}"), check.asks, x, y, plot).marked(bar)
    }
}

fn sentence(fault: &Answer) -> String {
    format!("{}: {}.", fault.check.fault, fault.measured.among())
}

/// For whom the fault holds, and for whom it does not.
fn holders(context: &Context<'_>, fault: &Answer) -> String {
    let names = |has: fn(&Status) -> bool| {
        let answers = context.answers_to(fault.check.topic).filter(|answer| has(&answer.status));
        listed(&Vec::from_iter(answers.map(|answer| answer.measured.source.name.to_owned())), "and")
    };
    let clear = names(|status| *status == Status::Clear);
    let chosen = names(|status| *status == Status::Chosen);
    let close = names(|status| *status == Status::Close);
    let open = names(|status| matches!(status, Status::TooFew | Status::Unjudged(_)));
    let mut text = capitalised(&names(|status| *status == Status::Fault));
    text.extend((!clear.is_empty()).then(|| format!(", but not {}", clear.replace(" and ", " or "))));
    let habit = fault.check.excuse.as_ref().filter(|_| !chosen.is_empty());
    text.extend(habit.map(|habit| format!("; {chosen} too, but they can avoid it, as {} do", habit.name)));
    text.extend((!close.is_empty()).then(|| format!("; for {close} it is too close to call")));
    text.extend((!open.is_empty()).then(|| format!("; for {open} these games cannot tell")));
    let is_own = fault.role == Role::Own && open.is_empty() && close.is_empty() && !clear.is_empty();
    text + if is_own { ". So it comes from your strategies, and is no fault of the rules." } else { "." }
}
