//! Keeps the search from answering with a change that works only through the players' habits.

use super::candidate::Candidate;
use super::search::TuneSearch;
use super::space::{KeyOffsets, changed_keys};
use crate::error::Result;
use crate::experiment::habit::{HabitTest, HabitTestDepth, NumericRuleChange, nudges_of};
use crate::scenario::{Override, Scenario};
use crate::stats::Verdict;
use crate::study::Adapted;

/// Quick tests for habits may use the search's budget divided by this. Full tests do not count
/// against the budget, but once they have played that many games, the search stops looking for a
/// replacement when a test rejects its answer. We chose this value by judgement, and did not
/// measure it.
const HABIT_TEST_BUDGET_DIVISOR: u64 = 4;

impl TuneSearch<'_> {
    /// Runs the quick test for habits on each candidate whose index `list` returns. If any is
    /// rejected, calls `list` again and repeats. Returns whether any candidate was rejected. A test
    /// that the budget cannot pay for is skipped.
    pub fn quick_test_all_for_habits(
        &mut self,
        list: impl Fn(&Self) -> Vec<usize>,
    ) -> Result<bool> {
        let mut was_set_aside = false;
        loop {
            let mut is_list_stale = false;
            for index in list(self) {
                is_list_stale |= self.quick_test_for_habit(index)?;
            }
            if !is_list_stale {
                return Ok(was_set_aside);
            }
            was_set_aside = true;
        }
    }

    /// Runs the full test for habits on the candidate at `index`, which is about to become the
    /// answer. Returns true if the test rejected the candidate and the search can afford to look
    /// for another.
    pub fn is_rejected_by_full_habit_test(&mut self, index: usize) -> Result<bool> {
        let candidate = &self.candidates[index];
        if candidate.passed_test == Some(HabitTestDepth::Full) || candidate.habit.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(candidate)?;
        let spent = self.games_spent();
        let was_set_aside = self.reject_if_habit_found(index, &tests, HabitTestDepth::Full);
        self.full_test_games += self.games_spent() - spent;
        Ok(was_set_aside? && self.full_test_games < self.budget / HABIT_TEST_BUDGET_DIVISOR)
    }

    /// Runs the quick test for habits on the candidate at `index`, unless it has passed one or the
    /// budget is short. Returns whether the test rejected the candidate.
    fn quick_test_for_habit(&mut self, index: usize) -> Result<bool> {
        if self.candidates[index].passed_test.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(&self.candidates[index])?;
        let price: u64 = tests.iter().map(HabitTest::most_games_of_quick_test).sum();
        let spent = self.games_spent();
        if spent + price > self.budget
            || self.glance_games + price > self.budget / HABIT_TEST_BUDGET_DIVISOR
        {
            return Ok(false);
        }
        let was_set_aside = self.reject_if_habit_found(index, &tests, HabitTestDepth::Quick)?;
        self.glance_games += self.games_spent() - spent;
        Ok(was_set_aside)
    }

    /// Rejects the candidate at `index` if one of `tests` finds that it works through a habit, and
    /// returns whether one did. A rejected candidate counts as missing the goals by at least as
    /// much as the unchanged game.
    fn reject_if_habit_found(
        &mut self,
        index: usize,
        tests: &[HabitTest],
        depth: HabitTestDepth,
    ) -> Result<bool> {
        let unchanged_shortfall = self.candidates[0].shortfall;
        let candidate = &mut self.candidates[index];
        for test in tests {
            let habit = match test.find_habit(depth, self.runner) {
                Ok(Some(habit)) => habit,
                Err(error) if !self.tune.passes_over(&error) => return Err(error),
                _ => continue,
            };
            candidate.habit = Some(habit);
            candidate.met_through_habit = candidate.shortfall == 0.0;
            candidate.verdict = Verdict::Missed;
            candidate.shortfall = candidate.shortfall.max(unchanged_shortfall);
            return Ok(true);
        }
        candidate.passed_test = Some(depth);
        candidate.was_nudged = tests.iter().any(|test| !test.nudges.is_empty());
        Ok(false)
    }

    /// Builds the tests for habits that `candidate` must pass: for its whole change, and for adding
    /// each of its keys to the rest of the change. Without the tests by key, one key's real effect
    /// could hide that another key works only through a habit.
    fn habit_tests(&self, candidate: &Candidate) -> Result<Vec<HabitTest>> {
        let unchanged = &self.candidates[0];
        let mut tests = self.habit_tests_between(&unchanged.offsets, unchanged, candidate)?;
        let changed = changed_keys(&candidate.offsets);
        for &key in changed.iter().filter(|_| changed.len() > 1) {
            let mut without_key = candidate.offsets.clone();
            without_key[key] = 0;
            if self.tune.candidate(without_key.clone()).is_some() {
                tests.extend(self.habit_tests_between(&without_key, candidate, candidate)?);
            }
        }
        Ok(tests)
    }

    /// Builds a test for habits, at each table, of the change from the key values `start` to those
    /// of `candidate`. If players adapt, the games at `start` use the parameters learned for
    /// `trained`. Returns no tests if the change touches no rule, or if the scenario has no goals
    /// of its own.
    fn habit_tests_between(
        &self,
        start: &KeyOffsets,
        trained: &Candidate,
        candidate: &Candidate,
    ) -> Result<Vec<HabitTest>> {
        let tune = self.tune;
        let way: KeyOffsets = candidate
            .offsets
            .iter()
            .zip(start)
            .map(|(end, start)| end - start)
            .collect();
        let tested = tune.space.overrides(&way);
        let is_of_players = |change: &Override| tune.scenario.is_param_key(change.key());
        if tested.iter().all(is_of_players) || tune.scenario.goals.is_empty() {
            return Ok(Vec::new());
        }
        let change = tune.space.overrides(&candidate.offsets);
        let part = if tested.len() < change.len() {
            tested
        } else {
            Vec::new()
        };
        let befores = tune.scenario_at(start)?.table_scenarios()?;
        let mut tests = Vec::new();
        for (index, table) in tune
            .scenario_at(&candidate.offsets)?
            .tables()?
            .into_iter()
            .enumerate()
        {
            let adapted = &candidate.tables[index].adapted;
            let before =
                self.with_learned_values_fixed(&befores[index], &trained.tables[index].adapted)?;
            let after = self.with_learned_values_fixed(&table.scenario, adapted)?;
            // Do not nudge parameters that the players learn or that the change itself sets, since
            // those are not fixed habits.
            let chosen = change
                .iter()
                .chain(adapted.iter().flat_map(|adapted| &adapted.changes));
            let nudges = nudges_of(&after, &Vec::from_iter(chosen.map(Override::key)))?;
            tests.push(HabitTest {
                before,
                after,
                change: change.clone(),
                part: part.clone(),
                table: table.set,
                games: tune.games,
                nudges,
                shift: self.single_numeric_change(&way),
            });
        }
        Ok(tests)
    }

    /// The key, old number and new number of the change that `offsets` describe. It is `None`
    /// unless exactly one key changes and both of its values are numbers.
    fn single_numeric_change(&self, offsets: &KeyOffsets) -> Option<NumericRuleChange> {
        let [key] = changed_keys(offsets)[..] else {
            return None;
        };
        let dimension = &self.tune.space.dimensions[key];
        let change = dimension.override_at(offsets[key]);
        Some(NumericRuleChange {
            key: change.key().into(),
            from: dimension.today.as_f64()?,
            to: change.number()?,
        })
    }

    /// A copy of `table` with the search's seed, whose players use the parameter values in
    /// `adapted` and are not retrained.
    fn with_learned_values_fixed(
        &self,
        table: &Scenario,
        adapted: &Option<Adapted>,
    ) -> Result<Scenario> {
        let mut table = table
            .without_retraining()
            .with_all(adapted.as_ref().map_or(&[], |adapted| &adapted.changes))?;
        table.seed = self.tune.search_seed();
        Ok(table)
    }
}
