//! A sweep's findings, tables and JSON.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::{Heading, Skipped, Sweep, Swept, SweptPoint};
use crate::document::{
    Block, Cell, Column, Document, Finding, JudgedGoal, Listing, Section, Table, Unit, Verdict, estimate_json,
};
use crate::experiment::adapt::players_note;
use crate::experiment::goals::shortfall;
use crate::experiment::noise::{size_of_change, stands_out};
use crate::experiment::source::Effort;
use crate::experiment::{command_line, counted, headed, settings_json, settings_text};
use crate::scenario::Goal;
use crate::stats::Estimate;

/// People get no longer tables than these; the files have every row.
const MOST_ROWS: usize = 200;
const MOST_SKIPPED_ROWS: usize = 10;
const MOST_MOVERS: usize = 3;

impl Sweep {
    pub fn document(&self, swept: Swept) -> Document {
        let command = self.command();
        let remarks = self.goal_remark(&swept).into_iter().chain(self.movement_remarks(&swept));
        let mut document = Document {
            findings: remarks.map(|(topic, text)| Finding::new(topic, text, command.clone())).collect(),
            goals: swept.worst_verdicts(),
            warnings: swept.warnings.clone(),
            sections: [Some(self.points(&swept)), self.skipped_section()].into_iter().flatten().collect(),
            incomplete: !swept.is_complete,
            csv_table: Some("points"),
            ..Document::default()
        };
        let players = players_note(self.options.adapt.as_ref());
        let skipped = |Skipped { number, reason }: &Skipped| json!({"set": settings_json(&self.grid.settings(*number)), "reason": reason});
        document.extra.extend([
            ("strategies".into(), json!(players)),
            ("vary".into(), self.grid.keys.iter().map(ToString::to_string).collect()),
            ("skipped".into(), self.skipped.iter().map(skipped).collect()),
        ]);
        let subtitle = format!(
            "{}; {} at {}{}, seed {}; {players}",
            self.scenario.summary(),
            counted(swept.games, "game"),
            counted(swept.points.len() as u64, "point"),
            if self.scenario.rotate { ", seats rotated" } else { "" },
            self.scenario.seed
        );
        let (games, swept) = (swept.games, Arc::new(swept));
        document.listing = Some(Listing::new("points", swept.points.len(), move |index| swept.point_json(index)));
        Document { subtitle, ..headed(document, "sweep", &self.scenario, games) }
    }

    /// The command that gives these points.
    pub fn command(&self) -> String {
        let mut words: Vec<String> = self.grid.keys.iter().flat_map(|key| ["--vary".into(), key.to_string()]).collect();
        words.extend(self.options.adapt.iter().flat_map(|adapt| ["--adapt".into(), adapt.to_string()]));
        words.extend(self.scenario.goals.iter().flat_map(|goal| ["--goal".into(), goal.text.clone()]));
        words.extend(self.options.show.iter().flat_map(|metric| ["--show".into(), metric.clone()]));
        words.extend(self.effort.arguments());
        command_line("sweep", &self.scenario, &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// The shown metrics, without any that is 0 throughout and was not asked for.
    fn columns(&self, swept: &Swept) -> Vec<usize> {
        let is_asked =
            |name: &String| self.options.show.contains(name) || swept.goals.iter().any(|goal| goal.metric == *name);
        let occurs = |name: &String| swept.points.iter().any(|point| swept.get(point, name).value > 0.0);
        let shown = self.shown.iter().filter(|name| is_asked(name) || occurs(name));
        shown.filter_map(|name| swept.metrics.iter().position(|heading| heading.name == *name)).collect()
    }

    fn points(&self, swept: &Swept) -> Section {
        let columns = self.columns(swept);
        let mut rows: Vec<&SweptPoint> = swept.points.iter().collect();
        let all = self.table("points", swept, &rows, &(0..swept.metrics.len()).collect::<Vec<_>>(), true);
        let mut blocks = vec![Block::Data(all)];
        if rows.len() > MOST_ROWS {
            rows.sort_by(|a, b| swept.shortfall(a).total_cmp(&swept.shortfall(b)));
            rows.truncate(MOST_ROWS);
            rows.sort_by_key(|point| point.number);
            let which = if swept.goals.is_empty() { "come first" } else { "are nearest to the goals" };
            blocks.push(Block::Text(format!("These {MOST_ROWS} points {which}; `--format csv` prints them all.")));
        }
        if !rows.is_empty() {
            let says_games = matches!(self.effort, Effort::Precision(_));
            blocks.push(Block::Table(self.table("overview", swept, &rows, &columns, says_games)));
        }
        let names = columns.iter().map(|&column| &swept.metrics[column].name);
        blocks.extend(names.filter_map(|name| swept.chart(name, name)).map(Block::Chart));
        Section::new("Points", blocks)
    }

    fn table(&self, name: &str, swept: &Swept, points: &[&SweptPoint], metrics: &[usize], says_games: bool) -> Table {
        let (adapt, has_goals) = (self.options.adapt.as_ref(), !swept.goals.is_empty());
        let keys = self.grid.keys.iter().map(|key| key.key()).chain(adapt.map(|adapt| adapt.key()));
        let mut columns: Vec<Column> = keys.map(|key| Column::plain(key, key)).collect();
        columns.extend(has_goals.then(|| Column::plain("verdict", "goals")));
        columns.extend(says_games.then(|| Column::plain("games", "games")));
        columns.extend(metrics.iter().map(|&column| {
            let Heading { name, unit } = &swept.metrics[column];
            Column::estimate(name, name, *unit).with_named_bounds()
        }));
        let width = columns.len();
        let row = |point: &&SweptPoint| {
            let mut cells = Vec::with_capacity(width);
            cells.extend(self.grid.settings(point.number).iter().map(|setting| Cell::of_json(&setting.value())));
            let adapted = point.adapted.as_ref().map_or(Cell::Empty, |adapted| Cell::of_json(&adapted.setting.value()));
            cells.extend(adapt.map(|_| adapted));
            cells.extend(has_goals.then(|| point.verdict().word().into()));
            cells.extend(says_games.then(|| point.games.into()));
            cells.extend(metrics.iter().map(|&column| point.estimate(column).map_or(Cell::Empty, Cell::from)));
            cells
        };
        Table::new(name, "", columns).with_rows(points.iter().map(row))
    }

    fn skipped_section(&self) -> Option<Section> {
        let table = |name: &str, rows: usize| {
            let keys = self.grid.keys.iter().map(|key| key.key()).chain(["reason"]);
            let row = |Skipped { number, reason }: &Skipped| {
                let values = self.grid.settings(*number).into_iter().map(|setting| Cell::of_json(&setting.value()));
                values.chain([reason.as_str().into()]).collect()
            };
            Table::new(name, "", keys.map(|key| Column::plain(key, key)).collect())
                .with_rows(self.skipped.iter().take(rows).map(row))
        };
        let text = format!("The rules do not allow {}.", counted(self.skipped.len() as u64, "combination"));
        let mut blocks = vec![Block::Text(text)];
        match self.skipped.len() {
            0 => return None,
            1..=MOST_SKIPPED_ROWS => blocks.push(Block::Table(table("skipped", MOST_SKIPPED_ROWS))),
            all => blocks.extend([
                Block::Table(Table { title: "The first few".into(), ..table("first_skipped", MOST_SKIPPED_ROWS) }),
                Block::Data(table("skipped", all)),
            ]),
        }
        Some(Section::new("Skipped", blocks))
    }

    fn goal_remark(&self, swept: &Swept) -> Option<(&'static str, String)> {
        let nearest = swept.points.iter().min_by(|a, b| swept.shortfall(a).total_cmp(&swept.shortfall(b)))?;
        let met: Vec<&SweptPoint> = swept.points.iter().filter(|point| point.verdict() == Verdict::Met).collect();
        let name = |point: &SweptPoint| settings_text(&self.grid.settings(point.number));
        let text = match (&met[..], swept.points.len()) {
            _ if swept.goals.is_empty() => return None,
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
    fn movement_remarks(&self, swept: &Swept) -> Vec<(&'static str, String)> {
        let columns = self.columns(swept);
        let pairs = swept.points.len() * swept.points.len().saturating_sub(1) / 2;
        let movement = |&column: &usize| {
            let Heading { name, unit } = &swept.metrics[column];
            let values = swept.points.iter().filter_map(|point| Some((point.estimate(column)?, point.number)));
            let values = values.filter(|(estimate, _)| estimate.value.is_finite());
            let low = values.clone().min_by(|a, b| a.0.value.total_cmp(&b.0.value))?;
            let high = values.rev().max_by(|a, b| a.0.value.total_cmp(&b.0.value))?;
            let [from, to] = [low, high].map(|(estimate, number)| {
                format!("{} at {}", unit.value(&estimate), settings_text(&self.grid.settings(number)))
            });
            let size = size_of_change(*unit, low.0.value, high.0.value);
            stands_out(&high.0.less(&low.0), pairs * columns.len())
                .then(|| (size, format!("`{name}` goes from {from} to {to}.")))
        };
        let mut movements: Vec<(f64, String)> = columns.iter().filter_map(movement).collect();
        movements.sort_by(|a, b| b.0.total_cmp(&a.0));
        if movements.is_empty() && pairs > 0 {
            return vec![("change", "None of the metrics shown moves beyond noise.".into())];
        }
        movements.into_iter().take(MOST_MOVERS).map(|(_, text)| ("change", text)).collect()
    }
}

impl Swept {
    /// Each goal at the point where it fares worst, so that `--check` passes only if it holds everywhere.
    fn worst_verdicts(&self) -> Vec<JudgedGoal> {
        let worst = |(index, goal): (usize, &Goal)| {
            let unit = self.goal_unit(index);
            let badness = |(verdict, estimate): &(Verdict, Estimate)| {
                (verdict.severity(), (goal.low - estimate.value).max(estimate.value - goal.high).min(f64::INFINITY))
            };
            let all = self.points.iter().map(|point| point.verdicts[index]);
            let worst = all.max_by(|a, b| badness(a).partial_cmp(&badness(b)).unwrap_or(std::cmp::Ordering::Equal));
            let (verdict, estimate) = worst.unwrap_or((Verdict::Unclear, Estimate::UNDEFINED));
            JudgedGoal { goal: goal.text.clone(), verdict, estimate, unit }
        };
        self.goals.iter().enumerate().map(worst).collect()
    }

    fn goal_unit(&self, index: usize) -> Unit {
        let goal = &self.goals[index];
        let unit = self.heading(&goal.metric).map_or(Unit::Number, |heading| heading.unit);
        if goal.minus.is_some() { unit.change() } else { unit }
    }

    fn shortfall(&self, point: &SweptPoint) -> f64 {
        let of_goal =
            |index: usize| shortfall(&self.goals[index], point.verdicts[index].1.value, self.goal_unit(index));
        (0..self.goals.len()).map(of_goal).sum()
    }

    fn point_json(&self, index: usize) -> Json {
        let point = &self.points[index];
        let metric = |(column, heading): (usize, &Heading)| {
            Some((heading.name.clone(), estimate_json(&point.estimate(column)?)))
        };
        let mut json = json!({"set": settings_json(&self.grid.settings(point.number)), "games": point.games});
        if let Some(adapted) = &point.adapted {
            json["adapted"] = settings_json(std::slice::from_ref(&adapted.setting));
            json["deviator_gain"] = estimate_json(&adapted.gain);
        }
        if !self.goals.is_empty() {
            let goals = self.goals.iter().zip(&point.verdicts);
            json["verdict"] = point.verdict().word().into();
            json["goals"] =
                goals.map(|(goal, (verdict, _))| json!({"goal": goal.text, "verdict": verdict.word()})).collect();
        }
        json["metrics"] = self.metrics.iter().enumerate().filter_map(metric).collect();
        json
    }
}
