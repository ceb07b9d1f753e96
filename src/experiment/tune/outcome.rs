//! Runs the search, and checks its answer on fresh games.

use super::checks::{KeyEffect, OtherTable};
use super::problem::Tune;
use super::search::{MOST_RUNNERS_UP, Racing};
use super::trial::{CLEAR, Candidate, Standing};
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::across::{AtEachTable, FoundAcross};
use crate::experiment::diff::{Differences, Side};
use crate::model::unless_cancelled;
use crate::scenario::{Override, Scenario};
use crate::stats::{Summary, Verdict};
use crate::study::effort::{Effort, Wanted};
use crate::study::grid::overrides_text;

/// A final check whose intervals are this many times narrower than the room for them is clear 99 times in 100.
const ROOM: f64 = 2.2;

pub(crate) struct Tuned {
    pub tune: Tune,
    /// The metrics and goals of the final check.
    pub summary: Summary,
    /// `None` only if the job was cancelled before the first look.
    pub best: Option<Candidate>,
    /// The unchanged game and the best, on fresh games; only the former if it is the best.
    pub check: FoundAcross<Differences>,
    pub runners_up: Vec<Candidate>,
    /// The cheapest change that met the goals only through a habit, if it is cheaper than the best.
    pub passed_over: Option<Candidate>,
    pub effects: Vec<KeyEffect>,
    pub other_tables: Vec<OtherTable>,
    pub tried: usize,
    pub is_thorough: bool,
    /// With those that the final check played beyond its usual number.
    pub search_games: u64,
}

impl Tune {
    /// If it is cancelled it returns the best so far, with as much of the final check as was played.
    pub fn measure(self, runner: &Runner) -> Result<Tuned> {
        let (start, quiet) = (runner.usage().games, runner.quiet());
        let training = self.scenario.adapt.as_ref().map_or(0, |adapt| 2 * adapt.lone_games(self.games));
        runner.announce_games(self.budget + (3 * self.games + training) * self.tables);
        let mut search = Racing::new(&self, runner);
        let effects = unless_cancelled(self.key_effects(&quiet))?.unwrap_or_default();
        unless_cancelled(search.run())?;
        let (best, search_games) = (search.best().map(|index| search.seen[index].clone()), search.spent());
        let (runners_up, tried, is_thorough) = (runners_up(&search), search.seen.len(), search.is_thorough);
        let cheapest_fragile = search.cheapest_fragile().map(|index| search.seen[index].clone());
        let passed_over = cheapest_fragile.filter(|one| best.as_ref().is_some_and(|best| one.cost < best.cost));

        let changed = best.iter().filter(|best| best.cost.keys > 0).map(|best| self.scenario_at(&best.offsets));
        let changed: Vec<Scenario> = changed.collect::<Result<_>>()?;
        let (check, played_on) =
            self.final_check(best.as_ref(), &changed, self.budget.saturating_sub(search_games), &quiet)?;
        let search_games = search_games + played_on;
        let other_tables = self.other_tables(changed.first().unwrap_or(&self.scenario), &quiet);
        let other_tables = unless_cancelled(other_tables)?.unwrap_or_default();

        let mut summary = Summary {
            games: runner.usage().games - start,
            is_partial: runner.cancel.is_cancelled(),
            metrics: check.at_worst().last_side().metrics.clone(),
            ..check.summary.clone()
        };
        if let Some(fragile) = best.as_ref().and_then(|best| best.fragile.as_ref()) {
            let verdict = &mut summary.goals[fragile.habit.goal].verdict;
            if *verdict == Verdict::Met {
                *verdict = Verdict::Unclear;
            }
        }
        Ok(Tuned {
            tune: self,
            summary,
            best,
            check,
            runners_up,
            passed_over,
            effects,
            other_tables,
            tried,
            is_thorough,
            search_games,
        })
    }

    /// Plays as many fresh games as should give a clear verdict, within the `spare` games of the budget. Also returns
    /// how many of those it took.
    ///
    /// Looking again until a verdict pleases would flatter. So the games are set beforehand, from the search's own, and
    /// an unclear check is repeated only if the search was already sure of the verdict.
    fn final_check(
        &self,
        best: Option<&Candidate>,
        changed: &[Scenario],
        spare: u64,
        runner: &Runner,
    ) -> Result<(FoundAcross<Differences>, u64)> {
        let scenarios = [std::slice::from_ref(&self.scenario), changed].concat();
        let sides = scenarios.len() as u64;
        let adapting = self.scenario.adapt.as_ref().map_or(0, |adapt| adapt.lone_games(self.games));
        let price = (self.games + adapting) * sides * self.tables;
        let (clearance, seen) = best.map_or((f64::INFINITY, 0), |best| (self.clearance(best).abs(), best.games));
        let needed = if clearance >= CLEAR {
            seen as f64 / self.games as f64 * (ROOM / clearance).powi(2)
        } else {
            f64::INFINITY
        };
        let mut times = (needed.ceil() as u64).clamp(1, 1 + spare / price);
        let mut spent = (times - 1) * price;
        loop {
            let check = self.check(&scenarios, times, runner)?;
            let goals = &check.summary.goals;
            let is_open = Verdict::of_all(goals) == Verdict::Unclear
                && !goals.iter().any(|goal| goal.hangs_on_unfinished || goal.estimate.value.is_nan());
            let more = (4 * times).min((spare - spent) / price);
            if !is_open || more <= times || check.summary.is_partial {
                return Ok((check, spent));
            }
            (times, spent) = (more, spent + more * price);
        }
    }

    /// On `times` the usual games.
    fn check(&self, scenarios: &[Scenario], times: u64, runner: &Runner) -> Result<FoundAcross<Differences>> {
        let play = |games: Option<u64>| {
            let mut scenarios = scenarios.to_vec();
            if let Some(games) = games {
                scenarios[0] = scenarios[0].with_games(games);
            }
            AtEachTable::diffs(&scenarios, &Wanted::All, runner)?.measure(runner)
        };
        let check = play((times > 1).then_some(times * self.games))?;
        // The tuned scenario must give this check again with one number of games. A precision gives each table its own,
        // and sets the length of the trainings.
        let is_to_a_precision = matches!(check.at_worst().diff.effort, Effort::Precision(_));
        if is_to_a_precision && (self.tables > 1 || self.adapts()) && !check.summary.is_partial {
            return play(Some(most_games(&check)));
        }
        Ok(check)
    }
}

impl Tuned {
    /// That of the final check.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(&self.summary.goals)
    }

    /// Whether the final check met the goals, but only through a habit of the players.
    pub fn hangs_on_a_habit(&self) -> bool {
        let is_fragile = self.best.as_ref().is_some_and(|best| best.fragile.is_some());
        is_fragile && Verdict::of_all(&self.check.summary.goals) == Verdict::Met
    }

    /// Whether there is a change to write down. A run of one that hangs on a habit would call the goals met.
    pub fn has_answer(&self) -> bool {
        !self.summary.is_partial && !self.hangs_on_a_habit()
    }

    /// The best change alone.
    pub fn change(&self) -> Vec<Override> {
        self.best.iter().flat_map(|best| self.tune.space.overrides(&best.offsets)).collect()
    }

    /// The best change in the final check, at its worst table.
    pub fn after(&self) -> &Side {
        self.check.at_worst().last_side()
    }

    /// The best change, then what its players settled on, unless that differs from table to table.
    pub fn overrides(&self) -> Vec<Override> {
        self.change().into_iter().chain(settled_on(&self.check)).collect()
    }

    /// Those that the final check asked for at each table.
    pub fn checked_games(&self) -> u64 {
        match self.check.at_worst().diff.effort {
            Effort::Games(games) if (self.tune.tables > 1 || self.tune.adapts()) && !self.summary.is_partial => games,
            _ => most_games(&self.check),
        }
    }

    /// The scenario with the best change and the games of the final check, so that a run of it gives the same verdict.
    pub fn changed_scenario(&self) -> Result<Scenario> {
        let mut changed = self.tune.scenario.with_all(&self.change())?.with_games(self.checked_games().max(1));
        if self.check.outcomes.iter().all(|table| table.last_side().adapted.is_none()) {
            changed.adapt = None;
        }
        Ok(changed)
    }

    /// The same with what its players settled on, for the commands that hold them fixed.
    pub fn scenario(&self) -> Result<Scenario> {
        self.changed_scenario()?.with_all(&settled_on(&self.check))
    }
}

/// Those that the best change played, at the table where they were most.
fn most_games(check: &FoundAcross<Differences>) -> u64 {
    check.outcomes.iter().map(|table| table.last_side().games).max().unwrap_or(0)
}

/// What the players settled on under the best change; nothing if that differs from table to table.
fn settled_on(check: &FoundAcross<Differences>) -> Vec<Override> {
    let mut all = check.outcomes.iter().filter_map(|table| Some(&table.last_side().adapted.as_ref()?.changes));
    let first = all.next().cloned().unwrap_or_default();
    if all.all(|other| overrides_text(other) == overrides_text(&first)) { first } else { Vec::new() }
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
