//! Sentences, tables and charts on how one version differs from the baseline.

use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Table};
use crate::stats::{Estimate, Unit};
use crate::study::{Change, StudyCell};

/// The most changed metrics that get a sentence among a diff's findings. We judge that a reader
/// takes in about this many.
const MOST_SENTENCES: usize = 3;
/// The most bars in a chart of changed metrics. More would push the chart off the screen.
pub(super) const MOST_BARS: usize = 16;

/// Sentences on the metrics that changed most from the baseline version. If no change is
/// significant, one sentence says how large a change could have gone undetected.
pub(super) fn change_sentences(version: &StudyCell) -> Vec<String> {
    let essential = version.significant_changes_without_submetrics();
    if !essential.is_empty() || version.games == 0 {
        return essential
            .into_iter()
            .take(MOST_SENTENCES)
            .map(change_sentence)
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
    // The made-up interval only sets the rounding: a width of a tenth of `furthest` makes `value`
    // print about two significant digits.
    let hidden = Unit::Gap.format_value(&Estimate::new(furthest, furthest * 0.9, furthest));
    vec![format!(
        "Nothing changed beyond noise. These games could hide a change of up to {hidden} in a \
         rate."
    )]
}

fn change_sentence(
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
    // Print `before` and `after` with as many decimals as their difference is known to. With fewer
    // decimals the two could look equal.
    let decimals = if *unit == Unit::Whole {
        0
    } else {
        unit.difference_unit().decimals_to_show(change)
    };
    let [before, after] = [before, after].map(|side| unit.format_rounded(side.value, decimals));
    let verb = if change.value > 0.0 { "rises" } else { "falls" };
    format!("`{name}` {verb} from {before} to {after} ({meaning}).")
}

/// The "Changes" section of a diff. It sorts the metrics into three grids: significant changes,
/// significant changes in parts of those metrics (such as one seat's), and changes within noise.
/// If the versions are `of_two_games`, a fourth grid has the metrics that only one of them gives.
pub(super) fn changes_section(version: &StudyCell, of_two_games: bool) -> Section {
    let all = version.changes_by_size();
    let essential = version.significant_changes_without_submetrics();
    let (mut details, noise): (Vec<&Change>, Vec<&Change>) =
        all.iter().partition(|change| change.is_real);
    details.retain(|detail| essential.iter().all(|change| change.name != detail.name));

    let (one_sided, noise): (Vec<&Change>, Vec<&Change>) = noise
        .iter()
        .partition(|change| of_two_games && change.is_one_sided());

    let mut blocks = vec![Block::Data(change_table("changes", "", &all, true))];
    let noise_title = format!(
        "Within noise, allowing for a look at {} metrics at once",
        all.len() - one_sided.len()
    );
    for (name, title, changes) in [
        ("real_changes", "Beyond noise, largest first", &essential),
        ("detailed_changes", "The same in more detail", &details),
        ("other_metrics", &noise_title, &noise),
        ("unshared_metrics", "In one version only", &one_sided),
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

/// A grid with each metric's change and its values before and after. `change` is the first numeric
/// column, so that in exported data the plain names `low` and `high` hold its interval.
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
    Cell::Measure(change.change, change.unit.difference_unit())
}

/// A chart with a bar for each of `changes`, or `None` if the list is empty. The bars share an
/// axis, so the caller must not mix rates with other metrics.
pub(super) fn change_chart(name: &str, title: &str, changes: &[&Change]) -> Option<Block> {
    let x = Axis::new("after less before", changes.first()?.unit.difference_unit());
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
