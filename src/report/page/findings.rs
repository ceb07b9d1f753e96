//! Writes each group of faults that share a cause as a finding: a statement of the fault with its
//! evidence and advice, at the top of the page.

use super::fixes;
use crate::document::Finding;
use crate::model::DefaultOrigin;
use crate::report::faults::FaultGroup;
use crate::report::prelude::*;
use crate::report::readings::Readings;

pub(super) fn finding(
    survey: &Survey,
    readings: &Readings,
    group: &FaultGroup,
    chart: Chart,
) -> Finding {
    let lead = &group.lead;
    let check = lead.check;
    let mut notes = vec![("Holds for", who_has_fault_sentence(survey, lead))];
    if !group.others.is_empty() {
        let sentences: Vec<String> = group.others.iter().map(fault_sentence).collect();
        notes.push(("Same cause", sentences.join(" ")));
    }
    if let Some(otherwise) = &lead.otherwise
        && otherwise.words() != lead.words()
    {
        notes.push(("Even so", figure_sentence(otherwise)));
    }
    notes.extend(readings_sentence(survey, readings, lead).map(|text| ("Rests on", text)));
    notes.push(("What to try", fixes::advice(survey, group)));

    let how_sure = format!(
        "Not luck: {} is {}. We call it a fault {} {}.",
        check.quantity.label(),
        check.quantity.format_interval(lead.figure),
        lead.over_or_under(),
        check.quantity.in_full(lead.limit_estimate())
    );
    let mut details = vec![("How sure", how_sure)];
    let others = survey
        .answers_beside(lead)
        .filter(|other| other.role() != lead.role() && other.is_judged());
    let others: Vec<String> = others.map(figure_sentence).collect();
    if !others.is_empty() {
        details.push(("Other players", others.join(" ")));
    }
    let command = (check.command)(&lead.source, &survey.scenario).to_string();
    Finding {
        topic: check.topic,
        text: fault_sentence(lead),
        command,
        notes,
        details,
        table: fixes::before_and_after(survey, group),
        chart: Some(chart.avoiding_toned_colours().rounded()),
    }
}

/// Draws a fault's figure for each kind of player, under the present rules and under the best fix,
/// with a line at the check's limit. It is used unless a chapter has drawn a chart for that check.
pub(super) fn chart(survey: &Survey, group: &FaultGroup, number: usize) -> Chart {
    let check = group.lead.check;
    let best = group.best();
    let mut series = Vec::new();
    for now in survey
        .answers_beside(&group.lead)
        .filter(|now| now.is_judged())
    {
        let mut figures = vec![now.figure];
        if let Some(best) = best {
            let after = best
                .after
                .iter()
                .chain(&group.for_strong)
                .find(|after| after.role() == now.role());
            figures.push(after.map_or(Estimate::UNDEFINED, |after| after.figure));
        }
        series.push(now.source.series(figures));
    }
    let mut categories = vec!["the rules now".to_owned()];
    categories.extend(best.map(|best| capitalised(&best.fix.chart_label)));
    let y = Axis::new(check.quantity.caption(), check.quantity.unit);
    let plot = Plot::bars(categories, series);
    let chart = Chart::new(
        format!("finding_{number}"),
        check.question,
        Axis::plain("rules"),
        y,
        plot,
    );
    chart.marked(Mark::Level {
        label: "our bar".into(),
        value: group.lead.limit_estimate().value,
    })
}

/// If another reading of an unclear rule would clear `fault`, says so, with the figure that it
/// gives.
fn readings_sentence(survey: &Survey, readings: &Readings, fault: &Answer) -> Option<String> {
    let quantity = fault.check.quantity;
    let mut clauses = Vec::new();
    let mut keys = Vec::new();
    for reading in readings
        .tried
        .iter()
        .filter(|it| it.origin == DefaultOrigin::Ruling)
    {
        let figure = reading.played.get_if_ended(quantity.metric);
        let changes_teams = survey.definition.team_keys.contains(&reading.key.as_str());
        let is_same_question = fault.source.table == survey.focus.table && !changes_teams;
        let clears = fault.goal.verdict_among(&figure, 1) == Verdict::Met;
        if is_same_question && clears && !keys.contains(&&reading.key) {
            keys.push(&reading.key);
            let figure = quantity.in_full(figure);
            clauses.push(format!(
                "If {} (`{}`), it is {figure}.",
                reading.says, reading.setting
            ));
        }
    }
    (!clauses.is_empty()).then(|| {
        format!(
            "Our reading of a rule that the rulebook leaves open. {}",
            clauses.join(" ")
        )
    })
}

fn fault_sentence(fault: &Answer) -> String {
    format!("{}: {}.", fault.check.fault, fault.clause())
}

fn figure_sentence(answer: &Answer) -> String {
    capitalised(&answer.clause()) + "."
}

/// Writes a sentence on which kinds of player (casual, strong or the user's own) have the fault,
/// and which do not.
fn who_has_fault_sentence(survey: &Survey, fault: &Answer) -> String {
    let clear = players_for_whom(survey, fault, "or", Answer::is_met_without_excuse);
    let excused = players_for_whom(survey, fault, "and", |answer| {
        answer.excusing_answer().is_some()
    });
    let close = players_for_whom(survey, fault, "and", Answer::is_too_close_to_call);
    let unknown = players_for_whom(survey, fault, "and", |answer| {
        answer.needs_more_games || !answer.is_judged()
    });

    let mut text = capitalised(&players_for_whom(survey, fault, "and", Answer::is_fault));
    if !clear.is_empty() {
        text += &format!(", but not {clear}");
    }
    if let Some(excuse) = &fault.check.excuse
        && !excused.is_empty()
    {
        text += &format!(
            "; {excused} too, but they can avoid it, as {} do",
            excuse.players
        );
    }
    if !close.is_empty() {
        text += &format!("; for {close} it is too close to call");
    }
    if !unknown.is_empty() {
        text += &format!("; for {unknown} these games cannot tell");
    }
    if fault.role() == Role::Own && !clear.is_empty() && close.is_empty() && unknown.is_empty() {
        text += ". So it comes from your strategies, and is no fault of the rules";
    }
    text + "."
}

/// Lists the kinds of player whose answer to the fault's check satisfies `holds`.
fn players_for_whom(
    survey: &Survey,
    fault: &Answer,
    conjunction: &str,
    holds: fn(&Answer) -> bool,
) -> String {
    let answers = survey.answers_beside(fault).filter(|answer| holds(answer));
    let names: Vec<String> = answers.map(|answer| answer.source.name.into()).collect();
    listed(&names, conjunction)
}
