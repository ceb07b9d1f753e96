//! The verdict at a glance: a grade for each area, from its worst answer.

use super::answer::{Answer, Status, worst};
use super::check::Area;
use super::context::Context;
use super::words::{self, TOO_FEW, capitalised};
use crate::document::{Block, Column, Grade, Rating, Table};

const AREAS: [(Area, &str); 5] = [
    (Area::Seats, "Fair seats"),
    (Area::SetUp, "Fair set-up"),
    (Area::Length, "Length"),
    (Area::Danger, "Danger"),
    (Area::Skill, "Skill"),
];

/// Also as a table for programs.
pub(super) fn grades(context: &Context<'_>) -> (Vec<Grade>, Block) {
    let mut table = Table::new("verdict", "", ["area", "verdict", "figure", "reason"].map(Column::named).into());
    let mut grades = Vec::new();
    for (area, name) in AREAS {
        let in_area = || context.answers.iter().filter(|answer| answer.check.area == area);
        let of_rules = worst(in_area().filter(|answer| answer.role.judges_rules()));
        let own_fault = in_area().find(|answer| !answer.role.judges_rules() && answer.status == Status::Fault);
        let is_sound = |answer: &&Answer| matches!(answer.status, Status::Clear | Status::Close | Status::Chosen);
        let answer = if of_rules.iter().all(is_sound) { own_fault.or(of_rules) } else { of_rules };
        let why =
            if context.has_rivals() { "No question on it arises under these rules" } else { context.why_no_rivals() };
        let absent = || (Rating::Absent, String::new(), format!("{why}."));
        let (rating, figure, reason) = answer.map_or_else(absent, graded);
        let size = answer.filter(|_| !figure.is_empty()).map(|answer| answer.measured.size());
        table.rows.push([name, rating.word(), &figure, &reason].map(Into::into).into());
        grades.push(Grade { area: name, rating, figure, reason, size });
    }
    (grades, Block::Data(table))
}

/// The rating, the figure, and what that figure is.
fn graded(answer: &Answer) -> (Rating, String, String) {
    let ([bad, _], bar) = (answer.measured.threshold.sides(), answer.bar().replace("percentage ", ""));
    let label = capitalised(answer.check.headline.label.trim_start_matches("the "));
    let (rating, remark) = match (&answer.status, &answer.otherwise) {
        (Status::Unjudged(why), _) => return (Rating::Unjudged, String::new(), capitalised(why) + "."),
        (Status::TooFew, _) => return (Rating::Unjudged, String::new(), TOO_FEW.into()),
        (Status::Fault, _) if !answer.role.judges_rules() => {
            (Rating::Doubtful, "Only your table has this fault.".into())
        }
        (Status::Fault, _) => (Rating::Off, format!("A fault {bad} {bar}.")),
        (Status::Clear, _) => (Rating::Fine, format!("A fault {bad} {bar}.")),
        (Status::Chosen, Some(other)) => {
            let figure = words::counting(words::amount(other.unit, other.figure), answer.check.headline.counts);
            (Rating::Doubtful, format!("Their own choice: it is {figure} for {}.", other.source.name))
        }
        (Status::Close | Status::Chosen, _) => (Rating::Doubtful, format!("Close to the bar of {bar}.")),
    };
    let reason = format!("{label}, among {}. {remark}", answer.measured.source.name);
    (rating, answer.figure().replace("percentage ", ""), reason)
}
