//! A document as one self-contained page, with no script and no request.

use std::slice::Iter;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::{self, Size};
use super::names::ChartFiles;
use super::readable::{self, Printed, Span};
use crate::document::{Block, Card, Chart, Document, Finding, Grade, Rating, Section, Table};
use crate::stats::JudgedGoal;
use crate::text::printable;

pub(crate) const STYLE: &str = include_str!("page.css");
/// A chart's table stops at about this many cells; its file has the rest.
const MOST_CELLS: usize = 1_500;

/// `charts` are the files of the document's charts, in order. Without them the page links to no
/// file.
pub(super) fn page(document: &Document, charts: &[ChartFiles]) -> String {
    whole_page(&document.title, body(document, charts))
}

pub(super) fn body(document: &Document, charts: &[ChartFiles]) -> Markup {
    let sections: Vec<(&Section, usize)> = readable::sections(document, true).zip(1..).collect();
    let mut charts = charts.iter();
    html! {
        (headlines(document))
        @if !document.findings.is_empty() {
            h2.label { "Findings" }
            ol.findings { @for found in &document.findings { (finding(found, &mut charts)) } }
        }
        @if !document.proposal.is_empty() {
            p.proposal {
                (prose(&document.proposal)) " " a href={ "#section-" (sections.len()) } {
                    "See it in full."
                }
            }
        }
        @if !document.summary.goals.is_empty() {
            h2.label { "Goals" }
            ul.goals { @for judged in &document.summary.goals { (goal(judged)) } }
        }
        main { @for &(shown, number) in &sections { (section(shown, number, &mut charts)) } }
        footer {
            "Ranges in brackets, whiskers on bars and bands around lines are 95% intervals: "
            "with endless games, the figure would very likely lie within them. "
            "Made by evenodds " (env!("CARGO_PKG_VERSION")) " with seed " (document.seed) "."
        }
    }
}

pub(super) fn whole_page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                // Without an icon of its own, a browser asks the server for one.
                link rel="icon" href="data:,";
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    // A line for each row keeps the diffs of a committed page readable.
    page.into_string()
        .replace("</tr>", "</tr>\n")
        .replace("</p>", "</p>\n")
        + "\n"
}

fn headlines(document: &Document) -> Markup {
    html! {
        header {
            h1 { (prose(&document.title)) }
            p.subtitle { (prose(&document.subtitle)) }
            @for note in &document.notes { p { (prose(note)) } }
            @if document.summary.is_partial { p.warning { (readable::INCOMPLETE) } }
            @for warning in &document.summary.warnings { p.warning { (prose(warning)) } }
        }
        @if !document.grades.is_empty() {
            ul.grades {
                @for shown in &document.grades { li { h2 { (shown.title) } (grade(shown)) } }
            }
        }
    }
}

/// A grade with its gauge, which is half full when the figure is at its threshold.
pub(super) fn grade(
    Grade {
        rating,
        figure,
        reason,
        size,
        ..
    }: &Grade,
) -> Markup {
    let tone = match rating {
        Rating::Fine => "met",
        Rating::Doubtful => "doubtful",
        Rating::Off => "missed",
        Rating::Unjudged | Rating::Absent => "unclear",
    };
    html! {
        span.verdict.(tone) { (rating.word()) }
        @if let Some(size) = size {
            strong { (figure) }
            span.gauge aria-hidden="true" {
                span.(tone) style={ "width:" (format!("{:.0}", (50.0 * size).clamp(2.0, 100.0))) "%" } {}
            }
        }
        p { (prose(reason)) }
    }
}

fn finding(finding: &Finding, charts: &mut Iter<ChartFiles>) -> Markup {
    let notes = |notes: &[(&str, String)]| {
        html! {
            dl { @for (label, note) in notes { dt { (label) } dd { (prose(note)) } } }
        }
    };
    html! {
        li {
            p { (prose(&finding.text)) }
            @if let Some(chart) = &finding.chart { (figure(chart, charts.next())) }
            (notes(&finding.notes))
            @if let Some(table) = &finding.table { (grid(table, false)) }
            details {
                summary { "How sure, and how to check it" } (notes(&finding.details)) (command(&finding.command))
            }
        }
    }
}

fn card(card: &Card) -> Markup {
    let tone = card
        .is_good
        .map_or("unclear", |is_good| if is_good { "met" } else { "missed" });
    html! {
        div.card {
            h4 { span { (prose(&card.title)) } span.verdict.(tone) { (card.verdict) } }
            p { (prose(&card.text)) }
            (command(&card.command))
        }
    }
}

fn goal(goal: &JudgedGoal) -> Markup {
    let verdict = goal.verdict.word();
    html! {
        li {
            span.verdict.(verdict) { (verdict) }
            code { (printable(&goal.goal)) }
            span.measured { (reading(&Printed::of(&goal.estimate, goal.unit))) }
        }
    }
}

fn section(section: &Section, number: usize, charts: &mut Iter<ChartFiles>) -> Markup {
    let head = html! {
        @if !section.question.is_empty() { span.question { (prose(&section.question)) } }
        @if !section.heading.is_empty() { h2 { (prose(&section.heading)) } }
    };
    let body = html! {
        @for block in &section.blocks {
            @match block {
                Block::Text(text) => p { (prose(text)) },
                Block::Heading(text) => h3 { (prose(text)) },
                Block::Card(shown) => (card(shown)),
                Block::Command(text) => (command(text)),
                Block::Drawing(lines) => pre.drawing tabindex="0" {
                    @for line in lines.iter() { (printable(&line)) "\n" }
                },
                Block::Table(table) => (grid(table, table.title != section.heading)),
                Block::Chart(chart) => (figure(chart, charts.next())),
                Block::Data(_) => {},
            }
        }
    };
    html! {
        section.brief[section.is_folded || section.blocks.is_empty()] id={ "section-" (number) } {
            @if section.is_folded { details { summary { (head) } (body) } } @else { (head) (body) }
        }
    }
}

fn figure(chart: &Chart, files: Option<&ChartFiles>) -> Markup {
    let mut table = chart::table_for_people(chart);
    let rows = table.rows.len();
    table
        .rows
        .truncate((MOST_CELLS / table.columns.len().max(1)).max(1));
    html! {
        figure {
            div.wide { (PreEscaped(chart::svg(chart, Size::Wide))) }
            div.narrow { (PreEscaped(chart::svg(chart, Size::Narrow))) }
            details {
                summary { "The numbers" }
                (grid(&table, true))
                p.source {
                    @if table.rows.len() < rows {
                        "The first " (table.rows.len()) " of " (rows) " rows. "
                    }
                    @if let Some(files) = files {
                        "As a file: " a href={ (files.numbers) ".csv" } { (files.numbers) ".csv" }
                    }
                }
            }
        }
    }
}

fn grid(table: &Table, with_title: bool) -> Markup {
    let columns = readable::columns(table);
    let class = |is_numeric: bool| is_numeric.then_some("n");
    html! {
        @if with_title && !table.title.is_empty() { h3 { (prose(&table.title)) } }
        div.scroll tabindex="0" {
            table {
                thead {
                    tr {
                        @for column in &columns {
                            th class=[class(column.is_numeric)] { (column.heading) }
                        }
                    }
                }
                tbody {
                    @for row in 0..table.rows.len() {
                        tr {
                            @for column in &columns {
                                td class=[class(column.is_numeric)] {
                                    (reading(&column.cells[row]))
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn reading(reading: &Printed) -> Markup {
    html! { (reading.value) @if !reading.interval.is_empty() { " " small { (reading.interval) } } }
}

/// One click selects the whole command.
fn command(text: &str) -> Markup {
    html! { @if !text.is_empty() { pre.command { code { (printable(text)) } } } }
}

pub(super) fn prose(text: &str) -> Markup {
    html! {
        @for span in readable::spans(text) {
            @match span {
                Span::Words(words) => (words),
                Span::Code(name) => code { (name) },
            }
        }
    }
}
