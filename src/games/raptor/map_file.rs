//! Reads a map file, as a text editor or a spreadsheet saves it.

use std::sync::Arc;

use super::map::{MAX_SIDE, Map, Square, Thing};
use crate::games::prelude::*;

const SCENERY: [&str; 5] = ["", ".", "^", "T", "~"];
const LEGEND: &str = "a square is * (cache), + (spring), V (site), M (monster) or scenery: . ^ T ~";

/// A line that is not blank or a comment. Its texts are slices of the source, which gives them their places.
struct Line<'a> {
    text: &'a str,
    cells: Vec<&'a str>,
}

pub(super) fn read(source: &Arc<Source>, warnings: &mut Vec<String>) -> Result<Map> {
    let separator = separator(&source.text);
    let mut rows: Vec<Line<'_>> = source.text.lines().filter_map(|line| Line::new(line, separator)).collect();
    let lines = rows.len() - usize::from(source.text.starts_with("sep="));
    let columns = remove_headings(&mut rows, separator.is_some());
    let is_numbered = columns.is_some() || rows.iter().any(|row| is_number(row.cells.first().unwrap_or(&"")));
    if !is_numbered && rows.len() < lines && rows.first().is_some_and(Line::is_empty) {
        warnings.push(format!("in `{}` the empty row under the title counts as a row of scenery", source.file_name()));
    }
    remove_row_numbers(source, &mut rows)?;
    if let (Some(columns), Some(_)) = (columns, separator) {
        // A long title or a note makes a spreadsheet save empty columns past the numbered ones.
        if rows.iter().all(|row| row.cells.iter().skip(columns).all(|cell| cell.is_empty())) {
            rows.iter_mut().for_each(|row| row.cells.truncate(columns));
        }
    }
    let grid = rows.iter().map(|row| row.cells.iter().map(|cell| thing(source, cell)).collect());
    let grid: Vec<Vec<Option<Thing>>> = grid.collect::<Result<_>>()?;
    let mut map = Map { width: check_size(source, &rows)?, height: rows.len(), things: Vec::new() };
    check_comments(source, map.width, separator)?;
    for square @ Square { x, y } in map.squares() {
        map.things.extend(grid[map.height - 1 - usize::from(y)][usize::from(x)].map(|thing| (square, thing)));
    }
    Ok(map)
}

impl<'a> Line<'a> {
    fn new(line: &'a str, separator: Option<char>) -> Option<Self> {
        let (text, is_comment) = line.split_once('#').map_or((line, false), |(text, _)| (text, true));
        let is_blank = if is_comment {
            text.chars().all(|c| c.is_whitespace() || c == '"' || Some(c) == separator)
        } else {
            text.trim().is_empty() && separator.is_none_or(|separator| !text.contains(separator))
        };
        // A spreadsheet quotes some cells, and marks others as text with an apostrophe.
        let unquote = |cell: &'a str| cell.trim().trim_matches('"').trim_start_matches('\'').trim();
        let cells =
            separator.map_or_else(|| plain_cells(text), |separator| text.split(separator).map(unquote).collect());
        (!is_blank).then_some(Self { text, cells })
    }

    fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    /// Whether it is mostly map symbols, so that anything else in it is a mistake rather than a title.
    fn is_row(&self, is_sheet: bool) -> bool {
        let squares = &self.cells[usize::from(self.cells.first().is_some_and(|cell| is_number(cell)))..];
        if !is_sheet {
            return is_mostly_symbols(squares);
        }
        let is_word = |cell: &&str| cell.chars().count() > 1 && !is_run(cell);
        let symbols = self.filled().filter(|cell| is_symbol(cell)).count();
        !squares.first().is_some_and(is_word) || symbols >= self.filled().filter(is_word).count()
    }

    /// How many columns it numbers, if it is a line of column numbers or letters.
    fn ruler(&self) -> Option<usize> {
        let filled: Vec<&str> = self.filled().collect();
        let has_corner = filled.first().is_some_and(|cell| !is_number(cell) && !is_symbol(cell) && *cell != "A");
        let labels = &filled[usize::from(has_corner)..];
        let are_letters =
            labels.len() > 1 && labels.iter().zip('A'..='Z').all(|(label, letter)| label.chars().eq([letter]));
        let are_numbers =
            labels.iter().all(|label| is_number(label)) && (labels.len() > 1 || self.cells.len() == 1 && !has_corner);
        // A row of scenery with its number at both ends.
        let is_empty_row = matches!(filled[..], [first, last] if first == last && self.cells.len() > 2);
        (!is_empty_row && (are_letters || are_numbers)).then_some(labels.len())
    }
}

/// Each character but for spaces; a run of digits is one cell.
fn plain_cells(text: &str) -> Vec<&str> {
    let (mut cells, mut rest) = (Vec::new(), text.trim().trim_matches('"').trim_start());
    while let Some(first) = rest.chars().next() {
        let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let (cell, after) = rest.split_at(digits.max(first.len_utf8()));
        cells.push(cell);
        rest = after.trim_start();
    }
    cells
}

/// What divides the cells, if the file is from a spreadsheet.
fn separator(text: &str) -> Option<char> {
    let rows_with = |separator: char| {
        let lines = text.lines().filter_map(|line| Line::new(line, Some(separator)));
        let (runs, others): (Vec<_>, Vec<_>) = lines.partition(|line| line.filled().any(is_run));
        let rows = others.iter().filter(|line| line.cells.len() > 1 && line.is_row(true));
        // Stray tabs between rows of text make no spreadsheet.
        let rows = rows.filter(|line| runs.is_empty() || !line.text.trim().is_empty()).count();
        (rows > runs.len()).then_some((rows, separator))
    };
    ['\t', ';', ','].into_iter().filter_map(rows_with).max().map(|(_, separator)| separator)
}

/// Removes the title and the column numbers, and returns how many columns those count.
fn remove_headings(rows: &mut Vec<Line<'_>>, is_sheet: bool) -> Option<usize> {
    let first_filled = rows.iter().position(|row| row.ruler().is_none() && row.is_row(is_sheet) && !row.is_empty());
    let above = &rows[..first_filled.unwrap_or(rows.len())];
    let mut columns = above.iter().filter_map(Line::ruler).next_back();
    // An empty row above a title or the numbers is not part of the map.
    let headings = above.iter().rposition(|row| !row.is_empty());
    rows.drain(..headings.map_or(0, |last| last + 1));
    while let Some(last) = rows.iter().rposition(|row| !row.is_empty())
        && let Some(count) = rows[last].ruler()
    {
        columns = columns.or(Some(count));
        rows.truncate(last);
    }
    columns
}

/// Row numbers may run either way: north is at the top all the same.
fn remove_row_numbers(source: &Arc<Source>, rows: &mut Vec<Line<'_>>) -> Result<()> {
    let number = |row: &Line<'_>| row.cells.first().filter(|cell| is_number(cell))?.parse::<i64>().ok();
    if rows.iter().filter_map(number).count() * 2 <= rows.iter().filter(|row| !row.is_empty()).count() {
        return Ok(());
    }
    rows.retain(|row| !row.is_empty());
    let (mut previous, mut step) = (None, None);
    for row in rows {
        let this = number(row)
            .ok_or_else(|| error_at(source, row.text, "this row has no number, but the others do".into()))?;
        if let Some(previous) = previous.replace(this)
            && ((this - previous).abs() != 1 || *step.get_or_insert(this - previous) != this - previous)
        {
            let error = error_at(source, row.cells[0], format!("row {this} follows row {previous}"));
            return Err(error.help("is a row missing? Row numbers go up or down by one"));
        }
        let label = row.cells.remove(0);
        row.cells.pop_if(|last| *last == label);
    }
    Ok(())
}

fn thing(source: &Arc<Source>, cell: &str) -> Result<Option<Thing>> {
    if is_symbol(cell) {
        return Ok(symbol(cell));
    }
    Err(error_at(source, cell, format!("`{cell}` is not a map symbol")).help(match cell {
        "…" => "an editor has made one character of three dots; type `...` again".into(),
        "“" | "”" | "‘" | "’" => "this is a curly quote; a map needs no quotes".into(),
        _ if is_run(cell) => "a cell holds one square".into(),
        _ => format!("{LEGEND}; a note starts with #"),
    }))
}

/// Returns the width.
fn check_size(source: &Arc<Source>, rows: &[Line<'_>]) -> Result<usize> {
    let Some(last) = rows.get(MAX_SIDE).or(rows.last()) else {
        return Err(Error::input(format!("`{}` has no rows of map symbols", source.name)).help(LEGEND));
    };
    let outside = |row: &Line<'_>, size: usize, what: &str| {
        error_at(source, row.text, format!("a map has 2 to {MAX_SIDE} {what}, but this one has {size}"))
    };
    if !(2..=MAX_SIDE).contains(&rows.len()) {
        return Err(outside(last, rows.len(), "rows"));
    }
    // The odd row out is the one to point at, even if it is the first.
    let widths = rows.iter().map(|row| row.cells.len());
    let width =
        widths.clone().rev().max_by_key(|&width| widths.clone().filter(|&other| other == width).count()).unwrap_or(0);
    if let Some(row) = rows.iter().find(|row| row.cells.len() != width) {
        let message = format!("this row has {} squares, but others have {width}", row.cells.len());
        return Err(error_at(source, row.text, message).help("rows are equally long; start a title or a note with #"));
    }
    if (2..=MAX_SIDE).contains(&width) { Ok(width) } else { Err(outside(last, width, "columns")) }
}

/// A row whose first square is `#`, drawn for a wall, would otherwise vanish as a comment.
fn check_comments(source: &Arc<Source>, width: usize, separator: Option<char>) -> Result<()> {
    for line in source.text.lines().map(str::trim_start).filter(|line| line.starts_with('#')) {
        let cells = separator.map_or_else(|| plain_cells(line), |separator| line.split(separator).collect());
        let squares = cells.iter().filter(|cell| is_symbol(cell) && !cell.is_empty()).count();
        if cells.len() == width && squares > 1 && cells.iter().all(|cell| is_symbol(cell) || *cell == "#") {
            return Err(error_at(source, &line[..1], "`#` starts a comment, but this line looks like a row".into())
                .help(LEGEND));
        }
    }
    Ok(())
}

fn symbol(cell: &str) -> Option<Thing> {
    Thing::ALL.into_iter().find(|thing| cell.chars().map(|c| c.to_ascii_uppercase()).eq([thing.symbol()]))
}

fn is_symbol(cell: &str) -> bool {
    SCENERY.iter().any(|scenery| scenery.eq_ignore_ascii_case(cell)) || symbol(cell).is_some()
}

fn is_mostly_symbols(cells: &[&str]) -> bool {
    !cells.is_empty() && cells.iter().filter(|cell| is_symbol(cell) || **cell == "…").count() * 2 >= cells.len()
}

/// Whether a cell holds several squares.
fn is_run(cell: &str) -> bool {
    cell.chars().count() > 1 && is_mostly_symbols(&plain_cells(cell))
}

fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}

/// `part` is a slice of the source.
fn error_at(source: &Arc<Source>, part: &str, message: String) -> Error {
    let start = part.as_ptr().addr() - source.text.as_ptr().addr();
    Error::input(message).at(&Place::new(source, start..start + part.len()))
}
