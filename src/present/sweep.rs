//! A sweep's findings, tables, charts and JSON.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::adapted;
use super::command_line::{CommandLine, FORMAT_FLAG};
use super::parts::{findings, goal_mark, headed, overrides_json, players_note, rotation_and_seed};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, HeatMap, Lazy, Listing, MainTable, Mark, Plot};
use crate::document::{Section, Series, Table};
use crate::experiment::{Heading, Skipped, Swept, SweptPoint};
use crate::model::Remark;
use crate::scenario::Vary;
use crate::stats::{Estimate, Verdict, is_significant, size_of_change};
use crate::study::effort::Effort;
use crate::study::grid::overrides_text;
use crate::text::counted;

/// People get no longer tables than these; the files have every row.
const MOST_ROWS: usize = 200;
const MOST_SKIPPED_ROWS: usize = 10;
const MOST_MOVERS: usize = 3;

pub(crate) fn sweep_document(swept: Swept) -> Document {
    let swept = Arc::new(swept);
    let Swept { sweep, summary, points, .. } = &*swept;
    let (scenario, players) = (&sweep.scenario, players_note(sweep.scenario.adapt.as_ref()));
    let (games, count) = (counted(summary.games, "game"), counted(points.len() as u64, "point"));
    let skipped =
        |one: &Skipped| json!({"set": overrides_json(&sweep.grid.overrides(one.number)), "reason": one.reason});
    let varied: Vec<&Vary> = swept.keys().collect();
    let listed = swept.clone();
    Document {
        subtitle: format!(
            "{}; {games} at {count}{}; {players}",
            scenario.summary_without(&varied),
            rotation_and_seed(scenario)
        ),
        findings: findings(swept.goal_remark().into_iter().chain(swept.movement_remarks()), CommandLine::sweep(sweep)),
        sections: [Some(swept.points_section()), swept.training_section(), swept.skipped_section()]
            .into_iter()
            .flatten()
            .collect(),
        fields: json!({
            "strategies": players,
            "vary": sweep.grid.keys.iter().map(ToString::to_string).collect::<Json>(),
            "skipped": sweep.skipped.iter().map(skipped).collect::<Json>(),
        }),
        main_table: MainTable::Named("points"),
        listing: Some(Listing {
            name: "points",
            objects: Lazy::new(points.len(), move |index| listed.point_json(index)),
        }),
        ..headed("sweep", scenario, summary)
    }
}

impl Swept {
    /// The shown metrics, without any that is 0 throughout and was not asked for.
    fn columns(&self) -> Vec<usize> {
        let is_asked = |name: &String| {
            self.sweep.asked.contains(name) || self.sweep.scenario.goals.iter().any(|goal| goal.metric == *name)
        };
        let occurs = |name: &String| self.points.iter().any(|point| self.get(point, name).value > 0.0);
        let shown = self.sweep.shown.iter().filter(|name| is_asked(name) || occurs(name));
        shown.filter_map(|name| self.metrics.iter().position(|heading| heading.name == *name)).collect()
    }

    fn points_section(self: &Arc<Self>) -> Section {
        let columns = self.columns();
        let mut rows: Vec<&SweptPoint> = self.points.iter().collect();
        let (swept, metrics) = (self.clone(), Vec::from_iter(0..self.metrics.len()));
        let all = self.table("points", &metrics, true);
        let lazy_rows = Lazy::new(rows.len(), move |index| swept.row(&swept.points[index], &metrics, true));
        let mut blocks = vec![Block::Data(Table { lazy_rows: Some(lazy_rows), ..all })];
        if rows.len() > MOST_ROWS {
            rows.sort_by(|a, b| self.shortfall(a).total_cmp(&self.shortfall(b)));
            rows.truncate(MOST_ROWS);
            rows.sort_by_key(|point| point.number);
            let which = if self.sweep.scenario.goals.is_empty() { "come first" } else { "are nearest to the goals" };
            blocks.push(Block::Text(format!("These {MOST_ROWS} points {which}; `{FORMAT_FLAG} csv` prints them all.")));
        }
        if !rows.is_empty() {
            let says_games = matches!(self.sweep.effort, Effort::Precision(_));
            let rows = rows.iter().map(|point| self.row(point, &columns, says_games));
            blocks.push(Block::Table(self.table("overview", &columns, says_games).with_rows(rows)));
        }
        blocks.extend(columns.iter().filter_map(|&column| self.chart(&self.metrics[column])).map(Block::Chart));
        Section::new("Points", blocks)
    }

    /// Those that are varied, then the one that the players adapt.
    fn keys(&self) -> impl Iterator<Item = &Vary> {
        self.sweep.grid.keys.iter().chain(self.adapted_key())
    }

    /// The one parameter that the players adapt, if its values are listed.
    fn adapted_key(&self) -> Option<&Vary> {
        self.sweep.scenario.adapt.as_ref()?.values.as_ref()
    }

    fn key_column(&self, key: &Vary) -> Column {
        Column::of_kind(key.key(), self.sweep.scenario.kind_of(key))
    }

    /// Without rows.
    fn table(&self, name: &str, metrics: &[usize], says_games: bool) -> Table {
        let mut columns: Vec<Column> = self.keys().map(|key| self.key_column(key)).collect();
        columns.extend((!self.sweep.scenario.goals.is_empty()).then(|| Column::plain("verdict", "goals")));
        columns.extend(says_games.then(|| Column::named("games")));
        columns.extend(metrics.iter().map(|&column| {
            let Heading { name, unit } = &self.metrics[column];
            Column::estimate(name, name, *unit).with_named_bounds()
        }));
        Table::new(name, "", columns)
    }

    fn row(&self, point: &SweptPoint, metrics: &[usize], says_games: bool) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.key_cells(point.number).collect();
        if self.adapted_key().is_some() {
            cells.push(point.adapted.as_ref().map_or(Cell::Empty, |adapted| adapted.changes[0].value().into()));
        }
        cells.extend((!point.goals.is_empty()).then(|| point.verdict().word().into()));
        cells.extend(says_games.then(|| point.games.into()));
        cells.extend(metrics.iter().map(|&column| point.estimate(column).map_or(Cell::Empty, Cell::from)));
        cells
    }

    /// `None` unless one or two keys have several values.
    fn chart(&self, Heading { name, unit }: &Heading) -> Option<Chart> {
        let moving: Vec<&Vary> = self.sweep.grid.keys.iter().filter(|key| key.len() > 1).collect();
        match moving[..] {
            [key] => Some(self.curve(name, Axis::new(name, *unit), key)),
            [down, across] => Some(self.heat_map(name, Axis::new(name, *unit), down, across)),
            _ => None,
        }
    }

    /// A line for a key of numbers and bars for any other, with the key's value now and the metric's goals marked.
    fn curve(&self, metric: &str, y: Axis, key: &Vary) -> Chart {
        let series = vec![Series::new(metric, (0..key.len()).map(|number| self.at(number, metric)))];
        let numbers: Option<Vec<f64>> = (0..key.len()).map(|value| key.get(value).value().as_f64()).collect();
        let now = self.sweep.scenario.effective_value(key).as_f64().filter(|now| {
            numbers.as_ref().is_some_and(|all| all.iter().any(|x| x <= now) && all.iter().any(|x| x >= now))
        });
        let goals = self.sweep.scenario.goals.iter().filter(|goal| goal.metric == metric && goal.minus.is_none());
        let marks = now.map(|x| Mark::At { label: "now".into(), x }).into_iter().chain(goals.map(goal_mark));
        let plot = match numbers {
            Some(x) => Plot::Lines { x, series },
            None => Plot::Bars { categories: labels(key), series },
        };
        let title = format!("How does {metric} move with {}?", key.key());
        let x = Axis { kind: self.key_column(key).kind, ..Axis::plain(key.key()) };
        marks.fold(Chart::new(metric, title, x, y, plot), Chart::marked)
    }

    /// The first key rises up the page, and the second runs across.
    fn heat_map(&self, metric: &str, value: Axis, down: &Vary, across: &Vary) -> Chart {
        let cell = |row: usize, column: usize| self.at((down.len() - 1 - row) * across.len() + column, metric);
        let place = |point: &SweptPoint| (down.len() - 1 - point.number / across.len(), point.number % across.len());
        let met = self.points.iter().filter(|point| point.verdict() == Verdict::Met).map(place);
        let title = format!("How does {metric} move with {} and {}?", down.key(), across.key());
        let outlined = (!self.sweep.scenario.goals.is_empty()).then(|| ("meets every goal".into(), met.collect()));
        let map = HeatMap::new(labels(down).into_iter().rev().collect(), labels(across), value, cell);
        let plot = Plot::HeatMap(HeatMap { outlined, ..map });
        Chart::new(metric, title, Axis::plain(across.key()), Axis::plain(down.key()), plot)
    }

    fn at(&self, number: usize, metric: &str) -> Estimate {
        self.point(number).map_or(Estimate::UNDEFINED, |point| self.get(point, metric))
    }

    fn training_section(&self) -> Option<Section> {
        let adapt = self.sweep.scenario.adapt.as_ref()?;
        let label = |point: &SweptPoint| overrides_text(&self.sweep.grid.overrides(point.number));
        let settled: Vec<_> = self.points.iter().map(|point| (label(point), point.adapted.as_ref())).collect();
        Some(adapted::section(adapt, "point", &settled))
    }

    fn skipped_section(&self) -> Option<Section> {
        let table = |name: &str, rows: usize| {
            let columns = self.sweep.grid.keys.iter().map(|key| self.key_column(key)).chain([Column::named("reason")]);
            let row = |Skipped { number, reason }: &Skipped| {
                self.key_cells(*number).chain([reason.as_str().into()]).collect()
            };
            let rows = self.sweep.skipped.iter().take(rows).map(row);
            Table::new(name, "", columns.collect()).with_rows(rows)
        };
        let text = format!("The rules do not allow {}.", counted(self.sweep.skipped.len() as u64, "combination"));
        let mut blocks = vec![Block::Text(text)];
        match self.sweep.skipped.len() {
            0 => return None,
            1..=MOST_SKIPPED_ROWS => blocks.push(Block::Table(table("skipped", MOST_SKIPPED_ROWS))),
            all => blocks.extend([
                Block::Table(Table { title: "The first few".into(), ..table("first_skipped", MOST_SKIPPED_ROWS) }),
                Block::Data(table("skipped", all)),
            ]),
        }
        Some(Section::new("Skipped", blocks))
    }

    fn goal_remark(&self) -> Option<Remark> {
        let nearest = self.points.iter().min_by(|a, b| self.shortfall(a).total_cmp(&self.shortfall(b)))?;
        let met: Vec<&SweptPoint> = self.points.iter().filter(|point| point.verdict() == Verdict::Met).collect();
        let name = |point: &SweptPoint| self.label(point.number);
        let text = match (&met[..], self.points.len()) {
            _ if self.sweep.scenario.goals.is_empty() => return None,
            ([], _) => format!("No point surely meets every goal; the nearest is {}.", name(nearest)),
            (_, all) if met.len() == all => "Every point meets every goal.".into(),
            ([only], all) => format!("One of the {all} points meets every goal: {}.", name(only)),
            ([first, ..], all) => {
                format!("{} of the {all} points meet every goal, the first at {}.", met.len(), name(first))
            }
        };
        Some(("goals", format!("{text} The verdicts below are for each goal's worst point.")))
    }

    /// How far the shown metrics move, furthest first.
    fn movement_remarks(&self) -> Vec<Remark> {
        let columns = self.columns();
        let pairs = self.points.len() * self.points.len().saturating_sub(1) / 2;
        let movement = |&column: &usize| {
            let Heading { name, unit } = &self.metrics[column];
            let values = self.points.iter().filter_map(|point| Some((point.estimate(column)?, point.number)));
            let values = values.filter(|(estimate, _)| estimate.value.is_finite());
            let low = values.clone().min_by(|a, b| a.0.value.total_cmp(&b.0.value))?;
            let high = values.rev().max_by(|a, b| a.0.value.total_cmp(&b.0.value))?;
            let [from, to] =
                [low, high].map(|(estimate, number)| format!("{} at {}", unit.value(&estimate), self.label(number)));
            let size = size_of_change(*unit, low.0.value, high.0.value);
            is_significant(&high.0.less(&low.0), pairs * columns.len())
                .then(|| (size, format!("`{name}` goes from {from} to {to}.")))
        };
        let mut movements: Vec<(f64, String)> = columns.iter().filter_map(movement).collect();
        movements.sort_by(|a, b| b.0.total_cmp(&a.0));
        if movements.is_empty() && pairs > 0 {
            return vec![("change", "None of the metrics shown moves beyond noise.".into())];
        }
        movements.into_iter().take(MOST_MOVERS).map(|(_, text)| ("change", text)).collect()
    }

    fn key_cells(&self, number: usize) -> impl Iterator<Item = Cell> {
        self.sweep.grid.overrides(number).into_iter().map(|change| change.value().into())
    }

    fn label(&self, number: usize) -> String {
        format!("`{}`", overrides_text(&self.sweep.grid.overrides(number)))
    }

    fn point_json(&self, index: usize) -> Json {
        let point = &self.points[index];
        let metric =
            |(column, heading): (usize, &Heading)| Some((heading.name.clone(), json!(point.estimate(column)?)));
        let mut json = json!({"set": overrides_json(&self.sweep.grid.overrides(point.number)), "games": point.games});
        if let Some(adapted) = &point.adapted {
            json["adapted"] = overrides_json(&adapted.changes);
        }
        if !self.sweep.scenario.goals.is_empty() {
            json["verdict"] = point.verdict().word().into();
            json["goals"] =
                point.goals.iter().map(|one| json!({"goal": one.goal, "verdict": one.verdict.word()})).collect();
        }
        json["metrics"] = self.metrics.iter().enumerate().filter_map(metric).collect();
        json
    }
}

fn labels(key: &Vary) -> Vec<String> {
    (0..key.len()).map(|index| key.get(index).value_text().to_owned()).collect()
}
