//! What players who adapt have settled on.

use crate::document::{Block, Cell, Column, Kind, Section, Table};
use crate::experiment::{Adapt, Adapted, TRAININGS, distinct};
use crate::scenario::{Override, Scenario};
use crate::stats::Unit;

/// One row's name, and what its players settled on, if any adapt.
pub(super) type Settled<'a> = (String, Option<&'a Adapted>);

/// `label` names the column of the rows' names.
pub(super) fn section(adapt: &Adapt, scenario: &Scenario, label: &str, rows: &[Settled<'_>]) -> Section {
    let rows: Vec<(&str, &Adapted)> =
        rows.iter().filter_map(|(name, adapted)| Some((name.as_str(), (*adapted)?))).collect();
    let blocks = match adapt.values() {
        Some(values) => {
            let key = Column::of_kind(values.key(), scenario.kind_of(values));
            let gain = Column::estimate("gain", "a lone deviator gains", Unit::RateChange);
            let row = |&(name, adapted): &(&str, &Adapted)| {
                let value = Cell::of_json(&adapted.changes[0].value());
                vec![name.into(), value, adapted.gain.map_or(Cell::Empty, Cell::from)]
            };
            let table = Table::new("adapted", "", vec![Column::plain(label, ""), key, gain]);
            vec![Block::Table(table.with_rows(rows.iter().map(row)))]
        }
        None => {
            let columns =
                vec![Column::plain(label, ""), Column::named("parameter"), Column::of_kind("value", Kind::Number)];
            let cells =
                |name: &str, change: &Override| vec![name.into(), change.key().into(), Cell::of_json(&change.value())];
            let long = rows.iter().flat_map(|(name, adapted)| adapted.changes.iter().map(|change| cells(name, change)));
            let data = Table::new("adapted", "", columns).with_rows(long);
            let text = (!rows.is_empty()).then(|| Block::Text(training_text(adapt, !data.rows.is_empty())));
            text.into_iter().chain([Block::Data(data)]).chain(side_by_side(&rows)).collect()
        }
    };
    Section::new("How the players adapt", blocks)
}

pub(super) fn training_text(adapt: &Adapt, has_moved: bool) -> String {
    let strategy = adapt.key();
    match has_moved {
        true => format!(
            "`{strategy}` was trained {TRAININGS} times for each set of rules, and each training played its share of the games. \
             The intervals include the spread between them, and the values given are their means."
        ),
        false => format!(
            "None of the parameters that `{strategy}` may learn can change who wins here, so it plays as it is."
        ),
    }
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
