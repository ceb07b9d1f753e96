//! Lays out a study's cells and checks them all, before the first game.

use std::collections::BTreeMap;

use super::axes::{Axes, CellKey};
use super::effort::{Effort, USUAL_GAMES_EACH, games_to_play};
use super::goals::MeasurableFigures;
use super::grid::overrides_text;
use super::totals::{dedup_and_cap_warnings, without_duplicates};
use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{RowSchema, Simulation, TableConfig};
use crate::scenario::{Across, Goal, MAX_POINTS, Override, Scenario, Vary};
use crate::text::counted;
use crate::vector::Engine;

/// How many combinations of a sweep's values are checked, and later played, in one parallel batch.
/// We chose the number by judgement: enough to keep many threads busy, and few enough that a
/// cancelled sweep has finished mostly its earliest combinations.
pub(super) const GRID_POINTS_PER_BATCH: usize = 2048;

/// Many tables to play, with all their input checked.
pub(crate) struct Study {
    pub axes: Axes,
    /// The keys, such as `players=3..5`, whose combinations of values give the study's tables. If
    /// the list is empty, the study has one table.
    pub across: Vec<Across>,
    pub tables: Vec<TablePlan>,
    /// For each version, the text of each goal that it is held to.
    goals_by_version: Vec<Vec<String>>,
    /// The warnings about the study as a whole. Each `TablePlan` holds its own table's warnings.
    pub(super) warnings: Vec<String>,
}

/// What a study plays at one of its tables.
pub(crate) struct TablePlan {
    /// The table's value for each key of `across`.
    pub set: Vec<Override>,
    /// The scenario of each version, with this table's overrides (`set`) applied.
    pub versions: Vec<Scenario>,
    /// How many games each cell at this table plays, or the precision at which it stops.
    pub effort: Effort,
    /// The numbers of the sweep's value combinations that the game's rules allow at this table.
    pub points: Vec<usize>,
    pub skipped: Vec<SkippedPoint>,
    /// One prepared simulation for each version and each distinct list of players, in the order of
    /// the versions. These are never played: they only tell which columns, metrics and facts the
    /// table has.
    pub simulations: Vec<Box<dyn Simulation>>,
    /// The scenario of each of `simulations`.
    seatings: Vec<Scenario>,
    pub(super) warnings: Vec<String>,
}

/// A combination of a sweep's values that the game's rules do not allow, and the reason why.
pub(crate) struct SkippedPoint {
    pub point: usize,
    pub reason: String,
}

impl Study {
    /// Lays out the cells of `axes` and checks them all. If the first version sets no number of
    /// games, each cell plays `usual_games`, or fewer if its players adapt or decide by search.
    pub fn new(mut axes: Axes, usual_games: u64, runner: &Runner) -> Result<Self> {
        check_one_game(&axes.versions)?;
        let goals_by_version = pool_goals(&mut axes.versions);
        let mut warnings = Vec::from_iter(align_with_baseline(&mut axes.versions));
        let later_across = axes.versions[1..]
            .iter()
            .find(|version| !version.across.is_empty());
        let across = later_across.unwrap_or(&axes.versions[0]).across.clone();
        check_sweep_against_across(&axes, &across)?;
        warnings.extend(
            across
                .iter()
                .filter_map(|across| overridden_warning(across, &axes.versions)),
        );

        let mut by_version = Vec::new();
        for version in &axes.versions {
            by_version.push(version.tables_of(&across)?);
        }
        let mut tables = Vec::new();
        for (index, table) in by_version[0].iter().enumerate() {
            let versions = by_version
                .iter()
                .map(|tables| tables[index].scenario.clone())
                .collect();
            let plan = TablePlan::new(&axes, &table.set, versions, usual_games, runner);
            tables.push(plan.map_err(|error| at_table(error, &table.set))?);
        }
        warnings.extend(check_adapting(&axes, &tables)?);
        Ok(Self {
            axes,
            across,
            tables,
            goals_by_version,
            warnings,
        })
    }

    /// The first version's scenario, without the overrides that `across` applies for each table.
    pub fn baseline(&self) -> &Scenario {
        &self.axes.versions[0]
    }

    /// The goals that each cell is judged by. A `compare` study has none here, because its goals
    /// are judged on the final ranking of the strategies.
    pub fn cell_goals(&self) -> &[Goal] {
        if self.axes.match_ups.is_some() {
            &[]
        } else {
            &self.baseline().goals
        }
    }

    /// Whether `goal` is one of the goals of the version with this index. Every cell is measured
    /// against all the goals of the study, but a verdict counts only where this holds.
    pub fn is_held_to(&self, version: usize, goal: &Goal) -> bool {
        self.goals_by_version[version].contains(&goal.text)
    }

    pub fn has_several_tables(&self) -> bool {
        !self.across.is_empty()
    }

    /// The row schemas of every table, for each version and each list of players. Between them they
    /// define the metrics that the study's cells can have.
    pub fn row_schemas(&self) -> impl Iterator<Item = &RowSchema> {
        self.tables.iter().flat_map(TablePlan::row_schemas)
    }

    /// The names of the game's headline metrics, which a result shows by default, without repeats.
    pub fn headline_metric_names(&self) -> Vec<String> {
        without_duplicates(
            self.row_schemas()
                .flat_map(RowSchema::headline_metric_names),
        )
    }

    /// The overrides that identify a cell: its table's values of the `across` keys, and then its
    /// values of the keys that a sweep varies.
    pub fn cell_overrides(&self, key: CellKey) -> Vec<Override> {
        let mut settings = self.tables[key.table].set.clone();
        settings.extend(self.axes.grid.overrides(key.point));
        settings
    }

    /// The overrides that identify a cell, as text such as `players=3 sight=1`.
    pub fn label(&self, key: CellKey) -> String {
        overrides_text(&self.cell_overrides(key))
    }

    /// The overrides that identify a table, as text such as `players=3`.
    pub fn table_label(&self, table: usize) -> String {
        overrides_text(&self.tables[table].set)
    }

    /// About how many games a cell plays, at the table where that is fewest.
    pub fn fewest_games_per_cell(&self) -> u64 {
        fewest_games_per_cell(&self.tables)
    }

    /// About how many games the whole study plays, trainings included.
    pub fn likely_games(&self) -> u64 {
        let mut all: u64 = 0;
        for table in &self.tables {
            let games = table.effort.likely_games();
            let groups = (table.points.len() * self.axes.newcomer_count()) as u64;
            for version in &table.versions {
                let training = version
                    .seated_adapt()
                    .map_or(0, |adapt| adapt.most_games_per_training_stage(games));
                let each_group = games * self.axes.rival_count(version) as u64 + training;
                // `training` is added once more because adapting players warm up before the first
                // cell, which takes as many games as training them for one cell.
                all = all
                    .saturating_add(each_group.saturating_mul(groups))
                    .saturating_add(training);
            }
        }
        all
    }
}

impl TablePlan {
    fn new(
        axes: &Axes,
        set: &[Override],
        versions: Vec<Scenario>,
        usual_games: u64,
        runner: &Runner,
    ) -> Result<Self> {
        let mut plan = Self {
            set: set.into(),
            versions,
            effort: Effort::Games(usual_games),
            points: Vec::new(),
            skipped: Vec::new(),
            simulations: Vec::new(),
            seatings: Vec::new(),
            warnings: Vec::new(),
        };
        plan.find_allowed_grid_points(axes, runner)?;

        let configs: Vec<TableConfig> = plan
            .seatings
            .iter()
            .map(|seating| axes.config_of(seating))
            .collect::<Result<_>>()?;
        // These simulations are never played, so skip the slow compiling of a kernel. If the user
        // named an engine, prepare that engine, to check that it can play this table.
        let engine = if runner.engine == Engine::Auto {
            Engine::Reference
        } else {
            runner.engine
        };
        for config in &configs {
            plan.simulations
                .push(config.game.prepare(config, 0, engine)?);
        }
        let baseline = &plan.versions[0];
        if axes.match_ups.is_none() {
            let lacks = if axes.varies_keys() && set.is_empty() {
                "no table has a metric"
            } else {
                "this table has no metric"
            };
            MeasurableFigures::of(baseline, plan.row_schemas(), lacks).check(&baseline.goals)?;
        }
        // Training players who adapt takes many times the games that then measure them, so such a
        // table gets the smaller default number of games.
        let adapts = plan
            .seatings
            .iter()
            .any(|seating| seating.seated_adapt().is_some());
        let usual_games = if adapts {
            USUAL_GAMES_EACH
        } else {
            usual_games
        };
        plan.effort = Effort::new(games_to_play(baseline, &configs, usual_games), baseline)?;
        Ok(plan)
    }

    pub fn row_schemas(&self) -> impl Iterator<Item = &RowSchema> {
        self.simulations
            .iter()
            .map(|simulation| simulation.row_schema())
    }

    /// Checks every combination of the varied values at this table, and fills in `points`,
    /// `skipped`, `seatings` and `warnings`. Fails if the rules allow no combination.
    fn find_allowed_grid_points(&mut self, axes: &Axes, runner: &Runner) -> Result<()> {
        let mut seatings = BTreeMap::new();
        let mut first_error = None;
        for start in (0..axes.grid.len()).step_by(GRID_POINTS_PER_BATCH) {
            if axes.varies_keys() {
                runner.cancel.check()?;
            }
            let count = GRID_POINTS_PER_BATCH.min(axes.grid.len() - start);
            let checked = runner.each(count, |index| self.check_point(axes, start + index));
            for (point, checked) in (start..).zip(checked) {
                match checked {
                    Ok(cells) => {
                        self.points.push(point);
                        for cell in cells {
                            self.warnings.extend(cell.warnings);
                            let players = cell.scenario.player_names().to_vec();
                            seatings
                                .entry((cell.version, players))
                                .or_insert(cell.scenario);
                        }
                    }
                    Err(error) => {
                        self.skipped.push(SkippedPoint {
                            point,
                            reason: error.message().into(),
                        });
                        first_error.get_or_insert(error);
                    }
                }
            }
            if axes.varies_keys() || seatings.len() > 1 {
                self.warnings = dedup_and_cap_warnings(std::mem::take(&mut self.warnings));
            }
        }
        if let Some(error) = first_error.filter(|_| self.points.is_empty()) {
            return Err(error);
        }
        self.warnings.extend(self.skipped_warning(axes));
        self.seatings = seatings.into_values().collect();
        Ok(())
    }

    /// Checks that the rules allow one combination of the varied values, in every version and with
    /// every strategy under test.
    fn check_point(&self, axes: &Axes, point: usize) -> Result<Vec<CheckedCell>> {
        let mut cells = Vec::new();
        for (version, at_table) in self.versions.iter().enumerate() {
            for newcomer in 0..axes.newcomer_count() {
                let scenario = axes.scenario_at(
                    at_table,
                    &self.set,
                    CellKey {
                        point,
                        newcomer,
                        ..CellKey::default()
                    },
                )?;
                let warnings = scenario.resolve()?.warnings;
                cells.push(CheckedCell {
                    version,
                    scenario,
                    warnings,
                });
            }
        }
        Ok(cells)
    }

    fn skipped_warning(&self, axes: &Axes) -> Option<String> {
        let SkippedPoint { point, reason } = self.skipped.first()?;
        let skipped = self.skipped.len();
        let all = counted(axes.grid.len() as u64, "point");
        let first = overrides_text(&axes.grid.overrides(*point));
        Some(format!(
            "skipped {skipped} of the {all}, which the rules do not allow; the first is \
             `{first}`: {reason}"
        ))
    }
}

struct CheckedCell {
    version: usize,
    scenario: Scenario,
    warnings: Vec<String>,
}

/// Says which table an error is about, if there are several.
pub(crate) fn at_table(error: Error, set: &[Override]) -> Error {
    if set.is_empty() {
        error
    } else {
        error.within(&format!("at `{}`", overrides_text(set)))
    }
}

/// Fails unless the versions are all of one built-in game, or all come from game files. Any two
/// game files may be versions of one game.
fn check_one_game(versions: &[Scenario]) -> Result<()> {
    let first = &versions[0];
    for other in &versions[1..] {
        let error = Error::input(format!(
            "`diff` needs scenarios of one game, not {} and {}",
            first.game_name(),
            other.game_name()
        ));
        match (first.game_file(), other.game_file()) {
            (Some(_), Some(_)) => {}
            (None, None) if first.game_name() == other.game_name() => {}
            (None, None) => return Err(error),
            _ => {
                return Err(error.help(
                    "a built-in game and a game file share no dice; `run` each of them instead",
                ));
            }
        }
    }
    Ok(())
}

/// Adds the goals of the later versions to those of the baseline, which then lists all the goals of
/// the study. Returns the text of the goals that each version is held to.
///
/// A later version is held to its own goals, or to the baseline's if it has none. The baseline is
/// shown against all of them, for comparison.
fn pool_goals(versions: &mut [Scenario]) -> Vec<Vec<String>> {
    let texts = |goals: &[Goal]| Vec::from_iter(goals.iter().map(|goal| goal.text.clone()));
    let Some((baseline, later)) = versions.split_first_mut() else {
        return Vec::new();
    };
    // A job gives the baseline the goals of the first later version that has any. If the two
    // differ, the job was given goals that replace those of every version.
    let common = texts(&baseline.goals);
    let first_own = later.iter().find(|version| !version.goals.is_empty());
    let are_replaced = first_own.is_some_and(|version| texts(&version.goals) != common);

    let mut by_version = Vec::new();
    for version in later {
        if are_replaced || version.goals.is_empty() {
            by_version.push(common.clone());
            continue;
        }
        by_version.push(texts(&version.goals));
        for goal in &version.goals {
            if !texts(&baseline.goals).contains(&goal.text) {
                baseline.goals.push(goal.clone());
            }
        }
    }
    by_version.insert(0, texts(&baseline.goals));
    by_version
}

/// Copies the first version's games, precision, seed, rotation and goals to the later versions.
/// Returns a warning if a later version had a different seed or rotation.
fn align_with_baseline(versions: &mut [Scenario]) -> Option<String> {
    let (baseline, later) = versions.split_first_mut()?;
    let had_other_deals = later
        .iter()
        .any(|other| other.seed != baseline.seed || other.rotate != baseline.rotate);
    for version in later {
        version.games = baseline.games;
        version.precision = baseline.precision;
        version.seed = baseline.seed;
        version.rotate = baseline.rotate;
        version.goals.clone_from(&baseline.goals);
    }
    had_other_deals.then(|| {
        "the scenarios all use the first one's `seed` and `rotate`, so that their deals match"
            .into()
    })
}

/// Refuses a sweep that varies a key which `across` also sets, since one value would overwrite the
/// other. Also refuses a sweep with more than `MAX_POINTS` cells.
fn check_sweep_against_across(axes: &Axes, across: &[Across]) -> Result<()> {
    for varied in &axes.grid.keys {
        if let Some(tables) = across
            .iter()
            .find(|across| sweep_conflicts_with_across(varied, across))
        {
            let message = format!(
                "`{}` is varied, but the tables differ in `{}`",
                varied.key(),
                tables.values.key()
            );
            let error = Error::input(message)
                .help("one would undo the other; vary another key, or name other tables");
            return Err(error.example("across", "none"));
        }
    }
    let cells = Vary::written_combinations(
        axes.grid
            .keys
            .iter()
            .chain(across.iter().map(|across| &across.values)),
    );
    if axes.varies_keys() && cells > MAX_POINTS as f64 {
        let error = Error::input(format!(
            "these are {cells} points, and the limit for a sweep is 100,000"
        ));
        return Err(error.help("take larger steps, or let `tune` search them"));
    }
    Ok(())
}

fn sweep_conflicts_with_across(varied: &Vary, across: &Across) -> bool {
    let seats_strategies = varied.key() == "players"
        && varied
            .values_to_validate()
            .any(|value| value.number().is_none());
    varied.key() == across.values.key() || (seats_strategies && across.seats_strategies())
}

/// Returns a warning if a version sets a key that `across` also sets, since the version's own value
/// is then never played.
fn overridden_warning(across: &Across, versions: &[Scenario]) -> Option<String> {
    let key = across.values.key();
    if versions
        .iter()
        .any(|version| across.original_value(version) != across.original_value(&versions[0]))
    {
        return Some(format!(
            "the scenarios differ in `{key}`, but that is not played: all take its values from \
             `across`"
        ));
    }
    let is_set = versions
        .iter()
        .any(|version| version.without_override(key).is_some());
    is_set.then(|| format!("`{key}` is set, but only its values in `across` are played"))
}

/// Checks that each strategy or parameter that is set to adapt can be trained in all the scenarios
/// where it has a seat. Returns the warnings from those checks.
fn check_adapting(axes: &Axes, tables: &[TablePlan]) -> Result<Vec<String>> {
    let mut by_adapted_key: BTreeMap<&str, Vec<Scenario>> = BTreeMap::new();
    for seating in tables.iter().flat_map(|table| &table.seatings) {
        if let Some(adapt) = seating.seated_adapt() {
            by_adapted_key
                .entry(adapt.key())
                .or_default()
                .push(seating.clone());
        }
    }
    let fewest_games = fewest_games_per_cell(tables);
    let mut warnings = Vec::new();
    for seatings in by_adapted_key.values() {
        if let Some(adapt) = &seatings[0].adapt {
            warnings.extend(adapt.check(seatings, &axes.grid.keys, fewest_games)?);
        }
    }
    Ok(warnings)
}

fn fewest_games_per_cell(tables: &[TablePlan]) -> u64 {
    let by_table = tables.iter().map(|table| table.effort.likely_games());
    by_table.min().unwrap_or(0)
}
