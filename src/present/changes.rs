//! Sentences, tables and charts on how one version differs from the baseline.

use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Table};
use crate::stats::{Estimate, Unit};
use crate::study::{Change, StudyCell};

/// A reader takes in about so many findings of one kind.
const MOST_SENTENCES: usize = 3;
/// More bars than these would push a chart off the screen.
const MOST_BARS: usize = 16;

/// The largest changes, or else how large a change these games could have missed.
pub(super) fn change_sentences(version: &StudyCell) -> Vec<String> {
    let essential = version.essential_changes();
    if !essential.is_empty() || version.games == 0 {
        return essential
            .into_iter()
            .take(MOST_SENTENCES)
            .map(sentence)
            .collect();
    }
    let mut furthest: f64 = 0.0;
    for Change {
        name, unit, change, ..
    } in &version.changes
    {
        let is_overall_rate = *unit == Unit::Rate && !name.contains('.');
        if is_overall_rate || name.starts_with("win_rate.seat") {
            furthest = furthest.max(change.high).max(-change.low);
        }
    }
    // An interval a tenth as wide as the value rounds it to about two digits.
    let hidden = Unit::Gap.value(&Estimate::new(furthest, furthest * 0.9, furthest));
    vec![format!(
        "Nothing changed beyond noise. These games could hide a change of up to {hidden} in a \
         rate."
    )]
}

fn sentence(
    Change {
        name,
        meaning,
        unit,
        before,
        after,
        change,
        ..
    }: &Change,
) -> String {
    // Both values get the digits that the change supports. With fewer they could look the same.
    let decimals = if *unit == Unit::Whole {
        0
    } else {
        unit.change().decimals(change)
    };
    let [before, after] = [before, after].map(|side| unit.rounded(side.value, decimals));
    let verb = if change.value > 0.0 { "rises" } else { "falls" };
    format!("`{name}` {verb} from {before} to {after} ({meaning}).")
}

/// Every change of one version, sorted into those that matter, their details, and noise.
pub(super) fn changes_section(version: &StudyCell) -> Section {
    let all = version.changes_by_size();
    let essential = version.essential_changes();
    let (mut details, noise): (Vec<&Change>, Vec<&Change>) =
        all.iter().partition(|change| change.is_real);
    details.retain(|detail| essential.iter().all(|change| change.name != detail.name));

    let mut blocks = vec![Block::Data(change_table("changes", "", &all, true))];
    let noise_title = format!(
        "Within noise, allowing for a look at {} metrics at once",
        all.len()
    );
    for (name, title, changes) in [
        ("real_changes", "Beyond noise, largest first", &essential),
        ("detailed_changes", "The same in more detail", &details),
        ("other_metrics", &noise_title, &noise),
    ] {
        if !changes.is_empty() {
            blocks.push(Block::Table(change_table(name, title, changes, false)));
        }
    }
    let mut drawn = essential;
    drawn.extend(
        noise
            .iter()
            .filter(|change| !change.name.contains('.') && change.before.value > 0.0),
    );
    let (rates, others): (Vec<&Change>, Vec<&Change>) =
        drawn.iter().partition(|change| change.unit.is_fraction());
    blocks.extend(change_chart("changes", "How do the rates change?", &rates));
    blocks.extend(change_chart("other_changes", "What else changes?", &others));
    Section::new("Changes", blocks)
}

/// The column `change` comes first, so that programs find its interval under `low` and `high`.
pub(super) fn change_table(
    name: &str,
    title: &str,
    changes: &[&Change],
    has_real_column: bool,
) -> Table {
    let mut columns = vec![Column::named("metric")];
    columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
    if has_real_column {
        columns.push(Column::plain("real", "beyond noise"));
    }
    let mut table = Table::new(name, title, columns);
    for change in changes {
        let mut row = vec![change.name.as_str().into(), change_cell(change)];
        row.extend([change.before, change.after].map(|side| Cell::Measure(side, change.unit)));
        if has_real_column {
            row.push(change.is_real.into());
        }
        table.rows.push(row);
    }
    table
}

pub(super) fn change_cell(change: &Change) -> Cell {
    Cell::Measure(change.change, change.unit.change())
}

/// A bar for each change. They are all changes of rates, or none is. `None` if there are none.
pub(super) fn change_chart(name: &str, title: &str, changes: &[&Change]) -> Option<Block> {
    let x = Axis::new("after less before", changes.first()?.unit.change());
    let plot = Plot::ranking(
        changes
            .iter()
            .take(MOST_BARS)
            .map(|change| (&change.name, change.change)),
    );
    let chart = Chart::new(name, title, x, Axis::plain("metric"), plot);
    Some(Block::Chart(chart.marked(Mark::Level {
        label: "no change".into(),
        value: 0.0,
    })))
}
