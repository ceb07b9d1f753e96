//! What `tune` finds out beside its answer: which keys matter, and whether the answer holds for
//! other players.

use std::collections::BTreeMap;

use super::problem::Tune;
use crate::engine::Runner;
use crate::error::Result;
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::{JudgedGoal, is_significant};
use crate::study::{Axes, Change, Study, WantedMetrics};

/// The side checks (each key alone, and other strategies) play the games of `tune`'s final check
/// divided by this, since the answer does not depend on them. We chose this value by judgement, and
/// did not measure it.
const SIDE_CHECK_GAMES_DIVISOR: u64 = 5;
/// If the budget leaves fewer games than this for trying each key alone, that check is skipped,
/// since it could detect no effect. We chose this value by judgement, and did not measure it.
const FEWEST_GAMES_FOR_KEY_EFFECTS: u64 = 50;
/// When keys are tried alone, a key with unordered values (such as words) is tried at no more than
/// this many of them. We chose this value by judgement, and did not measure it.
const MOST_UNORDERED_VALUES_TRIED: i64 = 4;

/// The effect of changing each varied key alone, by the key's index. An entry holds the extreme
/// value of the key that moved a goal's metric most, at any table, and the change in that metric.
/// The entry is `None` if no change was significant.
pub(crate) type KeyEffects = BTreeMap<usize, Option<(Override, Change)>>;

/// How the goals fare under the tuned rules when every seat plays one other bundled strategy.
pub(crate) struct OtherTable {
    pub strategy: String,
    /// The result for each of the scenario's goals. An entry is `None` if its goal cannot be judged
    /// here, as when it is about players who are not at this table.
    pub goals: Vec<Option<JudgedGoal>>,
}

impl Tune {
    /// Measures how each varied key moves the goals' metrics when it alone is set to its extreme
    /// values. Uses at most a tenth of the budget. A key that the rules do not let change alone is
    /// left out.
    pub(super) fn key_effects(&self, runner: &Runner) -> Result<KeyEffects> {
        let mut baseline = self.scenario.without_retraining();
        baseline.seed = self.search_seed();
        baseline.goals.clear();
        let mut versions = vec![baseline];
        let mut ends = Vec::new();
        for key in 0..self.space.dimensions.len() {
            for end in self.extreme_values_of_key(key) {
                versions.push(versions[0].with(&end)?);
                ends.push((key, end));
            }
        }
        let deals = self.budget
            / 10
            / self.tables
            / versions.iter().map(Scenario::games_per_deal).sum::<u64>();
        let games = (deals * self.scenario.games_per_deal())
            .min(self.games.div_ceil(SIDE_CHECK_GAMES_DIVISOR));
        if games < FEWEST_GAMES_FOR_KEY_EFFECTS {
            return Ok(KeyEffects::new());
        }
        versions[0] = versions[0].with_games(games);
        let metrics: Vec<&String> = self.scenario.goals.iter().flat_map(Goal::metrics).collect();
        let study = Study::new(Axes::of_versions(versions), games, runner)?;
        let cells = study.measure(&WantedMetrics::named(metrics.iter().copied()), runner)?;
        runner.cancel.check()?;

        let comparisons = ends.len() * metrics.len() * self.tables as usize;
        let mut effects: KeyEffects = ends.iter().map(|&(key, _)| (key, None)).collect();
        for cell in cells.all().iter().filter(|cell| cell.key.version > 0) {
            let (key, end) = &ends[cell.key.version - 1];
            for change in cell
                .changes
                .iter()
                .filter(|change| metrics.contains(&&change.name))
            {
                let appears = change.before.value.is_nan() != change.after.value.is_nan();
                let is_largest = effects[key]
                    .as_ref()
                    .is_none_or(|(_, other)| change.size().total_cmp(&other.size()).is_ge());
                if is_largest && (appears || is_significant(&change.change, comparisons)) {
                    effects.insert(*key, Some((end.clone(), change.clone())));
                }
            }
        }
        Ok(effects)
    }

    /// The lowest and highest valid values of the key with index `key`, while the other keys stay
    /// unchanged. For a key whose values have no order, returns the valid ones among its first few.
    fn extreme_values_of_key(&self, key: usize) -> Vec<Override> {
        let dimension = &self.space.dimensions[key];
        let offsets: Vec<i64> = if dimension.is_ordered() {
            vec![
                self.furthest_valid_offset(key, dimension.lowest),
                self.furthest_valid_offset(key, dimension.highest),
            ]
        } else {
            let first_few = dimension.lowest..=dimension.highest.min(MOST_UNORDERED_VALUES_TRIED);
            first_few
                .filter(|&offset| self.is_valid_alone(key, offset))
                .collect()
        };
        offsets
            .into_iter()
            .filter(|&offset| offset != 0)
            .map(|offset| dimension.override_at(offset))
            .collect()
    }

    /// Finds by bisection how many steps `key` can move from its current value towards the offset
    /// `end`, with the other keys unchanged, before the rules become invalid.
    fn furthest_valid_offset(&self, key: usize, mut end: i64) -> i64 {
        let mut valid = if self.is_valid_alone(key, end) {
            end
        } else {
            0
        };
        while (end - valid).abs() > 1 {
            let middle = valid.midpoint(end);
            if self.is_valid_alone(key, middle) {
                valid = middle;
            } else {
                end = middle;
            }
        }
        valid
    }

    fn is_valid_alone(&self, key: usize, offset: i64) -> bool {
        let mut offsets = self.space.zero_offsets();
        offsets[key] = offset;
        self.candidate(offsets).is_some()
    }

    /// Judges the goals under the `tuned` rules with each other bundled strategy in every seat.
    /// Skips strategies that decide by search, and those that already fill one of the scenario's
    /// tables. The players are not retrained.
    pub(super) fn other_tables(
        &self,
        tuned: &Scenario,
        runner: &Runner,
    ) -> Result<Vec<OtherTable>> {
        let played = tuned.table_scenarios()?;
        let mut strategies = tuned.plain_bundled_strategies()?;
        strategies.retain(|name| {
            played
                .iter()
                .all(|table| table.player_names().iter().any(|seated| seated != name))
        });

        let mut rules = tuned
            .without_seat_params()
            .without_retraining()
            .with_games(self.games.div_ceil(SIDE_CHECK_GAMES_DIVISOR));
        rules.across.retain(|across| {
            !across.seats_strategies() && !tuned.is_param_key(across.values.key())
        });
        rules.goals.clear();
        let tables = runner.each(strategies.len(), |index| {
            self.judge_goals_for_other_strategy(
                rules.all_playing(&strategies[index])?,
                &strategies,
                runner,
            )
        });
        tables.into_iter().filter_map(Result::transpose).collect()
    }

    /// Plays `scenario`, and judges each of `tune`'s goals at the table where it fares worst. Skips
    /// a goal that names one of `strategies`, or whose metric some table lacks. Returns `None` if
    /// no goal can be judged.
    fn judge_goals_for_other_strategy(
        &self,
        mut scenario: Scenario,
        strategies: &[String],
        runner: &Runner,
    ) -> Result<Option<OtherTable>> {
        // The rules may be valid only for the players that the original `across` seated. If they
        // are invalid for this strategy, skip it.
        let Ok(trial) = Study::new(Axes::of(&scenario), self.games, runner) else {
            return Ok(None);
        };
        for goal in &self.scenario.goals {
            let can_be_judged = goal.metrics().all(|metric| {
                let is_of_player = strategies
                    .iter()
                    .any(|name| metric.ends_with(&format!(".{name}")));
                !is_of_player
                    && trial
                        .row_schemas()
                        .all(|row_schema| row_schema.metric(metric).is_some())
            });
            if can_be_judged {
                scenario.goals.push(goal.clone());
            }
        }
        if scenario.goals.is_empty() {
            return Ok(None);
        }
        let study = Study::new(Axes::of(&scenario), self.games, runner)?;
        let judged = study
            .measure(&WantedMetrics::Named(Vec::new()), runner)?
            .summary()
            .goals;
        runner.cancel.check()?;
        let goals = self
            .scenario
            .goals
            .iter()
            .map(|goal| judged.iter().find(|one| one.goal == goal.text).cloned());
        Ok(Some(OtherTable {
            strategy: scenario.player_names()[0].clone(),
            goals: goals.collect(),
        }))
    }
}
