//! The best and the worst quarter of many groups of players, such as those on each start square.
//!
//! The games cannot tell for sure which groups are the best, so two measurements bound each quarter's rate. A quarter that
//! is measured on the games that picked it looks too extreme, since luck helped to pick it. One that is measured on other
//! games looks too ordinary, since some picks are wrong. The interval reaches from one measurement to the other.

use super::estimate::Estimate;
use super::observations::share_of;
use super::signal::Groups;

/// The deals fall into folds, and each fold measures the quarters that the one before it picked. With two folds the
/// measurements would lean on each other; with three they do not.
const FOLDS: usize = 3;

/// Some players, and how many of them had a hit, such as a win.
#[derive(Clone, Copy, Default)]
pub(super) struct Hits {
    pub hits: u64,
    pub players: u64,
}

/// One board's counts: by fold, then by group.
pub(super) type Folds = [Vec<Hits>; FOLDS];

impl Groups {
    /// After this many deals, both the boards and the folds begin again.
    pub fn period(&self) -> usize {
        self.boards * FOLDS
    }

    /// `counts` gives one group's counts in the deals that have one remainder by the period.
    pub(super) fn folds_of(&self, board: usize, counts: impl Fn(usize, usize) -> Hits) -> Folds {
        std::array::from_fn(|fold| (0..self.count).map(|group| counts(fold * self.boards + board, group)).collect())
    }
}

impl Hits {
    /// The `repeats` games of one deal are taken to move together.
    pub fn rate(self, repeats: u64) -> Estimate {
        share_of(self.hits, self.players, self.players.div_ceil(repeats))
    }

    fn share(self) -> f64 {
        self.hits as f64 / self.players.max(1) as f64
    }
}

impl std::iter::Sum for Hits {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts
            .fold(Self::default(), |sum, part| Self { hits: sum.hits + part.hits, players: sum.players + part.players })
    }
}

/// The rates of the best and the worst quarter, each picked board by board.
pub(super) fn quarter_rates(boards: &[Folds], repeats: u64) -> [Estimate; 2] {
    let overall: Hits = boards.iter().flatten().flatten().copied().sum();
    if overall.players == 0 {
        return [Estimate::UNDEFINED; 2];
    }
    let mut on_same_games = Vec::new();
    let mut on_other_games = Vec::new();
    for folds in boards {
        let whole = all_folds(folds);
        on_same_games.push(measure_quarters(&whole, &whole));
        for fold in 0..FOLDS {
            on_other_games.push(measure_quarters(&folds[fold], &folds[(fold + 1) % FOLDS]));
        }
    }
    let real_share = real_share_of_spread(boards);
    [0, 1].map(|end| {
        let extreme: Hits = on_same_games.iter().map(|quarters| quarters[end]).sum();
        let ordinary: Hits = on_other_games.iter().map(|quarters| quarters[end]).sum();
        let value = overall.share() + real_share * (extreme.share() - overall.share());
        // A quarter in which nobody played could have any rate.
        let rate = |hits: Hits| if hits.players == 0 { Estimate::new(value, 0.0, 1.0) } else { hits.rate(repeats) };
        Estimate::spanning(value, [rate(extreme), rate(ordinary)])
    })
}

/// By group: its counts in all the folds together.
fn all_folds(folds: &Folds) -> Vec<Hits> {
    (0..folds[0].len()).map(|group| folds.iter().map(|fold| fold[group]).sum()).collect()
}

/// Picks the best and the worst quarter by the counts in `picking`, and adds up theirs in `measuring`.
fn measure_quarters(picking: &[Hits], measuring: &[Hits]) -> [Hits; 2] {
    let average = picking.iter().copied().sum::<Hits>().share();
    // A group that was hardly seen counts as nearly average.
    let rate = |group: usize| (picking[group].hits as f64 + average) / (picking[group].players + 1) as f64;
    let mut ranked: Vec<usize> = (0..picking.len()).collect();
    ranked.sort_by(|&a, &b| rate(b).total_cmp(&rate(a)));
    let quarter = ranked.len().div_ceil(4);
    let ends = [&ranked[..quarter], &ranked[ranked.len() - quarter..]];
    ends.map(|groups| groups.iter().map(|&group| measuring[group]).sum())
}

/// How much of the spread between the groups' rates is not luck, from 0 to 1. Luck differs from fold to fold, so the
/// covariance between folds is the variance of the true rates.
fn real_share_of_spread(boards: &[Folds]) -> f64 {
    // Sums of products of surplus hits, and of the players behind them: within one fold, and over all folds.
    let (mut within, mut within_weight) = (0.0, 0.0);
    let (mut total, mut total_weight) = (0.0, 0.0);
    for folds in boards {
        let whole = all_folds(folds);
        let average = whole.iter().copied().sum::<Hits>().share();
        let squared_surplus = |group: &Hits| (group.hits as f64 - average * group.players as f64).powi(2);
        let weight = |group: &Hits| (group.players as f64).powi(2);
        within += folds.iter().flatten().map(squared_surplus).sum::<f64>();
        within_weight += folds.iter().flatten().map(weight).sum::<f64>();
        total += whole.iter().map(squared_surplus).sum::<f64>();
        total_weight += whole.iter().map(weight).sum::<f64>();
    }
    let real_variance = (total - within) / (total_weight - within_weight);
    let share_of_variance = real_variance / (total / total_weight);
    if share_of_variance > 0.0 { share_of_variance.min(1.0).sqrt() } else { 0.0 }
}
