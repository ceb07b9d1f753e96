//! Plays a study, one group of paired cells at a time. For each group it trains the players who
//! adapt, plays to a number of games or a precision, and gives the part its key for shards and
//! checkpoints.

use std::sync::Arc;

use super::adapt::{Adapted, designs_by_training, retrain_players};
use super::axes::CellKey;
use super::cell::StudyCell;
use super::cells::Cells;
use super::change::changes_between;
use super::effort::WantedMetrics;
use super::goals::worst_verdicts;
use super::maps;
use super::plan::{GRID_POINTS_PER_BATCH, Study};
use super::probe::{PlayedGroup, Probe};
use super::totals::Totals;
use crate::engine::{Design, Part, Runner, Scope};
use crate::error::Result;
use crate::model::unless_cancelled;
use crate::scenario::{Scenario, Vary};
use crate::stats::{Figures, JudgedGoal, Summary, Tally};

/// A cell that is about to be played.
struct CellToPlay {
    key: CellKey,
    scenario: Scenario,
    adapted: Option<Adapted>,
}

/// What one group adds to the study's result.
struct GroupResult<Reading> {
    cells: Vec<StudyCell>,
    figures: Figures,
    totals: Totals,
    warnings: Vec<String>,
    reading: Reading,
}

impl Study {
    /// Plays every cell, and measures the `wanted` metrics and the goals in each.
    pub fn measure(self, wanted: &WantedMetrics, runner: &Runner) -> Result<Cells> {
        let (cells, _) = self.play(wanted, runner)?;
        Ok(cells)
    }

    /// Plays every cell. Also returns the probe's reading of each group, in the order of the keys.
    ///
    /// A cancelled study returns what it has. Points and newcomers that were not played are then
    /// left out; every other cell is there, even if it has no games.
    pub fn play<P: Probe>(self, probe: &P, runner: &Runner) -> Result<(Cells, Vec<P::Reading>)> {
        runner.announce_games(self.likely_games());
        let mut cells = Cells::new(self, Vec::new());
        let mut readings = Vec::new();
        for table in 0..cells.study.tables.len() {
            let across = cells.study.across.iter().map(|across| &across.values);
            let runner = runner.within(Scope::Table(Vary::written_number(across, table)));
            readings.extend(play_table(&mut cells, table, probe, &runner)?);
        }
        Ok((cells, readings))
    }

    /// Lists the groups of paired cells at a table. Each group is named by its first cell's key.
    fn group_keys_at_table(&self, table: usize) -> Vec<CellKey> {
        let mut groups = Vec::new();
        for &point in &self.tables[table].points {
            for newcomer in 0..self.axes.newcomer_count() {
                groups.push(CellKey {
                    table,
                    point,
                    newcomer,
                    ..CellKey::default()
                });
            }
        }
        groups
    }

    /// Builds the designs that play one group of cells: one for each training of players who adapt.
    fn build_group_designs(
        &self,
        group: &[CellToPlay],
        probe: &impl Probe,
        runner: &Runner,
    ) -> Result<Vec<Design>> {
        let first = &group[0];
        let cells = Vec::from_iter(
            group
                .iter()
                .map(|cell| (&cell.scenario, cell.adapted.as_ref())),
        );
        designs_by_training(&cells, |scenarios| {
            let mut configs = Vec::new();
            for scenario in scenarios {
                configs.push(self.axes.config_of(scenario)?);
            }
            let mut design = Design::new(
                &configs,
                first.scenario.seed,
                first.scenario.rotate,
                runner.engine,
            )?;
            probe.track(first.key, &mut design)?;
            design.track_goals(self.cell_goals());
            if let Some(last) = group.last().filter(|_| self.axes.by_map) {
                maps::track_each_map_separately(&mut design, &last.scenario);
            }
            Ok(design)
        })
    }

    /// Turns a group's tally into a result for each of its cells. Also returns a warning for each
    /// goal that the maps meet together but that some map misses on its own.
    fn read_cells(
        &self,
        group: Vec<CellToPlay>,
        design: &Design,
        tally: &Tally,
    ) -> (Vec<StudyCell>, Vec<String>) {
        let last = group.len() - 1;
        let mut cells: Vec<StudyCell> = Vec::new();
        let mut warnings = Vec::new();
        for (variant, played) in group.into_iter().enumerate() {
            let key = played.key;
            let sample = design.sample(tally, variant);
            let mut cell = StudyCell::new(key, &sample, self.cell_goals());
            cell.adapted = played.adapted;
            if key.version > 0 {
                cell.changes = changes_between(&cells[0].metrics(), &cell.metrics(), &sample);
            }
            if self.axes.by_map && variant == last {
                for (file, on_map) in played.scenario.rule_files().zip(&tally.strata) {
                    let on_map =
                        StudyCell::new(key, &design.sample(on_map, variant), self.cell_goals());
                    cell.by_map.push((Arc::clone(file), on_map));
                }
                warnings = maps::missed_on_one_map_warnings(&played.scenario, &cell);
            }
            cells.push(cell);
        }
        (cells, warnings)
    }
}

/// Plays one table, and adds its cells and its summary to `cells`. Returns what the probe kept of
/// each group at that table.
fn play_table<P: Probe>(
    cells: &mut Cells,
    table: usize,
    probe: &P,
    runner: &Runner,
) -> Result<Vec<P::Reading>> {
    let groups = cells.study.group_keys_at_table(table);
    // In a sweep, adapting players start training from the values learned in an earlier cell. So if
    // anyone adapts, the groups are played one at a time.
    let at_once = if cells.study.baseline().adapt.is_some() {
        1
    } else {
        GRID_POINTS_PER_BATCH
    };
    let mut warnings = cells.study.tables[table].warnings.clone();
    let mut totals = Totals::default();
    let mut metrics = Figures::default();
    let mut readings = Vec::new();
    for batch in groups.chunks(at_once) {
        for result in runner.try_each(batch.len(), |index| {
            play_group(cells, batch[index], probe, runner)
        })? {
            let Some(group) = result else {
                totals.is_partial = true;
                continue;
            };
            cells.extend(group.cells);
            totals.add(group.totals);
            warnings.extend(group.warnings);
            metrics.0.extend(group.figures.0);
            readings.push(group.reading);
        }
    }
    let goals = worst_verdicts_at_table(cells, table);
    cells.summaries.push(Summary {
        metrics,
        goals,
        ..totals.summary(warnings)
    });
    Ok(readings)
}

/// For each goal, its worst verdict at `table` among the cells that are held to it. In a diff the
/// baseline is not one of them.
fn worst_verdicts_at_table(cells: &Cells, table: usize) -> Vec<JudgedGoal> {
    let study = &cells.study;
    let is_diff = study.axes.versions.len() > 1;
    let mut verdicts = Vec::new();
    for (index, goal) in study.cell_goals().iter().enumerate() {
        let judged = cells
            .at_table(table)
            .iter()
            .filter(|cell| !is_diff || cell.key.version > 0)
            .filter(|cell| study.is_held_to(cell.key.version, goal))
            .map(|cell| &cell.goals[index..=index]);
        verdicts.extend(worst_verdicts(std::slice::from_ref(goal), judged));
    }
    verdicts
}

/// Plays one group of paired cells. Returns `None` if a sweep or a comparison leaves the group out,
/// because the job was cancelled or none of the group's games are available.
fn play_group<P: Probe>(
    earlier: &Cells,
    key: CellKey,
    probe: &P,
    runner: &Runner,
) -> Result<Option<GroupResult<P::Reading>>> {
    let study = &earlier.study;
    let axes = &study.axes;
    let can_be_left_out = axes.varies_keys() || axes.match_ups.is_some();
    if can_be_left_out && runner.cancel.is_cancelled() {
        return Ok(None);
    }
    let point = Vary::written_number(axes.grid.keys.iter(), key.point);
    let runner = runner.within(Scope::Group(point * axes.newcomer_count() + key.newcomer));

    let group = prepare_group_cells(earlier, key, &runner)?;
    let designs = study.build_group_designs(&group, probe, &runner)?;
    let design = &designs[0];
    let figures_so_far = |tally: &Tally| probe.figures(key, design, tally);
    let mut part = Part::of(design);
    // A sweep plays many groups at once, so it reports no running estimates to the progress
    // observer. It reports each group's figures once that group has finished.
    if !axes.varies_keys() {
        part.estimates = Some(&figures_so_far);
    }
    let margins = |tally: &Tally| probe.margins(key, design, tally);
    let mut sink = probe.row_sink(design);
    let effort = study.tables[key.table].effort;
    let (tally, mut totals) =
        effort.spend_across_trainings(&runner, part, &designs, margins, sink.as_deref_mut())?;
    drop(sink);

    // A cancelled sweep drops a group whose games are incomplete. A merge of shards keeps such a
    // group, and shows the games that it has.
    let is_unfinished_point =
        axes.varies_keys() && totals.is_partial && runner.cancel.is_cancelled();
    if is_unfinished_point || (can_be_left_out && totals.games == 0) {
        return Ok(None);
    }
    totals.adapting_games = group
        .iter()
        .flat_map(|cell| &cell.adapted)
        .map(|adapted| adapted.games)
        .sum();
    let (cells, warnings) = study.read_cells(group, design, &tally);
    let mut figures = Figures::default();
    if axes.varies_keys() {
        runner.publish(|| (study.label(key), cells[0].metrics()));
    } else {
        figures = figures_so_far(&tally);
    }
    let reading = probe.read(PlayedGroup {
        key,
        designs,
        tally,
    });
    Ok(Some(GroupResult {
        cells,
        figures,
        totals,
        warnings,
        reading,
    }))
}

/// Builds the scenario of each cell in a group, and trains the players who adapt. If the job is
/// cancelled during training, the players keep their original parameters, and no game follows.
fn prepare_group_cells(
    earlier: &Cells,
    group: CellKey,
    runner: &Runner,
) -> Result<Vec<CellToPlay>> {
    let axes = &earlier.study.axes;
    let table = &earlier.study.tables[group.table];
    let mut cells = Vec::new();
    for (version, at_table) in table.versions.iter().enumerate() {
        for rival in 0..axes.rival_count(at_table) {
            let key = CellKey {
                version,
                rival,
                ..group
            };
            let scenario = axes.scenario_at(at_table, &table.set, key)?;
            let mut adapted = None;
            if scenario.seated_adapt().is_some() {
                let runner = runner.within(Scope::Cell(cells.len()));
                let start = earlier.nearest_learned_values(key);
                let settled =
                    retrain_players(&scenario, table.effort.likely_games(), start, &runner);
                adapted = unless_cancelled(settled)?.flatten();
            }
            cells.push(CellToPlay {
                key,
                scenario,
                adapted,
            });
        }
    }
    Ok(cells)
}
