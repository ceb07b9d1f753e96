//! Writes the summary at the top of the page: a grade for each aspect of balance (seats, set-up,
//! length, danger and skill), taken from the worst answer to that aspect's checks.

use crate::document::{Grade, Rating};
use crate::report::prelude::*;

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

pub(super) fn grades(survey: &Survey) -> Vec<Grade> {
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
        let why_none = if survey.has_rivals() {
            "No question on it arises under these rules"
        } else {
            survey.why_no_rivals()
        };
        grades.push(match answer {
            Some(answer) => grade(name, answer),
            None => grade_without_figure(name, Rating::Absent, &format!("{why_none}.")),
        });
    }
    grades
}

/// Gives the grade of each aspect of balance as a machine-readable grid.
pub(super) fn table(grades: &[Grade]) -> Table {
    let mut table = Table::new(
        "verdict",
        "",
        ["area", "verdict", "figure", "reason"]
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
        answer.source.name
    );
    Grade {
        area,
        rating,
        figure: quantity.in_brief(answer.figure),
        reason,
        size: Some(answer.ratio_to_limit()),
    }
}

fn grade_without_figure(area: &'static str, rating: Rating, reason: &str) -> Grade {
    Grade {
        area,
        rating,
        figure: String::new(),
        reason: reason.into(),
        size: None,
    }
}
