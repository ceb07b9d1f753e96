//! Runs the search, and checks its answer on fresh games.

use serde::Serialize;

use super::candidate::Candidate;
use super::checks::{KeyEffects, OtherTable};
use super::evidence::SURE_WIDTH_FACTOR;
use super::problem::Tune;
use super::search::TuneSearch;
use super::trade_off::TradeOff;
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::habit::Habit;
use crate::model::unless_cancelled;
use crate::scenario::{Override, Scenario};
use crate::stats::{Summary, Verdict};
use crate::study::{
    Axes, Cells, Effort, REPEATED_CHECK_GAMES_MULTIPLE, Study, StudyCell, USUAL_GAMES_EACH,
    WantedMetrics, overrides_text,
};

/// The final check plays enough games that the distance from each figure to its goal's bound should
/// be this many margins of error. That distance is then 4.3 standard errors: the interval needs 2
/// of them, and in 99 runs of 100 bad luck takes less than the other 2.3.
const FINAL_CHECK_ROOM_TO_INTERVAL_RATIO: f64 = 2.2;

pub(crate) struct Tuned {
    pub tune: Tune,
    /// The metrics, and the verdict on each goal, from replaying the best change on fresh games.
    pub summary: Summary,
    /// The change that the search chose. It is `None` only if the job was cancelled before any
    /// candidate had played.
    pub best: Option<Candidate>,
    /// The results on fresh games that the search never saw. Version 0 is the unchanged game, and
    /// version 1 is the best change, if that changes anything.
    pub check: Cells,
    pub runners_up: Vec<Candidate>,
    /// Up to two habits to report. The first is the one that the best change works through, if any.
    /// The second belongs to the smallest change that met the goals only through a habit, if that
    /// change is smaller than the best one.
    pub habits: Vec<Habit>,
    pub effects: KeyEffects,
    /// It is empty if the search found a change that meets the goals.
    pub trade_off: TradeOff,
    pub other_tables: Vec<OtherTable>,
    pub search: SearchRecord,
}

/// The games and candidates that `tune`'s search used, as reported in the result.
#[derive(Serialize)]
pub(crate) struct SearchRecord {
    pub budget: u64,
    /// The games charged to the budget: those of the search, and those that the final check of the
    /// answer played beyond its usual number.
    pub games: u64,
    /// How many candidates were played.
    pub tried: usize,
    /// Whether the search ruled out every change that is smaller than the one it chose.
    pub thorough: bool,
    /// How many keys were not searched, because there were too many.
    pub keys_left_out: usize,
}

impl Tune {
    /// Searches for the smallest change that meets the goals, and checks that change on fresh
    /// games. If the job is cancelled, returns the best change so far, with as much of the check as
    /// was played.
    pub fn measure(mut self, runner: &Runner) -> Result<Tuned> {
        let games_before = runner.games_counted();
        let quiet = runner.quiet();
        // Tell the progress bar how many games to expect: the budget, the final check of the game
        // before and after the change, and an allowance for the checks of other strategies.
        runner.announce_games(
            self.budget + 2 * self.final_check_games_per_version() + self.games * self.tables,
        );
        let effects = unless_cancelled(self.key_effects(&quiet))?.unwrap_or_default();
        let keys_left_out = self.keep_strongest_keys(&effects);
        let mut search = TuneSearch::new(&self, runner, games_before);
        unless_cancelled(search.run())?;
        let mut trade_off = TradeOff::default();
        if search.answer.is_some() && search.smallest_passing_change().is_none() {
            trade_off = unless_cancelled(search.find_trade_off())?.unwrap_or_default();
            // Those games may have shown that a candidate meets the goals after all.
            search.answer = search.smallest_passing_change().or(search.answer);
        }
        let failure_warning = search.failure_warning();

        let mut record = SearchRecord {
            budget: self.budget,
            games: search.games_spent(),
            tried: search.candidates.len(),
            thorough: search.is_thorough && keys_left_out == 0,
            keys_left_out,
        };
        let mut best = None;
        let mut runners_up = Vec::new();
        let mut habits = Vec::new();
        if let Some(index) = search.best() {
            let chosen = best.insert(search.candidates[index].clone());
            runners_up = search.runners_up(index);
            habits.extend(chosen.habit.clone());
            if let Some(passed_over) = search.smallest_change_passing_by_habit()
                && search.candidates[passed_over].cost < chosen.cost
            {
                habits.extend(search.candidates[passed_over].habit.clone());
            }
        }
        // The candidates hold tallies, which need not stay in memory during the final check.
        drop(search);

        let mut versions = vec![self.scenario.clone()];
        if let Some(best) = best.as_ref().filter(|best| best.cost.keys > 0) {
            versions.push(self.scenario_at(&best.offsets)?);
        }
        let check = self.final_check(&versions, best.as_ref(), &mut record.games, &quiet)?;
        let other_tables = self.other_tables(&versions[versions.len() - 1], &quiet);
        let other_tables = unless_cancelled(other_tables)?.unwrap_or_default();

        let mut summary = Summary {
            games: runner.games_counted() - games_before,
            is_partial: runner.cancel.is_cancelled(),
            metrics: last_version_cells(&check)[check.worst_table()].metrics(),
            ..check.summary()
        };
        summary.warnings.extend(failure_warning);
        if let Some(Candidate {
            habit: Some(habit), ..
        }) = &best
        {
            let goal = &mut summary.goals[habit.goal];
            if goal.verdict == Verdict::Met {
                goal.verdict = Verdict::Unclear;
            }
        }
        Ok(Tuned {
            tune: self,
            summary,
            best,
            check,
            runners_up,
            habits,
            effects,
            trade_off,
            other_tables,
            search: record,
        })
    }

    /// Plays `versions` (the game before and after the change) on enough fresh games to expect a
    /// clear verdict. Games beyond the usual number come out of the budget, and are added to
    /// `spent`.
    ///
    /// Repeating a check until it passes would bias the verdict. So the number of games is fixed
    /// beforehand from the search's results, and an unclear check is repeated only if the search
    /// itself was sure of the verdict.
    fn final_check(
        &self,
        versions: &[Scenario],
        best: Option<&Candidate>,
        spent: &mut u64,
        runner: &Runner,
    ) -> Result<Cells> {
        let price = self.final_check_games_per_version() * versions.len() as u64;
        let affordable = 1 + self.budget.saturating_sub(*spent) / price;
        let mut multiple = best
            .map_or(1, |best| self.final_check_games_multiple(best))
            .clamp(1, affordable);
        *spent += (multiple - 1) * price;
        loop {
            let check = self.play_versions(
                versions,
                (multiple > 1).then_some(multiple * self.games),
                runner,
            )?;
            let Summary {
                goals, is_partial, ..
            } = check.summary();
            let needs_games = Verdict::of_all(&goals) == Verdict::Unclear
                && !goals
                    .iter()
                    .any(|goal| goal.hangs_on_unfinished || goal.estimate.value.is_nan());
            let larger = (REPEATED_CHECK_GAMES_MULTIPLE * multiple)
                .min(self.budget.saturating_sub(*spent) / price);
            if !needs_games || larger <= multiple || is_partial {
                return Ok(check);
            }
            multiple = larger;
            *spent += multiple * price;
        }
    }

    /// How many times its usual number of games the final check needs for a clear verdict on
    /// `best`. If the search was unsure of the verdict, returns `u64::MAX`, for the caller to cap
    /// at the budget.
    fn final_check_games_multiple(&self, best: &Candidate) -> u64 {
        let clearance = self.room_in_margins_of_error(best).abs();
        if clearance < SURE_WIDTH_FACTOR && best.verdict != Verdict::Met {
            return u64::MAX;
        }
        (best.games as f64 / self.games as f64
            * (FINAL_CHECK_ROOM_TO_INTERVAL_RATIO / clearance).powi(2))
        .ceil() as u64
    }

    /// Plays `versions` with the scenario's own seed, which the search did not use. Each plays
    /// `games` games or, if that is `None`, as many as the scenario asks for.
    fn play_versions(
        &self,
        versions: &[Scenario],
        games: Option<u64>,
        runner: &Runner,
    ) -> Result<Cells> {
        let mut axes = Axes {
            by_map: true,
            ..Axes::of_versions(versions.into())
        };
        if let Some(games) = games {
            axes.versions[0] = versions[0].with_games(games);
        }
        let has_precision = axes.versions[0].precision.is_some();
        let study = Study::new(axes, USUAL_GAMES_EACH, runner)?;
        let check = study.measure(&WantedMetrics::All, &runner.next_round())?;
        // The saved scenario holds one number of games, and running it must reproduce this check. A
        // target precision gives each table a different number, and changes how long players train.
        // So play the check again with a fixed number of games.
        if has_precision && (self.tables > 1 || self.adapts()) && !runner.cancel.is_cancelled() {
            return self.play_versions(versions, Some(most_games_at_any_table(&check)), runner);
        }
        Ok(check)
    }

    /// How many games the final check usually plays for one version of the rules (before or after
    /// the change), summed over all tables and including any retraining of the players.
    fn final_check_games_per_version(&self) -> u64 {
        let training = self
            .scenario
            .adapt
            .as_ref()
            .map_or(0, |adapt| adapt.most_games_with_warm_up(self.games));
        (self.games + training) * self.tables
    }
}

impl Tuned {
    /// The verdict of the final check on all the goals.
    pub fn verdict(&self) -> Verdict {
        Verdict::of_all(&self.summary.goals)
    }

    /// Whether the final check met the goals, but only through a habit of the players.
    pub fn hangs_on_a_habit(&self) -> bool {
        matches!(self.best, Some(Candidate { habit: Some(_), .. }))
            && Verdict::of_all(&self.check.summary().goals) == Verdict::Met
    }

    /// Whether the tuned scenario should be saved. It is not if the job was cancelled, or if the
    /// change works only through a habit, since running the saved file would report the goals as
    /// met.
    pub fn has_answer(&self) -> bool {
        !self.summary.is_partial && !self.hangs_on_a_habit()
    }

    /// The keys that the best candidate changes, with their new values.
    pub fn best_change(&self) -> Vec<Override> {
        self.best
            .iter()
            .flat_map(|best| self.tune.space.overrides(&best.offsets))
            .collect()
    }

    /// For each table, the results of playing the best change on fresh games.
    pub fn cells_after_change(&self) -> Vec<&StudyCell> {
        last_version_cells(&self.check)
    }

    /// The overrides of the best change, followed by the parameter values that adapting players
    /// learned under it. The learned values are left out if they differ between tables.
    pub fn overrides(&self) -> Vec<Override> {
        [self.best_change(), self.learned_param_values()].concat()
    }

    /// The number of games per table with which a run reproduces the final check of the answer.
    pub fn checked_games(&self) -> u64 {
        match self.check.study.tables[self.check.worst_table()].effort {
            Effort::Games(games)
                if (self.tune.tables > 1 || self.tune.adapts()) && !self.summary.is_partial =>
            {
                games
            }
            _ => most_games_at_any_table(&self.check),
        }
    }

    /// The scenario with the best change and the games of the final check, so that a run of it
    /// gives the same verdict.
    pub fn changed_scenario(&self) -> Result<Scenario> {
        let mut changed = self
            .tune
            .scenario
            .with_all(&self.best_change())?
            .with_games(self.checked_games().max(1));
        if self
            .cells_after_change()
            .iter()
            .all(|cell| cell.adapted.is_none())
        {
            changed.adapt = None;
        }
        Ok(changed)
    }

    /// The scenario with the best change and with the parameter values that adapting players
    /// learned under it, so that it also suits commands that do not retrain the players.
    pub fn scenario(&self) -> Result<Scenario> {
        self.changed_scenario()?
            .with_all(&self.learned_param_values())
    }

    /// The parameter values that adapting players learned under the best change. The list is empty
    /// if those values differ between tables.
    fn learned_param_values(&self) -> Vec<Override> {
        let mut all = self
            .cells_after_change()
            .into_iter()
            .flat_map(|cell| &cell.adapted)
            .map(|adapted| &adapted.changes);
        let first = all.next().cloned().unwrap_or_default();
        if all.all(|other| overrides_text(other) == overrides_text(&first)) {
            first
        } else {
            Vec::new()
        }
    }
}

/// For each table of `check`, the cell of the last version of the rules: the best change, or the
/// unchanged game if nothing was changed.
fn last_version_cells(check: &Cells) -> Vec<&StudyCell> {
    (0..check.summaries.len())
        .map(|table| &check.at_table(table)[check.study.axes.versions.len() - 1])
        .collect()
}

/// The most games that the best change (the last version in `check`) played at any one table.
fn most_games_at_any_table(check: &Cells) -> u64 {
    last_version_cells(check)
        .iter()
        .map(|cell| cell.games)
        .max()
        .unwrap_or(0)
}
