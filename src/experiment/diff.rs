//! `diff`: what a change does, from games paired on the same deals.

use std::sync::Arc;

use crate::engine::{Design, Part, Runner, Sample, Scope};
use crate::error::{Error, Result};
use crate::model::{RowSchema, TableConfig, unless_cancelled};
use crate::scenario::{Checked, Scenario};
use crate::stats::{Estimate, Figure, Figures, JudgedGoal, Margin, Summary, Tally, Unit, holm, size_of_change};
pub(crate) use crate::study::Change;
use crate::study::adapt::{Adapted, adapted_designs, settle_players};
use crate::study::by_file;
use crate::study::effort::{Effort, USUAL_GAMES_EACH, Wanted, games_to_play, watched_margins, watched_rates};
use crate::study::goals::{Measurable, worst_verdicts};
use crate::study::totals::{distinct, few_warnings};

/// A baseline and its variants, all checked. The baseline gives the games, seed, rotation and goals.
pub(crate) struct Diff {
    /// The baseline first.
    pub scenarios: Vec<Scenario>,
    pub effort: Effort,
    wanted: Wanted,
    warnings: Vec<String>,
}

pub(crate) struct Differences {
    pub diff: Diff,
    /// Its metrics are the first variant's changes, and each goal is judged on the variant where it fares worst.
    pub summary: Summary,
    pub baseline: Side,
    /// The few metrics that sum up these games.
    pub headlines: Vec<String>,
    /// In the order given.
    pub variants: Vec<Difference>,
}

/// One scenario's own results.
pub(crate) struct Side {
    pub metrics: Figures,
    pub goals: Vec<JudgedGoal>,
    pub adapted: Option<Adapted>,
    pub games: u64,
}

pub(crate) struct Difference {
    pub side: Side,
    /// In the game's order.
    pub changes: Vec<Change>,
}

impl Diff {
    pub fn prepare(baseline: &Scenario, variants: &[Scenario], wanted: Wanted, runner: &Runner) -> Result<Self> {
        let mut scenarios: Vec<Scenario> = [baseline].into_iter().chain(variants).cloned().collect();
        Self::align(&mut scenarios);
        let checked: Vec<Checked> = scenarios.iter().map(Scenario::resolve).collect::<Result<_>>()?;
        let tables = checked.iter().map(|checked| &checked.table);
        let design = Design::new(tables.clone(), baseline.seed, false, runner.engine)?;
        Measurable::of(baseline, design.row_schemas(), "this table has no metric").check(&baseline.goals)?;
        let effort = Effort::new(games_to_play(baseline, tables, USUAL_GAMES_EACH), baseline)?;
        let mut warnings: Vec<String> = checked.iter().flat_map(|checked| checked.warnings.clone()).collect();
        for adapt in scenarios.iter().filter_map(Scenario::seated_adapt) {
            let is_alike = |scenario: &&Scenario| scenario.adapt.as_ref().is_some_and(|own| own.key() == adapt.key());
            let alike: Vec<Scenario> = scenarios.iter().filter(is_alike).cloned().collect();
            warnings.extend(adapt.check(&alike, &[], effort.likely_games())?);
        }
        if variants.iter().any(|other| (other.seed, other.rotate) != (baseline.seed, baseline.rotate)) {
            warnings
                .push("the scenarios all use the first one's `seed` and `rotate`, so that their deals match".into());
        }
        Ok(Self { scenarios, effort, wanted, warnings: few_warnings(warnings) })
    }

    /// Gives the later scenarios the first one's games, precision, seed, rotation and goals.
    pub(super) fn align(scenarios: &mut [Scenario]) {
        let [baseline, variants @ ..] = scenarios else { return };
        for variant in variants {
            (variant.games, variant.seed, variant.rotate) = (baseline.games, baseline.seed, baseline.rotate);
            variant.precision = baseline.precision;
            variant.goals.clone_from(&baseline.goals);
        }
    }

    /// Refuses scenarios of different games.
    pub(super) fn check_games(scenarios: &[Scenario]) -> Result<()> {
        match &distinct(scenarios.iter().map(|scenario| scenario.schema().name.clone()))[..] {
            [first, second, ..] => {
                Err(Error::input(format!("`diff` needs scenarios of one game, not {first} and {second}")))
            }
            _ => Ok(()),
        }
    }

    pub fn likely_games(&self) -> u64 {
        let (games, sides) = (self.effort.likely_games(), self.scenarios.len() as u64);
        let adapting = self.scenarios.iter().filter_map(Scenario::seated_adapt);
        sides * games + adapting.map(|adapt| adapt.lone_games(games)).sum::<u64>()
    }

    pub fn measure(self, runner: &Runner) -> Result<Differences> {
        let adapted = unless_cancelled(self.settle(runner))?.unwrap_or(vec![None; self.scenarios.len()]);
        let (designs, last_table) = self.designs(&adapted, runner)?;
        let design = &designs[0];
        runner.announce_games(design.deals_for(self.effort.likely_games()) * design.games_per_deal());
        let margins = |tally: &Tally| design.samples(tally).flat_map(|sample| margins(&sample)).collect();
        let estimates = |tally: &Tally| first_changes(design, tally);
        let part = Part { estimates: Some(&estimates), ..Part::of(design) };
        let (tally, mut totals) =
            self.effort.spend_on(&runner.within(Scope::Group(0)), (part, &designs), margins, None)?;
        totals.adapting_games = adapted.iter().flatten().map(|adapted| adapted.games).sum();

        let samples: Vec<Sample<'_>> = design.samples(&tally).collect();
        let side = |index: usize| Side {
            metrics: samples[index].figures(),
            goals: samples[index].judge_all(&self.scenarios[0].goals),
            adapted: adapted[index].clone(),
            games: samples[index].games(),
        };
        let baseline = side(0);
        let difference = |index: usize| {
            let side = side(index);
            Difference { changes: changes(&baseline, &side, &samples[index]), side }
        };
        let variants: Vec<Difference> = (1..samples.len()).map(difference).collect();
        let (wanted, last) = (&self.scenarios[0].goals, variants.last().map_or(&baseline, |variant| &variant.side));
        let goals = worst_verdicts(
            wanted,
            variants.iter().map(|variant| &variant.side).chain([last]).map(|side| &side.goals[..]),
        );
        let mut warnings = self.warnings.clone();
        if !tally.strata.is_empty() {
            let by_file = by_file::results(design, &tally, (variants.len(), &last_table), wanted);
            warnings.extend(by_file::warnings(&last_table, &last.goals, &by_file));
        }
        let summary = Summary { metrics: estimates(&tally), goals, ..totals.summary(warnings) };
        let headlines = distinct(design.row_schemas().flat_map(RowSchema::headlines));
        Ok(Differences { diff: self, summary, baseline, headlines, variants })
    }

    /// What each scenario's players settle on. Each side is trained as a run of it would be.
    fn settle(&self, runner: &Runner) -> Result<Vec<Option<Adapted>>> {
        if self.scenarios.iter().any(|scenario| scenario.seated_adapt().is_some()) {
            runner.announce_games(self.likely_games());
        }
        let games = self.effort.likely_games();
        let mut settled = Vec::new();
        for (side, scenario) in self.scenarios.iter().enumerate() {
            settled.push(settle_players(scenario, games, None, &runner.within(Scope::Cell(side)))?);
        }
        Ok(settled)
    }

    /// Also returns the last scenario's table, whose goals are judged on each of its files too.
    fn designs(&self, adapted: &[Option<Adapted>], runner: &Runner) -> Result<(Vec<Design>, TableConfig)> {
        let (baseline, last) = (&self.scenarios[0], self.scenarios[self.scenarios.len() - 1].resolve()?.table);
        let sides: Vec<_> = self.scenarios.iter().zip(adapted.iter().map(Option::as_ref)).collect();
        let designs = adapted_designs(&sides, (baseline.seed, runner.engine), |design| {
            self.wanted.track(design);
            design.track_goals(&baseline.goals);
            if !baseline.goals.is_empty() && matches!(self.wanted, Wanted::All) {
                by_file::split(design, &last);
            }
        })?;
        Ok((designs, last))
    }
}

/// The first variant less the baseline, in the metrics that both have.
fn first_changes(design: &Design, tally: &Tally) -> Figures {
    let Some(after) = design.samples(tally).nth(1) else { return Figures::default() };
    let Figures(before) = design.sample(tally, 0).figures();
    let shared = before.into_iter().filter(|figure| after.row_schema().metric(&figure.name).is_some());
    shared.map(|figure| Figure { unit: figure.unit.change(), estimate: after.change(&figure.name), ..figure }).collect()
}

/// A precision holds for the changes as well as for the rates themselves.
fn margins(sample: &Sample<'_>) -> Vec<Margin> {
    let of_change = |name: String| Margin::new(format!("the change in `{name}`"), sample.change(&name));
    watched_rates(sample).into_iter().map(of_change).chain(watched_margins(sample)).collect()
}

fn changes(before: &Side, after: &Side, sample: &Sample<'_>) -> Vec<Change> {
    let added = after.metrics.iter().filter(|figure| before.metrics.find(&figure.name).is_none());
    let change = |Figure { name, meaning, unit, .. }: &Figure| Change {
        name: name.clone(),
        meaning: meaning.clone(),
        unit: *unit,
        before: before.get(name),
        after: after.get(name),
        change: sample.change(name),
        is_real: false,
    };
    let mut changes: Vec<Change> = before.metrics.iter().chain(added).map(change).collect();
    let is_real = holm(&changes.iter().map(|change| change.change).collect::<Vec<_>>());
    changes.iter_mut().zip(is_real).for_each(|(change, is_real)| change.is_real = is_real);
    changes
}

impl Differences {
    /// The baseline, then each variant.
    pub fn all_sides(&self) -> impl Iterator<Item = &Side> {
        [&self.baseline].into_iter().chain(self.variants.iter().map(|variant| &variant.side))
    }

    /// The last variant, or the baseline if there is none.
    pub fn last_side(&self) -> &Side {
        self.variants.last().map_or(&self.baseline, |variant| &variant.side)
    }
}

impl Side {
    /// Undefined if this side has no such metric.
    pub fn get(&self, name: &str) -> Estimate {
        self.metrics.get(name)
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
