//! A diff of more than two scenarios: each later one beside the first.

use serde_json::{Value as Json, json};

use super::rules::{changes, sentences};
use crate::document::{Axis, Block, Cell, Chart, Column, Mark, Plot, Section, Table};
use crate::experiment::{AcrossPlan, Change, Difference, Differences, Side};
use crate::scenario::Scenario;
use crate::stats::{Figure, JudgedGoal};
use crate::study::totals::distinct;

/// What each scenario is called: its game or file, with a number if another has the same.
pub(super) fn names(plan: &AcrossPlan) -> Vec<String> {
    let starts: Vec<&str> = plan.scenarios.iter().map(|scenario| scenario.lineage().start).collect();
    let name = |(index, start): (usize, &&str)| match starts.iter().filter(|other| *other == start).count() {
        1 => (*start).into(),
        _ => format!("{start} ({})", index + 1),
    };
    starts.iter().enumerate().map(name).collect()
}

/// How each differs from the first, in sentences.
pub(super) fn differences(names: &[String], scenarios: &[Scenario], seats: usize) -> Section {
    let first = &scenarios[0];
    let text = |(name, scenario)| match sentences(&changes(first, scenario, seats)) {
        text if text.is_empty() => Block::Text(format!("`{name}`: The same rules and players.")),
        text => Block::Text(format!("`{name}`: {text}")),
    };
    Section::new(format!("What differs from {}", names[0]), names.iter().zip(scenarios).skip(1).map(text).collect())
}

/// The metrics that changed in any version or that sum up the game, and a chart for each of the latter.
pub(super) fn side_by_side(names: &[String], found: &Differences, headlines: &[String]) -> Section {
    let Differences { baseline, variants, .. } = found;
    let essential = variants.iter().flat_map(Difference::essential).map(|change| change.name.clone());
    let shown = distinct(headlines.iter().cloned().chain(essential));
    let version = |index: usize| Column::number(format!("version{}", index + 1), &names[index]).with_named_bounds();
    let columns = || [Column::named("metric")].into_iter().chain((0..names.len()).map(version));
    let value = |name: &String| {
        let cell = |figure: Option<&Figure>| figure.map_or(Cell::Empty, |one| Cell::Measure(one.estimate, one.unit));
        [name.as_str().into()].into_iter().chain(found.all_sides().map(|side| cell(side.metrics.find(name)))).collect()
    };
    let change = |name: &String| {
        let cell = |change: &Change| Cell::Measure(change.change, change.unit.change());
        let real = variants
            .iter()
            .map(|variant| variant.change(name).filter(|change| change.is_real).map_or(Cell::Empty, cell));
        [name.as_str().into()].into_iter().chain(real).collect::<Vec<Cell>>()
    };
    let later = columns().enumerate().filter(|(index, _)| *index != 1).map(|(_, column)| column).collect();
    let title = format!("Less {}, where that is beyond noise", names[0]);
    let changed = shown.iter().map(change).filter(|row| row[1..].iter().any(|cell| *cell != Cell::Empty));
    let real = Table::new("real_changes", title, later).with_rows(changed);
    let mut blocks =
        vec![Block::Table(Table::new("versions", "", columns().collect()).with_rows(shown.iter().map(value)))];
    blocks.extend((!real.rows.is_empty()).then_some(Block::Table(real)));
    blocks.push(Block::Data(all_changes(names, variants)));

    let chart = |metric: &String| {
        let first = baseline.metrics.find(metric)?;
        let plot = Plot::ranking(names.iter().zip(found.all_sides()).map(|(name, side)| (name, side.get(metric))));
        let (title, x) = (format!("How does {metric} differ between the versions?"), Axis::new(metric, first.unit));
        let level = Mark::Level { label: names[0].clone(), value: first.estimate.value };
        Some(Block::Chart(
            Chart::new(format!("versions_{metric}"), title, x, Axis::plain("version"), plot).marked(level),
        ))
    };
    blocks.extend(headlines.iter().filter_map(chart));
    Section::new("Side by side", blocks)
}

fn all_changes(names: &[String], variants: &[Difference]) -> Table {
    let mut columns = vec![Column::named("version"), Column::named("metric")];
    columns.extend(["change", "before", "after"].map(|name| Column::number(name, name)));
    columns.push(Column::named("real"));
    let row = |name: &String, Change { name: metric, unit, before, after, change, is_real, .. }: &Change| {
        let figures =
            [(change, unit.change()), (before, *unit), (after, *unit)].map(|(one, unit)| Cell::Measure(*one, unit));
        [name, metric].map(|text| text.as_str().into()).into_iter().chain(figures).chain([(*is_real).into()]).collect()
    };
    let rows = names[1..]
        .iter()
        .zip(variants)
        .flat_map(|(name, variant)| variant.changes.iter().map(|change| row(name, change)));
    Table::new("changes", "", columns).with_rows(rows)
}

pub(super) fn goals(names: &[String], found: &Differences) -> Option<Section> {
    let version = |(index, name)| Column::plain(format!("version{}", index + 1), name);
    let remark = "The verdicts at the top are the worst among the versions after the first.";
    verdicts(names.iter().enumerate().map(version), remark, found)
}

/// Each goal's verdict in each version, if there are goals. `versions` has a column for each.
pub(super) fn verdicts(
    versions: impl IntoIterator<Item = Column>,
    remark: &str,
    found: &Differences,
) -> Option<Section> {
    let columns = [Column::named("goal")].into_iter().chain(versions).collect();
    let row = |(index, goal): (usize, &JudgedGoal)| {
        let verdicts = found.all_sides().map(|side| side.goals[index].verdict.word().into());
        [goal.goal.as_str().into()].into_iter().chain(verdicts).collect()
    };
    let table = Table::new("verdicts", "", columns).with_rows(found.baseline.goals.iter().enumerate().map(row));
    let text = Block::Text(remark.into());
    (!table.rows.is_empty()).then(|| Section::new("Goals", vec![text, Block::Table(table)]))
}

/// Each version, with its changes from the first.
pub(super) fn json(names: &[String], found: &Differences) -> Json {
    let version = |(index, (name, side)): (usize, (&String, &Side))| {
        let changes = index.checked_sub(1).map_or(&[][..], |variant| &found.variants[variant].changes);
        let by_name: Json = changes.iter().map(|change| (&change.name, json!(change.change))).collect();
        let changed = changes.iter().any(|change| change.is_real);
        json!({"name": name, "games": side.games, "metrics": side.metrics, "goals": side.goals, "changes": by_name, "changed": changed})
    };
    names.iter().zip(found.all_sides()).enumerate().map(version).collect()
}
