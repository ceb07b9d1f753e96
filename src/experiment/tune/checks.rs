//! What `tune` finds out beside its answer: which keys matter, and whether the answer holds for other players.

use super::problem::Tune;
use crate::engine::{Design, Runner};
use crate::error::Result;
use crate::experiment::across::AtEachTable;
use crate::experiment::diff::Change;
use crate::scenario::{Across, Override, Scenario};
use crate::stats::{JudgedGoal, is_significant};
use crate::study::effort::Wanted;
use crate::study::goals::worst_verdicts;

/// These checks play the final check's games divided by this.
const DIVISOR: u64 = 5;
/// Fewer games than this would find no effect of anything.
const FEWEST_GAMES: u64 = 50;
const MOST_WORDS: i64 = 4;

/// What one key does to the goals' metrics, alone and at the ends of its range.
pub(crate) struct KeyEffect {
    pub key: usize,
    /// The largest change that is beyond noise, at any table.
    pub largest: Option<(Override, Change)>,
}

/// A full table of another bundled strategy, under the new rules.
pub(crate) struct OtherTable {
    pub strategy: String,
    /// By goal; `None` for one about a strategy that has left.
    pub goals: Vec<Option<JudgedGoal>>,
}

impl Tune {
    /// Takes at most a tenth of the budget. A key that cannot change alone is left out.
    pub(super) fn key_effects(&self, runner: &Runner) -> Result<Vec<KeyEffect>> {
        let ends: Vec<Vec<Override>> = (0..self.space.dimensions.len()).map(|key| self.ends(key)).collect();
        let mut scenarios = vec![self.scenario.clone()];
        for end in ends.iter().flatten() {
            scenarios.push(self.scenario.with(end)?);
        }
        let deals = self.budget / 10 / self.tables / scenarios.iter().map(Scenario::games_per_deal).sum::<u64>();
        let games = (deals * self.scenario.games_per_deal()).min(self.games.div_ceil(DIVISOR));
        if games < FEWEST_GAMES {
            return Ok(Vec::new());
        }
        for scenario in &mut scenarios {
            *scenario = scenario.without_adapt().with_games(games);
            (scenario.seed, scenario.goals) = (self.search_seed(), Vec::new());
        }
        let metrics: Vec<&String> = self.scenario.goals.iter().flat_map(|goal| goal.metrics()).collect();
        let wanted = Wanted::named(metrics.iter().copied());
        let tables = AtEachTable::diffs(&scenarios, &wanted, runner)?.measure(runner)?.outcomes;
        runner.cancel.check()?;

        let is_real = |change: &&Change| {
            let appears = change.before.value.is_nan() != change.after.value.is_nan();
            metrics.contains(&&change.name)
                && (appears || is_significant(&change.change, (scenarios.len() - 1) * metrics.len() * tables.len()))
        };
        let (mut effects, mut variants) = (Vec::new(), 0..);
        for (key, ends) in ends.iter().enumerate().filter(|(_, ends)| !ends.is_empty()) {
            let own = ends.iter().zip(&mut variants);
            let changes = |variant: usize| tables.iter().flat_map(move |table| &table.variants[variant].changes);
            let real = own.flat_map(|(end, variant)| changes(variant).filter(is_real).map(move |one| (end, one)));
            let largest = real.max_by(|a, b| a.1.size().total_cmp(&b.1.size()));
            effects.push(KeyEffect { key, largest: largest.map(|(end, one)| (end.clone(), one.clone())) });
        }
        Ok(effects)
    }

    /// The furthest that one key can go each way while the others stay; for words, the first few.
    fn ends(&self, key: usize) -> Vec<Override> {
        let dimension = &self.space.dimensions[key];
        let is_valid = |offset: i64| {
            let mut offsets = self.space.unchanged();
            offsets[key] = offset;
            self.candidate(offsets).is_some()
        };
        let furthest = |mut beyond: i64| {
            let mut valid = if is_valid(beyond) { beyond } else { 0 };
            while (beyond - valid).abs() > 1 {
                let middle = valid.midpoint(beyond);
                *(if is_valid(middle) { &mut valid } else { &mut beyond }) = middle;
            }
            valid
        };
        let offsets: Vec<i64> = if dimension.is_ordered() {
            vec![furthest(dimension.lowest()), furthest(dimension.highest())]
        } else {
            (dimension.lowest()..=dimension.highest().min(MOST_WORDS)).filter(|&offset| is_valid(offset)).collect()
        };
        offsets.into_iter().filter(|&offset| offset != 0).map(|offset| dimension.change(offset)).collect()
    }

    /// Each bundled strategy that does not search and is not a table already, held fixed. A goal is judged at the worst of
    /// the tables that are left when nothing else says who plays.
    pub(super) fn other_tables(&self, tuned: &Scenario, runner: &Runner) -> Result<Vec<OtherTable>> {
        let (tuned, played) = (tuned.without_seat_params(), tuned.tables()?);
        let mut strategies = tuned.plain_bundled_strategies()?;
        strategies.retain(|name| {
            played.iter().all(|table| table.scenario.player_names().iter().any(|seated| seated != name))
        });
        let is_of_rules = |across: &&Across| !across.seats_strategies() && !tuned.is_param_key(across.values.key());
        let across: Vec<Across> = tuned.across.iter().filter(is_of_rules).cloned().collect();
        let play = |index: usize| {
            let (mut by_table, mut applies) = (Vec::new(), vec![true; tuned.goals.len()]);
            for table in tuned.all_playing(&strategies[index])?.tables_of(&across)? {
                // The rules may fit only the players that `across` seats.
                let Ok(mut design) = Design::of(&table.scenario, runner.engine) else { return Ok(None) };
                let has = |name: &String| design.row_schema(0).metric(name).is_some();
                let is_of_player =
                    |name: &String| strategies.iter().any(|strategy| name.ends_with(&format!(".{strategy}")));
                for (applies, goal) in applies.iter_mut().zip(&tuned.goals) {
                    *applies &= goal.metrics().all(|name| has(name) && !is_of_player(name));
                }
                if !applies.contains(&true) {
                    return Ok(None);
                }
                design.track_goals(&tuned.goals);
                let tally = runner.tally(&design, self.games.div_ceil(DIVISOR), None)?;
                by_table.push(design.sample(&tally, 0).judge_all(&tuned.goals));
            }
            let worst = worst_verdicts(&tuned.goals, by_table.iter().map(Vec::as_slice));
            let goals = worst.into_iter().zip(applies).map(|(judged, applies)| applies.then_some(judged)).collect();
            Ok(Some(OtherTable { strategy: strategies[index].clone(), goals }))
        };
        runner.each(strategies.len(), play).into_iter().filter_map(Result::transpose).collect()
    }
}
