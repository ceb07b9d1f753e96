//! The search. Each round gives new candidates a short look, and those still in doubt twice their games.
//!
//! New candidates come from two sides: every combination in order of cost, which in a small space rules
//! out all that is cheaper than the answer, and a local search, which in a large one gets there at all.

use std::collections::{BTreeSet, HashSet};

use super::local_search::LocalSearch;
use super::problem::Tune;
use super::space::{CheapestFirst, Cost, Offsets};
use super::trial::{CLEAR, Candidate, Standing};
use crate::engine::Runner;
use crate::error::Result;
use crate::stats::{Figure, JudgedGoal};
use crate::study::grid::overrides_text;

/// Memory and the work between rounds grow with the candidates, so a large budget buys longer looks instead.
const MOST_CANDIDATES: u64 = 100_000;
/// How many combinations a round may turn down, as invalid or known, for each that it wants.
const TRIES: usize = 30;
pub(super) const MOST_RUNNERS_UP: usize = 4;

pub(super) struct Racing<'a> {
    pub(super) tune: &'a Tune,
    pub(super) runner: &'a Runner,
    /// The games that the runner had played before the search began.
    start: u64,
    /// The search's part of the budget. A tenth is kept for a final check that needs more games.
    pub(super) budget: u64,
    pub(super) habits: Habits,
    /// The unchanged game comes first.
    pub seen: Vec<Candidate>,
    /// Invalid ones too.
    known: HashSet<Offsets>,
    in_order: CheapestFirst,
    local_search: LocalSearch<'a>,
    first_look: u64,
    /// The candidate settled on: the cheapest that meets the goals, or in the end the nearest miss.
    pub answer: Option<usize>,
    /// Every combination cheaper than the answer was tried; or every one, if none meets the goals.
    pub is_thorough: bool,
}

/// What the search has learned of the players' habits.
#[derive(Default)]
pub(super) struct Habits {
    /// The nudges that have undone a change, as text. They are tried first on the next one.
    pub nudges: BTreeSet<String>,
    pub glance_games: u64,
    pub full_games: u64,
}

impl<'a> Racing<'a> {
    pub fn new(tune: &'a Tune, runner: &'a Runner) -> Self {
        let mut first_look = (tune.games / 400).max(tune.games.min(800) / 8).min(tune.budget / tune.tables / 100);
        if tune.adapts() {
            // A look trains for as long as it plays, so a short one would judge players who have not adapted.
            first_look = (tune.games / 16).min(tune.budget / tune.first_look_price(100)).max(first_look / 16);
        }
        Self {
            tune,
            runner,
            start: runner.usage().games,
            budget: tune.budget - tune.budget / 10,
            habits: Habits::default(),
            seen: Vec::new(),
            known: HashSet::new(),
            in_order: CheapestFirst::new(&tune.space),
            local_search: LocalSearch::new(&tune.space, tune.search_seed()),
            first_look: first_look.max(tune.budget / MOST_CANDIDATES).clamp(1, tune.games),
            answer: None,
            is_thorough: false,
        }
    }

    /// Out of the budget.
    pub fn spent(&self) -> u64 {
        self.runner.usage().games - self.start - self.habits.full_games
    }

    pub fn run(&mut self) -> Result<()> {
        self.gauge(self.share(10))?;
        loop {
            self.play_rounds()?;
            self.is_thorough = !self.in_order.has_below(self.ceiling()) && self.doubtful().next().is_none();
            let leader = self.leader();
            if leader.is_none() {
                self.find_nearest_miss()?;
                self.settle_close_calls()?;
            }
            let Some(best) = self.best() else { return Ok(()) };
            if self.overturns(best)? {
                self.answer = None;
                continue;
            }
            self.answer = Some(best);
            if leader.is_some() && self.seen[best].fragile.is_none() {
                self.find_runners_up(best)?;
            } else if self.tune.clearance(&self.seen[best]) <= 0.0 {
                self.answer = self.cheapest_fragile().or(self.answer);
            }
            return Ok(());
        }
    }

    /// So many per cent of the budget.
    fn share(&self, percent: u64) -> u64 {
        self.budget - self.budget / 100 * (100 - percent)
    }

    /// The most new candidates of one round.
    fn largest_round(&self) -> usize {
        (self.budget / self.first_look_price() / 300).clamp(8, 1024) as usize
    }

    /// Until nothing is left to try, or the budget runs short.
    fn play_rounds(&mut self) -> Result<()> {
        // Rounds are small at first, in case the answer is near.
        let largest = self.largest_round();
        for size in std::iter::successors(Some(8), |size| Some((size + size / 4).min(largest))) {
            self.publish();
            let has_leader = self.leader().is_some();
            let explored = self.explore(size, self.share(80))?;
            if explored && !has_leader {
                self.sharpen(size, self.share(80))?;
            }
            let is_verified = explored || !self.verify(self.share(96))?;
            let raced = self.race(size, self.share(if has_leader { 93 } else { 85 }))?;
            let has_fallen = self.glance_at_leaders()?;
            if !raced && !explored && is_verified && !has_fallen {
                break;
            }
        }
        Ok(())
    }

    /// The cheapest that meets the goals, or else the one that falls least short, allowing for noise.
    pub fn best(&self) -> Option<usize> {
        self.answer.or(self.leader()).or(self.nearest_first().first().copied())
    }

    /// The cheapest that meet the goals in a way of their own: not by adding keys to another's.
    pub fn alternatives(&self) -> Vec<usize> {
        let mut meeting: Vec<usize> = self.meeting().collect();
        meeting.sort_by_key(|&index| (Some(index) != self.answer, self.seen[index].cost));
        let mut kept: Vec<usize> = Vec::new();
        for index in meeting {
            if kept.len() <= MOST_RUNNERS_UP && self.is_new_way(&self.seen[index].offsets, self.seen[index].cost, &kept)
            {
                kept.push(index);
            }
        }
        kept
    }

    /// Without those that work only through a habit.
    pub fn nearest_first(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.seen.len()).filter(|&index| self.seen[index].fragile.is_none()).collect();
        let distance = |one: &Candidate| one.shortfall + one.noise;
        order.sort_by(|&a, &b| {
            let (a, b) = (&self.seen[a], &self.seen[b]);
            distance(a).total_cmp(&distance(b)).then(a.cost.cmp(&b.cost))
        });
        order
    }

    /// Tells the observer how the best candidate so far does on each goal.
    fn publish(&self) {
        self.runner.publish(|| {
            let Some(best) = self.best().map(|index| &self.seen[index]) else { return Default::default() };
            let figure = |JudgedGoal { goal, unit, estimate, .. }| Figure {
                name: goal,
                meaning: Default::default(),
                unit,
                estimate,
            };
            let change = overrides_text(&self.tune.space.overrides(&best.offsets));
            (change, best.goals.iter().cloned().map(figure).collect())
        });
    }

    /// Plays the unchanged game until it is settled. A goal that it takes many games to see missed
    /// needs longer first looks, or the local search would follow noise.
    fn gauge(&mut self, limit: u64) -> Result<()> {
        let unchanged = self.admit(self.tune.space.unchanged());
        self.first_looks(unchanged.into_iter().collect(), self.budget)?;
        let longest = (self.budget / self.tune.tables / 2000).clamp(self.first_look, self.tune.games);
        while self.seen.first().is_some_and(|one| one.standing == Standing::InDoubt && one.games <= longest) {
            self.first_look = self.seen[0].games;
            if !self.promote(&[0], limit)? {
                break;
            }
        }
        // Every other candidate's players descend from these.
        while self.tune.adapts()
            && self.seen.first().is_some_and(|one| one.games < self.tune.games)
            && self.promote(&[0], limit)?
        {}
        Ok(())
    }

    /// Returns whether there may be more to explore.
    fn explore(&mut self, size: usize, limit: u64) -> Result<bool> {
        let is_full = self.seen.len() as u64 * self.tune.tables >= MOST_CANDIDATES
            || self.known.len() as u64 >= 10 * MOST_CANDIDATES;
        let size = size.min((limit.saturating_sub(self.spent()) / self.first_look_price()) as usize);
        let (ceiling, ways) = (self.ceiling(), self.answer.map(|_| self.alternatives()));
        if size == 0 || is_full || !self.in_order.has_below(ceiling) {
            return Ok(false);
        }
        self.runner.cancel.check()?;
        self.local_search.learn(&self.seen, ceiling);
        let (mut new, mut tries) = (Vec::new(), 0);
        while new.len() < size && self.in_order.has_below(ceiling) && tries < 2 * TRIES * size {
            // A third come in order, and all of the rest once the local search has no new ones.
            let is_local = new.len() < size * 2 / 3 && tries < TRIES * size;
            let offsets =
                if is_local { Some(self.local_search.propose()) } else { self.in_order.next(&self.tune.space) };
            tries += 1;
            let Some(offsets) = offsets.filter(|offsets| !self.known.contains(offsets)) else { continue };
            if self.is_wanted(&offsets, self.tune.space.cost(&offsets), ceiling, ways.as_deref()) {
                new.extend(self.admit(offsets));
            } else if !is_local {
                self.known.insert(offsets);
            }
        }
        self.first_looks(new, limit).map(|()| true)
    }

    /// Doubles the games of the candidates in doubt that promise most for them. Returns whether there were any.
    fn race(&mut self, size: usize, limit: u64) -> Result<bool> {
        let ceiling = self.ceiling().map(Cost::weight);
        let worth = |(index, one): (usize, &Candidate)| {
            let saving = ceiling.map_or(1.0 / (1.0 + one.cost.weight()), |ceiling| ceiling - one.cost.weight());
            (one.promise * saving / (one.games as f64).sqrt(), index)
        };
        let mut doubtful: Vec<(f64, usize)> = self.doubtful().map(worth).collect();
        doubtful.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.promote_first(doubtful.into_iter().map(|(_, index)| index).collect(), size, limit)
    }

    /// Doubles the games of those that may be the nearest, even if they miss. Otherwise the local search would follow
    /// the luck of first looks.
    fn sharpen(&mut self, size: usize, limit: u64) -> Result<bool> {
        let at_best = |index: &usize| self.seen[*index].shortfall - 2.0 * self.seen[*index].noise;
        let to_beat = self.seen.iter().map(|one| one.shortfall + one.noise).fold(f64::INFINITY, f64::min);
        let is_open = |index: &usize| self.seen[*index].games < self.tune.games && at_best(index) < to_beat;
        let mut open: Vec<usize> = (0..self.seen.len()).filter(is_open).collect();
        open.sort_by(|a, b| at_best(a).total_cmp(&at_best(b)));
        self.promote_first(open, 3 * size, limit)
    }

    /// As many of `order` as cost about `first_looks` first looks.
    fn promote_first(&mut self, mut order: Vec<usize>, first_looks: usize, limit: u64) -> Result<bool> {
        let mut allowance = (first_looks as u64 * self.first_look_price()) as i64;
        order.retain(|&index| {
            let had_any = allowance > 0;
            allowance -= if had_any { self.tune.price(&self.seen[index], self.next_look(index)) as i64 } else { 0 };
            had_any
        });
        self.promote(&order, limit)
    }

    /// The leader may have been lucky, so it gets as many games as the final check. Returns whether it played.
    fn verify(&mut self, limit: u64) -> Result<bool> {
        let leader = self.leader().filter(|&leader| self.seen[leader].games < self.tune.games);
        self.promote(leader.as_slice(), limit)
    }

    fn find_runners_up(&mut self, leader: usize) -> Result<()> {
        let size = self.largest_round();
        let limit = self.budget.min(self.spent() + (self.spent() / 4).max(2 * self.tune.games * self.tune.tables));
        let exploring = self.spent().midpoint(limit);
        while self.seen[leader].cost.keys > 0 && (self.explore(size, exploring)? | self.race(size, limit)?) {
            self.glance_at_alternatives()?;
        }
        self.glance_at_alternatives()
    }

    /// Successive halving among the nearest, then puts back each key that brings it no nearer.
    fn find_nearest_miss(&mut self) -> Result<()> {
        let limit = self.budget - self.budget.saturating_sub(self.spent()) / 3;
        for count in [32, 16, 8, 6, 4, 3, 3, 2, 2, 2] {
            let nearest = self.nearest_first().into_iter().take(count);
            let unsettled: Vec<usize> = nearest.filter(|&index| self.seen[index].games < self.tune.games).collect();
            self.promote(&unsettled, limit)?;
        }
        let Some(mut best) = self.best() else { return Ok(()) };
        let (threshold, games) = (self.seen[best].shortfall + self.seen[best].noise / 2.0, self.seen[best].games);
        for key in (0..self.tune.space.dimensions.len()).filter(|_| threshold > 0.0) {
            let mut offsets = self.seen[best].offsets.clone();
            offsets[key] = 0;
            let simpler = self.admit(offsets.clone());
            self.first_looks(simpler.into_iter().collect(), self.budget)?;
            let Some(simpler) = self.seen.iter().position(|one| one.offsets == offsets) else { continue };
            let could_match = |one: &Candidate| one.shortfall - 4.0 * one.noise <= threshold && one.games < games;
            while could_match(&self.seen[simpler]) && self.promote(&[simpler], self.budget)? {}
            let one = &self.seen[simpler];
            if one.games >= games && one.shortfall <= threshold && one.fragile.is_none() {
                best = simpler;
            }
        }
        self.answer = self.leader().or(Some(best));
        Ok(())
    }

    /// Where nothing meets the goals with room to spare, plays on with those that may meet them narrowly. That takes up
    /// to half of what is left, since the final check will need as much.
    fn settle_close_calls(&mut self) -> Result<()> {
        if self.leader().is_some() {
            return Ok(());
        }
        let limit = self.spent().midpoint(self.tune.budget);
        let mut open: Vec<usize> =
            (0..self.seen.len()).filter(|&index| self.seen[index].games >= self.tune.games).collect();
        for count in [8, 4].into_iter().chain(std::iter::repeat(2)) {
            let clearance = |index: usize| self.tune.clearance(&self.seen[index]);
            open.retain(|&index| clearance(index) > -CLEAR);
            open.sort_by(|&a, &b| clearance(b).total_cmp(&clearance(a)));
            let cheapest = open
                .iter()
                .copied()
                .filter(|&index| clearance(index) >= CLEAR)
                .min_by_key(|&index| self.seen[index].cost);
            self.answer = cheapest.or(open.first().copied()).or(self.answer);
            if cheapest.is_some() || !self.promote_up_to(u64::MAX, &open[..count.min(open.len())], limit)? {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn leader(&self) -> Option<usize> {
        self.meeting().min_by_key(|&index| self.seen[index].cost)
    }

    fn meeting(&self) -> impl Iterator<Item = usize> {
        (0..self.seen.len()).filter(|&index| self.seen[index].standing == Standing::Meets)
    }

    /// Only candidates that cost less than this are of interest.
    fn ceiling(&self) -> Option<Cost> {
        let last =
            if self.answer.is_some() { self.alternatives().get(MOST_RUNNERS_UP).copied() } else { self.leader() };
        last.map(|index| self.seen[index].cost)
    }

    /// The candidates that are still of interest, and in doubt.
    fn doubtful(&self) -> impl Iterator<Item = (usize, &Candidate)> {
        let (ceiling, ways) = (self.ceiling(), self.answer.map(|_| self.alternatives()));
        let in_doubt = self.seen.iter().enumerate().filter(|(_, one)| one.standing == Standing::InDoubt);
        in_doubt.filter(move |(_, one)| self.is_wanted(&one.offsets, one.cost, ceiling, ways.as_deref()))
    }

    /// `ways` holds the answer and its runners-up, once there is an answer.
    fn is_wanted(&self, offsets: &[i64], cost: Cost, ceiling: Option<Cost>, ways: Option<&[usize]>) -> bool {
        ceiling.is_none_or(|ceiling| cost < ceiling)
            && ways.is_none_or(|ways| cost >= self.seen[ways[0]].cost && self.is_new_way(offsets, cost, ways))
    }

    /// Whether it is neither one of `ways` with more keys changed, nor the fourth to change the same keys.
    fn is_new_way(&self, offsets: &[i64], cost: Cost, ways: &[usize]) -> bool {
        let keys = |offsets: &[i64]| (0..offsets.len()).filter(|&key| offsets[key] != 0).collect::<BTreeSet<_>>();
        let cheaper = ways.iter().map(|&index| &self.seen[index]).filter(|way| way.cost <= cost);
        let within: Vec<&Candidate> = cheaper.filter(|way| keys(&way.offsets).is_subset(&keys(offsets))).collect();
        within.len() < 3 && within.iter().all(|way| way.cost.keys == cost.keys)
    }

    fn admit(&mut self, offsets: Offsets) -> Option<Candidate> {
        let mut new = self.known.insert(offsets.clone()).then(|| self.tune.candidate(offsets)).flatten()?;
        if self.tune.adapts() {
            let distance = |one: &&Candidate| {
                one.offsets.iter().zip(&new.offsets).map(|(a, b)| u128::from(a.abs_diff(*b))).sum::<u128>()
            };
            self.seen.iter().min_by_key(distance).into_iter().for_each(|nearest| new.follow(nearest));
        }
        Some(new)
    }

    fn first_looks(&mut self, new: Vec<Candidate>, limit: u64) -> Result<()> {
        let looks: Vec<(&Candidate, u64)> = new.iter().map(|one| (one, self.first_look)).collect();
        let looked = self.play(&looks, limit)?;
        self.seen.extend(looked.into_iter().map(|(_, one)| one));
        Ok(())
    }

    /// Returns whether any could be afforded.
    fn promote(&mut self, indexes: &[usize], limit: u64) -> Result<bool> {
        self.promote_up_to(self.tune.last_look(), indexes, limit)
    }

    fn promote_up_to(&mut self, most: u64, indexes: &[usize], limit: u64) -> Result<bool> {
        let looks: Vec<_> = indexes.iter().map(|&at| (&self.seen[at], (2 * self.seen[at].games).min(most))).collect();
        let looked = self.play(&looks, limit)?;
        let has_played = !looked.is_empty();
        looked.into_iter().for_each(|(position, one)| self.seen[indexes[position]] = one);
        Ok(has_played)
    }

    /// Plays those of `looks` that keep the games spent within `limit`, and returns each with its position.
    fn play(&self, looks: &[(&Candidate, u64)], limit: u64) -> Result<Vec<(usize, Candidate)>> {
        let (mut left, mut chosen) = (limit.saturating_sub(self.spent()), Vec::new());
        for (position, &(one, games)) in looks.iter().enumerate() {
            let price = self.tune.price(one, games);
            if price <= left && games > one.games && one.fragile.is_none() {
                left -= price;
                chosen.push((position, one, games));
            }
        }
        let look = |index: usize| {
            let (position, one, games) = chosen[index];
            Ok((position, self.tune.look(one, games, self.runner)?))
        };
        self.runner.each(chosen.len(), look).into_iter().collect()
    }

    fn next_look(&self, index: usize) -> u64 {
        (2 * self.seen[index].games).min(self.tune.last_look())
    }

    fn first_look_price(&self) -> u64 {
        self.tune.first_look_price(self.first_look)
    }
}
