//! Runs the search, and checks its answer on fresh games.

use serde::Serialize;

use super::candidate::Candidate;
use super::checks::{KeyEffects, OtherTable};
use super::evidence::SURE;
use super::problem::Tune;
use super::search::TuneSearch;
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::habit::Habit;
use crate::model::unless_cancelled;
use crate::scenario::{Override, Scenario};
use crate::stats::{Summary, Verdict};
use crate::study::{
    Axes, Cells, Effort, Study, StudyCell, USUAL_GAMES_EACH, Wanted, overrides_text,
};

/// The final check aims at intervals this many times narrower than the room that the goals leave.
/// That room is then 4.3 standard errors, of which the interval takes 2 and luck, in 99 runs of
/// 100, under 2.3.
const CHECK_CLEARANCE: f64 = 2.2;
/// An unclear final check is repeated with this many times the games, which halves its intervals.
const REPEAT_FACTOR: u64 = 4;

pub(crate) struct Tuned {
    pub tune: Tune,
    /// The metrics and goals of the final check.
    pub summary: Summary,
    /// `None` only if the job was cancelled before the first look.
    pub best: Option<Candidate>,
    /// The final check: the unchanged game, and then the best change if there is one.
    pub check: Cells,
    pub runners_up: Vec<Candidate>,
    /// The habit that the best change works through, if any. Then the habit of the cheapest change
    /// that met the goals only through one, if that change is cheaper than the best.
    pub habits: Vec<Habit>,
    pub effects: KeyEffects,
    pub other_tables: Vec<OtherTable>,
    pub search: SearchRecord,
}

/// How much the search tried.
#[derive(Serialize)]
pub(crate) struct SearchRecord {
    pub budget: u64,
    /// The games that came out of the budget: the search's, and the final check's extra ones.
    pub games: u64,
    /// How many candidates were played.
    pub tried: usize,
    /// Whether every change that is cheaper than the best was tried.
    pub thorough: bool,
}

impl Tune {
    /// Searches, and checks the answer. If it is cancelled, it returns the best change so far, with
    /// as much of the final check as was played.
    pub fn measure(self, runner: &Runner) -> Result<Tuned> {
        let games_before = runner.usage().games;
        let quiet = runner.quiet();
        // Beside the budget come the two versions of the final check, and about as many games as
        // one version for the other checks.
        runner.announce_games(
            self.budget + 2 * self.price_of_one_version() + self.games * self.tables,
        );
        let mut search = TuneSearch::new(&self, runner);
        let effects = unless_cancelled(self.key_effects(&quiet))?.unwrap_or_default();
        unless_cancelled(search.run())?;

        let mut record = SearchRecord {
            budget: self.budget,
            games: search.spent(),
            tried: search.candidates.len(),
            thorough: search.is_thorough,
        };
        let mut best = None;
        let mut runners_up = Vec::new();
        let mut habits = Vec::new();
        if let Some(index) = search.best() {
            let chosen = best.insert(search.candidates[index].clone());
            runners_up = search.runners_up(index);
            habits.extend(chosen.habit.clone());
            if let Some(passed_over) = search.cheapest_through_habit()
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
            games: runner.usage().games - games_before,
            is_partial: runner.cancel.is_cancelled(),
            metrics: last_version(&check)[check.worst_table()].metrics(),
            ..check.summary()
        };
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
            other_tables,
            search: record,
        })
    }

    /// Plays as many fresh games as should give a clear verdict. Those beyond the usual number come
    /// out of the budget, and are added to `spent`.
    ///
    /// Looking again until a verdict pleases would flatter. So the games are set beforehand from
    /// the search's own, and an unclear check is repeated only if the search was already sure.
    fn final_check(
        &self,
        versions: &[Scenario],
        best: Option<&Candidate>,
        spent: &mut u64,
        runner: &Runner,
    ) -> Result<Cells> {
        let price = self.price_of_one_version() * versions.len() as u64;
        let affordable = 1 + self.budget.saturating_sub(*spent) / price;
        let mut multiple = best
            .map_or(1, |best| self.check_multiple(best))
            .clamp(1, affordable);
        *spent += (multiple - 1) * price;
        loop {
            let check = self.check(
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
            let larger = (REPEAT_FACTOR * multiple).min(self.budget.saturating_sub(*spent) / price);
            if !needs_games || larger <= multiple || is_partial {
                return Ok(check);
            }
            multiple = larger;
            *spent += multiple * price;
        }
    }

    /// How many times its usual games the final check needs. If the search was not sure of the
    /// verdict, it needs all that there are.
    fn check_multiple(&self, best: &Candidate) -> u64 {
        let clearance = self.clearance(best).abs();
        if clearance < SURE {
            return u64::MAX;
        }
        (best.games as f64 / self.games as f64 * (CHECK_CLEARANCE / clearance).powi(2)).ceil()
            as u64
    }

    /// Plays `versions` on the scenario's own deals: `games` of them, or else as many as it asks.
    fn check(&self, versions: &[Scenario], games: Option<u64>, runner: &Runner) -> Result<Cells> {
        let mut axes = Axes {
            by_map: true,
            ..Axes::of_versions(versions.into())
        };
        if let Some(games) = games {
            axes.versions[0] = versions[0].with_games(games);
        }
        let has_precision = axes.versions[0].precision.is_some();
        let check = Study::new(axes, USUAL_GAMES_EACH, runner)?.measure(&Wanted::All, runner)?;
        // The tuned scenario must give this check again with one number of games. A precision gives
        // each table a number of its own, and sets the length of the trainings.
        if has_precision && (self.tables > 1 || self.adapts()) && !runner.cancel.is_cancelled() {
            return self.check(versions, Some(most_games(&check)), runner);
        }
        Ok(check)
    }

    /// The usual games of one version in the final check, at all tables and with its trainings.
    fn price_of_one_version(&self) -> u64 {
        let training = self
            .scenario
            .adapt
            .as_ref()
            .map_or(0, |adapt| adapt.lone_games(self.games));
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

    /// Whether there is a change to write down. One that hangs on a habit is not written, since a
    /// run of it would call the goals met.
    pub fn has_answer(&self) -> bool {
        !self.summary.is_partial && !self.hangs_on_a_habit()
    }

    /// The keys that the best candidate changes, with their new values.
    pub fn change(&self) -> Vec<Override> {
        self.best
            .iter()
            .flat_map(|best| self.tune.space.overrides(&best.offsets))
            .collect()
    }

    /// The best change in the final check, at each table.
    pub fn after(&self) -> Vec<&StudyCell> {
        last_version(&self.check)
    }

    /// The best change, then what its players settled on, unless that differs between tables.
    pub fn overrides(&self) -> Vec<Override> {
        [self.change(), self.settled_values()].concat()
    }

    /// The games that the final check asked for at each table.
    pub fn checked_games(&self) -> u64 {
        match self.check.study.tables[self.check.worst_table()].effort {
            Effort::Games(games)
                if (self.tune.tables > 1 || self.tune.adapts()) && !self.summary.is_partial =>
            {
                games
            }
            _ => most_games(&self.check),
        }
    }

    /// The scenario with the best change and the games of the final check, so that a run of it
    /// gives the same verdict.
    pub fn changed_scenario(&self) -> Result<Scenario> {
        let mut changed = self
            .tune
            .scenario
            .with_all(&self.change())?
            .with_games(self.checked_games().max(1));
        if self.after().iter().all(|cell| cell.adapted.is_none()) {
            changed.adapt = None;
        }
        Ok(changed)
    }

    /// The changed scenario with what its players settled on, for commands that hold them fixed.
    pub fn scenario(&self) -> Result<Scenario> {
        self.changed_scenario()?.with_all(&self.settled_values())
    }

    /// What the players settled on under the best change; nothing if that differs between tables.
    fn settled_values(&self) -> Vec<Override> {
        let mut all = self
            .after()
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

/// The cell of the last version at each table.
fn last_version(check: &Cells) -> Vec<&StudyCell> {
    (0..check.summaries.len())
        .map(|table| &check.at_table(table)[check.study.axes.versions.len() - 1])
        .collect()
}

/// The games that the last version played, at the table where it played most.
fn most_games(check: &Cells) -> u64 {
    last_version(check)
        .iter()
        .map(|cell| cell.games)
        .max()
        .unwrap_or(0)
}
