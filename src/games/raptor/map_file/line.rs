//! One line of a map file: its cells, its comment, and what it is if it is not a row.

use crate::games::raptor::map::Thing;

const SCENERY: [&str; 4] = [".", "^", "T", "~"];

/// Its texts are slices of the file, which gives them their places.
#[derive(Clone)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// What comes before the comment.
    pub text: &'a str,
    /// A sheet's cells may be empty.
    pub cells: Vec<&'a str>,
    /// From the first `#` on.
    pub comment: Option<&'a str>,
}

/// What divides the cells, if the file is a sheet: more of its lines must be cut into squares than
/// run them together.
pub(super) fn separator(text: &str) -> Option<char> {
    let rows_with = |separator: char| {
        let lines = || text.lines().map(|line| Line::new(0, line, Some(separator)));
        let runs = lines().filter(|line| line.filled().any(is_run)).count();
        let is_square = |cell: &str| cell.chars().count() == 1 || is_number(cell);
        // Stray tabs between rows of text make no sheet.
        let is_cut =
            |line: &Line<'_>| line.cells.len() > 1 && (runs == 0 || !line.text.trim().is_empty());
        // A row with a remark in it is refused later, at that remark. For that it must be read as a
        // row.
        let has_remark = |line: &Line<'_>| {
            let squares = line
                .cells
                .iter()
                .filter(|cell| cell.is_empty() || is_symbol(cell))
                .count();
            runs == 0 && squares >= 2
        };
        let rows = lines()
            .filter(|line| is_cut(line) && (line.filled().all(is_square) || has_remark(line)))
            .count();
        (rows > runs).then_some((rows, separator))
    };
    ['\t', ';', ',']
        .into_iter()
        .filter_map(rows_with)
        .max()
        .map(|(_, separator)| separator)
}

impl<'a> Line<'a> {
    pub fn new(number: usize, line: &'a str, separator: Option<char>) -> Self {
        let (text, comment) = line
            .find('#')
            .map_or((line, None), |at| (&line[..at], Some(&line[at..])));
        let mut cells = cells(text, separator);
        // A cell that holds only a comment is no square, and nor is the one cell of a blank line.
        if comment.is_some() || cells.len() == 1 {
            cells.pop_if(|cell| cell.is_empty());
        }
        Self {
            number,
            text,
            cells,
            comment,
        }
    }

    pub fn filled(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.cells.iter().copied().filter(|cell| !cell.is_empty())
    }

    pub fn is_filled(&self) -> bool {
        self.filled().next().is_some()
    }

    pub fn is_blank(&self) -> bool {
        self.cells.is_empty() && self.comment.is_none()
    }

    pub fn is_comment(&self) -> bool {
        self.comment.is_some() && !self.is_filled()
    }

    /// Whether it reads as words or an underline, and not as squares with a mistake among them.
    pub fn is_title(&self, is_sheet: bool) -> bool {
        let cells =
            &self.cells[usize::from(self.cells.first().is_some_and(|cell| is_number(cell)))..];
        let has_symbol = |text: &str| characters(text).into_iter().any(is_symbol);
        if !is_sheet {
            let is_underline = !has_symbol(self.text) && !self.text.contains(char::is_alphabetic);
            return !is_mostly_symbols(cells) && (has_word(self.text) || is_underline);
        }
        let is_prose =
            |cell: &&str| has_word(cell) || cell.chars().count() > 1 && !has_symbol(cell);
        let mut words: Vec<String> = self
            .filled()
            .filter(|cell| has_word(cell))
            .map(str::to_lowercase)
            .collect();
        words.sort();
        let names_things = words.len() > 1 && words.iter().any(|word| names_thing(word));
        let repeats = words.windows(2).any(|pair| pair[0] == pair[1]);
        // LibreOffice writes some errors as `Err:502`.
        let is_error = self.filled().any(|cell| cell.starts_with("Err:"));
        cells.first().is_some_and(is_prose)
            && !is_error
            && !self.filled().any(is_symbol)
            && !names_things
            && !repeats
    }

    /// In text: the words that follow at least `squares` squares, if that is what the line holds.
    pub fn remark_after(&self, squares: usize) -> Option<&'a str> {
        let is_marks = |word: &str| is_number(word) || characters(word).into_iter().all(is_symbol);
        let remark = self.text.split_whitespace().find(|word| !is_marks(word))?;
        let before = &self.text[..remark.as_ptr().addr() - self.text.as_ptr().addr()];
        (characters(before)
            .into_iter()
            .filter(|cell| is_symbol(cell))
            .count()
            >= squares)
            .then_some(remark)
    }

    /// Its numbers or letters, if it labels the columns. Anything may stand in its corner.
    pub fn column_labels(&self, is_sheet: bool) -> Option<Vec<&'a str>> {
        let filled: Vec<&str> = self.filled().collect();
        let has_corner = filled
            .first()
            .is_some_and(|cell| !is_number(cell) && !is_symbol(cell) && *cell != "A");
        let labels = match filled[..] {
            [digits] if !is_sheet => characters(digits),
            // An empty row, numbered at both ends.
            [first, last] if first == last && self.cells.len() > 2 => return None,
            _ => filled[usize::from(has_corner)..].to_vec(),
        };
        let are_letters = labels
            .iter()
            .zip('A'..='Z')
            .all(|(label, letter)| label.chars().eq([letter]));
        (labels.len() > 1 && (are_letters || labels.iter().all(|label| is_number(label))))
            .then_some(labels)
    }
}

/// A sheet's cells, without the quotes and apostrophes that spreadsheets add; or else each
/// character but for spaces, with a run of digits as one.
pub(super) fn cells(text: &str, separator: Option<char>) -> Vec<&str> {
    if let Some(separator) = separator {
        return text
            .split(separator)
            .map(|cell| {
                cell.trim()
                    .trim_matches('"')
                    .trim_start_matches('\'')
                    .trim()
            })
            .collect();
    }
    let (mut cells, mut rest) = (Vec::new(), text.trim().trim_matches('"').trim_start());
    while let Some(first) = rest.chars().next() {
        let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let (cell, after) = rest.split_at(digits.max(first.len_utf8()));
        cells.push(cell);
        rest = after.trim_start();
    }
    cells
}

/// Each one but for spaces.
pub(super) fn characters(text: &str) -> Vec<&str> {
    text.matches(|c: char| !c.is_whitespace()).collect()
}

pub(super) fn thing(cell: &str) -> Option<Thing> {
    Thing::ALL.into_iter().find(|thing| {
        cell.chars()
            .map(|c| c.to_ascii_uppercase())
            .eq([thing.symbol()])
    })
}

pub(super) fn names_thing(word: &str) -> bool {
    Thing::ALL
        .iter()
        .any(|thing| thing.name().eq_ignore_ascii_case(word))
}

pub(super) fn is_symbol(cell: &str) -> bool {
    SCENERY
        .iter()
        .any(|scenery| scenery.eq_ignore_ascii_case(cell))
        || thing(cell).is_some()
}

/// Editors make one character of three dots.
pub(super) fn is_mostly_symbols(cells: &[&str]) -> bool {
    !cells.is_empty()
        && cells
            .iter()
            .filter(|cell| is_symbol(cell) || **cell == "…")
            .count()
            * 2
            >= cells.len()
}

/// Whether a cell holds several squares.
pub(super) fn is_run(cell: &str) -> bool {
    cell.chars().count() > 1 && is_mostly_symbols(&cells(cell, None)) && !has_word(cell)
}

/// Whether two different letters stand together, and are not both map symbols.
pub(super) fn has_word(text: &str) -> bool {
    let is_word = |letters: &[&str]| {
        letters[0] != letters[1] && !letters.iter().all(|letter| is_symbol(letter))
    };
    text.split(|c: char| !c.is_alphabetic())
        .any(|letters| characters(letters).windows(2).any(is_word))
}

pub(super) fn is_number(cell: &str) -> bool {
    !cell.is_empty() && cell.bytes().all(|byte| byte.is_ascii_digit())
}
