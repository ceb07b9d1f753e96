//! A document for a terminal.

use std::io::{self, Write};

use comfy_table::{
    CellAlignment, ColumnConstraint, ContentLineStyle, LineStyle, TableStyle, Width,
};
use unicode_width::UnicodeWidthStr;

use super::readable::{self, Printed, ReadableColumn};
use crate::document::{Block, Document, Table};
use crate::text::printable;

const BORDERS: TableStyle = TableStyle::new()
    .top_border(LineStyle::new('┌', '─', '┬', '┐'))
    .header_lines(ContentLineStyle::new('│', '│', '│'))
    .header_separator(LineStyle::new('├', '─', '┼', '┤'))
    .content_lines(ContentLineStyle::new('│', '│', '│'))
    .bottom_border(LineStyle::new('└', '─', '┴', '┘'));
const WIDEST_PROSE: usize = 100;
/// Text in a table wraps, but not to fewer characters than this.
const NARROWEST_TEXT: usize = 20;

pub(super) fn write(
    document: &Document,
    width: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let screen = Screen::new(width);
    let mut paragraphs = [screen.findings(document), screen.conclusions(document)].concat();
    for section in readable::sections(document, false) {
        paragraphs.push(lines(&[
            screen.wrapped("", &section.question),
            screen.underlined(&section.heading, "─"),
        ]));
        paragraphs.extend(
            section
                .blocks
                .iter()
                .map(|block| screen.block(block, &section.heading)),
        );
    }
    paragraphs.extend(
        readable::shows_intervals(document).then(|| screen.wrapped("", readable::INTERVALS)),
    );
    readable::write_paragraphs(&paragraphs, out)
}

/// The title, verdict and findings alone.
pub(crate) fn write_findings(
    document: &Document,
    width: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    readable::write_paragraphs(&Screen::new(width).findings(document), out)
}

/// What follows the findings: a report's proposal, and the goals.
pub(crate) fn write_conclusions(
    document: &Document,
    width: Option<u16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    for paragraph in Screen::new(width).conclusions(document) {
        if !paragraph.is_empty() {
            writeln!(out, "\n{paragraph}")?;
        }
    }
    Ok(())
}

struct Screen {
    /// If there is no width then nothing wraps, which suits a pipe.
    width: Option<usize>,
}

impl Screen {
    fn new(width: Option<u16>) -> Self {
        Self {
            width: width.filter(|&width| width > 0).map(usize::from),
        }
    }

    fn findings(
        &self,
        Document {
            title,
            subtitle,
            notes,
            summary,
            grades,
            findings,
            ..
        }: &Document,
    ) -> Vec<String> {
        let under = [subtitle]
            .into_iter()
            .chain(notes)
            .map(|line| self.wrapped("", line));
        let mut paragraphs = vec![lines(&Vec::from_iter(
            [self.underlined(title, "═")].into_iter().chain(under),
        ))];
        paragraphs.extend(
            summary
                .is_partial
                .then(|| self.wrapped("", readable::INCOMPLETE)),
        );
        paragraphs.extend((!grades.is_empty()).then(|| self.table(&readable::grades(grades), "")));
        for (finding, number) in findings.iter().zip(1..) {
            let mut parts = vec![self.wrapped(&format!("{number}. "), &finding.text)];
            parts.extend(
                finding
                    .notes
                    .iter()
                    .map(|(label, note)| self.wrapped("   ", &format!("{label}: {note}"))),
            );
            if let Some(table) = &finding.table {
                let narrower = Self {
                    width: self.width.map(|width| width.saturating_sub(3)),
                };
                parts.extend(
                    narrower
                        .table(table, "")
                        .lines()
                        .map(|line| format!("   {line}")),
                );
            }
            parts.push(indented("   ", &finding.command));
            paragraphs.push(lines(&parts));
        }
        paragraphs
    }

    fn conclusions(&self, document: &Document) -> Vec<String> {
        let mut paragraphs = vec![self.wrapped("", &document.proposal)];
        let goals = &document.summary.goals;
        paragraphs.extend((!goals.is_empty()).then(|| self.table(&readable::goals(goals), "")));
        paragraphs
    }

    fn block(&self, block: &Block, heading: &str) -> String {
        match block {
            Block::Text(text) | Block::Heading(text) => self.wrapped("", text),
            Block::Card(card) => {
                let text = self.wrapped(
                    "",
                    &format!("{}: {}. {}", card.title, card.verdict, card.text),
                );
                lines(&[text, indented("  ", &card.command)])
            }
            Block::Command(command) => indented("  ", command),
            Block::Drawing(lines) => lines
                .iter()
                .zip(0..)
                .map(|(line, index)| {
                    format!("{}{}", if index == 0 { "" } else { "\n" }, printable(&line))
                })
                .collect(),
            Block::Table(table) => self.table(table, heading),
            Block::Data(_) | Block::Chart(_) => String::new(),
        }
    }

    fn table(&self, table: &Table, heading: &str) -> String {
        let title = if table.title == heading {
            ""
        } else {
            &table.title
        };
        lines(&[
            self.wrapped("", title),
            grids(&readable::columns(table), self.width.unwrap_or(usize::MAX)).join("\n"),
        ])
    }

    fn underlined(&self, text: &str, rule: &str) -> String {
        let text = self.wrapped("", text);
        format!("{text}\n{}", rule.repeat(widest(text.lines())))
    }

    /// Breaks `text` between words. `bullet` starts the first line, and later lines are indented.
    fn wrapped(&self, bullet: &str, text: &str) -> String {
        let room = self
            .width
            .map(|width| width.min(WIDEST_PROSE).saturating_sub(bullet.len()));
        let mut lines: Vec<String> = Vec::new();
        for word in printable(text).split(' ') {
            match lines.last_mut() {
                Some(line) if room.is_none_or(|room| line.width() + 1 + word.width() <= room) => {
                    line.extend([" ", word])
                }
                _ => lines.push(word.into()),
            }
        }
        bullet.to_owned() + &lines.join(&format!("\n{}", " ".repeat(bullet.len())))
    }
}

/// The width of the widest of `texts`, in the terminal's columns.
fn widest<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    texts.map(str::width).max().unwrap_or(0)
}

/// Joins `parts` into one paragraph, leaving out empty parts at its start and its end.
fn lines(parts: &[String]) -> String {
    parts.join("\n").trim_matches('\n').to_owned()
}

/// A command is never wrapped, so that it can be copied.
fn indented(indent: &str, command: &str) -> String {
    if command.is_empty() {
        String::new()
    } else {
        format!("{indent}{}", printable(command))
    }
}

/// Fits a table into `width`. If it is too wide, intervals move under their values. If it is still
/// too wide, it is split into several grids, each of which repeats the first column.
fn grids(columns: &[ReadableColumn], width: usize) -> Vec<String> {
    let mut strips = Vec::from_iter(columns.iter().map(|column| Strip::new(column, false)));
    if least_width(&strips) > width {
        strips = columns
            .iter()
            .map(|column| Strip::new(column, true))
            .collect();
    }
    let Some((first, rest)) = strips.split_first() else {
        return Vec::new();
    };
    let mut grids = Vec::new();
    let mut part = vec![first];
    for strip in rest {
        if part.len() > 1 && least_width(part.iter().copied().chain([strip])) > width {
            grids.push(grid(&part, width));
            part.truncate(1);
        }
        part.push(strip);
    }
    grids.push(grid(&part, width));
    grids
}

fn least_width<'a>(strips: impl IntoIterator<Item = &'a Strip<'a>>) -> usize {
    with_borders(strips.into_iter().map(|strip| strip.least))
}

fn with_borders(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + 3).sum::<usize>() + 1
}

fn grid(strips: &[&Strip], width: usize) -> String {
    let mut widths: Vec<usize> = strips.iter().map(|strip| strip.natural).collect();
    for _ in width..with_borders(widths.iter().copied()) {
        // Wrapping a heading costs one line, and wrapping text costs one in each row.
        let narrowable = (0..strips.len()).filter(|&index| widths[index] > strips[index].least);
        let Some(index) =
            narrowable.max_by_key(|&index| (strips[index].column.is_numeric, widths[index]))
        else {
            break;
        };
        widths[index] -= 1;
    }
    let mut grid = comfy_table::Table::new();
    grid.load_style(BORDERS)
        .set_header(strips.iter().map(|strip| &strip.column.heading));
    for row in 0..strips[0].cells.len() {
        grid.add_row(strips.iter().map(|strip| &strip.cells[row]));
    }
    for ((column, strip), width) in grid.column_iter_mut().zip(strips).zip(widths) {
        column.set_constraint(ColumnConstraint::Absolute(Width::Fixed(
            (width + 2).try_into().unwrap_or(u16::MAX),
        )));
        if strip.column.is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.to_string()
}

/// A column's cells as they will be printed, and the room that they need.
struct Strip<'a> {
    column: &'a ReadableColumn,
    cells: Vec<String>,
    /// The width at which nothing wraps.
    natural: usize,
    /// The width with as much wrapping as is allowed.
    least: usize,
}

impl<'a> Strip<'a> {
    fn new(column: &'a ReadableColumn, stacked: bool) -> Self {
        let interval_width = column
            .cells
            .iter()
            .map(|cell| cell.interval.len())
            .max()
            .unwrap_or(0);
        let mut cells = Vec::new();
        for Printed { value, interval } in &column.cells {
            cells.push(match interval_width {
                0 => value.clone(),
                _ if stacked => format!("{value}\n{interval}").trim_end().to_owned(),
                _ => format!("{value} {interval:interval_width$}"),
            });
        }
        let widest_cell = widest(cells.iter().flat_map(|cell| cell.lines()));
        let widest_word = cells
            .iter()
            .map(|cell| unbroken_width(cell))
            .max()
            .unwrap_or(0);
        let least = if column.is_numeric {
            widest_cell
        } else {
            widest_cell.min(NARROWEST_TEXT).max(widest_word)
        };
        let natural = widest_cell.max(column.heading.width()).max(1);
        Self {
            column,
            cells,
            natural,
            least: least.max(unbroken_width(&column.heading)).max(1),
        }
    }
}

/// The room that keeps the words of `text` whole. Only a very long word may be broken.
fn unbroken_width(text: &str) -> usize {
    widest(text.split(' ')).min(2 * NARROWEST_TEXT)
}
