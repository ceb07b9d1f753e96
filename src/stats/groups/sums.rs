//! The values that identify one group of players, and the group's sums. The players of one deal are
//! not independent, so a group is first added up within each deal, and its variance comes from the
//! squares of those totals.

use serde::{Deserialize, Serialize, Serializer};

use super::exact::ExactSum;

/// The most quantities that players can be grouped by at once. A group is identified by its value
/// of each, called a key; a key that is not used is 0.
pub(crate) const MAX_GROUP_KEYS: usize = 2;

/// Identifies a group by its two values of the quantities that players are grouped by, as the bits
/// of `f64`s. A shard stores it as text, such as `3` or `3,0.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct GroupKey([u64; MAX_GROUP_KEYS]);

impl GroupKey {
    /// The key of a group that is identified by a single whole number, such as a square's.
    pub fn from_index(number: usize) -> Self {
        Self::from_values(&[number as f64, 0.0])
    }

    /// Makes a group's key from the first two of `values`, and ignores the rest.
    pub(super) fn from_values(values: &[f64]) -> Self {
        Self([values[0].to_bits(), values[1].to_bits()])
    }

    pub(super) fn values(self) -> [f64; MAX_GROUP_KEYS] {
        self.0.map(f64::from_bits)
    }
}

impl From<GroupKey> for String {
    fn from(key: GroupKey) -> Self {
        match key.values() {
            [first, 0.0] => first.to_string(),
            [first, second] => format!("{first},{second}"),
        }
    }
}

impl TryFrom<String> for GroupKey {
    type Error = std::num::ParseFloatError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (first, second) = text.split_once(',').unwrap_or((&text, "0"));
        Ok(Self::from_values(&[first.parse()?, second.parse()?]))
    }
}

/// One group's sums over the deals. A `GroupBy::Signals` grouping only counts players, so it fills
/// in just `players` and, unless it has a `Cycle`, `squared_players`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(in crate::stats) struct GroupSums {
    pub players: u64,
    /// The sum of the square of each deal's number of players in the group.
    pub squared_players: u64,
    /// How many deals had a player in the group.
    pub(super) deals: u64,
    pub(super) measures: Vec<MeasureSums>,
}

/// The sums that give the mean and the variance of one measured quantity in one group. The quantity
/// is first totalled over the group's players within a deal, and these are sums over deals of that
/// total.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct MeasureSums {
    pub total: ExactSum,
    pub squared: ExactSum,
    /// The sum over deals of the deal's total times the deal's number of players in the group.
    pub times_players: ExactSum,
}

impl GroupSums {
    /// Adds the players that one deal has in this group. Each item of `members` is one player: the
    /// `KEYS` values that are grouped by, and then the values to average.
    pub(super) fn add_deal<'a>(&mut self, members: impl Iterator<Item = &'a [f64]> + Clone) {
        let Some(first) = members.clone().next() else {
            return;
        };
        let players = members.clone().count() as u64;
        self.players += players;
        self.squared_players += players * players;
        self.deals += 1;
        self.measures
            .resize_with(first.len() - MAX_GROUP_KEYS, MeasureSums::default);
        for (measure, sums) in self.measures.iter_mut().enumerate() {
            let total: f64 = members
                .clone()
                .map(|player| player[MAX_GROUP_KEYS + measure])
                .sum();
            sums.total.add(total);
            sums.squared.add(total * total);
            sums.times_players.add(total * players as f64);
        }
    }

    /// Adds `other`, which must hold the sums of this same group over different deals.
    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        self.players += other.players;
        self.squared_players += other.squared_players;
        self.deals += other.deals;
        if !other.measures.is_empty() {
            self.merge_measures(other);
        }
    }

    /// Adds the sums of each measured quantity in `other` to this group's. The function is not
    /// inlined, so that `merge` stays quick for groups that only count players.
    #[inline(never)]
    fn merge_measures(&mut self, other: &Self) {
        if self.measures.len() < other.measures.len() {
            self.measures
                .resize_with(other.measures.len(), MeasureSums::default);
        }
        for (sums, more) in self.measures.iter_mut().zip(&other.measures) {
            sums.total.merge(&more.total);
            sums.squared.merge(&more.squared);
            sums.times_players.merge(&more.times_players);
        }
    }
}

/// A group's sums are serialised as a list without field names, to save space: a sweep stores
/// groups for each of up to 100,000 combinations of values.
impl Serialize for GroupSums {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.measures.is_empty() {
            return (self.players, self.squared_players).serialize(serializer);
        }
        (
            self.players,
            self.squared_players,
            self.deals,
            &self.measures,
        )
            .serialize(serializer)
    }
}
