//! The sections of a diff that compare its versions at one table, with a column for each version.

use super::changes::{change_cell, change_table};
use super::rules::{changes, sentences};
use super::side_by_side::{Row, SideBySide};
use crate::document::{Block, Cell, Column, Mark, Section, Table};
use crate::scenario::Scenario;
use crate::study::{Study, StudyCell, without_duplicates};
use crate::text::listed;

pub(super) struct Versions<'a> {
    pub names: Vec<String>,
    /// The result of each version at this table, the baseline first.
    pub cells: &'a [StudyCell],
}

/// A display name for each version of a diff: the game or file that its scenario was loaded from.
/// Versions that would share a name also get their position, as in `irps (2)`.
pub(super) fn names(scenarios: &[Scenario]) -> Vec<String> {
    let sources: Vec<&str> = scenarios
        .iter()
        .map(|scenario| scenario.lineage().start)
        .collect();
    let mut names = Vec::new();
    for (number, source) in (1..).zip(&sources) {
        let is_shared = sources.iter().filter(|other| *other == source).count() > 1;
        names.push(if is_shared {
            format!("{source} ({number})")
        } else {
            source.to_string()
        });
    }
    names
}

impl<'a> Versions<'a> {
    /// The name and cell of each version after the baseline.
    pub fn after_baseline(&self) -> impl Iterator<Item = (&String, &'a StudyCell)> {
        self.names.iter().zip(self.cells).skip(1)
    }

    /// The versions' names, or `before` and `after` if there are just two.
    pub fn labels(&self) -> Vec<String> {
        if self.names.len() == 2 {
            vec!["before".into(), "after".into()]
        } else {
            self.names.clone()
        }
    }

    /// Says in sentences how each later scenario differs from the first.
    pub fn differences_section(&self, scenarios: &[Scenario], seats: usize) -> Section {
        let mut blocks = Vec::new();
        for (name, scenario) in self.names.iter().zip(scenarios).skip(1) {
            let text = sentences(&changes(&scenarios[0], scenario, seats));
            let text = if text.is_empty() {
                "The same rules and players."
            } else {
                &text
            };
            blocks.push(Block::Text(format!("`{name}`: {text}")));
        }
        Section::new(format!("What differs from {}", self.names[0]), blocks)
    }

    /// A sentence for each of `headlines` that some version changes beyond noise, with its value in
    /// every version.
    pub fn headline_sentences(&self, headlines: &[String]) -> Vec<String> {
        let mut sentences = Vec::new();
        for metric in headlines {
            let mut changes = self.cells.iter().filter_map(|cell| cell.change(metric));
            let Some(change) = changes.find(|change| change.is_real) else {
                continue;
            };
            let mut values = Vec::new();
            for (name, cell) in self.names.iter().zip(self.cells) {
                if let Some(figure) = cell.metrics().find(metric) {
                    let value = figure.unit.format_value(&figure.estimate);
                    values.push(format!("{value} in `{name}`"));
                }
            }
            let (values, meaning) = (listed(&values, "and"), &change.meaning);
            sentences.push(format!("`{metric}` is {values} ({meaning})."));
        }
        sentences
    }

    /// Tables of the `headlines` and of each metric that changed, and a chart of each headline.
    pub fn side_by_side_section(&self, headlines: &[String]) -> Section {
        let rows: Vec<Row<'_>> = self
            .names
            .iter()
            .zip(self.cells)
            .map(|(name, cell)| Row::named(name, cell))
            .collect();
        let changed = self
            .cells
            .iter()
            .flat_map(StudyCell::significant_changes_without_submetrics)
            .map(|change| &change.name);
        let metrics = without_duplicates(headlines.iter().chain(changed).cloned());

        let mut columns = vec![Column::named("metric")];
        for (number, name) in (1..).zip(&self.names) {
            columns.push(Column::number(format!("version{number}"), name).with_named_bounds());
        }
        let mut values = Table::new("versions", "", columns.clone());
        for metric in &metrics {
            let mut cells = vec![metric.as_str().into()];
            for row in &rows {
                let figure = row.metrics.find(metric);
                cells.push(figure.map_or(Cell::Empty, |figure| {
                    Cell::Measure(figure.estimate, figure.unit)
                }));
            }
            values.rows.push(cells);
        }
        let mut blocks = vec![Block::Table(values)];
        // The next grid shows changes from the baseline, so drop the baseline's own column.
        columns.remove(1);
        blocks.extend(
            self.significant_changes_table(columns, &metrics)
                .map(Block::Table),
        );
        blocks.push(Block::Data(self.all_changes_table()));

        let all = SideBySide {
            stem: "versions".into(),
            noun: "version".into(),
            keys: Vec::new(),
            goals: &[],
            rows,
        };
        for baseline in headlines
            .iter()
            .filter_map(|metric| all.rows[0].metrics.find(metric))
        {
            let level = Mark::Level {
                label: self.names[0].clone(),
                value: baseline.estimate.value,
            };
            blocks.push(Block::Chart(all.metric_chart(baseline).marked(level)));
        }
        Section::new("Side by side", blocks)
    }

    /// A grid of each later version's significant changes from the baseline, with a row for each of
    /// `metrics` that has one. `None` if no change is significant.
    fn significant_changes_table(&self, columns: Vec<Column>, metrics: &[String]) -> Option<Table> {
        let title = format!("Less {}, where that is beyond noise", self.names[0]);
        let mut table = Table::new("real_changes", title, columns);
        for metric in metrics {
            let real = Vec::from_iter(
                self.after_baseline()
                    .map(|(_, cell)| cell.change(metric).filter(|change| change.is_real)),
            );
            if real.iter().any(Option::is_some) {
                let mut row = vec![metric.as_str().into()];
                row.extend(
                    real.into_iter()
                        .map(|change| change.map_or(Cell::Empty, change_cell)),
                );
                table.rows.push(row);
            }
        }
        (!table.rows.is_empty()).then_some(table)
    }

    /// A grid for export of every change from the baseline, with a row for each later version and
    /// metric.
    fn all_changes_table(&self) -> Table {
        let mut all = change_table("changes", "", &[], true);
        all.columns.insert(0, Column::named("version"));
        for (name, cell) in self.after_baseline() {
            for mut row in change_table("", "", &Vec::from_iter(&cell.changes), true).rows {
                row.insert(0, name.as_str().into());
                all.rows.push(row);
            }
        }
        all
    }

    /// Each goal's verdict in each version that is held to it. `None` if there are no goals.
    pub fn verdicts_section(&self, study: &Study) -> Option<Section> {
        let mut columns = vec![Column::named("goal")];
        let remark = if self.names.len() == 2 {
            columns.extend(self.labels().iter().map(|label| Column::named(label)));
            "The verdicts at the top are those of the second scenario."
        } else {
            columns.extend(
                (1..)
                    .zip(&self.names)
                    .map(|(number, name)| Column::plain(format!("version{number}"), name)),
            );
            "Each version after the first is judged by its own goals. The verdicts at the top are \
             the worst among them."
        };
        let mut table = Table::new("verdicts", "", columns);
        for (index, goal) in study.cell_goals().iter().enumerate() {
            let mut row = vec![self.cells[0].goals[index].goal.as_str().into()];
            for cell in self.cells {
                row.push(if study.is_held_to(cell.key.version, goal) {
                    cell.goals[index].verdict.word().into()
                } else {
                    Cell::Empty
                });
            }
            table.rows.push(row);
        }
        (!table.rows.is_empty()).then(|| {
            Section::new(
                "Goals",
                vec![Block::Text(remark.into()), Block::Table(table)],
            )
        })
    }
}
