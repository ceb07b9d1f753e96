//! The same figures for each of several tables, or for each map.

use serde_json::{Value as Json, json};

use super::adapted;
use super::command_line::CommandLine;
use super::parts::{
    findings, goal_mark, headed, measured, measured_name, overrides_json, players_note, rotation_and_seed,
};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, MainTable, Plot, Section, Table};
use crate::experiment::{AcrossPlan, FoundAcross, RunOutcome};
use crate::model::Remark;
use crate::scenario::{Goal, Scenario};
use crate::stats::{Figures, JudgedGoal, Verdict};
use crate::study::by_file::OnFile;
use crate::study::grid::overrides_text;
use crate::study::totals::distinct;
use crate::text::{counted, listed, listed_names};

const MOST_BARS: usize = 30;

/// One of the things that are set side by side.
pub(super) struct Row<'a> {
    pub label: String,
    /// Those that name it.
    pub cells: Vec<Cell>,
    pub metrics: &'a Figures,
    pub goals: &'a [JudgedGoal],
}

/// A row for each table.
pub(super) fn rows<'a>(
    plan: &AcrossPlan,
    results: impl Iterator<Item = (&'a Figures, &'a [JudgedGoal])>,
) -> Vec<Row<'a>> {
    let row = |(set, (metrics, goals)): (&Vec<_>, _)| {
        let cells =
            overrides_json(set).as_object().into_iter().flatten().map(|(_, value)| Cell::of_json(value)).collect();
        Row { label: overrides_text(set), cells, metrics, goals }
    };
    plan.sets.iter().zip(results).map(row).collect()
}

/// Who plays and what is changed, apart from what differs between the tables.
pub(super) fn summary_across(scenario: &Scenario, plan: &AcrossPlan) -> String {
    scenario.summary_without(&Vec::from_iter(plan.across.iter().map(|across| &across.values)))
}

/// `6 tables (players=3..5 strategy=greedy,expert)`.
pub(super) fn tables_text(plan: &AcrossPlan) -> String {
    let keys: Vec<String> = plan.across.iter().map(|across| across.values.to_string()).collect();
    format!("{} ({})", counted(plan.sets.len() as u64, "table"), keys.join(" "))
}

/// `across` and `worst`.
pub(super) fn fields<T>(found: &FoundAcross<T>, rows: &[Row<'_>]) -> Json {
    let table = |(set, row): (&Vec<_>, &Row<'_>)| json!({"set": overrides_json(set), "metrics": row.metrics, "goals": row.goals});
    let worst = (!found.summary.goals.is_empty()).then(|| overrides_json(&found.plan.sets[found.worst]));
    json!({"across": found.plan.sets.iter().zip(rows).map(table).collect::<Json>(), "worst": worst})
}

/// How the goals fare over all tables, with the name of the worst.
pub(super) fn verdict_remark<T>(FoundAcross { plan, summary, worst, worst_by_goal, .. }: &FoundAcross<T>) -> Remark {
    let name = |table: usize| format!("`{}`", overrides_text(&plan.sets[table]));
    let all = counted(plan.sets.len() as u64, "table");
    let failing = summary.goals.iter().zip(worst_by_goal).filter(|(goal, _)| goal.verdict != Verdict::Met);
    let say = |(goal, &table): (&JudgedGoal, &usize)| {
        let value = goal.unit.value(&goal.estimate);
        format!("`{}` is {}, with {value} at {}", goal.goal, goal.verdict.word(), name(table))
    };
    let text = match &failing.map(say).collect::<Vec<_>>()[..] {
        [] => {
            format!("Every goal is met at each of the {all}. The worst is {}, which has the least room.", name(*worst))
        }
        failing => format!("The worst of the {all} is {}. {}.", name(*worst), failing.join("; ")),
    };
    ("tables", text)
}

/// The goals' figures and `headlines` for people, and every metric for programs.
pub(super) fn section(plan: &AcrossPlan, rows: &[Row<'_>], headlines: &[String]) -> Section {
    let keys = plan
        .across
        .iter()
        .map(|across| Column::of_kind(across.values.key(), plan.scenarios[0].kind_of(&across.values)));
    let blocks = side_by_side(["across", "table"], keys.collect(), rows, &plan.scenarios[0].goals, headlines);
    Section::new("At each table", blocks)
}

/// `None` unless the table's rules name several files.
pub(super) fn by_file(files: &[OnFile], goals: &[Goal], headlines: &[String]) -> Option<(Section, Json)> {
    let noun = files.first()?.noun.clone();
    let mut rows = Vec::new();
    for OnFile { name, metrics, goals, .. } in files {
        rows.push(Row { label: name.clone(), cells: vec![name.as_str().into()], metrics, goals });
    }
    let blocks = side_by_side([&format!("by_{noun}"), &noun], vec![Column::named(&noun)], &rows, goals, headlines);
    let json =
        |file: &OnFile| json!({"name": file.name, "games": file.games, "metrics": file.metrics, "goals": file.goals});
    Some((
        Section::new(format!("On each {noun}"), blocks),
        json!({format!("by_{noun}"): files.iter().map(json).collect::<Json>()}),
    ))
}

/// The tables and charts have names that start with `name`.
fn side_by_side(
    [name, noun]: [&str; 2],
    keys: Vec<Column>,
    rows: &[Row<'_>],
    goals: &[Goal],
    headlines: &[String],
) -> Vec<Block> {
    let aimed: Vec<String> = goals.iter().map(measured_name).collect();
    let others: Vec<&String> = headlines.iter().filter(|name| !aimed.contains(name)).collect();
    let figure = |row: &Row<'_>, name: &str| {
        row.metrics.find(name).map_or(Cell::Empty, |one| Cell::Measure(one.estimate, one.unit))
    };
    let column = |name: &String| Column::number(name, name).with_named_bounds();

    let mut columns = keys.clone();
    columns.extend((!goals.is_empty()).then(|| Column::plain("verdict", "goals")));
    columns.extend(aimed.iter().chain(others.iter().copied()).map(column));
    let cells = |row: &Row<'_>| {
        let verdict = (!goals.is_empty()).then(|| verdict_text(goals, row.goals).into());
        let figures = row.goals.iter().map(measured).chain(others.iter().map(|name| figure(row, name)));
        row.cells.iter().cloned().chain(verdict).chain(figures).collect()
    };
    let shown = Table::new(name, "", columns).with_rows(rows.iter().map(cells));

    let all = distinct(rows.iter().flat_map(|row| row.metrics.iter().map(|figure| figure.name.clone())));
    let cells = |row: &Row<'_>| row.cells.iter().cloned().chain(all.iter().map(|name| figure(row, name))).collect();
    let columns = keys.into_iter().chain(all.iter().map(column)).collect();
    let whole = Table::new(format!("{name}_metrics"), "", columns).with_rows(rows.iter().map(cells));

    let drawn = &rows[..rows.len().min(MOST_BARS)];
    let of_goal = |(index, goal): (usize, &Goal)| {
        let plot = Plot::ranking(drawn.iter().map(|row| (&row.label, row.goals[index].estimate)));
        let (x, title) = (Axis::new(&aimed[index], rows[0].goals[index].unit), format!("Where is {}?", goal.text));
        Chart::new(format!("{name}_goal{}", index + 1), title, x, Axis::plain(noun), plot).marked(goal_mark(goal))
    };
    let of_metric = |metric: &&String| {
        let unit = rows.iter().find_map(|row| row.metrics.find(metric))?.unit;
        let plot = Plot::ranking(drawn.iter().map(|row| (&row.label, row.metrics.get(metric))));
        let title = format!("How does {metric} differ from {noun} to {noun}?");
        Some(Chart::new(format!("{name}_{metric}"), title, Axis::new(*metric, unit), Axis::plain(noun), plot))
    };
    let charts = goals.iter().enumerate().map(of_goal).chain(others.iter().filter_map(of_metric));
    [Block::Table(shown), Block::Data(whole)].into_iter().chain(charts.map(Block::Chart)).collect()
}

/// `met`, or the worst verdict with the metrics that have it.
fn verdict_text(goals: &[Goal], judged: &[JudgedGoal]) -> String {
    let verdict = Verdict::of_all(judged);
    let names =
        goals.iter().zip(judged).filter(|(_, judged)| judged.verdict == verdict).map(|(goal, _)| measured_name(goal));
    match verdict {
        _ if verdict == Verdict::Met || goals.len() == 1 => verdict.word().into(),
        _ => format!("{}: {}", verdict.word(), listed(&distinct(names), "and")),
    }
}

/// The lowest and highest of each figure that clearly differs between the tables.
fn spreads(rows: &[Row<'_>], headlines: &[String]) -> Vec<Remark> {
    let spread = |name: &String| {
        let mut figures: Vec<_> = rows.iter().filter_map(|row| Some((row.metrics.find(name)?, &row.label))).collect();
        figures.retain(|(figure, _)| figure.estimate.value.is_finite());
        figures.sort_by(|a, b| a.0.estimate.value.total_cmp(&b.0.estimate.value));
        let [(least, low), .., (most, high)] = figures[..] else { return None };
        let [from, to] = [least, most].map(|figure| figure.unit.value(&figure.estimate));
        (least.estimate.high < most.estimate.low)
            .then(|| format!("`{name}` runs from {from} at `{low}` to {to} at `{high}`."))
    };
    let mut texts: Vec<String> = headlines.iter().filter_map(spread).collect();
    if texts.is_empty() {
        texts.push(format!("The tables do not clearly differ in {}.", listed_names(headlines, "or")));
    }
    texts.into_iter().map(|text| ("tables", text)).collect()
}
