//! A comparison's findings, tables and charts.

use serde_json::json;

use super::{Compare, Comparison, Measure, Newcomer, Standings};
use crate::document::{
    Axis, Block, Cell, Chart, Column, Document, Figure, Finding, JudgedGoal, Mark, Plot, Scale, Section, Table,
};
use crate::experiment::{command_line, counted, headed, listed};
use crate::scenario::Goal;
use crate::stats::Estimate;

impl Compare {
    /// The document of the first measure.
    pub fn document(&self, comparison: &Comparison) -> Document {
        let standings = &comparison.standings[0];
        let measure = &standings.measure;
        let figure = |newcomer: &Newcomer| Figure {
            name: measure.of(&newcomer.name),
            meaning: standings.basis(),
            unit: measure.unit,
            estimate: newcomer.overall,
        };
        let command = self.command(&measure.name);
        let finding = |(topic, text)| Finding::new(topic, text, command.clone());
        let remarks = [standings.leader_remark(), standings.unbeaten_remark().filter(|_| comparison.is_complete)];
        let mut document = Document {
            metrics: standings.newcomers.iter().map(figure).collect(),
            findings: remarks.into_iter().flatten().map(finding).collect(),
            warnings: comparison.warnings.clone(),
            sections: vec![self.ranking(standings), standings.matchups()],
            incomplete: !comparison.is_complete,
            csv_table: Some("matchups"),
            ..Document::default()
        };
        document.goals = self.scenario.goals.iter().map(|goal| judge(&document, measure, goal)).collect();
        document.extra.extend([
            ("by".into(), json!(measure.name)),
            ("lower_is_better".into(), json!(measure.lower_is_better)),
            ("field".into(), json!(standings.tables)),
            ("unbeaten".into(), json!(standings.unbeaten())),
        ]);
        let subtitle = format!(
            "{}; {} in {}, seats rotated, seed {}",
            self.scenario.summary_with(&counted(self.scenario.player_names().len() as u64, "player")),
            counted(comparison.games, "game"),
            counted(standings.newcomers.iter().map(|newcomer| newcomer.against.len() as u64).sum(), "match-up"),
            self.scenario.seed
        );
        Document { subtitle, ..headed(document, "compare", &self.scenario, comparison.games) }
    }

    /// The command that gives the standings by this measure.
    pub fn command(&self, by: &str) -> String {
        let mut words = self.options.strategies.clone();
        words.extend(self.scenario.guest_settings().flat_map(|setting| ["--set".into(), setting.to_string()]));
        words.extend(self.options.against.iter().flat_map(|against| ["--against".into(), against.clone()]));
        if by != "win_rate" {
            words.extend(["--by".into(), by.into()]);
        }
        words.extend(self.effort.arguments());
        command_line("compare", &self.scenario, &words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn ranking(&self, standings: &Standings) -> Section {
        let players = self.scenario.player_names().len();
        let mut text = format!("Ranked by {}.", standings.basis());
        if players > 1 && self.fair_share * players as f64 > 1.5 {
            text += " The newcomer's partners play the table's strategy.";
        }
        if standings.fair_share == Some(1.0) {
            text += " Nobody has a rival to lose to here, so `--by rounds` may tell more.";
        }
        let blocks = vec![
            Block::Text(text),
            Block::Table(standings.ranking_table("ranking")),
            Block::Chart(standings.ranking_chart("ranking")),
        ];
        Section::new("Ranking", blocks)
    }
}

fn judge(document: &Document, measure: &Measure, goal: &Goal) -> JudgedGoal {
    let get = |name: &str| document.metric(name).map_or(Estimate::UNDEFINED, |figure| figure.estimate);
    let (estimate, unit) = match &goal.minus {
        Some(minus) => (get(&goal.metric).less(&get(minus)), measure.unit.change()),
        None => (get(&goal.metric), measure.unit),
    };
    JudgedGoal { goal: goal.text.clone(), verdict: goal.verdict(&estimate), estimate, unit }
}

impl Standings {
    fn ranking_table(&self, name: &str) -> Table {
        let columns = vec![
            Column::plain("strategy", "strategy"),
            Column::estimate("value", &self.measure.name, self.measure.unit),
        ];
        let row = |newcomer: &Newcomer| vec![newcomer.name.as_str().into(), newcomer.overall.into()];
        Table::new(name, "", columns).with_rows(self.newcomers.iter().map(row))
    }

    pub fn ranking_chart(&self, name: &str) -> Chart {
        let plot = Plot::Ranking {
            categories: self.newcomers.iter().map(|newcomer| newcomer.name.clone()).collect(),
            values: self.newcomers.iter().map(|newcomer| newcomer.overall).collect(),
        };
        let title = format!("Which strategy does best {}?", self.field().replace('`', ""));
        let chart = Chart::new(name, title, self.axis(), Axis::plain("strategy"), plot);
        self.fair_share.into_iter().map(Mark::fair).fold(chart, Chart::marked)
    }

    /// A row for each newcomer and a column for each table, both best first.
    pub fn heat_map(&self, name: &str) -> Chart {
        let order = self.table_order();
        let beats = |row: usize, table: usize| {
            self.beaters(table).is_some_and(|all| all.iter().any(|beater| beater.name == self.newcomers[row].name))
        };
        let cells = (0..self.newcomers.len()).flat_map(|row| (0..order.len()).map(move |column| (row, column)));
        let outlined = cells.filter(|&(row, column)| beats(row, order[column])).collect();
        let row = |newcomer: &Newcomer| order.iter().map(|&table| newcomer.against[table]).collect();
        let plot = Plot::HeatMap {
            columns: order.iter().map(|&table| self.tables[table].clone()).collect(),
            rows: self.newcomers.iter().map(|newcomer| newcomer.name.clone()).collect(),
            cells: self.newcomers.iter().map(row).collect(),
            value: self.axis(),
            scale: self.fair_share.map_or(Scale::Rising, Scale::Around),
            outlined: Some(("beats the table's own strategy".into(), outlined)),
            symbols: Vec::new(),
        };
        let (x, y) = (Axis::plain("everyone else plays"), Axis::plain("the newcomer plays"));
        Chart::new(name, "How does one newcomer do at each table?", x, y, plot)
    }

    /// Every match-up in a row of its own, for programs.
    fn matchup_table(&self, name: &str) -> Table {
        let columns = vec![
            Column::plain("strategy", "strategy"),
            Column::plain("against", "against"),
            Column::estimate("value", &self.measure.name, self.measure.unit),
            Column::plain("games", "games"),
        ];
        let rows = self.newcomers.iter().flat_map(|newcomer| {
            newcomer.against.iter().enumerate().map(|(table, &estimate)| {
                let against = self.tables.get(table).map_or(Cell::Empty, |name| name.as_str().into());
                vec![newcomer.name.as_str().into(), against, estimate.into(), newcomer.games.into()]
            })
        });
        Table::new(name, "", columns).with_rows(rows)
    }

    fn matchups(&self) -> Section {
        let mut blocks = vec![Block::Data(self.matchup_table("matchups"))];
        if self.tables.len() > 1 && !self.newcomers.is_empty() {
            let text = "One newcomer (row) sits in each seat in turn, and everyone else plays one strategy (column).";
            blocks.extend([Block::Text(text.into()), Block::Table(self.matrix()), Block::Table(self.beaten())]);
            blocks.push(Block::Chart(self.heat_map("matchups")));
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
            let names: Vec<&str> = self.beaters(table)?.iter().map(|beater| beater.name.as_str()).collect();
            let names = if names.is_empty() { "nobody".into() } else { names.join(", ") };
            Some(vec![self.tables[table].as_str().into(), names.into()])
        };
        let columns = vec![Column::plain("table", "a table of"), Column::plain("beaten_by", "is beaten by")];
        Table::new("beaten", "", columns).with_rows(self.table_order().into_iter().filter_map(row))
    }

    fn table_order(&self) -> Vec<usize> {
        let rank = |name: &String| self.newcomers.iter().position(|newcomer| newcomer.name == *name);
        let mut order: Vec<usize> = (0..self.tables.len()).collect();
        order.sort_by_key(|&table| rank(&self.tables[table]).unwrap_or(usize::MAX));
        order
    }

    fn leader_remark(&self) -> Option<(&'static str, String)> {
        let [first, second, ..] = &self.newcomers[..] else { return None };
        let (Measure { name, unit, .. }, field) = (&self.measure, self.field());
        let [best, next] = [first, second].map(|newcomer| unit.value(&newcomer.overall));
        let is_level = |other: &&Newcomer| !self.measure.is_clearly_better(&first.overall, &other.overall, 1);
        let level: Vec<&str> = self.newcomers.iter().take_while(is_level).map(|other| other.name.as_str()).collect();
        let text = if level.len() == 1 {
            format!("`{}` does best {field}: its `{name}` is {best}, and `{}` has {next}.", first.name, second.name)
        } else {
            format!(
                "{} are level at the top {field}, within noise: the best `{name}` is {best}.",
                listed(&level, "and")
            )
        };
        Some(("strategies", text))
    }

    fn unbeaten_remark(&self) -> Option<(&'static str, String)> {
        let text = match (&self.unbeaten()[..], &self.tables[..]) {
            _ if self.newcomers.len() < 2 || self.tables.is_empty() => return None,
            ([], [table]) => {
                let names: Vec<&str> = self.beaters(0)?.iter().map(|beater| beater.name.as_str()).collect();
                let own = self.measure.unit.value(&self.newcomer(table)?.against[0]);
                format!(
                    "A table of `{table}`, where `{table}` itself has {own}, is beaten by {}.",
                    listed(&names, "and")
                )
            }
            ([], _) => "Every table is beaten by some newcomer: the best play depends on the others.".into(),
            (unbeaten, _) => format!("No newcomer beats a table of {}.", listed(unbeaten, "or")),
        };
        Some(("unbeaten", text))
    }

    /// The measure and the field, to follow "ranked by".
    fn basis(&self) -> String {
        let Measure { name, lower_is_better, is_own, .. } = &self.measure;
        let whose = if *is_own { "the newcomer's" } else { "the whole table's" };
        format!("{whose} `{name}` {}, {} first", self.field(), if *lower_is_better { "lowest" } else { "highest" })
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
