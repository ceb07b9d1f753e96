//! The best and the worst quarter of many groups of players, such as those on each start square.
//!
//! The games cannot tell for sure which groups are the best, so two measurements bound each
//! quarter's rate. A quarter that is measured on the games that picked it looks too extreme, since
//! luck helped to pick it. One that is measured on other games looks too ordinary, since some picks
//! are wrong. The interval reaches from one measurement to the other.

use super::estimate::Estimate;
use super::groups::{Cycle, GroupTally, SignalGroups};
use super::signal::Signal;
use super::textbook::share_of;

/// The deals are split into this many folds, and each fold measures the quarters that the fold
/// before it picked. With two folds the measurements would depend on each other.
const FOLDS: usize = 3;

/// The groups from which quarters are picked, on each of some boards that the deals use in turn.
#[derive(Debug, Clone)]
pub(crate) struct Quarters {
    /// For each player, a signal that gives twice its group's number, plus 1 if it has a hit.
    pub players: Vec<Signal>,
    groups: usize,
    boards: usize,
}

/// Some players, and how many of them had a hit, such as a win.
#[derive(Clone, Copy, Default)]
struct Hits {
    hits: u64,
    players: u64,
}

impl Quarters {
    /// Each of `players` is two signals: its group's number, from 0, and whether it has a hit.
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

    /// What a tally must count. The methods below read that count as `tally`, and take
    /// `games_per_deal` games of each deal to have gone into it.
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

    /// The best quarter's rate less the worst one's. The two quarters share games, so the interval
    /// joins the far ends of their intervals.
    pub fn gap(&self, tally: Option<&GroupTally>, games_per_deal: u64) -> Estimate {
        if self.groups == 1 {
            return Estimate::exact(0.0);
        }
        match tally.and_then(|tally| self.rates(tally, games_per_deal)) {
            Some([best, worst]) if !best.value.is_nan() => {
                best.less_at_worst(&worst).map(|gap| gap.max(0.0))
            }
            _ => Estimate::UNDEFINED,
        }
    }

    /// The rates of the best and the worst quarter, each picked board by board. Returns `None` if
    /// there is only one group.
    pub fn rates(&self, tally: &GroupTally, games_per_deal: u64) -> Option<[Estimate; 2]> {
        if self.groups <= 1 {
            return None;
        }
        let mut by_board = Vec::new();
        let mut on_same_games = Vec::new();
        let mut on_other_games = Vec::new();
        let mut within_folds = Spread::default();
        let mut total = Spread::default();
        for board in 0..self.boards {
            let mut folds = vec![Vec::new(); FOLDS];
            let mut whole = Vec::new();
            for group in 0..self.groups {
                for (fold, groups) in folds.iter_mut().enumerate() {
                    groups.push(self.hits(tally, board, fold, group));
                }
                whole.push(folds.iter().map(|groups| groups[group]).sum());
            }
            on_same_games.push(measure_quarters(&whole, &whole));
            for fold in 0..FOLDS {
                on_other_games.push(measure_quarters(&folds[fold], &folds[(fold + 1) % FOLDS]));
            }
            let on_board: Hits = whole.iter().copied().sum();
            within_folds.add(&folds.concat(), on_board.share());
            total.add(&whole, on_board.share());
            by_board.push(on_board);
        }
        let overall: Hits = by_board.into_iter().sum();
        if overall.players == 0 {
            return Some([Estimate::UNDEFINED; 2]);
        }
        let real_share = total.real_share(&within_folds);
        Some([0, 1].map(|end| {
            let extreme: Hits = on_same_games.iter().map(|quarters| quarters[end]).sum();
            let ordinary: Hits = on_other_games.iter().map(|quarters| quarters[end]).sum();
            let value = overall.share() + real_share * (extreme.share() - overall.share());
            let rates = [extreme, ordinary].map(|hits| match hits.players {
                // A quarter in which nobody played could have any rate.
                0 => Estimate::new(value, 0.0, 1.0),
                _ => hits.rate(games_per_deal),
            });
            Estimate::spanning(value, rates)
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
        let hits: Hits = (0..FOLDS)
            .map(|fold| self.hits(tally, board, fold, group))
            .sum();
        hits.rate(games_per_deal)
    }

    fn hits(&self, tally: &GroupTally, board: usize, fold: usize, group: usize) -> Hits {
        let position = fold * self.boards + board;
        let without_hit = 2 * (position * self.groups + group);
        let hits = tally.numbered(without_hit + 1).players;
        Hits {
            hits,
            players: hits + tally.numbered(without_hit).players,
        }
    }
}

impl Hits {
    /// The games of one deal are taken to move together.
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

impl std::iter::Sum for Hits {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.hits += part.hits;
            sum.players += part.players;
        }
        sum
    }
}

/// Picks the best and the worst quarter by the counts in `picking`, and adds up each quarter's
/// counts in `measuring`.
fn measure_quarters(picking: &[Hits], measuring: &[Hits]) -> [Hits; 2] {
    let average = picking.iter().copied().sum::<Hits>().share();
    // One average player is added to each group, so that a group that was hardly seen is no
    // extreme.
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

/// Sums of squares over some groups. Their quotient is the variance of the groups' rates.
#[derive(Default)]
struct Spread {
    /// What is squared here is a group's hits beyond those that the average rate would give.
    surplus: f64,
    /// What is squared here is a group's number of players.
    weight: f64,
}

impl Spread {
    fn add(&mut self, groups: &[Hits], average: f64) {
        let squares = groups
            .iter()
            .map(|group| (group.hits as f64 - average * group.players as f64).powi(2));
        self.surplus += squares.sum::<f64>();
        self.weight += groups
            .iter()
            .map(|group| (group.players as f64).powi(2))
            .sum::<f64>();
    }

    /// How much of this spread between the groups' rates is not luck, from 0 to 1. Luck differs
    /// from fold to fold, so the covariance between folds is the variance of the true rates.
    fn real_share(&self, within_folds: &Self) -> f64 {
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
