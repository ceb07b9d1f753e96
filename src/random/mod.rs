//! Random numbers, dice and shuffles. Every sampled probability is within 2^-32 of exact.

mod columns;
mod luck;
#[cfg(test)]
mod tests;

pub(crate) use columns::{Lucks, scaled_each};
pub(crate) use luck::{Chance, GameId, Luck, OPTIONS_WITH_OWN_LUCK, Purpose, Stream, scaled};

/// Whether that release drew other games from a seed than this one does.
pub(crate) fn drew_other_games(release: &str) -> bool {
    release == "0.1.0"
}
