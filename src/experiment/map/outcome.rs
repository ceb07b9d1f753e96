//! Runs the search for each map, and checks its answer on fresh games.

use std::sync::Arc;

use super::problem::MapPlan;
use super::search::MapSearch;
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::model::{Estimates, ResourceMove, RuleFile, unless_cancelled};
use crate::scenario::Scenario;
use crate::stats::{Estimate, Summary, Verdict};
use crate::study::{
    Axes, CellKey, Cells, PlayedGroup, Probe, REPEATED_CHECK_GAMES_MULTIPLE, Study, StudyCell,
    WantedMetrics, without_duplicates, worst_verdicts,
};

pub(crate) struct FairMaps {
    pub plan: MapPlan,
    /// A cancelled job lacks those that it did not reach.
    pub maps: Vec<FairMap>,
    /// Each goal's verdict is from the map and the table where it fares worst.
    pub summary: Summary,
}

pub(crate) struct FairMap {
    /// The user's map, if anything on it has moved.
    pub before: Option<Arc<RuleFile>>,
    pub after: Arc<RuleFile>,
    /// The moves from `before` to `after`.
    pub moves: Vec<ResourceMove>,
    /// The results on fresh games. The last version is `after`.
    pub check: Cells,
    /// The win rate from each start square: by table, and then by version.
    pub start_rates: Vec<Vec<Vec<Estimate>>>,
}

/// Reads the win rate from each start square.
struct StartRates<'a> {
    metric: &'a str,
    /// How many start squares each table has.
    starts: Vec<usize>,
}

impl MapPlan {
    /// If the job is cancelled, returns the fairest maps so far.
    pub fn measure(self, runner: &Runner) -> Result<FairMaps> {
        let checks = 2 * self.games * self.tables * self.count as u64;
        runner.announce_games(self.budget + checks);
        let mut maps = Vec::new();
        for index in 0..self.count {
            maps.push(self.make_fair(index, runner)?);
            if runner.cancel.is_cancelled() {
                break;
            }
        }

        let summaries = Vec::from_iter(maps.iter().map(|map| map.check.summary()));
        let by_map = summaries.iter().map(|summary| &summary.goals[..]);
        let warnings = summaries
            .iter()
            .flat_map(|summary| summary.warnings.clone());
        let least_fair = maps
            .iter()
            .max_by(|a, b| a.gap(&self.metric).total_cmp(&b.gap(&self.metric)));
        let summary = Summary {
            games: runner.games_counted(),
            is_partial: runner.cancel.is_cancelled(),
            metrics: least_fair
                .map(|map| map.at_worst_table().metrics())
                .unwrap_or_default(),
            goals: worst_verdicts(&self.scenario.goals, by_map),
            warnings: without_duplicates(warnings),
            widest: None,
        };
        Ok(FairMaps {
            plan: self,
            maps,
            summary,
        })
    }

    fn make_fair(&self, index: usize, runner: &Runner) -> Result<FairMap> {
        let mut search = MapSearch::new(self, index, self.budget / self.count as u64, runner)?;
        if self.files.is_empty() {
            unless_cancelled(search.choose_scattering(index))?;
        }
        unless_cancelled(search.run())?;
        let after = search.best.file;
        let mut moves = search.best.moves;
        let before = self.files.get(index).filter(|_| !moves.is_empty()).cloned();
        if before.is_none() {
            moves.clear();
        }

        let mut starts = Vec::new();
        for table in self.scenario_on(&after).table_scenarios()? {
            starts.push(
                self.maker
                    .layout(&after, &table.rules_in_play()?)?
                    .starts
                    .len(),
            );
        }
        let probe = StartRates {
            metric: &self.metric,
            starts,
        };
        let play_check = |games| {
            let files = before.iter().chain([&after]);
            let versions = files.map(|file| self.scenario_on(file).with_games(games));
            let study = Study::new(Axes::of_versions(versions.collect()), games, runner)?;
            study.play(&probe, &runner.next_round().quiet())
        };
        let (mut check, mut start_rates) = play_check(self.games)?;
        let summary = check.summary();
        if Verdict::of_all(&summary.goals) == Verdict::Unclear && !summary.is_partial {
            (check, start_rates) = play_check(REPEATED_CHECK_GAMES_MULTIPLE * self.games)?;
        }
        Ok(FairMap {
            before,
            after,
            moves,
            check,
            start_rates,
        })
    }
}

impl FairMaps {
    /// The scenario with the fair maps, the goals that they were made to meet, and the games that
    /// it took to check those.
    pub fn scenario(&self) -> Scenario {
        let files = self.maps.iter().map(|map| map.after.clone());
        let games = self.maps.iter().map(|map| map.at_worst_table().games).sum();
        let scenario = self.plan.scenario.with_files(&self.plan.key, files);
        scenario.with_games(games)
    }
}

impl FairMap {
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(&self.check.summary().goals)
    }

    /// The results of `after`, at the table where it fares worst against the goals.
    pub fn at_worst_table(&self) -> &StudyCell {
        let cells = self.check.at_table(self.check.worst_table());
        &cells[cells.len() - 1]
    }

    fn gap(&self, metric: &str) -> f64 {
        self.at_worst_table().get(metric).value.max(0.0)
    }
}

impl Probe for StartRates<'_> {
    type Reading = Vec<Vec<Estimate>>;

    fn track(&self, _: CellKey, design: &mut Design) -> Result<()> {
        WantedMetrics::All.track(design);
        Ok(())
    }

    fn read(&self, group: PlayedGroup) -> Self::Reading {
        let mut by_version = Vec::new();
        for sample in group.designs[0].samples(&group.tally) {
            let starts = 0..self.starts[group.key.table];
            by_version.push(
                starts
                    .map(|start| sample.group(self.metric, 0, start))
                    .collect(),
            );
        }
        by_version
    }
}
