//! Tables and sentences as people read them, whatever the format.

use std::io::{self, Write};

use crate::document::{Block, Cell, Column, Document, Grade, Section, Table};
use crate::stats::{Estimate, JudgedGoal, Unit};
use crate::text::printable;

pub(super) const INCOMPLETE: &str =
    "Incomplete: this result covers only part of the games that were asked for.";
pub(super) const INTERVALS: &str = "Ranges in brackets are 95% intervals.";
const MOST_DECIMALS: usize = 6;

/// One column of a table, in printable words.
pub(super) struct ReadableColumn {
    pub heading: String,
    /// Numbers line up on the right.
    pub is_numeric: bool,
    pub cells: Vec<Printed>,
}

/// A cell or an estimate as text.
pub(super) struct Printed {
    pub value: String,
    /// `(27.9 to 28.2)`, or empty.
    pub interval: String,
}

impl Printed {
    pub fn of(estimate: &Estimate, unit: Unit) -> Self {
        Self::rounded(estimate, unit, decimals(estimate, unit))
    }

    /// Rounds to `wanted` decimals. The estimate gets more if its value would otherwise look like
    /// zero, or the two ends of its interval would look equal.
    fn rounded(estimate: &Estimate, unit: Unit, wanted: usize) -> Self {
        let alike = |a, b| unit.format_rounded(a, wanted) == unit.format_rounded(b, wanted);
        let is_hidden = if estimate.exact {
            alike(estimate.value, 0.0)
        } else {
            alike(estimate.low, estimate.high)
        };
        let decimals = if is_hidden {
            wanted.max(decimals(estimate, unit))
        } else {
            wanted
        };
        let bound = |bound| unit.format_without_suffix(bound, decimals);
        let interval = if estimate.exact || estimate.value.is_nan() || !estimate.low.is_finite() {
            String::new()
        } else if estimate.high.is_finite() {
            format!("({} to {})", bound(estimate.low), bound(estimate.high))
        } else {
            format!("({} or more)", bound(estimate.low))
        };
        let is_tiny =
            estimate.exact && estimate.value > 0.0 && estimate.value * unit.display_factor() < 1e-6;
        let value = if is_tiny {
            "almost 0".into()
        } else {
            unit.format_rounded(estimate.value, decimals)
        };
        Self { value, interval }
    }

    pub fn line(&self) -> String {
        if self.interval.is_empty() {
            self.value.clone()
        } else {
            format!("{} {}", self.value, self.interval)
        }
    }
}

pub(super) fn columns(table: &Table) -> Vec<ReadableColumn> {
    let mut columns = Vec::new();
    for (index, column) in table.columns.iter().enumerate() {
        let cells = table
            .rows
            .iter()
            .map(|row| row.get(index).unwrap_or(&Cell::Empty));
        let measures = Vec::from_iter(cells.clone().filter_map(|cell| measure(cell, column.unit)));
        let decimals = shared_decimals(&measures);
        columns.push(ReadableColumn {
            heading: printable(&column.heading),
            is_numeric: !measures.is_empty()
                || cells.clone().any(|cell| matches!(cell, Cell::Integer(_))),
            cells: cells
                .map(|cell| printed(cell, column.unit, decimals))
                .collect(),
        });
    }
    columns
}

/// The estimate and its unit, if `cell` holds a number that needs rounding.
fn measure(cell: &Cell, column_unit: Unit) -> Option<(Estimate, Unit)> {
    match *cell {
        Cell::Number(number) => Some((Estimate::exact(number), column_unit)),
        Cell::Estimate(estimate) => Some((estimate, column_unit)),
        Cell::Measure(estimate, unit) => Some((estimate, unit)),
        _ => None,
    }
}

fn printed(cell: &Cell, column_unit: Unit, column_decimals: Option<usize>) -> Printed {
    if let Some((estimate, unit)) = measure(cell, column_unit) {
        return Printed::rounded(
            &estimate,
            unit,
            column_decimals.unwrap_or_else(|| decimals(&estimate, unit)),
        );
    }
    let value = match cell {
        Cell::Text(text) => printable(text),
        Cell::Bool(yes) => if *yes { "yes" } else { "no" }.into(),
        Cell::Integer(number) => number.to_string(),
        _ => String::new(),
    };
    Printed {
        value,
        interval: String::new(),
    }
}

/// The decimals for a column: as many as the median interval supports or, if every value is exact,
/// as many as any of them needs. `None` if the units differ, or no value is finite.
pub(super) fn shared_decimals(measures: &[(Estimate, Unit)]) -> Option<usize> {
    let unit = measures.first()?.1;
    if measures.iter().any(|measure| measure.1 != unit) {
        return None;
    }
    let defined = measures
        .iter()
        .map(|measure| &measure.0)
        .filter(|estimate| estimate.value.is_finite());
    let (exact, sampled): (Vec<&Estimate>, Vec<&Estimate>) =
        defined.partition(|estimate| estimate.margin() == 0.0);
    if sampled.is_empty() {
        return exact
            .iter()
            .map(|estimate| round_decimals(estimate.value, unit).unwrap_or(2))
            .max();
    }
    let mut supported: Vec<usize> = sampled
        .iter()
        .map(|estimate| unit.decimals_to_show(estimate))
        .collect();
    supported.sort_unstable();
    Some(supported[(supported.len() - 1) / 2])
}

fn decimals(estimate: &Estimate, unit: Unit) -> usize {
    if !estimate.exact {
        return unit.decimals_to_show(estimate);
    }
    let first_digit = -(estimate.value * unit.display_factor())
        .abs()
        .log10()
        .floor();
    round_decimals(estimate.value, unit).unwrap_or((first_digit as usize).clamp(2, MOST_DECIMALS))
}

/// The few decimals that show a round value, such as a setting, in full.
fn round_decimals(value: f64, unit: Unit) -> Option<usize> {
    let is_enough = |&decimals: &usize| {
        let shifted = value * unit.display_factor() * 10_f64.powi(decimals as i32);
        (shifted - shifted.round()).abs() <= 1e-12 * shifted.abs()
    };
    if unit == Unit::Whole {
        Some(0)
    } else {
        (0..=4).find(is_enough)
    }
}

pub(super) fn goals(goals: &[JudgedGoal]) -> Table {
    let mut table = Table::new(
        "",
        "",
        ["Goal", "Verdict", "Measured"].map(Column::named).into(),
    );
    for JudgedGoal {
        goal,
        verdict,
        estimate,
        unit,
        ..
    } in goals
    {
        table.rows.push(vec![
            goal.as_str().into(),
            verdict.word().into(),
            Cell::Measure(*estimate, *unit),
        ]);
    }
    table
}

pub(super) fn grades(grades: &[Grade]) -> Table {
    let mut table = Table::new(
        "",
        "",
        ["At a glance", "Verdict", "Figure", "Why"]
            .map(Column::named)
            .into(),
    );
    for Grade {
        title,
        rating,
        figure,
        reason,
        ..
    } in grades
    {
        table.rows.push(
            [title, rating.word(), figure, reason]
                .map(Cell::from)
                .into(),
        );
    }
    table
}

/// The sections that have something to show, in a format with or without charts.
pub(super) fn sections(document: &Document, with_charts: bool) -> impl Iterator<Item = &Section> {
    let is_shown = move |block: &Block| match block {
        Block::Data(_) => false,
        Block::Chart(_) => with_charts,
        _ => true,
    };
    // A section of the report is headed by its answer, which is worth reading alone.
    document
        .sections
        .iter()
        .filter(move |section| !section.question.is_empty() || section.blocks.iter().any(is_shown))
}

/// Whether a table or a goal shows an interval, which then needs explaining.
pub(super) fn shows_intervals(document: &Document) -> bool {
    let has_sampled_goal = document
        .summary
        .goals
        .iter()
        .any(|goal| !goal.estimate.exact);
    let mut cells = document.blocks().flat_map(|block| match block {
        Block::Table(table) => table.rows.concat(),
        _ => Vec::new(),
    });
    has_sampled_goal
        || cells.any(|cell| match cell {
            Cell::Estimate(figure) | Cell::Measure(figure, _) => !figure.exact,
            _ => false,
        })
}

/// Writes the paragraphs that are not empty, with a blank line between them.
pub(super) fn write_paragraphs(paragraphs: &[String], out: &mut dyn Write) -> io::Result<()> {
    let mut gap = "";
    for paragraph in paragraphs.iter().filter(|paragraph| !paragraph.is_empty()) {
        writeln!(out, "{gap}{paragraph}")?;
        gap = "\n";
    }
    Ok(())
}

/// A stretch of a sentence.
pub(super) enum Span {
    Words(String),
    Code(String),
}

/// Splits printable `text` at its pairs of backticks. One without a partner stays as it is.
pub(super) fn spans(text: &str) -> Vec<Span> {
    let text = printable(text);
    let mut spans = Vec::new();
    let mut rest = text.as_str();
    while let Some((words, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        if code.is_empty() || (words.is_empty() && !spans.is_empty()) {
            spans.push(Span::Words(format!("{words}`{code}`")));
        } else {
            spans.extend([Span::Words(words.into()), Span::Code(code.into())]);
        }
        rest = after;
    }
    spans.push(Span::Words(rest.into()));
    spans
}
