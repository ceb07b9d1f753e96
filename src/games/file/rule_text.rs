//! A game file's rules for its players: its docstring with the keys filled in, and its sheets.

use super::declarations::{Declarations, Declared, DeclaredSheet, value_in_words};
use crate::document::{Cell, Column, Table};
use crate::error::{Error, Place, Result};
use crate::model::{Key, MAX_PLAYERS, RuleValues, Rulebook, Wording};
use crate::python::{Literal, Module};
use crate::script::is_in_name;

pub(super) struct RuleText {
    /// The docstring's first line.
    first_line: Vec<Piece>,
    paragraphs: Vec<Vec<Piece>>,
    /// The keys from `rule` that the docstring does not mention.
    other_keys: Vec<String>,
    sheets: Vec<SheetText>,
}

/// A part of a paragraph, or a cell of a sheet.
#[derive(PartialEq)]
enum Piece {
    Text(String),
    /// The value of the key with this name.
    Key(String),
}

struct SheetText {
    name: String,
    headings: Vec<String>,
    rows: Vec<Vec<Piece>>,
}

impl RuleText {
    pub fn new(module: &Module, declared: &Declarations, keys: &[Key]) -> Result<Self> {
        let whole_file = Place::whole(module.source());
        let (docstring, place) = module.docstring().unwrap_or(("", whole_file));
        let mut lines = docstring.trim().lines().map(str::trim);
        let first_line = split_at_keys(lines.next().unwrap_or_default(), keys, &place)?;
        let mut paragraphs = Vec::new();
        for paragraph in join_lines(lines) {
            paragraphs.push(split_at_keys(&paragraph, keys, &place)?);
        }
        let mut other_keys = Vec::new();
        let mut sheets = Vec::new();
        for value in &declared.values {
            match value {
                Declared::Game => {}
                Declared::Sheet(sheet) => sheets.push(SheetText::new(sheet)),
                Declared::Rule(key) => {
                    let name = &declared.keys[*key].name;
                    let mention = Piece::Key(name.clone());
                    if !paragraphs.iter().flatten().any(|piece| *piece == mention) {
                        other_keys.push(name.clone());
                    }
                }
            }
        }
        Ok(Self {
            first_line,
            paragraphs,
            other_keys,
            sheets,
        })
    }

    /// What the game is, in one line.
    pub fn about(&self, usual_rules: &RuleValues) -> String {
        let pieces = self.first_line.iter();
        let line: String = pieces
            .map(|piece| piece.text(usual_rules, MAX_PLAYERS))
            .collect();
        if line.is_empty() {
            "a game file".into()
        } else {
            line.trim_end_matches('.').into()
        }
    }

    pub fn write(&self, book: &mut Rulebook<'_>) {
        book.heading("How to play");
        if self.paragraphs.is_empty() {
            book.text(
                "The game file has no rule text. Its docstring can hold one, after the first line.",
            );
        }
        for paragraph in &self.paragraphs {
            let text: String = paragraph
                .iter()
                .map(|piece| piece.marked_text(book))
                .collect();
            book.text(&text);
        }
        for key in &self.other_keys {
            book.text(&book.sentence(key));
        }
        book.paragraph("{max_rounds?}");
        for sheet in &self.sheets {
            book.heading(&sheet.name);
            let columns = sheet.headings.iter().map(|name| Column::named(name));
            let mut table = Table::new(&sheet.name, "", columns.collect());
            for row in &sheet.rows {
                let cells = row.iter().map(|piece| Cell::from(piece.marked_text(book)));
                table.rows.push(cells.collect());
            }
            book.table(table);
        }
    }
}

impl Piece {
    fn text(&self, rules: &RuleValues, seats: usize) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Key(key) => value_in_words(&Wording { rules, key, seats }),
        }
    }

    /// The text, with a mark if it is not what the game file says.
    fn marked_text(&self, book: &Rulebook<'_>) -> String {
        book.table_cell_text(|rules| self.text(rules, book.seats))
    }
}

impl SheetText {
    fn new(declared: &DeclaredSheet) -> Self {
        let mut headings = declared.fields.clone();
        let mut rows = Vec::new();
        for row in &declared.sheet.rows {
            let mut pieces = Vec::new();
            for cell in &row.cells {
                pieces.push(match (&cell.key, &cell.value) {
                    (Some(key), _) => Piece::Key(format!("{}.{key}", declared.name)),
                    (_, Some(Literal::Word(word))) => Piece::Text(word.clone()),
                    (_, Some(Literal::Member(_, member))) => Piece::Text(member.to_lowercase()),
                    (_, Some(Literal::Truth(true))) => Piece::Text("yes".into()),
                    (_, Some(Literal::Truth(false))) => Piece::Text("no".into()),
                    _ => Piece::Text(String::new()),
                });
            }
            rows.push(pieces);
        }
        // The column that names the rows need not be a field of the dataclass.
        let titles = declared
            .sheet
            .rows
            .iter()
            .map(|row| Piece::Text(row.title.clone()));
        if !titles
            .clone()
            .zip(&rows)
            .all(|(title, row)| row.contains(&title))
        {
            headings.insert(0, "row".into());
            for (title, row) in titles.zip(&mut rows) {
                row.insert(0, title);
            }
        }
        Self {
            name: declared.name.clone(),
            headings,
            rows,
        }
    }
}

/// Joins lines into paragraphs. An empty line ends one, and each item of a list starts one.
fn join_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut paragraphs = vec![String::new()];
    for line in lines {
        match paragraphs.last_mut() {
            Some(last) if !last.is_empty() && !line.is_empty() && !starts_an_item(line) => {
                last.push(' ');
                last.push_str(line);
            }
            _ => paragraphs.push(line.into()),
        }
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs
}

/// Whether the line starts with a dash or a star, or with one digit and a full stop.
fn starts_an_item(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'-' | b'*', b' ', ..] | [b'1'..=b'9', b'.' | b')', b' ', ..]
    )
}

/// Splits `text` at each `{KEY}`. Braces around anything but a name, as in `{1, 2}`, stay as text.
fn split_at_keys(text: &str, keys: &[Key], docstring: &Place) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        let (name, later) = after.split_once('}').unwrap_or_default();
        if keys.iter().any(|key| key.name == name) {
            pieces.extend([Piece::Text(before.into()), Piece::Key(name.into())]);
            rest = later;
            continue;
        }
        if name.starts_with(char::is_alphabetic) && name.chars().all(|c| is_in_name(c) || c == '.')
        {
            let written = format!("{{{name}}}");
            return Err(Error::input(format!(
                "the rule text has `{written}`, but `{name}` is not a key"
            ))
            .at(&docstring.within(&written, 0..written.len()))
            .help(format!(
                "make it one with `{name} = rule(...)`, or write its value"
            ))
            .suggest(name, keys.iter().map(|key| &key.name)));
        }
        pieces.push(Piece::Text(format!("{before}{{")));
        rest = after;
    }
    pieces.push(Piece::Text(rest.into()));
    Ok(pieces)
}
