//! The gap between the best and the worst quarter of many groups of players, such as those on each start square.
//!
//! Among many groups, luck alone makes some look best. So the deals fall into folds, and each fold measures the quarters
//! that the one before it picked. With two folds the measurements would lean on each other; with three they do not.

use super::estimate::Estimate;
use super::observations::share_of;
use super::signal::Groups;

const FOLDS: usize = 3;

impl Groups {
    /// After this many deals, both the boards and the folds begin again.
    pub fn period(&self) -> usize {
        self.boards * FOLDS
    }
}

/// The rates of the best and the worst quarter, each picked board by board. `counts` gives the hits and the players of a
/// group, in the deals of one remainder by the period. The `repeats` games of one deal are taken to move together.
pub(super) fn quarter_rates(
    [groups, boards]: [usize; 2],
    repeats: u64,
    counts: impl Fn(usize, usize) -> [u64; 2],
) -> [Estimate; 2] {
    let (quarter, mut ends) = (groups.div_ceil(4), [[0; 2]; 2]);
    for picking in 0..boards * FOLDS {
        let [all_hits, all] = (0..groups).map(|group| counts(picking, group)).fold([0; 2], add);
        // A group that was hardly seen counts as nearly average.
        let rate =
            |[hits, players]: [u64; 2]| (hits as f64 + all_hits as f64 / all.max(1) as f64) / (players + 1) as f64;
        let mut ranked: Vec<(f64, usize)> = (0..groups).map(|group| (rate(counts(picking, group)), group)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let measuring = (picking + boards) % (boards * FOLDS);
        for (end, picked) in ends.iter_mut().zip([&ranked[..quarter], &ranked[groups - quarter..]]) {
            *end = picked.iter().map(|&(_, group)| counts(measuring, group)).fold(*end, add);
        }
    }
    ends.map(|[hits, players]| share_of(hits, players, players.div_ceil(repeats)))
}

fn add(a: [u64; 2], b: [u64; 2]) -> [u64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
