//! The sums of all the groups of one [`GroupBy`](super::GroupBy).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bins::{Bins, FITTED_PLAYERS, KeyBins, tidy};
use super::sums::{GroupKey, GroupSums, KEYS};

/// Sums by group key. Tallies of different deals merge in any order to the same bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct GroupTally {
    pub(super) groups: BTreeMap<GroupKey, GroupSums>,
    /// The sums of all the players as one group. Groups that are found by signals leave it empty.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) overall: GroupSums,
    /// The bins that the keys are put into, or `None` while they are still to be fitted.
    #[serde(skip_serializing_if = "is_default")]
    bins: Option<KeyBins>,
    /// The players who wait for the bins, by deal, as the bits of their keys and measures.
    #[serde(skip_serializing_if = "is_default")]
    unbinned: BTreeMap<u64, Vec<u64>>,
}

impl GroupTally {
    /// With `None` for the bins, the tally keeps every player until [`Self::binned`] is called. Two
    /// groups' sums cannot be joined afterwards, since they do not say which deals the groups
    /// shared.
    pub fn with_bins(bins: Option<KeyBins>) -> Self {
        Self {
            bins,
            ..Self::default()
        }
    }

    /// A tally of groups that have only a number, from each group's number and its players.
    pub fn of_counts(counts: impl IntoIterator<Item = (usize, u64)>) -> Self {
        let mut groups = Vec::new();
        for (number, players) in counts {
            groups.push((
                GroupKey::numbered(number),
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

    /// Adds players to a group that has only a number. See [`GroupSums`] for `squared_players`.
    pub fn add_count(&mut self, number: usize, players: u64, squared_players: u64) {
        let sums = self.groups.entry(GroupKey::numbered(number)).or_default();
        sums.players += players;
        sums.squared_players += squared_players;
    }

    /// Adds the players of one deal. For each in turn, `values` has its keys and then its measures.
    pub fn add_deal(&mut self, deal: u64, values: &mut [f64], measures: usize) {
        self.overall.add_deal(values.chunks(KEYS + measures));
        if let Some(bins) = self.bins {
            self.add_to_groups(values, bins);
        } else if !values.is_empty() {
            self.unbinned
                .insert(deal, values.iter().map(|value| value.to_bits()).collect());
        }
    }

    /// Adds a tally of other deals.
    pub fn merge(&mut self, other: &Self) {
        // Most batches of deals have the same groups, which then need not be looked up.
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

    /// The bins that `tallies` were counted in, or else bins that are fitted to the first players
    /// of each. `may_bin` says of each key whether it may have bins.
    pub fn common_bins(tallies: &[&Self], may_bin: [bool; KEYS]) -> KeyBins {
        if let Some(bins) = tallies.iter().find_map(|tally| tally.bins) {
            return bins;
        }
        let wanted = FITTED_PLAYERS as usize / tallies.len().max(1);
        std::array::from_fn(|key| {
            let values = tallies
                .iter()
                .flat_map(|tally| tally.first_values(key, wanted));
            if may_bin[key] {
                Bins::fit(values)
            } else {
                None
            }
        })
    }

    /// The same tally, with the players who waited for the bins in their groups.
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

    /// The sums of a group that has only a number. They are 0 if nobody was in it.
    pub(in crate::stats) fn numbered(&self, number: usize) -> GroupSums {
        self.groups
            .get(&GroupKey::numbered(number))
            .cloned()
            .unwrap_or_default()
    }

    fn values_per_player(&self) -> usize {
        KEYS + self.overall.measures.len()
    }

    fn add_to_groups(&mut self, values: &mut [f64], bins: KeyBins) {
        let width = self.values_per_player();
        for player in values.chunks_exact_mut(width) {
            for (key, bins) in player.iter_mut().zip(bins) {
                *key = tidy(*key);
                if let Some(bins) = bins {
                    *key = bins.bin_of(*key);
                }
            }
        }
        let players = values.chunks_exact(width);
        for (index, key) in players.clone().map(GroupKey::of).enumerate() {
            let is_member = |player: &&[f64]| GroupKey::of(player) == key;
            // The first member of a group adds all its members.
            if players.clone().take(index).find(is_member).is_none() {
                let members = players.clone().skip(index).filter(is_member);
                self.groups.entry(key).or_default().add_deal(members);
            }
        }
    }

    /// One key of the first `players` players who wait for the bins, rounded up to a whole deal.
    fn first_values(&self, key: usize, players: usize) -> Vec<f64> {
        let mut values = Vec::new();
        for deal in self.unbinned.values() {
            if values.len() >= players {
                break;
            }
            for player in deal.chunks_exact(self.values_per_player()) {
                values.push(tidy(f64::from_bits(player[key])));
            }
        }
        values
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
