//! One group's key and sums. The players of one deal are not independent, so a group is first added
//! up within each deal, and the squares of those totals give its intervals.

use serde::{Deserialize, Serialize, Serializer};

use super::exact::ExactSum;

/// How many keys tell a group from the others. A key that is not needed is 0.
pub(crate) const KEYS: usize = 2;

/// The bits of a group's keys. A shard stores it as text, such as `3` or `3,0.5`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct GroupKey([u64; KEYS]);

impl GroupKey {
    /// The key of a group that has only a number.
    pub fn numbered(number: usize) -> Self {
        Self::of(&[number as f64, 0.0])
    }

    /// `values` starts with the keys.
    pub(super) fn of(values: &[f64]) -> Self {
        Self([values[0].to_bits(), values[1].to_bits()])
    }

    pub(super) fn values(self) -> [f64; KEYS] {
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
        Ok(Self::of(&[first.parse()?, second.parse()?]))
    }
}

/// One group's sums over the deals. Groups that are found by signals keep only what their rates
/// need: `players`, and `squared_players` unless there is a cycle.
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

/// Sums over the deals, of one measure's total among a deal's players in the group.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct MeasureSums {
    pub total: ExactSum,
    pub squared: ExactSum,
    /// Each deal's total is multiplied by its number of players in the group.
    pub times_players: ExactSum,
}

impl GroupSums {
    /// Adds the group's players in one deal. Each of them is its keys and then its measures.
    pub(super) fn add_deal<'a>(&mut self, members: impl Iterator<Item = &'a [f64]> + Clone) {
        let Some(first) = members.clone().next() else {
            return;
        };
        let players = members.clone().count() as u64;
        self.players += players;
        self.squared_players += players * players;
        self.deals += 1;
        self.measures
            .resize_with(first.len() - KEYS, MeasureSums::default);
        for (measure, sums) in self.measures.iter_mut().enumerate() {
            let total: f64 = members.clone().map(|player| player[KEYS + measure]).sum();
            sums.total.add(total);
            sums.squared.add(total * total);
            sums.times_players.add(total * players as f64);
        }
    }

    /// Adds the same group's sums over other deals.
    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        self.players += other.players;
        self.squared_players += other.squared_players;
        self.deals += other.deals;
        if !other.measures.is_empty() {
            self.merge_measures(other);
        }
    }

    /// It is not inlined, so that merging groups without measures stays quick.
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

/// The sums are stored as a short list, since a sweep keeps the groups of up to 100,000 points.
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
