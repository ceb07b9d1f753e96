//! Writes the Python that gives a game file's declarations their values. The numbers in them are
//! asked of Rust, so that a changed key needs no new compiling.

use std::collections::BTreeSet;

use super::code::{add_line, imported_name, literal, quoted};
use super::declarations::{Declarations, Declared, DeclaredSheet};
use super::sheet::{SheetCell, SheetRow};
use crate::model::{Domain, Key};
use crate::python::{FieldOutline, Literal};

/// `chance` has a table for fewer six-sided dice than this. It is filled for each batch of games,
/// so a file that never says `chance` goes without.
const TABLED_DICE: usize = 21;

pub(super) struct DeclaredModules {
    /// The end of the module `_host`, with a function for each declaration.
    pub host: String,
    /// The module `_declared`.
    pub declared: String,
}

/// `seat_field` is the field `seat` of `Player`, and `text` is the game file.
pub(super) fn declared_modules(
    declarations: &Declarations,
    seat_field: Option<&FieldOutline>,
    text: &str,
) -> DeclaredModules {
    let mut classes = BTreeSet::new();
    let mut functions = String::new();
    for (index, value) in declarations.values.iter().enumerate() {
        add_line!(functions, "def declared_{index}():");
        match value {
            Declared::Game => add_line!(functions, "    return None"),
            Declared::Rule(key) => add_line!(
                functions,
                "    return {}",
                rule_value(&declarations.keys[*key], *key)
            ),
            Declared::Sheet(sheet) => write_sheet(sheet, &mut functions, &mut classes),
        }
    }
    let mut host = String::from("from _rust import float_setting, player_count, whole_setting\n");
    for class in classes {
        add_line!(
            host,
            "from __main__ import {class} as {}",
            imported_name(&class)
        );
    }
    host += &functions;

    let tabled_dice = if text.contains("chance") {
        TABLED_DICE
    } else {
        0
    };
    let mut declared = String::from("from __main__ import Player\n");
    add_line!(declared, "TABLED_DICE = {tabled_dice}");
    add_line!(declared, "def new_player(seat):");
    declared += match seat_field {
        None => "    return Player()\n",
        Some(field) if field.is_parameter => "    return Player(seat=seat)\n",
        Some(_) => "    player = Player()\n    player.seat = seat\n    return player\n",
    };
    DeclaredModules { host, declared }
}

fn rule_value(key: &Key, index: usize) -> String {
    let seat = if key.list.is_some() { "seat" } else { "0" };
    let whole = format!("whole_setting({index}, {seat})");
    let value = match &key.domain {
        Domain::Bool => format!("{whole} != 0"),
        Domain::Number(..) => format!("float_setting({index}, {seat})"),
        Domain::Word(words) => {
            let words: Vec<String> = words.iter().map(|word| quoted(word)).collect();
            format!("[{}][{whole}]", words.join(", "))
        }
        _ => whole,
    };
    match key.list {
        Some(_) => format!("[{value} for seat in range(player_count())]"),
        None => value,
    }
}

/// How the code gets the value of a cell.
#[derive(PartialEq)]
enum CellSource {
    /// The argument is left out.
    Default,
    /// The cell is a number, a word, a truth, a member or `None`, and is looked up by its row.
    Column,
    /// The same literal is worked out for each row, so that no two rows share a list.
    Literal(String),
}

impl CellSource {
    fn of(cell: &SheetCell) -> Self {
        match &cell.value {
            None => Self::Default,
            Some(value @ (Literal::List(_) | Literal::Tuple(_) | Literal::Class(_))) => {
                Self::Literal(literal(value))
            }
            Some(_) => Self::Column,
        }
    }
}

/// Neighbouring rows whose cells have the same sources are made by one loop, so that a long sheet
/// takes little compiling. The variable `key` counts through the sheet's keys.
fn write_sheet(declared: &DeclaredSheet, code: &mut String, classes: &mut BTreeSet<String>) {
    classes.insert(declared.class.clone());
    let cells = declared.sheet.rows.iter().flat_map(|row| &row.cells);
    for value in cells.flat_map(|cell| &cell.value) {
        find_classes(value, classes);
    }
    add_line!(code, "    rows = []");
    add_line!(code, "    key = {}", declared.first_key);
    for (run, rows) in declared.sheet.rows.chunk_by(have_same_sources).enumerate() {
        let mut body = String::new();
        let mut arguments = Vec::new();
        for (column, field) in declared.fields.iter().enumerate() {
            let value = match CellSource::of(&rows[0].cells[column]) {
                CellSource::Default => continue,
                CellSource::Literal(text) => text,
                CellSource::Column => {
                    let variable = format!("cell_{run}_{column}");
                    let cells: Vec<&SheetCell> =
                        rows.iter().map(|row| &row.cells[column]).collect();
                    write_column(&variable, &cells, code, &mut body);
                    variable
                }
            };
            arguments.push(format!("{field}={value}"));
        }
        let class = imported_name(&declared.class);
        add_line!(code, "    for row in range({}):", rows.len());
        add_line!(
            code,
            "{body}        rows.append({class}({}))",
            arguments.join(", ")
        );
    }
    add_line!(code, "    return rows");
}

/// Adds to the `body` of the loop over the rows what sets `variable` to the row's cell. A list that
/// this needs goes `before` the loop.
fn write_column(variable: &str, cells: &[&SheetCell], before: &mut String, body: &mut String) {
    if cells.iter().all(|cell| cell.key.is_none()) {
        let values = cells.iter().filter_map(|cell| cell.value.clone());
        let values = literal(&Literal::List(values.collect()));
        add_line!(before, "    all_{variable} = {values}");
        add_line!(body, "        {variable} = all_{variable}[row]");
        return;
    }
    let mut values = cells.iter().flat_map(|cell| &cell.value);
    let setting = if values.any(|value| matches!(value, Literal::Float(_))) {
        "float_setting(key, 0)"
    } else {
        "whole_setting(key, 0)"
    };
    if cells.iter().all(|cell| cell.key.is_some()) {
        add_line!(body, "        {variable} = {setting}");
        add_line!(body, "        key += 1");
    } else {
        let is_filled = cells.iter().map(|cell| Literal::Truth(cell.key.is_some()));
        let is_filled = literal(&Literal::List(is_filled.collect()));
        add_line!(before, "    has_{variable} = {is_filled}");
        add_line!(
            body,
            "        {variable} = {setting} if has_{variable}[row] else None"
        );
        add_line!(body, "        key += has_{variable}[row]");
    }
}

fn have_same_sources(first: &SheetRow, second: &SheetRow) -> bool {
    let sources = first.cells.iter().map(CellSource::of);
    sources.eq(second.cells.iter().map(CellSource::of))
}

fn find_classes(value: &Literal, classes: &mut BTreeSet<String>) {
    match value {
        Literal::Class(class) | Literal::Member(class, _) => {
            classes.insert(class.clone());
        }
        Literal::List(items) | Literal::Tuple(items) => {
            items.iter().for_each(|item| find_classes(item, classes));
        }
        _ => {}
    }
}
