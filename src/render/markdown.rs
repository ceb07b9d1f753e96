//! A document as Markdown.

use std::io::{self, Write};
use std::slice::Iter;

use super::names::ChartFiles;
use super::readable::{self, ReadableColumn, Span};
use crate::document::{Block, Chart, Document, Lazy, Section, Table};
use crate::text::printable;

/// `charts` names the files of each chart, in the document's order, if the text is stored beside
/// them. Without it, charts are left out.
pub(super) fn write(
    document: &Document,
    charts: Option<&[ChartFiles]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut parts = vec![
        format!("# {}", prose(&document.title)),
        prose(&document.subtitle),
    ];
    parts.extend(document.notes.iter().map(|note| prose(note)));
    if document.summary.is_partial {
        parts.push(format!("> **{}**", readable::INCOMPLETE));
    }
    // In a terminal the warnings go to standard error; a stored page has to carry them.
    if charts.is_some() {
        parts.extend(
            document
                .summary
                .warnings
                .iter()
                .map(|warning| format!("> {}", prose(warning))),
        );
    }
    parts.extend((!document.grades.is_empty()).then(|| grid(&readable::grades(&document.grades))));
    let mut files = charts.unwrap_or_default().iter();
    if !document.findings.is_empty() {
        parts.push("## Findings".into());
    }
    for (finding, number) in document.findings.iter().zip(1..) {
        let indent = " ".repeat(format!("{number}. ").len());
        parts.push(format!("{number}. {}", prose(&finding.text)));
        if let Some(chart) = &finding.chart
            && let Some(files) = files.next()
        {
            parts.push(format!("{indent}{}", picture(chart, files)));
        }
        parts.push(note_list(&indent, &finding.notes));
        if let Some(table) = &finding.table {
            let lines = Vec::from_iter(grid(table).lines().map(|line| format!("{indent}{line}")));
            parts.push(lines.join("\n"));
        }
        let details = vec![
            note_list(&indent, &finding.details),
            command(&indent, &finding.command),
        ];
        parts.extend(folded(
            details,
            &indent,
            charts.is_some() && !finding.details.is_empty(),
        ));
    }
    parts.push(prose(&document.proposal));
    if !document.summary.goals.is_empty() {
        parts.extend([
            "## Goals".into(),
            grid(&readable::goals(&document.summary.goals)),
        ]);
    }
    for shown in readable::sections(document, charts.is_some()) {
        parts.extend((!shown.heading.is_empty()).then(|| format!("## {}", prose(&shown.heading))));
        parts.extend((!shown.question.is_empty()).then(|| format!("*{}*", prose(&shown.question))));
        parts.extend(folded(
            body(shown, &mut files),
            "",
            shown.is_folded && charts.is_some(),
        ));
    }
    parts.extend(readable::shows_intervals(document).then(|| readable::INTERVALS.into()));
    readable::write_paragraphs(&parts, out)
}

/// Only a stored page folds, since text that is pasted into notes may not allow HTML.
fn folded(mut parts: Vec<String>, indent: &str, is_folded: bool) -> Vec<String> {
    if is_folded {
        parts.insert(0, format!("{indent}<details><summary>Details</summary>"));
        parts.push(format!("{indent}</details>"));
    }
    parts
}

fn note_list(indent: &str, notes: &[(&str, String)]) -> String {
    let items = notes
        .iter()
        .map(|(label, note)| format!("{indent}- **{label}:** {}", prose(note)));
    Vec::from_iter(items).join("\n")
}

fn picture(chart: &Chart, ChartFiles { picture, .. }: &ChartFiles) -> String {
    format!("![{}]({picture}.svg)", escaped(&printable(&chart.title)))
}

fn body(section: &Section, charts: &mut Iter<ChartFiles>) -> Vec<String> {
    let mut parts = Vec::new();
    for block in &section.blocks {
        match block {
            Block::Text(text) => parts.push(prose(text)),
            Block::Heading(text) => parts.push(format!("### {}", prose(text))),
            Block::Card(card) => {
                parts.push(format!(
                    "**{}: {}.** {}",
                    prose(&card.title),
                    card.verdict,
                    prose(&card.text)
                ));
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
                format!(
                    "{}\n\n[The numbers behind this chart]({}.csv)",
                    picture(chart, files),
                    files.numbers
                )
            })),
            Block::Data(_) => {}
        }
    }
    parts
}

fn grid(table: &Table) -> String {
    let columns = readable::columns(table);
    let mut lines = vec![
        grid_line(&columns, |column| escaped(&column.heading)),
        grid_line(&columns, |column| {
            if column.is_numeric { "--:" } else { "---" }.into()
        }),
    ];
    for row in 0..table.rows.len() {
        lines.push(grid_line(&columns, |column| {
            escaped(&column.cells[row].line())
        }));
    }
    lines.join("\n")
}

fn grid_line(columns: &[ReadableColumn], cell: impl Fn(&ReadableColumn) -> String) -> String {
    format!(
        "| {} |",
        Vec::from_iter(columns.iter().map(cell)).join(" | ")
    )
}

fn command(indent: &str, text: &str) -> String {
    if text.is_empty() {
        String::new()
    } else {
        fenced(indent, "sh", &vec![text.into()].into())
    }
}

/// A code block whose fence is longer than any run of backticks inside.
fn fenced(indent: &str, language: &str, lines: &Lazy<String>) -> String {
    let longest_run = lines
        .iter()
        .flat_map(|line| line.split(|c| c != '`').map(str::len).max())
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mut block = format!("{indent}{fence}{language}\n");
    block.extend(
        lines
            .iter()
            .map(|line| format!("{indent}{}\n", printable(&line))),
    );
    block + indent + &fence
}

fn prose(text: &str) -> String {
    let span = |span| match span {
        Span::Words(words) => escaped(&words),
        Span::Code(code) => format!("`{code}`"),
    };
    let mut line: String = readable::spans(text.trim_matches(' '))
        .into_iter()
        .map(span)
        .collect();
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
        let is_inside_word = || {
            text[..index].ends_with(char::is_alphanumeric)
                && text[index + 1..].starts_with(char::is_alphanumeric)
        };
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
