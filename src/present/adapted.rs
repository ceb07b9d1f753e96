//! What players who adapt have settled on.

use crate::document::{Block, Cell, Column, Kind, Section, Table};
use crate::scenario::{Adapt, Override};
use crate::study::adapt::{Adapted, TRAININGS};
use crate::study::totals::distinct;

/// One row's name, and what its players settled on, if any adapt.
pub(super) type Settled<'a> = (String, Option<&'a Adapted>);

/// `label` names the column of the rows' names.
pub(super) fn section(adapt: &Adapt, label: &str, rows: &[Settled<'_>]) -> Section {
    let rows: Vec<(&str, &Adapted)> =
        rows.iter().filter_map(|(name, adapted)| Some((name.as_str(), (*adapted)?))).collect();
    let columns = vec![Column::plain(label, ""), Column::named("parameter"), Column::of_kind("value", Kind::Number)];
    let mut data = Table::new("adapted", "", columns);
    for (name, adapted) in &rows {
        data.rows.extend(adapted.changes.iter().map(|change| data_row(name, change)));
    }
    let mut blocks = Vec::new();
    if !rows.is_empty() {
        blocks.push(Block::Text(training_text(adapt, rows.iter().map(|(_, adapted)| *adapted))));
    }
    blocks.push(Block::Data(data));
    blocks.extend(side_by_side(&rows));
    Section::new("How the players adapt", blocks)
}

fn data_row(name: &str, change: &Override) -> Vec<Cell> {
    vec![name.into(), change.key().into(), change.param_number().into()]
}

pub(super) fn training_text<'a>(adapt: &Adapt, all: impl IntoIterator<Item = &'a Adapted>) -> String {
    let all: Vec<&Adapted> = all.into_iter().collect();
    let key = adapt.key();
    if all.iter().all(|adapted| adapted.changes.is_empty()) {
        return format!(
            "None of the parameters that `{key}` may learn can change who wins here, so it plays as it is."
        );
    }
    let trained = format!("`{key}` was trained {TRAININGS} times for each set of rules");
    if !all.iter().any(|adapted| adapted.has_spread()) {
        return format!("{trained}, and the trainings agreed.");
    }
    let given = if adapt.values.is_some() { "the listed ones nearest to their means" } else { "their means" };
    format!(
        "{trained}, and each training played its share of the games. The intervals include the spread between them, and \
         the values given are {given}."
    )
}

/// A row for each parameter, unless there are too many columns for people to read.
fn side_by_side(rows: &[(&str, &Adapted)]) -> Option<Block> {
    const MOST_COLUMNS: usize = 8;
    let keys = distinct(rows.iter().flat_map(|(_, adapted)| &adapted.changes).map(|change| change.key().into()));
    let columns = (1..).zip(rows).map(|(index, (name, _))| Column::plain(format!("value{index}"), *name));
    let row = |key: &String| {
        let value = |(_, adapted): &(&str, &Adapted)| {
            adapted
                .changes
                .iter()
                .find(|change| change.key() == key)
                .map_or(Cell::Empty, |change| change.value_text().into())
        };
        [key.as_str().into()].into_iter().chain(rows.iter().map(value)).collect()
    };
    let table = Table::new("trained", "", [Column::named("parameter")].into_iter().chain(columns).collect());
    (!keys.is_empty() && rows.len() <= MOST_COLUMNS).then(|| Block::Table(table.with_rows(keys.iter().map(row))))
}
