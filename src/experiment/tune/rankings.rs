//! The orders that the search ranks its candidates in. Each method names candidates by their
//! indexes, and lists them best first.

use std::cmp::Reverse;

use super::candidate::Candidate;
use super::evidence::SURE_WIDTH_FACTOR;
use super::search::TuneSearch;
use super::space::{ChangeSize, changed_keys};
use crate::stats::Verdict;
use crate::study::overrides_text;
use crate::text::counted;

/// `tune` lists at most this many other changes that meet the goals or, if none does, this many
/// further near misses. We chose this value by judgement, and did not measure it.
const MOST_RUNNERS_UP: usize = 4;
/// Among the changes that `tune` lists as meeting the goals, at most this many change the same set
/// of keys. We chose this value by judgement, and did not measure it.
const MOST_SOLUTIONS_PER_KEY_SET: usize = 3;
/// `tune` lists at most this many candidates that are smaller changes than its answer, but whose
/// verdict stayed unclear. We chose this value by judgement, and did not measure it.
const MOST_UNCLEAR_RUNNERS_UP: usize = 2;

/// Says which changes are still worth trying.
pub(super) struct WorthTryingFilter {
    /// Only a change smaller than this is worth trying. If `None`, any size is.
    pub ceiling: Option<ChangeSize>,
    /// The indexes of the chosen answer and of the other candidates to list as meeting the goals.
    /// It is empty until the search has chosen an answer.
    solutions: Vec<usize>,
}

impl TuneSearch<'_> {
    /// The index of the best candidate so far: the chosen answer, or else the smallest change that
    /// meets the goals, or else the candidate closest to meeting them.
    pub fn best(&self) -> Option<usize> {
        self.answer
            .or(self.smallest_passing_change())
            .or_else(|| self.closest_to_goals().first().copied())
    }

    /// The index of the candidate that meets the goals with the smallest change.
    pub fn smallest_passing_change(&self) -> Option<usize> {
        self.smallest_change_where(|one| one.verdict == Verdict::Met)
    }

    /// The index of the smallest change that met the goals, but only through a habit of the
    /// players.
    pub fn smallest_change_passing_by_habit(&self) -> Option<usize> {
        self.smallest_change_where(|one| one.met_through_habit)
    }

    /// The indexes of the candidates to list as meeting the goals: the chosen answer first, then
    /// the smallest other changes. Leaves out a change that merely adds keys to a smaller listed
    /// one.
    pub fn solutions(&self) -> Vec<usize> {
        let mut meeting = self.indexes_where(|one| one.verdict == Verdict::Met);
        meeting.sort_by_key(|&index| (Some(index) != self.answer, self.candidates[index].cost));
        let mut solutions = Vec::new();
        for index in meeting {
            let Candidate { offsets, cost, .. } = &self.candidates[index];
            if solutions.len() <= MOST_RUNNERS_UP
                && self.is_distinct_solution(offsets, *cost, &solutions)
            {
                solutions.push(index);
            }
        }
        solutions
    }

    pub fn worth_trying_filter(&self) -> WorthTryingFilter {
        let solutions = if self.answer.is_some() {
            self.solutions()
        } else {
            Vec::new()
        };
        let to_beat = if self.answer.is_some() {
            solutions.get(MOST_RUNNERS_UP).copied()
        } else {
            self.smallest_passing_change()
        };
        WorthTryingFilter {
            ceiling: to_beat.map(|index| self.candidates[index].cost),
            solutions,
        }
    }

    /// Whether the change at `offsets`, whose size is `cost`, is worth playing. It must be smaller
    /// than `ceiling`. Once the search has chosen an answer, the change must also qualify as a
    /// runner-up.
    pub fn is_worth_trying(
        &self,
        offsets: &[i64],
        cost: ChangeSize,
        WorthTryingFilter { ceiling, solutions }: &WorthTryingFilter,
    ) -> bool {
        ceiling.is_none_or(|ceiling| cost < ceiling)
            && solutions.first().is_none_or(|&answer| {
                cost >= self.candidates[answer].cost
                    && self.is_distinct_solution(offsets, cost, solutions)
            })
    }

    /// The indexes of the candidates that are still in play, closest to the goals
    /// first. Each distance is taken one standard error worse than measured, so that luck counts
    /// for less.
    pub fn closest_to_goals(&self) -> Vec<usize> {
        let mut nearest = self.indexes_where(Candidate::is_in_play);
        nearest.sort_by_key(|&index| self.candidates[index].cost);
        self.lowest_first(nearest, Candidate::shortfall_at_worst)
    }

    /// The indexes of the candidates that, within sampling error, could be the closest to the
    /// goals, and that have played fewer games than the final check. The most promising comes
    /// first.
    pub fn possibly_closest_to_goals(&self) -> Vec<usize> {
        let to_beat = self
            .candidates
            .iter()
            .map(Candidate::shortfall_at_worst)
            .fold(f64::INFINITY, f64::min);
        let open = self.indexes_where(|one| {
            one.is_in_play() && one.games < self.tune.games && one.shortfall_at_best() < to_beat
        });
        self.lowest_first(open, Candidate::shortfall_at_best)
    }

    /// The indexes of the candidates whose verdict is unclear and that could still improve the
    /// result, most promising first. The rank is the probability of meeting the goals, times how
    /// much smaller the change is than the one to beat, divided by the square root of the games
    /// played.
    pub fn promising_unclear_candidates(&self) -> Vec<usize> {
        let interest = self.worth_trying_filter();
        let doubtful = self.indexes_where(|one| {
            one.verdict == Verdict::Unclear
                && one.games < self.most_games_per_candidate
                && self.is_worth_trying(&one.offsets, one.cost, &interest)
        });
        self.lowest_first(doubtful, |one| {
            let saving = match interest.ceiling {
                Some(ceiling) => ceiling.as_number() - one.cost.as_number(),
                None => 1.0 / (1.0 + one.cost.as_number()),
            };
            -one.chance * saving / (one.games as f64).sqrt()
        })
    }

    /// The indexes of the candidates that have played as many games as the final check and do not
    /// surely miss the goals. Those that meet the goals by the most margins of error come first.
    pub fn candidates_not_surely_missing(&self) -> Vec<usize> {
        let open = self.indexes_where(|one| {
            one.games >= self.tune.games
                && self.tune.room_in_margins_of_error(one) > -SURE_WIDTH_FACTOR
        });
        self.lowest_first(open, |one| -self.tune.room_in_margins_of_error(one))
    }

    /// The candidates to list beside the answer `best`. If `best` meets the goals, they are smaller
    /// changes whose verdict stayed unclear, then other changes that meet the goals. Otherwise they
    /// are the candidates that come next closest to the goals.
    pub fn runners_up(&self, best: usize) -> Vec<Candidate> {
        let mut listed;
        if self.candidates[best].verdict == Verdict::Met {
            let cost = self.candidates[best].cost;
            listed = self.indexes_where(|one| {
                one.cost < cost && one.shortfall == 0.0 && one.verdict == Verdict::Unclear
            });
            listed.sort_by_key(|&index| {
                (
                    Reverse(self.candidates[index].games),
                    self.candidates[index].cost,
                )
            });
            listed.truncate(MOST_UNCLEAR_RUNNERS_UP);
            listed.extend(self.solutions());
        } else {
            listed = self.closest_to_goals();
            // Drop candidates that are exactly as far from the goals as the one before. Otherwise
            // changes that differ only in a key with no effect would fill the list.
            listed.dedup_by_key(|index| self.candidates[*index].shortfall);
            listed.truncate(MOST_RUNNERS_UP + 1);
        }
        listed.retain(|&index| index != best);
        listed
            .iter()
            .map(|&index| self.candidates[index].clone())
            .collect()
    }

    /// Says that some candidates were passed over because the game failed in play, if any were.
    pub fn failure_warning(&self) -> Option<String> {
        let failed = self.indexes_where(|one| one.failure.is_some()).len();
        let smallest = &self.candidates[self.smallest_change_where(|one| one.failure.is_some())?];
        Some(format!(
            "passed over {} with which the game fails; the smallest is `{}`: {}",
            counted(failed as u64, "change"),
            overrides_text(&self.tune.space.overrides(&smallest.offsets)),
            smallest.failure.as_ref()?
        ))
    }

    pub fn indexes_where(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Vec<usize> {
        (0..self.candidates.len())
            .filter(|&index| is_wanted(&self.candidates[index]))
            .collect()
    }

    fn smallest_change_where(&self, is_wanted: impl Fn(&Candidate) -> bool) -> Option<usize> {
        self.indexes_where(is_wanted)
            .into_iter()
            .min_by_key(|&index| self.candidates[index].cost)
    }

    pub fn lowest_first(&self, indexes: Vec<usize>, key: impl Fn(&Candidate) -> f64) -> Vec<usize> {
        let mut keyed: Vec<_> = indexes
            .into_iter()
            .map(|index| (key(&self.candidates[index]), index))
            .collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, index)| index).collect()
    }

    /// Whether the change at `offsets` differs enough from `solutions`, the candidates already
    /// listed as meeting the goals. It does not if it changes all the keys of a smaller solution
    /// and more, or if enough smaller solutions change exactly the same keys.
    fn is_distinct_solution(&self, offsets: &[i64], cost: ChangeSize, solutions: &[usize]) -> bool {
        let mut with_same_keys = 0;
        for &index in solutions {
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
        with_same_keys < MOST_SOLUTIONS_PER_KEY_SET
    }
}
