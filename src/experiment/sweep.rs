//! `sweep`: every combination of some keys' values, on the same deals.

use std::collections::BTreeMap;

use crate::engine::{Part, Runner, Scope};
use crate::error::Result;
use crate::model::{RowSchema, unless_cancelled};
use crate::request::Options;
use crate::scenario::{Scenario, Vary};
use crate::stats::{Estimate, Figure, Figures, JudgedGoal, Summary, Tally, Unit, Verdict};
use crate::study::adapt::{Adapted, adapted_designs, settle_players};
use crate::study::effort::{Effort, Wanted, survey, watched_margins};
use crate::study::goals::{shortfall, worst_verdicts};
use crate::study::grid::{Grid, overrides_text};
use crate::study::totals::{Totals, distinct, few_warnings};
use crate::text::counted;

/// Points are played this many at a time, so that a cancelled sweep has mostly the first ones.
const POINTS_AT_ONCE: usize = 2048;

/// A sweep whose input has all been checked.
pub(crate) struct Sweep {
    pub scenario: Scenario,
    pub grid: Grid,
    pub effort: Effort,
    wanted: Wanted,
    /// The points to play.
    valid: Vec<usize>,
    pub skipped: Vec<Skipped>,
    /// The metrics that were asked to be shown.
    pub asked: Vec<String>,
    /// The metrics that people see.
    pub shown: Vec<String>,
    warnings: Vec<String>,
}

/// A combination that the rules do not allow.
#[derive(Debug, Clone)]
pub(crate) struct Skipped {
    pub number: usize,
    pub reason: String,
}

/// What a sweep found.
pub(crate) struct Swept {
    pub sweep: Sweep,
    /// Each goal is judged at the point where it fares worst, so that it is met only if it holds everywhere.
    pub summary: Summary,
    /// Every metric that some point has.
    pub metrics: Vec<Heading>,
    /// The finished points, in the grid's order.
    pub points: Vec<SweptPoint>,
}

#[derive(Debug, Clone)]
pub(crate) struct Heading {
    pub name: String,
    pub unit: Unit,
}

pub(crate) struct SweptPoint {
    /// In the grid.
    pub number: usize,
    /// By [`Swept::metrics`], of which it may lack some.
    estimates: Vec<Option<Estimate>>,
    /// By the scenario's goals.
    pub goals: Vec<JudgedGoal>,
    pub adapted: Option<Adapted>,
    pub games: u64,
}

impl Sweep {
    pub fn prepare(
        scenario: &Scenario,
        keys: Vec<Vary>,
        options: &Options,
        wanted: Wanted,
        runner: &Runner,
    ) -> Result<Self> {
        let mut sweep = Self {
            grid: Grid::new(scenario, keys)?,
            scenario: scenario.clone(),
            effort: Effort::new(0, scenario)?,
            wanted,
            asked: options.show.clone(),
            valid: Vec::new(),
            skipped: Vec::new(),
            shown: Vec::new(),
            warnings: Vec::new(),
        };
        let tables = sweep.sort_out_points(runner)?;
        let (games, row_schemas) = survey(&tables, &options.show, runner)?;
        sweep.effort = Effort::new(games, scenario)?;
        sweep.shown = sweep.shown_metrics(&row_schemas);
        sweep.warnings.extend(sweep.skipped_warning());
        if let Some(adapt) = &scenario.adapt {
            sweep.warnings.extend(adapt.check(&tables, &sweep.grid.keys, sweep.effort.likely_games())?);
        }
        sweep.drop_unused_values()?;
        Ok(sweep)
    }

    pub fn measure(self, runner: &Runner) -> Result<Swept> {
        let each = self.effort.likely_games();
        let (points, adapt) = (self.valid.len() as u64, self.scenario.adapt.as_ref());
        let training = adapt.map_or(0, |adapt| adapt.stage_games(each));
        // The first point warms up too.
        runner.announce_games((each + training).saturating_mul(points).saturating_add(training));
        // Players who adapt start from an earlier point's values.
        let at_once = if adapt.is_some() { 1 } else { POINTS_AT_ONCE };
        let mut totals = Totals::default();
        let mut swept = Swept { sweep: self, summary: Summary::default(), metrics: Vec::new(), points: Vec::new() };
        for numbers in swept.sweep.valid.clone().chunks(at_once) {
            let play = |index: usize| swept.sweep.play(numbers[index], swept.adapted_near(numbers[index]), runner);
            for played in runner.each(numbers.len(), play) {
                match unless_cancelled(played)?.filter(|(point, ..)| point.games > 0) {
                    Some((point, figures, part)) => {
                        totals.add(part);
                        swept.add(point, figures);
                    }
                    None => totals.is_partial = true,
                }
            }
        }
        let goals = worst_verdicts(&swept.sweep.scenario.goals, swept.points.iter().map(|point| &point.goals[..]));
        swept.summary = Summary { goals, ..totals.summary(swept.sweep.warnings.clone()) };
        Ok(swept)
    }

    /// Finds the invalid points, and returns a scenario for each different list of players among the others.
    fn sort_out_points(&mut self, runner: &Runner) -> Result<Vec<Scenario>> {
        let (mut tables, mut first_error) = (BTreeMap::new(), None);
        for start in (0..self.grid.len()).step_by(POINTS_AT_ONCE) {
            runner.cancel.check()?;
            let check = |index: usize| {
                let scenario = self.scenario.with_all(&self.grid.overrides(start + index))?;
                scenario.resolve().map(|checked| (scenario, checked.warnings))
            };
            for (number, checked) in (start..).zip(runner.each(POINTS_AT_ONCE.min(self.grid.len() - start), check)) {
                match checked {
                    Ok((scenario, warnings)) => {
                        self.valid.push(number);
                        self.warnings.extend(warnings);
                        tables.entry(scenario.player_names().to_vec()).or_insert(scenario);
                    }
                    Err(error) => {
                        self.skipped.push(Skipped { number, reason: error.message().into() });
                        first_error.get_or_insert(error);
                    }
                }
            }
            self.warnings = few_warnings(std::mem::take(&mut self.warnings));
        }
        first_error.filter(|_| tables.is_empty()).map_or_else(|| Ok(tables.into_values().collect()), Err)
    }

    /// Takes back what was set for a varied key. If the rules need it, it gives way to the first point's value.
    fn drop_unused_values(&mut self) -> Result<()> {
        for first in self.grid.overrides(self.valid[0]) {
            let Some(reverted) = self.scenario.reverted(first.key()) else { continue };
            self.scenario = if reverted.resolve().is_ok() { reverted } else { self.scenario.with(&first)? };
            self.warnings.push(format!("`{}` is both set and varied; only the varied values are played", first.key()));
        }
        Ok(())
    }

    fn skipped_warning(&self) -> Option<String> {
        let Skipped { number, reason } = self.skipped.first()?;
        let (skipped, all) = (self.skipped.len(), counted(self.grid.len() as u64, "point"));
        let first = overrides_text(&self.grid.overrides(*number));
        Some(format!("skipped {skipped} of the {all}, which the rules do not allow; the first is `{first}`: {reason}"))
    }

    /// The metrics that were asked for and those of the goals. If none was asked for, also those that sum up a game.
    fn shown_metrics(&self, row_schemas: &[RowSchema]) -> Vec<String> {
        let goals = self.scenario.goals.iter().flat_map(|goal| goal.metrics());
        let mut names: Vec<String> = self.asked.iter().chain(goals).cloned().collect();
        if self.asked.is_empty() {
            let owners = self.grid.keys.iter().filter_map(|key| Some(key.key().rsplit_once('.')?.0));
            let is_contested = |name: &String| row_schemas.iter().any(|row_schema| row_schema.is_contested(name));
            names.extend(owners.map(|owner| format!("win_rate.{owner}")).filter(is_contested));
            names.extend(row_schemas.iter().flat_map(RowSchema::headlines));
        }
        distinct(names)
    }

    /// The point's figures come beside it, since their names are not yet shared with the other points'.
    fn play(
        &self,
        number: usize,
        neighbour: Option<&Adapted>,
        runner: &Runner,
    ) -> Result<(SweptPoint, Figures, Totals)> {
        let runner = &runner.within(Scope::Group(Vary::written_number(self.grid.keys.iter(), number)));
        runner.cancel.check()?;
        let overrides = self.grid.overrides(number);
        let scenario = self.scenario.with_all(&overrides)?;
        let adapted = settle_players(&scenario, self.effort.likely_games(), neighbour, runner)?;
        let designs = adapted_designs(&[(&scenario, adapted.as_ref())], (scenario.seed, runner.engine), |design| {
            self.wanted.track(design);
            design.track_goals(&scenario.goals);
        })?;
        let design = &designs[0];

        let margins = |tally: &Tally| watched_margins(&design.sample(tally, 0));
        let part = Part::of(design);
        let (tally, mut totals) = self.effort.spend_on(runner, (part, &designs), margins, None)?;
        totals.adapting_games = adapted.as_ref().map_or(0, |adapted| adapted.games);
        // A merge shows a point with games missing, but a cancelled sweep drops it.
        if totals.is_partial {
            runner.cancel.check()?;
        }
        let sample = design.sample(&tally, 0);
        let goals = sample.judge_all(&scenario.goals);
        let figures = sample.figures();
        runner.publish(|| (overrides_text(&overrides), figures.clone()));
        Ok((SweptPoint { number, estimates: Vec::new(), goals, adapted, games: totals.games }, figures, totals))
    }
}

impl Swept {
    /// A metric at one point; undefined if the point lacks it.
    pub fn get(&self, point: &SweptPoint, metric: &str) -> Estimate {
        let column = self.metrics.iter().position(|heading| heading.name == metric);
        column.and_then(|column| point.estimate(column)).unwrap_or(Estimate::UNDEFINED)
    }

    /// The point with this number in the grid, unless it was skipped or is not finished.
    pub fn point(&self, number: usize) -> Option<&SweptPoint> {
        self.points.binary_search_by_key(&number, |point| point.number).ok().map(|index| &self.points[index])
    }

    /// How far a point is from meeting the goals, all added up.
    pub fn shortfall(&self, point: &SweptPoint) -> f64 {
        self.sweep.scenario.goals.iter().zip(&point.goals).map(|(goal, judged)| shortfall(goal, judged, 0.0)).sum()
    }

    /// What the players settled on next to this point, or else at the latest point where they were trained.
    fn adapted_near(&self, number: usize) -> Option<&Adapted> {
        self.sweep.scenario.adapt.as_ref()?;
        let neighbour = self.sweep.grid.neighbour(number).and_then(|neighbour| self.point(neighbour));
        let mut near = neighbour.into_iter().chain(self.points.iter().rev()).filter_map(|point| point.adapted.as_ref());
        near.find(|adapted| !adapted.changes.is_empty())
    }

    fn add(&mut self, mut point: SweptPoint, Figures(figures): Figures) {
        point.estimates.reserve_exact(self.metrics.len().max(figures.len()));
        for Figure { name, unit, estimate, .. } in figures {
            let column = self.metrics.iter().position(|heading| heading.name == name).unwrap_or_else(|| {
                self.metrics.push(Heading { name, unit });
                self.metrics.len() - 1
            });
            point.estimates.resize(point.estimates.len().max(column + 1), None);
            point.estimates[column] = Some(estimate);
        }
        self.points.push(point);
    }
}

impl SweptPoint {
    /// Of all the goals together.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(&self.goals)
    }

    pub fn estimate(&self, column: usize) -> Option<Estimate> {
        self.estimates.get(column).copied().flatten()
    }
}
