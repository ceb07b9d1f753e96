//! A shard: one slice of a job's games, which another machine can play and `merge` can combine.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const MAX_SHARDS: u64 = 1_000_000;

/// One slice of a job's games: slice number `index`, counted from 1, of `count` slices. It is
/// stored as the text `index/count`, such as `3/8`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub fn new(index: u64, count: u64) -> Result<Self> {
        if !(1..=MAX_SHARDS).contains(&count) {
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

    /// The range of deal numbers that this shard plays, if the whole job plays `deals` deals.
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
