//! Reads a sheet: a CSV file with a row for each object of one of the game file's dataclasses.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::error::{Error, Place, Result, Source};
use crate::model::KeyCell;
use crate::python::{ClassOutline, EnumOutline, FieldOutline, Kind, Literal};
use crate::text::listed_names;

/// The characters that spreadsheets put between cells. A tie goes to the earlier one.
const SEPARATORS: [u8; 3] = *b",;\t";

/// The most rows in a sheet. Each number is a key, which every result lists, so we chose a limit by
/// judgement that is well above the number of different cards in a large game.
const MAX_ROWS: usize = 2_000;

/// How far down the headings may be. We chose enough for a title with a few notes.
const LINES_SEARCHED_FOR_HEADINGS: usize = 20;

/// What people call a row that sums up a sheet, in the form that [`key_word`] gives.
const SUMMARY_ROW_NAMES: [&str; 5] = ["total", "totals", "subtotal", "grand_total", "sum"];

pub(super) struct Sheet {
    pub rows: Vec<SheetRow>,
}

pub(super) struct SheetRow {
    /// The row's first cell, as it is written.
    pub title: String,
    /// One cell for each field of the dataclass, in the order of the fields.
    pub cells: Vec<SheetCell>,
}

pub(super) struct SheetCell {
    /// The value, of its field's kind. It is `None` if the cell is empty and the field's default is
    /// not a literal.
    pub value: Option<Literal>,
    /// If the value is a number: its key without the sheet's name, as in `gold_mine.cost`.
    pub key: Option<String>,
    pub place: Place,
    /// Where another number would be written. It is `None` if the row has no such cell, or if the
    /// cell is the row's name.
    pub writable: Option<KeyCell>,
}

/// A cell as the file has it, without its quotes or the spaces around it.
struct WrittenCell {
    text: String,
    place: Place,
}

/// What is needed to read any row of one sheet.
struct Layout<'a> {
    class_name: &'a str,
    fields: &'a [FieldOutline],
    headings: &'a [WrittenCell],
    /// The column of each field. It is `None` if the sheet has no such column.
    columns: Vec<Option<usize>>,
    separator: u8,
}

/// Reads the rows of `source` as objects of the dataclass `class`.
pub(super) fn read(source: &Arc<Source>, class_name: &str, class: &ClassOutline) -> Result<Sheet> {
    let (separator, start) = find_separator(&source.text, &class.fields);
    let mut lines = split_into_cells(source, separator, start)?;
    drop_rows_above_headings(&mut lines, &class.fields);
    drop_empty_first_columns(&mut lines);
    let Some((headings, lines)) = lines.split_first() else {
        let names = class.fields.iter().map(|field| &field.name);
        return Err(
            Error::input(format!("`{}` is empty", source.name)).help(format!(
                "its first row holds the headings, such as {}",
                listed_names(names, "and")
            )),
        );
    };
    let layout = Layout {
        class_name,
        fields: &class.fields,
        headings,
        columns: find_columns(headings, class_name, &class.fields)?,
        separator,
    };
    if lines.is_empty() {
        let message = format!("`{}` has headings, but no rows under them", source.name);
        return Err(Error::input(message).at(&whole_line(headings)));
    }
    if let Some(extra) = lines.get(MAX_ROWS) {
        let message = format!("the sheet has more than {MAX_ROWS} rows, which is the limit");
        return Err(Error::input(message).at(&extra[0].place));
    }
    check_row_names(lines)?;
    let mut rows = Vec::new();
    for line in lines {
        rows.push(layout.read_row(line)?);
    }
    Ok(Sheet { rows })
}

/// `text` as a part of a key: in lower case, with `_` for spaces.
pub(super) fn key_word(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join("_").to_lowercase()
}

/// The form in which a heading or a cell is compared with a name in the game file, which cannot
/// have a space or a hyphen.
fn comparable(text: &str) -> String {
    key_word(&text.replace(['-', '_'], " "))
}

/// The character between the cells, and the offset at which the cells start. Excel names the
/// character in a first line such as `sep=;`. Otherwise it is the one that splits an early line
/// into the most names of fields, or else into the most cells.
fn find_separator(text: &str, fields: &[FieldOutline]) -> (u8, usize) {
    if let [b's', b'e', b'p', b'=', separator, b'\n', ..] = text.as_bytes() {
        return (*separator, "sep=;\n".len());
    }
    let mut best = (SEPARATORS[0], (0, 0));
    for line in text.lines().take(LINES_SEARCHED_FOR_HEADINGS) {
        let line = line.replace('"', "");
        for separator in SEPARATORS {
            let cells: Vec<&str> = line.split(char::from(separator)).collect();
            let score = (count_named_fields(&cells, fields), cells.len());
            if score > best.1 {
                best = (separator, score);
            }
        }
    }
    (best.0, 0)
}

/// How many of `fields` have their name among `cells`.
fn count_named_fields(cells: &[&str], fields: &[FieldOutline]) -> usize {
    let names: Vec<String> = cells.iter().map(|cell| comparable(cell)).collect();
    let named = fields
        .iter()
        .filter(|field| names.contains(&comparable(&field.name)));
    named.count()
}

/// Removes any title and notes above the headings, which are the first row that names the most
/// fields.
fn drop_rows_above_headings(lines: &mut Vec<Vec<WrittenCell>>, fields: &[FieldOutline]) {
    let mut headings_row = 0;
    let mut most_named = 0;
    for (row, line) in lines.iter().enumerate().take(LINES_SEARCHED_FOR_HEADINGS) {
        let cells: Vec<&str> = line.iter().map(|cell| cell.text.as_str()).collect();
        let named = count_named_fields(&cells, fields);
        if named > most_named {
            most_named = named;
            headings_row = row;
        }
    }
    lines.drain(..headings_row);
}

/// The cells of each row from the offset `start` on. Rows with nothing in them are left out.
fn split_into_cells(
    source: &Arc<Source>,
    separator: u8,
    start: usize,
) -> Result<Vec<Vec<WrittenCell>>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(&source.text.as_bytes()[start..]);
    let mut lines = Vec::new();
    let mut record = csv::StringRecord::new();
    loop {
        let row_start = start + reader.position().byte() as usize;
        let has_row = reader
            .read_record(&mut record)
            .map_err(|error| Error::input(format!("cannot read `{}`: {error}", source.name)))?;
        if !has_row {
            return Ok(lines);
        }
        let row_end = start + reader.position().byte() as usize;
        let cells = locate_cells(source, &record, row_start..row_end)?;
        if cells.iter().any(|cell| !cell.text.is_empty()) {
            lines.push(cells);
        }
    }
}

/// Pairs each cell of `record` with its place, given the bytes of the file that it was read from.
/// The csv crate tells only where a whole row is.
fn locate_cells(
    source: &Arc<Source>,
    record: &csv::StringRecord,
    row: Range<usize>,
) -> Result<Vec<WrittenCell>> {
    let row_text = source.text[row.clone()].trim_start_matches('\n');
    let mut start = row.end - row_text.len();
    let mut cells = Vec::new();
    for text in record {
        let rest = source.text.get(start..row.end).unwrap_or_default();
        let mut length = text.len();
        if rest.starts_with('"') {
            let quoted = format!("\"{}\"", text.trim_end().replace('"', "\"\""));
            let padded = format!("\"{}\"", text.replace('"', "\"\""));
            if !rest.starts_with(&quoted) && !rest.starts_with(&padded) {
                return Err(stray_quote_error(&Place::new(source, start..start + 1)));
            }
            length = padded.len();
        }
        cells.push(WrittenCell {
            text: text.trim().into(),
            place: Place::new(source, start..start + length),
        });
        start += length + 1;
    }
    Ok(cells)
}

fn stray_quote_error(place: &Place) -> Error {
    Error::input("this cell starts with a quotation mark, but does not end with one")
        .at(place)
        .help("put the whole cell in quotation marks, and write any within it twice")
}

/// Removes the columns that are left of the table, if it does not start in the first one.
fn drop_empty_first_columns(lines: &mut [Vec<WrittenCell>]) {
    let first_filled = |line: &Vec<WrittenCell>| line.iter().position(|cell| !cell.text.is_empty());
    let margin = lines.iter().filter_map(first_filled).min().unwrap_or(0);
    for line in lines {
        line.drain(..margin);
    }
}

fn whole_line(cells: &[WrittenCell]) -> Place {
    let first = &cells[0].place;
    let last = &cells[cells.len() - 1].place;
    Place::new(&first.source, first.span.start..last.span.end)
}

/// The column of each field. A field may lack a column only if it has a default.
fn find_columns(
    headings: &[WrittenCell],
    class_name: &str,
    fields: &[FieldOutline],
) -> Result<Vec<Option<usize>>> {
    let names: Vec<String> = headings.iter().map(|cell| comparable(&cell.text)).collect();
    let mut columns = Vec::new();
    for field in fields {
        let wanted = comparable(&field.name);
        let mut matches = (0..names.len()).filter(|&column| names[column] == wanted);
        let column = matches.next();
        if let (Some(first), Some(second)) = (column, matches.next()) {
            let message = format!("two columns are headed `{}`", headings[second].text);
            return Err(Error::input(message)
                .at(&headings[second].place)
                .also_at(&headings[first].place, "the first")
                .help("rename or remove one of them"));
        }
        if column.is_none() && !field.has_default {
            return Err(missing_column_error(headings, class_name, field));
        }
        columns.push(column);
    }
    check_no_heading_is_misspelt(headings, fields, &columns)?;
    Ok(columns)
}

/// Fails if a column that would be ignored is headed almost as a field that has no column, which
/// would silently take its default in every row.
fn check_no_heading_is_misspelt(
    headings: &[WrittenCell],
    fields: &[FieldOutline],
    columns: &[Option<usize>],
) -> Result<()> {
    for (column, heading) in headings.iter().enumerate() {
        if columns.contains(&Some(column)) {
            continue;
        }
        for (field, own_column) in fields.iter().zip(columns) {
            if own_column.is_none() && is_almost(&heading.text, &field.name) {
                let message = format!(
                    "the heading `{}` is almost the field `{}`, which has no column",
                    heading.text, field.name
                );
                return Err(Error::input(message)
                    .at(&heading.place)
                    .also_at(&field.place, "the field")
                    .help("spell them alike, or give the column a clearly different heading"));
            }
        }
    }
    Ok(())
}

/// Whether `heading` is `name` with a remark in brackets or a question mark, or, unless the name is
/// short, with one slip of a letter.
fn is_almost(heading: &str, name: &str) -> bool {
    let without_remark = heading.split(['(', '[', '?']).next().unwrap_or(heading);
    let allowed_slips = usize::from(name.len() >= 4);
    strsim::damerau_levenshtein(&comparable(without_remark), &comparable(name)) <= allowed_slips
}

fn missing_column_error(headings: &[WrittenCell], class_name: &str, field: &FieldOutline) -> Error {
    let name = &field.name;
    Error::input(format!("the sheet has no column headed `{name}`"))
        .at(&whole_line(headings))
        .label("these were taken for the headings")
        .also_at(&field.place, format!("each `{class_name}` needs one"))
        .help("add the column or correct its heading, or give the field a default")
}

/// Fails unless the first cell of each row gives it a name of its own that can be part of a key.
fn check_row_names(lines: &[Vec<WrittenCell>]) -> Result<()> {
    let mut earlier_rows: HashMap<String, &Place> = HashMap::new();
    for line in lines {
        let WrittenCell { text, place } = &line[0];
        if text.is_empty() {
            return Err(Error::input("this row has no name")
                .at(&whole_line(line))
                .help("the first column names each row; fill it in, or remove the row"));
        }
        if text.contains('=') {
            return Err(Error::input("a row's name cannot have `=` in it")
                .at(place)
                .help("the name is part of keys, which are set as `KEY=VALUE`"));
        }
        if SUMMARY_ROW_NAMES.contains(&key_word(text).trim_end_matches(':')) {
            return Err(
                Error::input(format!("the row `{text}` seems to sum up the others"))
                    .at(place)
                    .help("every row becomes a thing in the game, so remove it, or rename it"),
            );
        }
        if let Some(earlier) = earlier_rows.insert(key_word(text), place) {
            return Err(Error::input(format!("two rows are named `{text}`"))
                .at(place)
                .also_at(earlier, "the first")
                .help(
                    "the first column names each row; for several of one thing, add a column \
                     such as `copies`",
                ));
        }
    }
    Ok(())
}

impl Layout<'_> {
    fn read_row(&self, line: &[WrittenCell]) -> Result<SheetRow> {
        self.check_width(line)?;
        let title = &line[0].text;
        let mut cells = Vec::new();
        for (field, column) in self.fields.iter().zip(&self.columns) {
            let cell = column.and_then(|column| line.get(column));
            let place = cell.map_or_else(|| whole_line(line), |cell| cell.place.clone());
            let value = match cell {
                Some(cell) if !cell.text.is_empty() => {
                    Some(self.read_value(field, &field.kind, cell)?)
                }
                _ => self.value_if_empty(field, title, &place)?,
            };
            let is_number = matches!(value, Some(Literal::Whole(_) | Literal::Float(_)));
            let key = is_number.then(|| format!("{}.{}", key_word(title), key_word(&field.name)));
            let writable = cell.filter(|_| *column != Some(0)).map(|cell| KeyCell {
                place: cell.place.clone(),
                has_decimal_comma: self.has_decimal_comma(cell),
            });
            cells.push(SheetCell {
                value,
                key,
                place,
                writable,
            });
        }
        Ok(SheetRow {
            title: title.clone(),
            cells,
        })
    }

    /// Spreadsheets that write decimal commas put semicolons between cells.
    fn has_decimal_comma(&self, cell: &WrittenCell) -> bool {
        cell.text.contains(',') || (self.separator == b';' && !cell.text.contains('.'))
    }

    /// Fails if the row is filled beyond the headings, since its cells may then have slipped into
    /// the wrong columns.
    fn check_width(&self, line: &[WrittenCell]) -> Result<()> {
        let mut beyond = line.iter().skip(self.headings.len());
        let Some(extra) = beyond.find(|cell| !cell.text.is_empty()) else {
            return Ok(());
        };
        Err(Error::input("this row has more cells than there are headings")
            .at(&extra.place)
            .help(format!(
                "give the column a heading, or put quotation marks around a cell that has `{}` in \
                 it",
                char::from(self.separator).escape_default()
            )))
    }

    fn value_if_empty(
        &self,
        field: &FieldOutline,
        title: &str,
        place: &Place,
    ) -> Result<Option<Literal>> {
        if field.has_default {
            return Ok(match &field.default {
                Some(Literal::Whole(whole)) if holds_floats(&field.kind) => {
                    Some(Literal::Float(*whole as f64))
                }
                default => default.clone(),
            });
        }
        if matches!(field.kind, Kind::Optional(_)) {
            return Ok(Some(Literal::None));
        }
        let name = &field.name;
        Err(Error::input(format!("`{title}` has no `{name}`"))
            .at(place)
            .also_at(&field.place, "this field has no default")
            .help("fill in the cell, or give the field a default for empty cells"))
    }

    /// Reads a cell that is not empty as a value of `kind`.
    fn read_value(&self, field: &FieldOutline, kind: &Kind, cell: &WrittenCell) -> Result<Literal> {
        let text = cell.text.as_str();
        let mismatch = |expected: &str| {
            let message = format!("`{}` must be {expected}, but it is `{text}`", field.name);
            Error::input(message).at(&cell.place)
        };
        match kind {
            Kind::Word(_) => Ok(Literal::Word(text.into())),
            Kind::Truth => match parse_truth(text) {
                Some(truth) => Ok(Literal::Truth(truth)),
                None => Err(mismatch("TRUE or FALSE")),
            },
            Kind::Whole | Kind::Float => {
                let Some(digits) = self.plain_number(cell)? else {
                    return Err(mismatch("a number"));
                };
                if matches!(kind, Kind::Float) {
                    return Ok(Literal::Float(parse_float(&digits)));
                }
                match parse_whole(&digits) {
                    Some(whole) => Ok(Literal::Whole(whole)),
                    None => Err(mismatch("a whole number")
                        .also_at(&field.place, "for fractions, make this a `float`")),
                }
            }
            Kind::Enum(outline) => match find_member(outline, text) {
                Some(member) => Ok(Literal::Member(outline.class.clone(), member.into())),
                None => {
                    let names = outline.members.iter().map(|(name, _)| name);
                    Err(mismatch(&format!("a `{}`", outline.class)).suggest(text, names))
                }
            },
            Kind::Optional(inner) => match self.read_value(field, inner, cell) {
                Err(_) if text.eq_ignore_ascii_case("none") => Ok(Literal::None),
                value => value,
            },
            Kind::None | Kind::Object { .. } | Kind::Other(_) => {
                let message = format!(
                    "a cell cannot fill the field `{}` of `{}`",
                    field.name, self.class_name
                );
                Err(Error::input(message)
                    .at(&cell.place)
                    .also_at(&field.place, "the field")
                    .help("a column fills an `int`, a `float`, a `bool`, a `str` or an enum"))
            }
        }
    }

    /// The cell's number as Rust writes one, or `None` if it holds no finite number. A comma is
    /// taken for the decimal mark, except where it might be grouping thousands.
    fn plain_number(&self, cell: &WrittenCell) -> Result<Option<String>> {
        let text = cell.text.replace('\u{2212}', "-");
        let (text, is_percentage) = match text.strip_suffix('%') {
            Some(number) => (number.trim_end(), true),
            None => (text.as_str(), false),
        };
        // Spreadsheets that write decimal commas put semicolons between cells, and group thousands
        // with points.
        let doubtful_marks: &[char] = match self.separator {
            b';' => &[',', '.'],
            _ => &[','],
        };
        if may_group_thousands(text, doubtful_marks) {
            let message = format!("`{text}` might be in thousands, or might have decimals");
            return Err(Error::input(message).at(&cell.place).help(format!(
                "write `{}` for thousands, or `{text}0` for decimals",
                text.replace([',', '.'], "")
            )));
        }
        let mut digits = text.replace(',', ".");
        if is_percentage {
            digits += "e-2";
        }
        let is_finite = digits.parse().is_ok_and(f64::is_finite);
        Ok(is_finite.then_some(digits))
    }
}

fn holds_floats(kind: &Kind) -> bool {
    match kind {
        Kind::Optional(inner) => holds_floats(inner),
        kind => matches!(kind, Kind::Float),
    }
}

/// Whether `text` is like `1,250`: up to three digits that do not start with 0, one of `marks`, and
/// exactly three more digits.
fn may_group_thousands(text: &str, marks: &[char]) -> bool {
    let Some((before, after)) = text.trim_start_matches(['-', '+']).split_once(marks) else {
        return false;
    };
    let are_digits = before
        .chars()
        .chain(after.chars())
        .all(|c| c.is_ascii_digit());
    are_digits && (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
}

/// Reads the text of a finite number. Adding 0 drops the sign of a negative zero.
fn parse_float(digits: &str) -> f64 {
    digits.parse::<f64>().expect("it was checked") + 0.0
}

/// Reads the text of a finite number if it is whole, as `3` and `3.0` are.
fn parse_whole(digits: &str) -> Option<i64> {
    if let Ok(whole) = digits.parse() {
        return Some(whole);
    }
    let number = parse_float(digits);
    let is_exact = number.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64;
    (is_exact && number.fract() == 0.0).then_some(number as i64)
}

fn parse_truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "y" | "x" | "1" => Some(true),
        "false" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// The name of the member that `text` stands for: its name in any case, perhaps after the enum's
/// name and a dot, or else its value.
fn find_member<'a>(outline: &'a EnumOutline, text: &str) -> Option<&'a str> {
    let prefix = format!("{}.", outline.class);
    let written = text.strip_prefix(&prefix).unwrap_or(text);
    let members = || outline.members.iter();
    let (name, _) = members()
        .find(|(name, _)| name == written)
        .or_else(|| members().find(|(name, _)| comparable(name) == comparable(written)))
        .or_else(|| members().find(|(_, value)| is_written_as(value, text)))?;
    Some(name)
}

fn is_written_as(value: &Literal, text: &str) -> bool {
    match value {
        Literal::Word(word) => word == text,
        Literal::Whole(whole) => text.parse() == Ok(*whole),
        _ => false,
    }
}
