//! What `tune` finds out beside its answer: which keys matter, and whether the answer holds for
//! other players.

use std::collections::BTreeMap;

use super::problem::Tune;
use crate::engine::Runner;
use crate::error::Result;
use crate::scenario::{Goal, Override, Scenario};
use crate::stats::{JudgedGoal, is_significant};
use crate::study::{Axes, Change, Study, Wanted};

/// These checks play the final check's games divided by this, since they are asides. A judgement.
const ASIDE_DIVISOR: u64 = 5;
/// Fewer games than this would find no effect of anything. A judgement.
const FEWEST_GAMES: u64 = 50;
/// A key whose values have no order is tried at no more than so many of them. A judgement.
const MOST_WORDS: i64 = 4;

/// What each key does alone to the goals' metrics, by its index among the varied keys. An entry has
/// the end of the key's range with the largest change beyond noise at any table, and that change.
pub(crate) type KeyEffects = BTreeMap<usize, Option<(Override, Change)>>;

/// A full table of another bundled strategy, under the new rules.
pub(crate) struct OtherTable {
    pub strategy: String,
    /// One for each goal. It is `None` if the goal is about players who are not at this table.
    pub goals: Vec<Option<JudgedGoal>>,
}

impl Tune {
    /// Tries each key alone, on at most a tenth of the budget. A key that cannot change alone is
    /// left out.
    pub(super) fn key_effects(&self, runner: &Runner) -> Result<KeyEffects> {
        let mut baseline = self.scenario.without_adapt();
        baseline.seed = self.search_seed();
        baseline.goals.clear();
        let mut versions = vec![baseline];
        let mut ends = Vec::new();
        for key in 0..self.space.dimensions.len() {
            for end in self.ends(key) {
                versions.push(versions[0].with(&end)?);
                ends.push((key, end));
            }
        }
        let deals = self.budget
            / 10
            / self.tables
            / versions.iter().map(Scenario::games_per_deal).sum::<u64>();
        let games =
            (deals * self.scenario.games_per_deal()).min(self.games.div_ceil(ASIDE_DIVISOR));
        if games < FEWEST_GAMES {
            return Ok(KeyEffects::new());
        }
        versions[0] = versions[0].with_games(games);
        let metrics: Vec<&String> = self.scenario.goals.iter().flat_map(Goal::metrics).collect();
        let study = Study::new(Axes::of_versions(versions), games, runner)?;
        let cells = study.measure(&Wanted::named(metrics.iter().copied()), runner)?;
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

    /// The furthest that one key can go each way while the others stay. For a key whose values
    /// have no order, they are the first few valid ones.
    fn ends(&self, key: usize) -> Vec<Override> {
        let dimension = &self.space.dimensions[key];
        let offsets: Vec<i64> = if dimension.is_ordered() {
            vec![
                self.furthest(key, dimension.lowest),
                self.furthest(key, dimension.highest),
            ]
        } else {
            let first_few = dimension.lowest..=dimension.highest.min(MOST_WORDS);
            first_few
                .filter(|&offset| self.is_valid_alone(key, offset))
                .collect()
        };
        offsets
            .into_iter()
            .filter(|&offset| offset != 0)
            .map(|offset| dimension.change(offset))
            .collect()
    }

    /// The valid offset of a key that is nearest to `end`, found by bisection.
    fn furthest(&self, key: usize, mut end: i64) -> i64 {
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
        let mut offsets = self.space.unchanged();
        offsets[key] = offset;
        self.candidate(offsets).is_some()
    }

    /// Plays the `tuned` rules with each bundled strategy that does not search and does not fill
    /// one of the scenario's tables already. Those players are held fixed.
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
            .without_adapt()
            .with_games(self.games.div_ceil(ASIDE_DIVISOR));
        rules.across.retain(|across| {
            !across.seats_strategies() && !tuned.is_param_key(across.values.key())
        });
        rules.goals.clear();
        let tables = runner.each(strategies.len(), |index| {
            self.other_table(rules.all_playing(&strategies[index])?, &strategies, runner)
        });
        tables.into_iter().filter_map(Result::transpose).collect()
    }

    /// Judges each goal at the worst of the scenario's tables, unless the goal is about one of
    /// `strategies` or a table lacks its metric. Returns `None` if no goal can be judged.
    fn other_table(
        &self,
        mut scenario: Scenario,
        strategies: &[String],
        runner: &Runner,
    ) -> Result<Option<OtherTable>> {
        // The rules may fit only the players that `across` seats.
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
            .measure(&Wanted::Named(Vec::new()), runner)?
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
