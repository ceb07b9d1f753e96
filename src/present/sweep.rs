//! The document of a sweep: its findings, grids and JSON. A "point" is one combination of the
//! varied values. With several tables, each point has a result at each table.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::adapted;
use super::command_line::{CommandLine, FORMAT_FLAG};
use super::parts::{findings, players_note, rotation_and_seed, start_document, to_json};
use super::side_by_side::{
    Layout, Row, serialize_settings, significant_range_sentences, value_cell,
};
use super::sweep_charts::sweep_chart;
use super::tables::{self, TablesJson, key_column};
use crate::document::{Block, Cell, Column, Document, Lazy, Listing, MainTable, Section, Table};
use crate::experiment::SweepResult;
use crate::model::Remark;
use crate::scenario::{Override, Vary};
use crate::stats::Figure;
use crate::study::{CellKey, Cells, Effort, StudyCell, overrides_text, without_duplicates};
use crate::text::counted;

// The most rows that a reader is shown in a sweep's grid of results, and in its grid of skipped
// combinations. Exported files have every row.
const MOST_POINTS_SHOWN: usize = 200;
const MOST_SKIPPED_SHOWN: usize = 10;

#[derive(Serialize)]
struct SweepJson<'a> {
    strategies: String,
    vary: &'a [String],
    skipped: Vec<SkippedJson<'a>>,
    #[serde(flatten)]
    tables: Option<TablesJson<Row<'a>>>,
}

#[derive(Serialize)]
struct SkippedJson<'a> {
    #[serde(serialize_with = "serialize_settings")]
    set: Vec<Override>,
    reason: &'a str,
}

#[derive(Serialize)]
struct PointJson<'a> {
    /// The `across` overrides of this result's table, if the sweep has several tables. The values
    /// of the varied keys are in `row`.
    #[serde(
        skip_serializing_if = "Vec::is_empty",
        serialize_with = "serialize_settings"
    )]
    table: Vec<Override>,
    #[serde(flatten)]
    row: Row<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<&'static str>,
}

pub(crate) fn sweep_document(sweep: SweepResult) -> Document {
    // A sweep can have 100,000 results, so their grid rows and JSON are built lazily, as they are
    // written out. The closures that build them share the sweep through this `Arc`.
    let sweep = Arc::new(sweep);
    let SweepResult {
        cells,
        summary,
        scenario,
        request,
    } = &*sweep;
    let study = &cells.study;
    let shown = shown_metrics(&sweep);
    let json = SweepJson {
        strategies: players_note(scenario.adapt.as_ref()),
        vary: &request.vary,
        skipped: skipped_points(cells),
        tables: tables::tables_json(cells, tables::summary_rows(cells)),
    };
    let mut sections = vec![points_section(&sweep, &shown)];
    if let Some(adapt) = &scenario.adapt {
        let settled = cells
            .all()
            .iter()
            .filter_map(|cell| Some((study.label(cell.key), cell.adapted.as_ref()?)));
        sections.push(adapted::section(adapt, "point", &Vec::from_iter(settled)));
    }
    sections.extend(skipped_section(&sweep, &json.skipped));

    let points = cells.by_point();
    let subtitle = format!(
        "{}; {} at {}{}{}; {}",
        tables::describe_version(study, scenario),
        counted(summary.games, "game"),
        counted(points.len() as u64, "point"),
        tables::at_each_table_phrase(study),
        rotation_and_seed(scenario),
        json.strategies
    );
    let mut remarks = Vec::from_iter(goal_remark(cells, &points));
    remarks.extend(movement_remarks(cells, &shown));
    let listed = sweep.clone();
    let objects = Lazy::new(cells.all().len(), move |index| {
        to_json(&point_json(&listed.cells, index))
    });
    Document {
        subtitle,
        findings: findings(remarks, CommandLine::sweep(&sweep)),
        sections,
        fields: to_json(&json),
        main_table: MainTable::Named("points"),
        listing: Some(Listing {
            name: "points",
            objects,
        }),
        ..start_document("sweep", scenario, summary)
    }
}

/// The metrics that a sweep shows: those in the request's `show`, and those that the goals use. If
/// `show` is empty, the default metrics are added, except any that is never above 0.
fn shown_metrics(sweep: &SweepResult) -> Vec<Figure> {
    let mut names = sweep.asked_metrics();
    if sweep.request.show.is_empty() {
        let mut usual = sweep.usual_metrics();
        usual.retain(|name| {
            sweep
                .cells
                .all()
                .iter()
                .any(|cell| cell.get(name).value > 0.0)
        });
        names.extend(usual);
    }
    let headings = sweep.cells.metric_descriptions();
    without_duplicates(names)
        .iter()
        .filter_map(|name| headings.find(name).cloned())
        .collect()
}

/// The columns that identify a sweep's result: one for each `across` key, then one for each varied
/// key.
fn key_columns(
    SweepResult {
        cells, scenario, ..
    }: &SweepResult,
) -> Vec<Column> {
    let of_tables = cells.study.across.iter().map(|across| &across.values);
    of_tables
        .chain(&cells.study.axes.grid.keys)
        .map(|key| key_column(scenario, key))
        .collect()
}

fn points_section(sweep: &Arc<SweepResult>, shown: &[Figure]) -> Section {
    let SweepResult {
        cells, scenario, ..
    } = &**sweep;
    let adapted_key: Option<&Vary> = scenario
        .adapt
        .as_ref()
        .and_then(|adapt| adapt.values.as_ref());
    let for_programs = Layout {
        keys: key_columns(sweep),
        adapted: adapted_key.map(|key| key_column(scenario, key)),
        has_verdict: !scenario.goals.is_empty(),
        goals: Vec::new(),
        has_games: true,
        metrics: cells.metric_descriptions().0,
    };
    let has_games = matches!(cells.study.tables[0].effort, Effort::Precision(_));
    let for_people = Layout {
        has_games,
        metrics: shown.into(),
        ..for_programs.clone()
    };

    let mut all_points = for_programs.table("points");
    let listed = sweep.clone();
    all_points.lazy_rows = Some(Lazy::new(cells.all().len(), move |index| {
        for_programs.cells(&Row::with_settings(
            &listed.cells.study,
            &listed.cells.all()[index],
        ))
    }));
    let mut blocks = vec![Block::Data(all_points)];

    let mut points = Vec::from_iter(cells.all());
    if points.len() > MOST_POINTS_SHOWN {
        points.sort_by(|a, b| cells.shortfall(a).total_cmp(&cells.shortfall(b)));
        points.truncate(MOST_POINTS_SHOWN);
        points.sort_by_key(|cell| cell.key);
        let which = if scenario.goals.is_empty() {
            "come first"
        } else {
            "are nearest to the goals"
        };
        let text = format!(
            "These {MOST_POINTS_SHOWN} points {which}; `{FORMAT_FLAG} csv` prints them all."
        );
        blocks.push(Block::Text(text));
    }
    if !points.is_empty() {
        let rows = points
            .iter()
            .map(|cell| for_people.cells(&Row::with_settings(&cells.study, cell)));
        blocks.push(Block::Table(for_people.table("overview").with_rows(rows)));
    }
    blocks.extend(
        shown
            .iter()
            .filter_map(|metric| sweep_chart(sweep, metric))
            .map(Block::Chart),
    );
    Section::new("Points", blocks)
}

fn skipped_points(Cells { study, .. }: &Cells) -> Vec<SkippedJson<'_>> {
    let mut all = Vec::new();
    for (table, plan) in study.tables.iter().enumerate() {
        for skipped in &plan.skipped {
            let set = study.cell_overrides(CellKey {
                point: skipped.point,
                ..CellKey::at_table(table)
            });
            all.push(SkippedJson {
                set,
                reason: &skipped.reason,
            });
        }
    }
    all
}

fn skipped_section(sweep: &SweepResult, skipped: &[SkippedJson<'_>]) -> Option<Section> {
    if skipped.is_empty() {
        return None;
    }
    let mut columns = key_columns(sweep);
    columns.push(Column::named("reason"));
    let mut table = Table::new("skipped", "", columns);
    for SkippedJson { set, reason } in skipped {
        let mut row: Vec<Cell> = set.iter().map(value_cell).collect();
        row.push((*reason).into());
        table.rows.push(row);
    }
    let text = format!(
        "The rules do not allow {}.",
        counted(skipped.len() as u64, "combination")
    );
    let mut blocks = vec![Block::Text(text)];
    if skipped.len() <= MOST_SKIPPED_SHOWN {
        blocks.push(Block::Table(table));
    } else {
        let first_few = Table::new("first_skipped", "The first few", table.columns.clone());
        blocks.push(Block::Table(
            first_few.with_rows(table.rows[..MOST_SKIPPED_SHOWN].to_vec()),
        ));
        blocks.push(Block::Data(table));
    }
    Some(Section::new("Skipped", blocks))
}

/// A remark on which combinations of the varied values meet all the goals at every table, or which
/// comes nearest if none does. `None` if there are no goals.
fn goal_remark(cells: &Cells, points: &BTreeMap<usize, Vec<&StudyCell>>) -> Option<Remark> {
    let study = &cells.study;
    if study.cell_goals().is_empty() {
        return None;
    }
    let mut met = Vec::new();
    let mut shortfalls = Vec::new();
    for (&point, at_tables) in points {
        if cells.meets_goals_everywhere(point) {
            met.push(point);
        }
        // A combination of values that was not played at every table gets an infinite distance from
        // the goals, so that any combination played at all of them counts as nearer.
        let is_everywhere = at_tables.len() == study.tables.len();
        let shortfall: f64 = at_tables.iter().map(|cell| cells.shortfall(cell)).sum();
        shortfalls.push((
            point,
            if is_everywhere {
                shortfall
            } else {
                f64::INFINITY
            },
        ));
    }
    let (nearest, _) = shortfalls.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let named = overrides_text(&study.axes.grid.overrides(*met.first().unwrap_or(&nearest)));
    let goals = if study.has_several_tables() {
        "every goal at every table"
    } else {
        "every goal"
    };
    let all = points.len();
    let text = match met.len() {
        0 => format!("No point surely meets {goals}; the nearest is `{named}`."),
        count if count == all => format!("Every point meets {goals}."),
        1 => format!("One of the {all} points meets {goals}: `{named}`."),
        count => format!("{count} of the {all} points meet {goals}, the first at `{named}`."),
    };
    let has_skipped = study.tables.iter().any(|table| !table.skipped.is_empty());
    let among = if has_skipped {
        " among those that the rules allow"
    } else {
        ""
    };
    Some((
        "goals",
        format!("{text} The verdicts below are for each goal's worst point{among}."),
    ))
}

/// Says how far the shown metrics move with the varied keys. Among several tables, it speaks of the
/// one that fares worst against the goals, or else of the first where anything moves.
fn movement_remarks(cells: &Cells, shown: &[Figure]) -> Vec<Remark> {
    let study = &cells.study;
    let worst_first = [cells.worst_table()]
        .into_iter()
        .chain(0..study.tables.len());
    let mut by_table =
        worst_first.map(|table| significant_range_sentences(study, cells.at_table(table), shown));
    let mut sentences = by_table
        .find(|sentences| !sentences.is_empty())
        .unwrap_or_default();
    if sentences.is_empty() && cells.all().len() > study.tables.len() {
        let place = if study.has_several_tables() {
            " at any table"
        } else {
            ""
        };
        sentences.push(format!(
            "None of the metrics shown moves beyond noise{place}."
        ));
    }
    sentences
        .into_iter()
        .map(|sentence| ("change", sentence))
        .collect()
}

fn point_json(cells: &Cells, index: usize) -> PointJson<'_> {
    let cell = &cells.all()[index];
    let verdict = (!cell.goals.is_empty()).then(|| cell.verdict().word());
    let row = Row {
        set: cells.study.axes.grid.overrides(cell.key.point),
        ..Row::of(cell)
    };
    PointJson {
        table: cells.study.tables[cell.key.table].set.clone(),
        row,
        verdict,
    }
}
