//! Runs the search, and checks its answer on fresh games.

use super::checks::{KeyEffect, OtherTable};
use super::problem::Tune;
use super::search::{MOST_RUNNERS_UP, Racing};
use super::trial::{Candidate, Standing};
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::adapt::Adapt;
use crate::experiment::diff::{Diff, Differences};
use crate::experiment::effort::Wanted;
use crate::model::unless_cancelled;
use crate::scenario::{Override, Scenario};
use crate::stats::{Summary, Verdict};

pub(crate) struct Tuned {
    pub tune: Tune,
    /// The metrics and goals of the final check.
    pub summary: Summary,
    /// `None` only if the job was cancelled before the first look.
    pub best: Option<Candidate>,
    /// The unchanged game and the best, on fresh games; only the former if it is the best.
    pub check: Differences,
    pub runners_up: Vec<Candidate>,
    pub effects: Vec<KeyEffect>,
    pub other_tables: Vec<OtherTable>,
    pub tried: usize,
    pub is_thorough: bool,
    pub search_games: u64,
}

impl Tune {
    /// If it is cancelled it returns the best so far, with as much of the final check as was played.
    pub fn measure(self, runner: &Runner) -> Result<Tuned> {
        let (start, quiet) = (runner.usage().games, runner.quiet());
        runner.expect(self.budget + 3 * self.games);
        let mut search = Racing::new(&self, runner);
        let effects = unless_cancelled(self.key_effects(&quiet))?.unwrap_or_default();
        unless_cancelled(search.run())?;
        let (best, search_games) = (search.best().map(|index| search.seen[index].clone()), search.spent());
        let (runners_up, tried, is_thorough) = (runners_up(&search), search.seen.len(), search.is_thorough);

        let changed = best.iter().filter(|best| best.cost.keys > 0).map(|best| self.scenario_at(&best.offsets));
        let changed: Vec<Scenario> = changed.collect::<Result<_>>()?;
        let mut options = self.options.clone();
        let adapts = |adapt: &Adapt| changed.iter().chain([&self.scenario]).any(|table| adapt.applies_to(table));
        options.adapt.take_if(|_| !self.adapt.as_ref().is_some_and(adapts));
        let check = Diff::prepare(&self.scenario, &changed, &options, Wanted::All, &quiet)?.measure(&quiet)?;
        let other_tables = self.other_tables(changed.first().unwrap_or(&self.scenario), &quiet);
        let other_tables = unless_cancelled(other_tables)?.unwrap_or_default();

        let summary = Summary {
            games: runner.usage().games - start,
            is_partial: runner.cancel.is_cancelled(),
            metrics: check.last_side().metrics.clone(),
            ..check.summary.clone()
        };
        Ok(Tuned {
            tune: self,
            summary,
            best,
            check,
            runners_up,
            effects,
            other_tables,
            tried,
            is_thorough,
            search_games,
        })
    }
}

impl Tuned {
    /// That of the final check.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(self.summary.goals.iter().map(|goal| goal.verdict))
    }

    /// The best change alone.
    pub fn change(&self) -> Vec<Override> {
        self.best.iter().flat_map(|best| self.tune.space.overrides(&best.offsets)).collect()
    }

    /// The best change, then what its players settled on.
    pub fn overrides(&self) -> Vec<Override> {
        self.change().into_iter().chain(self.check.last_side().adapted.iter().map(|one| one.change.clone())).collect()
    }

    pub fn scenario(&self) -> Result<Scenario> {
        let tuned = self.tune.scenario.with_all(&self.overrides())?;
        // With a precision, only the final check knows how many games the goals need.
        Ok(if self.tune.options.precision.is_some() {
            tuned.with_games(self.check.last_side().games.max(1))
        } else {
            tuned
        })
    }
}

/// Cheaper ones that the search could not settle, then other ways to meet the goals; or the next nearest misses.
fn runners_up(search: &Racing<'_>) -> Vec<Candidate> {
    let Some(best) = search.best() else { return Vec::new() };
    let (seen, cost) = (&search.seen, search.seen[best].cost);
    let indexes = if seen[best].standing == Standing::Meets {
        let is_close = |&index: &usize| {
            let one = &seen[index];
            one.cost < cost && one.shortfall == 0.0 && matches!(one.standing, Standing::InDoubt | Standing::TooClose)
        };
        let mut close: Vec<usize> = (0..seen.len()).filter(is_close).collect();
        close.sort_by_key(|&index| (std::cmp::Reverse(seen[index].games), seen[index].cost));
        close.into_iter().take(2).chain(search.alternatives()).collect()
    } else {
        let mut nearest = search.nearest_first();
        // A key without effect would otherwise fill the list with copies.
        nearest.dedup_by_key(|index| seen[*index].shortfall);
        nearest.into_iter().take(MOST_RUNNERS_UP + 1).collect::<Vec<_>>()
    };
    indexes.into_iter().filter(|&index| index != best).map(|index| seen[index].clone()).collect()
}
