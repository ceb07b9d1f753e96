//! Results side by side: the tables of `across`, maps, a sweep's points, or a diff's versions.
//! Each is one [`Row`], and this file makes tables, charts and remarks of such rows.

use serde::{Serialize, Serializer};

use super::parts::{goal_mark, goal_metric_label, measured_value_cell, overrides_json};
use crate::document::{Axis, Block, Cell, Chart, Column, Plot, Table};
use crate::scenario::{Goal, Override};
use crate::stats::{Figure, Figures, JudgedGoal, Verdict, is_significant, size_of_change};
use crate::study::{Adapted, Study, StudyCell, overrides_text, without_duplicates};
use crate::text::listed;

/// The most bars in a chart that compares results. More would be too thin to read.
const MOST_BARS: usize = 30;
/// The most metrics that get a sentence on how they differ between the results. We judge that a
/// reader takes in about this many.
const MOST_DIFFERENCE_SENTENCES: usize = 3;

/// One of several results that are shown side by side: a table, a map, a cell of a sweep or a
/// version in a diff. Either `name` or the overrides in `set` identify it.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Row<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(
        skip_serializing_if = "Vec::is_empty",
        serialize_with = "serialize_settings"
    )]
    pub set: Vec<Override>,
    pub games: u64,
    pub metrics: Figures,
    pub goals: &'a [JudgedGoal],
    #[serde(
        skip_serializing_if = "Option::is_none",
        serialize_with = "serialize_adapted"
    )]
    pub adapted: Option<&'a Adapted>,
}

/// Which columns to show in a grid that has one line for each [`Row`].
#[derive(Clone, Default)]
pub(super) struct Layout {
    /// The leading columns, which identify a row: its name, or the value of each of its overrides.
    pub keys: Vec<Column>,
    /// A column for the value that the players learned, if they adapt just one parameter.
    pub adapted: Option<Column>,
    pub has_verdict: bool,
    /// The goals whose measured values each get a column. If there are several, the verdict column
    /// also names the metrics of the goals that have the worst verdict.
    pub goals: Vec<Goal>,
    pub has_games: bool,
    /// The name and unit of each metric that gets a column.
    pub metrics: Vec<Figure>,
}

/// Several results to show side by side, with the names and goals that their grids and charts need.
pub(crate) struct SideBySide<'a> {
    /// The prefix of the names of the grids and charts that are made from these rows, such as
    /// `across`.
    pub stem: String,
    /// What one row is, such as `table` or `map`.
    pub noun: String,
    pub keys: Vec<Column>,
    pub goals: &'a [Goal],
    pub rows: Vec<Row<'a>>,
}

impl<'a> Row<'a> {
    /// A row with the cell's results. Its `name` and `set` are left empty, for the caller to fill
    /// in.
    pub fn of(cell: &'a StudyCell) -> Self {
        let adapted = cell.adapted.as_ref();
        Self {
            games: cell.games,
            metrics: cell.metrics(),
            goals: &cell.goals,
            adapted,
            ..Self::default()
        }
    }

    pub fn named(name: &str, cell: &'a StudyCell) -> Self {
        Self {
            name: Some(name.into()),
            ..Self::of(cell)
        }
    }

    /// A row with the cell's results, identified by the cell's values of the `across` keys and of
    /// the keys that a sweep varies.
    pub fn with_settings(study: &Study, cell: &'a StudyCell) -> Self {
        Self {
            set: study.cell_overrides(cell.key),
            ..Self::of(cell)
        }
    }

    pub fn label(&self) -> String {
        self.name
            .clone()
            .unwrap_or_else(|| overrides_text(&self.set))
    }
}

impl Layout {
    /// Makes an empty grid that has this layout's columns.
    pub fn table(&self, name: &str) -> Table {
        let mut columns = self.keys.clone();
        columns.extend(self.adapted.clone());
        if self.has_verdict {
            columns.push(Column::plain("verdict", "goals"));
        }
        for name in self.goals.iter().map(goal_metric_label) {
            columns.push(Column::number(&name, &name).with_named_bounds());
        }
        if self.has_games {
            columns.push(Column::named("games"));
        }
        for Figure { name, unit, .. } in &self.metrics {
            columns.push(Column::estimate(name, name, *unit).with_named_bounds());
        }
        Table::new(name, "", columns)
    }

    pub fn cells(&self, row: &Row<'_>) -> Vec<Cell> {
        let mut cells = Vec::from_iter(row.name.as_deref().map(Cell::from));
        cells.extend(row.set.iter().map(value_cell));
        if self.adapted.is_some() {
            cells.push(
                row.adapted
                    .map_or(Cell::Empty, |adapted| value_cell(&adapted.changes[0])),
            );
        }
        if self.has_verdict {
            cells.push(self.verdict_text(row.goals).into());
        }
        cells.extend(
            row.goals
                .iter()
                .take(self.goals.len())
                .map(measured_value_cell),
        );
        if self.has_games {
            cells.push(row.games.into());
        }
        for metric in &self.metrics {
            cells.push(
                row.metrics
                    .find(&metric.name)
                    .map_or(Cell::Empty, |figure| figure.estimate.into()),
            );
        }
        cells
    }

    /// The text of a row's verdict column: the worst verdict among the goals. If that is not `met`
    /// and there are several goals, the text also names the metrics of the goals with that verdict.
    fn verdict_text(&self, judged: &[JudgedGoal]) -> String {
        let verdict = Verdict::of_all(judged);
        if verdict == Verdict::Met || self.goals.len() < 2 {
            return verdict.word().into();
        }
        let failing = self
            .goals
            .iter()
            .zip(judged)
            .filter(|(_, judged)| judged.verdict == verdict);
        let names = without_duplicates(failing.map(|(goal, _)| goal_metric_label(goal)));
        format!("{}: {}", verdict.word(), listed(&names, "and"))
    }
}

impl SideBySide<'_> {
    /// Builds a grid and charts that show each row's goals and `headlines` metrics to a reader, and
    /// a grid of every metric for export.
    pub fn blocks(&self, headlines: &[String]) -> Vec<Block> {
        let aimed_at: Vec<String> = self.goals.iter().map(goal_metric_label).collect();
        let others = headlines.iter().filter(|name| !aimed_at.contains(name));
        let for_people = Layout {
            keys: self.keys.clone(),
            has_verdict: !self.goals.is_empty(),
            goals: self.goals.into(),
            metrics: others
                .filter_map(|name| self.first_figure_named(name))
                .collect(),
            ..Layout::default()
        };
        let all = without_duplicates(
            self.rows
                .iter()
                .flat_map(|row| row.metrics.iter())
                .map(|figure| figure.name.clone()),
        );
        let metrics = all
            .iter()
            .filter_map(|name| self.first_figure_named(name))
            .collect();
        let for_programs = Layout {
            keys: self.keys.clone(),
            metrics,
            ..Layout::default()
        };

        let mut blocks = vec![
            Block::Table(self.table(&self.stem, &for_people)),
            Block::Data(self.table(&format!("{}_metrics", self.stem), &for_programs)),
        ];
        blocks.extend((0..self.goals.len()).map(|goal| Block::Chart(self.goal_chart(goal))));
        blocks.extend(
            for_people
                .metrics
                .iter()
                .map(|metric| Block::Chart(self.metric_chart(metric))),
        );
        blocks
    }

    /// A bar for each row's value of `metric`.
    pub(super) fn metric_chart(&self, Figure { name, unit, .. }: &Figure) -> Chart {
        let noun = &self.noun;
        let plot = Plot::ranking(
            self.rows
                .iter()
                .take(MOST_BARS)
                .map(|row| (row.label(), row.metrics.get(name))),
        );
        let title = format!("How does {name} differ from {noun} to {noun}?");
        Chart::new(
            format!("{}_{name}", self.stem),
            title,
            Axis::new(name, *unit),
            Axis::plain(noun),
            plot,
        )
    }

    fn goal_chart(&self, index: usize) -> Chart {
        let goal = &self.goals[index];
        let plot = Plot::ranking(
            self.rows
                .iter()
                .take(MOST_BARS)
                .map(|row| (row.label(), row.goals[index].estimate)),
        );
        let name = format!("{}_goal{}", self.stem, index + 1);
        let x = Axis::new(goal_metric_label(goal), self.rows[0].goals[index].unit);
        Chart::new(
            name,
            format!("Where is {}?", goal.text),
            x,
            Axis::plain(&self.noun),
            plot,
        )
        .marked(goal_mark(goal))
    }

    fn table(&self, name: &str, layout: &Layout) -> Table {
        layout
            .table(name)
            .with_rows(self.rows.iter().map(|row| layout.cells(row)))
    }

    /// Looks up `metric` in the first row that has it, to get the metric's name and unit.
    fn first_figure_named(&self, metric: &str) -> Option<Figure> {
        self.rows
            .iter()
            .find_map(|row| row.metrics.find(metric))
            .cloned()
    }
}

/// A sentence for each of `metrics` whose lowest and highest values among `cells` differ
/// significantly. Only the few largest differences are kept, largest first.
pub(super) fn significant_range_sentences(
    study: &Study,
    cells: &[StudyCell],
    metrics: &[Figure],
) -> Vec<String> {
    let pairs = cells.len() * cells.len().saturating_sub(1) / 2;
    let mut by_size = Vec::new();
    for Figure { name, unit, .. } in metrics {
        let defined = cells
            .iter()
            .map(|cell| (cell.get(name), cell.key))
            .filter(|(at, _)| at.value.is_finite());
        let least = defined
            .clone()
            .min_by(|a, b| a.0.value.total_cmp(&b.0.value));
        let most = defined.rev().max_by(|a, b| a.0.value.total_cmp(&b.0.value));
        let Some(((low, low_cell), (high, high_cell))) = least.zip(most) else {
            continue;
        };
        if is_significant(&high.minus_independent(&low), pairs * metrics.len()) {
            let from = format!("{} at `{}`", unit.format_value(&low), study.label(low_cell));
            let to = format!(
                "{} at `{}`",
                unit.format_value(&high),
                study.label(high_cell)
            );
            by_size.push((
                size_of_change(*unit, low.value, high.value),
                format!("`{name}` goes from {from} to {to}."),
            ));
        }
    }
    by_size.sort_by(|a, b| b.0.total_cmp(&a.0));
    by_size
        .into_iter()
        .take(MOST_DIFFERENCE_SENTENCES)
        .map(|(_, sentence)| sentence)
        .collect()
}

pub(super) fn value_cell(setting: &Override) -> Cell {
    setting.value().into()
}

/// Serializes overrides as a map of the form `{KEY: VALUE}`.
pub(super) fn serialize_settings<S: Serializer>(
    settings: &[Override],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    overrides_json(settings).serialize(serializer)
}

fn serialize_adapted<S: Serializer>(
    adapted: &Option<&Adapted>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serialize_settings(adapted.map_or(&[], |adapted| &adapted.changes), serializer)
}
