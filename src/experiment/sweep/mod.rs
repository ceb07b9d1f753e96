//! `sweep`: every combination of some keys' values, on the same deals.

mod charts;
mod grid;
mod present;

use std::collections::BTreeMap;

pub(super) use charts::goal_mark;
pub(crate) use grid::Grid;
pub(super) use grid::check_keys;

use super::adapt::adapted_scenario;
use super::goals::{check_metrics, track_known_goals};
use super::source::{Effort, Part, widest_margin};
use super::{Adapted, Options, Runner, Sampler, Source, Warnings};
use super::{judge, survey, unless_interrupted};
use crate::document::{Figure, Unit, Verdict};
use crate::error::{Error, Result};
use crate::games::Layout;
use crate::scenario::{Goal, Scenario, Vary};
use crate::stats::{Estimate, Tally};

/// Points are played this many at a time, so that those that Ctrl-C leaves are near the start.
const POINTS_AT_ONCE: usize = 2048;

/// A sweep whose input has all been checked.
pub(crate) struct Sweep {
    scenario: Scenario,
    grid: Grid,
    options: Options,
    effort: Effort,
    /// The points to play.
    valid: Vec<usize>,
    skipped: Vec<Skipped>,
    /// The metrics that people see.
    shown: Vec<String>,
    warnings: Warnings,
}

/// A combination that the rules do not allow.
#[derive(Debug, Clone)]
pub(crate) struct Skipped {
    pub number: usize,
    pub reason: String,
}

/// What a sweep found.
pub(crate) struct Swept {
    pub grid: Grid,
    /// Every metric that some point has.
    pub metrics: Vec<Heading>,
    pub goals: Vec<Goal>,
    /// The finished points, in the grid's order.
    pub points: Vec<SweptPoint>,
    /// Each key's value in the scenario itself; null if it has none.
    pub today: Vec<serde_json::Value>,
    pub games: u64,
    pub is_complete: bool,
    pub warnings: Vec<String>,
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
    /// By [`Swept::goals`].
    pub verdicts: Vec<(Verdict, Estimate)>,
    pub adapted: Option<Adapted>,
    pub games: u64,
}

/// A point as it is played, before its metrics' names are shared with the others'.
struct Played {
    point: SweptPoint,
    figures: Vec<Figure>,
    adapting_games: u64,
    unfinished: u64,
    is_complete: bool,
}

impl Sweep {
    pub fn prepare(scenario: &Scenario, keys: Vec<Vary>, options: Options, runner: &Runner) -> Result<Self> {
        let mut sweep = Self {
            grid: Grid::new(scenario, keys)?,
            scenario: scenario.clone(),
            effort: Effort::new(0, options.precision)?,
            options,
            valid: Vec::new(),
            skipped: Vec::new(),
            shown: Vec::new(),
            warnings: Warnings::default(),
        };
        let tables = sweep.sort_out_points(runner)?;
        if let Some(adapt) = &sweep.options.adapt {
            adapt.check_apart_from(&sweep.grid.keys)?;
            adapt.check(&tables)?;
        }
        let (games, layouts) = survey(&tables, runner)?;
        check_metrics(&layouts, &scenario.goals, &sweep.options.show)?;
        sweep.effort = Effort::new(games, sweep.options.precision)?;
        sweep.shown = sweep.shown_metrics(&layouts);
        Ok(sweep)
    }

    pub fn measure(&self, source: &dyn Source) -> Result<Swept> {
        let each = self.effort.likely_games();
        let adapting = self.options.adapt.as_ref().map_or(0, |adapt| adapt.likely_games(each));
        source.expect((each + adapting).saturating_mul(self.valid.len() as u64));
        let mut swept = Swept {
            grid: self.grid.clone(),
            metrics: Vec::new(),
            goals: self.scenario.goals.clone(),
            points: Vec::new(),
            today: self.grid.keys.iter().map(|key| self.scenario.effective_value(key)).collect(),
            games: 0,
            is_complete: true,
            warnings: Vec::new(),
        };
        let mut warnings = self.warnings.clone();
        for numbers in self.valid.chunks(POINTS_AT_ONCE) {
            for played in source.runner().each(numbers.len(), |index| self.play(numbers[index], source)) {
                match unless_interrupted(played)?.filter(|played| played.point.games > 0) {
                    Some(played) => {
                        warnings.count_games(played.point.games, played.unfinished);
                        swept.add(played);
                    }
                    None => swept.is_complete = false,
                }
            }
        }
        Ok(Swept { warnings: warnings.into_lines(), ..swept })
    }

    /// Finds the invalid points, and returns a scenario for each different list of players among the others.
    fn sort_out_points(&mut self, runner: &Runner) -> Result<Vec<Scenario>> {
        let (mut tables, mut first_error) = (BTreeMap::new(), None);
        for start in (0..self.grid.len()).step_by(POINTS_AT_ONCE) {
            runner.stop.check()?;
            let check = |index: usize| {
                let scenario = self.scenario.with_all(&self.grid.settings(start + index))?;
                scenario.resolve().map(|checked| (scenario, checked.warnings))
            };
            for (number, checked) in (start..).zip(runner.each(POINTS_AT_ONCE.min(self.grid.len() - start), check)) {
                match checked {
                    Ok((scenario, warnings)) => {
                        self.valid.push(number);
                        self.warnings.add(warnings);
                        tables.entry(scenario.player_names().to_vec()).or_insert(scenario);
                    }
                    Err(error) => {
                        self.skipped.push(Skipped { number, reason: error.message().into() });
                        first_error.get_or_insert(error);
                    }
                }
            }
        }
        first_error.filter(|_| tables.is_empty()).map_or_else(|| Ok(tables.into_values().collect()), Err)
    }

    /// Those of the goals and those asked for; failing the latter, the ones that sum up a game.
    fn shown_metrics(&self, layouts: &[Layout]) -> Vec<String> {
        let goals = self.scenario.goals.iter().flat_map(|goal| goal.metrics());
        let mut names: Vec<String> = self.options.show.iter().chain(goals).cloned().collect();
        if self.options.show.is_empty() {
            let owners = self.grid.keys.iter().filter_map(|key| Some(key.key().rsplit_once('.')?.0));
            let is_contested = |name: &String| layouts.iter().any(|layout| layout.is_contested(name));
            names.extend(owners.map(|owner| format!("win_rate.{owner}")).filter(is_contested));
            names.extend(layouts.iter().flat_map(Layout::headlines));
        }
        let mut seen = std::collections::BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    fn play(&self, number: usize, source: &dyn Source) -> Result<Played> {
        let runner = source.runner();
        runner.stop.check()?;
        let scenario = self.scenario.with_all(&self.grid.settings(number))?;
        let (adapted, adapting_games) = match &self.options.adapt {
            Some(adapt) => adapt.settle(&scenario, self.effort.likely_games(), runner)?,
            None => (None, 0),
        };
        let table = adapted_scenario(&scenario, adapted.as_ref())?.resolve()?.table;
        let mut sampler = Sampler::new(&[&table], scenario.seed, scenario.rotate, runner.engine)?;
        self.options.wanted.track(&mut sampler);
        track_known_goals(&mut sampler, &scenario.goals);

        let margin = |tally: &Tally| widest_margin(&sampler.sample(tally, 0));
        let counted = self.effort.spend(source, Part { number, sampler: &sampler }, margin, None)?;
        if counted.was_interrupted {
            return Err(Error::interrupted());
        }
        let sample = sampler.sample(&counted.tally, 0);
        let judged = scenario.goals.iter().map(|goal| judge(&sample, goal));
        let verdicts = judged.map(|judged| (judged.verdict, judged.estimate)).collect();
        Ok(Played {
            point: SweptPoint { number, estimates: Vec::new(), verdicts, adapted, games: sample.games() },
            figures: sample.all_figures(),
            adapting_games,
            unfinished: sample.unfinished(),
            is_complete: counted.is_complete,
        })
    }
}

impl Swept {
    /// A metric at one point; undefined if the point lacks it.
    pub fn get(&self, point: &SweptPoint, metric: &str) -> Estimate {
        let column = self.metrics.iter().position(|heading| heading.name == metric);
        column.and_then(|column| point.estimate(column)).unwrap_or(Estimate::UNDEFINED)
    }

    pub fn heading(&self, metric: &str) -> Option<&Heading> {
        self.metrics.iter().find(|heading| heading.name == metric)
    }

    /// The point with this number in the grid, unless it was skipped or is not finished.
    pub fn point(&self, number: usize) -> Option<&SweptPoint> {
        self.points.binary_search_by_key(&number, |point| point.number).ok().map(|index| &self.points[index])
    }

    fn add(&mut self, Played { mut point, figures, adapting_games, is_complete, .. }: Played) {
        point.estimates.reserve_exact(self.metrics.len().max(figures.len()));
        for Figure { name, unit, estimate, .. } in figures {
            let column = self.metrics.iter().position(|heading| heading.name == name).unwrap_or_else(|| {
                self.metrics.push(Heading { name, unit });
                self.metrics.len() - 1
            });
            point.estimates.resize(point.estimates.len().max(column + 1), None);
            point.estimates[column] = Some(estimate);
        }
        self.games += point.games + adapting_games;
        self.is_complete &= is_complete;
        self.points.push(point);
    }
}

impl SweptPoint {
    /// Of all the goals together.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(self.verdicts.iter().map(|(verdict, _)| *verdict))
    }

    fn estimate(&self, column: usize) -> Option<Estimate> {
        self.estimates.get(column).copied().flatten()
    }
}
