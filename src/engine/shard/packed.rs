//! Keeps a tally as its JSON text, which takes little memory. A sweep has up to 100,000 tallies.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::stats::{GroupTally, Tally};

/// A tally as JSON without spaces, in which most numbers take a few bytes and not sixteen. A tally
/// that was read from a file keeps that file's format, since the file's checksum is computed from
/// it.
#[derive(Clone)]
pub(super) struct PackedTally {
    pub deals: u64,
    json: Arc<RawValue>,
}

impl PackedTally {
    pub fn new(tally: &Tally) -> Self {
        Self {
            deals: tally.deals,
            json: to_raw_value(tally).expect("a tally is plain data").into(),
        }
    }

    pub fn unpack(&self) -> Tally {
        parse(self.json.get()).expect("the text was checked when it was packed")
    }
}

impl Serialize for PackedTally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PackedTally {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Box::<RawValue>::deserialize(deserializer)?;
        // Removing all whitespace is safe, since no string inside a tally contains any.
        let text: String = written.get().split_ascii_whitespace().collect();
        let deals = parse(&text).map_err(D::Error::custom)?.deals;
        Ok(Self {
            deals,
            json: RawValue::from_string(text)
                .map_err(D::Error::custom)?
                .into(),
        })
    }
}

fn parse(text: &str) -> serde_json::Result<Tally> {
    let mut tally = serde_json::from_str(text)?;
    if text.contains("\"breakdowns\"") {
        serde_json::from_str::<OldGroupings>(text)?.add_to(&mut tally);
    }
    Ok(tally)
}

/// The two lists in which shard formats 1 and 2 stored a tally's groupings.
#[derive(Default, Deserialize)]
#[serde(default)]
struct OldGroupings {
    /// For each grouping, by group number: the group's number of players, and the sum over deals of
    /// the square of each deal's number.
    breakdowns: Vec<BTreeMap<u32, [u64; 2]>>,
    /// The groupings whose best and worst quarter are compared. By group number, each has the
    /// players who had the counted event (such as a win), and all the group's players.
    groups: Vec<BTreeMap<u32, [u64; 2]>>,
    strata: Vec<OldGroupings>,
}

impl OldGroupings {
    fn add_to(self, tally: &mut Tally) {
        for old in self.breakdowns {
            let mut groups = GroupTally::default();
            for (number, [players, squared_players]) in old {
                groups.add_count(number as usize, players, squared_players);
            }
            tally.groupings.push(groups);
        }
        for old in self.groups {
            let mut groups = GroupTally::default();
            for (number, [hits, players]) in old {
                let without_hit = 2 * number as usize;
                groups.add_count(without_hit, players.saturating_sub(hits), 0);
                groups.add_count(without_hit + 1, hits, 0);
            }
            tally.groupings.push(groups);
        }
        for (old, stratum) in self.strata.into_iter().zip(&mut tally.strata) {
            old.add_to(stratum);
        }
    }
}
