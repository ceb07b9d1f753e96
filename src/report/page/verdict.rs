//! Writes the summary at the top of the page: a grade for each aspect of balance (seats, set-up,
//! length, danger and skill), taken from the worst answer to that aspect's checks.

use super::choices;
use crate::document::{Grade, Rating};
use crate::report::prelude::*;
use crate::stats::JudgedGoal;

const AREAS: [(BalanceArea, &str); 5] = [
    (BalanceArea::Seats, "Fair seats"),
    (BalanceArea::SetUp, "Fair set-up"),
    (BalanceArea::Length, "Length"),
    (BalanceArea::Danger, "Danger"),
    (BalanceArea::Skill, "Skill"),
];

/// Writes the sentences that end the page's subtitle.
pub(super) fn conclusion(survey: &Survey, findings: usize) -> String {
    let mut text = match findings {
        0 => "No fault was found.".into(),
        1 => "One thing stands out.".into(),
        _ => format!("{findings} things stand out, largest first."),
    };
    if !survey.answers_of_rules().all(Answer::is_judged) {
        text += " Some questions cannot be judged from these games.";
    } else if survey
        .answers_of_rules()
        .any(|answer| answer.needs_more_games)
    {
        text += " Too few games were played to answer every question.";
    }
    text
}

/// `goals` has the verdicts on the author's goals, which take the place of some checks.
pub(super) fn grades(survey: &Survey, goals: &[JudgedGoal]) -> Vec<Grade> {
    let mut grades = Vec::new();
    for (area, name) in AREAS {
        let mut answer = worst(
            survey
                .answers_of_rules()
                .filter(|answer| answer.check.area == area),
        );
        if answer.is_none_or(|answer| answer.is_met() || answer.is_too_close_to_call()) {
            // Casual and strong players show no fault in this aspect of balance, so show a fault of
            // the user's own players if there is one.
            answer = survey
                .answers
                .iter()
                .find(|own| own.check.area == area && own.is_fault())
                .or(answer);
        }
        if let Some((check, goal)) = replaced_checks(survey, area)
            .map(|(check, goal)| (check, &goals[goal]))
            .max_by_key(|(_, goal)| goal.verdict.severity())
            && (goal.verdict == Verdict::Missed || answer.is_none_or(Answer::is_met))
        {
            grades.push(grade_of_goal(name, check, goal));
            continue;
        }
        let has_decisions = !survey.scenario.schema().vocabulary.decisions.is_empty();
        let why_none = match area {
            BalanceArea::Skill if !has_decisions => "The game has no decisions",
            _ if survey.has_rivals() => "No question on it arises under these rules",
            _ => survey.why_no_rivals(),
        };
        grades.push(match answer {
            Some(answer) => grade(name, answer),
            None => grade_without_figure(name, Rating::Absent, &format!("{why_none}.")),
        });
    }
    grades.extend(choices::grade(survey));
    grades
}

/// Each check of `area` that one of the author's goals replaces, with the goal's index. The last
/// check comes first, so that of equal verdicts the earliest is the highest.
fn replaced_checks(survey: &Survey, area: BalanceArea) -> impl Iterator<Item = (Check, usize)> {
    let mut checks = Vec::from_iter(survey.definition.checks_of_rules());
    checks.retain(|check| check.area == area);
    let goal_of = |check: Check| Some((check, check.replacing_goal(&survey.scenario.goals)?));
    checks.into_iter().rev().filter_map(goal_of)
}

fn grade_of_goal(area: &'static str, check: Check, goal: &JudgedGoal) -> Grade {
    let (rating, size) = match goal.verdict {
        Verdict::Met => (Rating::Fine, 0.5),
        Verdict::Unclear => (Rating::Doubtful, 1.0),
        Verdict::Missed => (Rating::Off, 2.0),
    };
    Grade {
        area,
        title: check.title.into(),
        rating,
        figure: check.quantity.in_brief(goal.estimate),
        reason: format!(
            "{}, among your players. Your goal `{}` is {}.",
            capitalised(check.quantity.name),
            goal.goal,
            goal.verdict.word()
        ),
        size: Some(size),
    }
}

/// Gives the grade of each aspect of balance as a machine-readable grid.
pub(super) fn table(grades: &[Grade]) -> Table {
    let mut table = Table::new(
        "verdict",
        "",
        ["area", "verdict", "figure", "reason", "title"]
            .map(Column::named)
            .into(),
    );
    for grade in grades {
        table.rows.push(
            [
                grade.area,
                grade.rating.word(),
                &grade.figure,
                &grade.reason,
                &grade.title,
            ]
            .map(Into::into)
            .into(),
        );
    }
    table
}

fn grade(area: &'static str, answer: &Answer) -> Grade {
    let quantity = answer.check.quantity;
    let fault_range = format!("A fault {}.", answer.fault_range());
    let (rating, remark) = match answer.verdict {
        _ if let Some(why) = &answer.obstacle => {
            return grade_without_figure(area, Rating::Unjudged, &(capitalised(why) + "."));
        }
        _ if answer.needs_more_games => {
            return grade_without_figure(area, Rating::Unjudged, TOO_FEW_GAMES_HEADING);
        }
        _ if let Some(excuse) = answer.excusing_answer() => {
            let figure = excuse.figure_in_full();
            (
                Rating::Doubtful,
                format!(
                    "Their own choice: it is {figure} for {}.",
                    excuse.source.name
                ),
            )
        }
        Verdict::Met => (Rating::Fine, fault_range),
        Verdict::Unclear => (
            Rating::Doubtful,
            format!(
                "Close to the bar of {}.",
                quantity.in_brief(answer.limit_estimate())
            ),
        ),
        Verdict::Missed if answer.role().faults_count_against_rules() => (Rating::Off, fault_range),
        Verdict::Missed => (Rating::Doubtful, "Only your table has this fault.".into()),
    };
    let reason = format!(
        "{}, among {}. {remark}",
        capitalised(quantity.name),
        answer.players_and_place()
    );
    Grade {
        area,
        title: answer.check.title.into(),
        rating,
        figure: quantity.in_brief(answer.figure),
        reason,
        size: Some(answer.ratio_to_limit()),
    }
}

fn grade_without_figure(area: &'static str, rating: Rating, reason: &str) -> Grade {
    Grade {
        area,
        title: area.into(),
        rating,
        figure: String::new(),
        reason: reason.into(),
        size: None,
    }
}
