//! The section of a document that shows which parameter values adapting players learned.

use super::side_by_side::Row;
use crate::document::{Block, Cell, Column, Kind, Section, Table};
use crate::scenario::Adapt;
use crate::study::{Adapted, INDEPENDENT_TRAININGS, without_duplicates};

/// The most results whose learned parameters are shown side by side, one column each. More columns
/// would be too wide for a terminal.
const MOST_COLUMNS: usize = 8;

/// The label of one result, such as `players=3`, and the parameter values that its players learned.
pub(crate) type LearnedParams<'a> = (String, &'a Adapted);

/// The label and learned parameter values of each of `rows` in which players adapt.
pub(crate) fn learned_params<'a>(rows: &[Row<'a>]) -> Vec<LearnedParams<'a>> {
    rows.iter()
        .filter_map(|row| Some((row.label(), row.adapted?)))
        .collect()
}

/// Builds the section "How the players adapt", which lists the parameter values learned in each of
/// `results`. `label_column` names the column that holds the results' labels.
pub(crate) fn section(adapt: &Adapt, label_column: &str, results: &[LearnedParams<'_>]) -> Section {
    let columns = vec![
        Column::plain(label_column, ""),
        Column::named("parameter"),
        Column::of_kind("value", Kind::Number),
    ];
    let mut values = Table::new("adapted", "", columns);
    for (label, adapted) in results {
        for change in &adapted.changes {
            values.rows.push(vec![
                label.as_str().into(),
                change.key().into(),
                change.param_number().into(),
            ]);
        }
    }
    let mut blocks = Vec::new();
    if !results.is_empty() {
        blocks.push(Block::Text(training_text(
            adapt,
            results.iter().map(|(_, adapted)| *adapted),
        )));
    }
    let is_readable = !values.rows.is_empty() && results.len() <= MOST_COLUMNS;
    blocks.push(Block::Data(values));
    if is_readable {
        blocks.push(Block::Table(learned_values_table(results)));
    }
    Section::new("How the players adapt", blocks)
}

pub(super) fn training_text<'a>(
    adapt: &Adapt,
    all: impl IntoIterator<Item = &'a Adapted>,
) -> String {
    let all: Vec<&Adapted> = all.into_iter().collect();
    let key = adapt.key();
    if all.iter().all(|adapted| adapted.changes.is_empty()) {
        return format!(
            "None of the parameters that `{key}` may learn can change who wins here, so it plays \
             as it is."
        );
    }
    let trained =
        format!("`{key}` was trained {INDEPENDENT_TRAININGS} times for each set of rules");
    if !all.iter().any(|adapted| adapted.has_spread()) {
        return format!("{trained}, and the trainings agreed.");
    }
    let given = if adapt.values.is_some() {
        "the listed ones nearest to their means"
    } else {
        "their means"
    };
    format!(
        "{trained}, and each training played its share of the games. The intervals include the \
         spread between them, and the values given are {given}."
    )
}

/// A grid of the learned values, with a row for each parameter and a column for each of `results`.
fn learned_values_table(results: &[LearnedParams<'_>]) -> Table {
    let mut columns = vec![Column::named("parameter")];
    for (number, (label, _)) in (1..).zip(results) {
        columns.push(Column::plain(format!("value{number}"), label));
    }
    let mut table = Table::new("trained", "", columns);
    let changes = results.iter().flat_map(|(_, adapted)| &adapted.changes);
    for key in without_duplicates(changes.map(|change| change.key().to_string())) {
        let mut row = vec![key.as_str().into()];
        for (_, adapted) in results {
            let change = adapted.changes.iter().find(|change| change.key() == key);
            row.push(change.map_or(Cell::Empty, |change| change.value_text().into()));
        }
        table.rows.push(row);
    }
    table
}
