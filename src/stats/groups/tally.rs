//! The sums of all the groups of one [`GroupBy`](super::GroupBy).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bins::{Bins, FITTED_PLAYERS, KeyBins, normalise_float};
use super::sums::{GroupKey, GroupSums, MAX_GROUP_KEYS};

/// The sums of each group of players in one grouping. Tallies of different deals can be merged in
/// any order, and the result serialises to the same bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GroupTally {
    pub(super) groups: BTreeMap<GroupKey, GroupSums>,
    /// The sums of all the players taken as one group. A `GroupBy::Signals` grouping leaves these
    /// sums empty.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) overall: GroupSums,
    /// The bins for each quantity that players are grouped by, or `None` while the bins' edges have
    /// yet to be chosen.
    #[serde(skip_serializing_if = "is_default")]
    bins: Option<KeyBins>,
    /// While `bins` is `None`, players cannot be grouped and are kept here, by deal number. Each
    /// player is stored as the `f64` bits of the values to group by and of the values to average.
    #[serde(skip_serializing_if = "is_default")]
    unbinned: BTreeMap<u64, Vec<u64>>,
}

impl GroupTally {
    /// An empty tally that sorts players into `bins`. If `bins` is `None`, the tally keeps every
    /// player's values until [`Self::binned`] is called. It cannot keep narrower groups and join
    /// them later, since two groups' sums do not say which deals the groups shared.
    pub fn with_bins(bins: Option<KeyBins>) -> Self {
        Self {
            bins,
            ..Self::default()
        }
    }

    /// A tally that only counts players, made from pairs of a group's number and its number of
    /// players.
    pub fn of_counts(counts: impl IntoIterator<Item = (usize, u64)>) -> Self {
        let mut groups = Vec::new();
        for (number, players) in counts {
            groups.push((
                GroupKey::from_index(number),
                GroupSums {
                    players,
                    ..GroupSums::default()
                },
            ));
        }
        // Building the map at once is quicker than adding its groups one by one.
        Self {
            groups: BTreeMap::from_iter(groups),
            ..Self::default()
        }
    }

    /// How many players [`Self::add_deal`] has been given.
    pub fn players(&self) -> u64 {
        self.overall.players
    }

    /// Adds `players` to the group with this `number`. `squared_players` is the sum over deals of
    /// the square of each deal's number of players in the group.
    pub fn add_count(&mut self, number: usize, players: u64, squared_players: u64) {
        let sums = self.groups.entry(GroupKey::from_index(number)).or_default();
        sums.players += players;
        sums.squared_players += squared_players;
    }

    /// Adds the players of one deal. For each player in turn, `values` has the `KEYS` values to
    /// group by, and then `measures` values to average.
    pub fn add_deal(&mut self, deal: u64, values: &mut [f64], measures: usize) {
        self.overall
            .add_deal(values.chunks(MAX_GROUP_KEYS + measures));
        if let Some(bins) = self.bins {
            self.add_to_groups(values, bins);
        } else if !values.is_empty() {
            self.unbinned
                .insert(deal, values.iter().map(|value| value.to_bits()).collect());
        }
    }

    /// Adds a tally of other deals.
    pub fn merge(&mut self, other: &Self) {
        // Two batches of deals usually have the same set of groups. Their sums can then be added
        // pairwise, with no look-up in the map.
        if self.groups.keys().eq(other.groups.keys()) {
            for (sums, more) in self.groups.values_mut().zip(other.groups.values()) {
                sums.merge(more);
            }
        } else {
            for (&key, more) in &other.groups {
                self.groups.entry(key).or_default().merge(more);
            }
        }
        self.overall.merge(&other.overall);
        self.bins = self.bins.or(other.bins);
        self.unbinned.extend(other.unbinned.clone());
    }

    /// One set of bins for all of `tallies`: the bins that one of them already uses, or else new
    /// bins chosen from the values of each tally's first players. `may_bin` says of each quantity
    /// that is grouped by whether it may be cut into bins.
    pub fn common_bins(tallies: &[&Self], may_bin: [bool; MAX_GROUP_KEYS]) -> KeyBins {
        if let Some(bins) = tallies.iter().find_map(|tally| tally.bins) {
            return bins;
        }
        let wanted = FITTED_PLAYERS as usize / tallies.len().max(1);
        std::array::from_fn(|key| {
            let values = tallies
                .iter()
                .flat_map(|tally| tally.first_unbinned_key_values(key, wanted));
            if may_bin[key] {
                Bins::fit(values)
            } else {
                None
            }
        })
    }

    /// A copy of this tally in which the players kept in `unbinned` have been sorted into groups,
    /// using `bins`.
    pub(super) fn binned(&self, bins: KeyBins) -> Self {
        let mut binned = Self {
            groups: self.groups.clone(),
            overall: self.overall.clone(),
            ..Self::default()
        };
        for bits in self.unbinned.values() {
            let mut values: Vec<f64> = bits.iter().copied().map(f64::from_bits).collect();
            binned.add_to_groups(&mut values, bins);
        }
        binned
    }

    /// The sums of the group that is identified by `number`. The sums are 0 if no player was in
    /// that group.
    pub(in crate::stats) fn numbered(&self, number: usize) -> GroupSums {
        self.groups
            .get(&GroupKey::from_index(number))
            .cloned()
            .unwrap_or_default()
    }

    fn values_per_player(&self) -> usize {
        MAX_GROUP_KEYS + self.overall.measures.len()
    }

    fn add_to_groups(&mut self, values: &mut [f64], bins: KeyBins) {
        let width = self.values_per_player();
        for player in values.chunks_exact_mut(width) {
            for (key, bins) in player.iter_mut().zip(bins) {
                *key = normalise_float(*key);
                if let Some(bins) = bins {
                    *key = bins.bin_of(*key);
                }
            }
        }
        let players = values.chunks_exact(width);
        for (index, key) in players.clone().map(GroupKey::from_values).enumerate() {
            let is_member = |player: &&[f64]| GroupKey::from_values(player) == key;
            // All of a group's players in this deal must be added in one call, which is made when
            // the loop reaches the first of them.
            if players.clone().take(index).find(is_member).is_none() {
                let members = players.clone().skip(index).filter(is_member);
                self.groups.entry(key).or_default().add_deal(members);
            }
        }
    }

    /// The values of grouped-by quantity number `key` for the first `players` players in
    /// `unbinned`. A deal is never split, so there may be a few more values than `players`.
    fn first_unbinned_key_values(&self, key: usize, players: usize) -> Vec<f64> {
        let mut values = Vec::new();
        for deal in self.unbinned.values() {
            if values.len() >= players {
                break;
            }
            for player in deal.chunks_exact(self.values_per_player()) {
                values.push(normalise_float(f64::from_bits(player[key])));
            }
        }
        values
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
