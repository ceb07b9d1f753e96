//! The orders that the search ranks its candidates in. Each method names candidates by their
//! indexes, and lists them best first.

use std::cmp::Reverse;

use super::candidate::Candidate;
use super::evidence::SURE;
use super::search::TuneSearch;
use super::space::{Cost, changed_keys};
use crate::stats::Verdict;

/// The most runners-up of one kind that a result lists. A judgement.
const MOST_RUNNERS_UP: usize = 4;
/// The most listed ways to meet the goals that change the same keys. A judgement.
const MOST_WAYS_PER_KEY_SET: usize = 3;
/// The most listed candidates that are cheaper than the answer but too close to call. A judgement.
const MOST_CLOSE_CALLS: usize = 2;

/// Says which changes are still worth trying.
pub(super) struct Interest {
    /// A change must cost less than this.
    pub ceiling: Option<Cost>,
    /// The answer and its runners-up. It is empty until there is an answer.
    ways: Vec<usize>,
}

impl TuneSearch<'_> {
    /// The answer, or else the leader, or else the nearest miss so far.
    pub fn best(&self) -> Option<usize> {
        self.answer
            .or(self.leader())
            .or_else(|| self.nearest().first().copied())
    }

    /// The cheapest candidate that meets the goals.
    pub fn leader(&self) -> Option<usize> {
        self.cheapest(|one| one.verdict == Verdict::Met)
    }

    /// The cheapest candidate that met the goals, but only through a habit of the players.
    pub fn cheapest_through_habit(&self) -> Option<usize> {
        self.cheapest(|one| one.met_through_habit)
    }

    /// The answer, then the cheapest candidates that meet the goals in a way of their own.
    pub fn ways(&self) -> Vec<usize> {
        let mut meeting = self.all(|one| one.verdict == Verdict::Met);
        meeting.sort_by_key(|&index| (Some(index) != self.answer, self.candidates[index].cost));
        let mut ways = Vec::new();
        for index in meeting {
            let Candidate { offsets, cost, .. } = &self.candidates[index];
            if ways.len() <= MOST_RUNNERS_UP && self.is_new_way(offsets, *cost, &ways) {
                ways.push(index);
            }
        }
        ways
    }

    pub fn interest(&self) -> Interest {
        let ways = if self.answer.is_some() {
            self.ways()
        } else {
            Vec::new()
        };
        let to_beat = if self.answer.is_some() {
            ways.get(MOST_RUNNERS_UP).copied()
        } else {
            self.leader()
        };
        Interest {
            ceiling: to_beat.map(|index| self.candidates[index].cost),
            ways,
        }
    }

    /// Before there is an answer, any change below the ceiling is worth trying. Afterwards, only
    /// one that could be a runner-up is.
    pub fn is_worth_trying(
        &self,
        offsets: &[i64],
        cost: Cost,
        Interest { ceiling, ways }: &Interest,
    ) -> bool {
        ceiling.is_none_or(|ceiling| cost < ceiling)
            && ways.first().is_none_or(|&answer| {
                cost >= self.candidates[answer].cost && self.is_new_way(offsets, cost, ways)
            })
    }

    /// The candidates that need no habit, by how near they surely come to the goals.
    pub fn nearest(&self) -> Vec<usize> {
        let mut nearest = self.all(|one| one.habit.is_none());
        nearest.sort_by_key(|&index| self.candidates[index].cost);
        self.lowest_first(nearest, Candidate::shortfall_at_worst)
    }

    /// The candidates that more games could show to be the nearest.
    pub fn maybe_nearest(&self) -> Vec<usize> {
        let to_beat = self
            .candidates
            .iter()
            .map(Candidate::shortfall_at_worst)
            .fold(f64::INFINITY, f64::min);
        let open = self.all(|one| {
            one.habit.is_none() && one.games < self.tune.games && one.shortfall_at_best() < to_beat
        });
        self.lowest_first(open, Candidate::shortfall_at_best)
    }

    /// The candidates of interest whose verdict is still open. They are ranked by their chance
    /// times what they would save, over the root of the games that a further look would take.
    pub fn doubtful(&self) -> Vec<usize> {
        let interest = self.interest();
        let doubtful = self.all(|one| {
            one.verdict == Verdict::Unclear
                && one.games < self.tune.last_look()
                && self.is_worth_trying(&one.offsets, one.cost, &interest)
        });
        self.lowest_first(doubtful, |one| {
            let saving = match interest.ceiling {
                Some(ceiling) => ceiling.weight() - one.cost.weight(),
                None => 1.0 / (1.0 + one.cost.weight()),
            };
            -one.chance * saving / (one.games as f64).sqrt()
        })
    }

    /// The candidates that have had a final check's games and do not surely miss, by clearance.
    pub fn close_calls(&self) -> Vec<usize> {
        let open = self.all(|one| one.games >= self.tune.games && self.tune.clearance(one) > -SURE);
        self.lowest_first(open, |one| -self.tune.clearance(one))
    }

    /// If `best` meets the goals: cheaper candidates that were too close to call, and then other
    /// ways to meet the goals. Otherwise the next nearest misses.
    pub fn runners_up(&self, best: usize) -> Vec<Candidate> {
        let mut listed;
        if self.candidates[best].verdict == Verdict::Met {
            let cost = self.candidates[best].cost;
            listed = self.all(|one| {
                one.cost < cost && one.shortfall == 0.0 && one.verdict == Verdict::Unclear
            });
            listed.sort_by_key(|&index| {
                (
                    Reverse(self.candidates[index].games),
                    self.candidates[index].cost,
                )
            });
            listed.truncate(MOST_CLOSE_CALLS);
            listed.extend(self.ways());
        } else {
            listed = self.nearest();
            // A key without effect would otherwise fill the list with copies.
            listed.dedup_by_key(|index| self.candidates[*index].shortfall);
            listed.truncate(MOST_RUNNERS_UP + 1);
        }
        listed.retain(|&index| index != best);
        listed
            .iter()
            .map(|&index| self.candidates[index].clone())
            .collect()
    }

    fn all(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        (0..self.candidates.len())
            .filter(|&index| is_wanted(&self.candidates[index]))
            .collect()
    }

    fn cheapest(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Option<usize> {
        self.all(is_wanted)
            .into_iter()
            .min_by_key(|&index| self.candidates[index].cost)
    }

    fn lowest_first(&self, indexes: Vec<usize>, key: impl Fn(&Candidate) -> f64) -> Vec<usize> {
        let mut keyed: Vec<_> = indexes
            .into_iter()
            .map(|index| (key(&self.candidates[index]), index))
            .collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, index)| index).collect()
    }

    /// Whether a change would add something to the list of `ways`. It does not if it changes the
    /// keys of a cheaper way and more, or if enough cheaper ways change the same keys.
    fn is_new_way(&self, offsets: &[i64], cost: Cost, ways: &[usize]) -> bool {
        let mut with_same_keys = 0;
        for &index in ways {
            let way = &self.candidates[index];
            if way.cost <= cost
                && changed_keys(&way.offsets)
                    .iter()
                    .all(|&key| offsets[key] != 0)
            {
                if way.cost.keys < cost.keys {
                    return false;
                }
                with_same_keys += 1;
            }
        }
        with_same_keys < MOST_WAYS_PER_KEY_SET
    }
}
