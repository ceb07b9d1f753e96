//! Reads shards of format 2, which release 0.2.0 wrote. That format identifies each part's tally by
//! one number, and not by a `PartKey`. Format 1 numbers its parts in the same way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::packed::PackedTally;
use crate::engine::part::{PartKey, Scope};
use crate::stats::TallyNames;

/// In shard formats 1 and 2, a part's number is its table's index times this constant, plus the
/// index of the sweep's combination of values or of the strategy being compared.
const PARTS_PER_TABLE: usize = 1 << 22;

#[derive(Serialize, Deserialize)]
pub(super) struct Format2 {
    pub job: Json,
    pub names: Vec<TallyNames>,
    /// For each part, by its number: the index in `names` of the names of its tally's sums, and the
    /// tally.
    pub tallies: BTreeMap<usize, (usize, PackedTally)>,
}

pub(super) fn part_key_of_old_number(number: usize) -> PartKey {
    vec![
        Scope::Table(number / PARTS_PER_TABLE),
        Scope::Group(number % PARTS_PER_TABLE),
    ]
}
