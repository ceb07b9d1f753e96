//! What `tune` finds out beside its answer: which keys matter, and whether the answer holds for other players.

use super::Tune;
use super::space::Offsets;
use crate::document::JudgedGoal;
use crate::error::Result;
use crate::experiment::goals::track_known_goals;
use crate::experiment::noise::stands_out;
use crate::experiment::{Change, Diff, Options, Runner, Sampler, Wanted, judge};
use crate::scenario::{Override, Scenario};

/// These checks play the final check's games divided by this.
const DIVISOR: u64 = 5;
/// Fewer games than this would find no effect of anything.
const FEWEST_GAMES: u64 = 50;
const MOST_WORDS: i64 = 4;

/// What one key does to the goals' metrics, alone and at the ends of its range.
pub(super) struct KeyEffect {
    pub key: usize,
    /// The largest change that is beyond noise.
    pub largest: Option<(Override, Change)>,
}

/// A full table of another bundled strategy, under the new rules.
pub(super) struct OtherTable {
    pub strategy: String,
    /// By goal; `None` for one about a strategy that has left.
    pub goals: Vec<Option<JudgedGoal>>,
}

impl Tune {
    /// Takes at most a tenth of the budget. A key that cannot change alone is left out.
    pub(super) fn key_effects(&self, runner: &Runner) -> Result<Vec<KeyEffect>> {
        let ends: Vec<(usize, Offsets)> =
            (0..self.space.knobs.len()).flat_map(|key| self.ends(key).map(move |end| (key, end))).collect();
        let mut scenarios = vec![self.scenario.clone()];
        for (_, end) in &ends {
            scenarios.push(self.scenario_at(end)?);
        }
        let per_deal = |scenario: &Scenario| if scenario.rotate { scenario.player_names().len() as u64 } else { 1 };
        let deals = self.budget / 10 / scenarios.iter().map(per_deal).sum::<u64>();
        let games = (deals * per_deal(&self.scenario)).min(self.games.div_ceil(DIVISOR));
        if games < FEWEST_GAMES {
            return Ok(Vec::new());
        }
        for scenario in &mut scenarios {
            (scenario.games, scenario.seed, scenario.goals) = (Some(games), self.search_seed(), Vec::new());
        }
        let metrics: Vec<&String> = self.scenario.goals.iter().flat_map(|goal| goal.metrics()).collect();
        let options = Options { wanted: Wanted::named(metrics.iter().copied()), ..Options::default() };
        let differences = Diff::prepare(&scenarios[0], &scenarios[1..], options, runner)?.measure(runner)?;
        runner.stop.check()?;

        let is_real = |change: &&Change| {
            let appears = change.before.value.is_nan() != change.after.value.is_nan();
            metrics.contains(&&change.name) && (appears || stands_out(&change.change, ends.len() * metrics.len()))
        };
        let effect = |key: usize| {
            let own = ends.iter().zip(&differences.variants).filter(|((owner, _), _)| *owner == key);
            let real =
                own.flat_map(|((_, end), variant)| variant.changes.iter().filter(is_real).map(move |one| (end, one)));
            let largest = real.max_by(|a, b| a.1.size().total_cmp(&b.1.size()));
            KeyEffect { key, largest: largest.map(|(end, one)| (self.space.knobs[key].setting(end[key]), one.clone())) }
        };
        Ok((0..self.space.knobs.len()).filter(|key| ends.iter().any(|(owner, _)| owner == key)).map(effect).collect())
    }

    /// The furthest that one key can go each way while the others stay; for words, the first few.
    fn ends(&self, key: usize) -> impl Iterator<Item = Offsets> {
        let knob = &self.space.knobs[key];
        let alone = move |offset: i64| {
            let mut offsets = self.space.unchanged();
            offsets[key] = offset;
            offsets
        };
        let is_valid = move |offset: i64| self.candidate(alone(offset)).is_some();
        let furthest = |mut beyond: i64| {
            let mut valid = if is_valid(beyond) { beyond } else { 0 };
            while (beyond - valid).abs() > 1 {
                let middle = valid.midpoint(beyond);
                *(if is_valid(middle) { &mut valid } else { &mut beyond }) = middle;
            }
            valid
        };
        let offsets: Vec<i64> = if knob.is_ordered() {
            vec![furthest(knob.lowest()), furthest(knob.highest())]
        } else {
            (knob.lowest()..=knob.highest().min(MOST_WORDS)).filter(|&offset| is_valid(offset)).collect()
        };
        offsets.into_iter().filter(|&offset| offset != 0).map(alone)
    }

    /// Each bundled strategy that does not search and is not the table already, held fixed.
    pub(super) fn other_tables(&self, tuned: &Scenario, runner: &Runner) -> Result<Vec<OtherTable>> {
        let (tuned, _) = tuned.without_seat_params();
        let mut strategies = tuned.plain_bundled_strategies()?;
        strategies.retain(|name| tuned.player_names().iter().any(|seated| seated != name));
        let play = |index: usize| {
            let table = tuned.with_players(&vec![&strategies[index]; tuned.player_names().len()])?.resolve()?.table;
            let mut sampler = Sampler::new(&[&table], tuned.seed, tuned.rotate, runner.engine)?;
            let has = |name: &String| sampler.layout(0).metrics.iter().any(|metric| metric.name == *name);
            let is_of_player =
                |name: &String| strategies.iter().any(|strategy| name.ends_with(&format!(".{strategy}")));
            let applies: Vec<bool> =
                tuned.goals.iter().map(|goal| goal.metrics().all(|name| has(name) && !is_of_player(name))).collect();
            if !applies.contains(&true) {
                return Ok(None);
            }
            track_known_goals(&mut sampler, &tuned.goals);
            let tally = runner.tally(&sampler, 0..sampler.deals_for(self.games.div_ceil(DIVISOR)))?;
            let judged = |(goal, applies): (_, bool)| applies.then(|| judge(&sampler.sample(&tally, 0), goal));
            let goals = tuned.goals.iter().zip(applies).map(judged).collect();
            Ok(Some(OtherTable { strategy: strategies[index].clone(), goals }))
        };
        runner.each(strategies.len(), play).into_iter().filter_map(Result::transpose).collect()
    }
}
