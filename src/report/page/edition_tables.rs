//! Draws the edition's chart and its tables of figures.

use super::edition::{EditionPage, furthest_from_goal};
use crate::report::prelude::*;
use crate::stats::JudgedGoal;
use crate::study::overrides_text;

/// The before-and-after chart shows each figure as a multiple of its check's limit. It caps that
/// multiple at this value, so that one huge fault does not flatten the rest.
const MAX_CHARTED_RATIO_TO_LIMIT: f64 = 10.0;

impl EditionPage<'_> {
    /// A line for the present rules and one for each change, with the figures after it and after
    /// all the changes above it.
    pub fn steps_table(&self) -> Table {
        let mut checks = self.checks.clone();
        checks.retain(|check| self.survey.rules_have_fault(check.topic) && check.remedy.is_none());
        let mut columns = vec![Column::named("change")];
        for (number, goal) in (1..).zip(self.goals_now) {
            columns.push(Column::plain(format!("goal_{number}"), &goal.goal));
        }
        columns.extend(
            checks
                .iter()
                .map(|check| Column::plain(check.topic, check.quantity.name)),
        );
        let title = format!(
            "Change by change, from the one that brings most: at {}, for whichever players fare worse",
            self.survey.venues[0].label
        );
        let mut table = Table::new("edition_steps", title, columns);
        let now = Vec::from_iter(
            self.survey
                .answers_of_rules()
                .filter(|it| it.venue.is_main)
                .cloned(),
        );
        table
            .rows
            .push(step_row("the rules now", self.goals_now, &now, &checks));
        for step in &self.edition.steps {
            table.rows.push(step_row(
                &overrides_text(&step.changes),
                &step.goals,
                &step.answers,
                &checks,
            ));
        }
        // A step that the rules allow only with a later one has no figures.
        let width = table.columns.len();
        table
            .rows
            .iter_mut()
            .for_each(|row| row.resize(width, Cell::Empty));
        table
    }

    pub fn chart(&self) -> Chart {
        let before = self
            .checks
            .iter()
            .map(|check| largest_ratio_to_limit(self.survey.answers_of_rules(), check));
        let after = self
            .checks
            .iter()
            .map(|check| largest_ratio_to_limit(self.answers_at_main_table(), check));
        let series = vec![
            Series::new("the rules now", before).toned(Tone::Neutral),
            Series::new("the edition", after).toned(Tone::Good),
        ];
        let labels = self.checks.iter().map(|check| check.fault.replace('`', ""));
        let plot = Plot::bars(labels, series);
        let y = Axis::plain("times our bar, for whichever players fare worse");
        let chart = Chart::new(
            "edition",
            "How large is each fault, before and after?",
            Axis::plain("fault"),
            y,
            plot,
        );
        chart.marked(Mark::Level {
            label: "our bar".into(),
            value: 1.0,
        })
    }

    pub fn before_and_after(&self) -> Table {
        let columns = [
            Column::named("figure"),
            Column::number("casual", "casual, now"),
            Column::number("casual_edition", "edition"),
            Column::number("strong", "strong, now"),
            Column::number("strong_edition", "edition"),
        ];
        let mut table = Table::new(
            "edition",
            "Before and after",
            columns.map(Column::with_named_bounds).into(),
        );
        for check in &self.checks {
            let mut row = vec![check.quantity.caption().into()];
            for role in [Role::Casual, Role::Strong] {
                let before = self.survey.answer(check.topic, role);
                let after = self
                    .answers_at_main_table()
                    .find(|answer| answer.topic() == check.topic && answer.role() == role);
                row.extend([before, after].map(|answer| answer.map_or(Cell::Empty, Answer::cell)));
            }
            table.rows.push(row);
        }
        table
    }

    pub fn table_by_venue(&self) -> Table {
        let venues = &self.edition.venues;
        let title = "The edition at each table, for whichever players fare worse";
        let mut table = Table::new("edition_sizes", title, vec![Column::named("figure")]);
        for (number, venue) in (1..).zip(venues) {
            let size = venue.players();
            let is_only_of_size = venues
                .iter()
                .filter(|other| other.players() == size)
                .count()
                == 1;
            table.columns.push(if is_only_of_size {
                Column::plain(format!("players_{size}"), counted(size as u64, "player"))
            } else {
                Column::plain(format!("table_{number}"), venue.label.trim_matches('`'))
            });
        }
        for check in &self.checks {
            let mut row = vec![check.quantity.caption().into()];
            for venue in venues {
                let there = self
                    .edition
                    .answers
                    .iter()
                    .filter(|it| it.venue.label == venue.label);
                let answer = furthest_from_goal(there, check);
                row.push(answer.map_or_else(|| "not asked".into(), in_brief).into());
            }
            table.rows.push(row);
        }
        table
    }
}

fn step_row(label: &str, goals: &[JudgedGoal], answers: &[Answer], checks: &[Check]) -> Vec<Cell> {
    let mut row = vec![label.into()];
    for goal in goals {
        let figure = goal.unit.format_value(&goal.estimate);
        row.push(format!("{figure}: {}", goal.verdict.word()).into());
    }
    for check in checks {
        let answer = furthest_from_goal(answers.iter(), check);
        row.push(answer.map_or(Cell::Empty, |answer| in_brief(answer).into()));
    }
    row
}

/// Gives the largest ratio of figure to limit among the answers to `check`, where over 1 is bad.
/// Gives 0 if the check has no answers.
fn largest_ratio_to_limit<'a>(
    answers: impl Iterator<Item = &'a Answer>,
    check: &Check,
) -> Estimate {
    let mut answers = answers
        .filter(|answer| answer.topic() == check.topic)
        .peekable();
    if answers.peek().is_none() {
        return Estimate::exact(0.0);
    }
    let mut sizes = Vec::new();
    for answer in answers.filter(|answer| answer.is_judged()) {
        let one_end = answer.ratio_to_limit_of(answer.figure.low);
        let other_end = answer.ratio_to_limit_of(answer.figure.high);
        sizes.push(Estimate::new(
            answer.ratio_to_limit(),
            one_end.min(other_end),
            one_end.max(other_end),
        ));
    }
    estimate_of_highest(sizes).map(|size| size.clamp(0.0, MAX_CHARTED_RATIO_TO_LIMIT))
}

fn in_brief(answer: &Answer) -> String {
    let words = match answer.verdict {
        _ if !answer.is_judged() => return "cannot be judged".into(),
        _ if let Some(excuse) = answer.excusing_answer() => {
            &format!("clear for {}", excuse.source.name)
        }
        _ if answer.needs_more_games => "too few games",
        Verdict::Met => "clear",
        Verdict::Unclear => "too close to call",
        Verdict::Missed => "a fault",
    };
    format!("{}: {words}", answer.check.quantity.in_brief(answer.figure))
}
