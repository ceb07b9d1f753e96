//! One part of a job's games, for another machine to play.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const MOST_SHARDS: u64 = 1_000_000;

/// Part `index`, from 1, of `count`. It is stored as `I/N`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=MOST_SHARDS).contains(&count) {
            Err(Error::input(format!(
                "a job has 1 to 1,000,000 shards, not {count}"
            )))
        } else if !(1..=count).contains(&index) {
            Err(Error::input(format!(
                "shards are numbered from 1 to {count}, so there is no shard {index}"
            )))
        } else {
            Ok(Self { index, count })
        }
    }

    pub fn file_name(self) -> String {
        format!("shard-{}-of-{}.json", self.index, self.count)
    }

    pub fn is_file_name(name: &str) -> bool {
        name.starts_with("shard-") && name.contains("-of-") && name.ends_with(".json")
    }

    /// Its share of the first `deals` deals.
    pub fn deals(self, deals: u64) -> Range<u64> {
        let end =
            |index: u64| (u128::from(deals) * u128::from(index) / u128::from(self.count)) as u64;
        end(self.index - 1)..end(self.index)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
        let shard = numbers.map_or_else(
            || Err(Error::input("expected I/N, such as `3/8`")),
            |(index, count)| Self::new(index, count),
        );
        shard.map_err(|error| error.in_argument("shard", text))
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        format!("{}/{}", shard.index, shard.count)
    }
}
