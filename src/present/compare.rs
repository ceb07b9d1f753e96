//! A comparison's findings, tables and charts.

use serde_json::json;

use super::command_line::{BY_FLAG, CommandLine};
use super::parts::{findings, headed, rotation_and_seed};
use crate::document::{Axis, Block, Cell, Chart, Column, Document, HeatMap, MainTable, Mark, Plot, Section, Table};
use crate::experiment::{Compare, Comparison, Newcomer, Standings};
use crate::model::Remark;
use crate::study::measure::Measure;
use crate::text::{counted, listed_names};

/// The document of the first measure.
pub(crate) fn compare_document(Comparison { compare, summary, standings }: &Comparison) -> Document {
    let (standings, scenario) = (&standings[0], &compare.scenario);
    let Standings { measure, newcomers, tables, .. } = standings;
    let remarks = [standings.leader_remark(), standings.unbeaten_remark().filter(|_| !summary.is_partial)];
    let subtitle = format!(
        "{}; {} in {}{}",
        scenario.summary_with(&counted(scenario.player_names().len() as u64, "player")),
        counted(summary.games, "game"),
        counted(newcomers.iter().map(|newcomer| newcomer.against.len() as u64).sum(), "match-up"),
        rotation_and_seed(scenario)
    );
    Document {
        subtitle,
        findings: findings(remarks.into_iter().flatten(), CommandLine::compare(compare, &measure.name)),
        sections: vec![standings.ranking(compare), standings.matchups()],
        fields: json!({
            "by": measure.name,
            "lower_is_better": measure.lower_is_better,
            "field": tables,
            "unbeaten": standings.unbeaten(),
        }),
        main_table: MainTable::Named("matchups"),
        ..headed("compare", scenario, summary)
    }
}

impl Standings {
    fn ranking(&self, compare: &Compare) -> Section {
        let players = compare.scenario.player_names().len();
        let Measure { name, unit, lower_is_better, is_own, .. } = &self.measure;
        let whose = if *is_own { "the newcomer's" } else { "the whole table's" };
        let first = if *lower_is_better { "lowest" } else { "highest" };
        let mut text = format!("Ranked by {whose} `{name}` {}, {first} first.", self.field());
        if players > 1 && compare.fair_share * players as f64 > 1.5 {
            text += " The newcomer's partners play the table's strategy.";
        }
        if self.fair_share == Some(1.0) {
            text += &format!(" Nobody has a rival to lose to here, so `{BY_FLAG} rounds` may tell more.");
        }
        let title = format!("Which strategy does best {}?", self.field().replace('`', ""));
        let chart = self.ranking_chart("ranking", &title, self.axis());
        let columns = vec![Column::named("strategy"), Column::estimate("value", name, *unit)];
        let row = |newcomer: &Newcomer| vec![newcomer.name.as_str().into(), newcomer.overall.into()];
        let table = Table::new("ranking", "", columns).with_rows(self.newcomers.iter().map(row));
        Section::new("Ranking", vec![Block::Text(text), Block::Table(table), Block::Chart(chart)])
    }

    pub fn ranking_chart(&self, name: &str, title: &str, value: Axis) -> Chart {
        let plot = Plot::ranking(self.newcomers.iter().map(|newcomer| (newcomer.name.clone(), newcomer.overall)));
        let chart = Chart::new(name, title, value, Axis::plain("strategy"), plot);
        self.fair_share.into_iter().map(Mark::fair).fold(chart, Chart::marked)
    }

    /// A row for each newcomer and a column for each table, both best first.
    pub fn heat_map(&self, name: &str, title: &str, value: Axis) -> Chart {
        let order = self.table_order();
        let rows = self.newcomers.iter().map(|newcomer| newcomer.name.clone()).collect();
        let columns = order.iter().map(|&table| self.tables[table].clone()).collect();
        let map = HeatMap::new(rows, columns, value, |row, column| self.newcomers[row].against[order[column]]);
        let beats = |&(row, column): &(usize, usize)| {
            self.beater_names(order[column]).is_some_and(|names| names.contains(&map.rows[row].as_str()))
        };
        let outlined = Some(("beats the table's own strategy".into(), map.places().filter(beats).collect()));
        let plot = Plot::HeatMap(HeatMap { centre: self.fair_share, outlined, ..map });
        Chart::new(name, title, Axis::plain("everyone else plays"), Axis::plain("the newcomer plays"), plot)
    }

    /// Every match-up in a row of its own, for programs.
    fn matchup_table(&self) -> Table {
        let value = Column::estimate("value", &self.measure.name, self.measure.unit);
        let columns = vec![Column::named("strategy"), Column::named("against"), value, Column::named("games")];
        let rows = self.newcomers.iter().flat_map(|newcomer| {
            newcomer.against.iter().enumerate().map(|(table, &estimate)| {
                let against = self.tables.get(table).map_or(Cell::Empty, |name| name.as_str().into());
                vec![newcomer.name.as_str().into(), against, estimate.into(), newcomer.games.into()]
            })
        });
        Table::new("matchups", "", columns).with_rows(rows)
    }

    fn matchups(&self) -> Section {
        let mut blocks = vec![Block::Data(self.matchup_table())];
        if self.tables.len() > 1 && !self.newcomers.is_empty() {
            let text = "One newcomer (row) sits in each seat in turn, and everyone else plays one strategy (column).";
            blocks.extend([Block::Text(text.into()), Block::Table(self.matrix()), Block::Table(self.beaten())]);
            let title = "How does one newcomer do at each table?";
            blocks.push(Block::Chart(self.heat_map("matchups", title, self.axis())));
        }
        Section::new("Match-ups", blocks)
    }

    fn matrix(&self) -> Table {
        let order = self.table_order();
        let column = |&table: &usize| Column::estimate(&self.tables[table], &self.tables[table], self.measure.unit);
        let columns = [Column::plain("strategy", "newcomer")].into_iter().chain(order.iter().map(column));
        let row = |newcomer: &Newcomer| {
            let cells = order.iter().map(|&table| newcomer.against[table].into());
            [newcomer.name.as_str().into()].into_iter().chain(cells).collect()
        };
        Table::new("matrix", "", columns.map(Column::with_named_bounds).collect())
            .with_rows(self.newcomers.iter().map(row))
    }

    fn beaten(&self) -> Table {
        let row = |table: usize| {
            let names = self.beater_names(table)?;
            let names = if names.is_empty() { "nobody".into() } else { names.join(", ") };
            Some(vec![self.tables[table].as_str().into(), names.into()])
        };
        let columns = vec![Column::plain("table", "a table of"), Column::plain("beaten_by", "is beaten by")];
        Table::new("beaten", "", columns).with_rows(self.table_order().into_iter().filter_map(row))
    }

    fn beater_names(&self, table: usize) -> Option<Vec<&str>> {
        Some(self.beaters(table)?.iter().map(|beater| beater.name.as_str()).collect())
    }

    fn table_order(&self) -> Vec<usize> {
        let rank = |name: &String| self.newcomers.iter().position(|newcomer| newcomer.name == *name);
        let mut order: Vec<usize> = (0..self.tables.len()).collect();
        order.sort_by_key(|&table| rank(&self.tables[table]).unwrap_or(usize::MAX));
        order
    }

    fn leader_remark(&self) -> Option<Remark> {
        let [first, second, ..] = &self.newcomers[..] else { return None };
        let (Measure { name, unit, .. }, field) = (&self.measure, self.field());
        let [best, next] = [first, second].map(|newcomer| unit.value(&newcomer.overall));
        let is_level = |other: &&Newcomer| !self.measure.is_clearly_better(&first.overall, &other.overall, 1);
        let level: Vec<&str> = self.newcomers.iter().take_while(is_level).map(|other| other.name.as_str()).collect();
        let text = if level.len() == 1 {
            format!("`{}` does best {field}: its `{name}` is {best}, and `{}` has {next}.", first.name, second.name)
        } else {
            let level = listed_names(&level, "and");
            format!("{level} are level at the top {field}, within noise: the best `{name}` is {best}.")
        };
        Some(("strategies", text))
    }

    fn unbeaten_remark(&self) -> Option<Remark> {
        let text = match (&self.unbeaten()[..], &self.tables[..]) {
            _ if self.newcomers.len() < 2 || self.tables.is_empty() => return None,
            ([], [table]) => {
                let names = listed_names(self.beater_names(0)?, "and");
                let own = self.measure.unit.value(&self.newcomer(table)?.against[0]);
                format!("A table of `{table}`, where `{table}` itself has {own}, is beaten by {names}.")
            }
            ([], _) => "Every table is beaten by some newcomer: the best play depends on the others.".into(),
            (unbeaten, _) => format!(
                "None of these newcomers beats a table of {}. That does not make it best play, since only they were tried: \
                 `evenodds train` searches for a stronger one.",
                listed_names(unbeaten, "or")
            ),
        };
        Some(("unbeaten", text))
    }

    fn field(&self) -> String {
        match &self.tables[..] {
            [] => "playing alone".into(),
            [only] => format!("against a table of `{only}`"),
            all => format!("against all {} tables equally", all.len()),
        }
    }

    fn axis(&self) -> Axis {
        let Measure { name, unit, lower_is_better, .. } = &self.measure;
        Axis::new(if *lower_is_better { format!("{name}, lower is better") } else { name.clone() }, *unit)
    }
}
