//! Remarks, tables and charts on how strategies fare against each other at one table.

use crate::document::{Axis, Block, Chart, Column, HeatMap, Mark, Plot, Table};
use crate::experiment::Standings;
use crate::model::Remark;
use crate::study::Measure;
use crate::text::listed_names;

impl Standings {
    pub fn ranking_chart(&self, name: &str, title: &str, value: Axis) -> Chart {
        let plot = Plot::ranking(
            self.newcomers
                .iter()
                .map(|newcomer| (&newcomer.name, newcomer.overall)),
        );
        let marks = Vec::from_iter(self.fair_share.map(Mark::fair));
        Chart {
            marks,
            ..Chart::new(name, title, value, Axis::plain("strategy"), plot)
        }
    }

    /// A heat map with a row for each tested strategy and a column for each opposing strategy. Rows
    /// and columns are both in ranking order, best first.
    pub fn heat_map(&self, name: &str, title: &str, value: Axis) -> Chart {
        let order = self.rivals_in_ranking_order();
        let rows = self
            .newcomers
            .iter()
            .map(|newcomer| newcomer.name.clone())
            .collect();
        let columns = order
            .iter()
            .map(|&rival| self.tables[rival].clone())
            .collect();
        let map = HeatMap::new(rows, columns, value, |row, column| {
            self.newcomers[row].against[order[column]]
        });
        let beaters: Vec<Vec<&str>> = order
            .iter()
            .map(|&rival| self.beater_names(rival).unwrap_or_default())
            .collect();
        let beating = map
            .places()
            .filter(|&(row, column)| beaters[column].contains(&map.rows[row].as_str()));
        let outlined = Some(("beats the table's own strategy".into(), beating.collect()));
        let plot = Plot::HeatMap(HeatMap {
            centre: self.fair_share,
            outlined,
            ..map
        });
        Chart::new(
            name,
            title,
            Axis::plain("everyone else plays"),
            Axis::plain("the newcomer plays"),
            plot,
        )
    }

    /// Grids and a heat map of each tested strategy's result against each opposing strategy. With
    /// only one opposing strategy there are none, since they would repeat the ranking.
    pub(super) fn matchup_blocks(&self) -> Vec<Block> {
        if self.tables.len() < 2 || self.newcomers.is_empty() {
            return Vec::new();
        }
        let text = "One newcomer (row) sits in each seat in turn, and everyone else plays one \
                    strategy (column).";
        let chart = self.heat_map(
            "matchups",
            "How does one newcomer do at each table?",
            self.axis(),
        );
        vec![
            Block::Text(text.into()),
            Block::Table(self.matchup_matrix_table()),
            Block::Table(self.beaten_by_table()),
            Block::Chart(chart),
        ]
    }

    /// The names of the top-ranked strategy and of the next ones that are not significantly worse.
    pub(super) fn leaders(&self) -> Vec<&str> {
        let Some(best) = self.newcomers.first() else {
            return Vec::new();
        };
        let level = self.newcomers.iter().take_while(|other| {
            !self
                .measure
                .is_clearly_better(&best.overall, &other.overall, 1)
        });
        level.map(|newcomer| newcomer.name.as_str()).collect()
    }

    pub(super) fn leader_remark(&self) -> Option<Remark> {
        let [first, second, ..] = &self.newcomers[..] else {
            return None;
        };
        let Measure { name, unit, .. } = &self.measure;
        let field = self.opponents_phrase("`");
        let [best, next] = [first, second].map(|newcomer| unit.format_value(&newcomer.overall));
        let text = match &self.leaders()[..] {
            [leader] => {
                format!(
                    "`{leader}` does best {field}: its `{name}` is {best}, and `{}` has {next}.",
                    second.name
                )
            }
            leaders => {
                let leaders = listed_names(leaders, "and");
                format!(
                    "{leaders} are level at the top {field}, within noise: the best `{name}` is \
                     {best}."
                )
            }
        };
        Some(("strategies", text))
    }

    pub(super) fn unbeaten_remark(&self) -> Option<Remark> {
        if self.newcomers.len() < 2 || self.tables.is_empty() {
            return None;
        }
        let text = match (&self.unbeaten_rivals()[..], &self.tables[..]) {
            ([], [rival]) => {
                let beaters = listed_names(self.beater_names(0)?, "and");
                let own = self
                    .measure
                    .unit
                    .format_value(&self.newcomer(rival)?.against[0]);
                format!(
                    "A table of `{rival}`, where `{rival}` itself has {own}, is beaten by \
                     {beaters}."
                )
            }
            ([], _) => "Every table is beaten by some newcomer: the best play depends on the \
                        others."
                .into(),
            (unbeaten, _) => format!(
                "None of these newcomers beats a table of {}. That does not make it best play, \
                 since only they were tried: `evenodds train` searches for a stronger one.",
                listed_names(unbeaten, "or")
            ),
        };
        Some(("unbeaten", text))
    }

    /// A phrase that names the opponents in the ranking, such as "against a table of greedy".
    /// `quote` is put on both sides of a strategy's name.
    pub(super) fn opponents_phrase(&self, quote: &str) -> String {
        match &self.tables[..] {
            [] => "playing alone".into(),
            [only] => format!("against a table of {quote}{only}{quote}"),
            all => format!("against all {} strategies equally", all.len()),
        }
    }

    pub(super) fn axis(&self) -> Axis {
        let Measure {
            name,
            unit,
            lower_is_better,
            ..
        } = &self.measure;
        Axis::new(
            if *lower_is_better {
                format!("{name}, lower is better")
            } else {
                name.clone()
            },
            *unit,
        )
    }

    fn matchup_matrix_table(&self) -> Table {
        let order = self.rivals_in_ranking_order();
        let mut columns = vec![Column::plain("strategy", "newcomer")];
        for name in order.iter().map(|&rival| &self.tables[rival]) {
            columns.push(Column::estimate(name, name, self.measure.unit).with_named_bounds());
        }
        let mut table = Table::new("matrix", "", columns);
        for newcomer in &self.newcomers {
            let mut row = vec![newcomer.name.as_str().into()];
            row.extend(order.iter().map(|&rival| newcomer.against[rival].into()));
            table.rows.push(row);
        }
        table
    }

    fn beaten_by_table(&self) -> Table {
        let columns = vec![
            Column::plain("table", "a table of"),
            Column::plain("beaten_by", "is beaten by"),
        ];
        let mut table = Table::new("beaten", "", columns);
        for rival in self.rivals_in_ranking_order() {
            if let Some(beaters) = self.beater_names(rival) {
                let beaters = if beaters.is_empty() {
                    "nobody".into()
                } else {
                    beaters.join(", ")
                };
                table
                    .rows
                    .push(vec![self.tables[rival].as_str().into(), beaters.into()]);
            }
        }
        table
    }

    fn beater_names(&self, rival: usize) -> Option<Vec<&str>> {
        Some(
            self.strategies_that_beat(rival)?
                .iter()
                .map(|beater| beater.name.as_str())
                .collect(),
        )
    }

    /// The indexes of the opposing strategies, sorted by where each stands in the ranking, best
    /// first.
    fn rivals_in_ranking_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.tables.len()).collect();
        order.sort_by_key(|&rival| {
            let place = self
                .newcomers
                .iter()
                .position(|newcomer| newcomer.name == self.tables[rival]);
            place.unwrap_or(usize::MAX)
        });
        order
    }
}
