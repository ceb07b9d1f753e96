//! One experiment at each of the tables that a game must work at.

use super::diff::{Diff, Differences};
use super::former_run::{Run, RunOutcome, Sinks};
use crate::engine::{Runner, Scope};
use crate::error::{Error, Result};
use crate::request::Options;
use crate::scenario::{Across, Goal, Override, Scenario, Vary};
use crate::stats::{Margin, Summary, Verdict};
use crate::study::effort::Wanted;
use crate::study::goals::{relative_overshoot, shortfall, worst_of};
use crate::study::grid::overrides_text;
use crate::study::totals::few_warnings;

/// An experiment for each table, with all input checked. Without `across` there is one.
pub(crate) struct AtEachTable<T> {
    pub plan: AcrossPlan,
    experiments: Vec<T>,
}

pub(crate) struct AcrossPlan {
    /// As they were before any table's values were set. The first gives the goals.
    pub scenarios: Vec<Scenario>,
    pub across: Vec<Across>,
    /// By table.
    pub sets: Vec<Vec<Override>>,
}

pub(crate) struct FoundAcross<T> {
    pub plan: AcrossPlan,
    /// Each goal is judged at the table where it fares worst. The metrics are the worst table's.
    pub summary: Summary,
    /// By table.
    pub outcomes: Vec<T>,
    /// The table that is furthest from the goals; the first if there are none.
    pub worst: usize,
    /// By goal: the table where it fares worst.
    pub worst_by_goal: Vec<usize>,
}

impl AtEachTable<Run> {
    pub fn runs(scenario: &Scenario, options: &Options, runner: &Runner) -> Result<Self> {
        if options.explain {
            let error = Error::input("rules can be explained for one table only, but `across` gives several");
            return Err(error.help("set one table's values, and leave the others out").example("across", "none"));
        }
        let runs = Self::prepare(std::slice::from_ref(scenario), |tables| Run::prepare(&tables[0], options, runner))?;
        check_adapt(scenario, &scenario.across).map(|()| runs)
    }

    pub fn measure(self, runner: &Runner) -> Result<FoundAcross<RunOutcome>> {
        self.measure_each(
            runner,
            Run::likely_games,
            |run, runner| run.measure(runner, Sinks::default()),
            |run| &run.summary,
        )
    }
}

impl AtEachTable<Diff> {
    /// The baseline comes first.
    pub fn diffs(scenarios: &[Scenario], wanted: &Wanted, runner: &Runner) -> Result<Self> {
        Diff::check_games(scenarios)?;
        let mut diffs =
            Self::prepare(scenarios, |tables| Diff::prepare(&tables[0], &tables[1..], wanted.clone(), runner))?;
        Diff::align(&mut diffs.plan.scenarios);
        for scenario in scenarios {
            check_adapt(scenario, &diffs.plan.across)?;
        }
        Ok(diffs)
    }

    pub fn measure(self, runner: &Runner) -> Result<FoundAcross<Differences>> {
        self.measure_each(runner, Diff::likely_games, Diff::measure, |differences| &differences.summary)
    }
}

impl<T> AtEachTable<T> {
    /// As with goals, the tables are those of the first later scenario that has any, or else the first one's.
    fn prepare(scenarios: &[Scenario], prepare: impl Fn(&[Scenario]) -> Result<T>) -> Result<Self> {
        let across = &scenarios[1..].iter().find(|later| !later.across.is_empty()).unwrap_or(&scenarios[0]).across;
        let by_scenario = scenarios.iter().map(|scenario| scenario.tables_of(across)).collect::<Result<Vec<_>>>()?;
        let sets: Vec<Vec<Override>> = by_scenario[0].iter().map(|table| table.set.clone()).collect();
        let experiment = |(index, set): (usize, &Vec<Override>)| {
            let tables: Vec<Scenario> = by_scenario.iter().map(|tables| tables[index].scenario.clone()).collect();
            prepare(&tables).map_err(|error| at_table(error, set))
        };
        let experiments = sets.iter().enumerate().map(experiment).collect::<Result<_>>()?;
        Ok(Self { plan: AcrossPlan { scenarios: scenarios.into(), across: across.clone(), sets }, experiments })
    }

    fn measure_each<U>(
        self,
        runner: &Runner,
        likely_games: fn(&T) -> u64,
        measure: impl Fn(T, &Runner) -> Result<U>,
        summary: fn(&U) -> &Summary,
    ) -> Result<FoundAcross<U>> {
        runner.announce_games(self.experiments.iter().map(likely_games).sum());
        let mut outcomes = Vec::new();
        for (table, experiment) in self.experiments.into_iter().enumerate() {
            let table = Vary::written_number(self.plan.across.iter().map(|across| &across.values), table);
            outcomes.push(measure(experiment, &runner.within(Scope::Table(table)))?);
        }
        let (goals, summaries) = (&self.plan.scenarios[0].goals, outcomes.iter().map(summary).collect::<Vec<_>>());
        let of_goal = |(index, goal): (usize, &Goal)| worst_of(goal, summaries.iter().map(|one| &one.goals[index]));
        let worst_by_goal: Vec<usize> = goals.iter().enumerate().filter_map(of_goal).collect();
        let worst = worst_table(goals, &summaries);
        let summary = Summary {
            games: summaries.iter().map(|one| one.games).sum(),
            is_partial: summaries.iter().any(|one| one.is_partial),
            metrics: summaries[worst].metrics.clone(),
            goals: worst_by_goal
                .iter()
                .enumerate()
                .map(|(goal, &table)| summaries[table].goals[goal].clone())
                .collect(),
            warnings: self.plan.warnings(&summaries),
            widest: Margin::widest(summaries.iter().filter_map(|one| one.widest.clone())),
        };
        Ok(FoundAcross { plan: self.plan, summary, outcomes, worst, worst_by_goal })
    }
}

impl AcrossPlan {
    /// A warning that only some tables have names its table.
    fn warnings(&self, summaries: &[&Summary]) -> Vec<String> {
        if let [only] = summaries
            && self.across.is_empty()
        {
            return only.warnings.clone();
        }
        let overridden = |across: &Across| {
            let (key, first) = (across.values.key(), &self.scenarios[0]);
            if self.scenarios.iter().any(|scenario| across.replaces(scenario) != across.replaces(first)) {
                Some(format!(
                    "the scenarios differ in `{key}`, but that is not played: all take its values from `across`"
                ))
            } else {
                let is_set = self.scenarios.iter().any(|scenario| scenario.reverted(key).is_some());
                is_set.then(|| format!("`{key}` is set, but only its values in `across` are played"))
            }
        };
        let mut all: Vec<String> = self.across.iter().filter_map(overridden).collect();
        for (set, own) in self.sets.iter().zip(summaries) {
            all.extend(own.warnings.iter().map(|warning| {
                match summaries.iter().all(|one| one.warnings.contains(warning)) {
                    true => warning.clone(),
                    false => format!("at `{}`, {warning}", overrides_text(set)),
                }
            }));
        }
        few_warnings(all)
    }
}

impl<T> FoundAcross<T> {
    pub fn at_worst(&self) -> &T {
        &self.outcomes[self.worst]
    }
}

/// Refuses tables that differ in a parameter which the players learn.
fn check_adapt(scenario: &Scenario, across: &[Across]) -> Result<()> {
    let Some(adapt) = &scenario.adapt else { return Ok(()) };
    let tables: Vec<Scenario> = scenario.tables_of(across)?.into_iter().map(|table| table.scenario).collect();
    // The games matter only to the warnings, and each table has given its own.
    adapt.check(&tables, &[], 0).map(drop)
}

/// Says which table an error is about, if there are several.
pub(super) fn at_table(error: Error, set: &[Override]) -> Error {
    if set.is_empty() { error } else { error.within(&format!("at `{}`", overrides_text(set))) }
}

/// By its verdict, then by how far it misses, then by how little room it has.
fn worst_table(goals: &[Goal], summaries: &[&Summary]) -> usize {
    let badness = |summary: &Summary| {
        let each = || goals.iter().zip(&summary.goals);
        (
            Verdict::of_all(&summary.goals).severity(),
            each().map(|(goal, judged)| shortfall(goal, judged, 0.0)).sum::<f64>(),
            each().map(|(goal, judged)| relative_overshoot(goal, judged)).fold(f64::NEG_INFINITY, f64::max),
        )
    };
    let is_worse = |table: usize, than: usize| badness(summaries[table]) > badness(summaries[than]);
    (1..summaries.len()).fold(0, |worst, table| if is_worse(table, worst) { table } else { worst })
}
