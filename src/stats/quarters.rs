//! Estimates a rate, such as the win rate, in the best and in the worst quarter of many groups of
//! players. An example is one group for each start square.
//!
//! The games cannot tell for sure which groups are the best, so two measurements bound each
//! quarter's rate. A quarter that is measured on the games that picked it looks too extreme, since
//! luck helped to pick it. One that is measured on other games looks too ordinary, since some picks
//! are wrong. The interval reaches from one measurement to the other.

use super::estimate::Estimate;
use super::groups::{Cycle, GroupTally, SignalGroups};
use super::signal::Signal;
use super::textbook::share_of;

/// For cross-validation, the deals are split into this many folds. The best and worst quarter of
/// the groups are picked on one fold and measured on the next. With only two folds, the
/// measurements would depend on each other.
const FOLDS: usize = 3;

/// Describes groups of players (such as by start square) whose best and worst quarter are to be
/// compared by a rate. The deals cycle through `boards` boards, each with `groups` groups.
#[derive(Debug, Clone)]
pub(crate) struct BestAndWorstQuarters {
    /// For each player, a formula over the row that gives twice the number of the player's group,
    /// plus 1 if the player had the event that the rate counts, such as a win.
    pub players: Vec<Signal>,
    groups: usize,
    boards: usize,
}

/// A number of players, and how many of them had a hit: the event that a rate counts, such as a
/// win.
#[derive(Clone, Copy, Default)]
struct HitCount {
    hits: u64,
    players: u64,
}

impl BestAndWorstQuarters {
    /// Each item of `players` is two formulas over the row: the number of the player's group, from
    /// 0, and whether the player had the event that the rate counts, such as a win.
    pub fn new(
        players: impl Iterator<Item = (Signal, Signal)>,
        groups: usize,
        boards: usize,
    ) -> Self {
        let players = players
            .map(|(group, hit)| group * Signal::constant(2) + hit)
            .collect();
        Self {
            players,
            groups,
            boards,
        }
    }

    /// The grouping that a tally must count so that the quarters can be estimated. `gap`, `rates`
    /// and `group_rate` take the resulting sums as their `tally`.
    pub fn signal_groups(&self, name: String) -> SignalGroups {
        let cycle = Cycle {
            deals: self.boards * FOLDS,
            groups: 2 * self.groups,
        };
        SignalGroups {
            name,
            players: self.players.clone(),
            cycle: Some(cycle),
        }
    }

    /// The rate in the best quarter of the groups minus the rate in the worst quarter. Both rates
    /// come from the same games, so the interval is a conservative one that holds for any
    /// correlation.
    pub fn gap(&self, tally: Option<&GroupTally>, games_per_deal: u64) -> Estimate {
        if self.groups == 1 {
            return Estimate::exact(0.0);
        }
        match tally.and_then(|tally| self.best_and_worst_rates(tally, games_per_deal)) {
            Some([best, worst]) if !best.value.is_nan() => {
                best.minus_conservative(&worst).map(|gap| gap.max(0.0))
            }
            _ => Estimate::UNDEFINED,
        }
    }

    /// The pooled rate of the quarter of the groups with the highest rates, and that of the quarter
    /// with the lowest. The quarters are picked on each board separately. Returns `None` if there
    /// is only one group.
    pub fn best_and_worst_rates(
        &self,
        tally: &GroupTally,
        games_per_deal: u64,
    ) -> Option<[Estimate; 2]> {
        if self.groups <= 1 {
            return None;
        }
        let mut by_board = Vec::new();
        let mut on_same_games = Vec::new();
        let mut on_other_games = Vec::new();
        let mut within_folds = RateSumsOfSquares::default();
        let mut total = RateSumsOfSquares::default();
        for board in 0..self.boards {
            let mut folds = vec![Vec::new(); FOLDS];
            let mut whole = Vec::new();
            for group in 0..self.groups {
                for (fold, groups) in folds.iter_mut().enumerate() {
                    groups.push(self.count_in_group(tally, board, fold, group));
                }
                whole.push(folds.iter().map(|groups| groups[group]).sum());
            }
            on_same_games.push(best_and_worst_quarter_counts(&whole, &whole));
            for fold in 0..FOLDS {
                on_other_games.push(best_and_worst_quarter_counts(
                    &folds[fold],
                    &folds[(fold + 1) % FOLDS],
                ));
            }
            let on_board: HitCount = whole.iter().copied().sum();
            within_folds.add(&folds.concat(), on_board.share());
            total.add(&whole, on_board.share());
            by_board.push(on_board);
        }
        let overall: HitCount = by_board.into_iter().sum();
        if overall.players == 0 {
            return Some([Estimate::UNDEFINED; 2]);
        }
        let real_share = total.true_share_of_spread(&within_folds);
        Some([0, 1].map(|end| {
            let extreme: HitCount = on_same_games.iter().map(|quarters| quarters[end]).sum();
            let ordinary: HitCount = on_other_games.iter().map(|quarters| quarters[end]).sum();
            let value = overall.share() + real_share * (extreme.share() - overall.share());
            let rates = [extreme, ordinary].map(|hits| match hits.players {
                // If no player was in the quarter's groups, its rate could be anything from 0 to 1.
                0 => Estimate::new(value, 0.0, 1.0),
                _ => hits.rate(games_per_deal),
            });
            Estimate::covering_both(value, rates)
        }))
    }

    /// The rate of one group on one board.
    pub fn group_rate(
        &self,
        tally: &GroupTally,
        board: usize,
        group: usize,
        games_per_deal: u64,
    ) -> Estimate {
        let hits: HitCount = (0..FOLDS)
            .map(|fold| self.count_in_group(tally, board, fold, group))
            .sum();
        hits.rate(games_per_deal)
    }

    fn count_in_group(
        &self,
        tally: &GroupTally,
        board: usize,
        fold: usize,
        group: usize,
    ) -> HitCount {
        let position = fold * self.boards + board;
        let without_hit = 2 * (position * self.groups + group);
        let hits = tally.numbered(without_hit + 1).players;
        HitCount {
            hits,
            players: hits + tally.numbered(without_hit).players,
        }
    }
}

impl HitCount {
    /// Estimates `hits / players`. The games of one deal are treated as perfectly correlated, which
    /// can only widen the interval.
    fn rate(self, games_per_deal: u64) -> Estimate {
        share_of(
            self.hits,
            self.players,
            self.players.div_ceil(games_per_deal),
        )
    }

    fn share(self) -> f64 {
        self.hits as f64 / self.players.max(1) as f64
    }
}

impl std::iter::Sum for HitCount {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.hits += part.hits;
            sum.players += part.players;
        }
        sum
    }
}

/// Ranks the groups by their rates in `picking`. Returns the summed counts in `measuring` of the
/// top quarter of the groups, and of the bottom quarter.
fn best_and_worst_quarter_counts(picking: &[HitCount], measuring: &[HitCount]) -> [HitCount; 2] {
    let average = picking.iter().copied().sum::<HitCount>().share();
    // Each group's rate is shrunk by adding one player with the average rate, so that a group with
    // very few players does not rank first or last by luck.
    let rates: Vec<f64> = picking
        .iter()
        .map(|group| (group.hits as f64 + average) / (group.players + 1) as f64)
        .collect();
    let mut ranked: Vec<usize> = (0..picking.len()).collect();
    ranked.sort_by(|&a, &b| rates[b].total_cmp(&rates[a]));
    let quarter = ranked.len().div_ceil(4);
    let ends = [&ranked[..quarter], &ranked[ranked.len() - quarter..]];
    ends.map(|groups| groups.iter().map(|&group| measuring[group]).sum())
}

/// Two sums of squares over groups of players. `surplus / weight` is the variance of the groups'
/// rates.
#[derive(Default)]
struct RateSumsOfSquares {
    /// The sum over groups of `(hits - average rate * players)^2`, where a hit is the event that
    /// the rate counts.
    surplus: f64,
    /// The sum over groups of the square of the group's number of players.
    weight: f64,
}

impl RateSumsOfSquares {
    fn add(&mut self, groups: &[HitCount], average: f64) {
        let squares = groups
            .iter()
            .map(|group| (group.hits as f64 - average * group.players as f64).powi(2));
        self.surplus += squares.sum::<f64>();
        self.weight += groups
            .iter()
            .map(|group| (group.players as f64).powi(2))
            .sum::<f64>();
    }

    /// The standard deviation of the groups' true rates as a share, from 0 to 1, of that of their
    /// measured rates. Sampling noise is independent between folds (disjoint sets of deals), so the
    /// covariance between folds estimates the variance of the true rates.
    fn true_share_of_spread(&self, within_folds: &Self) -> f64 {
        let real_variance =
            (self.surplus - within_folds.surplus) / (self.weight - within_folds.weight);
        let share_of_variance = real_variance / (self.surplus / self.weight);
        if share_of_variance > 0.0 {
            share_of_variance.min(1.0).sqrt()
        } else {
            0.0
        }
    }
}
