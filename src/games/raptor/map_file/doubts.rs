//! What the grammar leaves out or adds, where the author may have meant otherwise. None of this
//! changes the map.

use super::grammar::{LEGEND, MapLines, count_by_one};
use super::line::{
    Line, cells, characters, has_word, is_mostly_symbols, is_number, is_symbol, names_thing,
};
use crate::games::prelude::*;
use crate::games::raptor::map::MAX_SIDE;
use crate::text::listed;

const MOST_LINES_NAMED: usize = 5;
/// Those of other languages get only a warning, since a note may look the same.
const SPREADSHEET_ERRORS: [&str; 9] = [
    "#ERROR!", "#NAME?", "#REF!", "#VALUE!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!",
];

impl MapLines<'_> {
    /// Refuses a `#` that may be a square: a wall, or a spreadsheet's `#REF!`.
    pub fn check_comments(&self) -> Result<()> {
        let is_heading = |line: &Line<'_>| {
            self.headings
                .binary_search_by_key(&line.number, |heading| heading.number)
                .is_ok()
        };
        for (line, comment) in self
            .comments()
            .filter(|(line, _)| line.is_comment() || !is_heading(line))
        {
            let cells = cells(comment, self.separator);
            if self.is_sheet()
                && SPREADSHEET_ERRORS
                    .iter()
                    .any(|code| code.eq_ignore_ascii_case(cells[0]))
            {
                let error = self.error_at(
                    cells[0],
                    format!("`{}` is a spreadsheet's error, not a square", cells[0]),
                );
                return Err(error.help(
                    "a spreadsheet takes + for the start of a formula, so type '+ for a spring",
                ));
            }
            let is_own_cell = self.is_sheet() && cells[0] == "#";
            let is_square = if line.cells.is_empty() {
                is_own_cell && has_square(&cells)
            } else {
                let after = cells.concat()[1..].replace('#', ".");
                is_own_cell
                    || after.is_empty()
                    || is_mostly_symbols(&characters(&after)) && !has_word(comment)
            };
            if is_square {
                return Err(self.wall(comment));
            }
        }
        Ok(())
    }

    /// Warnings about a map that has been read, or an error for what can hardly be anything but a
    /// mistake.
    pub fn doubts(&self) -> Result<Vec<String>> {
        let (name, size) = (
            self.source.file_name(),
            format!("{} by {}", self.width, self.rows.len()),
        );
        let (mut comments, mut headings) = (Vec::new(), Vec::new());
        for (line, comment) in self.comments() {
            comments.extend(self.may_hide_squares(line, comment)?.then_some(line.number));
        }
        for line in &self.headings {
            headings.extend(self.may_be_row(line)?.then_some(line.number));
        }
        let blank = self
            .rows
            .iter()
            .filter(|row| row.is_blank() && row.text.trim().is_empty());
        let by_line = [
            (
                comments,
                "what follows `#` is skipped, but could be squares; if it is a note, move it \
                 above the map",
            ),
            (
                headings,
                "this is skipped as a heading, but could be a row; if it is a heading, start it \
                 with `#`",
            ),
            (
                blank.map(|row| row.number).collect(),
                "a blank line counts as an empty row; delete it, or type `.` in it to keep it",
            ),
        ];
        let by_line = by_line.into_iter().filter(|(lines, _)| !lines.is_empty());
        let by_line = by_line.map(|(lines, doubt)| {
            format!("`{name}` is read as {size}. On {} {doubt}", named(&lines))
        });
        let pin = "to pin the size, type `.` in an empty square of each edge, or number the rows \
                   and columns";
        let edges = self
            .edge_doubt()
            .map(|cause| format!("`{name}` is read as {size}, but {cause}; {pin}"));
        Ok(by_line.chain(edges).collect())
    }

    fn comments(&self) -> impl Iterator<Item = (&Line<'_>, &str)> {
        self.commented
            .iter()
            .filter_map(|line| Some((line, line.comment?)))
    }

    fn wall(&self, comment: &str) -> Error {
        let error = self.error_at(
            &comment[..1],
            "`#` starts a note, but here it looks like a row's square",
        );
        error.help(format!("there are no walls: {LEGEND}"))
    }

    fn may_hide_squares(&self, line: &Line<'_>, comment: &str) -> Result<bool> {
        let cells = cells(comment, self.separator);
        let is_among_rows =
            (self.rows[0].number..self.rows[self.rows.len() - 1].number).contains(&line.number);
        if self.is_sheet() {
            let is_cut = line.cells.len() + cells.len() > 1;
            let is_labels = cells
                .iter()
                .skip(1)
                .any(|cell| is_number(cell) || *cell == "A");
            let is_code =
                !cells[0].starts_with("# ") && !cells[0].contains(char::is_lowercase) && !is_labels;
            let is_plain_note = line.cells.is_empty() && !is_among_rows;
            // Row numbers would show that a row was missing.
            let takes_row = line.is_comment() && !self.has_row_numbers && !is_plain_note;
            return Ok(has_square(&cells) || is_cut && (is_code || takes_row));
        }
        let drawn: Vec<&str> = cells
            .iter()
            .map(|&cell| if cell == "#" { "." } else { cell })
            .collect();
        // One more than the width is a row that was commented out, or one behind a wall.
        let fits = [self.width, self.width + 1].contains(&cells.len())
            || is_among_rows && cells.len() > 1 && !has_word(comment);
        let is_row = cells.len() == self.width
            && has_square(&cells)
            && drawn.iter().all(|cell| is_symbol(cell));
        if line.is_comment() && is_row {
            Err(self.wall(comment))
        } else {
            Ok(line.is_comment() && fits && is_mostly_symbols(&drawn))
        }
    }

    fn may_be_row(&self, heading: &Line<'_>) -> Result<bool> {
        let text = heading
            .text
            .trim()
            .trim_end_matches(self.separator.unwrap_or(' '));
        let (words, characters) = (Vec::from_iter(text.split_whitespace()), characters(text));
        let width = self.width + usize::from(self.has_row_numbers);
        let fits = self.is_sheet() || words.len() == width || characters.len() == width;
        if let Some(labels) = heading.column_labels(self.is_sheet()) {
            return Ok(fits && !count_by_one(&labels) || self.is_sheet() && !self.has_column_labels);
        }
        if self.has_row_numbers {
            return Ok(heading.cells[0]
                .parse()
                .is_ok_and(|number: usize| number <= MAX_SIDE));
        }
        if self.is_sheet() {
            let is_quoted =
                text.starts_with('"') && text.ends_with('"') && text.matches('"').count() == 2;
            let is_name =
                text.chars().all(char::is_lowercase) || !has_word(text) || names_thing(text);
            return Ok(heading.filled().count() > 1 && !is_quoted || is_name);
        }
        let squares = if self.rows[0].text.trim().contains(' ') {
            words
        } else {
            characters
        };
        let marks = squares
            .iter()
            .filter(|square| is_symbol(square) && !square.contains(char::is_alphabetic));
        if squares.len() == width && marks.count() > 1 {
            squares
                .iter()
                .try_for_each(|square| self.check_square(square))?;
        }
        Ok(fits || heading.remark_after(self.width).is_some())
    }

    /// Why a sheet's size may not be the author's. An edge is sure if it is numbered or holds a
    /// `.`, since nobody types one but to say that the map is there.
    fn edge_doubt(&self) -> Option<String> {
        let (width, height) = (self.width, self.rows.len());
        let row = |row: usize| {
            (0..width)
                .map(|column| self.cell(column, row))
                .collect::<Vec<_>>()
        };
        let column = |column: usize| {
            (0..height)
                .map(|row| self.cell(column, row))
                .collect::<Vec<_>>()
        };
        if (0..height).all(|index| !row(index).contains(&"")) {
            return None;
        }
        let is_full_but_last = |index: usize| {
            self.rows[index].filled().count() == width - 1 && self.rows[index].cells.len() < width
        };
        let longer: Vec<usize> = (0..height)
            .filter(|&index| !is_full_but_last(index))
            .collect();
        if let ([index], false) = (&longer[..], self.has_column_labels) {
            return Some(format!(
                "only line {} is that wide, and may have a separator too many",
                self.rows[*index].number
            ));
        }
        let (rows, columns) = (self.has_row_numbers, self.has_column_labels);
        let edges = [
            ("first row", row(0), rows || columns),
            ("first column", column(0), rows || columns),
            ("last row", row(height - 1), rows),
            ("last column", column(width - 1), columns),
        ];
        let unsure = edges.map(|(edge, cells, is_numbered)| {
            (!is_numbered && !cells.contains(&".")).then_some((edge, cells))
        });
        let empty = unsure
            .iter()
            .flatten()
            .filter(|(_, cells)| cells.concat().is_empty());
        let empty: Vec<String> = empty.map(|(edge, _)| (*edge).into()).collect();
        let starts_blank =
            self.source.text.lines().next().is_some_and(str::is_empty) && self.headings.is_empty();
        match unsure {
            _ if !empty.is_empty() => Some(format!(
                "its empty {} may not belong to it",
                listed(&empty, "and")
            )),
            [_, _, Some(_), _] | [_, _, _, Some(_)] => Some(
                "it may be larger: a spreadsheet saves only up to the last filled row and column"
                    .into(),
            ),
            [Some(_), ..] if starts_blank => {
                Some("the blank lines above it may have been empty rows".into())
            }
            _ => None,
        }
    }
}

fn has_square(cells: &[&str]) -> bool {
    cells.iter().any(|cell| is_symbol(cell))
}

/// `line 3`, `lines 3 and 5`.
fn named(lines: &[usize]) -> String {
    let mut numbers: Vec<String> = lines
        .iter()
        .take(MOST_LINES_NAMED)
        .map(usize::to_string)
        .collect();
    numbers.extend((lines.len() > MOST_LINES_NAMED).then(|| "others".into()));
    format!(
        "line{} {}",
        if lines.len() == 1 { "" } else { "s" },
        listed(&numbers, "and")
    )
}
