//! Keeps the search from answering with a change that works only through the players' habits.

use super::candidate::{Candidate, Fragile};
use super::pool::Pool;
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

/// The test of a change, or of one of its keys, at one table.
struct TableTest {
    /// The table's values of `across`.
    table: Vec<Override>,
    /// The one key that is tested; empty if it is the whole change.
    part: Vec<Override>,
    test: HabitTest,
}

impl<'a> TuneSearch<'a> {
    /// Glances at each candidate that `list` gives, and again at the new list while any is set
    /// aside. Returns whether any was. A glance that the budget cannot pay for is skipped.
    pub fn glance_at_all(&mut self, list: impl Fn(&Pool<'a>) -> Vec<usize>) -> Result<bool> {
        let mut has_fallen = false;
        loop {
            let mut is_list_stale = false;
            for index in list(&self.pool) {
                is_list_stale |= self.glance_at(index)?;
            }
            if !is_list_stale {
                return Ok(has_fallen);
            }
            has_fallen = true;
        }
    }

    /// Tests a would-be answer in full. Returns whether it was set aside and the search should
    /// look for another.
    pub fn is_overturned(&mut self, index: usize) -> Result<bool> {
        let candidate = &self.pool.candidates[index];
        if candidate.passed_test == Some(Depth::Full) || candidate.fragile.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(candidate)?;
        let spent = self.spent();
        let has_fallen = self.run_tests(index, &tests, Depth::Full);
        self.full_test_games += self.spent() - spent;
        Ok(has_fallen? && self.full_test_games < self.budget / TEST_DIVISOR)
    }

    /// Returns whether the candidate was set aside.
    fn glance_at(&mut self, index: usize) -> Result<bool> {
        if self.pool.candidates[index].passed_test.is_some() {
            return Ok(false);
        }
        let tests = self.habit_tests(&self.pool.candidates[index])?;
        let price: u64 = tests.iter().map(|table| table.test.price_of_a_glance()).sum();
        let spent = self.spent();
        if spent + price > self.budget || self.glance_games + price > self.budget / TEST_DIVISOR {
            return Ok(false);
        }
        let has_fallen = self.run_tests(index, &tests, Depth::Glance)?;
        self.glance_games += self.spent() - spent;
        Ok(has_fallen)
    }

    /// Returns whether the candidate was set aside. From then on, it counts as no nearer to the
    /// goals than the unchanged game.
    fn run_tests(&mut self, index: usize, tests: &[TableTest], depth: Depth) -> Result<bool> {
        let unchanged_shortfall = self.pool.candidates[0].shortfall;
        let candidate = &mut self.pool.candidates[index];
        for TableTest { table, part, test } in tests {
            let Some(mut habit) = test.find_habit(depth, self.pool.runner)? else { continue };
            if habit.onset.is_empty() {
                habit.onset.clone_from(part);
            }
            candidate.fragile = Some(Fragile { habit, table: table.clone(), met_goals: candidate.shortfall == 0.0 });
            candidate.verdict = Verdict::Missed;
            candidate.shortfall = candidate.shortfall.max(unchanged_shortfall);
            return Ok(true);
        }
        candidate.passed_test = Some(depth);
        candidate.was_nudged = tests.iter().any(|table| !table.test.nudges.is_empty());
        Ok(false)
    }

    /// The tests of the whole change, and of each of its keys beside the others. One key's sound
    /// effect could otherwise cover for another's.
    fn habit_tests(&self, candidate: &Candidate) -> Result<Vec<TableTest>> {
        let unchanged = &self.pool.candidates[0];
        let mut tests = self.tests_from(&unchanged.offsets, unchanged, candidate)?;
        for key in changed_keys(&candidate.offsets).into_iter().filter(|_| candidate.cost.keys > 1) {
            let mut without_key = candidate.offsets.clone();
            without_key[key] = 0;
            if self.pool.tune.candidate(without_key.clone()).is_some() {
                tests.extend(self.tests_from(&without_key, candidate, candidate)?);
            }
        }
        Ok(tests)
    }

    /// A test at each table of the way from `start` to `candidate`. At the start, the players have
    /// the values that they settled on in `trained`. There is no test if only parameters differ.
    fn tests_from(&self, start: &Offsets, trained: &Candidate, candidate: &Candidate) -> Result<Vec<TableTest>> {
        let tune = self.pool.tune;
        let way: Offsets = candidate.offsets.iter().zip(start).map(|(end, start)| end - start).collect();
        let tested = tune.space.overrides(&way);
        if tested.iter().all(|change| tune.scenario.is_param_key(change.key())) {
            return Ok(Vec::new());
        }
        let change = tune.space.overrides(&candidate.offsets);
        let part = if tested.len() < change.len() { tested } else { Vec::new() };
        let befores = tune.scenario_at(start)?.table_scenarios()?;
        let mut tests = Vec::new();
        for (index, table) in tune.scenario_at(&candidate.offsets)?.tables()?.into_iter().enumerate() {
            let adapted = &candidate.tables[index].adapted;
            let before = self.held_fixed(&befores[index], &trained.tables[index].adapted)?;
            let after = self.held_fixed(&table.scenario, adapted)?;
            // A value that the players learn, or that is part of the change, is no habit.
            let chosen = change.iter().chain(adapted.iter().flat_map(|adapted| &adapted.changes));
            let nudges = nudges_of(&after, &Vec::from_iter(chosen.map(Override::key)))?;
            let test = HabitTest { before, after, games: tune.games, nudges, shift: self.shift(&way) };
            tests.push(TableTest { table: table.set, part: part.clone(), test });
        }
        Ok(tests)
    }

    /// `None` unless `offsets` take one rule from a number to another, and change nothing else.
    fn shift(&self, offsets: &Offsets) -> Option<Shift> {
        let [key] = changed_keys(offsets)[..] else { return None };
        let dimension = &self.pool.tune.space.dimensions[key];
        let change = dimension.change(offsets[key]);
        Some(Shift { key: change.key().into(), from: dimension.today.as_f64()?, to: change.number()? })
    }

    /// `table` on the search's own deals, with the values that its players settled on.
    fn held_fixed(&self, table: &Scenario, adapted: &Option<Adapted>) -> Result<Scenario> {
        let mut table = table.without_adapt().with_all(adapted.as_ref().map_or(&[], |adapted| &adapted.changes))?;
        table.seed = self.pool.tune.search_seed();
        Ok(table)
    }
}
