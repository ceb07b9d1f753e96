//! What the parts of a job add up to: its games and its warnings.

use std::collections::BTreeSet;

use crate::stats::{Margin, Summary};
use crate::text::{counted, grouped};

/// The most warnings that a result lists from its tables, which often give similar ones. We chose
/// this number by judgement.
const MOST_WARNINGS: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub games: u64,
    /// How many of `games` were stopped at `max_rounds`.
    pub unfinished: u64,
    /// How many games were played to train the players who adapt. `games` does not include them.
    pub adapting_games: u64,
    /// Whether fewer games were counted than planned, as after a cancel or with a missing shard.
    pub is_partial: bool,
    /// If play ran to a target precision: the widest of the intervals that had to reach it.
    pub widest: Option<Margin>,
}

impl Totals {
    pub fn add(&mut self, part: Self) {
        self.games += part.games;
        self.unfinished += part.unfinished;
        self.adapting_games += part.adapting_games;
        self.is_partial |= part.is_partial;
        self.widest = Margin::widest(self.widest.take().into_iter().chain(part.widest));
    }

    /// Turns the totals into a summary that has no metrics or goals yet. Adds a warning if any game
    /// was stopped at `max_rounds`.
    pub fn summary(self, mut warnings: Vec<String>) -> Summary {
        let Self {
            games,
            unfinished,
            adapting_games,
            is_partial,
            widest,
        } = self;
        if unfinished > 0 {
            let unfinished = grouped(unfinished);
            let all = counted(games, "game");
            warnings.push(format!(
                "{unfinished} of {all} reached `max_rounds` unfinished; they count with that \
                 length"
            ));
        }
        Summary {
            games: games + adapting_games,
            is_partial,
            warnings,
            widest,
            ..Summary::default()
        }
    }
}

/// Removes repeated warnings and keeps the first `MOST_WARNINGS`, with a note if any were cut.
pub(crate) fn dedup_and_cap_warnings(all: Vec<String>) -> Vec<String> {
    let mut warnings = without_duplicates(all);
    if warnings.len() > MOST_WARNINGS {
        warnings.truncate(MOST_WARNINGS);
        warnings.push("other tables have warnings too; `run` shows each one's".into());
    }
    warnings
}

/// The items without repeats, in the order in which they first come.
pub(crate) fn without_duplicates<T: Ord + Clone>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(item.clone()))
        .collect()
}
