//! What the parts of a job add up to: its games and its warnings.

use std::collections::BTreeSet;

use crate::stats::{Margin, Summary};
use crate::text::{counted, grouped};

/// A result lists at most so many warnings of its tables, which often repeat. A judgement.
const MOST_WARNINGS: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Totals {
    pub games: u64,
    /// How many of `games` were stopped at `max_rounds`.
    pub unfinished: u64,
    /// The games that were played beforehand, to find what the players settle on.
    pub adapting_games: u64,
    /// Whether some games are missing.
    pub is_partial: bool,
    /// The widest of the intervals that a precision watched.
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

    /// A summary that has no metrics or goals yet. Unfinished games add a warning.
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

/// The warnings of many tables: each once, and only the first few.
pub(crate) fn few_warnings(all: Vec<String>) -> Vec<String> {
    let mut warnings = distinct(all);
    if warnings.len() > MOST_WARNINGS {
        warnings.truncate(MOST_WARNINGS);
        warnings.push("other tables have warnings too; `run` shows each one's".into());
    }
    warnings
}

/// The texts without repeats, in the order in which they first come.
pub(crate) fn distinct(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    texts
        .into_iter()
        .filter(|text| seen.insert(text.clone()))
        .collect()
}
