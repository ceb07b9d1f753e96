//! A sweep's charts: lines or bars for one key, and a heat map for two.

use super::{Swept, SweptPoint};
use crate::document::{Axis, Chart, Mark, Plot, Scale, Series, Unit, Verdict};
use crate::scenario::{Goal, Vary};
use crate::stats::Estimate;

impl Swept {
    /// One metric, with its goals marked. `None` unless one or two keys have several values.
    pub fn chart(&self, name: &str, metric: &str) -> Option<Chart> {
        let axis = Axis::new(metric, self.heading(metric)?.unit);
        match self.moving_keys()[..] {
            [_] => {
                let chart = self.curve(name, axis, metric)?;
                let goals = self.goals.iter().filter(|goal| goal.metric == metric && goal.minus.is_none());
                Some(goals.map(goal_mark).fold(chart, Chart::marked))
            }
            [rows, columns] => Some(self.heat_map(name, axis, [rows, columns])),
            _ => None,
        }
    }

    /// A metric against the one key that moves; `None` if more keys do, or none.
    fn curve(&self, name: &str, y: Axis, metric: &str) -> Option<Chart> {
        let [index] = self.moving_keys()[..] else { return None };
        let key = &self.grid.keys[index];
        let series = vec![Series::new(metric, (0..key.len()).map(|number| self.at(number, metric)))];
        let numbers: Option<Vec<f64>> = (0..key.len()).map(|value| key.get(value).value().as_f64()).collect();
        let today = self.today[index].as_f64().filter(|today| {
            numbers.as_ref().is_some_and(|all| all.iter().any(|x| x <= today) && all.iter().any(|x| x >= today))
        });
        let plot = match numbers {
            Some(x) => Plot::Lines { x, series },
            None => Plot::Bars { categories: labels(key), series },
        };
        let title = format!("How does {} move with {}?", y.label, key.key());
        let chart = Chart::new(name, title, Axis::new(key.key(), Unit::Number), y, plot);
        Some(today.into_iter().map(|x| Mark::At { label: "now".into(), x }).fold(chart, Chart::marked))
    }

    /// The first key rises up the page, and the second runs across.
    fn heat_map(&self, name: &str, value: Axis, keys: [usize; 2]) -> Chart {
        let [down, across] = keys.map(|index| &self.grid.keys[index]);
        let cell = |row: usize, column: usize| self.at(row * across.len() + column, &value.label);
        let cells = (0..down.len()).rev().map(|row| (0..across.len()).map(|column| cell(row, column)).collect());
        let place = |point: &SweptPoint| (down.len() - 1 - point.number / across.len(), point.number % across.len());
        let met = self.points.iter().filter(|point| point.verdict() == Verdict::Met).map(place);
        let title = format!("How does {} move with {} and {}?", value.label, down.key(), across.key());
        let plot = Plot::HeatMap {
            columns: labels(across),
            rows: labels(down).into_iter().rev().collect(),
            cells: cells.collect(),
            value,
            scale: Scale::Rising,
            outlined: (!self.goals.is_empty()).then(|| ("meets every goal".into(), met.collect())),
            symbols: Vec::new(),
        };
        Chart::new(name, title, Axis::plain(across.key()), Axis::plain(down.key()), plot)
    }

    fn moving_keys(&self) -> Vec<usize> {
        (0..self.grid.keys.len()).filter(|&index| self.grid.keys[index].len() > 1).collect()
    }

    fn at(&self, number: usize, metric: &str) -> Estimate {
        self.point(number).map_or(Estimate::UNDEFINED, |point| self.get(point, metric))
    }
}

fn labels(key: &Vary) -> Vec<String> {
    (0..key.len()).map(|index| key.get(index).value_text().to_owned()).collect()
}

pub(in crate::experiment) fn goal_mark(goal: &Goal) -> Mark {
    match (goal.low.is_finite(), goal.high.is_finite()) {
        (true, true) => Mark::Band { label: "goal".into(), low: goal.low, high: goal.high },
        (true, false) => Mark::Level { label: "goal: above this".into(), value: goal.low },
        (false, _) => Mark::Level { label: "goal: below this".into(), value: goal.high },
    }
}
