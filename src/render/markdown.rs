//! A document as Markdown.

use std::io::{self, Write};

use super::names::ChartFiles;
use super::readable::{self, Span};
use crate::document::{Block, Chart, Document, Lazy, Section, Table};
use crate::text::printable;

/// Charts are shown if their files, in the document's order, lie beside the text.
pub(super) fn write(document: &Document, charts: Option<&[ChartFiles]>, out: &mut dyn Write) -> io::Result<()> {
    let mut parts = vec![format!("# {}", prose(&document.title)), prose(&document.subtitle)];
    parts.extend(document.notes.iter().map(|note| prose(note)));
    if document.summary.is_partial {
        parts.push(format!("> **{}**", readable::INCOMPLETE));
    }
    // In a terminal the warnings go to standard error; a stored page has to carry them.
    if charts.is_some() {
        parts.extend(document.summary.warnings.iter().map(|warning| format!("> {}", prose(warning))));
    }
    parts.extend((!document.grades.is_empty()).then(|| grid(&readable::grades(&document.grades))));
    let mut files = charts.into_iter().flatten();
    if !document.findings.is_empty() {
        parts.push("## Findings".into());
    }
    for (finding, number) in document.findings.iter().zip(1..) {
        let indent = " ".repeat(format!("{number}. ").len());
        let note = |(label, note): &(&str, String)| format!("{indent}- **{label}:** {}", prose(note));
        parts.push(format!("{number}. {}", prose(&finding.text)));
        let notes = |notes: &[(&str, String)]| notes.iter().map(note).collect::<Vec<_>>().join("\n");
        let chart = finding.chart.as_ref().and_then(|chart| Some(format!("{indent}{}", picture(chart, files.next()?))));
        parts.extend(chart.into_iter().chain([notes(&finding.notes)]));
        let details = vec![notes(&finding.details), command(&indent, &finding.command)];
        parts.extend(folded(details, &indent, charts.is_some() && !finding.details.is_empty()));
    }
    parts.push(prose(&document.proposal));
    if !document.summary.goals.is_empty() {
        parts.extend(["## Goals".into(), grid(&readable::goals(&document.summary.goals))]);
    }
    for shown in readable::sections(document, charts.is_some()) {
        parts.extend((!shown.heading.is_empty()).then(|| format!("## {}", prose(&shown.heading))));
        parts.extend((!shown.question.is_empty()).then(|| format!("*{}*", prose(&shown.question))));
        parts.extend(folded(body(shown, &mut files), "", shown.is_folded && charts.is_some()));
    }
    parts.extend(readable::shows_intervals(document).then(|| readable::INTERVALS.into()));
    readable::write_paragraphs(&parts, out)
}

/// Only a stored page folds, since text that is pasted into notes may not allow HTML.
fn folded(parts: Vec<String>, indent: &str, is_folded: bool) -> Vec<String> {
    let ends =
        ["<details><summary>Details</summary>", "</details>"].map(|tag| is_folded.then(|| format!("{indent}{tag}")));
    let [start, end] = ends;
    start.into_iter().chain(parts).chain(end).collect()
}

fn picture(chart: &Chart, ChartFiles { picture, .. }: &ChartFiles) -> String {
    format!("![{}]({picture}.svg)", escaped(&printable(&chart.title)))
}

fn body<'a>(section: &Section, charts: &mut impl Iterator<Item = &'a ChartFiles>) -> Vec<String> {
    let mut parts = Vec::new();
    for block in &section.blocks {
        match block {
            Block::Text(text) => parts.push(prose(text)),
            Block::Heading(text) => parts.push(format!("### {}", prose(text))),
            Block::Card(card) => {
                parts.push(format!("**{}: {}.** {}", prose(&card.title), card.verdict, prose(&card.text)));
                parts.push(command("", &card.command));
            }
            Block::Command(text) => parts.push(command("", text)),
            Block::Drawing(lines) => parts.push(fenced("", "text", lines)),
            Block::Table(table) => {
                if !table.title.is_empty() && table.title != section.heading {
                    parts.push(format!("**{}**", prose(&table.title)));
                }
                parts.push(grid(table));
            }
            Block::Chart(chart) => parts.extend(charts.next().map(|files| {
                format!("{}\n\n[The numbers behind this chart]({}.csv)", picture(chart, files), files.numbers)
            })),
            Block::Data(_) => {}
        }
    }
    parts
}

fn grid(table: &Table) -> String {
    let columns = readable::columns(table);
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let mut lines = vec![
        line(columns.iter().map(|column| escaped(&column.heading)).collect()),
        line(columns.iter().map(|column| if column.is_numeric { "--:" } else { "---" }.into()).collect()),
    ];
    let row = |row: usize| line(columns.iter().map(|column| escaped(&column.cells[row].line())).collect());
    lines.extend((0..table.rows.len()).map(row));
    lines.join("\n")
}

fn command(indent: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { fenced(indent, "sh", &vec![text.into()].into()) }
}

/// A code block whose fence is longer than any run of backticks inside.
fn fenced(indent: &str, language: &str, lines: &Lazy<String>) -> String {
    let longest_run = lines.iter().flat_map(|line| line.split(|c| c != '`').map(str::len).max()).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body = lines.iter().map(|line| format!("{indent}{}\n", printable(&line)));
    [format!("{indent}{fence}{language}\n")].into_iter().chain(body).chain([format!("{indent}{fence}")]).collect()
}

fn prose(text: &str) -> String {
    let span = |span| match span {
        Span::Words(words) => escaped(&words),
        Span::Code(code) => format!("`{code}`"),
    };
    let mut line: String = readable::spans(text.trim_matches(' ')).into_iter().map(span).collect();
    // At the start of a line these would begin a list or a rule.
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_digits.starts_with(". ") || after_digits.starts_with(") ");
    if is_numbered || line.starts_with(['-', '+']) {
        line.insert(line.len() - after_digits.len(), '\\');
    }
    line
}

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for (index, c) in text.char_indices() {
        let is_inside_word =
            || text[..index].ends_with(char::is_alphanumeric) && text[index + 1..].starts_with(char::is_alphanumeric);
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if is_inside_word() => out.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}
