//! What would do it, when no candidate meets all the goals: which goals conflict, and how far each
//! would have to ease.

use super::candidate::Candidate;
use super::search::TuneSearch;
use crate::error::Result;
use crate::stats::Verdict;

/// How many candidates play in each round of a race for one end of the trade-off. We chose these by
/// judgement, and did not measure them.
const FIELD_BY_ROUND: [usize; 9] = [16, 8, 6, 4, 3, 2, 2, 1, 1];
/// In such a race, a miss of a goal that must be met weighs this many times as much as another.
const WEIGHT_OF_FIRM_GOAL: f64 = 100.0;
/// The most candidates on the line of a chart of the trade-off, and the most beside it. More could
/// not be told apart.
const MOST_POINTS: usize = 24;
/// A candidate's figures are quoted only if it has played the games of the final check divided by
/// this, or as many as any candidate has.
const QUOTED_GAMES_DIVISOR: u64 = 32;

/// What the candidates show about goals that cannot all be met.
#[derive(Default)]
pub(crate) struct TradeOff {
    /// The indexes of the two goals that conflict most. It is `None` if no goal stands in another's
    /// way.
    pub conflict: Option<[usize; 2]>,
    /// Candidates to chart for those two goals, each with whether no other does better on both.
    pub points: Vec<(Candidate, bool)>,
    /// For each goal: of the candidates that meet all the others, the one that comes nearest to it.
    pub easings: Vec<Option<Candidate>>,
    /// For each goal: of the candidates that meet it, the one that comes nearest to the others.
    pub keepers: Vec<Option<Candidate>>,
}

impl TuneSearch<'_> {
    /// Gives more games to the candidates at the ends of the trade-off, and sums it up.
    pub fn find_trade_off(&mut self) -> Result<TradeOff> {
        let goals = self.tune.scenario.goals.len();
        let share = self.budget.saturating_sub(self.games_spent()) / (2 * goals as u64 + 1);
        for goal in (0..goals).filter(|_| goals > 1) {
            self.race_by(|one| weighted_miss(one, |other| other != goal), share)?;
            self.race_by(|one| weighted_miss(one, |other| other == goal), share)?;
        }

        let most_games = self.candidates.iter().map(|one| one.games).max();
        let enough = (self.tune.games / QUOTED_GAMES_DIVISOR).min(most_games.unwrap_or(0));
        let quoted = self.indexes_where(|one| one.is_in_play() && one.games >= enough);
        let mut trade_off = TradeOff::default();
        for goal in 0..goals {
            let easing = self.best_that_meets(&quoted, |other| other != goal);
            trade_off.easings.push(easing);
            let keeper = self.best_that_meets(&quoted, |other| other == goal);
            trade_off.keepers.push(keeper);
        }
        trade_off.conflict = self.worst_conflict(&quoted);
        if let Some(pair) = trade_off.conflict {
            trade_off.points = self.points_to_chart(quoted, pair);
        }
        Ok(trade_off)
    }

    /// Races the candidates with the lowest `rank`, on at most `games` games.
    fn race_by(&mut self, rank: impl Fn(&Candidate) -> f64, games: u64) -> Result<()> {
        let limit = self.games_spent() + games;
        for size in FIELD_BY_ROUND {
            let mut field = self.lowest_first(self.indexes_where(Candidate::is_in_play), &rank);
            field.truncate(size);
            field.retain(|&index| self.candidates[index].games < self.tune.games);
            self.run_race_round(&field, u64::MAX, limit)?;
        }
        Ok(())
    }

    /// Of the candidates `among` that meet each goal for which `must_meet` holds, the one that
    /// comes nearest to the rest.
    fn best_that_meets(
        &self,
        among: &[usize],
        must_meet: impl Fn(usize) -> bool,
    ) -> Option<Candidate> {
        let mut meeting = among.to_vec();
        meeting.retain(|&index| {
            let mut goals = self.candidates[index].goals.iter().enumerate();
            goals.all(|(goal, judged)| !must_meet(goal) || judged.verdict == Verdict::Met)
        });
        meeting.sort_by_key(|&index| self.candidates[index].cost);
        let best = *self
            .lowest_first(meeting, Candidate::shortfall_at_worst)
            .first()?;
        Some(self.candidates[best].clone())
    }

    /// The two goals that are missed by the most together, beyond what each is missed by alone.
    fn worst_conflict(&self, among: &[usize]) -> Option<[usize; 2]> {
        let least_miss = |goals: &[usize]| {
            let misses = among.iter().map(|&index| {
                let misses = &self.candidates[index].misses;
                goals
                    .iter()
                    .map(|&goal| misses[goal].shortfall)
                    .sum::<f64>()
            });
            misses.fold(f64::INFINITY, f64::min)
        };
        let mut worst = None;
        let mut most = 0.0;
        for second in 0..self.tune.scenario.goals.len() {
            for first in 0..second {
                let conflict =
                    least_miss(&[first, second]) - least_miss(&[first]) - least_miss(&[second]);
                if conflict > most {
                    most = conflict;
                    worst = Some([first, second]);
                }
            }
        }
        worst
    }

    /// The candidates that no other beats on both goals of `pair`, and the best-played of the rest.
    /// Each figure is taken at the worse end of its interval, so that a lucky few games do not
    /// count.
    fn points_to_chart(&self, among: Vec<usize>, pair: [usize; 2]) -> Vec<(Candidate, bool)> {
        let overshoot = |one: &Candidate, goal: usize| {
            let estimate = one.goals[goal].estimate;
            let past = |end| self.tune.scenario.goals[goal].distance_past_bound(end);
            past(estimate.low).max(past(estimate.high))
        };
        let by_second = self.lowest_first(among, |one| overshoot(one, pair[1]));
        let mut frontier = Vec::new();
        let mut others = Vec::new();
        let mut least = f64::INFINITY;
        for index in self.lowest_first(by_second, |one| overshoot(one, pair[0])) {
            let second = overshoot(&self.candidates[index], pair[1]);
            if second < least {
                least = second;
                frontier.push(index);
            } else {
                others.push(index);
            }
        }
        let mut points = Vec::new();
        for (indexes, is_frontier) in [(frontier, true), (others, false)] {
            let best_played = self.lowest_first(indexes, |one| -(one.games as f64));
            for &index in best_played.iter().take(MOST_POINTS) {
                points.push((self.candidates[index].clone(), is_frontier));
            }
        }
        points
    }
}

/// The candidate's misses of the goals, of which those that it `must_meet` weigh far more. Each is
/// taken one standard error worse than measured.
fn weighted_miss(candidate: &Candidate, must_meet: impl Fn(usize) -> bool) -> f64 {
    let mut total = 0.0;
    for (goal, miss) in candidate.misses.iter().enumerate() {
        let weight = if must_meet(goal) {
            WEIGHT_OF_FIRM_GOAL
        } else {
            1.0
        };
        total += weight * miss.at_worst;
    }
    total
}
