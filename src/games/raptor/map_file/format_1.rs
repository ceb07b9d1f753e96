//! How release 0.1.0 read a map. Its results and shards hold maps as raw text, and their games were
//! played on this reading, right or wrong. Nothing in this file may follow later changes.

const SYMBOLS: [&str; 9] = ["", ".", "^", "T", "~", "*", "+", "V", "M"];

/// A line that is not blank or a comment.
struct Line<'a> {
    text: &'a str,
    cells: Vec<&'a str>,
}

/// The rows as symbols, with `.` for all scenery; `None` if they make no map.
pub(super) fn plain_text(text: &str) -> Option<String> {
    let separator = separator(text);
    let mut rows: Vec<Line<'_>> = text
        .lines()
        .filter_map(|line| Line::new(line, separator))
        .collect();
    let columns = remove_headings(&mut rows, separator.is_some());
    remove_row_numbers(&mut rows);
    if let (Some(columns), Some(_)) = (columns, separator)
        && rows
            .iter()
            .all(|row| row.cells.iter().skip(columns).all(|cell| cell.is_empty()))
    {
        rows.iter_mut().for_each(|row| row.cells.truncate(columns));
    }
    let width = rows.first()?.cells.len();
    let is_map = rows
        .iter()
        .all(|row| row.cells.len() == width && row.cells.iter().all(|cell| is_symbol(cell)));
    let square = |cell: &&str| {
        *SYMBOLS[5..]
            .iter()
            .find(|thing| thing.eq_ignore_ascii_case(cell))
            .unwrap_or(&".")
    };
    is_map.then(|| {
        rows.iter()
            .flat_map(|row| row.cells.iter().map(square).chain(["\n"]))
            .collect()
    })
}

impl<'a> Line<'a> {
    fn new(line: &'a str, separator: Option<char>) -> Option<Self> {
        let (text, is_comment) = line
            .split_once('#')
            .map_or((line, false), |(text, _)| (text, true));
        let is_blank = if is_comment {
            text.chars()
                .all(|c| c.is_whitespace() || c == '"' || Some(c) == separator)
        } else {
            text.trim().is_empty() && separator.is_none_or(|separator| !text.contains(separator))
        };
        // A spreadsheet quotes some cells, and marks others as text with an apostrophe.
        let unquote = |cell: &'a str| {
            cell.trim()
                .trim_matches('"')
                .trim_start_matches('\'')
                .trim()
        };
        let cells = separator.map_or_else(
            || plain_cells(text),
            |separator| text.split(separator).map(unquote).collect(),
        );
        (!is_blank).then_some(Self { text, cells })
    }

    fn filled(&self) -> impl Iterator<Item = &'a str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    /// Whether it is mostly map symbols, so that anything else in it is a mistake rather than a
    /// title.
    fn is_row(&self, is_sheet: bool) -> bool {
        let squares =
            &self.cells[usize::from(self.cells.first().is_some_and(|cell| is_number(cell)))..];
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
        let has_corner = filled
            .first()
            .is_some_and(|cell| !is_number(cell) && !is_symbol(cell) && *cell != "A");
        let labels = &filled[usize::from(has_corner)..];
        let are_letters = labels.len() > 1
            && labels
                .iter()
                .zip('A'..='Z')
                .all(|(label, letter)| label.chars().eq([letter]));
        let are_numbers = labels.iter().all(|label| is_number(label))
            && (labels.len() > 1 || self.cells.len() == 1 && !has_corner);
        // A row of scenery with its number at both ends.
        let is_empty_row =
            matches!(filled[..], [first, last] if first == last && self.cells.len() > 2);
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
        let lines = text
            .lines()
            .filter_map(|line| Line::new(line, Some(separator)));
        let (runs, others): (Vec<_>, Vec<_>) = lines.partition(|line| line.filled().any(is_run));
        let rows = others
            .iter()
            .filter(|line| line.cells.len() > 1 && line.is_row(true));
        // Stray tabs between rows of text make no spreadsheet.
        let rows = rows
            .filter(|line| runs.is_empty() || !line.text.trim().is_empty())
            .count();
        (rows > runs.len()).then_some((rows, separator))
    };
    ['\t', ';', ',']
        .into_iter()
        .filter_map(rows_with)
        .max()
        .map(|(_, separator)| separator)
}

/// Removes the title and the column numbers, and returns how many columns those count.
fn remove_headings(rows: &mut Vec<Line<'_>>, is_sheet: bool) -> Option<usize> {
    let first_filled = rows
        .iter()
        .position(|row| row.ruler().is_none() && row.is_row(is_sheet) && !row.is_empty());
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

fn remove_row_numbers(rows: &mut Vec<Line<'_>>) {
    let numbered = rows
        .iter()
        .filter(|row| row.cells.first().is_some_and(|cell| is_number(cell)))
        .count();
    if numbered * 2 > rows.iter().filter(|row| !row.is_empty()).count() {
        rows.retain(|row| !row.is_empty());
        for row in rows {
            let label = row.cells.remove(0);
            row.cells.pop_if(|last| *last == label);
        }
    }
}

fn is_symbol(cell: &str) -> bool {
    SYMBOLS
        .iter()
        .any(|symbol| symbol.eq_ignore_ascii_case(cell))
}

fn is_mostly_symbols(cells: &[&str]) -> bool {
    !cells.is_empty()
        && cells
            .iter()
            .filter(|cell| is_symbol(cell) || **cell == "…")
            .count()
            * 2
            >= cells.len()
}

/// Whether a cell holds several squares.
fn is_run(cell: &str) -> bool {
    cell.chars().count() > 1 && is_mostly_symbols(&plain_cells(cell))
}

fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}
