//! The grammar of a map file: headings, then rows, then column labels. `docs/maps.md` states it.

use std::ops::Range;
use std::sync::Arc;

use super::line::{Line, has_word, is_number, is_run, is_symbol, separator, thing};
use crate::games::prelude::*;
use crate::games::raptor::map::{MAX_SIDE, Map, Square};
use crate::text::counted;

pub(super) const LEGEND: &str =
    "a square is * (cache), + (spring), V (site), M (monster) or scenery: . ^ T ~";

/// A file's lines, sorted into those that are the map and those that are not.
pub(super) struct MapLines<'a> {
    pub source: &'a Arc<Source>,
    /// `None` for plain text.
    pub separator: Option<char>,
    /// Titles and column labels, in the order of the file.
    pub headings: Vec<Line<'a>>,
    /// Every line that has a comment.
    pub commented: Vec<Line<'a>>,
    /// From the north, without their numbers. A sheet's may be short.
    pub rows: Vec<Line<'a>>,
    pub has_row_numbers: bool,
    /// Whether labels give the width.
    pub has_column_labels: bool,
    pub width: usize,
}

impl<'a> MapLines<'a> {
    /// Only sorts the lines, so that a `#` can be pointed at before the mistakes that it causes.
    pub fn new(source: &'a Arc<Source>) -> Self {
        let separator = separator(&source.text);
        let lines = (1..)
            .zip(source.text.lines())
            .filter(|&(number, line)| number > 1 || !line.starts_with("sep="));
        let mut rows: Vec<Line<'_>> = lines
            .map(|(number, line)| Line::new(number, line, separator))
            .collect();
        let commented = rows
            .iter()
            .filter(|line| line.comment.is_some())
            .cloned()
            .collect();
        rows.retain(|line| !line.is_comment());

        let is_labels = |line: &Line<'_>| line.column_labels(separator.is_some()).is_some();
        let is_row = |line: &Line<'_>| {
            line.is_filled() && !is_labels(line) && !line.is_title(separator.is_some())
        };
        let first_row = rows.iter().position(is_row).unwrap_or(rows.len());
        let top = rows[..first_row]
            .iter()
            .rposition(Line::is_filled)
            .map_or(0, |last| last + 1);
        let mut headings: Vec<Line<'_>> = rows.drain(..top).collect();
        while let Some(last) = rows
            .iter()
            .rposition(Line::is_filled)
            .filter(|&last| is_labels(&rows[last]))
        {
            headings.extend(rows.drain(last..));
        }
        headings.retain(Line::is_filled);
        headings.sort_by_key(|heading| heading.number);
        let (has_row_numbers, has_column_labels, width) = Default::default();
        Self {
            source,
            separator,
            headings,
            commented,
            rows,
            has_row_numbers,
            has_column_labels,
            width,
        }
    }

    pub fn is_sheet(&self) -> bool {
        self.separator.is_some()
    }

    pub fn read(&mut self) -> Result<Map> {
        self.remove_row_numbers()?;
        self.remove_blank_lines();
        self.rows
            .iter()
            .flat_map(Line::filled)
            .try_for_each(|cell| self.check_square(cell))?;
        self.width = if self.is_sheet() {
            self.sheet_width()
        } else {
            self.text_width()?
        };
        self.check_size()?;
        let mut map = Map {
            width: self.width,
            height: self.rows.len(),
            things: Vec::new(),
        };
        for square @ Square { x, y } in map.squares() {
            map.things.extend(
                thing(self.cell(x.into(), map.height - 1 - usize::from(y)))
                    .map(|thing| (square, thing)),
            );
        }
        Ok(map)
    }

    /// Counted from the top left.
    pub fn cell(&self, column: usize, row: usize) -> &'a str {
        self.rows[row].cells.get(column).unwrap_or(&"")
    }

    /// `part` is a slice of the file.
    pub fn error_at(&self, part: &str, message: impl Into<String>) -> Error {
        Error::input(message).at(&Place::new(self.source, self.span_of(part)))
    }

    /// `part` is a slice of the file.
    pub fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.source.text.as_ptr().addr();
        start..start + part.len()
    }

    pub fn check_square(&self, cell: &str) -> Result<()> {
        let help = match cell {
            _ if is_symbol(cell) => return Ok(()),
            "…" => "an editor has made one character of three dots; type `...` again".into(),
            "“" | "”" | "‘" | "’" => "this is a curly quote; a map needs no quotes".into(),
            _ if is_run(cell) => "a cell holds one square".into(),
            _ if has_word(cell) => {
                format!("to keep it as a note, start it with #, as in `# {cell}`; {LEGEND}")
            }
            _ => format!("{LEGEND}; a note starts with #"),
        };
        Err(self
            .error_at(cell, format!("`{cell}` is not a map symbol"))
            .help(help))
    }

    /// They may run either way: north is at the top all the same.
    fn remove_row_numbers(&mut self) -> Result<()> {
        let number = |row: &Line<'_>| {
            row.cells
                .first()
                .filter(|cell| is_number(cell))?
                .parse::<i64>()
                .ok()
        };
        let filled = self.rows.iter().filter(|row| row.is_filled());
        self.has_row_numbers = filled.clone().filter_map(number).count() * 2 > filled.count();
        if !self.has_row_numbers {
            return Ok(());
        }
        self.rows.retain(Line::is_filled);
        let (mut previous, mut step) = (None, None);
        for row in &self.rows {
            let this = number(row).ok_or_else(|| {
                self.error_at(row.text, "this row has no number, but the others do")
            })?;
            if let Some(previous) = previous.replace(this)
                && ((this - previous).abs() != 1
                    || *step.get_or_insert(this - previous) != this - previous)
            {
                let error =
                    self.error_at(row.cells[0], format!("row {this} follows row {previous}"));
                return Err(error.help("is a row missing? Row numbers go up or down by one"));
            }
        }
        for row in &mut self.rows {
            let label = row.cells.remove(0);
            row.cells.pop_if(|last| *last == label);
            // A number alone is an empty row, and not a blank line.
            row.cells.extend(row.cells.is_empty().then_some(""));
        }
        Ok(())
    }

    /// In a sheet a blank line between rows stays, as an empty row, unless one follows every row.
    fn remove_blank_lines(&mut self) {
        let rows: Vec<usize> = (0..self.rows.len())
            .filter(|&index| !self.rows[index].is_blank())
            .collect();
        let mut gaps: Vec<usize> = rows.windows(2).map(|pair| pair[1] - pair[0] - 1).collect();
        if let [_, last] = rows[..] {
            // One gap shows no habit.
            gaps.push(self.rows.len() - 1 - last);
        }
        let (spacing, is_sheet) = (gaps.into_iter().min().unwrap_or(0), self.is_sheet());
        self.rows.truncate(rows.last().map_or(0, |last| last + 1));
        self.rows.drain(..rows.first().copied().unwrap_or(0));
        let mut blanks = 0;
        self.rows.retain(|row| {
            blanks = if row.is_blank() { blanks + 1 } else { 0 };
            blanks == 0 || is_sheet && blanks % (spacing + 1) == 0
        });
    }

    /// That of its column labels, if no square lies outside them, or else that of its longest row.
    fn sheet_width(&mut self) -> usize {
        let longest = self
            .rows
            .iter()
            .map(|row| row.cells.len())
            .max()
            .unwrap_or(0);
        let labelled = self
            .headings
            .iter()
            .rev()
            .find_map(|line| Some((line, line.column_labels(true)?)));
        let Some((line, labels)) = labelled.filter(|(_, labels)| count_by_one(labels)) else {
            return longest;
        };
        let corner = line
            .cells
            .iter()
            .position(|cell| std::ptr::eq(*cell, labels[0]))
            .unwrap_or(0);
        let columns = match self.has_row_numbers {
            // The first label may be that of the row numbers.
            true if corner == 0 && labels.len() == longest + 1 => 0..longest,
            true => 0..labels.len(),
            false if longest > labels.len() => corner..corner + labels.len(),
            false => 0..labels.len(),
        };
        let is_inside =
            |(column, cell): (usize, &&str)| columns.contains(&column) || cell.is_empty();
        self.has_column_labels = self
            .rows
            .iter()
            .all(|row| row.cells.iter().enumerate().all(is_inside));
        if !self.has_column_labels {
            return longest;
        }
        self.rows
            .iter_mut()
            .for_each(|row| drop(row.cells.drain(..columns.start.min(row.cells.len()))));
        columns.len()
    }

    fn text_width(&self) -> Result<usize> {
        // The odd row out is the one to point at, even if it is the first.
        let widths = self.rows.iter().take(MAX_SIDE).map(|row| row.cells.len());
        let share = |width: &usize| widths.clone().filter(|other| other == width).count();
        let width = widths.clone().rev().max_by_key(share).unwrap_or(0);
        let Some(row) = self.rows.iter().find(|row| row.cells.len() != width) else {
            return Ok(width);
        };
        let own = counted(row.cells.len() as u64, "square");
        let error = self.error_at(
            row.text,
            format!("this row has {own}, but others have {width}"),
        );
        Err(error.help("rows are equally long; start a title or a note with #"))
    }

    fn check_size(&self) -> Result<()> {
        let Some(last) = self.rows.get(MAX_SIDE).or(self.rows.last()) else {
            // Long remarks make rows look like titles.
            self.headings
                .iter()
                .filter_map(|line| line.remark_after(2))
                .try_for_each(|word| self.check_square(word))?;
            let message = format!("`{}` has no rows of map symbols", self.source.name);
            let error = match self.headings.last() {
                Some(last) => self.error_at(
                    last.text,
                    format!("{message}: even this line reads as a heading"),
                ),
                None => Error::input(message),
            };
            return Err(error.help(format!("{LEGEND}; # starts a note")));
        };
        let mut sides = [(self.rows.len(), "rows"), (self.width, "columns")].into_iter();
        sides
            .find(|(size, _)| !(2..=MAX_SIDE).contains(size))
            .map_or(Ok(()), |(size, what)| {
                Err(self.error_at(
                    last.text,
                    format!("a map has 2 to {MAX_SIDE} {what}, but this one has {size}"),
                ))
            })
    }
}

/// Whether labels are letters, or numbers whose last digits all go up, or all go down, by one.
pub(super) fn count_by_one(labels: &[&str]) -> bool {
    let last = |label: &str| label.bytes().last().unwrap_or(0) % 10;
    let steps = || {
        labels
            .windows(2)
            .map(|pair| (10 + last(pair[1]) - last(pair[0])) % 10)
    };
    !is_number(labels[0]) || steps().all(|step| step == 1) || steps().all(|step| step == 9)
}
