//! `diff`: what a change does, from games paired on the same deals.

mod present;

pub(crate) use present::{change_chart, change_table};

use super::adapt::adapted_scenario;
use super::goals::track_known_goals;
use super::noise::{beyond_noise, size_of_change};
use super::source::{Effort, Part, watched_rates, widest_margin};
use super::{Adapted, Options, Runner, Sample, Sampler, Source, USUAL_GAMES_EACH, Warnings};
use super::{games_to_play, judge, track_goals, unless_interrupted};
use crate::document::{Figure, JudgedGoal, Unit};
use crate::error::{Error, Result};
use crate::games::Resolved;
use crate::scenario::{Checked, Scenario};
use crate::stats::{Estimate, Tally};

/// A baseline and its variants, all checked. The baseline gives the games, seed, rotation and goals.
pub(crate) struct Diff {
    /// The baseline first.
    scenarios: Vec<Scenario>,
    options: Options,
    effort: Effort,
    warnings: Vec<String>,
}

pub(crate) struct Differences {
    pub baseline: Side,
    /// In the order given.
    pub variants: Vec<Difference>,
    /// All that were played.
    pub games: u64,
    pub is_complete: bool,
    pub warnings: Vec<String>,
}

/// One scenario's own results.
pub(crate) struct Side {
    pub figures: Vec<Figure>,
    pub goals: Vec<JudgedGoal>,
    pub adapted: Option<Adapted>,
    pub games: u64,
}

pub(crate) struct Difference {
    pub side: Side,
    /// In the game's order.
    pub changes: Vec<Change>,
}

/// One metric, which is undefined on a side that lacks it.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub name: String,
    pub meaning: String,
    /// That of `before` and `after`.
    pub unit: Unit,
    pub before: Estimate,
    pub after: Estimate,
    pub change: Estimate,
    /// It is beyond noise, allowing for how many metrics were looked at.
    pub is_real: bool,
}

impl Diff {
    pub fn prepare(baseline: &Scenario, variants: &[Scenario], options: Options, runner: &Runner) -> Result<Self> {
        let mut scenarios: Vec<Scenario> = [baseline].into_iter().chain(variants).cloned().collect();
        for variant in &mut scenarios[1..] {
            (variant.games, variant.seed, variant.rotate) = (baseline.games, baseline.seed, baseline.rotate);
            variant.goals.clone_from(&baseline.goals);
        }
        if let Some(other) = variants.iter().find(|other| other.schema().name != baseline.schema().name) {
            let [first, second] = [baseline, other].map(|scenario| scenario.schema().name);
            return Err(Error::input(format!("`diff` needs two scenarios of one game, not {first} and {second}")));
        }
        let checked: Vec<Checked> = scenarios.iter().map(Scenario::resolve).collect::<Result<_>>()?;
        let tables: Vec<&Resolved> = checked.iter().map(|checked| &checked.table).collect();
        track_goals(&mut Sampler::new(&tables, baseline.seed, false, runner.engine)?, &baseline.goals)?;
        options.adapt.iter().try_for_each(|adapt| adapt.check(&scenarios))?;

        let slowest = tables.iter().find(|table| table.searches()).unwrap_or(&tables[0]);
        let effort = Effort::new(games_to_play(baseline, slowest, USUAL_GAMES_EACH), options.precision)?;
        let mut warnings: Vec<String> = checked.iter().flat_map(|checked| checked.warnings.clone()).collect();
        if variants.iter().any(|other| (other.seed, other.rotate) != (baseline.seed, baseline.rotate)) {
            warnings.push("both scenarios use the first one's `seed` and `rotate`, so that their deals match".into());
        }
        Ok(Self { scenarios, options, effort, warnings })
    }

    pub fn measure(&self, source: &dyn Source) -> Result<Differences> {
        let (adapted, adapting_games) =
            unless_interrupted(self.adapt(source.runner()))?.unwrap_or_else(|| (vec![None; self.scenarios.len()], 0));
        let sampler = self.sampler(&adapted, source.runner())?;
        source.expect(sampler.deals_for(self.effort.likely_games()) * sampler.games_per_deal());
        let margin = |tally: &Tally| sampler.samples(tally).map(|sample| widest_margins(&sample)).fold(0.0, f64::max);
        let counted = self.effort.spend(source, Part { number: 0, sampler: &sampler }, margin, None)?;

        let samples: Vec<Sample<'_>> = sampler.samples(&counted.tally).collect();
        let side = |index: usize| Side {
            figures: samples[index].all_figures(),
            goals: self.scenarios[0].goals.iter().map(|goal| judge(&samples[index], goal)).collect(),
            adapted: adapted[index].clone(),
            games: samples[index].games(),
        };
        let baseline = side(0);
        let difference = |index: usize| {
            let side = side(index);
            Difference { changes: changes(&baseline, &side, &samples[index]), side }
        };
        let variants = (1..samples.len()).map(difference).collect();
        let games = samples.iter().map(Sample::games).sum();
        let mut warnings = Warnings::of(self.warnings.clone());
        warnings.count_games(games, samples.iter().map(Sample::unfinished).sum());
        let (games, warnings) = (games + adapting_games, warnings.into_lines());
        Ok(Differences { baseline, variants, games, is_complete: counted.is_complete, warnings })
    }

    /// What each scenario's players settle on, and the games that it took to find out.
    fn adapt(&self, runner: &Runner) -> Result<(Vec<Option<Adapted>>, u64)> {
        let Some(adapt) = &self.options.adapt else { return Ok((vec![None; self.scenarios.len()], 0)) };
        let games = self.effort.likely_games();
        runner.expect((adapt.likely_games(games) + games) * self.scenarios.len() as u64);
        let settle = |scenario| adapt.settle(scenario, games, runner);
        let settled: Vec<_> = self.scenarios.iter().map(settle).collect::<Result<_>>()?;
        let games = settled.iter().map(|(_, games)| games).sum();
        Ok((settled.into_iter().map(|(adapted, _)| adapted).collect(), games))
    }

    fn sampler(&self, adapted: &[Option<Adapted>], runner: &Runner) -> Result<Sampler> {
        let table = |(scenario, adapted): (&Scenario, &Option<Adapted>)| {
            Ok(adapted_scenario(scenario, adapted.as_ref())?.resolve()?.table)
        };
        let tables: Vec<Resolved> = self.scenarios.iter().zip(adapted).map(table).collect::<Result<_>>()?;
        let baseline = &self.scenarios[0];
        let tables: Vec<&Resolved> = tables.iter().collect();
        let mut sampler = Sampler::new(&tables, baseline.seed, baseline.rotate, runner.engine)?;
        self.options.wanted.track(&mut sampler);
        track_known_goals(&mut sampler, &baseline.goals);
        Ok(sampler)
    }
}

/// `--precision` holds for the changes as well as for the rates themselves.
fn widest_margins(sample: &Sample<'_>) -> f64 {
    watched_rates(sample).iter().map(|name| sample.change(name).margin()).fold(widest_margin(sample), f64::max)
}

fn changes(before: &Side, after: &Side, sample: &Sample<'_>) -> Vec<Change> {
    let added = after.figures.iter().filter(|figure| before.figure(&figure.name).is_none());
    let change = |Figure { name, meaning, unit, .. }: &Figure| Change {
        name: name.clone(),
        meaning: meaning.clone(),
        unit: *unit,
        before: before.get(name),
        after: after.get(name),
        change: sample.change(name),
        is_real: false,
    };
    let mut changes: Vec<Change> = before.figures.iter().chain(added).map(change).collect();
    let is_real = beyond_noise(&changes.iter().map(|change| change.change).collect::<Vec<_>>());
    changes.iter_mut().zip(is_real).for_each(|(change, is_real)| change.is_real = is_real);
    changes
}

impl Side {
    /// Undefined if this side has no such metric.
    pub fn get(&self, name: &str) -> Estimate {
        self.figure(name).map_or(Estimate::UNDEFINED, |figure| figure.estimate)
    }

    fn figure(&self, name: &str) -> Option<&Figure> {
        self.figures.iter().find(|figure| figure.name == name)
    }
}

impl Difference {
    pub fn change(&self, name: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.name == name)
    }

    /// The real changes, largest first, without those that only split up another: no seats if the total changed too.
    pub fn essential(&self) -> Vec<&Change> {
        let is_real = |name: &str| self.change(name).is_some_and(|change| change.is_real);
        let is_detail = |change: &Change| change.name.split_once('.').is_some_and(|(whole, _)| is_real(whole));
        self.largest_first().into_iter().filter(|change| change.is_real && !is_detail(change)).collect()
    }

    /// The real changes, largest first, then the rest in the game's order.
    pub fn largest_first(&self) -> Vec<&Change> {
        let size = |change: &Change| if change.is_real { change.size() } else { -1.0 };
        let mut changes: Vec<&Change> = self.changes.iter().collect();
        changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
        changes
    }
}

impl Change {
    /// On one scale for all metrics; see [`size_of_change`].
    pub fn size(&self) -> f64 {
        size_of_change(self.unit, self.before.value, self.after.value)
    }
}
