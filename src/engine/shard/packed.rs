//! Tallies in little memory, since a sweep has up to 100,000.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use crate::stats::Tally;

/// A tally as its JSON, in which most numbers take a few bytes and not sixteen.
#[derive(Clone)]
pub(super) struct PackedTally {
    pub units: u64,
    json: Arc<RawValue>,
}

impl PackedTally {
    pub fn new(tally: &Tally) -> Self {
        Self { units: tally.units, json: to_raw_value(tally).expect("a tally is plain numbers").into() }
    }

    pub fn unpack(&self) -> Tally {
        serde_json::from_str(self.json.get()).expect("it was made from a tally")
    }
}

impl Serialize for PackedTally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PackedTally {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Tally::deserialize(deserializer).map(|tally| Self::new(&tally))
    }
}
