//! Keeps the search from answering with a change that works only through the players' habits.

use super::problem::Tune;
use super::search::{Habits, Racing};
use super::space::Offsets;
use super::trial::{Candidate, Fragile, Standing};
use crate::error::Result;
use crate::experiment::habit::{Depth, Habit, Nudge, NudgeTest, Shift, WholeTest};
use crate::scenario::{AcrossTable, Override, Scenario};
use crate::study::adapt::Adapted;
use crate::study::grid::overrides_text;

/// Glances may take the search's budget divided by this.
const GLANCE_DIVISOR: u64 = 4;
/// Full tests are outside the budget, like the final check. They stop after the price of this many.
const MOST_FULL_TESTS: u64 = 3;

/// The test of a change, or of one of its keys, at one table.
struct TableTest {
    set: Vec<Override>,
    /// The one key that is tested; empty for the whole change.
    part: Vec<Override>,
    test: WholeTest,
    nudges: Vec<Nudge>,
}

impl Tune {
    /// The tests of the whole change, and of each of its keys beside the others. One key's sound effect could otherwise
    /// cover for another's.
    fn habit_tests(&self, unchanged: &Candidate, candidate: &Candidate) -> Result<Vec<TableTest>> {
        let mut tests = self.tests_from(&unchanged.offsets, unchanged, candidate)?;
        if candidate.cost.keys == 1 {
            return Ok(tests);
        }
        for key in (0..candidate.offsets.len()).filter(|&key| candidate.offsets[key] != 0) {
            let mut without_key = candidate.offsets.clone();
            without_key[key] = 0;
            if self.candidate(without_key.clone()).is_some() {
                tests.extend(self.tests_from(&without_key, candidate, candidate)?);
            }
        }
        Ok(tests)
    }

    /// One test for each table, of the way from `start` to the candidate. At the start the players have the values that
    /// they settled on in `settled`. There is no test if only the players' parameters differ.
    fn tests_from(&self, start: &Offsets, settled: &Candidate, candidate: &Candidate) -> Result<Vec<TableTest>> {
        let rest: Offsets = candidate.offsets.iter().zip(start).map(|(end, start)| end - start).collect();
        let tested = self.space.overrides(&rest);
        if tested.iter().all(|change| self.scenario.is_param_key(change.key())) {
            return Ok(Vec::new());
        }
        let change = self.space.overrides(&candidate.offsets);
        let part = if tested.len() < change.len() { tested } else { Vec::new() };
        let befores = self.scenario_at(start)?.tables()?;
        let afters = self.scenario_at(&candidate.offsets)?.tables()?;
        let mut tests = Vec::new();
        for (index, (before, AcrossTable { set, scenario })) in befores.iter().zip(afters).enumerate() {
            let adapted = candidate.adapted_at(index);
            let test = NudgeTest {
                before: self.held_fixed(&before.scenario, settled.adapted_at(index))?,
                after: self.held_fixed(&scenario, adapted)?,
                games: self.games,
            };
            // A value that the players learn, or that is part of the change, is no habit.
            let chosen = change.iter().chain(adapted.iter().flat_map(|adapted| &adapted.changes));
            let exempt: Vec<String> = chosen.map(|change| change.key().into()).collect();
            let nudges = test.nudges(&exempt)?;
            let test = WholeTest { change: test, shift: self.shift(&rest) };
            tests.push(TableTest { set, part: part.clone(), nudges, test });
        }
        Ok(tests)
    }

    /// If `offsets` take one rule from a number to another, and change nothing else.
    fn shift(&self, offsets: &Offsets) -> Option<Shift> {
        let changed: Vec<usize> = (0..offsets.len()).filter(|&key| offsets[key] != 0).collect();
        let [key] = changed[..] else { return None };
        let dimension = &self.space.dimensions[key];
        let change = dimension.change(offsets[key]);
        Some(Shift { key: change.key().into(), from: dimension.today.as_f64()?, to: change.number()? })
    }

    /// `table` on the search's own games, with what its players settled on.
    fn held_fixed(&self, table: &Scenario, adapted: Option<&Adapted>) -> Result<Scenario> {
        let mut table = table.with_all(adapted.map_or(&[], |adapted| &adapted.changes))?;
        table.seed = self.search_seed();
        Ok(table)
    }
}

impl Racing<'_> {
    /// Glances at the leader, and at the next if that one falls, and so on. Returns whether any fell.
    pub(super) fn glance_at_leaders(&mut self) -> Result<bool> {
        let mut has_fallen = false;
        while let Some(leader) = self.leader()
            && self.glance_at(leader)?
        {
            has_fallen = true;
        }
        Ok(has_fallen)
    }

    /// The same for the other ways to meet the goals.
    pub(super) fn glance_at_alternatives(&mut self) -> Result<()> {
        loop {
            let mut has_fallen = false;
            for index in self.alternatives() {
                has_fallen |= self.glance_at(index)?;
            }
            if !has_fallen {
                return Ok(());
            }
        }
    }

    /// Tests a would-be answer in full. Returns whether it fell and the search should find another.
    pub(super) fn overturns(&mut self, index: usize) -> Result<bool> {
        if self.seen[index].tested == Some(Depth::Full) || self.seen[index].fragile.is_some() {
            return Ok(false);
        }
        let tests = self.tune.habit_tests(&self.seen[0], &self.seen[index])?;
        let start = self.runner.usage().games;
        let has_fallen = self.test(index, &tests, Depth::Full);
        self.habits.full_games += self.runner.usage().games - start;
        Ok(has_fallen? && self.habits.full_games < MOST_FULL_TESTS * self.habits.price(&tests, Depth::Full))
    }

    /// The cheapest change that met the goals, but only through a habit.
    pub fn cheapest_fragile(&self) -> Option<usize> {
        let met_goals = |&index: &usize| self.seen[index].fragile.as_ref().is_some_and(|fragile| fragile.met_goals);
        (0..self.seen.len()).filter(met_goals).min_by_key(|&index| self.seen[index].cost)
    }

    /// Returns whether the candidate fell. It does nothing if it has been tested, or the budget is short.
    fn glance_at(&mut self, index: usize) -> Result<bool> {
        if self.seen[index].tested.is_some() {
            return Ok(false);
        }
        let tests = self.tune.habit_tests(&self.seen[0], &self.seen[index])?;
        let price = self.habits.price(&tests, Depth::Glance);
        let start = self.spent();
        if start + price > self.budget || self.habits.glance_games + price > self.budget / GLANCE_DIVISOR {
            return Ok(false);
        }
        let has_fallen = self.test(index, &tests, Depth::Glance)?;
        self.habits.glance_games += self.spent() - start;
        Ok(has_fallen)
    }

    /// Returns whether the candidate fell.
    fn test(&mut self, index: usize, tests: &[TableTest], depth: Depth) -> Result<bool> {
        for TableTest { set, part, test, nudges } in tests {
            let mut habit = test.find(&self.habits.known_among(nudges), Depth::Glance, self.runner)?;
            if habit.is_none() {
                habit = test.find(nudges, depth, self.runner)?;
            }
            if let Some(mut habit) = habit {
                if habit.onset.is_empty() {
                    habit.onset.clone_from(part);
                }
                self.set_aside(index, habit, set);
                return Ok(true);
            }
        }
        let candidate = &mut self.seen[index];
        candidate.tested = Some(depth);
        candidate.was_nudged = tests.iter().any(|table| !table.nudges.is_empty());
        Ok(false)
    }

    /// From now on it counts as no nearer to the goals than the unchanged game.
    fn set_aside(&mut self, index: usize, habit: Habit, table: &[Override]) {
        self.habits.nudges.insert(overrides_text(&habit.nudge));
        let unchanged_shortfall = self.seen[0].shortfall;
        let candidate = &mut self.seen[index];
        candidate.fragile = Some(Fragile { habit, table: table.into(), met_goals: candidate.shortfall == 0.0 });
        candidate.standing = Standing::Misses;
        candidate.shortfall = candidate.shortfall.max(unchanged_shortfall);
    }
}

impl Habits {
    fn known_among(&self, nudges: &[Nudge]) -> Vec<Nudge> {
        nudges.iter().filter(|nudge| self.nudges.contains(&overrides_text(nudge))).cloned().collect()
    }

    /// The most games that [`Racing::test`] plays.
    fn price(&self, tests: &[TableTest], depth: Depth) -> u64 {
        let at_table = |TableTest { test, nudges, .. }: &TableTest| {
            test.price(self.known_among(nudges).len(), Depth::Glance) + test.price(nudges.len(), depth)
        };
        tests.iter().map(at_table).sum()
    }
}
