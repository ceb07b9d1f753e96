//! What a study found: its cells, a summary of each table, and which table fares worst against the
//! goals.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::adapt::Adapted;
use super::axes::CellKey;
use super::cell::StudyCell;
use super::goals::{index_of_worst_result, relative_overshoot, shortfall};
use super::plan::Study;
use super::totals::dedup_and_cap_warnings;
use crate::stats::{Figure, Figures, Margin, Summary, Verdict};

pub(crate) struct Cells {
    pub study: Study,
    /// One summary for each of the study's tables. A summary's metrics come from
    /// [`Probe::figures`](super::Probe::figures). Each goal's verdict is taken from the table's
    /// cell that fares worst against that goal.
    pub summaries: Vec<Summary>,
    /// Every cell that was played, sorted by `CellKey`.
    cells: Vec<StudyCell>,
    /// The distinct lists of metric names, meanings and units among the cells. Cells with the same
    /// metrics share one list, to save memory.
    headings: Vec<Arc<Figures>>,
}

impl Cells {
    /// Makes a result that has no cells yet. A command that plays its tables without `Study::play`,
    /// as `train` does, passes a summary of each table, and can then use [`Self::worst_table`] and
    /// the presenters of several tables.
    pub fn new(study: Study, summaries: Vec<Summary>) -> Self {
        Self {
            study,
            summaries,
            cells: Vec::new(),
            headings: Vec::new(),
        }
    }

    /// Appends cells. Their keys must sort after those of all the cells that are already stored.
    pub(super) fn extend(&mut self, cells: Vec<StudyCell>) {
        for mut cell in cells {
            match self
                .headings
                .iter()
                .find(|known| metric_names(known).eq(metric_names(&cell.headings)))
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

    /// The cell with this key. `None` if the rules did not allow that cell, or if its games were
    /// not played, as in a cancelled job.
    pub fn find(&self, key: CellKey) -> Option<&StudyCell> {
        let index = self
            .cells
            .binary_search_by_key(&key, |cell| cell.key)
            .ok()?;
        Some(&self.cells[index])
    }

    /// The cells of one table. In a diff there is one cell for each version, the baseline first.
    pub fn at_table(&self, table: usize) -> &[StudyCell] {
        let start = self.cells.partition_point(|cell| cell.key.table < table);
        let end = self.cells.partition_point(|cell| cell.key.table <= table);
        &self.cells[start..end]
    }

    /// Groups the cells by point, which is one combination of a sweep's varied values. Each point
    /// has one cell for each table at which it was played.
    pub fn by_point(&self) -> BTreeMap<usize, Vec<&StudyCell>> {
        let mut points: BTreeMap<usize, Vec<&StudyCell>> = BTreeMap::new();
        for cell in &self.cells {
            points.entry(cell.key.point).or_default().push(cell);
        }
        points
    }

    /// Whether this point (one combination of a sweep's varied values) was played at every table,
    /// and meets every goal at each table.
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
    pub fn metric_descriptions(&self) -> Figures {
        let mut all = Figures::default();
        for heading in self.headings.iter().flat_map(|headings| headings.iter()) {
            if all.find(&heading.name).is_none() {
                all.0.push(heading.clone());
            }
        }
        all
    }

    /// The sum, over the goals, of how far the cell is from meeting each goal. 0 means no miss.
    pub fn shortfall(&self, cell: &StudyCell) -> f64 {
        let goals = self.study.cell_goals().iter().zip(&cell.goals);
        goals
            .map(|(goal, judged)| shortfall(goal, judged, 0.0))
            .sum()
    }

    /// One summary of the whole study. Each goal's verdict comes from the table that fares worst
    /// against that goal. The metrics are those of [`Self::worst_table`].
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

    /// The index of the table with the worst verdict on the goals. A tie goes to the table that
    /// misses the goals by most, and then to the one that is closest to missing a goal. Without
    /// goals the result is 0.
    ///
    /// A table that a cancelled job did not reach is passed over.
    pub fn worst_table(&self) -> usize {
        let mut worst = 0;
        for (table, summary) in self.summaries.iter().enumerate() {
            if summary.games > 0
                && self.table_badness_sort_key(table) > self.table_badness_sort_key(worst)
            {
                worst = table;
            }
        }
        worst
    }

    /// The table where the goal with this index fares worst.
    pub fn worst_table_for(&self, goal: usize) -> usize {
        let at_each_table = self.summaries.iter().map(|table| &table.goals[goal]);
        index_of_worst_result(&self.study.baseline().goals[goal], at_each_table).unwrap_or(0)
    }

    /// Learned parameter values from which the training of the cell `key` can start. They come from
    /// the neighbouring point in the sweep's grid, or else from the latest cell of the same table
    /// and version in which players were trained.
    pub(super) fn nearest_learned_values(&self, key: CellKey) -> Option<&Adapted> {
        let neighbour = self.study.axes.grid.earlier_neighbour(key.point);
        let neighbour = neighbour.and_then(|point| self.find(CellKey { point, ..key }));
        let earlier = neighbour
            .into_iter()
            .chain(self.at_table(key.table).iter().rev());
        let same_version = earlier.filter(|cell| cell.key.version == key.version);
        same_version
            .filter_map(|cell| cell.adapted.as_ref())
            .find(|adapted| !adapted.changes.is_empty())
    }

    /// The sort key of [`Self::worst_table`], where larger is worse: the severity of the table's
    /// verdict, its total distance from the goals, and its largest overshoot of a goal's bound.
    fn table_badness_sort_key(&self, table: usize) -> (u8, f64, f64) {
        let judged = &self.summaries[table].goals;
        let mut total_shortfall = 0.0;
        let mut largest_overshoot = f64::NEG_INFINITY;
        for (goal, judged) in self.study.baseline().goals.iter().zip(judged) {
            total_shortfall += shortfall(goal, judged, 0.0);
            largest_overshoot = largest_overshoot.max(relative_overshoot(goal, judged, 0.0));
        }
        (
            Verdict::of_all(judged).severity(),
            total_shortfall,
            largest_overshoot,
        )
    }

    /// The warnings of the study and of all its tables. A warning that does not apply to every
    /// table is prefixed with the label of the table that it came from.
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
            dedup_and_cap_warnings(warnings)
        } else {
            warnings
        }
    }
}

fn metric_names(figures: &Figures) -> impl Iterator<Item = &String> {
    figures.iter().map(|Figure { name, .. }| name)
}
