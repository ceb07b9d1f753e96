//! The stages of `tune`'s search. Each is a race among the candidates, with a ranking of its own.
//!
//! The *leader* is the cheapest candidate that meets the goals so far. A *look* gives a candidate
//! more games, and a candidate is *doubtful* while its verdict is unclear.
//!
//! New candidates come from two sides. Every combination comes in order of cost, which in a small
//! space rules out all that is cheaper than the answer. A local search proposes others, which in a
//! large space is the only way to get there.
//!
//! The constants are judgements. The tests hold the search as a whole to the answers of full
//! sweeps.

use std::collections::HashSet;

use super::candidate::Candidate;
use super::evidence::SURE;
use super::local_search::LocalSearch;
use super::problem::Tune;
use super::space::{CheapestFirst, Offsets};
use crate::engine::Runner;
use crate::error::Result;
use crate::search::{Evaluator, Look, Race};
use crate::stats::{Figure, Figures, JudgedGoal, Verdict};
use crate::study::overrides_text;

/// Playing the unchanged game stops once this percentage of the search's budget is spent.
const UNCHANGED_UNTIL: u64 = 10;
/// New candidates are tried until this percentage is spent.
const EXPLORE_UNTIL: u64 = 80;
/// While nothing meets the goals, doubtful candidates play on until this percentage is spent. The
/// rest is for the nearest miss.
const DOUBT_UNTIL: u64 = 85;
/// Once there is a leader, doubtful candidates play on until this percentage is spent.
const DOUBT_WITH_LEADER_UNTIL: u64 = 93;
/// The leader gets further games until this percentage is spent.
const VERIFY_UNTIL: u64 = 96;

/// A first look has the final check's games divided by this, so nine doublings reach them.
const FIRST_LOOK_DIVISOR: u64 = 400;
/// The divisor if players adapt. A look trains for as long as it plays, so a shorter one would
/// judge players who have not adapted.
const FIRST_LOOK_DIVISOR_ADAPTING: u64 = 16;
/// A first look has at least so many games, unless that is over an eighth of the final check's.
const SHORTEST_FIRST_LOOK: u64 = 100;
/// First looks are short enough for the budget to pay for so many.
const FEWEST_FIRST_LOOKS: u64 = 100;
/// First looks are lengthened for a hard goal only while the budget pays for so many.
const FEWEST_LONG_FIRST_LOOKS: u64 = 2000;
/// Memory and the work between rounds grow with the candidates, so a budget for more than these
/// buys longer looks instead.
const MOST_CANDIDATES: u64 = 100_000;

/// The first round tries so many new candidates. It is small in case the answer is near.
const SMALLEST_ROUND: usize = 8;
/// Rounds grow to at most so many new candidates.
const LARGEST_ROUND: usize = 1024;
/// Rounds stop growing where the budget would pay for fewer than so many.
const FEWEST_ROUNDS: u64 = 300;
/// Each source may propose so many invalid or known combinations for each that a round wants.
const PROPOSALS_PER_CANDIDATE: usize = 30;
/// How many of the nearest candidates play in each round of the race for the nearest miss. It
/// narrows more slowly than by halves, since the last places are the hardest to decide.
const NEAREST_MISS_FIELDS: [usize; 10] = [32, 16, 8, 6, 4, 3, 3, 2, 2, 2];
/// A round among close calls has the games of so many final checks.
const CLOSE_CALL_ROUND: u64 = 8;

pub(super) struct TuneSearch<'a> {
    pub tune: &'a Tune,
    pub runner: &'a Runner,
    /// The candidates that have played. The unchanged game comes first.
    pub candidates: Vec<Candidate>,
    /// The index of the candidate that the search has settled on, once it has.
    pub answer: Option<usize>,
    /// The search's part of the budget. A tenth is kept for a final check that needs more games.
    pub budget: u64,
    /// The games of quick tests for habits, which are within the budget.
    pub glance_games: u64,
    /// The games of full tests for habits, which are outside the budget.
    pub full_test_games: u64,
    /// Whether every combination cheaper than the answer was tried, or every one if there is none.
    pub is_thorough: bool,
    /// The games that the runner had played before the search began.
    games_before: u64,
    /// Every combination that has been considered, valid or not.
    known: HashSet<Offsets>,
    cheapest_first: CheapestFirst,
    local_search: LocalSearch<'a>,
    first_look: u64,
}

impl<'a> TuneSearch<'a> {
    pub fn new(tune: &'a Tune, runner: &'a Runner) -> Self {
        let mut first_look =
            (tune.games / FIRST_LOOK_DIVISOR).max(SHORTEST_FIRST_LOOK.min(tune.games / 8));
        first_look = first_look.min(tune.budget / tune.tables / FEWEST_FIRST_LOOKS);
        if tune.adapts() {
            let affordable = tune.budget / tune.look_price(FEWEST_FIRST_LOOKS);
            let least = first_look / FIRST_LOOK_DIVISOR_ADAPTING;
            first_look = (tune.games / FIRST_LOOK_DIVISOR_ADAPTING)
                .min(affordable)
                .max(least);
        }
        Self {
            tune,
            runner,
            candidates: Vec::new(),
            answer: None,
            budget: tune.budget - tune.budget / 10,
            glance_games: 0,
            full_test_games: 0,
            is_thorough: false,
            games_before: runner.usage().games,
            known: HashSet::new(),
            cheapest_first: CheapestFirst::new(&tune.space),
            local_search: LocalSearch::new(&tune.space, tune.search_seed()),
            first_look: first_look
                .max(tune.budget / MOST_CANDIDATES)
                .clamp(1, tune.games),
        }
    }

    /// The games that have come out of the budget so far.
    pub fn spent(&self) -> u64 {
        self.runner.usage().games - self.games_before - self.full_test_games
    }

    pub fn run(&mut self) -> Result<()> {
        self.play_unchanged()?;
        loop {
            self.find_leader()?;
            self.is_thorough = !self.cheapest_first.has_below(self.interest().ceiling)
                && self.doubtful().is_empty();
            let has_leader = self.leader().is_some();
            if !has_leader {
                self.find_nearest_miss()?;
                self.settle_close_calls()?;
            }
            let Some(best) = self.best() else {
                return Ok(());
            };
            if self.is_overturned(best)? {
                self.answer = None;
                continue;
            }
            self.answer = Some(best);
            let answer = &self.candidates[best];
            if has_leader && answer.habit.is_none() {
                return self.find_runners_up(best);
            }
            if self.tune.clearance(answer) <= 0.0 {
                self.answer = self.cheapest_through_habit().or(self.answer);
            }
            return Ok(());
        }
    }

    /// Plays the unchanged game until its verdict is settled. A goal that takes many games to see
    /// missed gets longer first looks, or the local search would follow noise.
    fn play_unchanged(&mut self) -> Result<()> {
        let tune = self.tune;
        self.enter_if_new(tune.space.unchanged())?;
        let longest = (self.budget / tune.tables / FEWEST_LONG_FIRST_LOOKS)
            .clamp(self.first_look, tune.games);
        while let Some(unchanged) = self.candidates.first() {
            let is_open = unchanged.verdict == Verdict::Unclear && unchanged.games <= longest;
            if is_open {
                self.first_look = unchanged.games;
            }
            // Every other candidate's players descend from these, so they are trained in full.
            let is_undertrained = tune.adapts() && unchanged.games < tune.games;
            if !(is_open || is_undertrained)
                || !self.race(&[0], u64::MAX, self.percent(UNCHANGED_UNTIL))?
            {
                break;
            }
        }
        Ok(())
    }

    /// Tries new candidates and settles doubts, until nothing is left or the budget runs short.
    fn find_leader(&mut self) -> Result<()> {
        let mut size = SMALLEST_ROUND;
        loop {
            self.publish();
            let had_leader = self.leader().is_some();
            let round_budget = self.price_of_first_looks(size);
            let mut has_played = self.explore(size, self.percent(EXPLORE_UNTIL))?;
            if !has_played {
                // The leader may have been lucky, so it gets as many games as the final check.
                let leader = self.short_of_a_check(self.leader());
                has_played = self.race(&leader, u64::MAX, self.percent(VERIFY_UNTIL))?;
            } else if !had_leader {
                // Without more games for the nearest, the local search would follow lucky first
                // looks.
                self.race(
                    &self.maybe_nearest(),
                    3 * round_budget,
                    self.percent(EXPLORE_UNTIL),
                )?;
            }
            let limit = self.percent(if had_leader {
                DOUBT_WITH_LEADER_UNTIL
            } else {
                DOUBT_UNTIL
            });
            has_played |= self.race(&self.doubtful(), round_budget, limit)?;
            let was_set_aside = self.glance_at_all(|search| Vec::from_iter(search.leader()))?;
            if !has_played && !was_set_aside {
                return Ok(());
            }
            size = (size + size / 4).min(self.largest_round());
        }
    }

    /// Looks for other ways to meet the goals. It may add a quarter to the games spent so far, or
    /// the games of two final checks if that is more. Half of those go to new candidates.
    fn find_runners_up(&mut self, answer: usize) -> Result<()> {
        let size = self.largest_round();
        let extra = (self.spent() / 4).max(2 * self.tune.games * self.tune.tables);
        let limit = self.budget.min(self.spent() + extra);
        let exploring_limit = self.spent().midpoint(limit);
        let mut has_played = self.candidates[answer].cost.keys > 0;
        while has_played {
            has_played = self.explore(size, exploring_limit)?;
            has_played |= self.race(&self.doubtful(), self.price_of_first_looks(size), limit)?;
            self.glance_at_all(Self::ways)?;
        }
        Ok(())
    }

    /// Races the nearest candidates, on at most two thirds of what is left. Then it takes back each
    /// change that brings the best of them no nearer.
    fn find_nearest_miss(&mut self) -> Result<()> {
        let tune = self.tune;
        let limit = self.budget - self.budget.saturating_sub(self.spent()) / 3;
        for field in NEAREST_MISS_FIELDS {
            self.race(
                &self.short_of_a_check(self.nearest().into_iter().take(field)),
                u64::MAX,
                limit,
            )?;
        }
        let Some(mut best) = self.best() else {
            return Ok(());
        };
        let Candidate {
            shortfall,
            noise,
            games,
            ..
        } = self.candidates[best];
        let as_near = shortfall + noise / 2.0;
        for key in (0..tune.space.dimensions.len()).filter(|_| as_near > 0.0) {
            let mut offsets = self.candidates[best].offsets.clone();
            offsets[key] = 0;
            best = self.try_simpler(offsets, as_near, games)?.unwrap_or(best);
        }
        self.answer = self.leader().or(Some(best));
        Ok(())
    }

    /// Returns the candidate at `offsets` if its shortfall is at most `as_near` after `games`
    /// games. It stops playing once that is out of reach by four standard errors.
    fn try_simpler(&mut self, offsets: Offsets, as_near: f64, games: u64) -> Result<Option<usize>> {
        self.enter_if_new(offsets.clone())?;
        let Some(index) = self
            .candidates
            .iter()
            .position(|one| one.offsets == offsets)
        else {
            return Ok(None);
        };
        loop {
            let simpler = &self.candidates[index];
            if simpler.habit.is_some() || simpler.shortfall - 4.0 * simpler.noise > as_near {
                return Ok(None);
            }
            if simpler.games >= games {
                return Ok((simpler.shortfall <= as_near).then_some(index));
            }
            if !self.race(&[index], u64::MAX, self.budget)? {
                return Ok(None);
            }
        }
    }

    /// If nothing meets the goals with room to spare, plays on with those that may meet them
    /// narrowly. That takes up to half of what is left, since the final check will need as much.
    fn settle_close_calls(&mut self) -> Result<()> {
        let tune = self.tune;
        let limit = self.spent().midpoint(tune.budget);
        let mut is_open = self.leader().is_none();
        while is_open {
            let close_calls = self.close_calls();
            let sure = close_calls
                .iter()
                .filter(|&&index| tune.clearance(&self.candidates[index]) >= SURE);
            let cheapest_sure = sure.min_by_key(|&&index| self.candidates[index].cost);
            self.answer = cheapest_sure
                .or(close_calls.first())
                .copied()
                .or(self.answer);
            let round_budget = CLOSE_CALL_ROUND * tune.look_price(tune.games);
            let mut race = Race {
                last_look: u64::MAX,
                ..self.race_limits(round_budget, limit)
            };
            is_open = cheapest_sure.is_none() && race.round(self, &close_calls)?;
        }
        Ok(())
    }

    /// Gives up to `size` new candidates their first looks. Returns whether there may be more.
    fn explore(&mut self, size: usize, limit: u64) -> Result<bool> {
        let space = &self.tune.space;
        let is_full = self.candidates.len() as u64 * self.tune.tables >= MOST_CANDIDATES
            || self.known.len() as u64 >= 10 * MOST_CANDIDATES;
        let size =
            size.min((limit.saturating_sub(self.spent()) / self.price_of_first_looks(1)) as usize);
        let interest = self.interest();
        if size == 0 || is_full || !self.cheapest_first.has_below(interest.ceiling) {
            return Ok(false);
        }
        self.runner.cancel.check()?;
        self.local_search
            .choose_parents(&self.candidates, interest.ceiling);
        let mut new = Vec::new();
        for proposal in 0..2 * PROPOSALS_PER_CANDIDATE * size {
            if new.len() == size || !self.cheapest_first.has_below(interest.ceiling) {
                break;
            }
            // A third come in order of cost, and all the rest once the local search runs dry.
            let is_local = new.len() < size * 2 / 3 && proposal < PROPOSALS_PER_CANDIDATE * size;
            let offsets = if is_local {
                Some(self.local_search.propose())
            } else {
                self.cheapest_first.next(space)
            };
            let Some(offsets) = offsets.filter(|offsets| !self.known.contains(offsets)) else {
                continue;
            };
            let is_wanted = self.is_worth_trying(&offsets, space.cost(&offsets), &interest);
            if is_wanted || !is_local {
                self.known.insert(offsets.clone());
            }
            if is_wanted {
                new.extend(self.tune.candidate(offsets));
            }
        }
        self.enter(new, limit)?;
        Ok(true)
    }

    /// Gives the candidate at `offsets` its first look, unless it is invalid or already known.
    fn enter_if_new(&mut self, offsets: Offsets) -> Result<()> {
        if !self.known.insert(offsets.clone()) {
            return Ok(());
        }
        self.enter(Vec::from_iter(self.tune.candidate(offsets)), self.budget)
    }

    /// Gives each new candidate its first look, and keeps those that the budget could pay for.
    /// Players who adapt go on from the training of the nearest earlier candidate.
    fn enter(&mut self, mut new: Vec<Candidate>, limit: u64) -> Result<()> {
        for candidate in new.iter_mut().filter(|_| self.tune.adapts()) {
            let earlier = self.candidates.iter();
            if let Some(nearest) =
                earlier.min_by_key(|other| steps_between(&other.offsets, &candidate.offsets))
            {
                for (own, theirs) in candidate.tables.iter_mut().zip(&nearest.tables) {
                    own.adapted.clone_from(&theirs.adapted);
                }
            }
        }
        let first = self.candidates.len();
        self.candidates.extend(new);
        let played = self.race(&Vec::from_iter(first..self.candidates.len()), 0, limit);
        self.candidates.retain(|candidate| candidate.games > 0);
        played.map(drop)
    }

    /// Runs one round of a race among `ranking`. Returns whether any candidate played.
    fn race(&mut self, ranking: &[usize], round_budget: u64, limit: u64) -> Result<bool> {
        self.race_limits(round_budget, limit).round(self, ranking)
    }

    /// The limits of a race that keeps the games spent by the whole search within `limit`.
    fn race_limits(&self, round_budget: u64, limit: u64) -> Race {
        let budget = limit.saturating_sub(self.spent());
        Race {
            budget,
            round_budget,
            first_look: self.first_look,
            last_look: self.tune.last_look(),
        }
    }

    /// Those of the candidates that have had fewer games than the final check.
    fn short_of_a_check(&self, candidates: impl IntoIterator<Item = usize>) -> Vec<usize> {
        candidates
            .into_iter()
            .filter(|&index| self.candidates[index].games < self.tune.games)
            .collect()
    }

    /// The games that make `percent` per cent of the search's budget.
    fn percent(&self, percent: u64) -> u64 {
        self.budget - self.budget / 100 * (100 - percent)
    }

    fn price_of_first_looks(&self, count: usize) -> u64 {
        count as u64 * self.tune.look_price(self.first_look)
    }

    fn largest_round(&self) -> usize {
        let affordable = self.budget / self.price_of_first_looks(1) / FEWEST_ROUNDS;
        (affordable as usize).clamp(SMALLEST_ROUND, LARGEST_ROUND)
    }

    /// Tells the observer how the best candidate so far does on each goal.
    fn publish(&self) {
        self.runner.publish(|| {
            let Some(best) = self.best() else {
                return Default::default();
            };
            let best = &self.candidates[best];
            let mut figures = Vec::new();
            for JudgedGoal {
                goal,
                unit,
                estimate,
                ..
            } in best.goals.iter().cloned()
            {
                figures.push(Figure {
                    name: goal,
                    meaning: Default::default(),
                    unit,
                    estimate,
                });
            }
            (
                overrides_text(&self.tune.space.overrides(&best.offsets)),
                Figures(figures),
            )
        });
    }
}

impl Evaluator for TuneSearch<'_> {
    fn trials(&self, candidate: usize) -> u64 {
        self.candidates[candidate].games
    }

    fn price(&self, look: Look) -> u64 {
        self.tune
            .price(&self.candidates[look.candidate], look.trials)
    }

    fn evaluate(&mut self, looks: &[Look]) -> Result<()> {
        let played = self.runner.each(looks.len(), |index| {
            let Look { candidate, trials } = looks[index];
            self.tune
                .look_at(&self.candidates[candidate], trials, self.runner)
        });
        for (look, candidate) in looks.iter().zip(played) {
            self.candidates[look.candidate] = candidate?;
        }
        Ok(())
    }
}

fn steps_between(a: &[i64], b: &[i64]) -> u128 {
    a.iter()
        .zip(b)
        .map(|(a, b)| u128::from(a.abs_diff(*b)))
        .sum()
}
