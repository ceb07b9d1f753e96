//! The document of a breakdown: its groups as tables, charts and findings.

mod chart;
mod key;

use serde::Serialize;

use self::chart::chart;
use self::key::{GroupedBy, PLAYERS_COLUMN};
use super::command_line::CommandLine;
use super::parts::{findings, player_filter_phrase, start_document, to_json};
use super::played::{PlayedJson, with_tables_and_adaptation};
use super::tables::{prefix_with_table_label, verdict_remark};
use crate::document::{Block, Cell, Column, Document, Kind, MainTable, Section, Table};
use crate::experiment::breakdown::{BrokenDown, PlayerGroup};
use crate::stats::{Estimate, Figure, MIN_DEALS_TO_JUDGE_GROUP, Unit, is_significant};
use crate::text::counted;

/// If a breakdown covers many tables, only this many, from the first, get findings and charts. We
/// chose the number by judging how many a person will read.
const MOST_DESCRIBED_TABLES: usize = 8;
const NOT_A_CAUSE_CAVEAT: &str =
    "This is an association, not a cause: `evenodds diff` tests what a change does.";

#[derive(Serialize)]
struct BreakdownJson<'a> {
    by: Vec<&'a str>,
    #[serde(rename = "where")]
    condition: Option<String>,
    at: Option<u64>,
    #[serde(flatten)]
    played: PlayedJson<'a>,
}

pub(crate) fn breakdown_document(found: &BrokenDown) -> Document {
    let BrokenDown {
        scenario,
        request,
        cells,
        summary,
        ..
    } = found;
    let study = &cells.study;
    let keys: Vec<_> = found
        .tables
        .iter()
        .map(|table| GroupedBy::keys_of(found, table))
        .collect();
    let mut blocks = vec![
        Block::Table(groups_table_for_people(found, &keys)),
        Block::Data(groups_table_for_programs(found, &keys)),
    ];
    blocks.extend(notes_on_omissions(found).into_iter().map(Block::Text));
    let mut remarks = Vec::from_iter(verdict_remark(cells));
    for (table, keys) in keys.iter().enumerate().take(MOST_DESCRIBED_TABLES) {
        if study.has_several_tables() && cells.summaries[table].games == 0 {
            continue;
        }
        let groups = &found.tables[table].groups;
        for (measure, overall) in cells.summaries[table].metrics.iter().enumerate() {
            remarks.push((
                "groups",
                prefix_with_table_label(
                    study,
                    table,
                    &describe_group_differences(groups, keys, measure, overall),
                ),
            ));
            if groups
                .iter()
                .all(|group| group.is_too_small || group.is_undefined())
            {
                continue;
            }
            let mut chart = chart(groups, keys, measure, overall);
            if study.has_several_tables() {
                chart.name += &format!("_table{}", table + 1);
                chart.title = format!("At {}: {}", study.table_label(table), chart.title);
            }
            blocks.push(Block::Chart(chart));
        }
    }
    remarks.push(("association", NOT_A_CAUSE_CAVEAT.into()));
    let players = counted(all_groups(found).map(|group| group.players).sum(), "player");
    let document = Document {
        findings: findings(remarks, CommandLine::breakdown(scenario, request)),
        sections: vec![Section::new(
            players + &player_filter_phrase(&request.players),
            blocks,
        )],
        main_table: MainTable::Named("groups"),
        ..start_document("breakdown", scenario, summary)
    };
    let (document, played) = with_tables_and_adaptation(document, cells);
    let json = BreakdownJson {
        by: keys[0].iter().map(|key| key.text).collect(),
        condition: request.players.condition(),
        at: request.players.at,
        played,
    };
    Document {
        fields: to_json(&json),
        ..document
    }
}

fn all_groups(found: &BrokenDown) -> impl Iterator<Item = &PlayerGroup> {
    found.tables.iter().flat_map(|table| &table.groups)
}

/// Sentences that say what the findings and charts leave out.
fn notes_on_omissions(found: &BrokenDown) -> Vec<String> {
    let mut notes = Vec::new();
    if all_groups(found).any(|group| group.is_too_small) {
        notes.push(format!(
            "A group from fewer than {MIN_DEALS_TO_JUDGE_GROUP} deals is too small to judge, and is left out \
             of the findings and charts."
        ));
    }
    if all_groups(found).any(PlayerGroup::is_undefined) {
        let note = "A value that divides by zero is undefined. Its group is left out of the \
                    findings and charts.";
        notes.push(note.into());
    }
    if found.tables.len() > MOST_DESCRIBED_TABLES {
        notes.push(format!(
            "Only the first {MOST_DESCRIBED_TABLES} tables have findings and charts."
        ));
    }
    notes
}

/// The grid of groups for people to read. A group with too few deals to judge shows no figures.
fn groups_table_for_people(found: &BrokenDown, keys: &[Vec<GroupedBy<'_>>]) -> Table {
    let columns = keys[0]
        .iter()
        .map(|key| Column::of_kind(&key.column, Kind::Text))
        .collect();
    let mut table = table_of_groups("overview", found, keys, columns, |key, value| {
        vec![key.label(value).into()]
    });
    if all_groups(found).any(|group| group.is_too_small) {
        table.columns.push(Column::of_kind("note", Kind::Text));
        for (row, group) in table.rows.iter_mut().zip(all_groups(found)) {
            if group.is_too_small {
                let first_figure = row.len() - group.estimates.len();
                row[first_figure..].fill(Cell::Empty);
            }
            row.push(if group.is_too_small {
                "too few to judge".into()
            } else {
                Cell::Empty
            });
        }
    }
    table
}

/// The grid of groups for machine-readable output, with typed columns and every group's figures.
fn groups_table_for_programs(found: &BrokenDown, keys: &[Vec<GroupedBy<'_>>]) -> Table {
    let mut columns = Vec::new();
    for (index, key) in keys[0].iter().enumerate() {
        columns.extend(key.columns(all_groups(found).map(|group| group.keys[index])));
    }
    let mut table = table_of_groups("groups", found, keys, columns, |key, value| {
        key.cells(value)
    });
    table.columns.push(Column::of_kind("too_few", Kind::Bool));
    for (row, group) in table.rows.iter_mut().zip(all_groups(found)) {
        row.push(group.is_too_small.into());
    }
    table
}

/// Builds a grid with a row for each group of players: the label of the group's table if there are
/// several, the values that it is grouped by, its number of players, and its estimates. `keys` has
/// what each table is grouped by, and `columns` has the columns that `key_cells` fills.
fn table_of_groups(
    name: &str,
    found: &BrokenDown,
    keys: &[Vec<GroupedBy<'_>>],
    mut columns: Vec<Column>,
    key_cells: fn(&GroupedBy<'_>, f64) -> Vec<Cell>,
) -> Table {
    let study = &found.cells.study;
    if study.has_several_tables() {
        columns.insert(0, Column::of_kind("table", Kind::Text));
    }
    columns.push(Column::of_kind(PLAYERS_COLUMN, Kind::Integer));
    for Figure { name, unit, .. } in found.summary.metrics.iter() {
        let name = if name == PLAYERS_COLUMN {
            format!("mean_{PLAYERS_COLUMN}")
        } else {
            name.clone()
        };
        columns.push(Column::estimate(&name, &name, *unit));
    }
    let mut rows = Vec::new();
    for (table, keys) in keys.iter().enumerate() {
        for group in &found.tables[table].groups {
            let mut row = Vec::new();
            if study.has_several_tables() {
                row.push(study.table_label(table).into());
            }
            for (key, value) in keys.iter().zip(group.keys) {
                row.extend(key_cells(key, value));
            }
            row.push(group.players.into());
            row.extend(group.estimates.iter().copied().map(Cell::from));
            rows.push(row);
        }
    }
    Table::new(name, "", columns).with_rows(rows)
}

/// A sentence that says whether measured quantity number `measure` differs significantly between
/// the groups, and if so where it is lowest and highest. Groups that are too small or undefined are
/// left out.
fn describe_group_differences(
    groups: &[PlayerGroup],
    keys: &[GroupedBy<'_>],
    measure: usize,
    overall: &Figure,
) -> String {
    let Figure {
        name,
        unit,
        estimate,
        ..
    } = overall;
    let judged: Vec<_> = groups
        .iter()
        .filter_map(|group| Some((group, group.estimate_if_reliable(measure)?)))
        .collect();
    // The lowest group is the one whose interval ends lowest, and the highest the one whose
    // interval starts highest. Going by the values alone, one small and lucky group could hide a
    // clear difference between two others.
    let lowest = judged
        .iter()
        .min_by(|(_, a), (_, b)| a.high.total_cmp(&b.high));
    let highest = judged
        .iter()
        .max_by(|(_, a), (_, b)| a.low.total_cmp(&b.low));
    let (Some((lowest, low)), Some((highest, high))) = (lowest, highest) else {
        return format!("No group is large enough to judge `{name}`, or has a value for it.");
    };
    let at_lowest = format!(
        "{} where {}",
        format_for_sentence(*unit, low),
        condition_of(lowest, keys)
    );
    let at_highest = format!(
        "{} where {}",
        format_for_sentence(*unit, high),
        condition_of(highest, keys)
    );
    let overall = format_for_sentence(*unit, estimate);
    let pairs = judged.len() * (judged.len() - 1) / 2;
    if pairs == 0 {
        return format!("`{name}` is {at_lowest}; no other group can be judged.");
    }
    // Two groups can have players in the same games, so the test of their difference uses an
    // interval that holds for any correlation.
    if high.value > low.value && is_significant(&high.minus_conservative(low), pairs) {
        return format!("`{name}` is {overall} over all, but {at_lowest}, and {at_highest}.");
    }
    format!("`{name}` is {overall} over all, and no group clearly differs from another.")
}

/// Formats an estimate's value for a sentence. A rate of 1% or more gets at most one decimal.
fn format_for_sentence(unit: Unit, estimate: &Estimate) -> String {
    let mut decimals = unit.decimals_to_show(estimate);
    if unit.is_fraction() && estimate.value >= 0.01 {
        decimals = decimals.min(1);
    }
    unit.format_rounded(estimate.value, decimals)
}

/// What a group's players have in common, such as "`seat` is 2 and `won` is true".
fn condition_of(group: &PlayerGroup, keys: &[GroupedBy<'_>]) -> String {
    let clauses: Vec<String> = keys
        .iter()
        .zip(group.keys)
        .map(|(key, value)| key.describe_having_value(value))
        .collect();
    clauses.join(" and ")
}
