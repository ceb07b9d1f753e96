//! What a study found: its cells, a summary of each table, and the worst of those tables.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::adapt::Adapted;
use super::axes::CellKey;
use super::cell::StudyCell;
use super::goals::{relative_overshoot, shortfall, worst_of};
use super::plan::Study;
use super::totals::few_warnings;
use crate::stats::{Figure, Figures, Margin, Summary, Verdict};

pub(crate) struct Cells {
    pub study: Study,
    /// One for each table. Its metrics are those of [`Probe::figures`](super::Probe::figures), and
    /// each goal is judged in the cell where it fares worst.
    pub summaries: Vec<Summary>,
    /// In the order of their keys.
    cells: Vec<StudyCell>,
    /// Each different list of metrics that a cell has.
    headings: Vec<Arc<Figures>>,
}

impl Cells {
    /// It has no cells yet. A command that plays its tables in a way of its own, as `train` does,
    /// gives a summary of each, and so gets their worst table and their presentation.
    pub fn new(study: Study, summaries: Vec<Summary>) -> Self {
        Self {
            study,
            summaries,
            cells: Vec::new(),
            headings: Vec::new(),
        }
    }

    /// Adds cells whose keys follow all the earlier ones.
    pub(super) fn extend(&mut self, cells: Vec<StudyCell>) {
        for mut cell in cells {
            match self
                .headings
                .iter()
                .find(|known| names(known).eq(names(&cell.headings)))
            {
                Some(known) => cell.headings = known.clone(),
                None => self.headings.push(cell.headings.clone()),
            }
            self.cells.push(cell);
        }
    }

    pub fn all(&self) -> &[StudyCell] {
        &self.cells
    }

    /// `None` for a point that was skipped, or a point or a newcomer that was not played.
    pub fn find(&self, key: CellKey) -> Option<&StudyCell> {
        let index = self
            .cells
            .binary_search_by_key(&key, |cell| cell.key)
            .ok()?;
        Some(&self.cells[index])
    }

    /// The cells of one table. In a study of versions, that is one for each, the baseline first.
    pub fn at_table(&self, table: usize) -> &[StudyCell] {
        let start = self.cells.partition_point(|cell| cell.key.table < table);
        let end = self.cells.partition_point(|cell| cell.key.table <= table);
        &self.cells[start..end]
    }

    /// For each point that was played, its cell at each table that has it.
    pub fn by_point(&self) -> BTreeMap<usize, Vec<&StudyCell>> {
        let mut points: BTreeMap<usize, Vec<&StudyCell>> = BTreeMap::new();
        for cell in &self.cells {
            points.entry(cell.key.point).or_default().push(cell);
        }
        points
    }

    /// Whether this point was played at every table, and meets every goal at each.
    pub fn meets_goals_everywhere(&self, point: usize) -> bool {
        let mut at_tables = (0..self.study.tables.len()).map(|table| {
            self.find(CellKey {
                point,
                ..CellKey::at_table(table)
            })
        });
        at_tables.all(|cell| cell.is_some_and(|cell| cell.verdict() == Verdict::Met))
    }

    /// The name, meaning and unit of every metric that some cell has. Ignore their estimates.
    pub fn headings(&self) -> Figures {
        let mut all = Figures::default();
        for heading in self.headings.iter().flat_map(|headings| headings.iter()) {
            if all.find(&heading.name).is_none() {
                all.0.push(heading.clone());
            }
        }
        all
    }

    /// How far a cell is from meeting the goals, all added up.
    pub fn shortfall(&self, cell: &StudyCell) -> f64 {
        let goals = self.study.cell_goals().iter().zip(&cell.goals);
        goals
            .map(|(goal, judged)| shortfall(goal, judged, 0.0))
            .sum()
    }

    /// Of the whole study. Each goal is judged at the table where it fares worst, and the metrics
    /// are those of the worst table.
    pub fn summary(&self) -> Summary {
        let mut goals = Vec::new();
        for goal in 0..self.summaries[0].goals.len() {
            goals.push(self.summaries[self.worst_table_for(goal)].goals[goal].clone());
        }
        Summary {
            games: self.summaries.iter().map(|table| table.games).sum(),
            is_partial: self.summaries.iter().any(|table| table.is_partial),
            metrics: self.summaries[self.worst_table()].metrics.clone(),
            goals,
            warnings: self.warnings(),
            widest: Margin::widest(
                self.summaries
                    .iter()
                    .filter_map(|table| table.widest.clone()),
            ),
        }
    }

    /// The table with the worst verdict. Among equals it is the one that misses the goals by most,
    /// and then the one with the least room. Without goals it is the first.
    pub fn worst_table(&self) -> usize {
        let mut worst = 0;
        for table in 1..self.summaries.len() {
            if self.badness(table) > self.badness(worst) {
                worst = table;
            }
        }
        worst
    }

    /// The table where the goal with this index fares worst.
    pub fn worst_table_for(&self, goal: usize) -> usize {
        let at_each_table = self.summaries.iter().map(|table| &table.goals[goal]);
        worst_of(&self.study.baseline().goals[goal], at_each_table).unwrap_or(0)
    }

    /// What the players settled on at the point next to this one, or else at the table's latest
    /// point where they were trained.
    pub(super) fn adapted_near(&self, key: CellKey) -> Option<&Adapted> {
        let neighbour = self.study.axes.grid.neighbour(key.point);
        let neighbour = neighbour.and_then(|point| self.find(CellKey { point, ..key }));
        let earlier = neighbour
            .into_iter()
            .chain(self.at_table(key.table).iter().rev());
        let same_version = earlier.filter(|cell| cell.key.version == key.version);
        same_version
            .filter_map(|cell| cell.adapted.as_ref())
            .find(|adapted| !adapted.changes.is_empty())
    }

    /// The three things that [`Self::worst_table`] compares, in their order.
    fn badness(&self, table: usize) -> (u8, f64, f64) {
        let judged = &self.summaries[table].goals;
        let mut total_shortfall = 0.0;
        let mut largest_overshoot = f64::NEG_INFINITY;
        for (goal, judged) in self.study.baseline().goals.iter().zip(judged) {
            total_shortfall += shortfall(goal, judged, 0.0);
            largest_overshoot = largest_overshoot.max(relative_overshoot(goal, judged));
        }
        (
            Verdict::of_all(judged).severity(),
            total_shortfall,
            largest_overshoot,
        )
    }

    /// A warning that only some of the tables have names its table.
    fn warnings(&self) -> Vec<String> {
        let mut warnings = self.study.warnings.clone();
        for (table, summary) in self.summaries.iter().enumerate() {
            for warning in &summary.warnings {
                if self
                    .summaries
                    .iter()
                    .all(|other| other.warnings.contains(warning))
                {
                    warnings.push(warning.clone());
                } else {
                    warnings.push(format!("at `{}`, {warning}", self.study.table_label(table)));
                }
            }
        }
        if self.study.has_several_tables() {
            few_warnings(warnings)
        } else {
            warnings
        }
    }
}

fn names(figures: &Figures) -> impl Iterator<Item = &String> {
    figures.iter().map(|Figure { name, .. }| name)
}
