//! The migration of format 2, which release 0.2.0 wrote. It stores each tally under one number, in
//! place of a key. Format 1 has the same numbers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::packed::PackedTally;
use crate::engine::part::{PartKey, Scope};
use crate::stats::TallyNames;

/// A part's number was its table times this, plus its point or its newcomer.
const PARTS_PER_TABLE: usize = 1 << 22;

#[derive(Serialize, Deserialize)]
pub(super) struct Format2 {
    pub job: Json,
    pub names: Vec<TallyNames>,
    /// By the part's number: an index into `names`, and the tally.
    pub tallies: BTreeMap<usize, (usize, PackedTally)>,
}

pub(super) fn key_of_number(number: usize) -> PartKey {
    vec![
        Scope::Table(number / PARTS_PER_TABLE),
        Scope::Group(number % PARTS_PER_TABLE),
    ]
}
