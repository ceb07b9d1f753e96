//! What `tune` finds out beside its answer: which keys matter, and whether the answer holds for
//! other players.

use super::problem::{MOST_KEYS, Tune};
use crate::engine::Runner;
use crate::error::Result;
use crate::experiment::effects::play_each_change;
use crate::model::RuleValue;
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::{JudgedGoal, is_significant};
use crate::study::{Axes, Change, Study, WantedMetrics, without_duplicates};

/// The side checks (each key alone, and other strategies) play the games of `tune`'s final check
/// divided by this, since the answer does not depend on them. We chose this value by judgement, and
/// did not measure it.
const SIDE_CHECK_GAMES_DIVISOR: u64 = 5;
/// Trying each key alone takes at most the budget divided by this. We chose this value by
/// judgement.
const KEY_EFFECTS_BUDGET_DIVISOR: u64 = 25;
/// The same, if the effects decide which keys are searched.
const KEY_EFFECTS_BUDGET_DIVISOR_IF_TOO_MANY_KEYS: u64 = 4;
/// If the budget leaves fewer games than this for trying each key alone, that check is skipped,
/// since it could detect no effect. We chose this value by judgement, and did not measure it.
const FEWEST_GAMES_FOR_KEY_EFFECTS: u64 = 50;
/// When keys are tried alone, a key with unordered values (such as words) is tried at no more than
/// this many of them. We chose this value by judgement, and did not measure it.
const MOST_UNORDERED_VALUES_TRIED: i64 = 4;

/// The effect of changing each varied key alone, in the order of the keys.
pub(crate) type KeyEffects = Vec<KeyEffect>;

pub(crate) struct KeyEffect {
    pub key: String,
    pub today: RuleValue,
    /// The extreme value of the key that moved a goal's metric most, at any table, and the change
    /// in that metric. It is `None` if no change was significant.
    pub largest: Option<(Override, Change)>,
}

/// How the goals fare under the tuned rules when every seat plays one other bundled strategy.
pub(crate) struct OtherTable {
    pub strategy: String,
    /// The result for each of the scenario's goals. An entry is `None` if its goal cannot be judged
    /// here, as when it is about players who are not at this table.
    pub goals: Vec<Option<JudgedGoal>>,
}

impl Tune {
    /// Measures how each varied key moves the goals' metrics when it alone is set to its extreme
    /// values. A key that the rules do not let change alone is
    /// left out.
    pub(super) fn key_effects(&self, runner: &Runner) -> Result<KeyEffects> {
        let mut baseline = self.scenario.without_retraining();
        baseline.seed = self.search_seed();
        let mut ends = Vec::new();
        let mut games_per_deal = baseline.games_per_deal();
        for key in 0..self.space.dimensions.len() {
            for end in self.extreme_values_of_key(key) {
                games_per_deal += baseline.with(&end)?.games_per_deal();
                ends.push(end);
            }
        }
        let divisor = if self.space.dimensions.len() > MOST_KEYS {
            KEY_EFFECTS_BUDGET_DIVISOR_IF_TOO_MANY_KEYS
        } else {
            KEY_EFFECTS_BUDGET_DIVISOR
        };
        let deals = self.budget / divisor / self.tables / games_per_deal;
        let games = (deals * self.scenario.games_per_deal())
            .min(self.games.div_ceil(SIDE_CHECK_GAMES_DIVISOR));
        if games < FEWEST_GAMES_FOR_KEY_EFFECTS {
            return Ok(KeyEffects::new());
        }
        let metrics =
            without_duplicates(self.scenario.goals.iter().flat_map(Goal::metrics).cloned());
        let outcomes = play_each_change(&baseline.with_games(games), &ends, &metrics, runner)?;
        runner.cancel.check()?;

        let comparisons = ends.len() * metrics.len() * self.tables as usize;
        let mut effects = KeyEffects::new();
        for dimension in &self.space.dimensions {
            let key = dimension.values.key();
            let mut real = Vec::new();
            let mut is_tried = false;
            for (end, outcome) in ends.iter().zip(&outcomes) {
                let changes = match outcome {
                    Ok(changes) if end.key() == key => changes,
                    Err(error) if !self.passes_over(error) => return Err(error.clone()),
                    _ => continue,
                };
                is_tried = true;
                for (_, change) in changes {
                    if change.is_one_sided() || is_significant(&change.change, comparisons) {
                        real.push((end.clone(), change.clone()));
                    }
                }
            }
            let largest = real
                .into_iter()
                .max_by(|(_, a), (_, b)| a.size().total_cmp(&b.size()));
            effects.extend(is_tried.then(|| KeyEffect {
                key: key.into(),
                today: dimension.today.clone(),
                largest,
            }));
        }
        Ok(effects)
    }

    /// If there are more keys than a search can handle, as with a large sheet, keeps those with the
    /// largest `effects`. Returns how many keys it leaves out.
    pub(super) fn keep_strongest_keys(&mut self, effects: &KeyEffects) -> usize {
        let surplus = self.space.dimensions.len().saturating_sub(MOST_KEYS);
        let mut ranked = Vec::new();
        for dimension in &self.space.dimensions {
            let key = dimension.values.key();
            let effect = effects.iter().find(|effect| effect.key == key);
            let largest = effect.and_then(|effect| effect.largest.as_ref());
            ranked.push((
                key.to_owned(),
                largest.map_or(0.0, |(_, change)| change.size()),
            ));
        }
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        ranked.truncate(MOST_KEYS);
        self.space
            .dimensions
            .retain(|dimension| ranked.iter().any(|(key, _)| key == dimension.values.key()));
        surplus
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
        let tables = runner.try_each_in_round(strategies.len(), |index, runner| {
            self.judge_goals_for_other_strategy(
                rules.all_playing(&strategies[index])?,
                &strategies,
                runner,
            )
        })?;
        Ok(tables.into_iter().flatten().collect())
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
