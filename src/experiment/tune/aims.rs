//! Lets the report use `tune`'s search, for goals that differ from table to table.

use super::candidate::Candidate;
use super::limits::RuleLimits;
use super::problem::{ExtraMetrics, MOST_KEYS, Tune};
use super::search::TuneSearch;
use super::space::{KeyOffsets, SearchSpace};
use crate::engine::Runner;
use crate::error::Result;
use crate::scenario::{Goal, Override, Scenario, Vary};
use crate::script::KEY_PREFIX;
use crate::stats::Verdict;
use crate::study::without_duplicates;

/// To put changes in order, each set of them plays the games of a check divided by this.
const ORDERING_GAMES_DIVISOR: u64 = 8;
/// In a change that misses the goals, each rule must shrink the distance that is left by this
/// factor. We judge that less is not worth another sentence in the rulebook.
const LEAST_GAIN_FACTOR: f64 = 1.1;
/// Of a change that misses the goals, at most this many rules are weighed one by one.
const MOST_RULES_WEIGHED: usize = 8;
/// The search aims inside each of the scenario's goals by this share of its bound, so that the goal
/// holds on other games. It never takes more than a tenth off each end of a range.
const ROOM_IN_OWN_GOAL: f64 = 0.03;

/// A table at which a change must meet some goals, beside the scenario's own tables and goals.
#[derive(Clone)]
pub(crate) struct Aim {
    pub table: Scenario,
    /// Each goal has a name. Goals with one name count as one, at the table where it fares worst.
    pub goals: Vec<(String, Goal)>,
}

/// A search among `keys` for a change that meets the goals of `scenario` and all the `aims`.
pub(crate) struct AimedSearch<'a> {
    pub scenario: &'a Scenario,
    pub aims: &'a [Aim],
    pub metrics: ExtraMetrics,
    /// If there are too many, only the first are searched.
    pub keys: &'a [Vary],
    /// A goal counts as met if a check on this many games should show that it is.
    pub games: u64,
    /// The games that the search may play at each table.
    pub budget: u64,
    /// The budget is spread over at most this many candidates.
    pub most_candidates: u64,
    /// Changes that are known to help, which the search combines before it looks further.
    pub leads: &'a [Vec<Override>],
}

/// The smallest change found that meets the goals, or else the nearest miss.
pub(crate) struct Found {
    tune: Tune,
    offsets: KeyOffsets,
    pub meets_goals: bool,
    /// The share of the distance to the goals that the change leaves.
    pub share_left: f64,
    pub candidates_tried: usize,
}

impl AimedSearch<'_> {
    pub const MOST_KEYS: usize = MOST_KEYS;

    pub fn run(&self, runner: &Runner) -> Result<Found> {
        let tune = self.prepare()?;
        let mut search = TuneSearch::new(&tune, runner, runner.games_counted());
        let least_look = (tune.budget / tune.tables / self.most_candidates).min(tune.games);
        search.first_look = search.first_look.max(least_look);
        let leads = self.leads.iter();
        let leads = leads.map(|lead| tune.space.offsets_for(self.scenario, lead));
        search.find_any_small_change(&without_duplicates(leads))?;
        let unchanged = search.candidates.first();
        let best = search.best().map(|index| &search.candidates[index]);
        let share_left = best
            .zip(unchanged)
            .map(|(best, now)| best.shortfall / now.shortfall);
        Ok(Found {
            offsets: best.map_or(tune.space.zero_offsets(), |best| best.offsets.clone()),
            meets_goals: best.is_some_and(|best| best.verdict == Verdict::Met),
            share_left: share_left.unwrap_or(1.0),
            candidates_tried: search.candidates.len(),
            tune,
        })
    }

    fn prepare(&self) -> Result<Tune> {
        let scenario = self.scenario;
        let all_names = self.aims.iter().flat_map(|aim| &aim.goals);
        let names = without_duplicates(all_names.map(|(name, _)| name));
        // Every table needs an entry for every goal. This one is met whatever happens.
        let no_goal = Goal::at_most("unfinished_rate", 2.0);
        let mut goals_by_table = Vec::new();
        if !scenario.goals.is_empty() {
            let own = Vec::from_iter(scenario.goals.iter().map(with_room));
            let own = [own, vec![no_goal.clone(); names.len()]].concat();
            goals_by_table.resize(scenario.tables()?.len(), own);
        }
        for aim in self.aims {
            let goals = goals_by_table.push_mut(vec![no_goal.clone(); scenario.goals.len()]);
            for name in &names {
                let own = aim.goals.iter().find(|(own, _)| own == *name);
                goals.push(own.map_or(&no_goal, |(_, goal)| goal).clone());
            }
        }
        let keys = &self.keys[..self.keys.len().min(MOST_KEYS)];
        let tables = goals_by_table.len() as u64;
        Ok(Tune {
            scenario: scenario.clone(),
            space: SearchSpace::new(scenario, keys.into()),
            has_usual_ranges: true,
            limits: RuleLimits::new(scenario, true)?,
            first_table: scenario.table_scenarios()?.remove(0),
            further_tables: self.aims.iter().map(|aim| aim.table.clone()).collect(),
            goals_by_table,
            metrics: self.metrics,
            games: self.games,
            tables,
            budget: self.budget * tables,
        })
    }
}

impl Found {
    pub fn changes(&self) -> Vec<Override> {
        self.tune.space.overrides(&self.offsets)
    }

    /// The changes rule by rule, where each is the one that brings the goals nearest after those
    /// before it. If the goals are missed, the last changes are dropped unless they bring enough.
    pub fn in_order_of_gain(&self, runner: &Runner) -> Result<Vec<Vec<Override>>> {
        let space = &self.tune.space;
        let mut left = space.changes_by_rule(&self.offsets);
        let mut ordered = Vec::new();
        if !self.meets_goals {
            let weighed = |rules: usize, played: Option<Candidate>| {
                let shortfall = played.map_or(f64::INFINITY, |it| it.shortfall_at_worst());
                shortfall * LEAST_GAIN_FACTOR.powi(rules as i32)
            };
            let whole = self.play(self.offsets.clone(), runner)?;
            let mut best = (weighed(left.len(), whole), left.len());
            while left.len() > 1 && ordered.len() < MOST_RULES_WEIGHED {
                let played = self.take_best(&mut left, &mut ordered, runner)?;
                let cost = weighed(ordered.len(), played);
                if cost < best.0 {
                    best = (cost, ordered.len());
                }
            }
            if best.1 <= ordered.len() {
                ordered.truncate(best.1);
                left.clear();
            }
        }
        while left.len() > 1 {
            self.take_best(&mut left, &mut ordered, runner)?;
        }
        ordered.append(&mut left);
        Ok(ordered.iter().map(|step| space.overrides(step)).collect())
    }

    /// Moves the one of `left` that does best after those `taken` to the end of them, and returns
    /// how they do together. A change that the rules allow only with another waits for that one.
    fn take_best(
        &self,
        left: &mut Vec<KeyOffsets>,
        taken: &mut Vec<KeyOffsets>,
        runner: &Runner,
    ) -> Result<Option<Candidate>> {
        let none = self.tune.space.zero_offsets();
        let made = taken.iter().fold(none, |made, step| combined(&made, step));
        let mut played = runner.try_each_in_round(left.len(), |index, runner| {
            self.play(combined(&made, &left[index]), runner)
        })?;
        let strain = |index: usize| played[index].as_ref().map_or(f64::INFINITY, |it| it.strain);
        let best = (0..left.len()).min_by(|&a, &b| strain(a).total_cmp(&strain(b)));
        let best = best.unwrap_or(0);
        taken.push(left.remove(best));
        Ok(played.swap_remove(best))
    }

    /// `None` if the rules forbid `offsets`.
    fn play(&self, offsets: KeyOffsets, runner: &Runner) -> Result<Option<Candidate>> {
        let games = self.tune.games.div_ceil(ORDERING_GAMES_DIVISOR);
        let candidate = self.tune.candidate(offsets);
        candidate
            .map(|one| self.tune.look_at(&one, games, runner))
            .transpose()
    }
}

fn with_room(goal: &Goal) -> Goal {
    let room = |bound: f64| match bound.is_finite() {
        true => (ROOM_IN_OWN_GOAL * bound.abs()).min((goal.high - goal.low) / 10.0),
        false => 0.0,
    };
    let mut narrower = goal.clone();
    // The value of a rule has no noise.
    if !goal.metric.starts_with(KEY_PREFIX) {
        narrower.low += room(goal.low);
        narrower.high -= room(goal.high);
    }
    narrower
}

fn combined(first: &[i64], second: &[i64]) -> KeyOffsets {
    first.iter().zip(second).map(|(a, b)| a + b).collect()
}
