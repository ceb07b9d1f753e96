//! Keeps the search from answering with a change that works only through the players' habits.

use super::candidate::Candidate;
use super::search::TuneSearch;
use super::space::{Offsets, changed_keys};
use crate::error::Result;
use crate::experiment::habit::{Depth, HabitTest, Shift, nudges_of};
use crate::scenario::{Override, Scenario};
use crate::stats::Verdict;
use crate::study::Adapted;

/// Glances may take the search's budget divided by this. Full tests are outside the budget, like
/// the final check, but the search looks for no further answer once they have cost as much. A
/// judgement.
const TEST_DIVISOR: u64 = 4;

impl TuneSearch<'_> {
    /// Glances at each candidate that `list` gives, and again at the new list while any is set
    /// aside. Returns whether any was. A glance that the budget cannot pay for is skipped.
    pub fn glance_at_all(&mut self, list: impl Fn(&Self) -> Vec<usize>) -> Result<bool> {
        let mut was_set_aside = false;
        loop {
            let mut is_list_stale = false;
            for index in list(self) {
                is_list_stale |= self.glance_at(index)?;
            }
            if !is_list_stale {
                return Ok(was_set_aside);
            }
            was_set_aside = true;
        }
    }

    /// Tests a would-be answer in full. Returns whether it was set aside and the search should
    /// look for another.
    pub fn is_overturned(&mut self, index: usize) -> Result<bool> {
        let candidate = &self.candidates[index];
        if candidate.passed_test == Some(Depth::Full) || candidate.habit.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(candidate)?;
        let spent = self.spent();
        let was_set_aside = self.run_tests(index, &tests, Depth::Full);
        self.full_test_games += self.spent() - spent;
        Ok(was_set_aside? && self.full_test_games < self.budget / TEST_DIVISOR)
    }

    /// Gives a candidate the quick test for habits. Returns whether it was set aside.
    fn glance_at(&mut self, index: usize) -> Result<bool> {
        if self.candidates[index].passed_test.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(&self.candidates[index])?;
        let price: u64 = tests.iter().map(HabitTest::price_of_a_glance).sum();
        let spent = self.spent();
        if spent + price > self.budget || self.glance_games + price > self.budget / TEST_DIVISOR {
            return Ok(false);
        }
        let was_set_aside = self.run_tests(index, &tests, Depth::Glance)?;
        self.glance_games += self.spent() - spent;
        Ok(was_set_aside)
    }

    /// Sets the candidate aside if one of `tests` finds a habit, and returns whether it did. From
    /// then on, the candidate counts as no nearer to the goals than the unchanged game.
    fn run_tests(&mut self, index: usize, tests: &[HabitTest], depth: Depth) -> Result<bool> {
        let unchanged_shortfall = self.candidates[0].shortfall;
        let candidate = &mut self.candidates[index];
        for test in tests {
            let Some(habit) = test.find_habit(depth, self.runner)? else {
                continue;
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

    /// The tests of the whole change, and of each of its keys beside the others. One key's sound
    /// effect could otherwise cover for another's.
    fn habit_tests(&self, candidate: &Candidate) -> Result<Vec<HabitTest>> {
        let unchanged = &self.candidates[0];
        let mut tests = self.tests_from(&unchanged.offsets, unchanged, candidate)?;
        for key in changed_keys(&candidate.offsets)
            .into_iter()
            .filter(|_| candidate.cost.keys > 1)
        {
            let mut without_key = candidate.offsets.clone();
            without_key[key] = 0;
            if self.tune.candidate(without_key.clone()).is_some() {
                tests.extend(self.tests_from(&without_key, candidate, candidate)?);
            }
        }
        Ok(tests)
    }

    /// A test at each table of the way from `start` to `candidate`. At the start, the players have
    /// the values that they settled on in `trained`. There is no test if only parameters differ.
    fn tests_from(
        &self,
        start: &Offsets,
        trained: &Candidate,
        candidate: &Candidate,
    ) -> Result<Vec<HabitTest>> {
        let tune = self.tune;
        let way: Offsets = candidate
            .offsets
            .iter()
            .zip(start)
            .map(|(end, start)| end - start)
            .collect();
        let tested = tune.space.overrides(&way);
        if tested
            .iter()
            .all(|change| tune.scenario.is_param_key(change.key()))
        {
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
            let before = self.held_fixed(&befores[index], &trained.tables[index].adapted)?;
            let after = self.held_fixed(&table.scenario, adapted)?;
            // A value that the players learn, or that is part of the change, is no habit.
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
                shift: self.shift(&way),
            });
        }
        Ok(tests)
    }

    /// `None` unless `offsets` take one rule from a number to another, and change nothing else.
    fn shift(&self, offsets: &Offsets) -> Option<Shift> {
        let [key] = changed_keys(offsets)[..] else {
            return None;
        };
        let dimension = &self.tune.space.dimensions[key];
        let change = dimension.change(offsets[key]);
        Some(Shift {
            key: change.key().into(),
            from: dimension.today.as_f64()?,
            to: change.number()?,
        })
    }

    /// `table` on the search's own deals, with the values that its players settled on.
    fn held_fixed(&self, table: &Scenario, adapted: &Option<Adapted>) -> Result<Scenario> {
        let mut table = table
            .without_adapt()
            .with_all(adapted.as_ref().map_or(&[], |adapted| &adapted.changes))?;
        table.seed = self.tune.search_seed();
        Ok(table)
    }
}
