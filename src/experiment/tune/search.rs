//! The stages of `tune`'s search. Each is a race among the candidates, with a ranking of its own.
//!
//! A *candidate* is a change to the varied keys, and its *cost* is the size of that change. The
//! *leader* is the cheapest candidate that meets the goals so far. A candidate is *doubtful* while
//! its verdict is unclear. The *final check* replays the answer on fresh games afterwards.
//!
//! New candidates have two sources. One lists every combination of values in order of cost, which
//! in a small space rules out everything cheaper than the answer. The other is a local search,
//! which builds on the candidates that have come closest. If these two find nothing early in a
//! large space, `evolve.rs` takes over for a while.
//!
//! We chose this file's constants by judgement. The tests compare the search's answers with those
//! of exhaustive sweeps.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::candidate::Candidate;
use super::evidence::SURE_WIDTH_FACTOR;
use super::local_search::LocalSearch;
use super::problem::Tune;
use super::space::{KeyOffsets, SmallestChangesFirst};
use crate::engine::Runner;
use crate::error::Result;
use crate::search::{Evaluator, Look, Race};
use crate::stats::{Figure, Verdict};
use crate::study::overrides_text;

/// The search first plays the game with no key changed, and stops doing so once this percentage of
/// its budget is spent.
const UNCHANGED_GAME_BUDGET_PERCENT: u64 = 10;
/// In a large space, the search looks for a change of a few keys on this percentage of its budget,
/// before it turns to the evolution.
const SMALL_CHANGES_FIRST_BUDGET_PERCENT: u64 = 3;
/// The search tries new candidates until this percentage of its budget is spent.
const NEW_CANDIDATES_UNTIL_BUDGET_PERCENT: u64 = 80;
/// While no candidate meets the goals, candidates with unclear verdicts get more games until this
/// percentage of the search's budget is spent. The rest goes to finding the nearest miss.
const RETEST_UNCLEAR_UNTIL_BUDGET_PERCENT: u64 = 85;
/// Once some candidate meets the goals, smaller changes with unclear verdicts get more games until
/// this percentage of the search's budget is spent.
const RETEST_SMALLER_CHANGES_UNTIL_BUDGET_PERCENT: u64 = 93;
/// The smallest change that meets the goals gets more games, to confirm that it does, until this
/// percentage of the search's budget is spent.
const CONFIRM_BEST_UNTIL_BUDGET_PERCENT: u64 = 96;

/// The search leaves the budget divided by this for the final check, in case it needs extra games.
const FINAL_CHECK_BUDGET_DIVISOR: u64 = 6;
/// While new candidates are being tried, one gets at most the budget divided by this, or twice the
/// games of the final check if that is more.
const CANDIDATE_BUDGET_DIVISOR: u64 = 36;
/// After that, a candidate gets at most the games that are left divided by this. The final check of
/// a close call plays twice a candidate's games under both the old rules and the new, so it can
/// still be paid for.
const LAST_LOOKS_BUDGET_DIVISOR: u64 = 5;

/// In deciding whether a close call is worth more games, its figures are taken to be this many
/// margins of error better than they look.
const BAD_LUCK_IN_MARGINS: f64 = 0.2;

/// A new candidate first plays the games of `tune`'s final check divided by this. Doubling its
/// games nine times then brings it up to the final check's number.
const FIRST_LOOK_GAMES_DIVISOR: u64 = 400;
/// If players are retrained for each candidate, a new candidate first plays the final check's games
/// divided by this. The training is sized from those games, so fewer would leave it too short.
const FIRST_LOOK_GAMES_DIVISOR_IF_ADAPTING: u64 = 16;
/// A new candidate first plays at least this many games, or an eighth of the games of `tune`'s
/// final check if that is fewer.
const FEWEST_FIRST_LOOK_GAMES: u64 = 100;
/// The games that a new candidate first plays are capped, so that the budget pays for trying at
/// least this many candidates.
const FEWEST_AFFORDABLE_CANDIDATES: u64 = 100;
/// New candidates get more games if a goal takes many games to judge, but only so far that the
/// budget still pays for trying this many candidates.
const FEWEST_CANDIDATES_WITH_LONGER_LOOKS: u64 = 2000;
/// The search tries at most this many candidates, since its memory and bookkeeping grow with their
/// number. A budget that would pay for more gives each new candidate more games instead.
const MOST_CANDIDATES: u64 = 100_000;
/// In a large space, first looks are so long that the budget pays for this many at most. With
/// shorter ones, setting a candidate up takes longer than playing it.
const MOST_CANDIDATES_IN_LARGE_SPACE: u64 = 16_000;

/// The search's first round tries this many new candidates. The number is small so that little is
/// wasted if a tiny change already meets the goals.
const FEWEST_NEW_CANDIDATES_PER_ROUND: usize = 8;
/// Each round of the search tries more new candidates than the last, up to this many.
const MOST_NEW_CANDIDATES_PER_ROUND: usize = 1024;
/// The number of new candidates per round is capped, so that the budget pays for this many rounds.
const FEWEST_AFFORDABLE_ROUNDS: u64 = 300;
/// For each new candidate that a round wants, the local search and the listing by size of change
/// may each make about this many proposals. Many proposals are invalid or were tried already.
const PROPOSALS_PER_CANDIDATE: usize = 30;
/// If no candidate meets the goals, those closest to the goals race to be the nearest miss. This is
/// how many play in each round. The numbers fall more slowly than by halves, since the best few are
/// the hardest to tell apart.
const NEAREST_MISS_CANDIDATES_BY_ROUND: [usize; 10] = [32, 16, 8, 6, 4, 3, 3, 2, 2, 2];
/// When the search gives more games to candidates that may narrowly meet the goals, one round may
/// spend this many times the games of `tune`'s final check.
const CLOSE_CALL_ROUND_GAMES_MULTIPLE: u64 = 8;

pub(super) struct TuneSearch<'a> {
    pub tune: &'a Tune,
    pub runner: &'a Runner,
    /// Every change to the keys that has played games. Index 0 is the game with no key changed.
    pub candidates: Vec<Candidate>,
    /// The index of the candidate that the search has settled on, once it has.
    pub answer: Option<usize>,
    /// The games that the search may play: `tune`'s budget, less what is left for the final check.
    pub budget: u64,
    /// At each table.
    pub most_games_per_candidate: u64,
    /// The games played so far in quick tests of whether a change works only through a habit of the
    /// players. These games count against the budget.
    pub glance_games: u64,
    /// The games played so far in full tests of whether a change works only through a habit of the
    /// players. These games do not count against the budget.
    pub full_test_games: u64,
    /// Whether the search ruled out every change smaller than its answer or, if no change met the
    /// goals, every change.
    pub is_thorough: bool,
    /// The games that the runner had played before the search began.
    games_before: u64,
    /// Every combination of the keys' values that has been considered, valid or not, so that none
    /// is tried twice.
    known: HashSet<KeyOffsets>,
    /// Where each combination that has played is in `candidates`.
    indexes: HashMap<KeyOffsets, usize>,
    cheapest_first: SmallestChangesFirst,
    local_search: LocalSearch<'a>,
    pub first_look: u64,
}

impl<'a> TuneSearch<'a> {
    /// The runner's games beyond `games_before` count against the budget.
    pub fn new(tune: &'a Tune, runner: &'a Runner, games_before: u64) -> Self {
        let mut first_look = (tune.games / FIRST_LOOK_GAMES_DIVISOR)
            .max(FEWEST_FIRST_LOOK_GAMES.min(tune.games / 8));
        first_look = first_look.min(tune.budget / tune.tables / FEWEST_AFFORDABLE_CANDIDATES);
        if tune.adapts() {
            let affordable =
                tune.budget / tune.games_to_try_new_candidate(FEWEST_AFFORDABLE_CANDIDATES);
            let least = first_look / FIRST_LOOK_GAMES_DIVISOR_IF_ADAPTING;
            first_look = (tune.games / FIRST_LOOK_GAMES_DIVISOR_IF_ADAPTING)
                .min(affordable)
                .max(least);
        }
        if tune.space.is_large() {
            first_look = first_look.max(tune.budget / tune.tables / MOST_CANDIDATES_IN_LARGE_SPACE);
        }
        Self {
            tune,
            runner,
            candidates: Vec::new(),
            answer: None,
            budget: tune.budget - tune.budget / FINAL_CHECK_BUDGET_DIVISOR,
            most_games_per_candidate: (tune.budget / tune.tables / CANDIDATE_BUDGET_DIVISOR)
                .max(2 * tune.games),
            glance_games: 0,
            full_test_games: 0,
            is_thorough: false,
            games_before,
            known: HashSet::new(),
            indexes: HashMap::new(),
            cheapest_first: SmallestChangesFirst::new(&tune.space),
            local_search: LocalSearch::new(&tune.space, tune.search_seed()),
            first_look: first_look
                .max(tune.budget / MOST_CANDIDATES)
                .clamp(1, tune.games),
        }
    }

    /// The games that have come out of the budget so far.
    pub fn games_spent(&self) -> u64 {
        self.runner.games_counted() - self.games_before - self.full_test_games
    }

    pub fn run(&mut self) -> Result<()> {
        self.play_unchanged()?;
        loop {
            if self.tune.space.is_large() {
                self.search_large_space()?;
            }
            self.find_smallest_passing_change(self.budget)?;
            self.settle_smaller_changes()?;
            self.is_thorough = !self
                .cheapest_first
                .has_smaller_than(self.worth_trying_filter().ceiling)
                && self.promising_unclear_candidates().is_empty();
            let has_leader = self.smallest_passing_change().is_some();
            if !has_leader {
                self.find_nearest_miss()?;
                self.settle_close_calls()?;
            }
            let Some(best) = self.best() else {
                return Ok(());
            };
            if self.is_rejected_by_full_habit_test(best)? {
                self.answer = None;
                continue;
            }
            self.answer = Some(best);
            let answer = &self.candidates[best];
            if has_leader && answer.habit.is_none() {
                return self.find_runners_up(best);
            }
            if self.tune.room_in_margins_of_error(answer) <= 0.0 {
                self.answer = self.smallest_change_passing_by_habit().or(self.answer);
            }
            return Ok(());
        }
    }

    /// A shorter search than [`Self::run`], which stops at a change that needs all of its keys. It
    /// does not rule out smaller ones, and lists no others. It first builds on `leads`.
    #[cfg(feature = "report")]
    pub fn find_any_small_change(&mut self, leads: &[KeyOffsets]) -> Result<()> {
        self.play_unchanged()?;
        if self.candidates.is_empty() {
            return Ok(());
        }
        self.build_on_leads(leads)?;
        if self.tune.space.is_large() {
            self.search_large_space()?;
        } else {
            self.find_smallest_passing_change(self.budget)?;
        }
        if self.smallest_passing_change().is_none() {
            self.find_nearest_miss()?;
        }
        Ok(())
    }

    /// Finds some change that meets the goals, and strips it of what it does not need.
    fn search_large_space(&mut self) -> Result<()> {
        let limit = self.games_spent() + self.percent_of_budget(SMALL_CHANGES_FIRST_BUDGET_PERCENT);
        self.find_smallest_passing_change(limit)?;
        self.evolve_until_goals_are_met()?;
        self.take_changes_back()
    }

    /// Spends what is left of the budget on the changes that are smaller than the leader, and were
    /// too close to call in the games that a candidate usually gets.
    fn settle_smaller_changes(&mut self) -> Result<()> {
        let left = self.tune.budget.saturating_sub(self.games_spent());
        let affordable = left / self.tune.tables / LAST_LOOKS_BUDGET_DIVISOR;
        if self.smallest_passing_change().is_none() || affordable <= self.most_games_per_candidate {
            return Ok(());
        }
        let usual = std::mem::replace(&mut self.most_games_per_candidate, affordable);
        let limit = self.games_spent().midpoint(self.budget);
        let mut settled = HashSet::new();
        while let Some(&index) = self.promising_unclear_candidates().iter().find(|&index| {
            self.candidates[*index].games >= self.tune.games && !settled.contains(index)
        }) {
            settled.insert(index);
            self.settle(index, limit)?;
        }
        self.most_games_per_candidate = usual;
        Ok(())
    }

    /// Plays the game with no key changed until its verdict on the goals is clear. If that takes
    /// many games, new candidates get more games too, or the local search would be steered by
    /// noise.
    fn play_unchanged(&mut self) -> Result<()> {
        let tune = self.tune;
        self.add_candidates(&[tune.space.zero_offsets()])?;
        let longest = (self.budget / tune.tables / FEWEST_CANDIDATES_WITH_LONGER_LOOKS)
            .clamp(self.first_look, tune.games);
        while let Some(unchanged) = self.candidates.first() {
            let is_open = unchanged.verdict == Verdict::Unclear && unchanged.games <= longest;
            if is_open {
                self.first_look = unchanged.games;
            }
            // If players adapt, every other candidate's training starts from the values learned in
            // the unchanged game. So that game is played, and its players trained, at full length.
            let is_undertrained = tune.adapts() && unchanged.games < tune.games;
            if !(is_open || is_undertrained)
                || !self.run_race_round(
                    &[0],
                    u64::MAX,
                    self.percent_of_budget(UNCHANGED_GAME_BUDGET_PERCENT),
                )?
            {
                break;
            }
        }
        Ok(())
    }

    /// Searches for the smallest change that meets the goals. Each round tries new candidates and
    /// gives more games to those with unclear verdicts, until no candidate is left to try or
    /// to retest, or the search has spent `limit` games or most of its budget.
    fn find_smallest_passing_change(&mut self, limit: u64) -> Result<()> {
        let mut size = FEWEST_NEW_CANDIDATES_PER_ROUND;
        while self.games_spent() < limit {
            self.publish();
            let had_leader = self.smallest_passing_change().is_some();
            let round_budget = self.price_of_first_looks(size);
            let mut has_played = self.try_new_candidates(
                size,
                self.percent_of_budget(NEW_CANDIDATES_UNTIL_BUDGET_PERCENT),
            )?;
            if !has_played {
                // No new candidate is left to try. The smallest change that meets the goals may
                // have been lucky, so it plays on until it has as many games as the final check.
                let leader = self.with_fewer_games_than_final_check(self.smallest_passing_change());
                has_played = self.run_race_round(
                    &leader,
                    u64::MAX,
                    self.percent_of_budget(CONFIRM_BEST_UNTIL_BUDGET_PERCENT),
                )?;
            } else if !had_leader {
                // No candidate meets the goals yet. Give more games to those that may be closest,
                // or the local search would build on candidates that were merely lucky in their
                // first few games.
                self.run_race_round(
                    &self.possibly_closest_to_goals(),
                    3 * round_budget,
                    self.percent_of_budget(NEW_CANDIDATES_UNTIL_BUDGET_PERCENT),
                )?;
            }
            let retest_limit = self.percent_of_budget(if had_leader {
                RETEST_SMALLER_CHANGES_UNTIL_BUDGET_PERCENT
            } else {
                RETEST_UNCLEAR_UNTIL_BUDGET_PERCENT
            });
            has_played |= self.run_race_round(
                &self.promising_unclear_candidates(),
                round_budget,
                retest_limit,
            )?;
            let was_set_aside = self.quick_test_all_for_habits(|search| {
                Vec::from_iter(search.smallest_passing_change())
            })?;
            if !has_played && !was_set_aside {
                break;
            }
            size = (size + size / 4).min(self.most_new_candidates_per_round());
        }
        Ok(())
    }

    /// Looks for changes other than `answer` that also meet the goals. This may play twice the
    /// final check's games or, in a small space, a quarter as many as the search has so far if that
    /// is more. New candidates are tried only during the first half of those games.
    fn find_runners_up(&mut self, answer: usize) -> Result<()> {
        let size = self.most_new_candidates_per_round();
        let mut extra = 2 * self.tune.games * self.tune.tables;
        if !self.tune.space.is_large() {
            extra = extra.max(self.games_spent() / 4);
        }
        let limit = self.budget.min(self.games_spent() + extra);
        let exploring_limit = self.games_spent().midpoint(limit);
        let mut has_played = self.candidates[answer].cost.keys > 0;
        while has_played {
            has_played = self.try_new_candidates(size, exploring_limit)?;
            has_played |= self.run_race_round(
                &self.promising_unclear_candidates(),
                self.price_of_first_looks(size),
                limit,
            )?;
            self.quick_test_all_for_habits(Self::solutions)?;
        }
        Ok(())
    }

    /// Chooses the answer when no candidate meets the goals. Races the candidates closest to the
    /// goals, on at most two thirds of the remaining budget. Then resets each key of the winner
    /// whose change brings it no closer to the goals.
    fn find_nearest_miss(&mut self) -> Result<()> {
        let tune = self.tune;
        let limit = self.budget - self.budget.saturating_sub(self.games_spent()) / 3;
        for field in NEAREST_MISS_CANDIDATES_BY_ROUND {
            self.run_race_round(
                &self.with_fewer_games_than_final_check(
                    self.closest_to_goals().into_iter().take(field),
                ),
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
            best = self
                .accept_if_as_near_to_goals(offsets, as_near, games)?
                .unwrap_or(best);
        }
        self.answer = self.smallest_passing_change().or(Some(best));
        Ok(())
    }

    /// Plays the candidate at `offsets` up to `games` games, and returns its index if its distance
    /// from the goals (`shortfall`) is at most `as_near`. Gives up early if that distance exceeds
    /// `as_near` by four standard errors.
    fn accept_if_as_near_to_goals(
        &mut self,
        offsets: KeyOffsets,
        as_near: f64,
        games: u64,
    ) -> Result<Option<usize>> {
        let Some(index) = self.add_candidates(&[offsets])?[0] else {
            return Ok(None);
        };
        loop {
            let simpler = &self.candidates[index];
            if !simpler.is_in_play() || simpler.shortfall - 4.0 * simpler.noise > as_near {
                return Ok(None);
            }
            if simpler.games >= games {
                return Ok((simpler.shortfall <= as_near).then_some(index));
            }
            if !self.run_race_round(&[index], u64::MAX, self.budget)? {
                return Ok(None);
            }
        }
    }

    /// If no candidate clearly meets the goals, gives more games to those that may meet them
    /// narrowly. This uses at most half of the remaining budget, since the final check will need as
    /// many games.
    fn settle_close_calls(&mut self) -> Result<()> {
        let tune = self.tune;
        let limit = self.games_spent().midpoint(tune.budget);
        let mut is_open = self.smallest_passing_change().is_none();
        while is_open {
            let close_calls = self.candidates_not_surely_missing();
            let sure = close_calls.iter().filter(|&&index| {
                tune.room_in_margins_of_error(&self.candidates[index]) >= SURE_WIDTH_FACTOR
            });
            let cheapest_sure = sure.min_by_key(|&&index| self.candidates[index].cost);
            self.answer = cheapest_sure
                .or(close_calls.first())
                .copied()
                .or(self.answer);
            let round_budget =
                CLOSE_CALL_ROUND_GAMES_MULTIPLE * tune.games_to_try_new_candidate(tune.games);
            let mut race = Race {
                last_look: u64::MAX,
                ..self.race_limits(round_budget, limit)
            };
            is_open = cheapest_sure.is_none() && race.run_round(self, &close_calls)?;
        }
        Ok(())
    }

    /// Proposes up to `size` new candidates and plays their first games, while the search's total
    /// games stay within `limit`. Returns false if there was no budget or candidate left to try.
    fn try_new_candidates(&mut self, size: usize, limit: u64) -> Result<bool> {
        let space = &self.tune.space;
        let is_full = self.candidates.len() as u64 * self.tune.tables >= MOST_CANDIDATES
            || self.known.len() as u64 >= 10 * MOST_CANDIDATES;
        let size = size.min(
            (limit.saturating_sub(self.games_spent()) / self.price_of_first_looks(1)) as usize,
        );
        let interest = self.worth_trying_filter();
        if size == 0 || is_full || !self.cheapest_first.has_smaller_than(interest.ceiling) {
            return Ok(false);
        }
        self.runner.cancel.check()?;
        self.local_search
            .choose_parents(&self.candidates, interest.ceiling);
        let known_before = self.known.len();
        let mut new = Vec::new();
        for proposal in 0..2 * PROPOSALS_PER_CANDIDATE * size {
            if new.len() == size || !self.cheapest_first.has_smaller_than(interest.ceiling) {
                break;
            }
            // The local search proposes two thirds of the new candidates. The others are the
            // smallest changes not yet tried, which also fill the round if the local search runs
            // out of proposals.
            let is_local = new.len() < size * 2 / 3 && proposal < PROPOSALS_PER_CANDIDATE * size;
            let offsets = if is_local {
                Some(self.local_search.propose())
            } else {
                self.cheapest_first.next(space)
            };
            let Some(offsets) = offsets.filter(|offsets| !self.known.contains(offsets)) else {
                continue;
            };
            let is_wanted = self.is_worth_trying(&offsets, space.change_size(&offsets), &interest);
            if is_wanted || !is_local {
                self.known.insert(offsets.clone());
            }
            if is_wanted {
                new.extend(self.tune.candidate(offsets));
            }
        }
        self.add_and_play_candidates(new, limit)?;
        Ok(self.known.len() > known_before || self.cheapest_first.has_room())
    }

    /// Gives each combination of `all` its first games, unless it has had them. Returns their
    /// indexes, with `None` for one that is forbidden or that the budget cannot pay for.
    pub fn add_candidates(&mut self, all: &[KeyOffsets]) -> Result<Vec<Option<usize>>> {
        let mut new = Vec::new();
        for offsets in all {
            if self.known.insert(offsets.clone()) {
                new.extend(self.tune.candidate(offsets.clone()));
            }
        }
        self.add_and_play_candidates(new, self.budget)?;
        let indexes = all.iter().map(|offsets| self.indexes.get(offsets).copied());
        Ok(indexes.collect())
    }

    pub fn has_played(&self, offsets: &KeyOffsets) -> bool {
        self.indexes.contains_key(offsets)
    }

    /// Adds the `new` candidates to the search and plays their first games, dropping any that would
    /// take the search's total games past `limit`. If players adapt, their training starts from the
    /// values learned for the most similar earlier candidate.
    fn add_and_play_candidates(&mut self, mut new: Vec<Candidate>, limit: u64) -> Result<()> {
        for candidate in new.iter_mut().filter(|_| self.tune.adapts()) {
            let earlier = self.candidates.iter();
            if let Some(nearest) =
                earlier.min_by_key(|other| steps_between(&other.offsets, &candidate.offsets))
            {
                candidate.start_training_from(nearest);
            }
        }
        let first = self.candidates.len();
        self.candidates.extend(new);
        let played = self.run_race_round(&Vec::from_iter(first..self.candidates.len()), 0, limit);
        self.candidates.retain(|candidate| candidate.games > 0);
        for (index, candidate) in self.candidates.iter().enumerate().skip(first) {
            self.indexes.insert(candidate.offsets.clone(), index);
        }
        played.map(drop)
    }

    /// Runs one round of a race among the candidates whose indexes `ranking` lists, best first. The
    /// search's total games stay within `limit`. Returns whether any candidate played.
    pub fn run_race_round(
        &mut self,
        ranking: &[usize],
        round_budget: u64,
        limit: u64,
    ) -> Result<bool> {
        self.race_limits(round_budget, limit)
            .run_round(self, ranking)
    }

    /// The limits of a race that keeps the games spent by the whole search within `limit`.
    fn race_limits(&self, round_budget: u64, limit: u64) -> Race {
        let budget = limit.saturating_sub(self.games_spent());
        Race {
            budget,
            round_budget,
            first_look: self.first_look,
            last_look: self.most_games_per_candidate,
        }
    }

    /// Like [`Self::add_candidates`], but plays each on to `games` games, if that keeps the
    /// search's total games within `limit`.
    pub fn play_all(
        &mut self,
        all: &[KeyOffsets],
        games: u64,
        limit: u64,
    ) -> Result<Vec<Option<usize>>> {
        let indexes = self.add_candidates(all)?;
        let played = Vec::from_iter(indexes.iter().flatten().copied());
        self.play_up_to(&played, games, limit)?;
        Ok(indexes)
    }

    /// Doubles a candidate's games until its verdict is clear, or until it stands so near a bound
    /// that all the games it can get would hardly show it to pass.
    pub fn settle(&mut self, index: usize, limit: u64) -> Result<()> {
        loop {
            let candidate = &self.candidates[index];
            let room = self.tune.room_in_margins_of_error(candidate) + BAD_LUCK_IN_MARGINS;
            let narrowing = (self.most_games_per_candidate as f64 / candidate.games as f64).sqrt();
            let has_hope = candidate.verdict == Verdict::Unclear && room * narrowing > 1.0;
            if !(has_hope && self.run_race_round(&[index], u64::MAX, limit)?) {
                break;
            }
        }
        self.quick_test_all_for_habits(|search| Vec::from_iter(search.smallest_passing_change()))?;
        self.publish();
        Ok(())
    }

    /// Plays the candidates with these `indexes` on until each has `games` games or more, as far as
    /// the search's total games stay within `limit`. Returns whether they all got there.
    pub fn play_up_to(&mut self, indexes: &[usize], games: u64, limit: u64) -> Result<bool> {
        let mut short = Vec::from_iter(BTreeSet::from_iter(indexes.iter().copied()));
        short.retain(|&index| {
            self.candidates[index].is_in_play() && self.candidates[index].games < games
        });
        let looks = Vec::from_iter(short.into_iter().map(|candidate| Look {
            candidate,
            trials: games,
        }));
        let price: u64 = looks.iter().map(|&look| self.price(look)).sum();
        let is_affordable = self.games_spent() + price <= limit;
        if is_affordable {
            self.evaluate(&looks)?;
        }
        Ok(is_affordable)
    }

    /// Keeps the indexes of those `candidates` that have played fewer games than `tune`'s final
    /// check.
    fn with_fewer_games_than_final_check(
        &self,
        candidates: impl IntoIterator<Item = usize>,
    ) -> Vec<usize> {
        candidates
            .into_iter()
            .filter(|&index| self.candidates[index].games < self.tune.games)
            .collect()
    }

    /// The games that make `percent` per cent of the search's budget.
    pub fn percent_of_budget(&self, percent: u64) -> u64 {
        self.budget - self.budget / 100 * (100 - percent)
    }

    pub fn price_of_first_looks(&self, count: usize) -> u64 {
        count as u64 * self.tune.games_to_try_new_candidate(self.first_look)
    }

    fn most_new_candidates_per_round(&self) -> usize {
        let affordable = self.budget / self.price_of_first_looks(1) / FEWEST_AFFORDABLE_ROUNDS;
        (affordable as usize).clamp(
            FEWEST_NEW_CANDIDATES_PER_ROUND,
            MOST_NEW_CANDIDATES_PER_ROUND,
        )
    }

    /// Publishes a progress update with the best candidate so far and its figure for each goal.
    pub fn publish(&self) {
        self.runner.publish(|| {
            let Some(best) = self.best() else {
                return Default::default();
            };
            let best = &self.candidates[best];
            (
                overrides_text(&self.tune.space.overrides(&best.offsets)),
                best.goals.iter().map(Figure::of_goal).collect(),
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
            .most_games_for_look(&self.candidates[look.candidate], look.trials)
    }

    fn evaluate(&mut self, looks: &[Look]) -> Result<()> {
        let played = self
            .runner
            .try_each_in_round(looks.len(), |index, runner| {
                let Look { candidate, trials } = looks[index];
                self.tune
                    .look_at(&self.candidates[candidate], trials, runner)
            })?;
        for (look, candidate) in looks.iter().zip(played) {
            self.candidates[look.candidate] = candidate;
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
